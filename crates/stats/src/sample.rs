//! The rows that a method is offered.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::{Refusal, Request, Scope, message, required};

/// Columns of equal length, with at most one row for each entity and period. NaN is a missing value.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// For each row, a number that stands for its entity.
    pub entity: Vec<usize>,
    /// For each row, its period. A cross-section has the same one throughout.
    pub period: Vec<i64>,
    /// Only the columns that the request names.
    pub columns: Vec<(String, Vec<f64>)>,
    /// By number, what results call each entity. Without one it goes by its number.
    pub codes: Arc<[String]>,
    /// How results write a period, if not as its number.
    pub period_name: Option<fn(i64) -> String>,
    /// How many periods make a year. Numbered periods and years may leave it 0.
    pub per_year: usize,
    /// Its values are totals from the start of each year.
    pub is_running: bool,
    /// The target is a growth or a change, which can be negative whatever it has been so far.
    pub is_a_change: bool,
    /// For each column whose numbers stand for words, those words in order.
    pub levels: Arc<[(String, Vec<String>)]>,
    /// The entity that results single out, and whose series is forecast.
    pub focus: Option<usize>,
    /// Each entity with one of its neighbours.
    pub links: Option<Arc<[(usize, usize)]>>,
}

impl Sample {
    pub fn len(&self) -> usize {
        self.entity.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entity.is_empty()
    }

    pub fn entity_count(&self) -> usize {
        distinct(&self.entity).len()
    }

    /// The distinct periods, in order.
    pub fn periods(&self) -> Vec<i64> {
        distinct(&self.period)
    }

    pub(crate) fn column(&self, name: &str) -> Result<&[f64], Refusal> {
        let column = self.columns.iter().find(|(known, _)| known == name).map(|(_, values)| &values[..]);
        column.ok_or_else(|| message!("missing_column", "数据里没有 {name} 这一列。", "The data has no column {name}."))
    }

    pub(crate) fn target(&self, request: &Request) -> Result<&[f64], Refusal> {
        self.column(required(&request.target_metric, "target_metric")?)
    }

    pub(crate) fn columns_named(&self, names: &[String]) -> Result<Vec<&[f64]>, Refusal> {
        names.iter().map(|name| self.column(name)).collect()
    }

    pub(crate) fn code(&self, entity: usize) -> String {
        self.codes.get(entity).cloned().unwrap_or_else(|| entity.to_string())
    }

    pub(crate) fn name_of(&self, period: i64) -> String {
        self.period_name.map_or_else(|| period.to_string(), |name| name(period))
    }

    /// The rows of each value of a column that sorts them into groups, with what that group is called.
    pub(crate) fn split_by(&self, name: &str) -> Result<Vec<(String, Vec<usize>)>, Refusal> {
        let values = self.column(name)?;
        let words = self.levels.iter().find(|(own, _)| own == name).map(|(_, words)| words);
        let mut rows: Vec<usize> = (0..self.len()).collect();
        rows.sort_by(|&a, &b| (values[a] + 0.0).total_cmp(&(values[b] + 0.0)));
        let called = |value: f64| {
            words.and_then(|words| words.get(value as usize).cloned()).unwrap_or_else(|| value.to_string())
        };
        Ok(rows
            .chunk_by(|&a, &b| values[a] == values[b])
            .map(|rows| (called(values[rows[0]]), rows.to_vec()))
            .collect())
    }

    /// Each entity's rows. They are in order of entity and period.
    pub(crate) fn by_entity(&self) -> impl Iterator<Item = (usize, Range<usize>)> {
        let runs = self.entity.chunk_by(|a, b| a == b);
        runs.scan(0, |next, run| Some((run[0], std::mem::replace(next, *next + run.len())..*next)))
    }

    pub(crate) fn rows_where(&self, passes: impl Fn(usize) -> bool) -> Sample {
        self.only(&(0..self.len()).filter(|&row| passes(row)).collect::<Vec<_>>())
    }

    pub(crate) fn is_balanced(&self) -> bool {
        self.len() == self.entity_count() * self.periods().len()
    }

    /// The rows that a table shows: the first of `order`, and that of the entity in focus.
    pub(crate) fn shown(&self, order: &[usize], most: usize) -> Vec<usize> {
        let is_shown = |(place, row): &(usize, &usize)| *place < most || Some(self.entity[**row]) == self.focus;
        order.iter().enumerate().filter(is_shown).map(|(_, row)| *row).collect()
    }

    /// The rows of a scope, by entity and period. A cross-section is the latest period that has a complete row.
    pub(crate) fn within(self, scope: Scope) -> Sample {
        let is_complete = |row: &usize| self.columns.iter().all(|(_, values)| values[*row].is_finite());
        let latest = (scope == Scope::CrossSection)
            .then(|| (0..self.len()).filter(is_complete).map(|row| self.period[row]).max())
            .flatten();
        let focus = self.focus.filter(|_| scope == Scope::Series);
        let is_within = |row: &usize| {
            latest.is_none_or(|latest| self.period[*row] == latest)
                && focus.is_none_or(|focus| self.entity[*row] == focus)
        };
        let mut rows: Vec<usize> = (0..self.len()).filter(is_within).collect();
        rows.sort_by_key(|&row| (self.entity[row], self.period[row]));
        if rows.iter().copied().eq(0..self.len()) { self } else { self.only(&rows) }
    }

    pub(crate) fn only(&self, rows: &[usize]) -> Sample {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| values[row]).collect()
        }
        let columns = self.columns.iter().map(|(name, values)| (name.clone(), pick(values, rows))).collect();
        let (codes, links, levels) = (self.codes.clone(), self.links.clone(), self.levels.clone());
        Sample {
            entity: pick(&self.entity, rows),
            period: pick(&self.period, rows),
            columns,
            codes,
            links,
            levels,
            ..*self
        }
    }
}

/// In order.
fn distinct<T: Copy + Ord>(keys: &[T]) -> Vec<T> {
    // A panel's periods rise again and again, and a stretch that is like the one before adds nothing.
    let (mut seen, mut latest): (Vec<T>, &[T]) = Default::default();
    for rising in keys.chunk_by(|a, b| a <= b) {
        if std::mem::replace(&mut latest, rising) != rising {
            seen.extend(rising.chunk_by(T::eq).map(|run| run[0]));
        }
    }
    seen.sort_unstable();
    seen.dedup();
    seen
}

/// Each row's group, numbered from 0 without gaps, and how many groups there are.
pub(crate) fn groups<T: Copy + Ord>(keys: &[T]) -> (Vec<usize>, usize) {
    let distinct = distinct(keys);
    let mut group = 0;
    let group_of = |key: &T| {
        // In a panel it is that of the row before, or the next.
        let near = (group..distinct.len()).take(2).find(|&near| distinct[near] == *key);
        group = near.unwrap_or_else(|| distinct.partition_point(|other| other < key));
        group
    };
    (keys.iter().map(group_of).collect(), distinct.len())
}

/// The same, of a column.
pub(crate) fn groups_of(values: &[f64]) -> (Vec<usize>, usize) {
    groups(&values.iter().map(|value| (value + 0.0).to_bits()).collect::<Vec<_>>())
}

pub(crate) fn sizes<T: Copy + Eq + std::hash::Hash>(keys: &[T]) -> HashMap<T, usize> {
    let mut sizes = HashMap::default();
    keys.chunk_by(T::eq).for_each(|same| *sizes.entry(same[0]).or_default() += same.len());
    sizes
}
