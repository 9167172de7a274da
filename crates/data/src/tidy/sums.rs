//! Whether one entity's values are the sums of others'.

use std::ops::Range;

use lockgate_core::period::Period;

use crate::lexicon::Lexicon;
use crate::{Column, Panel, Unit};

/// Published parts are rounded, and those of a whole need not cover all of it.
pub const EXACT: Range<f64> = 0.9999..1.0001;
pub const NEAR: Range<f64> = 0.98..1.02;
pub const ROUGHLY: Range<f64> = 0.9..1.1;
pub const AT_LEAST: Range<f64> = 0.9..f64::INFINITY;
pub const TO_THE_DIGIT: Range<f64> = 1.0 - 1e-12..1.0 + 1e-12;

/// How many columns are compared, if the vocabulary says that they add up and if it does not.
const KNOWN_COLUMNS: usize = 3;
const UNKNOWN_COLUMNS: usize = 12;

pub struct Sums<'a> {
    pub panel: &'a Panel,
    /// Those that the vocabulary says add up. With none of them, any might that it does not know.
    columns: Vec<&'a Column>,
    pub are_known: bool,
    /// By entity.
    sizes: Vec<f64>,
}

impl<'a> Sums<'a> {
    pub fn new(panel: &'a Panel, lexicon: &Lexicon) -> Sums<'a> {
        let declared = |column: &Column| lexicon.vocabulary.metrics.get(&column.id);
        let amounts = panel
            .columns
            .iter()
            .filter(|column| column.aspect.is_none() && !column.unit.as_ref().is_some_and(Unit::is_percent));
        let known = amounts.clone().filter(|column| declared(column).is_some_and(|metric| metric.additive));
        let known: Vec<&Column> = known.take(KNOWN_COLUMNS).collect();
        let are_known = !known.is_empty();
        let unknown = || amounts.filter(|column| declared(column).is_none()).take(UNKNOWN_COLUMNS).collect();
        let mut sums = Sums { panel, columns: if are_known { known } else { unknown() }, are_known, sizes: Vec::new() };
        let size = |entity| sums.value(sums.columns.first()?, entity, panel.periods.last().copied());
        sums.sizes = (0..panel.entities.len()).map(|entity| size(entity).unwrap_or(0.0)).collect();
        sums
    }

    fn value(&self, column: &Column, entity: usize, period: Option<Period>) -> Option<f64> {
        self.panel.row(entity, period).map(|row| column.values[row]).filter(|value| *value > 0.0)
    }

    /// Its latest value in the first column, or 0.
    pub fn size(&self, entity: usize) -> f64 {
        self.sizes[entity]
    }

    /// How many of the whole's values stand in this ratio to the sum of the parts. None, if any speaks against it.
    pub fn agreeing(&self, whole: usize, parts: &[usize], ratios: Range<f64>) -> Option<usize> {
        let in_column = |column: &&Column| {
            let ratio = |row: usize| {
                let period = self.panel.rows[row].period;
                let own = self.value(column, whole, period)?;
                Some(own / parts.iter().map(|&part| self.value(column, part, period)).sum::<Option<f64>>()?)
            };
            let mut all = self.panel.rows_of(whole).filter_map(ratio);
            all.try_fold(0, |count, ratio| ratios.contains(&ratio).then_some(count + 1))
        };
        let counts = self.columns.iter().map(in_column);
        // A column that is not known may be a rate, so it speaks only if all of them do.
        match self.are_known || self.columns.is_empty() {
            true => counts.sum(),
            false => counts.flatten().reduce(|sum, count| sum + count),
        }
    }

    /// Whether so many values agree that it is no chance.
    pub fn holds(&self, whole: usize, parts: &[usize], ratios: Range<f64>) -> bool {
        let is_enough =
            |count: usize| if self.are_known { count > 1 || count == 1 && parts.len() > 4 } else { count > 2 };
        parts.len() > 1 && self.agreeing(whole, parts, ratios).is_some_and(is_enough)
    }

    /// The first of `others`, up to the one with which their sum reaches this share of the whole's size.
    pub fn reaching<'o>(&self, whole: usize, others: &'o [usize], share: f64) -> Option<&'o [usize]> {
        let wanted = self.size(whole) * share;
        let mut sum = 0.0;
        let last = others.iter().take(MOST_PARTS).position(|&other| {
            sum += self.size(other);
            sum >= wanted
        })?;
        Some(&others[..=last])
    }
}

/// It keeps the search from growing with the square of the rows.
const MOST_PARTS: usize = 500;
