//! Choosing a back end for an encoding.

use std::sync::Arc;

use tcsat_encoder::{ConstraintId, EncodeError, Encoding};

use crate::clausal::{Clausal, HiddenColumns};
use crate::linear::{Linear, TheoryFacts};
use crate::sat::{BatSat, SatSolver, varisat};
use crate::{Backend, Stop};

/// The solver that answers what propagation cannot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SolverKind {
    /// Uses z3 where rules multiply or divide by ranges and this build has it, and otherwise
    /// BatSat.
    #[default]
    Auto,
    BatSat,
    Varisat,
    /// Needs a build with the feature `z3`.
    Z3,
}

impl SolverKind {
    pub const fn is_available(self) -> bool {
        cfg!(feature = "z3") || !matches!(self, Self::Z3)
    }

    fn uses_z3(self, encoding: &Encoding) -> bool {
        match self {
            Self::Z3 => self.is_available(),
            Self::Auto => Self::Z3.is_available() && has_nonlinear_rules(encoding),
            Self::BatSat | Self::Varisat => false,
        }
    }

    /// Fails where the encoding reads more numbers than this solver can take.
    pub fn accept(self, encoding: &Encoding) -> Result<(), EncodeError> {
        if !self.uses_z3(encoding) && has_nonlinear_rules(encoding) {
            encoding.spelled_out()?;
        }
        Ok(())
    }

    /// Makes a back end. Constraints for which `is_optional` holds apply only while they are
    /// assumed.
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
        if self.uses_z3(encoding) {
            return Box::new(crate::smt::backend(encoding, stop, is_optional));
        }
        match self {
            Self::Varisat => on_sat_solver(varisat(stop.clone()), encoding, stop, is_optional),
            _ => on_sat_solver(BatSat::new(stop.clone()), encoding, stop, is_optional),
        }
    }
}

fn has_nonlinear_rules(encoding: &Encoding) -> bool {
    !encoding.numbers.is_empty() && encoding.abstracted().is_none()
}

fn on_sat_solver(
    solver: impl SatSolver + 'static,
    encoding: &Arc<Encoding>,
    stop: Stop,
    is_optional: impl Fn(ConstraintId) -> bool,
) -> Box<dyn Backend> {
    if encoding.numbers.is_empty() {
        return Box::new(Clausal::new(solver, HiddenColumns, encoding, is_optional));
    }
    match encoding.abstracted() {
        Some(abstracted) => {
            let solver = Linear::new(solver, abstracted, stop);
            Box::new(Clausal::new(solver, TheoryFacts, abstracted, is_optional))
        }
        None => {
            let spelled_out = encoding.spelled_out().expect("the encoding was accepted");
            Box::new(Clausal::new(solver, HiddenColumns, spelled_out, is_optional))
        }
    }
}
