//! The median of several trends, with intervals from its own backtest errors.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::backtest::{Backtest, Trial};
use super::models::{DRIFT, HOLT, THETA};
use super::seasons::last_alike;
use super::{Forecast, Model, Task};
use crate::describe::{mean, quantile};
use crate::{Fit, Refusal, Request, Sample};

/// One backtest error at the least, for the interval.
const FEWEST: usize = 5;
/// On fewer values, Holt's method fits the noise.
const FEWEST_FOR_HOLT: usize = 10;

pub fn auto(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let task = Task::new(sample, request, FEWEST)?;
    let stays_positive = |series: &[f64]| !sample.is_a_change && series.iter().all(|value| *value > 0.0);
    let blend = |series: &[f64], steps| blend(series, stays_positive(series), steps);
    let intervals = |earlier: &Backtest, series: &[f64], points: &[f64]| {
        intervals(earlier, series, stays_positive(series), task.seasons, points)
    };
    let (mut forecast, untested) = task.adjusted(&Model { fewest: 3, forecast: &blend })?;
    // At each origin the interval knows only the errors seen by then, so that its coverage is honest.
    let mut backtest = Backtest(Vec::new());
    for (known, mut earlier) in untested.0 {
        earlier.intervals = intervals(&backtest, &task.series[..known], &earlier.points);
        backtest.0.push((known, earlier));
    }
    forecast.intervals = intervals(&backtest, task.series, &forecast.points);
    Ok(task.report(&forecast, &backtest))
}

/// Unlike a mean, the median does not follow one model that runs away.
fn blend(series: &[f64], is_positive: bool, steps: usize) -> Result<Forecast, Refusal> {
    let last = series[series.len() - 1];
    let usual_change = quantile(&series.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>(), 0.5);
    let mut paths = vec![(1..=steps).map(|step| last + step as f64 * usual_change).collect::<Vec<_>>()];
    for model in [&DRIFT, &THETA].into_iter().chain((series.len() >= FEWEST_FOR_HOLT).then_some(&HOLT)) {
        paths.push((model.forecast)(series, steps)?.points);
    }
    let point = |step: usize| {
        let median = quantile(&paths.iter().map(|path| path[step]).collect::<Vec<_>>(), 0.5);
        // What has always been positive falls at a steady rate, and so never reaches zero.
        if is_positive && median < last { last * (median / last - 1.0).exp() } else { median }
    };
    Ok(Forecast { points: (0..steps).map(point).collect(), ..Forecast::default() })
}

/// A positive series errs in proportion to its level. Errors are pooled over steps as those of a trend that may bend.
fn intervals(
    earlier: &Backtest,
    series: &[f64],
    is_positive: bool,
    seasons: usize,
    points: &[f64],
) -> Option<Vec<(f64, f64)>> {
    let size = |level: f64, step: usize| (step as f64).powf(0.75) * if is_positive { level } else { 1.0 };
    let squared = |trial: Trial| {
        let level = (last_alike(series, trial.known, trial.step, seasons) + trial.actual(series)) / 2.0;
        ((trial.point - trial.actual(series)) / size(level, trial.step)).powi(2)
    };
    let spread = mean(&earlier.trials(series.len()).map(squared).collect::<Vec<_>>()).sqrt();
    // Forecasts from neighbouring origins share their outcomes, so there are fewer errors than there seem.
    let law = StudentsT::new(0.0, 1.0, (earlier.0.len() as f64 / 2.0).max(1.0)).ok().filter(|_| spread.is_finite())?;
    let reach = law.inverse_cdf(0.975) * spread;
    let interval = |(point, step): (&f64, usize)| {
        let half = reach * size(point.max(last_alike(series, series.len(), step, seasons)), step);
        (if is_positive { (point - half).max(0.0) } else { point - half }, point + half)
    };
    Some(points.iter().zip(1..).map(interval).collect())
}
