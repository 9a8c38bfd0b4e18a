//! A model's rules, assignments and `force` lines as plain sentences.

use tcsat_model::{Assignment, Expr, Forced, Model, Node, Origin};

pub fn sentences(model: &Model) -> impl Iterator<Item = (&Origin, String)> {
    let rules = model.rules.iter().map(|rule| (&rule.origin, model.sentence(rule)));
    let assignments =
        model.assignments.iter().map(|line| (&line.origin, of_assignment(model, line)));
    let forced = model.cover.forced.iter().map(|line| (&line.origin, of_forced(model, line)));
    rules.chain(assignments).chain(forced)
}

fn of_assignment(model: &Model, assignment: &Assignment) -> String {
    let mut settings = Vec::new();
    for (output, expectation) in &assignment.values {
        let expected = match expectation.formula() {
            Some(formula) => model.term(&formula.term),
            None => expectation.behaviours().join(" or "),
        };
        settings.push(format!("{} to be {expected}", model.output(*output).name));
    }
    format!("WHEN {} THEN EXPECT {}", model.phrase(&assignment.condition), settings.join(" AND "))
}

fn of_forced(model: &Model, forced: &Forced) -> String {
    // An output in the statement has become all the conditions that set it, which nobody would want
    // to read. Such a statement is given as it was written.
    let mut reads_output = false;
    forced.statement.walk(&mut |node, _| {
        if matches!(node, Node::Expr(Expr::Holds(_))) {
            reads_output = true;
        }
    });
    match written_statement(forced) {
        Some(statement) if reads_output => format!("IN SOME TEST {statement}"),
        _ => format!("IN SOME TEST {}", model.phrase(&forced.statement)),
    }
}

/// The text of a `force` line, without its keyword and its name.
fn written_statement(forced: &Forced) -> Option<&str> {
    let text = &forced.origin.text;
    let after_name =
        forced.name.as_deref().and_then(|name| text.split_once(name)?.1.split_once(':'));
    let (_, statement) = after_name.or(text.split_once(' '))?;
    Some(statement.trim())
}
