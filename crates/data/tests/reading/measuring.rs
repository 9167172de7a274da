//! A panel remembers its rankings, and must never give one request those of another.

use lockgate_core::spec::Better;
use lockgate_data::{Among, Panel, measure};
use serde_json::{Value as Json, json};

use crate::{VOCABULARY, read};

const SHOPS: &str = "name,year,sales (元),cost (万元)
A,2020,10,1\nA,2021,20,2\nA,2022,30,8
B,2020,5,2\nB,2021,40,1\nB,2022,50,4
C,2020,20,3\nC,2021,30,3\nC,2022,33,1";

/// Of the last metric: the median, and the ranks of the first shop by level and by growth.
fn standing(panel: &Panel, request: &Json, rows: &[usize]) -> (f64, [usize; 2]) {
    let counted = lockgate_data::Counted::all_but((0..panel.rows.len()).filter(|row| !rows.contains(row)));
    let figures = measure(&serde_json::from_value(request.clone()).unwrap(), panel, &counted, &VOCABULARY).unwrap();
    let metric = figures.metrics.last().unwrap();
    let ranks = [&metric.now, &metric.growth].map(|moment| moment.rank(0, Among::All, Better::Higher).unwrap());
    (metric.now.all().median().unwrap(), ranks)
}

#[test]
fn each_request_gets_its_own_figures_whatever_was_asked_before() {
    let (panel, all) = (read(SHOPS), Vec::from_iter(0..9));
    let cases = [
        (json!({"metrics": ["sales"], "period": 2022}), &all[..], (33.0, [3, 1])),
        (json!({"metrics": ["sales"], "period": 2022}), &all[..6], (40.0, [2, 1])),
        (json!({"metrics": ["sales"], "period": 2021}), &all, (30.0, [3, 2])),
        (json!({"metrics": ["sales"], "period": 2022, "base_period": 2020}), &all, (33.0, [3, 2])),
        (json!({"metrics": ["cost"], "period": 2022}), &all, (4.0, [1, 1])),
        (json!({"metrics": ["sales", "cost"], "period": 2022, "same_unit": true}), &all, (40_000.0, [1, 1])),
        (json!({"metrics": ["sales"], "period": 2022, "in_percent_of": "cost"}), &all, (0.125, [3, 2])),
    ];
    for (request, rows, wanted) in cases.iter().chain(&cases) {
        assert_eq!(standing(&panel, request, rows), *wanted, "{request}");
    }
}
