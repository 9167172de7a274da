//! Removing runs, and the blobs that no run uses any more.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use lockgate_core::log::{Removed, RunFilter, RunSummary, Store};
use lockgate_core::{Error, Result, Status};
use lockgate_store::Reserve;
use serde::Serialize;

use crate::drive::DATABASE;
use crate::drive::Runs;
use crate::drive::batch::marker;
use crate::drive::triggers::SCHEDULE;
use crate::store::disk::unwritable;
use crate::store::run_folder::RELEASED;
use crate::store::run_id;

/// Few enough that other processes never wait long for the store.
const RUNS_IN_COMMIT: usize = 2000;

#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Pruned {
    pub runs: Vec<String>,
    /// Runs that are still there: a process was driving them, an unfinished batch or a schedule needs them, or the store has the
    /// only copy of what they released and the disk no room for another.
    pub kept: Vec<String>,
    /// The folders of released files that outlive their runs.
    pub released: Vec<PathBuf>,
    pub blobs: u64,
    /// Of the records and blobs. The runs' folders are not counted.
    pub bytes: u64,
    /// The store's file could not be written anew, so scraps of the runs may be left in it until the next prune.
    pub may_have_scraps: bool,
}

impl Runs {
    /// Removes the runs that are named and those that `filter` finds, with all of their files but those that they
    /// released. A rehearsal only counts.
    pub fn prune(&self, names: &[String], filter: Option<&RunFilter>, is_rehearsal: bool) -> Result<Pruned> {
        self.prune_sparing(Some(RELEASED), names, filter, is_rehearsal)
    }

    /// The same, and their released files go too.
    pub fn prune_with_released(
        &self,
        names: &[String],
        filter: Option<&RunFilter>,
        is_rehearsal: bool,
    ) -> Result<Pruned> {
        self.prune_sparing(None, names, filter, is_rehearsal)
    }

    fn prune_sparing(
        &self,
        spared: Option<&str>,
        names: &[String],
        filter: Option<&RunFilter>,
        is_rehearsal: bool,
    ) -> Result<Pruned> {
        let _room = Reserve::release(&self.folder().join(DATABASE));
        let mut chosen: Vec<RunSummary> = names.iter().map(|name| self.find(name)).collect::<Result<_>>()?;
        let (Some(store), mut pruned) = (self.existing()?, Pruned::default()) else { return Ok(Pruned::default()) };
        let found = filter.map(|filter| store.runs(filter)).transpose()?.unwrap_or_default();
        let mut needed = marker::runs_of_unfinished_batches(self)?;
        needed.extend(latest_of_schedules(&*store, &found)?);
        let (still_needed, found): (Vec<_>, Vec<_>) = found.into_iter().partition(|run| needed.contains(&run.run_id));
        chosen.extend(found);
        let size = if is_rehearsal { usize::MAX } else { RUNS_IN_COMMIT };
        for some in chosen.chunks(size).chain(chosen.is_empty().then_some(&[][..])) {
            let removed = if is_rehearsal { store.remove(some, true)? } else { self.remove(&*store, some, spared)? };
            (pruned.blobs, pruned.bytes) = (pruned.blobs + removed.blobs, pruned.bytes + removed.bytes);
            pruned.runs.extend(removed.run_ids);
        }
        let gone: HashSet<&String> = pruned.runs.iter().collect();
        if !is_rehearsal {
            marker::forget_pruned_batches(self, &gone)?;
            pruned.may_have_scraps = !store.wipe()?;
        }
        let outliving = pruned.runs.iter().filter_map(|id| Some(self.own_place(id)?.join(spared?)));
        pruned.released = outliving.filter(|folder| folder.exists()).collect();
        pruned.kept =
            chosen.into_iter().chain(still_needed).map(|run| run.run_id).filter(|id| !gone.contains(id)).collect();
        Ok(pruned)
    }

    fn remove(&self, store: &dyn Store, runs: &[RunSummary], spared: Option<&str>) -> Result<Removed> {
        let removed = store.remove(&self.ready_to_go(store, runs, spared)?, false);
        // Even if that was cut short, no later prune would know of the runs that have gone.
        for run in runs.iter().filter(|run| self.place_of(&run.run_id).exists()) {
            if store.head(&run.run_id)?.is_none() {
                self.clear_place(&run.run_id, spared)?;
            }
        }
        removed
    }

    /// Those of `runs` that the store can lose without a spared file being lost.
    fn ready_to_go(&self, store: &dyn Store, runs: &[RunSummary], spared: Option<&str>) -> Result<Vec<RunSummary>> {
        // Nothing needs the files of a run that has ended for good, and on a full disk the store needs their room.
        for run in runs.iter().filter(|run| run.status.is_final()) {
            if self.place_of(&run.run_id).exists() && !store.is_locked(&run.run_id)? {
                self.clear_place(&run.run_id, spared)?;
            }
        }
        // Released files may never have been written on this machine.
        let write_out = |run: &RunSummary| {
            let log = self.log(&run.run_id)?;
            self.folder_of(&log).restore(&log.blackboard(), Some(&log))
        };
        let is_ready = |run: &&RunSummary| {
            spared.is_none() || run.status != Status::Succeeded || !matches!(write_out(run), Err(Error::Store(_)))
        };
        Ok(runs.iter().filter(is_ready).cloned().collect())
    }

    /// An id that is no plain name has no folder: see `RunLog::open`.
    fn own_place(&self, run_id: &str) -> Option<PathBuf> {
        (!run_id.is_empty() && !run_id.contains(['/', '\\', '.'])).then(|| self.place_of(run_id))
    }

    fn clear_place(&self, run_id: &str, spared: Option<&str>) -> Result<()> {
        let Some(place) = self.own_place(run_id).filter(|place| place.exists()) else { return Ok(()) };
        let clear = || {
            let Some(spared) = spared.filter(|name| place.join(name).exists()) else {
                return fs::remove_dir_all(&place);
            };
            fs::read_dir(&place)?.try_for_each(|entry| match entry? {
                entry if entry.file_name() == spared => Ok(()),
                entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path()),
                entry => fs::remove_file(entry.path()),
            })
        };
        clear().map_err(|error| unwritable(&place, &error))
    }

    /// Makes way for a new run with the id of a pruned one, whose released files would pass for its own.
    pub(crate) fn move_pruned_aside(&self, run_id: &str) -> Result<()> {
        let Some(place) = self.own_place(run_id).filter(|place| place.join(RELEASED).exists()) else { return Ok(()) };
        if self.head(run_id)?.is_some() {
            return Ok(());
        }
        let aside = place.with_extension(format!("pruned-{}", run_id::random()));
        fs::rename(&place, &aside).map_err(|error| unwritable(&aside, &error))
    }
}

/// The latest run of each schedule that has a run which is not `going`. Without it, a server would take its time for
/// one that was missed, and run it again.
fn latest_of_schedules(store: &dyn Store, going: &[RunSummary]) -> Result<Vec<String>> {
    let ids: HashSet<&String> = going.iter().map(|run| &run.run_id).collect();
    let workflows: HashSet<&String> = going.iter().map(|run| &run.workflow_id).collect();
    let mut latest = Vec::new();
    for workflow_id in workflows {
        let mut filter = RunFilter::default();
        (filter.workflow_id, filter.submitted_by) = (Some(workflow_id.clone()), Some(SCHEDULE.to_owned()));
        let scheduled = store.runs(&filter)?;
        if scheduled.iter().any(|run| !ids.contains(&run.run_id)) {
            latest.push(scheduled[0].run_id.clone());
        }
    }
    Ok(latest)
}
