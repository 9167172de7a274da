//! What a run's log is made of. These shapes are the stored format: add to them, and never change them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Blackboard, Blob, Draft, Entry, Job, Result, Review, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Record {
    Started(Box<Start>),
    Step(Entry),
    /// The executor has gone as far as it can.
    Stopped(Box<Blackboard>),
    Reviewed(Review),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Start {
    pub run_id: String,
    pub at: Timestamp,
    /// The version of the program that started the run.
    pub engine: String,
    pub job: Job,
    /// A JSON map from each spec file's path to its blob.
    pub catalog: Blob,
    pub folder: Option<PathBuf>,
}

pub type Manifest = BTreeMap<String, Blob>;

impl Record {
    /// Replaces each value that a user or a node supplied.
    pub fn map_values(&mut self, mut change: impl FnMut(&Value) -> Result<Value>) -> Result<()> {
        let values: Vec<&mut Value> = match self {
            Record::Started(start) => start.job.inputs.values_mut().collect(),
            Record::Step(entry) => {
                let decision = entry.details.as_mut().and_then(|details| details.decision.as_mut());
                entry.writes.iter_mut().map(|(_, value)| value).chain(decision).collect()
            }
            Record::Stopped(board) => {
                board.outputs.values_mut().chain(board.decisions.iter_mut().map(|(_, value)| value)).collect()
            }
            Record::Reviewed(_) => Vec::new(),
        };
        values.into_iter().try_for_each(|value| change(value).map(|changed| *value = changed))
    }

    /// The files that this record is the first to name.
    pub fn blobs(&self) -> Vec<Blob> {
        let of_draft =
            |draft: &Draft| draft.files.iter().flat_map(|file| [file.marked.clone(), file.unmarked.clone()]).collect();
        match self {
            Record::Started(start) => {
                start.job.data.files.iter().map(|file| file.content.clone()).chain([start.catalog.clone()]).collect()
            }
            Record::Step(entry) => entry.details().draft.as_ref().map(of_draft).unwrap_or_default(),
            Record::Stopped(_) | Record::Reviewed(_) => Vec::new(),
        }
    }
}
