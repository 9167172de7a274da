use serde_json::{Value as Json, json};

use super::{GATE, desk};
use crate::{Desk, artifact, first_counties, has, text};

const CALL: &str = "{id: call, node: tool, with: {tool: mark, arguments: {name: 'n{{ input.n }}'}}}";

fn lines(out: &str) -> Vec<Json> {
    out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn requests(numbers: impl IntoIterator<Item = u32>) -> String {
    numbers.into_iter().map(|n| format!("{}\n", json!({"question": "go", "inputs": {"n": n}}))).collect()
}

#[test]
fn one_bad_line_or_run_does_not_stop_the_rest() {
    let desk = desk("required_inputs: [n]", &[GATE, CALL]);
    let bad = "{\"question\": \"go\"\n\n{\"input\": {}}\n{\"workflow_id\": \"v\"}\n{\"inputs\": {\"m\": 1}}\n[1]\n";
    desk.write("b.jsonl", format!("\u{FEFF}{}{bad}{}", requests([9, 1]), requests([10, 11])).replace('\n', "\r\n"));
    let said = desk.write("fail-n10", "").call("batch b.jsonl --json");
    let runs = lines(&said.out);
    let statuses: Vec<&Json> = runs.iter().map(|run| run.get("line").unwrap_or(&run["status"])).collect();
    assert_eq!(
        json!([said.code, statuses]),
        json!([2, ["succeeded", "needs_data", 3, 5, 6, 7, 8, "failed", "succeeded"]])
    );
    has(text(&runs[3]["error"]["message"]), "Did you mean `inputs`?");
    has(&said.err, "2 succeeded, 1 needs_data, 5 refused, 1 failed");
    for (numbers, code) in [(&[9, 1, 10][..], 1), (&[9, 1], 3), (&[9, 9], 0), (&[], 0)] {
        assert_eq!(
            desk.write("b.jsonl", requests(numbers.iter().copied())).call("batch b.jsonl --no-store").code,
            code
        );
    }
}

#[test]
fn runs_overlap_up_to_the_bound_and_are_reported_in_order() {
    let desk = desk("required_inputs: [n]\noutputs: [call]", &[CALL]);
    desk.write("b.jsonl", requests(1..=4)).write("hold-n1", "").write("hold-n2", "");
    let child = desk.hanging("batch b.jsonl --concurrency 2 --json", "n1");
    super::until(|| desk.marks().len() == 2);
    assert_eq!(desk.json("runs").as_array().unwrap().len(), 2);
    has(&desk.call("batch b.jsonl").err, "another process is running this batch");
    desk.remove("hold-n2");
    super::until(|| desk.marks().len() == 4);
    desk.remove("hold-n1");
    let runs = lines(&String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap());
    assert_eq!(
        runs.iter().map(|run| text(&run["outputs"]["call"]["name"])).collect::<Vec<_>>(),
        ["n1", "n2", "n3", "n4"]
    );
}

#[test]
fn an_interrupted_batch_is_finished_without_repeating_work() {
    let desk = desk("required_inputs: [n]", &[CALL]);
    let mut child = desk.write("b.jsonl", requests([1, 1, 2, 3, 4])).hanging("batch b.jsonl --concurrency 1", "n3");
    super::until(|| desk.json("runs --status succeeded").as_array().unwrap().len() == 3);
    child.kill().and_then(|()| child.wait()).unwrap();
    desk.remove("hold-n3");
    assert_eq!(desk.json("prune --older-than 0s")["kept"].as_array().unwrap().len(), 3);
    std::fs::rename(desk.path("b.jsonl"), desk.path("moved.jsonl")).unwrap();
    let said = desk.call("batch moved.jsonl --concurrency 1 --json --lang zh");
    assert_eq!((said.code, lines(&said.out).len(), desk.marks().join(" ")), (0, 5, "n1 n1 n2 n3 n3 n4".into()));
    assert_eq!(desk.json("runs --status succeeded").as_array().unwrap().len(), 5);
    desk.call("batch moved.jsonl");
    assert_eq!(desk.marks().len(), 11, "a batch that was finished runs anew");
}

#[test]
fn each_makes_a_run_for_every_county_from_one_reading_of_the_table() {
    let desk = Desk::new();
    let said =
        desk.write("t.csv", first_counties(4)).call("run 'economy in 2023' --data t.csv --each county_code --json -v");
    let (runs, report) = (lines(&said.out), "monitoring_report_path");
    assert_eq!((said.code, runs.len(), said.err.matches("table read").count()), (0, 4, 1));
    let code = first_counties(4).lines().last().unwrap().split(',').next().unwrap().to_owned();
    let alone = desk.json(&format!("run 'economy in 2023' --data t.csv --input county_code={code}"));
    assert_eq!(artifact(&runs[3], report), artifact(&alone, report));
    has(&desk.call("run economy --each county").err, "Did you mean `county_code`?");
}
