//! From a request to a job. Whatever is wrong with the request is found here, before anything is written.

pub mod blanking;
mod data_inputs;
pub mod environment;
mod file_lists;
mod files;
pub mod node_names;
pub mod prompts;
mod reading;
pub mod requirements;
pub mod sql;
pub mod tables;
pub mod user_files;

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use jiff::Timestamp;
use lockgate_agent::Secrets;
use lockgate_core::data::{Data, DataFile};
use lockgate_core::job::{Job, input_of};
use lockgate_core::log::{Pin, RunLog};
use lockgate_core::{Engine, Error, Nodes, Request, Result, text};
use lockgate_data::Panel;

use crate::clock::{local_time, this_year};
use requirements::Requirements;
use tables::Tables;
use user_files::read_data_file;

/// Prepares requests under one catalogue, and keeps what they have in common.
pub struct Intake {
    pub engine: Engine,
    /// A workflow that reads no table leaves the request's tables aside, instead of refusing them.
    pub shares_data: bool,
    requirements: Mutex<HashMap<String, Arc<Requirements>>>,
    latest_tables: Mutex<Option<Arc<Tables>>>,
    secrets: OnceLock<Secrets>,
    /// The one pin of a catalogue that comes from a run's log.
    pinned: Option<Arc<Pin>>,
}

/// All that a walk needs, beside its log and its folder.
pub struct Prepared {
    pub engine: Engine,
    pub job: Job,
    pub tables: Arc<Tables>,
    pub pin: Arc<Pin>,
}

impl Intake {
    pub fn new(engine: &Engine) -> Intake {
        Intake {
            engine: engine.clone(),
            shares_data: false,
            requirements: Mutex::default(),
            latest_tables: Mutex::default(),
            secrets: OnceLock::new(),
            pinned: None,
        }
    }

    /// The catalogue that a run started with, whatever its folder holds now.
    pub fn of_run(log: &RunLog, nodes: &Nodes) -> Result<Intake> {
        let pin = log.pin()?;
        let engine = Engine::new(pin.catalog()?, nodes)?;
        Ok(Intake { pinned: Some(Arc::new(pin)), ..Intake::new(&engine) })
    }

    /// A new request, for a run whose files will lie in `home`.
    pub fn prepare(&self, request: Request, home: &Path) -> Result<Prepared> {
        self.read(self.without_secrets(request)?, Timestamp::now(), home, IndexMap::new(), None)
    }

    /// A stored run's own request with `changes`, read as of the day that it was made.
    pub fn prepare_again(&self, log: &RunLog, changes: Request) -> Result<Prepared> {
        let mut job = self.loaded(log)?;
        let changes = self.without_secrets(changes)?;
        job.files.retain(|key, _| !changes.gives(input_of(key)));
        let request = job.request().amended(changes.clone());
        let untold = reading::caveat(&job).filter(|caveat| !job.caveats.contains(caveat) && !changes.gives_anything());
        let mut again = self.read(request, log.started_at(), log.home(), job.files, Some(&changes))?;
        // A run whose stored reports do not name the settings must still replay to the same.
        again.job.caveats.retain(|caveat| Some(caveat) != untold.as_ref());
        Ok(again)
    }

    /// The tables and settings that a stored run would have with `changes`.
    pub fn data_after(&self, log: &RunLog, changes: Request) -> Result<Data> {
        let mut job = self.engine.catalog().prepare(self.loaded(log)?.request().amended(changes))?;
        let requirements = self.requirements(&job.route.workflow_id)?;
        self.settle_data(&mut job, &requirements).map(|()| job.data)
    }

    /// A request that follows a stored run.
    pub fn follow_up(&self, log: &RunLog, request: Request) -> Result<Request> {
        let job = self.loaded(log)?;
        let catalog = self.engine.catalog();
        let tables = self.tables(&job.data);
        let panel = tables.as_read(catalog.vocabulary()).ok();
        let named = panel.as_deref().map(|panel| (panel, tables.names(panel, catalog.vocabulary())));
        Ok(lockgate_question::follow_up(catalog, request, job, named, this_year()))
    }

    /// A stored run's job as it stands.
    pub fn take_up(&self, log: &RunLog) -> Result<Prepared> {
        let job = self.loaded(log)?;
        let tables = self.tables(&job.data);
        let pin = self.pin(&job.route.workflow_id)?;
        Ok(Prepared { engine: self.engine.clone(), job, tables, pin })
    }

    pub fn pin(&self, workflow_id: &str) -> Result<Arc<Pin>> {
        self.requirements(workflow_id).map(|requirements| requirements.pin.clone())
    }

    fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| environment::load(Some(self.engine.catalog())).0.secrets().clone())
    }

    fn without_secrets(&self, request: Request) -> Result<Request> {
        // The lines of a batch share their tables, which are searched once.
        let known = self.latest_tables.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let is_new = |file: &&DataFile| known.as_ref().is_none_or(|known| !known.data().files.contains(file));
        for file in request.tables().iter().filter(is_new).chain(request.attached().values()) {
            blanking::refuse_if_secret(self.secrets(), &file.name, &file.content)?;
        }
        Ok(blanking::request(self.secrets(), request))
    }

    fn loaded(&self, log: &RunLog) -> Result<Job> {
        let mut job = log.job();
        if let Some(known) = self.known_tables(&job.data) {
            job.data = known.data().clone();
        }
        for file in job.data.files.iter_mut().chain(job.files.values_mut()) {
            file.content = log.load(&file.content)?;
        }
        Ok(job)
    }

    /// `kept` are the file inputs that have been read before. Of a stored run's others, only those of its `changes` are looked for.
    fn read(
        &self,
        request: Request,
        asked_at: Timestamp,
        home: &Path,
        kept: IndexMap<String, DataFile>,
        changes: Option<&Request>,
    ) -> Result<Prepared> {
        let catalog = self.engine.catalog();
        let attached = request.attached().clone();
        let is_remote = changes.unwrap_or(&request).is_remote();
        let is_new = |name: &str| changes.is_none_or(|changes| changes.gives(name));
        let mut job = catalog.prepare(request)?;
        self.engine.check_runnable(&job.route.workflow_id)?;
        let routed = self.requirements(&job.route.workflow_id)?;
        self.settle_data(&mut job, &routed)?;
        let is_file = |name: &str| catalog.input_on(&job.route, name).kind.takes_files();
        if let Some(name) = attached.keys().map(|key| input_of(key)).find(|name| !is_file(name)) {
            return Err(Error::usage(text!(
                "输入 `{name}` 不接受文件。请给它一个值。",
                "the input `{name}` takes no file. Give it a value."
            )));
        }
        let read = |name: &str, path: &str| match attached.get(name) {
            Some(file) => Ok(file.clone()),
            None if !is_new(name) => Err(Error::usage(text!("运行没有保存它的文件", "the run did not keep its file"))),
            None if is_remote => Err(Error::usage(text!(
                "请求不能指定服务器上的文件。请上传文件的内容。",
                "a request cannot name a file on the server. Upload its content."
            ))),
            None => read_data_file(path.as_ref())
                .and_then(|file| blanking::refuse_if_secret(self.secrets(), &file.name, &file.content).map(|()| file)),
        };
        self.pin_file_lists(&mut job, home, [&kept, &attached], &read)?;
        self.pin_files(&mut job, home, kept, &read)?;
        let tables = self.tables(&job.data);
        let panel = job.data.files_of(None).next().map(|_| tables.as_read(catalog.vocabulary())).transpose()?;
        // With no rows, every name would be unknown. The gate has the more useful thing to say.
        let named = panel.as_deref().filter(|panel| !panel.rows.is_empty());
        let named = named.map(|panel| (panel, tables.names(panel, catalog.vocabulary())));
        let this_year = i64::from(local_time(asked_at).year());
        if let Some(named) = named {
            lockgate_question::hand_over(catalog, &mut job, named, this_year)?;
            self.engine.check_runnable(&job.route.workflow_id)?;
        }
        let requirements = self.requirements(&job.route.workflow_id)?;
        job.forbids_self_approval = requirements.forbids_self_approval;
        if let Some(panel) = &panel {
            check_panel(panel, &requirements)?;
        }
        lockgate_question::fill_inputs(catalog, &mut job, named, this_year)?;
        // The question may have added formulas.
        let tables = if *tables.data() == job.data { tables.clone() } else { self.tables(&job.data) };
        if named.is_some() {
            let panel = tables.as_read(catalog.vocabulary())?;
            check_panel(&panel, &requirements)?;
            let names = tables.names(&panel, catalog.vocabulary());
            data_inputs::check(catalog, &mut job, &panel, names, !requirements.loads_data)?;
        }
        job.caveats.extend(reading::caveat(&job));
        // Inputs may have a say in the method.
        if job.route.model_family.is_some() {
            job.route.model_family = Some(catalog.route_model_family(&job.question, &job.inputs)?);
        }
        Ok(Prepared { engine: self.engine.clone(), job, tables, pin: requirements.pin.clone() })
    }

    fn requirements(&self, workflow_id: &str) -> Result<Arc<Requirements>> {
        let mut known = self.requirements.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(workflow_id) {
            let requirements = Requirements::of(&self.engine, workflow_id, self.pinned.clone())?;
            for (path, content) in requirements.pin.files_at("").filter(|_| self.pinned.is_none()) {
                blanking::refuse_if_secret(self.secrets(), path, content)?;
            }
            known.insert(workflow_id.to_owned(), requirements.into());
        }
        Ok(known[workflow_id].clone())
    }

    fn known_tables(&self, data: &Data) -> Option<Arc<Tables>> {
        self.latest_tables.lock().unwrap_or_else(PoisonError::into_inner).clone().filter(|known| known.data() == data)
    }

    fn tables(&self, data: &Data) -> Arc<Tables> {
        if data.files.is_empty() {
            return Tables::new(data.clone());
        }
        // Under one lock, so that the runs of a batch that start together read their tables once.
        let mut latest = self.latest_tables.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|known| known.data() != data);
        latest.get_or_insert_with(|| Tables::new(data.clone())).clone()
    }
}

/// Stops a workflow, before any step has run, if it could not compute from this panel.
fn check_panel(panel: &Panel, requirements: &Requirements) -> Result<()> {
    for column in &panel.columns {
        // A formula whose units do not fit stops only a workflow that names it.
        if column.formula.is_some() && requirements.words.contains(&column.id) {
            column.values()?;
        }
    }
    if requirements.loads_data { panel.usable() } else { Ok(()) }
}
