//! The whole job: analyse, cover, shrink, order and verify.

mod exactly;
pub mod wishes;

use tcsat_encoder::{Choice, Row, StatementId};
use tcsat_model::{Forced, Forcing, ParamId, Test, ValueId, WrittenTest};
use tcsat_solver::Oracle;
use tcsat_verify::coverage::{Listing, Meter};
use tcsat_verify::feasibility::{self, analyse};
use tcsat_verify::goals::Goals;
use tcsat_verify::random::Random;
use tcsat_verify::required::{Ignored, Required};
use tcsat_verify::{Coverage, DeadValue, Error, Prepared, limits, verdict};

use crate::bound::Evidence;
use crate::build::sample;
use crate::finish::budget::fullest::{self, Complete};
use crate::finish::{Finisher, budget, symmetry};
use crate::improve::{cost, shrink};
use crate::options::Options;
use crate::problem::freeze::{self, Repair};
use crate::problem::{self, Part, Purpose, joined, place_frozen};
use crate::run::{Budget, Effort, Progress, Run};
use crate::task::Task;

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
    /// The values, and the outcomes and boundaries, that a budget left out.
    pub left_out: Vec<(ParamId, ValueId)>,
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
        self.is_complete()
            && self.unexamined_goals.is_empty()
            && self.tests.len() == self.lower_bound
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
    left_out: Vec<(ParamId, ValueId)>,
}

/// A small, valid and complete suite that begins with the `frozen` tests.
pub fn solve(
    prepared: impl Into<Prepared>,
    frozen: &[WrittenTest],
    options: &Options,
) -> Result<Solution, Error> {
    let prepared = prepared.into();
    if let Some(Budget::Exactly(count)) = options.budget {
        return exactly::solve(&prepared, frozen, count, options);
    }
    let model = prepared.model();
    let run = &Run::from(options);
    let context = &run.context;
    run.report(Progress::Analysing);
    model.validate().map_err(tcsat_encoder::EncodeError::from)?;
    let required = Required::new(model, options.strength)?;
    limits::check_tests(model, &required.groups)?;
    verdict::check_shapes(model, frozen)?;
    let goals = Goals::find(&prepared, context)?;
    let encoding = goals.prepared.encoding(context)?;
    let ignored = Ignored::new(model, &encoding.layout);
    let meter = Meter { encoding: &encoding, required: &required, ignored: &ignored };

    let mut whole = analyse(&encoding, context)?;
    feasibility::refuse_unforceable(&mut whole, context)?;
    let dead_values = feasibility::dead_values(&mut whole, EXPLAINED_DEAD_VALUES, context)?;
    let (drafts, repairs) = freeze::drafts(&mut whole, frozen, context)?;
    let forcing = feasibility::forcing(&mut whole)?;
    let finisher = Finisher {
        encoding: &encoding,
        meter: &meter,
        frozen,
        drafts: &drafts,
        forcing: &forcing,
        run,
    };

    let Found { mut tests, coverage, evidence, first_size, least_surcharge, left_out } =
        match options.budget {
            Some(Budget::Sample(count)) => measured(
                &finisher,
                sample::draw(&mut whole, &drafts, &forcing, count, &mut Random::new(options.seed))?,
                count,
            )?,
            Some(Budget::Everything) => {
                measured(&finisher, sample::everything(&mut whole, &drafts)?, usize::MAX)?
            }
            _ => cover(&mut whole, &finisher, options)?,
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
        left_out,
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

/// For rows that were not chosen for what they cover.
fn measured(finisher: &Finisher, rows: Vec<Row>, most: usize) -> Result<Found, Error> {
    let (tests, coverage) =
        budget::cut(finisher, vec![finisher.tests(rows)?], Budget::Tests(most), None)?;
    Ok(Found {
        first_size: tests.len(),
        evidence: Vec::new(),
        tests,
        coverage,
        least_surcharge: 0,
        left_out: Vec::new(),
    })
}

fn cover(whole: &mut Oracle, finisher: &Finisher, options: &Options) -> Result<Found, Error> {
    let Finisher { encoding, meter, drafts, forcing, run, .. } = *finisher;
    let mut parts = problem::split(whole, meter.required, meter.ignored)?;
    let homes = place_frozen(
        &mut parts.iter_mut().map(|part| &mut part.problem).collect::<Vec<_>>(),
        drafts,
    )?;
    let forced = 0..encoding.model.cover.forced.len();
    for statement in
        forced.filter(|&position| !encoding.numbers.has_statement(StatementId::new(position)))
    {
        let end = if forcing.beside_invalid.contains(&statement) { parts.len() } else { 1 };
        problem::place_forced(&mut parts[..end], statement)?;
    }

    let mut random = Random::new(options.seed);
    let first = first_suites(&mut parts, whole, meter, options, &mut random)?;
    run.report(Progress::Verifying);
    let (problems, oracles): (Vec<_>, Vec<_>) =
        parts.into_iter().map(|part| (part.problem, part.oracle)).unzip();
    let first_rows: Vec<&Row> = joined(first.iter().map(|rows| rows.iter().collect()), &homes);
    let first_size = first_rows.len();
    // The suite is in hand, so a stop no longer ends its proof.
    let proof = meter.measure(
        &first_rows,
        &analyse(encoding, &run.context.unstoppable())?,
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
    let forks = |is_needed: bool| oracles.iter().filter(|_| is_needed).map(Oracle::fork).collect();
    let (cost_oracles, budget_oracles) = (forks(has_costs), forks(options.budget.is_some()));
    let suites = problems
        .iter()
        .zip(oracles)
        .zip(first)
        .map(|((problem, oracle), rows)| (problem, oracle, rows));
    // With costs or a budget, the size is only a start, and must leave the time for those.
    let is_a_start =
        has_costs || options.budget.is_some_and(|budget| budget.most_tests() < first_size);
    let effort = if is_a_start && options.effort == Effort::UntilStopped {
        Effort::Normal
    } else {
        options.effort
    };
    let mut shrunk = shrink::shrink(suites.collect(), &Run { effort, ..run.clone() }, &mut random)?;
    let least_surcharge = cost::lower(&problems, cost_oracles, &mut shrunk, run, &mut random);
    run.report(Progress::Verifying);
    let mut is_untouched = shrunk.iter().all(|part| part.is_untouched);
    let (suites, evidence): (Vec<_>, Vec<_>) =
        shrunk.into_iter().map(|part| (part.rows, part.evidence)).unzip();
    let complete_suites = suites.iter().filter(|_| options.budget.is_some()).cloned().collect();
    let mut rows = joined(suites.into_iter(), &homes);
    if options.seed != 0 && drafts.is_empty() {
        symmetry::shuffle_values(encoding, &mut rows, &mut random);
        is_untouched = false;
    }
    // Ordering keeps the same rows, so a suite that is still the first one needs no recount.
    if !is_untouched && !meter.recount(&rows)?.holds_as_much_as(&proof) {
        return Err(Error::Unverified("shrinking lost a tuple"));
    }

    let tests = finisher.tests(finisher.ordered(rows))?;
    let Some(budget) = options.budget.filter(|budget| !budget.allows_all(tests.len())) else {
        return Ok(Found {
            tests,
            coverage,
            evidence,
            first_size,
            least_surcharge,
            left_out: Vec::new(),
        });
    };

    let (all_values, mut candidates) = (budget::values(finisher, &tests), Vec::new());
    if budget.most_tests() < tests.len() {
        let complete = Complete {
            problems,
            oracles: budget_oracles,
            suites: complete_suites,
            spare: &first_rows,
            coverage: &coverage,
        };
        candidates.push(fullest::tests(finisher, complete, budget.most_tests(), &mut random)?);
    }
    candidates.extend([tests, finisher.tests(finisher.ordered(first_rows))?]);
    let (tests, coverage) = budget::cut(finisher, candidates, budget, Some(&coverage))?;
    let left_out = all_values.difference(&budget::values(finisher, &tests)).copied().collect();
    Ok(Found { tests, coverage, evidence, first_size, least_surcharge, left_out })
}

fn first_suites(
    parts: &mut [Part],
    whole: &mut Oracle,
    meter: &Meter,
    options: &Options,
    random: &mut Random,
) -> Result<Vec<Vec<Row>>, Error> {
    let run = &Run::from(options);
    let mut suites = Vec::new();
    let mut rest = parts;
    if let Some(Part { problem, oracle }) =
        rest.first_mut().filter(|part| part.problem.invalid.is_none())
    {
        suites.push(Task::first_suite(options.algorithm(), problem, oracle, run, random)?);
        rest = &mut rest[1..];
    }
    // What the valid tests leave uncovered is possible only beside an invalid value.
    if !rest.is_empty() && (suites.is_empty() || !meter.encoding.model.rules.is_empty()) {
        for tuple in meter.measure(&suites.concat(), whole, Listing::MissingValid)?.listed {
            place_beside_invalid_value(rest, &tuple)?;
        }
    }
    for Part { problem, oracle } in rest {
        suites.push(Task::first_suite(options.algorithm(), problem, oracle, run, random)?);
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
