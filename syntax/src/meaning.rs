//! What a text stands for, whichever way a spreadsheet spells it: a number, a sum of money, a date
//! or a time.

use tcsat_model::{Arithmetic, Number};

const CURRENCIES: [char; 8] = ['$', '€', '£', '¥', '₹', '₩', '₽', '₺'];
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Meaning {
    Number(Number),
    Money(char, Number),
    /// The year, the month and the day, then the seconds since midnight.
    Date([u32; 3], u32),
    /// A time in seconds. It may be longer than a day.
    Time(u32),
}

/// The order of the fields in a date such as `01/02/2030`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldOrder {
    MonthFirst,
    DayFirst,
}

/// One thing that a text could mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub meaning: Meaning,
    /// What it assumes, where the text does not say.
    pub order: Option<FieldOrder>,
}

impl Reading {
    /// `01/02/2030` may be `2030-02-01`, and is not `02/01/2030`.
    pub fn agrees_with(self, other: Self) -> bool {
        self.meaning == other.meaning && self.order.zip(other.order).is_none_or(|(a, b)| a == b)
    }
}

/// All that a cell could mean: `1,500` is 1.5 in some countries and 1500 in others.
pub fn readings(text: &str) -> Vec<Reading> {
    let text = text.trim();
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let certain = |meaning| Reading { meaning, order: None };
    match amounts(text) {
        amounts if amounts.is_empty() => {
            time(text).map_or_else(|| dates(text), |time| vec![certain(Meaning::Time(time))])
        }
        amounts => amounts.into_iter().map(certain).collect(),
    }
}

/// All that a model's text could mean. Its decimal mark is a point wherever it can be.
pub fn model_readings(text: &str) -> Vec<Reading> {
    let mut readings = readings(text);
    if readings.first().is_some_and(|first| !matches!(first.meaning, Meaning::Date(..))) {
        readings.truncate(1);
    }
    readings
}

fn amounts(text: &str) -> Vec<Meaning> {
    if let Some(share) = text.strip_suffix('%') {
        let fraction = |number: Number| number.apply(Arithmetic::Divide, 100.into()).ok();
        return numbers(share.trim_end())
            .into_iter()
            .filter_map(fraction)
            .map(Meaning::Number)
            .collect();
    }
    match text.chars().find(|c| CURRENCIES.contains(c)) {
        Some(currency) => {
            let amounts = numbers(text.replacen(currency, "", 1).trim());
            amounts.into_iter().map(|amount| Meaning::Money(currency, amount)).collect()
        }
        None => numbers(text).into_iter().map(Meaning::Number).collect(),
    }
}

fn numbers(text: &str) -> Vec<Number> {
    if let Some(number) = scientific(text) {
        return vec![number];
    }
    if !text.contains(|c: char| c.is_ascii_digit()) {
        return Vec::new();
    }
    let reading = |(decimal_mark, separators): (char, &str)| {
        let (whole, fraction) = text.split_once(decimal_mark).unwrap_or((text, "0"));
        let groups: Vec<&str> = whole.split(|c| separators.contains(c)).collect();
        let in_thousands = groups[1..].iter().all(|group| group.len() == 3);
        in_thousands.then(|| scientific(&format!("{}.{fraction}", groups.concat()))).flatten()
    };
    [('.', ", '\u{a0}\u{202f}"), (',', ". '\u{a0}\u{202f}")]
        .into_iter()
        .filter_map(reading)
        .collect()
}

/// A decimal with an optional exponent.
fn scientific(text: &str) -> Option<Number> {
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else {
        return Number::parse(text);
    };
    let exponent: i8 = exponent.parse().ok()?;
    let scale = Number::parse(&format!("1{}", "0".repeat(exponent.unsigned_abs().into())))?;
    let operator = if exponent < 0 { Arithmetic::Divide } else { Arithmetic::Multiply };
    Number::parse(mantissa)?.apply(operator, scale).ok()
}

/// The number in a text of at most so many digits, and nothing else.
fn digits(text: &str, most: usize) -> Option<u32> {
    if text.len() > most || !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    text.parse().ok()
}

/// Reads `9:05`, `09:05:00` or `9:05 PM`, in seconds.
fn time(text: &str) -> Option<u32> {
    let text = text.to_ascii_lowercase();
    let (hours, rest) = text.split_once(':')?;
    let half_day = [("am", 0), ("pm", 12)].into_iter().find(|(mark, _)| rest.ends_with(mark));
    let rest = rest[..rest.len() - half_day.map_or(0, |(mark, _)| mark.len())].trim_end();
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
    let sixtieths = |text: &str| digits(text, 2).filter(|&count| count < 60 && text.len() == 2);
    let hours = digits(hours, 4).filter(|&hours| half_day.is_none() || hours <= 12)?;
    let hours = half_day.map_or(hours, |(_, start)| hours % 12 + start);
    Some((hours * 60 + sixtieths(minutes)?) * 60 + sixtieths(seconds)?)
}

fn dates(text: &str) -> Vec<Reading> {
    let clock_start = text.find(':').and_then(|colon| text[..colon].rfind([' ', 'T']));
    let (text, seconds) = match clock_start {
        Some(gap) => (&text[..gap], time(&text[gap + 1..])),
        None => (text, Some(0)),
    };
    let fields: Vec<&str> =
        text.split(['-', '/', '.', ',', ' ', '\u{a0}']).filter(|field| !field.is_empty()).collect();
    let (&[first, second, third], Some(seconds)) = (&fields[..], seconds) else {
        return Vec::new();
    };
    // `1.2.30` is more likely a version.
    if text.contains('.') && fields.iter().any(|field| field.len() == 1) && third.len() != 4 {
        return Vec::new();
    }
    let orders = if first.len() == 4 && digits(first, 4).is_some() {
        vec![([first, second, third], None)]
    } else {
        vec![
            ([third, first, second], Some(FieldOrder::MonthFirst)),
            ([third, second, first], Some(FieldOrder::DayFirst)),
        ]
    };
    let is_day = |day: &u32| (1..=31).contains(day);
    let valid = orders.into_iter().filter_map(|([year, month_text, day], order)| {
        Some((year, month(month_text)?, digits(day, 2).filter(is_day)?, order))
    });
    let valid: Vec<_> = valid.collect();
    let mut readings = Vec::new();
    for &(year, month, day, order) in &valid {
        let years = match (digits(year, 4), year.len()) {
            (Some(year), 4) => vec![year],
            (Some(year), 2) => vec![2000 + year, 1900 + year],
            _ => Vec::new(),
        };
        let order = order.filter(|_| valid.len() > 1);
        for year in years {
            readings.push(Reading { meaning: Meaning::Date([year, month, day], seconds), order });
        }
    }
    readings
}

fn month(text: &str) -> Option<u32> {
    let text = text.to_ascii_lowercase();
    let named = (1..).zip(MONTHS).find(|(_, name)| text.len() >= 3 && name.starts_with(&text));
    named
        .map(|(month, _)| month)
        .or_else(|| digits(&text, 2).filter(|month| (1..=12).contains(month)))
}

pub fn has_currency(text: &str) -> bool {
    text.contains(CURRENCIES)
}
