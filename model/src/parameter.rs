//! Parameters and their values.

use crate::{Expansion, Number, Scalar, day, index_type};

index_type! {
    /// A parameter's position in its model.
    ParamId(u32)
}

index_type! {
    /// A value's position in its parameter.
    ValueId(u16)
}

/// An input of the system under test, with the values that a test can give it.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub values: Vec<Value>,
}

/// One value of a parameter.
#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    name: String,
    /// The name as a number, if it is one.
    number: Option<Number>,
    /// The name in days since 1970, if it is a date.
    day: Option<i64>,
    /// Whether the system should refuse this value. A test holds at most one invalid value.
    pub invalid: bool,
    /// The texts and ranges that a suite shows in place of the name. They make no difference to
    /// coverage.
    pub expansions: Vec<Expansion>,
    /// How often to choose the value where the choice makes no difference to coverage. The default
    /// is 1.
    pub weight: u32,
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

    /// The value's position among the valid values. An invalid one has no order.
    pub fn rank(&self, id: ValueId) -> Scalar<'static> {
        if self.value(id).invalid {
            return Scalar::NotANumber;
        }
        let valid_before = self.values[..id.index()].iter().filter(|value| !value.invalid).count();
        Scalar::Number((valid_before as i64).into())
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

    /// The name as a number, if it is one.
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

    /// The name in days since 1970, if it is a date.
    pub fn day(&self) -> Option<i64> {
        self.day
    }

    /// What a comparison sees of the name.
    pub fn scalar(&self) -> Scalar<'_> {
        self.number.or(self.day.map(Number::from)).map_or(Scalar::Text(&self.name), Scalar::Number)
    }
}
