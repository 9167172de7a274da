//! The store's tables, and how an older store comes to have them.

use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, Result, TransactionBehavior};

/// How long to wait for another process's commit.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// SQLite makes system calls for each page. Twice the usual size saves a third of the work of storing a large table, and
/// adds little to a small commit.
const OF_A_NEW_FILE: &str = "PRAGMA page_size = 8192; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL";

/// The first format version that has packs.
pub const PACKS_SINCE: usize = 3;

/// One entry for each format version. A change is a new entry; old ones never change. Records are never rewritten,
/// which would break their hashes, so a new kind of record takes an empty entry: older builds then refuse the store.
pub const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE runs (
        id          INTEGER PRIMARY KEY,
        run_id      TEXT NOT NULL UNIQUE,
        records     INTEGER NOT NULL,
        head        BLOB NOT NULL,
        workflow_id TEXT NOT NULL,
        status      TEXT NOT NULL,
        question    TEXT NOT NULL,
        started_at  INTEGER NOT NULL,
        updated_at  INTEGER NOT NULL
    );
    CREATE INDEX runs_by_status ON runs (status);
    CREATE INDEX runs_by_workflow ON runs (workflow_id);
    CREATE TABLE records (
        run      INTEGER NOT NULL,
        position INTEGER NOT NULL,
        hash     BLOB NOT NULL,
        body     TEXT NOT NULL,
        PRIMARY KEY (run, position)
    );
    CREATE TABLE blobs (
        id    INTEGER PRIMARY KEY,
        hash  TEXT NOT NULL UNIQUE,
        bytes BLOB NOT NULL
    );
    CREATE TABLE uses (
        run  INTEGER NOT NULL,
        blob INTEGER NOT NULL,
        PRIMARY KEY (run, blob)
    ) WITHOUT ROWID;
",
    "
    -- Runs that are gone, and whose records have yet to be deleted.
    CREATE TABLE removed (run INTEGER PRIMARY KEY);
",
    "
    -- Blobs that were compressed together, with their number and their length before that. From here on the body of a
    -- long record is compressed too, and is then of the type BLOB.
    CREATE TABLE packs (
        id     INTEGER PRIMARY KEY AUTOINCREMENT,
        blobs  INTEGER NOT NULL,
        length INTEGER NOT NULL,
        bytes  BLOB NOT NULL
    );
    -- A blob in a pack has no bytes of its own.
    ALTER TABLE blobs ADD pack INTEGER;
    ALTER TABLE blobs ADD start INTEGER;
    ALTER TABLE blobs ADD length INTEGER;
    CREATE INDEX blobs_by_pack ON blobs (pack) WHERE pack IS NOT NULL;
",
];

pub fn version(connection: &Connection) -> Result<usize> {
    connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0)).map(|version| version as usize)
}

/// Applies the migrations that the store lacks, all or none, and gives its version. A newer store is left as it is.
pub fn migrate(connection: &mut Connection, migrations: &[&str]) -> Result<usize> {
    let found = version(connection)?;
    if found >= migrations.len() {
        return Ok(found);
    }
    // Neither of these waits for other processes by itself.
    let began = Instant::now();
    while found == 0
        && let Err(error) = connection.execute_batch(OF_A_NEW_FILE)
    {
        if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || began.elapsed() > PATIENCE {
            return Err(error);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for (done, migration) in migrations.iter().enumerate().skip(version(&transaction)?) {
        tracing::debug!(version = done + 1, "migrating the store");
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", done as u32 + 1)?;
    }
    transaction.commit()?;
    version(connection)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_older_store_gets_all_of_the_later_migrations_or_none() {
        let mut connection = Connection::open_in_memory().unwrap();
        let first = "CREATE TABLE t (a); INSERT INTO t VALUES (1)";
        let second = "UPDATE t SET a = a + 10";
        let held = |connection: &Connection| connection.query_row("SELECT a FROM t", [], |row| row.get::<_, i64>(0));
        assert_eq!(migrate(&mut connection, &[first]), Ok(1));

        assert!(migrate(&mut connection, &[first, second, "no SQL"]).is_err());
        assert_eq!((version(&connection), held(&connection)), (Ok(1), Ok(1)));

        assert_eq!([(); 2].map(|()| migrate(&mut connection, &[first, second]).unwrap()), [2, 2]);
        assert_eq!((migrate(&mut connection, &[first]), held(&connection)), (Ok(2), Ok(11)));
    }
}
