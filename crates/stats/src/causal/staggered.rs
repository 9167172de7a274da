//! Several starts: Callaway and Sant'Anna's cohort-period effects, against those never treated.

use std::collections::{BTreeMap, HashMap};

use faer::Mat;

use super::{report_effect, report_event_times, report_pre_trend, supports_joint_test};
use crate::inference::{Estimate, estimates_table, overflow, wald};
use crate::result::words;
use crate::sample::{groups, sizes};
use crate::{Aggregation, Cell, Fit, Refusal, Request, Sample, Selection, message, required};

/// For each entity, the position among `periods` of its first treated one, if the data reaches it.
fn starts(sample: &Sample, field: &str, periods: &[i64]) -> Result<HashMap<usize, Option<usize>>, Refusal> {
    let mut written: HashMap<usize, f64> = HashMap::new();
    for (&entity, &cohort) in sample.entity.iter().zip(sample.column(field)?) {
        if *written.entry(entity).or_insert(cohort) != cohort || cohort.fract() != 0.0 {
            return Err(message!(
                "not_a_cohort",
                "{field} 应当是每个主体开始实施的年份（从未实施填 0），且各期相同。",
                "{field} must hold the period in which an entity was first treated, or 0 for never, and be the same in all of its rows."
            ));
        }
    }
    if written.values().any(|&cohort| cohort == 1.0) && periods.first().is_some_and(|&first| first > 1) {
        return Err(message!(
            "flag_as_cohort",
            "{field} 看起来是 0/1 标记，不是开始实施的年份。若同时实施，请改用 did 和 treatment_field={field}。",
            "{field} looks like a 0/1 flag, not a first treated period. For a single start, use did with treatment_field={field}."
        ));
    }
    let position = |cohort: f64| {
        Some(periods.partition_point(|&period| (period as f64) < cohort))
            .filter(|&at| cohort != 0.0 && at < periods.len())
    };
    Ok(written.into_iter().map(|(entity, cohort)| (entity, position(cohort))).collect())
}

pub fn staggered_rows(selection: &mut Selection, request: &Request) -> Result<(), Refusal> {
    let (periods, lengths) = (selection.sample.periods(), sizes(&selection.sample.entity));
    let gaps = message!(
        "unbalanced",
        "该主体缺少某些期，而此方法需要平衡面板",
        "the entity lacks some periods, and this method needs a balanced panel"
    );
    selection.keep(gaps, |sample, row| lengths[&sample.entity[row]] == periods.len());
    let Some(field) = &request.cohort_field else { return Ok(()) };
    let starts = starts(&selection.sample, field, &periods)?;
    let always = message!(
        "always_treated",
        "该主体从第一期起就已实施，没有可比较的基期",
        "the entity is treated from the first period, so it has no base period"
    );
    selection.keep(always, |sample, row| starts[&sample.entity[row]] != Some(0));

    let treated: Vec<usize> = starts.values().flatten().copied().filter(|&start| start > 0).collect();
    let (cohorts, first) = (sizes(&treated), treated.iter().copied().min());
    selection.counts = vec![
        ("treated_count", treated.len()),
        ("control_count", starts.values().filter(|start| start.is_none()).count()),
        ("pre_period_count", first.unwrap_or(0)),
        ("post_period_count", first.map_or(0, |first| periods.len() - first)),
        ("cohort_count", cohorts.len()),
        ("smallest_cohort_count", cohorts.values().copied().min().unwrap_or(0)),
    ];
    Ok(())
}

/// An effect on one cohort, or on several pooled, with each entity's influence on it.
#[derive(Clone)]
struct Effect {
    value: f64,
    influence: Vec<f64>,
}

struct CohortPeriod {
    cohort: usize,
    period: usize,
    effect: Effect,
}

/// The balanced panel, by entity.
struct Cohorts {
    outcomes: Vec<Vec<f64>>,
    start: Vec<Option<usize>>,
}

impl Cohorts {
    fn share(&self, group: Option<usize>) -> f64 {
        self.start.iter().filter(|&&start| start == group).count() as f64 / self.start.len() as f64
    }

    fn effect(&self, cohort: usize, period: usize) -> Effect {
        let base = period.min(cohort) - 1;
        let changes: Vec<f64> = self.outcomes.iter().map(|series| series[period] - series[base]).collect();
        let mut effect = Effect { value: 0.0, influence: vec![0.0; changes.len()] };
        for (group, sign) in [(Some(cohort), 1.0), (None, -1.0)] {
            let members: Vec<usize> = (0..changes.len()).filter(|&entity| self.start[entity] == group).collect();
            let (mean, share) =
                (members.iter().map(|&entity| changes[entity]).sum::<f64>() / members.len() as f64, self.share(group));
            effect.value += sign * mean;
            members.iter().for_each(|&entity| effect.influence[entity] = sign * (changes[entity] - mean) / share);
        }
        effect
    }

    /// The mean of effects, weighted by the sizes of their cohorts.
    fn pool<'a>(&self, parts: impl Iterator<Item = (usize, &'a Effect)>) -> Effect {
        let parts: Vec<(usize, f64, &Effect)> =
            parts.map(|(cohort, effect)| (cohort, self.share(Some(cohort)), effect)).collect();
        let total: f64 = parts.iter().map(|(_, share, _)| share).sum();
        let value = parts.iter().map(|(_, share, effect)| share * effect.value).sum::<f64>() / total;
        let influence = |entity: usize| {
            // The second term is there because the shares are estimates too.
            let term = |&(cohort, share, effect): &(usize, f64, &Effect)| {
                share * effect.influence[entity]
                    + f64::from(self.start[entity] == Some(cohort)) * (effect.value - value)
            };
            parts.iter().map(term).sum::<f64>() / total
        };
        Effect { value, influence: (0..self.start.len()).map(influence).collect() }
    }
}

impl Effect {
    fn covariance(&self, other: &Effect) -> f64 {
        self.influence.iter().zip(&other.influence).map(|(a, b)| a * b).sum::<f64>()
            / (self.influence.len() as f64).powi(2)
    }

    fn estimate(&self) -> Estimate {
        Estimate::new(self.value, self.covariance(self), None)
    }
}

pub fn staggered_did(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let (field, periods) = (required(&request.cohort_field, "cohort_field")?, sample.periods());
    let (starts, outcome) =
        (starts(sample, field, &periods)?, sample.column(required(&request.target_metric, "target_metric")?)?);
    let ((entity_of, entities), (period_of, _)) = (groups(&sample.entity), groups(&sample.period));
    let mut panel = Cohorts { outcomes: vec![vec![0.0; periods.len()]; entities], start: vec![None; entities] };
    for row in 0..sample.len() {
        panel.outcomes[entity_of[row]][period_of[row]] = outcome[row];
        panel.start[entity_of[row]] = starts[&sample.entity[row]];
    }
    let cohorts: BTreeMap<usize, usize> =
        sizes(&panel.start.iter().flatten().copied().collect::<Vec<_>>()).into_iter().collect();
    if cohorts.is_empty() || !panel.start.contains(&None) {
        return Err(message!(
            "no_comparison",
            "既需要实施了政策的主体，也需要从未实施的主体。",
            "Both treated and never-treated entities are needed."
        ));
    }
    let pairs = cohorts.keys().flat_map(|&cohort| (1..periods.len()).map(move |period| (cohort, period)));
    let cells: Vec<CohortPeriod> =
        pairs.map(|(cohort, period)| CohortPeriod { cohort, period, effect: panel.effect(cohort, period) }).collect();
    let spread: f64 = cells.iter().map(|cell| cell.effect.covariance(&cell.effect) + cell.effect.value.abs()).sum();
    if !spread.is_finite() {
        return Err(overflow());
    } else if spread == 0.0 {
        return Err(message!(
            "constant_outcome",
            "结果变量的变化在所有主体间完全相同，没有可估计的内容。",
            "The outcome changes alike in every entity, or not at all, so there is nothing to estimate."
        ));
    }

    let pool = |picked: &dyn Fn(&CohortPeriod) -> bool| {
        panel.pool(cells.iter().filter(|cell| picked(cell)).map(|cell| (cell.cohort, &cell.effect)))
    };
    let by_cohort: Vec<(usize, Effect)> =
        cohorts.keys().map(|&cohort| (cohort, pool(&|cell| cell.cohort == cohort && cell.period >= cohort))).collect();
    let overall = match request.aggregation {
        Aggregation::Simple => pool(&|cell| cell.period >= cell.cohort),
        Aggregation::Group => panel.pool(by_cohort.iter().map(|(cohort, effect)| (*cohort, effect))),
    };
    let time_of = |cell: &CohortPeriod| cell.period as i64 - cell.cohort as i64;
    let times: std::collections::BTreeSet<i64> = cells.iter().map(time_of).collect();
    let before: Vec<&Effect> = cells.iter().filter(|cell| time_of(cell) < 0).map(|cell| &cell.effect).collect();
    let covariance = Mat::from_fn(before.len(), before.len(), |i, j| before[i].covariance(before[j]));

    let mut fit = Fit::default();
    report_effect(overall.estimate(), request.target_scale, &mut fit);
    report_event_times(
        &times.iter().map(|&time| (time, pool(&|cell| time_of(cell) == time).estimate())).collect::<Vec<_>>(),
        &mut fit,
    );
    let test = (!before.is_empty())
        .then(|| wald(&before.iter().map(|effect| effect.value).collect::<Vec<_>>(), &covariance, None));
    let reliable = cohorts.iter().all(|(&start, &size)| supports_joint_test(size, start - 1));
    report_pre_trend(test.flatten(), reliable, &mut fit);
    let by_cohort: Vec<(i64, Estimate)> =
        by_cohort.iter().map(|(cohort, effect)| (periods[*cohort], effect.estimate())).collect();
    fit.set("cohorts", by_cohort.iter().copied().collect::<BTreeMap<_, _>>());
    let rows = by_cohort.iter().map(|&(period, estimate)| (Cell::Label(period), estimate));
    fit.tables.push(estimates_table(
        words("各批次的效应", "Effect by cohort"),
        words("开始实施", "First treated"),
        rows,
    ));
    let last = periods.last().map_or(0.0, |&last| last as f64);
    if sample.column(field)?.iter().any(|&cohort| cohort > last && cohort != 0.0) {
        fit.warnings.push(message!(
            "later_cohorts",
            "在数据结束之后才实施的主体被用作对照。",
            "Entities first treated after the data ends serve as controls."
        ));
    }
    Ok(fit)
}
