use std::fs;

use serde_json::json;

use crate::{Desk, artifact, has, text};

const REPORT: &str = "model_analysis_report_path";

fn waiting() -> (Desk, serde_json::Value, String) {
    let desk = Desk::new();
    let run = desk.json("run 'causal effect of the subsidy'");
    let id = text(&run["run_id"]).to_owned();
    (desk, run, id)
}

#[test]
fn approval_releases_the_same_report_without_its_draft_mark() {
    let (desk, run, id) = waiting();
    let done = desk.json(&format!("review {id} approve --by Reviewer --comment checked"));
    assert_eq!(
        artifact(&run, REPORT),
        format!("> **DRAFT**: not approved. Do not circulate.\n\n{}", artifact(&done, REPORT))
    );
    assert!(text(&run["outputs"][REPORT]).contains("draft") && !text(&done["outputs"][REPORT]).contains("draft"));
    assert_eq!((text(&done["status"]), text(&done["reviews"][0]["comment"])), ("succeeded", "checked"));
    assert_eq!((desk.json(&format!("show {id}")), &desk.json("runs")[0]["status"]), (done, &json!("succeeded")));
}

#[test]
fn a_rejection_releases_nothing_and_is_final() {
    let (desk, _, id) = waiting();
    assert_eq!(desk.call(&format!("review {id} reject --by First")).code, 1);
    let late = desk.call(&format!("review {id} approve --by Second"));
    has(&late.err, "already rejected by First");
    assert!(late.code == 2 && !desk.path(&format!(".lockgate/runs/{id}/released")).exists());
}

#[test]
fn an_altered_draft_cannot_be_approved_until_it_is_restored() {
    let (desk, run, id) = waiting();
    let draft = text(&run["outputs"][REPORT]);
    fs::write(draft, artifact(&run, REPORT).replace("rise", "leap")).unwrap();
    has(&desk.call(&format!("review {id} approve --by R")).err, "has been altered");
    fs::remove_file(draft).unwrap();
    desk.call(&format!("show {id}"));
    assert_eq!(desk.call(&format!("review {id} approve --by R")).code, 0);
}

#[test]
fn no_verdict_opens_a_gate() {
    let desk = Desk::new();
    let id = text(&desk.json("run causal")["run_id"]).to_owned();
    has(&desk.call(&format!("review {id} approve --by R")).err, "no verdict can open a gate");
    assert_eq!(desk.json(&format!("show {id}"))["status"], "needs_data");
}

#[test]
fn an_approved_step_goes_on_with_the_pinned_workflow_and_data() {
    let workflow = r#"
workflow_id: w
outputs: [slope]
steps:
  - {id: panel, node: load_dataset}
  - {id: family, node: route_model_family}
  - {id: checked, node: quality_gate, with: {dataset: "{{ panel }}", family: "{{ family }}"}}
  - {id: ask, node: human_review, with: {message: "Fit {{ checked.shape.row_count }} rows?"}}
  - {id: result, node: run_model, with: {gate: "{{ checked }}"}}
  - {id: slope, node: set, with: {value: "{{ result.coefficients.x.estimate | round(6) }}"}}
"#;
    let desk = Desk::new();
    desk.write("lockgate.yaml", "")
        .write("workflows/w.yaml", workflow)
        .write("t.csv", "id,x,y\n1,1,2\n2,2,4\n3,3,5\n4,4,4\n5,5,5\n");
    desk.write(
        "model_specs/fit.yaml",
        "{model_family_id: fit, required_request_fields: [target_metric, feature_metrics], methods: {ols: {}}}",
    );
    desk.write("in.json", "\u{FEFF}{\"target_metric\": \"y\", \"feature_metrics\": [\"x\"]}");
    let run = desk.json("run go --data t.csv --entity id --inputs in.json");
    assert_eq!(run["waiting"][0]["message"], "Fit 5 rows?");
    desk.write("workflows/w.yaml", "broken: [").write("t.csv", "");
    assert_eq!(desk.json(&format!("review {} approve --by R", text(&run["run_id"])))["outputs"], json!({"slope": 0.6}));
}
