//! A run's artifacts on disk. The log holds their bytes; these are copies for people.

use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use lockgate_core::{Blackboard, Blob, DraftFile, Error, Result, RunLog, Status};

/// The folder of one run.
pub struct RunFolder(pub PathBuf);

impl RunFolder {
    pub fn draft(&self, name: &str) -> PathBuf {
        self.0.join("draft").join(name)
    }

    /// Where a file stands for a run in this status.
    pub fn current(&self, name: &str, status: Status) -> PathBuf {
        if status == Status::Succeeded { self.0.join("released").join(name) } else { self.draft(name) }
    }

    /// Puts in place any file that the run should have and lacks. For a run that has succeeded, this is the release.
    pub fn restore(&self, board: &Blackboard, log: Option<&RunLog>) -> Result<()> {
        let status = board.status();
        for file in latest_files(board) {
            let path = self.current(&file.name, status);
            if !path.exists() {
                write_whole(
                    &path,
                    &bytes(if status == Status::Succeeded { &file.unmarked } else { &file.marked }, log)?,
                )?;
            }
        }
        Ok(())
    }

    /// Refuses if a draft is not what was rendered: an approval must be of what the reviewer read.
    pub fn verify_drafts(&self, board: &Blackboard, run_id: &str) -> Result<()> {
        for file in latest_files(board) {
            let path = self.draft(&file.name);
            let (shown, restore) = (path.display(), format!("`lockgate show {run_id}` writes the original again"));
            match fs::read(&path) {
                Ok(found) if Blob::new(&found[..]) == file.marked => {}
                Ok(_) => {
                    return Err(Error::usage(format!(
                        "the draft {shown} has been altered since it was written, so it cannot be approved. Move it away; {restore}."
                    )));
                }
                Err(error) => {
                    return Err(Error::usage(format!(
                        "the draft {shown} cannot be read ({error}), so it cannot be approved. {restore}."
                    )));
                }
            }
        }
        Ok(())
    }
}

/// A step that was retried has drafted the same file more than once.
fn latest_files(board: &Blackboard) -> impl Iterator<Item = &DraftFile> {
    let mut seen = HashSet::new();
    board.drafts.iter().rev().flat_map(|draft| &draft.files).filter(move |file| seen.insert(&file.name))
}

fn bytes(blob: &Blob, log: Option<&RunLog>) -> Result<Arc<[u8]>> {
    match log {
        Some(log) => log.bytes(blob),
        None => blob.bytes().cloned().ok_or_else(|| Error::Store("a draft's bytes are not in memory".into())),
    }
}

/// A step's path as folders that stay inside the run's own.
pub fn folder_of_step(path: &str) -> String {
    let encode = |(at, c): (usize, char)| match c.is_alphanumeric() || "_-[]".contains(c) || c == '.' && at > 0 {
        true => c.to_string(),
        false => format!("%{:02X}", c as u32),
    };
    path.split('/').map(|part| part.char_indices().map(encode).collect::<String>()).collect::<Vec<_>>().join("/")
}

/// The file appears whole or not at all.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    let write = || -> io::Result<()> {
        fs::create_dir_all(folder)?;
        // Opened the usual way, so that it gets the usual permissions.
        let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| {
        Error::Store(format!(
            "cannot write {}: {error}. Check that the disk has room and the folder is writable.",
            path.display()
        ))
    })
}
