//! Sharing the cells that cover nothing alone among their values, evenly or by weight.

use std::cmp::Ordering;

use tcsat_encoder::{Choice, Row, bits};
use tcsat_model::{ParamId, TestId};
use tcsat_solver::{Stop, Stopped};
use tcsat_verify::random::Random;

use super::ledger::Ledger;
use crate::plan::Tracking;
use crate::problem::Problem;
use crate::problem::mend::{Mender, Mending, Terms};
use crate::run::{Effort, Run};

/// The fast effort allows this many times less work.
const FAST_DIVISOR: u64 = 200;
const MOST_PASSES: usize = 6;

struct Balancer<'p, 'r> {
    problem: &'p Problem,
    ledger: Ledger<'p>,
    mender: Mender<'p>,
    random: &'r mut Random,
}

/// Shares out the free cells, and says whether any changed. The suite stays complete.
pub fn apply(
    problem: &Problem,
    rows: &mut Vec<Row>,
    run: &Run,
    random: &mut Random,
) -> Result<bool, Stopped> {
    let model = &problem.encoding.model;
    let is_weighted = |param| model.parameter(param).values.iter().any(|value| value.weight != 1);
    let divisor = if run.effort == Effort::Fast { FAST_DIVISOR } else { 1 };
    let budget = run.thresholds.finish.balance_work / divisor;
    // Whoever names an algorithm and no search wants that algorithm's own suite.
    let is_bare = run.effort == Effort::Fast && run.has_chosen_algorithm;
    let is_affordable =
        !is_bare && Ledger::start_work(problem, rows.len(), Tracking::quickest) < budget;
    let priced: Vec<ParamId> =
        model.cover.costs.iter().flat_map(|cost| cost.statement.scope()).collect();
    let mut params: Vec<ParamId> = model
        .param_ids()
        .filter(|&param| (is_affordable || is_weighted(param)) && !priced.contains(&param))
        .collect();
    if params.is_empty() {
        return Ok(false);
    }
    // A changed cell can free or tie the others of its test, so weights get the first pick.
    params.sort_by_key(|&param| !is_weighted(param));

    let ledger = Ledger::new(problem, std::mem::take(rows), Tracking::quickest, &Stop::default())?;
    let mut balancer = Balancer { problem, ledger, mender: Mender::new(problem), random };
    let mut has_changed = false;
    for pass in 0..MOST_PASSES {
        // Suites that are equally even should still differ from seed to seed.
        let is_drawn = pass == 0 && run.context.seed != 0;
        let mut changes = 0;
        for &param in &params {
            if is_weighted(param) || balancer.ledger.work + balancer.mender.work < 2 * budget {
                changes += balancer.share(param, is_drawn);
            }
        }
        has_changed |= changes > 0;
        if changes == 0 && !is_drawn {
            break;
        }
    }
    *rows = if has_changed {
        super::needed_rows(problem, balancer.ledger, &Stop::default())?
    } else {
        balancer.ledger.rows
    };
    Ok(has_changed)
}

impl Balancer<'_, '_> {
    /// Shares out one parameter's free cells, at random if `is_drawn`. It returns the number that
    /// changed.
    fn share(&mut self, param: ParamId, is_drawn: bool) -> usize {
        let problem = self.problem;
        let layout = self.problem.layout();
        let weight = |choice: Choice| {
            let value = layout.value(choice).filter(|_| problem.is_live(choice));
            value.map_or(0, |value| u64::from(problem.encoding.model.value(param, value).weight))
        };
        let share = |choice| Share {
            choice,
            weight: weight(choice),
            count: bits::count(self.ledger.holders(choice)) as u64,
        };
        let mut shares: Vec<Share> =
            layout.choices(param).map(share).filter(|share| share.weight > 0).collect();
        let mut changes = 0;
        for test in 0..self.ledger.capacity() {
            let is_locked =
                problem.frozen.get(test).is_some_and(|draft| draft.is_locked(param.index()));
            let held = self.ledger.rows[test][param.index()];
            if shares.is_empty()
                || is_locked
                || self.ledger.losses(param.index())[test] != 0
                || layout.value(held).is_none()
            {
                continue;
            }
            // The sum of count² / weight is least where the counts follow the weights.
            let giver = shares.iter().position(|share| share.choice == held);
            let (giver_weight, giver_count) =
                giver.map_or((0, 1), |giver| (shares[giver].weight, shares[giver].count));
            let lowers_the_sum = |&taker: &usize| {
                let Share { weight, count, .. } = shares[taker];
                (2 * count + 1) * giver_weight < (2 * giver_count - 1) * weight
            };
            let mut takers: Vec<usize> = if is_drawn {
                vec![self.random.below(shares.len())]
            } else {
                (0..shares.len()).filter(lowers_the_sum).collect()
            };
            takers.sort_by(|&left, &right| shares[left].compare_growth(&shares[right]));
            self.ledger.work += shares.len() as u64;
            let takes_the_cell =
                |&taker: &usize| Some(taker) != giver && self.write(test, shares[taker].choice);
            if let Some(taker) = takers.into_iter().find(takes_the_cell) {
                shares[taker].count += 1;
                if let Some(giver) = giver {
                    shares[giver].count -= 1;
                }
                changes += 1;
            }
        }
        changes
    }

    /// Writes the choice into the test, unless another cell would have to change too.
    fn write(&mut self, test: usize, choice: Choice) -> bool {
        let alone = Terms { allowed: &self.problem.live, price: |_| None, budget: 0 };
        let mending =
            self.mender.write(&mut self.ledger.rows[test], &[choice], &alone, self.random);
        self.mender.undo(&mut self.ledger.rows[test]);
        let is_valid = matches!(mending, Mending::Mended(_));
        if is_valid {
            self.ledger.rewrite(TestId::new(test), &[choice]);
        }
        is_valid
    }
}

/// A value of one parameter, with its weight and the number of tests that hold it.
struct Share {
    choice: Choice,
    weight: u64,
    count: u64,
}

impl Share {
    /// Compares how much one more test would raise count² / weight for each of the two values.
    fn compare_growth(&self, other: &Self) -> Ordering {
        ((2 * self.count + 1) * other.weight).cmp(&((2 * other.count + 1) * self.weight))
    }
}
