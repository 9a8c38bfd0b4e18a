//! Why no suite can be smaller, in a form that others can check.

use std::io::{self, Write};

use tcsat_encoder::Cnf;
use tcsat_model::{ParamId, ValueId};
use tcsat_verify::Tuple;

/// For the tests that hold one invalid value, or none. No test is of two such kinds, so their
/// bounds add up.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub invalid: Option<(ParamId, ValueId)>,
    /// How many such tests every complete suite has.
    pub tests: usize,
    /// Required combinations, no two of which one test can cover.
    pub exclusive: Vec<Tuple>,
    /// Frozen tests that are counted besides, as none can take one of those.
    pub frozen: usize,
    /// What leads from there to `tests`.
    pub argument: Argument,
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// The exclusive combinations are all the required ones of some parameters.
    Product,
    /// Each exclusive combination needs a test.
    Exclusion,
    /// Every two of the `independent` parameters have two values each whose four pairs are all
    /// required, beside each combination of the `free` ones. The theorem of Kleitman, Spencer and
    /// Katona gives the least number of tests for that.
    Theorem {
        free: Vec<ParamId>,
        independent: Vec<ParamId>,
    },
    Refutation(Refutation),
}

/// A formula that says that one test fewer is enough, and has no solution.
#[derive(Clone, Debug)]
pub struct Refutation {
    pub(super) formula: Cnf,
    /// What those tests cannot hold, besides the exclusive combinations.
    pub combinations: Vec<Tuple>,
    /// In the first test: each value's literal, as the formula writes it.
    pub literals: Vec<(ParamId, ValueId, i64)>,
    /// Each further test has its variables this much higher.
    pub variables_per_test: usize,
}

impl Refutation {
    /// In the DIMACS format.
    pub fn write_formula(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "p cnf {} {}",
            self.formula.variable_count(),
            self.formula.clauses().count()
        )?;
        self.formula.clauses().try_for_each(|(clause, _)| {
            clause.iter().try_for_each(|lit| write!(out, "{} ", lit.dimacs()))?;
            writeln!(out, "0")
        })
    }

    /// Has Varisat refute the formula anew, and writes its steps in the DRAT format.
    pub fn write_proof(&self, out: &mut dyn Write) -> io::Result<()> {
        tcsat_solver::sat::refute(&self.formula, out)
    }
}
