//! The back end on z3. It takes the CNF as it is, and the statements that read numbers as
//! arithmetic.

mod translate;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};

use tcsat_encoder::{ClauseSink, ConstraintId, Encoding, Lit};
use tcsat_model::Expr;
use z3::ast::Bool;

use self::translate::Translator;
use crate::clausal::{Clausal, Interval, NumberBounds};
use crate::sat::SatResult;
use crate::sat::remote::{Line, POLL_INTERVAL, Remote, Request};
use crate::{Backend, Stop};

/// What z3 is told besides clauses.
enum Definition {
    /// The statement is not false. If there is a literal, that holds only while it is true.
    Constraint(Expr, Option<Lit>),
    /// The literal is true exactly where the statement is.
    Statement(Expr, Lit),
    /// While the literal is true, the number lies in the interval.
    Within(Interval, Lit),
}

/// The literal of each interval that z3 has been told.
#[derive(Default)]
struct Intervals(HashMap<Interval, Lit>);

impl NumberBounds<Remote<Definition>> for Intervals {
    fn within(
        &mut self,
        solver: &mut Remote<Definition>,
        _: &Encoding,
        interval: Interval,
        lits: &mut Vec<Lit>,
    ) {
        lits.push(*self.0.entry(interval).or_insert_with(|| {
            let lit = solver.fresh();
            solver.new_definitions.push(Definition::Within(interval, lit));
            lit
        }));
    }
}

pub fn backend(
    encoding: &Arc<Encoding>,
    stop: Stop,
    is_optional: impl Fn(ConstraintId) -> bool,
) -> impl Backend + 'static {
    let shared = Arc::clone(encoding);
    let watched = stop.clone();
    let remote = Remote::spawn(stop, move |line| serve(line, &shared, &watched));
    let mut backend = Clausal::new(remote, Intervals::default(), encoding, is_optional);
    let definitions = &mut backend.solver.new_definitions;
    for (id, expr) in &encoding.numbers.constraints {
        definitions.push(Definition::Constraint(expr.clone(), backend.switches.get(id).copied()));
    }
    for (statement, expr) in &encoding.numbers.statements {
        definitions.push(Definition::Statement(expr.clone(), backend.statements[statement]));
    }
    backend
}

/// Runs z3 on this thread. It has no callback that could poll, so a second thread watches for a
/// stop.
fn serve(line: Line<Definition>, encoding: &Encoding, stop: &Stop) {
    let context = z3::Context::thread_local();
    let handle = context.handle();
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if stop.check().is_err() {
                    handle.interrupt();
                }
            }
        });
        let mut session = Session::new(encoding);
        line.serve(|request| session.answer(request));
        drop(running);
    });
}

struct Session<'e> {
    solver: z3::Solver,
    translator: Translator<'e>,
}

impl<'e> Session<'e> {
    fn new(encoding: &'e Encoding) -> Self {
        let solver = z3::Solver::new();
        let translator = Translator::new(encoding);
        for domain in &translator.domains() {
            solver.assert(domain);
        }
        Self { solver, translator }
    }

    fn define(&self, definition: &Definition) -> Bool {
        let translator = &self.translator;
        match definition {
            Definition::Constraint(expr, None) => translator.statement(expr).no.not(),
            Definition::Constraint(expr, Some(switch)) => {
                translator.lit(*switch).implies(translator.statement(expr).no.not())
            }
            Definition::Statement(expr, lit) => {
                translator.lit(*lit).iff(translator.statement(expr).yes)
            }
            Definition::Within(Interval { range, low, high }, lit) => {
                translator.lit(*lit).implies(translator.within(*range, *low, *high))
            }
        }
    }

    fn answer(&mut self, request: Request<Definition>) -> SatResult {
        self.translator.declare(request.variables);
        let bools =
            |lits: &[Lit]| lits.iter().map(|&lit| self.translator.lit(lit)).collect::<Vec<_>>();
        for clause in &request.new_clauses {
            self.solver.assert(Bool::or(&bools(clause)));
        }
        for definition in &request.new_definitions {
            self.solver.assert(self.define(definition));
        }

        let assumed = bools(&request.assumptions);
        match self.solver.check_assumptions(&assumed) {
            z3::SatResult::Sat => {
                self.assignment().map_or(SatResult::Undecided, SatResult::Satisfiable)
            }
            z3::SatResult::Unsat => {
                let core = self.solver.get_unsat_core();
                let pairs = request.assumptions.iter().zip(&assumed);
                let in_core = pairs.filter(|(_, term)| core.contains(term));
                SatResult::Unsatisfiable(in_core.map(|(lit, _)| *lit).collect())
            }
            z3::SatResult::Unknown => SatResult::Undecided,
        }
    }

    /// The values of the variables that a row and the truth of a statement are read from.
    fn assignment(&self) -> Option<Vec<bool>> {
        let model = self.solver.get_model()?;
        self.translator
            .variables_to_read()
            .iter()
            .map(|variable| model.eval(variable, true)?.as_bool())
            .collect()
    }
}
