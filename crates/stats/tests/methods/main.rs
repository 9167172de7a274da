//! Every method, against other libraries, against what must hold of it, and on data that traps it.

mod few_clusters;
mod identities;
mod policies;
mod reference;
mod seasons;
mod traps;

use lockgate_stats::{Fit, Message, Sample, Selection, method};
use serde_json::{Value as Json, json};

fn select(name: &str, sample: &Sample, request: &Json) -> Selection {
    method(name).unwrap().select(sample.clone(), &serde_json::from_value(request.clone()).unwrap())
}

fn fit(name: &str, sample: &Sample, request: &Json) -> Result<Fit, Message> {
    let fit =
        method(name).unwrap().fit(&select(name, sample, request), &serde_json::from_value(request.clone()).unwrap());
    fit.map(|fit| fit.with_codes(sample))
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
        ..Sample::default()
    }
}

/// 60 entities in 2001–2006. The effect is 2, plus `rise` for each period under the treatment.
fn trial(start_of: fn(usize) -> i64, rise: f64) -> Sample {
    let mut rng = fastrand::Rng::with_seed(7);
    let row = |(entity, period): (usize, i64)| {
        let start = start_of(entity);
        let effect = if start > 0 && period >= start { 2.0 + rise * (period - start) as f64 } else { 0.0 };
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
