//! A table of results → an observation for each test of the plan.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use tcsat_formats::suite::{ExtraColumn, ResultsTable, is_respelling};
use tcsat_formats::{ReadError, loose, suggestion};
use tcsat_model::{Number, ParamId, Test};

use crate::plan::{ID_HEADINGS, column_headed, id_key};
use crate::{Judge, Observation, Plan, StepReport, Trouble, journal};

const STATUS_HEADINGS: [&str; 5] = ["tcsat verdict", "verdict", "status", "outcome", "result"];

pub struct Results {
    /// One for each test of the plan.
    pub observations: Vec<Observation>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Passed,
    Failed,
    Blocked,
    NotRun,
}

impl Mark {
    fn of(cell: &str) -> Option<Self> {
        match loose(cell).as_str() {
            "passed" | "pass" | "ok" => Some(Self::Passed),
            "failed" | "fail" => Some(Self::Failed),
            "blocked" => Some(Self::Blocked),
            "not run" | "skipped" => Some(Self::NotRun),
            _ => None,
        }
    }
}

/// `name` is what messages call the table.
pub fn read_results(
    table: &ResultsTable,
    name: &str,
    judge: &Judge,
    plan: &Plan,
) -> Result<Results, ReadError> {
    let mut reader = Reader {
        table,
        judge,
        status: column_headed(&table.extra, &STATUS_HEADINGS),
        notes: Vec::new(),
        rewritten: None,
    };
    reader.check_columns(name)?;
    let rows = reader.match_rows(name, plan)?;
    let keeps_spellings = reader.keeps_spellings(plan, &rows);
    let mut observations = Vec::new();
    for (position, row) in rows.into_iter().enumerate() {
        let observe = |row| {
            journal::observation(table, row, judge, &plan.ids[position], &plan.tests[position])
                .unwrap_or_else(|| reader.observation(row, &plan.tests[position], keeps_spellings))
        };
        observations.push(row.map(observe).unwrap_or_default());
    }
    reader.notes.extend(reader.rewritten.map(|(given, cell)| {
        format!("`{cell}` is read as a spreadsheet's spelling of `{given}`; format the column as text to record such a change")
    }));
    Ok(Results { observations, notes: reader.notes })
}

struct Reader<'a> {
    table: &'a ResultsTable,
    judge: &'a Judge<'a>,
    status: Option<&'a ExtraColumn>,
    notes: Vec<String>,
    /// A number as it was given, and as the table has it.
    rewritten: Option<(String, String)>,
}

impl Reader<'_> {
    fn check_columns(&mut self, name: &str) -> Result<(), ReadError> {
        let (model, table) = (self.judge.model, self.table);
        let is_unused = |heading: &&str| {
            !ID_HEADINGS.iter().chain(&STATUS_HEADINGS).any(|own| *own == loose(heading))
        };
        let likely = |wanted: &str| {
            suggestion(
                wanted,
                table.extra.iter().map(|column| column.name.as_str()).filter(is_unused),
            )
        };
        if let Some((output, _)) =
            model.outputs.iter().zip(&table.outputs).find(|(_, column)| column.is_none())
        {
            let help = likely(&output.name)
                .unwrap_or_else(|| "add one, with what was observed".to_owned());
            return Err(ReadError::new(format!(
                "{name} has no column for the output `{}`",
                output.name
            ))
            .help(help));
        }
        if model.outputs.is_empty() && self.status.is_none() {
            self.notes.push("the model has no outputs and the results no `Status` column, so only the inputs are checked".to_owned());
        }
        for (parameter, _) in
            model.parameters.iter().zip(&table.parameters).filter(|(_, column)| column.is_none())
        {
            let lack = format!("{name} has no column for `{}`", parameter.name);
            // A misspelt heading would hide every change of that input.
            if let Some(help) = likely(&parameter.name) {
                return Err(ReadError::new(lack).help(help));
            }
            self.notes.push(format!("{lack}, which is taken to be as planned"));
        }
        Ok(())
    }

    /// For each test, its row.
    fn match_rows(&mut self, name: &str, plan: &Plan) -> Result<Vec<Option<usize>>, ReadError> {
        let rows = &self.table.rows;
        let positions: FxHashMap<String, usize> =
            plan.ids.iter().map(|id| id_key(id)).zip(0..).collect();
        let names_tests = |ids: &&ExtraColumn| {
            plan.has_own_ids
                || rows.iter().all(|&(row, _)| positions.contains_key(&id_key(&ids.cells[row])))
        };
        let Some(ids) = column_headed(&self.table.extra, &ID_HEADINGS).filter(names_tests) else {
            let (results, tests) = (rows.len(), plan.tests.len());
            if results > tests {
                return Err(ReadError::new(format!(
                    "{name} has {results} rows, and the suite has {tests}"
                ))
                .help("give both an `ID` column, or one row for each test"));
            } else if results < tests {
                self.notes.push(format!("{name} has {results} rows for {tests} tests; without IDs, they are taken to be the first ones"));
            }
            return Ok((0..tests).map(|test| rows.get(test).map(|&(row, _)| row)).collect());
        };

        let mut matched = vec![None; plan.tests.len()];
        // Rows without an ID go, in order, to the tests without one.
        let mut nameless =
            (0..plan.ids.len()).filter(|&test| plan.ids[test] == format!("#{}", test + 1));
        for &(row, line) in rows {
            let id = ids.cells[row].trim();
            let test =
                if id.is_empty() { nameless.next() } else { positions.get(&id_key(id)).copied() };
            let fault = match test {
                Some(test) if matched[test].replace(row).is_none() => continue,
                Some(_) => format!("`{id}` has a second row"),
                None if id.is_empty() => format!("this row has no `{}`", ids.name),
                None => format!("the suite has no test `{id}`"),
            };
            let place = line.map(|line| format!(":{line}")).unwrap_or_default();
            return Err(ReadError::new(format!("{name}{place}: {fault}"))
                .help("give each test one row, with its ID from the suite"));
        }
        Ok(matched)
    }

    /// Whether some `007` or `1.50` stands as it was given, so that no spreadsheet has been at work.
    fn keeps_spellings(&self, plan: &Plan, rows: &[Option<usize>]) -> bool {
        let model = self.judge.model;
        let is_unusual =
            |text: &str| Number::parse(text).is_some_and(|number| number.to_string() != text);
        plan.tests.iter().zip(rows).any(|(test, row)| {
            model.param_ids().zip(&self.table.parameters).any(|(param, column)| {
                let cell = column.as_ref().zip(*row).map(|(cells, row)| cells[row].as_str());
                cell.is_some_and(is_unusual) && cell == test.text(model, param)
            })
        })
    }

    fn observation(&mut self, row: usize, planned: &Test, keeps_spellings: bool) -> Observation {
        let (table, judge, model) = (self.table, self.judge, self.judge.model);
        let is_filled = |column: &Option<Vec<String>>| {
            column.as_ref().is_some_and(|cells| !cells[row].trim().is_empty())
        };
        let has_inputs = table.parameters.iter().any(is_filled);
        let status = self.status.map_or("", |column| column.cells[row].trim());
        let mark = Mark::of(status);
        let mut observation =
            Observation { steps: Vec::new(), is_blocked: mark == Some(Mark::Blocked) };
        let has_outputs = table.outputs.iter().any(is_filled);
        let is_untouched = if self.status.is_some() && model.outputs.is_empty() {
            status.is_empty()
        } else {
            !has_inputs && !has_outputs && status.is_empty()
        };
        if is_untouched || mark == Some(Mark::NotRun) || (observation.is_blocked && !has_outputs) {
            return observation;
        }

        for step in &judge.steps {
            let observed = |&output: &usize| {
                (output, table.outputs[output].as_ref().map_or("", |cells| cells[row].trim()))
            };
            let cells: Vec<(usize, &str)> = step.outputs.iter().map(observed).collect();
            let strange = || {
                cells.iter().filter(|(output, cell)| judge.known_behaviour(*output, cell).is_none())
            };
            let is_silent = !cells.is_empty()
                && strange().filter(|(_, cell)| cell.is_empty()).count() == cells.len();
            observation.is_blocked |=
                strange().any(|(_, cell)| Mark::of(cell) == Some(Mark::Blocked));
            if observation.is_blocked
                && (is_silent || strange().any(|(_, cell)| Mark::of(cell) == Some(Mark::Blocked)))
            {
                break;
            }
            let changes = step.parameters.iter().filter(|_| has_inputs).filter_map(|&param| {
                let cell = &table.parameters[param.index()].as_ref()?[row];
                // In a step that was not run, an empty cell is no change.
                let taken = self
                    .taken(param, cell, planned, keeps_spellings)
                    .filter(|taken| !(is_silent && taken.is_empty()))?;
                Some((model.parameter(param).name.clone(), taken))
            });
            let changed: BTreeMap<String, String> = changes.collect();
            let outputs = cells
                .iter()
                .map(|&(output, cell)| (model.outputs[output].name.clone(), cell.to_owned()));
            let trouble =
                is_silent.then(|| Trouble::Unreadable("the outputs are empty".to_owned()));
            observation.steps.push(StepReport {
                changed,
                outputs: outputs.collect(),
                trouble,
                ..StepReport::default()
            });
        }
        self.add_the_testers_word(status, planned, &mut observation);
        observation
    }

    /// A status counts where the outputs show nothing wrong.
    fn add_the_testers_word(&self, status: &str, planned: &Test, observation: &mut Observation) {
        let trouble = match (Mark::of(status), loose(status).as_str()) {
            (Some(Mark::Failed), _) => Trouble::Failed(format!("marked as `{status}`")),
            (Some(_), _) | (None, "" | "modified") => return,
            _ if !self.judge.model.outputs.is_empty() => return,
            (None, "discrepancy") => Trouble::Failed(format!("marked as `{status}`")),
            (None, _) => Trouble::Unreadable(format!(
                "the status is `{status}`, not passed, failed or blocked"
            )),
        };
        let judged = self.judge.judge("", planned, observation);
        if let Some(last) =
            judged.steps.iter().rposition(|step| step.ran).filter(|_| !judged.failed())
        {
            observation.steps[last].trouble = Some(trouble);
        }
    }

    /// What the system took, where that is not what it was given.
    fn taken(
        &mut self,
        param: ParamId,
        cell: &str,
        planned: &Test,
        keeps_spellings: bool,
    ) -> Option<String> {
        let model = self.judge.model;
        let given = planned.text(model, param).unwrap_or_default();
        let nearest = self.judge.nearest(param, cell);
        let is_invalid = nearest
            .as_ref()
            .and_then(|(entry, _)| entry.value())
            .is_some_and(|value| model.value(param, value).invalid);
        let unmarked = cell
            .trim_start()
            .strip_prefix('~')
            .filter(|_| is_invalid && cell != given)
            .unwrap_or(cell);
        let text = match nearest {
            Some((_, spelling)) if spelling == unmarked || spelling == unmarked.trim() => spelling,
            Some((_, spelling))
                if is_respelling(unmarked.trim(), &spelling)
                    && !(keeps_spellings && Number::parse(&spelling).is_some()) =>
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
