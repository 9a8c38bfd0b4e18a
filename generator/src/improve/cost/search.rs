//! Weighted local search under a ceiling on cost.
//!
//! The suite is always kept cheaper than the best complete one. A step covers a missing tuple, in
//! an old test or a new one, and whatever that costs is then saved where least is lost.

use tcsat_encoder::{Choice, Row, RowCells, bits};
use tcsat_model::{ParamId, TestId};
use tcsat_solver::{Assumption, Oracle, Stopped};
use tcsat_verify::random::Random;

use super::cheap_row;
use crate::improve::shrink::{Scorer, State};
use crate::problem::Problem;
use crate::problem::mend::{Mender, Mending, Terms};
use crate::settings::cost::{SHORTLIST, TABU};
use crate::work;

/// A test as it would be: dropped, or with this row.
struct Move {
    test: TestId,
    row: Option<Row>,
    /// Weight gained less weight lost.
    score: i64,
    surcharge: i64,
}

pub struct Search<'p> {
    problem: &'p Problem,
    state: State<'p>,
    oracle: Oracle,
    scorer: Scorer<'p>,
    mender: Mender<'p>,
    random: Random,
    /// By test; 0 where it is dropped.
    costs: Vec<i64>,
    /// By line: the parameters that it reads.
    scopes: Vec<Vec<ParamId>>,
    best_cost: i64,
    enough: i64,
    /// The weight that the last saving lost for each unit of cost.
    price: f64,
    /// The best suite, if it is new.
    pub found: Option<Vec<Row>>,
    work: u64,
    pub fruitless_work: u64,
}

impl<'p> Search<'p> {
    /// `rows` is a complete suite, and none costs less than `enough`.
    pub fn new(
        problem: &'p Problem,
        rows: &[Row],
        oracle: Oracle,
        enough: u64,
        random: Random,
    ) -> Result<Self, Stopped> {
        // A cheaper suite may well be longer, so copies make room and are dropped at once.
        let copies = rows.iter().cycle().take(2 * rows.len() + 4).cloned();
        let mut state = State::new(problem, copies.collect(), oracle.stop())?;
        let capacity = state.ledger.capacity();
        (rows.len()..capacity).for_each(|test| state.ledger.drop_test(TestId::new(test)));
        let mut search = Self {
            problem,
            state,
            oracle,
            scorer: Scorer::new(problem.layout()),
            mender: Mender::new(problem),
            random,
            costs: Vec::new(),
            scopes: problem
                .encoding
                .model
                .cover
                .costs
                .iter()
                .map(|cost| cost.statement.scope())
                .collect(),
            best_cost: 0,
            enough: enough as i64,
            price: 1.0,
            found: None,
            work: 0,
            fruitless_work: 0,
        };
        search.costs = rows.iter().map(|row| search.cost(row)).collect();
        search.costs.resize(capacity, 0);
        search.best_cost = search.costs.iter().sum();
        Ok(search)
    }

    pub fn can_gain(&self) -> bool {
        self.best_cost > self.enough
    }

    fn cost(&mut self, row: &[Choice]) -> i64 {
        self.work += work::costing(self.scopes.len());
        self.problem.encoding.model.cost(&RowCells(self.problem.layout(), row)) as i64
    }

    pub fn run(&mut self, budget: u64) -> Result<(), Stopped> {
        (self.work, self.fruitless_work) = (0, self.fruitless_work + budget);
        while self.work < budget && self.can_gain() {
            self.oracle.stop().check()?;
            self.state.begin_step();
            let total: i64 = self.costs.iter().sum();
            let ledger = &self.state.ledger;
            let next = if total >= self.best_cost {
                self.least_harmful_saving()
            } else if ledger.missing().is_empty() {
                self.found = Some(
                    bits::members(ledger.kept()).map(|test| ledger.rows[test].clone()).collect(),
                );
                (self.best_cost, self.fruitless_work) = (total, 0);
                None
            } else {
                self.best_placing()?
            };
            next.into_iter().for_each(|next| self.make(next));
            let parts = [&mut self.state.ledger.work, &mut self.scorer.work, &mut self.mender.work];
            self.work += parts.map(std::mem::take).iter().sum::<u64>()
                + self.oracle.take_work()
                + work::costing(self.costs.len());
        }
        Ok(())
    }

    fn make(&mut self, Move { test, row, surcharge, .. }: Move) {
        let is_kept = self.costs[test.index()] > 0;
        self.costs[test.index()] += surcharge;
        match row {
            None => self.state.ledger.drop_test(test),
            Some(row) if is_kept => {
                let old = &self.state.ledger.rows[test.index()];
                let changes: Vec<Choice> = row
                    .into_iter()
                    .filter(|new| old[self.problem.layout().param(*new).index()] != *new)
                    .collect();
                self.state.rewrite(test, &changes);
            }
            Some(row) => self.state.add_test(test, &row),
        }
    }

    /// The test with these values, mended. Its score counts only the cells that mending changed.
    fn written(&mut self, test: TestId, values: &[Choice], tabu_from: u32) -> Option<Move> {
        let state = &self.state;
        let at = test.index();
        let mut row = state.ledger.rows[at].clone();
        let price = |param| {
            (state.changed_at(param)[at] < tabu_from).then(|| state.ledger.losses(param)[at].into())
        };
        let terms = Terms { allowed: &self.problem.live, price, budget: i64::MAX };
        let Mending::Mended(loss) = self.mender.write(&mut row, values, &terms, &mut self.random)
        else {
            return None;
        };
        Some(Move {
            test,
            score: -loss,
            surcharge: self.cost(&row) - self.costs[at],
            row: Some(row),
        })
    }

    /// Dropping a test, or changing a cell that a cost reads.
    fn least_harmful_saving(&mut self) -> Option<Move> {
        let problem = self.problem;
        let tabu_from = self.state.step() - TABU;
        let layout = problem.layout();
        let mut savings = Vec::new();
        self.work += work::ranking(self.costs.len())
            + work::worth(self.costs.len(), 8 * layout.param_count());
        for at in bits::members(self.state.ledger.kept()).collect::<Vec<_>>() {
            let test = TestId::new(at);
            let state = &self.state;
            if at >= problem.frozen.len() {
                let losses = (0..layout.param_count())
                    .map(|param| i64::from(state.ledger.losses(param)[at]));
                // Each tuple is in the loss of each of its cells.
                let loss = losses.sum::<i64>()
                    / problem.layers.first().map_or(1, |layer| layer.strength as i64);
                let is_fresh = (0..layout.param_count())
                    .any(|param| state.changed_at(param)[at] + 1 >= state.step());
                savings.push((
                    is_fresh,
                    Move { test, row: None, score: -loss, surcharge: -self.costs[at] },
                ));
            }
            for (line, cost) in problem.encoding.model.cover.costs.iter().enumerate() {
                let row = &self.state.ledger.rows[at];
                let Some(&param) =
                    self.scopes[line].get(self.random.below(self.scopes[line].len().max(1)))
                else {
                    continue;
                };
                let range = layout.range(param);
                let changed_at = self.state.changed_at(param.index())[at];
                let other = Choice::new(
                    range.start
                        + (row[param.index()].index() - range.start
                            + 1
                            + self.random.below(range.len().max(2) - 1))
                            % range.len(),
                );
                let is_open =
                    changed_at < tabu_from && bits::contains(&problem.live, other.index());
                if !is_open
                    || !problem.encoding.model.is_true(&cost.statement, &RowCells(layout, row))
                {
                    continue;
                }
                let loss = i64::from(self.state.ledger.losses(param.index())[at]);
                let saving =
                    self.written(test, &[other], tabu_from).filter(|change| change.surcharge < 0);
                savings.extend(
                    saving.map(|change| (false, Move { score: change.score - loss, ..change })),
                );
            }
        }
        self.random.shuffle(&mut savings);
        let price = |change: &Move| change.score as f64 / change.surcharge as f64;
        let (_, best) = savings
            .into_iter()
            .min_by(|a, b| a.0.cmp(&b.0).then(price(&a.1).total_cmp(&price(&b.1))))?;
        self.price = price(&best);
        Some(best)
    }

    /// Where a missing tuple gains most, with cost counted at the going price. It gains weight instead
    /// if that is a loss everywhere.
    fn best_placing(&mut self) -> Result<Option<Move>, Stopped> {
        let picked = self.random.below(self.state.ledger.missing().len());
        let missing = self.state.ledger.missing()[picked].clone();
        let tabu_from = self.state.step() - TABU;
        self.oracle.propagator_mut().assume_only(&missing.tuple);
        self.scorer
            .aim_at(missing.tuple.iter().copied().chain(self.oracle.propagator().taken_since(0)));
        self.scorer.consider_all(&self.state.ledger);
        self.scorer.score(&self.state, SHORTLIST, tabu_from);
        let target = self.scorer.target.clone();
        let mut moves = Vec::new();
        for candidate in self.scorer.shortlist.clone() {
            moves.extend(
                self.written(candidate.test, &target, tabu_from)
                    .map(|change| Move { score: change.score + candidate.score, ..change }),
            );
        }
        let price = self.price;
        let worth = |change: &Move| change.score as f64 - price * change.surcharge as f64;
        let best = moves.into_iter().max_by(|a, b| worth(a).total_cmp(&worth(b)));
        if best.as_ref().is_some_and(|change| worth(change) > 0.0) {
            return Ok(best);
        }

        // Each new test costs at least 1, so most tuples need no solver to see that none pays.
        let gain = f64::from(missing.weight);
        let weight = self.state.ledger.raise(picked, 1 + missing.weight / 16);
        if weight == u16::MAX {
            self.fruitless_work = u64::MAX / 2;
        }
        if let Some(spare) = self.costs.iter().position(|&cost| cost == 0).filter(|_| gain > price)
        {
            let facts: Vec<_> =
                missing.tuple.iter().map(|&choice| Assumption::Takes(choice)).collect();
            if let Some(row) = cheap_row(&mut self.oracle, &facts)? {
                let new = Move {
                    test: TestId::new(spare),
                    score: missing.weight.into(),
                    surcharge: self.cost(&row),
                    row: Some(row),
                };
                if worth(&new) > 0.0 {
                    return Ok(Some(new));
                }
            }
        }
        Ok(best.filter(|change| worth(change) == 0.0))
    }
}
