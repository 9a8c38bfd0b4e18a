//! PICT ignores letter case when it compares two parameters, and no format that it converts to does.
//!
//! The converted rule is right for today's values, but not for a `linux` that is added beside a `Linux`.

use tcsat_model::{Expr, Model, Node, Term};
use tcsat_syntax::parse::StatementReader;
use tcsat_syntax::print::{Comments, Place};

use super::constraints::is_numeric;
use crate::Source;

const CAVEAT: &str =
    "Unlike PICT, this minds letter case, so spell a new value alike on both sides.";

/// Warns at each rule of a PICT model whose wording compares the texts of two parameters.
pub fn add_caveats(model: &Model, comments: &mut Comments) {
    let mut reader = StatementReader::new(model, |_| false);
    for (position, rule) in model.rules.iter().enumerate() {
        let Some(wording) = &rule.origin.wording else { continue };
        let statement = reader.statement(&Source::new("wording", wording));
        if statement.is_ok_and(|statement| compares_texts(model, &statement)) {
            comments.add_caveat(Place::Rule(position), CAVEAT);
        }
    }
}

fn compares_texts(model: &Model, statement: &Expr) -> bool {
    let is_text =
        |term: &Term| matches!(term, Term::Param(param) if !is_numeric(model.parameter(*param)));
    let mut is_found = false;
    statement.walk(&mut |node, _| {
        if let Node::Expr(Expr::Compare(left, _, right)) = node {
            is_found |= is_text(left) && is_text(right);
        }
    });
    is_found
}
