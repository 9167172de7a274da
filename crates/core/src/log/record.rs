//! What a run's log is made of. These shapes are the stored format: add to them, and never change them.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Hashing, Pin};
use crate::blackboard::Blackboard;
use crate::job::Job;
use crate::log::Blob;
use crate::review::{Cancellation, Review};
use crate::trace::Entry;
use crate::{Result, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Started(Box<Start>),
    Step(Entry),
    /// A tool or model is about to be called.
    Calling(Box<Calling>),
    Called(Called),
    Rounds(Rounds),
    /// The executor has gone as far as it can.
    Stopped(Box<Stop>),
    Reviewed(Review),
    Resumed(Box<Resume>),
    Cancelled(Cancellation),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub run_id: String,
    pub at: Timestamp,
    /// The version of the program that started the run.
    pub engine: String,
    pub job: Job,
    pub pin: Arc<Pin>,
    /// The run's own folder, which the paths on its blackboard start with.
    pub home: PathBuf,
    #[serde(default)]
    pub hashing: Hashing,
    /// Its released files are written to its folder only when somebody asks for them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub files_on_demand: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Calling {
    /// The idempotency key.
    pub key: Arc<str>,
    pub path: Arc<str>,
    pub name: String,
    pub request: Value,
    pub repeatable: bool,
    /// No `when`, `switch` or `on_error` decides whether its step acts.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unconditional: bool,
    pub at: Timestamp,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Called {
    pub key: Arc<str>,
    /// As in [`Entry::attempt`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Arc<str>>,
    pub result: Value,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The error was that of a spent budget.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub exhausted: bool,
    /// With an error, whether the call may have taken effect all the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cut_off: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<Kept>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Timestamp>,
}

/// The call was not made: the earlier one with this key stands for it, at the step with this path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kept {
    pub key: Arc<str>,
    pub path: Arc<str>,
}

/// The hashes of the items that take the next round numbers of a `for_each`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rounds {
    pub path: Arc<str>,
    pub added: Vec<String>,
}

impl Calling {
    pub fn arguments(&self) -> Value {
        self.request.get("arguments").unwrap_or_else(|| self.request.clone())
    }

    /// Whether the paths differ at most in their rounds.
    pub fn is_of_same_step(&self, other: &Calling) -> bool {
        fn ids(path: &str) -> impl Iterator<Item = &str> {
            path.split('/').map(|part| part.split_once('[').map_or(part, |(id, _)| id))
        }
        ids(&self.path).eq(ids(&other.path))
    }
}

impl Called {
    pub fn new(key: Arc<str>, attempt: Option<Arc<str>>, result: Value) -> Called {
        Called { key, attempt, result, error: None, exhausted: false, cut_off: None, kept: None, at: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub at: Timestamp,
    pub board: Blackboard,
    /// Entries of earlier walks that this one did not come to, by their places among the `step` records.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub dropped: Vec<usize>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Resume {
    pub at: Timestamp,
    pub by: Option<String>,
    /// The job from here on, if its inputs or data have changed.
    pub job: Option<Job>,
    /// It does not go on yet, but waits for a worker.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub queued: bool,
}

impl Record {
    /// Whether a body is of a kind that says nothing of where the run stands.
    pub fn is_work(body: &str) -> bool {
        [r#"{"step":"#, r#"{"calling":"#, r#"{"called":"#, r#"{"rounds":"#].iter().any(|start| body.starts_with(start))
    }

    /// Replaces each value that a user or a node supplied.
    pub fn map_values(&mut self, mut change: impl FnMut(&Value) -> Result<Value>) -> Result<()> {
        let mut replace = |value: &mut Value| change(value).map(|changed| *value = changed);
        match self {
            Record::Started(start) => start.job.values_mut().try_for_each(replace),
            Record::Resumed(resume) => resume.job.iter_mut().flat_map(Job::values_mut).try_for_each(replace),
            Record::Step(entry) => {
                let decision = entry.details.as_mut().and_then(|details| details.decision.as_mut());
                entry.writes.iter_mut().map(|(_, value)| value).chain(decision).try_for_each(replace)
            }
            Record::Calling(calling) => replace(&mut calling.request),
            Record::Called(called) => replace(&mut called.result),
            Record::Stopped(stop) => {
                let Blackboard { outputs, decisions, review, .. } = &mut stop.board;
                let given = review.verdicts.iter_mut().filter_map(|review| review.value.as_mut());
                outputs
                    .values_mut()
                    .chain(decisions.iter_mut().map(|(_, value)| value))
                    .chain(given)
                    .try_for_each(replace)
            }
            Record::Reviewed(review) => review.value.iter_mut().try_for_each(replace),
            Record::Rounds(_) | Record::Cancelled(_) => Ok(()),
        }
    }

    /// The files that it brings into the run.
    pub fn files(&self) -> Vec<Blob> {
        match self {
            Record::Started(start) => start.job.blobs().chain(start.pin.blobs()).cloned().collect(),
            Record::Resumed(resume) => resume.job.iter().flat_map(Job::blobs).cloned().collect(),
            Record::Step(entry) => {
                let files = entry.details().draft.iter().flat_map(|draft| &draft.files);
                files.flat_map(|file| [file.marked.clone(), file.unmarked.clone()]).collect()
            }
            _ => Vec::new(),
        }
    }
}
