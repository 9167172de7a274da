use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;

use super::{ASK, GATE, MEMO, desk, mark};
use crate::{Desk, has};

fn size(desk: &Desk, store: &str) -> u64 {
    let files = fs::read_dir(desk.path(store)).unwrap().map(|file| file.unwrap().metadata().unwrap());
    files.filter(|file| file.is_file()).map(|file| file.len()).sum()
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
    let large = stored("large", 100, &"0123456789".repeat(50_000));
    assert!(large < 700_000, "{large} bytes");
}

#[test]
fn prune_removes_ended_runs_and_shrinks_sqlite_by_the_blobs_that_no_other_uses() {
    let desk = desk("required_inputs: [n, table]", &[GATE, MEMO]).memo("Words");
    let run = |n: u8, table: &str| {
        desk.write("in.json", json!({"n": n, "table": table.repeat(200_000)}).to_string()).id("run go --inputs in.json")
    };
    let (short, ended) = (run(1, "a"), [run(9, "a"), run(9, "b")]);
    let before = size(&desk, ".lockgate");
    assert_eq!(
        [desk.json("prune")["runs"].clone(), desk.json("prune --older-than 1d")["runs"].clone()],
        [json!([]), json!([])]
    );
    let rehearsed = desk.json("prune --older-than 0s --dry-run");
    assert_eq!((&rehearsed["runs"], &rehearsed), (&json!([ended[1], ended[0]]), &desk.json("prune --older-than 0s")));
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
    let large = "{id: large, node: set, with: {value: '{{ \"x\" * 900000 }}'}}";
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
    let read = ["show", "verify", "replay"].map(|words| call(&format!("{words} {id}")).0);
    let written = [call("run go"), call(&format!("review {id} approve --by R")), call(&format!("cancel {id}"))];
    chmod("u+w");
    assert_eq!(read, [4, 0, 0]);
    written.iter().for_each(|(code, said)| assert!(*code == 2 && said.contains("writable"), "{said}"));
    assert_eq!((desk.call(&format!("review {id} approve --by R")).code, desk.marks().len()), (0, 1));
}
