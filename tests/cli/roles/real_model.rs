//! Against a real model: `TEST_MODEL_URL=http://127.0.0.1:8080/v1 cargo test --test cli real_model -- --ignored`.
//! `TEST_MODEL_ID` names it, where the server has several.

use std::sync::Arc;

use lockgate_agent::{Agent, Conversation, Environment, Event, Memory, Model, Tool};
use lockgate_core::spec::{LanguageModel, Strategy};
use serde_json::json;

fn model() -> Model {
    let mut spec = LanguageModel::default();
    spec.base_url = Some(std::env::var("TEST_MODEL_URL").expect("set TEST_MODEL_URL"));
    spec.model = std::env::var("TEST_MODEL_ID").unwrap_or("local".into());
    Model::connect(&spec, &Arc::new(Environment::default())).unwrap()
}

fn agent() -> Agent {
    let mut agent = Agent::new(model());
    (agent.temperature, agent.max_tokens) = (Some(0.0), Some(200));
    agent
}

#[tokio::test]
#[ignore = "needs TEST_MODEL_URL"]
async fn it_chats_and_streams() {
    let (mut agent, mut conversation, (sender, pieces)) =
        (agent(), Conversation::default(), std::sync::mpsc::channel());
    let first = agent.ask(&mut conversation, "What is the capital of France? Answer in one sentence.").await.unwrap();
    agent.stream = true;
    agent.observer = Arc::new(move |event| {
        if let Event::Text { text, .. } = event {
            sender.send(text.to_string()).unwrap()
        }
    });
    let second = agent.ask(&mut conversation, "And of Italy?").await.unwrap();
    let pieces: Vec<String> = pieces.try_iter().collect();
    assert!(first.text.contains("Paris") && second.text.contains("Rome"), "{first:?} {second:?}");
    assert!(pieces.len() > 1 && pieces.concat().trim() == second.text);
}

#[tokio::test]
#[ignore = "needs TEST_MODEL_URL"]
async fn it_makes_a_native_call() {
    let (mut agent, parameters) =
        (agent(), json!({"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}));
    agent.strategy = Strategy::FunctionCall;
    agent.tools.register(Tool::new(
        "get_weather",
        "Get the weather in a city.",
        parameters,
        async |given: serde_json::Value| Ok(json!(format!("It is 17 degrees in {}.", given["city"]))),
    ));
    let answer = agent.ask(&mut Conversation::default(), "What is the weather in Oslo?").await.unwrap();
    assert!(answer.text.contains("17") && answer.text.contains("Oslo"), "{answer:?}");
}

#[tokio::test]
#[ignore = "needs TEST_MODEL_URL"]
async fn it_fills_a_schema() {
    let mut agent = agent();
    agent.output_schema = Some(
        json!({"type": "object", "properties": {"city": {"type": "string"}, "days": {"type": "integer"}}, "required": ["city", "days"]}),
    );
    let answer = agent
        .ask(&mut Conversation::default(), "I will stay in Lisbon for 4 days. Which city, and how many days?")
        .await
        .unwrap();
    assert_eq!(answer.value, Some(json!({"city": "Lisbon", "days": 4})));
}

#[tokio::test]
#[ignore = "needs TEST_MODEL_URL"]
async fn it_finds_a_note_by_meaning() {
    let folder = tempfile::tempdir().unwrap();
    let memory = Memory::at(&folder.path().join("memory"), Some(model()));
    ["Puppies and kittens are lovely pets", "Interest rates and inflation went up"]
        .iter()
        .for_each(|text| _ = memory.save_note("", text).unwrap());
    for (query, id) in [("dogs or cats", 1), ("central bank prices", 2)] {
        assert_eq!(memory.search_notes(query, 1).await.unwrap()[0]["id"], id, "{query}");
    }
}
