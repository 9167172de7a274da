//! Least squares with weights that are not negative and sum to 1, solved exactly.
//!
//! It minimises `|A w - b|² + penalty |w|²`. For a residual `u`, the best weights are a projection onto the simplex, so
//! Newton's method runs on `u`, which is short however many weights there are. A small penalty is reached in stages.

use faer::linalg::solvers::Solve;
use faer::{Col, Mat, Side};

/// Below this share of the columns' spread, the projection would lose digits. The last step needs none.
const LEAST_STAGE: f64 = 1e-8;
const MOST_STEPS: usize = 200;

/// A weight for each column, or nothing if the search does not settle.
pub fn weights(columns: &[&[f64]], target: &[f64], penalty: f64) -> Option<Vec<f64>> {
    // Since the weights sum to 1, the target can be taken from every column.
    let gaps = Mat::from_fn(target.len(), columns.len(), |row, column| columns[column][row] - target[row]);
    let gaps = if gaps.nrows() > gaps.ncols() { gaps.qr().thin_R().to_owned() } else { gaps };
    let mut sizes: Vec<f64> = gaps.col_iter().map(|column| column.squared_norm_l2()).collect();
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

/// The columns of the support less their mean, and that mean.
fn centred(gaps: &Mat<f64>, support: &[usize]) -> (Mat<f64>, Col<f64>) {
    let mean = Col::from_fn(gaps.nrows(), |row| {
        support.iter().map(|&column| gaps[(row, column)]).sum::<f64>() / support.len() as f64
    });
    (Mat::from_fn(gaps.nrows(), support.len(), |row, at| gaps[(row, support[at])] - mean[row]), mean)
}

/// The best weights that are 0 off the support, whatever their signs.
fn on_support(gaps: &Mat<f64>, support: &[usize], penalty: f64) -> Option<Vec<f64>> {
    let (spread, mean) = centred(gaps, support);
    let svd = spread.thin_svd().ok()?;
    let (values, along) = (svd.S().column_vector(), svd.U().transpose() * &mean);
    let shrunk = Col::from_fn(along.nrows(), |k| {
        if values[k] > 1e-12 * values[0] { along[k] * values[k] / (values[k] * values[k] + penalty) } else { 0.0 }
    });
    let (shift, mut weights) = (svd.V() * shrunk, vec![0.0; gaps.ncols()]);
    support.iter().zip(shift.iter()).for_each(|(&column, shift)| weights[column] = 1.0 / support.len() as f64 - shift);
    Some(weights)
}

fn settle(gaps: &Mat<f64>, support: &mut Vec<usize>, penalty: f64) -> Option<Vec<f64>> {
    let residual_on = |support: &[usize]| {
        let (spread, mean) = centred(gaps, support);
        let system = &spread * spread.transpose() * faer::Scale(penalty.recip())
            + Mat::<f64>::identity(mean.nrows(), mean.nrows());
        Some(system.llt(Side::Lower).ok()?.solve(mean))
    };
    let best_for =
        |residual: &Col<f64>| projection((gaps.transpose() * residual).iter().map(|pull| -pull / penalty).collect());
    let mut residual = residual_on(support)?;
    for _ in 0..MOST_STEPS {
        let weights = best_for(&residual);
        let now: Vec<usize> = (0..weights.len()).filter(|&column| weights[column] > 0.0).collect();
        let step = residual_on(&now)? - &residual;
        *support = now;
        if step.norm_l2() <= 1e-12 * residual.norm_l2() {
            return Some(weights);
        }
        // The dual is concave, so its slope along the step falls. Go as far as it is not negative.
        let slope = |share: f64| {
            let moved = &residual + &step * faer::Scale(share);
            step.transpose() * (gaps * faer::ColRef::from_slice(&best_for(&moved)) - moved)
        };
        let keeps_support =
            || best_for(&(&residual + &step)).iter().zip(&weights).all(|(new, old)| (*new > 0.0) == (*old > 0.0));
        let (mut low, mut high) = (if keeps_support() || slope(1.0) >= 0.0 { 1.0 } else { 0.0 }, 1.0);
        while high - low > 0.05 * high && high > 1e-12 {
            let middle = (low + high) / 2.0;
            if slope(middle) > 0.0 { low = middle } else { high = middle }
        }
        if high <= 1e-12 {
            return Some(weights);
        }
        // Just past the best point, so that the next step starts on the support that it belongs to.
        residual += step * faer::Scale(high);
    }
    None
}

/// The nearest point of the simplex, by Michelot's method.
fn projection(point: Vec<f64>) -> Vec<f64> {
    let top = crate::describe::bounds(&point).1;
    let mut above: Vec<f64> = point.iter().map(|value| value - top).filter(|value| *value > -1.0).collect();
    loop {
        let (level, count) = ((above.iter().sum::<f64>() - 1.0) / above.len() as f64, above.len());
        above.retain(|value| *value > level);
        if above.len() == count {
            return point.iter().map(|value| (value - top - level).max(0.0)).collect();
        }
    }
}
