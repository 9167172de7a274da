//! Linear regression, with fixed effects, weights and robust errors.

use std::ops::Range;

use faer::{ColRef, Mat};
use rayon::prelude::*;

use crate::describe::{add_multiple, dot, less, sum};
use crate::effects::Absorber;
use crate::errors::{Clusters, Errors, FEW_CLUSTERS};
use crate::inference::{Estimate, JointTest, overflow, wald};
use crate::matrix::{cross_products, from_columns, norm, quadratic};
use crate::reduced::Reduced;
use crate::{Effects, Refusal, Request, Sample, StdErrors, bootstrap, message};

/// What is left of a column, relative to its length, when fixed effects have absorbed it.
const VANISHED: f64 = 1e-12;
const BLOCK: usize = 2048;
/// An error under this share of the outcome's size is what rounding leaves of none.
pub const ROUNDING: f64 = 1e-13;

/// What the regressions on one sample share. Without an absorber, the regressors bring their own intercept.
pub struct Design {
    pub absorber: Option<Absorber>,
    pub errors: Errors,
    /// The square root of each row's weight.
    roots: Option<Vec<f64>>,
    asked: StdErrors,
}

pub struct Regression<'a> {
    pub design: &'a Design,
    /// The regressors that got a coefficient, by their index among those given.
    pub kept: Vec<usize>,
    /// Regressors that the effects absorbed whole.
    pub absorbed: Vec<usize>,
    /// Regressors that earlier ones determine.
    pub collinear: Vec<usize>,
    /// The kept regressors, weighted and without the effects.
    pub x: Vec<Vec<f64>>,
    /// The inverse of X'X.
    pub bread: Mat<f64>,
    pub coefficients: Vec<f64>,
    pub covariance: Mat<f64>,
    pub residuals: Vec<f64>,
    /// The degrees of freedom of its t tests. With none, they are normal.
    pub freedom: Option<usize>,
    pub r_squared: f64,
    pub is_exact: bool,
}

impl Regression<'_> {
    /// The factors that give the plain mean of these kept regressors' coefficients.
    pub fn mean_of(&self, kept: Range<usize>) -> Vec<f64> {
        (0..self.kept.len()).map(|n| f64::from(kept.contains(&n)) / kept.len() as f64).collect()
    }

    /// A sum of coefficients, each times its factor, with the textbook test.
    pub fn plain(&self, factors: &[f64]) -> Estimate {
        Estimate::new(dot(factors, &self.coefficients), quadratic(self.covariance.as_ref(), factors), self.freedom)
    }

    /// The same, by the wild bootstrap if that was asked for or few clusters bear on it.
    pub fn combined(&self, factors: &[f64]) -> Estimate {
        let plain = self.plain(factors);
        let Some(clusters) = self.design.errors.clusters().filter(|_| plain.std_error > 0.0) else { return plain };
        let (shares, asked) = (self.shares_of_rows(factors), self.design.asked);
        if has_many_clusters(&clusters.products(&shares, &shares)) && asked != StdErrors::WildBootstrap {
            return plain;
        }
        let resampled = bootstrap::tested(self, clusters, &shares, plain, asked == StdErrors::WildBootstrap);
        if asked == StdErrors::Cluster { Estimate { bootstrap_p_value: resampled.p_value, ..plain } } else { resampled }
    }

    /// The estimate of the `n`th kept regressor.
    pub fn estimate(&self, n: usize) -> Estimate {
        self.combined(&self.mean_of(n..n + 1))
    }

    /// That of each kept regressor. One pass over the rows tells which of them need no bootstrap.
    pub fn estimates(&self) -> Vec<Estimate> {
        let clusters = self.design.errors.clusters().filter(|_| self.design.asked != StdErrors::WildBootstrap);
        let leverages = clusters.map(|clusters| self.leverages(clusters));
        let one = |n: usize| match leverages.as_ref().is_some_and(|leverages| has_many_clusters(&leverages[n])) {
            true => self.plain(&self.mean_of(n..n + 1)),
            false => self.estimate(n),
        };
        (0..self.kept.len()).into_par_iter().map(one).collect()
    }

    /// For each kept regressor and each cluster, the sum of the squares of its rows' shares.
    fn leverages(&self, clusters: &Clusters) -> Vec<Vec<f64>> {
        let of_block = |(block, of_row): (usize, &[usize])| {
            let columns: Vec<&[f64]> = self.x.iter().map(|column| &column[block * BLOCK..][..of_row.len()]).collect();
            let shares = from_columns(of_row.len(), &columns) * &self.bread;
            let (mut runs, mut next) = (Vec::new(), 0);
            for run in of_row.chunk_by(usize::eq) {
                let squares = shares.subrows(next, run.len()).col_iter().map(|own| own.squared_norm_l2());
                runs.push((run[0], squares.collect::<Vec<f64>>()));
                next += run.len();
            }
            runs
        };
        let blocks: Vec<_> = clusters.of_row.par_chunks(BLOCK).enumerate().map(of_block).collect();
        let mut leverages = vec![vec![0.0; clusters.count]; self.kept.len()];
        for (cluster, squares) in blocks.into_iter().flatten() {
            leverages.iter_mut().zip(squares).for_each(|(own, square)| own[cluster] += square);
        }
        leverages
    }

    /// What each row's outcome is multiplied by, in a sum of coefficients.
    pub fn shares_of_rows(&self, factors: &[f64]) -> Vec<f64> {
        let mut shares = vec![0.0; self.residuals.len()];
        let along = &self.bread * ColRef::from_slice(factors);
        // Four columns to a pass, and a block of rows that stays in the cache. The terms are added in the same order.
        let along: Vec<f64> = along.iter().copied().collect();
        let ((fours, rest), (by_four, by_rest)) = (self.x.as_chunks::<4>(), along.as_chunks::<4>());
        for (start, block) in (0..).step_by(BLOCK).zip(shares.chunks_mut(BLOCK)) {
            for (columns, by) in fours.iter().zip(by_four) {
                let [a, b, c, d] = columns.each_ref().map(|column| &column[start..][..block.len()]);
                for (row, share) in block.iter_mut().enumerate() {
                    *share = *share + by[0] * a[row] + by[1] * b[row] + by[2] * c[row] + by[3] * d[row];
                }
            }
            rest.iter().zip(by_rest).for_each(|(column, &by)| add_multiple(block, by, &column[start..]));
        }
        shares
    }

    /// The F test that these kept regressors all have no effect.
    pub fn test(&self, kept: Range<usize>) -> Option<JointTest> {
        wald(&self.coefficients[kept.clone()], self.covariance.get(kept.clone(), kept), self.freedom)
    }
}

/// By Carter, Schnepel and Steigerwald's effective number of clusters.
fn has_many_clusters(leverages: &[f64]) -> bool {
    (sum(leverages) / norm(leverages)).powi(2) >= FEW_CLUSTERS
}

impl Design {
    pub fn of(sample: &Sample, request: &Request, effects: Option<Effects>) -> Result<Design, Refusal> {
        let weights = request.weight_field.as_ref().map(|name| sample.column(name)).transpose()?;
        let roots: Option<Vec<f64>> = weights.map(|weights| weights.iter().map(|weight| weight.sqrt()).collect());
        let absorber = effects.map(|effects| Absorber::new(sample, request, effects, roots.clone()));
        Ok(Design { absorber, errors: Errors::of(sample, request)?, roots, asked: request.std_errors })
    }

    fn weighted(&self, column: &[f64]) -> Vec<f64> {
        let times = |roots: &Vec<f64>| column.iter().zip(roots).map(|(value, root)| value * root).collect();
        self.roots.as_ref().map_or_else(|| column.to_vec(), times)
    }

    /// Weighted, and without the effects.
    pub fn within(&self, column: &[f64]) -> Vec<f64> {
        match (&self.absorber, &self.roots) {
            (Some(absorber), None) => absorber.residual(column),
            (Some(absorber), Some(_)) => absorber.residual(&self.weighted(column)),
            (None, _) => self.weighted(column),
        }
    }

    fn size(&self, column: &[f64]) -> f64 {
        if self.roots.is_some() { norm(&self.weighted(column)) } else { norm(column) }
    }

    pub fn fit(&self, outcome: &[f64], regressors: &[&[f64]]) -> Result<Regression<'_>, Refusal> {
        self.fit_through(outcome, regressors, |_| None)
    }

    /// `stand_in` gives a regressor's first-stage fit, if it has one. The residuals still come from the regressor itself.
    pub fn fit_through(
        &self,
        outcome: &[f64],
        regressors: &[&[f64]],
        stand_in: impl Fn(usize) -> Option<Vec<f64>>,
    ) -> Result<Regression<'_>, Refusal> {
        let (y, mut own): (Vec<f64>, Vec<Vec<f64>>) =
            rayon::join(|| self.within(outcome), || regressors.par_iter().map(|column| self.within(column)).collect());
        let mut fitted: Vec<Option<Vec<f64>>> = (0..own.len()).map(stand_in).collect();
        let x: Vec<&[f64]> = own.iter().zip(&fitted).map(|(own, fitted)| &fitted.as_ref().unwrap_or(own)[..]).collect();
        let (n, total, size) = (y.len(), self.variation(&y), self.size(outcome));
        if total.sqrt() <= VANISHED * size {
            return Err(message!(
                "constant_outcome",
                "结果变量（扣除固定效应后）没有任何变化，没有可解释的内容。请换一个结果变量。",
                "The outcome does not vary, once any fixed effects are removed, so there is nothing to explain. Choose another."
            ));
        }
        let (mut kept, absorbed): (Vec<usize>, Vec<usize>) =
            (0..x.len()).into_par_iter().partition(|&j| norm(x[j]) > VANISHED * self.size(regressors[j]));
        if n <= kept.len() + self.absorbed() {
            return Err(message!(
                "too_few_rows",
                "行数不多于参数个数，无法估计误差。请增加数据或减少变量。",
                "There are no more rows than parameters, so no error can be estimated. Add data, or use fewer metrics."
            ));
        }
        let reduced = Reduced::new(&kept.iter().map(|&j| x[j]).collect::<Vec<_>>(), &y);
        let collinear: Vec<usize> = reduced.dependent.iter().map(|&at| kept[at]).collect();
        kept.retain(|j| !collinear.contains(j));
        let (coefficients, bread) = (reduced.coefficients(), reduced.bread());

        let mut residuals = y;
        for (&j, coefficient) in kept.iter().zip(&coefficients) {
            add_multiple(&mut residuals, -coefficient, &own[j]);
        }
        let x: Vec<Vec<f64>> =
            kept.iter().map(|&j| fitted[j].take().unwrap_or_else(|| std::mem::take(&mut own[j]))).collect();
        let unexplained = dot(&residuals, &residuals);
        let rounding = (ROUNDING * size).powi(2);
        let is_exact = unexplained <= rounding;
        let (covariance, freedom) = self.covariance(&x, &residuals, &bread);
        // Where robust errors cancel, what is left of them is rounding, and would make any estimate look certain.
        let has_error: Vec<bool> = (0..kept.len())
            .map(|j| !is_exact && covariance[(j, j)] / bread[(j, j)] > rounding.max(1e-20 * unexplained) / n as f64)
            .collect();
        let covariance =
            Mat::from_fn(kept.len(), kept.len(), |i, j| covariance[(i, j)] * f64::from(has_error[i] && has_error[j]));
        if !coefficients.iter().all(|value| value.is_finite()) || !covariance.is_all_finite() {
            return Err(overflow());
        }
        let (design, freedom, r_squared) = (self, Some(freedom), 1.0 - unexplained / total);
        Ok(Regression {
            design,
            kept,
            absorbed,
            collinear,
            x,
            bread,
            coefficients,
            covariance,
            residuals,
            freedom,
            r_squared,
            is_exact,
        })
    }

    /// The sum of squares that the regressors are to explain: about the mean, unless effects have taken that out.
    fn variation(&self, y: &[f64]) -> f64 {
        if self.absorber.is_some() {
            return dot(y, y);
        }
        let ones = self.weighted(&vec![1.0; y.len()]);
        let centred = less(y, dot(y, &ones) / dot(&ones, &ones), &ones);
        dot(&centred, &centred)
    }

    /// How many parameters the fixed effects stand for.
    pub fn absorbed(&self) -> usize {
        self.absorber.as_ref().map_or(0, |absorber| absorber.absorbed)
    }

    /// With the degrees of freedom of its tests.
    fn covariance(&self, x: &[Vec<f64>], residuals: &[f64], bread: &Mat<f64>) -> (Mat<f64>, usize) {
        let n = residuals.len();
        let freedom = n - x.len() - self.absorbed();
        let sandwich =
            |count: usize, scores: Vec<Vec<f64>>| cross_products((from_columns(count, &scores) * bread).as_ref());
        match &self.errors {
            Errors::Classical => (bread * (dot(residuals, residuals) / freedom as f64), freedom),
            Errors::Hc1 => {
                let scores = x.iter().map(|column| column.iter().zip(residuals).map(|(x, e)| x * e).collect());
                (sandwich(n, scores.collect()) * (n as f64 / freedom as f64), freedom)
            }
            Errors::Clustered(clusters) => {
                let count = clusters.count;
                let counted = x.len() + self.absorber.as_ref().map_or(0, |absorber| absorber.outside(&clusters.of_row));
                let factor = count as f64 / (count - 1) as f64 * (n - 1) as f64 / (n - counted) as f64;
                let scores = x.par_iter().map(|column| clusters.products(column, residuals));
                (sandwich(count, scores.collect()) * factor, count - 1)
            }
        }
    }
}
