//! Question, route, gate, model, report.

use serde_json::{Value as Json, json};

use crate::{Desk, artifact, first_counties, has, result, text};

const QUESTION: &str = "帮我用因果推断评估这项补贴政策的效果";

#[test]
fn each_causal_method_recovers_the_samples_true_effect() {
    for (question, method, truth) in [
        (QUESTION, "did", 0.05),
        ("'Run an event study of the subsidy'", "event_study", 0.05),
        ("电商示范县政策的效果如何", "staggered_did", 0.03),
    ] {
        let result = result(&Desk::new().json(&format!("run {question}")));
        let [estimate, error] = ["estimate", "std_error"].map(|field| result["effect"][field].as_f64().unwrap());
        assert_eq!(result["model_method"], method);
        assert!((estimate - truth).abs() < 2.0 * error && error < truth / 5.0, "{method}: {estimate} ± {error}");
    }
}

#[test]
fn with_v_the_terminal_shows_steps_finding_status_files_and_what_to_type() {
    let said = Desk::new().call("run 'Did the subsidy work? Use difference-in-differences.' --store kept -v");
    let mut rest = said.out.as_str();
    for part in [
        "Workflow model_analysis: the question matches",
        "Model family causal_inference",
        "Finding",
        "a rise of about",
        "Status needs_human_review",
        "model_analysis_report.md",
        "--by NAME --store kept",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in order in:\n{}", said.out)).1;
    }
    assert_eq!(said.code, 4);
}

#[test]
fn three_counties_are_five_short_and_give_no_conclusion() {
    let desk = Desk::new();
    desk.write("three.csv", first_counties(3));
    let (said, run) = (
        desk.call(&format!("run {QUESTION} --data three.csv")),
        desk.json(&format!("run {QUESTION} --data three.csv")),
    );
    has(&said.out, "5 counties short of 8");
    assert_eq!(
        (said.code, &run["missing"]["county_count"], &run["outputs"]),
        (3, &json!({"need": 8, "have": 3}), &json!({}))
    );
    let supported: Vec<&str> =
        run["supported_methods"].as_array().unwrap().iter().map(|one| text(&one["model_method"])).collect();
    assert_eq!(
        supported.join(" "),
        "entropy_topsis entropy critic weighted theil dagum_gini auto drift theta ets arima seasonal_naive gm11 ols iv mediation"
    );
    assert_eq!(desk.step(&run, "checked")["outcome"], "blocked");
    assert!(!desk.path(".lockgate/runs").exists());
}

#[test]
fn a_gate_counts_only_the_rows_that_the_method_would_use() {
    // Counties 0–2 are whole, 3–5 have one usable year, and the rest have none.
    let row = |n: usize| {
        format!(
            "{},{},{},{}\n",
            n / 4,
            2001 + n % 4,
            if n < 12 || n < 24 && n.is_multiple_of(4) { n.to_string() } else { String::new() },
            n / 4 % 2
        )
    };
    let desk = Desk::new();
    desk.write("holes.csv", format!("county,year,y,t\n{}", (0..80).map(row).collect::<String>()));
    let run = desk
        .json("run causal --data holes.csv --input target_metric=y --input treatment_field=t --input policy_time=2003");
    assert_eq!(
        run["missing"],
        json!({"county_count": {"need": 8, "have": 3}, "control_count": {"need": 8, "have": 2}})
    );
    has(&run["reasons"].to_string(), "65 of the rows do not count: a column that is used is blank");
}

#[test]
fn an_empty_table_passes_nothing() {
    let desk = Desk::new();
    desk.write("empty.csv", first_counties(0));
    for words in
        ["经济运行情况", QUESTION, "'regress gdp on population' --input target_metric=gdp --input feature_metrics=debt"]
    {
        let run = desk.json(&format!("run {words} --data empty.csv"));
        assert_eq!(
            (text(&run["status"]), &run["missing"]["row_count"]["have"], &run["supported_methods"]),
            ("needs_data", &json!(0), &json!([])),
            "{words}"
        );
    }
}

#[test]
fn absent_inputs_are_named_and_a_lacking_method_is_never_swapped() {
    let desk = Desk::new();
    assert_eq!(
        desk.json("run 做个因果推断")["missing_inputs"],
        json!(["target_metric", "treatment_field", "policy_time"])
    );
    let run = desk.json("run 用断点回归评估补贴");
    let methods =
        "did event_study staggered_did twfe_did sun_abraham imputation_did psm_did synthetic_did synthetic_control";
    assert_eq!(
        (text(&run["status"]), &run["candidates"]["model_method"]),
        ("needs_data", &methods.split(' ').collect())
    );
}

#[test]
fn a_result_is_keyed_by_the_users_own_column_names() {
    let desk = Desk::new();
    let row = |n: usize| format!("{n},{},{}\n", 3 + 2 * n + n % 2, n);
    desk.write("own.csv", format!("id,y,Revenue\n{}", (0..30).map(row).collect::<String>()));
    let result = result(
        &desk.json("run regression --data own.csv --entity id --input target_metric=y --input feature_metrics=Revenue"),
    );
    assert!((result["coefficients"]["Revenue"]["estimate"].as_f64().unwrap() - 2.0).abs() < 0.01, "{result}");
}

#[test]
fn only_reports_on_the_sample_say_that_the_data_is_synthetic() {
    let desk = Desk::new();
    desk.write("same.csv", first_counties(60)).write("own.csv", first_counties(59));
    for (words, output) in [("monitoring", "monitoring_report_path"), (QUESTION, "model_analysis_report_path")] {
        let says = |data: &str| artifact(&desk.json(&format!("run {words} {data}")), output).contains("synthetic");
        assert_eq!(["", "--data same.csv", "--data own.csv"].map(says), [true, true, false]);
    }
}

#[test]
fn a_trace_tells_a_stranger_what_was_decided_and_logs_stay_off_stdout() {
    let desk = Desk::new();
    let said = desk.call("run 'Regress fiscal revenue on GDP with fixed effects' --json -v");
    has(&said.err, "run stopped");
    let run: Json = serde_json::from_str(&said.out).unwrap();
    let trace = desk.call(&format!("trace {}", &text(&run["run_id"])[9..])).out;
    for part in [
        "target_metric = fiscal_revenue, from “fiscal revenue” in the question",
        "Method fixed_effects: the question names it",
        "Check that the data suffices: passed",
        "No language model was used",
    ] {
        has(&trace, part);
    }
}

#[test]
fn without_a_store_nothing_is_kept() {
    let desk = Desk::new();
    let output = desk.command("run economy --no-store --json").env("TMPDIR", desk.path("tmp")).output().unwrap();
    has(&artifact(&serde_json::from_slice(&output.stdout).unwrap(), "monitoring_report_path"), "all counties");
    assert!(!desk.path(".lockgate").exists() && desk.json("runs") == json!([]));
}
