//! Static checks: one file each, and one row in a table here. They pool what they find.

mod always_true;
mod chains;
mod contracts;
mod dimensions;
mod duplicate_id;
mod formulas;
mod handles;
mod language_models;
mod near_misses;
mod output_schema;
mod outputs;
mod parallel_writes;
mod permissions;
mod phrases;
mod reading;
mod reads;
mod recursion;
mod references;
mod reflection;
mod reserved_keys;
mod rule_keys;
mod sentences;
mod settings;
mod steps;
mod sub_workflow_inputs;
mod tool_keys;
mod tools;
mod triggers;
mod ungated;
mod units;
mod unreachable;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use duplicate_id::DUPLICATE_ID;
pub(crate) use reading::*;
pub(crate) use references::UNKNOWN_NAME;
pub(crate) use steps::MALFORMED_STEP;
pub(crate) use triggers::TRIGGER;

use crate::catalog::Registry;
use crate::diagnostic::{Diagnostics, Severity};
use crate::plan::flow::Flow;
use crate::plan::{Plans, Step, every_step};
use crate::spec::Workflow;
use crate::{Catalog, Language, Nodes};

/// One kind of mistake. `check --explain` and the reference page are both made from this.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rule {
    pub code: &'static str,
    pub severity: Severity,
    zh: &'static str,
    en: &'static str,
    /// Files that make the mistake. Each starts with a line `# PATH`.
    pub example: &'static str,
}

impl Rule {
    pub fn explanation(&self, language: Language) -> &'static str {
        language.pick(self.zh, self.en)
    }
}

pub static RULES: &[&Rule] = &[
    &UNREADABLE_FILE,
    &SAVED_AS_GBK,
    &IGNORED_FILE,
    &FRONT_MATTER,
    &SYNTAX,
    &DUPLICATE_KEY,
    &UNKNOWN_KEY,
    &MISSING_KEY,
    &WRONG_VALUE,
    &LIST_SEPARATOR,
    &CURLY_QUOTES,
    &CUT_BY_COMMENT,
    &STRAY_KEY,
    &EXPRESSION,
    &LIMIT,
    &DUPLICATE_ID,
    &UNKNOWN_NAME,
    &MALFORMED_STEP,
    &reserved_keys::RESERVED_KEY,
    &reads::UNWRITTEN_READ,
    &reads::UNKNOWN_FIELD,
    &reads::NEVER_WRITTEN,
    &outputs::UNWRITTEN_OUTPUT,
    &parallel_writes::PARALLEL_WRITE,
    &ungated::UNGATED,
    &handles::WRONG_HANDLE,
    &always_true::ALWAYS_TRUE,
    &permissions::NOT_PERMITTED,
    &permissions::UNUSED_ROLE,
    &chains::WRONG_CHAIN,
    &tools::TOOL,
    &recursion::RECURSION,
    &sub_workflow_inputs::SUB_WORKFLOW_INPUT,
    &TRIGGER,
    &contracts::CONTRACT,
    &formulas::FORMULA,
    &settings::SETTING,
    &near_misses::NEAR_MISS,
    &rule_keys::RULE_KEY,
    &sentences::SENTENCE,
    &phrases::SHARED_PHRASE,
    &phrases::SHADOWED_PHRASE,
    &unreachable::UNREACHABLE,
];

/// Checks that need no table of nodes.
const OF_CATALOG: [fn(&Catalog, &mut Diagnostics); 9] = [
    references::in_catalog,
    language_models::check,
    tools::check,
    contracts::fields,
    phrases::check,
    units::check,
    settings::check,
    near_misses::check,
    triggers::check,
];

const OF_WORKFLOW: [fn(&Subject, &mut Diagnostics); 16] = [
    chains::check,
    duplicate_id::check,
    references::in_steps,
    steps::check,
    reserved_keys::check,
    reads::check,
    outputs::check,
    parallel_writes::check,
    handles::check,
    always_true::check,
    permissions::check,
    reflection::check,
    sub_workflow_inputs::check,
    dimensions::own_shapes,
    formulas::in_steps,
    unreachable::check,
];

/// One workflow, with all that a check may ask about it.
struct Subject<'a> {
    catalog: &'a Catalog,
    plans: &'a Plans,
    nodes: &'a Nodes,
    workflow: &'a Workflow,
    /// At any depth.
    steps: Vec<&'a Step>,
    flow: Flow<'a>,
    /// Another workflow runs it.
    is_called: bool,
}

pub(crate) fn catalog(catalog: &Catalog) -> Diagnostics {
    let mut found = Diagnostics::default();
    OF_CATALOG.iter().for_each(|check| check(catalog, &mut found));
    found
}

/// Gives the workflows that are sound only behind their callers' gates.
pub(crate) fn plans(catalog: &Catalog, plans: &Plans, nodes: &Nodes, found: &mut Diagnostics) -> BTreeSet<String> {
    dimensions::methods(catalog, nodes, found);
    formulas::in_settings(catalog, nodes, found);
    sentences::check(catalog, plans, found);
    let calls = recursion::check(plans, found);
    let mut summaries: BTreeMap<&str, ungated::Summary> = BTreeMap::new();
    for id in calls.callees_first {
        let steps = &plans.workflows[id];
        // What did not compile may have been a gate. Its own mistake has been reported.
        let is_gate = |step: &Step| match step.reference(Registry::Workflow) {
            Some((callee, _)) => summaries.get(callee).is_none_or(|summary| summary.always_gates),
            None => step.is_gate() || step.node().is_none(),
        };
        let workflow = &catalog.workflows[id];
        let flow = Flow::new(steps, is_gate);
        let subject = Subject {
            catalog,
            plans,
            nodes,
            workflow,
            steps: every_step(steps),
            flow,
            is_called: calls.called.contains(id),
        };
        OF_WORKFLOW.iter().for_each(|check| check(&subject, found));
        let summary = ungated::check(&subject, &summaries, found);
        summaries.insert(id, summary);
    }
    summaries.into_iter().filter(|(_, summary)| summary.exposed.is_some()).map(|(id, _)| id.to_owned()).collect()
}

impl Subject<'_> {
    /// Whether a question can be routed to it.
    fn takes_questions(&self) -> bool {
        let workflow = self.workflow;
        !workflow.trigger_phrases.is_empty()
            || workflow.routes_model_families()
            || workflow.workflow_id == self.catalog.settings.default_workflow
    }
}
