//! Contenders side by side. Only verified suites count.

use std::cmp::Ordering;
use std::collections::HashMap;

use crate::Record;

/// One contender's runs, against those of the first on the same model, strength and seed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    pub runs: usize,
    pub solved: usize,
    /// A smaller suite wins, and so does any suite against none.
    pub wins: usize,
    pub ties: usize,
    pub losses: usize,
    /// Geometric means of the ratios, over the runs that both solved.
    pub size: Option<f64>,
    pub time: Option<f64>,
    /// The same against the reference sizes.
    pub size_to_reference: Option<f64>,
}

fn geometric_mean(ratios: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) =
        ratios.fold((0.0, 0.0), |(sum, count), ratio| (sum + ratio.ln(), count + 1.0));
    Some(f64::exp(sum / count)).filter(|mean| mean.is_finite())
}

pub fn standings(records: &[Record], contenders: usize) -> Vec<Standing> {
    let key = |record: &Record| (record.model.clone(), record.strength, record.seed);
    let of = |contender| records.iter().filter(move |record| record.contender == contender);
    let baseline: HashMap<_, _> =
        of(0).filter_map(|record| Some((key(record), record.result()?))).collect();
    let standing = |contender| {
        let pairs =
            || of(contender).map(|record| (record.result(), baseline.get(&key(record)).copied()));
        let size = |result: Option<(usize, f64)>| result.map_or(usize::MAX, |(tests, _)| tests);
        let count = |order| {
            pairs()
                .filter(|&(result, first)| {
                    result.or(first).is_some() && size(result).cmp(&size(first)) == order
                })
                .count()
        };
        let both = || pairs().filter_map(|(result, first)| result.zip(first));
        let to_reference =
            |record: &Record| Some(record.result()?.0 as f64 / record.reference? as f64);
        Standing {
            runs: of(contender).count(),
            solved: of(contender).filter_map(Record::result).count(),
            wins: count(Ordering::Less),
            ties: count(Ordering::Equal),
            losses: count(Ordering::Greater),
            size: geometric_mean(both().map(|(result, first)| result.0 as f64 / first.0 as f64)),
            time: geometric_mean(both().map(|(result, first)| result.1 / first.1)),
            size_to_reference: geometric_mean(of(contender).filter_map(to_reference)),
        }
    };
    (0..contenders).map(standing).collect()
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
