//! Values that can be worked by hand, and identities that any correct method must satisfy.

use lockgate_stats::{Fit, Message, Sample, Selection, method};
use serde_json::{Value as Json, json};

fn select(name: &str, sample: &Sample, request: &Json) -> Selection {
    method(name).unwrap().select(sample.clone(), &serde_json::from_value(request.clone()).unwrap())
}

fn fit(name: &str, sample: &Sample, request: &Json) -> Result<Fit, Message> {
    method(name).unwrap().fit(&select(name, sample, request), &serde_json::from_value(request.clone()).unwrap())
}

fn at(fit: &Fit, pointer: &str) -> f64 {
    Json::Object(fit.fields.clone()).pointer(pointer).and_then(Json::as_f64).unwrap_or_else(|| panic!("no {pointer}"))
}

#[track_caller]
fn close(got: f64, want: f64) {
    assert!((got - want).abs() <= 1e-9 * want.abs().max(1.0), "{got} is not {want}");
}

fn codes(fit: &Fit) -> Vec<&str> {
    fit.warnings.iter().map(|warning| warning.code).collect()
}

/// Rows of entity, period and named values.
fn sample<const N: usize>(names: [&str; N], rows: impl IntoIterator<Item = (usize, i64, [f64; N])>) -> Sample {
    let rows: Vec<_> = rows.into_iter().collect();
    let columns =
        names.iter().enumerate().map(|(j, name)| (name.to_string(), rows.iter().map(|row| row.2[j]).collect()));
    Sample {
        entity: rows.iter().map(|row| row.0).collect(),
        period: rows.iter().map(|row| row.1).collect(),
        columns: columns.collect(),
    }
}

/// 60 entities in 2001–2006. The effect is 2, plus `growth` for each period under the policy.
fn trial(start_of: fn(usize) -> i64, growth: f64) -> Sample {
    let mut rng = fastrand::Rng::with_seed(7);
    let row = |(entity, period): (usize, i64)| {
        let start = start_of(entity);
        let effect = if start > 0 && period >= start { 2.0 + growth * (period - start) as f64 } else { 0.0 };
        let y = entity as f64 + (period - 2000).pow(2) as f64 + effect + 0.1 * rng.f64();
        (entity, period, [y, f64::from(start > 0), start as f64, rng.f64()])
    };
    sample(
        ["y", "treat", "start", "x"],
        (0..60).flat_map(|entity| (2001..=2006).map(move |period| (entity, period))).map(row),
    )
}

fn one_start(entity: usize) -> i64 {
    if entity < 20 { 2004 } else { 0 }
}

fn design() -> Json {
    json!({"target_metric": "y", "treatment_field": "treat", "policy_time": 2004, "cohort_field": "start"})
}

#[test]
fn ols_agrees_with_the_textbook_formulas() {
    // Sxx = 10, Sxy = 6, and the residuals are -0.8, 0.6, 1, -0.6, -0.2.
    let data =
        sample(["x", "y"], [2.0, 4.0, 5.0, 4.0, 5.0].into_iter().enumerate().map(|(n, y)| (n, 0, [n as f64 + 1.0, y])));
    let with = |errors: &str| {
        fit("ols", &data, &json!({"target_metric": "y", "feature_metrics": ["x"], "std_errors": errors})).unwrap()
    };
    let classical = with("classical");
    close(at(&classical, "/coefficients/intercept/estimate"), 2.2);
    close(at(&classical, "/coefficients/x/estimate"), 0.6);
    close(at(&classical, "/coefficients/x/std_error"), (2.4_f64 / 3.0 / 10.0).sqrt());
    close(at(&classical, "/r_squared"), 0.6);
    // With three degrees of freedom, t has a closed form. Here t / sqrt(3) = sqrt(1.5).
    close(
        at(&classical, "/coefficients/x/p_value"),
        1.0 - 2.0 / std::f64::consts::PI * (1.5_f64.sqrt() / 2.5 + 1.5_f64.sqrt().atan()),
    );
    let robust = ((4.0 * 0.64 + 0.36 + 0.36 + 4.0 * 0.04) / 100.0 * 5.0 / 3.0_f64).sqrt();
    close(at(&with("hc1"), "/coefficients/x/std_error"), robust);
    close(at(&with("cluster"), "/coefficients/x/std_error"), robust);
}

#[test]
fn fixed_effects_equal_dummies_on_an_unbalanced_panel() {
    let mut data = trial(one_start, 0.0);
    data.columns[0].1.iter_mut().step_by(7).for_each(|y| *y = f64::NAN);
    let within = fit(
        "fixed_effects",
        &data,
        &json!({"target_metric": "y", "feature_metrics": ["x"], "std_errors": "classical"}),
    )
    .unwrap();

    let of_entities =
        (1..60).map(|one| (format!("e{one}"), data.entity.iter().map(|&entity| f64::from(entity == one)).collect()));
    let of_periods = (2002..=2006)
        .map(|one| (format!("p{one}"), data.period.iter().map(|&period| f64::from(period == one)).collect()));
    let dummies: Vec<(String, Vec<f64>)> = of_entities.chain(of_periods).collect();
    let features: Vec<String> =
        ["x".to_owned()].into_iter().chain(dummies.iter().map(|(name, _)| name.clone())).collect();
    data.columns.extend(dummies);
    let pooled = fit("ols", &data, &json!({"target_metric": "y", "feature_metrics": features})).unwrap();
    for field in ["estimate", "std_error", "p_value"] {
        close(at(&within, &format!("/coefficients/x/{field}")), at(&pooled, &format!("/coefficients/x/{field}")));
    }
}

#[test]
fn a_column_without_information_is_named_and_gets_no_coefficient() {
    let data = trial(one_start, 0.0);
    let absorbed =
        fit("fixed_effects", &data, &json!({"target_metric": "y", "feature_metrics": ["treat", "x"]})).unwrap();
    assert_eq!((codes(&absorbed), absorbed.fields["coefficients"].get("treat")), (vec!["absorbed"], None));
    let collinear = fit(
        "ols",
        &data,
        &json!({"target_metric": "y", "feature_metrics": ["treat", "start"], "std_errors": "cluster"}),
    )
    .unwrap();
    assert_eq!((codes(&collinear), collinear.fields["coefficients"].get("start")), (vec!["collinear"], None));
    let refusal = |target: &str, feature: &str| {
        fit("fixed_effects", &data, &json!({"target_metric": target, "feature_metrics": [feature]})).unwrap_err().code
    };
    assert_eq!([refusal("y", "treat"), refusal("treat", "x")], ["no_regressor", "constant_outcome"]);
}

#[test]
fn did_is_the_difference_of_mean_changes() {
    let data = trial(one_start, 0.5);
    let mean = |treated: bool, after: bool| {
        let rows: Vec<usize> = (0..data.len())
            .filter(|&row| (data.entity[row] < 20) == treated && (data.period[row] >= 2004) == after)
            .collect();
        rows.iter().map(|&row| data.columns[0].1[row]).sum::<f64>() / rows.len() as f64
    };
    close(
        at(&fit("did", &data, &design()).unwrap(), "/effect/estimate"),
        mean(true, true) - mean(true, false) - mean(false, true) + mean(false, false),
    );
}

#[test]
fn with_one_cohort_the_staggered_estimate_is_the_event_study() {
    let data = trial(one_start, 0.5);
    let [event, staggered] = ["event_study", "staggered_did"].map(|name| fit(name, &data, &design()).unwrap());
    for pointer in ["/effect/estimate", "/event_times/0/estimate", "/event_times/2/estimate"] {
        close(at(&staggered, pointer), at(&event, pointer));
    }
    // They differ only by the small-sample factor G/(G-1) × (N-1)/(N-k-T).
    close(
        at(&staggered, "/effect/std_error") * (60.0 / 59.0 * 359.0 / 349.0_f64).sqrt(),
        at(&event, "/effect/std_error"),
    );
}

#[test]
fn staggered_did_recovers_effects_that_grow() {
    let data = trial(|entity| [2003, 2005, 0][entity % 3], 1.0);
    let by = |aggregation: &str| {
        at(
            &fit(
                "staggered_did",
                &data,
                &json!({"target_metric": "y", "cohort_field": "start", "aggregation": aggregation}),
            )
            .unwrap(),
            "/effect/estimate",
        )
    };
    // One cohort's effects are 2, 3, 4, 5 and the other's 2, 3.
    assert!((by("simple") - 19.0 / 6.0).abs() < 0.03 && (by("group") - 3.0).abs() < 0.03);
}

#[test]
fn a_joint_test_on_tiny_cohorts_is_not_taken_for_a_pre_trend() {
    let few = fit("staggered_did", &trial(|entity| if entity < 5 { 2006 } else { 0 }, 0.0), &design()).unwrap();
    assert_eq!(codes(&few), ["fragile_pre_trend_test"]);
    let mut diverging = trial(one_start, 0.0);
    (0..120).for_each(|row| diverging.columns[0].1[row] += diverging.period[row] as f64);
    assert_eq!(codes(&fit("event_study", &diverging, &design()).unwrap()), ["pre_trend"]);
}

#[test]
fn rows_that_a_method_cannot_use_are_dropped_and_counted() {
    let mut data = trial(|entity| [2001, 2004, 0, 0][entity % 4], 0.0);
    data.columns[0].1[6..11].fill(f64::NAN);
    let dropped =
        |name| select(name, &data, &design()).dropped.iter().map(|one| (one.reason.code, one.rows)).collect::<Vec<_>>();
    assert_eq!(dropped("did"), [("incomplete_rows", 5), ("singletons", 1)]);
    assert_eq!(dropped("staggered_did"), [("incomplete_rows", 5), ("unbalanced", 1), ("always_treated", 90)]);
}

#[test]
fn a_column_that_is_no_treatment_is_refused() {
    let data = trial(one_start, 0.0);
    let refusal = |name, request: Json| fit(name, &data, &request).unwrap_err().code;
    assert_eq!(
        refusal("did", json!({"target_metric": "y", "treatment_field": "start", "policy_time": 2004})),
        "treatment_not_binary"
    );
    assert_eq!(refusal("staggered_did", json!({"target_metric": "y", "cohort_field": "x"})), "not_a_cohort");
    assert_eq!(refusal("staggered_did", json!({"target_metric": "y", "cohort_field": "treat"})), "flag_as_cohort");
}
