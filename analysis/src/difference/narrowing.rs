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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub param: ParamId,
    /// `None` for a skip.
    pub value: Option<ValueId>,
    /// It is the example's number that is meant, and not the whole range.
    pub is_number: bool,
}

/// A combination of which no part is forbidden, and a test with it. Both are the allowing model's.
#[derive(Clone, Debug)]
pub struct Exclusion {
    pub cells: Vec<Cell>,
    pub example: Test,
    /// In the forbidding model.
    pub why: Explanation,
}

#[derive(Clone, Debug, Default)]
pub struct Narrowing {
    /// Values first, then pairs, then larger ones.
    pub exclusions: Vec<Exclusion>,
    /// The list was cut.
    pub has_more: bool,
    /// The search gave up somewhere, so there may be more.
    pub is_undecided: bool,
}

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
    /// By parameter of the allowing model.
    links: FxHashMap<ParamId, &'a Link>,
    forbidding: Oracle,
    explainer: Explainer,
    most: usize,
    found: Narrowing,
}

/// Lists up to `most`, over the values that both models have.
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
    let [own, other] = pairing.models.each_ref().map(|model| context.encode(model, &[]));
    let (mut own, other) = (Side::new(&own?, context), other?);
    if !own.oracle.exclude_dead_choices()? {
        return Ok(Narrowing::default());
    }
    let mut finder = Finder {
        pairing: &pairing,
        links: pairing.links.iter().map(|link| (link.params[0], link)).collect(),
        forbidding: context.oracle(&other),
        explainer: context.explainer(&other),
        most,
        found: Narrowing::default(),
    };
    if !finder.forbidding.exclude_dead_choices()? {
        own.example(&[])?.map(|example| finder.examine(Vec::new(), example)).transpose()?;
        return Ok(finder.found);
    }
    finder.compare_pairs(&mut own)?;

    let breaches: Vec<Expr> = constraints.iter().map(|(_, breach)| breach.clone()).collect();
    let mut joint = Side::new(&context.encode(&pairing.joint, &breaches)?, context);
    for (position, (constraint, _)) in constraints.iter().enumerate() {
        finder.try_to_break(&mut joint, StatementId::new(position), constraint)?;
    }
    Ok(finder.found)
}

impl Finder<'_> {
    fn compare_pairs(&mut self, own: &mut Side) -> Result<(), Error> {
        let oracles = [own.oracle.fork(), self.forbidding.fork()];
        let encodings = oracles.each_ref().map(|oracle| Arc::clone(oracle.encoding()));
        let mut provers = oracles.map(Prover::new);
        let choices = |link: &Link, values: [ValueId; 2]| {
            [0, 1].map(|side| encodings[side].layout.choice(link.params[side], values[side]))
        };
        let mut shared: Vec<[Choice; 2]> = self
            .pairing
            .links
            .iter()
            .flat_map(|link| link.values.iter().map(|&values| choices(link, values)))
            .collect();
        // Those of the candidates that are possible after the prefix in the first model alone, and in both.
        let mut sorted = |prefix: &[[Choice; 2]],
                          candidates: &[[Choice; 2]]|
         -> Result<(Vec<_>, Vec<_>), Error> {
            let mut left = candidates.to_vec();
            let mut keep = |side: usize, left: &[[Choice; 2]]| {
                let mut set = bits::from_members(
                    encodings[side].layout.choice_count(),
                    left.iter().map(|own| own[side].index()),
                );
                provers[side]
                    .keep_feasible(
                        &prefix.iter().map(|own| own[side]).collect::<Vec<_>>(),
                        &mut set,
                    )
                    .map(|()| set)
            };
            let possible = keep(0, &left)?;
            left.retain(|own| bits::contains(&possible, own[0].index()));
            let allowed = keep(1, &left)?;
            Ok(left.into_iter().partition(|own| !bits::contains(&allowed, own[1].index())))
        };
        let (dead, alive) = sorted(&[], &shared)?;
        let mut lost: Vec<Vec<Choice>> = dead.iter().map(|own| vec![own[0]]).collect();
        shared = alive;
        let layout = &encodings[0].layout;
        for &first in shared.iter().filter(|_| shared.len() <= MOST_PAIRED_VALUES) {
            if lost.len() > self.most {
                break;
            }
            let later: Vec<_> = shared
                .iter()
                .copied()
                .filter(|own| layout.param(own[0]) > layout.param(first[0]))
                .collect();
            lost.extend(
                sorted(&[first], &later)?.0.into_iter().map(|second| vec![first[0], second[0]]),
            );
        }
        for tuple in lost.into_iter().take(self.most.saturating_add(1)) {
            let cells = tuple.iter().map(|&choice| Cell {
                param: layout.param(choice),
                value: layout.value(choice),
                is_number: false,
            });
            let example = own.example(
                &tuple.iter().map(|&choice| Assumption::Takes(choice)).collect::<Vec<_>>(),
            )?;
            self.examine(
                cells.collect(),
                example.ok_or(Error::Unverified("two solvers disagree"))?,
            )?;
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
            let mut others: Vec<_> =
                self.pairing.models[1].constraints().iter().map(|own| own.expr.scope()).collect();
            let mut next = 0;
            while let Some(&param) = scope.get(next) {
                let tied = others
                    .extract_if(.., |own| !shared.contains_key(&param) && own.contains(&param));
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
        let (mut waiting, mut params, mut witnesses) =
            (vec![vec![Assumption::Statement(breach, true)]], None, 0);
        while let Some(mut given) = waiting.pop().filter(|_| !self.found.has_more) {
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
        let (link, layout) = (self.links.get(&param)?, &self.forbidding.encoding().layout);
        match value {
            Some(value) => Some(
                layout.choice(link.params[1], link.values.iter().find(|pair| pair[0] == value)?[1]),
            ),
            None => layout.skip(link.params[1]),
        }
    }

    /// The example's number, if the forbidding model reads it.
    fn number(&self, param: ParamId, example: &Test) -> Option<Assumption> {
        let (encoding, choice) =
            (self.forbidding.encoding(), self.choice(param, example.cells[param.index()])?);
        let other = Some(encoding.layout.param(choice))
            .filter(|other| encoding.numbers.params.contains(other))?;
        let parameter = encoding.model.parameter(other);
        let ticks = parameter.unit().ticks(quantity(example.texts.get(&param)?)?)?;
        parameter
            .strides(encoding.layout.value(choice)?)
            .iter()
            .any(|own| own.contains(ticks))
            .then_some(Assumption::Within(choice, ticks, ticks))
    }

    fn facts(&self, cells: &[Cell], example: &Test) -> Vec<Assumption> {
        let takes = cells
            .iter()
            .filter_map(|cell| self.choice(cell.param, cell.value))
            .map(Assumption::Takes);
        takes
            .chain(
                cells
                    .iter()
                    .filter(|cell| cell.is_number)
                    .filter_map(|cell| self.number(cell.param, example)),
            )
            .collect()
    }

    fn forbids(&mut self, cells: &[Cell], example: &Test) -> Result<bool, Error> {
        Ok(matches!(self.forbidding.solve(&self.facts(cells, example))?, Answer::Impossible(_)))
    }

    /// A least part of the example's cells that is forbidden, if they are. A new one is listed.
    fn examine(&mut self, mut cells: Vec<Cell>, example: Test) -> Result<Option<Vec<Cell>>, Error> {
        let is_among = |own: &Cell| {
            !own.is_number
                && cells.iter().any(|cell| (cell.param, cell.value) == (own.param, own.value))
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
        let why = self
            .explainer
            .explain(&self.facts(&cells, &example))?
            .forbidden()
            .ok_or(Error::Unverified("two solvers disagree"))?;
        if self.found.exclusions.len() == self.most {
            self.found.has_more = true;
        } else if !self
            .found
            .exclusions
            .iter()
            .any(|known| known.cells == cells && known.why == why)
        {
            self.found.exclusions.push(Exclusion { cells: cells.clone(), example, why });
        }
        Ok(Some(cells))
    }
}
