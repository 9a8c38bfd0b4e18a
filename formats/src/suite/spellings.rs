//! A person's cell stays as it was typed. Reading `TRUE` as `true` is only for matching.

use std::borrow::Cow;
use std::collections::BTreeMap;

use tcsat_model::{Model, OutputId, ParamId, Test};

/// Those cells of one test that are to be written otherwise than the model would write them.
#[derive(Clone, Debug, Default)]
pub struct Spellings {
    pub inputs: BTreeMap<ParamId, String>,
    pub outputs: BTreeMap<OutputId, String>,
}

/// A cell as tables show it: empty where skipped, and with `~` before an invalid value.
pub fn cell_text<'a>(model: &'a Model, test: &'a Test, param: ParamId) -> Cow<'a, str> {
    let text = test.text(model, param).unwrap_or_default();
    if is_invalid(model, test, param) { format!("~{text}").into() } else { text.into() }
}

fn is_invalid(model: &Model, test: &Test, param: ParamId) -> bool {
    test.cells[param.index()].is_some_and(|value| model.value(param, value).invalid)
}

impl Spellings {
    pub const NONE: &Self = &Self { inputs: BTreeMap::new(), outputs: BTreeMap::new() };

    /// The cell as a table shows it.
    pub fn cell<'a>(&'a self, model: &'a Model, test: &'a Test, param: ParamId) -> Cow<'a, str> {
        self.inputs.get(&param).map_or_else(|| cell_text(model, test, param), Cow::from)
    }

    /// The cell for a format that has no padding, and its own ways to mark a skip and an invalid
    /// value.
    pub fn bare<'a>(&'a self, model: &'a Model, test: &'a Test, param: ParamId) -> Option<&'a str> {
        let text = test.text(model, param)?;
        let Some(typed) = self.inputs.get(&param).filter(|_| text == text.trim()) else {
            return Some(text);
        };
        let unmarked = typed.trim().strip_prefix('~').filter(|_| !text.starts_with('~'));
        Some(unmarked.unwrap_or(typed.trim()))
    }

    pub fn expected_outputs<'a>(&'a self, model: &'a Model, test: &Test) -> Vec<Cow<'a, str>> {
        let mut outputs = model.expected_outputs(test);
        for (output, typed) in &self.outputs {
            outputs[output.index()] = typed.into();
        }
        outputs
    }
}
