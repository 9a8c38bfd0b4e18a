//! Comparisons that would put values in another order than people mean.

use std::cmp::Ordering;

use tcsat_model::{Comparison, Number, Parameter};

use crate::meaning::{FieldOrder, Reading, model_readings};

/// Only this many values of each side are compared. A longer list shows what it is by then.
const MOST_VALUES: usize = 200;

pub const HELP: &str = "list the values that you mean; or give all decimals the same number of \
                        places, and write dates as 2030-12-31";

/// The names of the valid values, in the order of their list.
pub fn texts(parameter: &Parameter) -> Vec<&str> {
    let valid = parameter.values.iter().filter(|value| !value.invalid && !value.stands_for_range());
    valid.map(|value| value.name()).collect()
}

/// Why the comparison is in doubt, if it is. Each side is a parameter's values, or one constant.
pub fn doubt(left: &[&str], comparison: Comparison, right: &[&str]) -> Option<String> {
    let [left, right] = [left, right].map(|side| &side[..side.len().min(MOST_VALUES)]);
    let sides = Sides { left, comparison, right };
    if let (Some(lefts), Some(rights)) = (versions(left), versions(right)) {
        let holds_as_numbers =
            |a: &Version, b: &Version| comparison.accepts(a.number.cmp(&b.number));
        let outcomes =
            || lefts.iter().flat_map(|a| rights.iter().map(move |b| holds_as_numbers(a, b)));
        let is_idle = outcomes().all(|holds| holds) || !outcomes().any(|holds| holds);
        if ![&lefts, &rights].iter().any(|side| are_versions(side, is_idle)) {
            return None;
        }
        let (lower, higher) =
            sides.disagreement(Number::parse, |text| Some(version(text)?.parts))?;
        return Some(format!(
            "as numbers {lower} < {higher}, which is not their order as versions"
        ));
    }
    if left.iter().chain(right).any(|text| Number::parse(text).is_some()) {
        return None;
    }
    let as_meant = |order: FieldOrder| {
        let fits = |reading: &Reading| reading.order.is_none_or(|assumed| assumed == order);
        sides.disagreement(Some, |text| Some(model_readings(text).into_iter().find(fits)?.meaning))
    };
    let mut misordered =
        as_meant(FieldOrder::MonthFirst).or_else(|| as_meant(FieldOrder::DayFirst));
    let are_words = left.iter().chain(right).any(|text| model_readings(text).is_empty());
    if misordered.is_none() && are_words {
        misordered = sides.disagreement(Some, |text| Some(digit_runs(text)));
    }
    let (lower, higher) = misordered?;
    Some(format!("these would be compared as text, in which {lower} < {higher}"))
}

struct Sides<'s, 't> {
    left: &'s [&'t str],
    comparison: Comparison,
    right: &'s [&'t str],
}

impl<'t> Sides<'_, 't> {
    /// Two values for which the comparison depends on the order, the `used` lower one first.
    fn disagreement<U: Ord, M: Ord>(
        &self,
        used: impl Fn(&'t str) -> Option<U>,
        meant: impl Fn(&'t str) -> Option<M>,
    ) -> Option<(&'t str, &'t str)> {
        let keyed = |side: &[&'t str]| -> Vec<_> {
            side.iter().filter_map(|&text| Some((text, used(text)?, meant(text)?))).collect()
        };
        let lefts = keyed(self.left);
        let rights = keyed(self.right);
        for (left, left_used, left_meant) in &lefts {
            for (right, right_used, right_meant) in &rights {
                let as_used = left_used.cmp(right_used);
                let as_meant = left_meant.cmp(right_meant);
                if self.comparison.accepts(as_used) != self.comparison.accepts(as_meant) {
                    return Some(if as_used.is_le() { (left, right) } else { (right, left) });
                }
            }
        }
        None
    }
}

/// The key of a natural sort, in which `v9` comes before `v10`.
fn digit_runs(text: &str) -> Vec<(usize, &[u8])> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let without_zeros = |run: &[u8]| run.iter().take_while(|&&digit| digit == b'0').count();
    let key =
        |run: &'_ [u8]| if run[0].is_ascii_digit() { run.len() - without_zeros(run) } else { 0 };
    // A number sorts where the digit 0 would, and then by its length and its digits.
    runs.map(|run| {
        let first = if run[0].is_ascii_digit() { b'0' } else { run[0] };
        ((usize::from(first) << 16) + key(run), &run[without_zeros(run)..])
    })
    .collect()
}

struct Version {
    number: Number,
    parts: (u64, u64),
}

fn version(text: &str) -> Option<Version> {
    let (major, minor) = text.split_once('.').unwrap_or((text, "0"));
    let parts = (major.parse().ok()?, minor.parse().ok()?);
    (minor == "0" || !minor.starts_with('0'))
        .then_some(Version { number: Number::parse(text)?, parts })
}

fn versions(side: &[&str]) -> Option<Vec<Version>> {
    side.iter().map(|text| version(text)).collect()
}

/// Whether these decimals look like versions. `is_idle` says that as numbers the comparison always
/// comes out the same.
fn are_versions(side: &[Version], is_idle: bool) -> bool {
    let ends_in_zero =
        |version: &Version| version.parts.1 >= 10 && version.parts.1.is_multiple_of(10);
    let is_sorted = |way: Ordering, order: fn(&Version, &Version) -> Ordering| {
        side.is_sorted_by(|a, b| order(a, b) == way)
    };
    let [rises, falls] =
        [Ordering::Less, Ordering::Greater].map(|way| is_sorted(way, |a, b| a.parts.cmp(&b.parts)));
    let [grows, shrinks] = [Ordering::Less, Ordering::Greater]
        .map(|way| is_sorted(way, |a, b| a.number.cmp(&b.number)));
    // Fractions such as `0.5, 0.25` are listed either way.
    let are_fractions = side.iter().all(|version| version.parts.0 == 0);
    let is_listed_so = !grows && (rises || falls) && (!shrinks || (rises && !are_fractions));
    let is_telling = |a: &Version, b: &Version| {
        let is_next =
            !are_fractions && a.parts.1 == b.parts.1.wrapping_add(1) && (is_idle || a.parts.1 > 10);
        a.parts.0 == b.parts.0
            && (is_next || (ends_in_zero(a) && a.parts > b.parts && a.number <= b.number))
    };
    match side {
        [constant] => !are_fractions && ends_in_zero(constant),
        _ => is_listed_so || side.iter().any(|a| side.iter().any(|b| is_telling(a, b))),
    }
}
