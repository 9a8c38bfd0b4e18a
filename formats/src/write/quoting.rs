//! Combinations of values as statements that can be pasted into a model.

use tcsat_model::{Model, ParamId, ValueId};

use super::native::{begins_with_keyword, quoted};

fn is_plain(text: &str) -> bool {
    let has_comment = text.split_whitespace().any(|word| word == "#");
    !text.is_empty()
        && text.trim() == text
        && !has_comment
        && !text.starts_with('~')
        && !text.contains(|c: char| c.is_control() || ",[]\"".contains(c))
}

/// Such as `OS[macOS] and Name["a, b"]`, with quotes only where a rule needs them.
pub fn tuple_text(model: &Model, tuple: &[(ParamId, ValueId)]) -> String {
    // Names are read longest first, so `never A` would swallow the `never` before `A`.
    let is_swallowed = |name: &str| {
        model.parameters.iter().any(|other| {
            other.name.len() > name.len()
                && begins_with_keyword(&other.name)
                && other.name.to_lowercase().ends_with(&name.to_lowercase())
        })
    };
    let test = |&(param, value): &(ParamId, ValueId)| {
        let (name, value) = (&model.parameter(param).name, model.value(param, value).name());
        let is_bare = is_plain(name)
            && name.starts_with(char::is_alphanumeric)
            && !begins_with_keyword(name)
            && !is_swallowed(name);
        let name = if is_bare { name.clone() } else { quoted(name) };
        format!("{name}[{}]", if is_plain(value) { value.to_owned() } else { quoted(value) })
    };
    tuple.iter().map(test).collect::<Vec<_>>().join(" and ")
}
