//! The keys by which a walk finds its steps in the log. They are stored, so what goes into one must never change.

use std::sync::Arc;
use std::time::Duration;

use super::node::Arguments;
use super::{Frame, Walk};
use crate::log::digest;
use crate::node::Effects;
use crate::review::Review;
use crate::state::{DATA, EARLIER_STEPS, NOTICES};
use crate::trace::{Entry, Outcome};
use crate::{Node, Value};

/// What a node step is given.
pub(super) struct Given {
    /// A hash of the step's place and arguments.
    pub asked: Arc<str>,
    /// What reviewers have said of its words.
    pub sent_back: Vec<Review>,
}

impl Walk<'_> {
    /// Nothing, if the run has no log.
    pub(super) fn given(&self, node: &Node, entry: &Entry, arguments: &Arguments) -> Option<Given> {
        let memory = &self.shared.memory;
        memory.keeps_keys().then(|| {
            let names = arguments.iter().map(|(name, _)| name);
            let values = || arguments.iter().map(|(_, value)| value);
            let drafts = if node.effects == Effects::None { Vec::new() } else { memory.drafts_in(values()) };
            let asked =
                memory.digest(&(&entry.path, &entry.attempt, &entry.node, names.collect::<Vec<_>>(), drafts), values());
            Given {
                sent_back: if node.is_revisable { memory.verdicts.sent_back(&entry.path, &asked) } else { Vec::new() },
                asked,
            }
        })
    }

    /// A hash of the step's place and of all that it read: arguments, keys and data.
    pub(super) fn key(&self, given: &Given, consulted: &[String], frame: &Frame) -> Arc<str> {
        if consulted.is_empty() && given.sent_back.is_empty() {
            return given.asked.clone();
        }
        let current = |name: &String| match name.as_str() {
            DATA => Some(Value::of(&self.shared.job.data)),
            NOTICES => Some(Value::of(&frame.notices)),
            EARLIER_STEPS => Some(Value::of(frame.lineage)),
            path => frame.scope.at(path),
        };
        let values: Vec<Option<Value>> = consulted.iter().map(current).collect();
        let present: Vec<bool> = values.iter().map(Option::is_some).collect();
        self.shared.memory.digest(&(&given.asked, given.sent_back.len(), consulted, present), values.iter().flatten())
    }

    /// The key of a failure that need not happen again: that of an effect, or a timeout.
    pub(super) fn failure_key(&self, node: &Node, given: &Given, frame: &Frame) -> Arc<str> {
        // What else a failed node had read is not known, so any revision may have changed it.
        let revisions = (node.effects == Effects::None).then_some(self.shared.memory.past.revisions);
        let timeout = frame.deadline.map(|(_, timeout)| timeout);
        digest(&("failed", &given.asked, given.sent_back.len(), timeout, revisions), [])
    }

    /// The key of a step whose time was up before it began.
    pub(super) fn lapse_key(&self, entry: &Entry, timeout: Duration) -> Arc<str> {
        digest(&("lapsed", &entry.path, &entry.attempt, timeout, self.shared.memory.past.revisions), [])
    }

    /// The entry of an earlier walk that stands for this node step.
    pub(super) fn finished(&self, node: &Node, given: &Given, entry: &Entry, frame: &Frame) -> Option<&Entry> {
        let memory = &self.shared.memory;
        // A replay does again all that it safely can.
        let is_redone =
            |earlier: &Entry| memory.is_replay && node.effects != Effects::Direct && !earlier.details().timed_out;
        memory.reusable(entry).filter(|earlier| !is_redone(earlier)).find(|earlier| {
            let key = match earlier.outcome {
                Outcome::Ok => self.key(given, &earlier.details().consulted, frame),
                _ => self.failure_key(node, given, frame),
            };
            earlier.key == Some(key)
        })
    }
}
