//! Taking runs out of the file. Even a deletion is first written to the journal, so on a full disk it goes in pieces.

use lockgate_core::log::{Removed, RunSummary};
use rusqlite::{Connection, OptionalExtension, Result, TransactionBehavior, params};

use super::failure::is_full;
use super::room::catch_up;
use super::{packs, schema};
use crate::sql::nanoseconds;

/// Rows or pages in one commit. Few enough that other processes never wait long for the store.
const LARGEST_PIECE: u32 = 20_000;

/// Each deletes up to so many rows of what no run has any more.
const SWEEPS: [&str; 4] = [
    "DELETE FROM uses WHERE (run, blob) IN (SELECT run, blob FROM uses WHERE run IN removed LIMIT ?1)",
    "DELETE FROM blobs WHERE id IN (SELECT id FROM blobs WHERE id NOT IN (SELECT blob FROM uses) LIMIT ?1)",
    "DELETE FROM packs WHERE id IN (SELECT id FROM packs WHERE NOT EXISTS (SELECT 1 FROM blobs WHERE pack = packs.id) LIMIT ?1)",
    "DELETE FROM records WHERE rowid IN (SELECT rowid FROM records WHERE run IN removed LIMIT ?1)",
];

const AS_LISTED: &str = "runs WHERE run_id = ?1 AND status = ?2 AND updated_at = ?3";

/// The number of the run, from a query that finds it only if it is as it was listed.
fn number(connection: &Connection, query: &str, run: &RunSummary) -> Result<Option<i64>> {
    let as_listed = params![run.run_id, run.status.to_string(), nanoseconds(run.updated_at)];
    connection.prepare_cached(query)?.query_row(as_listed, |row| row.get(0)).optional()
}

/// What goes with these runs, each given by its number and its id.
fn measure(connection: &Connection, runs: Vec<(i64, String)>) -> Result<Removed> {
    let (numbers, run_ids): (Vec<i64>, Vec<String>) = runs.into_iter().unzip();
    // A packed blob counts for its share of the pack. A rehearsal may be on a store that has no packs yet.
    let share = match schema::version(connection)? < schema::PACKS_SINCE {
        true => "0",
        false => "(SELECT 1.0 * blobs.length * length(packs.bytes) / packs.length FROM packs WHERE packs.id = pack)",
    };
    let query = format!("WITH going AS (SELECT value FROM json_each(?1))
                 SELECT count(*), total(length(bytes)) + total({share})
                        + (SELECT total(octet_length(body)) FROM records WHERE run IN going)
                 FROM blobs WHERE id NOT IN (SELECT blob FROM uses WHERE run IN (SELECT id FROM runs) AND run NOT IN going)");
    connection.query_row(&query, [serde_json::json!(numbers).to_string()], |row| {
        Ok(Removed { run_ids, blobs: row.get::<_, i64>(0)? as u64, bytes: row.get::<_, f64>(1)? as u64 })
    })
}

pub fn rehearse(connection: &Connection, runs: &[&RunSummary]) -> Result<Removed> {
    let query = format!("SELECT id FROM {AS_LISTED}");
    let mut found = Vec::new();
    for run in runs {
        found.extend(number(connection, &query, run)?.map(|number| (number, run.run_id.clone())));
    }
    measure(connection, found)
}

/// A run is gone as soon as its line is. If the rest is cut short, the next removal finishes it.
pub fn remove(connection: &mut Connection, mut runs: &[&RunSummary]) -> Result<Removed> {
    let query = format!("DELETE FROM {AS_LISTED} RETURNING id");
    let mut gone = Vec::new();
    // Before a commit that fails takes the room for it.
    catch_up(connection);
    let mut pieces = Pieces { connection, size: LARGEST_PIECE, is_tight: false };
    while !runs.is_empty() {
        let (deleted, rest) = pieces.commit(|connection, size| {
            let (some, rest) = runs.split_at(runs.len().min(size as usize));
            let mut deleted = Vec::new();
            for run in some {
                let Some(number) = number(connection, &query, run)? else { continue };
                connection.prepare_cached("INSERT INTO removed VALUES (?1)")?.execute([number])?;
                deleted.push((number, run.run_id.clone()));
            }
            Ok((deleted, rest))
        })?;
        gone.extend(deleted);
        runs = rest;
    }
    let removed = measure(pieces.connection, gone)?;
    for sweep in SWEEPS {
        while pieces.commit(|connection, size| connection.execute(sweep, [size]))? > 0 {}
    }
    let swept = "DELETE FROM removed WHERE NOT EXISTS (SELECT 1 FROM records WHERE records.run = removed.run)
                                       AND NOT EXISTS (SELECT 1 FROM uses WHERE uses.run = removed.run)";
    pieces.commit(|connection, _| connection.execute(swept, []))?;
    while pieces.commit(shrink)? > 0 {}
    Ok(removed)
}

/// Takes removed blobs out of the packs that other runs still use. False if one is damaged, or there is no room.
pub fn clear_packs(connection: &mut Connection) -> Result<bool> {
    let mut are_all_cleared = true;
    for pack in packs::with_scraps(connection)? {
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let cleared = packs::clear_scraps(&transaction, pack);
        are_all_cleared &= unless_full(cleared.and_then(|is_cleared| transaction.commit().map(|()| is_cleared)))?;
    }
    Ok(are_all_cleared)
}

/// Hands up to so many free pages back to the disk, and says how many.
fn shrink(connection: &Connection, pages: u32) -> Result<usize> {
    connection.prepare(&format!("PRAGMA incremental_vacuum({pages})"))?.query_map([], |_| Ok(1))?.sum()
}

/// Commits that are as large as the disk has room for.
struct Pieces<'a> {
    connection: &'a mut Connection,
    size: u32,
    /// The disk has been full, so the journal is emptied before each commit.
    is_tight: bool,
}

impl Pieces<'_> {
    fn commit<T>(&mut self, work: impl Fn(&Connection, u32) -> Result<T>) -> Result<T> {
        loop {
            let is_last_try = self.is_tight && self.size == 1;
            if self.is_tight {
                empty_journal(self.connection)?;
            }
            let transaction = self.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            match work(&transaction, self.size).and_then(|done| transaction.commit().map(|()| done)) {
                Err(error) if is_full(&error) && !is_last_try => {
                    (self.size, self.is_tight) = (self.size.div_ceil(4), true)
                }
                done => {
                    self.size = LARGEST_PIECE.min(self.size + self.size.div_ceil(4));
                    return done;
                }
            }
        }
    }
}

/// False if a reader still needs the journal, or the file has no room for what it holds.
pub fn empty_journal(connection: &Connection) -> Result<bool> {
    unless_full(
        connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0).map(|is_busy: bool| !is_busy)),
    )
}

/// Writes the file anew, since a page keeps stray copies of rows that once moved out of it. False if there is no room.
pub fn rewrite(connection: &Connection) -> Result<bool> {
    unless_full(connection.execute_batch("VACUUM").map(|()| true))
}

fn unless_full(done: Result<bool>) -> Result<bool> {
    done.or_else(|error| if is_full(&error) { Ok(false) } else { Err(error) })
}
