//! From names and numbers to conditions: which parameter a value belongs to, and what is compared.

use tcsat_model::{Comparison, Expansion, Model, Number, ParamId, Parameter, ValueId, quantity};
use tcsat_syntax::print::Printer;

use crate::lexicon::{Cue, presence};
use crate::mentions::Mention;
use crate::statement::Statement;
use crate::words;

/// A value or a number is said of a parameter that is at most this many mentions away.
const REACH: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Condition(Statement),
    /// A parameter is named without a value. If it can be on or there, that is the condition.
    Parameter(ParamId, Option<Statement>),
    Cue(Cue),
    /// The word names nothing, or has become part of a condition nearby.
    Filler,
    /// The word may have been meant to name something.
    Unknown,
}

struct Reader<'a> {
    model: &'a Model,
    mentions: Vec<Mention>,
    /// What each mention is, once it is understood.
    parts: Vec<Option<Part>>,
    variant: usize,
}

/// Gives each mention its part. `variant` chooses among the parameters that a value could belong to.
pub fn read(model: &Model, mentions: &[Mention], variant: usize) -> Vec<Part> {
    let mut reader =
        Reader { model, mentions: mentions.to_vec(), parts: vec![None; mentions.len()], variant };
    // Each pass takes the mentions that it understands, and leaves the others to the later ones.
    let passes = [
        Reader::settle_weak_name,
        Reader::read_value,
        Reader::read_number,
        Reader::read_comparison,
        Reader::read_switch,
    ];
    for pass in passes {
        for position in 0..mentions.len() {
            pass(&mut reader, position);
        }
    }
    (0..mentions.len()).map(|position| reader.rest(position)).collect()
}

fn is_numeric(parameter: &Parameter) -> bool {
    let mut valid = parameter.values.iter().filter(|value| !value.invalid);
    parameter.has_ranges() || valid.all(|value| quantity(value.name()).is_some())
}

/// Whether the number is a word of this name, as 14 is of `macOS 14`.
fn has_word(name: &str, number: &str) -> bool {
    words::split(name).iter().any(|word| word.text == number)
}

/// Whether some value of the parameter has the number as a word.
fn names_number(parameter: &Parameter, number: &str) -> bool {
    parameter.values.iter().any(|value| has_word(value.name(), number))
}

/// Whether the number could be said of the parameter.
fn takes_number(parameter: &Parameter, number: &str) -> bool {
    is_numeric(parameter) || names_number(parameter, number)
}

/// Whether one of the values belongs to this parameter.
fn has_value_of(values: &[(ParamId, ValueId)], param: ParamId) -> bool {
    values.iter().any(|&(owner, _)| owner == param)
}

/// Whether the number lies between the lowest and the highest of the parameter's.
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

    /// The nearest mention of a parameter that `fits`, with its position.
    fn parameter_near(
        &self,
        at: usize,
        fits: impl Fn(ParamId) -> bool,
    ) -> Option<(usize, ParamId)> {
        let before = self.first_parameter((0..at).rev().take(REACH + 1), &fits);
        let after = self.first_parameter((at + 1..self.mentions.len()).take(REACH), &fits);
        [after, before].into_iter().flatten().min_by_key(|(other, _)| other.abs_diff(at))
    }

    /// Looks along the positions for a parameter that `fits`, but past no other name or clause.
    fn first_parameter(
        &self,
        positions: impl Iterator<Item = usize>,
        fits: impl Fn(ParamId) -> bool,
    ) -> Option<(usize, ParamId)> {
        for position in positions {
            let is_condition = matches!(self.parts[position], Some(Part::Condition(_)));
            match &self.mentions[position] {
                Mention::Name { params, .. } if !is_condition => {
                    let param = params.iter().copied().find(|&param| fits(param))?;
                    return Some((position, param));
                }
                Mention::Name { .. } => break,
                Mention::Cue(Cue::If | Cue::Then | Cue::Unless | Cue::Comma | Cue::And) => break,
                _ => {}
            }
        }
        None
    }

    fn cue_before(&self, at: usize) -> Option<Cue> {
        self.cue(at.checked_sub(1)?)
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
        let earlier = (0..at).rev().find(|other| !is_link(other));
        // It is a value after its own parameter, or in a list after another value of that.
        let is_owned = match earlier.map(|other| &self.mentions[other]) {
            Some(Mention::Name { params, values: listed, .. }) => {
                let continues_list = self.cue_before(at) == Some(Cue::Or);
                values.iter().any(|&(param, _)| {
                    params.contains(&param) || continues_list && has_value_of(listed, param)
                })
            }
            _ => false,
        };
        let leads_on =
            matches!(self.mentions.get(at + 1), Some(Mention::Name { .. } | Mention::Number(_)))
                && self.cue_before(at) != Some(Cue::Is);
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
        let beside = &self.mentions[at.saturating_sub(1)..self.mentions.len().min(at + REACH)];
        let has_value_beside = |param: ParamId| {
            let mut others = beside.iter().filter(|&other| *other != self.mentions[at]);
            others.any(|other| match other {
                Mention::Name { values, .. } => has_value_of(values, param),
                _ => false,
            })
        };
        let is_parameter = near.is_none()
            && params.iter().any(|&param| self.variant == 1 || has_value_beside(param));
        if self.parts[at].is_some() || values.is_empty() || is_parameter {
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
        let meant = if self.variant == 0 { all } else { vec![value] };
        self.parts[at] = Some(Part::Condition(Statement::Is(param, meant)));
        if let Some((other, _)) = near.filter(|&(_, named)| named == param) {
            self.parts[other] = Some(Part::Filler);
        }
    }

    /// Takes the comparison that is said of the number or value here.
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
        if self.parts[position].is_some() {
            return None;
        }
        self.parts[position] = Some(Part::Filler);
        Some(comparison)
    }

    /// The valid values that are listed on that side of this one.
    fn by_position(&self, param: ParamId, comparison: Comparison, value: ValueId) -> Statement {
        let parameter = self.model.parameter(param);
        let fits = |other: &ValueId| {
            !parameter.value(*other).invalid && comparison.accepts(other.cmp(&value))
        };
        Statement::Is(param, parameter.value_ids().filter(fits).collect())
    }

    /// The condition that the sum of the parameters compares so with the number.
    fn against(&self, params: Vec<ParamId>, comparison: Comparison, number: &str) -> Statement {
        let parameter = self.model.parameter(params[0]);
        let has_number = |value: &ValueId| {
            let name = parameter.value(*value).name();
            name == number || has_word(name, number)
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
        match parameter.value_ids().find(has_number).filter(|_| params.len() == 1) {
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
        let Some(number) = quantity(&text) else { return };
        let fits = |param: ParamId| takes_number(self.model.parameter(param), &text);
        let near = self.parameter_near(at, fits);
        let goes_on_with_list = near.is_none_or(|(other, _)| other < at);
        let listed = self.listed_before(at).filter(|&param| fits(param) && goes_on_with_list);
        let param = listed.or(near.map(|(_, param)| param));
        let Some(param) = param.or_else(|| self.guess_parameter(at, &text, number)) else { return };

        let names_it = |&other: &usize| self.unread_parameters(other).contains(&param);
        let mention =
            near.map(|(other, _)| other).or_else(|| (0..self.mentions.len()).find(names_it));
        let params = match mention {
            Some(mention) => {
                self.parts[mention] = Some(Part::Filler);
                self.take_summands(mention, param)
            }
            None => vec![param],
        };
        let statement = match (self.cue_before(at), self.mentions.get(at + 2).cloned()) {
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

    /// The parameters that the mention could name, unless it is understood already.
    fn unread_parameters(&self, at: usize) -> &[ParamId] {
        match (&self.mentions[at], &self.parts[at]) {
            (Mention::Name { params, .. }, None) => params,
            _ => &[],
        }
    }

    /// The parameter of a number that has none beside it. One that the sentence names comes first.
    fn guess_parameter(&self, at: usize, text: &str, number: Number) -> Option<ParamId> {
        let model = self.model;
        let fits = |&param: &ParamId| takes_number(model.parameter(param), text);
        let is_a_value = |param: ParamId| names_number(model.parameter(param), text);
        let is_likely = |param: &ParamId| {
            is_a_value(*param) || fits(param) && spans(model.parameter(*param), number)
        };
        let mut named = (0..self.mentions.len())
            .filter_map(|other| self.unread_parameters(other).iter().copied().find(fits));
        if let Some(param) = named.find(is_likely) {
            return Some(param);
        }

        let is_compared = [self.cue_before(at), self.cue(at + 1)]
            .iter()
            .any(|cue| matches!(cue, Some(Cue::Compare(_) | Cue::CompareBack(_) | Cue::Between)));
        let could_be_meant = |param: ParamId| is_compared || is_a_value(param);
        // "Over 65", with no more said, is of an age.
        let could_be_age = |param: ParamId| {
            number <= 9.into() || model.parameter(param).name.to_lowercase().contains("age")
        };
        let mut likely: Vec<ParamId> = model.param_ids().filter(is_likely).collect();
        likely.sort_by_key(|&param| {
            (self.is_taken(param), !could_be_meant(param), !could_be_age(param))
        });
        let param = *likely.get(self.variant).or(likely.last())?;
        could_be_meant(param).then_some(param)
    }

    /// Reads a comparison of a value with those listed beside it, or of two parameters.
    fn read_comparison(&mut self, at: usize) {
        if let (Some(Part::Condition(Statement::Is(param, values))), Mention::Name { .. }) =
            (self.parts[at].clone(), &self.mentions[at])
        {
            // In "Safari under Windows" nothing is compared.
            let is_place = self.cue_before(at) == Some(Cue::Compare(Comparison::Less))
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
        let free = |other: usize| Some((other, *self.unread_parameters(other).first()?));
        let (before, after): (Vec<_>, Vec<_>) =
            (0..self.mentions.len()).filter_map(free).partition(|(other, _)| *other < at);
        let ((left_mention, left), (right_mention, right)) = match (&before[..], &after[..]) {
            ([.., left], [right, ..]) | ([.., left, right], []) | ([], [left, right, ..]) => {
                (*left, *right)
            }
            _ => return,
        };
        self.parts[left_mention] = Some(Part::Filler);
        self.parts[right_mention] = Some(Part::Filler);
        let params = self.take_summands(left_mention, left);
        let other = Printer::new(self.model).name(right);
        self.parts[at] = Some(Part::Condition(Statement::Compare(params, comparison, other)));
    }

    /// The condition that the parameter is on, or has any value but `none`, if it can be so.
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

    /// The part of a mention after all passes, which may have left it unread.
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
