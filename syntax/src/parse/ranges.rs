//! Ranges of integers, decimals and dates, as they are typed.

use tcsat_model::{Expansion, Number, Unit, has_date_shape, quantity};

#[derive(Clone, Copy)]
pub struct TypedRange {
    low: i64,
    high: i64,
    step: i64,
    unit: Unit,
    /// `01..12` keeps its zeros.
    width: u8,
}

impl TypedRange {
    /// Reads a range. The result is `None` for text that is not meant as a range.
    pub fn parse(text: &str) -> Option<Result<Self, &'static str>> {
        // Word processors turn three dots into one character.
        let (low, rest) = ["...", "..", "…"].iter().find_map(|dots| text.split_once(dots))?;
        let rest = rest.to_lowercase();
        let (high, step) = rest
            .split_once("step")
            .map_or((&rest[..], None), |(high, step)| (high, Some(step.trim())));
        let ends = [low, high].map(str::trim);
        let is_numeral = |text: &str| {
            let digits = text.trim_start_matches(['-', '+']);
            digits.starts_with(|c: char| c.is_ascii_digit())
                && digits.chars().all(|c| c.is_ascii_digit() || c == '.')
        };
        ends.iter().all(|end| is_numeral(end) || has_date_shape(end)).then(|| Self::new(ends, step))
    }

    fn new(ends: [&str; 2], step: Option<&str>) -> Result<Self, &'static str> {
        const TOO_LONG: &str = "a range takes decimals of up to 18 digits";
        let unit = match ends.map(has_date_shape) {
            [true, true] if ends.iter().any(|end| quantity(end).is_none()) => {
                return Err("the calendar has no such date");
            }
            [true, true] => Unit::Day,
            [false, false] => {
                let units = ends
                    .into_iter()
                    .chain(step)
                    .map(|text| Unit::of_text(text).filter(|&unit| unit != Unit::Day));
                units
                    .collect::<Option<Vec<_>>>()
                    .and_then(|units| units.into_iter().max())
                    .ok_or(TOO_LONG)?
            }
            _ => return Err("a range runs between two dates, or between two numbers"),
        };
        let [Some(low), Some(high)] = ends.map(|end| unit.ticks(quantity(end)?)) else {
            return Err(TOO_LONG);
        };
        let is_padded = unit == Unit::WHOLE && ends[0].starts_with('0') && ends[0] != "0";
        let width = if is_padded { ends[0].len() } else { 0 };
        match step.map_or(Some(1), |step| unit.ticks(Number::parse(step)?)) {
            None if unit == Unit::Day => Err("dates step by whole days"),
            Some(..1) => Err("the step of a range is above 0"),
            Some(_) if low > high => Err("this range runs backwards"),
            Some(step) if width < 20 => Ok(Self { low, high, step, unit, width: width as u8 }),
            _ => Err(TOO_LONG),
        }
    }

    pub fn count(self) -> u128 {
        u128::from(self.high.abs_diff(self.low) / self.step.unsigned_abs()) + 1
    }

    pub fn expansion(self) -> Expansion {
        Expansion::range(self.low, self.high, self.step, self.unit)
            .expect("parsing checked the range")
            .padded(self.width)
    }

    pub fn texts(self) -> impl Iterator<Item = String> {
        let ticks = (self.low..=self.high).step_by(self.step as usize);
        let range = self.expansion();
        ticks.map(move |ticks| range.text_of_ticks(ticks))
    }
}

/// Reads a range such as `0.01..9.99`, or `2030-01-01..2030-12-31 step 7`.
pub fn range(text: &str) -> Result<Expansion, &'static str> {
    TypedRange::parse(text).unwrap_or(Err("this is not a range")).map(TypedRange::expansion)
}
