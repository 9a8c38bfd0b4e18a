//! Small models with a meaning of their own, written from the language reference. They share no
//! code with tcsat, which sees only their text.

use std::fmt::{self, Display};

/// A value's position for each parameter, or `None` where it is skipped.
pub type Cells = Vec<Option<usize>>;

/// Its square has more digits than a machine integer.
const LARGE: &str = "123456789012345678901.0037";

#[derive(Clone, Debug)]
pub enum Statement {
    Is(usize, Vec<usize>),
    Skipped(usize),
    /// The left side's parameters are joined by the operator; the right side is a parameter.
    Versus(Vec<usize>, char, &'static str, usize),
    /// The same against a number.
    Computes(Vec<usize>, char, &'static str, i64),
    /// A product against a number, with each side also multiplied by `LARGE` for each parameter.
    LargeProduct(Vec<usize>, &'static str, i64),
    Count(Vec<Statement>, &'static str, i64),
    Not(Box<Statement>),
    Binary(Box<Statement>, &'static str, Box<Statement>),
}

#[derive(Clone, Debug)]
pub enum Rule {
    Holds(Statement),
    Never(Statement),
    IfElse(Statement, Statement, Statement),
    /// The condition reads only parameters before those that it skips.
    Skip(Statement, Vec<usize>),
}

/// Value `v` of a parameter is the number `v`.
#[derive(Clone, Debug, Default)]
pub struct Spec {
    /// For each parameter, whether each value is invalid.
    pub invalid: Vec<Vec<bool>>,
    pub rules: Vec<Rule>,
    pub strength: usize,
    pub groups: Vec<(usize, Vec<usize>)>,
    pub ignored: Vec<Vec<(usize, Vec<usize>)>>,
    pub forced: Vec<Statement>,
}

fn compare(left: i64, symbol: &str, right: i64) -> bool {
    match symbol {
        "=" => left == right,
        "!=" => left != right,
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        _ => left >= right,
    }
}

/// Compares `params[0] operator params[1] …` with `right`, keeping quotients exact.
fn computed(
    cells: &Cells,
    params: &[usize],
    operator: char,
    symbol: &str,
    right: Option<i64>,
) -> Option<bool> {
    let values =
        params.iter().map(|&param| Some(cells[param]? as i64)).collect::<Option<Vec<_>>>()?;
    let (right, mut numerator, mut denominator) = (right?, values[0], 1);
    for &value in &values[1..] {
        match operator {
            '+' => numerator += value,
            '-' => numerator -= value,
            '*' => numerator *= value,
            _ if value == 0 => return Some(false),
            '/' => denominator *= value,
            _ => numerator %= value,
        }
    }
    Some(compare(numerator, symbol, right * denominator))
}

impl Statement {
    pub fn on(&self, cells: &Cells) -> Option<bool> {
        // In this order, `and` is the minimum and `or` the maximum.
        let level = |statement: &Self| statement.on(cells).map_or(1, |truth| 2 * i32::from(truth));
        match self {
            Self::Is(param, values) => Some(values.contains(&cells[*param]?)),
            Self::Skipped(param) => Some(cells[*param].is_none()),
            Self::Versus(params, operator, symbol, other) => {
                computed(cells, params, *operator, symbol, cells[*other].map(|v| v as i64))
            }
            Self::Computes(params, operator, symbol, number) => {
                computed(cells, params, *operator, symbol, Some(*number))
            }
            Self::LargeProduct(params, symbol, number) => {
                computed(cells, params, '*', symbol, Some(*number))
            }
            Self::Count(parts, symbol, number) => Some(compare(
                parts.iter().filter(|part| part.is_true(cells)).count() as i64,
                symbol,
                *number,
            )),
            Self::Not(inner) => Some(!inner.on(cells)?),
            Self::Binary(left, symbol, right) => {
                let (a, b) = (level(left), level(right));
                let result = match *symbol {
                    "and" => a.min(b),
                    "or" => a.max(b),
                    "->" => (2 - a).max(b),
                    _ => (2 - a).max(b).min((2 - b).max(a)),
                };
                [Some(false), None, Some(true)][result as usize]
            }
        }
    }

    pub fn is_true(&self, cells: &Cells) -> bool {
        self.on(cells) == Some(true)
    }
}

impl Rule {
    pub fn is_broken(&self, cells: &Cells) -> bool {
        match self {
            Self::Holds(statement) => statement.on(cells) == Some(false),
            Self::Never(statement) => statement.is_true(cells),
            Self::IfElse(condition, then, otherwise) => {
                (if condition.is_true(cells) { then } else { otherwise }).on(cells) == Some(false)
            }
            Self::Skip(condition, params) => {
                condition.is_true(cells) && params.iter().any(|&p| cells[p].is_some())
            }
        }
    }

    pub fn skips(&self, param: usize, cells: &Cells) -> bool {
        matches!(self, Self::Skip(condition, params) if params.contains(&param) && condition.is_true(cells))
    }
}

fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

fn names(params: &[usize], separator: &str) -> String {
    joined(params.iter().map(|param| format!("P{param}")), separator)
}

impl Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Is(param, values) => write!(f, "P{param}[{}]", joined(values, ", ")),
            Self::Skipped(param) => write!(f, "skipped(P{param})"),
            Self::Versus(params, operator, symbol, other) => {
                write!(f, "{} {symbol} P{other}", names(params, &format!(" {operator} ")))
            }
            Self::Computes(params, operator, symbol, number) => {
                write!(f, "{} {symbol} {number}", names(params, &format!(" {operator} ")))
            }
            Self::LargeProduct(params, symbol, number) => {
                let factors = format!(" * {LARGE}").repeat(params.len());
                write!(f, "{}{factors} {symbol} {number}{factors}", names(params, " * "))
            }
            Self::Count(parts, symbol, number) => {
                write!(f, "count({}) {symbol} {number}", joined(parts, ", "))
            }
            Self::Not(inner) => write!(f, "not {inner}"),
            Self::Binary(left, symbol, right) => write!(f, "({left} {symbol} {right})"),
        }
    }
}

impl Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (param, values) in self.invalid.iter().enumerate() {
            let value = |(number, &invalid): (usize, &bool)| {
                format!("{}{number}", if invalid { "~" } else { "" })
            };
            writeln!(f, "P{param}: {}", joined(values.iter().enumerate().map(value), ", "))?;
        }
        writeln!(f, "[rules]")?;
        for rule in &self.rules {
            match rule {
                Rule::Holds(statement) => writeln!(f, "{statement}"),
                Rule::Never(statement) => writeln!(f, "never {statement}"),
                Rule::IfElse(condition, then, otherwise) => {
                    writeln!(f, "if {condition} then {then} else {otherwise}")
                }
                Rule::Skip(condition, params) => {
                    writeln!(f, "{condition} >> {}", names(params, ", "))
                }
            }?;
        }
        writeln!(f, "[cover]\nstrength {}", self.strength)?;
        for (strength, params) in &self.groups {
            writeln!(f, "strength {strength}: {}", names(params, ", "))?;
        }
        for combination in &self.ignored {
            let tests =
                combination.iter().map(|(param, values)| Statement::Is(*param, values.clone()));
            writeln!(f, "ignore {}", joined(tests, " and "))?;
        }
        self.forced.iter().try_for_each(|statement| writeln!(f, "force {statement}"))
    }
}
