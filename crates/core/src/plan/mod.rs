//! Workflows compiled: nodes resolved, expressions parsed, and every step knowing where it was written.

mod compile;
pub mod diagram;
pub mod flow;
pub mod graph;
mod handlers;
pub mod outline;
pub mod width;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

pub use compile::{compile, compile_on_demand};
pub use handlers::{Occasion, Refused, escalates};

use crate::catalog::Registry;
use crate::expr::{Argument, Escape, Scope, Site};
use crate::node::WrittenStep;
use crate::source::At;
use crate::spec::Retry;
use crate::{Language, Node, Result, Value};

pub struct Plans {
    pub workflows: BTreeMap<String, Compiled<Vec<Step>>>,
    pub artifacts: BTreeMap<String, Compiled<Template>>,
}

/// In a built-in catalogue, it is compiled when it is first used.
pub type Compiled<T> = LazyLock<T, Box<dyn FnOnce() -> T + Send>>;

impl Plans {
    /// Every expression and template.
    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        let steps = self.workflows.values().flat_map(|steps| every_step(steps));
        steps.flat_map(Step::all_sites).chain(self.artifacts.values().flat_map(|template| template.sites()))
    }

    /// Those of a step, with the template that it renders.
    pub fn sites_of<'a>(&'a self, step: &'a Step) -> impl Iterator<Item = &'a Site> {
        let template = step.reference(Registry::Artifact).and_then(|(id, _)| self.artifacts.get(id));
        step.all_sites().chain(template.map(|template| template.sites()).unwrap_or_default())
    }

    /// Whether a step of a workflow may read an input, other than to list the items of one of the `blocks`.
    pub fn may_read_input(&self, workflow_id: &str, name: &str, blocks: &[&str]) -> bool {
        let names_it = |site: &Site| {
            let mut paths = site.program.reads.iter().map(|read| &read.path);
            paths.any(|path| path[0] == "input" && path.get(1).is_none_or(|field| field == name))
        };
        let reads_it = |step: &Step| {
            let is_listing = matches!(step.action, Action::ForEach { .. }) && blocks.contains(&&*step.id);
            let gets_it = step.node().is_some_and(|node| node.may_get_inputs);
            if is_listing { step.when.iter().any(names_it) } else { gets_it || self.sites_of(step).any(names_it) }
        };
        self.workflows.get(workflow_id).is_none_or(|steps| every_step(steps).into_iter().any(reads_it))
    }
}

pub enum Template {
    Report(Site),
    Dataset(Argument),
}

impl Template {
    pub fn sites(&self) -> Vec<&Site> {
        match self {
            Template::Report(site) => vec![site],
            Template::Dataset(value) => value.sites(),
        }
    }

    pub fn fill(&self, scope: &Arc<Scope>, escape: Escape) -> Result<Value> {
        match self {
            Template::Report(site) => {
                site.program.print(scope, Some(escape)).map(Value::from).map_err(|fault| site.failed(fault))
            }
            Template::Dataset(value) => value.evaluate(scope),
        }
    }
}

pub struct Step {
    pub id: Arc<str>,
    /// The node's name, or `switch`, `parallel`, `for_each` or `repeat`.
    pub kind: Arc<str>,
    /// The key that it writes. A block whose own steps write that key leaves it to them.
    pub key: Option<Arc<str>>,
    titles: [Arc<str>; 2],
    pub when: Option<Site>,
    pub retry: Option<Retry>,
    pub timeout: Option<Duration>,
    /// How long people have to answer a `human_review`.
    pub deadline: Option<Duration>,
    pub on_error: Option<Vec<Step>>,
    pub on_reject: Option<Vec<Step>>,
    pub on_timeout: Option<Vec<Step>>,
    /// It holds the steps under one key of `notify`. To the checks it is a loop over `run` that may have no round.
    pub occasion: Option<Occasion>,
    pub notifies: bool,
    pub action: Action,
    pub reads: Arc<[String]>,
    /// Nothing in it ever waits, so there is nothing to overlap.
    pub is_inline: bool,
    /// Something in it may act outside the run or ask a person.
    pub reaches_out: bool,
    pub pace: crate::execute::Pace,
    pub at: At,
}

pub enum Action {
    Node {
        node: Arc<Node>,
        arguments: Vec<(Arc<str>, Argument)>,
        written: WrittenStep,
    },
    Switch {
        cases: Vec<(Site, Vec<Step>)>,
        default: Vec<Step>,
    },
    Parallel(Vec<(String, Vec<Step>)>),
    ForEach {
        items: Argument,
        item: Arc<str>,
        concurrency: usize,
        steps: Vec<Step>,
    },
    Repeat {
        max: u64,
        until: Option<Site>,
        steps: Vec<Step>,
    },
    /// A mistake that has been reported. It stands in so that the other checks can go on.
    Broken,
}

impl Step {
    pub fn title(&self, language: Language) -> &Arc<str> {
        language.pick(&self.titles[0], &self.titles[1])
    }

    pub fn node(&self) -> Option<&Node> {
        match &self.action {
            Action::Node { node, .. } => Some(node),
            _ => None,
        }
    }

    pub fn written(&self) -> Option<&WrittenStep> {
        if let Action::Node { written, .. } = &self.action { Some(written) } else { None }
    }

    pub fn argument(&self, name: &str) -> Option<&Argument> {
        let Action::Node { arguments, .. } = &self.action else { return None };
        arguments.iter().find(|(given, _)| &**given == name).map(|(_, argument)| argument)
    }

    /// The entry of `registry` that its arguments name, and where.
    pub fn reference(&self, registry: Registry) -> Option<(&str, At)> {
        let (parameter, _) = self.node()?.references.iter().find(|(_, kind)| *kind == registry)?;
        let Argument::Literal(id) = self.argument(parameter)? else { return None };
        Some((id.as_str()?, self.at.field("with").field(parameter)))
    }

    /// The entry that it runs or writes.
    pub fn refers_to(&self) -> Option<(Registry, &str)> {
        let registries = [Registry::Workflow, Registry::Tool, Registry::Role, Registry::Artifact];
        registries.into_iter().find_map(|registry| Some((registry, self.reference(registry)?.0)))
    }

    /// Where its key is named.
    pub fn key_at(&self) -> At {
        match self.reference(Registry::Artifact) {
            Some((_, at)) => at,
            None if self.key.as_ref() == Some(&self.id) => self.at.field("id"),
            None => self.at.field("writes"),
        }
    }

    /// The expressions that it evaluates as it starts.
    pub fn sites(&self) -> Vec<&Site> {
        match &self.action {
            Action::Node { arguments, .. } => arguments.iter().flat_map(|(_, argument)| argument.sites()).collect(),
            Action::Switch { cases, .. } => cases.iter().map(|(when, _)| when).collect(),
            Action::ForEach { items, .. } => items.sites(),
            Action::Parallel(_) | Action::Repeat { .. } | Action::Broken => Vec::new(),
        }
    }

    /// The same, with its conditions.
    pub fn all_sites(&self) -> impl Iterator<Item = &Site> {
        self.when.iter().chain(self.sites()).chain(self.until())
    }

    pub fn until(&self) -> Option<&Site> {
        match &self.action {
            Action::Repeat { until, .. } => until.as_ref(),
            _ => None,
        }
    }

    /// The lists of steps inside its action.
    pub fn blocks(&self) -> Vec<&[Step]> {
        match &self.action {
            Action::Switch { cases, default } => {
                cases.iter().map(|(_, steps)| &steps[..]).chain([&default[..]]).collect()
            }
            Action::Parallel(branches) => branches.iter().map(|(_, steps)| &steps[..]).collect(),
            Action::ForEach { steps, .. } | Action::Repeat { steps, .. } => vec![steps],
            Action::Node { .. } | Action::Broken => Vec::new(),
        }
    }

    /// The requirements of a `gate` step.
    pub fn requirements(&self) -> impl Iterator<Item = &crate::nodes::gate::Requirement> {
        let listed = match self.argument("require") {
            Some(Argument::List(listed)) => &listed[..],
            _ => &[],
        };
        listed.iter().filter_map(|argument| match argument {
            Argument::Requirement(requirement) => Some(&**requirement),
            _ => None,
        })
    }

    /// Whether it is a gate of any strength, or a review. No `on_error` may catch its failure.
    pub fn is_safeguard(&self) -> bool {
        self.is_gate() || matches!(&*self.kind, "gate" | "human_review")
    }

    /// Whether it can stop a run for what its data is, or lacks.
    pub fn is_gate(&self) -> bool {
        self.node().is_some_and(|node| node.is_gate)
            || self.requirements().any(|requirement| requirement.otherwise.stops())
    }
}

/// Every step, at any depth, in the order written.
pub fn every_step(steps: &[Step]) -> Vec<&Step> {
    collect(steps, true)
}

/// The steps whose writes can be read after `steps`: all but those inside a `for_each`.
pub fn lasting_steps(steps: &[Step]) -> Vec<&Step> {
    collect(steps, false)
}

fn collect(steps: &[Step], into_rounds: bool) -> Vec<&Step> {
    let mut all = Vec::new();
    for step in steps {
        all.push(step);
        let inner =
            if into_rounds || !matches!(step.action, Action::ForEach { .. }) { step.blocks() } else { Vec::new() };
        inner.into_iter().chain(step.handlers()).for_each(|steps| all.extend(collect(steps, into_rounds)));
    }
    all
}
