//! One run of one contender on one model.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value as Json;
use tcsat_formats::suite::SuiteFile;
use tcsat_formats::write::write_model;
use tcsat_formats::{ModelFormat, ReadError, Source};
use tcsat_generator::{Options, Stop};
use tcsat_host::process::{Ending, Finished};
use tcsat_model::Model;
use tcsat_verify::verify;

use crate::measure::Measured;
use crate::{Case, Contender, Record, Status, coverwise};

/// tcsat searches for the whole time limit, and then has a suite to verify and to write.
const GRACE: Duration = Duration::from_secs(30);

/// What all runs share.
pub struct Arena<'a> {
    /// The `tcsat` command, which also measures the others.
    pub tcsat: &'a Path,
    pub contenders: &'a [Contender],
    pub limit: Duration,
    pub stop: &'a Stop,
}

/// Why a run gave no verified suite.
enum Mishap {
    Unsolved(Status, String),
    NotStarted(String),
}

fn failed(error: impl ToString) -> Mishap {
    Mishap::Unsolved(Status::Failed, error.to_string())
}

/// Fills in the placeholders of one word. Text that takes a placeholder's place is not looked at
/// again.
fn substituted(word: &str, values: &HashMap<&str, OsString>) -> OsString {
    let mut parts = word.split('{');
    let mut result = OsString::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_once('}').and_then(|(name, rest)| Some((values.get(name)?, rest))) {
            Some((value, rest)) => result.extend([value.as_os_str(), rest.as_ref()]),
            None => result.push(format!("{{{part}")),
        }
    }
    result
}

impl Arena<'_> {
    /// Runs the contender at this position, and verifies its suite. Fails only where its program
    /// cannot be started at all.
    pub fn run(
        &self,
        case: &Case,
        model: &Model,
        contender: usize,
        seed: u64,
    ) -> Result<Record, ReadError> {
        let mut record = Record {
            model: case.name.clone(),
            strength: case.strength.unwrap_or_else(|| model.default_strength()),
            reference: case.reference,
            contender,
            seed,
            ..Record::default()
        };
        (record.status, record.message) = match self.attempt(case, model, &mut record) {
            Ok(()) => (Status::Solved, String::new()),
            Err(Mishap::Unsolved(status, message)) => (status, message),
            Err(Mishap::NotStarted(message)) => {
                return Err(ReadError::new(message)
                    .help("install it, or give its path with `--tool NAME=COMMAND`"));
            }
        };
        Ok(record)
    }

    fn attempt(&self, case: &Case, model: &Model, record: &mut Record) -> Result<(), Mishap> {
        let contender = &self.contenders[record.contender];
        let folder = tempfile::tempdir().map_err(failed)?;
        let [figures, stats] = ["figures.json", "stats.json"].map(|name| folder.path().join(name));
        let mut values = converted(contender, model, record, folder.path())?;
        values.extend([
            ("tcsat", self.tcsat.into()),
            ("model", case.path.clone().into()),
            ("t", record.strength.to_string().into()),
            ("seed", record.seed.to_string().into()),
            ("stats", stats.clone().into()),
        ]);
        let mut command = Command::new(self.tcsat);
        command.arg("measure").arg(&figures).arg("--");
        command.args(contender.template.iter().map(|word| substituted(word, &values)));
        let limit = self.limit + if contender.settings.is_some() { GRACE } else { Duration::ZERO };
        let finished = tcsat_host::process::run(command, b"", limit, || self.stop.was_requested())
            .map_err(failed)?;
        self.note_ending(&finished, &figures, record)?;

        let tests = if contender.mentions("coverwise") {
            coverwise::suite(model, &finished.stdout)
                .ok_or_else(|| failed("its output is not that of coverwise"))?
        } else {
            SuiteFile::parse(&Source::new("output", &finished.stdout), model)
                .map_err(|error| failed(error.summaries().collect::<Vec<_>>().join("; ")))?
                .tests
        };
        record.tests = Some(tests.len());
        note_stats(&stats, record);
        let options = Options {
            strength: Some(record.strength),
            stop: self.stop.clone(),
            ..Options::default()
        };
        let verdict = verify(model, &tests, 0, &options).map_err(failed)?;
        if verdict.passes() {
            return Ok(());
        }
        let (status, message) = match (verdict.faults.len(), verdict.coverage.missing_count()) {
            (0, 0) => (Status::Incomplete, "a forced interaction is not met".to_owned()),
            (0, missing) => (Status::Incomplete, format!("missing combinations: {missing}")),
            (invalid, _) => (Status::Invalid, format!("tests that are not valid: {invalid}")),
        };
        Err(Mishap::Unsolved(status, message))
    }

    /// Notes the time and memory of a run, and fails unless it ended well.
    fn note_ending(
        &self,
        finished: &Finished,
        figures: &Path,
        record: &mut Record,
    ) -> Result<(), Mishap> {
        if finished.ending != Ending::Exited(0) {
            let status =
                if finished.ending == Ending::TimedOut { Status::Timeout } else { Status::Failed };
            return Err(Mishap::Unsolved(status, finished.describe()));
        }
        let figures = fs::read(figures).map_err(failed)?;
        let (code, seconds, peak_bytes) = match serde_json::from_slice(&figures).map_err(failed)? {
            Measured::Ran { code, seconds, peak_bytes } => (code, seconds, peak_bytes),
            Measured::NotStarted(message) => return Err(Mishap::NotStarted(message)),
        };
        record.seconds = Some(seconds);
        record.peak_bytes = peak_bytes;
        let is_tcsat = self.contenders[record.contender].settings.is_some();
        let first_line = || finished.stderr.lines().next().unwrap_or_default().to_owned();
        match code {
            Some(0) => Ok(()),
            Some(2) if is_tcsat => Err(Mishap::Unsolved(Status::Refused, first_line())),
            _ if seconds >= self.limit.as_secs_f64() => {
                Err(Mishap::Unsolved(Status::Timeout, first_line()))
            }
            _ => {
                let ending = code.map_or(Ending::Killed, Ending::Exited);
                Err(failed(Finished { ending, ..finished.clone() }.describe()))
            }
        }
    }
}

/// Writes the model in each other form that the command asks for, and returns the paths by
/// placeholder.
fn converted(
    contender: &Contender,
    model: &Model,
    record: &Record,
    folder: &Path,
) -> Result<HashMap<&'static str, OsString>, Mishap> {
    let mut paths = HashMap::new();
    for name in ["pict", "acts", "coverwise"].into_iter().filter(|name| contender.mentions(name)) {
        let bytes = match ModelFormat::named(name).and_then(|format| write_model(model, format)) {
            Some(written) => written
                .map(|mut converted| converted.files.remove(0))
                .map_err(|error| error.to_string()),
            None => coverwise::input(model, record.strength, record.seed).map(String::into_bytes),
        };
        let path = folder.join(format!("{name}.txt"));
        let bytes = bytes.map_err(|reason| Mishap::Unsolved(Status::Refused, reason))?;
        fs::write(&path, bytes).map_err(failed)?;
        paths.insert(name, path.into());
    }
    Ok(paths)
}

/// Notes what tcsat wrote with `--stats`. Another tool writes no such file.
fn note_stats(path: &Path, record: &mut Record) {
    let bytes = fs::read(path).unwrap_or_default();
    let stats: Json = serde_json::from_slice(&bytes).unwrap_or_default();
    record.lower_bound = stats["lower_bound"].as_u64();
    record.solver_calls = stats["solver_calls"].as_u64();
    record.history = serde_json::from_value(stats["history"].clone()).unwrap_or_default();
    record.history.extend(record.seconds.zip(record.tests));
}
