//! Running one node, or finding in the log that it has run already.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use futures_util::FutureExt;
use tracing::Instrument;

use super::keys::Given;
use super::step::{Done, timed_out};
use super::{Frame, Halt, Leeway, Walk, blocking, spans};
use crate::gate::GateVerdict;
use crate::node::{Effects, Function};
use crate::plan::{Action, Step};
use crate::review::Waiting;
use crate::trace::{Details, Entry, Outcome};
use crate::{Error, Node, Result, State, Value, text};

pub(super) type Arguments = Vec<(Arc<str>, Value)>;

impl Walk<'_> {
    pub(super) async fn node(&self, step: &Step, frame: &mut Frame, entry: &mut Entry) -> Result<Done, Halt> {
        let Action::Node { node, arguments, .. } = &step.action else {
            return Err(self.failed(step)(Error::step(text!("这个步骤不是节点", "not a node"))));
        };
        let written = arguments;
        let mut arguments = Arguments::with_capacity(arguments.len());
        for (name, argument) in written {
            arguments.push((name.clone(), argument.evaluate(&frame.scope).map_err(self.failed(step))?));
        }
        if let Function::Workflow = node.function {
            return Box::pin(self.sub_workflow(step, arguments, frame, entry)).await;
        }
        let given = self.given(node, entry, &arguments);
        if let Some(earlier) = given.as_ref().and_then(|given| self.finished(node, given, entry, frame)) {
            return Ok(Done::Reused(Box::new(earlier.clone())));
        }
        self.before_node.map_or(Ok(()), |prepare| prepare(&entry.node)).map_err(Halt::Broken)?;
        let state = State {
            shared: self.shared.clone(),
            scope: frame.scope.clone(),
            notices: frame.notices.clone(),
            path: entry.path.clone(),
            attempt: entry.attempt.clone(),
            fresh_tries: 0,
            leeway: (node.effects != Effects::None || !node.is_inline()).then(|| leeway_of(step, frame)),
            sent_back: given.as_ref().map(|given| given.sent_back.clone()).unwrap_or_default(),
            arguments,
            value: Value::none(),
            details: None,
        };
        let ready = match node.effects {
            Effects::Direct => Box::pin(self.before_effects(node, given.as_ref(), frame, entry)).await,
            Effects::None | Effects::Calls => Ok(()),
        };
        let returned = match (ready, &node.function) {
            (Err(error), _) => Err(error),
            (_, Function::Inline(function)) => {
                catch_unwind(AssertUnwindSafe(|| function(state))).unwrap_or_else(|_| Err(crashed(node)))
            }
            _ => {
                let span = spans::step(entry);
                let returned = Box::pin(self.wait_for(step, node, state, frame, entry).instrument(span.clone())).await;
                entry.has_failed_span = !matches!(returned, Ok(_) | Err(Error::Waiting(_) | Error::Conflict));
                if entry.has_failed_span {
                    spans::fail_step(&span, entry);
                }
                returned
            }
        };
        let done = returned.and_then(|State { value, mut details, .. }| {
            if let Some(given) = &given {
                entry.key = Some(self.key(given, details.as_ref().map_or(&[], |details| &details.consulted), frame));
                if node.is_revisable {
                    details.get_or_insert_default().revisable = Some(given.asked.clone());
                }
            }
            if let Some(mut details) = details {
                let earlier_attempts = entry.details.take().map(|details| details.notes).unwrap_or_default();
                details.notes.splice(..0, earlier_attempts);
                entry.details = Some(details);
            }
            match entry.details() {
                Details { gate: Some(GateVerdict { passed: false, .. }), .. } => Ok(Done::Blocked),
                Details { question: Some(_), .. } => self.answer(step, entry),
                _ => Ok(Done::Wrote(value)),
            }
        });
        done.or_else(|error| {
            let may_not_recur = node.effects != Effects::None || entry.details().timed_out;
            entry.key = given.filter(|_| may_not_recur).map(|given| self.failure_key(node, &given, frame));
            self.after_error(self.unless_in_doubt(error, entry), step, frame, entry)
        })
    }

    /// For a node that acts by itself. A call does the same for a node that acts through calls.
    async fn before_effects(&self, node: &Node, given: Option<&Given>, frame: &Frame, entry: &Entry) -> Result<()> {
        let memory = &self.shared.memory;
        let language = self.shared.job.language;
        let name = &node.name;
        if memory.is_replay {
            let then = memory.past.current(entry).map(|(_, then)| then).filter(|then| then.outcome == Outcome::Waiting);
            return Err(match then.and_then(Waiting::of) {
                Some(waiting) => Error::Waiting(Box::new(waiting)),
                None => Error::Unrecorded(text!(
                    "记录中没有这个 `{name}` 步骤的结果",
                    "the record holds no result of this `{name}` step"
                )),
            });
        }
        // Strands that begin together with this one first raise their issues.
        tokio::task::yield_now().await;
        let intent = || text!("运行节点 `{name}`", "run the node `{name}`").into_language(language);
        memory.hold(&frame.leeway, &entry.path, given.map_or("", |given| &given.asked), intent, language)?;
        memory.commit()
    }

    /// A timeout or a crash in the middle of an unrepeatable call is no failure that a workflow may get past.
    fn unless_in_doubt(&self, error: Error, entry: &mut Entry) -> Error {
        let mut ledger = self.shared.memory.ledger();
        let (Error::Step(cause), Some(open)) = (&error, ledger.take_abandoned(&entry.path)) else { return error };
        let details = entry.details_mut();
        details.notes.push(cause.get(self.shared.job.language).to_owned());
        details.timed_out = false;
        Error::Waiting(Box::new(crate::call::interrupted(open, self.shared.job.language)))
    }

    /// Only a node's own failure is one that a workflow may catch.
    fn after_error(&self, error: Error, step: &Step, frame: &mut Frame, entry: &mut Entry) -> Result<Done, Halt> {
        match error {
            Error::Waiting(waiting) => {
                waiting.put_on(entry);
                Ok(Done::Waiting)
            }
            Error::Unrecorded(message) => {
                frame.found.unrecorded.push(self.step_error(&entry.path, message.clone()));
                Err(Halt::Uncatchable(self.step_error(&step.id, message)))
            }
            Error::Exhausted(message) => Err(Halt::Uncatchable(self.step_error(&step.id, message))),
            Error::Store(_) | Error::Damaged(_) | Error::Conflict => Err(Halt::Broken(error)),
            Error::Catalog(_) | Error::Usage(_) | Error::Misdirected(_) | Error::Step(_) | Error::CutOff(_) => {
                Err(self.failed(step)(error))
            }
        }
    }

    async fn wait_for(
        &self,
        step: &Step,
        node: &Node,
        state: State,
        frame: &Frame,
        entry: &mut Entry,
    ) -> Result<State> {
        let work = async {
            let _slot = self.slots.acquire().await;
            match &node.function {
                Function::Async(function) => AssertUnwindSafe(function(state)).catch_unwind().await.ok(),
                &Function::Blocking(function) => {
                    let may_stay = self.is_among_many && node.effects == Effects::None && frame.deadline.is_none();
                    blocking::run(function, state, &step.pace, may_stay).await
                }
                Function::Inline(_) | Function::Workflow => None,
            }
        };
        let returned = match frame.deadline.filter(|_| !self.shared.memory.is_replay) {
            Some((deadline, timeout)) => {
                tokio::time::timeout_at(deadline, work).await.map_err(|_| timed_out(timeout, entry))?
            }
            None => work.await,
        };
        returned.unwrap_or_else(|| Err(crashed(node)))
    }
}

fn leeway_of(step: &Step, frame: &Frame) -> Arc<Leeway> {
    match step.retry.is_some_and(|retry| retry.attempts > 1) {
        true => Arc::new(Leeway { has_retry: true, ..Leeway::clone(&frame.leeway) }),
        false => frame.leeway.clone(),
    }
}

fn crashed(node: &Node) -> Error {
    Error::step(text!(
        "节点 `{}` 崩溃了；这是程序的缺陷，不是目录的错误",
        "the node `{}` crashed; this is a fault in the program, not in the catalogue",
        node.name
    ))
}
