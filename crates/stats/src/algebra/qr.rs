//! The triangle of a QR decomposition, by Householder's reflections.

use super::{Matrix, add_multiple, norm};
use crate::describe::dot;

/// R, with no more rows than columns. It has the cross-products of `matrix`.
pub fn triangle(mut matrix: Matrix) -> Matrix {
    let height = matrix.height.min(matrix.width);
    for turn in 0..height {
        let (above, rest) = matrix.column_mut(turn).split_at_mut(turn);
        let length = norm(rest);
        // Repeated columns leave rounding of rounding, which in the end is too small to divide by.
        if length <= 1e-30 * norm(above) {
            continue;
        }
        // The mirror's normal is `(1, rest[1..])`. This sign keeps `first - pivot` from cancelling.
        let (first, pivot) = (rest[0], -length.copysign(rest[0]));
        rest.iter_mut().for_each(|value| *value /= first - pivot);
        rest[0] = 1.0;
        for later in turn + 1..matrix.width {
            let [normal, column] = matrix.pair_mut(turn, later).map(|column| &mut column[turn..]);
            add_multiple(column, (first - pivot) / pivot * dot(normal, column), normal);
        }
        matrix[(turn, turn)] = pivot;
    }
    Matrix::from_fn(height, matrix.width, |row, column| if row <= column { matrix[(row, column)] } else { 0.0 })
}

/// Solves `R x = right`, with as much of the upper triangle R as `right` has entries.
pub fn back_substitute(upper: &Matrix, right: &[f64]) -> Vec<f64> {
    let mut solved = right.to_vec();
    for at in (0..solved.len()).rev() {
        solved[at] /= upper[(at, at)];
        let own = solved[at];
        add_multiple(&mut solved[..at], -own, upper.column(at));
    }
    solved
}

/// Solves `A x = right`. A singular A gives values that are huge or not finite.
pub fn solve_square(mut system: Matrix, right: &[f64]) -> Vec<f64> {
    system.values.extend(right);
    system.width += 1;
    let upper = triangle(system);
    back_substitute(&upper, upper.column(right.len()))
}
