//! From a workflow as it was written to a plan, reporting what cannot be compiled.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value as Json;

use super::{Action, Compiled, Occasion, Plans, Step, Template, every_step, lasting_steps};
use crate::catalog::Registry;
use crate::check::{LIMIT, MALFORMED_STEP, UNKNOWN_NAME};
use crate::diagnostic::Diagnostics;
use crate::expr::{Argument, Form, Site, compile_expression, compile_template};
use crate::node::Effects;
use crate::source::{At, Templates, conform};
use crate::spec::{self, Condition};
use crate::suggest::{nearest, suggestion};
use crate::{Catalog, Language, Nodes, Text, limits, nodes, text, threads};

const DEFAULT_CONCURRENCY: usize = 8;

pub fn compile(catalog: &Catalog, nodes: &Nodes, found: &mut Diagnostics) -> Plans {
    let of_artifacts = || {
        let mut found = Diagnostics::default();
        (artifacts(catalog, &mut found), found)
    };
    let (workflows, (artifacts, in_artifacts)) =
        threads::both(catalog.files(), || workflows(catalog, nodes, found), of_artifacts);
    found.append(in_artifacts);
    Plans { workflows, artifacts }
}

/// # Panics
/// Where a part with a mistake is first used. Nothing may run with a stand-in for what did not compile.
pub fn compile_on_demand(catalog: &Arc<Catalog>, nodes: &Nodes) -> Plans {
    fn later<T>(work: impl FnOnce(&mut Diagnostics) -> Option<T> + Send + 'static) -> Compiled<T> {
        Compiled::new(Box::new(|| {
            let mut found = Diagnostics::default();
            let compiled = work(&mut found);
            found.or_errors(compiled).unwrap_or_else(|error| panic!("{error}"))
        }))
    }
    let nodes = Arc::new(nodes.clone());
    let of_workflow = |id: &String| {
        let (catalog, nodes, id) = (catalog.clone(), nodes.clone(), id.clone());
        later(move |found| {
            Some(
                Compiler { nodes: &nodes, catalog: &catalog, workflow_id: &id, found }
                    .workflow(&catalog.workflows[&id]),
            )
        })
    };
    let of_artifact = |id: &String| {
        let (catalog, id) = (catalog.clone(), id.clone());
        later(move |found| template(&catalog.artifacts[&id], &catalog, found))
    };
    Plans {
        workflows: catalog.workflows.keys().map(|id| (id.clone(), of_workflow(id))).collect(),
        artifacts: catalog.artifacts.keys().map(|id| (id.clone(), of_artifact(id))).collect(),
    }
}

fn ready<T: Send + 'static>(compiled: T) -> Compiled<T> {
    Compiled::new(Box::new(|| compiled))
}

fn workflows(catalog: &Catalog, nodes: &Nodes, found: &mut Diagnostics) -> BTreeMap<String, Compiled<Vec<Step>>> {
    let mut plans = BTreeMap::new();
    for (id, workflow) in &catalog.workflows {
        let steps = Compiler { nodes, catalog, workflow_id: id, found }.workflow(workflow);
        if every_step(&steps).len() > limits::STEPS_IN_WORKFLOW {
            let limit = limits::STEPS_IN_WORKFLOW;
            let message = text!("工作流超过 {limit} 个步骤的上限", "the workflow is past the limit of {limit} steps");
            found.report(
                &LIMIT,
                &workflow.at.key("steps"),
                message,
                text!("改用循环或子工作流。", "Use a loop or sub-workflows."),
            );
        } else {
            plans.insert(id.clone(), ready(steps));
        }
    }
    plans
}

fn artifacts(catalog: &Catalog, found: &mut Diagnostics) -> BTreeMap<String, Compiled<Template>> {
    let compiled = |(id, artifact): (&String, _)| Some((id.clone(), ready(template(artifact, catalog, found)?)));
    catalog.artifacts.iter().filter_map(compiled).collect()
}

fn template(artifact: &spec::Artifact, catalog: &Catalog, found: &mut Diagnostics) -> Option<Template> {
    match (&artifact.body, &artifact.value) {
        (Some((body, at)), _) => {
            compile_template(body, Form::Document, at, &catalog.library, found).map(Template::Report)
        }
        (None, value) => value.as_ref().map(|value| {
            Template::Dataset(Argument::compile(value, &artifact.at.field("value"), &catalog.library, found))
        }),
    }
}

struct Compiler<'a> {
    nodes: &'a Nodes,
    catalog: &'a Catalog,
    workflow_id: &'a str,
    found: &'a mut Diagnostics,
}

impl Compiler<'_> {
    /// Only the steps for a release can count on what the workflow has written, so they stand last and the others first.
    fn workflow(&mut self, workflow: &spec::Workflow) -> Vec<Step> {
        let spec::Notify { waiting, failed, rejected, released } = &workflow.notify;
        let at = workflow.at.field("notify");
        let first = [(Occasion::Waiting, waiting), (Occasion::Failed, failed), (Occasion::Rejected, rejected)];
        let mut steps: Vec<Step> = first
            .into_iter()
            .filter_map(|(occasion, written)| Some(self.notice(occasion, written.as_ref()?, &at)))
            .collect();
        steps.extend(self.steps(&workflow.steps, &workflow.at.field("steps")));
        steps.extend(released.as_ref().map(|written| self.notice(Occasion::Released, written, &at)));
        steps
    }

    fn notice(&mut self, occasion: Occasion, written: &[spec::Step], at: &At) -> Step {
        let at = at.field(occasion.key());
        let steps = self.steps(written, &at);
        Step {
            id: occasion.id().into(),
            kind: "notify".into(),
            key: None,
            titles: [Language::Zh, Language::En].map(|language| occasion.title().get(language).into()),
            when: None,
            retry: None,
            timeout: None,
            deadline: None,
            on_error: None,
            on_reject: None,
            on_timeout: None,
            occasion: Some(occasion),
            notifies: true,
            action: Action::ForEach {
                items: Argument::List(Vec::new()),
                item: Occasion::KEY.into(),
                concurrency: 1,
                steps,
            },
            reads: Arc::default(),
            is_inline: false,
            reaches_out: true,
            pace: Default::default(),
            at,
        }
    }

    fn steps(&mut self, written: &[spec::Step], at: &At) -> Vec<Step> {
        written.iter().enumerate().map(|(index, step)| self.step(step, at.item(index))).collect()
    }

    fn step(&mut self, written: &spec::Step, at: At) -> Step {
        let (kind, action) = self.action(written, &at);
        let title = match &action {
            _ if !written.name.is_empty() => written.name.clone(),
            _ if let Some(title) = self.catalog.words_of(self.workflow_id, &format!("steps.{}", written.id)) => title,
            Action::Node { node, .. } => node.title.clone(),
            Action::Switch { .. } => text!("按条件分支", "Choose a case"),
            Action::Parallel(_) => text!("并行分支", "Run branches together"),
            Action::ForEach { .. } => text!("逐项处理", "Go through a list"),
            Action::Repeat { .. } | Action::Broken => text!("重复", "Repeat"),
        };
        let asks = &*kind == "human_review";
        let timeout = written.timeout.map(|timeout| timeout.0);
        let mut step = Step {
            id: (*written.id).into(),
            key: Some(written.writes.as_deref().unwrap_or(&written.id).into()),
            titles: [Language::Zh, Language::En].map(|language| title.or(language, &kind).into()),
            kind,
            when: written.when.as_ref().and_then(|when| self.condition(when, &at.field("when"))),
            retry: written.retry,
            timeout: timeout.filter(|_| !asks),
            deadline: timeout.filter(|_| asks),
            occasion: None,
            on_reject: written.on_reject.as_ref().map(|steps| self.steps(steps, &at.field("on_reject"))),
            on_timeout: written.on_timeout.as_ref().map(|steps| self.steps(steps, &at.field("on_timeout"))),
            on_error: written.on_error.as_ref().map(|steps| self.steps(steps, &at.field("on_error"))),
            notifies: written.notifies,
            action,
            reads: Arc::default(),
            is_inline: false,
            reaches_out: false,
            pace: Default::default(),
            at,
        };
        self.settle_key(&mut step, written);
        let sites = step.all_sites();
        let reads: IndexSet<String> =
            sites.flat_map(|site| &site.program.reads).map(|read| read.path.join(".")).collect();
        step.reads = reads.into_iter().collect();
        let inner_steps: Vec<&Step> = step.blocks().into_iter().chain(step.handlers()).flatten().collect();
        let is_inline = step.retry.is_none()
            && step.node().is_none_or(|node| node.is_inline())
            && inner_steps.iter().all(|inner| inner.is_inline);
        let reaches_out = step.node().is_some_and(|node| node.effects != Effects::None)
            || matches!(&*step.kind, "human_review" | "workflow")
            || inner_steps.iter().any(|inner| inner.reaches_out);
        (step.is_inline, step.reaches_out) = (is_inline, reaches_out);
        step
    }

    fn settle_key(&mut self, step: &mut Step, written: &spec::Step) {
        if let Some(artifact) = step.reference(Registry::Artifact).map(|(id, _)| Arc::<str>::from(id)) {
            if written.writes.as_deref().is_some_and(|key| *key != *artifact) {
                let message = text!(
                    "这个步骤写入的键总是产物的 id：`{artifact}`",
                    "this step always writes its artifact's id, `{artifact}`"
                );
                self.malformed(&step.at.key("writes"), message, text!("删去 `writes`。", "Remove `writes`."));
            }
            step.key = Some(artifact);
        }
        let is_rounds = matches!(step.action, Action::ForEach { .. });
        if !is_rounds && step.blocks().into_iter().flat_map(lasting_steps).any(|inner| inner.key == step.key) {
            step.key = None;
        }
    }

    fn action(&mut self, step: &spec::Step, at: &At) -> (Arc<str>, Action) {
        let keys = ["node", "switch", "parallel", "for_each", "repeat"];
        let present = [
            step.node.is_some(),
            step.switch.is_some(),
            step.parallel.is_some(),
            step.for_each.is_some(),
            step.repeat.is_some(),
        ];
        let given: Vec<&str> =
            keys.into_iter().zip(present).filter_map(|(key, present)| present.then_some(key)).collect();
        let id = &step.id;
        let help = || {
            text!(
                "一个步骤恰好要有 `node`、`switch`、`parallel`、`for_each`、`repeat` 中的一个。",
                "A step has exactly one of `node`, `switch`, `parallel`, `for_each` and `repeat`."
            )
        };
        match given[..] {
            [] => self.malformed(
                &at.field("id"),
                text!("步骤 `{id}` 没有说要做什么", "the step `{id}` does not say what to do"),
                help(),
            ),
            [first, second, ..] => self.malformed(
                &at.key(second),
                text!(
                    "步骤 `{id}` 同时有 `{first}` 和 `{second}`",
                    "the step `{id}` has both `{first}` and `{second}`"
                ),
                help(),
            ),
            [block] if block != "node" && step.with.is_some() => {
                self.malformed(
                    &at.key("with"),
                    text!("`{block}` 不接受 `with`", "`{block}` takes no `with`"),
                    text!("把它移到带 `node` 的步骤里。", "Move it to a step that has a `node`."),
                );
            }
            _ => {}
        }
        let kind = given.first().copied().unwrap_or("node");
        let inner = at.field(kind);
        let action = if let Some(name) = &step.node {
            return ((**name).into(), self.node(name, step, at));
        } else if let Some(switch) = &step.switch {
            let case = |(index, case): (usize, &spec::Case)| {
                let at = inner.field("cases").item(index);
                Some((self.condition(&case.when, &at.field("when"))?, self.steps(&case.steps, &at.field("steps"))))
            };
            let cases = switch.cases.iter().enumerate().filter_map(case).collect();
            Action::Switch { cases, default: self.steps(&switch.default, &inner.field("default")) }
        } else if let Some(branches) = &step.parallel {
            Action::Parallel(
                branches.iter().map(|(name, steps)| (name.clone(), self.steps(steps, &inner.field(name)))).collect(),
            )
        } else if let Some(each) = &step.for_each {
            let items = match &each.items {
                Json::String(source) => {
                    compile_expression(source, Form::Expression, &inner.field("in"), &self.catalog.library, self.found)
                        .map_or(Argument::List(Vec::new()), Argument::Computed)
                }
                list => Argument::compile(list, &inner.field("in"), &self.catalog.library, self.found),
            };
            let item = each.item.as_deref().unwrap_or("item").into();
            let concurrency = each.concurrency.unwrap_or(DEFAULT_CONCURRENCY);
            Action::ForEach { items, item, concurrency, steps: self.steps(&each.steps, &inner.field("steps")) }
        } else if let Some(repeat) = &step.repeat {
            let until = repeat.until.as_ref().and_then(|until| self.condition(until, &inner.field("until")));
            Action::Repeat { max: repeat.max, until, steps: self.steps(&repeat.steps, &inner.field("steps")) }
        } else {
            Action::Broken
        };
        (kind.into(), action)
    }

    fn node(&mut self, name: &str, step: &spec::Step, at: &At) -> Action {
        let known = || self.nodes.kinds.keys().map(|kind| &**kind);
        let Some(node) = self.nodes.kinds.get(name) else {
            self.found.report(
                &UNKNOWN_NAME,
                &at.field("node"),
                text!("不认识的节点 `{name}`", "unknown node `{name}`"),
                suggestion(name, known()),
            );
            // Compiling it as the likely kind spares the user the errors that follow from its absence.
            let likely = nearest(name, known());
            return likely.map_or(Action::Broken, |likely| {
                Compiler { found: &mut Diagnostics::default(), ..*self }.node(likely, step, at)
            });
        };
        let at = at.field("with");
        let mut with = Json::Object(step.with.clone().unwrap_or_default());
        let is_whole =
            node.parameters.as_ref().is_none_or(|schema| conform(&mut with, &at, schema, Templates::Yes, self.found));
        let mut arguments = Vec::new();
        for (parameter, written) in with.as_object().into_iter().flatten() {
            let at = at.field(parameter);
            let requirements =
                (name == "gate").then(|| nodes::gate::compile(written, &at, &self.catalog.library, self.found));
            let is_reference = node.references.iter().any(|(reference, _)| reference == parameter);
            let argument = requirements
                .unwrap_or_else(|| Some(Argument::compile(written, &at, &self.catalog.library, self.found)));
            match argument.filter(|argument| !is_reference || matches!(argument, Argument::Literal(_))) {
                Some(argument) => arguments.push((parameter.as_str().into(), argument)),
                None if is_whole => {
                    let message = text!(
                        "`{parameter}` 不能用模板计算，否则运行前无法检查",
                        "`{parameter}` cannot be computed by a template, or it could not be checked before the run"
                    );
                    self.malformed(
                        &at,
                        message,
                        text!(
                            "直接写出它；要在几者中选择，请用 `switch`。",
                            "Write it out. To choose among several, use `switch`."
                        ),
                    );
                }
                None => return Action::Broken,
            }
        }
        let key = step.writes.as_ref().unwrap_or(&step.id).to_string();
        Action::Node {
            node: node.clone(),
            arguments,
            written: crate::node::WrittenStep { node: name.to_owned(), key, with },
        }
    }

    /// A condition that does not compile is reported, and a stand-in keeps its paths for the other checks.
    fn condition(&mut self, written: &Condition, at: &At) -> Option<Site> {
        compile_expression(&written.0, Form::Condition, at, &self.catalog.library, self.found)
            .or_else(|| compile_expression("false", Form::Condition, at, &self.catalog.library, self.found))
    }

    fn malformed(&mut self, at: &At, message: Text, help: Text) {
        self.found.report(&MALFORMED_STEP, at, message, help);
    }
}
