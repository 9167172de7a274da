//! Cholesky's factor of a symmetric matrix with no negative eigenvalue. Taking the largest pivot first shows the rank.

use super::{Matrix, back_substitute};
use crate::describe::dot;

pub struct Cholesky {
    /// R, where `R' R` is the matrix with its rows and columns in `order`.
    upper: Matrix,
    /// The rows that gave a pivot.
    order: Vec<usize>,
}

impl Cholesky {
    /// A pivot up to `tolerance` times the first counts as zero.
    pub fn new(matrix: &Matrix, tolerance: f64) -> Cholesky {
        let size = matrix.width;
        let mut pivots: Vec<f64> = (0..size).map(|at| matrix[(at, at)]).collect();
        let least = tolerance * pivots.iter().copied().fold(0.0, f64::max);
        let (mut factor, mut order) = (Matrix::from_fn(size, size, |_, _| 0.0), Vec::with_capacity(size));
        let mut waiting: Vec<usize> = (0..size).collect();
        while let Some(&next) =
            waiting.iter().filter(|&&at| pivots[at] > least).max_by(|&&a, &&b| pivots[a].total_cmp(&pivots[b]))
        {
            let (turn, root) = (order.len(), pivots[next].sqrt());
            waiting.retain(|&at| at != next);
            for &other in &waiting {
                let taken = dot(&factor.column(next)[..turn], factor.column(other));
                factor[(turn, other)] = (matrix[(other, next)] - taken) / root;
                pivots[other] -= factor[(turn, other)].powi(2);
            }
            factor[(turn, next)] = root;
            order.push(next);
        }
        let columns: Vec<&[f64]> = order.iter().map(|&at| &factor.column(at)[..order.len()]).collect();
        Cholesky { upper: Matrix::from_columns(order.len(), &columns), order }
    }

    pub fn rank(&self) -> usize {
        self.order.len()
    }

    /// A solution of `A x = right`. Where there are many, it is the one that is 0 in the rows without a pivot.
    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let mut half = Vec::with_capacity(self.rank());
        for (turn, (column, &at)) in self.upper.columns().zip(&self.order).enumerate() {
            half.push((right[at] - dot(column, &half)) / column[turn]);
        }
        let mut solved = vec![0.0; right.len()];
        self.order.iter().zip(back_substitute(&self.upper, &half)).for_each(|(&at, value)| solved[at] = value);
        solved
    }
}
