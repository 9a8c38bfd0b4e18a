//! Giving the cells that cover nothing alone to the values that the modeller prefers.

use tcsat_encoder::{Choice, Row, bits};
use tcsat_model::{ParamId, TestId};
use tcsat_solver::{Stop, Stopped};

use super::ledger::Ledger;
use crate::mend::{Mender, Mending, Terms};
use crate::problem::Problem;
use crate::random::Random;
use crate::tally::Method;

pub fn weighted(problem: &Problem) -> Vec<ParamId> {
    let is_weighted = |&param: &_| {
        problem.encoding.model.parameter(param).values.iter().any(|value| value.weight != 1)
    };
    problem.layout().params().filter(is_weighted).collect()
}

/// Redraws each such cell of a weighted parameter, with odds by weight. The suite stays complete.
pub fn apply(problem: &Problem, rows: Vec<Row>, random: &mut Random) -> Result<Vec<Row>, Stopped> {
    let (model, layout) = (&problem.encoding.model, problem.layout());
    let weighted = weighted(problem);
    if weighted.is_empty() {
        return Ok(rows);
    }
    let mut ledger = Ledger::new(problem, rows, Method::quickest, &Stop::default())?;
    let mut mender = Mender::new(problem);
    for param in weighted {
        let weight = |choice: Choice| {
            let value =
                layout.value(choice).filter(|_| bits::contains(&problem.live, choice.index()));
            value.map_or(0, |value| model.value(param, value).weight as usize)
        };
        let total: usize = layout.choices(param).map(weight).sum();
        for test in 0..ledger.capacity() {
            let is_locked =
                problem.frozen.get(test).is_some_and(|draft| draft.is_locked(param.index()));
            if is_locked || ledger.losses(param.index())[test] != 0 {
                continue;
            }
            let (ticket, mut passed) = (random.below(total), 0);
            let drawn = layout.choices(param).find(|&choice| {
                passed += weight(choice);
                passed > ticket
            });
            let Some(drawn) = drawn.filter(|drawn| !ledger.rows[test].contains(drawn)) else {
                continue;
            };
            let alone = Terms { allowed: &problem.live, price: |_| None, budget: 0 };
            if let Mending::Mended(_) =
                mender.write(&mut ledger.rows[test].clone(), &[drawn], &alone, random)
            {
                ledger.rewrite(TestId::new(test), &[drawn]);
            }
        }
    }
    Ok(ledger.rows)
}
