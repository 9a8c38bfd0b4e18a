//! Lines that stand in the wrong section.

use super::declarations::Declaration;
use super::scope::Scope;
use super::sections::Sections;
use crate::ReadError;
use crate::source::Span;

/// A better message for a line that failed as a rule because it belongs elsewhere.
pub fn among_rules(sections: &Sections, section: &Span, start: usize) -> Option<ReadError> {
    let mut cursor = sections.cursor(&(start..section.end));
    let line = cursor.rest_of_line().trim_end();
    let header = if ["force", "ignore", "strength", "weight", "cost"]
        .iter()
        .any(|keyword| cursor.sees(keyword))
    {
        "[cover]"
    } else if !cursor.sees("rule")
        && line.split_once(':').is_some_and(|(name, _)| !name.contains(['[', '"', '>']))
    {
        "[parameters]"
    } else {
        return None;
    };
    let error = cursor.error(start..start + line.len(), "this is not a rule");
    Some(error.help(format!("put it below a `{header}` line")))
}

/// `never Region[US]` has the shape of a declaration, and must not become a parameter.
pub fn refuse_among_parameters(sections: &Sections, scope: &mut Scope) {
    for declaration in sections.declarations() {
        if let Some(header) = proper_section(sections, declaration, scope) {
            let error = sections.source.error(declaration.span.clone(), "this is not a parameter");
            let help =
                format!("put it below a `{header}` line; if it is a parameter, quote its name");
            scope.faults.add(error.help(help));
            scope.faults.add_unread(&declaration.name);
        }
    }
}

fn proper_section(
    sections: &Sections,
    declaration: &Declaration,
    scope: &Scope,
) -> Option<&'static str> {
    let Declaration { name, bracketed, .. } = declaration;
    let mut cursor = sections.cursor(&declaration.name_span);
    if cursor.sees("\"") {
        return None;
    }
    let text = cursor.text;
    let mut begins_with =
        |words: &[&str]| words.iter().any(|word| name.len() > word.len() && cursor.sees(word));
    let has_operator = name.contains(['=', '<', '>']) || name.contains("skipped(");

    if !bracketed {
        // `strength 3: P, Q, R` and `force Name: P[a]` go on with a parameter.
        let goes_on_with_parameter = declaration.items.iter().any(|(_, span)| {
            let item = &text[span.clone()];
            let after_name =
                scope.longest_match("", item).map(|found| item[found.length..].trim_start());
            after_name.is_some_and(|after| {
                after.is_empty() || after.starts_with(['[', '=', '<', '>', '!'])
            })
        });
        let is_cost = begins_with(&["cost"]) && name.ends_with(|c: char| c.is_ascii_digit());
        if (is_cost || begins_with(&["strength", "force", "weight"])) && goes_on_with_parameter {
            return Some("[cover]");
        }
        if begins_with(&["rule"]) && goes_on_with_parameter {
            return Some("[rules]");
        }
        // In `Time = "10:30"` the colon is inside quotes.
        return (has_operator && name.matches('"').count() % 2 == 1).then_some("[rules]");
    }
    if begins_with(&["force", "ignore"]) {
        return Some("[cover]");
    }
    let repeats_a_name = scope.namesake_count(name) > 1;
    (begins_with(&["never", "if", "not", "let"]) || has_operator || repeats_a_name)
        .then_some("[rules]")
}
