//! `{thought, action, action_input}`, until the action is `final_answer`.

use lockgate_core::Result;
use serde_json::Value as Json;

use super::tool_loop::{self, Move, Protocol, call};
use crate::{Agent, Conversation, Message, lenient};

const PROMPT: &str = "Each reply is one JSON object and nothing else:\n{\"thought\": \"what you need next\", \"action\": \"a tool's name\", \"action_input\": {its arguments}}\nWhen you know the answer, the action is \"final_answer\" and action_input is the whole answer. You have {steps} replies. The tools:\n{tools}";
const FINAL: &str = "final_answer";

pub async fn answer(agent: &Agent, conversation: &mut Conversation) -> Result<String> {
    let instructions = super::prompt(agent, &agent.prompts.json_action, PROMPT);
    tool_loop::run(agent, conversation, Protocol { instructions, is_native: false, is_bare: false, read }).await
}

fn read(reply: &mut Message) -> Move {
    let step = match lenient::find(&reply.content, |found| found["action"].is_string() || !found[FINAL].is_null()) {
        Ok(step) => step,
        Err(fault) => {
            return Move::Unclear(format!(
                "That cannot be used: {fault}. Reply with one object that has thought, action and action_input."
            ));
        }
    };
    reply.content = step.to_string();
    let text = |value: &Json| {
        value.as_str().map_or_else(|| if value.is_null() { String::new() } else { value.to_string() }, str::to_owned)
    };
    match step["action"]
        .as_str()
        .filter(|action| !action.is_empty() && action.to_lowercase().replace(' ', "_") != FINAL)
    {
        Some(tool) => Move::Calls(vec![call(tool, &text(&step["action_input"]))]),
        None => Move::Answer(text(step.get(FINAL).filter(|answer| !answer.is_null()).unwrap_or(&step["action_input"]))),
    }
}
