//! The part of a run's blackboard that only the engine writes, and the status that follows from it.

use std::fmt;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Draft, Entry, GateVerdict, Issue, Notice, Value, Values};

/// Keys that no spec may write, so that none can forge an approval.
pub const ENGINE_KEYS: [&str; 8] = ["question", "input", "route", "gates", "decisions", "review", "errors", "trace"];

/// Where a run stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Blackboard {
    pub progress: Progress,
    /// The workflow's outputs that have been written.
    pub outputs: Values,
    /// The gates that closed, by their steps' paths. Those that passed are in the trace.
    pub gates: Vec<(String, GateVerdict)>,
    /// The choices that steps made, by their paths.
    pub decisions: Vec<(String, Value)>,
    pub issues: Vec<Issue>,
    pub notices: Vec<Notice>,
    pub drafts: Vec<Draft>,
    pub review: ReviewState,
    /// Errors that no `on_error` caught.
    pub errors: Vec<StepError>,
    #[serde(skip)]
    pub trace: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Progress {
    #[default]
    Created,
    Submitted,
    Started,
    /// Every step has run and every output is present.
    Finished,
    Cancelled,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReviewState {
    /// The workflow, or one that it ran, requires a closing review.
    pub required: bool,
    /// The `human_review` steps that have no verdict yet.
    pub waiting: Vec<Waiting>,
    pub verdicts: Vec<Review>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waiting {
    /// The step's path.
    pub step: String,
    pub message: String,
    /// The hash of what the step read. A verdict holds only for that.
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Approve,
    Reject,
}

/// One person's verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    pub verdict: Verdict,
    pub by: String,
    pub comment: Option<String>,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The path of the `human_review` step that it answers. The closing review has none.
    pub step: Option<String>,
    /// Hashes of what was decided on: the step's reads, or each draft and its unmarked copy.
    pub covers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepError {
    pub step: String,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    Draft,
    Queued,
    Running,
    NeedsData,
    NeedsHumanReview,
    Succeeded,
    Failed,
    Rejected,
    Cancelled,
}

impl Blackboard {
    /// The one place where a status comes from. The first line that holds decides.
    pub fn status(&self) -> Status {
        let verdicts = || self.review.verdicts.iter();
        let approved = verdicts().any(|review| review.step.is_none() && review.verdict == Verdict::Approve);
        let needs_approval = self.review.required || !self.issues.is_empty();
        match self.progress {
            Progress::Cancelled => Status::Cancelled,
            _ if verdicts().any(|review| review.verdict == Verdict::Reject) => Status::Rejected,
            _ if !self.errors.is_empty() => Status::Failed,
            _ if !self.gates.is_empty() => Status::NeedsData,
            _ if !self.review.waiting.is_empty() => Status::NeedsHumanReview,
            Progress::Finished if needs_approval && !approved => Status::NeedsHumanReview,
            Progress::Finished => Status::Succeeded,
            Progress::Started => Status::Running,
            Progress::Submitted => Status::Queued,
            Progress::Created => Status::Draft,
        }
    }

    /// The verdict that `by` would give now: on the first waiting step, or else on the finished run.
    pub fn verdict(&self, verdict: Verdict, by: &str, comment: Option<&str>) -> Review {
        let waiting = self.review.waiting.first();
        let files = self.drafts.iter().flat_map(|draft| &draft.files);
        let covers = match waiting {
            Some(waiting) => waiting.key.iter().cloned().collect(),
            None => files.flat_map(|file| [file.marked.hash().to_owned(), file.unmarked.hash().to_owned()]).collect(),
        };
        let (by, comment) = (by.to_owned(), comment.map(str::to_owned));
        Review { verdict, by, comment, at: Timestamp::now(), step: waiting.map(|waiting| waiting.step.clone()), covers }
    }

    /// Takes a verdict in. An approved step leaves the run ready to go on.
    pub(crate) fn reviewed(&mut self, review: Review) {
        if review.step.is_some() {
            self.review.waiting.clear();
        }
        self.review.verdicts.push(review);
    }

    /// Appends what a branch, round or sub-workflow found.
    pub(crate) fn absorb(&mut self, mut other: Blackboard) {
        self.gates.append(&mut other.gates);
        self.decisions.append(&mut other.decisions);
        self.issues.append(&mut other.issues);
        self.drafts.append(&mut other.drafts);
        self.errors.append(&mut other.errors);
        self.trace.append(&mut other.trace);
        self.review.waiting.append(&mut other.review.waiting);
        self.review.required |= other.review.required;
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for crate::Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
