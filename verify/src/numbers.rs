//! Choosing the numbers that rules read, once the values of a test are settled.
//!
//! Each time a range appears, it takes in turn the lowest and the highest number that the rules
//! leave it. That is an end of the range, or the point where a rule is only just obeyed.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tcsat_encoder::{Choice, Encoding, Row};
use tcsat_model::{Cells, ParamId, Rotation, Test};
use tcsat_solver::{Answer, Assumption, Oracle, Stop};
use web_time::{Duration, Instant};

use crate::context::Context;
use crate::error::Error;

/// After a stop, numbers are still moved to their ends for this long. Then any valid ones will do.
const GRACE: Duration = Duration::from_millis(300);

/// A back end that tells its numbers is asked this often for a nearer one, before bisection begins.
const NEARER_TRIES: usize = 4;
/// Each question leaves a variable behind in the back end, so it is replaced after this many.
const QUESTIONS_PER_BACKEND: usize = 1_000;

/// Turns rows into tests, by choosing a number inside each range that a rule reads.
pub struct Numberer {
    stop: Stop,
    stopped_at: Option<Instant>,
    encoding: Arc<Encoding>,
    oracle: Oracle,
    /// The questions that the present back end has had.
    questions: usize,
    /// How often each range has had a choice of numbers.
    turns: FxHashMap<Choice, u64>,
    /// The numbers chosen so far. The key is the facts that bear on a number, its range, and the
    /// end that it should be near.
    found: FxHashMap<(Vec<Assumption>, Choice, i64), i64>,
    /// Numbers that the back end has told, and that fit those chosen so far for the present test.
    fitting: FxHashMap<ParamId, i64>,
}

/// A valid row, with what else must hold in it.
pub struct Sketch {
    pub row: Row,
    pub facts: Vec<Assumption>,
}

impl Numberer {
    /// A suite that was found in time must still get its numbers, so a stop only hurries this.
    pub fn new(encoding: &Arc<Encoding>, context: &Context) -> Self {
        let oracle = Oracle::new(encoding, context.solver, &context.stop.finishing());
        Self {
            stop: context.stop.clone(),
            stopped_at: None,
            encoding: Arc::clone(encoding),
            oracle,
            questions: 0,
            turns: FxHashMap::default(),
            found: FxHashMap::default(),
            fitting: FxHashMap::default(),
        }
    }

    /// A whole test in which the facts hold. It has an invalid value only if it must.
    pub fn example(
        &mut self,
        oracle: &mut Oracle,
        facts: &[Assumption],
    ) -> Result<Option<Test>, Error> {
        let Some(row) = valid_row(oracle, facts)? else { return Ok(None) };
        let mut test = self.test(&Sketch { row, facts: facts.to_vec() })?;
        Rotation::new(&self.encoding.model, &[]).fill(&mut test);
        Ok(Some(test))
    }

    /// The test for a sketch, with its numbers chosen.
    pub fn test(&mut self, sketch: &Sketch) -> Result<Test, Error> {
        let encoding = Arc::clone(&self.encoding);
        let mut test = encoding.layout.test(&sketch.row);
        if encoding.numbers.is_empty() {
            return Ok(test);
        }
        if self.questions > QUESTIONS_PER_BACKEND {
            self.oracle = self.oracle.fork();
            self.questions = 0;
        }
        let mut given = given(sketch);
        self.fitting.clear();
        for &param in &encoding.numbers.params {
            let Some(value) = test.cell(param) else { continue };
            let strides = encoding.model.parameter(param).strides(value);
            let low = strides.iter().map(|stride| stride.low).min();
            let high = strides.iter().map(|stride| stride.high).max();
            let (Some(low), Some(high)) = (low, high) else { continue };
            let choice = sketch.row[param.index()];
            let turn = self.turns.entry(choice).or_default();
            *turn += 1;
            let (best, worst) = if *turn % 2 == 1 { (low, high) } else { (high, low) };
            let question = (self.bearing_on(choice, &given), choice, best);
            let number = match self.found.get(&question) {
                Some(&number) => {
                    self.fitting.clear();
                    number
                }
                None => self.nearest(&question.0, choice, best, worst)?,
            };
            self.found.insert(question, number);
            given.push(Assumption::Within(choice, number, number));
            test.texts.insert(param, encoding.model.parameter(param).text_of(value, number));
        }
        Ok(test)
    }

    /// The facts about the choice's own group, unless a statement may tie it to others.
    fn bearing_on(&self, choice: Choice, given: &[Assumption]) -> Vec<Assumption> {
        let layout = &self.encoding.layout;
        let groups = &self.encoding.numbers.groups;
        let group = groups.iter().find(|group| group.binary_search(&layout.param(choice)).is_ok());
        let is_tied = given.iter().any(|fact| matches!(fact, Assumption::Statement(..)));
        let bears = |fact: &Assumption| match *fact {
            Assumption::Takes(other) | Assumption::Within(other, ..) if !is_tied => {
                other == choice
                    || group.is_some_and(|group| group.binary_search(&layout.param(other)).is_ok())
            }
            _ => true,
        };
        given.iter().copied().filter(bears).collect()
    }

    /// The possible number that is nearest to `best`. A back end that tells its numbers mostly finds
    /// it at once, and bisection does the rest.
    fn nearest(
        &mut self,
        given: &[Assumption],
        choice: Choice,
        best: i64,
        worst: i64,
    ) -> Result<i64, Error> {
        let param = self.encoding.layout.param(choice);
        let within = |end: i64| Assumption::Within(choice, best.min(end), best.max(end));
        // A back end that tells its numbers lets the search stop at any time.
        if !self.fitting.contains_key(&param)
            && self.oracle.wish(param, best)
            && self.is_possible(given, within(worst))?
        {
            self.note_fitting_numbers(given);
        }
        let told = self.fitting.get(&param).copied();
        let mut too_near: Option<i64> = None;
        let mut far_enough = told.unwrap_or(worst);
        let mut nearer_tries = if told.is_some() { NEARER_TRIES } else { 0 };
        while far_enough != best
            && too_near.is_none_or(|near| near.abs_diff(far_enough) > 1)
            && !(told.is_some() && self.is_late())
        {
            let middle = if nearer_tries > 0 {
                nearer_tries -= 1;
                if best < far_enough { far_enough - 1 } else { far_enough + 1 }
            } else {
                too_near.map_or(best, |near| near.midpoint(far_enough))
            };
            self.oracle.wish(param, best);
            // With a valid number in hand, a nearer one is not worth waiting for.
            self.oracle.stop().set_optional(told.is_some());
            let is_possible = self.is_possible(given, within(middle));
            self.oracle.stop().set_optional(false);
            match is_possible {
                Ok(true) => {
                    self.note_fitting_numbers(given);
                    far_enough = self.oracle.number(param).unwrap_or(middle);
                }
                Ok(false) => too_near = Some(middle),
                Err(Error::Stopped(_)) if told.is_some() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(far_enough)
    }

    /// Keeps the last answer's numbers for the values that were asked about. Without them, each
    /// further number would need a question that the solver may not be able to decide.
    fn note_fitting_numbers(&mut self, given: &[Assumption]) {
        for fact in given {
            if let Assumption::Takes(choice) = *fact {
                let param = self.encoding.layout.param(choice);
                self.fitting.extend(self.oracle.number(param).map(|number| (param, number)));
            }
        }
    }

    fn is_late(&mut self) -> bool {
        self.stop.is_due() && self.stopped_at.get_or_insert_with(Instant::now).elapsed() > GRACE
    }

    fn is_possible(&mut self, given: &[Assumption], more: Assumption) -> Result<bool, Error> {
        self.questions += 1;
        Ok(matches!(self.oracle.solve(&[given, &[more]].concat())?, Answer::Test(_)))
    }
}

/// All that must hold in the sketch, as assumptions.
pub fn given(sketch: &Sketch) -> Vec<Assumption> {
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
