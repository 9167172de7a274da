//! What people decide about a run. Only the run log holds it, so no spec can forge it.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{Blackboard, Entry, Value};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReviewState {
    /// The workflow, or one that it ran, requires a closing review; or a reviewer's change has not been approved yet.
    pub required: bool,
    /// The steps that wait for a verdict.
    pub waiting: Vec<Waiting>,
    pub verdicts: Vec<Review>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Waiting {
    /// The step's path.
    pub step: String,
    pub message: String,
    /// The hash of what the step asks about. A verdict holds only for that.
    pub key: Option<String>,
    /// The idempotency key of a call that must not simply be made again, if that is why the step waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupted_call: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Approve,
    Reject,
    /// Sends one role's words back.
    Revise,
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
    /// The path of the step that it answers or sends back. The closing review has none.
    pub step: Option<String>,
    /// Hashes of what was decided on: what the step read, or each draft and its unmarked copy.
    pub covers: Vec<String>,
    /// What it covers has changed since, so it no longer counts.
    #[serde(default)]
    pub void: bool,
    /// As in the waiting step that it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupted_call: Option<String>,
    /// The words that replace a role's, or the result that an interrupted call turned out to have.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    #[schemars(with = "Option<Value>")]
    pub value: Option<Value>,
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cancellation {
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub at: Timestamp,
    pub by: Option<String>,
    pub comment: Option<String>,
}

impl Cancellation {
    pub fn new(by: Option<&str>, comment: Option<&str>) -> Cancellation {
        Cancellation { at: Timestamp::now(), by: by.map(str::to_owned), comment: comment.map(str::to_owned) }
    }
}

impl Review {
    fn new(verdict: Verdict, by: &str, step: Option<String>, covers: Vec<String>) -> Review {
        let (by, at) = (by.to_owned(), Timestamp::now());
        Review { verdict, by, comment: None, at, step, covers, void: false, interrupted_call: None, value: None }
    }

    /// A verdict on a step that waits.
    pub fn of_step(waiting: &Waiting, verdict: Verdict, by: &str) -> Review {
        let review = Review::new(verdict, by, Some(waiting.step.clone()), waiting.key.iter().cloned().collect());
        Review { interrupted_call: waiting.interrupted_call.clone(), ..review }
    }

    /// The closing verdict on a run that has finished.
    pub fn of_run(board: &Blackboard, verdict: Verdict, by: &str) -> Review {
        let files = board.drafts.iter().flat_map(|draft| &draft.files);
        let covers = files.flat_map(|file| [file.marked.hash().to_owned(), file.unmarked.hash().to_owned()]);
        Review::new(verdict, by, None, covers.collect())
    }

    /// Sends a step's words back. There is no such verdict on a step that computes.
    pub fn sending_back(entry: &Entry, by: &str) -> Option<Review> {
        let asked = entry.details().revisable.as_deref()?;
        Some(Review::new(Verdict::Revise, by, Some(entry.path.to_string()), vec![asked.to_owned()]))
    }

    pub(crate) fn covers(&self, key: &str) -> bool {
        self.covers.iter().any(|covered| covered == key)
    }
}
