//! Draft, critique and revise, until the critic passes the draft or the rounds run out.

use lockgate_core::Result;

use super::{prompt, simple};
use crate::agent::Asking;
use crate::{Agent, Answer, Conversation, Speaker};

const CRITIQUE: &str = "Review this answer as a strict critic:\n{draft}\nIf it is correct and complete, reply with the one word PASS. Otherwise list what must change.";
const REVISE: &str = "A critic says:\n{critique}\nWrite the whole answer again with that put right, and nothing else.";

pub async fn answer(agent: &Agent, conversation: &mut Conversation) -> Result<Answer> {
    let mut text = simple::answer(agent, conversation).await?;
    let critic = Agent { output_schema: None, ..agent.clone() };
    let mut round = 1;
    // Every draft is judged, the last one too.
    let objection = loop {
        let mut aside = conversation.clone();
        aside.say(Speaker::Tool, prompt(agent, &agent.prompts.critique, CRITIQUE).replace("{draft}", &text));
        let critique = critic.reply(&mut aside, Asking::default()).await?.text;
        if passes(&critique) || round >= agent.max_steps {
            break Some(critique).filter(|critique| !passes(critique));
        }
        conversation.say(Speaker::Tool, prompt(agent, &agent.prompts.revise, REVISE).replace("{critique}", &critique));
        text = simple::answer(agent, conversation).await?;
        round += 1;
    };
    Ok(Answer { text, value: None, objection })
}

/// The verdict stands alone, first or last: "does not pass" is none.
fn passes(critique: &str) -> bool {
    let is_verdict = |line: &str| {
        let line = line.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        let verdict = ["verdict", "结论"].iter().find_map(|label| line.strip_prefix(label)).unwrap_or(&line);
        ["pass", "通过", "无需改进"].contains(&verdict.trim_start_matches(|c: char| !c.is_alphanumeric()))
    };
    let sentences = || critique.split(['\n', '.', '。']).filter(|sentence| !sentence.trim().is_empty());
    sentences().take(1).chain(sentences().next_back()).any(is_verdict)
}
