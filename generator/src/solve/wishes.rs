//! Filling the open cells of frozen tests so that what is wished of each stays true.
//!
//! A test that gains a parameter should keep its expected results. So before the search, each test
//! gets as few values as settle its wish. Its other open cells are left to the search.

use std::collections::BTreeSet;
use std::sync::Arc;

use tcsat_encoder::{Encoding, StatementId};
use tcsat_model::{Cells, Entry, Expr, Model, ParamId, WrittenTest};
use tcsat_solver::{Answer, Assumption, Oracle};
use tcsat_verify::numbers::{Numberer, Sketch};
use tcsat_verify::{Context, Prepared};

use crate::error::Error;
use crate::options::Options;
use crate::run::Effort;
use crate::solve::{Solution, solve};

/// One encoding holds this many different wishes, so that its size does not grow with the suite.
const WISHES_AT_ONCE: usize = 32;

/// Solves like [`solve`], but fills each frozen test so that its wish is true, wherever it can be.
pub fn solve_with_wishes(
    prepared: &Prepared,
    frozen: &[WrittenTest],
    wishes: &[Option<Expr>],
    options: &Options,
) -> Result<Solution, Error> {
    if wishes.iter().all(Option::is_none) {
        return solve(prepared, frozen, options);
    }
    let context = &Context::from(options);
    let mut filling = Filling { tests: frozen.to_vec(), had_choice: false };
    let mut batch = Batch::default();
    for (test, wish) in wishes.iter().enumerate() {
        batch.add(test, wish.as_ref());
        if batch.wishes.len() == WISHES_AT_ONCE {
            filling.grant(prepared.model(), std::mem::take(&mut batch), context)?;
        }
    }
    filling.grant(prepared.model(), batch, context)?;
    if !filling.had_choice {
        return solve(prepared, &filling.tests, options);
    }

    // Other values might have allowed a smaller suite, so the bound must not rest on these.
    let unfilled = solve(prepared, frozen, &Options { effort: Effort::Fast, ..options.clone() })?;
    let solution = solve(prepared, &filling.tests, options)?;
    Ok(Solution {
        lower_bound: unfilled.lower_bound,
        evidence: unfilled.evidence,
        cost: solution.cost.zip(unfilled.cost).map(|((cost, _), (_, bound))| (cost, bound)),
        ..solution
    })
}

/// Some different wishes, each with the tests that have it.
#[derive(Default)]
struct Batch {
    wishes: Vec<Expr>,
    tests: Vec<Vec<usize>>,
}

impl Batch {
    fn add(&mut self, test: usize, wish: Option<&Expr>) {
        let Some(wish) = wish else { return };
        match self.wishes.iter().position(|other| other == wish) {
            Some(position) => self.tests[position].push(test),
            None => {
                self.wishes.push(wish.clone());
                self.tests.push(vec![test]);
            }
        }
    }
}

struct Filling {
    tests: Vec<WrittenTest>,
    /// Whether some wish could have been granted with other values.
    had_choice: bool,
}

impl Filling {
    /// Fills the tests of a batch. A batch that is too large to encode is halved.
    fn grant(
        &mut self,
        model: &Arc<Model>,
        mut batch: Batch,
        context: &Context,
    ) -> Result<(), Error> {
        let encoding = match context.encode(model, &batch.wishes) {
            Ok(encoding) => encoding,
            // A wish that is too large for the solver is not granted, and its test is a new one.
            Err(_) if batch.wishes.len() <= 1 => return Ok(()),
            Err(_) => {
                let half = batch.wishes.len() / 2;
                let rest = Batch {
                    wishes: batch.wishes.split_off(half),
                    tests: batch.tests.split_off(half),
                };
                self.grant(model, batch, context)?;
                return self.grant(model, rest, context);
            }
        };
        let mut filler = Filler {
            oracle: context.oracle(&encoding),
            numberer: Numberer::new(&encoding, context),
            encoding,
        };
        for (position, (wish, tests)) in batch.wishes.iter().zip(batch.tests).enumerate() {
            let deciding = deciding_parameters(model, wish);
            for (turn, test) in tests.into_iter().enumerate() {
                let test = &mut self.tests[test];
                self.had_choice |=
                    filler.fill(test, StatementId::new(position), &deciding, turn)?;
            }
        }
        Ok(())
    }
}

/// Finds the parameters that the statement reads, and those that decide whether these are skipped.
pub fn deciding_parameters(model: &Model, statement: &Expr) -> BTreeSet<ParamId> {
    let skip_rules = model.skip_rules();
    let mut found = BTreeSet::new();
    let mut waiting = statement.scope();
    while let Some(param) = waiting.pop() {
        if found.insert(param) {
            let conditions = skip_rules[param.index()].iter().map(|&rule| model.rule(rule).expr());
            waiting.extend(conditions.flat_map(Expr::scope));
        }
    }
    found
}

struct Filler {
    encoding: Arc<Encoding>,
    oracle: Oracle,
    numberer: Numberer,
}

impl Filler {
    /// Fills as few cells as make the wish true, and returns whether other values would have done
    /// too. `turn` varies the values between tests.
    fn fill(
        &mut self,
        test: &mut WrittenTest,
        wish: StatementId,
        deciding: &BTreeSet<ParamId>,
        turn: usize,
    ) -> Result<bool, Error> {
        let encoding = Arc::clone(&self.encoding);
        let model = &encoding.model;
        let layout = &encoding.layout;
        let given = self.facts_of(test);
        let granted = [&given[..], &[Assumption::Statement(wish, true)]].concat();
        let Answer::Test(mut row) = self.oracle.solve(&granted)? else { return Ok(false) };

        let is_open = |param: &&ParamId| test.entries[param.index()].value().is_none();
        let open: Vec<ParamId> = deciding.iter().filter(is_open).copied().collect();
        let mut facts = granted.clone();
        for &param in &open {
            let values = model.parameter(param).value_ids().collect::<Vec<_>>();
            facts.push(Assumption::Takes(layout.choice(param, values[turn % values.len()])));
            match self.oracle.solve(&facts)? {
                Answer::Test(varied) => row = varied,
                Answer::Impossible(_) => {
                    facts.pop();
                }
            }
        }
        let whole = WrittenTest::from(&self.numberer.test(&Sketch { row, facts })?);

        let mut filled = test.clone();
        for param in &open {
            filled.entries[param.index()] = whole.entries[param.index()].clone();
        }
        // A cell is left open again if the wish stays true whatever it holds.
        let mut had_choice = false;
        for &param in &open {
            let entry = std::mem::replace(&mut filled.entries[param.index()], Entry::Empty);
            let Some(value) = entry.value() else { continue };
            if self.is_possible(&self.facts_of(&filled), Assumption::Statement(wish, false))? {
                let other_value = Assumption::Avoids(layout.choice(param, value));
                had_choice |= model.parameter(param).holds_number(value)
                    || self.is_possible(&granted, other_value)?;
                filled.entries[param.index()] = entry;
            }
        }
        *test = filled;
        Ok(had_choice)
    }

    /// States the test's values and numbers, and that it gains no invalid value.
    fn facts_of(&self, written: &WrittenTest) -> Vec<Assumption> {
        let Encoding { model, layout, numbers, .. } = &*self.encoding;
        let test = written.to_test();
        let choice = |param: ParamId| Some(layout.choice(param, test.cell(param)?));
        let taken: Vec<_> = model.param_ids().filter_map(choice).collect();
        let avoided =
            self.encoding.invalid_choices().iter().filter(|choice| !taken.contains(choice));
        let number = |&param: &ParamId| {
            test.cell(param).filter(|&value| model.parameter(param).holds_number(value))?;
            let number = test.number_inside(model, param)?;
            Some(Assumption::Within(choice(param)?, number, number))
        };
        let mut facts: Vec<_> = taken.iter().copied().map(Assumption::Takes).collect();
        facts.extend(avoided.copied().map(Assumption::Avoids));
        facts.extend(numbers.params.iter().filter_map(number));
        facts
    }

    fn is_possible(&mut self, facts: &[Assumption], more: Assumption) -> Result<bool, Error> {
        Ok(matches!(self.oracle.solve(&[facts, &[more]].concat())?, Answer::Test(_)))
    }
}
