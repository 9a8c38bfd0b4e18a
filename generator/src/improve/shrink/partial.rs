//! Annealing a fixed number of tests towards the most that they can cover.

use tcsat_encoder::Row;
use tcsat_model::TestId;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use super::search::{Search, Style};
use super::state::State;
use crate::problem::{Layer, Problem, Purpose};
use crate::settings::budget::{GOAL_WEIGHT, UPHILL_ODDS, VALUE_WEIGHT};
use crate::work;

fn weight(layer: &Layer) -> i32 {
    match layer.purpose {
        Purpose::Tuples if layer.strength == 1 => VALUE_WEIGHT,
        Purpose::Tuples => 1,
        Purpose::Goal | Purpose::ChosenGoal => GOAL_WEIGHT,
    }
}

/// Changes `rows` to cover more: values first, then goals, then other tuples. `complete` is a suite
/// that shows which those are. A stop leaves the best so far.
pub fn cover_most(
    problem: &Problem,
    oracle: Oracle,
    rows: &mut Vec<Row>,
    complete: &[Row],
    budget: u64,
    mut random: Random,
) {
    let stop = oracle.stop().clone();
    let Ok(mut state) = State::new(problem, [rows, complete].concat(), &stop) else { return };
    (rows.len()..state.ledger.capacity())
        .for_each(|test| state.ledger.drop_test(TestId::new(test)));
    state.save();
    let weights: Vec<i32> = problem.layers.iter().map(weight).collect();
    let mut search = Search::new(problem, state, Style::of_worker(2), oracle, random.fork());
    search.take_work();

    let mut spent = 0;
    let mut least_lacking = u64::MAX;
    let mut urgent = Vec::new();
    let mut step = |search: &mut Search| -> Result<bool, Stopped> {
        let ledger = &mut search.state.ledger;
        let count = ledger.missing().len();
        urgent.clear();
        urgent.extend((0..count).filter(|&at| weights[ledger.missing()[at].layer().index()] > 1));
        let mut lacking = count as u64;
        for &at in &urgent {
            let missing = &ledger.missing()[at];
            let weight = weights[missing.layer().index()];
            lacking += (weight as u64).pow(2);
            ledger.raise(at, weight - missing.weight);
        }
        if lacking < least_lacking {
            least_lacking = lacking;
            search.state.save();
        }
        if count == 0 || spent >= budget {
            return Ok(false);
        }
        stop.check()?;
        let picked = if !urgent.is_empty() && random.one_in(2) {
            urgent[random.below(urgent.len())]
        } else {
            random.below(count)
        };
        let odds = UPHILL_ODDS.0 + (UPHILL_ODDS.1 - UPHILL_ODDS.0) * spent / budget;
        search.try_move(picked, |score| {
            let loss = score.min(0).unsigned_abs();
            random.accepts_loss(loss, odds as usize)
        })?;
        spent += search.take_work() + work::sifting(count);
        Ok(true)
    };
    while step(&mut search) == Ok(true) {}
    *rows = search.state.best();
}
