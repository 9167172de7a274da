//! Conversations, their window, and notes.

use serde_json::json;

use super::server::{Server, calls, says};
use super::{answer, desk, edit};
use crate::{has, text};

#[test]
fn a_chat_goes_on_later_is_summarised_and_can_be_cleared() {
    let server = Server::start(|number, heard| {
        says(&if heard.body.to_string().contains("short summary") {
            "They like tea.".into()
        } else {
            format!("reply {number}")
        })
    });
    let desk = desk(&server, "history: 4", "");
    assert_eq!(
        ["one", "two", "three"].map(|line| desk.call(&format!("chat r {line}")).out),
        ["reply 0\n", "reply 1\n", "reply 3\n"]
    );
    let sent = |number: usize| server.heard()[number].body["messages"].clone();
    assert_eq!(json!([sent(1)[1]["content"], sent(1)[2]["content"]]), json!(["one", "reply 0"]));
    has(&server.last_message(2), "reply 1");
    assert_eq!(
        sent(3),
        json!([{"role": "system", "content": "Be brief.\n\nEarlier in this conversation:\nThey like tea."}, {"role": "user", "content": "three"}])
    );
    desk.write("typed.txt", "four\n/clear\nfive\n/exit\nsix\n");
    let output =
        desk.command("chat r --json").stdin(std::fs::File::open(desk.path("typed.txt")).unwrap()).output().unwrap();
    has(&String::from_utf8_lossy(&output.stdout), "reply 5");
    assert_eq!(([4, 5].map(|number| sent(number).as_array().unwrap().len()), server.heard().len()), ([4, 2], 6));
}

#[test]
fn notes_outlast_their_run_and_are_found_by_words_and_by_meaning() {
    let note = |text: &str| ("save_note", json!({"text": text}));
    let server = Server::start(move |number, heard| {
        match heard.body["input"].as_str() {
        Some(input) => ("200 OK", json!({"data": [{"embedding": if input.contains("乌龙") || input.contains("drink") { [1, 0] } else { [0, 1] }}]}).to_string()),
        None if number == 0 => calls(&[note("她喜欢乌龙茶"), note("会议改到周五")]),
        None => says("ok"),
    }
    });
    let desk = desk(&server, "strategy: function_call\nmemory: true", "save_note");
    assert_eq!(answer(&desk.json("run remember")), "ok");
    let reminded = |question: &str| {
        let run = desk.json(&format!("run {question}"));
        assert_eq!(text(&run["status"]), "succeeded");
        server.last_message(server.heard().len() - 1)
    };
    assert!(reminded("会议在哪天").contains("周五") && !reminded("会议在哪天").contains("乌龙"));
    assert_eq!(reminded("drink"), "drink");
    edit(&desk, ".env", "LLM_MODEL_ID", "LLM_EMBEDDING_MODEL_ID=e\nLLM_MODEL_ID");
    has(&reminded("drink"), r#"[{"id":1,"#);
}

#[test]
fn a_notes_title_is_counted_in_characters() {
    let desk = crate::Desk::new();
    let memory = lockgate_agent::Memory::at(&desk.path("notes"), None);
    assert!(memory.save_note(&"题".repeat(10_000), &"文".repeat(10_000)).is_ok());
    assert!(memory.save_note(&"题".repeat(10_001), &"文".repeat(10_000)).is_err());
}
