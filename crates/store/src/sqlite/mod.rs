//! The store in one SQLite file.

mod blobs;
mod failure;
mod locks;
mod packs;
mod queries;
mod removal;
mod room;
mod schema;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lockgate_core::log::{Append, Blob, Head, Link, Lock, Removed, RunFilter, RunSummary, Store};
use lockgate_core::{Error, Result};
use rusqlite::{Connection, OpenFlags, Transaction, TransactionBehavior};

use failure::{failure, is_full, is_read_only, lock_failure};
pub use room::Reserve;
pub(crate) use schema::MIGRATIONS;
use schema::{PATIENCE, migrate};

/// Rewriting a larger file may keep other processes waiting for longer than they will.
const QUICKLY_REWRITTEN: u64 = 512 << 20;

pub struct SqliteStore {
    connection: Mutex<Connection>,
    path: PathBuf,
    /// The blobs that `prepare` has written or compared, which the next commit need not compare again.
    ready: Mutex<HashSet<String>>,
    reader: Mutex<packs::Reader>,
    /// It is in an older format, and could not be written when it was opened.
    is_outdated: bool,
    is_in_memory: bool,
}

impl SqliteStore {
    /// Opens the file, creating it or bringing it up to this version's format. One in a read-only folder can be read.
    pub fn open(path: &Path) -> Result<SqliteStore> {
        let opened = Connection::open(path).and_then(prepared).or_else(|error| {
            // SQLite keeps a journal beside the file even to read it. Where there is none, the file is complete.
            let is_complete = path.is_file() && !room::journal_of(path).exists();
            if is_complete && is_read_only(&error) { open_unchanging(path).and_then(prepared) } else { Err(error) }
        });
        let (connection, version) = opened.map_err(|error| failure(path, &error))?;
        if version > MIGRATIONS.len() {
            return Err(crate::sql::too_new(path.display(), version, MIGRATIONS.len()));
        }
        Ok(SqliteStore { is_outdated: version < MIGRATIONS.len(), ..SqliteStore::on(connection, path) })
    }

    /// A store that lasts as long as it is held.
    pub(crate) fn in_memory(name: &Path) -> Result<SqliteStore> {
        let (connection, _) = Connection::open_in_memory().and_then(prepared).map_err(|error| failure(name, &error))?;
        Ok(SqliteStore { is_in_memory: true, ..SqliteStore::on(connection, name) })
    }

    fn on(connection: Connection, path: &Path) -> SqliteStore {
        let connection = Mutex::new(connection);
        let path = path.to_owned();
        let (ready, reader) = Default::default();
        SqliteStore { connection, path, ready, reader, is_outdated: false, is_in_memory: false }
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner))
            .map_err(|error| failure(&self.path, &error))
    }

    /// Nothing is written in an older format, whose readers could not read it.
    fn changing<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        self.with(|connection| {
            if self.is_outdated {
                migrate(connection, MIGRATIONS)?;
            }
            work(connection)
        })
    }

    /// Commits what `work` adds, unless it gives false.
    fn adding(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<bool>) -> Result<bool> {
        self.changing(|connection| {
            let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
            match work(&transaction)? {
                false => Ok(false),
                true if self.is_in_memory => transaction.commit().map(|()| true),
                true => room::commit(connection, transaction, &self.path).map(|()| true),
            }
        })
    }

    fn lock_path(&self, run_id: &str) -> PathBuf {
        self.path.with_file_name("locks").join(run_id)
    }
}

fn prepared(mut connection: Connection) -> rusqlite::Result<(Connection, usize)> {
    connection.busy_timeout(PATIENCE)?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain fsync leaves a commit in the drive's cache, where a power cut loses it.
    connection.pragma_update(None, "fullfsync", true)?;
    connection.pragma_update(None, "secure_delete", "FAST")?;
    // An older store that cannot be written can still be read as it is.
    let version = migrate(&mut connection, MIGRATIONS).or_else(|error| {
        let is_unwritable = is_read_only(&error) || is_full(&error);
        schema::version(&connection).ok().filter(|&version| is_unwritable && version > 0).ok_or(error)
    })?;
    Ok((connection, version))
}

fn open_unchanging(path: &Path) -> rusqlite::Result<Connection> {
    let encoded: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{encoded}?immutable=1"), flags)
}

impl Store for SqliteStore {
    fn commit(&self, appends: &[Append]) -> Result<()> {
        let ready = std::mem::take(&mut *self.ready.lock().unwrap_or_else(PoisonError::into_inner));
        let committed = self.adding(|transaction| queries::append(transaction, appends, &ready))?;
        if committed { Ok(()) } else { Err(Error::Conflict) }
    }

    fn prepare(&self, blobs: &[Blob]) -> Result<()> {
        let hashed: HashMap<_, _> = blobs.iter().filter_map(|blob| Some((blob.hash(), &blob.bytes()?[..]))).collect();
        let hashed: Vec<_> = hashed.into_iter().collect();
        // Pages that spill from the cache are written twice: as zeros, and with their bytes.
        self.with(|connection| connection.pragma_update(None, "cache_size", -32 * 1024))?;
        self.adding(|transaction| blobs::add_all(transaction, &hashed, &HashSet::new()).map(|_| true))?;
        self.ready
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(hashed.iter().map(|(hash, _)| hash.to_string()));
        Ok(())
    }

    fn asker(&self, run_id: &str) -> Result<Option<String>> {
        self.with(|connection| queries::asker(connection, run_id))
    }

    fn head(&self, run_id: &str) -> Result<Option<Head>> {
        self.with(|connection| queries::head(connection, run_id))
    }

    fn read(&self, run_id: &str) -> Result<Option<(Head, Vec<Link>)>> {
        self.with(|connection| {
            let snapshot = connection.transaction()?;
            queries::head(&snapshot, run_id)?.map(|head| Ok((head, queries::links(&snapshot, run_id)?))).transpose()
        })
    }

    fn blob(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        self.with(|connection| {
            let snapshot = connection.transaction()?;
            blobs::read(&snapshot, hash, &mut self.reader.lock().unwrap_or_else(PoisonError::into_inner))
        })
    }

    fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>> {
        self.with(|connection| queries::runs(connection, filter))
    }

    fn count(&self, filter: &RunFilter) -> Result<usize> {
        self.with(|connection| queries::count(connection, filter))
    }

    fn lock(&self, run_id: &str) -> Result<Option<Lock>> {
        let taken = locks::take(&self.lock_path(run_id)).map_err(|error| lock_failure(&self.path, &error))?;
        Ok(taken.map(|lock| Box::new(lock) as Lock))
    }

    fn is_locked(&self, run_id: &str) -> Result<bool> {
        Ok(locks::is_held(&self.lock_path(run_id)))
    }

    fn remove(&self, runs: &[RunSummary], is_rehearsal: bool) -> Result<Removed> {
        let idle: Vec<_> = runs.iter().filter(|run| !locks::is_held(&self.lock_path(&run.run_id))).collect();
        if is_rehearsal {
            return self.with(|connection| removal::rehearse(connection, &idle));
        }
        let removed = self.changing(|connection| removal::remove(connection, &idle))?;
        removed.run_ids.iter().for_each(|run_id| drop(std::fs::remove_file(self.lock_path(run_id))));
        Ok(removed)
    }

    fn wipe(&self) -> Result<bool> {
        let is_large = std::fs::metadata(&self.path).is_ok_and(|file| file.len() > QUICKLY_REWRITTEN);
        let would_stop_runs = is_large && locks::is_any_held(&self.lock_path(""));
        self.changing(|connection| {
            let is_cleared = removal::clear_packs(connection)?;
            let is_rewritten = removal::empty_journal(connection)? && !would_stop_runs && removal::rewrite(connection)?;
            Ok(removal::empty_journal(connection)? && is_rewritten && is_cleared)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commits_are_flushed_through_the_cache_of_the_drive() {
        let folder = tempfile::tempdir().unwrap();
        let store = SqliteStore::open(&folder.path().join("db")).unwrap();
        let pragma =
            |name| store.with(|connection| connection.pragma_query_value(None, name, |row| row.get::<_, u8>(0)));
        assert_eq!([pragma("synchronous").unwrap(), pragma("fullfsync").unwrap()], [2, 1]);
    }
}
