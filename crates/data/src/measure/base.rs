//! What change is measured from. The base period is chosen here, and nowhere else.

use lockgate_core::period::{Frequency, Period};
use lockgate_core::{Text, text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Request;
use crate::Panel;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Against {
    /// The same months of an earlier year.
    #[default]
    YearBefore,
    /// The equally long span just before.
    SpanBefore,
}

/// Nothing, if the data lacks it. `has_rate` says that a growth on the year before was published for the period.
pub fn base_of(
    period: Option<Period>,
    request: &Request,
    has_rate: bool,
    is_a_stock: bool,
    panel: &Panel,
) -> Result<Option<Period>, Text> {
    let is_given = |base: &Period| {
        panel.source_of(*base).is_some()
            || is_a_stock && panel.periods.contains(&base.to_date())
            || has_rate && period.map(|period| period.years_before(1)) == Some(*base)
    };
    if let Some(base) = request.base_period {
        return named(base, period, is_a_stock, is_given).map(Some);
    }
    let Some(period) = period else { return Ok(None) };
    if request.against == Against::SpanBefore {
        return Ok(period.span_before().filter(is_given));
    }
    let years = (1..=request.years_back.unwrap_or(1).min(1000) as i32).rev();
    let in_season = years.map(|years| period.years_before(years)).find(is_given);
    // Censuses are years apart. Any other month or quarter would be of another season, or another running total.
    let earlier_year =
        || panel.periods.iter().copied().rfind(|other| other.is_whole_year() && other.in_year() < period.in_year());
    Ok(in_season.or_else(|| earlier_year().filter(|_| period.is_whole_year())))
}

/// A year, beside a shorter period, means the same months of that year.
fn named(
    base: Period,
    period: Option<Period>,
    is_a_stock: bool,
    is_given: impl Fn(&Period) -> bool,
) -> Result<Period, Text> {
    let shown = period.map_or("none".into(), |period| period.to_string());
    let not_given = || {
        text!(
            "基期 {base} 必须是数据中早于 {shown} 的一期",
            "the base period {base} must be one that the data has before {shown}"
        )
    };
    let period = period.ok_or_else(not_given)?;
    let own = match base.frequency {
        Frequency::Year => period.years_before(period.in_year().saturating_sub(base.index)),
        _ => base.as_kind(period.frequency).unwrap_or(base),
    };
    let length = |period: Period| period.last_month() - period.first_month();
    // A stock is read at the end of a period, however long that is.
    if length(own) != length(period) && !is_a_stock {
        return Err(text!(
            "{base} 与 {shown} 长短不同，二者之间没有增速。请给出同样长的基期",
            "{base} and {shown} are not equally long, so there is no growth between them. Give a base of the same length"
        ));
    }
    let is_earlier = (own.in_year(), own.last_month()) < (period.in_year(), period.last_month());
    Some(own).filter(|own| is_earlier && is_given(own)).ok_or_else(not_given)
}
