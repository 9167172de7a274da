//! Tests and intervals where few clusters bear on an estimate.

use serde_json::json;

use crate::reference::table;
use crate::{at, close, fit, sample};

/// The share of all patterns of signs under which a regression run afresh has as large a t.
#[test]
fn the_bootstrap_equals_refitting_under_every_pattern_of_signs() {
    let request = json!({"target_metric": "y", "feature_metrics": ["z1", "x"], "cluster_field": "region", "std_errors": "cluster"});
    // Its z2, which has nothing to do with z1, stands for the outcome.
    let all = table("panel", &json!({"feature_metrics": ["z1", "z2", "x", "region"]}), None);
    let column = |name: &str| all.columns.iter().find(|(own, _)| own == name).unwrap().1[..240].to_vec();
    let (y, z, x, region) = (column("z2"), column("z1"), column("x"), column("region"));
    let with = |y: &[f64]| {
        sample(
            ["y", "z1", "x", "region"],
            (0..240).map(|row| (all.entity[row], all.period[row], [y[row], z[row], x[row], region[row]])),
        )
    };
    let t = |y: &[f64]| {
        let found = fit("fixed_effects", &with(y), &request).unwrap();
        (at(&found, "/coefficients/z1/estimate") / at(&found, "/coefficients/z1/std_error")).abs()
    };
    // The residuals under the null. In a balanced panel, double demeaning removes the effects.
    let within = |values: &[f64]| {
        let mean = |rows: &mut dyn Iterator<Item = usize>, count: f64| rows.map(|row| values[row]).sum::<f64>() / count;
        let left = |row: usize| {
            values[row] - mean(&mut (row / 10 * 10..).take(10), 10.0) - mean(&mut (row % 10..240).step_by(10), 24.0)
                + mean(&mut (0..240), 240.0)
        };
        (0..240).map(left).collect::<Vec<_>>()
    };
    let null = json!({"target_metric": "y", "feature_metrics": ["x"], "std_errors": "classical"});
    let slope = at(&fit("fixed_effects", &with(&y), &null).unwrap(), "/coefficients/x/estimate");
    let residuals = within(&y.iter().zip(&x).map(|(y, x)| y - slope * x).collect::<Vec<_>>());
    let flipped = |signs: usize| {
        (0..240)
            .map(|row| y[row] - 2.0 * residuals[row] * (signs >> region[row] as usize & 1) as f64)
            .collect::<Vec<_>>()
    };
    let own = t(&y);
    let share = (0..128).filter(|&signs| t(&flipped(signs)) >= own - 1e-9).count() as f64 / 128.0;
    let found = fit("fixed_effects", &with(&y), &request).unwrap();
    close(at(&found, "/coefficients/z1/bootstrap_p_value"), share);
    assert!(share > 1.0 / 128.0 && share != at(&found, "/coefficients/z1/p_value"));
}

#[test]
fn the_bootstraps_interval_ends_where_its_test_turns() {
    let request = json!({"target_metric": "y", "feature_metrics": ["x"]});
    let mut data = table("panel", &request, None);
    let found = fit("fixed_effects", &data, &request).unwrap();
    assert_eq!(at(&found, "/coefficients/x/p_value"), at(&found, "/coefficients/x/bootstrap_p_value"));
    let (low, x, y) = (at(&found, "/coefficients/x/ci_low"), data.columns[0].1.clone(), data.columns[1].1.clone());
    let mut p_value_of = |null: f64| {
        data.columns[1].1 = y.iter().zip(&x).map(|(y, x)| y - null * x).collect();
        at(&fit("fixed_effects", &data, &request).unwrap(), "/coefficients/x/p_value")
    };
    assert!(p_value_of(low - 1e-4) < 0.05 && p_value_of(low + 1e-4) >= 0.05);
}

#[test]
fn with_one_start_and_two_periods_the_corrected_test_is_welchs() {
    // The means are 6 and 2.5, and the variances 13 and 2.7. That gives 2.4 degrees of freedom, which round to 2.
    let changes = [3.0, 5.0, 10.0, 1.0, 2.0, 2.0, 4.0, 1.0, 5.0];
    let rows = (0..9).flat_map(|entity| {
        [1, 2].map(|period| (entity, period, [changes[entity] * (period - 1) as f64, 2.0 * f64::from(entity < 3)]))
    });
    let found =
        fit("staggered_did", &sample(["y", "start"], rows), &json!({"target_metric": "y", "cohort_field": "start"}))
            .unwrap();
    let t: f64 = 3.5 / (13.0 / 3.0 + 2.7 / 6.0_f64).sqrt();
    close(at(&found, "/effect/p_value"), 1.0 - t / (2.0 + t * t).sqrt());
}

#[test]
fn on_a_long_panel_only_a_regressor_that_varies_in_few_clusters_is_bootstrapped() {
    let mut rng = fastrand::Rng::with_seed(3);
    let rows = (0..500).flat_map(|entity| (1..=10).map(move |period| (entity, period)));
    // These clusters lie in different blocks of rows, and two of them across the end of one.
    let is_special = |entity: usize| [3, 100, 204, 300, 409, 450, 499].contains(&entity);
    let row = |(entity, period)| (entity, period, [rng.f64(), rng.f64(), f64::from(is_special(entity)) * rng.f64()]);
    let data = sample(["y", "wide", "narrow"], rows.map(row));
    let found =
        fit("fixed_effects", &data, &json!({"target_metric": "y", "feature_metrics": ["wide", "narrow"]})).unwrap();
    let is_bootstrapped = |name: &str| found.fields["coefficients"][name]["bootstrap_p_value"].is_number();
    assert_eq!(["wide", "narrow"].map(is_bootstrapped), [false, true]);
}
