//! Runs and traces as front ends show them. Their JSON is a public contract.

use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use lockgate_core::blackboard::{Blackboard, StepError};
use lockgate_core::gate::{GateVerdict, Shortfall, SupportedMethod};
use lockgate_core::job::Job;
use lockgate_core::log::{Revision, RunLog};
use lockgate_core::review::{Cancellation, Review, Waiting};
use lockgate_core::route::Route;
use lockgate_core::trace::{Entry, Issue, Outcome};
use lockgate_core::{Language, Result, Status, Value, Values};
use schemars::JsonSchema;
use serde::Serialize;

use crate::store::changes::{self, Change};
use crate::store::run_folder::{RunFolder, with_texts};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Run {
    pub run_id: String,
    pub workflow_id: String,
    pub status: Status,
    /// It is `running`, but its process has died.
    pub interrupted: bool,
    pub question: String,
    pub language: Language,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub started_at: Timestamp,
    pub submitted_by: Option<String>,
    /// Those whose own run it is, if they may not approve it.
    pub barred_from_approving: Vec<String>,
    pub route: Route,
    /// Each dimension in which the data is short.
    pub missing: IndexMap<String, Shortfall>,
    pub missing_inputs: Vec<String>,
    /// The names of the tables that were not given.
    pub missing_tables: Vec<String>,
    /// The first of the cells that a gate found without a required value.
    pub absent: Vec<lockgate_core::gate::AbsentCell>,
    /// For an input that the question left unsettled, what it might be.
    pub candidates: IndexMap<String, Vec<String>>,
    /// Why a gate is closed, in words.
    pub reasons: Vec<String>,
    /// Where a gate is closed, the methods that this data would support.
    pub supported_methods: Vec<SupportedMethod>,
    pub outputs: Values,
    /// The path of every artifact.
    pub files: Vec<String>,
    /// The name within the run of each file of each artifact, by which a server offers it.
    pub artifacts: Vec<String>,
    /// Those of the files that are no longer what the run wrote.
    pub altered_files: Vec<String>,
    pub issues: Vec<Issue>,
    /// What its reports tell their readers above the findings.
    pub notices: Vec<String>,
    /// Why steps under `notify` did not tell people where the run stands.
    pub untold: Vec<String>,
    /// The steps that wait for a verdict.
    pub waiting: Vec<Waiting>,
    /// What a verdict names the first of them by, or else the closing review.
    pub ticket: Option<String>,
    pub reviews: Vec<Review>,
    /// Counted from 1.
    pub revision: u32,
    pub revisions: Vec<Revision>,
    /// What the latest of them changed in the run's words and files.
    pub changes: Vec<Change>,
    pub cancellation: Option<Cancellation>,
    pub error: Option<StepError>,
}

impl Run {
    /// Whether it is queued or running.
    pub fn is_under_way(&self) -> bool {
        self.status.is_under_way()
    }

    pub fn bars(&self, reviewer: &str) -> bool {
        self.barred_from_approving.iter().any(|name| lockgate_core::review::is_same_person(name, reviewer))
    }

    /// A stored run, with its artifacts in place.
    pub(crate) fn of_log(log: &RunLog, folder: &RunFolder, has_tokens: bool) -> Result<Run> {
        let board = log.blackboard();
        let altered = folder.restore(&board, Some(log))?;
        let altered_files = altered.iter().map(|path| path.to_string_lossy().into_owned()).collect();
        let interrupted = log.is_interrupted()?;
        let barred_from_approving = crate::store::own_run::barred(log, has_tokens);
        Ok(Run { altered_files, interrupted, barred_from_approving, ..Run::with_history(log, board, folder)? })
    }

    /// One that has succeeded, and whose artifacts stay in the store for now.
    pub(crate) fn unwritten(log: &RunLog, folder: &RunFolder, has_tokens: bool) -> Result<Run> {
        let barred_from_approving = crate::store::own_run::barred(log, has_tokens);
        Ok(Run { files: Vec::new(), barred_from_approving, ..Run::with_history(log, log.blackboard(), folder)? })
    }

    /// An exported run, whose artifacts are not on this disk.
    pub(crate) fn without_files(log: &RunLog) -> Result<Run> {
        Ok(Run {
            files: Vec::new(),
            barred_from_approving: crate::store::own_run::barred(log, false),
            ..Run::with_history(log, log.blackboard(), &RunFolder::new(log.home(), log.home()))?
        })
    }

    fn with_history(log: &RunLog, board: Blackboard, folder: &RunFolder) -> Result<Run> {
        let revisions = log.revisions();
        let changes = changes::of_latest_revision(log)?;
        let mut run = Run::new(log.run_id(), log.started_at(), &log.job(), board, folder);
        // Nobody will be asked about these any more, and they may have taken effect.
        if matches!(run.status, Status::Cancelled | Status::Rejected) {
            run.waiting.clear();
            run.issues.retain(|issue| issue.code != Issue::INTERRUPTED_CALL);
            run.issues
                .extend(log.interrupted_calls()?.iter().map(|call| Issue::new(Issue::INTERRUPTED_CALL, &call.message)));
        }
        Ok(Run { revision: revisions.len() as u32 + 1, revisions, changes, ..run })
    }

    pub(crate) fn new(run_id: &str, started_at: Timestamp, job: &Job, board: Blackboard, folder: &RunFolder) -> Run {
        let status = board.status();
        let now_at = |name: &str| folder.current(name, status).to_string_lossy().into_owned();
        let moved: IndexMap<&str, String> =
            board.drafts.iter().filter_map(|draft| Some((&*draft.path, now_at(&draft.files.first()?.name)))).collect();
        let gates = || board.gates.iter().map(|(_, verdict)| verdict);
        // A step writes its draft's path; a reader wants the place where the file stands now.
        let with_paths = |value: &Value| match moved.is_empty() {
            true => folder.with_true_paths(value),
            false => folder.with_true_paths(&with_texts(value, &|text| moved.get(text).cloned())),
        };
        let mut waiting = board.review.waiting;
        let shown =
            waiting.iter_mut().flat_map(|waiting| &mut waiting.terms).flat_map(|terms| terms.shown.values_mut());
        shown.for_each(|value| *value = folder.with_true_paths(value));
        Run {
            run_id: run_id.to_owned(),
            workflow_id: job.route.workflow_id.clone(),
            status,
            interrupted: false,
            question: job.question.clone(),
            language: job.language,
            started_at,
            submitted_by: job.asker().map(str::to_owned),
            barred_from_approving: Vec::new(),
            route: job.route.clone(),
            missing: gates().flat_map(|gate| gate.missing.clone()).collect(),
            missing_inputs: distinct(gates().flat_map(|gate| &gate.missing_inputs)),
            missing_tables: distinct(gates().flat_map(|gate| &gate.missing_tables)),
            absent: gates().flat_map(|gate| gate.absent.clone()).collect(),
            candidates: gates().flat_map(|gate| gate.candidates.clone()).collect(),
            reasons: distinct(gates().flat_map(|gate| &gate.reasons)),
            supported_methods: gates().flat_map(|gate| gate.supported_methods.clone()).collect(),
            outputs: board.outputs.iter().map(|(key, value)| (key.clone(), with_paths(value))).collect(),
            files: moved.values().cloned().collect(),
            artifacts: distinct(board.drafts.iter().flat_map(|draft| &draft.files).map(|file| &file.name)),
            altered_files: Vec::new(),
            notices: board.notices.iter().filter(|notice| notice.prominent).map(|notice| notice.text.clone()).collect(),
            issues: board.issues,
            untold: board.untold,
            waiting,
            ticket: board.review.ticket,
            reviews: board.review.verdicts,
            revision: 1,
            revisions: Vec::new(),
            changes: Vec::new(),
            cancellation: board.cancellation,
            error: board.errors.into_iter().next(),
        }
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    texts.cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

/// One trace entry, with the same fields for every step.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TraceLine {
    pub step: Arc<str>,
    pub path: Arc<str>,
    /// Inside a block that is being tried again, which try this is.
    pub attempt: Option<Arc<str>>,
    pub node: Arc<str>,
    pub title: Arc<str>,
    pub outcome: Outcome,
    pub reads: Vec<String>,
    pub writes: Values,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub started_at: Timestamp,
    pub microseconds: u64,
    pub notes: Vec<String>,
    pub decision: Option<Value>,
    /// The case that a `switch` took: its number from 1, or `default`.
    pub arm: Option<String>,
    pub gate: Option<GateVerdict>,
    pub issues: Vec<Issue>,
    pub error: Option<String>,
    /// A hash of all that the step read.
    pub key: Option<Arc<str>>,
    /// The idempotency key of each call that it made.
    pub calls: Vec<Arc<str>>,
    /// Each call of a model or a tool, with what was sent and what came back.
    pub exchanges: Vec<lockgate_core::call::Exchange>,
    /// It holds a role's words, which a reviewer may send back.
    pub revisable: bool,
    /// The revision of the run that it belongs to.
    pub revision: u32,
    /// A later entry has replaced it, or the run no longer comes this way.
    pub superseded: bool,
    /// The step did not run: an earlier entry with the same key has come back into force.
    pub reused: bool,
}

impl From<&Entry> for TraceLine {
    fn from(entry: &Entry) -> TraceLine {
        let details = entry.details();
        TraceLine {
            step: entry.step.clone(),
            path: entry.path.clone(),
            node: entry.node.clone(),
            title: entry.title.clone(),
            outcome: entry.outcome,
            reads: distinct(entry.reads.iter().chain(&details.consulted)),
            writes: entry.writes.iter().map(|(key, value)| (key.to_string(), value.clone())).collect(),
            started_at: entry.started_at,
            microseconds: entry.microseconds,
            notes: details.question.iter().chain(&details.notes).cloned().collect(),
            decision: details.decision.clone(),
            arm: details.arm.clone(),
            gate: details.gate.clone(),
            issues: details.issues.clone(),
            error: details.error.clone(),
            key: entry.key.clone(),
            attempt: entry.attempt.clone(),
            calls: details.calls.clone(),
            exchanges: entry.exchanges.clone(),
            revisable: details.revisable.is_some(),
            revision: entry.revision,
            superseded: entry.superseded,
            reused: entry.reused,
        }
    }
}
