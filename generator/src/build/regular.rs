//! Starting from a [constructed array](crate::build::construct), where a problem is nearly regular.
//!
//! The array serves the widest columns. Rows that break a rule are split, and the covering loop
//! fills the other cells and adds what is still missing.

use tcsat_encoder::{Choice, Row};
use tcsat_solver::{Oracle, Propagator, Stopped};
use tcsat_verify::random::Random;

use super::greedy::{self, Covering};
use super::table_words;
use crate::build::construct::{self, Shape};
use crate::problem::{Layer, Problem, Purpose, Slot};
use crate::run::{Effort, Run};
use crate::settings::build::LARGEST_TIED_TABLE;
use crate::settings::regular::{
    LAYINGS, MOST_FILLING_WORK, MOST_PIECES, MOST_SEARCH_WORK, SAMPLE, SEARCH_WORK_PER_TUPLE,
};

pub struct Known {
    pub rows: Vec<Row>,
    /// No generic method could do better.
    pub is_minimal: bool,
}

/// An array that needs no search, for a problem that no rule touches.
pub fn known_array(problem: &Problem) -> Option<Known> {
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
        (
            construct::orthogonal_array(
                Shape { strength, columns, symbols: widths[0] },
                2 * least,
            )?,
            false,
        )
    };
    Some(Known {
        is_minimal: is_optimal || symbols.len() == least,
        rows: folded(problem, layer, &symbols),
    })
}

/// The layer, if any covering array on its columns is a suite.
fn free_layer(problem: &Problem) -> Option<&Layer> {
    let (layer, others) = problem.layers.split_first()?;
    let holds_anyway =
        |goal: &Layer| goal.slot_count() == 1 && Some(goal.choice(0)) == problem.invalid;
    let is_free = layer.params().iter().all(|&param| problem.encoding.component(param).is_none());
    let is_whole = layer.purpose == Purpose::Tuples && !problem.ignores_some(layer);
    (is_free && is_whole && problem.frozen.is_empty() && others.iter().all(holds_anyway))
        .then_some(layer)
}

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

/// Replaces `best`, a complete suite, with each smaller one that an array leads to.
pub fn improve(
    problem: &Problem,
    best: &mut Vec<Row>,
    oracle: &mut Oracle,
    run: &Run,
    random: &mut Random,
) -> Result<(), Stopped> {
    let Some(layer) = problem.main_layer().filter(|layer| layer.strength > 1) else {
        return Ok(());
    };
    let symbols = layer.width(0);
    let wide =
        (0..layer.column_count()).take_while(|&column| 2 * layer.width(column) > symbols).count();
    let shape = Shape { strength: layer.strength, columns: wide, symbols };
    if wide <= shape.strength + 1 || symbols < 2 {
        return Ok(());
    }
    // Its own numbers, so that a vain attempt leaves the rest of the run as it was.
    let random = &mut random.clone();
    let columns: Vec<Vec<Choice>> = (0..wide)
        .map(|column| layer.column_slots(column).map(|slot| layer.choice(slot)).collect())
        .collect();
    let is_broken = |_: &usize| {
        let row: Vec<Choice> = columns
            .iter()
            .filter_map(|column| column.get(random.below(symbols)).copied())
            .collect();
        !oracle.propagator_mut().assume_only(&row)
    };
    let broken = (0..SAMPLE).filter(is_broken).count();
    // Half of what splitting adds is won back by shrinking.
    let most = (best.len() - problem.frozen.len()) * 2 * SAMPLE / (2 * SAMPLE + broken);
    if 2 * broken > SAMPLE || most <= shape.least_rows() {
        return Ok(());
    }
    let work = shape.tuple_count().saturating_mul(SEARCH_WORK_PER_TUPLE).min(MOST_SEARCH_WORK);
    let (work, most_filling_work) = match run.effort {
        Effort::Fast => (work / 50, MOST_FILLING_WORK / 50),
        Effort::Normal => (work, MOST_FILLING_WORK),
        Effort::Best | Effort::UntilStopped => (4 * work, MOST_FILLING_WORK),
    };

    for array in construct::arrays(shape, most, work, &run.context.stop, random)? {
        let can_fill = table_words(problem) <= LARGEST_TIED_TABLE
            && greedy::work(problem, array.rows.len()) <= most_filling_work;
        let rows =
            if array.is_complete && wide == layer.column_count() && free_layer(problem).is_some() {
                folded(problem, layer, &array.rows)
            } else if can_fill && array.rows.len() < best.len() {
                let seeds = seeds(&array.rows, columns.clone(), oracle.propagator_mut(), random);
                let mut covering = Covering::start(problem, oracle, random)?;
                covering.sow(&seeds, oracle, run)?;
                covering.finish(oracle, run)?;
                covering.rows
            } else {
                continue;
            };
        if rows.len() < best.len() {
            *best = rows;
        }
    }
    Ok(())
}

/// The array's rows as partial tests that propagation allows.
fn seeds(
    array: &[Vec<usize>],
    mut columns: Vec<Vec<Choice>>,
    propagator: &mut Propagator,
    random: &mut Random,
) -> Vec<Vec<Choice>> {
    let laying = |_| {
        random.shuffle(&mut columns);
        columns.iter_mut().for_each(|column| random.shuffle(column));
        let mut seeds = Vec::new();
        for row in array {
            let choices =
                columns.iter().zip(row).filter_map(|(column, &symbol)| column.get(symbol).copied());
            split(choices.collect(), propagator, &mut seeds);
        }
        seeds
    };
    (0..LAYINGS).map(laying).min_by_key(Vec::len).unwrap_or_default()
}

/// Each piece begins with the choices that no earlier one could take, and keeps all that it can.
fn split(row: Vec<Choice>, propagator: &mut Propagator, pieces: &mut Vec<Vec<Choice>>) {
    if propagator.assume_only(&row) {
        return pieces.push(row);
    }
    let mut unplaced = row.clone();
    for _ in 0..MOST_PIECES {
        propagator.keep(0);
        let placed = row.iter().filter(|choice| !unplaced.contains(choice));
        let piece: Vec<Choice> = unplaced
            .iter()
            .chain(placed)
            .copied()
            .filter(|&choice| propagator.allows(choice))
            .collect();
        unplaced.retain(|choice| !piece.contains(choice));
        pieces.push(piece);
        if unplaced.is_empty() {
            break;
        }
    }
}
