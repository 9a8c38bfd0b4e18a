//! Giving a comparison its meaning, and refusing one that could only mislead.

use rustc_hash::FxHashSet;
use tcsat_model::{Comparison, Expr, Number, ParamId, Parameter, Stride, Term, Unit, Value, day};

use super::outline::Target;
use super::statement::{Kind, Operand, Parser};
use crate::quoting::{name_text, plain_text};
use crate::source::Span;
use crate::{ReadError, order};

fn order_help(parameter: &Parameter) -> String {
    let mut values: Vec<_> = order::texts(parameter).into_iter().take(5).map(plain_text).collect();
    if let Some(fifth) = values.get_mut(4) {
        "…".clone_into(fifth);
    }
    format!(
        "declare their order, lowest first: `{}: {}`",
        name_text(&parameter.name),
        values.join(" < ")
    )
}

/// A valid value that arithmetic cannot read.
fn first_text(parameter: &Parameter) -> Option<&Value> {
    let has_ranges = parameter.has_ranges();
    let is_dates = parameter.unit() == Unit::Day;
    let is_number = |value: &Value| {
        let is_named = if is_dates { value.day().is_some() } else { value.number().is_some() };
        (has_ranges && value.expands_to_numbers()) || (is_named && !value.stands_for_range())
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
        match (&left.kind, &right.kind) {
            (&Kind::Output(output), _) => return self.output_compared(output, comparison, right),
            (_, &Kind::Output(output)) => {
                return self.output_compared(output, comparison.mirrored(), left);
            }
            _ => {}
        }
        if let Some(expr) = self.by_declared_order(&left, comparison, &right)? {
            return Ok(expr);
        }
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
            _ => self.compare_quantities(left, comparison, right),
        }
    }

    /// Compares a parameter by `=` or `!=`. They are not each other's negation, because dividing by
    /// zero makes both false.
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
                let subject = Operand { kind: Kind::Term(Term::Param(param)), span: span.clone() };
                self.compare_quantities(subject, comparison, other)
            }
            Kind::Term(Term::Date(_)) => {
                let typed = &self.cursor.text[other.span.clone()];
                Ok(signed(Expr::is(param, self.value(param, typed, &other.span)?)))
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
                let scalars: FxHashSet<_> = parameter.values.iter().map(Value::scalar).collect();
                if !partner.values.iter().any(|value| scalars.contains(&value.scalar())) {
                    let message = format!(
                        "`{}` and `{}` have no value in common",
                        parameter.name, partner.name
                    );
                    let error = self.cursor.error(other.span, message);
                    return Err(error.help("spell their values alike, or list them in the rule"));
                }
                Ok(Expr::compare(Term::Param(param), comparison, Term::Param(second)))
            }
            _ => {
                if parameter.unit() == Unit::Day
                    || matches!(&other.kind, Kind::Term(term) if self.unit_of(term) == Unit::Day)
                {
                    let subject =
                        Operand { kind: Kind::Term(Term::Param(param)), span: span.clone() };
                    return self.compare_quantities(subject, comparison, other);
                }
                if parameter.values.iter().all(|value| value.number().is_none()) {
                    return Err(self.not_a_number(span));
                }
                Ok(Expr::compare(Term::Param(param), comparison, self.as_number(other)?))
            }
        }
    }

    /// Whether an equality reads the number inside a range. Otherwise it is about whole values,
    /// which any solver can take.
    fn reads_inside_ranges(&self, parameter: &Parameter, other: &Kind) -> bool {
        let may_hold = |value, number: Number| {
            let unit = parameter.unit();
            let spans = |stride: &Stride| {
                (unit.number(stride.low)..=unit.number(stride.high)).contains(&number)
            };
            parameter.holds_number(value)
                && (parameter.strides(value).iter().any(spans)
                    || parameter.value(value).number() == Some(number))
        };
        match other {
            Kind::Term(Term::Number(number)) => {
                parameter.has_ranges()
                    && parameter.value_ids().any(|value| may_hold(value, *number))
            }
            Kind::Term(Term::Date(day)) => {
                parameter.has_ranges()
                    && parameter.value_ids().any(|value| may_hold(value, (*day).into()))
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
        match (self.alphabetical(&left), self.alphabetical(&right), &left.kind, &right.kind) {
            (Some(a), Some(b), ..) => Ok(Expr::compare(Term::Param(a), comparison, Term::Param(b))),
            (Some(param), _, _, Kind::Quoted(text)) => {
                let value = self.value(param, text, &right.span)?;
                self.by_position(param, comparison, value, &right.span)
            }
            (_, Some(param), Kind::Quoted(text), _) => {
                let value = self.value(param, text, &left.span)?;
                self.by_position(param, comparison.mirrored(), value, &left.span)
            }
            _ => self.compare_quantities(left, comparison, right),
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
            Kind::Term(_) | Kind::Statement(_) | Kind::Output(_) => Vec::new(),
        };
        match order::doubt(&texts(left), comparison, &texts(right)) {
            Some(doubt) => {
                let help = match (&left.kind, &right.kind) {
                    (Kind::Term(Term::Param(param)), _) | (_, Kind::Term(Term::Param(param))) => {
                        order_help(self.scope.parameter(*param))
                    }
                    _ => order::HELP.to_owned(),
                };
                Err(self.cursor.error(left.span.start..right.span.end, doubt).help(help))
            }
            None => Ok(()),
        }
    }

    /// Text is ordered by code point. `Size < "L"` would mislead where the values are listed in
    /// another order, so it is allowed only where the two orders agree.
    fn alphabetical(&self, operand: &Operand) -> Option<ParamId> {
        let Kind::Term(Term::Param(param)) = operand.kind else { return None };
        let parameter = self.scope.parameter(param);
        let valid = || parameter.values.iter().filter(|value| !value.invalid);
        let is_text = valid().all(|value| value.number().is_none() && value.day().is_none())
            && !parameter.has_ranges();
        (is_text && valid().map(Value::name).is_sorted()).then_some(param)
    }

    pub fn as_number(&mut self, operand: Operand) -> Result<Term, ReadError> {
        let Operand { kind, span } = operand;
        match kind {
            Kind::Term(Term::Param(param)) => {
                let parameter = self.scope.parameter(param);
                self.scope
                    .magnitudes
                    .of_param(param)
                    .map_err(|limit| self.too_long(&span, limit))?;
                let Some(text) = first_text(parameter) else { return Ok(Term::Param(param)) };
                let name = &parameter.name;
                let text = text.name();
                let kind = if parameter.unit() == Unit::Day { "date" } else { "number" };
                let error = self
                    .cursor
                    .error(span, format!("`{name}` has the value `{text}`, which is not a {kind}"));
                Err(error.help(format!(
                    "list the values that you mean, as in `{name}[{text}]`; or {}",
                    order_help(parameter)
                )))
            }
            Kind::Term(term) => Ok(term),
            Kind::Quoted(text) => {
                self.note_places(&text);
                match Number::parse(&text).map(Term::Number).or_else(|| day(&text).map(Term::Date))
                {
                    Some(constant) => Ok(constant),
                    None => {
                        let kind = self.named(self.quoted_name(&text, &span)?, span.clone())?;
                        self.as_number(Operand { kind, span })
                    }
                }
            }
            Kind::Statement(_) => Err(self.not_a_number(&span)),
            Kind::Output(_) => Err(self
                .cursor
                .error(span, "an output cannot be part of arithmetic")
                .help("compare it by itself")),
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
        let name = &parameter.name;
        let value = value.name();
        let message = format!("`{value}` stands for a range, and a list names whole values");
        let help = format!("write `{name}[{value}]`, or compare the number, as in `{name} <= 10`");
        Err(self.cursor.error(span.clone(), message).help(help))
    }
}
