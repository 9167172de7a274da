//! Keeping enough of the disk that runs can still be removed once it is full.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rusqlite::{Connection, Transaction, ffi};

/// SQLite's shared memory, and a journal of some fifty pages.
const LEAST_RESERVE: u64 = 512 << 10;
/// Deleting a blob writes at most one page for every 450 that it has.
const BYTES_FOR_ONE_RESERVED: u64 = 256;
/// What may wait in the journal for room in the file. The reserve must cover it, should the disk fill up meanwhile.
const MOST_GROWTH: u64 = LEAST_RESERVE / 4;

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |file| file.len())
}

fn reserve_of(database: &Path) -> PathBuf {
    database.with_file_name("reserve")
}

/// Sets room aside in a file beside the database, as much of it as the disk has.
pub fn reserve(database: &Path) {
    let path = reserve_of(database);
    let wanted = LEAST_RESERVE.max(length(database) / BYTES_FOR_ONE_RESERVED);
    let held = length(&path);
    if held < wanted
        && let Ok(mut file) = File::options().create(true).append(true).open(&path)
    {
        let _ = io::copy(&mut io::repeat(0).take(wanted - held), &mut file);
    }
}

/// The room that was set aside beside a database, free to use until this is dropped.
pub struct Reserve(PathBuf);

impl Reserve {
    /// Even opening the database takes room, so this comes first.
    pub fn release(database: &Path) -> Option<Reserve> {
        fs::remove_file(reserve_of(database)).ok().map(|()| Reserve(database.to_owned()))
    }
}

impl Drop for Reserve {
    fn drop(&mut self) {
        reserve(&self.0);
    }
}

/// Commits, unless what fits the journal could not go on from there into the file. Such a journal can never be emptied,
/// and would leave no way to delete anything.
pub fn commit(connection: &Connection, transaction: Transaction, database: &Path) -> rusqlite::Result<()> {
    reserve(database);
    let pragma = |query| transaction.prepare_cached(query)?.query_row([], |row| row.get::<_, u32>(0).map(u64::from));
    let growth = (pragma("PRAGMA page_count")? * pragma("PRAGMA page_size")?).saturating_sub(length(database));
    let of_journal = || growth.saturating_sub(length(&journal_of(database)));
    if growth > MOST_GROWTH && free_bytes(database).is_some_and(|free| free < growth + of_journal() + MOST_GROWTH) {
        return Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_FULL), Some("the disk is full".into())));
    }
    transaction.commit()?;
    if growth > MOST_GROWTH {
        catch_up(connection);
    }
    Ok(())
}

pub fn journal_of(database: &Path) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

/// Copies into the file as much of the journal as it can without waiting. What it cannot is safe where it is.
pub fn catch_up(connection: &Connection) {
    let _ = connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
}

#[cfg(unix)]
fn free_bytes(path: &Path) -> Option<u64> {
    // Some file systems have no figures to give.
    let disk = rustix::fs::statvfs(path).ok().filter(|disk| disk.f_blocks > 0)?;
    let blocks = if rustix::process::geteuid().is_root() { disk.f_bfree } else { disk.f_bavail };
    Some(blocks.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn free_bytes(_: &Path) -> Option<u64> {
    None
}
