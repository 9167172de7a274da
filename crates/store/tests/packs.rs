//! SQLite's compressed blobs and records.

use lockgate_core::Status;
use lockgate_core::log::{Append, Blob, Link, RunSummary, Store};
use lockgate_store::SqliteStore;
use rusqlite::Connection;
use tempfile::TempDir;

fn open() -> (TempDir, SqliteStore, Connection) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("db");
    (folder, SqliteStore::open(&path).unwrap(), Connection::open(path).unwrap())
}

fn summary(run_id: &str) -> RunSummary {
    let (workflow_id, question, started_at, updated_at) = Default::default();
    RunSummary { run_id: run_id.into(), workflow_id, status: Status::Succeeded, question, started_at, updated_at }
}

fn links() -> [Link; 2] {
    ["first ", "second "].map(|word| Link { hash: [0; 32], body: word.repeat(500) })
}

/// The runs share one commit.
fn commit(store: &SqliteStore, runs: &[(&str, &[Blob])]) {
    let (summaries, links) = (runs.iter().map(|(id, _)| summary(id)).collect::<Vec<_>>(), links());
    let appends =
        summaries.iter().zip(runs).map(|(summary, (_, blobs))| Append { summary, after: 0, links: &links, blobs });
    store.commit(&appends.collect::<Vec<_>>()).unwrap();
}

fn blob(words: &str, times: usize) -> Blob {
    Blob::new(words.repeat(times).into_bytes())
}

fn is_whole(store: &SqliteStore, blob: &Blob) -> bool {
    store.blob(blob.hash()).unwrap().as_deref() == blob.bytes().map(|bytes| &bytes[..])
}

/// The text of each pack.
fn packs(sql: &Connection) -> Vec<String> {
    let mut query = sql.prepare("SELECT bytes FROM packs ORDER BY id").unwrap();
    let unpacked = |bytes: Vec<u8>| String::from_utf8(zstd::decode_all(&bytes[..]).unwrap()).unwrap();
    query.query_map([], |row| row.get(0).map(unpacked)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn blobs_of_any_length_and_long_records_come_back_whole_from_little_room() {
    let (_folder, store, sql) = open();
    let blobs =
        [("", 0), ("a", 1), ("b", 3 << 20), ("c", 5 << 20), ("d", 2 << 20), ("e", 9000)].map(|(a, b)| blob(a, b));
    commit(&store, &[("r", &blobs)]);
    commit(&store, &[("s", &blobs)]);
    assert!(blobs.iter().all(|blob| is_whole(&store, blob)));
    assert_eq!(packs(&sql).iter().map(String::len).collect::<Vec<_>>(), [5 << 20, (3 << 20) + 1, (2 << 20) + 9000]);
    assert_eq!(store.read("s").unwrap().unwrap().1, links());
    let bytes = store.remove(&[summary("r"), summary("s")], false).unwrap().bytes;
    assert!((6000..8000).contains(&bytes) && packs(&sql).is_empty(), "{bytes}");
}

#[test]
fn a_removed_run_leaves_no_text_in_a_pack_that_another_still_uses() {
    let (_folder, store, sql) = open();
    let [private, shared, open] = ["PRIVATE ", "shared ", "open "].map(|word| blob(word, 9000));
    commit(&store, &[("r", &[private.clone(), shared.clone()]), ("s", &[shared.clone(), open.clone()])]);
    assert!(is_whole(&store, &private) && packs(&sql).concat().contains("PRIVATE"));
    store.remove(&[summary("r")], false).unwrap();
    assert!(store.wipe().unwrap() && !packs(&sql).concat().contains("PRIVATE"));
    assert_eq!([&private, &shared, &open].map(|blob| is_whole(&store, blob)), [false, true, true]);
}

#[test]
fn damage_to_a_pack_shows_at_once_and_is_mended_by_the_next_run_that_brings_its_blobs() {
    for edit in [
        "UPDATE packs SET bytes = substr(bytes, 1, 20)",
        "UPDATE blobs SET start = start + 1",
        "UPDATE blobs SET length = 1 << 31",
        "DELETE FROM packs",
    ] {
        let (_folder, store, sql) = open();
        let blobs = ["one ", "other "].map(|word| blob(word, 9000));
        commit(&store, &[("r", &blobs)]);
        assert!(is_whole(&store, &blobs[0]));
        sql.execute_batch(edit).unwrap();
        assert!(!is_whole(&store, &blobs[0]), "{edit}");
        commit(&store, &[("s", &blobs)]);
        assert!(blobs.iter().all(|blob| is_whole(&store, blob)), "{edit}");
    }
}
