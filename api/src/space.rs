//! A model that a program puts together: parameters as data, and rules as text or as tables.

use tcsat_formats::{ModelFile, ModelFormat, ReadError, Source};
use tcsat_model::{Origin, ParamId, Parameter, Rule, RuleKind, Test};
use tcsat_syntax::parse::{parse_rules, shared_text, validate};
use tcsat_syntax::print::by_cases;

use crate::Design;

/// Combinations of values in one table.
pub const MOST_TABULATED: usize = 100_000;

/// Messages count the lines of the rules in the order given, with one for each table.
pub struct Space {
    parameters: Vec<Parameter>,
    lines: Vec<String>,
    tables: Vec<Table>,
}

struct Table {
    origin: Origin,
    scope: Vec<ParamId>,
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

    /// One or more lines of the model language, beginning below `[rules]`.
    pub fn add_text(&mut self, text: &str) {
        let source = Source::new("", text);
        self.lines.extend(source.text().split('\n').map(str::to_owned));
    }

    /// `allowed` is asked, once the size is known to be within the limit, for an answer to each
    /// combination of the scope's values, with the last parameter changing fastest.
    pub fn add_table<E: From<ReadError>>(
        &mut self,
        name: &str,
        scope: Vec<ParamId>,
        allowed: impl FnOnce() -> Result<Vec<bool>, E>,
    ) -> Result<(), E> {
        let sizes = scope
            .iter()
            .map(|param| self.parameters.get(param.index()).map_or(0, |own| own.values.len()));
        let count = sizes.fold(1, usize::saturating_mul);
        if count > MOST_TABULATED || scope.len() > MOST_TABULATED.ilog2() as usize {
            let message = format!(
                "`{name}` reads {count} combinations of {} parameters, and the limits are {MOST_TABULATED} and {}",
                scope.len(),
                MOST_TABULATED.ilog2()
            );
            return Err(ReadError::new(message).help("split it, or write it as text").into());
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
            let (mut test, mut answers) =
                (Test::new(vec![None; model.parameters.len()]), allowed.into_iter());
            let forbidden =
                by_cases(&model, &scope, &mut test, &mut |_| answers.next() == Some(false));
            origin.span = source.line_span(origin.line);
            model.rules.push(Rule { kind: RuleKind::Require(!forbidden), origin });
        }
        model.rules.sort_by_key(|rule| rule.origin.line);
        validate(&model, &source)?;
        Ok(ModelFile::new(model, source, ModelFormat::Json).into())
    }
}
