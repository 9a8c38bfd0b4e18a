//! A model that a program puts together: parameters as data, and rules as text or as tables.

use tcsat_formats::{ModelFile, ModelFormat, ReadError, Source};
use tcsat_model::{Expr, Model, Origin, ParamId, Parameter, Rule, RuleKind, Test};
use tcsat_syntax::parse::{parse_rules, shared_text, validate};
use tcsat_syntax::print::by_cases;

use crate::Design;

/// One table may have this many combinations of values.
pub const MOST_TABULATED: usize = 100_000;
/// One table may read this many parameters.
pub const MOST_TABULATED_PARAMETERS: usize = 16;

/// A parameter that a table reads.
#[derive(Clone, Copy, Debug)]
pub struct TableAxis {
    pub param: ParamId,
    /// Whether the table has answers for its being skipped, after those for its values.
    pub has_skip: bool,
}

/// Messages count the lines of the rules in the order given, with one for each table.
pub struct Space {
    parameters: Vec<Parameter>,
    lines: Vec<String>,
    tables: Vec<Table>,
}

struct Table {
    origin: Origin,
    scope: Vec<TableAxis>,
    allowed: Vec<bool>,
}

impl Space {
    pub fn new(parameters: Vec<Parameter>) -> Result<Self, ReadError> {
        for Parameter { name, values, .. } in &parameters {
            if values.is_empty() {
                return Err(ReadError::new(format!("`{name}` has no values")));
            }
            if let Some((_, text, _)) = shared_text(values) {
                return Err(
                    ReadError::new(format!("`{name}` has `{text}` twice")).help("remove one")
                );
            }
        }
        Ok(Self { parameters, lines: Vec::new(), tables: Vec::new() })
    }

    /// Adds one or more lines of the model language, beginning below `[rules]`.
    pub fn add_text(&mut self, text: &str) {
        let source = Source::new("", text);
        self.lines.extend(source.text().split('\n').map(str::to_owned));
    }

    /// `allowed` is asked, once the size is known to be within the limit, for an answer to each
    /// combination of the scope's values, with the last parameter changing fastest.
    pub fn add_table<E: From<ReadError>>(
        &mut self,
        name: &str,
        scope: Vec<TableAxis>,
        allowed: impl FnOnce() -> Result<Vec<bool>, E>,
    ) -> Result<(), E> {
        let size = |axis: &TableAxis| {
            let parameter = self.parameters.get(axis.param.index());
            parameter.map_or(0, |parameter| parameter.values.len() + usize::from(axis.has_skip))
        };
        let count = scope.iter().map(size).fold(1, usize::saturating_mul);
        if count > MOST_TABULATED || scope.len() > MOST_TABULATED_PARAMETERS {
            let message = format!(
                "`{name}` reads {count} combinations of {} parameters, \
                 and the limits are {MOST_TABULATED} and {MOST_TABULATED_PARAMETERS}",
                scope.len(),
            );
            let help = "split it into a function for each condition, which takes only the \
                        parameters that it needs, by name; or write it as text";
            return Err(ReadError::new(message).help(help).into());
        }
        let allowed = allowed()?;
        if allowed.len() != count {
            return Err(ReadError::new(format!("`{name}` needs {count} answers")).into());
        }
        self.lines.push(format!("# {}", name.replace(char::is_control, " ")));
        let origin = Origin { line: self.lines.len(), text: name.to_owned(), ..Origin::default() };
        self.tables.push(Table { origin, scope, allowed });
        Ok(())
    }

    pub fn design(self) -> Result<Design, ReadError> {
        let source = Source::new("rules", &self.lines.join("\n"));
        let mut model = parse_rules(self.parameters, &source)?;
        for Table { mut origin, scope, allowed } in self.tables {
            let mut test = Test::new(vec![None; model.parameters.len()]);
            let forbidden = forbidden_by(&model, &scope, &mut test, &mut allowed.into_iter());
            origin.span = source.line_span(origin.line);
            model.rules.push(Rule { kind: RuleKind::Require(!forbidden), origin });
        }
        model.rules.sort_by_key(|rule| rule.origin.line);
        validate(&model, &source)?;
        Ok(ModelFile::new(model, source, ModelFormat::Json).into())
    }
}

/// The statement that is true where the answer is "not allowed". `test` is only scratch space.
fn forbidden_by(
    model: &Model,
    scope: &[TableAxis],
    test: &mut Test,
    answers: &mut impl Iterator<Item = bool>,
) -> Expr {
    if !scope.iter().any(|axis| axis.has_skip) {
        let params: Vec<ParamId> = scope.iter().map(|axis| axis.param).collect();
        return by_cases(model, &params, test, &mut |_| answers.next() == Some(false));
    }
    let TableAxis { param, has_skip } = scope[0];
    let values = model.parameter(param).value_ids().map(|value| Expr::Is(param, vec![value]));
    let mut cases: Vec<(Vec<Expr>, Expr)> = Vec::new();
    for condition in values.chain(has_skip.then_some(Expr::Skipped(param))) {
        let remainder = forbidden_by(model, &scope[1..], test, answers);
        match cases.iter_mut().find(|(_, other)| *other == remainder) {
            Some((conditions, _)) => conditions.push(condition),
            None => cases.push((vec![condition], remainder)),
        }
    }
    if cases.len() == 1 {
        return cases.remove(0).1;
    }
    let forbidding = cases.into_iter().filter(|(_, remainder)| *remainder != Expr::constant(false));
    Expr::Any(
        forbidding.map(|(conditions, remainder)| Expr::Any(conditions).and(remainder)).collect(),
    )
}
