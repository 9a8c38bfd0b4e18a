//! `tcsat pict`: PICT's command line, output and exit status, on tcsat's engine.

mod flags;

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tcsat_formats::pict::{self, PictModel};
use tcsat_formats::suite::SuiteFile;
use tcsat_formats::{ModelFile, ReadError, Source};
use tcsat_generator::check::determined;
use tcsat_generator::{Error, Options, Solution, solve};
use tcsat_model::{Cover, Entry, Expr, Group, Model, Origin, ParamId, Rule, RuleKind, Test};

use self::flags::{Flags, USAGE};
use super::frozen::Frozen;
use crate::console;
use crate::failure::Failure;
use crate::output::Output;
use crate::wording::Wording;

/// PICT's exit status for each kind of failure.
#[derive(Clone, Copy)]
enum Stage {
    Generation = 2,
    Flags = 3,
    Model = 4,
    Constraints = 5,
    Seeds = 6,
}

fn at<E: Into<Failure>>(stage: Stage) -> impl Fn(E) -> (Stage, Failure) {
    move |error| (stage, error.into())
}

pub fn run(arguments: &[OsString]) -> ExitCode {
    match generate(arguments) {
        Ok(()) | Err((_, Failure::ClosedPipe)) => ExitCode::SUCCESS,
        Err((stage, failure)) => {
            failure.report();
            ExitCode::from(stage as u8)
        }
    }
}

fn generate(arguments: &[OsString]) -> Result<(), (Stage, Failure)> {
    let started = Instant::now();
    let is_help = |word: &OsString| ["--help", "-h", "/?", "-?"].iter().any(|own| word == own);
    let Some((path, words)) = arguments.split_first().filter(|(path, _)| !is_help(path)) else {
        return Err((Stage::Flags, Failure::Verdict(USAGE.lines().map(str::to_owned).collect())));
    };
    let flags = Flags::parse(words).map_err(at(Stage::Flags))?;
    let source = Source::read(Path::new(path), flags.encoding).map_err(at(Stage::Model))?;
    let read = pict::parse(&source, &flags.syntax).map_err(|fault| {
        (
            if fault.is_in_constraints { Stage::Constraints } else { Stage::Model },
            fault.error.into(),
        )
    })?;
    console::warn(&read.warnings);
    let seeds = flags
        .seed_file
        .as_deref()
        .map(|path| read_seeds(path, &read, &flags))
        .transpose()
        .map_err(at(Stage::Seeds))?
        .flatten();
    if let Some(seed) = flags.random_seed {
        console::note(&[format!("Used seed: {seed}")]);
    }

    let options = Options { seed: flags.random_seed.map_or(0, u64::from), ..Options::default() };
    let file = ModelFile::new(read.model.clone(), source);
    let failed = |error: Error| {
        let is_in_constraints = matches!(error, Error::NoValidTest(_) | Error::Encode(_));
        (
            if is_in_constraints { Stage::Constraints } else { Stage::Generation },
            Failure::of_engine(error, &file),
        )
    };
    let model = if seeds.is_some() {
        read.model.clone()
    } else {
        with_few_sub_model_rows(&read, &options).map_err(failed)?
    };
    let written = seeds.as_ref().map_or(&[][..], |seeds| &seeds.suite.tests);
    let solution = solve(&model, written, &options).map_err(failed)?;
    seeds.iter().for_each(|seeds| console::note(&seeds.fate(&model, &solution, false).notes));
    console::note(&super::solve::dead_value_warnings(Wording(&model), &solution));

    let known =
        determined(&read.model, &solution.tests, &read.results, &options).map_err(failed)?;
    let table = Table { read: &read, flags: &flags, solution: &solution, known };
    Output::STDOUT
        .write(|out| Ok(table.write(out, started.elapsed())?))
        .map_err(at(Stage::Generation))
}

/// A seed file ends at its first blank line, and what it says of results is ignored.
fn read_seeds(path: &Path, read: &PictModel, flags: &Flags) -> Result<Option<Frozen>, ReadError> {
    let whole = Source::read(path, flags.encoding)?;
    // Cells are unquoted in a seed file, so each is quoted for the table reader.
    let quoted = |cell: &str| {
        format!(
            "\"{}\"",
            cell.strip_prefix(flags.syntax.negative_prefix).unwrap_or(cell).replace('"', "\"\"")
        )
    };
    let lines = whole.text().lines().take_while(|line| !line.trim_matches(' ').is_empty());
    let mut rows: Vec<Vec<String>> =
        lines.map(|line| line.split('\t').map(quoted).collect()).collect();
    let width = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.iter().skip(width).any(|cell| cell != "\"\"")) {
        console::warn(&[format!("{}: cells beyond the header are ignored", path.display())]);
    }
    rows.iter_mut().for_each(|row| row.truncate(width));
    let text: String = rows.iter().map(|row| row.join("\t") + "\n").collect();
    let mut suite = match SuiteFile::parse(&Source::new(whole.name(), &text), &read.model) {
        Ok(suite) => suite,
        Err(error) => {
            console::warn(&[format!("{} is ignored: {}", path.display(), error.message())]);
            return Ok(None);
        }
    };
    let unknown = suite
        .extra
        .drain(..)
        .map(|column| format!("the seed column `{}` is no parameter, and is ignored", column.name));
    console::warn(&unknown.collect::<Vec<_>>());
    suite.absent.clear();
    for test in &mut suite.tests {
        read.results.iter().for_each(|result| test.entries[result.index()] = Entry::Empty);
    }
    Ok(Some(Frozen { path: path.to_owned(), suite }))
}

/// A sub-model exists to keep its distinct rows few, so each is solved first and then held to
/// those rows. Not so one that is tied to other parameters: that would lose valid combinations.
fn with_few_sub_model_rows(read: &PictModel, options: &Options) -> Result<Model, Error> {
    let mut model = read.model.clone();
    for (position, (members, order)) in read.sub_models.iter().enumerate() {
        let straddles = |scope: &[ParamId]| {
            scope.iter().any(|p| members.contains(p)) && !scope.iter().all(|p| members.contains(p))
        };
        let overlaps = read.sub_models.iter().enumerate().any(|(other, (theirs, _))| {
            other != position && theirs.iter().any(|p| members.contains(p))
        });
        let has_negatives = members
            .iter()
            .any(|&param| model.parameter(param).values.iter().any(|value| value.invalid));
        if *order == members.len()
            || overlaps
            || has_negatives
            || read.model.rules.iter().any(|rule| straddles(&rule.expr().scope()))
        {
            continue;
        }
        // The other parameters shrink to one value each, and their rules go.
        let mut alone = read.model.clone();
        alone.rules.retain(|rule| rule.expr().scope().iter().all(|param| members.contains(param)));
        for param in read.model.param_ids().filter(|param| !members.contains(param)) {
            alone.parameters[param.index()].values = vec![tcsat_model::Value::new("any")];
        }
        alone.cover = Cover {
            strength: Some(1),
            groups: vec![Group { strength: *order, parameters: members.clone(), only_adds: true }],
            ..Cover::default()
        };
        let row = |test: &Test| {
            Expr::All(
                members
                    .iter()
                    .map(|&param| Expr::Is(param, test.cells[param.index()].into_iter().collect()))
                    .collect(),
            )
        };
        let rows = match solve(&alone, &[], options) {
            Ok(solution) => Expr::Any(solution.tests.iter().map(row).collect()),
            // Solving the whole model names the rules by their right places.
            Err(Error::NoValidTest(_)) => return Ok(read.model.clone()),
            Err(error) => return Err(error),
        };
        model.rules.push(Rule { kind: RuleKind::Require(rows), origin: Origin::default() });
    }
    Ok(model)
}

struct Table<'a> {
    read: &'a PictModel,
    flags: &'a Flags,
    solution: &'a Solution,
    /// By test, then by result: whether the inputs determine it.
    known: Vec<Vec<bool>>,
}

impl Table<'_> {
    fn cell(&self, test: usize, param: ParamId, marks_negatives: bool) -> String {
        let (model, row) = (&self.read.model, &self.solution.tests[test]);
        if self
            .read
            .results
            .iter()
            .position(|&result| result == param)
            .is_some_and(|result| !self.known[test][result])
        {
            return "?".to_owned();
        }
        let is_marked = marks_negatives
            && row.cells[param.index()].is_some_and(|value| model.value(param, value).invalid);
        is_marked
            .then_some(self.flags.syntax.negative_prefix)
            .into_iter()
            .chain(row.text(model, param).unwrap_or_default().chars())
            .collect()
    }

    fn write(&self, out: &mut dyn Write, elapsed: Duration) -> std::io::Result<()> {
        let (model, mut tests) = (&self.read.model, 0..self.solution.tests.len());
        if self.flags.statistics {
            let (tuples, seconds) = (self.solution.coverage.tuples(), elapsed.as_secs());
            let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
            return writeln!(
                out,
                "Combinations:   {tuples}\nGenerated tests:{}\nGeneration time:{time}",
                tests.len()
            );
        }
        if self.flags.json {
            let entry = |test, param| json!({ "key": model.parameter(param).name, "value": self.cell(test, param, false) });
            let rows: Json = tests
                .map(|test| model.param_ids().map(|param| entry(test, param)).collect::<Json>())
                .collect();
            return writeln!(out, "{rows:#}");
        }
        writeln!(
            out,
            "{}",
            model
                .parameters
                .iter()
                .map(|parameter| parameter.name.as_str())
                .collect::<Vec<_>>()
                .join("\t")
        )?;
        tests.try_for_each(|test| {
            writeln!(
                out,
                "{}",
                model
                    .param_ids()
                    .map(|param| self.cell(test, param, true))
                    .collect::<Vec<_>>()
                    .join("\t")
            )
        })
    }
}
