//! What one model allows and another forbids.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use tcsat_encoder::{Choice, Encoding, StatementId, bits};
use tcsat_model::{Expr, Model, ParamId, Test, ValueId, quantity};
use tcsat_solver::{Answer, Assumption, Explainer, Explanation, Oracle};
use tcsat_verify::coverage::Prover;
use tcsat_verify::numbers::Numberer;
use tcsat_verify::{Context, Error};

use super::pairing::{Link, Pairing};
use crate::settings::difference::{MOST_PAIRED_VALUES, MOST_WITNESSES};

/// One part of an excluded combination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub param: ParamId,
    /// The value is `None` where the parameter is skipped.
    pub value: Option<ValueId>,
    /// Whether the example's number is meant, and not the whole range.
    pub is_number: bool,
}

/// A forbidden combination of which no smaller part is forbidden, and a test that holds it. Both
/// are in the allowing model's terms.
#[derive(Clone, Debug)]
pub struct Exclusion {
    pub cells: Vec<Cell>,
    pub example: Test,
    /// The rules of the forbidding model that exclude the combination.
    pub why: Explanation,
}

/// What one model forbids of all that another allows.
#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    /// Single values come first, then pairs, and then larger combinations.
    pub exclusions: Vec<Exclusion>,
    /// Whether the list was cut short.
    pub has_more: bool,
    /// Whether the search gave up somewhere, so that there may be more.
    pub is_undecided: bool,
}

/// Finds example tests of one model.
struct Side {
    oracle: Oracle,
    numberer: Numberer,
}

impl Side {
    fn new(encoding: &Arc<Encoding>, context: &Context) -> Self {
        Self { oracle: context.oracle(encoding), numberer: Numberer::new(encoding, context) }
    }

    fn example(&mut self, facts: &[Assumption]) -> Result<Option<Test>, Error> {
        self.numberer.example(&mut self.oracle, facts)
    }
}

struct Finder<'a> {
    pairing: &'a Pairing,
    /// The link of each parameter of the allowing model that has one.
    links: FxHashMap<ParamId, &'a Link>,
    forbidding: Oracle,
    explainer: Explainer,
    most: usize,
    found: Narrowing,
}

/// Lists up to `most` combinations that one model allows and the other forbids, over the values
/// that both have.
pub fn narrowing(
    allowing: &Model,
    forbidding: &Model,
    most: usize,
    context: impl Into<Context>,
) -> Result<Narrowing, Error> {
    let context = &context.into();
    let pairing = Pairing::new(allowing, forbidding);
    let constraints = pairing.new_constraints();
    if constraints.is_empty() && allowing.parameters == forbidding.parameters {
        return Ok(Narrowing::default());
    }
    let mut allowed = Side::new(&context.encode(&pairing.models[0], &[])?, context);
    let forbidding_encoding = context.encode(&pairing.models[1], &[])?;
    if !allowed.oracle.exclude_dead_choices()? {
        return Ok(Narrowing::default());
    }
    let mut finder = Finder {
        pairing: &pairing,
        links: pairing.links.iter().map(|link| (link.params[0], link)).collect(),
        forbidding: context.oracle(&forbidding_encoding),
        explainer: context.explainer(&forbidding_encoding),
        most,
        found: Narrowing::default(),
    };
    if !finder.forbidding.exclude_dead_choices()? {
        if let Some(example) = allowed.example(&[])? {
            finder.examine(Vec::new(), example)?;
        }
        return Ok(finder.found);
    }
    finder.compare_pairs(&mut allowed)?;

    let breaches: Vec<Expr> = constraints.iter().map(|(_, breach)| breach.clone()).collect();
    let mut joint = Side::new(&context.encode(&pairing.joint, &breaches)?, context);
    for (position, (constraint, _)) in constraints.iter().enumerate() {
        finder.try_to_break(&mut joint, StatementId::new(position), constraint)?;
    }
    Ok(finder.found)
}

/// A value that both models have: its choice in the allowing model, and in the forbidding one.
type SharedValue = [Choice; 2];

/// Candidates that the allowing model allows, sorted by what the forbidding model says of them.
struct Sorted {
    lost: Vec<SharedValue>,
    kept: Vec<SharedValue>,
}

/// Decides tuples of shared values in both models.
struct Comparer {
    encodings: [Arc<Encoding>; 2],
    provers: [Prover; 2],
}

impl Comparer {
    fn new(oracles: [Oracle; 2]) -> Self {
        let encodings = oracles.each_ref().map(|oracle| Arc::clone(oracle.encoding()));
        Self { encodings, provers: oracles.map(Prover::new) }
    }

    fn shared_values(&self, pairing: &Pairing) -> Vec<SharedValue> {
        let mut shared = Vec::new();
        for link in &pairing.links {
            for values in &link.values {
                let choice = |side: usize| {
                    self.encodings[side].layout.choice(link.params[side], values[side])
                };
                shared.push([choice(0), choice(1)]);
            }
        }
        shared
    }

    /// Sorts the candidates that the allowing model allows together with the prefix.
    fn sort(
        &mut self,
        prefix: &[SharedValue],
        mut candidates: Vec<SharedValue>,
    ) -> Result<Sorted, Error> {
        let allowed = self.feasible(0, prefix, &candidates)?;
        candidates.retain(|value| bits::contains(&allowed, value[0].index()));
        let still_allowed = self.feasible(1, prefix, &candidates)?;
        let (kept, lost) = candidates
            .into_iter()
            .partition(|value| bits::contains(&still_allowed, value[1].index()));
        Ok(Sorted { lost, kept })
    }

    /// The set of the candidates' choices that one model allows together with the prefix.
    fn feasible(
        &mut self,
        side: usize,
        prefix: &[SharedValue],
        candidates: &[SharedValue],
    ) -> Result<Vec<u64>, Error> {
        let prefix: Vec<Choice> = prefix.iter().map(|value| value[side]).collect();
        let choices = candidates.iter().map(|value| value[side].index());
        let mut set = bits::from_members(self.encodings[side].layout.choice_count(), choices);
        self.provers[side].keep_feasible(&prefix, &mut set)?;
        Ok(set)
    }
}

impl Finder<'_> {
    /// Lists the values and the pairs that only the allowing model allows.
    fn compare_pairs(&mut self, allowed: &mut Side) -> Result<(), Error> {
        let encoding = Arc::clone(allowed.oracle.encoding());
        let layout = &encoding.layout;
        let mut comparer = Comparer::new([allowed.oracle.fork(), self.forbidding.fork()]);
        let values = comparer.sort(&[], comparer.shared_values(self.pairing))?;
        let mut lost: Vec<Vec<Choice>> = values.lost.iter().map(|value| vec![value[0]]).collect();
        for &first in &values.kept {
            if values.kept.len() > MOST_PAIRED_VALUES || lost.len() > self.most {
                break;
            }
            let is_later = |second: &SharedValue| layout.param(second[0]) > layout.param(first[0]);
            let later = values.kept.iter().copied().filter(is_later).collect();
            for second in comparer.sort(&[first], later)?.lost {
                lost.push(vec![first[0], second[0]]);
            }
        }
        for tuple in lost.into_iter().take(self.most.saturating_add(1)) {
            let cells = tuple.iter().map(|&choice| Cell {
                param: layout.param(choice),
                value: layout.value(choice),
                is_number: false,
            });
            let facts: Vec<_> = tuple.iter().map(|&choice| Assumption::Takes(choice)).collect();
            let example =
                allowed.example(&facts)?.ok_or(Error::Unverified("two solvers disagree"))?;
            self.examine(cells.collect(), example)?;
        }
        Ok(())
    }

    /// The allowing model's parameters that decide whether the constraint can be obeyed: those that
    /// it reads, and those that share a constraint with a variable that only the other model has.
    fn bearing_on(&self, constraint: &Expr) -> Vec<ParamId> {
        let shared: FxHashMap<ParamId, ParamId> =
            self.pairing.links.iter().map(|link| (link.params[1], link.params[0])).collect();
        let mut scope = constraint.scope();
        if !scope.iter().all(|param| shared.contains_key(param)) {
            let mut others: Vec<_> = self.pairing.models[1]
                .constraints()
                .iter()
                .map(|other| other.expr.scope())
                .collect();
            let mut next = 0;
            while let Some(&param) = scope.get(next) {
                let tied = others
                    .extract_if(.., |other| !shared.contains_key(&param) && other.contains(&param));
                scope.extend(tied.flatten());
                next += 1;
            }
        }
        let mut params: Vec<ParamId> =
            scope.iter().filter_map(|param| shared.get(param).copied()).collect();
        params.sort_unstable();
        params.dedup();
        params
    }

    /// Splits the joint tests that break the constraint around each combination that is settled.
    fn try_to_break(
        &mut self,
        joint: &mut Side,
        breach: StatementId,
        constraint: &Expr,
    ) -> Result<(), Error> {
        let encoding = Arc::clone(joint.oracle.encoding());
        let mut waiting = vec![vec![Assumption::Statement(breach, true)]];
        let mut params = None;
        let mut witnesses = 0;
        while !self.found.has_more
            && let Some(mut given) = waiting.pop()
        {
            let Some(witness) = joint.example(&given)? else { continue };
            witnesses += 1;
            let example = self.pairing.part(&witness, 0);
            let params: &Vec<ParamId> = params.get_or_insert_with(|| self.bearing_on(constraint));
            let cell = |&param: &ParamId| {
                let is_number = self.number(param, &example).is_some();
                Cell { param, value: example.cells[param.index()], is_number }
            };
            let cells: Vec<Cell> = params.iter().map(cell).collect();
            let settled = self.examine(cells.clone(), example)?;
            // One number at a time would never end, so one example stands for the rule.
            let has_numbers = settled.as_ref().unwrap_or(&cells).iter().any(|cell| cell.is_number);
            if has_numbers || witnesses > MOST_WITNESSES {
                self.found.is_undecided |= settled.is_none() || !has_numbers;
                break;
            }
            for Cell { param, value, .. } in settled.unwrap_or(cells) {
                let choice = value
                    .map(|value| encoding.layout.choice(param, value))
                    .or(encoding.layout.skip(param));
                let choice = choice.ok_or(Error::Unverified("a test lacks a parameter"))?;
                waiting.push([&given[..], &[Assumption::Avoids(choice)]].concat());
                given.push(Assumption::Takes(choice));
            }
        }
        Ok(())
    }

    /// The cell as the forbidding model has it.
    fn choice(&self, param: ParamId, value: Option<ValueId>) -> Option<Choice> {
        let link = self.links.get(&param)?;
        let layout = &self.forbidding.encoding().layout;
        let Some(value) = value else { return layout.skip(link.params[1]) };
        let pair = link.values.iter().find(|pair| pair[0] == value)?;
        Some(layout.choice(link.params[1], pair[1]))
    }

    /// The example's number, if the forbidding model reads it.
    fn number(&self, param: ParamId, example: &Test) -> Option<Assumption> {
        let encoding = self.forbidding.encoding();
        let choice = self.choice(param, example.cells[param.index()])?;
        let namesake = encoding.layout.param(choice);
        if !encoding.numbers.params.contains(&namesake) {
            return None;
        }
        let parameter = encoding.model.parameter(namesake);
        let ticks = parameter.unit().ticks(quantity(example.texts.get(&param)?)?)?;
        let strides = parameter.strides(encoding.layout.value(choice)?);
        let is_in_range = strides.iter().any(|stride| stride.contains(ticks));
        is_in_range.then_some(Assumption::Within(choice, ticks, ticks))
    }

    /// The cells as assumptions about the forbidding model.
    fn facts(&self, cells: &[Cell], example: &Test) -> Vec<Assumption> {
        let choices = cells.iter().filter_map(|cell| self.choice(cell.param, cell.value));
        let with_numbers = cells.iter().filter(|cell| cell.is_number);
        let numbers = with_numbers.filter_map(|cell| self.number(cell.param, example));
        choices.map(Assumption::Takes).chain(numbers).collect()
    }

    fn forbids(&mut self, cells: &[Cell], example: &Test) -> Result<bool, Error> {
        Ok(matches!(self.forbidding.solve(&self.facts(cells, example))?, Answer::Impossible(_)))
    }

    /// If the example's cells are forbidden, returns a minimal forbidden part of them, which it
    /// finds by deleting one cell at a time. A part that is new is listed.
    fn examine(&mut self, mut cells: Vec<Cell>, example: Test) -> Result<Option<Vec<Cell>>, Error> {
        let is_among = |known: &Cell| {
            !known.is_number
                && cells.iter().any(|cell| (cell.param, cell.value) == (known.param, known.value))
        };
        if let Some(known) =
            self.found.exclusions.iter().find(|known| known.cells.iter().all(is_among))
        {
            return Ok(Some(known.cells.clone()));
        }
        if !self.forbids(&cells, &example)? {
            return Ok(None);
        }
        for position in (0..cells.len()).rev() {
            let cell = cells.remove(position);
            if !self.forbids(&cells, &example)? {
                cells.insert(position, Cell { is_number: false, ..cell });
                cells[position].is_number = cell.is_number && !self.forbids(&cells, &example)?;
            }
        }
        let finding = self.explainer.explain(&self.facts(&cells, &example))?;
        let why = finding.forbidden().ok_or(Error::Unverified("two solvers disagree"))?;
        let is_same = |known: &Exclusion| known.cells == cells && known.why == why;
        if self.found.exclusions.len() == self.most {
            self.found.has_more = true;
        } else if !self.found.exclusions.iter().any(is_same) {
            self.found.exclusions.push(Exclusion { cells: cells.clone(), example, why });
        }
        Ok(Some(cells))
    }
}
