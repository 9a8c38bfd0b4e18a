//! What an algorithm works on.

use tcsat_encoder::{Choice, Row, bits};
use tcsat_model::{Model, ParamId, ValueId};
use tcsat_solver::Oracle;
use tcsat_verify::random::Random;

use crate::build::greedy::Covering;
use crate::build::table_words;
use crate::error::Error;
use crate::improve::shrink;
use crate::problem::Problem;
use crate::run::Run;
use crate::settings::build::LARGEST_TIED_TABLE;

/// A way to build the first complete suite.
pub trait Algorithm: Send + Sync {
    fn name(&self) -> &str;

    /// Adds tests until [`Task::next_uncovered`] has nothing left. A model with invalid values
    /// makes several tasks.
    fn cover(&self, task: &mut Task) -> Result<(), Error>;
}

/// One covering problem, and the suite that is being built for it.
///
/// A [`Choice`] is one parameter taking one value or being skipped, and a test is one choice for
/// each parameter, in model order. Skips, mixed strength, forced interactions, invalid values and
/// frozen tests are already accounted for in what is possible and what is uncovered.
pub struct Task<'a> {
    algorithm: &'a dyn Algorithm,
    pub(crate) problem: &'a Problem,
    pub(crate) oracle: &'a mut Oracle,
    pub(crate) run: &'a Run,
    pub(crate) random: &'a mut Random,
    /// The covering loop is started on first need, as its tables are too large for some models.
    covering: Option<Covering<'a>>,
    /// A suite that was built without those tables.
    pub(crate) whole: Option<Vec<Row>>,
}

impl<'a> Task<'a> {
    /// Lets the algorithm cover the problem, and returns its suite.
    pub(crate) fn first_suite(
        algorithm: &'a dyn Algorithm,
        problem: &'a Problem,
        oracle: &'a mut Oracle,
        run: &'a Run,
        random: &'a mut Random,
    ) -> Result<Vec<Row>, Error> {
        let mut task =
            Self { algorithm, problem, oracle, run, random, covering: None, whole: None };
        algorithm.cover(&mut task)?;
        match task.whole.take() {
            Some(rows) => Ok(rows),
            None => Ok(std::mem::take(&mut task.covering()?.0.rows)),
        }
    }

    pub(crate) fn unsuited(&self, reason: String) -> Error {
        Error::Unsuited { method: self.algorithm.name().to_owned(), reason }
    }

    /// The covering loop, with the oracle and the randomness so that they can be borrowed together.
    pub(crate) fn covering(
        &mut self,
    ) -> Result<(&mut Covering<'a>, &mut Oracle, &mut Random), Error> {
        let covering = match self.covering.take() {
            Some(covering) => covering,
            None => self.start()?,
        };
        let covering = self.covering.insert(covering);
        // Another algorithm has made a whole suite, which takes the place of the tests so far.
        if let Some(rows) = self.whole.take() {
            *covering = Covering::empty(self.problem, self.oracle, self.random)?;
            rows.into_iter().for_each(|row| covering.add(row, self.run));
        }
        Ok((covering, self.oracle, self.random))
    }

    fn start(&mut self) -> Result<Covering<'a>, Error> {
        let megabytes = |words: usize| words >> 17;
        let words = table_words(self.problem);
        let limit = megabytes(LARGEST_TIED_TABLE);
        if words > LARGEST_TIED_TABLE {
            return Err(self.unsuited(format!(
                "its table of combinations would take {} MB, and the limit is {limit}",
                megabytes(words)
            )));
        }
        Ok(Covering::start(self.problem, self.oracle, self.random)?)
    }

    pub fn model(&self) -> &Model {
        &self.problem.encoding.model
    }

    /// For each parameter, the choices that some test of this task can take.
    pub fn choices(&self) -> Vec<Vec<Choice>> {
        let layout = self.problem.layout();
        let is_live = |choice: &Choice| bits::contains(&self.problem.live, choice.index());
        layout.params().map(|param| layout.choices(param).filter(is_live).collect()).collect()
    }

    /// The parameter, and its value unless it is skipped.
    pub fn meaning(&self, choice: Choice) -> (ParamId, Option<ValueId>) {
        (self.problem.layout().param(choice), self.problem.layout().value(choice))
    }

    /// A number below `bound`, from the run's seed.
    pub fn random(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    /// A tuple that is required, possible and not yet covered. It fails once the time is up.
    pub fn next_uncovered(&mut self) -> Result<Option<Vec<Choice>>, Error> {
        self.run.context.stop.check()?;
        let (covering, oracle, _) = self.covering()?;
        Ok(covering.next_seed(oracle)?.map(|tuple| tuple.to_vec()))
    }

    /// A valid test that holds `required` and much of `preferred`, earlier choices first. `None`
    /// where no test holds `required`.
    pub fn complete(
        &mut self,
        required: &[Choice],
        preferred: &[Choice],
    ) -> Result<Option<Row>, Error> {
        let row = self.oracle.complete(required, preferred)?;
        Ok(row.filter(|row| self.problem.layout().row_holds(row, required)))
    }

    /// How many uncovered tuples a valid test holds.
    pub fn gain(&mut self, test: &[Choice]) -> Result<u64, Error> {
        self.check_shape(test)?;
        let mut gain = 0;
        self.covering()?
            .0
            .tables
            .iter()
            .for_each(|table| table.for_each_within(test, |_, _| gain += 1));
        Ok(gain)
    }

    /// Fails if the test breaks a rule.
    pub fn add(&mut self, test: Row) -> Result<(), Error> {
        self.check_shape(&test)?;
        self.oracle.witness(&test)?.ok_or(Error::InvalidTest)?;
        let run = self.run;
        self.covering()?.0.add(test, run);
        Ok(())
    }

    /// The tests so far, beginning with any frozen ones.
    pub fn tests(&mut self) -> Result<&[Row], Error> {
        Ok(&self.covering()?.0.rows)
    }

    /// Completes the suite with the covering loop.
    pub fn cover_the_rest(&mut self) -> Result<(), Error> {
        let run = self.run;
        let (covering, oracle, _) = self.covering()?;
        Ok(covering.finish(oracle, run)?)
    }

    /// Drops each test whose tuples the others cover, unless the time is up.
    pub fn remove_redundant(&mut self) -> Result<(), Error> {
        let problem = self.problem;
        let stop = &self.run.context.stop;
        let rows = &mut self.covering()?.0.rows;
        if let Ok(fewer) = shrink::without_redundant(problem, rows.clone(), stop) {
            *rows = fewer;
        }
        Ok(())
    }

    fn check_shape(&self, test: &[Choice]) -> Result<(), Error> {
        let layout = self.problem.layout();
        let fits =
            |(param, choice): (ParamId, &Choice)| layout.range(param).contains(&choice.index());
        let is_whole = test.len() == layout.param_count() && layout.params().zip(test).all(fits);
        if is_whole { Ok(()) } else { Err(Error::InvalidTest) }
    }
}
