//! Least squares with weights that are not negative and sum to 1, solved exactly.
//!
//! It minimises `|A w - b|² + penalty |w|²`. For a residual `u`, the best weights are a projection onto the simplex, so
//! Newton's method runs on `u`, which is short however many weights there are. A small penalty is reached in stages.

use crate::algebra::{Cholesky, Matrix, add_multiple, less, norm, orthogonalise, triangle};
use crate::describe::{bounds, dot, mean};

/// Below this share of the columns' spread, the projection would lose digits. The last step needs none.
const LEAST_STAGE: f64 = 1e-8;
const MOST_STEPS: usize = 200;

/// A weight for each column, or nothing if the search does not settle.
pub fn weights(columns: &[&[f64]], target: &[f64], penalty: f64) -> Option<Vec<f64>> {
    // Since the weights sum to 1, the target can be taken from every column.
    let gaps = Matrix::from_fn(target.len(), columns.len(), |row, column| columns[column][row] - target[row]);
    let gaps = if gaps.height > gaps.width { triangle(gaps) } else { gaps };
    let mut sizes: Vec<f64> = gaps.columns().map(|column| dot(column, column)).collect();
    sizes.sort_by(f64::total_cmp);
    let (largest, middling) = (sizes[sizes.len() - 1], sizes[sizes.len() / 8].max(1e-6 * sizes[sizes.len() / 2]));
    let mut support: Vec<usize> = (0..columns.len()).collect();
    let (mut stage, last) = (largest.max(penalty), penalty.max(LEAST_STAGE * middling).max(1e-15 * largest));
    let mut found = vec![1.0 / columns.len() as f64; columns.len()];
    while stage > 0.0 {
        found = settle(&gaps, &mut support, stage)?;
        stage = if stage > last { (stage / 10.0).max(last) } else { 0.0 };
    }
    Some(
        on_support(&gaps, &support, penalty).filter(|exact| exact.iter().all(|weight| *weight >= 0.0)).unwrap_or(found),
    )
}

/// A row for each column of the support, less their mean, and that mean.
fn centred(gaps: &Matrix, support: &[usize]) -> (Matrix, Vec<f64>) {
    let rows = Matrix::from_fn(support.len(), gaps.height, |at, row| gaps[(row, support[at])]);
    let means: Vec<f64> = rows.columns().map(mean).collect();
    (Matrix::from_fn(rows.height, rows.width, |at, row| rows[(at, row)] - means[row]), means)
}

/// The best weights that are 0 off the support, whatever their signs.
fn on_support(gaps: &Matrix, support: &[usize], penalty: f64) -> Option<Vec<f64>> {
    let (spread, mean) = centred(gaps, support);
    let (axes, rotation) = orthogonalise(spread)?;
    let values: Vec<f64> = axes.columns().map(norm).collect();
    let least = 1e-12 * bounds(&values).1;
    let shrink = |(along, &value): (f64, &f64)| if value > least { along / (value * value + penalty) } else { 0.0 };
    let shift = axes.times(&rotation.against(&mean).into_iter().zip(&values).map(shrink).collect::<Vec<_>>());
    let mut weights = vec![0.0; gaps.width];
    support.iter().zip(shift).for_each(|(&column, shift)| weights[column] = 1.0 / support.len() as f64 - shift);
    Some(weights)
}

fn settle(gaps: &Matrix, support: &mut Vec<usize>, penalty: f64) -> Option<Vec<f64>> {
    let residual_on = |support: &[usize]| {
        let (spread, mean) = centred(gaps, support);
        let mut system = spread.cross_products().scaled(penalty.recip());
        (0..mean.len()).for_each(|at| system[(at, at)] += 1.0);
        let factor = Cholesky::new(&system, 0.0);
        (factor.rank() == mean.len()).then(|| factor.solve(&mean))
    };
    let best_for = |residual: &[f64]| projection(gaps.against(residual).iter().map(|pull| -pull / penalty).collect());
    let mut residual = residual_on(support)?;
    for _ in 0..MOST_STEPS {
        let weights = best_for(&residual);
        let now: Vec<usize> = (0..weights.len()).filter(|&column| weights[column] > 0.0).collect();
        let step = less(&residual_on(&now)?, 1.0, &residual);
        *support = now;
        if norm(&step) <= 1e-12 * norm(&residual) {
            return Some(weights);
        }
        // The dual is concave, so its slope along the step falls. Go as far as it is not negative.
        let slope = |share: f64| {
            let moved = less(&residual, -share, &step);
            dot(&step, &less(&gaps.times(&best_for(&moved)), 1.0, &moved))
        };
        let keeps_support = || {
            best_for(&less(&residual, -1.0, &step)).iter().zip(&weights).all(|(new, old)| (*new > 0.0) == (*old > 0.0))
        };
        let (mut low, mut high) = (if keeps_support() || slope(1.0) >= 0.0 { 1.0 } else { 0.0 }, 1.0);
        while high - low > 0.05 * high && high > 1e-12 {
            let middle = (low + high) / 2.0;
            if slope(middle) > 0.0 { low = middle } else { high = middle }
        }
        if high <= 1e-12 {
            return Some(weights);
        }
        // Just past the best point, so that the next step starts on the support that it belongs to.
        add_multiple(&mut residual, high, &step);
    }
    None
}

/// The nearest point of the simplex, by Michelot's method.
fn projection(point: Vec<f64>) -> Vec<f64> {
    let top = bounds(&point).1;
    let mut above: Vec<f64> = point.iter().map(|value| value - top).filter(|value| *value > -1.0).collect();
    loop {
        let (level, count) = ((above.iter().sum::<f64>() - 1.0) / above.len() as f64, above.len());
        above.retain(|value| *value > level);
        if above.len() == count {
            return point.iter().map(|value| (value - top - level).max(0.0)).collect();
        }
    }
}
