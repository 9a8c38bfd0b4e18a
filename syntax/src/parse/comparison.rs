//! Giving a comparison its meaning, and refusing one that could only mislead.

use rustc_hash::FxHashSet;
use tcsat_model::{Comparison, Expr, Number, ParamId, Parameter, Stride, Term, Value};

use super::outline::Target;
use super::statement::{Kind, Operand, Parser};
use crate::source::Span;
use crate::{ReadError, order};

fn is_numeric(parameter: &Parameter) -> bool {
    first_text(parameter).is_none()
}

/// A valid value that arithmetic cannot read.
fn first_text(parameter: &Parameter) -> Option<&Value> {
    let has_ranges = parameter.has_ranges();
    let is_number = |value: &Value| {
        (has_ranges && value.expands_to_integers())
            || (value.number().is_some() && !value.stands_for_range())
    };
    parameter.values.iter().find(|value| !value.invalid && !is_number(value))
}

impl Parser<'_, '_, '_> {
    pub fn compare(
        &mut self,
        left: Operand,
        comparison: Comparison,
        right: Operand,
    ) -> Result<Expr, ReadError> {
        let left = self.unquoted(left, &right)?;
        let right = self.unquoted(right, &left)?;
        if comparison.needs_order() {
            return self.ordering(left, comparison, right);
        }
        match (&left.kind, &right.kind) {
            (Kind::Term(Term::Param(param)), _) => {
                self.equality(*param, &left.span, comparison, right)
            }
            (_, Kind::Term(Term::Param(param))) => {
                self.equality(*param, &right.span, comparison, left)
            }
            _ => Ok(Expr::compare(self.as_number(left)?, comparison, self.as_number(right)?)),
        }
    }

    /// Quoted text is a declared name, unless it is a value of what it is compared with.
    fn unquoted(&mut self, operand: Operand, other: &Operand) -> Result<Operand, ReadError> {
        let Operand { kind: Kind::Quoted(text), span } = &operand else { return Ok(operand) };
        let is_value = matches!(other.kind, Kind::Term(Term::Param(param)) if self.scope.value_names(param).get(text).is_some());
        let is_declared = self
            .scope
            .longest_match(self.prefix, text)
            .is_some_and(|found| found.length == text.len());
        if is_value || !is_declared {
            return Ok(operand);
        }
        let kind = self.named(self.quoted_name(text, span)?, span.clone())?;
        Ok(Operand { kind, ..operand })
    }

    /// `=` or `!=`. They are not each other's negation: dividing by zero makes both false.
    fn equality(
        &mut self,
        param: ParamId,
        span: &Span,
        comparison: Comparison,
        other: Operand,
    ) -> Result<Expr, ReadError> {
        let signed = |test: Expr| if comparison == Comparison::Equal { test } else { !test };
        let parameter = self.scope.parameter(param);
        match other.kind {
            Kind::Quoted(text) => {
                Ok(signed(Expr::is(param, self.value(param, &text, &other.span)?)))
            }
            _ if self.reads_inside_ranges(parameter, &other.kind) => {
                let own = Operand { kind: Kind::Term(Term::Param(param)), span: span.clone() };
                Ok(Expr::compare(self.as_number(own)?, comparison, self.as_number(other)?))
            }
            Kind::Term(Term::Number(number)) => {
                // As typed first, so that versions `1.1` and `1.10` stay apart.
                let typed = &self.cursor.text[other.span.clone()];
                let values = match self.scope.value_names(param).exact(typed) {
                    Some(value) => vec![value],
                    None => parameter.values_where(|value| value.number() == Some(number)),
                };
                if values.is_empty() {
                    return Err(self.unknown_value(param, typed, &other.span));
                }
                if let [only] = values[..] {
                    self.scope.note_use(self.prefix, Target::Value(param, only), &other.span);
                }
                Ok(signed(Expr::Is(param, values)))
            }
            Kind::Term(Term::Param(second)) => {
                let partner = self.scope.parameter(second);
                let own: FxHashSet<_> = parameter.values.iter().map(Value::scalar).collect();
                if !partner.values.iter().any(|value| own.contains(&value.scalar())) {
                    let message = format!(
                        "`{}` and `{}` have no value in common",
                        parameter.name, partner.name
                    );
                    return Err(self
                        .cursor
                        .error(other.span, message)
                        .help("spell their values alike, or list them in the rule"));
                }
                Ok(Expr::compare(Term::Param(param), comparison, Term::Param(second)))
            }
            _ => {
                if parameter.values.iter().all(|value| value.number().is_none()) {
                    return Err(self.not_a_number(span));
                }
                Ok(Expr::compare(Term::Param(param), comparison, self.as_number(other)?))
            }
        }
    }

    /// Otherwise the equality is about whole values, which any solver can take.
    fn reads_inside_ranges(&self, parameter: &Parameter, other: &Kind) -> bool {
        let may_hold = |value, number: Number| {
            let spans =
                |stride: &Stride| (Number::from(stride.low)..=stride.high.into()).contains(&number);
            parameter.holds_number(value)
                && (parameter.strides(value).iter().any(spans)
                    || parameter.value(value).number() == Some(number))
        };
        match other {
            Kind::Term(Term::Number(number)) => {
                parameter.has_ranges()
                    && parameter.value_ids().any(|value| may_hold(value, *number))
            }
            Kind::Term(Term::Param(second)) => {
                parameter.has_ranges() || self.scope.parameter(*second).has_ranges()
            }
            _ => parameter.has_ranges(),
        }
    }

    fn ordering(
        &mut self,
        left: Operand,
        comparison: Comparison,
        right: Operand,
    ) -> Result<Expr, ReadError> {
        self.refuse_doubtful_order(&left, comparison, &right)?;
        match (self.as_ordered_text(&left, &right)?, self.as_ordered_text(&right, &left)?) {
            (Some(a), Some(b)) if matches!(a, Term::Param(_)) || matches!(b, Term::Param(_)) => {
                Ok(Expr::compare(a, comparison, b))
            }
            _ => Ok(Expr::compare(self.as_number(left)?, comparison, self.as_number(right)?)),
        }
    }

    fn refuse_doubtful_order(
        &self,
        left: &Operand,
        comparison: Comparison,
        right: &Operand,
    ) -> Result<(), ReadError> {
        let texts = |operand: &Operand| match operand.kind {
            Kind::Term(Term::Param(param)) => order::texts(self.scope.parameter(param)),
            Kind::Term(Term::Number(_)) | Kind::Quoted(_) => {
                vec![self.cursor.text[operand.span.clone()].trim_matches(['"', '(', ')'])]
            }
            Kind::Term(_) | Kind::Statement(_) => Vec::new(),
        };
        match order::doubt(&texts(left), comparison, &texts(right)) {
            Some(doubt) => {
                Err(self.cursor.error(left.span.start..right.span.end, doubt).help(order::HELP))
            }
            None => Ok(()),
        }
    }

    /// Text is ordered by code point. `Size < "L"` would mislead where the values are listed in
    /// another order, so it is allowed only where the two orders agree, as they do for ISO dates.
    fn as_ordered_text(
        &mut self,
        operand: &Operand,
        other: &Operand,
    ) -> Result<Option<Term>, ReadError> {
        match (&operand.kind, &other.kind) {
            (Kind::Quoted(text), Kind::Term(Term::Param(param)))
                if !is_numeric(self.scope.parameter(*param)) =>
            {
                let value = self.value(*param, text, &operand.span)?;
                Ok(Some(Term::Text(self.scope.parameter(*param).value(value).name().to_owned())))
            }
            (Kind::Term(Term::Param(param)), _) => {
                let parameter = self.scope.parameter(*param);
                let valid = || parameter.values.iter().filter(|value| !value.invalid);
                let is_text =
                    valid().all(|value| value.number().is_none()) && !parameter.has_ranges();
                Ok((is_text && valid().map(Value::name).is_sorted()).then_some(Term::Param(*param)))
            }
            _ => Ok(None),
        }
    }

    pub fn as_number(&mut self, operand: Operand) -> Result<Term, ReadError> {
        let Operand { kind, span } = operand;
        match kind {
            Kind::Term(Term::Param(param)) => {
                let parameter = self.scope.parameter(param);
                let Some(text) = first_text(parameter) else { return Ok(Term::Param(param)) };
                let (name, text) = (&parameter.name, text.name());
                let error = self
                    .cursor
                    .error(span, format!("`{name}` has the value `{text}`, which is not a number"));
                Err(error.help(format!("list the values that you mean, as in `{name}[{text}]`")))
            }
            Kind::Term(term) => Ok(term),
            Kind::Quoted(text) => match Number::parse(&text) {
                Some(number) => Ok(Term::Number(number)),
                None => {
                    let kind = self.named(self.quoted_name(&text, &span)?, span.clone())?;
                    self.as_number(Operand { kind, span })
                }
            },
            Kind::Statement(_) => Err(self.not_a_number(&span)),
        }
    }

    fn not_a_number(&self, span: &Span) -> ReadError {
        let help = "use `count(…)` to add statements up, and `<->` to compare them";
        self.cursor.error(span.clone(), "this is not a number").help(help)
    }

    pub fn refuse_ranges(&self, param: ParamId, span: &Span) -> Result<(), ReadError> {
        let parameter = self.scope.parameter(param);
        let Some(value) = parameter.values.iter().find(|value| value.stands_for_range()) else {
            return Ok(());
        };
        let (name, value) = (&parameter.name, value.name());
        let message = format!("`{value}` stands for a range, and a list names whole values");
        let help = format!("write `{name}[{value}]`, or compare the number, as in `{name} <= 10`");
        Err(self.cursor.error(span.clone(), message).help(help))
    }
}
