use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use lockgate_core::{
    Context, Engine, Error, Handle, Node, Nodes, Pin, Request, Result, Review, RunFilter, RunLog, State, Status, Store,
    Value, Verdict,
};
use lockgate_store::SqliteStore;
use rusqlite::Connection;
use tempfile::TempDir;

const WORKFLOW: &str = r#"
workflow_id: w
optional_inputs: [table]
outputs: [sealed, forged]
steps:
  - {id: copy, node: set, with: {value: "{{ input.table }}"}}
  - {id: real, node: seal}
  - {id: fake, node: set, with: {value: {$handle: seal, fields: {n: 1}}}}
  - {id: ask, node: human_review}
  - {id: sealed, node: is_sealed, with: {it: "{{ real }}"}}
  - {id: forged, node: is_sealed, with: {it: "{{ fake }}"}}
"#;

fn seal(state: State) -> Result<State> {
    state.service::<AtomicUsize>()?.fetch_add(1, Ordering::Relaxed);
    Ok(state.write(Value::from(Handle::new("seal", [("n", Value::from(1))].into_iter().collect::<Value>()))))
}

fn is_sealed(state: State) -> Result<State> {
    let sealed = state.argument("it").as_handle("seal").is_some();
    Ok(state.write(sealed))
}

fn answer(log: &RunLog, verdict: Verdict) -> Review {
    Review::of_step(&log.blackboard().review.waiting[0], verdict, "a")
}

struct Fixture {
    folder: TempDir,
    engine: Engine,
    seals: Arc<AtomicUsize>,
}

impl Fixture {
    /// A store that holds one run, `r`, waiting at its review step.
    async fn new(table: &str) -> Fixture {
        let nodes = Nodes::default().with(Node::new("seal", seal)).with(Node::new("is_sealed", is_sealed));
        let engine = Engine::new([("workflows/w.yaml", WORKFLOW)].into_iter().collect(), &nodes).unwrap();
        let fixture = Fixture { folder: TempDir::new().unwrap(), engine, seals: Arc::default() };
        let job = fixture.engine.catalog().prepare(Request::new("go").input("table", table)).unwrap();
        let pin = Arc::new(Pin::new(fixture.engine.catalog().files(), []).unwrap());
        fixture.walk(&RunLog::create(fixture.store(), "r", &job, pin, fixture.folder.path()).unwrap()).await;
        fixture
    }

    async fn walk(&self, log: &RunLog) {
        self.engine.execute(&log.job(), Context::default().log(log).service(self.seals.clone())).await.unwrap();
    }

    fn store(&self) -> Arc<dyn Store> {
        Arc::new(SqliteStore::open(&self.folder.path().join("db")).unwrap())
    }

    fn log(&self) -> Result<RunLog> {
        RunLog::open(self.store(), "r")
    }

    fn sql(&self) -> Connection {
        Connection::open(self.folder.path().join("db")).unwrap()
    }
}

#[tokio::test]
async fn a_second_walk_reuses_finished_steps_and_tells_a_handle_from_a_forgery() {
    let fixture = Fixture::new("").await;
    let log = fixture.log().unwrap();
    log.review(answer(&log, Verdict::Approve)).unwrap();
    fixture.walk(&log).await;

    let log = fixture.log().unwrap();
    let (board, steps) =
        (log.blackboard(), log.trace().unwrap().iter().map(|entry| entry.step.to_string()).collect::<Vec<_>>());
    assert_eq!((board.status(), fixture.seals.load(Ordering::Relaxed)), (Status::Succeeded, 1));
    assert_eq!([&board.outputs["sealed"], &board.outputs["forged"]], [&true, &false]);
    assert_eq!(steps, ["route", "input", "copy", "real", "fake", "ask", "ask", "sealed", "forged"]);
}

#[tokio::test]
async fn of_two_verdicts_on_the_same_state_only_the_first_is_taken() {
    let fixture = Fixture::new("").await;
    let (first, second) = (fixture.log().unwrap(), fixture.log().unwrap());
    first.review(answer(&first, Verdict::Reject)).unwrap();
    assert!(matches!(second.review(answer(&second, Verdict::Approve)), Err(Error::Conflict)));
    assert_eq!(fixture.store().runs(&RunFilter::default()).unwrap()[0].status, Status::Rejected);
}

#[tokio::test]
async fn a_large_value_is_stored_once_and_comes_back_whole() {
    let table = "0123456789".repeat(10_000);
    let fixture = Fixture::new(&table).await;
    let size = "SELECT (SELECT sum(length(bytes)) FROM blobs) + (SELECT sum(length(body)) FROM records)";
    assert!(fixture.sql().query_row(size, [], |row| row.get::<_, i64>(0)).unwrap() < 110_000);
    assert_eq!(fixture.log().unwrap().trace().unwrap()[2].writes.as_ref().unwrap().1, table);
}

#[tokio::test]
async fn an_edited_record_or_blob_is_refused() {
    for (edit, said) in [
        ("UPDATE records SET body = replace(body, '\"waiting\"', '\"ok\"')", "does not match its hash"),
        ("DELETE FROM records WHERE position = 2", "record 3 does not match its hash"),
        ("UPDATE blobs SET bytes = zeroblob(9)", "lost or altered the blob"),
    ] {
        let fixture = Fixture::new(&"x".repeat(5000)).await;
        fixture.sql().execute(edit, []).unwrap();
        let error = fixture.log().err().expect(edit).to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[tokio::test]
async fn a_store_from_a_newer_version_is_refused() {
    let fixture = Fixture::new("").await;
    fixture.sql().pragma_update(None, "user_version", 99).unwrap();
    let error = SqliteStore::open(&fixture.folder.path().join("db")).err().unwrap().to_string();
    assert!(error.contains("store format 99") && error.contains("Upgrade"), "{error}");
}
