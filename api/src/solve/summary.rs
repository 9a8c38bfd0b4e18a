//! What `solve` says about a suite.

use std::collections::BTreeMap;

use serde::Serialize;
use tcsat_generator::{Count, Solution};

use tcsat_model::{ParamId, ValueId};

use crate::wording::{Wording, counted, goal_text, percentage, tuple_noun};

const SHOWN_IN_WARNINGS: usize = 5;

/// Such as "7 tests, proved minimal; complete, with 14 pairs covered".
pub fn size_and_coverage(solution: &Solution, frozen: Option<usize>) -> String {
    let Solution { tests, coverage, lower_bound, .. } = solution;
    let mut size = counted(tests.len(), "test");
    if let Some(frozen) = frozen {
        size += &format!(" ({frozen} kept, {} added)", tests.len() - frozen);
    }
    let is_shown = |count: &&Count| {
        count.feasible() > 0
            && (count.size >= coverage.strength || coverage.tuples() == 0 || count.missing > 0)
    };
    let describe = |count: &Count| {
        let all = counted(count.feasible(), &tuple_noun(count.size));
        match coverage.is_complete() {
            true => all,
            false => format!(
                "{} of {all} ({})",
                count.covered,
                percentage(count.covered, count.feasible())
            ),
        }
    };
    let covered: Vec<_> = coverage.counts.iter().filter(is_shown).map(describe).collect();
    let covered = if covered.is_empty() { "nothing".to_owned() } else { covered.join(" and ") };
    let bound = |is_met: bool, best: &str, least: u64| match () {
        () if !solution.is_complete() => String::new(),
        () if is_met && solution.unexamined_goals.is_empty() => format!(", proved {best}"),
        () => format!(", at least {least} needed"),
    };
    size += &match solution.cost {
        Some((cost, least)) => {
            format!(" at a cost of {cost}{}", bound(cost == least, "cheapest", least))
        }
        None => bound(solution.is_minimal(), "minimal", *lower_bound as u64),
    };
    let verdict = match () {
        () if !solution.is_complete() => "incomplete",
        () if solution.unexamined_goals.is_empty() => "complete",
        () => "complete but for what was too large to examine",
    };
    format!("{size}; {verdict}, with {covered} covered")
}

/// All of them, up to a screenful.
pub fn values_note(
    saying: &str,
    wording: Wording,
    values: &[(ParamId, ValueId)],
) -> Option<String> {
    const SHOWN: usize = 100;
    let mut names: Vec<String> =
        values.iter().take(SHOWN).map(|&value| wording.tuple(&[value])).collect();
    names.extend((values.len() > SHOWN).then(|| format!("and {} more", values.len() - SHOWN)));
    (!names.is_empty()).then(|| format!("note: {saying} {}", names.join(", ")))
}

pub fn goal_notes(solution: &Solution) -> Vec<String> {
    let unmet = &solution.unmet_goals;
    let mut lines: Vec<_> = unmet
        .iter()
        .take(SHOWN_IN_WARNINGS)
        .map(|goal| format!("note: no test has {}", goal_text(goal)))
        .collect();
    if let more @ 1.. = unmet.len() - lines.len() {
        lines.push(format!("note: nor {more} more outcomes or boundaries"));
    }
    lines
}

pub fn dead_value_warnings(wording: Wording, solution: &Solution) -> Vec<String> {
    let mut lines = Vec::new();
    let explained =
        solution.dead_values.iter().filter_map(|dead| Some((dead, dead.explanation.as_ref()?)));
    for (dead, explanation) in explained {
        lines.push(format!(
            "no valid test has {} ({})",
            wording.tuple(&[(dead.param, dead.value)]),
            wording.lines(explanation)
        ));
    }
    if let more @ 1.. = solution.dead_values.len() - lines.len() {
        lines.push(format!(
            "{} in no valid test; `tcsat check` says why",
            counted(more, "more value")
        ));
    }
    lines
}

pub fn expansion_notes(wording: Wording, solution: &Solution) -> Vec<String> {
    let mut lines = Vec::new();
    for (param, value, texts) in solution.unshown.iter().take(SHOWN_IN_WARNINGS) {
        let rest = if texts.len() > SHOWN_IN_WARNINGS { ", …" } else { "" };
        lines.push(format!(
            "note: {} of {} did not fit: {}{rest}",
            counted(texts.len(), "expansion"),
            wording.tuple(&[(*param, *value)]),
            texts[..texts.len().min(SHOWN_IN_WARNINGS)].join(", "),
        ));
    }
    if let more @ 1.. = solution.unshown.len().saturating_sub(SHOWN_IN_WARNINGS) {
        lines.push(format!("note: nor did some expansions of {}", counted(more, "more value")));
    }
    lines
}

/// The figures that `--stats` writes, but for those of time.
#[derive(Clone, Debug, Serialize)]
pub struct Stats {
    pub tests: usize,
    pub tuples: u64,
    pub covered: u64,
    pub coverage: f64,
    pub complete: bool,
    pub lower_bound: usize,
    pub minimal: bool,
    pub strength: usize,
    pub tuples_by_size: BTreeMap<usize, u64>,
    pub first_suite: usize,
    pub frozen: usize,
    pub dead_values: usize,
    pub solver_calls: u64,
    pub seed: u64,
    pub reason: Option<String>,
    /// Where the model has costs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_bound: Option<u64>,
}

impl Stats {
    pub(super) fn new(
        solution: &Solution,
        frozen: usize,
        seed: u64,
        reason: Option<String>,
    ) -> Self {
        let coverage = &solution.coverage;
        Self {
            tests: solution.tests.len(),
            tuples: coverage.tuples(),
            covered: coverage.covered(),
            coverage: coverage.percent(),
            complete: solution.is_complete(),
            cost: solution.cost.map(|(cost, _)| cost),
            cost_bound: solution.cost.map(|(_, least)| least),
            lower_bound: solution.lower_bound,
            minimal: solution.is_minimal(),
            strength: coverage.strength,
            tuples_by_size: coverage
                .counts
                .iter()
                .map(|count| (count.size, count.feasible()))
                .collect(),
            first_suite: solution.first_size,
            frozen,
            dead_values: solution.dead_values.len(),
            solver_calls: solution.solver_calls,
            seed,
            reason,
        }
    }
}
