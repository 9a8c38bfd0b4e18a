//! Rules that are added for one run.

use tcsat_analysis::check::{Possibility, explain};
use tcsat_formats::{Source, parse_statement};
use tcsat_model::{Origin, Rule, RuleKind};

use crate::wording::quoted;
use crate::{Design, Error, Options};

const NAME: &str = "--where";

impl Design {
    /// With these statements as further rules. The `force` lines that only they forbid are left out,
    /// and named in `notes`.
    pub fn narrowed(
        &self,
        statements: &[String],
        options: &Options,
        notes: &mut Vec<String>,
    ) -> Result<Self, Error> {
        if statements.is_empty() {
            return Ok(self.clone());
        }
        let mut file = self.file().clone();
        for text in statements {
            let statement = parse_statement(self.model(), &Source::new(NAME, text))?;
            let origin = Origin {
                text: text.trim().to_owned(),
                name: Some(NAME.to_owned()),
                ..Origin::default()
            };
            file.model.rules.push(Rule { kind: RuleKind::Require(statement), origin });
        }
        let narrowed = Self::from(file.clone());
        file.model.cover.forced.clear();
        for forced in &self.model().cover.forced {
            let is_possible = |design: &Self| {
                let possibility = explain(&design.prepared, &forced.statement, options);
                Ok::<_, Error>(matches!(
                    possibility.map_err(|error| design.failure(error))?,
                    Possibility::Example(_)
                ))
            };
            match is_possible(&narrowed)? || !is_possible(self)? {
                true => file.model.cover.forced.push(forced.clone()),
                false => notes.push(format!(
                    "note: `{NAME}` rules out {}",
                    quoted(&forced.origin, &forced.origin.text)
                )),
            }
        }
        Ok(file.into())
    }

    pub(crate) fn is_narrowed(&self) -> bool {
        self.model()
            .rules
            .last()
            .is_some_and(|rule| rule.origin.line == 0 && rule.origin.name.as_deref() == Some(NAME))
    }
}
