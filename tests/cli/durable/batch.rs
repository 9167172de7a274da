use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value as Json, json};

use super::{ASK, GATE, MEMO, desk};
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
    for (numbers, code) in [(&[9, 1, 10][..], 1), (&[9, 1], 3), (&[9, 9], 0), (&[], 2)] {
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
    fs::rename(desk.path("b.jsonl"), desk.path("moved.jsonl")).unwrap();
    let said = desk.call("batch moved.jsonl --concurrency 1 --json --lang zh");
    assert_eq!((said.code, lines(&said.out).len(), desk.marks().join(" ")), (0, 5, "n1 n1 n2 n3 n3 n4".into()));
    assert_eq!(desk.json("runs --status succeeded").as_array().unwrap().len(), 5);
    assert_eq!(desk.json("prune --older-than 0s")["runs"].as_array().unwrap().len(), 5);
    assert_eq!(fs::read_dir(desk.path(".lockgate/batches")).unwrap().count(), 0);
}

impl Desk {
    /// The calls that a command adds, in the order of their names.
    fn calls_of(&self, words: &str) -> String {
        let before = self.marks().len();
        self.call(words);
        let mut added = self.marks().split_off(before);
        added.sort();
        added.join(" ")
    }
}

#[test]
fn a_batch_given_again_runs_only_what_is_new_changed_or_failed() {
    let then = "{id: then, node: tool, with: {tool: mark, arguments: {name: 'then{{ input.n }}'}}}";
    let desk = desk("required_inputs: [n]", &[CALL, then]);
    desk.write("b.jsonl", requests([1, 2, 3]) + "{\"inputs\": {\"n\": 4}\n").write("fail-then2", "");
    assert_eq!(desk.calls_of("batch b.jsonl"), "n1 n2 n3 then1 then2 then3");
    desk.write("b.jsonl", requests([4, 2, 5, 1, 1])).remove("fail-then2");
    assert_eq!(desk.calls_of("batch b.jsonl"), "n1 n4 n5 then1 then2 then4 then5");
    assert_eq!(desk.write("b.jsonl", requests([3, 1])).calls_of("batch b.jsonl"), "", "a line that came back");
    assert_eq!(desk.write("copy.jsonl", requests([3, 1])).calls_of("batch copy.jsonl"), "");
    assert_eq!(desk.write("copy.jsonl", requests([3, 6])).calls_of("batch copy.jsonl"), "n6 then6");
    assert_eq!(desk.write("other.jsonl", requests([3])).calls_of("batch other.jsonl"), "n3 then3");

    assert_eq!(desk.calls_of("batch b.jsonl --fresh"), "n1 n3 then1 then3");
    let said = desk.call("batch b.jsonl");
    has(&said.out, "nothing finished was done again: 2");
    assert_eq!((said.code, desk.calls_of("batch copy.jsonl"), desk.call("verify").code), (0, "".into(), 0));
}

#[test]
fn a_line_is_known_by_what_it_says_and_by_the_files_that_it_names() {
    let desk = desk("required_inputs: [n, paper]", &[CALL]);
    desk.write("lockgate.yaml", "inputs: {paper: {type: file}}").write("p.txt", "one");
    assert_eq!(desk.write("b.jsonl", r#"{"inputs": {"n": 1, "paper": "p.txt"}}"#).calls_of("batch b.jsonl"), "n1");
    assert_eq!(desk.write("b.jsonl", r#"{"inputs":{"paper":"p.txt","n":1}}"#).calls_of("batch b.jsonl"), "");
    assert_eq!(desk.write("p.txt", "two").calls_of("batch b.jsonl"), "n1");
}

#[test]
fn a_piped_batch_goes_on_with_one_that_had_any_of_its_lines() {
    let desk = desk("required_inputs: [n]", &[CALL]);
    for numbers in [&[1, 2][..], &[3], &[3, 4, 1]] {
        let mut child = desk.command("batch - --concurrency 1").stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(requests(numbers.iter().copied()).as_bytes()).unwrap();
        assert!(child.wait_with_output().unwrap().status.success());
    }
    assert_eq!(desk.marks().join(" "), "n1 n2 n3 n4");
}

#[test]
fn a_half_saved_file_is_not_taken_for_the_batch_and_a_damaged_one_stops_it() {
    let desk = desk("required_inputs: [n]", &[CALL]);
    desk.write("b.jsonl", requests([1])).call("batch b.jsonl");
    let own = || {
        let files = fs::read_dir(desk.path(".lockgate/batches")).unwrap().map(|file| file.unwrap());
        files.into_iter().find(|file| file.file_name() != ".tmpAb12Cd").unwrap().path()
    };
    let saved = fs::read_to_string(own()).unwrap();
    desk.write(".lockgate/batches/.tmpAb12Cd", saved.replace(&desk.latest(), "20200101-0000000000"));
    assert_eq!(desk.write("b.jsonl", requests([1, 2])).calls_of("batch b.jsonl"), "n2");
    assert_eq!(desk.call("verify").code, 0);

    fs::write(own(), "{").unwrap();
    has(&desk.call("batch b.jsonl").err, "It says which lines of a batch have run");
    assert_eq!(desk.marks().len(), 2);
}

#[test]
fn an_empty_batch_is_refused() {
    let desk = desk("", &[ASK]);
    let said = desk.write("b.jsonl", "\n  \r\n").call("batch b.jsonl");
    has(&said.err, "`b.jsonl` holds no request");
    assert_eq!((said.code, desk.path(".lockgate").exists()), (2, false));
}

#[test]
fn a_batch_keeps_within_the_limit_on_open_files() {
    let each = "{id: each, for_each: {in: range(4), as: i, concurrency: 4, steps: [{id: nap, node: tool, with: {tool: mark}}]}}";
    let desk = desk("required_inputs: [n]", &[each]);
    desk.write("mark.sh", "echo a b >> marks; sleep 0.2; echo 1").write("b.jsonl", requests(1..=20));
    let under = |limit: &str| {
        let script = format!("ulimit {limit}; exec \"$0\" batch b.jsonl --fresh --concurrency 20");
        let mut command = Command::new("sh");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_lockgate")]).env("LOCKGATE_STORE", ".lockgate");
        let ended = command.current_dir(desk.path("")).output().unwrap();
        let said = String::from_utf8(ended.stderr).unwrap();
        (ended.status.code().unwrap(), desk.marks().len(), said.contains("`ulimit -n`"))
    };
    assert_eq!(["-n 45", "-n 256", "-S -n 64"].map(under), [(2, 0, true), (0, 80, true), (0, 160, false)]);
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

#[test]
fn an_edit_of_the_catalogue_has_results_computed_anew_and_no_effect_repeated() {
    let value = "{id: v, node: set, with: {value: first}}";
    let given = |desk: &Desk| lines(&desk.write("b.jsonl", requests([1])).call("batch b.jsonl --json").out).remove(0);
    let computing = Desk::new();
    let workflow = format!("workflow_id: w\nrequired_inputs: [n]\noutputs: [v]\nsteps: [{value}]");
    computing.write("lockgate.yaml", "").write("workflows/w.yaml", workflow);
    let acting = desk("required_inputs: [n]\noutputs: [v]", &[value, CALL]);
    for (desk, after) in [(&computing, "second"), (&acting, "first")] {
        assert_eq!(given(desk)["run_id"], given(desk)["run_id"]);
        desk.edit("workflows/w.yaml", "first", "second");
        assert_eq!(given(desk)["outputs"]["v"], after);
    }
    assert_eq!(acting.marks(), ["n1"]);
}

fn memos(count: u32, steps: &[&str]) -> (Desk, Vec<Json>) {
    let desk = desk("required_inputs: [n]\noutputs: [memo_path]", steps).memo("Total {{ input.n }}");
    let runs = lines(&desk.write("b.jsonl", requests(0..count)).call("batch b.jsonl --json").out);
    (desk, runs)
}

fn folder(desk: &Desk, run: &Json, stage: &str) -> std::path::PathBuf {
    desk.path(&format!(".lockgate/runs/{}/{stage}", text(&run["run_id"])))
}

#[test]
fn a_batch_writes_a_draft_only_for_a_later_step_or_a_reviewer() {
    let (desk, runs) = memos(500, &[MEMO]);
    has(&artifact(&runs[499], "memo_path"), "Total 499");
    assert!(!folder(&desk, &runs[499], "draft").exists() && desk.call(&format!("verify {}", desk.latest())).code == 0);

    let read = "{id: read, node: tool, with: {tool: mark, arguments: {name: read, path: '{{ memo_path }}'}}}";
    let (desk, runs) = memos(1, &[MEMO, read]);
    has(&fs::read_to_string(folder(&desk, &runs[0], "draft/memo/memo.md")).unwrap(), "Total 0");

    let desk = super::desk(&format!("{}\noutputs: [memo_path]", super::REVIEWED), &[MEMO]).memo("Words");
    let runs = lines(&desk.write("b.jsonl", "{\"question\": \"go\"}\n".repeat(501)).call("batch b.jsonl --json").out);
    has(&artifact(&runs[0], "memo_path"), "DRAFT");
    has(&artifact(&desk.approve(text(&runs[0]["run_id"]), ""), "memo_path"), "Words");
}

#[test]
fn a_large_batch_leaves_its_files_in_the_store_until_they_are_asked_for() {
    let (desk, runs) = memos(501, &[MEMO]);
    let id = text(&runs[7]["run_id"]);
    assert_eq!((&runs[7]["files"], &runs[7]["artifacts"][0]), (&json!([]), &json!("memo/memo.md")));
    has(&desk.call("batch b.jsonl").err, "--write-files");
    assert!(!folder(&desk, &runs[7], "").exists() && desk.call(&format!("verify {id}")).code == 0);

    assert_eq!(desk.json(&format!("show {id}"))["outputs"], runs[7]["outputs"]);
    has(&artifact(&runs[7], "memo_path"), "Total 7");
    // From now on they are checked like any other run's, and no edit reaches the store.
    let file = folder(&desk, &runs[7], "released/memo/memo.md");
    fs::write(&file, "Total 70").unwrap();
    has(&desk.call(&format!("verify {id}")).out, "has been altered");
    fs::remove_file(file).unwrap();
    // A shared store's files need not be on this machine.
    let said = if std::env::var_os("TEST_POSTGRES").is_some() { "is intact" } else { "cannot be read" };
    has(&desk.call(&format!("verify {id}")).out, said);

    let written = lines(&desk.call("batch b.jsonl --write-files --json").out);
    assert_eq!((&written[7]["run_id"], desk.call(&format!("verify {id}")).code), (&runs[7]["run_id"], 0));
    (0..).zip(&written).for_each(|(n, run)| has(&artifact(run, "memo_path"), &format!("Total {n}")));
}
