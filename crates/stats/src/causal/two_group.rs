//! One treated group, one start: two-way fixed effects on treatment dummies.

use std::collections::{BTreeSet, HashMap};

use faer::Mat;

use super::{report_effect, report_event_times, report_pre_trend, supports_joint_test};
use crate::effects::drop_singletons;
use crate::inference::{Estimate, wald};
use crate::least_squares::{Regression, regress};
use crate::regression::warn_of_few_clusters;
use crate::{Effects, Fit, Refusal, Request, Sample, Selection, StdErrors, message, required};

/// For each row, whether its entity is ever treated.
fn treated_rows(sample: &Sample, field: &str, start: Option<i64>) -> Result<Vec<bool>, Refusal> {
    let flags = sample.column(field)?;
    if let Some(other) = flags.iter().find(|&&flag| flag != 0.0 && flag != 1.0) {
        return Err(message!(
            "treatment_not_binary",
            "{field} 应当只有 0 和 1，却有 {other}。若它是各自开始实施的年份，请改用 cohort_field={field}。",
            "{field} must hold only 0 and 1, but holds {other}. If it is the year that each entity started, give it as cohort_field={field}."
        ));
    }
    let ever: BTreeSet<usize> =
        (0..sample.len()).filter(|&row| flags[row] == 1.0).map(|row| sample.entity[row]).collect();
    let treated: Vec<bool> = sample.entity.iter().map(|entity| ever.contains(entity)).collect();
    let marks_group = (0..sample.len()).all(|row| treated[row] == (flags[row] == 1.0));
    let switches_at =
        |start: i64| (0..sample.len()).all(|row| (treated[row] && sample.period[row] >= start) == (flags[row] == 1.0));
    if !marks_group && start.is_some_and(|start| !switches_at(start)) {
        return Err(message!(
            "several_starts",
            "{field} 并非都在 policy_time 从 0 变为 1。请核对 policy_time；若分批实施，请用 staggered_did 和 cohort_field。",
            "{field} does not always switch from 0 to 1 at policy_time. Check policy_time; for several starts, use staggered_did with a cohort_field."
        ));
    }
    Ok(treated)
}

pub fn two_group_rows(selection: &mut Selection, request: &Request) -> Result<(), Refusal> {
    drop_singletons(selection, Effects::TwoWay);
    let sample = &selection.sample;
    let Some(field) = &request.treatment_field else { return Ok(()) };
    let treated = treated_rows(sample, field, request.policy_time)?;
    let rows_of = |group: bool| (0..sample.len()).filter(|&row| treated[row] == group).collect::<Vec<_>>();
    let [periods, other_periods] =
        [true, false].map(|group| rows_of(group).iter().map(|&row| sample.period[row]).collect::<BTreeSet<_>>());
    // Only a period in which both groups are seen compares them.
    let shared: Vec<i64> = periods.intersection(&other_periods).copied().collect();
    let start = request.policy_time.filter(|_| !shared.is_empty());
    let before = start.map(|start| shared.partition_point(|&period| period < start));
    let spans_start = start.filter(|_| before.is_some_and(|before| 0 < before && before < shared.len()));
    let count = |group: bool| {
        let mut sides: HashMap<usize, [bool; 2]> = HashMap::new();
        for row in rows_of(group) {
            let after = spans_start.is_some_and(|start| sample.period[row] >= start);
            sides.entry(sample.entity[row]).or_default()[usize::from(after)] = true;
        }
        // An entity seen on one side of the start says nothing about the change.
        sides.values().filter(|[before, after]| spans_start.is_none() || *before && *after).count()
    };
    let mut counts = vec![("treated_count", count(true)), ("control_count", count(false))];
    if let Some(start) = request.policy_time {
        let periods = if shared.is_empty() { sample.periods() } else { shared };
        let before = periods.partition_point(|&period| period < start);
        counts.extend([("pre_period_count", before), ("post_period_count", periods.len() - before)]);
    }
    selection.counts = counts;
    Ok(())
}

struct Design<'a> {
    sample: &'a Sample,
    outcome: &'a [f64],
    treated: Vec<bool>,
    start: i64,
    errors: StdErrors,
}

impl<'a> Design<'a> {
    fn new(sample: &'a Sample, request: &Request) -> Result<Design<'a>, Refusal> {
        let start = *required(&request.policy_time, "policy_time")?;
        let treated = treated_rows(sample, required(&request.treatment_field, "treatment_field")?, Some(start))?;
        let outcome = sample.column(required(&request.target_metric, "target_metric")?)?;
        Ok(Design { sample, outcome, treated, start, errors: request.std_errors.unwrap_or(StdErrors::Cluster) })
    }

    fn treated_count(&self) -> usize {
        let rows = (0..self.sample.len()).filter(|&row| self.treated[row]);
        rows.map(|row| self.sample.entity[row]).collect::<BTreeSet<_>>().len()
    }

    /// 1 for the treated group's rows in the periods that `applies` picks.
    fn dummy(&self, applies: impl Fn(i64) -> bool) -> Vec<f64> {
        self.treated
            .iter()
            .zip(&self.sample.period)
            .map(|(&treated, &period)| f64::from(treated && applies(period)))
            .collect()
    }

    fn regress(&self, dummies: &[Vec<f64>], fit: &mut Fit) -> Result<Regression, Refusal> {
        let design: Vec<&[f64]> = dummies.iter().map(Vec::as_slice).collect();
        let model = regress(self.sample, self.outcome, &design, Some(Effects::TwoWay), self.errors)?;
        if model.kept.len() < dummies.len() || dummies.is_empty() {
            return Err(message!(
                "not_identified",
                "效应无法识别：处理组和对照组必须在实施前一期以及所比较的每一期都有数据。",
                "The effect is not identified. Both groups must be observed in the period before the policy and in each period compared."
            ));
        }
        if self.treated_count() == 1 {
            fit.warnings.push(message!(
                "one_treated",
                "处理组只有一个主体，标准误、置信区间和 p 值都不可信（通常严重偏小）。",
                "With one treated entity the standard error, interval and p-value are invalid, and usually far too small."
            ));
        }
        warn_of_few_clusters(self.sample, self.errors, fit);
        Ok(model)
    }
}

pub fn did(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let (design, mut fit) = (Design::new(sample, request)?, Fit::default());
    let model = design.regress(&[design.dummy(|period| period >= design.start)], &mut fit)?;
    report_effect(model.estimate(0), request.target_scale, &mut fit);
    Ok(fit)
}

pub fn event_study(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let (design, mut fit) = (Design::new(sample, request)?, Fit::default());
    let periods = sample.periods();
    let first = periods.partition_point(|&period| period < design.start) as i64;
    let each = periods
        .iter()
        .zip(-first..)
        .filter(|&(_, time)| time != -1)
        .map(|(&own, time)| (time, design.dummy(|period| period == own)));
    let (times, dummies): (Vec<i64>, Vec<Vec<f64>>) = each.filter(|(_, dummy)| dummy.contains(&1.0)).unzip();
    let model = design.regress(&dummies, &mut fit)?;

    let leads = times.partition_point(|&time| time < 0);
    let lags = leads..times.len();
    if lags.is_empty() {
        return Err(message!(
            "no_post_period",
            "处理组在实施后没有数据。",
            "The treated group has no data after the policy starts."
        ));
    }
    let count = lags.len() as f64;
    let variance: f64 =
        lags.clone().flat_map(|i| lags.clone().map(move |j| (i, j))).map(|at| model.covariance[at]).sum();
    let mean = model.coefficients[leads..].iter().sum::<f64>() / count;
    report_effect(Estimate::new(mean, variance / (count * count), Some(model.freedom)), request.target_scale, &mut fit);
    report_event_times(
        &times.iter().enumerate().map(|(n, &time)| (time, model.estimate(n))).collect::<Vec<_>>(),
        &mut fit,
    );
    let of_leads = Mat::from_fn(leads, leads, |i, j| model.covariance[(i, j)]);
    let test = wald(&model.coefficients[..leads], &of_leads, Some(model.freedom));
    report_pre_trend(test, supports_joint_test(design.treated_count(), leads), &mut fit);
    Ok(fit)
}
