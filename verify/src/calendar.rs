//! Refusing a model in which a valid test expects a date that the calendar lacks.

use std::sync::Arc;

use tcsat_encoder::StatementId;
use tcsat_model::Model;
use tcsat_solver::Assumption;

use crate::context::Context;
use crate::error::Error;
use crate::numbers::Numberer;

/// The rules and the assignments may keep such dates away, so the solver has to be asked.
pub fn check(model: &Arc<Model>, context: &Context) -> Result<(), Error> {
    for (output, statement) in model.beyond_calendar() {
        let encoding = match context.encode(model, &[statement]) {
            Err(Error::Encode(_)) => return Err(Error::BeyondCalendar { output, example: None }),
            encoding => encoding?,
        };
        let mut oracle = context.oracle(&encoding);
        let facts = [Assumption::Statement(StatementId::new(0), true)];
        let example = Numberer::new(&encoding, context).example(&mut oracle, &facts)?;
        if example.is_some() {
            return Err(Error::BeyondCalendar { output, example });
        }
    }
    Ok(())
}
