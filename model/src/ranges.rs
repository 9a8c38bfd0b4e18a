//! Statements that read the number inside a value that stands for a range.

use crate::{
    Cells, Expansion, Expr, Model, Node, OutputId, ParamId, Parameter, Stride, Term, Test, Unit,
    Value, ValueId,
};

impl Value {
    /// The unit of what a comparison reads of this value. `has_ranges` is about its parameter.
    fn unit(&self, has_ranges: bool) -> Option<Unit> {
        if has_ranges && self.expands_to_numbers() {
            self.expansions.iter().filter_map(Expansion::unit).max()
        } else {
            Unit::of_text(self.name())
        }
    }

    pub fn stands_for_range(&self) -> bool {
        self.expansions.iter().any(|expansion| matches!(expansion, Expansion::Range { .. }))
    }

    /// Whether it has expansions, and all of them are decimals or dates.
    pub fn expands_to_numbers(&self) -> bool {
        !self.expansions.is_empty()
            && self.expansions.iter().all(|expansion| expansion.unit().is_some())
    }
}

impl Parameter {
    pub fn has_ranges(&self) -> bool {
        self.values.iter().any(Value::stands_for_range)
    }

    /// Whether a comparison reads the number inside this value, not its name.
    pub fn holds_number(&self, value: ValueId) -> bool {
        self.value(value).expands_to_numbers() && self.has_ranges()
    }

    /// The finest unit that the parameter's numbers need. Its first range decides between decimals
    /// and dates. If it has none, its first valid value does.
    pub fn unit(&self) -> Unit {
        let has_ranges = self.has_ranges();
        let deciding = self
            .values
            .iter()
            .find(|value| if has_ranges { value.stands_for_range() } else { !value.invalid });
        if deciding.is_some_and(|value| value.unit(has_ranges) == Some(Unit::Day)) {
            return Unit::Day;
        }
        let units = self.values.iter().filter_map(|value| value.unit(has_ranges));
        units.filter(|&unit| unit != Unit::Day).max().unwrap_or(Unit::WHOLE)
    }

    /// Finds a value with a range that does not fit the parameter's unit, because it has dates
    /// among numbers or too many digits.
    pub fn misfit(&self) -> Option<ValueId> {
        let unit = self.has_ranges().then(|| self.unit())?;
        let is_misfit = |expansion: &Expansion| {
            matches!(expansion, Expansion::Range { .. }) && expansion.stride(unit).is_none()
        };
        self.value_ids().find(|&value| self.value(value).expansions.iter().any(is_misfit))
    }

    /// Writes a number inside this value as a suite shows it.
    pub fn text_of(&self, value: ValueId, ticks: i64) -> String {
        let unit = self.unit();
        let shown = |expansion: &Expansion| match expansion {
            Expansion::Text(text) => expansion.stride(unit)?.contains(ticks).then(|| text.clone()),
            Expansion::Range { .. } => expansion.text_of(unit.number(ticks), unit == Unit::Day),
        };
        self.value(value).expansions.iter().find_map(shown).unwrap_or_else(|| unit.text(ticks))
    }

    /// Writes a number as a suite shows it, in whichever value holds it.
    pub fn text_of_ticks(&self, ticks: i64) -> String {
        let holds =
            |&value: &ValueId| self.strides(value).iter().any(|stride| stride.contains(ticks));
        match self.value_ids().find(holds) {
            Some(value) => self.text_of(value, ticks),
            None => self.unit().text(ticks),
        }
    }

    /// The ticks that a comparison can read inside this value. There are none where it reads the
    /// name.
    pub fn strides(&self, value: ValueId) -> Vec<Stride> {
        if !self.holds_number(value) {
            return Vec::new();
        }
        let unit = self.unit();
        self.value(value).expansions.iter().filter_map(|expansion| expansion.stride(unit)).collect()
    }
}

impl Test {
    /// Whether the cell gives only the name of a range.
    pub fn lacks_number(&self, model: &Model, param: ParamId) -> bool {
        self.cell(param).is_some_and(|value| model.parameter(param).holds_number(value))
            && self.number_inside(model, param).is_none()
    }

    /// The ticks that the cell gives for a range, unless it gives only the range's name.
    pub fn number_inside(&self, model: &Model, param: ParamId) -> Option<i64> {
        let number = self.number(param)?;
        let parameter = model.parameter(param);
        let strides = parameter.strides(self.cell(param)?);
        let ticks = parameter.unit().ticks(number)?;
        strides.iter().any(|stride| stride.contains(ticks)).then_some(ticks)
    }
}

impl Model {
    /// The parameters with ranges that the statement reads as numbers, in model order.
    pub fn numbers_read(&self, expr: &Expr) -> Vec<ParamId> {
        let mut read = Vec::new();
        expr.walk(&mut |node, _| {
            if let Node::Term(Term::Param(param)) = node {
                read.push(*param);
            }
        });
        read.sort_unstable();
        read.dedup();
        read.retain(|&param| self.parameter(param).has_ranges());
        read
    }

    pub fn reads_numbers(&self, expr: &Expr) -> bool {
        !self.numbers_read(expr).is_empty()
    }

    /// The parameters whose numbers an expected output depends on, in model order.
    pub fn numbers_in_outputs(&self) -> Vec<ParamId> {
        let mut read: Vec<ParamId> =
            self.output_ids().flat_map(|output| self.numbers_in_output(output)).collect();
        read.sort_unstable();
        read.dedup();
        read
    }

    /// The parameters whose numbers this output depends on, in any order and perhaps repeated.
    pub fn numbers_in_output(&self, output: OutputId) -> Vec<ParamId> {
        let assignments =
            self.assignments.iter().filter(|assignment| assignment.value_of(output).is_some());
        let computed = self
            .possible_expectations(output)
            .filter_map(|expected| expected.formula())
            .map(|formula| formula.is_defined());
        let in_conditions =
            assignments.flat_map(|assignment| self.numbers_read(&assignment.condition));
        in_conditions.chain(computed.flat_map(|expr| self.numbers_read(&expr))).collect()
    }

    /// For each parameter, whether some rule reads its numbers.
    pub fn numbers_in_rules(&self) -> Vec<bool> {
        let mut is_read = vec![false; self.parameters.len()];
        for param in self.rules.iter().flat_map(|rule| self.numbers_read(rule.expr())) {
            is_read[param.index()] = true;
        }
        is_read
    }
}
