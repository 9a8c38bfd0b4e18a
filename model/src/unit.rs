//! Decimals and dates as whole *ticks*, so that a range of either is a range of integers.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::Date;

use crate::{Arithmetic, Number};

const DAY_ZERO: Date = Date::constant(1970, 1, 1);
/// The days from 0001-01-01 to 9999-12-31.
pub const CALENDAR: RangeInclusive<i64> = -719_162..=2_932_896;
const SECONDS_IN_A_DAY: i64 = 86_400;

/// What one tick is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    /// A tick is the last of this many decimal places.
    Place(u8),
    /// A tick is a day. As a number, a date is its days since 1970.
    Day,
}

impl Unit {
    pub const WHOLE: Self = Self::Place(0);
    /// With more places, the scale would not fit an `i64`.
    pub const MOST_PLACES: u8 = 18;

    /// The unit of a decimal or a date, as it is typed.
    pub fn of_text(text: &str) -> Option<Self> {
        if day(text).is_some() {
            return Some(Self::Day);
        }
        Number::parse(text)?;
        let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        u8::try_from(places).ok().filter(|&places| places <= Self::MOST_PLACES).map(Self::Place)
    }

    /// The number of ticks in one.
    pub fn scale(self) -> i64 {
        match self {
            Self::Place(places) => 10i64.pow(places.into()),
            Self::Day => 1,
        }
    }

    /// The number that so many ticks stand for.
    pub fn number(self, ticks: i64) -> Number {
        Number::from(ticks).apply(Arithmetic::Divide, self.scale().into()).expect("both are small")
    }

    /// The number in ticks. Returns `None` if it lies between two ticks, or too far out.
    pub fn ticks(self, number: Number) -> Option<i64> {
        number.apply(Arithmetic::Multiply, self.scale().into()).ok()?.as_integer()
    }

    /// Writes the ticks as a decimal or a date. A day beyond the calendar gives an empty text.
    pub fn text(self, ticks: i64) -> String {
        match self {
            Self::Place(places) => self.number(ticks).with_places(places.into()),
            Self::Day => {
                let offset = SignedDuration::from_secs(ticks.saturating_mul(SECONDS_IN_A_DAY));
                DAY_ZERO.checked_add(offset).map(|date| date.to_string()).unwrap_or_default()
            }
        }
    }
}

/// Whether the text looks like `2030-12-31`. The calendar may still lack that day.
pub fn has_date_shape(text: &str) -> bool {
    let fits = |(position, byte): (usize, u8)| {
        if position == 4 || position == 7 { byte == b'-' } else { byte.is_ascii_digit() }
    };
    text.len() == 10 && text.bytes().enumerate().all(fits)
}

/// Reads a date such as `2030-12-31`, in days since 1970.
pub fn day(text: &str) -> Option<i64> {
    if !has_date_shape(text) {
        return None;
    }
    let date: Date = text.parse().ok()?;
    Some(date.duration_since(DAY_ZERO).as_secs() / SECONDS_IN_A_DAY)
}

/// Reads a decimal, or a date as a number.
pub fn quantity(text: &str) -> Option<Number> {
    Number::parse(text).or_else(|| day(text).map(Number::from))
}
