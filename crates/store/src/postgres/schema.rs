//! The store's tables, and how an older store comes to have them.

use lockgate_core::text;
use tokio_postgres::Client;
use tokio_postgres::error::SqlState;

use super::Fault;

/// As for SQLite: one entry for each format version, and old ones never change.
pub const MIGRATIONS: &[&str] = &[
    "
    CREATE TABLE store (version integer NOT NULL, id text NOT NULL);
    INSERT INTO store VALUES (0, left(replace(gen_random_uuid()::text, '-', ''), 12));
    CREATE TABLE runs (
        id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        run_id      text NOT NULL UNIQUE,
        records     bigint NOT NULL,
        head        bytea NOT NULL,
        workflow_id text NOT NULL,
        status      text NOT NULL,
        -- UTF-8, since text cannot hold every character. `words` is what a search looks in.
        question    bytea NOT NULL,
        words       text NOT NULL,
        started_at  bigint NOT NULL,
        updated_at  bigint NOT NULL,
        -- For a run that a scheduler has, how many of its records that knows of, and when it was last told.
        told        bigint,
        told_at     timestamptz NOT NULL DEFAULT now()
    );
    CREATE INDEX ON runs (status);
    CREATE INDEX ON runs (workflow_id);
    CREATE INDEX ON runs (told_at) WHERE told < records;
    CREATE TABLE records (
        run      bigint NOT NULL,
        position bigint NOT NULL,
        hash     bytea NOT NULL,
        body     text NOT NULL,
        PRIMARY KEY (run, position)
    );
    CREATE TABLE blobs (hash text PRIMARY KEY, bytes bytea NOT NULL);
    CREATE TABLE uses (run bigint NOT NULL, blob text NOT NULL, PRIMARY KEY (run, blob));
",
    // New kinds of record, in the same tables.
    "",
    // SQLite's packs. PostgreSQL compresses long values by itself.
    "",
];

const IDLE_SESSION_TIMEOUT_SINCE: i32 = 14;

/// Applies the migrations that the store lacks, all or none. Gives its version and its id.
///
/// A standby, or a user who may only read, gets the store as it is.
pub async fn migrate(client: &mut Client, schema: &str) -> Result<(usize, String), Fault> {
    let read = "SELECT version, id, has_table_privilege('store', 'UPDATE') AND NOT current_setting('transaction_read_only')::bool FROM store";
    match client.query_typed_one(read, &[]).await {
        Ok(row) if row.try_get::<_, i32>(0)? as usize >= MIGRATIONS.len() || !row.try_get::<_, bool>(2)? => {
            return Ok((row.try_get::<_, i32>(0)? as usize, row.try_get(1)?));
        }
        Err(error) if error.code() != Some(&SqlState::UNDEFINED_TABLE) => return Err(error.into()),
        _ => {}
    }
    let transaction = client.transaction().await?;
    transaction.batch_execute("SELECT pg_advisory_xact_lock(hashtext('lockgate'), 0)").await?;
    let about = format!(
        "SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding') = 'UTF8',
                EXISTS (SELECT FROM pg_namespace WHERE nspname = '{schema}'),
                EXISTS (SELECT FROM pg_tables WHERE schemaname = '{schema}' AND tablename = 'store')"
    );
    let about = transaction.query_typed_one(&about, &[]).await?;
    if about.try_get::<_, i32>(0)? < IDLE_SESSION_TIMEOUT_SINCE || !about.try_get::<_, bool>(1)? {
        return Err(Fault::Lasting(text!(
            "需要 PostgreSQL {IDLE_SESSION_TIMEOUT_SINCE} 或更高版本，且数据库编码为 UTF8",
            "it takes PostgreSQL {IDLE_SESSION_TIMEOUT_SINCE} or later, and a database in UTF8"
        )));
    } else if !about.try_get::<_, bool>(2)? {
        transaction.batch_execute(&format!(r#"CREATE SCHEMA "{schema}""#)).await?;
    }
    let found: i32 = if about.try_get(3)? { transaction.query_typed_one(read, &[]).await?.try_get(0)? } else { 0 };
    for (version, migration) in (1..).zip(MIGRATIONS).skip(found as usize) {
        transaction.batch_execute(&format!("{migration}; UPDATE store SET version = {version}")).await?;
    }
    let row = transaction.query_typed_one(read, &[]).await?;
    transaction.commit().await?;
    Ok((row.try_get::<_, i32>(0)? as usize, row.try_get(1)?))
}
