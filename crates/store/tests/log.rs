//! What every store must do. With `TEST_POSTGRES` set to a URL, the same tests are of PostgreSQL.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use lockgate_core::execute::Context;
use lockgate_core::log::{Append, Pin, RunFilter, RunLog, Store};
use lockgate_core::review::{Review, Verdict};
use lockgate_core::{Engine, Error, Handle, Node, Nodes, Request, Result, State, Status, Value};

use database::Database;

mod database;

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
    Review::of_step(&log.blackboard(), &log.blackboard().review.waiting[0], verdict, "a")
}

struct Fixture {
    database: Database,
    engine: Engine,
    seals: Arc<AtomicUsize>,
}

impl Fixture {
    /// A store that holds one run, `r`, waiting at its review step.
    async fn new(table: &str) -> Fixture {
        let nodes = Nodes::default().with(Node::new("seal", seal)).with(Node::new("is_sealed", is_sealed));
        let engine = Engine::new([("workflows/w.yaml", WORKFLOW)].into_iter().collect(), &nodes).unwrap();
        let fixture = Fixture { database: Database::new(), engine, seals: Arc::default() };
        fixture.walk(&fixture.begun("r", Request::new("go").input("table", table))).await;
        fixture
    }

    fn begun(&self, run_id: &str, request: Request) -> RunLog {
        let (job, pin) =
            (self.engine.catalog().prepare(request).unwrap(), Pin::new(self.engine.catalog().files(), []).unwrap());
        RunLog::create(self.store(), run_id, &job, Arc::new(pin), "home".as_ref()).unwrap()
    }

    async fn walk(&self, log: &RunLog) {
        self.engine.execute(&log.job(), Context::default().log(log).service(self.seals.clone())).await.unwrap();
    }

    fn store(&self) -> Arc<dyn Store> {
        self.database.open().unwrap()
    }

    fn log(&self) -> Result<RunLog> {
        RunLog::open(self.store(), "r")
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
async fn a_node_with_effects_finds_the_log_stored_before_and_after_it_and_no_replay_runs_it() {
    /// Notes how many steps another reader of the store can see.
    struct Witness(Arc<dyn Store>, std::sync::Mutex<Vec<usize>>);
    fn look(state: State) -> Result<State> {
        let witness = state.service::<Witness>()?;
        witness.1.lock().unwrap().push(RunLog::open(witness.0.clone(), "r")?.trace()?.len());
        Ok(state.write(true))
    }
    let nodes = Nodes::default().with(Node::new("act", look).with_effects()).with(Node::new("look", look));
    let workflow =
        "{workflow_id: w, steps: [{id: a, node: set, with: {value: 1}}, {id: b, node: act}, {id: c, node: look}]}";
    let engine = Engine::new([("workflows/w.yaml", workflow)].into_iter().collect(), &nodes).unwrap();
    let fixture = Fixture { database: Database::new(), engine, seals: Arc::default() };
    let (log, witness) =
        (fixture.begun("r", Request::new("go")), Arc::new(Witness(fixture.store(), Vec::new().into())));

    fixture.engine.execute(&log.job(), Context::default().log(&log).service(witness.clone())).await.unwrap();
    assert_eq!(*witness.1.lock().unwrap(), [3, 4]);
    let log = fixture.log().unwrap();
    fixture.engine.execute(&log.job(), Context::default().replay(&log).service(witness.clone())).await.unwrap();
    assert_eq!(*witness.1.lock().unwrap(), [3, 4, 5]);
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
    let table: String = std::iter::repeat_with(fastrand::alphanumeric).take(100_000).collect();
    let fixture = Fixture::new(&table).await;
    let all = fixture.store().runs(&RunFilter::default()).unwrap();
    assert!((70_000..110_000).contains(&fixture.store().remove(&all, true).unwrap().bytes));
    assert_eq!(fixture.log().unwrap().trace().unwrap()[2].writes.as_ref().unwrap().1, table);
}

#[tokio::test]
async fn an_edited_record_or_blob_is_refused() {
    for (edit, said) in [
        ("UPDATE records SET body = replace(body, '\"waiting\"', '\"ok\"')", "does not match its hash"),
        ("DELETE FROM records WHERE position = 2", "record 3 does not match its hash"),
        ("UPDATE blobs SET bytes = substr(bytes, 2)", "lost or altered the blob"),
    ] {
        let fixture = Fixture::new(&"x".repeat(5000)).await;
        fixture.database.execute(edit);
        let error = fixture.log().err().expect(edit).to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[tokio::test]
async fn a_store_from_a_newer_version_is_refused() {
    let fixture = Fixture::new("").await;
    fixture.database.set_version(99);
    let error = fixture.database.open().err().unwrap().to_string();
    assert!(error.contains("store format 99") && error.contains("Upgrade"), "{error}");
}

#[tokio::test]
async fn a_store_of_version_1_is_migrated_with_its_runs_whole() {
    let fixture = Fixture::new(&"x".repeat(5000)).await;
    let before = fixture.log().unwrap().contents().unwrap();
    fixture.database.execute("DROP TABLE IF EXISTS removed");
    if let Database::Sqlite(_) = fixture.database {
        let columns = ["pack", "start", "length"].map(|column| format!("ALTER TABLE blobs DROP {column};")).concat();
        fixture.database.execute(&format!("DROP TABLE packs; DROP INDEX blobs_by_pack; {columns}"));
    }
    fixture.database.set_version(1);
    if let Database::Postgres { url, schema } = &fixture.database {
        let options = "options=-c%20default_transaction_read_only%3Don";
        let standby = Database::Postgres { url: url.clone(), schema: format!("{schema}&{options}") }.open().unwrap();
        let log = RunLog::open(standby, "r").unwrap();
        assert_eq!(log.contents().unwrap().links, before.links);
        assert!(log.review(answer(&log, Verdict::Reject)).unwrap_err().to_string().contains("older format"));
    }
    let log = fixture.log().unwrap();
    let after = log.contents().unwrap();
    assert_eq!((after.links, after.blobs), (before.links, before.blobs));
    log.review(answer(&log, Verdict::Approve)).unwrap();
    fixture.walk(&log).await;
    assert_eq!((log.summary().status, fixture.seals.load(Ordering::Relaxed)), (Status::Succeeded, 1));
}

#[tokio::test]
async fn a_driver_that_was_overtaken_cannot_append() {
    let fixture = Fixture::new("").await;
    let first = fixture.begun("q", Request::new("go"));
    first.leave_to_queue();
    first.commit().unwrap();
    let taken_up = || RunLog::open(fixture.store(), "q").inspect(|log| log.resume(None, None).unwrap()).unwrap();
    // It has read the log as its driver left it, and holds no lock: as a driver whose lease ran out.
    let stalled = (drop(taken_up()), RunLog::open(fixture.store(), "q").unwrap()).1;
    drop(taken_up());
    let before = fixture.store().head("q").unwrap();
    let walked =
        fixture.engine.execute(&stalled.job(), Context::default().log(&stalled).service(fixture.seals.clone())).await;
    assert!(matches!(walked, Err(Error::Conflict)));
    assert_eq!(fixture.store().head("q").unwrap(), before);
}

#[tokio::test]
async fn a_commit_of_several_runs_is_whole_or_absent() {
    let fixture = Fixture::new("").await;
    let logs = ["a", "r", "b"].map(|id| fixture.begun(id, Request::new("again")));
    assert!(matches!(RunLog::commit_all(&logs), Err(Error::Conflict)));
    assert_eq!(fixture.store().count(&RunFilter::default()).unwrap(), 1);
}

#[tokio::test]
async fn a_lock_has_one_holder_and_keeps_its_run_from_being_removed() {
    let fixture = Fixture::new("").await;
    let (one, other) = (fixture.store(), fixture.store());
    let (held, all) = (one.lock("r").unwrap(), one.runs(&RunFilter::default()).unwrap());
    assert_eq!(
        [held.is_some(), one.lock("r").unwrap().is_some(), other.lock("r").unwrap().is_some()],
        [true, false, false]
    );
    assert_eq!(["r", "s"].map(|id| other.is_locked(id).unwrap()), [true, false]);
    assert!(other.remove(&all, false).unwrap().run_ids.is_empty());
    drop(held);
    assert_eq!(other.remove(&all, false).unwrap().run_ids, ["r"]);
}

#[tokio::test]
async fn removing_a_run_keeps_the_blobs_that_another_uses() {
    let fixture = Fixture::new(&"x".repeat(5000)).await;
    fixture.walk(&fixture.begun("s", Request::new("go"))).await;
    let (store, listed) = (fixture.store(), [fixture.log().unwrap().summary()]);
    let rehearsed = store.remove(&listed, true).unwrap();
    assert_eq!((rehearsed.blobs, store.remove(&listed, false).unwrap()), (1, rehearsed));
    assert!(store.read("r").unwrap().is_none());
    assert_eq!(RunLog::open(store, "s").unwrap().contents().unwrap().blobs.len(), 1);
}

#[tokio::test]
async fn runs_are_filtered_ordered_and_paged_and_any_text_comes_back_as_it_was() {
    let (fixture, odd) = (Fixture::new("").await, "100% 青岚\0_'; DROP TABLE runs; --");
    for (id, question, by) in [("a", odd, "甲 \"A\""), ("b", "GDP of A", "Ann"), ("c", r#"gdp, "by":"Ann""#, "Anna")] {
        fixture.begun(id, Request::new(question).by(by)).commit().unwrap();
    }
    let store = fixture.store();
    let found = |change: &dyn Fn(&mut RunFilter)| {
        let mut filter = RunFilter::default();
        change(&mut filter);
        let ids: String = store.runs(&filter).unwrap().into_iter().map(|run| run.run_id).collect();
        format!("{ids} {}", store.count(&filter).unwrap())
    };
    assert_eq!(found(&|_| {}), "cbar 4");
    assert_eq!(found(&|filter| filter.waiting_first = true), "rcba 4");
    assert_eq!(found(&|filter| (filter.offset, filter.limit) = (1, Some(2))), "ba 4");
    assert_eq!(found(&|filter| filter.offset = usize::MAX), " 4");
    assert_eq!(found(&|filter| filter.statuses = vec![Status::Failed, Status::NeedsHumanReview]), "r 1");
    assert_eq!(found(&|filter| filter.workflow_id = Some("other".into())), " 0");
    assert_eq!(
        found(&|filter| filter.updated_before = Some(store.head("b").unwrap().unwrap().summary.updated_at)),
        "ar 2"
    );
    assert_eq!(["Gdp", "%", "青岚"].map(|words| found(&|filter| filter.words = words.into())), ["cb 2", "a 1", "a 1"]);
    assert_eq!(
        [" of  gdp", "ANNA gdp", "甲 青岚", "甲 gdp"].map(|words| found(&|filter| filter.words = words.into())),
        ["b 1", "c 1", "a 1", " 0"]
    );
    assert_eq!(["a", "r", "absent"].map(|id| store.asker(id).unwrap()), [Some("甲 \"A\"".into()), None, None]);
    assert_eq!(
        ["甲 \"A\"", "Ann", "ann", ""].map(|name| found(&|filter| filter.submitted_by = Some(name.into()))),
        ["a 1", "b 1", " 0", " 0"]
    );
    assert_eq!(store.head("a").unwrap().unwrap().summary.question, odd);
    assert_eq!(store.head("\0").unwrap(), None);
}

#[tokio::test]
async fn a_blob_that_was_altered_is_mended_by_the_next_run_that_brings_it() {
    let fixture = Fixture::new("").await;
    let whole = fixture.log().unwrap().contents().unwrap();
    // Each keeps its length.
    fixture.database.execute(match fixture.database {
        Database::Sqlite(_) => "UPDATE blobs SET bytes = zeroblob(length(bytes))",
        Database::Postgres { .. } => "UPDATE blobs SET bytes = set_byte(bytes, 0, 255)",
    });
    assert!(fixture.log().unwrap().contents().is_err());
    let summary = lockgate_core::log::RunSummary { run_id: "s".into(), ..whole.summary.clone() };
    fixture
        .store()
        .commit(&[Append { summary: &summary, after: 0, links: &whole.links, blobs: &whole.blobs }])
        .unwrap();
    assert_eq!(fixture.log().unwrap().contents().unwrap().blobs, whole.blobs);
}

#[test]
fn an_address_is_shown_without_its_password() {
    assert_eq!(
        lockgate_store::without_password("postgres://h/db?user=me@corp&password=x"),
        "postgres://h/db?user=me@corp"
    );
    for (given, shown) in [
        ("postgres://u:p@ss@h:1/d?sslmode=disable", "postgres://u@h:1/d?sslmode=disable"),
        ("postgres://h/d?user=u&password=p", "postgres://h/d?user=u"),
        ("postgres://u:p/w?d@h", "postgres://u@h"),
        ("a@b:c", "a@b:c"),
    ] {
        assert_eq!(lockgate_store::without_password(given), shown);
    }
}
