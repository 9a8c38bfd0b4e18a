//! The one rule for which tests cover a tuple.
//!
//! An invalid value stops the system under test early, so the other values of its test are not
//! really tried. Such a test covers the tuples that include its invalid value. It covers a tuple of
//! valid values only where no test without an invalid value could hold that tuple.

use tcsat_encoder::Choice;
use tcsat_solver::Stopped;

use super::prover::Prover;

/// Which of the tests that hold a tuple cover it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credit {
    /// Only the tests without an invalid value do.
    PlainTests,
    /// All of them do.
    AnyTest,
}

impl Credit {
    /// The credit of a feasible tuple.
    pub fn of(tuple: &[Choice], prover: &mut Prover) -> Result<Self, Stopped> {
        let has_invalid_value = tuple.iter().any(|&choice| prover.encoding().is_invalid(choice));
        if !has_invalid_value && prover.is_feasible_without_invalid_values(tuple)? {
            Ok(Self::PlainTests)
        } else {
            Ok(Self::AnyTest)
        }
    }

    /// Whether a test that holds the tuple covers it whatever its credit is. `invalid` is the
    /// test's invalid value, if it has one.
    ///
    /// This needs no solver. It overlooks only the tuples that are possible solely beside an
    /// invalid value, so it may rank tests but never decides a verdict.
    #[inline]
    pub fn is_certain(tuple: &[Choice], invalid: Option<Choice>) -> bool {
        invalid.is_none_or(|invalid| tuple.contains(&invalid))
    }
}
