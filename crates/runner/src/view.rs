//! Runs and traces as front ends show them. Their JSON is a public contract.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use jiff::Timestamp;
use lockgate_core::{
    Blackboard, Entry, GateVerdict, Issue, Job, Language, Outcome, Review, Route, Shortfall, Status, StepError,
    SupportedMethod, Value, Values, Waiting,
};
use serde::Serialize;

use crate::files::RunFolder;

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Run {
    pub run_id: String,
    pub workflow_id: String,
    pub status: Status,
    pub question: String,
    pub language: Language,
    pub started_at: Timestamp,
    pub route: Route,
    /// Each dimension in which the data is short.
    pub missing: IndexMap<String, Shortfall>,
    pub missing_inputs: Vec<String>,
    /// For an input that the question left unsettled, what it might be.
    pub candidates: IndexMap<String, Vec<String>>,
    /// Why a gate is closed, in words.
    pub reasons: Vec<String>,
    /// Where a gate is closed, the methods that this data would support.
    pub supported_methods: Vec<SupportedMethod>,
    pub outputs: Values,
    /// The path of every artifact.
    pub files: Vec<String>,
    pub issues: Vec<Issue>,
    /// What its reports tell their readers above the findings.
    pub notices: Vec<String>,
    /// The `human_review` steps that have no verdict yet.
    pub waiting: Vec<Waiting>,
    pub reviews: Vec<Review>,
    pub error: Option<StepError>,
}

impl Run {
    pub(crate) fn new(run_id: &str, started_at: Timestamp, job: &Job, board: Blackboard, folder: &RunFolder) -> Run {
        let status = board.status();
        let now_at = |name: &str| folder.current(name, status).to_string_lossy().into_owned();
        let moved: IndexMap<&str, String> =
            board.drafts.iter().filter_map(|draft| Some((&*draft.path, now_at(&draft.files.first()?.name)))).collect();
        let gates = || board.gates.iter().map(|(_, verdict)| verdict);
        let moves: HashMap<&str, &str> = moved.iter().map(|(from, to)| (*from, to.as_str())).collect();
        Run {
            run_id: run_id.to_owned(),
            workflow_id: job.route.workflow_id.clone(),
            status,
            question: job.question.clone(),
            language: job.language,
            started_at,
            route: job.route.clone(),
            missing: gates().flat_map(|gate| gate.missing.clone()).collect(),
            missing_inputs: distinct(gates().flat_map(|gate| &gate.missing_inputs)),
            candidates: gates().flat_map(|gate| gate.candidates.clone()).collect(),
            reasons: distinct(gates().flat_map(|gate| &gate.reasons)),
            supported_methods: gates().flat_map(|gate| gate.supported_methods.clone()).collect(),
            outputs: board.outputs.iter().map(|(key, value)| (key.clone(), with_paths(value, &moves))).collect(),
            files: moved.values().cloned().collect(),
            notices: board.notices.iter().filter(|notice| notice.prominent).map(|notice| notice.text.clone()).collect(),
            issues: board.issues,
            waiting: board.review.waiting,
            reviews: board.review.verdicts,
            error: board.errors.into_iter().next(),
        }
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    texts.cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

/// A step writes its draft's path; a reader wants the place where the file stands now.
fn with_paths(value: &Value, moves: &HashMap<&str, &str>) -> Value {
    if moves.is_empty() {
        value.clone()
    } else if let Some(items) = value.items() {
        items.iter().map(|item| with_paths(item, moves)).collect()
    } else if let Some(fields) = value.fields() {
        fields.iter().map(|(name, field)| (name, with_paths(field, moves))).collect()
    } else {
        value.as_str().and_then(|text| moves.get(text)).map_or_else(|| value.clone(), |&path| path.into())
    }
}

/// One trace entry, with the same fields for every step.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TraceLine {
    pub step: Arc<str>,
    pub path: Arc<str>,
    pub node: Arc<str>,
    pub title: Arc<str>,
    pub outcome: Outcome,
    pub reads: Vec<String>,
    pub writes: Values,
    pub started_at: Timestamp,
    pub microseconds: u64,
    pub notes: Vec<String>,
    pub decision: Option<Value>,
    pub gate: Option<GateVerdict>,
    pub issues: Vec<Issue>,
    pub error: Option<String>,
    /// A hash of all that the step read.
    pub key: Option<Arc<str>>,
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
            gate: details.gate.clone(),
            issues: details.issues.clone(),
            error: details.error.clone(),
            key: entry.key.clone(),
        }
    }
}
