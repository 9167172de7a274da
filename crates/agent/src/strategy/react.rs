//! Thought, Action, Observation, until `Finish[…]`.

use lockgate_core::Result;

use super::tool_loop::{self, Move, Protocol, call};
use crate::{Agent, Conversation, Message, ToolCall, lenient};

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

/// The text up to where a model that runs ahead begins its next step.
fn this_step(text: &str) -> &str {
    let next = ["\nObservation", "\nThought", "\nAction"].into_iter().filter_map(|label| text.find(label)).min();
    text[..next.unwrap_or(text.len())].trim_end()
}

/// An answer may close a bracket that it never opened, as in "(0, 1]".
fn whole_answer<'a>(name: &str, rest: &'a str) -> Option<&'a str> {
    let first =
        bracketed(Some(rest).filter(|rest| name.trim().eq_ignore_ascii_case("finish") && rest.starts_with('['))?)?;
    let after = this_step(&rest[first.len() + 2..]);
    let has_more = after.ends_with(']') && after.matches(']').count() > after.matches('[').count();
    has_more.then(|| &rest[1..first.len() + 1 + after.len()])
}

/// The other usual form: `Action: tool` over `Action Input: …`, or `Final Answer: …`.
fn labelled(text: &str) -> Option<(ToolCall, usize)> {
    let after = |label: &str| text.to_ascii_lowercase().find(label).map(|at| at + label.len());
    let (name, start) = match first_action(text) {
        Some(start) => (text[start..].lines().next()?, after("action input:").filter(|input| *input > start)?),
        None => ("Finish", after("final answer:")?),
    };
    let input = this_step(&text[start..]);
    Some((call(name, input), start + input.len()))
}

/// Without the quotes, or the `answer=`, of a call.
fn unwrapped(answer: &str) -> String {
    let value =
        answer.split_once('=').filter(|(name, _)| name.trim() == "answer").map_or(answer, |(_, value)| value.trim());
    lenient::parse(value).and_then(|read| read.as_str().map(str::to_owned)).unwrap_or_else(|| value.to_owned())
}

fn read(reply: &mut Message) -> Move {
    let found = || {
        let start = first_action(&reply.content)?;
        let text = &reply.content[start..];
        let opening = text.find(|c: char| !c.is_alphanumeric() && !"_-. ".contains(c))?;
        let rest = &text[opening..];
        let inside = if let Some(answer) = whole_answer(&text[..opening], rest) {
            answer
        } else if rest.starts_with('(') {
            rest[1..lenient::closing(rest)?].strip_suffix(')')?
        } else {
            bracketed(rest.starts_with('[').then_some(rest)?)?
        };
        Some((call(&text[..opening], inside), start + opening + inside.len() + 2))
    };
    let Some((action, end)) = found().or_else(|| labelled(&reply.content)) else {
        return Move::Unclear(UNCLEAR.into());
    };
    // A model that runs ahead invents its own observations.
    reply.content.truncate(end);
    if action.name.eq_ignore_ascii_case("finish") {
        Move::Answer(unwrapped(&action.arguments))
    } else {
        Move::Calls(vec![action])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_whole_action_counts() {
        let calls = |name, arguments| Move::Calls(vec![call(name, arguments)]);
        for (text, wanted) in [
            (
                "Action: Finish[It is in (0, 1] so not 0.]\nObservation: [x]",
                Move::Answer("It is in (0, 1] so not 0.".into()),
            ),
            ("Action: Finish(answer=\"391\")", Move::Answer("391".into())),
            ("Thought: done\nFinal Answer: 391", Move::Answer("391".into())),
            ("Action: look\nAction Input: a b\nObservation: x", calls("look", "a b")),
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
