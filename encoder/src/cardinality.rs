//! Cardinality constraints. The encodings are RustSAT's, and are copied into our sinks.

use rustsat::encodings::am1::{Encode, Ladder};
use rustsat::encodings::card::{BoundUpper, BoundUpperIncremental, Totalizer};
use rustsat::instances::{BasicVarManager, Cnf, ManageVars};
use rustsat::{OutOfMemory, types as rs};

use crate::{ClauseSink, Lit};

impl From<Lit> for rs::Lit {
    fn from(lit: Lit) -> Self {
        Self::new(lit.variable() as u32, !lit.is_positive())
    }
}

impl From<rs::Lit> for Lit {
    fn from(lit: rs::Lit) -> Self {
        Self::new(lit.vidx(), lit.is_pos())
    }
}

/// Runs one of RustSAT's encoders, and gives its new variables and clauses to the sink.
fn encode(
    sink: &mut impl ClauseSink,
    encoding: impl FnOnce(&mut Cnf, &mut BasicVarManager) -> Result<(), OutOfMemory>,
) {
    let first = rs::Lit::from(sink.fresh()).var();
    let mut clauses = Cnf::new();
    let mut variables = BasicVarManager::from_next_free(first);
    encoding(&mut clauses, &mut variables).expect("the encoding fits in memory");
    for _ in first.idx32() + 1..variables.n_used() {
        sink.fresh();
    }
    for clause in clauses {
        sink.clause(&clause.into_iter().map(Lit::from).collect::<Vec<_>>());
    }
}

/// Lets at most one literal be true, by the ladder encoding (Gent and Nightingale, 2004).
pub fn ladder(lits: &[Lit], sink: &mut impl ClauseSink) {
    let mut ladder: Ladder = lits.iter().map(|&lit| rs::Lit::from(lit)).collect();
    encode(sink, |clauses, variables| ladder.encode(clauses, variables));
}

/// Counts true literals with a totalizer (Bailleux and Boufkhad, 2003). It can take more literals,
/// and encodes only what each new bound needs (Martins et al., 2014).
#[derive(Default)]
pub struct Counter(Totalizer);

impl Counter {
    pub fn extend(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.0.extend(lits.into_iter().map(rs::Lit::from));
    }

    /// The assumptions under which at most `bound` are true.
    pub fn at_most(&mut self, bound: usize, sink: &mut impl ClauseSink) -> Vec<Lit> {
        encode(sink, |clauses, variables| {
            self.0.encode_ub_change(bound..=bound, clauses, variables)
        });
        let assumptions = self.0.enforce_ub(bound).expect("this bound is encoded");
        assumptions.into_iter().map(Lit::from).collect()
    }
}
