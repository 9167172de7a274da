//! The regression family.

mod dynamic;
mod instruments;
mod mediation;
mod random_effects;

pub use dynamic::{DYNAMIC_ROWS, difference_gmm};
pub use instruments::iv;
pub use mediation::{MEDIATION_ROWS, mediation};
pub use random_effects::random_effects;

use crate::effects::drop_singletons;
use crate::inference::{Estimate, estimates_table};
use crate::least_squares::{Design, Regression};
use crate::result::{said, words};
use crate::{
    Cell, ChartKind, Effects, Fit, Point, Refusal, Request, Rows, Sample, Scope, Selection, Series, bootstrap, causal,
    message,
};

pub const POOLED_ROWS: Rows = Rows::new(
    |_| Scope::Panel,
    &["residual_df", "rows_per_coefficient"],
    |selection, request| narrow(selection, request, None),
);
pub const WITHIN_ROWS: Rows =
    Rows { narrow: |selection, request| narrow(selection, request, Some(effects(request))), ..POOLED_ROWS };
pub const IV_ROWS: Rows =
    Rows { narrow: |selection, request| narrow(selection, request, request.effects), ..POOLED_ROWS };
pub const INTERCEPT: &str = "intercept";

fn effects(request: &Request) -> Effects {
    request.effects.unwrap_or(Effects::TwoWay)
}

fn narrow(selection: &mut Selection, request: &Request, effects: Option<Effects>) -> Result<(), Refusal> {
    check_effects(request, effects)?;
    drop_weightless(selection, request)?;
    effects.into_iter().for_each(|effects| drop_singletons(selection, request, effects));
    let sample = &selection.sample;
    let absorbed = effects.map_or(0, |effects| {
        sample.entity_count() + if effects == Effects::TwoWay { sample.periods().len().saturating_sub(1) } else { 0 }
    });
    // Before any feature is named, the smallest model is counted.
    let coefficients =
        (request.feature_metrics.len() + request.endogenous.len()).max(1) + usize::from(effects.is_none());
    selection.counts = vec![
        ("residual_df", sample.len().saturating_sub(coefficients + absorbed)),
        ("rows_per_coefficient", sample.len() / coefficients),
    ];
    check_features(request)
}

fn check_effects(request: &Request, effects: Option<Effects>) -> Result<(), Refusal> {
    match request.period_effects_by.is_some() && effects != Some(Effects::TwoWay) {
        true => Err(message!(
            "no_period_effects",
            "period_effects_by 需要时期效应。请给出 effects=two_way。",
            "period_effects_by needs period effects. Give effects=two_way."
        )),
        false => Ok(()),
    }
}

pub fn drop_weightless(selection: &mut Selection, request: &Request) -> Result<(), Refusal> {
    let Some(name) = &request.weight_field else { return Ok(()) };
    let weights = selection.sample.column(name)?.to_vec();
    if weights.iter().any(|weight| *weight < 0.0) {
        return Err(message!(
            "negative_weight",
            "{name} 有负值，不能用作权重。",
            "{name} has negative values, and cannot serve as weights."
        ));
    }
    selection.keep(message!("no_weight", "权重为 0", "its weight is 0"), |_, row| weights[row] > 0.0);
    Ok(())
}

pub fn check_features(request: &Request) -> Result<(), Refusal> {
    let mut features =
        request.feature_metrics.iter().chain(&request.endogenous).chain(&request.instruments).chain(&request.mediator);
    match features.find(|name| Some(*name) == request.target_metric.as_ref() || *name == INTERCEPT) {
        Some(name) => Err(message!(
            "unusable_feature",
            "{name} 不能用作解释变量或工具变量；请把它去掉。",
            "{name} cannot explain the outcome. Take it out of the other metrics."
        )),
        None => Ok(()),
    }
}

/// Regressors with their names.
pub struct Terms<'a> {
    pub names: Vec<String>,
    pub columns: Vec<&'a [f64]>,
}

impl<'a> Terms<'a> {
    pub fn new(sample: &'a Sample, ones: Option<&'a [f64]>, names: &[String]) -> Result<Terms<'a>, Refusal> {
        let columns = ones.into_iter().chain(sample.columns_named(names)?).collect();
        Ok(Terms {
            names: ones.map(|_| INTERCEPT.to_owned()).into_iter().chain(names.iter().cloned()).collect(),
            columns,
        })
    }
}

pub fn ols(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let (ones, design) = (vec![1.0; sample.len()], Design::of(sample, request, None)?);
    let Terms { names, columns } = Terms::new(sample, Some(&ones), &request.feature_metrics)?;
    report(&design.fit(sample.target(request)?, &columns)?, &names, sample)
}

pub fn fixed_effects(sample: &Sample, request: &Request) -> Result<Fit, Refusal> {
    let design = Design::of(sample, request, Some(effects(request)))?;
    let Terms { names, columns } = Terms::new(sample, None, &request.feature_metrics)?;
    let model = design.fit(sample.target(request)?, &columns)?;
    let mut fit = report(&model, &names, sample)?;
    let staggered = model.kept.iter().position(|&j| causal::is_staggered(sample, columns[j]));
    if let Some(n) = staggered.filter(|_| effects(request) == Effects::TwoWay) {
        let name = &names[model.kept[n]];
        fit.warnings.push(message!(
            "staggered_column",
            "{name} 是在不同时期由 0 变为 1 的。固定效应回归会把已实施者当作对照，效应随时间变化时连符号都可能出错。请改用 staggered_did，并给出 treatment_field={name}。",
            "{name} turns from 0 to 1 in different periods. Fixed effects then use the treated as controls, and can get even the sign wrong if the effect changes with time. Use staggered_did, with treatment_field={name}."
        ));
        causal::report_negative_weights(&model, n, columns[model.kept[n]], &mut fit);
    }
    Ok(fit)
}

fn report(model: &Regression, names: &[String], sample: &Sample) -> Result<Fit, Refusal> {
    let mut fit = Fit::default();
    warn_of_lost_terms(model, names, &mut fit);
    if model.kept.iter().all(|&j| names[j] == INTERCEPT) {
        return Err(no_regressor());
    }
    let estimates: Vec<_> = model.kept.iter().map(|&j| &*names[j]).zip(model.estimates()).collect();
    model.design.errors.report(sample, &mut fit);
    bootstrap::report(estimates.iter().filter(|(name, _)| *name != INTERCEPT).map(|(_, one)| one), &mut fit);
    report_coefficients(estimates, &mut fit);
    fit.figure("r_squared", model.r_squared);
    Ok(fit)
}

pub fn no_regressor() -> Refusal {
    message!(
        "no_regressor",
        "解释变量都是常数或被固定效应吸收，没有可估计的系数。请换用有变化的指标。",
        "Every explanatory metric is constant or absorbed by the fixed effects, so nothing can be estimated. Choose metrics that vary."
    )
}

pub fn collinear(name: &str) -> crate::Message {
    message!(
        "collinear",
        "{name} 是常数或可由其他变量完全确定，因此没有系数。",
        "{name} is constant or determined by the other metrics, so it has no coefficient."
    )
}

pub fn warn_of_lost_terms(model: &Regression, names: &[String], fit: &mut Fit) {
    for name in model.absorbed.iter().filter_map(|&j| names.get(j)) {
        fit.warnings.push(message!(
            "absorbed",
            "{name} 没有（固定效应之外的）变化，因此没有系数。",
            "{name} does not vary, beyond any fixed effects, so it has no coefficient."
        ));
    }
    fit.warnings.extend(model.collinear.iter().filter_map(|&j| names.get(j)).map(|name| collinear(name)));
    if model.is_exact || (0..model.kept.len()).any(|n| model.covariance[(n, n)] == 0.0) {
        warn_of_no_error(model.is_exact, fit);
    }
}

/// Says why an error is 0.
pub fn warn_of_no_error(is_exact: bool, fit: &mut Fit) {
    fit.warnings.push(if is_exact {
        message!(
            "exact_fit",
            "模型完全拟合数据，标准误为 0，p 值没有定义。",
            "The model fits exactly, so its errors are 0 and its p-values undefined."
        )
    } else {
        message!(
            "errors_cancel",
            "有的估计值只取决于极少几个聚类或观测，其残差恰好抵消：标准误为 0 并不表示精确，p 值没有定义。请使用更多的聚类或观测。",
            "An estimate rests on so few clusters or rows that their residuals cancel. Its error of 0 does not mean that it is precise, and its p-value is undefined. Use more clusters or rows."
        )
    });
}

pub fn report_coefficients(estimates: Vec<(&str, Estimate)>, fit: &mut Fit) {
    fit.set_map("coefficients", estimates.iter().copied());
    fit.figures.extend(estimates.iter().flat_map(|(name, estimate)| estimate.figures(Some(name), "coefficient")));
    let label =
        |name: &str| if name == INTERCEPT { said("截距", "Intercept") } else { Cell::Column(name.to_owned()) };
    let rows = estimates.iter().map(|(name, estimate)| (label(name), *estimate));
    fit.tables.push(estimates_table(words("回归系数", "Coefficients"), words("变量", "Term"), rows));
    let slopes = estimates.iter().filter(|(name, _)| *name != INTERCEPT);
    let points = slopes
        .map(|(name, one)| Point { x: label(name), y: one.estimate, interval: Some((one.ci_low, one.ci_high)) })
        .collect();
    fit.chart(
        ("回归系数及其 95% 区间", "Coefficients, with 95% intervals"),
        ChartKind::Bar,
        [Series { name: said("系数", "Coefficient"), points }],
    );
}
