//! Where runs are kept: a database, and a folder of files for each run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use lockgate_agent::Secrets;
use lockgate_core::log::{Head, RunFilter, RunLog, RunSummary, Store};
use lockgate_core::suggest::nearest;
use lockgate_core::{Error, Language, Nodes, Result, Status, Text, text};
use lockgate_store::{SqliteStore, export};
use schemars::JsonSchema;
use serde::Serialize;

use crate::drive::calls::Additions;
use crate::drive::calls::script::Script;
use crate::drive::queue::Queue;
use crate::intake::{Intake, environment};
use crate::store::run_folder::RunFolder;
use crate::store::{Run, TraceLine};

pub const DATABASE: &str = "runs.sqlite";
pub const TOKENS: &str = "tokens.json";
pub const KEPT_TABLES: &str = "kept-tables";
const REMEMBERED_PINS: usize = 8;

/// A store folder. Nothing is created in it until a run starts.
///
/// A run is named by its id, or by any part of it that no other has. What only reads also takes an export's path.
#[derive(Clone)]
pub struct Runs {
    folder: PathBuf,
    /// The folder of the runs' folders.
    pub(crate) places: PathBuf,
    /// Other processes change its runs and do not write their files here, so these may be absent or out of date.
    pub(crate) is_shared: bool,
    store: Arc<OnceLock<Arc<dyn Store>>>,
    pub(crate) nodes: Nodes,
    script: Option<Arc<Script>>,
    pub(crate) additions: Additions,
    pub(crate) queue: Queue,
    takes_whole_ids_only: bool,
    token_file: PathBuf,
    pub(crate) language: Language,
    /// The catalogues of the runs that went on last, by their pins. Checking one takes longer than most runs.
    intakes: Arc<Mutex<IndexMap<Arc<str>, Arc<Intake>>>>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ListedRun {
    #[serde(flatten)]
    pub summary: RunSummary,
    /// It is `running`, but its process has died.
    pub interrupted: bool,
}

impl Runs {
    /// The folder that a store has unless another is named. With PostgreSQL it holds this machine's copies of files.
    pub const DEFAULT_FOLDER: &str = ".lockgate";

    pub(crate) fn open(given: &Path, nodes: Nodes) -> Result<Runs> {
        let refuse = |why: Text| {
            Error::usage(text!(
                "`{}` 不能用作存储：{}。请用 `--store` 给出一个文件夹。",
                "`{}` cannot be a store: {}. Give a folder with `--store`.",
                given.display(),
                why
            ))
        };
        if let Some(url) = given.to_str().filter(|given| given.contains("://")) {
            return Ok(Runs::open(Runs::DEFAULT_FOLDER.as_ref(), nodes)?.in_store(database(url)?));
        } else if given.is_file() {
            return Err(refuse(text!("它是一个文件", "it is a file")));
        }
        let folder = std::path::absolute(given).map_err(|error| refuse(error.to_string().into()))?;
        Ok(Runs {
            places: folder.join("runs"),
            token_file: folder.join(TOKENS),
            folder,
            is_shared: false,
            store: Arc::default(),
            nodes,
            script: None,
            additions: Additions::default(),
            queue: Queue::default(),
            takes_whole_ids_only: false,
            language: Language::default(),
            intakes: Arc::default(),
        })
    }

    /// The same folder of files, for the runs of another store.
    #[doc(hidden)]
    pub fn in_store(self, store: Arc<dyn Store>) -> Runs {
        Runs { store: Arc::new(store.into()), is_shared: true, ..self }
    }

    /// The same store for names that come from the network: none is taken as a path, or as part of an id.
    #[doc(hidden)]
    pub fn by_whole_ids(self) -> Runs {
        Runs { takes_whole_ids_only: true, ..self }
    }

    /// The same store, whose server keeps its tokens in this file and not in the store's folder.
    #[doc(hidden)]
    pub fn with_token_file(self, file: impl Into<PathBuf>) -> Runs {
        Runs { token_file: file.into(), ..self }
    }

    #[doc(hidden)]
    pub fn token_file(&self) -> &Path {
        &self.token_file
    }

    pub(crate) fn has_tokens(&self) -> bool {
        self.token_file.try_exists().unwrap_or(true)
    }

    /// The language of what `verify`, `replay` and `impact` find. The default is English.
    pub fn in_language(self, language: Language) -> Runs {
        Runs { language, ..self }
    }

    /// The language of a stored run.
    pub fn language_of(&self, name: &str) -> Result<Language> {
        Ok(self.log(name)?.job().language)
    }

    /// The table that stored runs go on with, for a program that has node kinds of its own.
    pub fn with_nodes(self, nodes: &Nodes) -> Runs {
        Runs { nodes: nodes.clone(), intakes: Arc::default(), ..self }
    }

    /// The functions that tools with `function:` stand for, in every run, batch and replay of this store.
    pub fn with_functions(mut self, functions: lockgate_agent::Toolbox) -> Runs {
        self.additions.functions = functions;
        self
    }

    /// The same store, as the server at this address has it.
    #[doc(hidden)]
    pub fn served_at(mut self, address: String) -> Runs {
        self.additions.desk = Some(address);
        self
    }

    /// Newest first.
    pub fn list(&self, filter: &RunFilter) -> Result<Vec<ListedRun>> {
        let Some(store) = self.existing()? else { return Ok(Vec::new()) };
        let listed = |summary: RunSummary| {
            // Its driver may have finished since the list was read.
            let interrupted = summary.status == Status::Running
                && !store.is_locked(&summary.run_id)?
                && store.head(&summary.run_id)?.is_some_and(|head| head.summary == summary);
            Ok(ListedRun { summary, interrupted })
        };
        store.runs(filter)?.into_iter().map(listed).collect()
    }

    /// How many runs `filter` finds, whatever its offset and limit.
    pub fn count(&self, filter: &RunFilter) -> Result<usize> {
        self.existing()?.map_or(Ok(0), |store| store.count(filter))
    }

    /// The name that a run was started under. It takes a whole id.
    #[doc(hidden)]
    pub fn asker(&self, run_id: &str) -> Result<Option<String>> {
        self.existing()?.map_or(Ok(None), |store| store.asker(run_id))
    }

    /// The folder of the tables that people keep on a server.
    #[doc(hidden)]
    pub fn kept_tables(&self) -> PathBuf {
        self.folder.join(KEPT_TABLES)
    }

    /// The end of a run's log, which moves whenever anything happens to the run. It takes a whole id.
    #[doc(hidden)]
    pub fn head(&self, run_id: &str) -> Result<Option<Head>> {
        self.existing()?.map_or(Ok(None), |store| store.head(run_id))
    }

    /// Also writes again any of the run's artifacts that is missing.
    pub fn show(&self, name: &str) -> Result<Run> {
        self.view(name, &self.log_or_export(name)?)
    }

    /// Gives a request the tables of an earlier run, and lets its question change one part of that run's.
    pub fn follow_up(&self, name: &str, request: lockgate_core::Request) -> Result<lockgate_core::Request> {
        let log = self.log(name)?;
        self.intake_of(&log)?.follow_up(&log, request)
    }

    pub(crate) fn view(&self, name: &str, log: &RunLog) -> Result<Run> {
        if self.is_export(name) {
            Run::without_files(log)
        } else {
            Run::of_log(log, &self.folder_of(log), self.has_tokens())
        }
    }

    pub(crate) fn is_export(&self, name: &str) -> bool {
        !self.takes_whole_ids_only && Path::new(name).is_file()
    }

    /// The catalogue that a run started with.
    pub(crate) fn intake_of(&self, log: &RunLog) -> Result<Arc<Intake>> {
        let key = log.pin_key();
        let mut known = self.intakes.lock().unwrap_or_else(PoisonError::into_inner);
        let intake = known.shift_remove(&key).map_or_else(|| Intake::of_run(log, &self.nodes).map(Arc::new), Ok)?;
        if known.len() == REMEMBERED_PINS {
            known.shift_remove_index(0);
        }
        known.insert(key, intake.clone());
        Ok(intake)
    }

    /// The usual keys are known even if the run or its catalogue cannot be read.
    pub(crate) fn secrets_of(&self, log: Option<&RunLog>) -> Secrets {
        let intake = log.and_then(|log| self.intake_of(log).ok());
        environment::load(intake.as_ref().map(|intake| &**intake.engine.catalog())).0.secrets().clone()
    }

    /// Every step that the run has taken, in the order that they finished.
    pub fn trace(&self, name: &str) -> Result<Vec<TraceLine>> {
        Ok(self.log_or_export(name)?.trace()?.iter().map(TraceLine::from).collect())
    }

    /// The same store, whose runs take role replies and tool results from a test case.
    pub(crate) fn scripted(self, script: Arc<Script>) -> Runs {
        Runs { script: Some(script), ..self }
    }

    pub(crate) fn script(&self) -> Option<Arc<Script>> {
        self.script.clone()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn place_of(&self, run_id: &str) -> PathBuf {
        self.places.join(run_id)
    }

    pub(crate) fn folder_of(&self, log: &RunLog) -> RunFolder {
        RunFolder::new(log.home(), &self.place_of(log.run_id())).lagging(self.is_shared || self.takes_whole_ids_only)
    }

    pub(crate) fn create(&self) -> Result<Arc<dyn Store>> {
        if let Some(store) = self.store.get() {
            return Ok(store.clone());
        }
        let cannot = |error| {
            Error::Store(text!(
                "无法创建存储 {}：{error}。请用 `--store` 另选一个文件夹。",
                "cannot create the store {}: {error}. Choose another folder with `--store`.",
                self.folder.display()
            ))
        };
        std::fs::create_dir_all(&self.folder).map_err(cannot)?;
        let store = Arc::new(SqliteStore::open(&self.folder.join(DATABASE))?);
        Ok(self.store.get_or_init(|| store).clone())
    }

    pub(crate) fn existing(&self) -> Result<Option<Arc<dyn Store>>> {
        // One that cannot even be looked at is not an empty one.
        (self.is_shared || self.folder.join(DATABASE).try_exists().unwrap_or(true)).then(|| self.create()).transpose()
    }

    pub(crate) fn log(&self, name: &str) -> Result<RunLog> {
        let run_id = self.find(name)?.run_id;
        RunLog::open(self.create()?, &run_id)
    }

    pub(crate) fn log_or_export(&self, name: &str) -> Result<RunLog> {
        if self.is_export(name) { export::read(name.as_ref()) } else { self.log(name) }
    }

    pub(crate) fn find(&self, name: &str) -> Result<RunSummary> {
        if self.is_export(name) {
            return Err(Error::usage(text!(
                "`{name}` 是文件。请先用 `lockgate import FILE` 把导出的运行导入存储，再给出它的编号。",
                "`{name}` is a file. Bring an exported run into the store with `lockgate import FILE`, and then give its id."
            )));
        }
        let place =
            if self.is_shared { text!("存储", "the store") } else { Text::from(self.folder.display().to_string()) };
        let unknown = |help: Text| {
            Error::usage(text!("{} 中没有运行 `{name}`。{}", "there is no run `{name}` in {}. {}", place, help))
        };
        let store = self.existing()?.ok_or_else(|| {
            unknown(text!(
                "那里还没有保存过运行；`--store` 写对了吗？",
                "No run has been stored there; is `--store` right?"
            ))
        })?;
        if let Some(head) = store.head(name)? {
            return Ok(head.summary);
        } else if self.takes_whole_ids_only {
            return Err(Error::usage(text!("没有运行 `{name}`。", "there is no run `{name}`.")));
        }
        let mut filter = RunFilter::default();
        (filter.id_part, filter.limit) = (name.to_owned(), Some(2));
        match &store.runs(&filter)?[..] {
            [only] if !name.is_empty() => Ok(only.clone()),
            [first, second] => Err(Error::usage(text!(
                "`{name}` 同时符合 {} 和 {}。请给出更长的编号。",
                "`{name}` fits both {} and {}. Give more of the id.",
                first.run_id,
                second.run_id
            ))),
            _ => {
                (filter.id_part, filter.limit) = (String::new(), Some(1000));
                let recent = store.runs(&filter)?;
                let likely = nearest(name, recent.iter().map(|run| run.run_id.as_str()));
                Err(unknown(match likely {
                    Some(likely) => text!("是不是想写 `{likely}`？", "Did you mean `{likely}`?"),
                    None => text!("`lockgate runs` 可以列出所有运行。", "`lockgate runs` lists them."),
                }))
            }
        }
    }
}

fn database(url: &str) -> Result<Arc<dyn Store>> {
    let why = match lockgate_store::is_postgres(url) {
        #[cfg(feature = "postgres")]
        true => return Ok(Arc::new(lockgate_store::PostgresStore::open(url, lockgate_store::Writer::Alone)?)),
        #[cfg(not(feature = "postgres"))]
        true => text!(
            "这个版本没有编入 PostgreSQL。请加上 `--features cluster` 重新安装",
            "this build has no PostgreSQL. Install it with `--features cluster`"
        ),
        false => text!(
            "它不是数据库的 URL。请用 `--store` 给出文件夹或 postgres:// URL",
            "it is a URL of no database. Give a folder or a postgres:// URL with `--store`"
        ),
    };
    Err(Error::usage(text!(
        "`{}` 不能用作存储：{}。",
        "`{}` cannot be a store: {}.",
        lockgate_store::without_password(url),
        why
    )))
}
