//! Removing runs, and the blobs that no run uses any more.

use std::collections::HashSet;

use lockgate_core::{Result, RunFilter, RunSummary};
use serde::Serialize;

use crate::Runs;
use crate::batch_marker::runs_of_unfinished_batches;
use crate::disk::unwritable;

/// Few enough that other processes never wait long for the store.
const RUNS_IN_COMMIT: usize = 2000;

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Pruned {
    pub runs: Vec<String>,
    /// Runs that a process was driving or an unfinished batch needs, and that are still there.
    pub kept: Vec<String>,
    pub blobs: u64,
    /// Of the records and blobs. The runs' folders are not counted.
    pub bytes: u64,
}

impl Runs {
    /// Removes the runs that are named and those that `filter` finds, with their folders. A rehearsal only counts.
    pub fn prune(&self, names: &[String], filter: Option<&RunFilter>, is_rehearsal: bool) -> Result<Pruned> {
        let mut chosen: Vec<RunSummary> = names.iter().map(|name| self.find(name)).collect::<Result<_>>()?;
        let (Some(store), mut pruned) = (self.existing()?, Pruned::default()) else { return Ok(Pruned::default()) };
        let needed: HashSet<String> = runs_of_unfinished_batches(self).collect();
        let found = filter.map(|filter| store.runs(filter)).transpose()?.unwrap_or_default();
        let (in_batches, found): (Vec<_>, Vec<_>) = found.into_iter().partition(|run| needed.contains(&run.run_id));
        chosen.extend(found);
        let size = if is_rehearsal { usize::MAX } else { RUNS_IN_COMMIT };
        for some in chosen.chunks(size).chain(chosen.is_empty().then_some(&[][..])) {
            let removed = store.remove(some, is_rehearsal)?;
            // An id that is no plain name has no folder: see `RunLog::open`.
            let has_folder = |id: &&String| !is_rehearsal && !id.is_empty() && !id.contains(['/', '\\', '.']);
            for folder in
                removed.run_ids.iter().filter(has_folder).map(|id| self.place_of(id)).filter(|folder| folder.exists())
            {
                std::fs::remove_dir_all(&folder).map_err(|error| unwritable(&folder, &error))?;
            }
            (pruned.blobs, pruned.bytes) = (pruned.blobs + removed.blobs, pruned.bytes + removed.bytes);
            pruned.runs.extend(removed.run_ids);
        }
        let gone: HashSet<&String> = pruned.runs.iter().collect();
        pruned.kept =
            chosen.into_iter().chain(in_batches).map(|run| run.run_id).filter(|id| !gone.contains(id)).collect();
        Ok(pruned)
    }
}
