//! The strategies, with models that misbehave.

use serde_json::json;

use super::server::{Server, calls, refuses, says};
use super::{answer, desk, edit};
use crate::{has, text};

fn saying(replies: &[&str]) -> Server {
    Server::playing(replies.iter().map(|reply| says(reply)).collect())
}

#[test]
fn each_text_protocol_calls_the_tool_and_drops_what_the_model_made_up_after_it() {
    for (strategy, call, end) in [
        ("simple", "Let me see. [TOOL_CALL:calculator:(1 + 2) * 14] It is 99.", "42."),
        (
            "react",
            "Thought: t\nAction: calculator(expression=\"(1 + 2) * 14\")\nObservation: 99\nAction: Finish[99]",
            "Action: Finish[42.]",
        ),
        (
            "json_action",
            "```json\n{'action': 'calculator', 'action_input': '(1 + 2) * 14',}\n```\nIt is 99.",
            r#"{"action": "final_answer", "action_input": "42."}"#,
        ),
    ] {
        let server = saying(&[call, end]);
        assert_eq!(answer(&desk(&server, &format!("strategy: {strategy}"), "calculator").json("run hi")), "42.");
        let sent = &server.heard()[1].body;
        has(text(&sent["messages"][0]["content"]), "- calculator: Works out");
        assert_eq!(server.last_message(1), "Observation from calculator:\n<result>\n42\n</result>");
        assert!(!sent.to_string().contains("99") && sent["tools"].is_null(), "{sent}");
    }
}

#[test]
fn every_mistake_goes_back_to_the_model_as_text() {
    let sum = |expression: serde_json::Value| ("calculator", json!({"expression": expression}));
    let mistakes = [
        ("calculater", json!({})),
        ("calculator", json!({"x": 1})),
        sum(json!("1/0")),
        sum(json!(7)),
        sum(json!(7)),
        ("current_time", json!({})),
    ];
    let server = Server::playing(vec![calls(&mistakes), says("done")]);
    let desk = desk(&server, "strategy: function_call", "calculator");
    // The role lists it, and the workflow does not.
    edit(&desk, "roles/r.md", "[calculator]", "[calculator, current_time]");
    assert_eq!(answer(&desk.json("run hi")), "done");
    let sent = &server.heard()[1].body;
    let told = [
        "Did you mean `calculator`?",
        "\"expression\" is a required property",
        "division by zero",
        "7",
        "made this very call already",
        "there is no tool `current_time`",
    ];
    told.iter().zip(3..).for_each(|(said, at)| has(text(&sent["messages"][at]["content"]), said));
    assert_eq!(sent["tools"].as_array().unwrap().len(), 1);
}

#[test]
fn running_out_of_steps_is_a_failure_and_its_calls_are_in_the_trace() {
    for (strategy, reply) in [
        ("react", "It is surely 42."),
        ("json_action", r#"{"action": "final_answer", "action_input": "4"#),
        ("simple", "[TOOL_CALL:calculator:1]"),
        ("function_call", ""),
    ] {
        let server = saying(&[reply]);
        let desk = desk(&server, &format!("strategy: {strategy}\nmax_steps: 3"), "calculator");
        let run = desk.json("run hi");
        has(text(&run["error"]["message"]), "used its 3 steps");
        let step = desk.step(&run, "answer");
        assert_eq!(step["exchanges"].as_array().unwrap().iter().filter(|call| call["name"] == "(model)").count(), 3);
    }
}

#[test]
fn reflection_ends_when_the_critic_passes_and_says_so_if_it_never_does() {
    let server = saying(&["one", "It does not pass.", "two", "It is right. Verdict: PASS."]);
    let desk = desk(&server, "strategy: reflection\nmax_steps: 2", "");
    desk.write("lockgate.yaml", "prompts: {critique: '请评审：{draft}'}");
    let run = desk.json("run hi");
    assert_eq!(
        (answer(&run), text(&run["status"]), server.last_message(3)),
        ("two".into(), "succeeded", "请评审：two".into())
    );
    let run = super::desk(&saying(&["one", "No.", "two", "Still no."]), "strategy: reflection\nmax_steps: 2", "")
        .json("run hi");
    assert_eq!((answer(&run), text(&run["issues"][0]["code"])), ("two".into(), "critique_unresolved"));
}

#[test]
fn a_plan_that_is_too_long_is_sent_back_and_not_cut() {
    let server = saying(&[r#"["a", "b", "c"]"#, r#"Plan: {"steps": ["first", "second"]}"#, "1", "2", "all"]);
    assert_eq!(answer(&desk(&server, "strategy: plan_solve\nmax_steps: 2", "").json("run hi")), "all");
    has(&server.last_message(1), "must have from 1 to 2");
    has(&server.last_message(3), "step 2, and give only its result: second");
}

#[test]
fn an_output_schema_is_validated_with_a_bounded_retry() {
    let with_schema = |server: &Server| {
        let desk = desk(server, "", "");
        edit(
            &desk,
            "workflows/w.yaml",
            "{role: r}",
            "{role: r, output_schema: {type: object, required: [n], properties: {n: {type: integer}}}}",
        );
        desk.json("run hi")
    };
    let server = Server::playing(vec![
        refuses("400 No", "This response_format type is unavailable"),
        says("{\"m\": 1}"),
        says("Here: {'n': '3'}"),
    ]);
    assert_eq!(with_schema(&server)["outputs"]["answer"], json!({"n": 3}));
    assert_eq!(
        server.heard().iter().map(|heard| text(&heard.body["response_format"]["type"])).collect::<Vec<_>>(),
        ["json_schema", "json_object", "json_object"]
    );
    let stubborn = saying(&["{\"n\": 3"]);
    has(&answer(&with_schema(&stubborn)), "in 3 tries: the JSON is cut short");
}
