//! The file that a batch leaves until it has reached its end. The ids of its runs follow from its own.

use std::fs;
use std::path::PathBuf;

use lockgate_core::{Blob, Error, Lock, Result};
use serde::{Deserialize, Serialize};

use crate::disk::{unwritable, write_whole};
use crate::{Runs, run_id};

pub struct Marker {
    pub id: String,
    /// An earlier attempt left it.
    pub is_continued: bool,
    held: Held,
    path: PathBuf,
    _locks: Vec<Lock>,
}

#[derive(Default, Serialize, Deserialize)]
struct Held {
    /// A hash of each name that the batch is known by.
    keys: Vec<String>,
    run_ids: Vec<String>,
}

fn unfinished(runs: &Runs) -> impl Iterator<Item = (PathBuf, Held)> {
    let paths = fs::read_dir(runs.folder().join("batches")).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter_map(|path| Some((path.clone(), serde_json::from_slice(&fs::read(&path).ok()?).ok()?)))
}

/// The runs whose absence would make an unfinished batch do them again.
pub fn runs_of_unfinished_batches(runs: &Runs) -> impl Iterator<Item = String> {
    unfinished(runs).flat_map(|(_, held)| held.run_ids)
}

impl Marker {
    /// That of the unfinished batch which has any of these names, or else a new one.
    pub fn take(runs: &Runs, names: &[&str], afresh: bool) -> Result<Marker> {
        let keys: Vec<String> =
            names.iter().map(|name| format!("batch-{}", &Blob::new(name.as_bytes()).hash()[..32])).collect();
        let busy = || Error::usage("another process is running this batch. Wait for it, or stop it first.");
        let _locks = keys.iter().map(|key| runs.create()?.lock(key)?.ok_or_else(busy)).collect::<Result<_>>()?;
        let mut earlier = unfinished(runs).find(|(_, held)| held.keys.iter().any(|key| keys.contains(key)));
        if let Some((path, _)) = earlier.take_if(|_| afresh) {
            fs::remove_file(&path).map_err(|error| unwritable(&path, &error))?;
        }
        let is_continued = earlier.is_some();
        let path = earlier.map_or_else(|| runs.folder().join("batches").join(run_id::random()), |(path, _)| path);
        let id = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Marker { id, is_continued, held: Held { keys, run_ids: Vec::new() }, path, _locks })
    }

    pub fn write(&mut self, run_ids: Vec<String>) -> Result<()> {
        self.held.run_ids = run_ids;
        write_whole(&self.path, true, |file| std::io::Write::write_all(file, &serde_json::to_vec(&self.held)?))
    }

    pub fn remove(&self) -> Result<()> {
        fs::remove_file(&self.path).map_err(|error| unwritable(&self.path, &error))
    }
}
