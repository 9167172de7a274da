//! Which of a run's verdicts hold for what this walk has found.

use std::collections::HashSet;

use super::Walk;
use super::step::Done;
use crate::{Blackboard, Entry, Error, Issue, Outcome, Progress, Result, Review, Value, Verdict, text};

impl Walk<'_> {
    /// A `human_review` step goes on only if the log holds an approval of exactly what it asks.
    pub(super) fn answer(&self, entry: &mut Entry) -> Result<Done> {
        let memory = &self.shared.memory;
        if memory.is_replay {
            // Another catalogue gives other keys, though the reviewer would be asked the same.
            return match memory.past.current(entry).map(|(_, then)| then).filter(|then| then.outcome == Outcome::Ok) {
                None => Ok(Done::Waiting),
                Some(then) if then.details().question == entry.details().question => {
                    Ok(Done::Wrote(then.writes.clone().map(|(_, review)| review).unwrap_or_default()))
                }
                Some(_) => Err(Error::Unrecorded("the reviewer was asked something else".into())),
            };
        }
        let approves = |review: &&Review| {
            review.verdict == Verdict::Approve && entry.key.as_ref().is_some_and(|key| review.covers(key))
        };
        let Some(review) = memory.verdicts.iter().find(approves) else { return Ok(Done::Waiting) };
        let by = &review.by;
        self.note(entry, text!("{by} 已批准", "Approved by {by}"));
        Ok(Done::Wrote(Value::of(review)))
    }

    /// What reviewers have said of the words of the step that was asked `asked`, oldest first.
    pub(super) fn sent_back(&self, asked: &str) -> Vec<Review> {
        let verdicts = self.shared.memory.verdicts.iter();
        verdicts.filter(|review| review.verdict == Verdict::Revise && review.covers(asked)).cloned().collect()
    }
}

/// Puts the log's verdicts on the board, marking those on a step that has changed since.
pub(super) fn attach(board: &mut Blackboard, verdicts: &[Review]) {
    board.review.verdicts = verdicts.to_vec();
    // Otherwise a new wording that settles an issue would be released unread.
    board.review.required |=
        verdicts.iter().rfind(|review| review.step.is_some()).is_some_and(|last| last.verdict == Verdict::Revise);
    if verdicts.is_empty() {
        return;
    }
    let keys: HashSet<&str> =
        board.trace.iter().filter_map(|entry| entry.details().revisable.as_deref().or(entry.key.as_deref())).collect();
    // A step that failed does not say what it was asked.
    let reached: HashSet<&str> =
        board.trace.iter().filter(|entry| entry.outcome != Outcome::Failed).map(|entry| &*entry.path).collect();
    for review in board.review.verdicts.iter_mut().filter(|review| review.interrupted_call.is_none()) {
        let is_settled = |step: &str| board.progress == Progress::Finished || reached.contains(step);
        review.void =
            review.step.as_deref().is_some_and(is_settled) && !review.covers.iter().any(|key| keys.contains(&**key));
    }
}

/// Keeps, of a replay's verdicts, those that somebody would have been asked for. `raised` are the recorded issues.
pub(super) fn keep_those_asked_for(board: &mut Blackboard, raised: &[Issue]) {
    let count = |issues: &[Issue], code: &str| issues.iter().filter(|issue| issue.code == code).count();
    let has_new_issue = board.issues.iter().any(|issue| count(&board.issues, &issue.code) > count(raised, &issue.code));
    let (is_finished, waiting) = (board.progress == Progress::Finished, &board.review.waiting);
    board.review.verdicts.retain(|review| match (&review.step, review.verdict) {
        (Some(step), Verdict::Reject) => waiting.iter().any(|waiting| waiting.step == *step),
        (Some(_), _) => true,
        (None, Verdict::Reject) => is_finished,
        (None, _) => is_finished && !has_new_issue,
    });
}
