//! The SQL behind each method of the store.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use lockgate_core::log::{Append, Head, Link, RunFilter, RunSummary};
use rusqlite::types::{Type, Value, ValueRef};
use rusqlite::{Connection, Error, OptionalExtension, Result, Row, params, params_from_iter};

use super::{blobs, packs};
use crate::sql::{SUMMARY, as_in_record, nanoseconds, order, page, words};

/// From this many bytes on, a record is compressed.
const LONG_RECORD: usize = 1000;
/// Of the row of `runs` around it. Looking for the key first spares parsing the records of runs that have no name.
const ASKER: &str = r#"SELECT CASE WHEN instr(body, '"by":') > 0 THEN body ->> '$.started.job.asked.by' END
                       FROM records WHERE run = runs.id AND position = 0"#;

fn summary(row: &Row) -> Result<RunSummary> {
    let unreadable = |column, error| Error::FromSqlConversionFailure(column, Type::Text, error);
    let time = |column| {
        Timestamp::from_nanosecond(row.get::<_, i64>(column)?.into()).map_err(|error| unreadable(column, error.into()))
    };
    Ok(RunSummary {
        run_id: row.get(0)?,
        workflow_id: row.get(1)?,
        status: serde_json::from_value(row.get::<_, String>(2)?.into()).map_err(|error| unreadable(2, error.into()))?,
        question: row.get(3)?,
        started_at: time(4)?,
        updated_at: time(5)?,
    })
}

/// False if a run has grown since the caller read it.
pub fn append(connection: &Connection, appends: &[Append], ready: &HashSet<String>) -> Result<bool> {
    let mut add_record = connection.prepare_cached("INSERT INTO records VALUES (?1, ?2, ?3, ?4)")?;
    // The runs of a batch bring the same catalogue and data.
    let (mut distinct, mut places, mut uses) = (Vec::new(), HashMap::new(), Vec::new());
    for one in appends {
        let Some(run) = claim(connection, one)? else { return Ok(false) };
        for (position, link) in (one.after as i64..).zip(one.links) {
            // Lists of runs search the first record.
            match position > 0 && link.body.len() >= LONG_RECORD {
                true => {
                    add_record.execute(params![run, position, link.hash, packs::compress(link.body.as_bytes())?])?
                }
                false => add_record.execute(params![run, position, link.hash, link.body])?,
            };
        }
        for (hash, bytes) in one.blobs.iter().filter_map(|blob| Some((blob.hash(), &blob.bytes()?[..]))) {
            let place = *places.entry(hash).or_insert_with(|| {
                distinct.push((hash, bytes));
                distinct.len() - 1
            });
            uses.push((run, place));
        }
    }
    let ids = blobs::add_all(connection, &distinct, ready)?;
    let mut add_use = connection.prepare_cached("INSERT INTO uses VALUES (?1, ?2) ON CONFLICT DO NOTHING")?;
    uses.into_iter().try_for_each(|(run, place)| add_use.execute([run, ids[place]]).map(drop)).map(|()| true)
}

fn claim(connection: &Connection, Append { summary, after, links, .. }: &Append) -> Result<Option<i64>> {
    let RunSummary { run_id, workflow_id, status, question, started_at, updated_at } = summary;
    let records = *after as i64 + links.len() as i64;
    let head = links.last().map(|link| link.hash);
    let status = status.to_string();
    let started_at = nanoseconds(*started_at);
    let updated_at = nanoseconds(*updated_at);
    let claimed = if *after == 0 {
        // The number of a removed run is not free until its records have gone.
        let insert =
            "INSERT INTO runs (id, run_id, records, head, status, updated_at, workflow_id, question, started_at)
                      VALUES (1 + max(ifnull((SELECT max(id) FROM runs), 0), ifnull((SELECT max(run) FROM removed), 0)),
                              ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8) ON CONFLICT DO NOTHING RETURNING id";
        let values = params![run_id, records, head, status, updated_at, workflow_id, question, started_at];
        connection.prepare_cached(insert)?.query_row(values, |row| row.get(0))
    } else {
        let update = "UPDATE runs SET records = ?2, head = ?3, status = ?4, updated_at = ?5
                      WHERE run_id = ?1 AND records = ?6 RETURNING id";
        let values = params![run_id, records, head, status, updated_at, *after as i64];
        connection.prepare_cached(update)?.query_row(values, |row| row.get(0))
    };
    claimed.optional()
}

pub fn head(connection: &Connection, run_id: &str) -> Result<Option<Head>> {
    let head =
        |row: &Row| Ok(Head { summary: summary(row)?, records: row.get::<_, i64>(6)? as u64, hash: row.get(7)? });
    let query = format!("SELECT {SUMMARY}, records, head FROM runs WHERE run_id = ?1");
    connection.prepare_cached(&query)?.query_row([run_id], head).optional()
}

pub fn links(connection: &Connection, run_id: &str) -> Result<Vec<Link>> {
    let query = "SELECT hash, body FROM records JOIN runs ON run = id WHERE run_id = ?1 ORDER BY position";
    let link = |row: &Row| Ok(Link { hash: row.get(0)?, body: body(row)? });
    connection.prepare_cached(query)?.query_map([run_id], link)?.collect()
}

/// One that cannot be unpacked is empty, and so does not match its hash.
fn body(row: &Row) -> Result<String> {
    let ValueRef::Blob(bytes) = row.get_ref(1)? else { return row.get(1) };
    Ok(packs::decompress(bytes).and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default())
}

pub fn asker(connection: &Connection, run_id: &str) -> Result<Option<String>> {
    let mut query = connection.prepare_cached(&format!("SELECT ({ASKER}) FROM runs WHERE run_id = ?1"))?;
    query.query_row([run_id], |row| row.get(0)).optional().map(Option::flatten)
}

fn conditions(filter: &RunFilter) -> (String, Vec<Value>) {
    let mut conditions = "instr(run_id, ?) > 0".to_owned();
    let mut values = vec![Value::from(filter.id_part.clone())];
    if !filter.statuses.is_empty() {
        conditions += &format!(" AND status IN ({})", vec!["?"; filter.statuses.len()].join(", "));
        values.extend(filter.statuses.iter().map(|status| status.to_string().into()));
    }
    if let Some(workflow_id) = &filter.workflow_id {
        conditions += " AND workflow_id = ?";
        values.push(workflow_id.clone().into());
    }
    if let Some(before) = filter.updated_before {
        conditions += " AND updated_at < ?";
        values.push(nanoseconds(before).into());
    }
    for word in words(filter) {
        conditions +=
            &format!(" AND (instr(lower(run_id || ' ' || question), ?) > 0 OR instr(lower(({ASKER})), ?) > 0)");
        values.extend([word.clone().into(), word.into()]);
    }
    if let Some(name) = &filter.submitted_by {
        conditions += " AND (SELECT CASE WHEN instr(body, ?) > 0 THEN body ->> '$.started.job.asked.by' END
                             FROM records WHERE run = runs.id AND position = 0) = ?";
        values.extend([as_in_record(name).into(), name.clone().into()]);
    }
    (conditions, values)
}

pub fn runs(connection: &Connection, filter: &RunFilter) -> Result<Vec<RunSummary>> {
    let (conditions, mut values) = conditions(filter);
    values.extend(page(filter).map(Value::from));
    let query = format!("SELECT {SUMMARY} FROM runs WHERE {conditions} ORDER BY {} LIMIT ? OFFSET ?", order(filter));
    connection.prepare_cached(&query)?.query_map(params_from_iter(values), summary)?.collect()
}

pub fn count(connection: &Connection, filter: &RunFilter) -> Result<usize> {
    let (conditions, values) = conditions(filter);
    let mut query = connection.prepare_cached(&format!("SELECT count(*) FROM runs WHERE {conditions}"))?;
    query.query_row(params_from_iter(values), |row| row.get::<_, i64>(0)).map(|count| count as usize)
}
