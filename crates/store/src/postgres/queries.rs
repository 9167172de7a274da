//! The SQL behind each method of the store.

use std::collections::BTreeMap;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use lockgate_core::log::{Append, Head, Link, Removed, RunFilter, RunSummary};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, IsolationLevel, Row, Transaction};

use super::{Fault, Writer};
use crate::sql::{SUMMARY, as_in_record, nanoseconds, order, page, words};

type Result<T> = std::result::Result<T, Fault>;

/// Whoever adds a use of a blob shares this lock, and whoever removes unused blobs has it alone.
const BLOBS: &str = "(hashtext(current_schema()), 1)";

fn summary(row: &Row) -> Result<RunSummary> {
    let time = |column| Timestamp::from_nanosecond(row.try_get::<_, i64>(column)?.into()).map_err(Fault::damage);
    Ok(RunSummary {
        run_id: row.try_get(0)?,
        workflow_id: row.try_get(1)?,
        status: serde_json::from_value(row.try_get::<_, &str>(2)?.into()).map_err(Fault::damage)?,
        question: String::from_utf8(row.try_get(3)?).map_err(Fault::damage)?,
        started_at: time(4)?,
        updated_at: time(5)?,
    })
}

fn hash(row: &Row, column: usize) -> Result<[u8; 32]> {
    row.try_get::<_, &[u8]>(column)?.try_into().map_err(Fault::damage)
}

/// Text cannot hold NUL, and nothing that is looked for does.
fn searchable(text: &str) -> String {
    text.replace('\0', "\u{FFFD}")
}

/// False if a run has grown since the caller read it.
pub async fn append(client: &mut Client, appends: &[Append<'_>], writer: Writer) -> Result<bool> {
    let transaction = client.transaction().await?;
    let claimed: Option<Vec<i64>> =
        try_join_all(appends.iter().map(|one| claim(&transaction, one, writer))).await?.into_iter().collect();
    let Some(runs) = claimed else {
        transaction.rollback().await?;
        return is_there(client, &appends[0]).await;
    };
    let all = || runs.iter().copied().zip(appends);
    let links = all().flat_map(|(run, one)| {
        (one.after as i64..).zip(one.links).map(move |(at, link)| (run, at, &link.hash[..], &*link.body))
    });
    let (of_run, positions, hashes, bodies): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = links.collect();
    let records: [(&(dyn ToSql + Sync), Type); 4] = [
        (&of_run, Type::INT8_ARRAY),
        (&positions, Type::INT8_ARRAY),
        (&hashes, Type::BYTEA_ARRAY),
        (&bodies, Type::TEXT_ARRAY),
    ];
    transaction.query_typed("INSERT INTO records SELECT * FROM unnest($1, $2, $3, $4)", &records).await?;

    let used = || {
        all().flat_map(|(run, one)| {
            one.blobs.iter().filter_map(move |blob| Some((run, blob.hash(), &blob.bytes()?[..])))
        })
    };
    let (of_run, hashes): (Vec<i64>, Vec<&str>) = used().map(|(run, hash, _)| (run, hash)).unzip();
    if !hashes.is_empty() {
        add_blobs(&transaction, used().map(|(_, hash, bytes)| (hash, bytes)).collect()).await?;
        let add = "INSERT INTO uses SELECT * FROM unnest($1, $2) ON CONFLICT DO NOTHING";
        transaction.query_typed(add, &[(&of_run, Type::INT8_ARRAY), (&hashes, Type::TEXT_ARRAY)]).await?;
    }
    transaction.commit().await?;
    Ok(true)
}

/// Whether this very append has been made: its answer may have been lost with the connection.
async fn is_there(client: &Client, one: &Append<'_>) -> Result<bool> {
    let position = one.after as i64 + one.links.len() as i64 - 1;
    let hash = one.links.last().map(|link| &link.hash[..]);
    let query = "SELECT FROM records JOIN runs ON run = id WHERE run_id = $1 AND position = $2 AND hash = $3";
    let found = client
        .query_typed(query, &[(&one.summary.run_id, Type::TEXT), (&position, Type::INT8), (&hash, Type::BYTEA)])
        .await?;
    Ok(!found.is_empty())
}

async fn claim(
    transaction: &Transaction<'_>,
    Append { summary, after, links, .. }: &Append<'_>,
    writer: Writer,
) -> Result<Option<i64>> {
    let RunSummary { run_id, workflow_id, status, question, started_at, updated_at } = summary;
    let after = *after as i64;
    let head = links.last().map(|link| &link.hash[..]);
    let records = after + links.len() as i64;
    let status = status.to_string();
    let updated_at = nanoseconds(*updated_at);
    let started_at = nanoseconds(*started_at);
    let words = searchable(&format!("{run_id} {question}")).to_ascii_lowercase();
    let question = question.as_bytes();
    let workflow_id = searchable(workflow_id);
    let mut values: Vec<(&(dyn ToSql + Sync), Type)> = vec![
        (run_id, Type::TEXT),
        (&records, Type::INT8),
        (&head, Type::BYTEA),
        (&status, Type::TEXT),
        (&updated_at, Type::INT8),
    ];
    let (first_told, told) = match writer {
        Writer::Alone => ("NULL", "told"),
        Writer::Client => ("0", "coalesce(told, 0)"),
        Writer::Worker => ("$2", "$2"),
    };
    let query = if after == 0 {
        values.extend([
            (&workflow_id as _, Type::TEXT),
            (&question as _, Type::BYTEA),
            (&words as _, Type::TEXT),
            (&started_at as _, Type::INT8),
        ]);
        format!(
            "INSERT INTO runs (run_id, records, head, status, updated_at, workflow_id, question, words, started_at, told)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, {first_told}) ON CONFLICT DO NOTHING RETURNING id"
        )
    } else {
        values.push((&after, Type::INT8));
        format!(
            "UPDATE runs SET records = $2, head = $3, status = $4, updated_at = $5, told = {told}, told_at = now()
             WHERE run_id = $1 AND records = $6 RETURNING id"
        )
    };
    Ok(transaction.query_typed_opt(&query, &values).await?.map(|row| row.try_get(0)).transpose()?)
}

/// In the order of their hashes, so that two commits cannot wait for each other. Only those that are lacking are sent.
async fn add_blobs(transaction: &Transaction<'_>, mut blobs: BTreeMap<&str, &[u8]>) -> Result<()> {
    transaction.batch_execute(&format!("SELECT pg_advisory_xact_lock_shared{BLOBS}")).await?;
    // The server has no BLAKE3 to tell a sound copy by.
    let digests: Vec<_> = blobs.values().map(<sha2::Sha256 as sha2::Digest>::digest).collect();
    let (hashes, digests): (Vec<&str>, Vec<&[u8]>) =
        blobs.keys().copied().zip(digests.iter().map(|digest| &digest[..])).unzip();
    let find =
        "SELECT hash FROM blobs JOIN unnest($1, $2) AS wanted (hash, digest) USING (hash) WHERE sha256(bytes) = digest";
    for row in transaction.query_typed(find, &[(&hashes, Type::TEXT_ARRAY), (&digests, Type::BYTEA_ARRAY)]).await? {
        blobs.remove(row.try_get::<_, &str>(0)?);
    }
    // A damaged copy is replaced, or the new run would be damaged from its start.
    let add = "INSERT INTO blobs VALUES ($1, $2) ON CONFLICT (hash) DO UPDATE SET bytes = $2 WHERE blobs.bytes <> $2";
    let added = blobs.iter().map(|(hash, bytes)| async move {
        transaction.query_typed(add, &[(hash, Type::TEXT), (bytes, Type::BYTEA)]).await
    });
    Ok(try_join_all(added).await.map(drop)?)
}

pub async fn head(client: &impl tokio_postgres::GenericClient, run_id: &str) -> Result<Option<Head>> {
    let query = format!("SELECT {SUMMARY}, records, head FROM runs WHERE run_id = $1");
    let head =
        |row: &Row| Ok(Head { summary: summary(row)?, records: row.try_get::<_, i64>(6)? as u64, hash: hash(row, 7)? });
    client.query_typed(&query, &[(&searchable(run_id), Type::TEXT)]).await?.first().map(head).transpose()
}

pub async fn read(client: &mut Client, run_id: &str) -> Result<Option<(Head, Vec<Link>)>> {
    let snapshot = client.build_transaction().isolation_level(IsolationLevel::RepeatableRead).start().await?;
    let Some(head) = head(&snapshot, run_id).await? else { return Ok(None) };
    let query = "SELECT hash, body FROM records JOIN runs ON run = id WHERE run_id = $1 ORDER BY position";
    let rows = snapshot.query_typed(query, &[(&run_id, Type::TEXT)]).await?;
    let links = rows.iter().map(|row| Ok(Link { hash: hash(row, 0)?, body: row.try_get(1)? }));
    Ok(Some((head, links.collect::<Result<_>>()?)))
}

pub async fn blob(client: &Client, hash: &str) -> Result<Option<Vec<u8>>> {
    let found =
        client.query_typed_opt("SELECT bytes FROM blobs WHERE hash = $1", &[(&searchable(hash), Type::TEXT)]).await?;
    Ok(found.map(|row| row.try_get(0)).transpose()?)
}

/// What a first record holds if its run has an asker.
const ANY_NAME: &str = r#"'"by":'"#;

/// The asker of the row of `runs` around it, if its first record holds the text `wanted`.
fn asker_if(wanted: &str) -> String {
    // PostgreSQL reads no JSON that holds a NUL.
    let asker = r"replace(body, '\u0000', '\u0001')::json #>> '{started,job,asked,by}'";
    format!(
        "(SELECT CASE WHEN strpos(body, {wanted}) > 0 THEN {asker} END FROM records WHERE run = runs.id AND position = 0)"
    )
}

pub async fn asker(client: &Client, run_id: &str) -> Result<Option<String>> {
    let query = format!("SELECT {} FROM runs WHERE run_id = $1", asker_if(ANY_NAME));
    let found = client.query_typed_opt(&query, &[(&searchable(run_id), Type::TEXT)]).await?;
    Ok(found.map(|row| row.try_get(0)).transpose()?.flatten())
}

async fn filtered(client: &Client, columns: &str, filter: &RunFilter, rest: &str) -> Result<Vec<Row>> {
    let (submitter, asker) = (asker_if("$7"), asker_if(ANY_NAME));
    let lacks_a_word = format!(
        r#"SELECT FROM unnest($2) AS word WHERE strpos(words, word) = 0 AND strpos(lower(coalesce({asker}, '') COLLATE "C"), word) = 0"#
    );
    let query = format!(
        "SELECT {columns} FROM runs WHERE strpos(run_id, $1) > 0 AND ($2 = '{{}}' OR NOT EXISTS ({lacks_a_word})) AND ($3 = '{{}}' OR status = ANY ($3))
         AND ($4 IS NULL OR workflow_id = $4) AND ($5 IS NULL OR updated_at < $5) AND ($6 IS NULL OR {submitter} = $6) {rest}"
    );
    let words: Vec<String> = words(filter).iter().map(|word| searchable(word)).collect();
    let statuses: Vec<String> = filter.statuses.iter().map(ToString::to_string).collect();
    let values: [(&(dyn ToSql + Sync), Type); 7] = [
        (&searchable(&filter.id_part), Type::TEXT),
        (&words, Type::TEXT_ARRAY),
        (&statuses, Type::TEXT_ARRAY),
        (&filter.workflow_id.as_deref().map(searchable), Type::TEXT),
        (&filter.updated_before.map(nanoseconds), Type::INT8),
        (&filter.submitted_by.as_deref().map(searchable), Type::TEXT),
        (&filter.submitted_by.as_deref().map(as_in_record), Type::TEXT),
    ];
    Ok(client.query_typed(&query, &values).await?)
}

pub async fn runs(client: &Client, filter: &RunFilter) -> Result<Vec<RunSummary>> {
    let [limit, offset] = page(filter).map(|count| count.min(i64::MAX / 2));
    let rest = format!("ORDER BY {} LIMIT {limit} OFFSET {offset}", order(filter));
    filtered(client, SUMMARY, filter, &rest).await?.iter().map(summary).collect()
}

pub async fn count(client: &Client, filter: &RunFilter) -> Result<usize> {
    filtered(client, "count(*)", filter, "").await?.iter().map(|row| Ok(row.try_get::<_, i64>(0)? as usize)).sum()
}

/// Those of `keys` that some session holds.
pub async fn locked(client: &Client, keys: &[i64]) -> Result<Vec<i64>> {
    let query = "SELECT key FROM pg_locks JOIN pg_database ON database = oid JOIN unnest($1) AS key ON key = classid::int8 << 32 | objid::int8
                 WHERE locktype = 'advisory' AND objsubid = 1 AND granted AND datname = current_database()";
    client.query_typed(query, &[(&keys, Type::INT8_ARRAY)]).await?.iter().map(|row| Ok(row.try_get(0)?)).collect()
}

pub async fn remove(client: &mut Client, runs: &[&RunSummary], is_rehearsal: bool) -> Result<Removed> {
    let transaction = client.transaction().await?;
    let listed = runs.iter().map(|run| (&*run.run_id, run.status.to_string(), nanoseconds(run.updated_at)));
    let (ids, statuses, times): (Vec<&str>, Vec<String>, Vec<i64>) = listed.collect();
    let of_runs = "WITH gone AS (DELETE FROM runs WHERE (run_id, status, updated_at) IN (SELECT * FROM unnest($1, $2, $3)) RETURNING id, run_id),
                        unused AS (DELETE FROM uses USING gone WHERE run = id),
                        bodies AS (DELETE FROM records USING gone WHERE run = id RETURNING id, run_id, octet_length(body) AS size)
                   SELECT run_id, sum(size) FROM bodies GROUP BY id, run_id ORDER BY id DESC";
    let mut removed = Removed::default();
    for row in transaction
        .query_typed(of_runs, &[(&ids, Type::TEXT_ARRAY), (&statuses, Type::TEXT_ARRAY), (&times, Type::INT8_ARRAY)])
        .await?
    {
        removed.run_ids.push(row.try_get(0)?);
        removed.bytes += row.try_get::<_, i64>(1)? as u64;
    }
    transaction.batch_execute(&format!("SELECT pg_advisory_xact_lock{BLOBS}")).await?;
    let of_blobs =
        "DELETE FROM blobs WHERE NOT EXISTS (SELECT FROM uses WHERE blob = hash) RETURNING octet_length(bytes)";
    for row in transaction.query_typed(of_blobs, &[]).await? {
        (removed.blobs, removed.bytes) = (removed.blobs + 1, removed.bytes + row.try_get::<_, i32>(0)? as u64);
    }
    if is_rehearsal { transaction.rollback().await } else { transaction.commit().await }?;
    Ok(removed)
}
