//! A catalogue that has passed its checks, joined to the nodes that can run it.

use std::collections::BTreeSet;
use std::sync::Arc;

use tracing::Instrument;

use crate::blackboard::Blackboard;
use crate::catalog::CatalogFiles;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::execute::Context;
use crate::job::Job;
use crate::plan::{Plans, Step};
use crate::spec::Workflow;
use crate::trigger::{self, Triggers};
use crate::{Catalog, Error, Nodes, Request, Result, catalog, check, execute, plan, text, threads};

/// The only way to run a workflow. Cloning shares it.
#[derive(Clone)]
pub struct Engine(Arc<Checked>);

struct Checked {
    catalog: Arc<Catalog>,
    plans: Plans,
    triggers: Triggers,
    /// Sub-workflows that are sound only behind their callers' gates.
    behind_callers_gate: BTreeSet<String>,
    warnings: Vec<Diagnostic>,
}

impl Engine {
    /// Loads and checks a catalogue. If anything is an error, [`Error::Catalog`] holds all that was found.
    pub fn new(files: CatalogFiles, nodes: &Nodes) -> Result<Engine> {
        let mut found = Diagnostics::default();
        let catalog = catalog::load(files, &mut found);
        let plans = plan::compile(&catalog, nodes, &mut found);
        let of_plans = || check::plans(&catalog, &plans, nodes, &mut found);
        let of_catalog = || {
            catalog.router();
            check::catalog(&catalog)
        };
        let (behind_callers_gate, of_catalog) = threads::both(catalog.files(), of_plans, of_catalog);
        found.append(of_catalog);
        let triggers = trigger::compile(&catalog, &mut found);
        tracing::debug!(workflows = plans.workflows.len(), errors = found.error_count(), "catalogue checked");
        if found.error_count() > 0 {
            return Err(Error::Catalog(found.sorted()));
        }
        Ok(Engine(Arc::new(Checked {
            catalog: Arc::new(catalog),
            plans,
            triggers,
            behind_callers_gate,
            warnings: found.sorted(),
        })))
    }

    /// For a catalogue that is built into the program, whose tests hold it to [`Engine::new`] with the same nodes. The
    /// checks could only find what they found there, so it is not checked again, and each part is compiled on first use.
    ///
    /// It must have no warning, and no workflow that relies on its caller's gate.
    #[doc(hidden)]
    pub fn built_in(files: CatalogFiles, nodes: &Nodes) -> Result<Engine> {
        let mut found = Diagnostics::default();
        let catalog = Arc::new(catalog::load(files, &mut found));
        let triggers = trigger::compile(&catalog, &mut found);
        let plans = plan::compile_on_demand(&catalog, nodes);
        let checked = Checked { catalog, plans, triggers, behind_callers_gate: BTreeSet::new(), warnings: Vec::new() };
        found.or_errors(Some(Engine(Arc::new(checked))))
    }

    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.0.catalog
    }

    pub fn triggers(&self) -> &Triggers {
        &self.0.triggers
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The workflow, and all that it may run as sub-workflows.
    pub fn reached_from<'a>(&'a self, workflow_id: &'a str) -> BTreeSet<&'a str> {
        let (mut pending, mut reached) = (vec![workflow_id], BTreeSet::from([workflow_id]));
        while let Some(id) = pending.pop() {
            let called = self.steps_of(id).filter_map(|step| step.reference(crate::catalog::Registry::Workflow));
            pending.extend(called.map(|(id, _)| id).filter(|id| reached.insert(*id)));
        }
        reached
    }

    /// Whether the workflow, or one that it runs, has a step of this node kind.
    pub fn uses(&self, workflow_id: &str, kind: &str) -> bool {
        self.reached_from(workflow_id).into_iter().flat_map(|id| self.steps_of(id)).any(|step| &*step.kind == kind)
    }

    /// Whether the workflow, or one that it runs, may change anything outside its run.
    pub fn may_act(&self, workflow_id: &str) -> bool {
        let catalog = self.catalog();
        let acts = |tool: &str| catalog.tool(tool).is_ok_and(|tool| tool.safety() != crate::call::Safety::ReadOnly);
        self.reached_from(workflow_id).into_iter().any(|id| {
            catalog.workflow(id).is_ok_and(|workflow| workflow.tools.iter().any(acts))
                || self.steps_of(id).filter_map(Step::node).any(|node| node.effects == crate::node::Effects::Direct)
        })
    }

    /// The node steps of the workflow, and of all that it runs.
    pub fn written_steps<'a>(&'a self, workflow_id: &'a str) -> impl Iterator<Item = &'a crate::node::WrittenStep> {
        self.reached_from(workflow_id).into_iter().flat_map(|id| self.steps_of(id)).filter_map(Step::written)
    }

    /// The most calls that one run of the workflow can have under way, if each step that waits has `of_step` of them.
    pub fn calls_at_once(&self, workflow_id: &str, of_step: &dyn Fn(&crate::node::WrittenStep) -> usize) -> usize {
        let of_widest_step = self.written_steps(workflow_id).map(of_step).max().unwrap_or(0);
        plan::width::of_workflow(&self.0.plans, workflow_id, of_step)
            .min(of_widest_step.saturating_mul(crate::limits::CONCURRENCY))
    }

    /// The names of the settings that the workflow, or one that it runs, reads.
    pub fn settings_read<'a>(&'a self, workflow_id: &'a str) -> BTreeSet<&'a str> {
        let steps = self.reached_from(workflow_id).into_iter().flat_map(|id| self.steps_of(id));
        let sites = steps.flat_map(|step| self.0.plans.sites_of(step));
        sites.flat_map(|site| &site.program.settings).map(String::as_str).collect()
    }

    fn steps_of(&self, workflow_id: &str) -> impl Iterator<Item = &Step> + use<'_> {
        self.0.plans.workflows.get(workflow_id).into_iter().flat_map(|steps| plan::every_step(steps))
    }

    /// Routes a request and runs it in memory.
    pub async fn run(&self, request: Request) -> Result<Blackboard> {
        if let Some(name) = request.attached().keys().next() {
            return Err(Error::usage(text!(
                "输入 `{name}` 是文件，需要一个带文件夹的运行。请用 `lockgate_runner::start` 启动。",
                "the file for the input `{name}` needs a run with a folder. Start it with `lockgate_runner::start`."
            )));
        }
        self.execute(&self.catalog().prepare(request)?, Context::default()).await
    }

    /// Walks a job's workflow from the top until it ends, blocks or waits.
    ///
    /// A step that fails is on the blackboard. An `Err` means that the run could not start, or could not be logged.
    pub async fn execute(&self, job: &Job, context: Context<'_>) -> Result<Blackboard> {
        let id = &job.route.workflow_id;
        self.check_runnable(id)?;
        let span = execute::spans::run(id, context.run_id());
        let ended = execute::execute(self, job, context).instrument(span.clone()).await;
        execute::spans::end_run(&span, &ended);
        ended
    }

    /// Refuses a workflow that is sound only as another's sub-workflow.
    pub fn check_runnable(&self, id: &str) -> Result<()> {
        if self.0.behind_callers_gate.contains(id) {
            return Err(Error::usage(text!(
                "工作流 `{id}` 依赖调用它的工作流中的闸门。请运行那个工作流，或给 `{id}` 加上自己的闸门。",
                "the workflow `{id}` relies on a gate in the workflow that calls it. Run that one, or give `{id}` a gate of its own."
            )));
        }
        Ok(())
    }

    pub(crate) fn plans(&self) -> &Plans {
        &self.0.plans
    }

    pub(crate) fn plan(&self, id: &str) -> Result<(&Workflow, &[Step])> {
        Ok((self.catalog().workflow(id)?, self.0.plans.workflows.get(id).map_or(&[], |steps| steps)))
    }
}
