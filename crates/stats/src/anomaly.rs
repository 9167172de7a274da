//! Anomaly detection: a score for each entity, which is flagged beyond a threshold.

use rayon::prelude::*;
use serde_json::Number;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::describe::{Points, centred, count_varying, descending, mean, quantile, varying};
use crate::matrix::{columns_of, from_columns};
use crate::reduced::Reduced;
use crate::result::said;
use crate::{Cell, ChartKind, Figure, Fit, Refusal, Request, Rows, Sample, Scope, Selection, Series, message};

pub const ROWS: Rows = Rows::new(|_| Scope::CrossSection, &["varying_metric_count", "rows_per_metric"], narrow);
/// The standard deviation of a normal distribution, in its median absolute deviations.
const NORMAL_SPREAD: f64 = 1.482_602_218_505_602;
const SHOWN: usize = 30;

fn narrow(selection: &mut Selection, request: &Request) -> Result<(), Refusal> {
    if let Some(count) = count_varying(&selection.sample, request.metrics()) {
        selection.counts =
            vec![("varying_metric_count", count), ("rows_per_metric", selection.sample.len() / count.max(1))];
    }
    // Either field names the metrics.
    selection
        .supplied
        .extend(["target_metric", "feature_metrics"].into_iter().filter(|_| features(request).next().is_some()));
    match request.threshold {
        Some(threshold) if threshold <= 0.0 => {
            Err(message!("threshold", "threshold 必须大于 0。", "threshold must be above 0."))
        }
        _ => Ok(()),
    }
}

fn features(request: &Request) -> impl Iterator<Item = &String> {
    request.target_metric.iter().chain(&request.feature_metrics)
}

fn only_metric<'a>(sample: &'a Sample, request: &Request) -> Result<&'a [f64], Refusal> {
    match features(request).next().filter(|first| features(request).all(|name| name == *first)) {
        Some(name) => sample.column(name),
        None => Err(message!(
            "one_metric",
            "此方法只看一项指标。请只给一项，或改用 mahalanobis 或 lof。",
            "This method looks at one metric. Give only one, or use mahalanobis or lof."
        )),
    }
}

fn zero_spread() -> Refusal {
    message!(
        "zero_spread",
        "大多数主体的数值相同，离散程度为 0，无法判断什么算异常。",
        "Most entities have the same value, so the spread is 0 and nothing can be measured against it."
    )
}

pub fn robust_z(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let values = only_metric(sample, request)?;
    let mut fit = Fit::default();
    let median = quantile(values, 0.5);
    let deviation = Some(quantile(&values.iter().map(|value| (value - median).abs()).collect::<Vec<_>>(), 0.5))
        .filter(|mad| *mad > 0.0)
        .ok_or_else(zero_spread)?;
    fit.figure("median", median);
    fit.figure("mad", deviation);
    let scores = values.iter().map(|value| (value - median) / (NORMAL_SPREAD * deviation)).collect();
    Ok(report(sample, scores, request.threshold.unwrap_or(3.5), fit))
}

pub fn iqr(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let values = only_metric(sample, request)?;
    let mut fit = Fit::default();
    let (lower, upper) = Some((quantile(values, 0.25), quantile(values, 0.75)))
        .filter(|(lower, upper)| upper > lower)
        .ok_or_else(zero_spread)?;
    fit.figure("lower_quartile", lower);
    fit.figure("upper_quartile", upper);
    let scores = values.iter().map(|value| (value - value.clamp(lower, upper)) / (upper - lower)).collect();
    Ok(report(sample, scores, request.threshold.unwrap_or(1.5), fit))
}

pub fn mahalanobis(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let mut fit = Fit::default();
    let n = sample.len() as f64;
    let columns = varying(sample, features(request), &mut fit)?;
    let centred: Vec<Vec<f64>> = columns.iter().map(|(_, values)| centred(values)).collect();
    let reduced = Reduced::of_regressors(&centred);
    if let Some(name) = reduced.dependent.first().map(|&at| columns[at].0) {
        return Err(message!(
            "collinear",
            "{name} 可由其他指标完全确定，距离没有定义。请去掉它。",
            "{name} is determined by the other metrics, so the distance is undefined. Leave it out."
        ));
    }
    let threshold = request
        .threshold
        .unwrap_or_else(|| ChiSquared::new(columns.len() as f64).map_or(f64::NAN, |law| law.inverse_cdf(0.975)));
    if (n - 1.0).powi(2) / n <= threshold {
        return Err(message!(
            "unreachable_threshold",
            "只有 {n} 个主体时，任何距离都不可能超过阈值 {threshold:.2}。请增加主体或减少指标。",
            "With {n} entities no distance can pass the threshold of {threshold:.2}. Add entities, or use fewer metrics."
        ));
    }
    // Each row of X inv(R) is an entity, on axes that are uncorrelated and of one length.
    let mut points = from_columns(sample.len(), &centred);
    reduced.upper().transpose().solve_lower_triangular_in_place(points.as_mut().transpose_mut());
    let mut scores = vec![0.0; sample.len()];
    for axis in columns_of(&points) {
        scores.iter_mut().zip(axis).for_each(|(score, along)| *score += (n - 1.0) * along * along);
    }
    Ok(report(sample, scores, threshold, fit))
}

pub fn lof(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let mut fit = Fit::default();
    let most = sample.len().saturating_sub(2);
    let points = Points::standardised(&varying(sample, features(request), &mut fit)?);
    let count = request.neighbor_count.unwrap_or(20.min(most / 2 + 1));
    if !(1..=most).contains(&count) {
        return Err(message!(
            "neighbor_count",
            "neighbor_count 必须在 1 到 {most} 之间，即至少比主体数少 2。",
            "neighbor_count must be from 1 to {most}, which is 2 fewer than the entities."
        ));
    }
    let nearest: Vec<Vec<(f64, usize)>> =
        (0..points.len()).into_par_iter().map(|row| points.nearest(row, count)).collect();
    let reach = |near: &Vec<(f64, usize)>| {
        mean(&near.iter().map(|&(distance, other)| distance.max(nearest[other][count - 1].0)).collect::<Vec<_>>())
    };
    let densities: Vec<f64> = nearest.iter().map(|near| 1.0 / (reach(near) + 1e-10)).collect();
    if nearest.iter().any(|near| near[count - 1].0 == 0.0) {
        fit.warnings.push(message!(
            "duplicate_rows",
            "完全相同的主体多于 neighbor_count，靠近它们的主体得分会被极度夸大。",
            "More entities are identical than neighbor_count, so those near them get hugely inflated scores."
        ));
    }
    fit.count("neighbor_count", count);
    let score = |(near, own): (&Vec<(f64, usize)>, &f64)| {
        near.iter().map(|&(_, other)| densities[other]).sum::<f64>() / count as f64 / own
    };
    Ok(report(sample, nearest.iter().zip(&densities).map(score).collect(), request.threshold.unwrap_or(1.5), fit))
}

fn report(sample: &Sample, scores: Vec<f64>, threshold: f64, mut fit: Fit) -> Fit {
    let order = descending(&scores.iter().map(|score| score.abs()).collect::<Vec<_>>());
    let code = |row: usize| sample.code(sample.entity[row]);
    let is_flagged = |row: usize| scores[row].abs() > threshold;
    let mut flagged: Vec<String> = order.iter().filter(|&&row| is_flagged(row)).map(|&row| code(row)).collect();
    flagged.sort();
    fit.figure("threshold", threshold);
    fit.count("flagged_count", flagged.len());
    fit.set_by_entity("scores", order.iter().map(|&row| (sample.entity[row], Number::from_f64(scores[row]))));

    let shown = sample.shown(&order, flagged.len().clamp(5, SHOWN));
    let row = |&row: &usize| {
        let opening = [
            Cell::Entity(sample.entity[row]),
            Cell::Number(scores[row]),
            if is_flagged(row) { said("是", "yes") } else { said("否", "no") },
        ];
        opening.into_iter().chain(sample.columns.iter().map(|(_, values)| Cell::Number(values[row]))).collect()
    };
    let title = ("偏离最大者", "The furthest out");
    fit.table(title, &[("名称", "Name"), ("得分", "Score"), ("是否异常", "Flagged")], shown.iter().map(row));
    fit.tables[0].columns.extend(sample.columns.iter().map(|(name, _)| Cell::Column(name.clone())));
    for &row in &shown {
        let levels = sample.columns.iter().map(|(name, values)| Figure::new("level", values[row]).of_column(name));
        fit.figures.extend(
            levels.chain([Figure::new("score", scores[row])]).map(|figure| figure.of_entity(sample.entity[row])),
        );
    }
    fit.chart(
        title,
        ChartKind::Bar,
        [Series::new(said("得分", "Score"), shown.iter().map(|&row| (Cell::Entity(sample.entity[row]), scores[row])))],
    );
    fit.set("flagged", flagged);
    fit
}
