//! What the run log needs from a database.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Blob, Result, Status};

/// One record of a run's log. Its hash covers the hash before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub hash: [u8; 32],
    /// JSON.
    pub body: String,
}

/// A run's line in a list. The log is the truth; this is derived from it at each commit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunSummary {
    pub run_id: String,
    pub workflow_id: String,
    pub status: Status,
    pub question: String,
    pub started_at: Timestamp,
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

pub trait Store: Send + Sync {
    /// Makes all of `appends` durable, or none of them.
    ///
    /// Fails with [`Error::Conflict`](crate::Error::Conflict) if a run does not have exactly `after` records,
    /// which is how only one of two racing verdicts wins.
    fn commit(&self, appends: &[Append]) -> Result<()>;

    /// A run's records in order. An unknown run has none.
    fn links(&self, run_id: &str) -> Result<Vec<Link>>;

    fn blob(&self, hash: &str) -> Result<Option<Vec<u8>>>;

    /// Up to `limit` runs whose id holds `id_part`, newest first.
    fn runs(&self, id_part: &str, limit: usize) -> Result<Vec<RunSummary>>;
}
