//! A run as an append-only, hash-chained log.

mod blob;
mod pack;
mod record;
mod store;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

pub use blob::Blob;
pub(crate) use pack::Tagged;
use pack::{Unpacker, pack};
use record::{Manifest, Record, Start};
pub use store::{Append, Link, RunSummary, Store};

use crate::{Blackboard, CatalogFiles, Entry, Error, Job, Progress, Result, Review, Status};

/// Steps without effects share a commit, up to these sizes.
const RECORDS_IN_COMMIT: usize = 8192;
const BYTES_IN_COMMIT: usize = 32 << 20;
/// How much of a question a list of runs shows.
const LISTED_CHARACTERS: usize = 200;

/// One run's log, open for reading and appending.
pub struct RunLog {
    store: Arc<dyn Store>,
    start: Start,
    /// The entries that were there when it was opened, still packed.
    earlier: Vec<Entry>,
    tail: Mutex<Tail>,
}

/// The end of the log, with what has not been committed yet.
#[derive(Default)]
struct Tail {
    committed: u64,
    last_hash: [u8; 32],
    links: Vec<Link>,
    blobs: Vec<Blob>,
    bytes: usize,
    board: Blackboard,
}

fn chain(previous: &[u8; 32], body: &str) -> [u8; 32] {
    blake3::Hasher::new().update(previous).update(body.as_bytes()).finalize().into()
}

impl RunLog {
    /// Begins a run, pinning its job, its data and the spec files. Nothing is stored before the first commit.
    pub fn create(store: Arc<dyn Store>, run_id: &str, job: &Job, files: &CatalogFiles) -> Result<RunLog> {
        let manifest: Manifest = files.specs().map(|(path, bytes)| (path.to_owned(), Blob::new(bytes))).collect();
        let start = Start {
            run_id: run_id.to_owned(),
            at: Timestamp::now(),
            engine: env!("CARGO_PKG_VERSION").to_owned(),
            job: job.clone(),
            catalog: Blob::new(to_json(&manifest)?.into_bytes()),
            folder: files.folder().filter(|folder| folder.to_str().is_some()).map(Into::into),
        };
        let board = Blackboard { progress: Progress::Started, ..Blackboard::default() };
        let tail = Mutex::new(Tail { blobs: manifest.into_values().collect(), board, ..Tail::default() });
        let log = RunLog { store, start: start.clone(), earlier: Vec::new(), tail };
        log.append(Record::Started(Box::new(start)))?;
        Ok(log)
    }

    /// Opens a stored run, and refuses it if its chain is broken.
    pub fn open(store: Arc<dyn Store>, run_id: &str) -> Result<RunLog> {
        let damaged = |what: String| {
            Error::Store(format!("the log of run {run_id} is damaged: {what}. Restore the store from a backup."))
        };
        let read = |blob: &Blob| read_blob(&*store, blob);
        let mut unpacker = Unpacker::new(&read);
        let (mut start, mut earlier, mut tail) = (None, Vec::new(), Tail::default());
        tail.board.progress = Progress::Started;
        for Link { hash, body } in store.links(run_id)? {
            tail.committed += 1;
            if chain(&tail.last_hash, &body) != hash {
                return Err(damaged(format!("record {} does not match its hash", tail.committed)));
            }
            tail.last_hash = hash;
            let mut record =
                serde_json::from_str(&body).map_err(|error| damaged(format!("record {}: {error}", tail.committed)))?;
            if !matches!(record, Record::Step(_)) {
                record.map_values(|value| unpacker.unpack(value))?;
            }
            match record {
                Record::Started(first) => start = Some(*first),
                Record::Step(entry) => earlier.push(entry),
                Record::Stopped(board) => tail.board = *board,
                Record::Reviewed(review) => tail.board.reviewed(review),
            }
        }
        let start = start
            .filter(|start| start.run_id == run_id)
            .ok_or_else(|| damaged("it has no first record of its own".into()))?;
        Ok(RunLog { store: store.clone(), start, earlier, tail: Mutex::new(tail) })
    }

    pub fn run_id(&self) -> &str {
        &self.start.run_id
    }

    pub fn started_at(&self) -> Timestamp {
        self.start.at
    }

    pub fn job(&self) -> &Job {
        &self.start.job
    }

    /// Where the run stands now. Its trace is left empty.
    pub fn blackboard(&self) -> Blackboard {
        self.tail().board.clone()
    }

    /// The entries that the log held when it was opened, in the order that the steps finished.
    pub fn trace(&self) -> Result<Vec<Entry>> {
        let read = |blob: &Blob| self.bytes(blob);
        let mut unpacker = Unpacker::new(&read);
        let mut trace = Vec::with_capacity(self.earlier.len());
        for entry in &self.earlier {
            let mut record = Record::Step(entry.clone());
            record.map_values(|value| unpacker.unpack(value))?;
            if let Record::Step(entry) = record {
                trace.push(entry);
            }
        }
        Ok(trace)
    }

    /// The spec files as they were when the run started.
    pub fn pinned_catalog(&self) -> Result<CatalogFiles> {
        let manifest: Manifest = serde_json::from_slice(&self.bytes(&self.start.catalog)?)
            .map_err(|error| Error::Store(error.to_string()))?;
        let files: Result<CatalogFiles> =
            manifest.into_iter().map(|(path, blob)| Ok((path, self.bytes(&blob)?))).collect();
        Ok(files?.in_folder(self.start.folder.clone()))
    }

    /// A blob's bytes, checked against its hash.
    pub fn bytes(&self, blob: &Blob) -> Result<Arc<[u8]>> {
        read_blob(&*self.store, blob)
    }

    /// Commits a verdict. It fails with [`Error::Conflict`] if anything else reached the run since it was opened.
    pub fn review(&self, review: Review) -> Result<()> {
        let status = self.tail().board.status();
        if status != Status::NeedsHumanReview {
            return Err(Error::usage(format!("run {} is {status}, and takes no verdict", self.run_id())));
        }
        self.append(Record::Reviewed(review.clone()))?;
        self.tail().board.reviewed(review);
        self.commit()
    }

    /// The earlier entries by path, for the executor to reuse.
    pub(crate) fn entries_by_path(&self) -> Result<HashMap<Arc<str>, Vec<Entry>>> {
        let mut by_path: HashMap<Arc<str>, Vec<Entry>> = HashMap::new();
        self.trace()?.into_iter().for_each(|entry| by_path.entry(entry.path.clone()).or_default().push(entry));
        Ok(by_path)
    }

    pub(crate) fn step(&self, entry: &Entry) -> Result<()> {
        self.append(Record::Step(entry.clone()))?;
        let is_full = {
            let tail = self.tail();
            tail.links.len() >= RECORDS_IN_COMMIT || tail.bytes >= BYTES_IN_COMMIT
        };
        if is_full { self.commit() } else { Ok(()) }
    }

    pub(crate) fn stop(&self, board: &Blackboard) -> Result<()> {
        self.append(Record::Stopped(Box::new(board.clone())))?;
        self.tail().board = board.clone();
        self.commit()
    }

    fn append(&self, mut record: Record) -> Result<()> {
        let mut blobs = record.blobs();
        record.map_values(|value| pack(value, &mut blobs))?;
        let body = to_json(&record)?;
        let mut tail = self.tail();
        tail.last_hash = chain(&tail.last_hash, &body);
        tail.bytes += body.len() + blobs.iter().filter_map(Blob::bytes).map(|bytes| bytes.len()).sum::<usize>();
        let hash = tail.last_hash;
        tail.links.push(Link { hash, body });
        tail.blobs.append(&mut blobs);
        Ok(())
    }

    pub(crate) fn commit(&self) -> Result<()> {
        let mut tail = self.tail();
        if tail.links.is_empty() {
            return Ok(());
        }
        let summary = RunSummary {
            run_id: self.start.run_id.clone(),
            workflow_id: self.start.job.route.workflow_id.clone(),
            status: tail.board.status(),
            question: self.start.job.question.chars().take(LISTED_CHARACTERS).collect(),
            started_at: self.start.at,
        };
        self.store.commit(&[Append {
            summary: &summary,
            after: tail.committed,
            links: &tail.links,
            blobs: &tail.blobs,
        }])?;
        tracing::debug!(records = tail.links.len(), blobs = tail.blobs.len(), "committed");
        tail.committed += tail.links.len() as u64;
        tail.links.clear();
        tail.blobs.clear();
        tail.bytes = 0;
        Ok(())
    }

    fn tail(&self) -> MutexGuard<'_, Tail> {
        self.tail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn read_blob(store: &dyn Store, blob: &Blob) -> Result<Arc<[u8]>> {
    if let Some(bytes) = blob.bytes() {
        return Ok(bytes.clone());
    }
    let stored = store.blob(blob.hash())?.map(Blob::new).filter(|stored| stored == blob);
    let lost = || {
        Error::Store(format!(
            "the store has lost or altered the blob {}. Restore the store from a backup.",
            blob.hash()
        ))
    };
    stored.and_then(|stored| stored.bytes().cloned()).ok_or_else(lost)
}

fn to_json(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|error| Error::Store(format!("cannot write a record: {error}")))
}
