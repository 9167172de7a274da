//! Which rows of a panel count. Usually all do, so it holds those that do not.

use std::sync::Arc;

use lockgate_core::Result;

use crate::{Column, Panel};

/// By default, every row counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Counted {
    /// In order.
    left_out: Arc<[usize]>,
}

impl Counted {
    pub fn all_but(rows: impl IntoIterator<Item = usize>) -> Counted {
        let mut left_out: Vec<usize> = rows.into_iter().collect();
        left_out.sort_unstable();
        Counted { left_out: left_out.into() }
    }

    pub fn has(&self, row: usize) -> bool {
        self.left_out.binary_search(&row).is_err()
    }

    pub fn is_all(&self) -> bool {
        self.left_out.is_empty()
    }

    pub fn count(&self, panel: &Panel) -> usize {
        panel.rows.len() - self.left_out.len()
    }

    pub fn rows_of(&self, panel: &Panel) -> impl Iterator<Item = usize> {
        (0..panel.rows.len()).filter(|&row| self.has(row))
    }
}

impl Panel {
    /// The rows with a value in each of the `needed` columns, and in one of the `wanted` at least.
    pub fn counted(&self, needed: &[&Column], wanted: &[&Column]) -> Result<Counted> {
        let key = [needed, wanted].map(|columns| columns.iter().map(|column| column.id.clone()).collect());
        let needed: Vec<&[f64]> = needed.iter().map(|column| column.values()).collect::<Result<_>>()?;
        let wanted: Vec<&[f64]> = wanted.iter().map(|column| column.values()).collect::<Result<_>>()?;
        let counts = |row: usize| {
            needed.iter().all(|values| values[row].is_finite()) && wanted.iter().any(|values| values[row].is_finite())
        };
        let rows = 0..self.rows.len();
        Ok(self.measured.counted.get(key, rows.len(), || Counted::all_but(rows.filter(|&row| !counts(row)))))
    }
}
