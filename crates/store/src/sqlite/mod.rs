//! The store in one SQLite file.

mod locks;
mod queries;
mod schema;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use lockgate_core::{Append, Blob, Error, Head, Link, Lock, Removed, Result, RunFilter, RunSummary, Store};
use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

pub(crate) use schema::MIGRATIONS;
use schema::{PATIENCE, migrate};

const FREE_SPACE: &str = "Check that the disk has room; all that was committed is safe.";
const MAKE_WRITABLE: &str = "Make its folder and files writable, or choose another folder with `--store`.";

pub struct SqliteStore {
    connection: Mutex<Connection>,
    path: PathBuf,
    /// The blobs that `prepare` has written or compared, which the next commit need not compare again.
    ready: Mutex<HashSet<String>>,
}

impl SqliteStore {
    /// Opens the file, creating it or bringing it up to this version's format. One in a read-only folder can be read.
    pub fn open(path: &Path) -> Result<SqliteStore> {
        let opened = Connection::open(path).and_then(prepared).or_else(|error| {
            // SQLite keeps a journal beside the file even to read it. Where there is none, the file is complete.
            let is_complete = path.is_file() && !Path::new(&format!("{}-wal", path.display())).exists();
            if is_complete && is_read_only(&error) { open_unchanging(path).and_then(prepared) } else { Err(error) }
        });
        let (connection, version) = opened.map_err(|error| failure(path, &error))?;
        if version > MIGRATIONS.len() {
            return Err(crate::sql::too_new(path.display(), version, MIGRATIONS.len()));
        }
        Ok(SqliteStore { connection: Mutex::new(connection), path: path.to_owned(), ready: Mutex::default() })
    }

    /// A store that lasts as long as it is held.
    pub(crate) fn in_memory(name: &Path) -> Result<SqliteStore> {
        let (connection, _) = Connection::open_in_memory().and_then(prepared).map_err(|error| failure(name, &error))?;
        Ok(SqliteStore { connection: Mutex::new(connection), path: name.to_owned(), ready: Mutex::default() })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner))
            .map_err(|error| failure(&self.path, &error))
    }

    fn lock_path(&self, run_id: &str) -> PathBuf {
        self.path.with_file_name("locks").join(run_id)
    }
}

fn prepared(mut connection: Connection) -> rusqlite::Result<(Connection, usize)> {
    connection.busy_timeout(PATIENCE)?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    migrate(&mut connection, MIGRATIONS).map(|version| (connection, version))
}

fn open_unchanging(path: &Path) -> rusqlite::Result<Connection> {
    let encoded: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02X}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Connection::open_with_flags(format!("file:{encoded}?immutable=1"), flags)
}

fn is_read_only(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied))
}

fn failure(path: &Path, error: &rusqlite::Error) -> Error {
    let path = path.display();
    let fix = match error.sqlite_error_code() {
        _ if is_read_only(error) => MAKE_WRITABLE,
        Some(ErrorCode::DatabaseBusy) => "Another process is holding it; try again.",
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => FREE_SPACE,
        _ => return Error::Damaged(format!("the store {path} is damaged: {error}")),
    };
    Error::Store(format!("cannot use the store {path}: {error}. {fix}"))
}

impl Store for SqliteStore {
    fn commit(&self, appends: &[Append]) -> Result<()> {
        let ready = std::mem::take(&mut *self.ready.lock().unwrap_or_else(PoisonError::into_inner));
        let committed = self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            Ok(queries::append(&transaction, appends, &ready)? && transaction.commit().map(|()| true)?)
        })?;
        if committed { Ok(()) } else { Err(Error::Conflict) }
    }

    fn prepare(&self, blobs: &[Blob]) -> Result<()> {
        let hashed: Vec<_> = blobs.iter().filter_map(|blob| Some((blob.hash(), blob.bytes()?))).collect();
        self.with(|connection| {
            // Pages that spill from the cache are written twice: as zeros, and with their bytes.
            connection.pragma_update(None, "cache_size", -32 * 1024)?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            hashed
                .iter()
                .try_for_each(|(hash, bytes)| queries::add_blob(&transaction, hash, bytes, false).map(drop))?;
            transaction.commit()
        })?;
        self.ready
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(hashed.iter().map(|(hash, _)| hash.to_string()));
        Ok(())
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
        self.with(|connection| queries::blob(connection, hash))
    }

    fn runs(&self, filter: &RunFilter) -> Result<Vec<RunSummary>> {
        self.with(|connection| queries::runs(connection, filter))
    }

    fn count(&self, filter: &RunFilter) -> Result<usize> {
        self.with(|connection| queries::count(connection, filter))
    }

    fn lock(&self, run_id: &str) -> Result<Option<Lock>> {
        let taken = locks::take(&self.lock_path(run_id)).map_err(|error| {
            let fix = if error.kind() == std::io::ErrorKind::StorageFull { FREE_SPACE } else { MAKE_WRITABLE };
            Error::Store(format!("cannot use the store {}: {error}. {fix}", self.path.display()))
        })?;
        Ok(taken.map(|lock| Box::new(lock) as Lock))
    }

    fn is_locked(&self, run_id: &str) -> Result<bool> {
        Ok(locks::is_held(&self.lock_path(run_id)))
    }

    fn remove(&self, runs: &[RunSummary], is_rehearsal: bool) -> Result<Removed> {
        let idle = runs.iter().filter(|run| !locks::is_held(&self.lock_path(&run.run_id)));
        self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let removed = queries::remove(&transaction, idle)?;
            if !is_rehearsal {
                transaction.commit()?;
                removed.run_ids.iter().for_each(|run_id| drop(std::fs::remove_file(self.lock_path(run_id))));
                // Each row that this gives is a page handed back to the disk.
                connection
                    .prepare("PRAGMA incremental_vacuum")?
                    .query_map([], |_| Ok(()))?
                    .try_for_each(|page| page)?;
            }
            Ok(removed)
        })
    }
}
