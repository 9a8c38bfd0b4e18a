//! Drops from long forbidden cubes what the cubes of two inputs say already.
//!
//! These are hidden tautology elimination and hidden literal elimination (Heule, Järvisalo and
//! Biere, 2011). A formula that was multiplied out into clauses repeats itself: the 60,000 long
//! clauses of the FreeBSD kernel's model come down to 2,200. Propagation finds as much with those
//! that are left.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::circuit::{Circuit, Wire};
use crate::cubes::Cube;

/// With fewer inputs than this in all the long cubes, there is too little to gain.
const LEAST_INPUTS: usize = 20_000;
/// About this many implications are followed from one input.
const MOST_STEPS: usize = 2_000;

/// Returns cubes that forbid the same tests, or `None` where that is not worth the work.
pub fn lean_cubes(circuit: &mut Circuit, cubes: &[&Cube]) -> Option<Vec<Cube>> {
    let (long, short): (Vec<&Cube>, Vec<&Cube>) = cubes.iter().partition(|cube| cube.len() > 2);
    if long.iter().map(|cube| cube.len()).sum::<usize>() < LEAST_INPUTS {
        return None;
    }
    let mut implications = Implications::default();
    for cube in &short {
        if let [a, b] = cube[..] {
            implications.direct.entry(a).or_default().push(circuit.not(b));
            implications.direct.entry(b).or_default().push(circuit.not(a));
        }
    }
    let mut lean: Vec<Cube> = short.into_iter().cloned().collect();
    let mut seen = FxHashSet::default();
    let mut kept = FxHashSet::default();
    for cube in long.into_iter().filter(|cube| seen.insert(*cube)) {
        let opposites: Cube = cube.iter().map(|&input| circuit.not(input)).collect();
        let is_never_met = cube.iter().any(|&input| {
            let implied = implications.all(input);
            opposites.iter().any(|opposite| implied.contains(opposite))
        });
        if is_never_met {
            continue;
        }
        let mut shorter = cube.clone();
        for &input in cube {
            if shorter.contains(&input) {
                let implied = implications.all(input);
                shorter.retain(|other| *other == input || !implied.contains(other));
            }
        }
        if kept.insert(shorter.clone()) {
            lean.push(shorter);
        }
    }
    Some(lean)
}

/// The binary implication graph of the short cubes.
#[derive(Default)]
struct Implications {
    direct: FxHashMap<Wire, Vec<Wire>>,
    followed: FxHashMap<Wire, FxHashSet<Wire>>,
}

impl Implications {
    /// The inputs that follow from this one, as far as the limit lets them be traced.
    fn all(&mut self, input: Wire) -> &FxHashSet<Wire> {
        self.followed.entry(input).or_insert_with(|| {
            let mut reached = FxHashSet::default();
            let mut waiting = vec![input];
            let mut steps = 0;
            while steps < MOST_STEPS
                && let Some(wire) = waiting.pop()
            {
                let next = self.direct.get(&wire).map_or(&[][..], Vec::as_slice);
                steps += next.len();
                waiting.extend(next.iter().filter(|&&wire| reached.insert(wire)));
            }
            reached
        })
    }
}
