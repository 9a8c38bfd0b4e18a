//! Options by the names that users type, and what they come to.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tcsat_formats::suite::{Renames, SuiteOptions};
use tcsat_formats::{
    DoubtfulRows, Filter, ModelFormat, ReadError, ReadOptions, Remedy, Selection, TableOptions,
    phrase,
};
use tcsat_generator::algorithm::{Algorithm, Greedy, Handling, built_in};
use tcsat_generator::{Budget, Effort, Options, SolverKind, Stop};
use tcsat_syntax::names::help_with;
use web_time::{Duration, Instant};

use crate::thresholds;

/// The options of `tcsat solve` that have these names. The other questions read a few.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub strength: Option<usize>,
    pub effort: Option<String>,
    /// The search ends after this many seconds.
    pub time_limit: Option<f64>,
    pub seed: u64,
    pub solver: Option<String>,
    pub algorithm: Option<String>,
    pub constraints: Option<String>,
    pub max_tests: Option<usize>,
    pub tests: Option<usize>,
    pub exhaustive: bool,
    /// The suite need cover only this many percent.
    pub coverage: Option<f64>,
    /// New values for some thresholds of the search, by name.
    pub thresholds: BTreeMap<String, f64>,
}

/// The options of the command for reading a model, a suite or results.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    pub format: Option<String>,
    pub strength: Option<usize>,
    pub encoding: Option<String>,
    pub header_row: Option<usize>,
    pub header_column: Option<usize>,
    pub no_header: bool,
    /// The answer is `skip` or `keep`.
    pub doubtful_rows: Option<String>,
    pub ignore_sheets: Vec<String>,
    pub function: Option<String>,
    pub whitelist: Vec<String>,
    pub blacklist: Vec<String>,
    pub use_choice_names: bool,
}

pub(crate) fn chosen<T: Clone>(
    what: &str,
    name: &str,
    choices: &[(&str, T)],
) -> Result<T, ReadError> {
    let found = choices.iter().find(|(known, _)| *known == name).map(|(_, choice)| choice.clone());
    let help = || help_with(name, choices.iter().map(|(known, _)| *known));
    found.ok_or_else(|| ReadError::new(format!("unknown {what} `{name}`")).help(help()))
}

pub(crate) fn model_format(name: &str) -> Result<ModelFormat, ReadError> {
    let formats =
        ModelFormat::names().filter_map(|known| Some((known, ModelFormat::named(known)?)));
    chosen("format", name, &Vec::from_iter(formats))
}

impl Settings {
    /// The time limit counts from `started`.
    pub fn options(&self, stop: &Stop, started: Instant) -> Result<Options, ReadError> {
        let efforts = [("fast", Effort::Fast), ("normal", Effort::Normal), ("best", Effort::Best)];
        let solvers = [
            ("auto", SolverKind::Auto),
            ("batsat", SolverKind::BatSat),
            ("varisat", SolverKind::Varisat),
            ("z3", SolverKind::Z3),
        ];
        let effort = match (&self.effort, self.time_limit) {
            (Some(name), _) => chosen("effort", name, &efforts)?,
            (None, Some(_)) => Effort::UntilStopped,
            (None, None) => Effort::Normal,
        };
        let mut stop = stop.clone();
        if let Some(seconds) = self.time_limit {
            stop = stop.with_deadline(started + Self::duration(seconds).map_err(ReadError::new)?);
        }
        Ok(Options {
            strength: self.strength,
            effort,
            seed: self.seed,
            solver: chosen("solver", self.solver.as_deref().unwrap_or("auto"), &solvers)?,
            algorithm: self.algorithm()?,
            budget: self.budget().map_err(ReadError::new)?,
            thresholds: Arc::new(thresholds::with_values(&self.thresholds)?),
            stop,
            observer: None,
        })
    }

    pub fn duration(seconds: f64) -> Result<Duration, &'static str> {
        let is_sound = seconds > 0.0 && seconds <= 1e9;
        is_sound
            .then(|| Duration::from_secs_f64(seconds))
            .ok_or("expected seconds, above 0 and at most 1000000000")
    }

    pub fn percent(percent: f64) -> Result<f64, &'static str> {
        (percent > 0.0 && percent <= 100.0)
            .then_some(percent)
            .ok_or("expected a percentage, above 0 and at most 100")
    }

    fn budget(&self) -> Result<Option<Budget>, &'static str> {
        let is_limited = self.max_tests.is_some() || self.coverage.is_some();
        match (self.tests, self.exhaustive, is_limited) {
            (None, false, _) => {}
            (Some(0), ..) => return Err("expected at least 1 test"),
            (Some(count), false, false) => return Ok(Some(Budget::Exactly(count))),
            (None, true, false) => return Ok(Some(Budget::Everything)),
            _ => return Err("`tests` and `exhaustive` take no other limit"),
        }
        let is_random = self.algorithm.as_deref() == Some("random");
        Ok(match (self.coverage.map(Self::percent).transpose()?, self.max_tests) {
            (_, Some(0)) => return Err("expected at least 1 test"),
            (None, None) => None,
            (None, Some(count)) if is_random => Some(Budget::Sample(count)),
            (None, Some(most)) => Some(Budget::Tests(most)),
            (Some(percent), None) => Some(Budget::Coverage(percent)),
            (Some(percent), Some(most)) => Some(Budget::CoverageWithin(percent, most)),
        })
    }

    /// A way of handling constraints implies the greedy algorithm.
    fn algorithm(&self) -> Result<Option<Arc<dyn Algorithm>>, ReadError> {
        let ways = Handling::ALL.map(|way| (way.name(), way));
        let handling =
            self.constraints.as_ref().map(|name| chosen("way", name, &ways)).transpose()?;
        match (self.algorithm.as_deref(), handling) {
            (None | Some("greedy"), Some(handling)) => Ok(Some(Arc::new(Greedy(handling)))),
            (None, None) => Ok(None),
            (Some(name), None | Some(Handling::Solver)) => {
                let all = built_in();
                chosen(
                    "algorithm",
                    name,
                    &all.each_ref()
                        .map(|algorithm| (algorithm.name(), Some(Arc::clone(algorithm)))),
                )
            }
            (Some(name), Some(_)) => Err(ReadError::stating(phrase![
                Remedy::Constraints,
                " is for ",
                Remedy::Algorithm(Some("greedy".to_owned())),
                format!(", not for `{name}`")
            ])),
        }
    }
}

impl Reading {
    pub fn for_suites(&self, renames: Renames) -> Result<SuiteOptions, ReadError> {
        let ReadOptions { encoding, table, .. } = self.options()?;
        Ok(SuiteOptions { encoding, table, renames })
    }

    fn table(&self) -> Result<TableOptions, ReadError> {
        let answers = [("skip", DoubtfulRows::Skip), ("keep", DoubtfulRows::Keep)];
        let answer = self.doubtful_rows.as_ref().map(|name| chosen("answer", name, &answers));
        Ok(TableOptions {
            header_row: self.header_row,
            header_column: self.header_column,
            has_no_header: self.no_header,
            doubtful_rows: answer.transpose()?,
            ignored_sheets: self.ignore_sheets.clone(),
        })
    }

    pub fn options(&self) -> Result<ReadOptions, ReadError> {
        let whitelists = self.whitelist.iter().map(|text| Filter::new(text, true));
        let blacklists = self.blacklist.iter().map(|text| Filter::new(text, false));
        Ok(ReadOptions {
            format: self.format.as_deref().map(model_format).transpose()?,
            strength: self.strength,
            encoding: self
                .encoding
                .as_deref()
                .map(str::parse)
                .transpose()
                .map_err(ReadError::new)?,
            table: self.table()?,
            selection: Selection {
                function: self.function.clone(),
                filters: whitelists.chain(blacklists).collect(),
                use_choice_names: self.use_choice_names,
            },
        })
    }
}
