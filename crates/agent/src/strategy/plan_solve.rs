//! A bounded plan, each of its steps in turn, and then the answer.

use lockgate_core::Result;
use serde_json::Value as Json;

use super::{prompt, simple};
use crate::agent::Asking;
use crate::{Agent, Conversation, Speaker, lenient};

const PLAN: &str = "Do not answer yet. Reply with a plan: a JSON list of at most {steps} short steps, each a string. A step may use these tools:\n{tools}";
const SOLVE: &str = "Carry out step {number}, and give only its result: {step}";
const CONCLUDE: &str = "Every step is done. Give the whole answer to the request.";

pub async fn answer(agent: &Agent, conversation: &mut Conversation) -> Result<String> {
    // Only the last reply is the answer.
    let worker = Agent { output_schema: None, ..agent.clone() };
    let protocol = &prompt(agent, &agent.prompts.plan, PLAN);
    let written = worker.reply(conversation, Asking { protocol, ..Asking::default() }).await?.text;
    for (number, step) in
        (1..).zip(worker.insist(conversation, written, false, |text| read(text, agent.max_steps)).await?)
    {
        conversation.say(
            Speaker::Tool,
            prompt(agent, &agent.prompts.solve, SOLVE)
                .replace("{number}", &format!("{number}"))
                .replace("{step}", &step),
        );
        simple::answer(&worker, conversation).await?;
    }
    conversation.say(Speaker::Tool, prompt(agent, &agent.prompts.conclude, CONCLUDE));
    simple::answer(agent, conversation).await
}

/// A list, or an object that holds one.
fn read(text: &str, most: usize) -> Result<Vec<String>, String> {
    let steps = |found: &Json| {
        found
            .as_array()
            .or_else(|| found.as_object()?.values().find_map(Json::as_array))
            .filter(|steps| !steps.iter().any(Json::is_number))
            .cloned()
    };
    let steps = steps(&lenient::find(text, |found| steps(found).is_some())?).unwrap_or_default();
    match (1..=most).contains(&steps.len()) {
        true => Ok(steps.iter().map(|step| step.as_str().map_or_else(|| step.to_string(), str::to_owned)).collect()),
        false => Err(format!("the plan has {} steps, and must have from 1 to {most}", steps.len())),
    }
}
