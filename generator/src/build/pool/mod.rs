//! Building a suite from a pool of its [gaps](crate::problem::gaps). Memory does not grow with the number
//! of tuples, so this serves where the covering loop's table would not fit.

mod choosing;

use tcsat_encoder::{Choice, Row};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::{Random, wishes};
use tcsat_verify::subsets::binomial;

use super::learning::learn_refuted_pair;
use crate::problem::gaps::Gaps;
use crate::problem::{Choices, Layer, Problem};
use crate::run::{Progress, Run};

pub fn cover(
    problem: &Problem,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    let frozen = problem.frozen.iter().map(|draft| draft.row.clone()).collect();
    extend(problem, frozen, oracle, run, random)
}

/// Adds tests to these until the suite is complete.
pub fn extend(
    problem: &Problem,
    mut rows: Vec<Row>,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<Vec<Row>, Stopped> {
    // Goals come first, as they are hardest to fit in late.
    let mut layers: Vec<&Layer> = problem.layers.iter().collect();
    layers.sort_by_key(|layer| layer.tuple_count() > 1);
    for layer in layers {
        let mut gaps = Gaps::new(problem, layer, oracle)?;
        for row in &rows {
            gaps.add_test(row);
        }
        let prefixes = binomial(layer.column_count(), layer.strength - 1) as usize;
        let thresholds = &problem.thresholds.pool;
        let capacity = (prefixes / thresholds.prefixes_per_tuple)
            .min(thresholds.largest_useful)
            .max(thresholds.per_parameter * layer.column_count());
        let mut pool = Pool::new(problem, layer);
        loop {
            // The pool is refilled once a third of it is done with.
            if 3 * pool.open <= 2 * pool.weights.len() {
                pool.refill(|values| gaps.find(values, capacity, oracle))?;
            }
            if pool.open == 0 {
                break;
            }
            if let Some(row) = pool.next_test(oracle, random)? {
                gaps.add_test(&row);
                rows.push(row);
                run.report(Progress::Covering {
                    tests: rows.len(),
                    done: gaps.share_seen().min(0.99),
                });
            }
        }
    }
    Ok(rows)
}

struct Pool<'p> {
    problem: &'p Problem,
    layer: &'p Layer,
    /// The values of the tuples, one tuple after another. Some tuples may be infeasible.
    values: Vec<Choice>,
    /// For each tuple, the chance that random values hold it. It is 0 once the tuple is covered or
    /// refuted.
    weights: Vec<f32>,
    /// The number of tuples that still have a weight.
    open: usize,
    /// No tuple before this position has a weight.
    oldest: usize,
    /// The tuples that hold each choice.
    holding: Vec<Vec<u32>>,
    is_tied: bool,
}

impl<'p> Pool<'p> {
    fn new(problem: &'p Problem, layer: &'p Layer) -> Self {
        let holding = vec![Vec::new(); problem.layout().choice_count()];
        Self {
            problem,
            layer,
            values: Vec::new(),
            weights: Vec::new(),
            open: 0,
            oldest: 0,
            holding,
            is_tied: problem.is_tied(),
        }
    }

    fn tuples(&self) -> impl Iterator<Item = &[Choice]> {
        self.values.chunks_exact(self.layer.strength)
    }

    fn open_tuples(&self) -> impl Iterator<Item = &[Choice]> {
        self.tuples()
            .zip(&self.weights)
            .filter(|(_, weight)| **weight > 0.0)
            .map(|(tuple, _)| tuple)
    }

    fn width(&self, choice: Choice) -> f32 {
        self.layer.slot(choice).map_or(1, |slot| self.layer.width(self.layer.column(slot))) as f32
    }

    /// Clears out the tuples that are done with, and lets `find` add others.
    fn refill(
        &mut self,
        find: impl FnOnce(&mut Vec<Choice>) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        self.values = self.open_tuples().flatten().copied().collect();
        find(&mut self.values)?;
        let chance = |tuple: &[Choice]| {
            tuple.iter().map(|&choice| self.width(choice)).product::<f32>().recip()
        };
        self.weights = self.tuples().map(chance).collect();
        self.open = self.weights.len();
        self.oldest = 0;
        for tuples in &mut self.holding {
            tuples.clear();
        }
        for (index, tuple) in (0..).zip(self.values.chunks_exact(self.layer.strength)) {
            for choice in tuple {
                self.holding[choice.index()].push(index);
            }
        }
        Ok(())
    }

    /// Takes out tuples, oldest first, until it finds a feasible one.
    fn seed(&mut self, oracle: &mut Oracle) -> Result<Option<Choices>, Stopped> {
        let tuples = self.values.chunks_exact(self.layer.strength).zip(&mut self.weights);
        for (tuple, weight) in tuples.skip(self.oldest) {
            self.oldest += 1;
            if std::mem::take(weight) > 0.0 {
                self.open -= 1;
                oracle.stop().check()?;
                if oracle.witness(tuple)?.is_some() {
                    return Ok(Some(Choices::from_slice(tuple)));
                }
                learn_refuted_pair(tuple, oracle.propagator_mut());
            }
        }
        Ok(None)
    }

    /// Builds a test, and takes out the tuples that it covers. It returns `None` if all were
    /// infeasible.
    fn next_test(
        &mut self,
        oracle: &mut Oracle,
        random: &mut Random,
    ) -> Result<Option<Row>, Stopped> {
        let layout = self.problem.layout();
        let Some(seed) = self.seed(oracle)? else { return Ok(None) };
        let mut preferred = if self.is_tied {
            self.gather(&seed, oracle.propagator_mut())
        } else {
            self.densest(&seed, oracle.propagator_mut(), random)
        };
        preferred.extend(wishes(layout, random));
        let Some(row) = oracle.complete(&seed, &preferred)? else { return Ok(None) };
        let mut is_held = vec![false; layout.choice_count()];
        for choice in &row {
            is_held[choice.index()] = true;
        }
        for (tuple, weight) in self.values.chunks_exact(self.layer.strength).zip(&mut self.weights)
        {
            if tuple.iter().fold(*weight > 0.0, |all, choice| all & is_held[choice.index()]) {
                *weight = 0.0;
                self.open -= 1;
            }
        }
        Ok(Some(row))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::build::ipog;
    use crate::fixtures::{random_part, tuples};
    use crate::problem::Part;

    #[test]
    fn it_covers_what_ipog_covers_with_valid_tests() {
        for seed in 0..20 {
            let random = &mut Random::new(seed);
            let run = &Run::default();
            let Part { problem, mut oracle } =
                random_part(&[3, 2, 4, 2, 3, 2, 4, 3], 1 + seed as usize % 5, random);
            let pooled = cover(&problem, &mut oracle, run, random).unwrap();
            let grown = ipog::cover(&problem, &mut oracle, run, random).unwrap();
            assert!(pooled.iter().all(|row| oracle.witness(row).unwrap().is_some()));
            assert_eq!(tuples(&problem, &pooled), tuples(&problem, &grown), "seed {seed}");
        }
    }
}
