//! The causal inference family. Event time counts positions in the sorted periods; 0 is the first treated one.

mod staggered;
mod two_group;

use serde_json::{Map, json};

pub use staggered::{staggered_did, staggered_rows};
pub use two_group::{did, event_study, two_group_rows};

use crate::inference::{Estimate, JointTest, estimates_table};
use crate::result::words;
use crate::{Cell, Figure, Fit, Scale, message};

pub const DIMENSIONS: &[&str] = &["treated_count", "control_count", "pre_period_count", "post_period_count"];
pub const STAGGERED_DIMENSIONS: &[&str] = &[
    "treated_count",
    "control_count",
    "pre_period_count",
    "post_period_count",
    "cohort_count",
    "smallest_cohort_count",
];

fn report_effect(effect: Estimate, scale: Scale, fit: &mut Fit) {
    fit.set("effect", effect);
    if scale == Scale::Log {
        fit.figure("effect_percent", 100.0 * effect.estimate.exp_m1());
    }
    fit.figures.extend(effect.figures(None, "effect"));
    let row = (Cell::Words(words("处理组平均效应", "Average effect on the treated")), effect);
    fit.tables.push(estimates_table(words("政策效应", "Effect of the policy"), words("指标", "Quantity"), [row]));
}

fn report_event_times(by_time: &[(i64, Estimate)], fit: &mut Fit) {
    fit.set(
        "event_times",
        by_time.iter().map(|(time, estimate)| (time.to_string(), json!(estimate))).collect::<Map<_, _>>(),
    );
    for (time, estimate) in by_time {
        fit.figures.extend(estimate.figures(None, &format!("effect_at_{time}")));
    }
    let rows = by_time.iter().map(|&(time, estimate)| (Cell::Label(time), estimate));
    let title = words("逐期效应（0 为实施当期）", "Effect by period (0 is the first under the policy)");
    fit.tables.push(estimates_table(title, words("距实施的期数", "Periods since the start"), rows));
}

/// A joint test with few treated entities for each estimate rejects far too often, and is not relied on.
fn supports_joint_test(treated: usize, estimates: usize) -> bool {
    treated >= 2 * estimates
}

fn report_pre_trend(test: Option<JointTest>, reliable: bool, fit: &mut Fit) {
    let fields = |test: JointTest| json!({"statistic": test.statistic, "df": test.df, "p_value": test.p_value, "reliable": reliable});
    fit.set("pre_trend", test.map(fields));
    fit.figures.extend(test.map(|test| Figure {
        column: None,
        measure: "pre_trend_p_value".into(),
        value: test.p_value,
    }));
    fit.warnings.extend(match test {
        None => Some(message!(
            "no_pre_trend_test",
            "实施前的期数或处理组的数量不足，无法检验事前趋势。",
            "There are too few earlier periods or treated entities to test for trends before the policy."
        )),
        Some(_) if !reliable => Some(message!(
            "fragile_pre_trend_test",
            "相对于实施前的期数，处理组太小，事前趋势的联合检验不可靠；请查看实施前各期的估计值。",
            "The treated groups are too small for so many earlier periods, so the joint pre-trend test is unreliable. Look at the estimates for those periods."
        )),
        Some(test) => (test.p_value < 0.05).then(|| message!(
            "pre_trend",
            "政策实施前两组的走势已有显著差异，估计值不宜解释为政策的因果效应。",
            "The groups were already diverging before the policy, so the estimate should not be read as its causal effect."
        )),
    });
}
