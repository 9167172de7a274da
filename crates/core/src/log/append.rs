//! Adding to a run's log, and committing what was added.

use std::collections::HashSet;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::pack::{Hashing, pack};
use super::record::{Record, Resume, Start, Stop};
use super::standing::Standing;
use super::{Append, Blob, Link, Lock, Open, Pin, RunLog, RunSummary, Store, chain};
use crate::blackboard::Blackboard;
use crate::job::Job;
use crate::review::{Cancellation, Review, Verdict};
use crate::trace::Entry;
use crate::{Error, Result, Status, Text, text};

/// Steps without effects share a commit, up to these bounds.
const RECORDS_IN_COMMIT: usize = 8192;
const BYTES_IN_COMMIT: usize = 32 << 20;
const TIME_IN_COMMIT: Duration = Duration::from_secs(1);

/// The end of the log, with what has not been committed yet.
pub(super) struct Tail {
    pub standing: Standing,
    pub committed: u64,
    last_hash: [u8; 32],
    links: Vec<Link>,
    blobs: Vec<Blob>,
    bytes: usize,
    since: Instant,
    /// The hashes of the blobs that have been added, so that a value written in every round is held once.
    added: HashSet<String>,
    lock: Option<Lock>,
    is_left_to_queue: bool,
}

impl Tail {
    pub fn new(standing: Standing, committed: u64, last_hash: [u8; 32]) -> Tail {
        let (links, blobs, added) = Default::default();
        let since = Instant::now();
        let lock = None;
        Tail { standing, committed, last_hash, links, blobs, bytes: 0, since, added, lock, is_left_to_queue: false }
    }
}

impl RunLog {
    /// Begins a run whose own files will lie in `home`. Nothing is stored before the first commit.
    pub fn create(store: Arc<dyn Store>, run_id: &str, job: &Job, pin: Arc<Pin>, home: &Path) -> Result<RunLog> {
        RunLog::begin(store, run_id, job, pin, home, false)
    }

    /// The same, saying whether the run will have its [files on demand](RunLog::has_files_on_demand).
    pub fn begin(
        store: Arc<dyn Store>,
        run_id: &str,
        job: &Job,
        pin: Arc<Pin>,
        home: &Path,
        files_on_demand: bool,
    ) -> Result<RunLog> {
        let start = Start {
            run_id: run_id.to_owned(),
            at: Timestamp::now(),
            engine: env!("CARGO_PKG_VERSION").to_owned(),
            job: job.clone(),
            pin,
            home: home.to_string_lossy().into_owned().into(),
            hashing: Hashing::Chained,
            files_on_demand,
        };
        let tail = Mutex::new(Tail::new(Standing::new(&start), 0, [0; 32]));
        let log = RunLog(Arc::new(Open { store, start: start.clone(), tail }));
        log.append(Record::Started(Box::new(start)))?;
        Ok(log)
    }

    /// Becomes the run's one driver, unless it has another. The lock is freed when the run stops or the log is dropped.
    pub fn lock(&self) -> Result<bool> {
        let mut tail = self.tail();
        if tail.lock.is_none() {
            tail.lock = self.0.store.lock(self.run_id())?;
        }
        Ok(tail.lock.is_some())
    }

    /// Whether this log has the run's lock.
    pub fn holds_lock(&self) -> bool {
        self.tail().lock.is_some()
    }

    /// Whether somebody else has appended to the run, or removed it.
    pub fn is_behind(&self) -> Result<bool> {
        let tail = self.tail();
        Ok(self.0.store.head(self.run_id())?.map_or(0, |head| head.records) != tail.committed)
    }

    /// Whether the run is under way with nobody to drive it.
    pub fn is_interrupted(&self) -> Result<bool> {
        let is_running = self.tail().standing.board.status() == Status::Running;
        // Its driver may have finished since the log was read.
        Ok(is_running && !self.0.store.is_locked(self.run_id())? && !self.is_behind()?)
    }

    /// Commits a verdict. It fails with [`Error::Conflict`] if anything else reached the run since it was opened.
    pub fn review(&self, review: Review) -> Result<()> {
        self.review_together(vec![review])
    }

    /// The same for one verdict, or for several parts that are sent back as one revision.
    pub fn review_together(&self, reviews: Vec<Review>) -> Result<()> {
        let board = self.blackboard();
        let is_joint = reviews.len() > 1;
        let is_open = |review: &Review| match review.verdict {
            Verdict::Revise => board.takes_revisions(),
            Verdict::Approve | Verdict::Reject => board.status() == Status::NeedsHumanReview && !is_joint,
        };
        if !reviews.iter().all(is_open) {
            return Err(Error::usage(text!(
                "运行 {} 的状态是 {}，不接受复核意见",
                "run {} is {}, and takes no verdict",
                self.run_id(),
                board.status()
            )));
        }
        let joint_revision = is_joint.then(|| self.revision() as u32 + 1);
        for review in reviews {
            self.change(Record::Reviewed(Review { joint_revision, ..review }))?;
        }
        self.commit()
    }

    /// What stands for a verdict on each step that still waits after its deadline.
    pub fn missed_deadlines(&self, now: Timestamp) -> Vec<Review> {
        let board = self.blackboard();
        let waiting = board.review.waiting.iter().filter(|_| board.status() == Status::NeedsHumanReview);
        waiting.filter_map(|waiting| Review::of_missed_deadline(&board, waiting, now)).collect()
    }

    /// Commits those together.
    pub fn miss_deadlines(&self, missed: Vec<Review>) -> Result<()> {
        missed.into_iter().try_for_each(|review| self.change(Record::Reviewed(review)))?;
        self.commit()
    }

    /// Commits that the run goes on, with a new job if its inputs or data have changed.
    pub fn resume(&self, job: Option<Job>, by: Option<&str>) -> Result<()> {
        let status = self.summary().status;
        if status.is_final() {
            return Err(Error::usage(text!(
                "运行 {} 的状态是 {status}，不能继续",
                "run {} is {status}, and cannot go on",
                self.run_id()
            )));
        }
        let at = Timestamp::now();
        let by = by.map(str::to_owned);
        self.change(Record::Resumed(Box::new(Resume { at, by, job, queued: false })))?;
        self.commit()
    }

    /// From now on, a commit that would leave the run under way leaves it `queued`, in that same commit.
    pub fn leave_to_queue(&self) {
        self.tail().is_left_to_queue = true;
    }

    /// If the run is a queue's to finish, how often it has been taken up since it was queued.
    pub fn takes(&self) -> Option<u32> {
        let tail = self.tail();
        tail.standing.takes.filter(|_| tail.standing.board.status().is_under_way())
    }

    /// Commits that a queued run cannot be driven. Like any failed run, it can be resumed.
    pub fn give_up(&self, message: Text) -> Result<()> {
        let mut board = self.blackboard();
        let message = message.into_language(self.job().language);
        board.errors.push(crate::blackboard::StepError { step: "queue".into(), message });
        self.stop(board, Vec::new())?;
        self.commit()
    }

    /// Cancels a run, unless it has ended for good. A driver finds out at its next commit.
    pub fn cancel(store: &dyn Store, run_id: &str, cancellation: Cancellation) -> Result<()> {
        let updated_at = cancellation.at;
        let record = Record::Cancelled(cancellation);
        // Only the head is read, or a busy driver would always be first.
        while let Some(head) = store.head(run_id)?.filter(|head| !head.summary.status.is_final()) {
            let summary = RunSummary { status: Status::Cancelled, updated_at, ..head.summary };
            let links = [chain::link(&head.hash, &record)?];
            match store.commit(&[Append { summary: &summary, after: head.records, links: &links, blobs: &[] }]) {
                Err(Error::Conflict) => {}
                committed => return committed,
            }
        }
        Ok(())
    }

    pub(crate) fn step(&self, entry: &Entry) -> Result<()> {
        self.append(Record::Step(entry.clone()))?;
        let is_due = {
            let tail = self.tail();
            tail.links.len() >= RECORDS_IN_COMMIT
                || tail.bytes >= BYTES_IN_COMMIT
                || tail.since.elapsed() > TIME_IN_COMMIT
        };
        if is_due { self.commit() } else { Ok(()) }
    }

    pub(crate) fn stop(&self, board: Blackboard, dropped: Vec<usize>) -> Result<()> {
        self.change(Record::Stopped(Box::new(Stop { at: Timestamp::now(), board, dropped })))
    }

    /// Appends a record that changes where the run stands.
    fn change(&self, record: Record) -> Result<()> {
        self.append(record.clone())?;
        self.tail().standing.apply(record);
        Ok(())
    }

    pub(crate) fn append(&self, mut record: Record) -> Result<()> {
        let mut blobs = record.files();
        let mut tail = self.tail();
        record.map_values(|value| pack(value, &mut blobs, &tail.added))?;
        let link = chain::link(&tail.last_hash, &record)?;
        blobs.retain(|blob| blob.bytes().is_some() && tail.added.insert(blob.hash().to_owned()));
        // The pin and the data are in memory whether or not they are committed.
        let held = if matches!(record, Record::Started(_)) { &[] } else { &blobs[..] };
        tail.bytes += link.body.len() + held.iter().filter_map(Blob::bytes).map(|bytes| bytes.len()).sum::<usize>();
        tail.last_hash = link.hash;
        tail.links.push(link);
        tail.blobs.append(&mut blobs);
        Ok(())
    }

    /// Makes all that has been appended durable.
    pub fn commit(&self) -> Result<()> {
        RunLog::commit_all(std::slice::from_ref(self))
    }

    /// Commits several runs of one store together, or none of them.
    pub fn commit_all(logs: &[RunLog]) -> Result<()> {
        let mut pending = Vec::new();
        for log in logs {
            if log.tail().links.is_empty() {
                continue;
            }
            if log.tail().is_left_to_queue && log.summary().status == Status::Running {
                log.change(Record::Resumed(Box::new(Resume {
                    at: Timestamp::now(),
                    by: None,
                    job: None,
                    queued: true,
                })))?;
            }
            let summary = log.summary();
            // Others are about to see it under way, so it must show a driver.
            if summary.status == Status::Running && !log.lock()? {
                return Err(Error::Conflict);
            }
            pending.push((log.tail(), summary));
        }
        let appends: Vec<Append> = pending
            .iter()
            .map(|(tail, summary)| Append { summary, after: tail.committed, links: &tail.links, blobs: &tail.blobs })
            .collect();
        if !appends.is_empty() {
            logs[0].0.store.commit(&appends)?;
            tracing::debug!(
                runs = appends.len(),
                records = appends.iter().map(|one| one.links.len()).sum::<usize>(),
                "committed"
            );
        }
        for (mut tail, summary) in pending {
            tail.committed += tail.links.len() as u64;
            (tail.links, tail.blobs, tail.bytes, tail.since) = (Vec::new(), Vec::new(), 0, Instant::now());
            tail.lock.take_if(|_| summary.status != Status::Running);
        }
        Ok(())
    }
}
