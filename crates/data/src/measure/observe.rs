//! One entity's value in one span, from the rows that give it.

use std::rc::Rc;

use lockgate_core::period::Period;
use lockgate_core::spec::{OverTime, Vocabulary};

use super::Counted;
use crate::formula::{added, converted};
use crate::frame::Trail;
use crate::{Panel, Published, Series};

#[derive(Clone)]
pub struct Observation<'a> {
    pub value: f64,
    /// The columns and rows that it was read or computed from.
    sources: Vec<(Rc<Series<'a>>, usize)>,
}

impl<'a> Observation<'a> {
    pub fn from_parts<'p>(value: f64, parts: impl IntoIterator<Item = &'p Observation<'a>>) -> Observation<'a>
    where
        'a: 'p,
    {
        Observation { value, sources: parts.into_iter().flat_map(|part| part.sources.iter().cloned()).collect() }
    }

    pub fn trace(&self, trail: &mut Trail<'a>) {
        self.sources.iter().for_each(|(series, row)| series.trace(*row, trail));
    }

    pub fn cells(&self) -> Vec<String> {
        self.sources.iter().flat_map(|(series, row)| series.cells(*row)).collect()
    }
}

/// All that a panel says of one metric.
pub struct Observer<'a> {
    panel: &'a Panel,
    counted: Counted,
    level: Rc<Series<'a>>,
    published: Vec<(Published, Rc<Series<'a>>)>,
    pub over_time: Option<OverTime>,
}

impl<'a> Observer<'a> {
    pub fn new(level: &Series<'a>, panel: &'a Panel, counted: Counted, vocabulary: &Vocabulary) -> Self {
        let in_series = |(kind, column)| {
            let series = Series::of_column(column, panel, vocabulary);
            // A target may be in another unit than the level. One in no unit is not taken to be in the same.
            match (kind, level.unit(), series.unit()) {
                (Published::Target, Some(unit), Some(_)) => Some((kind, converted(&series, unit).ok()?.into())),
                (Published::Target, Some(_), None) | (Published::Target, None, Some(_)) => None,
                _ => Some((kind, series.into())),
            }
        };
        Observer {
            panel,
            counted,
            level: level.clone().into(),
            published: panel.published(&level.name).filter_map(in_series).collect(),
            over_time: vocabulary.metrics.get(&level.name).and_then(|metric| metric.over_time),
        }
    }

    fn cell(&self, series: &Rc<Series<'a>>, entity: usize, period: Option<Period>) -> Option<Observation<'a>> {
        let row = self.panel.row(entity, period).filter(|&row| self.counted.has(row))?;
        Some(Observation { value: series.get(row).number()?, sources: vec![(series.clone(), row)] })
    }

    /// In the row of the same months, or for a stock in the row that ends when the span does.
    fn as_given(&self, series: &Rc<Series<'a>>, entity: usize, period: Option<Period>) -> Option<Observation<'a>> {
        let Some((period, kind)) = period.zip(self.panel.frequency()) else { return self.cell(series, entity, period) };
        let own = match self.over_time {
            Some(OverTime::Stock) => Period::ending(period.in_year(), kind, period.last_month()),
            _ => period.as_kind(kind),
        };
        self.cell(series, entity, Some(own?))
    }

    /// A flow's single month or quarter is the difference of two running totals.
    pub fn level(&self, entity: usize, period: Option<Period>) -> Option<Observation<'a>> {
        let difference = || {
            let totals = self.panel.running_totals(period?).filter(|_| self.over_time == Some(OverTime::Flow))?;
            let [to_its_end, before] = totals.map(|total| self.cell(&self.level, entity, Some(total)));
            let (to_its_end, before) = to_its_end.zip(before)?;
            Some(Observation::from_parts(added(to_its_end.value, -before.value), [&to_its_end, &before]))
        };
        self.as_given(&self.level, entity, period).or_else(difference)
    }

    fn columns(&self, wanted: Published) -> impl Iterator<Item = &Rc<Series<'a>>> {
        self.published.iter().filter(move |(kind, _)| *kind == wanted).map(|(_, series)| series)
    }

    fn given(&self, kind: Published, entity: usize, period: Option<Period>) -> Option<Observation<'a>> {
        self.columns(kind).find_map(|series| self.as_given(series, entity, period))
    }

    /// In percent over so many years, from the rates or the indices that were published for each of them.
    pub fn published_growth(&self, entity: usize, period: Option<Period>, years: i32) -> Option<Observation<'a>> {
        let in_year = |back: i32| {
            let period = period.map(|period| period.years_before(back));
            let of_index = |index: Observation<'a>| Observation { value: added(index.value, -100.0), ..index };
            self.given(Published::Growth, entity, period)
                .or_else(|| self.given(Published::Index, entity, period).map(of_index))
        };
        if years == 1 {
            return in_year(0);
        }
        let rates: Vec<Observation> = (0..years).map(in_year).collect::<Option<_>>()?;
        let factor: f64 = rates.iter().map(|rate| 1.0 + rate.value / 100.0).product();
        Some(Observation::from_parts((factor - 1.0) * 100.0, &rates))
    }

    pub fn published_rank(&self, entity: usize, period: Option<Period>) -> Option<Observation<'a>> {
        self.given(Published::Rank, entity, period)
    }

    /// That of the period's year. Of several, the latest that is not after the period, or else the first.
    pub fn target(&self, entity: usize, period: Option<Period>) -> Option<Observation<'a>> {
        let year = period.map(Period::in_year);
        let rows = self.panel.rows_of(entity).filter(|&row| self.panel.rows[row].period.map(Period::in_year) == year);
        let (so_far, later): (Vec<usize>, Vec<usize>) =
            rows.partition(|&row| self.panel.rows[row].period.map(Period::to_date) <= period.map(Period::to_date));
        so_far.into_iter().rev().chain(later).find_map(|row| {
            let series = self.columns(Published::Target).find(|series| !series.get(row).is_blank())?;
            Some(Observation { value: series.get(row).number()?, sources: vec![(series.clone(), row)] })
        })
    }

    pub fn has(&self, wanted: impl Fn(Published) -> bool) -> bool {
        self.published.iter().any(|(kind, _)| wanted(*kind))
    }
}
