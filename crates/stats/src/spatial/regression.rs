//! Spatial lag, error and Durbin models, by maximum likelihood.

use serde_json::json;

use super::Weights;
use super::determinant::{Factors, Jet, Pattern};
use crate::algebra::{Matrix, less};
use crate::describe::{dot, varies};
use crate::inference::{Estimate, estimates_table, overflow};
use crate::least_squares::{independent, solve, unexplained};
use crate::regression::{INTERCEPT, collinear, no_regressor, report_coefficients};
use crate::result::{said, words};
use crate::{Cell, Figure, Fit, Refusal, Request, Sample, message};

/// The parameter is sought inside (-1, 1), and no nearer its ends than this.
const BOUND: f64 = 0.999_999;

struct Model<'a> {
    y: &'a [f64],
    names: Vec<String>,
    x: Vec<Vec<f64>>,
    weights: Weights,
    pattern: Pattern,
    fit: Fit,
}

fn lag_name(name: &str) -> String {
    format!("W_{name}")
}

impl<'a> Model<'a> {
    fn new(sample: &'a Sample, request: &Request, with_lags: bool) -> Result<Model<'a>, Refusal> {
        let (y, weights, features, mut fit) =
            (sample.target(request)?, Weights::of(sample)?, &request.feature_metrics, Fit::default());
        let own = features.iter().cloned().zip(sample.columns_named(features)?.into_iter().map(<[f64]>::to_vec));
        let lagged = own.clone().filter(|_| with_lags).map(|(name, values)| (lag_name(&name), weights.lag(&values)));
        let (mut names, mut x): (Vec<String>, Vec<Vec<f64>>) =
            [(INTERCEPT.to_owned(), vec![1.0; y.len()])].into_iter().chain(own).chain(lagged).unzip();
        for dependent in independent(&x).1.into_iter().rev() {
            fit.warnings.insert(0, collinear(&names.remove(dependent)));
            x.remove(dependent);
        }
        let left = unexplained(&independent(&[&x[..], &[weights.lag(y)]].concat()).0, y);
        if x.len() == 1 {
            return Err(no_regressor());
        } else if !varies(y) || dot(&left, &left) <= 1e-22 * dot(y, y) {
            return Err(message!(
                "exact_fit",
                "结果变量是常数或已被完全拟合，似然函数没有最大值。",
                "The outcome is constant or fitted exactly, so the likelihood has no maximum."
            ));
        }
        let pattern = Pattern::new(y.len(), weights.entries().map(|(row, column, _)| (row, column)))?;
        Ok(Model { y, names, x, weights, pattern, fit })
    }

    /// I - rho W, with its derivatives in rho.
    fn factors(&self, rho: f64) -> Factors<'_> {
        let links = self.weights.entries().map(|(row, column, weight)| (row, column, Jet(-rho * weight, -weight, 0.0)));
        self.pattern.factor((0..self.y.len()).map(|row| (row, row, Jet(1.0, 0.0, 0.0))).chain(links))
    }

    /// The parameter and the log likelihood, given the sum of squared errors as a function of the parameter.
    fn maximise(&self, squares: impl Fn(f64) -> Result<Jet, Refusal>) -> Result<(f64, f64), Refusal> {
        let (n, mut rho, mut range) = (self.y.len() as f64, 0.0, (-BOUND, BOUND));
        for _ in 0..100 {
            let likelihood = self.factors(rho).log_determinant()
                + Jet(-n / 2.0, 0.0, 0.0)
                    * (squares(rho)?.ln() + Jet((std::f64::consts::TAU / n).ln() + 1.0, 0.0, 0.0));
            if likelihood.1 > 0.0 {
                range.0 = rho
            } else {
                range.1 = rho
            }
            let step = -likelihood.1 / likelihood.2;
            // Rounding in the slope can keep the step long, though the slope changes sign right here.
            let is_closed = range.1 - range.0 < 1e-9;
            let is_enclosed = is_closed && -BOUND < range.0 && range.1 < BOUND;
            if likelihood.2 < 0.0 && (step.abs() < 1e-10 || is_enclosed) {
                return Ok((rho, likelihood.0));
            } else if is_closed {
                break;
            }
            rho = if likelihood.2 < 0.0 && range.0 < rho + step && rho + step < range.1 {
                rho + step
            } else {
                (range.0 + range.1) / 2.0
            };
        }
        Err(message!(
            "not_converged",
            "似然函数在 -1 到 1 之间没有最大值。请检查邻居关系，或给模型加上趋势变量。",
            "The likelihood has no maximum between -1 and 1. Check the neighbours, or add a metric for the trend across the map."
        ))
    }

    /// With M = W inv(I - rho W): tr(M), tr(MM) and tr(M'M).
    fn traces(&self, rho: f64) -> Result<[f64; 3], Refusal> {
        // The last is the slope of ln|A'A + t W'W| at t = 0, where A = I - rho W.
        let terms = |row: usize| {
            let list = &self.weights.0[row];
            list.iter()
                .map(|&column| (column, -rho / list.len() as f64, 1.0 / list.len() as f64))
                .chain([(row, 1.0, 0.0)])
        };
        let products = || {
            (0..self.y.len()).flat_map(|row| {
                terms(row).flat_map(move |a| terms(row).map(move |b| (a.0, b.0, Jet(a.1 * b.1, a.2 * b.2, 0.0))))
            })
        };
        let squared = Pattern::new(self.y.len(), products().map(|(row, column, _)| (row, column)))?
            .factor(products())
            .log_determinant();
        let plain = self.factors(rho).log_determinant();
        Ok([-plain.1, -plain.2, squared.1])
    }

    fn report(
        mut self,
        coefficients: &[f64],
        covariance: &Matrix,
        (name, parameter): (&str, Estimate),
        likelihood: f64,
    ) -> Fit {
        let estimates = self
            .names
            .iter()
            .enumerate()
            .map(|(j, name)| (name.as_str(), Estimate::new(coefficients[j], covariance[(j, j)], None)));
        let fit = &mut self.fit;
        report_coefficients(estimates.collect(), fit);
        fit.figure(name, parameter.estimate);
        fit.set("dependence", parameter);
        fit.figures.extend(parameter.figures(None, "dependence"));
        fit.figure("log_likelihood", likelihood);
        fit.tables.push(estimates_table(
            words("空间依赖", "Spatial dependence"),
            words("参数", "Parameter"),
            [(said(name, name), parameter)],
        ));
        self.fit
    }
}

/// The coefficients, inv(X'X) and the residuals.
type Regressed = (Vec<f64>, Matrix, Vec<f64>);

fn regress(x: &[Vec<f64>], y: &[f64]) -> Result<Regressed, Refusal> {
    let (coefficients, bread) = solve(&x.iter().map(Vec::as_slice).collect::<Vec<_>>(), y).map_err(|_| overflow())?;
    let residuals =
        x.iter().zip(&coefficients).fold(y.to_vec(), |left, (column, &coefficient)| less(&left, coefficient, column));
    Ok((coefficients, bread, residuals))
}

pub fn spatial_lag(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    with_lagged_outcome(Model::new(sample, request, false)?, &request.feature_metrics)
}

pub fn spatial_durbin(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    with_lagged_outcome(Model::new(sample, request, true)?, &request.feature_metrics)
}

fn with_lagged_outcome(model: Model, features: &[String]) -> Result<Fit, Refusal> {
    let (lagged, n, k) = (model.weights.lag(model.y), model.y.len() as f64, model.x.len());
    let (own, of_lag) = (regress(&model.x, model.y)?.2, regress(&model.x, &lagged)?.2);
    let (rho, likelihood) = model.maximise(|rho| {
        let left = less(&own, rho, &of_lag);
        Ok(Jet(dot(&left, &left), -2.0 * dot(&left, &of_lag), 2.0 * dot(&of_lag, &of_lag)))
    })?;
    let filtered = less(model.y, rho, &lagged);
    let ((coefficients, bread, residuals), [trace, of_square, of_product]) =
        (regress(&model.x, &filtered)?, model.traces(rho)?);
    let variance = dot(&residuals, &residuals) / n;

    // The inverse of the information matrix, by blocks.
    let (along, _, across) =
        regress(&model.x, &model.weights.lag(&model.factors(rho).solve(&less(&filtered, 1.0, &residuals))))?;
    let of_rho = 1.0 / (of_square + of_product - 2.0 * trace * trace / n + dot(&across, &across) / variance);
    let shift = |j: usize| along.get(j).map_or(1.0, |along| -along);
    let covariance = Matrix::from_fn(k + 1, k + 1, |i, j| {
        of_rho * shift(i) * shift(j) + if i < k && j < k { variance * bread[(i, j)] } else { 0.0 }
    });

    let mut impacts = Vec::new();
    for name in features {
        let [Some(own), lag] =
            [name.clone(), lag_name(name)].map(|wanted| model.names.iter().position(|name| *name == wanted))
        else {
            continue;
        };
        let (b, c) = (coefficients[own], lag.map_or(0.0, |lag| coefficients[lag]));
        // Each is linear in the two coefficients, with these factors, and has this slope in rho.
        let direct = [1.0 + rho * trace / n, trace / n, (b * (trace + rho * of_square) + c * of_square) / n];
        let total = [1.0 / (1.0 - rho), 1.0 / (1.0 - rho), (b + c) / (1.0 - rho).powi(2)];
        let estimate = |[of_b, of_c, slope]: [f64; 3]| {
            let gradient = (0..=k).map(|j| {
                if j == own {
                    of_b
                } else if Some(j) == lag {
                    of_c
                } else {
                    slope * f64::from(j == k)
                }
            });
            Estimate::new(b * of_b + c * of_c, covariance.quadratic(&gradient.collect::<Vec<_>>()), None)
        };
        impacts.push((name, [direct, [0, 1, 2].map(|at| total[at] - direct[at]), total].map(estimate)));
    }
    let mut fit = model.report(&coefficients, &covariance, ("rho", Estimate::new(rho, of_rho, None)), likelihood);
    report_impacts(&impacts, &mut fit);
    Ok(fit)
}

/// A coefficient of a lag model is no marginal effect. These are, with errors by the delta method.
fn report_impacts(impacts: &[(&String, [Estimate; 3])], fit: &mut Fit) {
    let parts = |estimates: &[Estimate; 3]| {
        let each = ["direct", "indirect", "total"].into_iter().zip(*estimates);
        each.flat_map(|(kind, one)| [(kind.to_owned(), one.estimate), (format!("{kind}_std_error"), one.std_error)])
    };
    fit.set_map(
        "impacts",
        impacts.iter().map(|(name, estimates)| {
            (name, parts(estimates).map(|(part, value)| (part, json!(value))).collect::<serde_json::Value>())
        }),
    );
    fit.figures.extend(impacts.iter().flat_map(|(name, estimates)| {
        parts(estimates).map(|(part, value)| Figure::new(&format!("impact_{part}"), value).of_column(name))
    }));
    let rows = impacts.iter().map(|(name, estimates)| {
        [Cell::Column((*name).clone())]
            .into_iter()
            .chain(parts(estimates).map(|(_, value)| Cell::Number(value)))
            .collect()
    });
    let error = ("标准误", "Std. error");
    fit.table(
        ("效应分解", "Impacts"),
        &[
            ("变量", "Metric"),
            ("直接效应", "Direct"),
            error,
            ("间接效应", "Indirect"),
            error,
            ("总效应", "Total"),
            error,
        ],
        rows,
    );
}

pub fn spatial_error(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let model = Model::new(sample, request, false)?;
    let (lagged, n) = (model.weights.lag(model.y), model.y.len() as f64);
    let lags: Vec<Vec<f64>> = model.x.iter().map(|column| model.weights.lag(column)).collect();
    let filtered =
        |lambda: f64| model.x.iter().zip(&lags).map(|(column, lag)| less(column, lambda, lag)).collect::<Vec<_>>();
    let at = |lambda: f64| regress(&filtered(lambda), &less(model.y, lambda, &lagged));
    let (lambda, likelihood) = model.maximise(|lambda| {
        let (coefficients, bread, left) = at(lambda)?;
        // The lag of the unfiltered errors, and how the best coefficients pull against a change in lambda.
        let moved = lags
            .iter()
            .zip(&coefficients)
            .fold(lagged.clone(), |rest, (lag, &coefficient)| less(&rest, coefficient, lag));
        let x = filtered(lambda);
        let pull: Vec<f64> = x.iter().zip(&lags).map(|(x, lag)| dot(x, &moved) + dot(lag, &left)).collect();
        Ok(Jet(dot(&left, &left), -2.0 * dot(&left, &moved), 2.0 * (dot(&moved, &moved) - bread.quadratic(&pull))))
    })?;
    let ((coefficients, bread, residuals), [trace, of_square, of_product]) = (at(lambda)?, model.traces(lambda)?);
    let parameter = Estimate::new(lambda, 1.0 / (of_square + of_product - 2.0 * trace * trace / n), None);
    Ok(model.report(&coefficients, &bread.scaled(dot(&residuals, &residuals) / n), ("lambda", parameter), likelihood))
}
