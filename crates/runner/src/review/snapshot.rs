//! All that a page shows of one run, as it stood at one moment.

use std::path::Path;
use std::sync::Arc;

use lockgate_core::data::{Data, DataFile};
use lockgate_core::job::Job;
use lockgate_core::log::{Blob, RunLog};
use lockgate_core::trace::Draft;
use lockgate_core::{Engine, Request, Result, Status};

use crate::drive::Runs;
use crate::intake::prompts::Loaded;
use crate::store::run_folder::{DRAFT, input_name};
use crate::store::{Run, TraceLine};

pub struct Snapshot {
    pub run: Run,
    runs: Runs,
    log: RunLog,
}

impl Runs {
    pub fn snapshot(&self, name: &str) -> Result<Snapshot> {
        let log = self.log_or_export(name)?;
        Ok(Snapshot { run: self.view(name, &log)?, runs: self.clone(), log })
    }
}

impl Snapshot {
    pub fn trace(&self) -> Result<Vec<TraceLine>> {
        Ok(self.log.trace()?.iter().map(TraceLine::from).collect())
    }

    /// That of the latest revision. Its files are without their bytes.
    pub fn job(&self) -> Job {
        self.log.job()
    }

    /// The catalogue that the run started with.
    pub fn engine(&self) -> Result<Engine> {
        self.runs.intake_of(&self.log).map(|intake| intake.engine.clone())
    }

    /// The tables, with their bytes and settings, that the run would read if it were resumed with `changes`.
    pub fn data_after(&self, changes: Request) -> Result<Data> {
        self.runs.intake_of(&self.log)?.data_after(&self.log, changes)
    }

    /// Its panel, if it has one.
    #[doc(hidden)]
    pub fn loaded(&self) -> Result<Option<Loaded>> {
        let work = self.runs.intake_of(&self.log)?.take_up(&self.log)?;
        Ok(Loaded::of(work.tables, work.engine.catalog()))
    }

    /// One of the files of its [`Snapshot::job`], with its bytes.
    pub fn with_bytes(&self, file: &DataFile) -> Result<DataFile> {
        let mut file = file.clone();
        file.content = self.log.load(&file.content)?;
        Ok(file)
    }

    /// Its artifacts, in the order of its steps.
    pub fn drafts(&self) -> Vec<Draft> {
        self.log.blackboard().drafts
    }

    /// How many records its log has. That grows whenever anything happens to the run.
    #[doc(hidden)]
    pub fn records(&self) -> u64 {
        self.log.records()
    }

    /// Whether a role's words can be sent back now.
    pub fn takes_revisions(&self) -> bool {
        self.log.blackboard().takes_revisions()
    }

    /// The steps whose words those are.
    pub fn revisable(&self) -> Result<Vec<TraceLine>> {
        Ok(super::words::revisable(&self.log.trace()?).into_values().map(TraceLine::from).collect())
    }

    /// The name by which [`Snapshot::artifact`] gives the run's file at this path.
    pub fn name_of_file(&self, path: &str) -> Option<String> {
        let inside = Path::new(path).strip_prefix(self.runs.place_of(&self.run.run_id)).ok()?;
        let name = slashed(inside.strip_prefix(DRAFT).unwrap_or(inside));
        (self.run.artifacts.contains(&name) || self.input(&name).is_some()).then_some(name)
    }

    fn input(&self, name: &str) -> Option<Blob> {
        self.job().files.into_values().find(|file| slashed(&input_name(file)) == name).map(|file| file.content)
    }

    /// One of [`Run::artifacts`], or a file that the run was given, from the log and never from a disk. An artifact is
    /// the draft until the run has succeeded.
    pub fn artifact(&self, name: &str) -> Result<Option<Arc<[u8]>>> {
        if let Some(content) = self.input(name) {
            return Ok(self.log.load(&content)?.bytes().cloned());
        }
        let drafts = self.log.blackboard().drafts;
        let Some(file) = drafts.iter().flat_map(|draft| &draft.files).rfind(|file| file.name == name) else {
            return Ok(None);
        };
        let blob = if self.run.status == Status::Succeeded { &file.unmarked } else { &file.marked };
        Ok(self.log.load(blob)?.bytes().cloned())
    }
}

fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
