use serde_json::json;

use super::super::{ASK, GATE, MEMO, REVIEWED, desk, mark, until};
use super::{answered, sent};
use crate::{has, text};

const HOSTILE: &str = "</textarea></title><img src=x onerror=alert(1)>";

#[test]
fn text_from_users_catalogues_and_tools_stays_text_on_every_page() {
    let head = format!(
        "{REVIEWED}\nname: '{HOSTILE}'\ndescription: '{HOSTILE}'\nroles: [writer]\noptional_inputs: [x]\noutputs: [a, memo_path]"
    );
    let words = "{id: words, node: role, with: {role: writer, fallback: '{{ input.x }}'}}";
    let desk = desk(&head, &[&mark("a", "x: '{{ input.x }}'"), words, MEMO]).memo("{{ words }}");
    let server = desk.write("roles/writer.md", format!("---\nrole_id: writer\n---\n{HOSTILE}")).serve("");
    let id = server.submit(json!({"question": HOSTILE, "inputs": {"x": HOSTILE}, "by": HOSTILE}));
    server.stopped(&id);
    let revise = json!({"verdict": "revise", "by": HOSTILE, "comment": HOSTILE, "text": format!("{HOSTILE}!")});
    assert_eq!(answered(server.post(&format!("/api/runs/{id}/review"), revise)).0, 200);
    assert_eq!(server.stopped(&id)["revision"], 2);

    let paths = [
        "/",
        "/runs",
        "/runs?q=\"><img src=x",
        "/runs/ID",
        "/runs/ID/page.html",
        "/runs/<img src=x",
        "/catalog",
        "/catalog/workflows/w",
        "/api/runs/ID/artifacts/memo/memo.html",
    ];
    let served = paths.map(|path| sent(server.get(&path.replace("ID", &id))).1);
    for page in served.into_iter().chain([desk.call(&format!("trace {id} --html -")).out]) {
        has(&page, "&lt;img src=x");
        assert!(!page.contains("<img"), "{page}");
    }
}

#[test]
fn the_inbox_has_waiting_runs_first_and_filters_and_pages_them() {
    let desk = desk("required_inputs: [n]", &[GATE, ASK]);
    desk.call("run 'The Oldest' --input n=9");
    desk.write(
        "all.jsonl",
        (0..30).map(|n| format!("{}\n", json!({"question": format!("q{n}"), "inputs": {"n": 1}}))).collect::<String>(),
    )
    .call("batch all.jsonl --concurrency 1");
    let server = desk.serve("");
    let listed = |query: &str| {
        let page = sent(server.get(&format!("/runs?{query}"))).1;
        page.split("<a href=\"/runs/")
            .skip(1)
            .map(|link| link.split(['>', '<']).nth(1).unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!((listed("").len(), &listed("")[..2]), (25, &["The Oldest".to_owned(), "q29".into()][..]));
    assert_eq!(listed("offset=25"), ["q5", "q4", "q3", "q2", "q1", "q0"]);
    assert_eq!([listed("q=oldest"), listed("status=needs_human_review&workflow=w")], [["The Oldest"]; 2]);
    assert_eq!(
        [listed("workflow=other").len(), listed("q=%25").len(), listed("offset=18446744073709551615").len()],
        [0; 3]
    );
    has(&sent(server.get("/runs").header("Accept-Language", "fr, zh-CN;q=0.9, en;q=0.8")).1, "收件箱");
}

#[test]
fn an_edit_is_picked_up_and_a_broken_one_leaves_the_last_good_catalogue_in_service() {
    let desk = desk("outputs: [v]", &["{id: v, node: set, with: {value: first}}"]);
    let server = desk.serve("");
    let value = || server.stopped(&server.submit(json!({"question": "go"})))["outputs"]["v"].clone();
    desk.edit("workflows/w.yaml", "first", "second");
    until(|| value() == "second");
    desk.edit("workflows/w.yaml", "node: set", "node: sett");
    until(|| answered(server.get("/health")).1["catalog_is_current"] == false);
    let page = sent(server.get("/catalog")).1;
    ["The last good one is still in service", "workflows/w.yaml:5", "Did you mean `set`?"]
        .into_iter()
        .for_each(|words| has(&page, words));
    assert_eq!(value(), "second");
    desk.edit("workflows/w.yaml", "sett, with: {value: second", "set, with: {value: third");
    until(|| value() == "third");
    has(&sent(server.get("/catalog")).1, "No mistakes");
}

#[test]
fn the_page_as_one_file_shows_the_path_taken_and_loads_nothing() {
    let fork = "{id: fork, switch: {cases: [{when: input.n > 5, steps: [{id: high, node: set, with: {value: 1}}]}], default: [{id: low, node: set, with: {value: 0}}]}}";
    let desk = desk("required_inputs: [n]", &[fork, MEMO, GATE, ASK]).memo("The memo.");
    let id = desk.id("run go --input n=6");
    desk.call(&format!("export {id} -o run.lockgate"));
    let page = std::fs::read_to_string(text(&desk.json("trace --html run.lockgate")["file"])).unwrap();
    for part in [
        r#"data-step="high" data-outcome="ok""#,
        r#"data-step="low">"#,
        r#"data-step="enough" data-outcome="blocked""#,
        r#"data-step="ask">"#,
        "The memo.",
        "too few",
    ] {
        has(&page, part);
    }
    assert_eq!(["<script", "<link", "<form", " src=", "href=\"/"].map(|part| page.contains(part)), [false; 5]);
    assert_eq!(
        [format!("trace {id} --html"), format!("trace {id} --html mark.sh")].map(|words| desk.call(&words).code),
        [0, 2]
    );
}

#[test]
fn a_browser_whose_token_is_gone_can_sign_out_and_is_never_sent_to_get_a_form() {
    let desk = crate::Desk::new();
    desk.token("ada", "submit");
    let served = desk.serve("");
    let post = |path: &str| {
        super::sent(super::client().post(format!("{}{path}", served.url)).header("cookie", "lockgate_token=gone"))
    };
    assert_eq!(post("/sign-out").0, 303);
    let (status, page) = post("/runs/any/review");
    assert_eq!(status, 401);
    crate::has(&page, r#"name="then" value="/runs/any""#);
}
