//! How an agent comes to an answer. Each strategy is one file, over the one loop in `tool_loop`.

mod function_call;
mod json_action;
mod plan_solve;
mod react;
mod reflection;
mod simple;
mod tool_loop;

use lockgate_core::Result;
use lockgate_core::spec::Strategy;

use crate::{Agent, Answer, Conversation};

/// The conversation ends with the request.
pub async fn answer(agent: &Agent, conversation: &mut Conversation) -> Result<Answer> {
    let text = match agent.strategy {
        Strategy::Reflection => return reflection::answer(agent, conversation).await,
        Strategy::React => react::answer(agent, conversation).await,
        Strategy::PlanSolve => plan_solve::answer(agent, conversation).await,
        Strategy::FunctionCall => function_call::answer(agent, conversation).await,
        Strategy::JsonAction => json_action::answer(agent, conversation).await,
        _ => simple::answer(agent, conversation).await,
    };
    Ok(Answer { text: text?, value: None, objection: None })
}

/// The catalogue's text if it has one, or else the strategy's own.
fn prompt(agent: &Agent, replacement: &Option<String>, own: &str) -> String {
    replacement
        .as_deref()
        .unwrap_or(own)
        .replace("{steps}", &agent.max_steps.to_string())
        .replace("{tools}", &agent.tools.described())
}
