//! The rows that a method is offered, and those that it keeps.

use std::collections::{BTreeSet, HashMap};

use crate::{Message, Refusal, Request, Scale, message};

/// Columns of equal length, with at most one row for each entity and period. NaN is a missing value.
#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// For each row, a number that stands for its entity.
    pub entity: Vec<usize>,
    /// For each row, its period. A cross-section has the same one throughout.
    pub period: Vec<i64>,
    /// Only the columns that the request names.
    pub columns: Vec<(String, Vec<f64>)>,
}

/// Rows that were left out for one reason.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Dropped {
    pub reason: Message,
    pub rows: usize,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Selection {
    pub sample: Sample,
    pub dropped: Vec<Dropped>,
    /// The method's own dimensions.
    pub counts: Vec<(&'static str, usize)>,
    /// Why no amount of this data would do.
    pub refusal: Option<Message>,
}

impl Sample {
    pub fn len(&self) -> usize {
        self.entity.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entity.is_empty()
    }

    pub fn entity_count(&self) -> usize {
        self.entity.iter().collect::<BTreeSet<_>>().len()
    }

    /// The distinct periods, in order.
    pub fn periods(&self) -> Vec<i64> {
        self.period.iter().copied().collect::<BTreeSet<_>>().into_iter().collect()
    }

    pub(crate) fn column(&self, name: &str) -> Result<&[f64], Refusal> {
        let column = self.columns.iter().find(|(known, _)| known == name).map(|(_, values)| &values[..]);
        column.ok_or_else(|| message!("missing_column", "数据里没有 {name} 这一列。", "The data has no column {name}."))
    }
}

/// Each row's group, numbered from 0 without gaps, and how many groups there are.
pub(crate) fn groups<T: Copy + Ord>(keys: &[T]) -> (Vec<usize>, usize) {
    let distinct: Vec<T> = keys.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
    (keys.iter().map(|key| distinct.partition_point(|other| other < key)).collect(), distinct.len())
}

pub(crate) fn sizes<T: Copy + Eq + std::hash::Hash>(keys: &[T]) -> HashMap<T, usize> {
    let mut sizes = HashMap::new();
    keys.iter().for_each(|key| *sizes.entry(*key).or_default() += 1);
    sizes
}

impl Selection {
    /// The rows that have every column, with the target on the scale asked for.
    pub fn complete(sample: Sample, request: &Request) -> Selection {
        let mut selection = Selection { sample, dropped: Vec::new(), counts: Vec::new(), refusal: None };
        let blank = message!("incomplete_rows", "所用的列有空值", "a column that is used is blank");
        selection.keep(blank, |sample, row| sample.columns.iter().all(|(_, values)| values[row].is_finite()));
        let target = selection.sample.columns.iter().position(|(name, _)| Some(name) == request.target_metric.as_ref());
        if let (Some(target), Scale::Log) = (target, request.target_scale) {
            let no_log = message!(
                "not_positive",
                "结果变量不是正数，无法取对数",
                "the outcome is not positive, so it has no logarithm"
            );
            selection.keep(no_log, |sample, row| sample.columns[target].1[row] > 0.0);
            selection.sample.columns[target].1.iter_mut().for_each(|value| *value = value.ln());
        }
        selection
    }

    /// Keeps the rows that pass, and counts the rest under `reason`. True if any was dropped.
    pub(crate) fn keep(&mut self, reason: Message, passes: impl Fn(&Sample, usize) -> bool) -> bool {
        let kept: Vec<usize> = (0..self.sample.len()).filter(|&row| passes(&self.sample, row)).collect();
        let rows = self.sample.len() - kept.len();
        if rows == 0 {
            return false;
        }
        fn pick<T: Copy>(values: &[T], kept: &[usize]) -> Vec<T> {
            kept.iter().map(|&row| values[row]).collect()
        }
        let Sample { entity, period, columns } = &self.sample;
        let columns = columns.iter().map(|(name, values)| (name.clone(), pick(values, &kept))).collect();
        self.sample = Sample { entity: pick(entity, &kept), period: pick(period, &kept), columns };
        match self.dropped.iter_mut().find(|dropped| dropped.reason == reason) {
            Some(dropped) => dropped.rows += rows,
            None => self.dropped.push(Dropped { reason, rows }),
        }
        true
    }
}
