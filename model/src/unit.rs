//! Decimals and dates as whole *ticks*, so that a range of either is a range of integers.

use std::ops::RangeInclusive;

use jiff::SignedDuration;
use jiff::civil::Date;

use crate::{Arithmetic, Number};

const DAY_ZERO: Date = Date::constant(1970, 1, 1);
/// The days from 0001-01-01 to 9999-12-31.
pub const CALENDAR: RangeInclusive<i64> = -719_162..=2_932_896;
const SECONDS_IN_A_DAY: i64 = 86_400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unit {
    /// The last of this many decimal places.
    Place(u8),
    /// As a number, a date is its days since 1970.
    Day,
}

impl Unit {
    pub const WHOLE: Self = Self::Place(0);
    pub const MOST_PLACES: u8 = 18;

    /// Of a decimal or a date, as it is typed.
    pub fn of_text(text: &str) -> Option<Self> {
        if day(text).is_some() {
            return Some(Self::Day);
        }
        Number::parse(text)?;
        let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        u8::try_from(places).ok().filter(|&places| places <= Self::MOST_PLACES).map(Self::Place)
    }

    /// Ticks in one.
    pub fn scale(self) -> i64 {
        match self {
            Self::Place(places) => 10i64.pow(places.into()),
            Self::Day => 1,
        }
    }

    pub fn number(self, ticks: i64) -> Number {
        Number::from(ticks).apply(Arithmetic::Divide, self.scale().into()).expect("both are small")
    }

    /// `None` for a number between two ticks, or too far out.
    pub fn ticks(self, number: Number) -> Option<i64> {
        number.apply(Arithmetic::Multiply, self.scale().into()).ok()?.as_integer()
    }

    /// Empty for a day beyond the calendar.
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
    let fits = |(at, byte): (usize, u8)| {
        if at == 4 || at == 7 { byte == b'-' } else { byte.is_ascii_digit() }
    };
    text.len() == 10 && text.bytes().enumerate().all(fits)
}

pub fn day(text: &str) -> Option<i64> {
    let date: Date = has_date_shape(text).then(|| text.parse().ok())??;
    Some(date.duration_since(DAY_ZERO).as_secs() / SECONDS_IN_A_DAY)
}

/// A decimal, or a date as a number.
pub fn quantity(text: &str) -> Option<Number> {
    Number::parse(text).or_else(|| day(text).map(Number::from))
}
