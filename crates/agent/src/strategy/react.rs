//! Thought, Action, Observation, until `Finish[…]`.

use lockgate_core::Result;

use super::tool_loop::{self, Move, Protocol, call};
use crate::{Agent, Conversation, Message, lenient};

const PROMPT: &str = "Work in steps. Each reply is exactly:\nThought: what you need next\nAction: tool[input]\nThen stop, and you will be given the Observation. For several values write tool(key=\"value\", other=2). When you know the answer, write\nAction: Finish[the whole answer]\nYou have {steps} replies. The tools:\n{tools}";
const UNCLEAR: &str =
    "No whole action was found. End your reply with `Action: tool[input]` or `Action: Finish[answer]`.";

pub async fn answer(agent: &Agent, conversation: &mut Conversation) -> Result<String> {
    let instructions = super::prompt(agent, &agent.prompts.react, PROMPT);
    tool_loop::run(agent, conversation, Protocol { instructions, is_native: false, is_bare: false, read }).await
}

/// What lies inside the square bracket that the text starts with. It is JSON, or else prose, whose quotes need not pair.
pub fn bracketed(text: &str) -> Option<&str> {
    let mut depth = 0;
    let plainly = || {
        text.char_indices().find_map(|(at, c)| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            (depth == 0).then_some(at + 1)
        })
    };
    let holds_json = text.find('{').is_some_and(|brace| !text[..brace].contains(']'));
    let end = holds_json.then(|| lenient::closing(text)).flatten().or_else(plainly)?;
    text[1..end].strip_suffix(']')
}

/// Where the first action begins: after its label, or at a line that is only a `Finish`.
fn first_action(text: &str) -> Option<usize> {
    let lower = text.to_ascii_lowercase();
    let labels = ["action", "行动", "动作"].into_iter().flat_map(|label| lower.match_indices(label));
    let labelled = labels.filter(|(at, _)| !lower[..*at].ends_with(|c: char| c.is_ascii_alphabetic())).filter_map(
        |(at, label)| {
            let after = lower[at + label.len()..]
                .trim_start_matches(|c: char| c.is_ascii_digit() || " *".contains(c))
                .strip_prefix([':', '：'])?;
            Some(lower.len() - after.trim_start_matches(|c: char| c.is_whitespace() || "*`".contains(c)).len())
        },
    );
    let opens_line = |at: &usize| {
        lower[..*at].trim_end_matches([' ', '*', '`']).chars().next_back().is_none_or(|before| before == '\n')
    };
    let bare = lower.match_indices("finish[").map(|(at, _)| at).filter(opens_line);
    labelled.chain(bare).min()
}

fn read(reply: &mut Message) -> Move {
    let found = || {
        let start = first_action(&reply.content)?;
        let text = &reply.content[start..];
        let opening = text.find(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c))?;
        let rest = &text[opening..];
        let inside = if rest.starts_with('(') {
            rest[1..lenient::closing(rest)?].strip_suffix(')')?
        } else {
            bracketed(rest.starts_with('[').then_some(rest)?)?
        };
        Some((call(&text[..opening], inside), start + opening + inside.len() + 2))
    };
    let Some((action, end)) = found() else { return Move::Unclear(UNCLEAR.into()) };
    // A model that runs ahead invents its own observations.
    reply.content.truncate(end);
    if action.name.eq_ignore_ascii_case("finish") { Move::Answer(action.arguments) } else { Move::Calls(vec![action]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_whole_action_counts() {
        let calls = |name, arguments| Move::Calls(vec![call(name, arguments)]);
        for (text, wanted) in [
            (
                "Thought: a transaction: none\nAction: look[a [b] it's]\nObservation: x\nAction: Finish[wrong]",
                calls("look", "a [b] it's"),
            ),
            ("**Action 1:** `look(city=\"厦门 (south)\", days=2)`", calls("look", "city=\"厦门 (south)\", days=2")),
            ("行动：look[{\"q\": \"a]\"}]", calls("look", "{\"q\": \"a]\"}")),
            ("Thought: I will use Finish[x] later\nAction: look[]", calls("look", "")),
            ("Thought: done\nFinish[One [1]\nTwo]", Move::Answer("One [1]\nTwo".into())),
            ("Action: Finish[The total is 1", Move::Unclear(UNCLEAR.into())),
            ("It is sunny.", Move::Unclear(UNCLEAR.into())),
        ] {
            assert_eq!(read(&mut Message::new(crate::Speaker::Assistant, text)), wanted, "{text}");
        }
    }
}
