//! A model's method that a script computes.

use serde_json::json;

use crate::{Desk, artifact, has, result, text};

fn with_script(script: &str) -> Desk {
    let desk = Desk::new();
    let family = "model_family_id: own\nroute_terms: [zork]\nrequired_request_fields: [target_metric]\noptional_request_fields: [threshold]\nfields: {threshold: {type: text}}\nmethods: {ols: {tool: own, rows: cross_section}}";
    desk.write("lockgate.yaml", "extends: bundled")
        .write("model_specs/own.yaml", family)
        .write("tools/own.yaml", "tool_id: own\ncommand: [sh, own.sh]\nfiles: [own.sh]\ntimeout: 2s")
        .write("own.sh", script)
        .write("two.csv", "county,year,gdp\n1,2020,5\n1,2021,6\n2,2021,7\n3,2021,\n");
    desk
}

const RUN: &str = "run 'zork GDP' --data two.csv --input threshold=high";

#[test]
fn it_gets_the_gated_rows_and_its_result_becomes_the_standard_report() {
    let desk = with_script(
        r#"echo "{\"fields\": {\"got\": $(cat)}, \"summary\": \"It went well.\", \"tables\": [{\"title\": \"T\", \"columns\": [\"Who\", \"gdp\"], \"rows\": [[\"<b>\", 1.5]]}]}""#,
    );
    let run = desk.json(RUN);
    let got = &result(&run)["got"];
    assert_eq!(got["request"], json!({"target_metric": "gdp", "threshold": "high"}));
    let row = |code: &str, gdp: f64| json!({"county_code": code, "county_name": code, "period": 2021, "gdp": gdp});
    assert_eq!(got["rows"], json!([row("1", 6.0), row("2", 7.0)]));
    let report = artifact(&run, "model_analysis_report_path");
    ["It went well.", "| Who | GDP |", "| &lt;b&gt; | 1.500 |"].iter().for_each(|part| has(&report, part));
    desk.write("own.sh", "exit 9");
    assert_eq!(desk.call(&format!("replay {}", text(&run["run_id"]))).code, 0);
}

#[test]
fn whatever_goes_wrong_with_the_script_is_said_at_its_step() {
    for (script, said) in [
        ("echo boom >&2; exit 3", "failed (exit status: 3): boom"),
        ("sleep 60", "had not finished after 2s"),
        ("true", "printed nothing"),
        ("echo loading; echo {}", "not one JSON object"),
        (r#"echo '{"tabels": []}'"#, "'tabels' was unexpected"),
        (r#"echo '{"facts": [{"measure": "m", "value": "high"}]}'"#, "wrong at `/facts/0/value`"),
        (r#"echo '{"facts": [{"measure": "m", "value": 1, "entity": "3"}]}'"#, "the code of none of its rows"),
        (r#"echo '{"fields": {"conclusive": true}}'"#, "the field `conclusive`, which every result has already"),
    ] {
        let run = with_script(script).json(RUN);
        assert_eq!((text(&run["status"]), text(&run["error"]["step"])), ("failed", "result"), "{script}");
        has(text(&run["error"]["message"]), said);
    }
}

#[test]
fn a_script_may_refuse_and_must_be_pinned() {
    let desk = with_script(r#"echo '{"refusal": {"code": "flat", "message": "Nothing varies."}}'"#);
    assert_eq!(desk.json(RUN)["reasons"], json!(["Nothing varies."]));
    desk.write("tools/own.yaml", "tool_id: own\ncommand: [sh, own.sh]");
    has(&desk.call("check").out, "Add `files: [own.sh]`.");
}
