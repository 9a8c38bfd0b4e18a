//! A suite as PICT prints it.

use std::io::{self, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use tcsat_generator::Solution;
use tcsat_model::{ParamId, Test};

use super::Pict;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rows {
    pub parameters: Vec<String>,
    pub tests: Vec<Vec<Cell>>,
    /// The number of combinations that the tests cover.
    pub combinations: u64,
    pub negative_prefix: char,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    /// It is `?` for a result that the inputs do not determine.
    pub text: String,
    pub is_negative: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Text,
    Json,
    /// The statistics include the time that the run took.
    Statistics(Duration),
}

impl Rows {
    /// `known` says, for each test and each result, whether the inputs determine the result.
    pub(super) fn new(pict: &Pict, solution: &Solution, known: &[Vec<bool>]) -> Self {
        let model = &pict.read.model;
        let row = |(position, test): (usize, &Test)| {
            let cell = |param: ParamId| {
                let result = pict.read.results.iter().position(|&result| result == param);
                if result.is_some_and(|result| !known[position][result]) {
                    return Cell { text: "?".to_owned(), is_negative: false };
                }
                let value = test.cells[param.index()];
                Cell {
                    text: test.text(model, param).unwrap_or_default().to_owned(),
                    is_negative: value.is_some_and(|value| model.value(param, value).invalid),
                }
            };
            model.param_ids().map(cell).collect()
        };
        Self {
            parameters: model.parameters.iter().map(|parameter| parameter.name.clone()).collect(),
            tests: solution.tests.iter().enumerate().map(row).collect(),
            combinations: solution.coverage.tuples(),
            negative_prefix: pict.negative_prefix,
        }
    }

    pub fn write(&self, out: &mut dyn Write, form: Form) -> io::Result<()> {
        match form {
            Form::Text => self.write_text(out),
            Form::Json => self.write_json(out),
            Form::Statistics(elapsed) => self.write_statistics(out, elapsed.as_secs()),
        }
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let marked = |Cell { text, is_negative }: &Cell| {
            if *is_negative { format!("{}{text}", self.negative_prefix) } else { text.clone() }
        };
        writeln!(out, "{}", self.parameters.join("\t"))?;
        for test in &self.tests {
            let cells: Vec<String> = test.iter().map(marked).collect();
            writeln!(out, "{}", cells.join("\t"))?;
        }
        Ok(())
    }

    fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let entry = |(name, cell): (&String, &Cell)| json!({ "key": name, "value": cell.text });
        let row =
            |test: &Vec<Cell>| -> Json { self.parameters.iter().zip(test).map(entry).collect() };
        let rows: Json = self.tests.iter().map(row).collect();
        writeln!(out, "{rows:#}")
    }

    fn write_statistics(&self, out: &mut dyn Write, seconds: u64) -> io::Result<()> {
        let time = format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
        writeln!(out, "Combinations:   {}", self.combinations)?;
        writeln!(out, "Generated tests:{}", self.tests.len())?;
        writeln!(out, "Generation time:{time}")
    }
}
