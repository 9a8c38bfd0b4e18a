//! Exact feasibility: the simplex method of Dutertre and de Moura, and a little branch and bound.
//!
//! Every variable is either *basic*, and given by a row over the others, or a *column*, which
//! always has a whole value within its bounds. A basic variable that is out of bounds trades places
//! with a column that can help; if none can, the bounds of its row are the conflict.

use std::collections::VecDeque;

use num_integer::Integer;

/// A limit, with what to blame for it, unless it always holds or is only being tried.
pub type Bound = Option<(i128, Option<usize>)>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub low: Bound,
    pub high: Bound,
}

pub enum Check {
    Feasible,
    /// What to blame, with the bound that leaves least room first.
    Infeasible(Vec<usize>),
}

/// `denominator` times the basic variable is the sum of the columns with these factors.
#[derive(Clone)]
struct Row {
    basic: usize,
    denominator: i128,
    factors: Vec<i128>,
}

/// Each sum is a variable too, after the others. `None` from any method is an overflow,
/// after which the tableau is of no more use.
#[derive(Clone)]
pub struct Simplex {
    rows: Vec<Row>,
    /// Each with its variable and its value.
    columns: Vec<(usize, i128)>,
    /// By row: the basic variable times the denominator.
    numerators: Vec<i128>,
}

impl Bounds {
    pub fn narrow(&mut self, low: Option<i128>, high: Option<i128>, reason: Option<usize>) {
        if let Some(low) = low.filter(|&low| self.low.is_none_or(|(current, _)| low > current)) {
            self.low = Some((low, reason));
        }
        if let Some(high) = high.filter(|&high| self.high.is_none_or(|(current, _)| high < current))
        {
            self.high = Some((high, reason));
        }
    }

    pub fn side(self, is_high: bool) -> Bound {
        if is_high { self.high } else { self.low }
    }
}

/// Each bound with its factor in the sum that cannot be reached.
fn blame(bounds: impl IntoIterator<Item = (Bound, i128)>) -> Check {
    let mut bounds: Vec<_> = bounds.into_iter().collect();
    bounds.sort_by_key(|(_, factor)| -factor.abs());
    Check::Infeasible(bounds.into_iter().filter_map(|(bound, _)| bound?.1).collect())
}

impl Simplex {
    pub fn new(variables: usize, sums: &[Vec<(usize, i128)>]) -> Self {
        let row = |(position, sum): (usize, &Vec<(usize, i128)>)| {
            let mut factors = vec![0; variables];
            sum.iter().for_each(|&(variable, factor)| factors[variable] = factor);
            Row { basic: variables + position, denominator: 1, factors }
        };
        Self {
            rows: sums.iter().enumerate().map(row).collect(),
            columns: (0..variables).map(|variable| (variable, 0)).collect(),
            numerators: vec![0; sums.len()],
        }
    }

    /// After a check that was feasible: the first variables, each rounded to the nearest whole number.
    pub fn point(&self) -> Vec<i128> {
        let columns = self.columns.iter().copied();
        let rounded = |(row, numerator): (&Row, &i128)| {
            let (floor, rest) = numerator.div_mod_floor(&row.denominator);
            (row.basic, floor + i128::from(rest > row.denominator / 2))
        };
        let mut point = vec![0; self.columns.len()];
        for (variable, value) in columns.chain(self.rows.iter().zip(&self.numerators).map(rounded))
        {
            point.get_mut(variable).into_iter().for_each(|entry| *entry = value);
        }
        point
    }

    /// The first variable that is no whole number, with its floor.
    pub fn fraction(&self) -> Option<(usize, i128)> {
        let rows = self.rows.iter().zip(&self.numerators);
        let fractions = rows.filter(|(row, numerator)| *numerator % row.denominator != 0);
        fractions.map(|(row, numerator)| (row.basic, numerator.div_euclid(row.denominator))).min()
    }

    /// Whether there are whole values within the bounds. Also `None` after `most` branches.
    pub fn branch(&mut self, bounds: Vec<Bounds>, most: usize) -> Option<Check> {
        let (mut waiting, mut blamed) = (VecDeque::from([bounds]), Vec::new());
        for _ in 0..most {
            let Some(mut bounds) = waiting.pop_front() else {
                return Some(Check::Infeasible(blamed));
            };
            if let Check::Infeasible(reasons) = self.relax(&bounds)? {
                blamed.extend(reasons);
                continue;
            }
            let Some((variable, floor)) = self.fraction() else { return Some(Check::Feasible) };
            let mut above = bounds.clone();
            above[variable].narrow(Some(floor + 1), None, None);
            bounds[variable].narrow(None, Some(floor), None);
            waiting.extend([bounds, above]);
        }
        None
    }

    /// The same with fractions allowed. Bland's rule, the lowest variable first, cannot circle.
    pub fn relax(&mut self, bounds: &[Bounds]) -> Option<Check> {
        if let Some(empty) = bounds
            .iter()
            .find(|limits| limits.low.zip(limits.high).is_some_and(|(low, high)| low.0 > high.0))
        {
            return Some(blame([(empty.low, 1), (empty.high, 1)]));
        }
        for (variable, value) in &mut self.columns {
            *value = bounds[*variable].low.map_or(*value, |(low, _)| low.max(*value));
            *value = bounds[*variable].high.map_or(*value, |(high, _)| high.min(*value));
        }
        loop {
            let mut violated: Option<(usize, bool)> = None;
            for (at, row) in self.rows.iter().enumerate() {
                let mut terms =
                    row.factors.iter().zip(&self.columns).filter(|(factor, _)| **factor != 0);
                let numerator = terms.try_fold(0i128, |sum, (factor, (_, value))| {
                    sum.checked_add(factor.checked_mul(*value)?)
                })?;
                self.numerators[at] = numerator;
                for is_high in [false, true] {
                    let Some((limit, _)) = bounds[row.basic].side(is_high) else { continue };
                    let limit = limit.checked_mul(row.denominator)?;
                    let is_out = if is_high { numerator > limit } else { numerator < limit };
                    if is_out
                        && violated.is_none_or(|(other, _)| row.basic < self.rows[other].basic)
                    {
                        violated = Some((at, is_high));
                    }
                }
            }
            let Some((at, is_high)) = violated else { return Some(Check::Feasible) };
            let (row, broken) = (&self.rows[at], bounds[self.rows[at].basic].side(is_high));
            // The bound that stops a column from moving the way that would help.
            let stopper = |column: usize| {
                bounds[self.columns[column].0].side((row.factors[column] > 0) != is_high)
            };
            let used = (0..self.columns.len()).filter(|&column| row.factors[column] != 0);
            let movable = used.clone().filter(|&column| {
                stopper(column).is_none_or(|(limit, _)| limit != self.columns[column].1)
            });
            let Some(column) = movable.min_by_key(|&column| self.columns[column].0) else {
                return Some(blame(
                    used.map(|column| (stopper(column), row.factors[column]))
                        .chain([(broken, row.denominator)]),
                ));
            };
            self.pivot(at, column, broken?.0)?;
        }
    }

    /// The row's basic variable becomes this column, with this value.
    fn pivot(&mut self, at: usize, column: usize, value: i128) -> Option<()> {
        let old = self.rows[at].clone();
        let mut new = Row {
            basic: self.columns[column].0,
            denominator: old.factors[column],
            factors: old.factors.iter().map(|factor| -factor).collect(),
        };
        new.factors[column] = old.denominator;
        self.columns[column] = (old.basic, value);
        for (position, row) in self.rows.iter_mut().enumerate() {
            let share = std::mem::take(&mut row.factors[column]);
            if position == at {
                row.clone_from(&new);
            } else if share != 0 {
                row.denominator = row.denominator.checked_mul(new.denominator)?;
                for (entry, other) in row.factors.iter_mut().zip(&new.factors) {
                    *entry = entry
                        .checked_mul(new.denominator)?
                        .checked_add(share.checked_mul(*other)?)?;
                }
            } else {
                continue;
            }
            let divisor = row.factors.iter().fold(row.denominator.abs(), |divisor, entry| {
                if divisor == 1 { 1 } else { divisor.gcd(entry) }
            });
            let divisor = divisor * row.denominator.signum();
            if divisor != 1 {
                row.factors
                    .iter_mut()
                    .chain([&mut row.denominator])
                    .for_each(|entry| *entry /= divisor);
            }
        }
        Some(())
    }
}
