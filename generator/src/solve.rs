//! The whole job: analyse, cover, shrink, order and verify.

use tcsat_encoder::{Choice, Row, StatementId};
use tcsat_model::{Forced, Forcing, ParamId, Test, ValueId, WrittenTest};
use tcsat_solver::Oracle;

use crate::algorithm::Task;
use crate::analysis::{self, DeadValue, analyse};
use crate::coverage::{Coverage, Listing, Meter};
use crate::finish::Finisher;
use crate::freeze::{self, Repair};
use crate::goals::Goals;
use crate::problem::{self, Draft, Part, Purpose};
use crate::random::Random;
use crate::required::{Ignored, Required};
use crate::{
    Budget, Effort, Error, Evidence, Options, Prepared, Progress, budget, cost, limits, sample,
    shrink, verify,
};

/// Explaining takes solver calls, and a feature model can have hundreds of dead values.
const EXPLAINED_DEAD_VALUES: usize = 5;

#[derive(Clone, Debug)]
pub struct Solution {
    /// Verified: each obeys the rules and, unless a [`Budget`] cut them short, together they cover
    /// everything required. The frozen tests come first, in order, and then the most useful.
    pub tests: Vec<Test>,
    pub coverage: Coverage,
    /// No complete suite, with the same frozen cells, has fewer tests.
    pub lower_bound: usize,
    /// Why. Its parts add up to the bound, but a sample has none.
    pub evidence: Vec<Evidence>,
    /// Where the model has costs: that of the suite, and one that no complete suite is below.
    pub cost: Option<(u64, u64)>,
    /// The outcomes and boundaries that a budget left out.
    pub unmet_goals: Vec<Forced>,
    /// Those that are too large for the solver, in words. The suite may lack them.
    pub unexamined_goals: Vec<String>,
    /// The size before shrinking.
    pub first_size: usize,
    /// Calls to the back end while building the suite. Propagation answers most questions.
    pub solver_calls: u64,
    pub repairs: Vec<Repair>,
    pub forcing: Forcing,
    pub dead_values: Vec<DeadValue>,
    /// For some values, the expansions and ends of ranges that no test had room for.
    pub unshown: Vec<(ParamId, ValueId, Vec<String>)>,
}

impl Solution {
    pub fn is_complete(&self) -> bool {
        self.coverage.is_complete() && self.unmet_goals.is_empty()
    }

    pub fn is_minimal(&self) -> bool {
        self.is_complete() && self.tests.len() == self.lower_bound
    }
}

/// A suite before its last touches.
struct Found {
    tests: Vec<Test>,
    coverage: Coverage,
    evidence: Vec<Evidence>,
    first_size: usize,
    /// What every complete suite costs beyond one for each test.
    least_surcharge: u64,
}

/// A small, valid and complete suite that begins with the `frozen` tests.
pub fn solve(
    prepared: impl Into<Prepared>,
    frozen: &[WrittenTest],
    options: &Options,
) -> Result<Solution, Error> {
    let prepared = prepared.into();
    let model = prepared.model();
    options.report(Progress::Analysing);
    model.validate().map_err(tcsat_encoder::EncodeError::from)?;
    let required = Required::new(model, options.strength)?;
    limits::check_tests(model, &required.groups)?;
    verify::check_shapes(model, frozen)?;
    let goals = Goals::find(&prepared, options)?;
    let encoding = goals.prepared.encoding(options)?;
    let ignored = Ignored::new(model, &encoding.layout);
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };

    let mut whole = analyse(&encoding, options)?;
    analysis::refuse_unforceable(&mut whole, options)?;
    let dead_values = analysis::dead_values(&mut whole, EXPLAINED_DEAD_VALUES, options)?;
    let (drafts, repairs) = freeze::drafts(&mut whole, frozen, options)?;
    let forcing = analysis::forcing(&mut whole)?;
    let finisher = Finisher {
        encoding: &encoding,
        meter: &meter,
        frozen,
        drafts: &drafts,
        forcing: &forcing,
        options,
    };

    let Found { mut tests, coverage, evidence, first_size, least_surcharge } = match options.budget
    {
        Some(Budget::Sample(count)) => draw(&mut whole, &finisher, count)?,
        _ => cover(&mut whole, &finisher)?,
    };
    let mut unshown = finisher.complete_and_verify(&mut tests)?;
    unshown.retain(|&(param, value, _)| {
        !dead_values.iter().any(|dead| (dead.param, dead.value) == (param, value))
    });
    let solver_calls = whole.solver_calls();
    let lower_bound = if evidence.is_empty() {
        drafts.len().max(1)
    } else {
        evidence.iter().map(|part| part.tests).sum()
    };
    let cost =
        || (tests.iter().map(|test| model.cost(test)).sum(), lower_bound as u64 + least_surcharge);
    Ok(Solution {
        cost: (!model.cover.costs.is_empty()).then(cost),
        unmet_goals: goals.unmet(&forcing, &tests),
        unexamined_goals: goals.unexamined,
        tests,
        coverage,
        lower_bound,
        evidence,
        first_size,
        solver_calls,
        repairs,
        forcing,
        dead_values,
        unshown,
    })
}

fn draw(whole: &mut Oracle, finisher: &Finisher, count: usize) -> Result<Found, Error> {
    let Finisher { drafts, forcing, options, .. } = *finisher;
    let rows = sample::draw(whole, drafts, forcing, count, &mut Random::new(options.seed))?;
    let tests = finisher.tests(rows)?;
    let (tests, coverage) = budget::cut(finisher, vec![tests], Budget::Tests(count), None)?;
    Ok(Found { first_size: tests.len(), evidence: Vec::new(), tests, coverage, least_surcharge: 0 })
}

fn cover(whole: &mut Oracle, finisher: &Finisher) -> Result<Found, Error> {
    let Finisher { encoding, meter, drafts, forcing, options, .. } = *finisher;
    let mut parts = problem::split(whole, meter.required, meter.ignored)?;
    let homes = place_frozen(&mut parts, drafts)?;
    let forced = 0..encoding.model.cover.forced.len();
    for statement in
        forced.filter(|&position| !encoding.numbers.has_statement(StatementId::new(position)))
    {
        let end = if forcing.beside_invalid.contains(&statement) { parts.len() } else { 1 };
        problem::place_forced(&mut parts[..end], statement)?;
    }

    let mut random = Random::new(options.seed);
    let first = first_suites(&mut parts, whole, meter, options, &mut random)?;
    options.report(Progress::Verifying);
    let (problems, oracles): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|part| (part.problem, part.oracle)).unzip();
    let first_rows: Vec<&Row> = joined(first.iter().map(|rows| rows.iter().collect()), &homes);
    let first_size = first_rows.len();
    // The suite is in hand, so a stop no longer ends its proof.
    let proof = meter.measure(
        &first_rows,
        &analyse(encoding, &options.unstoppable())?,
        Listing::Missing(0),
    )?;
    let coverage = meter.coverage(&proof);
    if !coverage.is_complete() {
        return Err(Error::Incomplete { algorithm: options.algorithm().name().to_owned() });
    }

    // Under a budget, the first suite's early tests are often fuller than any of the shrunk one.
    let first_rows: Vec<Row> =
        first_rows.into_iter().filter(|_| options.budget.is_some()).cloned().collect();

    let has_costs = !encoding.model.cover.costs.is_empty();
    let spare_oracles: Vec<Oracle> =
        oracles.iter().filter(|_| has_costs).map(Oracle::fork).collect();
    let suites = problems
        .iter()
        .zip(oracles)
        .zip(first)
        .map(|((problem, oracle), rows)| (problem, oracle, rows));
    // With costs, the size is only a start, and must leave the time for them.
    let effort = if has_costs && options.effort == Effort::UntilStopped {
        Effort::Normal
    } else {
        options.effort
    };
    let mut shrunk =
        shrink::shrink(suites.collect(), &Options { effort, ..options.clone() }, &mut random)?;
    let least_surcharge = cost::lower(&problems, spare_oracles, &mut shrunk, options, &mut random);
    options.report(Progress::Verifying);
    let is_untouched = shrunk.iter().all(|part| part.is_untouched);
    let (suites, evidence): (Vec<_>, Vec<_>) =
        shrunk.into_iter().map(|part| (part.rows, part.evidence)).unzip();
    let rows = joined(suites.into_iter(), &homes);
    // Ordering keeps the same rows, so a suite that is still the first one needs no recount.
    if !is_untouched && !meter.recount(&rows)?.holds_as_much_as(&proof) {
        return Err(Error::Unverified("shrinking lost a tuple"));
    }

    let tests = finisher.tests(finisher.ordered(rows))?;
    let (tests, coverage) = match options.budget {
        Some(budget) if !budget.allows_all(tests.len()) => {
            let suites = vec![tests, finisher.tests(finisher.ordered(first_rows))?];
            budget::cut(finisher, suites, budget, Some(&coverage))?
        }
        _ => (tests, coverage),
    };
    Ok(Found { tests, coverage, evidence, first_size, least_surcharge })
}

/// The parts' rows as one suite, with the frozen ones first. Those lead their parts, in order.
fn joined<T>(suites: impl Iterator<Item = Vec<T>>, homes: &[usize]) -> Vec<T> {
    let mut suites: Vec<_> = suites.map(Vec::into_iter).collect();
    let mut rows: Vec<T> = homes.iter().filter_map(|&home| suites[home].next()).collect();
    rows.extend(suites.into_iter().flatten());
    rows
}

/// Gives each frozen draft to the part of its invalid value. Returns the part of each.
fn place_frozen(parts: &mut [Part], drafts: &[Draft]) -> Result<Vec<usize>, Error> {
    let place = |draft: &Draft| {
        let is_home =
            |part: &Part| part.problem.invalid == part.problem.encoding.invalid_in(&draft.row);
        let home =
            parts.iter().position(is_home).ok_or(Error::Unverified("a frozen test has no part"))?;
        parts[home].problem.frozen.push(draft.clone());
        Ok(home)
    };
    drafts.iter().map(place).collect()
}

fn first_suites(
    parts: &mut [Part],
    whole: &mut Oracle,
    meter: &Meter,
    options: &Options,
    random: &mut Random,
) -> Result<Vec<Vec<Row>>, Error> {
    let mut suites = Vec::new();
    let mut rest = parts;
    if let Some(Part { problem, oracle }) =
        rest.first_mut().filter(|part| part.problem.invalid.is_none())
    {
        suites.push(Task::run(problem, oracle, options, random)?);
        rest = &mut rest[1..];
    }
    // What the valid tests leave uncovered is possible only beside an invalid value.
    if !rest.is_empty() && (suites.is_empty() || !meter.encoding.model.rules.is_empty()) {
        for tuple in meter.measure(&suites.concat(), whole, Listing::MissingValid)?.listed {
            place_beside_invalid_value(rest, &tuple)?;
        }
    }
    for Part { problem, oracle } in rest {
        suites.push(Task::run(problem, oracle, options, random)?);
    }
    Ok(suites)
}

fn place_beside_invalid_value(parts: &mut [Part], tuple: &[Choice]) -> Result<(), Error> {
    for Part { problem, oracle } in parts {
        if oracle.witness(tuple)?.is_some() {
            problem.add_goal(tuple, Purpose::ChosenGoal);
            break;
        }
    }
    Ok(())
}
