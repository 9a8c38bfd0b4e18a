//! What an algorithm works on.

use tcsat_encoder::{Choice, Row};
use tcsat_model::{Model, ParamId, ValueId};
use tcsat_solver::Oracle;
use tcsat_verify::random::Random;

use crate::build::choice;
use crate::build::greedy::Covering;
use crate::error::Error;
use crate::improve::shrink;
use crate::plan::{Decision, Method, ProblemPlan, Reason};
use crate::problem::Problem;
use crate::run::Run;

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
    pub(crate) plan: ProblemPlan,
    /// The covering loop is started on first need, as its tables are too large for some models.
    covering: Option<Covering<'a>>,
    /// An algorithm that needs no such tables leaves its whole suite here.
    pub(crate) whole: Option<Vec<Row>>,
}

impl<'a> Task<'a> {
    /// Lets the algorithm cover the problem, and returns its suite with the plan so far.
    pub(crate) fn first_suite(
        algorithm: &'a dyn Algorithm,
        problem: &'a Problem,
        oracle: &'a mut Oracle,
        run: &'a Run,
        random: &'a mut Random,
    ) -> Result<(Vec<Row>, ProblemPlan), Error> {
        let plan = choice::measure(problem);
        let mut task =
            Self { algorithm, problem, oracle, run, random, plan, covering: None, whole: None };
        algorithm.cover(&mut task)?;
        let rows = match task.whole.take() {
            Some(rows) => rows,
            None => std::mem::take(&mut task.covering()?.rows),
        };
        if task.plan.steps.is_empty() {
            task.plan.algorithm = Some(algorithm.name().to_owned());
            task.plan.note(Method::Chosen, Decision::run(Reason::AskedFor), Some(rows.len()));
        }
        Ok((rows, task.plan))
    }

    pub(crate) fn unsuited(&self, reason: String) -> Error {
        Error::Unsuited { method: self.algorithm.name().to_owned(), reason }
    }

    /// Returns the covering loop, which it starts if need be.
    pub(crate) fn covering(&mut self) -> Result<&mut Covering<'a>, Error> {
        Ok(self.covering_and_tools()?.0)
    }

    /// Returns the oracle and the randomness as well, so that all three can be borrowed together.
    pub(crate) fn covering_and_tools(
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
            for row in rows {
                covering.add(row, self.run);
            }
        }
        Ok((covering, self.oracle, self.random))
    }

    fn start(&mut self) -> Result<Covering<'a>, Error> {
        let most_words = self.run.thresholds.build.largest_tied_table;
        if self.plan.table_words > most_words {
            return Err(self.unsuited(format!(
                "its table of combinations would take {} words of eight bytes, \
                 and `build.largest_tied_table` is {most_words}",
                self.plan.table_words
            )));
        }
        Ok(Covering::start(self.problem, self.oracle, self.random)?)
    }

    pub fn model(&self) -> &Model {
        &self.problem.encoding.model
    }

    /// Lists, for each parameter, the choices that some test of this task can take.
    pub fn choices(&self) -> Vec<Vec<Choice>> {
        let layout = self.problem.layout();
        layout.params().map(|param| self.problem.live_choices(param).collect()).collect()
    }

    /// Returns the parameter of a choice, and its value unless it is skipped.
    pub fn meaning(&self, choice: Choice) -> (ParamId, Option<ValueId>) {
        (self.problem.layout().param(choice), self.problem.layout().value(choice))
    }

    /// Draws a number below `bound`, from the run's seed.
    pub fn random(&mut self, bound: usize) -> usize {
        self.random.below(bound)
    }

    /// Finds a tuple that is required, possible and not yet covered. It fails once the time is up.
    pub fn next_uncovered(&mut self) -> Result<Option<Vec<Choice>>, Error> {
        self.run.context.stop.check()?;
        let (covering, oracle, _) = self.covering_and_tools()?;
        Ok(covering.next_seed(oracle)?.map(|tuple| tuple.to_vec()))
    }

    /// Finds a valid test that holds `required` and much of `preferred`, earlier choices first. It
    /// returns `None` if no test holds `required`.
    pub fn complete(
        &mut self,
        required: &[Choice],
        preferred: &[Choice],
    ) -> Result<Option<Row>, Error> {
        let row = self.oracle.complete(required, preferred)?;
        Ok(row.filter(|row| self.problem.layout().row_holds(row, required)))
    }

    /// Counts the uncovered tuples that a valid test holds.
    pub fn gain(&mut self, test: &[Choice]) -> Result<u64, Error> {
        self.check_shape(test)?;
        let mut gain = 0;
        for table in &self.covering()?.tables {
            table.for_each_within(test, |_, _| gain += 1);
        }
        Ok(gain)
    }

    /// Adds a test to the suite. It fails if the test breaks a rule.
    pub fn add(&mut self, test: Row) -> Result<(), Error> {
        self.check_shape(&test)?;
        self.oracle.witness(&test)?.ok_or(Error::InvalidTest)?;
        let run = self.run;
        self.covering()?.add(test, run);
        Ok(())
    }

    /// Returns the tests so far, beginning with any frozen ones.
    pub fn tests(&mut self) -> Result<&[Row], Error> {
        Ok(&self.covering()?.rows)
    }

    /// Completes the suite with the covering loop.
    pub fn cover_the_rest(&mut self) -> Result<(), Error> {
        let run = self.run;
        let (covering, oracle, _) = self.covering_and_tools()?;
        Ok(covering.finish(oracle, run)?)
    }

    /// Drops each test whose tuples the others cover, unless the time is up.
    pub fn remove_redundant(&mut self) -> Result<(), Error> {
        let problem = self.problem;
        let stop = &self.run.context.stop;
        let rows = &mut self.covering()?.rows;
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
