//! The server's own tool calls, several at once.

use lockgate_core::Result;

use super::tool_loop::{self, Move, Protocol};
use crate::{Agent, Conversation, Message};

pub async fn answer(agent: &Agent, conversation: &mut Conversation) -> Result<String> {
    let instructions = super::prompt(agent, &agent.prompts.function_call, "");
    tool_loop::run(agent, conversation, Protocol { instructions, is_native: true, is_bare: true, read }).await
}

/// The calls decide, whatever finish reason came with them.
fn read(reply: &mut Message) -> Move {
    if reply.tool_calls.is_empty() && reply.content.trim_start().starts_with("<tool_call>") {
        Move::Unclear("That call was written as text, and was not made. Call the tool natively, or answer.".into())
    } else if reply.tool_calls.is_empty() {
        Move::Answer(reply.content.clone())
    } else {
        Move::Calls(reply.tool_calls.clone())
    }
}
