//! The regression family.

use serde_json::{Map, json};

use crate::effects::drop_singletons;
use crate::inference::estimates_table;
use crate::least_squares::regress;
use crate::result::words;
use crate::{Cell, Effects, Fit, Refusal, Request, Sample, Selection, StdErrors, message, required};

pub const DIMENSIONS: &[&str] = &["residual_df", "rows_per_coefficient"];
const INTERCEPT: &str = "intercept";

pub fn ols_rows(selection: &mut Selection, request: &Request) -> Result<(), Refusal> {
    count(selection, request, 1, 0)
}

pub fn fixed_effects_rows(selection: &mut Selection, request: &Request) -> Result<(), Refusal> {
    let effects = request.effects.unwrap_or(Effects::TwoWay);
    drop_singletons(selection, effects);
    let periods = if effects == Effects::TwoWay { selection.sample.periods().len().saturating_sub(1) } else { 0 };
    count(selection, request, 0, selection.sample.entity_count() + periods)
}

fn count(selection: &mut Selection, request: &Request, intercepts: usize, absorbed: usize) -> Result<(), Refusal> {
    // Before any feature is named, the smallest model is counted.
    let (rows, coefficients) = (selection.sample.len(), request.feature_metrics.len().max(1) + intercepts);
    selection.counts = vec![
        ("residual_df", rows.saturating_sub(coefficients + absorbed)),
        ("rows_per_coefficient", rows / coefficients),
    ];
    match request
        .feature_metrics
        .iter()
        .find(|name| Some(*name) == request.target_metric.as_ref() || *name == INTERCEPT)
    {
        Some(name) => Err(message!(
            "unusable_feature",
            "{name} 不能用作解释变量；请把它从 feature_metrics 里去掉。",
            "{name} cannot explain the outcome. Take it out of feature_metrics."
        )),
        None => Ok(()),
    }
}

pub fn ols(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let errors = request.std_errors.unwrap_or(StdErrors::Classical);
    let mut fit = linear_model(sample, request, None, errors)?;
    if errors != StdErrors::Cluster && sample.entity_count() < sample.len() {
        fit.warnings.push(message!(
            "repeated_entities",
            "同一主体有多期观测，而标准误没有聚类，很可能偏小；可改用 std_errors=cluster。",
            "Entities are observed more than once and the errors are not clustered, so they are likely too small. Consider std_errors=cluster."
        ));
    }
    Ok(fit)
}

pub fn fixed_effects(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    linear_model(
        sample,
        request,
        Some(request.effects.unwrap_or(Effects::TwoWay)),
        request.std_errors.unwrap_or(StdErrors::Cluster),
    )
}

fn linear_model(
    sample: &Sample,
    request: &Request,
    effects: Option<Effects>,
    errors: StdErrors,
) -> Result<Fit, Refusal> {
    let ones = vec![1.0; sample.len()];
    let mut terms: Vec<(&str, &[f64])> = effects.is_none().then_some((INTERCEPT, &ones[..])).into_iter().collect();
    for name in &request.feature_metrics {
        terms.push((name, sample.column(name)?));
    }
    let (names, design): (Vec<&str>, Vec<&[f64]>) = terms.into_iter().unzip();
    let model =
        regress(sample, sample.column(required(&request.target_metric, "target_metric")?)?, &design, effects, errors)?;

    let mut fit = Fit::default();
    for name in model.absorbed.iter().map(|&j| names[j]) {
        fit.warnings.push(message!(
            "absorbed",
            "{name} 没有（固定效应之外的）变化，因此没有系数。",
            "{name} does not vary, beyond any fixed effects, so it has no coefficient."
        ));
    }
    for name in model.collinear.iter().map(|&j| names[j]) {
        fit.warnings.push(message!(
            "collinear",
            "{name} 是常数或可由其他变量完全确定，因此没有系数。",
            "{name} is constant or determined by the other metrics, so it has no coefficient."
        ));
    }
    if model.kept.iter().all(|&j| names[j] == INTERCEPT) {
        let features = request.feature_metrics.join(", ");
        return Err(message!(
            "no_regressor",
            "解释变量（{features}）都是常数或被固定效应吸收，没有可估计的系数。请换用有变化的指标。",
            "Every explanatory metric ({features}) is constant or absorbed by the fixed effects, so nothing can be estimated. Choose metrics that vary."
        ));
    }
    if model.is_exact {
        fit.warnings.push(message!(
            "exact_fit",
            "模型完全拟合数据，标准误为 0，p 值没有定义。",
            "The model fits exactly, so its errors are 0 and its p-values undefined."
        ));
    }
    warn_of_few_clusters(sample, errors, &mut fit);

    let estimates: Vec<_> = model.kept.iter().enumerate().map(|(n, &j)| (names[j], model.estimate(n))).collect();
    fit.set(
        "coefficients",
        estimates.iter().map(|(name, estimate)| (name.to_string(), json!(estimate))).collect::<Map<_, _>>(),
    );
    fit.figure("r_squared", model.r_squared);
    fit.figures.extend(estimates.iter().flat_map(|(name, estimate)| estimate.figures(Some(name), "coefficient")));
    let label = |name: &str| {
        if name == INTERCEPT { Cell::Words(words("截距", "Intercept")) } else { Cell::Column(name.to_owned()) }
    };
    let rows = estimates.iter().map(|(name, estimate)| (label(name), *estimate));
    fit.tables.push(estimates_table(words("回归系数", "Coefficients"), words("变量", "Term"), rows));
    Ok(fit)
}

pub fn warn_of_few_clusters(sample: &Sample, errors: StdErrors, fit: &mut Fit) {
    let clusters = sample.entity_count();
    if errors == StdErrors::Cluster && clusters < 40 {
        fit.warnings.push(message!(
            "few_clusters",
            "只有 {clusters} 个聚类；少于约 40 个时，聚类标准误往往偏小。",
            "There are only {clusters} clusters. With fewer than about 40, clustered errors tend to be too small."
        ));
    }
}
