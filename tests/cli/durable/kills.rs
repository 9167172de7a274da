use std::collections::{HashMap, HashSet};
use std::io::{BufRead, BufReader};
use std::time::Duration;

use super::{MEMO, desk, mark, signal};
use crate::{Desk, artifact, has, text};

/// Calls in a loop, in branches, in a sub-workflow and around a caught failure, with plain steps between them.
fn tangled() -> Desk {
    let call =
        |id: &str, name: &str| format!("{{id: {id}, node: tool, with: {{tool: mark, arguments: {{name: '{name}'}}}}}}");
    let steps = [
        "{id: count, node: set, with: {value: 0}}",
        &format!(
            "{{id: loop, repeat: {{max: 9, until: count == 3, steps: [{}, {}]}}}}",
            call("turn", "loop[{{ count }}]/turn"),
            "{id: up, node: set, writes: count, with: {value: '{{ count + 1 }}'}}"
        ),
        &format!(
            "{{id: both, parallel: {{a: [{}], b: [{{id: each, for_each: {{in: 'range(4)', as: i, concurrency: 2, steps: [{}]}}}}]}}}}",
            call("left", "both[a]/left"),
            call("one", "both[b]/each[{{ i }}]/one")
        ),
        "{id: sub, node: workflow, with: {workflow: inner}}",
        "{id: risky, node: tool, with: {tool: mark, arguments: {name: risky}}, on_error: [{id: instead, node: set, writes: risky, with: {value: caught}}]}",
        MEMO,
        &mark("last", "count: '{{ count }}'"),
    ];
    let desk =
        desk("outputs: [count, both, sub, risky, last]", &steps).memo("{{ count }} {{ each | length }} {{ risky }}");
    let inner =
        format!("{{workflow_id: inner, tools: [mark], outputs: [deep], steps: [{}]}}", call("deep", "sub/deep"));
    desk.write("workflows/inner.yaml", inner).write("lockgate.yaml", "default_workflow: w").write("fail-risky", "");
    desk
}

/// Kills the command once it has shown `lines` lines and `delay` has passed. False, if it had ended by then.
fn kill(desk: &Desk, words: &str, lines: usize, delay: Duration) -> bool {
    let mut child = desk.command(words).arg("-v").spawn().unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).lines().take(lines).for_each(drop);
    std::thread::sleep(delay);
    child.kill().unwrap();
    child.wait().unwrap().code().is_none()
}

#[test]
fn a_run_killed_at_200_seeded_points_ends_as_an_unbroken_one() {
    let desk = tangled();
    let result = |id: &str| {
        let run = desk.json(&format!("show {id}"));
        let memo = std::fs::read_to_string(text(&run["files"][0])).unwrap();
        let steps = serde_json::json!(desk.standing(id)).to_string().replace(id, "RUN");
        (run["status"].clone(), run["outputs"].clone(), memo, steps)
    };
    let unbroken = result(&desk.id("run go"));
    assert_eq!((text(&unbroken.0), &*unbroken.2, desk.marks().len()), ("succeeded", "3 4 caught\n", 11));

    let (runs, mut random) = (
        lockgate_runner::Runs::at(desk.postgres().map_or_else(|| desk.path(".lockgate"), Into::into)).unwrap(),
        fastrand::Rng::with_seed(4),
    );
    let (mut kills, mut point) = (0, || (random.usize(1..9), Duration::from_micros(random.u64(..3000))));
    while kills < 200 {
        desk.remove("marks");
        let (lines, delay) = point();
        let mut was_killed = kill(&desk, "run go", lines, delay);
        let id = desk.latest();
        // For each step, how many calls had been made when the log first showed it finished.
        let mut finished = HashMap::new();
        while was_killed {
            kills += 1;
            let made = desk.marks().len();
            for entry in runs.trace(&id).unwrap() {
                finished.entry(entry.path.to_string()).or_insert(made);
            }
            let (lines, delay) = point();
            was_killed = kill(&desk, &format!("resume {id}"), lines, delay);
        }
        assert_eq!(result(&id), unbroken, "after {kills} kills");
        for (index, name) in desk.marks().iter().enumerate() {
            assert!(finished.get(name).is_none_or(|made| index < *made), "{name} ran again after it had finished");
        }
        assert_eq!(desk.calls().into_iter().collect::<HashSet<_>>().len(), 11, "a step had two idempotency keys");
        assert!(runs.verify(&id, None).unwrap().intact);
    }
}

#[test]
fn a_dead_process_shows_and_a_live_one_is_not_taken_over() {
    let desk = desk("", &[&mark("a", ""), &mark("b", "")]);
    let mut child = desk.hanging("run go", "b");
    let id = desk.latest();
    assert_eq!(desk.json("runs --status running")[0]["interrupted"], false);
    has(&desk.call(&format!("resume {id}")).err, "another process is driving");
    child.kill().and_then(|()| child.wait()).unwrap();
    has(&desk.call("runs").out, "running (process died)");
    has(&desk.call(&format!("show {id}")).out, &format!("lockgate resume {id}"));
    assert_eq!(desk.marks(), ["a", "b"]);
}

#[test]
fn ctrl_c_says_how_to_go_on() {
    let desk = desk("", &[&mark("a", ""), &mark("b", "")]);
    let child = desk.hanging("run go", "b");
    signal(&child, "INT");
    let (ended, id) = (child.wait_with_output().unwrap(), desk.latest());
    assert_eq!(ended.status.code(), Some(130));
    has(&String::from_utf8_lossy(&ended.stderr), &format!("lockgate resume {id}"));
    desk.remove("hold-b");
    assert_eq!((desk.call(&format!("resume {id}")).code, desk.marks()), (0, ["a", "b", "b"].map(String::from).into()));
}

#[test]
fn a_tool_does_not_outlive_a_killed_run() {
    let desk = desk("", &[&mark("a", "")]);
    desk.write("mark.sh", "exec 3> pipe; echo a key >> marks; sleep 600");
    assert!(std::process::Command::new("mkfifo").arg(desk.path("pipe")).status().unwrap().success());
    // The reader returns once every process that holds the other end is gone.
    let (pipe, (sender, ended)) = (desk.path("pipe"), std::sync::mpsc::channel());
    std::thread::spawn(move || sender.send(std::fs::read(pipe).is_ok()));
    desk.killed("run go", "a");
    assert_eq!(ended.recv_timeout(Duration::from_secs(60)), Ok(true));
}

#[test]
fn a_call_that_is_unsafe_to_repeat_waits_for_a_person() {
    let desk = desk("outputs: [pay]", &[&mark("pay", "")]);
    desk.edit("tools/mark.yaml", "repeatable: true", "repeatable: false");
    for (verdict, calls, paid) in [("approve", 2, "pay"), (r#"approve --result {"name":"by_hand"}"#, 1, "by_hand")] {
        desk.write("marks", "");
        let id = desk.killed("run go", "pay");
        let waiting = desk.json(&format!("resume {id}"));
        assert_eq!((text(&waiting["status"]), desk.marks().len()), ("needs_human_review", 1));
        has(text(&waiting["waiting"][0]["message"]), &desk.calls()[0].1);
        let done = desk.json(&format!("review {id} {verdict} --by R"));
        assert_eq!((text(&done["outputs"]["pay"]["name"]), desk.marks().len()), (paid, calls));
        assert_eq!(desk.call(&format!("replay {id}")).code, 0);
    }
}

#[test]
fn cancelling_stops_the_process_that_drives_the_run_and_releases_nothing() {
    let desk = desk("outputs: [memo_path]", &[MEMO, &mark("a", ""), &mark("b", "")]).memo("Words");
    let (mut child, id) = (desk.hanging("run go", "a"), desk.latest());
    let run = desk.json(&format!("cancel {id} --by Clerk --comment withdrawn"));
    assert_eq!((text(&run["status"]), text(&run["cancellation"]["by"])), ("cancelled", "Clerk"));
    assert_eq!((child.wait().unwrap().code(), desk.marks()), (Some(1), vec!["a".into()]));
    has(&desk.call(&format!("resume {id}")).err, "was cancelled by Clerk");
    assert!(!desk.path(&format!(".lockgate/runs/{id}/released")).exists());

    desk.remove("hold-a");
    let done = desk.json("run go");
    has(&desk.call(&format!("cancel {}", text(&done["run_id"]))).err, "too late");
    assert_eq!(artifact(&done, "memo_path"), "Words\n");
}

#[test]
fn an_unsafe_tool_that_a_signal_ended_is_not_retried_and_a_cancellation_tells_of_it() {
    let desk = desk("", &["{id: pay, node: tool, retry: {attempts: 3}, with: {tool: mark, arguments: {sum: 5}}}"]);
    desk.edit("tools/mark.yaml", "repeatable: true", "repeatable: false");
    let id = desk.write("mark.sh", "echo pay key >> marks; kill -s KILL $$").id("run go");
    assert_eq!((desk.call(&format!("resume {id}")).code, desk.marks().len()), (4, 1));
    has(&desk.call(&format!("review {id} approve --result oops --by R")).err, "is no JSON");
    has(text(&desk.json(&format!("cancel {id}"))["issues"][0]["message"]), r#"with {"sum":5} that began"#);
}
