//! From names and numbers to conditions: which parameter a value belongs to, and what is compared.

use tcsat_model::{Comparison, Expansion, Model, Number, ParamId, Parameter, ValueId, quantity};
use tcsat_syntax::print::Printer;

use crate::lexicon::{Cue, presence};
use crate::mentions::Mention;
use crate::statement::Statement;

/// Mentions between a parameter and a value, or a number, that is said of it.
const REACH: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Condition(Statement),
    /// Named without a value. If it can be on or there, that is the condition.
    Parameter(ParamId, Option<Statement>),
    Cue(Cue),
    /// A word that names nothing, and one that may have been meant to.
    Filler,
    Unknown,
}

struct Reader<'a> {
    model: &'a Model,
    mentions: Vec<Mention>,
    /// By mention; `None` until it is understood.
    parts: Vec<Option<Part>>,
    variant: usize,
}

/// `variant` chooses among the parameters that a value could belong to.
pub fn read(model: &Model, mentions: &[Mention], variant: usize) -> Vec<Part> {
    let mut reader =
        Reader { model, mentions: mentions.to_vec(), parts: vec![None; mentions.len()], variant };
    let positions = || 0..mentions.len();
    positions().for_each(|at| reader.settle_weak_name(at));
    positions().for_each(|at| reader.read_value(at));
    positions().for_each(|at| reader.read_number(at));
    positions().for_each(|at| reader.read_comparison(at));
    positions().for_each(|at| reader.read_switch(at));
    positions().map(|at| reader.rest(at)).collect()
}

fn is_numeric(parameter: &Parameter) -> bool {
    parameter.has_ranges()
        || parameter
            .values
            .iter()
            .filter(|value| !value.invalid)
            .all(|value| quantity(value.name()).is_some())
}

/// Whether the number lies among the parameter's.
fn spans(parameter: &Parameter, number: Number) -> bool {
    let ends = parameter.values.iter().flat_map(|value| {
        value
            .expansions
            .iter()
            .flat_map(Expansion::essential_texts)
            .chain([value.name().to_owned()])
    });
    let ends: Vec<Number> = ends.filter_map(|text| quantity(&text)).collect();
    ends.iter().any(|&end| end <= number) && ends.iter().any(|&end| end >= number)
}

impl Reader<'_> {
    fn cue(&self, at: usize) -> Option<Cue> {
        if let Mention::Cue(cue) = self.mentions.get(at)? { Some(*cue) } else { None }
    }

    /// The nearest mention of a parameter that `fits`, with its position. It looks past no other name or clause.
    fn parameter_near(
        &self,
        at: usize,
        fits: impl Fn(ParamId) -> bool,
    ) -> Option<(usize, ParamId)> {
        let look = |positions: &mut dyn Iterator<Item = usize>| {
            for other in positions {
                match &self.mentions[other] {
                    Mention::Name { params, .. }
                        if !matches!(self.parts[other], Some(Part::Condition(_))) =>
                    {
                        return params
                            .iter()
                            .copied()
                            .find(|&param| fits(param))
                            .map(|param| (other, param));
                    }
                    Mention::Name { .. }
                    | Mention::Cue(Cue::If | Cue::Then | Cue::Unless | Cue::Comma | Cue::And) => {
                        break;
                    }
                    _ => {}
                }
            }
            None
        };
        let before = look(&mut (0..at).rev().take(REACH + 1));
        let after = look(&mut (at + 1..self.mentions.len()).take(REACH));
        [after, before].into_iter().flatten().min_by_key(|(other, _)| other.abs_diff(at))
    }

    /// `no` is a value in "TLS is no", and a denial in "no TLS".
    fn settle_weak_name(&mut self, at: usize) {
        let Mention::Name { values, otherwise: Some(otherwise), .. } = &self.mentions[at] else {
            return;
        };
        let is_link = |other: &usize| {
            matches!(
                self.cue(*other),
                Some(Cue::Is | Cue::Not | Cue::Needs | Cue::Or | Cue::Can | Cue::Only)
            )
        };
        let owner =
            (0..at).rev().find(|other| !is_link(other)).map(|other| (other, &self.mentions[other]));
        let is_owned = matches!(owner, Some((_, Mention::Name { params, values: theirs, .. }))
            if values.iter().any(|(param, _)| params.contains(param) || (at > 0 && self.cue(at - 1) == Some(Cue::Or) && theirs.iter().any(|(their_param, _)| their_param == param))));
        let leads_on =
            matches!(self.mentions.get(at + 1), Some(Mention::Name { .. } | Mention::Number(_)))
                && (at == 0 || self.cue(at - 1) != Some(Cue::Is));
        if !is_owned || leads_on {
            self.mentions[at] = (**otherwise).clone();
        }
    }

    /// The parameter of the condition that a list would go on from.
    fn listed_before(&self, at: usize) -> Option<ParamId> {
        let is_joint = |other: &usize| {
            matches!(self.cue(*other), Some(Cue::And | Cue::Or | Cue::Comma))
                || self.mentions[*other] == Mention::Small
        };
        let earlier = (0..at)
            .rev()
            .find(|other| !is_joint(other))
            .filter(|&other| (other..at).any(|between| self.cue(between).is_some()))?;
        match self.parts[earlier].as_ref()? {
            Part::Condition(Statement::Is(param, _)) => Some(*param),
            Part::Condition(Statement::Compare(params, ..)) => params.first().copied(),
            _ => None,
        }
    }

    fn is_taken(&self, param: ParamId) -> bool {
        self.parts
            .iter()
            .flatten()
            .any(|part| matches!(part, Part::Condition(Statement::Is(named, _)) if *named == param))
    }

    fn read_value(&mut self, at: usize) {
        let Mention::Name { params, values, .. } = self.mentions[at].clone() else { return };
        let value_of = |param: ParamId| values.iter().find(|(named, _)| *named == param).copied();
        let near = self.parameter_near(at, |param| value_of(param).is_some());
        // A word that names a parameter too is that, where one of its values is beside it.
        let has_value_beside = |&param: &ParamId| {
            let beside = &self.mentions[at.saturating_sub(1)..self.mentions.len().min(at + REACH)];
            beside.iter().any(|other| matches!(other, Mention::Name { values, .. } if other != &self.mentions[at] && values.iter().any(|(named, _)| *named == param)))
        };
        if self.parts[at].is_some()
            || values.is_empty()
            || (near.is_none()
                && (params.iter().any(has_value_beside)
                    || (!params.is_empty() && self.variant == 1)))
        {
            return;
        }
        let mut free = values.clone();
        free.sort_by_key(|(param, _)| self.is_taken(*param));
        let listed = self.listed_before(at).and_then(value_of);
        let named = near
            .filter(|(other, _)| {
                listed.is_none() || *other == at + 1 || self.cue(at + 1) == Some(Cue::Is)
            })
            .and_then(|(_, param)| value_of(param));
        let (param, value) = named.or(listed).unwrap_or(free[self.variant.min(free.len() - 1)]);
        // Part of a name stands for each value that has it, as "card" does for credit and debit.
        let mut all: Vec<ValueId> =
            values.iter().filter(|(named, _)| *named == param).map(|(_, value)| *value).collect();
        all.sort_unstable();
        all.dedup();
        self.parts[at] = Some(Part::Condition(Statement::Is(
            param,
            if self.variant == 0 { all } else { vec![value] },
        )));
        near.into_iter()
            .filter(|(_, named)| *named == param)
            .for_each(|(other, _)| self.parts[other] = Some(Part::Filler));
    }

    /// The comparison that is said of the number or value here.
    fn take_comparison(&mut self, at: usize) -> Option<Comparison> {
        let is_passed = |other: usize| {
            self.mentions[other] == Mention::Small
                || self.parts[other] == Some(Part::Filler)
                || matches!(self.mentions[other], Mention::Unknown(_))
                || self.cue(other) == Some(Cue::Is)
        };
        let before = (0..at).rev().take(REACH).find(|&other| !is_passed(other));
        let after = (at + 1..self.mentions.len()).take(REACH).find(|&other| !is_passed(other));
        let (position, comparison) = match (
            before.and_then(|neighbour| self.cue(neighbour)),
            after.and_then(|neighbour| self.cue(neighbour)),
        ) {
            (_, Some(Cue::CompareBack(comparison))) => (after?, comparison),
            (Some(Cue::Compare(comparison)), _) => (before?, comparison),
            (_, Some(Cue::Compare(comparison))) if after? + 1 == self.mentions.len() => {
                (after?, comparison)
            }
            (_, Some(Cue::Plus)) if matches!(self.mentions[at], Mention::Number(_)) => {
                (after?, Comparison::GreaterOrEqual)
            }
            _ => return None,
        };
        self.parts[position].is_none().then(|| self.parts[position] = Some(Part::Filler))?;
        Some(comparison)
    }

    fn by_position(&self, param: ParamId, comparison: Comparison, value: ValueId) -> Statement {
        let parameter = self.model.parameter(param);
        Statement::Is(
            param,
            parameter
                .value_ids()
                .filter(|candidate| {
                    !parameter.value(*candidate).invalid
                        && comparison.accepts(candidate.cmp(&value))
                })
                .collect(),
        )
    }

    fn against(&self, params: Vec<ParamId>, comparison: Comparison, number: &str) -> Statement {
        let parameter = self.model.parameter(params[0]);
        let has_it = |value: &ValueId| {
            parameter.value(*value).name() == number
                || crate::words::split(parameter.value(*value).name())
                    .iter()
                    .any(|word| word.text == number)
        };
        let numbers: Option<Vec<Number>> = parameter
            .values
            .iter()
            .filter(|value| !value.invalid)
            .map(|value| quantity(value.name()))
            .collect();
        // Versions, and values with a unit, go by the order in which they are listed.
        let is_plain = parameter.has_ranges()
            || numbers.is_some_and(|numbers| numbers.is_sorted() || !number.contains('.'));
        match parameter.value_ids().find(has_it).filter(|_| params.len() == 1) {
            Some(value) if !is_plain || comparison == Comparison::Equal => {
                self.by_position(params[0], comparison, value)
            }
            _ => Statement::Compare(params, comparison, number.to_owned()),
        }
    }

    /// The parameters that are added to the one mentioned here.
    fn take_summands(&mut self, mut at: usize, param: ParamId) -> Vec<ParamId> {
        let mut params = vec![param];
        while at > 1 && matches!(self.cue(at - 1), Some(Cue::Plus | Cue::And)) {
            let Mention::Name { params: named, .. } = &self.mentions[at - 2] else { break };
            let Some(&other) = named.first().filter(|&&other| {
                self.parts[at - 2].is_none() && is_numeric(self.model.parameter(other))
            }) else {
                break;
            };
            params.insert(0, other);
            self.parts[at - 2..at].fill(Some(Part::Filler));
            at -= 2;
        }
        params
    }

    fn read_number(&mut self, at: usize) {
        let (Mention::Number(text), None) = (self.mentions[at].clone(), &self.parts[at]) else {
            return;
        };
        let (model, Some(number)) = (self.model, quantity(&text)) else { return };
        let has_it =
            |param: ParamId| {
                model.parameter(param).values.iter().any(|value| {
                    crate::words::split(value.name()).iter().any(|word| word.text == text)
                })
            };
        let fits = |param: ParamId| is_numeric(model.parameter(param)) || has_it(param);
        let near = self.parameter_near(at, fits);
        let named = self.mentions.iter().zip(&self.parts).filter_map(|(mention, part)| {
            match (mention, part) {
                (Mention::Name { params, .. }, None) => {
                    params.iter().copied().find(|&param| fits(param))
                }
                _ => None,
            }
        });
        let mut likely: Vec<ParamId> = model
            .param_ids()
            .filter(|&param| {
                has_it(param) || (fits(param) && spans(model.parameter(param), number))
            })
            .collect();
        let is_compared = [at.wrapping_sub(1), at + 1].iter().any(|&other| {
            matches!(self.cue(other), Some(Cue::Compare(_) | Cue::CompareBack(_) | Cue::Between))
        });
        // "over 65", with no more said, is of an age.
        likely.sort_by_key(|&param| {
            (
                self.is_taken(param),
                !is_compared && !has_it(param),
                !model.parameter(param).name.to_lowercase().contains("age") && number > 9.into(),
            )
        });
        let guessed = || {
            likely
                .get(self.variant.min(likely.len().saturating_sub(1)))
                .copied()
                .filter(|&param| is_compared || has_it(param))
        };
        let listed = self
            .listed_before(at)
            .filter(|&param| fits(param) && near.is_none_or(|(other, _)| other < at));
        let Some(param) = listed
            .or(near.map(|(_, param)| param))
            .or(named.clone().find(|param| likely.contains(param)))
            .or_else(guessed)
        else {
            return;
        };

        let mention = |(other, mention): (usize, &Mention)| matches!(mention, Mention::Name { params, .. } if params.contains(&param) && self.parts[other].is_none());
        let position = near
            .map(|(other, _)| other)
            .or_else(|| self.mentions.iter().enumerate().position(mention));
        position.into_iter().for_each(|other| self.parts[other] = Some(Part::Filler));
        let params = position.map_or_else(|| vec![param], |other| self.take_summands(other, param));
        let statement = match (
            at.checked_sub(1).and_then(|other| self.cue(other)),
            self.mentions.get(at + 2).cloned(),
        ) {
            (Some(Cue::Between), Some(Mention::Number(high))) => {
                self.parts[at - 1..at + 3].fill(Some(Part::Filler));
                Statement::All(vec![
                    self.against(params.clone(), Comparison::GreaterOrEqual, &text),
                    self.against(params, Comparison::LessOrEqual, &high),
                ])
            }
            _ => {
                let comparison = self.take_comparison(at).unwrap_or(Comparison::Equal);
                self.against(params, comparison, &text)
            }
        };
        self.parts[at] = Some(Part::Condition(statement));
    }

    /// Of a value with those listed beside it, or of two parameters.
    fn read_comparison(&mut self, at: usize) {
        if let (Some(Part::Condition(Statement::Is(param, values))), Mention::Name { .. }) =
            (self.parts[at].clone(), &self.mentions[at])
        {
            // In "Safari under Windows" nothing is compared.
            let is_place = at > 0
                && matches!(self.cue(at - 1), Some(Cue::Compare(Comparison::Less)))
                && !self.model.ordered.contains(&param)
                && self.model.parameter(param).values.len() < 3;
            if !is_place && let Some(comparison) = self.take_comparison(at) {
                self.parts[at] =
                    Some(Part::Condition(self.by_position(param, comparison, values[0])));
            }
            return;
        }
        let (Some(Cue::Compare(comparison)), None) = (self.cue(at), &self.parts[at]) else {
            return;
        };
        let free = |other: usize| match (&self.mentions[other], &self.parts[other]) {
            (Mention::Name { params, .. }, None) => params.first().map(|&param| (other, param)),
            _ => None,
        };
        let (before, after): (Vec<_>, Vec<_>) =
            (0..self.mentions.len()).filter_map(free).partition(|(other, _)| *other < at);
        let (left, right) = match (&before[..], &after[..]) {
            ([.., left], [right, ..]) | ([.., left, right], []) | ([], [left, right, ..]) => {
                (*left, *right)
            }
            _ => return,
        };
        [left.0, right.0].into_iter().for_each(|other| self.parts[other] = Some(Part::Filler));
        let params = self.take_summands(left.0, left.1);
        self.parts[at] = Some(Part::Condition(Statement::Compare(
            params,
            comparison,
            Printer::new(self.model).name(right.1),
        )));
    }

    /// That the parameter is on, or has any value but `none`.
    fn is_there(&self, param: ParamId) -> Option<Statement> {
        let saying = |wanted: bool| {
            self.model.parameter(param).values_where(|value| presence(value.name()) == Some(wanted))
        };
        match (saying(true), saying(false)) {
            (on, _) if !on.is_empty() => Some(Statement::Is(param, on)),
            (_, off) => (!off.is_empty()).then(|| Statement::Is(param, off).denied()),
        }
    }

    fn read_switch(&mut self, at: usize) {
        let Some(Cue::Switch(is_on)) = self.cue(at) else { return };
        self.parts[at] = Some(Part::Filler);
        match self.parameter_near(at, |param| self.is_there(param).is_some()) {
            Some((other, param)) if self.parts[other].is_none() => {
                self.parts[other] = Some(Part::Filler);
                self.parts[at.max(other)] = self.is_there(param).map(|statement| {
                    Part::Condition(if is_on { statement } else { statement.denied() })
                });
            }
            _ if !is_on => self.parts[at] = Some(Part::Cue(Cue::Not)),
            _ => {}
        }
    }

    fn rest(&self, at: usize) -> Part {
        let conditions =
            self.parts.iter().flatten().filter(|part| matches!(part, Part::Condition(_))).count();
        let speaks_of_skips = self
            .mentions
            .iter()
            .any(|mention| matches!(mention, Mention::Cue(Cue::Skip | Cue::Applies)));
        self.parts[at].clone().unwrap_or_else(|| match &self.mentions[at] {
            // In "electric cars never deliver", no courtesy car is meant.
            Mention::Name { is_vague: true, .. }
                if self.variant == 0 && conditions > 1 && !speaks_of_skips =>
            {
                Part::Filler
            }
            Mention::Name { params, .. } => {
                match params.get(self.variant.min(params.len().saturating_sub(1))) {
                    Some(&param) => Part::Parameter(param, self.is_there(param)),
                    None => Part::Filler,
                }
            }
            Mention::Cue(cue) => Part::Cue(*cue),
            Mention::Small => Part::Filler,
            Mention::Number(_) | Mention::Unknown(_) => Part::Unknown,
        })
    }
}
