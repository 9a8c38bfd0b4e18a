//! PICT's own behaviour on tcsat's engine: seed rows, sub-models, results, and its output.

use std::io::Write;
use std::time::Duration;

use serde_json::{Value as Json, json};
use tcsat_analysis::check::determined;
pub use tcsat_formats::pict::Syntax;
use tcsat_formats::pict::{self, PictModel};
use tcsat_formats::suite::SuiteFile;
use tcsat_formats::{ModelFile, ModelFormat, Source};
use tcsat_generator::{Error as EngineError, Options, Solution, solve};
use tcsat_model::{Cover, Entry, Expr, Group, Model, Origin, ParamId, Rule, RuleKind, Test};
use tcsat_verify::Error as VerifyError;

use crate::solve::summary::dead_value_warnings;
use crate::wording::Wording;
use crate::{Error, Frozen};

/// Where a run failed. Each has PICT's exit status.
#[derive(Clone, Copy, Debug)]
pub enum Stage {
    Generation = 2,
    Flags = 3,
    Model = 4,
    Constraints = 5,
    Seeds = 6,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Text,
    Json,
    /// With the time that was taken.
    Statistics(Duration),
}

/// A model in PICT's language. Warnings and notes go to the `notes` of each call.
pub struct Pict {
    read: PictModel,
    file: ModelFile,
    negative_prefix: char,
}

impl Pict {
    pub fn parse(
        source: Source,
        syntax: &Syntax,
        notes: &mut Vec<String>,
    ) -> Result<Self, (Stage, Error)> {
        let read = pict::parse(&source, syntax).map_err(|fault| {
            (
                if fault.is_in_constraints { Stage::Constraints } else { Stage::Model },
                fault.error.into(),
            )
        })?;
        notes.extend(read.warnings.iter().map(|warning| format!("warning: {warning}")));
        let file = ModelFile::new(read.model.clone(), source, ModelFormat::Pict);
        Ok(Self { read, file, negative_prefix: syntax.negative_prefix })
    }

    pub fn solve(
        &self,
        seeds: Option<&Source>,
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Table<'_>, (Stage, Error)> {
        let failed = |error: EngineError| {
            let is_in_constraints = matches!(
                error,
                EngineError::Verify(VerifyError::NoValidTest(_) | VerifyError::Encode(_))
            );
            (
                if is_in_constraints { Stage::Constraints } else { Stage::Generation },
                Error::of_engine(error, &self.file),
            )
        };
        let (read, seeds) = (&self.read, seeds.and_then(|source| read_seeds(source, self, notes)));
        let model = match seeds {
            Some(_) => read.model.clone(),
            None => with_few_sub_model_rows(read, options, notes).map_err(failed)?,
        };
        let written = seeds.as_ref().map_or(&[][..], |seeds| &seeds.suite.tests);
        let solution = solve(&model, written, options).map_err(failed)?;
        notes.extend(
            seeds
                .iter()
                .flat_map(|seeds| seeds.fate(&model, &solution).notes)
                .flat_map(|note| note.lines()),
        );
        let warnings = dead_value_warnings(Wording(&model), &solution);
        notes.extend(warnings.iter().flat_map(crate::Note::lines));
        let known = determined(&read.model, &solution.tests, &read.results, options)
            .map_err(|error| failed(error.into()))?;
        Ok(Table { read, negative_prefix: self.negative_prefix, solution, known })
    }
}

/// A seed file ends at its first blank line, and what it says of results is ignored.
fn read_seeds(whole: &Source, pict: &Pict, notes: &mut Vec<String>) -> Option<Frozen> {
    let (read, name) = (&pict.read, whole.name());
    // Cells are unquoted in a seed file, so each is quoted for the table reader.
    let quoted = |cell: &str| {
        format!(
            "\"{}\"",
            cell.strip_prefix(pict.negative_prefix).unwrap_or(cell).replace('"', "\"\"")
        )
    };
    let lines = whole.text().lines().take_while(|line| !line.trim_matches(' ').is_empty());
    let mut rows: Vec<Vec<String>> =
        lines.map(|line| line.split('\t').map(quoted).collect()).collect();
    let width = rows.first().map_or(0, Vec::len);
    if rows.iter().any(|row| row.iter().skip(width).any(|cell| cell != "\"\"")) {
        notes.push(format!("warning: {name}: cells beyond the header are ignored"));
    }
    rows.iter_mut().for_each(|row| row.truncate(width));
    let text: String = rows.iter().map(|row| row.join("\t") + "\n").collect();
    let mut suite = match SuiteFile::parse(&Source::new(whole.name(), &text), &read.model) {
        Ok(suite) => suite,
        Err(error) => {
            notes.push(format!("warning: {name} is ignored: {}", error.message()));
            return None;
        }
    };
    let unknown = suite.extra.drain(..).map(|column| {
        format!("warning: the seed column `{}` is no parameter, and is ignored", column.name)
    });
    notes.extend(unknown);
    suite.absent.clear();
    for test in &mut suite.tests {
        read.results.iter().for_each(|result| test.entries[result.index()] = Entry::Empty);
    }
    Some(Frozen::new(name.to_owned(), suite))
}

/// A sub-model exists to keep its distinct rows few, so each is solved first and then held to
/// those rows. Not so one that is tied to other parameters: that would lose valid combinations.
fn with_few_sub_model_rows(
    read: &PictModel,
    options: &Options,
    notes: &mut Vec<String>,
) -> Result<Model, EngineError> {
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
        let obstacle = match () {
            () if *order == members.len() => continue,
            () if overlaps => Some("it shares a parameter with another"),
            () if has_negatives => Some("it has negative values"),
            () if read.model.rules.iter().any(|rule| straddles(&rule.expr().scope())) => {
                Some("a constraint ties it to other parameters")
            }
            () => None,
        };
        if let Some(obstacle) = obstacle {
            let names: Vec<&str> =
                members.iter().map(|&param| model.parameter(param).name.as_str()).collect();
            notes.push(format!(
                "note: the sub-model {{ {} }} is not held to few set-ups as in PICT, because {obstacle} and valid combinations could be lost",
                names.join(", ")
            ));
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
            Err(EngineError::Verify(VerifyError::NoValidTest(_))) => return Ok(read.model.clone()),
            Err(error) => return Err(error),
        };
        model.rules.push(Rule { kind: RuleKind::Require(rows), origin: Origin::default() });
    }
    Ok(model)
}

pub struct Table<'a> {
    read: &'a PictModel,
    negative_prefix: char,
    solution: Solution,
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
            .then_some(self.negative_prefix)
            .into_iter()
            .chain(row.text(model, param).unwrap_or_default().chars())
            .collect()
    }

    pub fn write(&self, out: &mut dyn Write, form: Form) -> std::io::Result<()> {
        let (model, mut tests) = (&self.read.model, 0..self.solution.tests.len());
        if let Form::Statistics(elapsed) = form {
            let (tuples, seconds) = (self.solution.coverage.tuples(), elapsed.as_secs());
            let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
            return writeln!(
                out,
                "Combinations:   {tuples}\nGenerated tests:{}\nGeneration time:{time}",
                tests.len()
            );
        }
        if let Form::Json = form {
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
