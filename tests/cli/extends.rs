//! One catalogue on top of another.

use serde_json::json;

use crate::{Desk, has, text};

const GREET: &str = "workflow_id: greet\ntools: [say]\noutputs: [said]\nsteps:\n  - {id: said, node: tool, with: {tool: say}}\n  - {id: ok, node: human_review, with: {message: Well?}}\n  - {id: again, writes: said, node: tool, with: {tool: say}}\n";

fn layered() -> Desk {
    let desk = Desk::new();
    desk.write(
        "base/lockgate.yaml",
        "extends: bundled\ndefault_workflow: greet\nvocabulary: {metrics: {gdp: {aliases: [大盘]}}}",
    )
    .write("base/workflows/greet.yaml", GREET)
    .write("base/tools/say.yaml", "tool_id: say\ncommand: [cat, word.txt]\nfiles: [word.txt]")
    .write("base/word.txt", "hello")
    .write("own/lockgate.yaml", "extends: ../base");
    desk
}

#[test]
fn a_bases_tool_runs_in_its_own_folder_and_is_pinned_with_the_run() {
    let desk = layered();
    let run = desk.json("run hi --catalog own");
    std::fs::remove_dir_all(desk.path("base")).unwrap();
    let done = desk.json(&format!("review {} approve --by Reviewer", text(&run["run_id"])));
    assert_eq!((text(&done["status"]), text(&done["outputs"]["said"])), ("succeeded", "hello"));
}

#[test]
fn the_vocabulary_adds_up_and_the_sample_is_inherited() {
    let desk = layered();
    for name in ["大盘", "生产总值"] {
        let run = desk.json(&format!("run 青岚县{name}的运行情况 --catalog own"));
        assert_eq!(desk.step(&run, "input")["decision"]["metrics"]["value"], json!(["gdp"]));
        has(&run["notices"].to_string(), "synthetic");
    }
}

#[test]
fn an_override_must_be_explicit_and_list_says_where_each_entry_is_from() {
    let desk = layered();
    desk.write("own/workflows/mine.yaml", "workflow_id: greet\nsteps: []");
    has(&desk.call("check --catalog own").out, "add `override: true`");
    desk.write("own/workflows/mine.yaml", "workflow_id: greet\noverride: true\nsteps: []");
    let listed = desk.json("list --catalog own");
    let origin = |kind: &str, id: &str| {
        listed[kind]
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["id"] == id)
            .map(|one| json!([one["base"], one["override"]]))
    };
    assert_eq!(
        json!([origin("workflows", "greet"), origin("tools", "say"), origin("workflows", "model_analysis")]),
        json!([[null, true], ["../base", false], ["bundled", false]])
    );
    desk.write("own/workflows/mine.yaml", "workflow_id: gret\noverride: true\nsteps: []");
    has(&desk.call("check --catalog own").out, "no base catalogue has a `gret` to override");
}

#[test]
fn a_base_that_is_absent_or_leads_back_is_reported() {
    let desk = layered();
    for (file, base) in [("own", "../nowhere"), ("own", "."), ("base", "../own")] {
        desk.write("own/lockgate.yaml", "extends: ../base")
            .write(&format!("{file}/lockgate.yaml"), format!("extends: {base}"));
        has(&desk.call("check --catalog own").out, &format!("there is no catalogue `{base}` to extend"));
    }
}
