//! Parameters and their values.

use crate::{Arithmetic, Exact, Expansion, Number, day, index_type};

index_type! {
    /// A parameter's position in its model.
    ParamId(u32)
}

index_type! {
    /// A value's position in its parameter.
    ValueId(u16)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    name: String,
    number: Option<Number>,
    day: Option<i64>,
    /// A test holds at most one invalid value.
    pub invalid: bool,
    /// What output shows in place of the name. Rules and coverage never see these.
    pub expansions: Vec<Expansion>,
    /// How often to choose it where the choice makes no difference to coverage. The default is 1.
    pub weight: u32,
}

/// What a comparison sees of a value or, with [`Exact`] numbers, of a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar<'a, N = Number> {
    Number(N),
    Text(&'a str),
    /// The result of arithmetic on text. It differs from everything, and has no order.
    NotANumber,
}

impl<'a> Scalar<'a> {
    #[inline]
    pub fn exact(self) -> Scalar<'a, Exact> {
        match self {
            Self::Number(number) => Scalar::Number(number.into()),
            Self::Text(text) => Scalar::Text(text),
            Self::NotANumber => Scalar::NotANumber,
        }
    }
}

impl Scalar<'_, Exact> {
    /// `None` for a division by zero.
    #[inline]
    pub fn apply(&self, operator: Arithmetic, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Number(left), Self::Number(right)) => {
                left.apply(operator, right).map(Self::Number)
            }
            (_, Self::Number(right)) if operator.divides() && right.is_zero() => None,
            _ => Some(Self::NotANumber),
        }
    }
}

impl Parameter {
    pub fn new(
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self::of_values(name.into(), values.into_iter().map(Value::new).collect())
    }

    pub fn of_values(name: String, values: Vec<Value>) -> Self {
        Self { name, values }
    }

    pub fn value(&self, id: ValueId) -> &Value {
        &self.values[id.index()]
    }

    pub fn value_ids(&self) -> impl Iterator<Item = ValueId> + use<> {
        (0..self.values.len()).map(ValueId::new)
    }

    /// Its position among the valid values. An invalid one has no order.
    pub fn rank(&self, id: ValueId) -> Scalar<'static> {
        match self.value(id).invalid {
            true => Scalar::NotANumber,
            false => Scalar::Number(
                (self.values[..id.index()].iter().filter(|value| !value.invalid).count() as i64)
                    .into(),
            ),
        }
    }

    pub fn values_where(&self, test: impl Fn(&Value) -> bool) -> Vec<ValueId> {
        self.value_ids().filter(|&id| test(self.value(id))).collect()
    }
}

impl Value {
    pub fn new(name: impl Into<String>) -> Self {
        let name = name.into();
        Self {
            number: Number::parse(&name),
            day: day(&name),
            name,
            invalid: false,
            expansions: Vec::new(),
            weight: 1,
        }
    }

    pub fn invalid_if(self, invalid: bool) -> Self {
        Self { invalid, ..self }
    }

    /// The name as typed, without the mark of an invalid value.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn number(&self) -> Option<Number> {
        self.number
    }

    /// Whether a cell may hold this text for the value: its name, an expansion, or a number inside.
    pub fn is_shown_by(&self, text: &str) -> bool {
        let shows = |expansion: &Expansion| match expansion {
            Expansion::Text(shown) => shown == text,
            Expansion::Range { .. } => expansion.holds(text),
        };
        self.name == text || self.expansions.iter().any(shows)
    }

    /// Where its name is a date.
    pub fn day(&self) -> Option<i64> {
        self.day
    }

    pub fn scalar(&self) -> Scalar<'_> {
        self.number.or(self.day.map(Number::from)).map_or(Scalar::Text(&self.name), Scalar::Number)
    }
}
