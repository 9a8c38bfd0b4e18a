//! Tests that have been run already: completing them, and changing as little as the model demands.

use std::sync::Arc;

use tcsat_encoder::{Choice, Encoding, Row, bits};
use tcsat_model::{Cells, Entry, Model, ParamId, Test, WrittenTest};
use tcsat_solver::{Answer, Assumption, Explainer, Explanation, Oracle};
use tcsat_verify::Context;

use crate::error::Error;
use crate::problem::Draft;

/// A frozen test that could not stay as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    /// The position of the test among the frozen ones.
    pub test: usize,
    /// The filled cells that now hold something else, or are now skipped.
    pub changed: Vec<ParamId>,
    pub reasons: Vec<RepairReason>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RepairReason {
    /// The cell held text that is no longer a value.
    UnknownValue(ParamId),
    /// The cell named a range, and a rule or an output needs the number inside it.
    NoNumber(ParamId),
    /// These rules forbid the filled cells together.
    Forbidden(Explanation),
}

/// Makes a valid draft of each written test. Every filled cell that can stay is locked.
pub fn drafts(
    whole: &mut Oracle,
    written: &[WrittenTest],
    context: &Context,
) -> Result<(Vec<Draft>, Vec<Repair>), Error> {
    let encoding = Arc::clone(whole.encoding());
    let read_by_outputs = encoding.model.numbers_in_outputs();
    let mut freezer = Freezer { encoding, whole, explainer: None, context, read_by_outputs };
    let mut drafts = Vec::new();
    let mut repairs = Vec::new();
    for (test, written) in written.iter().enumerate() {
        let mut repair = Repair { test, changed: Vec::new(), reasons: Vec::new() };
        drafts.push(freezer.draft(written, &mut repair)?);
        repair.changed.sort_unstable();
        if !repair.reasons.is_empty() {
            repairs.push(repair);
        }
    }
    Ok((drafts, repairs))
}

struct Freezer<'a> {
    encoding: Arc<Encoding>,
    whole: &'a mut Oracle,
    explainer: Option<Explainer>,
    context: &'a Context,
    read_by_outputs: Vec<ParamId>,
}

impl Freezer<'_> {
    fn draft(&mut self, written: &WrittenTest, repair: &mut Repair) -> Result<Draft, Error> {
        let encoding = Arc::clone(&self.encoding);
        let layout = &encoding.layout;
        let cells = || layout.params().zip(&written.entries);
        let filled: Vec<Choice> = cells()
            .filter_map(|(param, entry)| Some(layout.choice(param, entry.value()?)))
            .collect();
        let avoided: Vec<Choice> = encoding
            .invalid_choices()
            .iter()
            .copied()
            .filter(|choice| !filled.contains(choice))
            .collect();
        for (param, _) in cells().filter(|(_, entry)| matches!(entry, Entry::Unknown(_))) {
            repair.changed.push(param);
            repair.reasons.push(RepairReason::UnknownValue(param));
        }

        let as_written = self
            .whole
            .witness(&filled)?
            .filter(|row| !row.iter().any(|choice| avoided.contains(choice)));
        let row = match as_written {
            Some(row) => row,
            None => {
                self.nearest(written, &filled, &avoided)?.ok_or(Error::Unrepairable(repair.test))?
            }
        };
        let (kept, lost): (Vec<Choice>, Vec<Choice>) =
            filled.iter().partition(|&&choice| layout.row_holds(&row, &[choice]));
        let takes = kept.iter().map(|&choice| Assumption::Takes(choice));
        let facts: Vec<_> =
            takes.chain(avoided.iter().map(|&choice| Assumption::Avoids(choice))).collect();

        // Each lost cell is explained against the kept ones, so that no rule goes unmentioned.
        for &cell in lost.iter().rev() {
            repair.changed.push(layout.param(cell));
            self.explain(&[&facts[..], &[Assumption::Takes(cell)]].concat(), repair)?;
        }
        let locked =
            bits::from_members(row.len(), kept.iter().map(|&choice| layout.param(choice).index()));
        let mut draft = Draft { row, locked, numbers: Vec::new() };
        let test = written.to_test();
        for &param in &self.read_by_outputs {
            let is_settled =
                encoding.numbers.params.contains(&param) || !draft.is_locked(param.index());
            if !is_settled && test.lacks_number(&encoding.model, param) {
                repair.changed.push(param);
                repair.reasons.push(RepairReason::NoNumber(param));
            }
        }
        if !encoding.numbers.is_empty() {
            self.keep_numbers(&test, facts, &mut draft, repair)?;
        }
        Ok(draft)
    }

    /// Finds a row that keeps the most filled cells. A row that also keeps the empty cells skipped
    /// wins a tie. It cannot serve alone, because it may trade a filled cell for skips.
    fn nearest(
        &self,
        written: &WrittenTest,
        filled: &[Choice],
        avoided: &[Choice],
    ) -> Result<Option<Row>, Error> {
        let layout = &self.encoding.layout;
        let empty =
            layout.params().zip(&written.entries).filter(|(_, entry)| **entry == Entry::Empty);
        let skips: Vec<Choice> = empty.filter_map(|(param, _)| layout.skip(param)).collect();

        let mut rows = Vec::new();
        if !skips.is_empty() {
            rows.extend(self.whole.nearest(avoided, &[filled, &skips].concat())?);
        }
        rows.extend(self.whole.nearest(avoided, filled)?);
        let lost =
            |row: &Row| filled.iter().filter(|&&choice| !layout.row_holds(row, &[choice])).count();
        Ok(rows.into_iter().min_by_key(lost))
    }

    /// Keeps each written number that can stay beside those before it.
    fn keep_numbers(
        &mut self,
        written: &Test,
        mut facts: Vec<Assumption>,
        draft: &mut Draft,
        repair: &mut Repair,
    ) -> Result<(), Error> {
        let encoding = Arc::clone(&self.encoding);
        let Encoding { model, numbers, .. } = &*encoding;
        for &param in &numbers.params {
            let is_range =
                written.cell(param).is_some_and(|value| model.parameter(param).holds_number(value));
            if !is_range || !draft.is_locked(param.index()) {
                continue;
            }
            let Some(number) = written.number_inside(model, param) else {
                repair.changed.push(param);
                repair.reasons.push(RepairReason::NoNumber(param));
                continue;
            };
            let fact = Assumption::Within(draft.row[param.index()], number, number);
            facts.push(fact);
            if let Answer::Test(row) = self.whole.solve(&facts)? {
                draft.row = row;
                draft.numbers.push(fact);
            } else {
                repair.changed.push(param);
                self.explain(&facts, repair)?;
                facts.pop();
            }
        }
        // The search sees no numbers, so it must not touch a cell that these ones depend on.
        if !draft.numbers.is_empty() {
            for param in numbers.groups.iter().flatten() {
                bits::insert(&mut draft.locked, param.index());
            }
        }
        Ok(())
    }

    fn explain(&mut self, facts: &[Assumption], repair: &mut Repair) -> Result<(), Error> {
        let Context { solver, stop, .. } = self.context;
        let explainer =
            self.explainer.get_or_insert_with(|| Explainer::new(&self.encoding, *solver, stop));
        let reason = explainer.explain(facts)?.forbidden().map(RepairReason::Forbidden);
        let new = reason.filter(|reason| !repair.reasons.contains(reason));
        repair.reasons.extend(new);
        Ok(())
    }
}

pub fn keeps_locked_cells(draft: &Draft, row: &Row) -> bool {
    bits::members(&draft.locked).all(|param| row[param] == draft.row[param])
}

/// Gives back the expansions and numbers that were written for cells that still hold their value.
pub fn restore_texts(
    model: &Model,
    test: &mut Test,
    written: &WrittenTest,
    read_by_outputs: &[ParamId],
) {
    let as_written = written.to_test();
    for (index, entry) in written.entries.iter().enumerate() {
        if let Entry::Value(value, Some(text)) = entry
            && test.cells[index] == Some(*value)
        {
            let param = ParamId::new(index);
            let written = tcsat_model::quantity(text);
            let needs_number =
                read_by_outputs.contains(&param) && as_written.lacks_number(model, param);
            // A number that the test has by now was chosen for the rules, and wins.
            if !needs_number && test.number(param).is_none_or(|chosen| Some(chosen) == written) {
                test.texts.insert(param, text.clone());
            }
        }
    }
}
