//! Which of a run's verdicts hold for what this walk has found.

use std::collections::{HashMap, HashSet};

use super::Walk;

use crate::blackboard::{Blackboard, Progress};
use crate::log::RunLog;
use crate::review::{Ask, Review, Verdict};
use crate::trace::{Entry, Issue, Outcome};

/// The log's verdicts, with what has happened to the run since each.
#[derive(Default)]
pub struct Verdicts {
    /// Oldest first, each with the revision that it was given on.
    given: Vec<(Review, u32)>,
    revision: u32,
    changed_since: HashMap<u32, Changed>,
}

struct Changed {
    inputs: Vec<String>,
    data: bool,
}

impl Verdicts {
    pub fn of(log: &RunLog, past: &[Entry]) -> Verdicts {
        let mut given = log.verdicts();
        // Whether a verdict still holds is for this walk to find.
        given.iter_mut().for_each(|(review, _)| review.void = false);
        given.iter_mut().for_each(|(review, _)| follow_joint_revision(review, past));
        let revision = log.revision() as u32;
        let job = log.job();
        let earlier: HashSet<u32> = given.iter().map(|(_, then)| *then).filter(|then| *then != revision).collect();
        let changed = |then: u32| {
            let before = log.job_at(then);
            (then, Changed { inputs: job.inputs_unlike(&before), data: job.data != before.data })
        };
        Verdicts { changed_since: earlier.into_iter().map(changed).collect(), given, revision }
    }

    fn current_approvals(&self) -> impl DoubleEndedIterator<Item = &Review> {
        let given = self.given.iter().filter(|(_, revision)| *revision == self.revision);
        given.map(|(review, _)| review).filter(|review| review.verdict == Verdict::Approve)
    }

    /// The approvals of one kind since the run last changed. Leave to act does not outlast a change.
    pub fn of_this_revision(&self, kind: Ask) -> impl DoubleEndedIterator<Item = &Review> {
        self.current_approvals().filter(move |review| review.kind == kind)
    }

    pub fn end_the_run(&self) -> bool {
        self.given.iter().any(|(review, _)| review.is_final_rejection())
    }

    /// Whether one of those is on a step whose path starts with `prefix`.
    pub fn approve_within(&self, prefix: &str) -> bool {
        let is_within = |review: &Review| review.step.as_ref().is_some_and(|step| step.starts_with(prefix));
        self.current_approvals().any(|review| matches!(review.kind, Ask::Review | Ask::Hold) && is_within(review))
    }

    /// Those who have approved another `human_review` step than the one at `path`. Each round of a loop is a case of its own.
    pub fn approvers_beside(&self, path: &str) -> Vec<String> {
        let is_beside = |review: &&Review| {
            review.verdict == Verdict::Approve
                && review.is_on_content()
                && review.step.as_deref().is_some_and(|other| other != path && !are_in_different_rounds(path, other))
        };
        let names = self.given.iter().map(|(review, _)| review).filter(is_beside).map(|review| review.by.clone());
        names.collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// What reviewers have said of the words of the step at `path`, which was asked `asked`. The oldest is first.
    pub fn sent_back(&self, path: &str, asked: &str) -> Vec<Review> {
        let reviews = self.given.iter().map(|(review, _)| review).filter(|review| review.verdict == Verdict::Revise);
        let is_for_path = |review: &Review| self.is_joint_and_latest(review) && review.step.as_deref() == Some(path);
        reviews.filter(|review| review.covers(asked) || is_for_path(review)).cloned().collect()
    }

    /// One part of such a revision may read another, and so be asked something new. Its verdict holds all the same.
    fn is_joint_and_latest(&self, review: &Review) -> bool {
        review.joint_revision == Some(self.revision)
    }
}

/// Has a part that went back with others also cover what its step was asked in the revision that they made.
fn follow_joint_revision(review: &mut Review, past: &[Entry]) {
    let Some((revision, path)) = review.joint_revision.zip(review.step.clone()) else { return };
    let own = past.iter().filter(|entry| entry.revision == revision && *entry.path == path);
    for asked in own.filter_map(|entry| entry.details().revisable.as_deref()) {
        if !review.covers(asked) {
            review.covers.push(asked.to_owned());
        }
    }
}

/// If two steps lie in different branches or rounds of one block, the name of the first one's.
fn lane_apart<'a>(one: &'a str, other: &str) -> Option<&'a str> {
    let (own, others) = one.split('/').zip(other.split('/')).find(|(own, others)| own != others)?;
    let (block, lane) = own.strip_suffix(']')?.split_once('[')?;
    (others.split_once('[')?.0 == block).then_some(lane)
}

fn are_in_different_rounds(one: &str, other: &str) -> bool {
    lane_apart(one, other).is_some_and(|lane| lane.parse::<usize>().is_ok())
}

/// Whether the step at `path` has run, and no approved review follows it on its own strand.
fn is_unread(path: &str, trace: &[Entry]) -> bool {
    let Some(at) = trace.iter().position(|entry| &*entry.path == path) else { return false };
    let is_approval = |entry: &&Entry| entry.outcome == Outcome::Ok && entry.details().question.is_some();
    trace[at..].iter().filter(is_approval).all(|approval| lane_apart(path, &approval.path).is_some())
}

impl Walk<'_> {
    /// The verdicts that hold for exactly what a `human_review` step asks, oldest first.
    pub(super) fn verdicts_on(&self, entry: &Entry) -> Vec<&Review> {
        let holds = |(review, revision): &&(Review, u32)| {
            entry.key.as_ref().is_some_and(|key| review.covers(key))
                && (review.verdict == Verdict::Reject || !self.has_changed_since(*revision, &entry.path))
        };
        self.shared.memory.verdicts.given.iter().filter(holds).map(|(review, _)| review).collect()
    }

    /// Whether the data, or an input that some step reads, is not what the reviewer of the step at `path` had.
    fn has_changed_since(&self, revision: u32, path: &str) -> bool {
        let Some(changed) = self.shared.memory.verdicts.changed_since.get(&revision) else { return false };
        // A round is known by its item, so the rest of its list does not bear on it.
        let blocks: Vec<&str> = path.split('/').map_while(|part| Some(part.split_once('[')?.0)).collect();
        let plans = self.shared.engine.plans();
        let workflow_id = &self.shared.job.route.workflow_id;
        changed.data || changed.inputs.iter().any(|name| plans.may_read_input(workflow_id, name, &blocks))
    }

    /// Puts the log's verdicts on the board, marking those on something that has changed since.
    pub(super) fn attach_verdicts(&self, board: &mut Blackboard) {
        let Verdicts { given, revision: current, .. } = &self.shared.memory.verdicts;
        if given.is_empty() {
            return;
        }
        // Otherwise a new wording that settles an issue would be released unread.
        let on_words = |review: &&Review| review.step.is_some() && review.is_on_content();
        let last = given.iter().map(|(review, _)| review).rfind(on_words);
        board.review.required |= last.is_some_and(|last| last.verdict == Verdict::Revise);
        let mut sent_back =
            given.iter().filter(|(review, _)| review.verdict == Verdict::Revise).flat_map(|(review, _)| &review.step);
        board.review.required |= sent_back.any(|path| is_unread(path, &board.trace));
        let key_of = |entry: &'_ Entry| entry.details().revisable.clone().or(entry.key.clone());
        let keys: HashSet<_> = board.trace.iter().filter_map(key_of).collect();
        // A step that failed does not say what it was asked.
        let reached: HashSet<&str> =
            board.trace.iter().filter(|entry| entry.outcome != Outcome::Failed).map(|entry| &*entry.path).collect();
        let is_void = |review: &Review, revision: u32| match review.step.as_deref() {
            Some(_) if review.kind == Ask::Hold => revision != *current,
            Some(step) if self.shared.memory.verdicts.is_joint_and_latest(review) => {
                board.progress == Progress::Finished && !reached.contains(step)
            }
            Some(step) if review.is_on_content() => {
                let is_settled = board.progress == Progress::Finished || reached.contains(step);
                is_settled && !review.covers.iter().any(|key| keys.contains(&**key))
                    || review.verdict == Verdict::Approve && self.has_changed_since(revision, step)
            }
            // The steps for the release can fail, and the run can then be changed.
            None => review.steps_follow && review.verdict == Verdict::Approve && revision != *current,
            _ => false,
        };
        let marked = |(review, revision): &(Review, u32)| Review { void: is_void(review, *revision), ..review.clone() };
        board.review.verdicts = given.iter().map(marked).collect();
    }
}

/// Keeps, of a replay's verdicts, those that somebody would have been asked for. `raised` are the recorded issues.
pub(super) fn keep_those_asked_for(board: &mut Blackboard, raised: &[Issue]) {
    let count = |issues: &[Issue], code: &str| issues.iter().filter(|issue| issue.code == code).count();
    let has_new_issue = board.issues.iter().any(|issue| count(&board.issues, &issue.code) > count(raised, &issue.code));
    let is_finished = board.progress == Progress::Finished;
    let waiting = &board.review.waiting;
    let refused: HashSet<&str> =
        board.trace.iter().filter(|entry| entry.outcome == Outcome::Blocked).map(|entry| &*entry.path).collect();
    board.review.verdicts.retain(|review| match (&review.step, review.verdict) {
        (Some(step), Verdict::Reject) if refused.contains(&**step) => true,
        (Some(step), Verdict::Reject) => waiting.iter().any(|waiting| waiting.step == *step),
        (Some(_), _) => true,
        (None, Verdict::Reject) => is_finished,
        (None, _) => is_finished && !has_new_issue,
    });
}

/// Such a rejection has only waited for the steps that follow it, whatever has become of the run meanwhile.
pub(super) fn end_if_rejected(board: &mut Blackboard) {
    board.review.turned_down |=
        board.review.verdicts.iter().any(|review| review.steps_follow && review.is_final_rejection());
}
