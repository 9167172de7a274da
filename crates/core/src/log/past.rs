//! The work that a run's log holds: its steps and its calls, for a later walk to reuse.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::record::{Called, Calling, Record};
use crate::{Entry, Exchange, Verdict};

/// A step's path and attempt. A walk comes to each place at most once.
type Place = (Arc<str>, Option<Arc<str>>);

#[derive(Default)]
pub struct Past {
    /// In the order that the steps finished.
    pub entries: Vec<Entry>,
    places: HashMap<Place, Vec<usize>>,
    /// The entries of failures that ended a walk. The next walk tries these steps again.
    pub fatal: HashSet<usize>,
    pub calls: Calls,
    /// Every call that was begun, oldest first.
    pub exchanges: Vec<Exchange>,
    /// By key, the place of the latest among those; and by path, the places of those that no entry has claimed.
    latest: HashMap<Arc<str>, usize>,
    unclaimed: HashMap<Arc<str>, Vec<usize>>,
    /// Counted from 0.
    pub revisions: u32,
}

#[derive(Default)]
pub struct Calls {
    /// By idempotency key, oldest first.
    pub outcomes: HashMap<Arc<str>, Vec<Called>>,
    /// Calls that must not be repeated, and whose end nobody saw.
    pub unfinished: Vec<Calling>,
}

fn place(entry: &Entry) -> Place {
    (entry.path.clone(), entry.attempt.clone())
}

impl Past {
    /// Every entry at the place of `entry`, newest first.
    pub fn at(&self, entry: &Entry) -> impl Iterator<Item = (usize, &Entry)> + use<'_> {
        let indexes = (!self.places.is_empty()).then(|| self.places.get(&place(entry))).flatten();
        indexes.into_iter().flatten().rev().map(|&index| (index, &self.entries[index]))
    }

    /// The entry at that place which the latest walk stands on.
    pub fn current(&self, entry: &Entry) -> Option<(usize, &Entry)> {
        self.at(entry).next().filter(|(_, latest)| !latest.superseded)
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
                self.calls.unfinished.extend((!calling.repeatable).then_some(*calling));
            }
            Record::Called(called) => {
                if let Some(exchange) = self.latest.get(&called.key).map(|&at| &mut self.exchanges[at]) {
                    exchange.milliseconds =
                        called.at.map(|at| at.duration_since(exchange.started_at).as_millis().max(0) as u64);
                    (exchange.result, exchange.error) =
                        (called.error.is_none().then(|| called.result.clone()), called.error.clone());
                }
                self.calls.finished(called)
            }
            Record::Stopped(stop) => {
                for index in stop.dropped {
                    self.entries.get_mut(index).into_iter().for_each(|entry| entry.superseded = true);
                }
                for place in &stop.board.failures {
                    self.fatal.extend(self.places.get(place).and_then(|indexes| indexes.last()));
                }
            }
            Record::Reviewed(review) => match (review.verdict, review.interrupted_call, review.value) {
                (Verdict::Revise, ..) => self.revisions += 1,
                (Verdict::Approve, Some(key), Some(result)) => self.calls.finished(Called {
                    key: key.into(),
                    attempt: None,
                    result,
                    error: None,
                    exhausted: false,
                    at: None,
                }),
                (Verdict::Approve, Some(key), None) => self.calls.unfinished.retain(|calling| *calling.key != key),
                _ => {}
            },
            Record::Resumed(resume) => self.revisions += u32::from(resume.job.is_some()),
            Record::Started(_) | Record::Cancelled(_) => {}
        }
    }
}

impl Calls {
    pub fn finished(&mut self, called: Called) {
        self.unfinished.retain(|calling| calling.key != called.key);
        self.outcomes.entry(called.key.clone()).or_default().push(called);
    }
}
