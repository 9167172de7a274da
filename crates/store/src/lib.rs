//! The run log and its blobs in one SQLite file. It never knows what a node does.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use lockgate_core::{Append, Error, Link, Result, RunSummary, Store};
use rusqlite::{Connection, ErrorCode, OptionalExtension, Transaction, TransactionBehavior, params};

/// The schema, one entry for each format version. A change is a new entry; old ones never change.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE runs (
        id      INTEGER PRIMARY KEY,
        run_id  TEXT NOT NULL UNIQUE,
        records INTEGER NOT NULL,
        summary TEXT NOT NULL
    );
    CREATE TABLE records (
        run      INTEGER NOT NULL REFERENCES runs (id),
        position INTEGER NOT NULL,
        hash     BLOB NOT NULL,
        body     TEXT NOT NULL,
        PRIMARY KEY (run, position)
    );
    CREATE TABLE blobs (
        hash  TEXT NOT NULL PRIMARY KEY,
        bytes BLOB NOT NULL
    );
"];

/// How long to wait for another process's commit.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct SqliteStore {
    connection: Mutex<Connection>,
    path: PathBuf,
}

impl SqliteStore {
    /// Opens the file, creating it or bringing it up to this version's format.
    pub fn open(path: &Path) -> Result<SqliteStore> {
        let connection = Connection::open(path).map_err(|error| failure(path, &error))?;
        let store = SqliteStore { connection: Mutex::new(connection), path: path.to_owned() };
        let version = store.with(|connection| {
            connection.busy_timeout(PATIENCE)?;
            connection.pragma_update(None, "synchronous", "FULL")?;
            if version(connection)? < MIGRATIONS.len() { migrate(connection) } else { version(connection) }
        })?;
        if version > MIGRATIONS.len() {
            let (path, known) = (path.display(), MIGRATIONS.len());
            return Err(Error::Store(format!(
                "{path} is in store format {version}, and this Lockgate knows only up to {known}. Upgrade Lockgate; the store is untouched."
            )));
        }
        Ok(store)
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T> {
        work(&mut self.connection.lock().unwrap_or_else(PoisonError::into_inner))
            .map_err(|error| failure(&self.path, &error))
    }
}

fn version(connection: &Connection) -> rusqlite::Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|version| version as usize)
}

fn migrate(connection: &mut Connection) -> rusqlite::Result<usize> {
    // Changing the journal mode does not wait for other processes by itself.
    let began = Instant::now();
    while let Err(error) = connection.pragma_update(None, "journal_mode", "WAL") {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || began.elapsed() > PATIENCE {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (done, migration) in MIGRATIONS.iter().enumerate().skip(version(&transaction)?) {
        tracing::debug!(version = done + 1, "migrating the store");
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", done as u32 + 1)?;
    }
    transaction.commit()?;
    version(connection)
}

fn failure(path: &Path, error: &rusqlite::Error) -> Error {
    let fix = match error.sqlite_error_code() {
        Some(ErrorCode::DiskFull) => "Free some disk space; all that was committed is safe.",
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "Make its folder writable, or choose another with `--store`."
        }
        Some(ErrorCode::DatabaseBusy) => "Another process is holding it; try again.",
        _ => "Restore it from a backup, or choose another folder with `--store`.",
    };
    Error::Store(format!("cannot use the store {}: {error}. {fix}", path.display()))
}

/// False if the run has grown since the caller read it.
fn append(transaction: &Transaction, Append { summary, after, links, blobs }: &Append) -> rusqlite::Result<bool> {
    let json = serde_json::to_string(summary).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
    let (after, records) = (*after as i64, *after as i64 + links.len() as i64);
    let claim = match after {
        0 => {
            "INSERT INTO runs (run_id, records, summary) SELECT ?1, ?2, ?3 WHERE ?4 = 0 ON CONFLICT DO NOTHING RETURNING id"
        }
        _ => "UPDATE runs SET records = ?2, summary = ?3 WHERE run_id = ?1 AND records = ?4 RETURNING id",
    };
    let claimed = transaction
        .prepare_cached(claim)?
        .query_row(params![summary.run_id, records, json, after], |row| row.get::<_, i64>(0));
    let Some(run) = claimed.optional()? else { return Ok(false) };
    let mut add_record = transaction.prepare_cached("INSERT INTO records VALUES (?1, ?2, ?3, ?4)")?;
    for (position, link) in (after..).zip(*links) {
        add_record.execute(params![run, position, link.hash, link.body])?;
    }
    let mut add_blob = transaction.prepare_cached("INSERT INTO blobs VALUES (?1, ?2) ON CONFLICT DO NOTHING")?;
    for (hash, bytes) in blobs.iter().filter_map(|blob| Some((blob.hash(), blob.bytes()?))) {
        add_blob.execute(params![hash, &bytes[..]])?;
    }
    Ok(true)
}

impl Store for SqliteStore {
    fn commit(&self, appends: &[Append]) -> Result<()> {
        let committed = self.with(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for one in appends {
                if !append(&transaction, one)? {
                    return Ok(false);
                }
            }
            transaction.commit().map(|()| true)
        })?;
        if committed { Ok(()) } else { Err(Error::Conflict) }
    }

    fn links(&self, run_id: &str) -> Result<Vec<Link>> {
        self.with(|connection| {
            let mut query = connection.prepare_cached(
                "SELECT hash, body FROM records JOIN runs ON run = id WHERE run_id = ?1 ORDER BY position",
            )?;
            query.query_map([run_id], |row| Ok(Link { hash: row.get(0)?, body: row.get(1)? }))?.collect()
        })
    }

    fn blob(&self, hash: &str) -> Result<Option<Vec<u8>>> {
        self.with(|connection| {
            connection
                .prepare_cached("SELECT bytes FROM blobs WHERE hash = ?1")?
                .query_row([hash], |row| row.get(0))
                .optional()
        })
    }

    fn runs(&self, id_part: &str, limit: usize) -> Result<Vec<RunSummary>> {
        self.with(|connection| {
            let mut query = connection
                .prepare_cached("SELECT summary FROM runs WHERE instr(run_id, ?1) > 0 ORDER BY id DESC LIMIT ?2")?;
            let parse = |json: String| {
                serde_json::from_str(&json).map_err(|error| {
                    rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, error.into())
                })
            };
            query
                .query_map(params![id_part, i64::try_from(limit).unwrap_or(i64::MAX)], |row| parse(row.get(0)?))?
                .collect()
        })
    }
}
