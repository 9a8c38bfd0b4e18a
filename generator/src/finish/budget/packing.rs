//! Meeting the forced interactions in few tests, by first fit in one order after another. This is
//! Culberson's iterated greedy method.

use tcsat_encoder::{Row, StatementId, bits};
use tcsat_solver::{Answer, Assumption, Oracle};
use tcsat_verify::goals;
use tcsat_verify::random::Random;

use crate::error::Error;
use crate::finish::Finisher;
use crate::problem::Draft;

/// A test that forced interactions are packed into.
#[derive(Clone, Default)]
struct Bin {
    facts: Vec<Assumption>,
    /// The positions of the forced interactions that it meets.
    met: Vec<usize>,
    row: Row,
}

/// Returns the frozen tests and then the new ones, at most `most` in all. The cells that make each
/// statement true are locked.
pub fn drafts(
    whole: &mut Oracle,
    finisher: &Finisher,
    most: usize,
    random: &mut Random,
) -> Result<Vec<Draft>, Error> {
    let Finisher { encoding, drafts, forcing, .. } = *finisher;
    let avoiding = |held| {
        encoding
            .invalid_choices()
            .iter()
            .filter(move |&&invalid| Some(invalid) != held)
            .map(|&invalid| Assumption::Avoids(invalid))
    };
    let frozen_bin = |draft: &Draft| {
        let cells =
            draft.locked_choices().map(Assumption::Takes).chain(draft.numbers.iter().copied());
        Bin {
            facts: cells.chain(avoiding(encoding.invalid_in(&draft.row))).collect(),
            met: Vec::new(),
            row: draft.row.clone(),
        }
    };
    let mut order: Vec<usize> = (0..goals::written(&encoding.model)).collect();
    let mut calls = 0;
    let bins = loop {
        let mut bins: Vec<Bin> = drafts.iter().map(frozen_bin).collect();
        for &position in &order {
            let needs_valid = !forcing.beside_invalid.contains(&position);
            let more: Vec<_> = avoiding(None)
                .filter(|_| needs_valid)
                .chain([Assumption::Statement(StatementId::new(position), true)])
                .collect();
            bins.push(Bin::default());
            for bin in &mut bins {
                calls += 1;
                let facts = [&bin.facts[..], &more].concat();
                if let Answer::Test(row) = whole.solve(&facts)? {
                    bin.facts = facts;
                    bin.row = row;
                    bin.met.push(position);
                    break;
                }
            }
            bins.pop_if(|bin| bin.row.is_empty());
        }
        if bins.len() <= most {
            break bins;
        }
        if calls > finisher.run.thresholds.budget.packing_calls || order.len() < 2 {
            return Err(Error::OverBudget { needed: bins.len(), allowed: most });
        }
        // Bins that stay together, in any order, never take more new tests than before.
        random.shuffle(&mut bins);
        order = bins.into_iter().flat_map(|bin| bin.met).collect();
        if random.one_in(8) {
            random.shuffle(&mut order);
        }
    };

    let draft = |(position, bin): (usize, Bin)| {
        let unlocked = || Draft::unlocked(bin.row.clone());
        let mut draft = Draft {
            row: bin.row.clone(),
            ..drafts.get(position).cloned().unwrap_or_else(unlocked)
        };
        for statement in bin.met {
            let mut read = encoding.model.cover.forced[statement].statement.scope();
            if encoding.numbers.has_statement(StatementId::new(statement)) {
                draft.numbers.push(Assumption::Statement(StatementId::new(statement), true));
                read.extend(encoding.numbers.groups.iter().flatten());
            }
            for param in read {
                bits::insert(&mut draft.locked, param.index());
            }
        }
        draft
    };
    Ok(bins.into_iter().enumerate().map(draft).collect())
}
