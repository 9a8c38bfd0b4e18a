//! Values of outputs that are read as text, and were most likely meant as numbers.

use tcsat_model::{Assignment, Output, OutputId, quantity};

use super::scope::{Scope, TwoMeanings};
use crate::Source;
use crate::quoting::{name_text, quoted};
use crate::source::Span;

/// Each of `bare_texts` is a value without quotes, with the output that gets it.
pub fn refuse_seeming_formulas(
    source: &Source,
    scope: &mut Scope,
    outputs: &[Output],
    assignments: &[Assignment],
    bare_texts: &[(OutputId, Span)],
) {
    // A saved JSON model has such a text without quotes.
    if scope.two_meanings == TwoMeanings::TakeParameter {
        return;
    }
    let parameters = scope.parameters;
    let is_numeric_parameter = |text: &str| {
        parameters.iter().filter(|parameter| parameter.name == text).any(|parameter| {
            let mut valid = parameter.values.iter().filter(|value| !value.invalid);
            valid.all(|value| value.stands_for_range() || quantity(value.name()).is_some())
        })
    };
    let is_numeric = |text: &String| {
        let word = unbracketed(text);
        quantity(word).is_some() || is_numeric_parameter(word) || reads_only_outputs(text, outputs)
    };
    // An output that may be a word, as one that names the faulty field is, holds text throughout.
    let mut holds_numbers: Vec<bool> =
        outputs.iter().map(|output| output.default.behaviours().iter().all(is_numeric)).collect();
    for (output, value) in assignments.iter().flat_map(|assignment| &assignment.values) {
        holds_numbers[output.index()] &= value.behaviours().iter().all(is_numeric);
    }

    let is_computed_output = |name: &str| {
        outputs.iter().any(|output| output.name == name && output.default.formula().is_some())
    };

    for (output, span) in bare_texts {
        let text = source.text()[span.clone()].trim();
        let word = unbracketed(text);
        let is_arithmetic =
            text.contains(['+', '*']) || text.contains(" - ") || text.contains(" / ");
        let error = if holds_numbers[output.index()] && is_numeric_parameter(word) {
            source
                .error(
                    span.clone(),
                    format!("`{word}` could be this text, or the parameter's number"),
                )
                .help(format!(
                    "write `{} + 0` for the number, or `{}` for the text",
                    name_text(word),
                    quoted(text)
                ))
        } else if (is_arithmetic || is_computed_output(word)) && reads_only_outputs(text, outputs) {
            source.error(span.clone(), "an output cannot be computed from another output").help(
                "repeat that output's arithmetic here, or put this in double quotes if it is text",
            )
        } else {
            continue;
        };
        if !scope.faults.is_full() {
            scope.faults.add(error);
        }
    }
}

fn unbracketed(text: &str) -> &str {
    text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map_or(text, str::trim)
}

/// Whether the text names an output, and is otherwise only numbers and operators.
fn reads_only_outputs(text: &str, outputs: &[Output]) -> bool {
    let mut names: Vec<&str> = outputs.iter().map(|output| output.name.as_str()).collect();
    names.retain(|name| name.contains(char::is_alphabetic) && text.contains(name));
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let rest = names.iter().fold(text.to_owned(), |rest, name| rest.replace(name, " "));
    // `Code404` and `Tier-2` are texts, even beside outputs `Code` and `Tier`.
    let goes_on = |after: &str| after.trim_start_matches('-').starts_with(char::is_numeric);
    let is_whole_word = names.iter().any(|name| !text.split(name).skip(1).any(goes_on));
    is_whole_word && rest.chars().all(|c| c.is_ascii_digit() || " .+-*/%()".contains(c))
}
