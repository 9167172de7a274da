//! The work that a run's log holds: its steps and its calls, for a later walk to reuse.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use super::record::{Calling, Record};
use crate::call::{Exchange, Ledger};
use crate::review::Verdict;
use crate::trace::Entry;

/// A step's path and attempt. A walk comes to each place at most once.
type Place = (Arc<str>, Option<Arc<str>>);

#[derive(Default)]
pub struct Past {
    /// In the order that the steps finished.
    pub entries: Vec<Entry>,
    places: HashMap<Place, Vec<usize>>,
    /// The entries of failures that ended a walk. The next walk tries these steps again.
    pub fatal: HashSet<usize>,
    pub ledger: Ledger,
    /// By the path of a `for_each`, the hash of the item that has each round number.
    pub rounds: HashMap<Arc<str>, Vec<String>>,
    /// By the same, how many numbers its entries use, and whether any of those entries stands.
    rounds_used: OnceLock<HashMap<String, (usize, bool)>>,
    /// Every call that was begun, oldest first.
    pub exchanges: Vec<Exchange>,
    /// By key, the place of the latest among those; and by path, the places of those that no entry has claimed.
    latest: HashMap<Arc<str>, usize>,
    unclaimed: HashMap<Arc<str>, Vec<usize>>,
    /// Counted from 0.
    pub revisions: u32,
    /// Since a walk last came to its end, the run has been given other data or inputs.
    has_new_job: bool,
    /// Since then, a step has been sent back.
    has_new_words: bool,
}

fn place(entry: &Entry) -> Place {
    (entry.path.clone(), entry.attempt.clone())
}

impl Past {
    /// Every entry at the place of `entry`, newest first.
    pub fn at(&self, entry: &Entry) -> impl Iterator<Item = (usize, &Entry)> + use<'_> {
        self.at_place(&entry.path, &entry.attempt)
    }

    fn at_place(&self, path: &Arc<str>, attempt: &Option<Arc<str>>) -> impl Iterator<Item = (usize, &Entry)> + use<'_> {
        let indexes = (!self.places.is_empty()).then(|| self.places.get(&(path.clone(), attempt.clone()))).flatten();
        indexes.into_iter().flatten().rev().map(|&index| (index, &self.entries[index]))
    }

    /// The entry at that place which the latest walk stands on.
    pub fn current(&self, entry: &Entry) -> Option<(usize, &Entry)> {
        self.current_at(&entry.path, &entry.attempt)
    }

    pub fn current_at(&self, path: &Arc<str>, attempt: &Option<Arc<str>>) -> Option<(usize, &Entry)> {
        self.at_place(path, attempt).next().filter(|(_, latest)| !latest.superseded)
    }

    /// Format 1 numbers rounds by position, and does not list their items. They are those with `hashes` if the list
    /// cannot have changed since. Otherwise their numbers are left to no item.
    pub fn unlisted_rounds(&self, path: &str, hashes: &[String], is_catching_up: bool) -> Vec<String> {
        let (used, stands) =
            self.rounds_used.get_or_init(|| self.count_rounds()).get(path).copied().unwrap_or_default();
        let is_same_list = stands && !self.has_new_job && (is_catching_up || !self.has_new_words);
        let mut table = if is_same_list { hashes.to_vec() } else { Vec::new() };
        table.resize(used.max(table.len()), String::new());
        table
    }

    fn count_rounds(&self) -> HashMap<String, (usize, bool)> {
        let mut counts: HashMap<String, (usize, bool)> = HashMap::new();
        for entry in &self.entries {
            let rounds = entry.path.match_indices("]/").filter_map(|(end, _)| entry.path[..end].rsplit_once('['));
            for (block, number) in rounds.filter_map(|(block, number)| Some((block, number.parse::<usize>().ok()?))) {
                let (used, stands) = counts.entry(block.to_owned()).or_default();
                (*used, *stands) = ((number + 1).max(*used), *stands || !entry.superseded);
            }
        }
        counts
    }

    pub fn apply(&mut self, record: Record) {
        match record {
            Record::Step(mut entry) => {
                let indexes = self.places.entry(place(&entry)).or_default();
                if let Some(&latest) = indexes.last() {
                    self.entries[latest].superseded = true;
                }
                indexes.push(self.entries.len());
                entry.revision = self.revisions + 1;
                // A step that failed lists no calls, and one that was resumed lists earlier ones too.
                let mut own = self.unclaimed.remove(&entry.path).unwrap_or_default();
                own.extend(entry.details().calls.iter().filter_map(|key| self.latest.get(key)));
                own.sort_unstable();
                own.dedup();
                entry.exchanges = own.into_iter().map(|at| self.exchanges[at].clone()).collect();
                self.entries.push(entry);
            }
            Record::Calling(calling) => {
                let Calling { key, path, name, request, at, .. } = (*calling).clone();
                self.latest.insert(key.clone(), self.exchanges.len());
                self.unclaimed.entry(path.clone()).or_default().push(self.exchanges.len());
                self.exchanges.push(Exchange {
                    key,
                    path,
                    name,
                    request,
                    started_at: at,
                    milliseconds: None,
                    result: None,
                    error: None,
                });
                self.ledger.begun(*calling);
            }
            Record::Called(called) => {
                if let Some(exchange) = self.latest.get(&called.key).map(|&at| &mut self.exchanges[at]) {
                    exchange.milliseconds =
                        called.at.map(|at| at.duration_since(exchange.started_at).as_millis().max(0) as u64);
                    (exchange.result, exchange.error) =
                        (called.error.is_none().then(|| called.result.clone()), called.error.clone());
                }
                self.ledger.ended(called)
            }
            Record::Rounds(rounds) => self.rounds.entry(rounds.path).or_default().extend(rounds.added),
            Record::Stopped(stop) => {
                (self.has_new_job, self.has_new_words) = (false, false);
                for index in stop.dropped {
                    self.entries.get_mut(index).into_iter().for_each(|entry| entry.superseded = true);
                }
                for indexes in stop.board.failures.iter().filter_map(|place| self.places.get(place)) {
                    // A walk that was killed may have logged the same failure, and never said that it was fatal.
                    let key = indexes.last().map(|&last| &self.entries[last].key);
                    self.fatal.extend(indexes.iter().filter(|&&index| Some(&self.entries[index].key) == key));
                }
            }
            Record::Reviewed(review) if review.starts_revision(self.revisions + 1) => {
                (self.revisions, self.has_new_words) = (self.revisions + 1, true)
            }
            Record::Reviewed(review) => {
                if let (Verdict::Approve, Some(key)) = (review.verdict, review.interrupted_call) {
                    self.ledger.settle(&key, review.value)
                }
            }
            Record::Resumed(resume) if resume.job.is_some() => {
                (self.revisions, self.has_new_job) = (self.revisions + 1, true)
            }
            Record::Started(_) | Record::Resumed(_) | Record::Cancelled(_) => {}
        }
    }
}
