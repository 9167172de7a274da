use serde_json::json;

use super::serve::answered;
use super::{MEMO, REVIEWED, desk, mark};
use crate::{Desk, artifact, has, text};

const WORDS: &str = "{id: words, node: role, with: {role: writer, fallback: Sales rose.}}";

fn drafted() -> (Desk, String) {
    let steps = [&mark("before", ""), WORDS, &mark("reader", "of: '{{ words }}'"), &mark("bystander", ""), MEMO];
    let desk =
        desk(&format!("{REVIEWED}\nroles: [writer]\noutputs: [memo_path]"), &steps).memo("# Memo\n\n{{ words }}");
    let id = desk.id("run go");
    (desk, id)
}

#[test]
fn new_words_run_only_their_readers_again_and_the_reviewer_sees_what_changed() {
    let (desk, id) = drafted();
    desk.write("new.txt", "\u{FEFF}Sales fell {{ 1 + 1 }}.\r\n");
    let said = desk.call(&format!("review {id} revise --step words --text new.txt --by R"));
    has(&said.out, "    - Sales rose.\n    + Sales fell {{ 1 + 1 }}.");
    assert_eq!((said.code, desk.marks().join(" ")), (4, "before reader bystander reader".into()));
    let report = artifact(&desk.approve(&id, ""), "memo_path");
    has(&report, "Sales fell {{ 1 + 1 }}.");
    has(&report, "replaced in review by R");
    assert_eq!([desk.call(&format!("verify {id}")).code, desk.call(&format!("replay {id}")).code], [0, 0]);
}

#[test]
fn a_comment_that_no_model_can_act_on_is_an_issue() {
    let (desk, id) = drafted();
    let run = desk.json(&format!("review {id} revise --comment shorter --by R"));
    assert_eq!((text(&run["issues"][0]["code"]), desk.marks().len()), ("comment_not_applied", 3));
}

#[test]
fn a_computed_result_cannot_be_edited() {
    let (desk, id) = drafted();
    desk.write("new.txt", "42").write("empty.txt", " \n");
    for (flags, said) in [
        ("--step before --text new.txt", "computed results cannot be edited"),
        ("--step memo --text new.txt", "computed results cannot be edited"),
        ("--step word --text new.txt", "Did you mean `words`?"),
        ("--step words --text empty.txt", "is empty"),
        ("--step words", "say what is to change"),
    ] {
        has(&desk.call(&format!("review {id} revise {flags} --by R")).err, said);
    }
    assert_eq!(desk.json(&format!("show {id}"))["reviews"], json!([]));
}

#[test]
fn the_checks_apply_to_the_new_words_and_a_failed_change_can_be_mended() {
    let brief = "{id: brief, node: gate, with: {require: [{that: words | length < 20, message: too long}]}}";
    let desk = desk(&format!("{REVIEWED}\nroles: [writer]"), &[WORDS, brief]);
    let id = desk.write("long.txt", "word ".repeat(9)).write("short.txt", "Flat.").id("run go");
    assert_eq!(desk.json(&format!("review {id} revise --text long.txt --by R"))["reasons"], json!(["too long"]));
    assert_eq!(desk.call(&format!("review {id} approve --by R")).code, 2);
    has(&desk.call(&format!("show {id}")).out, "revise --step words --revision 2 --text FILE");
    assert_eq!(
        desk.json(&format!("review {id} revise --text short.txt --revision 2 --by R"))["status"],
        "needs_human_review"
    );
}

#[test]
fn a_draft_that_was_edited_by_hand_is_kept_when_the_run_drafts_again() {
    let (desk, id) = drafted();
    std::fs::write(text(&desk.json(&format!("show {id}"))["files"][0]), "An hour of edits").unwrap();
    let said = desk.write("new.txt", "New.").call(&format!("review {id} revise --text new.txt --by R"));
    assert_eq!(
        std::fs::read_to_string(said.err.split(" is now at ").nth(1).unwrap().trim()).unwrap(),
        "An hour of edits"
    );
}

#[test]
fn parts_that_go_back_together_make_one_revision_and_hold_though_one_reads_the_other() {
    let reader = "{id: summary, node: role, with: {role: writer, prompt: '{{ words }}', fallback: A good year.}}";
    let aside = "{id: aside, node: role, with: {role: writer, fallback: See the annex.}}";
    let desk = desk(&format!("{REVIEWED}\nroles: [writer]\noutputs: [words, summary, aside]"), &[WORDS, reader, aside]);
    let (id, server) = (desk.id("run go"), desk.serve(""));
    let send = |revision: u32, parts: serde_json::Value| {
        let verdict = json!({"verdict": "revise", "by": "R", "revision": revision, "parts": parts});
        answered(server.post(&format!("/api/runs/{id}/review"), verdict))
    };
    let (status, twice) = send(1, json!([{"step": "words", "text": "A"}, {"step": "words", "text": "B"}]));
    assert_eq!((status, text(&twice["error"]["message"])), (409, "the step `words` is named twice. Name it once."));
    assert_eq!(send(1, json!([{"step": "words", "text": "A"}, {"step": "summary", "text": " "}])).0, 409);
    assert_eq!(server.stopped(&id)["reviews"], json!([]));

    send(1, json!([{"step": "summary", "text": "A poor year."}, {"step": "words", "text": "Sales fell."}]));
    let run = server.stopped(&id);
    assert_eq!((&run["revision"], &run["outputs"]["words"]), (&json!(2), &json!("Sales fell.")));
    assert_eq!(run["outputs"]["summary"], "A poor year.");
    assert_eq!(desk.call(&format!("replay {id}")).code, 0);

    send(2, json!([{"step": "aside", "text": "No annex."}]));
    let run = server.stopped(&id);
    assert_eq!(run["outputs"], json!({"words": "Sales fell.", "summary": "A poor year.", "aside": "No annex."}));
    assert!(run["reviews"].as_array().unwrap().iter().all(|review| review["void"] == false));
    assert_eq!(["verify", "replay"].map(|words| desk.call(&format!("{words} {id}")).code), [0; 2]);

    // The summary was of other words, so it is written anew.
    send(3, json!([{"step": "words", "text": "Sales held."}]));
    let run = server.stopped(&id);
    assert_eq!((&run["outputs"]["summary"], &run["reviews"][0]["void"]), (&json!("A good year."), &json!(true)));
    has(&server.get(&format!("/runs/{id}")).send().unwrap().text().unwrap(), "has changed)<pre>A poor year.");
}
