//! The clock is paused in these tests, so waits are exact and take no time.

use lockgate_core::Status;
use serde_json::json;
use tokio::time::Instant;

use crate::{outputs, run, steps};

#[tokio::test]
async fn each_step_leaves_one_entry_and_a_skipped_one_says_why() {
    let text = "
outputs: [pick, n]
steps:
  - {id: n, node: set, with: {value: 0}}
  - {id: never, node: set, when: n > 0, with: {value: 1}}
  - {id: up, repeat: {max: 5, until: n == 2, steps: [{id: add, node: set, with: {value: '{{ n + 1 }}'}, writes: n}]}}
  - {id: pick, switch: {cases: [{when: n > 9, steps: []}, {when: n > 1, steps: [{id: two, node: set, with: {value: second}}]}]}}";
    let board = run(text, json!({})).await;
    assert_eq!(
        steps(&board),
        ["n ok", "never skipped", "up[0]/add ok", "up[1]/add ok", "up ok", "pick[2]/two ok", "pick ok"]
    );
    assert_eq!(board.trace[3].details().notes, ["Skipped: `n > 0` is false"]);
    assert_eq!(outputs(&board), json!({"pick": "second", "n": 2}));
}

#[tokio::test(start_paused = true)]
async fn branches_overlap_and_merge_in_declared_order() {
    let text = "outputs: [both]\nsteps: [{id: both, parallel: {slow: [{id: a, node: wait, with: {ms: 300, value: 1}}], quick: [{id: b, node: wait, with: {ms: 200, value: 2}}]}}]";
    let (began, board) = (Instant::now(), run(text, json!({})).await);
    assert_eq!((began.elapsed().as_millis(), outputs(&board)), (300, json!({"both": {"slow": 1, "quick": 2}})));
    assert_eq!(steps(&board), ["both[slow]/a ok", "both[quick]/b ok", "both ok"]);
}

const ROUNDS: &str = "
required_inputs: [items]
outputs: [all]
steps:
  - {id: all, for_each: {in: input.items, concurrency: 2, steps: [{id: one, node: wait, with: {ms: '{{ item[0] }}', value: '{{ item[1] }}'}}]}}";

#[tokio::test(start_paused = true)]
async fn rounds_overlap_within_their_bound_and_keep_their_order() {
    let (began, board) =
        (Instant::now(), run(ROUNDS, json!({"items": [[100, "a"], [90, "b"], [100, "c"], [10, "d"]]})).await);
    assert_eq!((began.elapsed().as_millis(), outputs(&board)), (200, json!({"all": ["a", "b", "c", "d"]})));
}

#[tokio::test(start_paused = true)]
async fn which_rounds_ran_before_a_failure_does_not_depend_on_timing() {
    for (first, second) in [(1, 50), (50, 1)] {
        let board = run(ROUNDS, json!({"items": [[first, null], [second, "b"], [1, "c"]]})).await;
        assert_eq!(steps(&board), ["all[0]/one failed", "all[1]/one ok", "all failed"]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_step_is_retried_after_each_timeout_and_then_handled() {
    let text = "
outputs: [price]
steps:
  - id: price
    node: wait
    with: {ms: 9000, value: 1}
    timeout: 1s
    retry: {attempts: 3, backoff: 100ms}
    on_error: [{id: spare, node: set, with: {value: 0}, writes: price}]";
    let (began, board) = (Instant::now(), run(text, json!({})).await);
    assert_eq!(
        (began.elapsed().as_millis(), board.status(), outputs(&board)),
        (3200, Status::Succeeded, json!({"price": 0}))
    );
    assert_eq!(
        (steps(&board), board.trace[2].details().notes.len()),
        (vec!["price failed".to_owned(), "spare ok".to_owned()], 2)
    );
}

#[tokio::test]
async fn on_error_never_catches_a_closed_gate() {
    for (beside, status) in [("[]", Status::NeedsData), ("[{id: crash, node: wait}]", Status::Failed)] {
        let text = format!(
            "steps: [{{id: both, on_error: [{{id: rescue, node: set, with: {{value: 1}}}}], parallel: {{left: {beside}, right: [{{id: g, node: gate, with: {{require: [{{that: false}}]}}}}]}}}}]"
        );
        let board = run(&text, json!({})).await;
        assert_eq!((board.status(), steps(&board).pop().unwrap()), (status, "both blocked".to_owned()));
    }
}

#[tokio::test]
async fn a_sub_workflow_hands_up_its_outputs_gates_and_issues() {
    let text = "
required_inputs: [n]
outputs: [inner]
steps: [{id: inner, node: workflow, with: {workflow: v, inputs: {m: '{{ input.n }}'}}}]
# workflows/v.yaml
workflow_id: v
required_inputs: [m]
outputs: [who]
steps:
  - {id: g, node: gate, with: {require: [{that: input.m > 0}, {that: input.m > 1, otherwise: review}]}}
  - {id: who, node: set, with: {value: '{{ route.workflow_id }} {{ question }}'}}";
    for (n, status) in [(0, Status::NeedsData), (1, Status::NeedsHumanReview), (2, Status::Succeeded)] {
        assert_eq!(run(text, json!({"n": n})).await.status(), status);
    }
    assert_eq!(outputs(&run(text, json!({"n": 2})).await), json!({"inner": {"who": "v go"}}));
}

#[tokio::test]
async fn a_loop_that_runs_out_raises_an_issue_and_one_past_the_limit_is_refused_at_once() {
    let board = run("steps: [{id: again, repeat: {max: 2, until: question == 'stop', steps: []}}]", json!({})).await;
    assert_eq!((board.status(), &*board.issues[0].code), (Status::NeedsHumanReview, "repeat_exhausted"));
    let board = run(
        "steps: [{id: again, on_error: [], repeat: {max: 2000000, steps: [{id: a, node: set, with: {value: 1}}]}}]",
        json!({}),
    )
    .await;
    assert_eq!((board.status(), steps(&board)), (Status::Failed, vec!["again failed".to_owned()]));
}

#[tokio::test]
async fn a_value_cannot_be_nested_without_end() {
    let text = "steps: [{id: x, node: set, with: {value: 1}}, {id: again, repeat: {max: 100000, steps: [{id: wrap, node: set, with: {value: ['{{ x }}']}, writes: x}]}}]";
    assert!(run(text, json!({})).await.errors[0].message.contains("100 levels"));
}

#[tokio::test]
async fn on_error_is_no_way_round_a_gate_or_a_review_that_fails() {
    for safeguard in [
        "node: human_review, with: {message: 'Approve {{ input.o }}?'}",
        "node: gate, with: {require: [{that: question > 1, otherwise: review}]}",
    ] {
        let text = format!(
            "optional_inputs: [o]\nsteps: [{{id: once, on_error: [], repeat: {{max: 1, steps: [{{id: s, {safeguard}}}]}}}}]"
        );
        assert_eq!(run(&text, json!({})).await.status(), Status::Failed, "{safeguard}");
    }
}
