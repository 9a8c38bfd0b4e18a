//! Models as JSON. Parameters are data; statements are text in the model language.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tcsat_model::{Expansion, Model, Parameter, Unit, Value};
use tcsat_syntax::cursor::comment_start;
use tcsat_syntax::print::{Comments, Sections, expansion_text};

use crate::source::Span;
use crate::{ReadError, Source, quota};

const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, bound(deserialize = "P: Deserialize<'de>, L: Deserialize<'de>"))]
struct Document<P, L> {
    version: u64,
    parameters: Vec<P>,
    #[serde(default = "Vec::new")]
    rules: Vec<L>,
    #[serde(default = "Vec::new")]
    outputs: Vec<L>,
    #[serde(default = "Vec::new")]
    cover: Vec<L>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    steps: Vec<L>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonParameter<V> {
    name: String,
    values: Vec<V>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct JsonValue {
    name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    invalid: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    expansions: Vec<JsonExpansion>,
}

#[derive(Serialize, Deserialize)]
#[serde(
    untagged,
    expecting = "expected text, or an object with `low`, `high` and `step`, or with `range`"
)]
enum JsonExpansion {
    Text(String),
    Range {
        low: i64,
        high: i64,
        step: i64,
    },
    /// A range of decimals, dates or numbers with leading zeros, as the model language writes it.
    Written {
        range: String,
    },
}

/// Reads a slice of the source, so that an error points into the whole.
pub fn parse_part<'a, T: Deserialize<'a>>(
    source: &Source,
    part: &'a str,
    what: &str,
) -> Result<T, ReadError> {
    serde_json::from_str(part).map_err(|fault| {
        let line_start: usize =
            part.split_inclusive('\n').take(fault.line().saturating_sub(1)).map(str::len).sum();
        let offset = source.span_of(part).start
            + (line_start + fault.column().saturating_sub(1)).min(part.len());
        let message = fault.to_string();
        let message = message.rsplit_once(" at line ").map_or(&message[..], |(start, _)| start);
        source.error(offset..offset, format!("this is not {what} in JSON: {message}"))
    })
}

/// Checks the version before anything else, so that a newer layout is not reported as a broken one.
pub fn check_version(source: &Source, what: &str, known: u64) -> Result<(), ReadError> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    match parse_part::<Versioned>(source, source.text(), what)?.version {
        version if version == known => Ok(()),
        version => Err(source
            .file_error(format!("version {version} of this format is unknown"))
            .help("use a newer tcsat")),
    }
}

pub fn parse(source: &Source) -> Result<Model, ReadError> {
    parse_document(source)
        .map_err(|error| error.or_help("`tcsat convert MODEL -o model.json` shows the layout"))
}

fn parse_document(source: &Source) -> Result<Model, ReadError> {
    check_version(source, "a model", VERSION)?;
    let document: Document<&RawValue, &RawValue> = parse_part(source, source.text(), "a model")?;
    let mut parameters = Vec::new();
    let mut names = FxHashSet::default();
    for raw in document.parameters {
        let parameter = parameter(source, raw.get())?;
        if !names.insert(parameter.name.clone()) {
            let error =
                source.error_at(raw.get(), format!("`{}` is declared twice", parameter.name));
            return Err(error.help("rename one"));
        }
        parameters.push(parameter);
    }

    // The statements are read as a text of their own, one a line, and then pointed back at the file.
    let mut text = String::new();
    let mut spans = Vec::new();
    for (header, lines) in [
        ("[rules]", document.rules),
        ("[outputs]", document.outputs),
        ("[cover]", document.cover),
        ("[steps]", document.steps),
    ] {
        text += &format!("{header}\n");
        spans.push(spans.last().cloned().unwrap_or(0..0));
        for raw in lines {
            let statement: String = parse_part(source, raw.get(), "a statement")?;
            text += &statement.replace(['\r', '\n'], " ");
            text.push('\n');
            spans.push(source.span_of(raw.get()));
        }
    }
    let span_of_line = |line: usize| spans[(line - 1).min(spans.len() - 1)].clone();
    let placed = |error: ReadError| match error.line() {
        Some(line) => source.place(error, span_of_line(line)),
        None => error,
    };
    let statements = Source::new(source.name(), &text);
    let mut model = tcsat_syntax::parse::parse_saved_rules(parameters, &statements)
        .map_err(|error| error.map(placed))?;
    let assignments = model.assignments.iter_mut().map(|assignment| &mut assignment.origin);
    let forced = model.cover.forced.iter_mut().map(|forced| &mut forced.origin);
    let costs = model.cover.costs.iter_mut().map(|cost| &mut cost.origin);
    let rules = model.rules.iter_mut().map(|rule| &mut rule.origin);
    for origin in rules.chain(assignments).chain(forced).chain(costs) {
        origin.span = span_of_line(origin.line);
        origin.line = source.line_of(origin.span.start);
    }
    Ok(model)
}

/// The statements that are comments, or end in one.
pub fn comments(source: &Source) -> Vec<(Span, String)> {
    let read = parse_part::<Document<&RawValue, &RawValue>>(source, source.text(), "a model");
    let Ok(Document { rules, outputs, cover, steps, .. }) = read else { return Vec::new() };
    let comment = |raw: &RawValue| {
        let line: String = serde_json::from_str(raw.get()).ok()?;
        let text = line[comment_start(&line)?..].trim_start().trim_start_matches('#');
        Some((source.span_of(raw.get()), text.to_owned()))
    };
    [rules, outputs, cover, steps].concat().into_iter().filter_map(comment).collect()
}

fn parameter(source: &Source, text: &str) -> Result<Parameter, ReadError> {
    let JsonParameter::<&RawValue> { name, values: raws } =
        parse_part(source, text, "a parameter")?;
    let failed = |message| source.error_at(text, message);
    let values: Vec<Value> =
        raws.iter().map(|raw| value(source, raw.get())).collect::<Result<_, _>>()?;
    let texts = values.iter().map(|value| value.expansions.len().max(1) as u128).sum();
    quota::values_in_parameter(texts).map_err(failed)?;
    if values.is_empty() {
        return Err(failed(format!("`{name}` has no values")));
    }
    match tcsat_syntax::parse::shared_text(&values) {
        Some((position, shared, _)) => Err(source
            .error_at(raws[position].get(), format!("`{name}` has `{shared}` twice"))
            .help("remove one")),
        None => Ok(Parameter { name, values }),
    }
}

fn value(source: &Source, text: &str) -> Result<Value, ReadError> {
    if text.starts_with('"') {
        return Ok(Value::new(parse_part::<String>(source, text, "a value")?));
    }
    // Numbers, `true`, `false` and `null` stay as typed.
    if !text.starts_with(['{', '[']) {
        return Ok(Value::new(text));
    }
    let JsonValue { name, invalid, expansions } = parse_part(source, text, "a value")?;
    let mut value = Value::new(name).invalid_if(invalid);
    for expansion in expansions {
        value.expansions.push(match expansion {
            JsonExpansion::Text(text) => Expansion::Text(text),
            JsonExpansion::Written { range } => tcsat_syntax::parse::range(&range)
                .map_err(|message| source.error_at(text, message))?,
            JsonExpansion::Range { low, high, step } => {
                Expansion::range(low, high, step, Unit::WHOLE).ok_or_else(|| {
                    source.error_at(text, "a range runs upwards, with a step of at least 1")
                })?
            }
        });
    }
    Ok(value)
}

pub fn write(model: &Model, comments: &Comments) -> String {
    let expansion = |expansion: &Expansion| match *expansion {
        Expansion::Text(ref text) => JsonExpansion::Text(text.clone()),
        Expansion::Range { low, high, step, unit: Unit::WHOLE, width: 0 } => {
            JsonExpansion::Range { low, high, step }
        }
        Expansion::Range { .. } => JsonExpansion::Written { range: expansion_text(expansion) },
    };
    let value = |value: &Value| match (value.invalid, &value.expansions[..]) {
        (false, []) => serde_json::json!(value.name()),
        (invalid, expansions) => {
            serde_json::json!(JsonValue {
                name: value.name().to_owned(),
                invalid,
                expansions: expansions.iter().map(expansion).collect()
            })
        }
    };
    let parameter = |parameter: &Parameter| JsonParameter {
        name: parameter.name.clone(),
        values: parameter.values.iter().map(value).collect(),
    };
    let Sections { rules, outputs, cover, steps } = Sections::commented(model, comments);
    let document = Document {
        version: VERSION,
        parameters: model.parameters.iter().map(parameter).collect(),
        rules,
        outputs,
        cover,
        steps,
    };
    format!("{:#}\n", serde_json::json!(document))
}
