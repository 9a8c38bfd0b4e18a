//! What a test command and a reviewer are told, and what they answer. `docs/running.md` has it all.

use std::collections::{BTreeMap, HashSet};

use serde_json::value::RawValue;
use serde_json::{Value as Json, json};
use tcsat_formats::suite::reads_as;
use tcsat_model::{Model, Number, OutputId, Step};

use crate::{Anomaly, Ending, Fact, Finished, Judge, Judged, Observation, StepReport, Trouble};

type Object<'a> = BTreeMap<String, &'a RawValue>;

/// A shell has these statuses for a program that it could not start, or that a signal ended.
const FIRST_STATUS_OF_A_CRASH: i32 = 126;

/// The environment variable of each parameter, such as `TCSAT_VALUE_SCREEN_SIZE`. A name that is
/// taken gets a number.
pub fn variable_names(model: &Model) -> Vec<String> {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' };
    let mut names = Vec::new();
    let mut taken = HashSet::new();
    for parameter in &model.parameters {
        let stem = format!("TCSAT_VALUE_{}", parameter.name.chars().map(plain).collect::<String>());
        let mut name = stem.clone();
        let mut number = 1;
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        names.push(name);
    }
    names
}

/// What the command is told for the step after those that were `observed`.
pub fn request(model: &Model, step: &Step, judged: &Judged, observed: &Observation) -> Json {
    let values: Json = model
        .param_ids()
        .map(|param| (model.parameter(param).name.as_str(), judged.text(model, param)))
        .collect();
    let invalid =
        model.invalid_parameter(&judged.taken.to_test()).map(|param| &model.parameter(param).name);
    let earlier: Json = observed
        .steps
        .iter()
        .flat_map(|step| &step.outputs)
        .map(|(name, text)| (name.as_str(), text.as_str()))
        .collect();
    json!({
        "test": judged.id,
        "step": step.name,
        "values": values,
        "invalid": invalid,
        "observed": earlier,
    })
}

/// One line of JSON in ASCII, which a program reads rightly whatever its encoding.
pub fn line(message: &Json) -> String {
    let mut line = String::new();
    for character in message.to_string().chars() {
        if character.is_ascii() {
            line.push(character);
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                line += &format!("\\u{unit:04x}");
            }
        }
    }
    line + "\n"
}

/// The whole text or else, below lines of logging, the last line that is an object.
pub fn json_object<'a, T: serde::Deserialize<'a>>(text: &'a str) -> Result<T, serde_json::Error> {
    // Any line may begin with a byte-order mark, where the output of several programs is joined.
    let unmarked = |text: &'a str| text.trim_start_matches('\u{feff}');
    let text = unmarked(text);
    let last_line = text.lines().map(unmarked).rfind(|line| line.starts_with('{'));
    serde_json::from_str(text).or_else(|error| last_line.map_or(Err(error), serde_json::from_str))
}

/// Numbers and truth values stay as they were typed.
fn text_of(raw: &RawValue) -> String {
    serde_json::from_str::<Option<String>>(raw.get())
        .map_or_else(|_| raw.get().to_owned(), Option::unwrap_or_default)
}

pub fn report(judge: &Judge, step: &Step, judged: &Judged, finished: &Finished) -> StepReport {
    let mut report = StepReport {
        seconds: Some((finished.time.as_secs_f64() * 1e3).round() / 1e3),
        ..StepReport::default()
    };
    let Ending::Exited(code) = finished.ending else {
        return StepReport { trouble: Some(Trouble::Unreadable(finished.describe())), ..report };
    };
    let read = match json_object::<Object>(&finished.stdout) {
        Ok(object) => read_object(judge, step, judged, &object, &mut report),
        Err(_) if step.outputs.is_empty() => Ok(()),
        Err(_) => Err("no JSON object on stdout".to_owned()),
    };
    report.trouble = match read {
        Err(why) if code == 0 => Some(Trouble::Unreadable(why)),
        Err(why) => Some(Trouble::Unreadable(format!("{why}; {}", finished.describe()))),
        Ok(()) if code != 0 && step.outputs.is_empty() => {
            Some(Trouble::Failed(finished.describe()))
        }
        Ok(()) if has_crashed(code, &finished.stderr) => {
            Some(Trouble::Crashed(finished.describe()))
        }
        Ok(()) => None,
    };
    report
}

/// A command may hand on the status of a system that refused its input. A crash shows in a status
/// that no program chooses, or in the last words of an exception.
fn has_crashed(code: i32, stderr: &str) -> bool {
    code != 0 && (!(1..FIRST_STATUS_OF_A_CRASH).contains(&code) || !stderr.trim().is_empty())
}

/// A JSON number has no spelling, so it stands for the one behaviour that is that number. A code
/// such as `007` is none.
fn behaviour_of_number<'m>(judge: &Judge<'m>, output: OutputId, number: &str) -> Option<&'m str> {
    let is_code =
        |text: &str| text.strip_prefix('0').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let mut behaviours = judge.model.known_behaviours(output);
    behaviours
        .retain(|text| Number::parse(text).is_some() && !is_code(text) && reads_as(number, text));
    if let [only] = behaviours[..] { Some(only) } else { None }
}

fn read_object(
    judge: &Judge,
    step: &Step,
    judged: &Judged,
    object: &Object,
    report: &mut StepReport,
) -> Result<(), String> {
    let model = judge.model;
    let is_column = |name: &str| {
        judge.param_named(name).is_some() || model.outputs.iter().any(|output| output.name == name)
    };
    let section = |name: &str| {
        object.get(name).and_then(|raw| serde_json::from_str::<Object>(raw.get()).ok())
    };
    let values = section("values");
    let outputs = section("outputs");
    // A misspelt name would hide a change.
    if let Some(name) =
        values.iter().chain(&outputs).flat_map(Object::keys).find(|name| !is_column(name))
    {
        return Err(format!("it names `{name}`, which is not in the model"));
    }
    // Without those two, the object may name parameters and outputs itself.
    let entries: Vec<_> = match (&values, &outputs) {
        (None, None) => object.iter().collect(),
        _ => values.iter().chain(&outputs).flatten().collect(),
    };
    for (name, raw) in entries {
        let text = text_of(raw);
        let is_text = raw.get().starts_with('"');
        if let Some(param) = judge.param_named(name) {
            let nearest = judge.nearest(param, &text).map(|(_, spelling)| spelling);
            let taken =
                nearest.filter(|spelling| !is_text && reads_as(&text, spelling)).unwrap_or(text);
            if taken != judged.text(model, param).unwrap_or_default() {
                report.changed.insert(name.clone(), taken);
            }
        } else if let Some(output) = model.output_named(name).filter(|id| step.outputs.contains(id))
        {
            let behaviour = (!is_text).then(|| behaviour_of_number(judge, output, &text)).flatten();
            report.outputs.insert(name.clone(), behaviour.map_or(text, str::to_owned));
        }
    }
    match step.outputs.first() {
        Some(&output) if report.outputs.is_empty() => {
            Err(format!("it has no output `{}`", model.output(output).name))
        }
        _ => Ok(()),
    }
}

impl Anomaly {
    pub fn json(&self) -> Json {
        let mut json = match &self.fact {
            Fact::Changed { parameter, given, taken, is_in_model } => json!({
                "parameter": parameter,
                "given": given,
                "taken": taken,
                "in_model": is_in_model,
            }),
            Fact::Output { output, expected, observed, .. } => {
                json!({ "output": output, "expected": expected, "observed": observed })
            }
            Fact::Trouble(_) | Fact::NoResult => json!({}),
        };
        json["id"] = self.id.as_str().into();
        json["kind"] = self.fact.kind().name().into();
        json["message"] = self.fact.message().into();
        if let Some(cause) = &self.consequence_of {
            json["consequence_of"] = cause.as_str().into();
        }
        json
    }
}
