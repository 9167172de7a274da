//! What a walk knows from the run's log, and what it adds to it.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::hold::Holds;
use super::verdicts::Verdicts;
use crate::call::Ledger;
use crate::log::{Blob, Hashing, Past, Recent, Record, RunLog, digest};
use crate::review::Ask;
use crate::trace::{Draft, Entry, Outcome};
use crate::{Result, Value};

/// The default is that of a run with no log, which hashes nothing.
#[derive(Default)]
pub(crate) struct Memory {
    log: Option<RunLog>,
    /// The log is only read, and nothing outside the run may be touched.
    pub is_replay: bool,
    pub past: Past,
    pub verdicts: Verdicts,
    ledger: Mutex<Ledger>,
    pub(super) holds: Mutex<Holds>,
    /// As in [`Past::rounds`], with what this walk has added.
    pub(super) rounds: Mutex<HashMap<Arc<str>, Vec<String>>>,
    /// For each entry of the past, whether this walk has come to its place.
    visited: Vec<AtomicBool>,
    has_logged: AtomicBool,
    /// The hash of each draft, by the path that its step wrote.
    drafts: Mutex<HashMap<String, Arc<str>>>,
    stand_in_id: OnceLock<String>,
    recent: Mutex<Recent>,
}

impl Memory {
    pub fn of(log: &RunLog, is_replay: bool) -> Result<Memory> {
        let mut past = log.past()?;
        let verdicts = Verdicts::of(log, &past.entries);
        let approved = verdicts.of_this_revision(Ask::Hold).flat_map(|review| review.covers.clone());
        Ok(Memory {
            log: Some(log.clone()),
            is_replay,
            ledger: std::mem::take(&mut past.ledger).into(),
            holds: Holds::new(approved.collect(), verdicts.end_the_run()).into(),
            rounds: std::mem::take(&mut past.rounds).into(),
            visited: past.entries.iter().map(|_| false.into()).collect(),
            past,
            verdicts,
            ..Memory::default()
        })
    }

    pub fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn keeps_keys(&self) -> bool {
        self.log.is_some()
    }

    /// How the values that a step reads or writes go into its key.
    pub fn hashing(&self) -> Hashing {
        self.log.as_ref().map(RunLog::hashing).unwrap_or_default()
    }

    /// A hash of `labels`, and of values that a step reads or writes.
    pub fn digest<'a>(&self, labels: &impl serde::Serialize, values: impl IntoIterator<Item = &'a Value>) -> Arc<str> {
        self.hashing().digest_with(&mut self.recent.lock().unwrap_or_else(PoisonError::into_inner), labels, values)
    }

    pub fn is_of_format_1(&self) -> bool {
        self.log.is_some() && self.hashing() != Hashing::Chained
    }

    /// The bytes of a file of the run.
    pub fn load(&self, blob: &Blob) -> Result<Blob> {
        self.log.as_ref().map_or_else(|| Ok(blob.clone()), |log| log.load(blob))
    }

    /// The log, if this walk adds to it.
    pub fn log(&self) -> Option<&RunLog> {
        self.log.as_ref().filter(|_| !self.is_replay)
    }

    pub fn run_id(&self) -> &str {
        let random =
            || self.stand_in_id.get_or_init(|| RandomState::new().hash_one(jiff::Timestamp::now()).to_string());
        self.log.as_ref().map_or_else(|| random().as_str(), RunLog::run_id)
    }

    pub fn append(&self, record: Record) -> Result<()> {
        self.log().map_or(Ok(()), |log| log.append(record))
    }

    pub fn commit(&self) -> Result<()> {
        self.log().map_or(Ok(()), RunLog::commit)
    }

    /// The entries at this one's place that may stand for it, newest first.
    pub fn reusable(&self, entry: &Entry) -> impl Iterator<Item = &Entry> + use<'_> {
        let stands = |(index, earlier): &(usize, &Entry)| match earlier.outcome {
            // Whether an approval still holds is found anew.
            Outcome::Ok => earlier.details().question.is_none(),
            Outcome::Failed if self.is_replay => !earlier.superseded,
            // A failure that the run went on from is as finished as a success.
            Outcome::Failed => !self.past.fatal.contains(index),
            Outcome::Skipped | Outcome::Blocked | Outcome::Waiting => false,
        };
        self.past.at(entry).filter(stands).map(|(_, earlier)| earlier)
    }

    /// Logs an entry, unless the log stands on the very same. Says whether it is new.
    pub fn remember(&self, entry: &mut Entry) -> Result<bool> {
        if !self.keeps_keys() {
            return Ok(true);
        }
        // A node's key is a hash of its reads. Anything else has only its outcome to go by.
        let outcome =
            || self.digest(&(&entry.path, entry.outcome, &entry.details), entry.writes.iter().map(|(_, value)| value));
        entry.key = Some(entry.key.clone().unwrap_or_else(outcome));
        if let Some(Draft { path, files, .. }) = &entry.details().draft {
            self.drafts.lock().unwrap_or_else(PoisonError::into_inner).insert(path.clone(), digest(files, []));
        }
        if let Some((index, current)) = self.past.current(entry) {
            self.visited[index].store(true, Ordering::Relaxed);
            // The same question may since have been approved by somebody else.
            let is_same = (&current.key, current.outcome) == (&entry.key, entry.outcome)
                && (entry.details().question.is_none() || current.writes == entry.writes);
            if is_same && !self.past.fatal.contains(&index) {
                return Ok(false);
            }
        }
        self.has_logged.store(true, Ordering::Relaxed);
        self.log().map_or(Ok(()), |log| log.step(entry)).map(|()| true)
    }

    /// Whether the walk has so far only retraced an earlier one.
    pub fn is_catching_up(&self) -> bool {
        self.keeps_keys() && !self.has_logged.load(Ordering::Relaxed)
    }

    /// The entries that stood before this walk, and that it did not come to.
    pub fn dropped(&self) -> Vec<usize> {
        let is_dropped = |&index: &usize| {
            let entry = &self.past.entries[index];
            // What people were told stays told.
            !entry.superseded && !entry.only_tells() && !self.visited[index].load(Ordering::Relaxed)
        };
        (0..self.visited.len()).filter(is_dropped).collect()
    }

    /// The hashes of the drafts whose paths are among `values`. Whatever is handed a path reads the file.
    pub fn drafts_in<'a>(&self, values: impl IntoIterator<Item = &'a Value>) -> Vec<Arc<str>> {
        let drafts = self.drafts.lock().unwrap_or_else(PoisonError::into_inner);
        let mut found = Vec::new();
        let mut pending: Vec<Value> = values.into_iter().filter(|_| !drafts.is_empty()).cloned().collect();
        while let Some(value) = pending.pop() {
            found.extend(value.as_str().and_then(|text| drafts.get(text)).cloned());
            pending.extend(value.parts());
        }
        found
    }
}
