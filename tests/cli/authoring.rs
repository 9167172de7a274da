//! What an expert who edits a catalogue uses.

use std::fs;

use serde_json::{Value as Json, json};

use crate::{Desk, has, in_repository};

const BRANCHING: &str = r#"workflow_id: w
required_inputs: [n]
tools: [t]
outputs: [size]
steps:
  - {id: enough, node: gate, with: {require: [{that: input.n > 0}]}}
  - id: size
    switch:
      cases: [{when: input.n > 9, steps: [{id: big, node: tool, with: {tool: t}, on_error: []}]}]
"#;

fn branching() -> Desk {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "")
        .write("workflows/w.yaml", BRANCHING)
        .write("tools/t.yaml", "{tool_id: t, command: [absent]}");
    desk
}

#[test]
fn the_catalogues_of_this_repository_are_clean_and_their_cases_cover_them() {
    for folder in [".", "examples/invoice-approval", "crates/cli/starter"] {
        let call = |command: &str| {
            let output = Desk::new()
                .command(&format!("{command} --json --catalog"))
                .arg(in_repository(folder))
                .output()
                .unwrap();
            assert_eq!(output.status.code(), Some(0), "{folder}: {}", String::from_utf8_lossy(&output.stdout));
            serde_json::from_slice::<Json>(&output.stdout).unwrap()
        };
        assert_eq!((&call("check")["diagnostics"], &call("test")["uncovered"]), (&json!([]), &json!([])), "{folder}");
    }
}

#[test]
fn what_init_and_new_write_passes_check_and_nothing_is_overwritten() {
    for template in ["starter", "county"] {
        let desk = Desk::new();
        assert_eq!(desk.call(&format!("init --template {template}")).code, 0);
        for kind in ["workflow", "role", "model-spec", "tool", "artifact"] {
            assert_eq!(desk.call(&format!("new {kind} my-{kind}")).code, 0);
        }
        assert_eq!(
            (desk.call("check").out.as_str(), desk.call("test").code),
            ("No problems found.\n", 0),
            "{template}"
        );
        assert_eq!(desk.json("run my-workflow --input amount=2")["outputs"]["finding"], "The amount is 2.");
        assert_eq!(["init", "new role my-role", "new tool ../x"].map(|words| desk.call(words).code), [2, 2, 2]);
        has(&desk.call("list").out, "my-model-spec");
    }
}

#[test]
fn check_underlines_the_mistake_and_a_run_is_refused() {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "")
        .write("workflows/w.yaml", "workflow_id: w\nsteps:\n  - {id: 甲, node: set, with: {vaule: 1}}\n");
    let shown = "\
error[unknown-key]: unknown key `vaule`
 --> workflows/w.yaml:3:31
  |
3 |   - {id: 甲, node: set, with: {vaule: 1}}
  |                                ^^^^^
  |
  = help: Did you mean `value`?

Errors: 1. Warnings: 0.
";
    let (checked, run) = (desk.call("check"), desk.call("run go"));
    assert_eq!((checked.code, checked.out.as_str(), run.code, run.err.as_str()), (2, shown, 2, shown));
    has(&desk.call("check --lang zh").out, "不认识的键 `vaule`");
}

#[test]
fn a_failed_case_shows_expected_beside_actual_and_what_is_uncovered() {
    let desk = branching();
    desk.write(
        "tests/t.yml",
        "cases:\n  - {name: a <small> one, run: {inputs: {n: 1}}, expect: {status: failed, outputs.sise: 1}}\n",
    );
    let shown = "\
✗ a <small> one (tests/t.yml:2)
    status
      expected: \"failed\"
      actual:   \"succeeded\"
    outputs.sise
      expected: 1
      actual:   no `sise`. Did you mean `size`?

No case covers:
  w, enough: gate closes (workflows/w.yaml:6)
  w, size: case 1 (workflows/w.yaml:7)
  w, big: on_error (workflows/w.yaml:9)
0 passed, 1 failed
";
    let said = desk.call("test --junit out.xml");
    assert_eq!((said.code, said.out.as_str()), (1, shown));
    has(
        &fs::read_to_string(desk.path("out.xml")).unwrap(),
        "tests=\"1\" failures=\"1\">\n    <testcase name=\"a &lt;small&gt; one\"",
    );
}

#[test]
fn a_case_that_could_not_fail_or_calls_an_unscripted_tool_does_not_pass() {
    let desk = branching();
    has(&desk.call("test").err, "no test case");
    has(&desk.write("tests/t.yaml", "cases: [{route: hello}]").call("test").err, "asserts nothing");
    let hidden_by_on_error =
        desk.write("tests/t.yaml", "cases: [{run: {inputs: {n: 10}}, expect: {status: succeeded}}]").call("test");
    has(&hidden_by_on_error.out, "the tool `t` has no scripted result");
    assert_eq!(hidden_by_on_error.code, 1);
}

#[test]
fn a_graph_shows_every_path() {
    let desk = branching();
    let mermaid = desk.call("graph").out;
    let edges: Vec<&str> = mermaid.lines().filter(|line| line.contains("-->")).map(str::trim).collect();
    assert_eq!(
        edges,
        [
            "n0 --> n1",
            "n1 --> n2",
            "n2 -->|\"input.n #62; 9\"| n3",
            "n3 --> n5",
            "n3 -->|\"on error\"| n5",
            "n2 -->|\"otherwise\"| n5"
        ]
    );
    has(&desk.call("graph w --format dot").out, "n1 [shape=hexagon, label=\"Gate\\nenough: gate\"];");
}

#[test]
fn the_committed_schemas_are_current_and_tell_a_sound_file_from_a_slip() {
    let schemas = Desk::new().json("schema");
    for (name, schema) in schemas.as_object().unwrap() {
        let committed = fs::read_to_string(in_repository(&format!("schemas/{name}.json"))).unwrap();
        assert!(committed == format!("{schema:#}\n"), "run `lockgate schema --write`");
    }
    let validator = jsonschema::validator_for(&schemas["workflow"]).unwrap();
    let is_valid = |step: Json| validator.is_valid(&json!({"workflow_id": "w", "roles": "a, b", "steps": [step]}));
    assert!(is_valid(
        json!({"id": "a", "node": "monitor", "with": {"gate": "{{ g }}", "base_period": "{{ input.year }}"}})
    ));
    assert!(!is_valid(json!({"id": "a", "node": "set", "with": {"vaule": 1}})));
    assert!(!is_valid(json!({"id": "a", "node": "gate", "with": {"require": [{"that": "x", "otherwise": "stop"}]}})));
}

#[test]
fn a_contract_must_name_real_methods_and_dimensions() {
    let desk = branching();
    desk.write("model_specs/m.yaml", "model_family_id: m\nminimum_shape: {peroid_count: 2}\nmethods:\n  ols: {minimum_shape: {control_count: 1}}\n  dId: {}\n");
    let found = desk.json("check");
    let lines: Vec<(&Json, &Json)> =
        found["diagnostics"].as_array().unwrap().iter().map(|one| (&one["code"], &one["line"])).collect();
    assert_eq!(json!(lines), json!([["contract", 2], ["contract", 4], ["contract", 5]]));
}

#[test]
fn a_case_may_script_a_function_and_finds_no_note_of_another_case() {
    let call = |id: &str, tool: &str, arguments: &str| {
        format!("- {{id: {id}, node: tool, with: {{tool: {tool}, arguments: {{{arguments}}}}}}}\n")
    };
    let steps = call("asked", "oracle", "")
        + &call("found", "search_notes", "query: pears")
        + &call("saved", "save_note", "title: pears, text: pears");
    let head = "workflow_id: w\ntools: [oracle, search_notes, save_note]\noutputs: [asked, found]";
    let case =
        "- {run: {question: go, tools: {oracle: [{result: 7}]}}, expect: {outputs.asked: 7, outputs.found: []}}\n";
    let desk = Desk::new();
    desk.write("lockgate.yaml", "").write("tools/oracle.yaml", "{tool_id: oracle, function: oracle}");
    desk.write("workflows/w.yaml", format!("{head}\nsteps:\n{steps}"));
    let said = desk.write("tests/w.yaml", format!("cases:\n{case}{case}")).call("test");
    assert_eq!(said.code, 0, "{}{}", said.out, said.err);
}

#[test]
fn two_workflows_type_one_input_in_their_own_ways() {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "default_workflow: a\ninputs: {order: {type: boolean}}");
    for (id, field) in [("a", "{type: text}"), ("b", "{type: number, default: 3}")] {
        let steps = "outputs: [got]\nsteps: [{id: got, node: set, with: {value: '{{ input.order }}'}}]";
        desk.write(&format!("workflows/{id}.yaml"), format!("workflow_id: {id}\ninputs: {{order: {field}}}\n{steps}"));
    }
    let got = |words: &str| desk.json(&format!("run --workflow {words}"))["outputs"]["got"].clone();
    assert_eq!(["a --input order=7", "b --input order=7", "b"].map(got), [json!("7"), json!(7), json!(3)]);
    has(&desk.call("run --workflow b --input order=x").err, "must be a number");
    has(&desk.call("run --workflow b --input order=20240517000123456789017").err, "as `type: text`");
}
