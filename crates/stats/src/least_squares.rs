//! Linear regression by QR. The normal equations would lose every digit on ill-conditioned data.

use faer::Mat;

use crate::effects::Absorber;
use crate::inference::{Estimate, overflow};
use crate::sample::groups;
use crate::{Effects, Refusal, Sample, StdErrors, message};

/// With columns of unit length, a pivot under this means that a column repeats the earlier ones.
const PIVOT: f64 = 1e-10;
/// What is left of a column, relative to its length, when fixed effects have absorbed it.
const VANISHED: f64 = 1e-12;

pub struct Regression {
    /// The regressors that got a coefficient, by their index in the design.
    pub kept: Vec<usize>,
    /// Regressors that the effects absorbed whole.
    pub absorbed: Vec<usize>,
    /// Regressors that earlier ones determine.
    pub collinear: Vec<usize>,
    pub coefficients: Vec<f64>,
    pub covariance: Mat<f64>,
    /// The degrees of freedom of its t tests.
    pub freedom: usize,
    pub r_squared: f64,
    pub is_exact: bool,
}

impl Regression {
    /// The estimate of the `n`th kept regressor.
    pub fn estimate(&self, n: usize) -> Estimate {
        Estimate::new(self.coefficients[n], self.covariance[(n, n)], Some(self.freedom))
    }
}

fn length(column: &[f64]) -> f64 {
    column.iter().map(|value| value * value).sum::<f64>().sqrt()
}

/// Regresses `outcome` on `design`. Without `effects`, the design brings its own intercept.
pub fn regress(
    sample: &Sample,
    outcome: &[f64],
    design: &[&[f64]],
    effects: Option<Effects>,
    errors: StdErrors,
) -> Result<Regression, Refusal> {
    if design.iter().chain([&outcome]).any(|column| !length(column).is_finite()) {
        return Err(overflow());
    }
    let absorber = effects.map(|effects| Absorber::new(sample, effects)).transpose()?;
    let within =
        |column: &[f64]| absorber.as_ref().map_or_else(|| column.to_vec(), |absorber| absorber.residual(column));
    let (y, x): (Vec<f64>, Vec<Vec<f64>>) = (within(outcome), design.iter().map(|column| within(column)).collect());
    let mean = if absorber.is_some() { 0.0 } else { y.iter().sum::<f64>() / y.len() as f64 };
    let total: f64 = y.iter().map(|value| (value - mean).powi(2)).sum();
    if total.sqrt() <= VANISHED * length(outcome) {
        return Err(message!(
            "constant_outcome",
            "结果变量（扣除固定效应后）没有任何变化，没有可解释的内容。请换一个结果变量。",
            "The outcome does not vary, once any fixed effects are removed, so there is nothing to explain. Choose another."
        ));
    }

    let (mut kept, absorbed): (Vec<usize>, Vec<usize>) =
        (0..x.len()).partition(|&j| length(&x[j]) > VANISHED * length(design[j]));
    let mut collinear = Vec::new();
    let (n, parameters) = (y.len(), absorber.as_ref().map_or(0, |absorber| absorber.absorbed));
    if n <= kept.len() + parameters {
        return Err(message!(
            "too_few_rows",
            "行数不多于参数个数，无法估计误差。请增加数据或减少变量。",
            "There are no more rows than parameters, so no error can be estimated. Add data, or use fewer metrics."
        ));
    }
    let (coefficients, bread) = loop {
        match solve(&kept.iter().map(|&j| &x[j][..]).collect::<Vec<_>>(), &y) {
            Ok(solution) => break solution,
            Err(dependent) => collinear.push(kept.remove(dependent)),
        }
    };

    let k = kept.len();
    let mut residuals = y;
    for (&j, coefficient) in kept.iter().zip(&coefficients) {
        residuals.iter_mut().zip(&x[j]).for_each(|(residual, value)| *residual -= coefficient * value);
    }
    let unexplained = length(&residuals).powi(2);
    let is_exact = unexplained <= 1e-26 * total;
    let residual_freedom = n - k - parameters;
    let sandwich = |(of_row, count): (Vec<usize>, usize)| {
        let mut scores = Mat::<f64>::zeros(count, k);
        for (column, &j) in kept.iter().enumerate() {
            let sums = scores.col_as_slice_mut(column);
            (0..n).for_each(|row| sums[of_row[row]] += x[j][row] * residuals[row]);
        }
        let influence = scores * &bread;
        influence.transpose() * &influence
    };
    let (shape, factor, freedom) = match errors {
        StdErrors::Classical => (bread.clone(), unexplained / residual_freedom as f64, residual_freedom),
        StdErrors::Hc1 => (sandwich(((0..n).collect(), n)), n as f64 / residual_freedom as f64, residual_freedom),
        StdErrors::Cluster => {
            let clusters = groups(&sample.entity);
            if clusters.1 < 2 {
                return Err(message!(
                    "one_cluster",
                    "只有一个主体，无法计算聚类标准误。请改用 std_errors=hc1。",
                    "Errors cannot be clustered on one entity. Use std_errors=hc1."
                ));
            }
            // Entity effects lie inside the clusters, and are not counted.
            let (count, counted) = (clusters.1, k + absorber.as_ref().map_or(0, |absorber| absorber.outside_entities));
            (sandwich(clusters), count as f64 / (count - 1) as f64 * (n - 1) as f64 / (n - counted) as f64, count - 1)
        }
    };
    let covariance = Mat::from_fn(k, k, |i, j| if is_exact { 0.0 } else { shape[(i, j)] * factor });
    if !coefficients.iter().all(|value| value.is_finite()) || !covariance.is_all_finite() {
        return Err(overflow());
    }
    Ok(Regression {
        kept,
        absorbed,
        collinear,
        coefficients,
        covariance,
        freedom,
        r_squared: 1.0 - unexplained / total,
        is_exact,
    })
}

/// The coefficients and the inverse of X'X, or else the first column that earlier ones determine.
fn solve(x: &[&[f64]], y: &[f64]) -> Result<(Vec<f64>, Mat<f64>), usize> {
    let k = x.len();
    let scales: Vec<f64> = x.iter().map(|column| length(column)).collect();
    // With y as a last column, R also holds Q'y.
    let qr = Mat::from_fn(y.len(), k + 1, |row, j| if j < k { x[j][row] / scales[j] } else { y[row] }).qr();
    let r = qr.thin_R();
    if let Some(dependent) = (0..k).find(|&j| r[(j, j)].abs() < PIVOT) {
        return Err(dependent);
    }
    let mut solved = Mat::from_fn(k, k + 1, |i, j| if j == k { r[(i, k)] } else { f64::from(i == j) });
    r.submatrix(0, 0, k, k).solve_upper_triangular_in_place(solved.as_mut());
    let inverse = Mat::from_fn(k, k, |i, j| solved[(i, j)] / scales[i]);
    Ok(((0..k).map(|i| solved[(i, k)] / scales[i]).collect(), &inverse * inverse.transpose()))
}
