//! Linear regression by QR. The normal equations would lose every digit on ill-conditioned data.

use rayon::prelude::*;

use crate::algebra::{Matrix, add_multiple, back_substitute, less, norm, triangle};
use crate::describe::dot;
use crate::effects::Absorber;
use crate::inference::{Estimate, JointTest, overflow, wald};
use crate::sample::groups;
use crate::{Refusal, Request, Sample, StdErrors, message};

/// With columns of unit length, a pivot under this means that a column repeats the earlier ones.
const PIVOT: f64 = 1e-10;
/// What is left of a column, relative to its length, when fixed effects have absorbed it.
const VANISHED: f64 = 1e-12;
/// An error under this share of the outcome's size is what rounding leaves of none.
pub const ROUNDING: f64 = 1e-13;

/// How standard errors are computed.
pub enum Errors {
    Classical,
    Hc1,
    /// Each row's cluster, and how many there are.
    Clustered(Vec<usize>, usize),
}

impl Errors {
    /// Naming a column to cluster by is asking for clustered errors.
    pub fn of(sample: &Sample, request: &Request, default: StdErrors) -> Result<Errors, Refusal> {
        let by_column = request.cluster_field.as_ref().map(|name| sample.column(name)).transpose()?;
        let (of_row, count) = match (by_column, request.std_errors.unwrap_or(default)) {
            (Some(_), StdErrors::Hc1 | StdErrors::Classical) if request.std_errors.is_some() => {
                return Err(message!(
                    "two_kinds_of_errors",
                    "cluster_field 要求聚类标准误，而 std_errors 要求另一种。请去掉其一。",
                    "cluster_field asks for clustered errors, and std_errors for another kind. Leave one out."
                ));
            }
            (Some(values), _) => groups(&values.iter().map(|value| (value + 0.0).to_bits()).collect::<Vec<_>>()),
            (None, StdErrors::Cluster) => groups(&sample.entity),
            (None, StdErrors::Hc1) => return Ok(Errors::Hc1),
            (None, StdErrors::Classical) => return Ok(Errors::Classical),
        };
        match count {
            0 | 1 => Err(message!(
                "one_cluster",
                "只有一个聚类，无法计算聚类标准误。请改用 std_errors=hc1。",
                "Errors cannot be clustered on one group. Use std_errors=hc1."
            )),
            _ => Ok(Errors::Clustered(of_row, count)),
        }
    }

    pub fn clusters(&self) -> Option<usize> {
        if let Errors::Clustered(_, count) = self { Some(*count) } else { None }
    }
}

/// Without an absorber, the regressors bring their own intercept.
pub struct Design<'a> {
    pub outcome: &'a [f64],
    pub regressors: Vec<&'a [f64]>,
    pub absorber: Option<&'a Absorber>,
    pub errors: &'a Errors,
}

pub struct Regression {
    /// The regressors that got a coefficient, by their index in the design.
    pub kept: Vec<usize>,
    /// Regressors that the effects absorbed whole.
    pub absorbed: Vec<usize>,
    /// Regressors that earlier ones determine.
    pub collinear: Vec<usize>,
    pub coefficients: Vec<f64>,
    pub covariance: Matrix,
    pub residuals: Vec<f64>,
    /// The degrees of freedom of its t tests. With none, they are normal.
    pub freedom: Option<usize>,
    pub r_squared: f64,
    pub is_exact: bool,
}

impl Regression {
    /// The estimate of the `n`th kept regressor.
    pub fn estimate(&self, n: usize) -> Estimate {
        Estimate::new(self.coefficients[n], self.covariance[(n, n)], self.freedom)
    }

    /// The F test that these kept regressors all have no effect.
    pub fn test(&self, kept: std::ops::Range<usize>) -> Option<JointTest> {
        wald(&self.coefficients[kept.clone()], &self.covariance.square(kept), self.freedom)
    }
}

impl Design<'_> {
    pub fn within(&self, column: &[f64]) -> Vec<f64> {
        self.absorber.map_or_else(|| column.to_vec(), |absorber| absorber.residual(column))
    }

    pub fn fit(&self) -> Result<Regression, Refusal> {
        self.fit_through(|_| None)
    }

    /// `stand_in` gives a regressor's first-stage fit, if it has one. The residuals still come from the regressor itself.
    pub fn fit_through(&self, stand_in: impl Fn(usize) -> Option<Vec<f64>>) -> Result<Regression, Refusal> {
        let (y, own): (Vec<f64>, Vec<Vec<f64>>) = rayon::join(
            || self.within(self.outcome),
            || self.regressors.par_iter().map(|column| self.within(column)).collect(),
        );
        let fitted: Vec<Option<Vec<f64>>> = (0..own.len()).map(stand_in).collect();
        let x: Vec<&[f64]> = own.iter().zip(&fitted).map(|(own, fitted)| &fitted.as_ref().unwrap_or(own)[..]).collect();
        let mean = if self.absorber.is_some() { 0.0 } else { crate::describe::mean(&y) };
        let total: f64 = y.iter().map(|value| (value - mean).powi(2)).sum();
        let size = norm(self.outcome);
        if total.sqrt() <= VANISHED * size {
            return Err(message!(
                "constant_outcome",
                "结果变量（扣除固定效应后）没有任何变化，没有可解释的内容。请换一个结果变量。",
                "The outcome does not vary, once any fixed effects are removed, so there is nothing to explain. Choose another."
            ));
        }
        let (mut kept, absorbed): (Vec<usize>, Vec<usize>) =
            (0..x.len()).into_par_iter().partition(|&j| norm(x[j]) > VANISHED * norm(self.regressors[j]));
        let (n, parameters, mut collinear) =
            (y.len(), self.absorber.map_or(0, |absorber| absorber.absorbed), Vec::new());
        if n <= kept.len() + parameters {
            return Err(message!(
                "too_few_rows",
                "行数不多于参数个数，无法估计误差。请增加数据或减少变量。",
                "There are no more rows than parameters, so no error can be estimated. Add data, or use fewer metrics."
            ));
        }
        let (coefficients, bread) = loop {
            match solve(&kept.iter().map(|&j| x[j]).collect::<Vec<_>>(), &y) {
                Ok(solution) => break solution,
                Err(dependent) => collinear.push(kept.remove(dependent)),
            }
        };
        let mut residuals = y;
        for (&j, coefficient) in kept.iter().zip(&coefficients) {
            add_multiple(&mut residuals, -coefficient, &own[j]);
        }
        let unexplained = dot(&residuals, &residuals);
        let rounding = (ROUNDING * size).powi(2);
        let is_exact = unexplained <= rounding;
        let (covariance, freedom) =
            self.covariance(&kept.iter().map(|&j| x[j]).collect::<Vec<_>>(), &residuals, &bread);
        // Where robust errors cancel, what is left of them is rounding, and would make any estimate look certain.
        let has_error: Vec<bool> = (0..kept.len())
            .map(|j| !is_exact && covariance[(j, j)] / bread[(j, j)] > rounding.max(1e-20 * unexplained) / n as f64)
            .collect();
        let covariance = Matrix::from_fn(kept.len(), kept.len(), |i, j| {
            covariance[(i, j)] * f64::from(has_error[i] && has_error[j])
        });
        if !coefficients.iter().all(|value| value.is_finite()) || !covariance.is_finite() {
            return Err(overflow());
        }
        let (freedom, r_squared) = (Some(freedom), 1.0 - unexplained / total);
        Ok(Regression { kept, absorbed, collinear, coefficients, covariance, residuals, freedom, r_squared, is_exact })
    }

    fn covariance(&self, x: &[&[f64]], residuals: &[f64], bread: &Matrix) -> (Matrix, usize) {
        let (n, k) = (residuals.len(), x.len());
        let freedom = n - k - self.absorber.map_or(0, |absorber| absorber.absorbed);
        let sandwich = |of_row: &[usize], count: usize| {
            let runs: Vec<&[usize]> = of_row.chunk_by(usize::eq).collect();
            let scores = |values: &&[f64]| {
                let (mut sums, mut next) = (vec![0.0; count], 0);
                for run in &runs {
                    let rows = next..next + run.len();
                    next = rows.end;
                    sums[run[0]] += dot(&values[rows.clone()], &residuals[rows]);
                }
                sums
            };
            let scores: Vec<Vec<f64>> = x.par_iter().map(scores).collect();
            Matrix::from_columns(count, &scores).product(bread).cross_products()
        };
        let (shape, factor, freedom) = match self.errors {
            Errors::Classical => (bread.clone(), dot(residuals, residuals) / freedom as f64, freedom),
            Errors::Hc1 => (sandwich(&(0..n).collect::<Vec<_>>(), n), n as f64 / freedom as f64, freedom),
            &Errors::Clustered(ref of_row, count) => {
                let counted = k + self.absorber.map_or(0, |absorber| absorber.outside(of_row));
                (
                    sandwich(of_row, count),
                    count as f64 / (count - 1) as f64 * (n - 1) as f64 / (n - counted) as f64,
                    count - 1,
                )
            }
        };
        (shape.scaled(factor), freedom)
    }
}

/// The coefficients and the inverse of X'X, or else the first column that earlier ones determine.
pub fn solve(x: &[&[f64]], y: &[f64]) -> Result<(Vec<f64>, Matrix), usize> {
    let k = x.len();
    if k > y.len() {
        return Err(y.len());
    }
    // With y as a last column, R also holds Q'y.
    let r = tall_triangle(&[x, &[y]].concat());
    // Its columns are as long as those of x.
    let scales: Vec<f64> = (0..k).map(|j| norm(r.column(j)).max(f64::MIN_POSITIVE)).collect();
    let r = Matrix::from_fn(k, k + 1, |i, j| r[(i, j)] / scales.get(j).unwrap_or(&1.0));
    if let Some(dependent) = (0..k).find(|&j| r[(j, j)].abs() < PIVOT) {
        return Err(dependent);
    }
    let unscaled = |right: &[f64]| back_substitute(&r, right).iter().zip(&scales).map(|(x, scale)| x / scale).collect();
    let inverse: Vec<Vec<f64>> = Matrix::identity(k).columns().map(unscaled).collect();
    Ok((unscaled(r.column(k)), Matrix::from_columns(k, &inverse).transposed().cross_products()))
}

/// The R of a QR decomposition. That of a tall matrix is the R of its blocks' stacked Rs, and a block fits the cache.
fn tall_triangle(matrix: &[&[f64]]) -> Matrix {
    let (rows, columns) = (matrix[0].len(), matrix.len());
    let height = (8 * columns).max(1024);
    let of_block = |first: usize, end: usize| {
        let block: Vec<&[f64]> = matrix.iter().map(|column| &column[first..end]).collect();
        triangle(Matrix::from_columns(end - first, &block))
    };
    let (count, end) =
        (rows / height, |block: usize| if block + 1 == rows / height { rows } else { (block + 1) * height });
    if count < 2 {
        return of_block(0, rows);
    }
    let blocks: Vec<Matrix> = (0..count).into_par_iter().map(|block| of_block(block * height, end(block))).collect();
    triangle(Matrix::from_fn(count * columns, columns, |row, j| blocks[row / columns][(row % columns, j)]))
}

/// An orthonormal basis of the columns, and those that it does without because earlier ones determine them.
pub fn independent(columns: &[Vec<f64>]) -> (Matrix, Vec<usize>) {
    let (mut basis, mut dependent): (Vec<Vec<f64>>, _) = (Vec::new(), Vec::new());
    for (index, column) in columns.iter().enumerate() {
        let mut left = column.clone();
        // Gram-Schmidt is as exact as QR when it is done twice.
        for earlier in basis.iter().chain(&basis) {
            let share = dot(&left, earlier);
            add_multiple(&mut left, -share, earlier);
        }
        match norm(&left) {
            rest if rest > PIVOT * norm(column) => basis.push(left.iter().map(|value| value / rest).collect()),
            _ => dependent.push(index),
        }
    }
    (Matrix::from_columns(columns.first().map_or(0, Vec::len), &basis), dependent)
}

/// What is left of `y` when it is regressed on an orthonormal basis.
pub fn unexplained(basis: &Matrix, y: &[f64]) -> Vec<f64> {
    less(y, 1.0, &basis.times(&basis.against(y)))
}
