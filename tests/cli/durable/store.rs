use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::{Value as Json, json};

use super::{ASK, GATE, MEMO, desk, mark};
use crate::{Desk, artifact, has, text};

fn size(desk: &Desk, store: &str) -> u64 {
    database(desk, store).len() as u64
}

/// Text that compresses to no less than three quarters of its length.
fn noise(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| random.alphanumeric()).collect()
}

/// SQLite's file, and its journal.
fn database(desk: &Desk, store: &str) -> Vec<u8> {
    ["", "-wal"].map(|end| fs::read(desk.path(&format!("{store}/runs.sqlite{end}"))).unwrap_or_default()).concat()
}

#[test]
fn a_list_that_grows_in_a_loop_takes_room_in_proportion_and_comes_back_whole() {
    let grow = |id: &str| {
        format!(
            "{{id: {id}, repeat: {{max: 100, steps: [{{id: {id}_more, writes: all, node: set, with: {{value: \"{{{{ all + ['finding number ' ~ all | length] }}}}\"}}}}]}}}}"
        )
    };
    let stored = |rounds: usize| {
        let [first, second] = ["first", "second"].map(|id| grow(id).replace("100", &rounds.to_string()));
        let desk = desk("outputs: [all]", &["{id: all, node: set, with: {value: []}}", &first, ASK, &second]);
        let id = desk.id("run go --store s");
        let all: Vec<String> = (0..2 * rounds).map(|n| format!("finding number {n}")).collect();
        assert_eq!(desk.json(&format!("review {id} approve --by R --store s"))["outputs"]["all"], json!(all));
        assert_eq!(desk.json(&format!("show {id} --store s"))["outputs"]["all"], json!(all));
        let verified = desk.json(&format!("verify {id} --store s"));
        assert!(
            verified["intact"] == true && verified["records"].as_u64().unwrap() < 2 * rounds as u64 + 20,
            "no round ran twice"
        );
        size(&desk, "s")
    };
    let (few, many) = (stored(100), stored(800));
    assert!(many < 11 * few, "{few} and {many} bytes");
}

#[test]
fn prune_keeps_what_was_released_unless_it_is_told_otherwise() {
    let desk = desk("outputs: [memo_path]", &[MEMO]).memo("Words");
    let runs = [(); 3].map(|()| desk.json("run go"));
    let [written, lost, unwanted] = runs.each_ref().map(|run| text(&run["run_id"]));
    desk.call(&format!("export {written} -o run.lockgate"));
    fs::remove_dir_all(desk.path(&format!(".lockgate/runs/{lost}"))).unwrap();
    assert_eq!(desk.json(&format!("prune {unwanted} --released"))["released"], json!([]));
    assert_eq!(desk.json("prune --older-than 0s")["released"].as_array().unwrap().len(), 2);
    runs[..2].iter().for_each(|run| has(&artifact(run, "memo_path"), "Words"));
    let exists = |name: String| desk.path(&format!(".lockgate/runs/{name}")).exists();
    assert_eq!((desk.json("runs"), [format!("{written}/draft"), unwanted.into()].map(exists)), (json!([]), [false; 2]));

    // What outlived a run is not taken for the files of the next with its id.
    desk.write(&format!(".lockgate/runs/{written}/released/earlier.md"), "").call("import run.lockgate");
    assert_eq!(desk.call("verify").code, 0);
}

#[test]
fn prune_leaves_no_text_in_sqlite_or_its_journal_while_another_process_has_it_open() {
    let desk = desk("", &["{id: long, node: set, with: {value: '{{ question * 900 }}'}}"]);
    let line = |n: usize| format!("{}\n", json!({"question": format!("{} {n}", ["open", "PRIVATE"][n % 2])}));
    desk.call("run open --store s");
    let reader = rusqlite::Connection::open(desk.path("s/runs.sqlite")).unwrap();
    reader.execute_batch("SELECT count(*) FROM runs").unwrap();
    let said = desk.write("b.jsonl", (0..200).map(line).collect::<String>()).call("batch b.jsonl --store s --json");
    let runs = said.out.lines().skip(1).step_by(2).map(|line| serde_json::from_str::<Json>(line).unwrap());
    let ids: Vec<String> = runs.map(|run| text(&run["run_id"]).to_owned()).collect();
    assert_eq!(desk.json(&format!("prune {} --store s", ids.join(" ")))["may_have_scraps"], false);
    assert!(!String::from_utf8_lossy(&database(&desk, "s")).contains("PRIVATE"));
    has(&desk.call("verify --store s").out, "101 of 101");
}

/// It mounts a small disk of its own, where the system allows that.
#[test]
#[cfg(target_os = "linux")]
fn prune_makes_room_in_sqlite_on_a_disk_with_none() {
    let step = "{id: all, for_each: {in: range(600), as: i, steps: [{id: one, node: set, with: {value: '{{ question * 150 }}{{ i }}'}}]}}";
    let desk = desk("", &[step]);
    let in_namespace = |script: &str| {
        let script = format!("mkdir -p s && mount -t tmpfs -o size=5m none s && {script}");
        let mut command = Command::new("unshare");
        command.args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_lockgate")]).env("LOCKGATE_STORE", "s");
        command.current_dir(desk.path("")).output().ok().filter(|ended| ended.status.success())
    };
    if in_namespace("true").is_none() {
        return eprintln!("no disk can be mounted here");
    }
    let script = r#"while "$0" run PRIVATE; do :; done; cat /dev/zero > s/filler
        "$0" prune --older-than 0s --status succeeded,running > pruned 2>&1; cat s/runs.sqlite* > left
        "$0" run open && "$0" verify > verified; true"#;
    in_namespace(script).unwrap();
    let read = |name: &str| String::from_utf8_lossy(&fs::read(desk.path(name)).unwrap_or_default()).into_owned();
    has(&read("pruned"), "Removed runs");
    has(&read("verified"), "1 of 1");
    assert!(!read("left").contains("PRIVATE"));
}

#[test]
fn the_store_grows_with_the_steps_and_holds_a_large_value_once() {
    let step = "{id: all, for_each: {in: range(input.n), as: i, steps: [{id: one, node: set, with: {value: '{{ input.table }}'}}]}}";
    let desk = desk("required_inputs: [n, table]", &[step]);
    let stored = |store: &str, n: u32, table: &str| {
        desk.write("in.json", json!({"n": n, "table": table}).to_string());
        assert_eq!(desk.call(&format!("run go --inputs in.json --store {store}")).code, 0);
        size(&desk, store)
    };
    let (few, many) = (stored("few", 1000, "x"), stored("many", 10_000, "x"));
    assert!(many > 7 * few && many < 11 * few, "{few} and {many} bytes");
    let large = stored("large", 100, &noise(0, 500_000));
    assert!(large < 700_000, "{large} bytes");
}

#[test]
fn prune_removes_ended_runs_and_shrinks_sqlite_by_the_blobs_that_no_other_uses() {
    let desk = desk("required_inputs: [n, table]", &[GATE, MEMO]).memo("Words");
    let run = |n: u8, table: u64| {
        desk.write("in.json", json!({"n": n, "table": noise(table, 250_000)}).to_string()).id("run go --inputs in.json")
    };
    let (short, ended) = (run(1, 0), [run(9, 0), run(9, 1)]);
    let before = size(&desk, ".lockgate");
    assert_eq!(
        [desk.json("prune")["runs"].clone(), desk.json("prune --older-than 1d")["runs"].clone()],
        [json!([]), json!([])]
    );
    let rehearsed = desk.json("prune --older-than 0s --released --dry-run");
    assert_eq!(
        (&rehearsed["runs"], &rehearsed),
        (&json!([ended[1], ended[0]]), &desk.json("prune --older-than 0s --released"))
    );
    assert!(
        size(&desk, ".lockgate") < before - 150_000 && !desk.path(&format!(".lockgate/runs/{}", ended[0])).exists()
    );
    assert_eq!(desk.call(&format!("resume {short} --input n=9")).code, 0);
    assert_eq!(desk.call("verify").code, 0);
    has(&desk.call("prune --older-than soon").err, "such as 90d");
}

#[test]
fn a_newer_sqlite_store_is_refused_and_left_as_it_is() {
    let (desk, file) = (desk("", &[ASK]), ".lockgate/runs.sqlite");
    let id = desk.id("run go");
    rusqlite::Connection::open(desk.path(file)).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let before = fs::read(desk.path(file)).unwrap();
    for words in
        ["run go", "runs", "prune --older-than 0s", &format!("review {id} approve --by R"), &format!("verify {id}")]
    {
        let said = desk.call(words);
        assert!(said.code == 2 && said.err.contains("Upgrade Lockgate"), "{words}: {}", said.err);
    }
    assert!(fs::read(desk.path(file)).unwrap() == before);
}

#[test]
fn a_full_disk_under_sqlite_stops_the_run_before_its_next_effect_and_loses_nothing() {
    let large = "{id: large, for_each: {in: range(1500), as: i, steps: [{id: one, node: set, with: {value: '{{ \"x\" * 300 }}'}}]}}";
    let desk = desk("", &[&mark("a", ""), large, &mark("b", "")]);
    // A limit on the size of files fails a write as a full disk does.
    let limited = ["-c", "trap '' XFSZ; ulimit -f 600; exec \"$0\" run go", env!("CARGO_BIN_EXE_lockgate")];
    let ended = Command::new("sh")
        .args(limited)
        .env("LOCKGATE_STORE", ".lockgate")
        .current_dir(desk.path(""))
        .output()
        .unwrap();
    has(&String::from_utf8_lossy(&ended.stderr), "Check that the disk has room");
    assert_eq!((ended.status.code(), desk.marks().join(" ")), (Some(2), "a".into()));
    assert_eq!((desk.call(&format!("resume {}", desk.latest())).code, desk.marks().join(" ")), (0, "a b".into()));
}

#[test]
fn a_read_only_sqlite_store_can_be_read_and_says_why_it_cannot_be_written() {
    let desk = desk("", &[ASK, &mark("a", "")]);
    let id = desk.id("run go");
    let written = ["run go", &format!("review {id} approve --by R"), &format!("cancel {id}")];
    assert_eq!(
        read_only(&desk, &["show", "verify", "replay"].map(|words| format!("{words} {id}")), &written),
        [4, 0, 0]
    );
    assert_eq!((desk.call(&format!("review {id} approve --by R")).code, desk.marks().len()), (0, 1));
}

/// The exit codes of the commands that `read` the desk's store while it is read-only. Those that `write` must say so.
pub fn read_only(desk: &Desk, read: &[String], write: &[&str]) -> Vec<i32> {
    let chmod = |mode: &str| {
        assert!(Command::new("chmod").args(["-R", mode]).arg(desk.path(".lockgate")).status().unwrap().success())
    };
    // Permissions do not bind root, and another user may be unable to reach the build folder.
    let is_root = fs::metadata(desk.path("")).unwrap().uid() == 0;
    fs::set_permissions(desk.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    let (built, program) = (env!("CARGO_BIN_EXE_lockgate"), desk.path("lockgate"));
    assert!(Command::new("cp").arg(built).arg(&program).status().unwrap().success());
    let call = |words: &str| {
        let mut command = Command::new(&program);
        command.args(words.split(' ')).env("LOCKGATE_STORE", ".lockgate").current_dir(desk.path(""));
        let ended = if is_root { command.uid(65534).output() } else { command.output() }.unwrap();
        (ended.status.code().unwrap(), String::from_utf8(ended.stderr).unwrap())
    };
    chmod("a-w");
    let codes = read.iter().map(|words| call(words).0).collect();
    let written: Vec<_> = write.iter().map(|words| call(words)).collect();
    chmod("u+w");
    written.iter().for_each(|(code, said)| assert!(*code == 2 && said.contains("writable"), "{said}"));
    codes
}
