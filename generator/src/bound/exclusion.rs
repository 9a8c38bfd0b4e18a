//! What propagation shows about the choices that cannot share a test.

use tcsat_encoder::{Choice, Row, bits};
use tcsat_solver::{Oracle, Stopped};

use crate::problem::{Problem, Slot, alternatives};
use crate::work;

/// Finds the live choices that no test with this tuple takes, as far as propagation shows. The
/// propagator is left with the tuple assumed.
pub fn ruled_out(problem: &Problem, tuple: &[Choice], oracle: &mut Oracle) -> Vec<u64> {
    let layout = problem.layout();
    let mut gone = problem.live.clone();
    oracle.propagator_mut().assume_only(tuple);
    bits::subtract(&mut gone, oracle.propagator().possible());
    for &held in tuple {
        let others = layout.choices(layout.param(held)).filter(|&other| other != held);
        for other in others {
            bits::insert(&mut gone, other.index());
        }
    }
    gone
}

/// A pair that a complete suite lacks is infeasible. With a clause for each, propagation shows more
/// exclusions. Returns the work done.
pub fn learn_absent_pairs(
    problem: &Problem,
    suite: &[Row],
    oracle: &mut Oracle,
) -> Result<u64, Stopped> {
    let Some(layer) = alternatives::layer(problem).filter(|layer| !problem.ignores_some(layer))
    else {
        return Ok(0);
    };
    let holders = problem.layout().holders(suite);
    let choices: Vec<Choice> =
        (0..layer.slot_count() as Slot).map(|slot| layer.choice(slot)).collect();
    for &choice in &choices {
        oracle.stop().check()?;
        oracle.propagator_mut().assume_only(&[choice]);
        let is_absent = |other: &&Choice| {
            oracle.propagator().is_possible(**other)
                && !bits::overlap(&holders[choice.index()], &holders[other.index()])
        };
        let absent: Vec<&Choice> = choices.iter().filter(is_absent).collect();
        for &other in absent {
            oracle.propagator_mut().forbid(&[choice, other]);
        }
    }
    Ok(work::absent_pairs(choices.len()))
}

/// For each frozen test, the choices that it could come to hold.
pub struct FrozenReach(Vec<Vec<u64>>);

impl FrozenReach {
    pub fn new(problem: &Problem, oracle: &mut Oracle) -> Self {
        let layout = problem.layout();
        let reach = problem.frozen.iter().map(|draft| {
            // Such a cell may be locked only for the sake of a number, and another suite could differ.
            let is_written = |&choice: &Choice| {
                draft.numbers.is_empty()
                    || !problem.encoding.numbers.is_in_group(layout.param(choice))
            };
            let locked: Vec<Choice> = draft.locked_choices().filter(is_written).collect();
            let mut possible = problem.live.clone();
            bits::subtract(&mut possible, &ruled_out(problem, &locked, oracle));
            possible
        });
        Self(reach.collect())
    }

    pub fn could_hold(&self, tuple: &[Choice]) -> bool {
        self.0
            .iter()
            .any(|possible| tuple.iter().all(|choice| bits::contains(possible, choice.index())))
    }
}
