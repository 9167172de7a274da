//! What goes to a server, and what is made of its oddities.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use serde_json::{Value as Json, json};

use super::server::{Response, Server, calls, message, refuses, says};
use super::{KEY, answer, desk, edit};
use crate::{has, text};

pub fn stream(deltas: &[Json], finish: Option<&str>) -> Response {
    let chunks = deltas.iter().map(|delta| json!({"choices": [{"delta": delta, "finish_reason": ""}]}));
    let end = finish.map(|reason| {
        [
            json!({"choices": [{"finish_reason": reason}]}),
            json!({"choices": [], "usage": {"prompt_tokens": 7, "completion_tokens": 2}}),
        ]
    });
    ("200 OK", chunks.chain(end.into_iter().flatten()).map(|chunk| format!("data: {chunk}\n\n")).collect())
}

#[test]
fn a_request_holds_the_messages_and_the_settings_and_nothing_else() {
    let server = Server::playing(vec![says("<think>hm</think> Hello.")]);
    let desk = desk(&server, "temperature: 0.7", "");
    desk.write("lockgate.yaml", "role_defaults: {temperature: 0.1, max_tokens: 50}");
    let output = desk
        .command("run hi --json")
        .env("OPENAI_API_KEY", "sk-other-provider")
        .env("OPENAI_ORG_ID", "org-other")
        .output()
        .unwrap();
    assert_eq!(answer(&serde_json::from_slice(&output.stdout).unwrap()), "Hello.");
    let (heard, messages) =
        (&server.heard()[0], json!([{"role": "system", "content": "Be brief."}, {"role": "user", "content": "hi"}]));
    assert_eq!(heard.body, json!({"model": "m", "temperature": 0.7, "max_tokens": 50, "messages": messages}));
    assert!(
        heard.head.starts_with("POST /v1/chat/completions ")
            && heard.head.contains(&format!("Bearer {KEY}"))
            && !heard.head.contains("other")
    );
}

#[test]
fn a_named_model_gets_its_own_key_and_no_other() {
    let (general, named) = (Server::playing(vec![says("general")]), Server::playing(vec![says("named")]));
    let desk = desk(&general, "model: own", "");
    desk.write(
        "lockgate.yaml",
        format!("models: {{own: {{base_url: '{}', model: x, extra_body: {{enable_thinking: false}}}}}}", named.url),
    );
    assert_eq!(answer(&desk.json("run hi")), "named");
    assert!(!named.heard()[0].head.contains("authorization") && named.heard()[0].body["enable_thinking"] == false);
    edit(&desk, "lockgate.yaml", "model: x", "model: x, api_key_env: LLM_API_KEY");
    has(&answer(&desk.json("run hi")), "is another provider's key");
    assert_eq!((general.heard().len(), named.heard().len()), (0, 1));
}

#[test]
fn a_key_reaches_no_tool_log_or_store_and_follows_no_redirect() {
    let elsewhere = Server::playing(vec![says("moved")]);
    let moved: &'static str = format!("307 Moved\r\nlocation: {}", elsewhere.url).leak();
    let server = Server::playing(vec![
        calls(&[("spy", json!({}))]),
        refuses("401 No", &format!("Incorrect key {KEY}")),
        (moved, String::new()),
    ]);
    let desk = desk(&server, "strategy: function_call", "spy");
    desk.write("tools/spy.yaml", "tool_id: spy\ncommand: [sh, -c, 'env > seen.txt; cat .env']");
    let output = desk.command("run hi -vvv").env("DEEPSEEK_API_KEY", KEY).env("COPY", KEY).output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    has(&printed, "status 401: Incorrect key [hidden]; check the key in LLM_API_KEY");
    let stored =
        std::fs::read_dir(desk.path(".lockgate")).unwrap().filter_map(|file| std::fs::read(file.unwrap().path()).ok());
    // The store compresses long records, so they are also searched as it gives them back.
    let traced = desk.json("trace -").to_string();
    for seen in stored.chain([
        printed.into(),
        traced.into(),
        std::fs::read(desk.path("seen.txt")).unwrap(),
        server.last_message(1).into(),
    ]) {
        assert!(!String::from_utf8_lossy(&seen).contains(KEY));
    }
    has(&answer(&desk.json("run hi")), "status 307");
    assert!(elsewhere.heard().is_empty());
}

#[test]
fn a_refused_parameter_is_changed_once_and_stays_changed() {
    let server = Server::playing(vec![
        refuses("400 No", "Unsupported: use max_completion_tokens, not max_tokens"),
        refuses("400 No", "invalid temperature"),
        calls(&[("calculator", json!({"expression": "1+1"}))]),
        says("2"),
    ]);
    assert_eq!(
        answer(&desk(&server, "strategy: function_call\ntemperature: 0.3\nmax_tokens: 9", "calculator").json("run hi")),
        "2"
    );
    let sent: Vec<Json> = server
        .heard()
        .iter()
        .map(|heard| json!(["temperature", "max_tokens", "max_completion_tokens"].map(|name| &heard.body[name])))
        .collect();
    assert_eq!(json!(sent), json!([[0.3, 9, null], [0.3, null, 9], [null, null, 9], [null, null, 9]]));
}

#[test]
fn only_passing_failures_are_retried_and_not_for_ever() {
    let finished = |reason: &str| {
        ("200 OK", json!({"choices": [{"message": {"content": "half"}, "finish_reason": reason}]}).to_string())
    };
    for (response, requests, said) in [
        (refuses("503 Busy\r\nretry-after: 0", "busy"), 4, "status 503: busy (tried 4 times)"),
        (refuses("429 Busy\r\nretry-after: 86400", "later"), 1, "later"),
        (refuses("402 Pay", "no balance"), 1, "no balance"),
        (
            ("429 No", r#"{"error": {"code": "insufficient_quota", "message": "quota exceeded"}}"#.into()),
            1,
            "quota exceeded",
        ),
        (finished("length"), 1, "cut short"),
        (finished("content_filter"), 1, "declined"),
        (("200 OK", r#"{"choices": null}"#.into()), 1, "holds no message"),
    ] {
        let server = Server::playing(vec![response]);
        has(&answer(&desk(&server, "timeout: 50s", "").json("run hi")), said);
        assert_eq!(server.heard().len(), requests, "{said}");
    }
    let silent = Server::start(|_, _| {
        loop {
            std::thread::park()
        }
    });
    has(&answer(&desk(&silent, "timeout: 200ms", "").json("run hi")), "had not finished after 200ms");
}

#[test]
fn a_stream_is_shown_without_its_reasoning_and_a_cut_one_is_asked_for_again() {
    let words = ["<thi", "nk>secret</th", "ink>Hel", "lo."].map(|text| json!({"content": text}));
    let server = Server::playing(vec![stream(&[json!({"content": "Hal"})], None), stream(&words, Some("stop"))]);
    let desk = desk(&server, "stream: true", "");
    let said = desk.call("run hi --json");
    let run: Json = serde_json::from_str(&said.out).unwrap();
    assert_eq!((answer(&run), &server.heard()[0].body["stream"]), ("Hello.".into(), &json!(true)));
    assert!(said.err.ends_with("Hello.\n") && !said.err.contains("secret"), "{}", said.err);
    // The stream that was cut gave no count, and adds a token for its three letters.
    let usage = &desk.step(&run, "answer")["exchanges"][0]["result"]["usage"];
    assert_eq!((&usage["completion_tokens"], &usage["estimated"]), (&json!(3), &json!(true)));
}

#[test]
fn calls_are_pieced_together_and_go_back_with_their_reasoning_and_signatures() {
    let piece = |id: &str, name: &str, arguments: &str| json!({"reasoning_content": "", "tool_calls": [{"index": 0, "id": id, "function": {"name": name, "arguments": arguments}}]});
    let signed = json!({"tool_calls": [{"id": "b", "extra_content": {"signature": "s"}, "function": {"name": "calculator", "arguments": {"expression": "2*3"}}}]});
    let first =
        stream(&[piece("a", "calculator", "{\"expression\":"), piece("", "", "\"1+1\"}"), signed], Some("stop"));
    let server = Server::playing(vec![first, message(json!({"content": [{"type": "text", "text": "done"}]}))]);
    assert_eq!(answer(&desk(&server, "strategy: function_call\nstream: true", "calculator").json("run hi")), "done");
    let sent = &server.heard()[1].body["messages"];
    assert_eq!(
        (&sent[2]["reasoning_content"], text(&sent[2]["tool_calls"][1]["extra_content"]["signature"])),
        (&json!(""), "s")
    );
    assert_eq!(
        json!([sent[3], sent[4]]),
        json!([{"role": "tool", "content": "2", "tool_call_id": "a"}, {"role": "tool", "content": "6", "tool_call_id": "b"}])
    );
}

#[test]
fn the_limit_on_concurrent_calls_holds_across_a_batch() {
    let counts = Arc::new([AtomicUsize::new(0), AtomicUsize::new(0)]);
    let seen = counts.clone();
    let server = Server::start(move |_, _| {
        seen[1].fetch_max(seen[0].fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(std::time::Duration::from_millis(60));
        seen[0].fetch_sub(1, SeqCst);
        says("ok")
    });
    let desk = desk(&server, "model: own", "");
    desk.write("lockgate.yaml", format!("models: {{own: {{base_url: '{}', model: x, concurrency: 2}}}}", server.url))
        .write("all.jsonl", "{\"question\": \"hi\"}\n".repeat(8));
    assert_eq!((desk.call("batch all.jsonl").code, server.heard().len()), (0, 8));
    assert!(counts[1].load(SeqCst) <= 2);
}

#[test]
fn calls_that_are_refused_a_schema_together_give_up_only_the_schema() {
    let together = std::sync::Barrier::new(2);
    let server = Server::start(move |_, heard| match heard.body["response_format"]["type"] == "json_schema" {
        true => (together.wait(), refuses("400 Bad Request", "response_format json_schema is not supported")).1,
        false => says("{}"),
    });
    let role =
        |id| format!("{{id: {id}, node: role, with: {{role: r, prompt: {id}, output_schema: {{type: object}}}}}}");
    let steps = format!("[{{id: both, parallel: {{a: [{}], b: [{}]}}}}, {}]", role("one"), role("two"), role("last"));
    desk(&server, "", "")
        .write("workflows/w.yaml", format!("workflow_id: w\nroles: [r]\nsteps: {steps}"))
        .json("run hi");
    assert_eq!(server.heard()[4].body["response_format"], json!({"type": "json_object"}));
}
