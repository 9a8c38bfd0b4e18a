//! Exact feasibility: the simplex method of Dutertre and de Moura (2006), with branch and bound.
//!
//! Every variable is either *basic*, and given by a row over the others, or a *column*, which
//! always has a whole value within its bounds. A basic variable that is out of bounds trades places
//! with a column that can help; if none can, the bounds of its row are the conflict.

use std::collections::VecDeque;

use num_integer::Integer;

/// The least or the most that a variable may be.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub limit: i128,
    /// What to blame for the bound. It is `None` if the bound always holds, or is only being tried.
    pub reason: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub low: Option<Bound>,
    pub high: Option<Bound>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Low,
    High,
}

/// Whether some bounds can all hold.
pub enum Check {
    Feasible,
    /// Holds the reasons of the bounds that clash. The bound that leaves least room comes first.
    Infeasible(Vec<usize>),
}

enum Violation {
    None,
    /// The basic variable of the row at this position is beyond its bound on this side.
    Row(usize, Side),
}

/// `denominator` times the basic variable is the sum of the columns with these factors.
#[derive(Clone)]
struct Row {
    basic: usize,
    denominator: i128,
    factors: Vec<i128>,
}

/// A tableau. Each sum is a variable too, and comes after the others. `None` from a method means an
/// overflow, after which the tableau is of no more use.
#[derive(Clone)]
pub struct Simplex {
    rows: Vec<Row>,
    /// The variable and the value of each column.
    columns: Vec<(usize, i128)>,
    /// For each row, the value of its basic variable times its denominator.
    numerators: Vec<i128>,
}

impl Bounds {
    /// Takes each of the two limits that is tighter than the present one.
    pub fn narrow(&mut self, low: Option<i128>, high: Option<i128>, reason: Option<usize>) {
        if let Some(limit) = low
            && self.low.is_none_or(|present| limit > present.limit)
        {
            self.low = Some(Bound { limit, reason });
        }
        if let Some(limit) = high
            && self.high.is_none_or(|present| limit < present.limit)
        {
            self.high = Some(Bound { limit, reason });
        }
    }

    pub fn side(self, side: Side) -> Option<Bound> {
        match side {
            Side::Low => self.low,
            Side::High => self.high,
        }
    }

    fn is_empty(&self) -> bool {
        self.low.zip(self.high).is_some_and(|(low, high)| low.limit > high.limit)
    }
}

impl Side {
    pub fn opposite(self) -> Self {
        match self {
            Self::Low => Self::High,
            Self::High => Self::Low,
        }
    }
}

/// Makes a conflict of these bounds. Each comes with its factor in the sum that cannot be reached.
fn blame(bounds: impl IntoIterator<Item = (Option<Bound>, i128)>) -> Check {
    let mut bounds: Vec<_> = bounds.into_iter().collect();
    bounds.sort_by_key(|(_, factor)| -factor.abs());
    Check::Infeasible(bounds.into_iter().filter_map(|(bound, _)| bound?.reason).collect())
}

impl Simplex {
    pub fn new(variables: usize, sums: &[Vec<(usize, i128)>]) -> Self {
        let row = |(position, sum): (usize, &Vec<(usize, i128)>)| {
            let mut factors = vec![0; variables];
            for &(variable, factor) in sum {
                factors[variable] = factor;
            }
            Row { basic: variables + position, denominator: 1, factors }
        };
        Self {
            rows: sums.iter().enumerate().map(row).collect(),
            columns: (0..variables).map(|variable| (variable, 0)).collect(),
            numerators: vec![0; sums.len()],
        }
    }

    /// The variables without the sums, each rounded to the nearest whole number. The last check
    /// must have been feasible.
    pub fn point(&self) -> Vec<i128> {
        let columns = self.columns.iter().copied();
        let rounded = |(row, numerator): (&Row, &i128)| {
            let (floor, rest) = numerator.div_mod_floor(&row.denominator);
            (row.basic, floor + i128::from(rest > row.denominator / 2))
        };
        let mut point = vec![0; self.columns.len()];
        let basics = self.rows.iter().zip(&self.numerators).map(rounded);
        for (variable, value) in columns.chain(basics) {
            if let Some(entry) = point.get_mut(variable) {
                *entry = value;
            }
        }
        point
    }

    /// The first variable that is no whole number, with its floor.
    pub fn fraction(&self) -> Option<(usize, i128)> {
        let rows = self.rows.iter().zip(&self.numerators);
        let fractions = rows.filter(|(row, numerator)| *numerator % row.denominator != 0);
        fractions.map(|(row, numerator)| (row.basic, numerator.div_euclid(row.denominator))).min()
    }

    /// Whether there are whole values within the bounds, by branch and bound (Land and Doig, 1960).
    /// It gives up with `None` after `most` branches.
    pub fn branch(&mut self, bounds: Vec<Bounds>, most: usize) -> Option<Check> {
        let mut waiting = VecDeque::from([bounds]);
        let mut blamed = Vec::new();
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

    /// Whether there are values within the bounds, if fractions are allowed. Each pivot takes the
    /// lowest variables that qualify. That is Bland's rule (1977), which cannot cycle.
    pub fn relax(&mut self, bounds: &[Bounds]) -> Option<Check> {
        if let Some(empty) = bounds.iter().find(|bounds| bounds.is_empty()) {
            return Some(blame([(empty.low, 1), (empty.high, 1)]));
        }
        for (variable, value) in &mut self.columns {
            let Bounds { low, high } = bounds[*variable];
            *value = low.map_or(*value, |low| low.limit.max(*value));
            *value = high.map_or(*value, |high| high.limit.min(*value));
        }
        loop {
            let Violation::Row(position, side) = self.evaluate(bounds)? else {
                return Some(Check::Feasible);
            };
            let row = &self.rows[position];
            let broken = bounds[row.basic].side(side);
            // This is the bound that stops a column from moving the way that would help.
            let stopper = |column: usize| {
                let (variable, _) = self.columns[column];
                bounds[variable].side(if row.factors[column] > 0 { side.opposite() } else { side })
            };
            let used = (0..self.columns.len()).filter(|&column| row.factors[column] != 0);
            let movable = used.clone().filter(|&column| {
                let (_, value) = self.columns[column];
                stopper(column).is_none_or(|bound| bound.limit != value)
            });
            let Some(column) = movable.min_by_key(|&column| self.columns[column].0) else {
                let stoppers = used.map(|column| (stopper(column), row.factors[column]));
                return Some(blame(stoppers.chain([(broken, row.denominator)])));
            };
            self.pivot(position, column, broken?.limit)?;
        }
    }

    /// Computes every row from the columns, and finds the lowest basic variable that is out of
    /// bounds.
    fn evaluate(&mut self, bounds: &[Bounds]) -> Option<Violation> {
        let mut violation = Violation::None;
        let mut lowest_basic = usize::MAX;
        for (position, row) in self.rows.iter().enumerate() {
            let mut numerator: i128 = 0;
            for (&factor, &(_, value)) in row.factors.iter().zip(&self.columns) {
                if factor != 0 {
                    numerator = numerator.checked_add(factor.checked_mul(value)?)?;
                }
            }
            self.numerators[position] = numerator;
            for side in [Side::Low, Side::High] {
                let Some(bound) = bounds[row.basic].side(side) else { continue };
                let limit = bound.limit.checked_mul(row.denominator)?;
                let is_out = match side {
                    Side::Low => numerator < limit,
                    Side::High => numerator > limit,
                };
                if is_out && row.basic < lowest_basic {
                    lowest_basic = row.basic;
                    violation = Violation::Row(position, side);
                }
            }
        }
        Some(violation)
    }

    /// Exchanges the basic variable of a row with a column. The new column gets this value.
    fn pivot(&mut self, pivot_row: usize, column: usize, value: i128) -> Option<()> {
        let old = &self.rows[pivot_row];
        let mut new = Row {
            basic: self.columns[column].0,
            denominator: old.factors[column],
            factors: old.factors.iter().map(|factor| -factor).collect(),
        };
        new.factors[column] = old.denominator;
        self.columns[column] = (old.basic, value);
        for (position, row) in self.rows.iter_mut().enumerate() {
            if position == pivot_row {
                row.clone_from(&new);
                row.reduce();
            } else if row.factors[column] != 0 {
                row.substitute(column, &new)?;
                row.reduce();
            }
        }
        Some(())
    }
}

impl Row {
    /// Replaces the variable that was in this column with the row that now defines it.
    fn substitute(&mut self, column: usize, definition: &Self) -> Option<()> {
        let share = std::mem::take(&mut self.factors[column]);
        self.denominator = self.denominator.checked_mul(definition.denominator)?;
        for (factor, &other) in self.factors.iter_mut().zip(&definition.factors) {
            let scaled = factor.checked_mul(definition.denominator)?;
            *factor = scaled.checked_add(share.checked_mul(other)?)?;
        }
        Some(())
    }

    /// Brings the row to lowest terms, with a positive denominator.
    fn reduce(&mut self) {
        let mut divisor = self.denominator.abs();
        for factor in &self.factors {
            if divisor == 1 {
                break;
            }
            divisor = divisor.gcd(factor);
        }
        divisor *= self.denominator.signum();
        if divisor != 1 {
            self.denominator /= divisor;
            for factor in &mut self.factors {
                *factor /= divisor;
            }
        }
    }
}
