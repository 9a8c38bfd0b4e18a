//! Why no suite can be smaller, in a form that others can check.

use std::io::{self, Write};

use tcsat_encoder::Cnf;
use tcsat_model::{ParamId, ValueId};
use tcsat_verify::Tuple;

/// The evidence for the tests that hold one invalid value, or none. No test is of two such kinds,
/// so their bounds add up.
#[derive(Clone, Debug)]
pub struct Evidence {
    pub invalid: Option<(ParamId, ValueId)>,
    /// Every complete suite has this many such tests.
    pub tests: usize,
    /// These combinations are required, and no test can cover two of them.
    pub exclusive: Vec<Tuple>,
    /// This many frozen tests are counted besides, as none can take one of those combinations.
    pub frozen: usize,
    /// The argument that leads from there to `tests`.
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
    /// The combinations that those tests cannot hold, together with the exclusive ones.
    pub combinations: Vec<Tuple>,
    /// The literal of each value in the first test, as the formula writes it.
    pub literals: Vec<(ParamId, ValueId, i64)>,
    /// Each further test has its variables this much higher.
    pub variables_per_test: usize,
}

impl Refutation {
    /// Writes the formula in the DIMACS format.
    pub fn write_formula(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(
            out,
            "p cnf {} {}",
            self.formula.variable_count(),
            self.formula.clauses().count()
        )?;
        for (clause, _) in self.formula.clauses() {
            for lit in clause {
                write!(out, "{} ", lit.dimacs())?;
            }
            writeln!(out, "0")?;
        }
        Ok(())
    }

    /// Has Varisat refute the formula anew, and writes its steps in the DRAT format.
    pub fn write_proof(&self, out: &mut dyn Write) -> io::Result<()> {
        tcsat_solver::sat::refute(&self.formula, out)
    }
}
