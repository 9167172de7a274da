//! Singular values and eigenvalues, by Jacobi's one-sided rotations.

use super::{Matrix, norm};
use crate::describe::dot;

/// Ten are usual.
const MOST_SWEEPS: usize = 100;

/// `A V` with orthogonal columns, and the rotation V. The columns' lengths are the singular values of A, in no order.
pub fn orthogonalise(mut matrix: Matrix) -> Option<(Matrix, Matrix)> {
    let whole = Some(norm(&matrix.values)).filter(|whole| whole.is_finite())?.max(f64::MIN_POSITIVE);
    matrix = matrix.scaled(whole.recip());
    let (mut rotation, tolerance) =
        (Matrix::identity(matrix.width), f64::EPSILON * (matrix.height as f64).sqrt().max(4.0));
    let mut sizes: Vec<f64> = matrix.columns().map(|column| dot(column, column)).collect();
    for _ in 0..MOST_SWEEPS {
        let mut is_settled = true;
        for (one, other) in (0..sizes.len()).flat_map(|other| (0..other).map(move |one| (one, other))) {
            // A column of mere rounding may have no direction left to turn to.
            if sizes[one].min(sizes[other]) <= f64::EPSILON.powi(2) {
                continue;
            }
            let shared = dot(matrix.column(one), matrix.column(other));
            if shared.abs() <= tolerance * (sizes[one] * sizes[other]).sqrt() {
                continue;
            }
            let lean = (sizes[other] - sizes[one]) / (2.0 * shared);
            let tangent = lean.signum() / (lean.abs() + (1.0 + lean * lean).sqrt());
            rotate(matrix.pair_mut(one, other), tangent);
            rotate(rotation.pair_mut(one, other), tangent);
            [one, other].into_iter().for_each(|at| sizes[at] = dot(matrix.column(at), matrix.column(at)));
            is_settled = false;
        }
        if is_settled {
            return Some((matrix.scaled(whole), rotation));
        }
    }
    None
}

fn rotate([one, other]: [&mut [f64]; 2], tangent: f64) {
    let cosine = (1.0 + tangent * tangent).sqrt().recip();
    let sine = cosine * tangent;
    for (a, b) in one.iter_mut().zip(other) {
        (*a, *b) = (cosine * *a - sine * *b, sine * *a + cosine * *b);
    }
}

/// The eigenvalues of a symmetric matrix, largest first, each with its vector.
pub fn eigen(matrix: &Matrix) -> Option<Vec<(f64, Vec<f64>)>> {
    // Once no eigenvalue is negative, singular vectors are eigenvectors.
    let (mut shifted, shift) = (matrix.clone(), norm(&matrix.values));
    (0..matrix.width).for_each(|at| shifted[(at, at)] += shift);
    let vectors = orthogonalise(shifted)?.1;
    let mut pairs: Vec<(f64, Vec<f64>)> =
        vectors.columns().map(|vector| (matrix.quadratic(vector), vector.to_vec())).collect();
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    Some(pairs)
}
