//! The solution-space-tree method, after Nie, Xu, Wang and Shi, with constraints.
//!
//! Each level of the tree is a parameter. A branch is cut where it breaks a constraint or repeats
//! a covered tuple, so the leaves share no tuple. The covering loop takes what they leave.

use tcsat_encoder::{Choice, bits};
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::wishes;
use tcsat_verify::subsets::Subsets;

use crate::build::greedy::Covering;
use crate::error::Error;
use crate::problem::{Problem, Purpose, Slot, Slots};
use crate::settings::psst::{LOOKUP_WORK, MOST_WORK};
use crate::task::{Algorithm, Task};

/// Walks the tree of values for tests that share no tuple, then covers the rest greedily.
pub struct Psst;

impl Algorithm for Psst {
    fn name(&self) -> &str {
        "psst"
    }

    fn cover(&self, task: &mut Task) -> Result<(), Error> {
        let mut walk =
            Walk { problem: task.problem, oracle: task.oracle.fork(), path: Vec::new(), work: 0 };
        add_implied_pairs(task, &mut walk.oracle)?;
        let mut next = Choice::new(0);
        while let Some(resumed) = walk.next_leaf(next, task.covering()?.0)? {
            next = resumed;
            let leaf = walk.path.clone();
            if task.complete(&leaf, &[])?.is_some() && task.gain(&leaf)? > 0 {
                task.add(leaf)?;
                next = walk.retreat_to_first_repeat(task.covering()?.0);
            } else {
                walk.path.pop();
            }
        }
        task.cover_the_rest()
    }
}

/// Tells the oracle's propagation of the impossible pairs that it would not see by itself.
fn add_implied_pairs(task: &mut Task, oracle: &mut Oracle) -> Result<(), Stopped> {
    let encoding = &task.problem.encoding;
    let layout = task.problem.layout();
    let component = |choice| encoding.component(layout.param(choice));
    let tied: Vec<Choice> =
        task.choices().concat().into_iter().filter(|&c| component(c).is_some()).collect();
    let mut work = 0;
    for (position, &first) in tied.iter().enumerate() {
        let is_partner = |&other: &Choice| {
            component(other) == component(first) && layout.param(other) != layout.param(first)
        };
        let mut unproved: Vec<Choice> =
            tied[position..].iter().copied().filter(is_partner).collect();
        while let Some(second) = unproved.pop() {
            oracle.stop().check()?;
            match oracle.complete(&[first, second], &wishes(layout, task.random))? {
                Some(row) => unproved.retain(|&other| !layout.row_holds(&row, &[other])),
                None => oracle.propagator_mut().forbid(&[first, second]),
            }
            work += oracle.take_work() + LOOKUP_WORK * layout.choice_count() as u64;
            if work > MOST_WORK {
                return Ok(());
            }
        }
    }
    Ok(())
}

struct Walk<'p> {
    problem: &'p Problem,
    oracle: Oracle,
    path: Vec<Choice>,
    work: u64,
}

fn after(choice: Choice) -> Choice {
    Choice::new(choice.index() + 1)
}

impl Walk<'_> {
    /// Goes on from the branch `next` below the path. At a leaf, returns the branch after it.
    fn next_leaf(
        &mut self,
        mut next: Choice,
        covering: &Covering,
    ) -> Result<Option<Choice>, Stopped> {
        let layout = self.problem.layout();
        while self.work < MOST_WORK {
            self.oracle.stop().check()?;
            let branches = layout.range(tcsat_model::ParamId::new(self.path.len()));
            if next.index() == branches.end {
                let Some(last) = self.path.pop() else { break };
                next = after(last);
                continue;
            }
            self.path.push(next);
            let is_open = self.oracle.propagator_mut().assume_only(&self.path)
                && !self.repeats(self.path.len() - 1, covering);
            self.work += self.oracle.take_work() + LOOKUP_WORK * self.path.len() as u64;
            next = match is_open {
                true if self.path.len() == layout.param_count() => return Ok(Some(after(next))),
                true => Choice::new(branches.end),
                false => {
                    self.path.pop();
                    after(next)
                }
            };
        }
        Ok(None)
    }

    /// The path is now a covered test. Returns the branch to go on with.
    fn retreat_to_first_repeat(&mut self, covering: &Covering) -> Choice {
        let last = self.path.len() - 1;
        let depth = (0..last).find(|&depth| self.repeats(depth, covering)).unwrap_or(last);
        let next = after(self.path[depth]);
        self.path.truncate(depth);
        next
    }

    /// Whether the choice at this depth makes a covered tuple of the full strength with those above.
    fn repeats(&mut self, depth: usize, covering: &Covering) -> bool {
        let mut tables =
            covering.tables.iter().filter(|table| table.layer.purpose == Purpose::Tuples);
        let Some(table) = tables.next() else { return false };
        let layer = table.layer;
        let Some(new) = layer.slot(self.path[depth]) else { return false };
        let mut above: Vec<Slot> =
            self.path[..depth].iter().filter_map(|&choice| layer.slot(choice)).collect();
        above.sort_unstable();
        let mut subsets = Subsets::new(layer.strength - 1, above.len());
        while let Some(subset) = subsets.advance() {
            self.work += LOOKUP_WORK;
            let others: Slots = subset.iter().map(|&at| above[at]).collect();
            if !bits::contains(table.completions(&others), new as usize)
                && !self.problem.ignores(layer, &[&others[..], &[new]].concat())
            {
                return true;
            }
        }
        false
    }
}
