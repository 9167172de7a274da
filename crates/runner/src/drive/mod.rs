//! Taking a run as far as it can go.

pub mod batch;
pub mod calls;
pub mod queue;
mod resume;
mod runs;
mod scratch;
pub mod too_late;
pub mod triggers;

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use jiff::Timestamp;
use lockgate_core::blackboard::Blackboard;
use lockgate_core::execute::{Context, Observer};
use lockgate_core::log::{Blob, RunLog};
use lockgate_core::trace::Draft;
use lockgate_core::{Engine, Error, Request, Result, text};
use tokio::runtime::{Builder, Runtime};

pub use runs::{DATABASE, ListedRun, Runs};

use crate::drive::calls::script::Script;
use crate::drive::calls::{Additions, Connections, MEMORY_FILE};
use crate::intake::node_names::RENDER;
use crate::intake::{Intake, Prepared};
use crate::store::held_drafts::HeldDrafts;
use crate::store::run_folder::RunFolder;
use crate::store::{Run, run_id};

/// How often a run that waits on a step looks whether it has been cancelled.
const WATCH: Duration = Duration::from_millis(200);
const WATCH_IF_SHARED: Duration = Duration::from_secs(1);

/// From this size on, a table is stored while it is being parsed.
const LARGE_TABLE: usize = 4 << 20;

pub const STACK_BYTES: usize = 64 << 20;

/// A run that this process has the right to go on with. Dropping it, at any point, leaves the run to be resumed.
#[must_use = "nothing runs until `finish` is awaited"]
pub struct Drive {
    run_id: String,
    folder: Arc<RunFolder>,
    log: Option<RunLog>,
    /// Nothing, if the run has nowhere to go.
    work: Option<Prepared>,
    script: Option<Arc<Script>>,
    additions: Additions,
    /// The file of its store's notes.
    memory: PathBuf,
    /// Where a run without a log stands.
    unlogged: (Timestamp, Blackboard),
    watch: Duration,
    has_tokens: bool,
    pub(crate) set_aside: Vec<PathBuf>,
    pub(crate) files: Files,
}

/// Which of its files a run that succeeds leaves in its folder.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Files {
    All,
    /// With the drafts that a step may have read.
    Released,
    /// Only those drafts.
    OnDemand,
}

/// A runtime to drive runs on. Deeply nested specs are run by recursion, so its threads have large stacks, and so
/// must the one that calls it. One for many runs uses every core.
pub fn runtime(is_for_many: bool) -> Result<Runtime> {
    let mut builder = if is_for_many { Builder::new_multi_thread() } else { Builder::new_current_thread() };
    let built = builder.enable_all().thread_stack_size(STACK_BYTES).build();
    built.map_err(|error| {
        Error::Store(text!(
            "无法启动：{error}。请调高可打开的文件数或线程数的上限。",
            "cannot start: {error}. Raise the limit on open files or threads."
        ))
    })
}

/// Checks a request and begins its run. Without `runs` no log is kept, and artifacts go to a temporary folder.
pub fn start(engine: &Engine, request: Request, runs: Option<&Runs>) -> Result<Drive> {
    let is_large = |blob: &Blob| blob.bytes().is_some_and(|bytes| bytes.len() >= LARGE_TABLE);
    let large: Vec<Blob> = request.tables().iter().map(|file| file.content.clone()).filter(is_large).collect();
    let ahead = runs.filter(|runs| !large.is_empty() && !runs.is_shared);
    let drive = std::thread::scope(|scope| {
        // If this fails so will the commit, with the cause.
        ahead.inspect(|runs| _ = scope.spawn(|| runs.create()?.prepare(&large)));
        // Small tables leave a core idle, and their words are wanted as soon as they are read.
        if large.is_empty() && !request.tables().is_empty() {
            scope.spawn(|| {
                lockgate_question::direct::get_ready(engine.catalog().vocabulary());
                lockgate_claims::get_ready(engine.catalog().vocabulary());
            });
        }
        Drive::begin(&Intake::new(engine), request, runs, run_id::random(), Files::All)
    });
    // A request that is refused leaves nothing behind.
    let drive = drive.inspect_err(|_| _ = ahead.map(|runs| runs.create()?.remove(&[], false)))?;
    drive.log.as_ref().map_or(Ok(()), RunLog::commit)?;
    Ok(drive)
}

impl Prepared {
    /// Offers nodes what they ask for.
    pub fn offer<'a>(
        &self,
        context: Context<'a>,
        folder: &Arc<RunFolder>,
        connections: Arc<Connections>,
    ) -> Context<'a> {
        let context = context.service(connections.downloads.clone());
        context.service(self.tables.clone()).service(self.pin.clone()).service(folder.clone()).service(connections)
    }
}

impl Drive {
    /// A new run, of which nothing is committed yet.
    pub(crate) fn begin(
        intake: &Intake,
        request: Request,
        runs: Option<&Runs>,
        run_id: String,
        files: Files,
    ) -> Result<Drive> {
        static TEMPORARY: LazyLock<PathBuf> = LazyLock::new(std::env::temp_dir);
        let temporary = || TEMPORARY.join(format!("lockgate-{run_id}"));
        let home = runs.map_or_else(temporary, |runs| runs.place_of(&run_id));
        let work = intake.prepare(request, &home)?;
        let Some(runs) = runs else {
            let folder = Arc::new(RunFolder::new(&home, &home));
            let unlogged = (Timestamp::now(), Blackboard::default());
            return Ok(Drive {
                run_id,
                folder,
                log: None,
                work: Some(work),
                script: None,
                additions: Additions::default(),
                memory: home.join(MEMORY_FILE),
                unlogged,
                watch: WATCH,
                has_tokens: false,
                set_aside: Vec::new(),
                files,
            });
        };
        Drive::logged_with(runs, &run_id, work, files)
    }

    pub(crate) fn logged(runs: &Runs, run_id: &str, work: Prepared) -> Result<Drive> {
        Drive::logged_with(runs, run_id, work, Files::All)
    }

    fn logged_with(runs: &Runs, run_id: &str, work: Prepared, files: Files) -> Result<Drive> {
        if work.job.forbids_self_approval && work.job.asker().is_none() {
            return Err(crate::store::own_run::nameless(&work.job.route.workflow_id));
        }
        let (pin, home) = (work.pin.clone(), runs.place_of(run_id));
        let log = RunLog::begin(runs.create()?, run_id, &work.job, pin, &home, files == Files::OnDemand)?;
        Ok(Drive { files, ..Drive::of(runs, log, Some(work)) })
    }

    pub(crate) fn of(runs: &Runs, log: RunLog, mut work: Option<Prepared>) -> Drive {
        if runs.queue.is_in_use {
            log.leave_to_queue();
            work = None;
        }
        let run_id = log.run_id().to_owned();
        let folder = Arc::new(runs.folder_of(&log));
        let script = runs.script();
        Drive {
            run_id,
            folder,
            log: Some(log),
            work,
            script,
            additions: runs.additions.clone(),
            memory: runs.folder().join(MEMORY_FILE),
            unlogged: Default::default(),
            watch: if runs.is_shared { WATCH_IF_SHARED } else { WATCH },
            has_tokens: runs.has_tokens(),
            set_aside: Vec::new(),
            files: Files::All,
        }
    }

    /// The functions that tools with `function:` stand for, in place of those of its store.
    pub fn with_functions(mut self, functions: lockgate_agent::Toolbox) -> Drive {
        self.additions.functions = functions;
        self
    }

    /// Has `observer` told what its roles say and call, as it happens.
    pub fn observing_roles(mut self, observer: lockgate_agent::Observer) -> Drive {
        self.additions.observer = Some(observer);
        self
    }

    pub fn run_id(&self) -> &str {
        &self.run_id
    }

    /// Where the drafts now lie that somebody had altered, and that this change would have overwritten.
    pub fn set_aside(&self) -> &[PathBuf] {
        &self.set_aside
    }

    /// Runs until the run ends, blocks, waits or is cancelled, calling `observer` as each step finishes.
    pub async fn finish(mut self, observer: Observer<'_>) -> Result<Run> {
        let _keep = KeepFinishedSteps(self.log.clone());
        self.walk(observer).await?;
        self.commit()?;
        self.view()
    }

    /// The run as it stands, without taking a step. It is all there is to do with one that was left to a queue.
    #[doc(hidden)]
    pub fn leave(mut self) -> Result<Run> {
        self.commit()?;
        self.view()
    }

    /// Leaves the last commit to [`Drive::commit`], or to one that is shared with other runs.
    pub(crate) async fn walk(&mut self, observer: Observer<'_>) -> Result<()> {
        let Some(work) = &self.work else { return Ok(()) };
        let folder = &self.folder;
        let log = self.log.as_ref();
        folder.write_inputs(&work.job)?;
        let write_draft = |draft: &Draft| folder.write_draft(draft, log);
        let held = HeldDrafts::default();
        let hold_draft = |draft: &Draft| {
            held.hold(draft);
            Ok(())
        };
        let write_held = |node: &str| if node == RENDER { Ok(()) } else { held.write_all(write_draft) };
        let connections = Connections::new(
            work.engine.catalog(),
            &work.pin,
            folder,
            self.memory.clone(),
            self.script.clone(),
            self.additions.clone(),
        );
        log.map_or(Ok(()), |log| connections.restore_downloads(log))?;
        let desk = || desk_address(work.engine.catalog(), self.additions.desk.as_deref());
        let now = self.script.as_ref().and_then(|script| script.now());
        let context = Context::default().observe(observer).desk_at(&desk).as_if_at(now);
        let context = match self.files {
            Files::All => context.write_drafts(&write_draft),
            Files::Released | Files::OnDemand => {
                context.write_drafts(&hold_draft).before_each_node(&write_held).among_many()
            }
        };
        let context = work.offer(context, folder, connections);
        let context = self.script.clone().into_iter().fold(context, Context::service);
        let Some(log) = log else {
            self.unlogged.1 = work.engine.execute(&work.job, context).await?;
            return Ok(());
        };
        // Dropping the walk ends the processes of its tools.
        let walked = tokio::select! {
            biased;
            walked = work.engine.execute(&work.job, context.log(log).share_commit()) => walked.map(drop),
            lost = overtaken(log, self.watch) => lost,
        };
        self.yield_to_others(walked)
    }

    pub(crate) fn pin(&self) -> Option<Arc<lockgate_core::log::Pin>> {
        self.work.as_ref().map(|work| work.pin.clone())
    }

    pub(crate) fn log(&self) -> Option<&RunLog> {
        self.log.as_ref()
    }

    pub(crate) fn commit(&mut self) -> Result<()> {
        let committed = self.log.as_ref().map_or(Ok(()), RunLog::commit);
        self.yield_to_others(committed)
    }

    /// If somebody cancelled the run meanwhile, theirs is the log that counts.
    fn yield_to_others(&mut self, done: Result<()>) -> Result<()> {
        if let (Err(Error::Conflict), Some(log)) = (&done, &self.log) {
            (self.log, self.work) = (Some(log.reopen()?), None);
            return Ok(());
        }
        done
    }

    /// The run as it has been committed. One that has succeeded is released here.
    pub(crate) fn view(self) -> Result<Run> {
        match (&self.log, &self.work) {
            (Some(log), _) if self.files == Files::OnDemand && self.folder.awaits_demand(log) => {
                Run::unwritten(log, &self.folder, self.has_tokens)
            }
            (Some(log), _) => Run::of_log(log, &self.folder, self.has_tokens),
            (None, work) => {
                let ((began, board), job) = (self.unlogged, &work.as_ref().ok_or(Error::Conflict)?.job);
                self.folder.restore(&board, None)?;
                Ok(Run::new(&self.run_id, began, job, board, &self.folder))
            }
        }
    }
}

/// `own` is that of the server in this process, if there is one.
fn desk_address(catalog: &lockgate_core::Catalog, own: Option<&str>) -> String {
    let (environment, _) = crate::intake::environment::load(Some(catalog));
    environment.get("LOCKGATE_URL").or(own).unwrap_or("http://127.0.0.1:8080").to_owned()
}

async fn overtaken(log: &RunLog, watch: Duration) -> Result<()> {
    loop {
        tokio::time::sleep(watch).await;
        if log.is_behind()? {
            return Err(Error::Conflict);
        } else if log.takes().is_some() {
            // Somebody may be watching a queued run, and can see only what is committed.
            log.commit()?;
        }
    }
}

/// Commits the steps that were waiting to share a commit, if the walk is abandoned.
struct KeepFinishedSteps(Option<RunLog>);

impl Drop for KeepFinishedSteps {
    fn drop(&mut self) {
        // They had no effects, so if this fails they are only run again.
        let _ = self.0.as_ref().map(RunLog::commit);
    }
}
