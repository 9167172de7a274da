//! Small dense matrices, and the three factorisations that the methods need.
//!
//! No library is used: faer took a fifth of a first build, and nalgebra 0.35 gives wrong singular values for a matrix of
//! ones. Sums run in one fixed order here, whatever instructions the processor has.

mod cholesky;
mod jacobi;
mod qr;
#[cfg(test)]
mod tests;

use std::ops::{Index, IndexMut, Range};

use rayon::prelude::*;

pub use cholesky::Cholesky;
pub use jacobi::{eigen, orthogonalise};
pub use qr::{back_substitute, solve_square, triangle};

use crate::describe::dot;

/// With fewer products than this, threads cost more than they save.
const WORTH_THREADS: usize = 1_000_000;

/// Held column by column, and indexed by row and column.
#[derive(Clone, Debug)]
pub struct Matrix {
    pub height: usize,
    pub width: usize,
    values: Vec<f64>,
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.column(column)[row]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.column_mut(column)[row]
    }
}

impl Matrix {
    pub fn from_fn(height: usize, width: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
        let mut values = Vec::with_capacity(height * width);
        (0..width).for_each(|column| values.extend((0..height).map(|row| entry(row, column))));
        Matrix { height, width, values }
    }

    pub fn from_columns(height: usize, columns: &[impl std::borrow::Borrow<[f64]>]) -> Matrix {
        let values: Vec<f64> = columns.concat();
        assert_eq!(values.len(), height * columns.len());
        Matrix { height, width: columns.len(), values }
    }

    pub fn identity(size: usize) -> Matrix {
        Matrix::from_fn(size, size, |row, column| f64::from(row == column))
    }

    pub fn column(&self, column: usize) -> &[f64] {
        &self.values[self.span(column)]
    }

    pub fn columns(&self) -> impl Iterator<Item = &[f64]> {
        (0..self.width).map(|column| self.column(column))
    }

    fn column_mut(&mut self, column: usize) -> &mut [f64] {
        let span = self.span(column);
        &mut self.values[span]
    }

    fn pair_mut(&mut self, one: usize, other: usize) -> [&mut [f64]; 2] {
        let spans = [self.span(one), self.span(other)];
        self.values.get_disjoint_mut(spans).expect("two different columns")
    }

    fn span(&self, column: usize) -> Range<usize> {
        column * self.height..(column + 1) * self.height
    }

    /// The part that lies in these rows and the same columns.
    pub fn square(&self, range: Range<usize>) -> Matrix {
        Matrix::from_fn(range.len(), range.len(), |row, column| self[(range.start + row, range.start + column)])
    }

    pub fn transposed(&self) -> Matrix {
        Matrix::from_fn(self.width, self.height, |row, column| self[(column, row)])
    }

    pub fn scaled(mut self, factor: f64) -> Matrix {
        self.values.iter_mut().for_each(|value| *value *= factor);
        self
    }

    pub fn is_finite(&self) -> bool {
        self.values.iter().all(|value| value.is_finite())
    }

    /// `A v`.
    pub fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; self.height];
        for (column, &share) in self.columns().zip(vector).filter(|(_, share)| **share != 0.0) {
            add_multiple(&mut product, share, column);
        }
        product
    }

    /// `A' v`.
    pub fn against(&self, vector: &[f64]) -> Vec<f64> {
        self.columns().map(|column| dot(column, vector)).collect()
    }

    /// `v' A v`.
    pub fn quadratic(&self, vector: &[f64]) -> f64 {
        dot(vector, &self.against(vector))
    }

    /// `A B`.
    pub fn product(&self, other: &Matrix) -> Matrix {
        let columns = each(other.width, self.values.len(), |column| self.times(other.column(column)));
        Matrix::from_columns(self.height, &columns)
    }

    /// `A' A`.
    pub fn cross_products(&self) -> Matrix {
        let upper = each(self.width, self.values.len() / 2, |last| {
            self.columns().take(last + 1).map(|column| dot(column, self.column(last))).collect()
        });
        Matrix::from_fn(self.width, self.width, |row, column| upper[row.max(column)][row.min(column)])
    }
}

/// `count` columns, each of which takes about `products` to make.
fn each(count: usize, products: usize, make: impl Fn(usize) -> Vec<f64> + Send + Sync) -> Vec<Vec<f64>> {
    match count * products < WORTH_THREADS {
        true => (0..count).map(make).collect(),
        false => (0..count).into_par_iter().map(make).collect(),
    }
}

pub fn add_multiple(sum: &mut [f64], share: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += share * term);
}

/// `values - share * other`.
pub fn less(values: &[f64], share: f64, other: &[f64]) -> Vec<f64> {
    values.iter().zip(other).map(|(value, other)| value - share * other).collect()
}

/// A vector's length, also where its squares would overflow or vanish.
pub fn norm(vector: &[f64]) -> f64 {
    let squares = dot(vector, vector);
    if (1e-280..f64::INFINITY).contains(&squares) {
        return squares.sqrt();
    }
    vector.iter().fold(0.0, |length, value| value.hypot(length))
}
