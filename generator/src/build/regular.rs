//! Starting from a [constructed array](crate::build::construct), where a problem is nearly regular.
//!
//! The array serves the widest columns. Rows that break a rule are split, and the covering loop
//! fills the other cells and adds what is still missing.

use tcsat_encoder::{Choice, Row};
use tcsat_solver::{Oracle, Propagator, Stopped};
use tcsat_verify::random::Random;

use super::greedy::{self, Covering};
use crate::build::construct::{self, Allowance, Shape};
use crate::plan::{Decision, Method, ProblemPlan, Reason};
use crate::problem::{Layer, Problem, Purpose, Slot};
use crate::run::{Effort, Run};

/// The fast effort gives arrays this many times less work than the normal one.
const FAST_DIVISOR: u64 = 50;
/// The efforts above the normal one give the search for arrays this many times more.
const BEST_FACTOR: u64 = 4;
/// The search for a small array gets only this much work for each of its tuples.
const WORK_PER_TUPLE: u64 = 25_000;
/// This many random rows show what share of an array would break a rule.
const SAMPLE: usize = 48;
/// An array is laid over the parameters in this many ways, to find one that breaks few rules.
const LAYINGS: usize = 12;
/// A row that breaks a rule is split into at most this many. Without splitting and laying, first
/// suites are up to a tenth larger.
const MOST_PIECES: usize = 4;

pub(super) struct Known {
    pub rows: Vec<Row>,
    /// Whether no method could give fewer rows.
    pub is_minimal: bool,
}

/// Returns an array that needs no search, if no rule touches the problem and one is known.
pub(super) fn known_array(problem: &Problem) -> Option<Known> {
    let layer = free_layer(problem)?;
    let strength = layer.strength;
    let columns = layer.column_count();
    let widths: Vec<usize> = (0..columns).map(|column| layer.width(column)).collect();
    let least: usize = widths[..strength].iter().product();
    let (symbols, is_optimal) = if columns <= strength + 1 || strength == 1 {
        (construct::product_with_checksum(&widths, strength), true)
    } else if strength == 2 && widths[0] == 2 {
        (construct::binary_pairwise(columns), true)
    } else {
        let shape = Shape { strength, columns, symbols: widths[0] };
        (construct::orthogonal_array(shape, 2 * least)?, false)
    };
    Some(Known {
        is_minimal: is_optimal || symbols.len() == least,
        rows: folded(problem, layer, &symbols),
    })
}

/// Returns the main layer, if any covering array on its columns is a suite.
fn free_layer(problem: &Problem) -> Option<&Layer> {
    let (layer, others) = problem.layers.split_first()?;
    let holds_anyway =
        |goal: &Layer| goal.slot_count() == 1 && Some(goal.choice(0)) == problem.invalid;
    let is_free = layer.params().iter().all(|&param| problem.encoding.component(param).is_none());
    let is_whole = layer.purpose == Purpose::Tuples && !problem.ignores_some(layer);
    (is_free && is_whole && problem.frozen.is_empty() && others.iter().all(holds_anyway))
        .then_some(layer)
}

/// Turns rows of symbols into tests. A column with fewer values than there are symbols repeats
/// them.
fn folded(problem: &Problem, layer: &Layer, symbols: &[Vec<usize>]) -> Vec<Row> {
    let row = |symbols: &Vec<usize>| {
        let mut row = problem.example.clone();
        for (column, symbol) in symbols.iter().enumerate() {
            let slot = layer.start(column) + (symbol % layer.width(column)) as Slot;
            row[layer.params()[column].index()] = layer.choice(slot);
        }
        row
    };
    symbols.iter().map(row).collect()
}

/// An attempt to serve the widest columns with an array.
struct Attempt<'p> {
    problem: &'p Problem,
    layer: &'p Layer,
    shape: Shape,
    /// The choices of each of the widest columns.
    columns: Vec<Vec<Choice>>,
    /// The attempt draws from a copy, so that a vain one leaves the rest of the run as it was.
    random: Random,
    /// The size of the smallest suite so far, and that suite if the attempt has found it.
    to_beat: usize,
    best: Option<Vec<Row>>,
}

/// Returns a complete suite of fewer than `tests`, if an array leads to one.
pub fn smaller(
    plan: &mut ProblemPlan,
    problem: &Problem,
    tests: usize,
    oracle: &mut Oracle,
    run: &Run,
    random: &Random,
) -> Option<Vec<Row>> {
    let attempt = Attempt::new(problem, tests, random).ok_or(Reason::Unsuited);
    let sized = attempt.and_then(|mut it| Ok((it.most_rows(oracle.propagator_mut())?, it)));
    let (most_rows, mut attempt) = match sized {
        Ok(sized) => sized,
        Err(reason) => {
            plan.note(Method::Construction, Decision::skip(reason), None);
            return None;
        }
    };
    let can_fill = plan.table_words <= run.thresholds.build.largest_tied_table;
    // A stop leaves the best suite so far.
    attempt.try_arrays(most_rows, can_fill, oracle, run).ok();
    let tests = attempt.best.as_ref().map(Vec::len);
    plan.note(Method::Construction, Decision::run(Reason::Suited), tests);
    attempt.best
}

impl<'p> Attempt<'p> {
    /// The widest columns are those with more than half as many values as the first. There is no
    /// attempt if they are so few that a product would do.
    fn new(problem: &'p Problem, to_beat: usize, random: &Random) -> Option<Self> {
        let layer = problem.main_layer().filter(|layer| layer.strength > 1)?;
        let symbols = layer.width(0);
        let wide =
            (0..layer.column_count()).take_while(|&column| 2 * layer.width(column) > symbols);
        let columns: Vec<_> = wide.map(|column| layer.column_choices(column)).collect();
        let shape = Shape { strength: layer.strength, columns: columns.len(), symbols };
        let is_suited = shape.columns > shape.strength + 1 && symbols > 1;
        is_suited.then(|| Self {
            problem,
            layer,
            shape,
            columns,
            random: random.clone(),
            to_beat,
            best: None,
        })
    }

    /// Estimates the size below which an array would beat the suite in hand, or says why none can.
    fn most_rows(&mut self, propagator: &mut Propagator) -> Result<usize, Reason> {
        let mut broken = 0;
        for _ in 0..SAMPLE {
            let any_value =
                |column: &Vec<Choice>| column.get(self.random.below(self.shape.symbols)).copied();
            let row: Vec<Choice> = self.columns.iter().filter_map(any_value).collect();
            broken += usize::from(!propagator.assume_only(&row));
        }
        if 2 * broken > SAMPLE {
            return Err(Reason::RulesBreakRows);
        }
        // Half of what splitting adds is won back by shrinking.
        let most = (self.to_beat - self.problem.frozen.len()) * 2 * SAMPLE / (2 * SAMPLE + broken);
        if most > self.shape.least_rows() { Ok(most) } else { Err(Reason::AlreadySmall) }
    }

    /// `can_fill` says whether the table of the covering loop fits.
    fn try_arrays(
        &mut self,
        most_rows: usize,
        can_fill: bool,
        oracle: &mut Oracle,
        run: &Run,
    ) -> Result<(), Stopped> {
        let Self { problem, layer, shape, .. } = *self;
        let thresholds = &run.thresholds.construction;
        let wanted_work = shape.tuple_count().saturating_mul(WORK_PER_TUPLE);
        let mut search_work = wanted_work.min(thresholds.most_search_work);
        let mut most_filling_work = thresholds.most_filling_work;
        match run.effort {
            Effort::Fast => {
                search_work /= FAST_DIVISOR;
                most_filling_work /= FAST_DIVISOR;
            }
            Effort::Normal => {}
            Effort::Best | Effort::UntilStopped => search_work *= BEST_FACTOR,
        }

        let allowance =
            Allowance { left: search_work, stop: &run.context.stop, thresholds: &run.thresholds };
        let serves_all = shape.columns == layer.column_count() && free_layer(problem).is_some();
        for array in construct::arrays(shape, most_rows, allowance, &mut self.random)? {
            let is_quick = greedy::work(problem, array.rows.len()) <= most_filling_work;
            let rows = if array.is_complete && serves_all {
                folded(problem, layer, &array.rows)
            } else if can_fill && is_quick && array.rows.len() < self.to_beat {
                let seeds = self.seeds(&array.rows, oracle.propagator_mut());
                let mut covering = Covering::start(problem, oracle, &mut self.random)?;
                covering.add_from_seeds(&seeds, oracle, run)?;
                covering.finish(oracle, run)?;
                covering.rows
            } else {
                continue;
            };
            if rows.len() < self.to_beat {
                self.to_beat = rows.len();
                self.best = Some(rows);
            }
        }
        Ok(())
    }

    /// Turns the array's rows into partial tests that propagation allows. It lays the array over
    /// the columns and their values in several random ways, and takes the one that gives fewest.
    fn seeds(&mut self, array: &[Vec<usize>], propagator: &mut Propagator) -> Vec<Vec<Choice>> {
        let mut columns = self.columns.clone();
        let laying = |_| {
            self.random.shuffle(&mut columns);
            for column in &mut columns {
                self.random.shuffle(column);
            }
            let mut seeds = Vec::new();
            for row in array {
                let cells = columns.iter().zip(row);
                let choices = cells.filter_map(|(column, &symbol)| column.get(symbol).copied());
                split(choices.collect(), propagator, &mut seeds);
            }
            seeds
        };
        (0..LAYINGS).map(laying).min_by_key(Vec::len).unwrap_or_default()
    }
}

/// Adds the row to `pieces`, or if it breaks a rule, a few rows that share its choices. Each of those
/// begins with the choices that no earlier one could take, and keeps all others that it can.
fn split(row: Vec<Choice>, propagator: &mut Propagator, pieces: &mut Vec<Vec<Choice>>) {
    if propagator.assume_only(&row) {
        return pieces.push(row);
    }
    let mut unplaced = row.clone();
    for _ in 0..MOST_PIECES {
        propagator.keep(0);
        let placed = row.iter().filter(|choice| !unplaced.contains(choice));
        let offered = unplaced.iter().chain(placed).copied();
        let piece: Vec<Choice> = offered.filter(|&choice| propagator.allows(choice)).collect();
        unplaced.retain(|choice| !piece.contains(choice));
        pieces.push(piece);
        if unplaced.is_empty() {
            break;
        }
    }
}
