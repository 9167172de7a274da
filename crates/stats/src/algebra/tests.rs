//! Each factorisation must give its matrix back, whatever the shape, rank and scale.

use super::*;

/// Tall, wide and empty; of every rank; random or of a few repeated whole numbers. Each comes with its rank, if known.
fn matrices() -> Vec<(Matrix, Option<usize>)> {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut drawn = |height: usize, width: usize, entry: fn(f64) -> f64| Matrix {
        height,
        width,
        values: (0..height * width).map(|_| entry(rng.f64())).collect(),
    };
    let mut all = Vec::new();
    for (height, width) in [0, 1, 2, 3, 5, 9, 40].into_iter().flat_map(|h| [0, 1, 2, 3, 5, 9, 21].map(|w| (h, w))) {
        let full = height.min(width);
        for rank in [0, full / 2, full] {
            all.push((drawn(height, rank, |u| u - 0.5).product(&drawn(rank, width, |u| u - 0.5)), Some(rank)));
        }
        all.push((drawn(height, width, |_| 1.0), Some(full.min(1))));
        all.extend((0..5).map(|_| (drawn(height, width, |u| (3.0 * u).floor() - 1.0), None)));
    }
    all
}

#[track_caller]
fn same(got: &[f64], want: &[f64], scale: f64) {
    assert_eq!(got.len(), want.len());
    assert!(norm(&less(got, 1.0, want)) <= 1e-13 * scale, "{got:?} is not {want:?}");
}

#[test]
fn products_have_their_known_values() {
    let a = Matrix::from_columns(3, &[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    assert_eq!(a.times(&[1.0, -1.0]), [-3.0; 3]);
    assert_eq!(a.against(&[1.0, 0.0, 2.0]), [7.0, 16.0]);
    assert_eq!(a.cross_products().values, [14.0, 32.0, 32.0, 77.0]);
    assert_eq!(a.product(&a.transposed()).square(1..3).values, [29.0, 36.0, 36.0, 45.0]);
    assert_eq!(a.cross_products().quadratic(&[1.0, -1.0]), 27.0);
    let large = Matrix::from_fn(2000, 40, |row, column| f64::from(row % 40 <= column));
    assert_eq!(large.cross_products().values, Matrix::from_fn(40, 40, |i, j| 50.0 * (1 + i.min(j)) as f64).values);
}

#[test]
fn a_triangle_keeps_the_cross_products_at_any_scale() {
    for ((matrix, _), scale) in matrices().iter().flat_map(|one| [1.0, 1e-200, 1e200].map(|scale| (one, scale))) {
        let (upper, want) = (triangle(matrix.clone().scaled(scale)).scaled(scale.recip()), matrix.cross_products());
        assert_eq!(upper.height, matrix.height.min(matrix.width));
        assert!(upper.columns().enumerate().all(|(at, column)| column.iter().skip(at + 1).all(|value| *value == 0.0)));
        same(&upper.cross_products().values, &want.values, norm(&want.values));
    }
}

#[test]
fn a_square_system_is_solved_though_it_starts_with_zero() {
    let system = Matrix::from_columns(3, &[[0.0, 1.0, 2.0], [1.0, 0.0, -1.0], [3.0, 1.0, 0.0]]);
    same(&solve_square(system, &[11.0, 4.0, 0.0]), &[1.0, 2.0, 3.0], 1.0);
}

#[test]
fn cholesky_finds_the_rank_and_solves_singular_systems() {
    for (matrix, rank) in matrices() {
        let system = matrix.cross_products();
        let (factor, right) = (Cholesky::new(&system, 1e-11), matrix.against(&vec![1.0; matrix.height]));
        assert_eq!(factor.rank(), rank.unwrap_or(factor.rank()));
        let solved = factor.solve(&right);
        same(&system.times(&solved), &right, norm(&system.values) * (1.0 + norm(&solved)));
    }
}

#[test]
fn rotations_leave_orthogonal_columns_and_lose_nothing() {
    for ((matrix, _), scale) in matrices().iter().flat_map(|one| [1.0, 1e-200, 1e200].map(|scale| (one, scale))) {
        let (turned, rotation) = orthogonalise(matrix.clone().scaled(scale)).unwrap();
        let (turned, size) = (turned.scaled(scale.recip()), norm(&matrix.values));
        same(&rotation.cross_products().values, &Matrix::identity(matrix.width).values, 1.0);
        same(&turned.product(&rotation.transposed()).values, &matrix.values, size);
        let shared = turned.cross_products();
        let diagonal = Matrix::from_fn(shared.width, shared.width, |i, j| f64::from(i == j) * shared[(i, j)]);
        same(&shared.values, &diagonal.values, size * size);
    }
    assert!(orthogonalise(Matrix::from_fn(2, 2, |_, _| f64::NAN)).is_none());
}

#[test]
fn eigenvectors_are_found_for_negative_and_repeated_values() {
    let swap = eigen(&Matrix::from_columns(2, &[[0.0, 2.0], [2.0, 0.0]])).unwrap();
    same(&[swap[0].0, swap[1].0], &[2.0, -2.0], 1.0);
    for (matrix, _) in matrices().iter().filter(|(matrix, _)| matrix.height == matrix.width) {
        let both = Matrix::from_fn(matrix.width, matrix.width, |i, j| matrix[(i, j)] + matrix[(j, i)]);
        for symmetric in [both.clone(), both.scaled(-1.0), matrix.cross_products()] {
            let pairs = eigen(&symmetric).unwrap();
            assert!(pairs.len() == matrix.width && pairs.is_sorted_by(|a, b| a.0 >= b.0));
            for (value, vector) in pairs {
                let stretched: Vec<f64> = vector.iter().map(|entry| value * entry).collect();
                same(&symmetric.times(&vector), &stretched, norm(&symmetric.values));
                same(&[norm(&vector)], &[1.0], 1.0);
            }
        }
    }
}
