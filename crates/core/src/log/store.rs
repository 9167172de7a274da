//! What the run log needs from a database.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::log::Blob;
use crate::{Result, Status};

/// One record of a run's log. Its hash covers the hash before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub hash: [u8; 32],
    /// JSON.
    pub body: String,
}

impl Link {
    /// Its hash, as people see it.
    pub fn hex(&self) -> String {
        blake3::Hash::from(self.hash).to_string()
    }

    pub fn from_hex(hash: &str, body: &str) -> Option<Link> {
        Some(Link { hash: blake3::Hash::from_hex(hash).ok()?.into(), body: body.to_owned() })
    }
}

/// A run's line in a list. The log is the truth; this is derived from it at each commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RunSummary {
    pub run_id: String,
    pub workflow_id: String,
    pub status: Status,
    pub question: String,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub started_at: Timestamp,
    /// When it last started, stopped or was decided on.
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub updated_at: Timestamp,
}

/// The end of a run's log: all that it takes to append to it.
#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    pub summary: RunSummary,
    pub records: u64,
    /// That of the last record.
    pub hash: [u8; 32],
}

/// Records to add to one run, with the blobs that they name.
#[derive(Debug)]
pub struct Append<'a> {
    pub summary: &'a RunSummary,
    /// How many records the run is thought to have.
    pub after: u64,
    pub links: &'a [Link],
    pub blobs: &'a [Blob],
}

/// Which runs to list. The default is all of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunFilter {
    /// The id must hold this.
    pub id_part: String,
    /// Any of these, unless there are none.
    pub statuses: Vec<Status>,
    pub workflow_id: Option<String>,
    /// Exactly the name that the run was started under.
    pub submitted_by: Option<String>,
    pub updated_before: Option<Timestamp>,
    /// Each must be in the id, the listed part of the question, or the asker's name. The case of ASCII letters does not matter.
    pub words: String,
    /// Runs that wait for a person come before all others.
    pub waiting_first: bool,
    pub offset: usize,
    pub limit: Option<usize>,
}

/// The right to drive a run. It ends when this is dropped, or when its process dies.
pub type Lock = Box<dyn Send + Sync>;

/// What [`Store::remove`] took away.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Removed {
    pub run_ids: Vec<String>,
    pub blobs: u64,
    /// Of the records and the blobs together.
    pub bytes: u64,
}

pub trait Store: Send + Sync {
    /// What tells it from other stores whose files lie in the same folder. The folder's own has none.
    fn id(&self) -> &str {
        ""
    }

    /// Makes all of `appends` durable, or none of them.
    ///
    /// Fails with [`Error::Conflict`](crate::Error::Conflict) if a run does not have exactly `after` records,
    /// which is how only one of two racing verdicts wins.
    fn commit(&self, appends: &[Append]) -> Result<()>;

    /// Stores blobs ahead of the commit that will bring them, which is then quicker. Doing nothing is as correct.
    fn prepare(&self, _blobs: &[Blob]) -> Result<()> {
        Ok(())
    }

    fn head(&self, run_id: &str) -> Result<Option<Head>>;

    /// A run's head and its records in order, as they were at one moment.
    fn read(&self, run_id: &str) -> Result<Option<(Head, Vec<Link>)>>;

    fn blob(&self, hash: &str) -> Result<Option<Vec<u8>>>;

    /// The name that a run was started under.
    fn asker(&self, run_id: &str) -> Result<Option<String>> {
        let first = self.read(run_id)?.and_then(|(_, links)| links.into_iter().next());
        let record = first.and_then(|link| serde_json::from_str::<serde_json::Value>(&link.body).ok());
        Ok(record.and_then(|record| Some(record.pointer("/started/job/asked/by")?.as_str()?.to_owned())))
    }

    /// Newest first.
    fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>>;

    /// How many runs the filter finds, whatever its offset and limit.
    fn count(&self, filter: &RunFilter) -> Result<usize>;

    /// Nothing, if somebody else holds the run.
    fn lock(&self, run_id: &str) -> Result<Option<Lock>>;

    fn is_locked(&self, run_id: &str) -> Result<bool>;

    /// Removes each of `runs` that is still as it was listed, and every blob that no run uses. A rehearsal only counts.
    fn remove(&self, runs: &[RunSummary], is_rehearsal: bool) -> Result<Removed>;

    /// Clears what was removed out of the store's own files, if it has any. False if that cannot be done just now.
    fn wipe(&self) -> Result<bool> {
        Ok(true)
    }
}
