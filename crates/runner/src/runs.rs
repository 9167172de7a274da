//! Where runs are kept: one SQLite file, and a folder of artifacts for each run.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lockgate_core::{Context, Error, Result, RunLog, RunSummary, Store, nearest};
use lockgate_store::SqliteStore;

use crate::files::RunFolder;
use crate::script::Script;
use crate::{Run, TraceLine};

const DATABASE: &str = "runs.sqlite";

/// A store folder. Nothing is created in it until a run starts.
#[derive(Clone)]
pub struct Runs {
    folder: PathBuf,
    script: Option<Arc<Script>>,
}

impl Runs {
    pub fn at(folder: impl AsRef<Path>) -> Result<Runs> {
        let given = folder.as_ref();
        let refuse = |why: &str| {
            Error::usage(format!("`{}` cannot be a store: {why}. Give a folder with `--store`.", given.display()))
        };
        if given.to_string_lossy().contains("://") {
            return Err(refuse("it is a URL"));
        } else if given.is_file() {
            return Err(refuse("it is a file"));
        }
        Ok(Runs { script: None, folder: std::path::absolute(given).map_err(|error| refuse(&error.to_string()))? })
    }

    /// The latest runs, newest first.
    pub fn list(&self, limit: usize) -> Result<Vec<RunSummary>> {
        self.existing()?.map_or(Ok(Vec::new()), |store| store.runs("", limit))
    }

    /// The run that `id` names, in whole or by any part that no other id has.
    pub fn show(&self, id: &str) -> Result<Run> {
        self.view(&self.log(id)?)
    }

    /// Every step that the run has taken, in the order that they finished.
    pub fn trace(&self, id: &str) -> Result<Vec<TraceLine>> {
        Ok(self.log(id)?.trace()?.iter().map(TraceLine::from).collect())
    }

    pub(crate) fn view(&self, log: &RunLog) -> Result<Run> {
        let (board, folder) = (log.blackboard(), self.folder_of(log.run_id()));
        folder.restore(&board, Some(log))?;
        Ok(Run::new(log.run_id(), log.started_at(), log.job(), board, &folder))
    }

    /// The same store, whose runs take role replies and tool results from a test case.
    pub(crate) fn scripted(self, script: Arc<Script>) -> Runs {
        Runs { script: Some(script), ..self }
    }

    /// Connects a run to its log and its folder.
    pub(crate) fn connect<'a>(&self, context: Context<'a>, log: &'a RunLog) -> Context<'a> {
        let context = context.log(log).service(Arc::new(self.folder_of(log.run_id())));
        self.script.clone().into_iter().fold(context, Context::service)
    }

    pub(crate) fn folder_of(&self, run_id: &str) -> RunFolder {
        RunFolder(self.folder.join("runs").join(run_id))
    }

    pub(crate) fn create(&self) -> Result<Arc<dyn Store>> {
        let cannot = |error| {
            Error::Store(format!(
                "cannot create the store {}: {error}. Choose another folder with `--store`.",
                self.folder.display()
            ))
        };
        std::fs::create_dir_all(&self.folder).map_err(cannot)?;
        Ok(Arc::new(SqliteStore::open(&self.folder.join(DATABASE))?))
    }

    fn existing(&self) -> Result<Option<Arc<dyn Store>>> {
        self.folder.join(DATABASE).exists().then(|| self.create()).transpose()
    }

    pub(crate) fn log(&self, id: &str) -> Result<RunLog> {
        let unknown = |help: &str| Error::usage(format!("there is no run `{id}` in {}. {help}", self.folder.display()));
        let store = self.existing()?.ok_or_else(|| unknown("No run has been stored there; is `--store` right?"))?;
        match &store.runs(id, 2)?[..] {
            [only] if !id.is_empty() => RunLog::open(store, &only.run_id),
            [first, second] => Err(Error::usage(format!(
                "`{id}` fits both {} and {}. Give more of the id.",
                first.run_id, second.run_id
            ))),
            _ => {
                let recent = store.runs("", 1000)?;
                let likely = nearest(id, recent.iter().map(|run| run.run_id.as_str()));
                Err(unknown(
                    &likely.map_or("`lockgate runs` lists them.".into(), |likely| format!("Did you mean `{likely}`?")),
                ))
            }
        }
    }
}
