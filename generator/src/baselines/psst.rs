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
use crate::task::{Algorithm, Task};
use crate::work;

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
        while let Some(resumed) = walk.next_leaf(next, task.covering()?)? {
            next = resumed;
            let leaf = walk.path.clone();
            if task.complete(&leaf, &[])?.is_some() && task.gain(&leaf)? > 0 {
                task.add(leaf)?;
                next = walk.retreat_to_first_repeat(task.covering()?);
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
        task.choices().concat().into_iter().filter(|&choice| component(choice).is_some()).collect();
    let mut spent = 0;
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
            spent += oracle.take_work() + work::LOOKUP * layout.choice_count() as u64;
            if spent > task.run.thresholds.baselines.psst_work {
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
        while self.work < self.problem.thresholds.baselines.psst_work {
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
            self.work += self.oracle.take_work() + work::LOOKUP * self.path.len() as u64;
            if !is_open {
                self.path.pop();
                next = after(next);
            } else if self.path.len() == layout.param_count() {
                return Ok(Some(after(next)));
            } else {
                next = Choice::new(branches.end);
            }
        }
        Ok(None)
    }

    /// Backs up from a path that has become a test, and returns the branch to go on with.
    fn retreat_to_first_repeat(&mut self, covering: &Covering) -> Choice {
        let last = self.path.len() - 1;
        let depth = (0..last).find(|&depth| self.repeats(depth, covering)).unwrap_or(last);
        let next = after(self.path[depth]);
        self.path.truncate(depth);
        next
    }

    /// Says whether the choice at this depth makes a covered tuple of the full strength with those
    /// above it.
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
            self.work += work::LOOKUP;
            let others: Slots = subset.iter().map(|&position| above[position]).collect();
            if !bits::contains(table.completions(&others), new as usize)
                && !self.problem.ignores(layer, &[&others[..], &[new]].concat())
            {
                return true;
            }
        }
        false
    }
}
