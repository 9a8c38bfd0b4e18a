//! Deciding which methods build the first suite of a problem.

use tcsat_encoder::Formula;
use tcsat_solver::{Oracle, Stopped};
use tcsat_verify::random::Random;

use super::{greedy, ipog, pool, uncovered};
use crate::plan::{Decision, ProblemPlan, Reason, Trial};
use crate::problem::Problem;
use crate::run::{Effort, Run};

/// The fast effort allows the covering loop this many times less work.
const FAST_DIVISOR: u64 = 10;

/// Measures what the decisions rest on. The plan has no steps yet.
pub fn measure(problem: &Problem) -> ProblemPlan {
    let model = &problem.encoding.model;
    let invalid = problem.invalid.and_then(|held| problem.layout().values(&[held]).pop());
    let names = |(param, value)| {
        (model.parameter(param).name.clone(), model.value(param, value).name().to_owned())
    };
    let compares = |formula: &&Formula| formula.expr.has_comparison();
    let sums = problem.encoding.formulas.iter().filter(compares);
    ProblemPlan {
        invalid: invalid.map(names),
        tuples: problem.tuple_count(),
        table_words: uncovered::table_words(problem),
        tied: problem.most_tied(),
        summed: sums.map(|formula| formula.scope.len()).max().unwrap_or(0),
        ..ProblemPlan::default()
    }
}

/// The pool takes the place of both IPOG and the covering loop, on some large problems.
pub fn pool(
    plan: &mut ProblemPlan,
    problem: &Problem,
    oracle: &Oracle,
    run: &Run,
    random: &Random,
) -> Result<Decision, Stopped> {
    if plan.table_words <= run.thresholds.build.largest_greedy_table {
        return Ok(Decision::skip(Reason::SmallTable));
    }
    if problem.is_tied() && !problem.is_pairwise() {
        return Ok(Decision::run(Reason::ManyTied));
    }
    pool_by_trial(plan, problem, oracle, run, random)
}

/// Where rules make some values rare, IPOG starves its later columns. A trial at the next lower
/// strength shows that at a small part of the cost. Where IPOG would be slow, the pool may also be
/// somewhat worse, as it is several times as quick and shrinking soon makes up for that.
fn pool_by_trial(
    plan: &mut ProblemPlan,
    problem: &Problem,
    oracle: &Oracle,
    run: &Run,
    random: &Random,
) -> Result<Decision, Stopped> {
    let Some(layer) = problem.main_layer().filter(|layer| layer.strength > 3) else {
        return Ok(Decision::skip(Reason::Unsuited));
    };
    let thresholds = &run.thresholds.build;
    let is_slow = |tests: usize| ipog::work(layer, tests) > thresholds.most_ipog_work;
    // Without rules, the trial is needed only if IPOG could be slow at all.
    if plan.tied <= 1 && !is_slow(layer.widest_product().saturating_mul(10 * layer.strength)) {
        return Ok(Decision::skip(Reason::Unsuited));
    }
    let weaker = problem.at_strength(layer, layer.strength - 1);
    let tests = trial(&weaker, oracle, &run.unobserved(), random)?;
    plan.trial = Some(tests);
    // One more value multiplies a suite by about the width of the next column, and a little more.
    let ipog_tests = tests.ipog * (layer.width(layer.strength - 1) + 1);
    let is_made_up = ipog_tests <= thresholds.most_pooled_tests;
    let percent = if is_slow(ipog_tests) && is_made_up { thresholds.pool_percent } else { 100 };
    let decision = if 100 * tests.pool < percent * tests.ipog {
        Decision::run(Reason::PoolWonTrial)
    } else {
        Decision::skip(Reason::PoolLostTrial)
    };
    Ok(decision.with_work(ipog::work(layer, ipog_tests)))
}

fn trial(problem: &Problem, oracle: &Oracle, run: &Run, random: &Random) -> Result<Trial, Stopped> {
    let mut pool_oracle = oracle.fork();
    let mut ipog_oracle = oracle.fork();
    let (pooled, grown) = rayon::join(
        || pool::cover(problem, &mut pool_oracle, run, &mut random.clone()),
        || ipog::cover(problem, &mut ipog_oracle, run, &mut random.clone()),
    );
    Ok(Trial { pool: pooled?.len(), ipog: grown?.len() })
}

/// IPOG proves each cell of each test possible by itself. Where that is slow, it leaves the problem
/// to the covering loop, if the table of that fits.
pub fn ipog(plan: &ProblemPlan, problem: &Problem) -> Decision {
    let thresholds = &problem.thresholds.build;
    if problem.is_tied() && plan.table_words <= thresholds.largest_tied_table {
        return Decision::skip(Reason::ManyTied);
    }
    let has_long_sum = plan.summed > thresholds.most_summed_for_ipog;
    if has_long_sum && plan.table_words <= thresholds.largest_greedy_table {
        return Decision::skip(Reason::LongSum);
    }
    Decision::run(Reason::Suited)
}

/// Neither IPOG nor the covering loop is better everywhere, so both run where both are quick.
/// `ipog_tests` is the size of IPOG's suite, from which the work is estimated.
pub fn greedy(
    plan: &ProblemPlan,
    problem: &Problem,
    run: &Run,
    ipog: Decision,
    ipog_tests: Option<usize>,
) -> Decision {
    if !ipog.runs {
        return Decision::run(ipog.reason);
    }
    let Some(tests) = ipog_tests else { return Decision::skip(Reason::Stopped) };
    let thresholds = &run.thresholds.build;
    if plan.table_words > thresholds.largest_greedy_table {
        return Decision::skip(Reason::LargeTable);
    }
    let divisor = if run.effort == Effort::Fast { FAST_DIVISOR } else { 1 };
    let work = greedy::work(problem, tests);
    if work <= thresholds.most_greedy_work / divisor {
        Decision::run(Reason::Quick).with_work(work)
    } else {
        Decision::skip(Reason::Slow).with_work(work)
    }
}
