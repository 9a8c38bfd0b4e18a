//! What a sentence was understood to say, and that as the text of a rule.

use tcsat_model::{Comparison, Model, ParamId, ValueId};
use tcsat_syntax::print::Printer;

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Is(ParamId, Vec<ValueId>),
    /// A sum of parameters against a number or a parameter, as that is typed.
    Compare(Vec<ParamId>, Comparison, String),
    Not(Box<Statement>),
    All(Vec<Statement>),
    Any(Vec<Statement>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Reading {
    /// The last statement holds wherever all the others do.
    Needs(Vec<Statement>, Statement),
    Never(Vec<Statement>),
    Mutual(Statement, Statement),
    Skips(Vec<Statement>, Vec<ParamId>),
}

impl Statement {
    pub fn denied(self) -> Self {
        if let Self::Not(inner) = self { *inner } else { Self::Not(self.into()) }
    }

    pub fn all(mut parts: Vec<Self>) -> Self {
        if parts.len() == 1 { parts.remove(0) } else { Self::All(parts) }
    }

    fn text(&self, model: &Model, is_inner: bool) -> String {
        let printer = Printer::new(model);
        let joined = |parts: &[Self], word| {
            let text = parts
                .iter()
                .map(|part| part.text(model, parts.len() > 1 || is_inner))
                .collect::<Vec<_>>()
                .join(word);
            if is_inner && parts.len() > 1 { format!("({text})") } else { text }
        };
        match self {
            Self::Is(param, values) => printer.test(*param, values),
            Self::Compare(params, comparison, other) => {
                let names: Vec<String> = params.iter().map(|&param| printer.name(param)).collect();
                format!("{} {} {other}", names.join(" + "), comparison.symbol())
            }
            Self::Not(inner) => match &**inner {
                Self::Is(param, values)
                    if values.len() + 1 == model.parameter(*param).values.len() =>
                {
                    others(model, *param, values).text(model, true)
                }
                inner => format!("not {}", inner.text(model, true)),
            },
            Self::All(parts) => joined(parts, " and "),
            Self::Any(parts) => joined(parts, " or "),
        }
    }

    /// Lists the other values in place of a denied one, which a skip's condition may not hold.
    fn affirmed(&self, model: &Model) -> Self {
        if let Self::Not(inner) = self
            && let Self::Is(param, values) = &**inner
        {
            return others(model, *param, values);
        }
        self.clone()
    }
}

fn others(model: &Model, param: ParamId, values: &[ValueId]) -> Statement {
    Statement::Is(
        param,
        model.parameter(param).value_ids().filter(|value| !values.contains(value)).collect(),
    )
}

impl Reading {
    /// The same reading, only where this condition holds too.
    pub fn given(mut self, condition: Statement) -> Self {
        match &mut self {
            Self::Needs(conditions, _) | Self::Never(conditions) | Self::Skips(conditions, _) => {
                conditions.push(condition)
            }
            Self::Mutual(..) => {}
        }
        self
    }

    /// Whether it says anything that a rule can.
    pub fn is_whole(&self) -> bool {
        !matches!(self, Self::Skips(conditions, params) if conditions.is_empty() || params.is_empty())
    }

    pub fn text(&self, model: &Model) -> String {
        let all = |parts: &[Statement]| Statement::All(parts.to_vec()).text(model, false);
        match self {
            Self::Needs(conditions, needed) if conditions.is_empty() => needed.text(model, false),
            Self::Needs(conditions, needed) => {
                format!("{} -> {}", all(conditions), needed.text(model, false))
            }
            Self::Never(parts) => {
                match parts.iter().rposition(|part| matches!(part, Statement::Not(_))) {
                    Some(position) => {
                        let mut conditions = parts.clone();
                        let needed = conditions.remove(position).denied();
                        Self::Needs(conditions, needed).text(model)
                    }
                    None => format!("never {}", all(parts)),
                }
            }
            Self::Mutual(left, right) => {
                format!("{} <-> {}", left.text(model, false), right.text(model, false))
            }
            Self::Skips(conditions, params) => {
                let conditions: Vec<Statement> =
                    conditions.iter().map(|condition| condition.affirmed(model)).collect();
                let names: Vec<String> =
                    params.iter().map(|&param| Printer::new(model).name(param)).collect();
                format!("{} >> {}", all(&conditions), names.join(", "))
            }
        }
    }
}
