//! The matrix of pairs, packed for the page.

use serde_json::{Value as Json, json};
use tcsat_analysis::survey::{self, PairState};
use tcsat_generator::{Options, Prepared};
use tcsat_model::{Model, Test};
use tcsat_verify::Error;

use crate::wording::Wording;

/// Of one parameter, and in all.
const MOST_VALUES_EACH: usize = 150;
const MOST_VALUES: usize = 3000;
/// A number is written in digits of this base, lowest first. All but the last are raised by it.
const BASE: u32 = 16;
/// The digits that follow it need no escape in JSON or HTML.
const ZERO: u32 = ']' as u32;

pub fn gather(prepared: &Prepared, tests: &[Test], options: &Options) -> Result<Json, Error> {
    let model: &Model = prepared.model();
    let (mut values, mut shown) = (Vec::new(), Vec::new());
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
            PairState::Excluded(reason) => 3 + 2 * reason.map_or(0, |at| at + 1),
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
