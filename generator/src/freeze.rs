//! Tests that have been run already: completing them, and changing as little as the model demands.

use std::sync::Arc;

use tcsat_encoder::{Choice, Row, bits};
use tcsat_model::{Entry, ParamId, Test, WrittenTest};
use tcsat_solver::{Assumption, Explainer, Explanation, Finding, Oracle};

use crate::problem::Draft;
use crate::{Error, Options};

/// A frozen test that could not stay as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    /// Its position among the frozen tests.
    pub test: usize,
    /// Filled cells that now hold something else, or are now skipped.
    pub changed: Vec<ParamId>,
    pub reasons: Vec<RepairReason>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RepairReason {
    /// The cell held text that is no longer a value.
    UnknownValue(ParamId),
    /// These rules forbid the filled cells together.
    Forbidden(Explanation),
}

/// One valid draft for each written test, with every filled cell locked that can stay.
pub fn drafts(
    whole: &mut Oracle,
    written: &[WrittenTest],
    options: &Options,
) -> Result<(Vec<Draft>, Vec<Repair>), Error> {
    let encoding = Arc::clone(whole.encoding());
    let layout = &encoding.layout;
    let invalid = encoding.invalid_choices();
    let mut explainer = None;
    let (mut drafts, mut repairs) = (Vec::new(), Vec::new());
    for (test, WrittenTest { entries }) in written.iter().enumerate() {
        let cells = || layout.params().zip(entries);
        let filled: Vec<Choice> = cells()
            .filter_map(|(param, entry)| Some(layout.choice(param, entry.value()?)))
            .collect();
        let avoided: Vec<Choice> =
            invalid.iter().copied().filter(|choice| !filled.contains(choice)).collect();
        let unknown = cells().filter(|(_, entry)| matches!(entry, Entry::Unknown(_)));
        let mut reasons: Vec<_> =
            unknown.map(|(param, _)| RepairReason::UnknownValue(param)).collect();

        let as_written = whole
            .witness(&filled)?
            .filter(|row| !row.iter().any(|choice| avoided.contains(choice)));
        let row = match as_written {
            Some(row) => row,
            None => whole.nearest(&avoided, &filled)?.ok_or(Error::Unrepairable(test))?,
        };
        let (kept, mut lost): (Vec<Choice>, Vec<Choice>) =
            filled.iter().partition(|&&c| layout.row_holds(&row, &[c]));

        // Each lost cell is explained against the kept ones, so that no rule goes unmentioned.
        while let Some(cell) = lost.pop() {
            let explainer = explainer
                .get_or_insert_with(|| Explainer::new(&encoding, options.solver, &options.stop));
            let takes = kept.iter().chain([&cell]).map(|&choice| Assumption::Takes(choice));
            let facts: Vec<_> =
                takes.chain(avoided.iter().map(|&choice| Assumption::Avoids(choice))).collect();
            if let Finding::Forbidden(explanation) = explainer.explain(&facts)? {
                let reason = RepairReason::Forbidden(explanation);
                if !reasons.contains(&reason) {
                    reasons.push(reason);
                }
            }
        }

        let locked =
            bits::from_members(row.len(), kept.iter().map(|&choice| layout.param(choice).index()));
        if !reasons.is_empty() {
            let changed = cells().filter(|(param, entry)| {
                **entry != Entry::Empty && !bits::contains(&locked, param.index())
            });
            repairs.push(Repair {
                test,
                changed: changed.map(|(param, _)| param).collect(),
                reasons,
            });
        }
        drafts.push(Draft { row, locked });
    }
    Ok((drafts, repairs))
}

pub fn keeps_locked_cells(draft: &Draft, row: &Row) -> bool {
    bits::members(&draft.locked).all(|param| row[param] == draft.row[param])
}

/// Gives back the expansions and numbers that were written for cells that still hold their value.
pub fn restore_texts(test: &mut Test, written: &WrittenTest) {
    for (index, entry) in written.entries.iter().enumerate() {
        if let Entry::Value(value, Some(text)) = entry
            && test.cells[index] == Some(*value)
        {
            test.texts.insert(ParamId::new(index), text.clone());
        }
    }
}
