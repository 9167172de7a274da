//! A period is a span of months: a year, a half, a quarter, a month, or the year to date.

mod read;

pub use read::Scanned;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Language, Value, text};

const YEARS: Range<i32> = 1800..2101;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Frequency {
    /// Also periods that are simply numbered.
    Year,
    Quarter,
    Month,
    Half,
    /// From January to the end of a month. These overlap, and a flow's values in them are running totals.
    YearToDate,
}

/// A period without its year: its kind, and which of that kind it is, from 1.
pub type Part = (Frequency, i32);

/// As a value it is `2023`, `"2023H1"`, `"2023Q1"`, `"2023-03"` or, from January to September, `"2023M1-9"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Period {
    pub frequency: Frequency,
    /// The next period has the next number. A year's is the year.
    pub index: i32,
}

impl Frequency {
    pub fn per_year(self) -> i32 {
        match self {
            Frequency::Year => 1,
            Frequency::Half => 2,
            Frequency::Quarter => 4,
            Frequency::Month | Frequency::YearToDate => 12,
        }
    }
}

impl Period {
    pub fn year(year: i32) -> Period {
        Period { frequency: Frequency::Year, index: year }
    }

    /// The half, quarter or month `part` of a year, counted from 1.
    pub fn within(year: i32, frequency: Frequency, part: i32) -> Option<Period> {
        let index = year.checked_mul(frequency.per_year())?.checked_add(part.checked_sub(1)?)?;
        (1..=frequency.per_year()).contains(&part).then_some(Period { frequency, index })
    }

    /// The period of this kind that ends with this month, if one does.
    pub fn ending(year: i32, frequency: Frequency, last_month: i32) -> Option<Period> {
        let step = 12 / frequency.per_year();
        Period::within(year, frequency, last_month / step).filter(|_| last_month % step == 0)
    }

    pub fn in_year(self) -> i32 {
        self.index.div_euclid(self.frequency.per_year())
    }

    /// Which of its year's periods it is, from 1.
    pub fn part(self) -> i32 {
        self.index.rem_euclid(self.frequency.per_year()) + 1
    }

    /// From 1 for January.
    pub fn first_month(self) -> i32 {
        match self.frequency {
            Frequency::YearToDate => 1,
            frequency => self.last_month() - 12 / frequency.per_year() + 1,
        }
    }

    pub fn last_month(self) -> i32 {
        self.part() * 12 / self.frequency.per_year()
    }

    pub fn is_whole_year(self) -> bool {
        self.first_month() == 1 && self.last_month() == 12
    }

    /// The same months as a period of another kind: the first quarter is the year to March.
    pub fn as_kind(self, frequency: Frequency) -> Option<Period> {
        let other = Period::ending(self.in_year(), frequency, self.last_month())?;
        (other.first_month() == self.first_month()).then_some(other)
    }

    /// From January to its end.
    pub fn to_date(self) -> Period {
        let index = self.in_year().saturating_mul(12).saturating_add(self.last_month() - 1);
        Period { frequency: Frequency::YearToDate, index }
    }

    /// The period so many later, or earlier.
    pub fn plus(self, periods: i32) -> Period {
        Period { index: self.index.saturating_add(periods), ..self }
    }

    /// The same months, so many years earlier.
    pub fn years_before(self, years: i32) -> Period {
        self.plus(-years.saturating_mul(self.frequency.per_year()))
    }

    /// The equally long span just before it. A part of the year to date has none.
    pub fn span_before(self) -> Option<Period> {
        let kinds = [self.frequency, Frequency::Year, Frequency::Half, Frequency::Quarter, Frequency::Month];
        let mut plain = kinds.into_iter().filter(|kind| *kind != Frequency::YearToDate);
        Some(plain.find_map(|kind| self.as_kind(kind))?.plus(-1))
    }

    /// As prose has it. A year, or a period that is only numbered, stays as it is.
    pub fn in_words(self, language: Language) -> String {
        let (year, part, month) = (self.in_year(), self.part(), read::month_name(self.last_month()));
        let words = match self.frequency {
            Frequency::Year => return self.to_string(),
            Frequency::Half if part == 1 => text!("{year}年上半年", "the first half of {year}"),
            Frequency::Half => text!("{year}年下半年", "the second half of {year}"),
            Frequency::Quarter => text!("{year}年第{part}季度", "Q{part} {year}"),
            Frequency::Month => text!("{year}年{part}月", "{month} {year}"),
            Frequency::YearToDate => text!("{year}年1—{part}月", "January–{month} {year}"),
        };
        words.into_language(language)
    }

    /// Whether it is a time of the calendar, and no mere number.
    pub fn is_dated(self) -> bool {
        YEARS.contains(&self.in_year())
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (year, part) = (self.in_year(), self.part());
        match self.frequency {
            Frequency::Year => write!(f, "{year}"),
            Frequency::Half => write!(f, "{year}H{part}"),
            Frequency::Quarter => write!(f, "{year}Q{part}"),
            Frequency::Month => write!(f, "{year}-{part:02}"),
            Frequency::YearToDate => write!(f, "{year}M1-{part}"),
        }
    }
}

impl Serialize for Period {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.frequency == Frequency::Year {
            serializer.serialize_i32(self.index)
        } else {
            serializer.collect_str(self)
        }
    }
}

impl<'de> Deserialize<'de> for Period {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Period, D::Error> {
        let written = Value::deserialize(deserializer)?.preview(40);
        let none =
            || serde::de::Error::custom(format!("`{written}` is no period, such as 2023, 2023Q1, 2023-03 or 2023M1-9"));
        Period::parse(&written).ok_or_else(none)
    }
}

impl JsonSchema for Period {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Period".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"]})
    }
}

#[cfg(test)]
mod tests {
    use super::{Frequency, Period};

    fn period(text: &str) -> Period {
        Period::parse(text).unwrap()
    }

    #[test]
    fn the_same_months_are_one_span_whatever_their_kind() {
        let to_date = |text: &str| period(text).as_kind(Frequency::YearToDate).map(|same| same.to_string());
        assert_eq!(
            ["2023Q1", "2023H1", "2023"].map(to_date),
            ["2023M1-3", "2023M1-6", "2023M1-12"].map(|text| Some(text.into()))
        );
        assert_eq!(["2023Q2", "2023-09"].map(to_date), [None, None]);
        assert_eq!(period("2023M1-9").as_kind(Frequency::Quarter), None);
    }

    #[test]
    fn a_running_total_has_a_year_before_and_no_span_before() {
        assert_eq!(period("2024M1-9").years_before(1), period("2023M1-9"));
        assert_eq!(period("2024M1-9").span_before(), None);
        assert_eq!(period("2024M1-3").span_before(), Some(period("2023Q4")));
    }
}
