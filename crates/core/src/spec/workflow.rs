use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::{Condition, Name, Names, WrittenDuration};
use crate::source::At;
use crate::{Text, limits};

/// A file in `workflows/`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Workflow {
    /// The name that `--workflow` and other workflows use.
    pub workflow_id: Name,
    #[serde(default)]
    pub name: Text,
    #[serde(default)]
    pub description: Text,
    /// The line of business that it serves.
    #[serde(default)]
    pub business_chain: Text,
    /// A question that holds one of these is routed here.
    #[serde(default)]
    pub trigger_phrases: Names,
    /// What the desk offers to ask of a table, with `{entity}`, `{other_entity}`, `{metric}` and `{period}` filled from it.
    #[serde(default)]
    pub suggested_questions: Vec<Text>,
    /// A trigger phrase does not count inside one of these.
    #[serde(default)]
    pub ignore_phrases: Names,
    /// Among the workflows that a question matches, the highest wins.
    #[serde(default)]
    pub priority: i32,
    pub schedule: Option<super::Schedule>,
    pub webhook: Option<super::Webhook>,
    /// A question that is routed here, and asks only for figures, goes to this workflow instead.
    pub direct_questions: Option<Name>,
    /// Words that it answers without an input. With this key, a metric, place, time or restriction that the question
    /// names, and that nothing uses, stops the run.
    pub understands: Option<Names>,
    /// The types of its inputs. One that `required_inputs` does not list is optional.
    #[serde(default)]
    pub inputs: IndexMap<String, super::Field>,
    /// Without one of these the run stops as `needs_data`.
    #[serde(default)]
    pub required_inputs: Names,
    /// An absent one is `none`.
    #[serde(default)]
    pub optional_inputs: Names,
    /// The roles that its steps may use.
    #[serde(default)]
    pub roles: Names,
    /// The tools that its steps may use.
    #[serde(default)]
    pub tools: Names,
    /// The keys that a finished run hands back.
    #[serde(default)]
    pub outputs: Names,
    /// More keys that it hands back, only to a workflow that runs it.
    #[serde(default)]
    pub exports: Names,
    #[serde(default)]
    pub human_review_policy: ReviewPolicy,
    /// Whoever started a run, or gave it data or inputs, may not approve it. The default is true once tokens exist.
    pub forbid_self_approval: Option<bool>,
    /// What it does, from top to bottom.
    pub(crate) steps: Vec<Step>,
    /// Steps that tell people what has become of a run. They read `run`.
    #[serde(default)]
    pub(crate) notify: Notify,
    /// It replaces the entry with its id in the catalogue that this one extends.
    #[serde(default, rename = "override")]
    pub overrides: bool,
    #[serde(skip)]
    pub(crate) at: At,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ReviewPolicy {
    /// A person must approve a run that raised an issue.
    #[default]
    WhenFlagged,
    /// A person must approve every run.
    Always,
    /// The same as `always`.
    RequiredBeforePolicyCirculation,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Notify {
    /// They run once for each thing that waits for a person.
    pub waiting: Option<Vec<Step>>,
    /// They run when the run fails, or stops for want of data.
    pub failed: Option<Vec<Step>>,
    /// They run when a reviewer, a gate or a deadline has ended the run.
    pub rejected: Option<Vec<Step>>,
    /// They run last, once all is approved, and get the files without the mark of a draft.
    pub released: Option<Vec<Step>>,
}

/// One of `node`, `switch`, `parallel`, `for_each` and `repeat` says what the step does.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Unique in its workflow, and the key that the step writes.
    pub id: Name,
    /// What the trace calls the step.
    #[serde(default)]
    pub name: Text,
    /// The kind of node to run.
    pub node: Option<Name>,
    /// The node's arguments. Strings here are templates.
    pub with: Option<Map<String, Json>>,
    /// The key to write, if not the step's id.
    pub writes: Option<Name>,
    /// The step is skipped unless this is true.
    pub when: Option<Condition>,
    pub retry: Option<Retry>,
    /// The longest that one attempt may take. For a `human_review`, how long people have to answer.
    pub timeout: Option<WrittenDuration>,
    /// Steps to run instead of failing the run.
    pub on_error: Option<Vec<Step>>,
    /// For a `human_review`, steps to run when it is rejected. The run then ends, unless the last is an approved review.
    pub on_reject: Option<Vec<Step>>,
    /// The same for when its `timeout` has passed. The default is `on_reject`.
    pub on_timeout: Option<Vec<Step>>,
    /// It only tells people, so it may run while the run needs review.
    #[serde(default)]
    pub notifies: bool,
    pub switch: Option<Switch>,
    /// Named branches that run at once and cannot see each other.
    pub parallel: Option<IndexMap<String, Vec<Step>>>,
    pub for_each: Option<ForEach>,
    pub repeat: Option<Repeat>,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retry {
    /// How many times to try, the first included.
    #[schemars(range(min = 1, max = limits::RETRY_ATTEMPTS))]
    pub attempts: u32,
    /// The wait between two attempts.
    #[serde(default)]
    pub backoff: WrittenDuration,
}

/// Runs the steps of the first true case.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Switch {
    /// Each is `{when: …, steps: […]}`.
    pub cases: Vec<Case>,
    /// The steps to run if no case is true.
    #[serde(default)]
    pub default: Vec<Step>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// The condition for these steps.
    pub when: Condition,
    pub steps: Vec<Step>,
}

/// Runs its steps once for each item, and writes each round's last value.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ForEach {
    /// A list, or an expression that gives one.
    #[serde(rename = "in")]
    #[schemars(extend("type" = ["string", "array"]))]
    pub items: Json,
    /// The key under which a round reads its item. The default is `item`.
    #[serde(rename = "as")]
    pub item: Option<Name>,
    /// How many rounds may be under way at once. The default is 8.
    #[schemars(range(min = 1, max = limits::CONCURRENCY))]
    pub concurrency: Option<usize>,
    pub steps: Vec<Step>,
}

/// Runs its steps again and again.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    /// The most rounds to run, so that the loop always ends.
    #[schemars(range(min = 1, max = limits::STEPS_IN_RUN))]
    pub max: u64,
    /// Tested after each round. Running out of rounds while it is false raises an issue.
    pub until: Option<Condition>,
    pub steps: Vec<Step>,
}

impl Workflow {
    /// Lists as optional each input that it only types.
    pub(crate) fn with_inputs_listed(self) -> Workflow {
        let typed = self.inputs.keys().map(String::as_str);
        let unlisted = typed.filter(|name| !self.required_inputs.has(name) && !self.optional_inputs.has(name));
        let optional_inputs = self.optional_inputs.iter().chain(unlisted).map(str::to_owned).collect();
        Workflow { optional_inputs, ..self }
    }

    /// Whether it has a `route_model_family` step, and so takes every family's terms and request fields.
    pub fn routes_model_families(&self) -> bool {
        fn any_routes(steps: &[Step]) -> bool {
            steps.iter().any(|step| step.node.as_deref() == Some("route_model_family") || step.blocks().any(any_routes))
        }
        any_routes(&self.steps)
    }

    /// Whether a server starts it with nobody asking.
    pub fn has_trigger(&self) -> bool {
        self.schedule.is_some() || self.webhook.is_some()
    }

    /// The ids that its steps are given, at any depth.
    pub fn step_ids(&self) -> Vec<&str> {
        fn ids(steps: &[Step]) -> Vec<&str> {
            steps.iter().flat_map(|step| [&*step.id].into_iter().chain(step.blocks().flat_map(ids))).collect()
        }
        ids(&self.steps)
    }
}

impl Step {
    fn blocks(&self) -> impl Iterator<Item = &[Step]> {
        let arms =
            self.switch.iter().flat_map(|switch| switch.cases.iter().map(|case| &case.steps).chain([&switch.default]));
        let branches = self.parallel.iter().flat_map(IndexMap::values);
        let bodies = self.for_each.iter().map(|each| &each.steps).chain(self.repeat.iter().map(|repeat| &repeat.steps));
        let handlers = [&self.on_error, &self.on_reject, &self.on_timeout].into_iter().flatten();
        arms.chain(branches).chain(bodies).chain(handlers).map(Vec::as_slice)
    }
}
