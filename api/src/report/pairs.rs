//! The matrix of pairs, packed for the page.

use serde_json::{Value as Json, json};
use tcsat_analysis::survey::{self, PairState};
use tcsat_generator::{Options, Prepared};
use tcsat_model::{Model, Test};
use tcsat_verify::Error;

use crate::wording::Wording;

/// The matrix shows at most this many values of one parameter.
const MOST_VALUES_EACH: usize = 150;
/// The matrix shows at most this many values in all.
const MOST_VALUES: usize = 3000;
/// Each code is a variable-length number, as in LEB128. Its digits of this base come lowest first,
/// and all but the last are raised by the base.
const BASE: u32 = 16;
/// The digits that follow it need no escape in JSON or HTML.
const ZERO: u32 = ']' as u32;

pub fn gather(prepared: &Prepared, tests: &[Test], options: &Options) -> Result<Json, Error> {
    let model: &Model = prepared.model();
    let mut values = Vec::new();
    let mut shown = Vec::new();
    for param in model.param_ids() {
        let count = model.parameter(param).values.len().min(MOST_VALUES_EACH);
        if values.len() + count > MOST_VALUES {
            break;
        }
        values.extend(model.parameter(param).value_ids().take(count).map(|value| (param, value)));
        shown.push(count);
    }
    let pairs = survey::pairs(prepared, &values, tests, options)?;
    let mut states = String::new();
    for state in pairs.states {
        // `matrix.js` reads these codes.
        let mut code = match state {
            PairState::NotRequired => 0,
            PairState::Missing => 1,
            PairState::Covered(test) => 2 + 2 * test,
            PairState::Excluded(reason) => 3 + 2 * reason.map_or(0, |position| position + 1),
        };
        while code >= BASE {
            states.extend(char::from_u32(ZERO + BASE + code % BASE));
            code /= BASE;
        }
        states.extend(char::from_u32(ZERO + code));
    }
    let reasons: Json = pairs.reasons.iter().map(|why| Wording(model).reasons(why)).collect();
    Ok(json!({ "shown": shown, "base": BASE, "zero": ZERO, "states": states, "reasons": reasons }))
}
