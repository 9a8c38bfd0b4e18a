//! The results of a run, as rows of a table that `review` reads.
//!
//! The last column holds each observation as JSON, which says more than cells can. It counts only
//! while the row's other cells are as they were written, so a row that someone edits is read like
//! any other.

use serde::{Deserialize, Serialize};
use tcsat_formats::headings::{ID_HEADINGS, LOG_HEADING};
use tcsat_formats::suite::formula::escaped;
use tcsat_formats::suite::{ExtraColumn, ResultsTable, printable, reads_as};
use tcsat_formats::{fingerprint, loose};
use tcsat_model::{Model, Test};

use crate::plan::{column_headed, id_key};
use crate::{Judge, Observation, Plan};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Log {
    version: u64,
    /// The fingerprint of the model, the suite and the command.
    run: String,
    /// The fingerprint of the planned test.
    test: String,
    /// The verdict that was written beside the log, so that an edit shows. The first release left
    /// it out.
    #[serde(default)]
    verdict: Option<String>,
    #[serde(flatten)]
    observation: Observation,
}

pub struct Journal<'a> {
    judge: &'a Judge<'a>,
    plan: &'a Plan,
    run: String,
}

fn test_fingerprint(model: &Model, test: &Test) -> String {
    let cell = |param| {
        let text = test.text(model, param).unwrap_or_default();
        format!("{}={text}", model.parameter(param).name)
    };
    let mut cells: Vec<String> = model.param_ids().map(cell).collect();
    cells.sort_unstable();
    fingerprint(cells)[..8].to_owned()
}

fn csv_line(cells: impl IntoIterator<Item = String>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // The system under test chooses some of these texts, and people open results in a spreadsheet.
    writer
        .write_record(cells.into_iter().map(|cell| escaped(&cell).into_owned()))
        .expect("writing to memory succeeds");
    writer.into_inner().expect("writing to memory succeeds")
}

/// The cells of a row, which are the inputs as taken and the outputs as reported, and its verdict.
fn cells(
    judge: &Judge,
    id: &str,
    planned: &Test,
    observation: &Observation,
) -> (Vec<String>, &'static str) {
    let model = judge.model;
    let judged = judge.judge(id, planned, observation);
    let inputs = model.param_ids().map(|param| {
        let value = judged.taken.entries[param.index()].value();
        let is_invalid = value.is_some_and(|value| model.value(param, value).invalid);
        let mark = if is_invalid { "~" } else { "" };
        format!("{mark}{}", judged.text(model, param).unwrap_or_default())
    });
    let outputs = model.outputs.iter().map(|output| observation.output(&output.name).to_owned());
    let cells = inputs.chain(outputs).map(|cell| printable(&cell).into_owned());
    (cells.collect(), judged.verdict().name())
}

/// What the log says of a row.
pub enum Logged {
    Nothing,
    OfAnotherTest,
    OfThisTest {
        verdict: String,
        /// This is `None` where someone has changed an input or an output.
        observation: Option<Observation>,
    },
}

/// The column of logs in a table of results, if it has one.
pub struct Logs<'t> {
    table: &'t ResultsTable,
    column: Option<&'t ExtraColumn>,
}

impl<'t> Logs<'t> {
    pub fn find(table: &'t ResultsTable) -> Self {
        Self { table, column: column_headed(&table.extra, &[LOG_HEADING]) }
    }

    fn log(&self, row: usize) -> Option<Log> {
        let log: Log = serde_json::from_str(&self.column?.cells[row]).ok()?;
        (log.version == VERSION).then_some(log)
    }

    pub fn of_row(&self, row: usize, judge: &Judge, id: &str, planned: &Test) -> Logged {
        let Some(log) = self.log(row) else { return Logged::Nothing };
        if log.test != test_fingerprint(judge.model, planned) {
            return Logged::OfAnotherTest;
        }
        let (written, verdict) = cells(judge, id, planned, &log.observation);
        let columns = self.table.parameters.iter().chain(&self.table.outputs);
        let is_intact = columns.zip(&written).all(|(column, written)| {
            let Some(cells) = column else { return true };
            // The mark of an invalid value follows the model, which may have changed since.
            reads_as(cells[row].trim_start_matches('~'), written.trim_start_matches('~'))
        });
        Logged::OfThisTest {
            verdict: log.verdict.unwrap_or_else(|| verdict.to_owned()),
            observation: is_intact.then_some(log.observation),
        }
    }
}

impl<'a> Journal<'a> {
    /// `setting` is whatever else a resumed run must have in common with the interrupted one.
    pub fn new(judge: &'a Judge, plan: &'a Plan, setting: &str) -> Self {
        let tests = plan.tests.iter().map(|test| test_fingerprint(judge.model, test));
        let run = fingerprint(
            [setting.to_owned()].into_iter().chain(tests).chain(plan.ids.iter().cloned()),
        );
        Self { judge, plan, run: run[..12].to_owned() }
    }

    pub fn header(&self) -> Vec<u8> {
        let model = self.judge.model;
        let unused = |heading: &str| {
            let is_taken = model.column_names().any(|name| loose(name) == loose(heading));
            if is_taken { format!("tcsat {heading}") } else { heading.to_owned() }
        };
        let mut headings = vec![unused("ID")];
        headings.extend(model.column_names().map(str::to_owned));
        headings.extend([unused("Verdict"), LOG_HEADING.to_owned()]);
        csv_line(headings)
    }

    pub fn row(&self, test: usize, observation: &Observation) -> Vec<u8> {
        let id = &self.plan.ids[test];
        let planned = &self.plan.tests[test];
        let (cells, verdict) = cells(self.judge, id, planned, observation);
        let log = Log {
            version: VERSION,
            run: self.run.clone(),
            test: test_fingerprint(self.judge.model, planned),
            verdict: Some(verdict.to_owned()),
            observation: observation.clone(),
        };
        let mut row = vec![id.clone()];
        row.extend(cells);
        row.extend([verdict.to_owned(), serde_json::json!(log).to_string()]);
        csv_line(row)
    }

    /// For each test, what this same run has observed already. The result is `None` if the table
    /// holds anything else.
    pub fn earlier(&self, table: &ResultsTable) -> Option<Vec<Option<Observation>>> {
        let [_, verdicts, _] = &table.extra[..] else { return None };
        let ids = column_headed(&table.extra, &ID_HEADINGS)?;
        let positions: rustc_hash::FxHashMap<String, usize> =
            self.plan.ids.iter().map(|id| id_key(id)).zip(0..).collect();
        let logs = Logs::find(table);
        let mut earlier = vec![None; self.plan.tests.len()];
        for &(row, _) in &table.rows {
            let test = *positions.get(&id_key(&ids.cells[row]))?;
            logs.log(row).filter(|log| log.run == self.run)?;
            let logged = logs.of_row(row, self.judge, &self.plan.ids[test], &self.plan.tests[test]);
            earlier[test] = match logged {
                Logged::OfThisTest { verdict, observation } if verdict == verdicts.cells[row] => {
                    Some(observation?)
                }
                _ => return None,
            };
        }
        Some(earlier)
    }
}
