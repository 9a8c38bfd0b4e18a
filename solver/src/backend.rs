//! The solver trait. It speaks of values and rules, so a back end need not work on CNF.

use std::sync::Arc;

use tcsat_encoder::{Choice, ConstraintId, EncodeError, Encoding, Row, StatementId};
use tcsat_model::ParamId;

use crate::clausal::{Clausal, Spelled};
use crate::linear::{Linear, Told};
use crate::sat::{BatSat, SatSolver, varisat};
use crate::{Stop, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    Takes(Choice),
    Avoids(Choice),
    /// One of the encoding's statements is true, or is not.
    Statement(StatementId, bool),
    /// An optional constraint applies.
    Obeys(ConstraintId),
    /// The test takes this range, with a number between these two, inclusive. Only for the
    /// parameters whose numbers the encoding reads.
    Within(Choice, i64, i64),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Test(Row),
    /// Assumptions that cannot all hold, in the order given. Not always minimal.
    Impossible(Vec<Assumption>),
}

pub trait Backend: Send {
    fn solve(&mut self, assumptions: &[Assumption]) -> Result<Answer, Stopped>;

    /// A test that meets `required` and gives up as few of `wanted` as any does.
    fn nearest(
        &mut self,
        required: &[Assumption],
        wanted: &[Choice],
    ) -> Result<Option<Row>, Stopped>;

    /// The ticks that the parameter had in the last test found, if this back end tells them.
    fn number(&self, param: ParamId) -> Option<i64>;

    /// From now on, no test takes this choice.
    fn exclude(&mut self, choice: Choice);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SolverKind {
    /// z3 where rules multiply ranges, or divide by them, and this build has it, and otherwise BatSat.
    #[default]
    Auto,
    BatSat,
    Varisat,
    /// In a build with the feature `z3`.
    Z3,
}

impl SolverKind {
    pub const fn is_available(self) -> bool {
        cfg!(feature = "z3") || !matches!(self, Self::Z3)
    }

    fn takes_expressions(self, encoding: &Encoding) -> bool {
        Self::Z3.is_available()
            && (self == Self::Z3
                || self == Self::Auto
                    && !encoding.numbers.is_empty()
                    && encoding.abstracted().is_none())
    }

    /// Fails where the encoding reads more numbers than this solver can take.
    pub fn accept(self, encoding: &Encoding) -> Result<(), EncodeError> {
        if !encoding.numbers.is_empty()
            && !self.takes_expressions(encoding)
            && encoding.abstracted().is_none()
        {
            encoding.spelled_out()?;
        }
        Ok(())
    }

    /// Constraints for which `is_optional` holds apply only while they are assumed.
    ///
    /// # Panics
    ///
    /// If this solver does not [accept](Self::accept) the encoding.
    pub fn backend(
        self,
        encoding: &Arc<Encoding>,
        stop: &Stop,
        is_optional: impl Fn(ConstraintId) -> bool,
    ) -> Box<dyn Backend> {
        let stop = stop.clone();
        #[cfg(feature = "z3")]
        if self.takes_expressions(encoding) {
            return Box::new(crate::smt::backend(encoding, stop, is_optional));
        }
        match self {
            Self::Varisat => on_sat_solver(varisat(stop.clone()), encoding, stop, is_optional),
            _ => on_sat_solver(BatSat::new(stop.clone()), encoding, stop, is_optional),
        }
    }
}

fn on_sat_solver(
    solver: impl SatSolver + 'static,
    encoding: &Arc<Encoding>,
    stop: Stop,
    is_optional: impl Fn(ConstraintId) -> bool,
) -> Box<dyn Backend> {
    if encoding.numbers.is_empty() {
        return Box::new(Clausal::new(solver, Spelled, encoding, is_optional));
    }
    match encoding.abstracted() {
        Some(loaded) => {
            Box::new(Clausal::new(Linear::new(solver, loaded, stop), Told, loaded, is_optional))
        }
        None => {
            let loaded = encoding.spelled_out().expect("the encoding was accepted");
            Box::new(Clausal::new(solver, Spelled, loaded, is_optional))
        }
    }
}
