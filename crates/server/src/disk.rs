//! Changing the server's own files safely.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Waits for the lock, which lasts until the file is dropped.
pub fn lock(path: &Path) -> io::Result<File> {
    fs::create_dir_all(folder_of(path))?;
    let file = File::create(path)?;
    file.lock().map(|()| file)
}

/// The file appears whole or not at all, and only its owner can read it.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::create_dir_all(folder_of(path))?;
    let mut new = tempfile::NamedTempFile::new_in(folder_of(path))?;
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path).map_err(|failure| failure.error)?;
    // Not every system can open a folder.
    File::open(folder_of(path)).map_or(Ok(()), |folder| folder.sync_all())
}
