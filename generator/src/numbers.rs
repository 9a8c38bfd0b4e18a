//! Choosing the numbers that rules read, once the values of a test are settled.
//!
//! Each time a range appears, it takes in turn the lowest and the highest number that the rules
//! leave it. That is an end of the range, or the point where a rule is only just obeyed.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tcsat_encoder::{Choice, Encoding, Row};
use tcsat_model::{Cells, Forcing, Test};
use tcsat_solver::{Answer, Assumption, Oracle, Stop};

use crate::{Error, Options};

pub struct Numberer {
    encoding: Arc<Encoding>,
    oracle: Oracle,
    /// How often each range has had a choice of numbers.
    turns: FxHashMap<Choice, u64>,
    /// By what bears on a number, its range, and the end that it should be near.
    found: FxHashMap<(Vec<Assumption>, Choice, i64), i64>,
}

/// A valid row, with what else must hold in it.
pub struct Sketch {
    pub row: Row,
    pub facts: Vec<Assumption>,
}

impl Numberer {
    /// A suite that was found in time must still get its numbers, so nothing stops this.
    pub fn new(encoding: &Arc<Encoding>, options: &Options) -> Self {
        let oracle = Oracle::new(encoding, options.solver, &Stop::default());
        Self {
            encoding: Arc::clone(encoding),
            oracle,
            turns: FxHashMap::default(),
            found: FxHashMap::default(),
        }
    }

    /// Gives each forced interaction that reads numbers to the first test that can meet it, or to
    /// a new one.
    pub fn place_forced(
        &mut self,
        sketches: &mut Vec<Sketch>,
        forcing: &Forcing,
    ) -> Result<(), Error> {
        let encoding = Arc::clone(&self.encoding);
        'statements: for &(id, _) in &encoding.numbers.statements {
            let fact = Assumption::Statement(id, true);
            for sketch in sketches.iter_mut() {
                let counts = forcing.beside_invalid.contains(&id.index())
                    || encoding.invalid_in(&sketch.row).is_none();
                if counts && self.is_possible(&given(sketch), fact)? {
                    sketch.facts.push(fact);
                    continue 'statements;
                }
            }
            let row = valid_row(&mut self.oracle, &[fact])?;
            let row = row.ok_or(Error::Unverified("two solvers disagree"))?;
            sketches.push(Sketch { row, facts: vec![fact] });
        }
        Ok(())
    }

    pub fn test(&mut self, sketch: &Sketch) -> Result<Test, Error> {
        let encoding = Arc::clone(&self.encoding);
        let mut test = encoding.layout.test(&sketch.row);
        if encoding.numbers.is_empty() {
            return Ok(test);
        }
        let mut given = given(sketch);
        for &param in &encoding.numbers.params {
            let Some(value) = test.cell(param) else { continue };
            let strides = encoding.model.parameter(param).strides(value);
            let ends =
                strides.iter().map(|s| s.low).min().zip(strides.iter().map(|s| s.high).max());
            let Some((low, high)) = ends else { continue };
            let choice = sketch.row[param.index()];
            let turn = self.turns.entry(choice).or_default();
            *turn += 1;
            let (best, worst) = if *turn % 2 == 1 { (low, high) } else { (high, low) };
            let question = (self.bearing_on(choice, &given), choice, best);
            let number = match self.found.get(&question) {
                Some(&number) => number,
                None => self.nearest(&question.0, choice, best, worst)?,
            };
            self.found.insert(question, number);
            given.push(Assumption::Within(choice, number, number));
            test.texts.insert(param, number.to_string());
        }
        Ok(test)
    }

    /// The facts about the choice's own group, unless a statement may tie it to others.
    fn bearing_on(&self, choice: Choice, given: &[Assumption]) -> Vec<Assumption> {
        let (layout, groups) = (&self.encoding.layout, &self.encoding.numbers.groups);
        let group = groups.iter().find(|group| group.contains(&layout.param(choice)));
        let is_tied = given.iter().any(|fact| matches!(fact, Assumption::Statement(..)));
        let bears = |fact: &Assumption| match *fact {
            Assumption::Takes(other) | Assumption::Within(other, ..) if !is_tied => {
                other == choice || group.is_some_and(|group| group.contains(&layout.param(other)))
            }
            _ => true,
        };
        given.iter().copied().filter(bears).collect()
    }

    /// The possible number that is nearest to `best`, by bisection.
    fn nearest(
        &mut self,
        given: &[Assumption],
        choice: Choice,
        best: i64,
        worst: i64,
    ) -> Result<i64, Error> {
        let mut reaches = |end: i64| {
            self.is_possible(given, Assumption::Within(choice, best.min(end), best.max(end)))
        };
        if reaches(best)? {
            return Ok(best);
        }
        let (mut too_near, mut far_enough) = (best, worst);
        while too_near.abs_diff(far_enough) > 1 {
            let middle = too_near.midpoint(far_enough);
            if reaches(middle)? { far_enough = middle } else { too_near = middle }
        }
        Ok(far_enough)
    }

    fn is_possible(&mut self, given: &[Assumption], more: Assumption) -> Result<bool, Error> {
        Ok(matches!(self.oracle.solve(&[given, &[more]].concat())?, Answer::Test(_)))
    }
}

fn given(sketch: &Sketch) -> Vec<Assumption> {
    sketch
        .row
        .iter()
        .map(|&choice| Assumption::Takes(choice))
        .chain(sketch.facts.iter().copied())
        .collect()
}

/// A row in which the facts hold. It has an invalid value only if it must.
pub fn valid_row(oracle: &mut Oracle, facts: &[Assumption]) -> Result<Option<Row>, Error> {
    let avoids =
        oracle.encoding().invalid_choices().iter().map(|&choice| Assumption::Avoids(choice));
    let without_invalid: Vec<_> = facts.iter().copied().chain(avoids).collect();
    for assumptions in [&without_invalid[..], facts] {
        if let Answer::Test(row) = oracle.solve(assumptions)? {
            return Ok(Some(row));
        }
    }
    Ok(None)
}
