//! A table of results → an observation for each test of the plan.

mod currency;
mod evidence;
mod matching;

use std::collections::BTreeMap;

use tcsat_formats::suite::plan::Own;
use tcsat_formats::suite::{Change, ResultsTable, is_respelling, reads_as, says_skipped};
use tcsat_formats::{Phrase, ReadError, Remedy, phrase};
use tcsat_model::{Number, OutputId, ParamId, Step};

use self::currency::Shown;
use self::matching::match_rows;
use crate::journal::{self, Logged};
use crate::status::{Mark, Status, Statuses};
use crate::{Fact, Judge, Observation, Plan, StepReport, TestVerdict, Trouble};

pub struct Results {
    /// One for each test of the plan.
    pub observations: Vec<Observation>,
    pub notes: Vec<Phrase>,
}

/// `name` is what messages call the table.
pub fn read_results(
    table: &ResultsTable,
    name: &str,
    judge: &Judge,
    plan: &Plan,
) -> Result<Results, ReadError> {
    let statuses = Statuses::find(&table.extra, name)?;
    let mut reader = Reader {
        table,
        judge,
        plan,
        statuses,
        shown: currency::shown_columns(plan, table),
        keeps_spellings: false,
        notes: Vec::new(),
        rewritten: None,
    };
    reader.check_columns(name)?;
    let rows = match_rows(table, name, plan, &mut reader.notes)?;
    reader.require_evidence(name, &rows)?;
    reader.keeps_spellings = reader.keeps_spellings(&rows);
    let mut observations = Vec::new();
    for (test, row) in rows.into_iter().enumerate() {
        observations
            .push(row.map(|row| reader.read_row(name, row, test)).transpose()?.unwrap_or_default());
    }
    reader.notes.extend(reader.rewritten.map(|(given, cell)| {
        format!("`{cell}` is read as a spreadsheet's spelling of `{given}`; format the column as text to record such a change").into()
    }));
    Ok(Results { observations, notes: reader.notes })
}

struct Reader<'a> {
    table: &'a ResultsTable,
    judge: &'a Judge<'a>,
    plan: &'a Plan,
    statuses: Statuses<'a>,
    /// By output.
    shown: Vec<Option<Shown<'a>>>,
    keeps_spellings: bool,
    notes: Vec<Phrase>,
    /// A number as it was given, and as the table has it.
    rewritten: Option<(String, String)>,
}

impl<'a> Reader<'a> {
    /// `None` where the table has no column for the output.
    fn cell(&self, row: usize, output: OutputId) -> Option<&'a str> {
        Some(self.table.outputs[output.index()].as_ref()?[row].trim())
    }

    /// Whether the cell may be the suite's own expectation, left as it was.
    fn is_copied(&self, cell: &str, test: usize, output: OutputId) -> bool {
        let in_suite = self.plan.expected[output.index()]
            .as_ref()
            .filter(|_| !self.table.is_observed[output.index()]);
        in_suite.is_some_and(|in_suite| reads_as(cell, in_suite[test].trim()))
    }

    /// Whether some `007` or `1.50` stands as it was given, so that no spreadsheet has been at work.
    fn keeps_spellings(&self, rows: &[Option<usize>]) -> bool {
        let (model, plan) = (self.judge.model, self.plan);
        let is_unusual =
            |text: &str| Number::parse(text).is_some_and(|number| number.to_string() != text);
        let keeps_input = |test: usize, row: usize| {
            model.param_ids().zip(&self.table.parameters).any(|(param, column)| {
                let cell = column.as_ref().map(|cells| cells[row].as_str());
                cell.is_some_and(is_unusual) && cell == plan.tests[test].text(model, param)
            })
        };
        let keeps_output = |test: usize, row: usize| {
            let columns = self.table.outputs.iter().zip(&self.table.expected);
            let expected = model.expected_outputs(&plan.tests[test]);
            columns.zip(expected).any(|((observed, shown), expected)| {
                let mut columns = observed.iter().chain(shown);
                is_unusual(&expected) && columns.any(|cells| cells[row] == expected)
            })
        };
        let mut matched = rows.iter().enumerate().filter_map(|(test, row)| Some((test, (*row)?)));
        matched.any(|(test, row)| keeps_input(test, row) || keeps_output(test, row))
    }

    fn read_row(&mut self, name: &str, row: usize, test: usize) -> Result<Observation, ReadError> {
        let (id, planned) = (&self.plan.ids[test], &self.plan.tests[test]);
        let mut status = self.statuses.worst(row);
        if status.mark == Mark::Blank && !status.heading.is_empty() {
            let note = phrase![
                format!(
                    "a pass needs `{}` too; if that column is no verdict, pass ",
                    status.heading
                ),
                Remedy::Removed(vec![status.heading.to_owned()])
            ];
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        // Freezing changes the inputs of a row that a run has logged.
        let has_gained = || !Change::of_row(&self.table.extra, row).gained.is_empty();
        match journal::logged(self.table, row, self.judge, id, planned) {
            Logged::OfAnotherTest if !self.table.is_renamed && !has_gained() => {
                let error = ReadError::new(format!(
                    "{name} holds the results of another suite: test {id} had other values"
                ));
                return Err(error.help(
                    "name the suite that was run; `tcsat run` saves its own beside the results",
                ));
            }
            Logged::OfThisTest { verdict, observation } => {
                let is_unedited = status.mark != Mark::Blank
                    && self.statuses.filled(row).all(|status| reads_as(status.cell, &verdict));
                match observation {
                    Some(observation) if is_unedited => {
                        return Ok(self.as_logged(observation, &verdict));
                    }
                    // The run's own verdict followed from outputs that someone has corrected since.
                    None if is_unedited && !self.judge.model.outputs.is_empty() => {
                        status.mark = Mark::Passed
                    }
                    _ => {}
                }
            }
            Logged::OfAnotherTest | Logged::Nothing => {}
        }
        Ok(self.observation(row, test, status))
    }

    /// A test that passed was expected to give what it gave, whatever the model expects now.
    fn as_logged(&self, mut observation: Observation, verdict: &str) -> Observation {
        if [TestVerdict::Passed, TestVerdict::Modified].iter().any(|good| good.name() == verdict) {
            for output in &self.judge.model.outputs {
                let given =
                    observation.steps.iter().find_map(|step| step.outputs.get(&output.name));
                observation
                    .expected_then
                    .insert(output.name.clone(), given.cloned().unwrap_or_default());
            }
        }
        observation
    }

    fn observation(
        &mut self,
        row: usize,
        test: usize,
        Status { mark, cell: status, heading }: Status,
    ) -> Observation {
        let (judge, planned) = (self.judge, &self.plan.tests[test]);
        let not_run = Observation { is_not_run: true, ..Observation::default() };
        if mark == Mark::NotRun {
            return not_run;
        }
        // Beside a status, the suite's own expectation is no observation.
        let expected = judge.model.expectations(planned);
        let is_mere_copy = |cell: &str, output: OutputId| {
            self.statuses.has_column() && self.is_copied(cell, test, output)
        };
        // A tester who gives a verdict need not fill in `Actual`.
        let is_left_out = |cell: &str, output: OutputId| {
            cell.is_empty()
                && self.table.is_observed[output.index()]
                && matches!(mark, Mark::Passed | Mark::Failed)
        };
        // A pass says that a spreadsheet's `9.9` was the expected `9.90`.
        let is_respelt = mark == Mark::Passed && !self.keeps_spellings;
        let observed = |output: OutputId| {
            let cell = self.cell(row, output)?;
            let mut behaviours = expected[output.index()].behaviours().iter();
            let meant = behaviours.find(|behaviour| is_respelt && is_respelling(cell, behaviour));
            let meant = meant.filter(|_| judge.known_behaviour(output, cell).is_none());
            let is_observation = !is_mere_copy(cell, output) && !is_left_out(cell, output);
            is_observation.then(|| meant.map_or(cell, String::as_str))
        };
        let seen: Vec<Option<&str>> = judge.model.output_ids().map(observed).collect();

        let has_outputs = seen.iter().flatten().any(|cell| !cell.is_empty());
        let model = judge.model;
        let mut observation = Observation {
            is_blocked: mark == Mark::Blocked,
            unchecked: currency::unchecked(model, self.plan, test, self.table, row),
            expected_then: currency::earlier_expectations(model, self.plan, test, &self.shown, row),
            ..Observation::default()
        };
        let is_untouched = mark == Mark::Blank && !has_outputs && !self.has_inputs(row);
        if !has_outputs && (observation.is_blocked || is_untouched) {
            return if is_untouched && self.statuses.has_column() { not_run } else { observation };
        }
        for step in &judge.steps {
            let Some(report) =
                self.step_report(step, row, test, &seen, &mut observation.is_blocked)
            else {
                break;
            };
            observation.steps.push(report);
        }

        let judged = judge.judge("", planned, &observation);
        let has = |is_wanted: fn(&Fact) -> bool| {
            judged.anomalies().any(|anomaly| is_wanted(&anomaly.fact))
        };
        let shows_fault =
            has(|fact| matches!(fact, Fact::Output { observed, .. } if !observed.is_empty()));
        let place = if Own::Status.is_headed(heading) {
            String::new()
        } else {
            format!(" under `{heading}`")
        };
        let trouble = match mark {
            // What went wrong is evidence of a run even without a status.
            Mark::Blank
                if self.statuses.has_column()
                    && !shows_fault
                    && !has(|fact| matches!(fact, Fact::Changed { .. })) =>
            {
                return not_run;
            }
            Mark::Blocked if observation.steps.len() == judge.steps.len() && !judged.failed() => {
                observation.steps.pop();
                return observation;
            }
            Mark::Failed if !shows_fault => Trouble::Failed(format!("marked as `{status}`{place}")),
            Mark::Unknown if !judged.failed() => Trouble::Unreadable(format!(
                "the status is `{status}`, not passed, failed or blocked"
            )),
            _ => return observation,
        };
        if let Some(last) = judged.steps.iter().rposition(|step| step.ran) {
            observation.steps[last].trouble = Some(trouble);
        }
        observation
    }

    fn has_inputs(&self, row: usize) -> bool {
        self.table.parameters.iter().flatten().any(|cells| !cells[row].trim().is_empty())
    }

    /// `None` where the step was blocked. `seen` has each output that was observed.
    fn step_report(
        &mut self,
        step: &Step,
        row: usize,
        test: usize,
        seen: &[Option<&str>],
        is_blocked: &mut bool,
    ) -> Option<StepReport> {
        let (table, judge, model) = (self.table, self.judge, self.judge.model);
        let cells: Vec<(OutputId, &str)> = step
            .outputs
            .iter()
            .filter_map(|&output| Some((output, seen[output.index()]?)))
            .collect();
        let strange =
            || cells.iter().filter(|(output, cell)| judge.known_behaviour(*output, cell).is_none());
        let is_silent = !cells.is_empty()
            && strange().filter(|(_, cell)| cell.is_empty()).count() == cells.len();
        let says_blocked = strange().any(|(_, cell)| Mark::of(cell) == Mark::Blocked);
        *is_blocked |= says_blocked;
        if *is_blocked && (is_silent || says_blocked) {
            return None;
        }
        let has_inputs = self.has_inputs(row);
        let changes = step.parameters.iter().filter(|_| has_inputs).filter_map(|&param| {
            let cell = &table.parameters[param.index()].as_ref()?[row];
            // In a step that was not run, an empty cell is no change.
            let taken =
                self.taken(param, cell, test).filter(|taken| !(is_silent && taken.is_empty()))?;
            Some((model.parameter(param).name.clone(), taken))
        });
        let changed: BTreeMap<String, String> = changes.collect();
        let outputs = cells
            .iter()
            .map(|&(output, cell)| (model.output(output).name.clone(), cell.to_owned()));
        let trouble = is_silent.then(|| Trouble::Unreadable("the outputs are empty".to_owned()));
        Some(StepReport {
            changed,
            outputs: outputs.collect(),
            trouble,
            is_vouched_for: true,
            ..StepReport::default()
        })
    }

    /// What the system took, where that is not what it was given.
    fn taken(&mut self, param: ParamId, cell: &str, test: usize) -> Option<String> {
        let (model, planned) = (self.judge.model, &self.plan.tests[test]);
        let given = planned.text(model, param).unwrap_or_default();
        let is_as_in_the_suite = cell == self.plan.spellings[test].cell(model, planned, param);
        let is_skip = planned.cells[param.index()].is_none() && says_skipped(cell);
        // Marks between thousands come from a cell's format, whatever the other cells keep.
        let is_grouped = Number::parse(given).is_some() && cell.replace(',', "") == given;
        if cell == given || is_as_in_the_suite || is_skip || (is_grouped && reads_as(cell, given)) {
            return None;
        }
        let nearest = self.judge.nearest(param, cell);
        let is_invalid = nearest
            .as_ref()
            .and_then(|(entry, _)| entry.value())
            .is_some_and(|value| model.value(param, value).invalid);
        let unmarked = cell.trim_start().strip_prefix('~').filter(|_| is_invalid).unwrap_or(cell);
        let text = match nearest {
            Some((_, spelling)) if spelling == unmarked || spelling == unmarked.trim() => spelling,
            Some((_, spelling))
                if is_respelling(unmarked.trim(), &spelling)
                    && !(self.keeps_spellings && Number::parse(&spelling).is_some()) =>
            {
                if spelling == given && Number::parse(given).is_some() {
                    self.rewritten
                        .get_or_insert_with(|| (given.to_owned(), unmarked.trim().to_owned()));
                }
                spelling
            }
            _ if unmarked.trim() == given => return None,
            _ => unmarked.to_owned(),
        };
        (text != given).then_some(text)
    }
}
