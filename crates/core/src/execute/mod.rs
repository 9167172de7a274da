//! The one loop that walks a plan. It writes the trace, so no node can forget to.

mod asking;
mod block;
mod blocking;
mod frame;
mod hold;
mod keys;
mod memory;
mod node;
mod notify;
mod opening;
mod rounds;
pub(crate) mod spans;
mod step;
mod sub_workflow;
mod verdicts;

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use jiff::Timestamp;
use tokio::sync::Semaphore;

pub(crate) use blocking::Pace;
use frame::Frame;
pub(crate) use hold::Leeway;
pub(crate) use memory::Memory;

use crate::blackboard::{Blackboard, Progress, StepError};
use crate::job::Job;
use crate::log::RunLog;
use crate::state::{Notice, Shared};
use crate::trace::{Draft, Entry, Issue};
use crate::{Engine, Error, Language, Result, call, limits};

/// What a run is connected to. The default keeps everything in memory.
#[derive(Default)]
pub struct Context<'a> {
    log: Option<&'a RunLog>,
    is_replay: bool,
    shares_commit: bool,
    is_among_many: bool,
    observer: Option<Observer<'a>>,
    draft_writer: Option<DraftWriter<'a>>,
    before_node: Option<BeforeNode<'a>>,
    desk: Option<Desk<'a>>,
    now: Option<Timestamp>,
    services: Vec<Arc<dyn Any + Send + Sync>>,
}

pub type Observer<'a> = &'a (dyn Fn(&Entry) + Sync);
pub type DraftWriter<'a> = &'a (dyn Fn(&Draft) -> Result<()> + Sync);
pub type BeforeNode<'a> = &'a (dyn Fn(&str) -> Result<()> + Sync);

pub type Desk<'a> = &'a (dyn Fn() -> String + Sync);

impl<'a> Context<'a> {
    pub(crate) fn run_id(&self) -> Option<&'a str> {
        self.log.map(RunLog::run_id)
    }

    /// Appends to this log, and reuses the steps that it already holds.
    pub fn log(self, log: &'a RunLog) -> Self {
        Context { log: Some(log), ..self }
    }

    /// Runs every step again with no effects, taking the results of calls and the verdicts from this log.
    pub fn replay(self, log: &'a RunLog) -> Self {
        Context { log: Some(log), is_replay: true, ..self }
    }

    /// Leaves the log's last commit to the caller, who must make it before reporting the result.
    pub fn share_commit(self) -> Self {
        Context { shares_commit: true, ..self }
    }

    /// Says that other runs keep the runtime's threads busy, so that a blocking node which has proved quick stays on them.
    pub fn among_many(self) -> Self {
        Context { is_among_many: true, ..self }
    }

    /// Hands each draft, new or reused, to `writer` before any later step can be given its path.
    pub fn write_drafts(self, writer: DraftWriter<'a>) -> Self {
        Context { draft_writer: Some(writer), ..self }
    }

    /// Calls `prepare` with the kind of each node that is about to run. An error ends the walk.
    pub fn before_each_node(self, prepare: BeforeNode<'a>) -> Self {
        Context { before_node: Some(prepare), ..self }
    }

    /// `desk` gives the address at which people find runs in a browser.
    pub fn desk_at(self, desk: Desk<'a>) -> Self {
        Context { desk: Some(desk), ..self }
    }

    /// Has `now()` give this, and not the time at which the run started.
    pub fn as_if_at(self, now: Option<Timestamp>) -> Self {
        Context { now, ..self }
    }

    /// Calls `observer` as each step finishes.
    pub fn observe(self, observer: Observer<'a>) -> Self {
        Context { observer: Some(observer), ..self }
    }

    /// Offers something to nodes, which ask for it by type with [`State::service`](crate::State::service).
    pub fn service(mut self, service: Arc<impl Any + Send + Sync>) -> Self {
        self.services.push(service);
        self
    }
}

/// What stays the same through one walk of a run.
struct Walk<'a> {
    shared: Arc<Shared>,
    observer: Option<Observer<'a>>,
    draft_writer: Option<DraftWriter<'a>>,
    before_node: Option<BeforeNode<'a>>,
    desk: Option<Desk<'a>>,
    /// What `now()` gives.
    started: Timestamp,
    steps_taken: AtomicU64,
    slots: Semaphore,
    is_among_many: bool,
}

/// Why a list of steps did not run to its end.
enum Halt {
    /// A gate closed, or a step waits for a person. The frame says which.
    Stopped,
    /// The only kind that `retry` and `on_error` catch.
    Failed(StepError),
    /// A gate or a review could not do its job, or the run is past a limit.
    Uncatchable(StepError),
    /// The log or the run's folder cannot be written, so nothing more may happen.
    Broken(Error),
}

pub(crate) async fn execute(engine: &Engine, job: &Job, context: Context<'_>) -> Result<Blackboard> {
    let (workflow, steps) = engine.plan(&job.route.workflow_id)?;
    let Context {
        log,
        is_replay,
        shares_commit,
        is_among_many,
        observer,
        draft_writer,
        before_node,
        desk,
        now,
        services,
    } = context;
    let memory = Arc::new(log.map(|log| Memory::of(log, is_replay)).transpose()?.unwrap_or_default());
    let walk = Walk {
        shared: Arc::new(Shared { engine: engine.clone(), job: job.clone(), memory: memory.clone(), services }),
        is_among_many,
        observer,
        draft_writer,
        before_node,
        desk,
        started: now.or(log.map(RunLog::started_at)).unwrap_or_else(Timestamp::now),
        steps_taken: AtomicU64::new(0),
        slots: Semaphore::new(limits::CONCURRENCY),
    };
    let mut frame = Frame::default();
    frame.found.trace.reserve(steps.len() + 2);
    let ended = match walk.open(workflow, &mut frame) {
        Ok(()) => walk.steps(steps, &mut frame, "").await,
        Err(halt) => Err(halt),
    };

    let outputs = frame.values_of(&workflow.outputs);
    let is_finished = ended.is_ok() && workflow.outputs.iter().all(|key| outputs.contains_key(key));
    let mut board = Blackboard { outputs, notices: frame.notices.to_vec(), ..std::mem::take(&mut frame.found) };
    board.progress = if is_finished { Progress::Finished } else { Progress::Started };
    walk.attach_verdicts(&mut board);
    memory.settle_holds(&mut board);
    if is_finished {
        account_for_calls(&mut board, &memory, log, job.language);
    }
    match ended {
        Err(Halt::Broken(error)) => return Err(error),
        Err(Halt::Failed(error) | Halt::Uncatchable(error)) => board.errors.insert(0, error),
        Ok(()) | Err(Halt::Stopped) => {}
    }
    if let Some(log) = log.filter(|_| is_replay) {
        verdicts::keep_those_asked_for(&mut board, &log.blackboard().issues);
    }
    verdicts::end_if_rejected(&mut board);
    if steps.iter().any(|step| step.occasion.is_some()) {
        Box::pin(walk.notify(steps, &frame, &mut board)).await?;
    }
    if let Some(log) = memory.log() {
        let trace = std::mem::take(&mut board.trace);
        log.stop(board.clone(), memory.dropped())?;
        board.trace = trace;
        if !shares_commit {
            log.commit()?;
        }
    }
    tracing::info!(workflow = %workflow.workflow_id, status = %board.status(), steps = board.trace.len(), "run stopped");
    Ok(board)
}

/// A change can leave a call out of a run, and cannot undo it. The run says so, and asks for review if nobody knows
/// whether the call took effect.
fn account_for_calls(board: &mut Blackboard, memory: &Memory, log: Option<&RunLog>, language: Language) {
    let ledger = memory.ledger();
    let raised = board.issues.len();
    if let Some(log) = log.filter(|_| memory.is_replay) {
        board.issues.extend(log.blackboard().issues.into_iter().filter(|issue| issue.code == Issue::INTERRUPTED_CALL));
    } else {
        for call in ledger.left_behind() {
            let text = call::left_behind(call).into_language(language);
            match ledger.unfinished(&call.key).map(|open| call::interrupted(open, language)) {
                Some(question) => board.issues.push(Issue::new(Issue::INTERRUPTED_CALL, &question.message)),
                None => board.notices.push(Notice { text, prominent: true, doubt: None }),
            }
        }
    }
    board.review.issues_approved &= board.issues.len() == raised;
}
