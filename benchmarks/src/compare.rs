//! Contenders side by side. Only verified suites count.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::{Figures, Record};

/// One contender's runs, against those of the first on the same model, strength and seed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    pub runs: usize,
    pub solved: usize,
    /// A smaller suite wins, and so does any suite against none.
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    /// The geometric mean of the ratios of sizes, over the runs that both solved.
    pub size: Option<f64>,
    /// The geometric mean of the ratios of times, over the same runs.
    pub time: Option<f64>,
    /// The geometric mean of the ratios to the reference sizes.
    pub size_to_reference: Option<f64>,
}

/// Returns `None` if there are no ratios.
fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    let sum: f64 = ratios.iter().map(|ratio| ratio.ln()).sum();
    let mean = f64::exp(sum / ratios.len() as f64);
    mean.is_finite().then_some(mean)
}

/// The model, strength and seed, which two runs must share to be compared.
type Task<'a> = (&'a str, usize, u64);

fn task(record: &Record) -> Task<'_> {
    (&record.model, record.strength, record.seed)
}

/// The standing of each of so many contenders.
pub fn standings(records: &[Record], contenders: usize) -> Vec<Standing> {
    let runs_of = |contender| records.iter().filter(move |record| record.contender == contender);
    let baseline = runs_of(0).filter_map(|record| Some((task(record), record.result()?))).collect();
    (0..contenders).map(|contender| standing(runs_of(contender), &baseline)).collect()
}

fn standing<'a>(
    runs: impl Iterator<Item = &'a Record>,
    baseline: &HashMap<Task, Figures>,
) -> Standing {
    let mut standing = Standing::default();
    let mut sizes = Vec::new();
    let mut times = Vec::new();
    let mut sizes_to_reference = Vec::new();
    for record in runs {
        standing.runs += 1;
        let first = baseline.get(&task(record));
        let Some(result) = record.result() else {
            standing.losses += usize::from(first.is_some());
            continue;
        };
        standing.solved += 1;
        if let Some(reference) = record.reference {
            sizes_to_reference.push(result.tests as f64 / reference as f64);
        }
        let Some(first) = first else {
            standing.wins += 1;
            continue;
        };
        match result.tests.cmp(&first.tests) {
            Ordering::Less => standing.wins += 1,
            Ordering::Equal => standing.ties += 1,
            Ordering::Greater => standing.losses += 1,
        }
        sizes.push(result.tests as f64 / first.tests as f64);
        times.push(result.seconds / first.seconds);
    }
    Standing {
        size: geometric_mean(&sizes),
        time: geometric_mean(&times),
        size_to_reference: geometric_mean(&sizes_to_reference),
        ..standing
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Status;

    #[test]
    fn only_verified_suites_count() {
        let record = |model: &str, contender, status, tests, seconds| Record {
            model: model.to_owned(),
            reference: Some(10),
            contender,
            status,
            tests: Some(tests),
            seconds: Some(seconds),
            ..Record::default()
        };
        let records = [
            record("a", 0, Status::Solved, 10, 1.0),
            record("a", 1, Status::Solved, 40, 2.0),
            record("b", 0, Status::Solved, 10, 1.0),
            record("b", 1, Status::Solved, 10, 8.0),
            record("c", 0, Status::Solved, 10, 1.0),
            record("c", 1, Status::Incomplete, 1, 1.0),
            record("d", 0, Status::Timeout, 10, 1.0),
            record("d", 1, Status::Solved, 20, 1.0),
        ];
        let second = &standings(&records, 2)[1];
        assert_eq!((second.solved, second.wins, second.ties, second.losses), (3, 1, 1, 2));
        let means = [second.size, second.time, second.size_to_reference];
        assert_eq!(means.map(|mean| (mean.unwrap() * 1000.0).round()), [2000.0, 4000.0, 2000.0]);
    }
}
