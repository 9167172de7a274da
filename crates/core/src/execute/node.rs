//! Running one node, or finding in the log that it has run already.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use futures_util::FutureExt;

use super::step::{Done, failed, hash, timed_out};
use super::{Frame, Halt, Walk};
use crate::log::Tagged;
use crate::node::Function;
use crate::plan::{Action, Step};
use crate::state::{DATA, NOTICES};
use crate::trace::Details;
use crate::{Entry, Error, GateVerdict, Node, Outcome, Result, State, Value, Verdict, text};

type Arguments = Vec<(Arc<str>, Value)>;

impl Walk<'_> {
    pub(super) async fn node(&self, step: &Step, frame: &mut Frame, entry: &mut Entry) -> Result<Done, Halt> {
        let Action::Node { node, arguments } = &step.action else {
            return Err(failed(step)(Error::step("not a node")));
        };
        let evaluated = arguments.iter().map(|(name, argument)| Ok((name.clone(), argument.evaluate(&frame.scope)?)));
        let arguments: Arguments = evaluated.collect::<Result<_>>().map_err(failed(step))?;
        if let Function::Workflow = node.function {
            return Box::pin(self.sub_workflow(step, arguments, frame, entry)).await;
        }
        let is_current = |earlier: &&Entry| {
            earlier.outcome == Outcome::Ok
                && earlier.key == Some(self.key(entry, &arguments, &earlier.details().consulted, frame))
        };
        if let Some(earlier) = self.earlier.get(&entry.path).into_iter().flatten().rev().find(is_current) {
            return Ok(Done::Reused(Box::new(earlier.clone())));
        }
        if let (Some(log), true) = (self.log, node.has_effects) {
            log.commit().map_err(Halt::Broken)?;
        }

        let state = State {
            shared: self.shared.clone(),
            scope: frame.scope.clone(),
            notices: frame.notices.clone(),
            path: entry.path.clone(),
            arguments,
            value: Value::none(),
            details: Details::default(),
        };
        let returned = match node.function {
            Function::Inline(function) => {
                catch_unwind(AssertUnwindSafe(|| function(state))).unwrap_or_else(|_| Err(crashed(node)))
            }
            _ => Box::pin(self.wait_for(node, state, frame)).await,
        };
        let State { arguments, value, mut details, .. } = returned.map_err(failed(step))?;
        entry.key = self.log.map(|_| self.key(entry, &arguments, &details.consulted, frame));
        if details != Details::default() {
            let earlier_attempts = entry.details.take().map(|details| details.notes).unwrap_or_default();
            details.notes.splice(..0, earlier_attempts);
            entry.details = Some(Box::new(details));
        }
        Ok(match entry.details() {
            Details { gate: Some(GateVerdict { passed: false, .. }), .. } => Done::Blocked,
            Details { question: Some(_), .. } => self.answer(entry),
            _ => Done::Wrote(value),
        })
    }

    async fn wait_for(&self, node: &Node, state: State, frame: &Frame) -> Result<State> {
        let work = async {
            let _slot = self.slots.acquire().await;
            match &node.function {
                Function::Async(function) => AssertUnwindSafe(function(state)).catch_unwind().await.ok(),
                &Function::Blocking(function) => tokio::task::spawn_blocking(move || function(state)).await.ok(),
                Function::Inline(_) | Function::Workflow => None,
            }
        };
        let returned = match frame.deadline {
            Some((deadline, timeout)) => {
                tokio::time::timeout_at(deadline, work).await.map_err(|_| timed_out(timeout))?
            }
            None => work.await,
        };
        returned.unwrap_or_else(|| Err(crashed(node)))
    }

    /// A hash of the step's place and of all that it read: arguments, keys and data.
    fn key(&self, entry: &Entry, arguments: &Arguments, consulted: &[String], frame: &Frame) -> Arc<str> {
        let current = |name: &String| match name.as_str() {
            DATA => Some(Value::of(&self.shared.job.data)),
            NOTICES => Some(Value::of(&frame.notices)),
            path => frame.scope.at(path),
        };
        let values: Vec<Option<Value>> = consulted.iter().map(current).collect();
        let values: Vec<_> = values.iter().map(|value| value.as_ref().map(Tagged)).collect();
        let arguments: Vec<_> = arguments.iter().map(|(name, value)| (name, Tagged(value))).collect();
        hash(&(&entry.path, &entry.node, arguments, consulted, values))
    }

    /// A `human_review` step goes on only if the log holds an approval of exactly what it asks.
    fn answer(&self, entry: &mut Entry) -> Done {
        let answers = |review: &&crate::Review| {
            review.step.as_deref() == Some(&entry.path)
                && review.covers.iter().any(|key| Some(key.as_str()) == entry.key.as_deref())
        };
        let Some(review) = self.verdicts.iter().find(answers).filter(|review| review.verdict == Verdict::Approve)
        else {
            return Done::Waiting;
        };
        let by = &review.by;
        self.note(entry, text!("{by} 已批准", "Approved by {by}"));
        Done::Wrote(Value::of(review))
    }

    async fn sub_workflow(
        &self,
        step: &Step,
        arguments: Arguments,
        frame: &mut Frame,
        entry: &mut Entry,
    ) -> Result<Done, Halt> {
        let arguments: Value = arguments.into_iter().collect();
        let (engine, job) = (&self.shared.engine, &self.shared.job);
        let id = arguments.get("workflow").unwrap_or_default();
        let (workflow, steps) = engine.plan(id.as_str().unwrap_or("")).map_err(failed(step))?;
        let given = arguments
            .get("inputs")
            .filter(|inputs| !inputs.is_none())
            .map_or(Some(Default::default()), |inputs| inputs.fields());
        let given = given.ok_or_else(|| failed(step)(Error::step("`inputs` must be a map from names to values")))?;
        let catalog = engine.catalog();
        let route = catalog.route_request(&job.question, Some(&workflow.workflow_id), &given).map_err(failed(step))?;
        let given = catalog.accept_all(workflow, catalog.family_of(&route), given).map_err(failed(step))?;

        let mut verdict = GateVerdict::open();
        let inputs = catalog.complete_inputs(workflow, &given, &mut verdict, job.language);
        let id = &workflow.workflow_id;
        self.note(entry, text!("子工作流 {id}", "Sub-workflow {id}"));
        if !verdict.passed {
            entry.details_mut().gate = Some(verdict);
            return Ok(Done::Blocked);
        }
        let mut inner = frame.fork();
        inner.begin(workflow, job, inputs);
        let ended = self.steps(steps, &mut inner, &format!("{}/", entry.path)).await;
        let outputs = inner.outputs(workflow).into_iter().collect();
        frame.join(inner);
        ended.map(|()| Done::Wrote(outputs))
    }
}

fn crashed(node: &Node) -> Error {
    Error::step(format!("the node `{}` crashed; this is a fault in the program, not in the catalogue", node.name))
}
