//! Sets of values of which a test holds at most one. A feature model writes a wide parameter as
//! such a set of switches.

use std::cmp::Reverse;

use tcsat_encoder::Choice;
use tcsat_encoder::bits::{self, Matrix};
use tcsat_solver::{Oracle, Stopped};

use crate::problem::{Choices, Layer, Problem, Purpose, Slot};

/// Returns the problem's layer of pairs, if such sets are worth looking for in it.
pub fn layer(problem: &Problem) -> Option<&Layer> {
    let are_pairs = |layer: &&Layer| layer.strength == 2 && layer.purpose == Purpose::Tuples;
    problem.layers.first().filter(are_pairs).filter(|_| problem.is_tied())
}

/// Finds the two sets that have most pairs which propagation allows, and returns those pairs.
pub fn most_pairs(
    problem: &Problem,
    layer: &Layer,
    oracle: &mut Oracle,
) -> Result<Vec<Choices>, Stopped> {
    let mut sets = find(layer, oracle)?;
    sets.truncate(problem.thresholds.problem.most_alternatives);
    let mut most = Vec::new();
    for (position, first) in sets.iter().enumerate() {
        for second in &sets[position + 1..] {
            if first.len() * second.len() <= most.len() {
                break;
            }
            let mut pairs = Vec::new();
            for &one in first {
                oracle.propagator_mut().assume_only(&[one]);
                let others = second.iter().filter(|&&other| oracle.propagator().is_possible(other));
                pairs.extend(others.map(|&other| Choices::from_slice(&[one, other])));
            }
            if pairs.len() > most.len() {
                most = pairs;
            }
        }
    }
    Ok(most)
}

/// Finds sets that are larger than the layer's widest column, the largest first. Each is a greedy
/// clique in the graph of exclusions, and no value is in two.
fn find(layer: &Layer, oracle: &mut Oracle) -> Result<Vec<Vec<Choice>>, Stopped> {
    let slots = layer.slot_count();
    let excluded = exclusions(layer, oracle)?;
    let degrees: Vec<usize> = (0..slots).map(|slot| bits::count(&excluded[slot])).collect();
    let mut starts: Vec<usize> =
        (0..slots).filter(|&slot| degrees[slot] >= layer.width(0)).collect();
    // Those that exclude most are mostly parents that are off, and siblings do better without them.
    starts.sort_by_key(|&slot| degrees[slot]);

    let mut unused = bits::from_members(slots, 0..slots);
    let mut sets = Vec::new();
    for start in starts {
        if !bits::contains(&unused, start) {
            continue;
        }
        oracle.stop().check()?;
        let mut set = vec![start];
        let mut open = unused.clone();
        bits::intersect(&mut open, &excluded[start]);
        let open_excluded_by = |other: usize| {
            let words = excluded[other].iter().zip(&open);
            words.map(|(excluded, open)| (excluded & open).count_ones()).sum::<u32>()
        };
        let mut others: Vec<usize> = bits::members(&open).collect();
        others.sort_by_cached_key(|&other| (Reverse(open_excluded_by(other)), degrees[other]));
        for other in others {
            if bits::contains(&open, other) {
                bits::intersect(&mut open, &excluded[other]);
                set.push(other);
            }
        }
        if set.len() > layer.width(0) {
            for &slot in &set {
                bits::remove(&mut unused, slot);
            }
            sets.push(set.into_iter().map(|slot| layer.choice(slot as Slot)).collect::<Vec<_>>());
        }
    }
    sets.sort_by_key(|set| Reverse(set.len()));
    Ok(sets)
}

/// Finds, for each slot, the slots that propagation rules out beside it.
fn exclusions(layer: &Layer, oracle: &mut Oracle) -> Result<Matrix, Stopped> {
    let mut excluded = Matrix::new(layer.slot_count(), layer.slot_count());
    oracle.propagator_mut().keep(0);
    let live = oracle.propagator().possible().to_vec();
    for slot in 0..layer.slot_count() {
        oracle.stop().check()?;
        oracle.propagator_mut().assume_only(&[layer.choice(slot as Slot)]);
        let mut gone = live.clone();
        bits::subtract(&mut gone, oracle.propagator().possible());
        for other in bits::members(&gone).filter_map(|choice| layer.slot(Choice::new(choice))) {
            bits::insert(&mut excluded[slot], other as usize);
            bits::insert(&mut excluded[other as usize], slot);
        }
    }
    Ok(excluded)
}
