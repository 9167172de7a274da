//! Whether a run's records, blobs and files are as they were written.

use std::path::PathBuf;

use lockgate_core::log::RunLog;
use lockgate_core::{Error, Result, Status, Text, text};
use serde::Serialize;

use crate::drive::Runs;
use crate::store::disk::{files_under, holds};
use crate::store::run_folder::{DRAFT, RELEASED, RunFolder, input_name};

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Verification {
    pub run_id: String,
    pub intact: bool,
    pub problems: Vec<String>,
    /// How many of each were checked.
    pub records: usize,
    pub blobs: usize,
    pub files: usize,
    /// The hash of the last record, which covers all before it.
    pub head: Option<String>,
}

impl Runs {
    /// `known_head` is a hash that the run had at some time, and that was kept where the store's owner cannot reach.
    pub fn verify(&self, name: &str, known_head: Option<&str>) -> Result<Verification> {
        let mut found = Verification { run_id: name.to_owned(), ..Verification::default() };
        let mut problems = Vec::new();
        match self.examine(name, known_head, &mut found, &mut problems) {
            Err(Error::Damaged(what)) => problems.push(what),
            examined => examined?,
        }
        found.problems = problems.into_iter().map(|problem| problem.into_language(self.language)).collect();
        Ok(Verification { intact: found.problems.is_empty(), ..found })
    }

    fn examine(
        &self,
        name: &str,
        known_head: Option<&str>,
        found: &mut Verification,
        problems: &mut Vec<Text>,
    ) -> Result<()> {
        let log = self.log_or_export(name)?;
        found.run_id = log.run_id().to_owned();
        let contents = log.contents()?;
        (found.records, found.blobs) = (contents.links.len(), contents.blobs.len());
        found.head = contents.links.last().map(|link| link.hex());
        if let Some(known) =
            known_head.filter(|known| !contents.links.iter().any(|link| link.hex().eq_ignore_ascii_case(known)))
        {
            problems.push(text!(
                "没有哪条记录的哈希是 {known}：日志已被改写或截短",
                "no record has the hash {known}: the log has been rewritten or cut short"
            ));
        }
        if self.is_export(name) { Ok(()) } else { examine_files(&log, &self.folder_of(&log), found, problems) }
    }
}

fn examine_files(log: &RunLog, folder: &RunFolder, found: &mut Verification, problems: &mut Vec<Text>) -> Result<()> {
    let board = log.blackboard();
    let job = log.job();
    let is_released = board.status() == Status::Succeeded;
    let released =
        if is_released && !folder.awaits_demand(log) { folder.artifacts(&board, RELEASED)? } else { Vec::new() };
    // The drafts of a released run, and the copies of inputs, may be cleared away. They may not be changed.
    let drafts = folder.artifacts(&board, DRAFT)?.into_iter().map(|file| (file, !is_released));
    let inputs = job.files.values().map(|file| Ok(((folder.path(input_name(file))?, &file.content), false)));
    let inputs = inputs.collect::<Result<Vec<_>>>()?;
    for ((path, blob), is_needed) in released.iter().cloned().map(|file| (file, true)).chain(drafts).chain(inputs) {
        match holds(&path, blob) {
            Ok(true) => {}
            Ok(false) if folder.lags_at(&path, Some(log))? => continue,
            Ok(false) => {
                problems.push(text!("{} 在写入后被改动过", "{} has been altered since it was written", path.display()))
            }
            Err(_) if (!is_needed || folder.may_lag) && !path.exists() => continue,
            Err(error) => problems.push(text!(
                "无法读取 {}（{error}）；`lockgate show {}` 会重新写出它",
                "{} cannot be read ({error}); `lockgate show {}` writes it again",
                path.display(),
                log.run_id()
            )),
        }
        found.files += 1;
    }
    let known: std::collections::HashSet<&PathBuf> = released.iter().map(|(path, _)| path).collect();
    for stray in files_under(&folder.path(RELEASED)?).into_iter().filter(|path| !known.contains(path)) {
        problems.push(text!(
            "{} 在已发布的文件中，但不是这次运行发布的",
            "{} is among the released files, and the run did not release it",
            stray.display()
        ));
    }
    Ok(())
}
