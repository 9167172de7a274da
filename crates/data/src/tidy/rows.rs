//! Which rows the panel has, and into which of them each record's values go.

use std::collections::BTreeSet;
use std::ops::Range;

use lockgate_core::period::{Frequency, Period};

use super::periods::{self, Times};
use crate::gather::{Anchors, Series};
use crate::lexicon::Lexicon;
use crate::origin::Origin;
use crate::published::{self, Published};
use crate::when::When;
use crate::{Panel, Row};

/// Where a record's values go.
pub struct Destination {
    /// Several, if it has no period in a table that has, or is a year's target.
    pub rows: Range<u32>,
    pub anchor: Origin,
    pub is_undated: bool,
    /// It is a single month or quarter among running totals. Only a value that stands at its end fits the row.
    pub is_end_only: bool,
    pub is_total: bool,
}

/// What a record is about.
#[derive(Clone, Copy)]
enum Subject {
    Undated(usize),
    Dated(usize, Period),
    /// The targets of a year, in a panel of shorter periods.
    Targets(usize, i32),
}

/// Fills `panel.rows` and `panel.periods`. `entity_of` gives each written entity's place among the panel's.
pub fn lay_out(
    records: &Anchors,
    series: &[Series],
    entity_of: &[Option<usize>],
    lexicon: &Lexicon,
    panel: &mut Panel,
) -> Vec<Destination> {
    let is_target = only_targets(records.len(), series);
    let totals: Vec<bool> = panel.entities.iter().map(|entity| entity.is_total).collect();
    let is_total = |entity: u32| entity_of[entity as usize].is_some_and(|entity| totals[entity]);
    let decides = |record: usize, entity: u32| !is_target[record] && !is_total(entity);
    let times = periods::resolve(records, decides, lexicon, panel);
    let subjects: Vec<Option<Subject>> = (records.keys().zip(&is_target))
        .map(|(&(entity, when), &is_target)| subject(entity_of[entity as usize]?, when, is_target, &times))
        .collect();

    let row = |(subject, &anchor): (&Option<Subject>, &Origin)| match (*subject)? {
        Subject::Undated(entity) if times.kind.is_none() => Some(Row { entity, period: None, anchor }),
        Subject::Dated(entity, period) => Some(Row { entity, period: Some(times.in_panel(period)?), anchor }),
        _ => None,
    };
    panel.rows = subjects.iter().zip(records.values()).filter_map(row).collect();
    panel.rows.sort_unstable_by_key(|row| (row.entity, row.period, row.anchor));
    panel.rows.dedup_by_key(|row| (row.entity, row.period));
    panel.periods = panel.rows.iter().filter_map(|row| row.period).collect::<BTreeSet<_>>().into_iter().collect();

    let destination = |(subject, (&(entity, _), &anchor)): (&Option<Subject>, (&(u32, _), &Origin))| {
        let rows = subject.and_then(|subject| rows_of(subject, &times, panel)).unwrap_or(0..0);
        Destination {
            rows: rows.start as u32..rows.end as u32,
            anchor,
            is_undated: times.kind.is_some() && matches!(subject, Some(Subject::Undated(_))) && !is_total(entity),
            is_end_only: times.kind == Some(Frequency::YearToDate)
                && !times.are_all_running
                && matches!(subject, Some(Subject::Dated(_, period)) if period.first_month() > 1),
            is_total: is_total(entity),
        }
    };
    subjects.iter().zip(records).map(destination).collect()
}

fn subject(entity: usize, when: Option<When>, is_target: bool, times: &Times) -> Option<Subject> {
    let Some(when) = when else { return Some(Subject::Undated(entity)) };
    let period = times.period(when)?;
    let is_spread = is_target && period.frequency == Frequency::Year && times.kind != Some(Frequency::Year);
    Some(if is_spread { Subject::Targets(entity, period.index) } else { Subject::Dated(entity, period) })
}

fn rows_of(subject: Subject, times: &Times, panel: &Panel) -> Option<Range<usize>> {
    match subject {
        Subject::Undated(entity) if panel.entities[entity].is_total && times.kind.is_some() => None,
        Subject::Undated(entity) => Some(panel.rows_of(entity)),
        Subject::Dated(entity, period) => panel.row(entity, Some(times.in_panel(period)?)).map(|row| row..row + 1),
        Subject::Targets(entity, year) => {
            let mut rows =
                panel.rows_of(entity).filter(|&row| panel.rows[row].period.map(Period::in_year) == Some(year));
            let first = rows.next()?;
            Some(first..rows.next_back().unwrap_or(first) + 1)
        }
    }
}

/// For each record, whether it holds a target and nothing else.
fn only_targets(count: usize, all: &[Series]) -> Vec<bool> {
    let is_target = |series: &&Series| matches!(published::split(&series.label.name), Some((_, Published::Target)));
    let (targets, others): (Vec<&Series>, Vec<&Series>) = all.iter().partition(is_target);
    let has_value = |all: &[&Series], record: usize| {
        all.iter().any(|series| series.values.get(record).is_some_and(|value| !value.is_nan()))
    };
    (0..count).map(|record| has_value(&targets, record) && !has_value(&others, record)).collect()
}
