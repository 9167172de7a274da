//! Stores that earlier versions wrote. Their files are never changed: a new format version adds a folder.

use std::fs;

use serde_json::json;

use super::store::read_only;
use super::{ASK, GATE, MEMO, REVIEWED, desk, mark};
use crate::{Desk, artifact, has, in_repository, text};

/// The store's format as this build writes it.
const VERSION: u32 = 3;

/// For each folder of fixtures, its version, and a desk with its store and its export.
fn fixtures() -> Vec<(u32, Desk)> {
    let fixture = |folder: fs::DirEntry| {
        let (desk, stored) = (Desk::new(), |name: &str| fs::read(folder.path().join(name)).unwrap());
        desk.write(".lockgate/runs.sqlite", stored("runs.sqlite")).write("run.lockgate", stored("run.lockgate"));
        (folder.file_name().to_str().unwrap()[1..].parse().unwrap(), desk)
    };
    let folders = fs::read_dir(in_repository("tests/stores")).unwrap().map(Result::unwrap);
    let fixtures: Vec<_> = folders.filter(|folder| folder.path().is_dir()).map(fixture).collect();
    assert!(fixtures.iter().any(|(version, _)| *version == 1));
    fixtures
}

fn version_of_sqlite(desk: &Desk) -> u32 {
    let file = rusqlite::Connection::open(desk.path(".lockgate/runs.sqlite")).unwrap();
    file.pragma_query_value(None, "user_version", |row| row.get(0)).unwrap()
}

#[test]
fn a_stored_sqlite_fixture_is_read_as_it_is_if_read_only_and_otherwise_migrated_whole() {
    for (version, desk) in fixtures() {
        let read = ["runs", "prune --older-than 0s --dry-run"].map(String::from);
        let written = ["run --workflow model_analysis", "prune --older-than 0s"];
        assert_eq!((read_only(&desk, &read, &written), version_of_sqlite(&desk)), (vec![0, 0], version));

        let listed = desk.json("runs");
        assert_eq!((listed.as_array().unwrap().len(), version_of_sqlite(&desk)), (6, VERSION));
        let released = text(&listed[5]["run_id"]);
        desk.call(&format!("export {released} -o again.lockgate"));
        let [old, new] =
            ["run", "again"].map(|name| fs::read_to_string(desk.path(&format!("{name}.lockgate"))).unwrap());
        assert_eq!(old.replacen(&format!("\"version\":{version}"), &format!("\"version\":{VERSION}"), 1), new);
        assert_eq!(desk.json("import run.lockgate --store other")["status"], "succeeded");
    }
}

#[test]
fn every_run_in_a_stored_fixture_opens_verifies_and_goes_on() {
    for (_, desk) in fixtures() {
        assert_eq!(["verify", "replay", "show"].map(|words| desk.call(&format!("{words} run.lockgate")).code), [0; 3]);

        let listed = desk.json("runs");
        let [released, waiting, short, cancelled, killed, fitting] =
            std::array::from_fn(|n| text(&listed[5 - n]["run_id"]));
        let statuses =
            [released, waiting, short, cancelled, killed, fitting].map(|id| desk.call(&format!("show {id}")).code);
        assert_eq!((statuses, desk.call("verify").code), ([0, 4, 3, 1, 0, 4], 0));
        has(&artifact(&desk.json(&format!("show {released}")), "memo_path"), "Total 9. Reworded.");

        desk.call(&format!("resume {short} --input n=8"));
        assert_eq!(desk.json(&format!("resume {killed}"))["waiting"][0]["kind"], "interrupted_call");
        desk.approve(killed, "");
        for (id, calls) in [(waiting, "b"), (short, "b"), (killed, "a b")] {
            assert_eq!([(); 2].map(|()| desk.approve(id, "")["status"].clone()), ["needs_human_review", "succeeded"]);
            let made = fs::read_to_string(desk.path(&format!(".lockgate/runs/{id}/pin/mark/marks"))).unwrap();
            let names: Vec<&str> = made.lines().filter_map(|line| line.split(' ').next()).collect();
            assert_eq!(names.join(" "), calls, "finished calls are still found by their keys");
        }
        assert_eq!(desk.json(&format!("review {fitting} approve --by R"))["outputs"], json!({"slope": 0.6}));
    }
}

const FIT: &str = r#"
workflow_id: fit
outputs: [slope]
steps:
  - {id: panel, node: load_dataset}
  - {id: family, node: route_model_family}
  - {id: checked, node: quality_gate, with: {dataset: "{{ panel }}", family: "{{ family }}"}}
  - {id: ask, node: human_review}
  - {id: result, node: run_model, with: {gate: "{{ checked }}"}}
  - {id: slope, node: set, with: {value: "{{ result.coefficients.x.estimate | round(6) }}"}}
"#;

#[test]
#[ignore = "writes the fixture of VERSION"]
fn write_the_fixture() {
    let words = "{id: words, node: role, with: {role: writer, fallback: Drafted.}}";
    let steps = [&mark("a", "long: '{{ \"x\" * 50000 }}'"), GATE, ASK, words, &mark("b", ""), MEMO];
    let desk = desk(&format!("{REVIEWED}\nroles: [writer]\nrequired_inputs: [n]\noutputs: [memo_path]"), &steps);
    let desk = desk.saying("").memo("Total {{ input.n }}. {{ words }}");
    desk.write("lockgate.yaml", "default_workflow: w").write("workflows/fit.yaml", FIT).write("new.txt", "Reworded.");
    desk.write(
        "model_specs/fit.yaml",
        "{model_family_id: fit, required_request_fields: [target_metric, feature_metrics], methods: {ols: {}}}",
    );
    desk.write("t.csv", "id,x,y\n1,1,2\n2,2,4\n3,3,5\n4,4,4\n5,5,5\n");

    let released = desk.id("run go --input n=1");
    desk.call(&format!("resume {released} --input n=9"));
    for verdict in ["approve", "revise --text new.txt", "approve --revision 3 --comment read"] {
        desk.call(&format!("review {released} {verdict} --by R"));
    }
    desk.call("run go --input n=9");
    desk.call("run go --input n=1");
    desk.call(&format!("cancel {}", desk.id("run go --input n=9")));
    desk.killed("run go --input n=9", "a");
    desk.call(r#"run --workflow fit --data t.csv --entity id --input target_metric=y --input feature_metrics=["x"]"#);

    let folder = in_repository(&format!("tests/stores/v{VERSION}"));
    fs::create_dir_all(in_repository("tests/stores")).and_then(|()| fs::create_dir(&folder)).unwrap();
    assert_eq!(desk.call(&format!("export {released} -o '{}'", folder.join("run.lockgate").display())).code, 0);
    fs::copy(desk.path(".lockgate/runs.sqlite"), folder.join("runs.sqlite")).unwrap();
}
