//! Storing each blob once, as it is or in a pack, and reading it back.

use std::collections::HashSet;

use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::packs::{self, Place, Reader};

const PIECE: usize = 1 << 20;
/// Fewer bytes than this are not worth a pack.
const SHORTEST_PACK: usize = 32 << 10;
/// How much of a long blob is compressed on trial.
const SAMPLE: usize = 128 << 10;

/// A hash, and its bytes.
pub type Named<'a> = (&'a str, &'a [u8]);

/// Gives their numbers. No two may be the same. Those that are `ready` have been compared with the store's copy.
pub fn add_all(connection: &Connection, blobs: &[Named], ready: &HashSet<String>) -> Result<Vec<i64>> {
    let mut reader = Reader::default();
    let find = |blob: &Named| intact(connection, *blob, ready.contains(blob.0), &mut reader);
    let mut ids: Vec<Option<i64>> = blobs.iter().map(find).collect::<Result<_>>()?;
    // A damaged copy is replaced, or the new run would be damaged from its start.
    for group in groups(blobs, (0..blobs.len()).filter(|&at| ids[at].is_none())) {
        let contents: Vec<&[u8]> = group.iter().map(|&at| blobs[at].1).collect();
        let mut places =
            if is_worth_packing(&contents)? { packs::add(connection, &contents)? } else { Vec::new() }.into_iter();
        for at in group {
            ids[at] = Some(match places.next() {
                Some(place) => add_packed(connection, blobs[at].0, &place)?,
                None => add_plain(connection, blobs[at])?,
            });
        }
    }
    Ok(ids.into_iter().flatten().collect())
}

/// These places among the blobs, in groups that fit a pack.
fn groups(blobs: &[Named], places: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
    let (mut groups, mut open, mut length) = (Vec::new(), Vec::new(), 0);
    for (at, own) in places.map(|at| (at, blobs[at].1.len())) {
        if own > packs::LONGEST {
            groups.push(vec![at]);
            continue;
        } else if length + own > packs::LONGEST {
            groups.push(std::mem::take(&mut open));
            length = 0;
        }
        open.push(at);
        length += own;
    }
    groups.push(open);
    groups
}

/// A large table of numbers only halves, and every run on it would have to unpack it.
fn is_worth_packing(contents: &[&[u8]]) -> Result<bool> {
    match contents {
        [only] if only.len() > packs::LONGEST => {
            let sample = &only[only.len() / 2..][..SAMPLE];
            Ok(u32::try_from(only.len()).is_ok() && packs::compress(sample)?.len() < SAMPLE / 4)
        }
        _ => Ok(contents.iter().map(|bytes| bytes.len()).sum::<usize>() >= SHORTEST_PACK),
    }
}

/// From these three columns on. A store of an older format lacks them.
fn place(row: &Row, first: usize) -> Option<Place> {
    Some(Place { pack: row.get(first).ok()?, start: row.get(first + 1).ok()?, length: row.get(first + 2).ok()? })
}

/// The number of the store's copy, if it has one with these very bytes.
fn intact(
    connection: &Connection,
    (hash, bytes): Named,
    is_compared: bool,
    reader: &mut Reader,
) -> Result<Option<i64>> {
    let query = "SELECT id, length(bytes), pack, start, length FROM blobs WHERE hash = ?1 AND typeof(bytes) = 'blob'";
    let row = |row: &Row| Ok((row.get(0)?, row.get::<_, i64>(1)? as usize, place(row, 2)));
    let Some((id, length, place)) = connection.prepare_cached(query)?.query_row([hash], row).optional()? else {
        return Ok(None);
    };
    let is_same = match place.filter(|_| length == 0) {
        Some(place) => is_compared || reader.read(connection, &place)?.is_some_and(|stored| stored == bytes),
        None => length == bytes.len() && (is_compared || holds(connection, id, bytes)?),
    };
    Ok(is_same.then_some(id))
}

fn holds(connection: &Connection, id: i64, bytes: &[u8]) -> Result<bool> {
    let stored = connection.blob_open("main", "blobs", "bytes", id, true)?;
    let mut piece = vec![0; bytes.len().min(PIECE)];
    Ok(bytes.chunks(PIECE).enumerate().all(|(number, own)| {
        stored.read_at_exact(&mut piece[..own.len()], number * PIECE).is_ok() && piece[..own.len()] == *own
    }))
}

/// The bytes go in a piece at a time. Bound as a value, SQLite would copy a large table twice.
fn add_plain(connection: &Connection, (hash, bytes): Named) -> Result<i64> {
    let add = "INSERT INTO blobs (hash, bytes) VALUES (?1, zeroblob(?2))
               ON CONFLICT DO UPDATE SET bytes = zeroblob(?2), pack = NULL, start = NULL, length = NULL";
    connection.prepare_cached(add)?.execute(params![hash, bytes.len() as i64])?;
    let id = connection.prepare_cached("SELECT id FROM blobs WHERE hash = ?1")?.query_row([hash], |row| row.get(0))?;
    connection.blob_open("main", "blobs", "bytes", id, false)?.write_at(bytes, 0).map(|()| id)
}

fn add_packed(connection: &Connection, hash: &str, Place { pack, start, length }: &Place) -> Result<i64> {
    let add = "INSERT INTO blobs (hash, bytes, pack, start, length) VALUES (?1, x'', ?2, ?3, ?4)
               ON CONFLICT DO UPDATE SET bytes = x'', pack = ?2, start = ?3, length = ?4 RETURNING id";
    connection.prepare_cached(add)?.query_row(params![hash, pack, start, length], |row| row.get(0))
}

pub fn read(connection: &Connection, hash: &str, reader: &mut Reader) -> Result<Option<Vec<u8>>> {
    let row = |row: &Row| Ok((row.get::<_, Vec<u8>>(2)?, place(row, 3)));
    match connection.prepare_cached("SELECT * FROM blobs WHERE hash = ?1")?.query_row([hash], row).optional()? {
        Some((bytes, Some(place))) if bytes.is_empty() => reader.read(connection, &place),
        found => Ok(found.map(|(bytes, _)| bytes)),
    }
}
