//! One text, one value: a cell of a suite must lead back to the value that it stands for.

use rustc_hash::FxHashMap;
use tcsat_model::{Expansion, Parameter, Stride, Unit, Value};

/// The position of a value that shares a text with another, with that text and the other value.
pub fn shared_text(values: &[Value]) -> Option<(usize, String, usize)> {
    let mut owners: FxHashMap<&str, usize> = FxHashMap::default();
    let mut ranges: Vec<(&Expansion, usize)> = Vec::new();
    for (position, value) in values.iter().enumerate() {
        let mut texts = vec![value.name()];
        for expansion in &value.expansions {
            match expansion {
                Expansion::Text(text) => texts.push(text),
                Expansion::Range { .. } => ranges.push((expansion, position)),
            }
        }
        for text in texts {
            match owners.insert(text, position) {
                Some(other) if other != position => {
                    return Some((position, text.to_owned(), other));
                }
                _ => {}
            }
        }
    }

    if ranges.is_empty() {
        return None;
    }
    let unit: Unit = Parameter::of_values(String::new(), values.to_vec()).unit();
    let ticks = |(text, &owner): (&&str, &usize)| {
        Some((Expansion::Text((*text).to_owned()).stride(unit)?.low, owner))
    };
    let mut named: Vec<(i64, usize)> = owners.iter().filter_map(ticks).collect();
    named.sort_unstable();
    let ranges: Vec<(Stride, usize)> =
        ranges.iter().filter_map(|&(range, owner)| Some((range.stride(unit)?, owner))).collect();
    for (index, &(range, owner)) in ranges.iter().enumerate() {
        let in_ranges = ranges[..index].iter().filter(|(_, other)| *other != owner);
        let mut in_ranges =
            in_ranges.filter_map(|&(earlier, other)| Some((first_common(range, earlier)?, other)));
        let in_names = || {
            named.iter().copied().find(|&(ticks, other)| other != owner && range.contains(ticks))
        };
        if let Some((ticks, other)) = in_ranges.next().or_else(in_names) {
            return Some((owner.max(other), unit.text(ticks), owner.min(other)));
        }
    }
    None
}

/// The least number in both strides, by the Chinese remainder theorem.
fn first_common(a: Stride, b: Stride) -> Option<i64> {
    let [[a_low, a_high, a_step], [b_low, b_high, b_step]] =
        [a, b].map(|stride| [stride.low, stride.high, stride.step].map(i128::from));
    let low = a_low.max(b_low);
    let high = a_high.min(b_high);
    if low > high {
        return None;
    }
    // Solves a_low + k * a_step ≡ b_low (mod b_step).
    let (divisor, inverse) = extended_gcd(a_step, b_step);
    if (b_low - a_low) % divisor != 0 {
        return None;
    }
    let modulus = b_step / divisor;
    let steps = (((b_low - a_low) / divisor).rem_euclid(modulus) * inverse).rem_euclid(modulus);
    let first = low + (a_low + steps * a_step - low).rem_euclid(a_step * modulus);
    (first <= high).then_some(first as i64)
}

/// The extended Euclidean algorithm. It gives the greatest common divisor, and `x` such that `a * x`
/// is that divisor modulo `b`.
fn extended_gcd(a: i128, b: i128) -> (i128, i128) {
    // Each pair is a remainder, with the factor of `a` that gives it.
    let mut current = (a, 1);
    let mut next = (b, 0);
    while next.0 != 0 {
        let quotient = current.0 / next.0;
        let following = (current.0 - quotient * next.0, current.1 - quotient * next.1);
        current = next;
        next = following;
    }
    current
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stepped_ranges_meet_where_listing_them_says() {
        let ranges: Vec<Stride> = (-3..4)
            .flat_map(|low| (1..7).map(move |step| Stride { low, high: low + 4 * step, step }))
            .collect();
        for a in &ranges {
            for b in &ranges {
                let listed = (-3..30).find(|&n| a.contains(n) && b.contains(n));
                assert_eq!(first_common(*a, *b), listed, "{a:?} {b:?}");
            }
        }
    }
}
