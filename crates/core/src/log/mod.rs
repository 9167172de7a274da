//! A run as an append-only, hash-chained log. This file reads one; `append` writes it.

mod append;
mod asked;
mod blob;
mod chain;
mod pack;
mod past;
mod pin;
mod record;
mod standing;
mod store;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;

use append::Tail;
pub use asked::Asked;
pub(crate) use asked::with_tickets;
pub use blob::Blob;
use pack::Unpacker;
pub(crate) use pack::{Hashing, Recent, digest};
pub(crate) use past::Past;
pub use pin::Pin;
use record::Start;
pub(crate) use record::{Called, Calling, Kept, Record, Rounds};
pub use standing::Revision;
use standing::Standing;
pub use store::{Append, Head, Link, Lock, Removed, RunFilter, RunSummary, Store};

use crate::blackboard::Blackboard;
use crate::job::Job;
use crate::review::Review;
use crate::trace::Entry;
use crate::{Result, text};

/// One run's log, open for reading and appending. Cloning shares it.
#[derive(Clone)]
pub struct RunLog(Arc<Open>);

struct Open {
    store: Arc<dyn Store>,
    start: Start,
    tail: Mutex<Tail>,
}

/// All that a store holds of one run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Contents {
    pub summary: RunSummary,
    pub links: Vec<Link>,
    pub blobs: Vec<Blob>,
}

impl RunLog {
    /// Opens a stored run, and refuses it if its chain is broken.
    pub fn open(store: Arc<dyn Store>, run_id: &str) -> Result<RunLog> {
        let (head, links) = chain::read(&*store, run_id)?;
        // An id names a folder, and may come from somebody else's export.
        if run_id.is_empty() || !run_id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Err(chain::damaged(
                run_id,
                text!("它的编号不是合法的运行编号", "its id is none that a run can have"),
            ));
        }
        let read = |blob: &Blob| chain::bytes(&*store, blob);
        let mut records = unpacked(run_id, links.iter().filter(|link| !Record::is_work(&link.body)), &read);
        let start = match records.next().transpose()? {
            Some(Record::Started(start)) if start.run_id == run_id => *start,
            _ => {
                return Err(chain::damaged(
                    run_id,
                    text!("它缺少自己的第一条记录", "it has no first record of its own"),
                ));
            }
        };
        let mut standing = Standing::new(&start);
        records.try_for_each(|record| record.map(|record| standing.apply(record)))?;
        let tail = Mutex::new(Tail::new(standing, head.records, head.hash));
        Ok(RunLog(Arc::new(Open { store: store.clone(), start, tail })))
    }

    /// The same run as the store has it now.
    pub fn reopen(&self) -> Result<RunLog> {
        RunLog::open(self.0.store.clone(), self.run_id())
    }

    pub fn run_id(&self) -> &str {
        &self.0.start.run_id
    }

    pub fn started_at(&self) -> Timestamp {
        self.0.start.at
    }

    /// The folder that the run started in. Paths on its blackboard keep to it, wherever the store has moved since.
    pub fn home(&self) -> &Path {
        &self.0.start.home
    }

    /// Whether its released files need not be in that folder until somebody asks for them.
    pub fn has_files_on_demand(&self) -> bool {
        self.0.start.files_on_demand
    }

    /// The job of the latest revision. Its files may be without their bytes: see [`RunLog::load`].
    pub fn job(&self) -> Job {
        self.tail().standing.job().clone()
    }

    pub(crate) fn job_at(&self, revision: u32) -> Job {
        self.tail().standing.job_at(revision).clone()
    }

    pub fn first_job(&self) -> &Job {
        &self.0.start.job
    }

    pub(crate) fn hashing(&self) -> Hashing {
        self.0.start.hashing
    }

    /// What tells its pin from any other.
    pub fn pin_key(&self) -> Arc<str> {
        digest(&self.0.start.pin, [])
    }

    /// Where the run stands now. Its trace is left empty.
    pub fn blackboard(&self) -> Blackboard {
        self.tail().standing.board.clone()
    }

    /// The number of the latest, from 1.
    pub fn revision(&self) -> usize {
        self.tail().standing.revisions.len() + 1
    }

    /// How many of its records are committed.
    pub fn records(&self) -> u64 {
        self.tail().committed
    }

    pub fn revisions(&self) -> Vec<Revision> {
        self.tail().standing.revisions.clone()
    }

    /// Oldest first, each with the revision that it was given on.
    pub fn verdicts(&self) -> Vec<(Review, u32)> {
        let standing = &self.tail().standing;
        standing.board.review.verdicts.iter().cloned().zip(standing.verdict_revisions.iter().copied()).collect()
    }

    /// All that the run has ever waited for a verdict on, oldest first.
    pub fn asked(&self) -> Vec<Asked> {
        self.tail().standing.asked.values().cloned().collect()
    }

    pub fn summary(&self) -> RunSummary {
        self.tail().standing.summary(&self.0.start)
    }

    /// The catalogue as it was when the run started.
    pub fn pin(&self) -> Result<Pin> {
        self.0.start.pin.loaded(|blob| self.load(blob))
    }

    /// Whether the run started under a catalogue with exactly these files.
    pub fn is_pinned_to(&self, pin: &Pin) -> bool {
        self.0.start.pin.holds_the_same_as(pin)
    }

    /// The blob with its bytes, checked against its hash.
    pub fn load(&self, blob: &Blob) -> Result<Blob> {
        chain::load(&*self.0.store, blob)
    }

    /// The committed entries of every revision, in the order that the steps finished.
    pub fn trace(&self) -> Result<Vec<Entry>> {
        Ok(self.past()?.entries)
    }

    /// Reads every committed record and every blob that one names, and fails if any is not as it was written.
    pub fn contents(&self) -> Result<Contents> {
        let links = self.links()?;
        let blobs = RefCell::new(BTreeMap::new());
        let listed = self.0.store.head(self.run_id())?.filter(|head| head.records == links.len() as u64);
        if listed.is_some_and(|head| head.summary != self.summary()) {
            return Err(chain::damaged(
                self.run_id(),
                text!(
                    "它在运行列表中的那一行与它的记录不符",
                    "its line in the list of runs is not what its records come to"
                ),
            ));
        }
        let read = |blob: &Blob| {
            let known = blobs.borrow().get(blob.hash()).cloned();
            let blob: Blob = known.map_or_else(|| self.load(blob), Ok)?;
            blobs.borrow_mut().insert(blob.hash().to_owned(), blob.clone());
            Ok(blob.bytes().cloned().unwrap_or_default())
        };
        for record in unpacked(self.run_id(), links.iter(), &read) {
            record?.files().iter().try_for_each(|blob| read(blob).map(drop))?;
        }
        Ok(Contents { summary: self.summary(), links, blobs: blobs.into_inner().into_values().collect() })
    }

    /// The calls that are unsafe to repeat, and of which nobody knows whether they took effect.
    pub fn interrupted_calls(&self) -> Result<Vec<crate::review::Waiting>> {
        let language = self.job().language;
        Ok(self.past()?.ledger.in_doubt().map(|open| crate::call::interrupted(open, language)).collect())
    }

    pub(crate) fn past(&self) -> Result<Past> {
        let mut past = Past::default();
        let read = |blob: &Blob| chain::bytes(&*self.0.store, blob);
        for record in unpacked(self.run_id(), self.links()?.iter().skip(1), &read) {
            past.apply(record?);
        }
        Ok(past)
    }

    /// The records that this log knows to be committed. Another process may have added more.
    fn links(&self) -> Result<Vec<Link>> {
        let committed = self.tail().committed as usize;
        let mut links = if committed == 0 { Vec::new() } else { chain::read(&*self.0.store, self.run_id())?.1 };
        links.truncate(committed);
        Ok(links)
    }

    fn tail(&self) -> MutexGuard<'_, Tail> {
        self.0.tail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn unpacked<'a>(
    run_id: &'a str,
    links: impl Iterator<Item = &'a Link>,
    read: &'a dyn Fn(&Blob) -> Result<Arc<[u8]>>,
) -> impl Iterator<Item = Result<Record>> {
    let mut unpacker = Unpacker::new(read);
    links.map(move |link| {
        let mut record = chain::parse(run_id, link)?;
        record.map_values(|value| unpacker.unpack(value)).map(|()| record)
    })
}
