//! How far a flow has come towards its target for the year.

use lockgate_core::period::Period;
use lockgate_core::spec::OverTime;

use super::observe::{Observation, Observer};
use crate::definitions;

#[derive(Clone)]
pub struct Progress<'a> {
    pub target: Observation<'a>,
    /// In percent of the target.
    pub done: Option<Observation<'a>>,
    /// That less the part of the year that has passed, in points.
    pub schedule_gap: Option<Observation<'a>>,
    /// What the rest of the year must grow by, on the same months of the year before, to reach the target.
    pub needed_growth: Option<Observation<'a>>,
}

pub fn progress<'a>(observer: &Observer<'a>, entity: usize, period: Option<Period>) -> Option<Progress<'a>> {
    let target = observer.target(entity, period).filter(|target| target.value > 0.0)?;
    let is_stock = observer.over_time == Some(OverTime::Stock);
    let to_date = if is_stock { period } else { period.map(Period::to_date) };
    let so_far = observer.level(entity, to_date);
    let done = so_far.as_ref().map(|own| Observation::from_parts(own.value / target.value * 100.0, [own, &target]));

    let under_way = to_date.filter(|period| !is_stock && !period.is_whole_year());
    let schedule_gap = done.as_ref().zip(under_way).map(|(done, period)| {
        Observation::from_parts(done.value - f64::from(period.last_month()) / 12.0 * 100.0, [done])
    });
    let needed_growth = so_far.as_ref().zip(under_way).and_then(|(so_far, period)| {
        let last_year = observer.level(entity, Some(Period::year(period.in_year() - 1)))?;
        let so_far_then = observer.level(entity, Some(period.years_before(1)))?;
        let growth = definitions::growth(target.value - so_far.value, last_year.value - so_far_then.value)?;
        Some(Observation::from_parts(growth, [&target, so_far, &last_year, &so_far_then]))
    });
    Some(Progress { target, done, schedule_gap, needed_growth })
}
