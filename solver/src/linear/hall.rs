//! Finding more variables that must all differ than there are numbers for them.
//!
//! This is Hall's condition (1935), on intervals. Without it, a solver would refute eleven people in
//! ten seats by going through all their orders.

use std::collections::HashMap;

/// The pairs of variables that must differ, the lower one first, each with the name of that claim.
pub type Differences = HashMap<(usize, usize), usize>;

/// A variable with its interval.
pub struct Member {
    pub variable: usize,
    pub low: i128,
    pub high: i128,
}

/// Finds variables of which every two differ, and whose intervals hold too few numbers together.
pub fn crowd(mut members: Vec<Member>, differences: &Differences) -> Option<Vec<usize>> {
    let differ = |a: usize, b: usize| differences.contains_key(&(a.min(b), a.max(b)));
    let count = members.len() as i128;
    members.retain(|member| member.high - member.low < count && !differences.is_empty());
    members.sort_by_key(|member| member.high);
    let mut lows: Vec<i128> = members.iter().map(|member| member.low).collect();
    lows.sort_unstable();
    lows.dedup();
    // The highest start comes first, as it gives the smallest crowd.
    for low in lows.into_iter().rev() {
        let mut crowds: Vec<Vec<usize>> = Vec::new();
        for member in members.iter().filter(|member| member.low >= low) {
            let mut has_joined = false;
            for crowd in &mut crowds {
                if crowd.iter().all(|&other| differ(other, member.variable)) {
                    crowd.push(member.variable);
                    has_joined = true;
                    if crowd.len() as i128 > member.high - low + 1 {
                        return Some(std::mem::take(crowd));
                    }
                }
            }
            if !has_joined {
                crowds.push(vec![member.variable]);
            }
        }
    }
    None
}
