//! A run's files on disk. The log holds their bytes; these are copies for people and tools.

use std::collections::HashSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use lockgate_core::blackboard::Blackboard;
use lockgate_core::data::DataFile;
use lockgate_core::job::Job;
use lockgate_core::log::{Blob, RunLog};
use lockgate_core::trace::{Draft, DraftFile};
use lockgate_core::{Error, Result, Status, Value, text};

use crate::store::disk::{holds, is_in_use, put, remove_all, unwritable};

pub const DRAFT: &str = "draft";
pub const RELEASED: &str = "released";
/// Copies for tools, of drafts that a person has approved before the run has ended.
const APPROVED: &str = "approved";

/// The folder of one run.
pub struct RunFolder {
    /// Where it was when the run started. The blackboard keeps to this, so that moving a store changes no key.
    home: PathBuf,
    place: PathBuf,
    /// The run may have gone on elsewhere since its files were written here.
    pub may_lag: bool,
}

impl RunFolder {
    pub fn new(home: &Path, place: &Path) -> RunFolder {
        RunFolder { home: home.to_owned(), place: place.to_owned(), may_lag: false }
    }

    pub fn lagging(self, may_lag: bool) -> RunFolder {
        RunFolder { may_lag, ..self }
    }

    /// Whether the run's released files are in the store alone, as it was begun to have them.
    pub fn awaits_demand(&self, log: &RunLog) -> bool {
        log.has_files_on_demand() && log.summary().status == Status::Succeeded && !self.place.join(RELEASED).exists()
    }

    /// Whether the file is only a draft of an earlier revision, which nobody has altered.
    pub fn lags_at(&self, path: &Path, log: Option<&RunLog>) -> Result<bool> {
        let (Some(log), Ok(bytes)) = (log.filter(|_| self.may_lag), fs::read(path)) else { return Ok(false) };
        let found = Blob::new(bytes);
        let trace = log.trace()?;
        let mut drafts = trace.iter().flat_map(|entry| &entry.details().draft).flat_map(|draft| &draft.files);
        Ok(drafts.any(|file| file.marked == found && self.place.join(DRAFT).join(&file.name) == path))
    }

    /// Where a file of the run lies now. Names come from the log, which may be somebody else's export.
    pub fn path(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let name = name.as_ref();
        match name.components().all(|part| matches!(part, Component::Normal(_))) {
            true => Ok(self.place.join(name)),
            false => Err(Error::Damaged(text!(
                "运行中提到了它的文件夹之外的文件 `{}`",
                "the run names a file outside its folder, `{}`",
                name.display()
            ))),
        }
    }

    /// The path that a step writes for its draft.
    pub fn on_blackboard(&self, name: &str) -> String {
        self.home.join(DRAFT).join(name).to_string_lossy().into_owned()
    }

    /// The path that a step writes for a download, and where that lies now. Both change with the content.
    pub fn of_download(&self, file: &DataFile) -> Result<(String, PathBuf)> {
        let name = Path::new("downloads").join(by_content(file));
        Ok((self.home.join(&name).to_string_lossy().into_owned(), self.path(name)?))
    }

    /// Where an artifact stands for a run in this status.
    pub fn current(&self, name: &str, status: Status) -> PathBuf {
        let stage = if status == Status::Succeeded { RELEASED } else { DRAFT };
        // A name has slashes on every system.
        self.place.join(stage).join(name).components().collect()
    }

    /// The value with the run's paths as they are today.
    pub fn with_true_paths(&self, value: &Value) -> Value {
        let moved =
            |text: &str| Some(self.place.join(Path::new(text).strip_prefix(&self.home).ok()?).to_str()?.to_owned());
        if self.home == self.place { value.clone() } else { with_texts(value, &moved) }
    }

    pub fn write_draft(&self, draft: &Draft, log: Option<&RunLog>) -> Result<()> {
        draft.files.iter().try_for_each(|file| put(&self.path(Path::new(DRAFT).join(&file.name))?, &file.marked, log))
    }

    /// Writes an approved file, and gives its path.
    pub fn write_approved(&self, name: &str, content: &Blob) -> Result<String> {
        put(&self.path(Path::new(APPROVED).join(name))?, content, None)?;
        Ok(self.home.join(APPROVED).join(name).to_string_lossy().into_owned())
    }

    pub fn write_inputs(&self, job: &Job) -> Result<()> {
        job.files.values().try_for_each(|file| put(&self.path(input_name(file))?, &file.content, None))
    }

    /// Each artifact that the run has in `DRAFT` or `RELEASED`, with what it must hold.
    pub fn artifacts<'a>(&self, board: &'a Blackboard, stage: &str) -> Result<Vec<(PathBuf, &'a Blob)>> {
        // A step that was repeated may have drafted the same file more than once.
        let mut seen = HashSet::new();
        let latest = board.drafts.iter().rev().flat_map(|draft| &draft.files).filter(|file| seen.insert(&file.name));
        let content = |file: &'a DraftFile| if stage == RELEASED { &file.unmarked } else { &file.marked };
        latest.map(|file| Ok((self.path(Path::new(stage).join(&file.name))?, content(file)))).collect()
    }

    /// Puts in place any artifact that the run should have and lacks, and gives those that somebody has altered.
    /// For a run that has succeeded, this is the release.
    pub fn restore(&self, board: &Blackboard, log: Option<&RunLog>) -> Result<Vec<PathBuf>> {
        let mut altered = Vec::new();
        for (path, blob) in self.artifacts(board, if board.status() == Status::Succeeded { RELEASED } else { DRAFT })? {
            match holds(&path, blob) {
                Ok(true) => {}
                Ok(false) if !self.lags_at(&path, log)? => altered.push(path),
                _ => put(&path, blob, log)?,
            }
        }
        Ok(altered)
    }

    /// Refuses if a draft is not what was rendered: an approval must be of what the reviewer read.
    pub fn verify_drafts(&self, board: &Blackboard, log: &RunLog) -> Result<()> {
        let run_id = log.run_id();
        for (path, blob) in self.artifacts(board, DRAFT)?.into_iter().filter(|(path, _)| self.may_lag && !path.exists())
        {
            put(&path, blob, Some(log))?;
        }
        for (path, blob) in self.artifacts(board, DRAFT)? {
            let shown = path.display();
            let restore =
                text!("`lockgate show {run_id}` 会重新写出原稿", "`lockgate show {run_id}` writes the original again");
            match holds(&path, blob) {
                Ok(true) => {}
                Ok(false) if self.lags_at(&path, Some(log))? => {
                    return Err(Error::usage(text!(
                        "草稿 {shown} 属于较早的版本。`lockgate show {run_id}` 会写出最新的草稿；请读过之后再作决定。",
                        "the draft {shown} is that of an earlier revision. `lockgate show {run_id}` writes the latest; read that, and then decide."
                    )));
                }
                Ok(false) => {
                    return Err(Error::usage(text!(
                        "草稿 {shown} 在写入后被改动过，因此不能批准。请把它移走；{}。如要修改角色的文字，请用 `lockgate review {run_id} revise`。",
                        "the draft {shown} has been altered since it was written, so it cannot be approved. Move it away; {}. To change a role's words, use `lockgate review {run_id} revise`.",
                        restore
                    )));
                }
                Err(error) => {
                    return Err(Error::usage(text!(
                        "无法读取草稿 {shown}（{error}），因此不能批准。{}。",
                        "the draft {shown} cannot be read ({error}), so it cannot be approved. {}.",
                        restore
                    )));
                }
            }
        }
        Ok(())
    }

    /// Removes a board's artifacts from one stage, all or none. Any that somebody has altered is kept, and its new path given.
    pub fn clear(&self, board: &Blackboard, stage: &str) -> Result<Vec<PathBuf>> {
        let (mut kept, mut present) = (Vec::new(), Vec::new());
        for (path, blob) in self.artifacts(board, stage)? {
            let found = match fs::read(&path) {
                Ok(bytes) => DataFile::new(&path.to_string_lossy(), bytes),
                Err(error) if is_in_use(&error) => return Err(unwritable(&path, &error)),
                Err(_) => continue,
            };
            if found.content != *blob {
                let aside = self.path(Path::new("altered").join(by_content(&found)))?;
                put(&aside, &found.content, None)?;
                kept.push(aside);
            }
            present.push((path, found.content));
        }
        remove_all(&present).map(|()| kept)
    }
}

/// The place in a run's folder of an input's copy. It changes with the content, and so do the keys of its readers.
pub fn input_name(file: &DataFile) -> PathBuf {
    Path::new("inputs").join(by_content(file))
}

fn by_content(file: &DataFile) -> PathBuf {
    let short: String = file.content.hash().chars().take(16).collect();
    Path::new(&short).join(Path::new(&file.name).file_name().unwrap_or("file".as_ref()))
}

/// The value with each text in it that `change` has another for replaced.
pub fn with_texts(value: &Value, change: &dyn Fn(&str) -> Option<String>) -> Value {
    if let Some(items) = value.items() {
        items.iter().map(|item| with_texts(item, change)).collect()
    } else if let Some(fields) = value.fields() {
        fields.iter().map(|(name, field)| (name, with_texts(field, change))).collect()
    } else {
        value.as_str().and_then(change).map_or_else(|| value.clone(), Value::from)
    }
}
