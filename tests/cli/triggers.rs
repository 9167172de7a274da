//! Schedules and webhooks without a server: their checks, their test cases, and what is due at a given time.

use jiff::{SignedDuration, Timestamp};
use lockgate_core::Engine;
use lockgate_core::catalog::CatalogFiles;
use lockgate_runner::{Runs, Scheduler};

use crate::{Desk, has, text};

fn desk(head: &str) -> Desk {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "default_workflow: other\ninputs: {n: {type: number}, scan: {type: file}}");
    desk.write("workflows/other.yaml", "{workflow_id: other, steps: []}");
    desk.write("workflows/w.yaml", format!("workflow_id: w\n{head}\nsteps: []\n"));
    desk
}

#[test]
fn a_workflow_with_a_trigger_needs_no_phrases_and_each_slip_in_one_is_named() {
    for sound in ["webhook: {verify: none}", "schedule: {cron: 0 8 * * MON, time_zone: UTC}"] {
        assert_eq!(desk(sound).call("check").out, "No problems found.\n");
    }
    for (head, said) in [
        ("schedule: {cron: 0 8 * *, time_zone: UTC}", "Write five fields"),
        ("schedule: {cron: 0 0 8 * * MON, time_zone: UTC}", "Write five fields"),
        ("schedule: {cron: 0 25 * * *, time_zone: UTC}", "`cron` cannot be read"),
        ("schedule: {cron: 0 8 30 2 *, time_zone: UTC}", "never comes"),
        ("schedule: {cron: 0 8 * * *}", "`time_zone` is missing"),
        ("schedule: {cron: 0 8 * * *, time_zone: Europe/Berln}", "Did you mean `Europe/Berlin`?"),
        ("schedule: {cron: 0 8 * * *, time_zone: UTC}\nrequired_inputs: [n]", "lacks the required input `n`"),
        ("schedule: {cron: 0 8 * * *, time_zone: UTC, question: '{{ body }}'}", "Use one of: `date`, `at`"),
        ("webhook: {secret_env: S}", "`verify` is missing"),
        ("webhook: {verify: stripe}", "Add `secret_env: NAME`"),
        ("webhook: {verify: stripe, secret_env: whsec_abc}", "not the name of a variable"),
        ("webhook: {verify: none, secret_env: S}", "no secret is checked"),
        ("webhook: {verify: hmac, secret_env: S}", "which header"),
        ("webhook: {verify: github, secret_env: S, header: X}", "take a `header`"),
        ("webhook: {verify: none, key: \"'x'\"}", "the same for every delivery"),
        ("webhook: {verify: none, key: id}", "`id` cannot be read here"),
        ("webhook: {verify: none, when: \"headers['X-Event'] == 'a'\"}", "Write `x-event`"),
        ("webhook: {verify: none, inputs: {totl: 1}}\nrequired_inputs: [total]", "Did you mean `total`?"),
        ("webhook: {verify: none, reply_within: 5s}", "no outputs"),
        ("webhook: {verify: none, reply_within: 5m}", "60s at most"),
    ] {
        let checked = desk(head).call("check");
        has(&checked.out, said);
        assert_eq!(checked.code, 2, "{head}");
    }
}

#[test]
fn a_case_starts_from_a_delivery_or_from_a_time_that_is_on_the_schedule() {
    let desk = desk(
        "optional_inputs: [n, at, scan]
schedule: {cron: 0 8 * * MON, time_zone: Asia/Shanghai, inputs: {at: '{{ at }}', scan: tests/a.txt}}
webhook: {verify: github, secret_env: UNSET, key: \"{{ headers['x-id'] }}/{{ query.shop }}\"}",
    );
    let sent = "{body: {n: '7', more: 1}, headers: {X-Id: 5}, query: {shop: a}, files: {scan: tests/a.txt}}";
    let case = |run: &str, expect: &str| {
        let cases = format!("cases:\n- run: {{{run}}}\n  expect: {{{expect}}}\n  contains: {{inputs.scan: a.txt}}");
        desk.write("tests/a.txt", "paper").write("tests/t.yaml", cases).call("test").out
    };
    has(&case(&format!("workflow: w, webhook: {sent}"), "inputs.n: 7, key: 5/a, submitted_by: webhook"), "1 passed");
    has(&case("workflow: w, schedule: 2027-01-04 08:00", "inputs.at: '2027-01-04T08:00:00+08:00'"), "1 passed");
    for (run, said) in [
        ("workflow: w, schedule: 2027-01-05 08:00", "whose next time is 2027-01-11 08:00"),
        ("workflow: w, schedule: Monday", "is not a time"),
        ("schedule: 2027-01-04 08:00", "`other` has no `schedule`"),
        ("workflow: w, question: go, schedule: 2027-01-04 08:00", "Keep one"),
    ] {
        has(&case(run, "status: succeeded"), said);
    }
}

/// A yearly schedule, whose servers are told what time it is.
struct Yearly {
    desk: Desk,
    runs: Runs,
    year: i16,
}

impl Yearly {
    fn new(more: &str) -> Yearly {
        let desk = desk(&format!("schedule: {{cron: 0 0 1 1 *, time_zone: UTC, question: '{{{{ date }}}}', {more}}}"));
        let runs = Runs::at(desk.path(".lockgate")).unwrap();
        Yearly { desk, runs, year: Timestamp::now().to_zoned_datetime(jiff::tz::TimeZone::UTC).year() }
    }

    /// How many runs a server starts, so many years from this one and so many minutes into it.
    fn starts(&self, server: &mut Scheduler, years: i16, minutes: i64) -> usize {
        let engine = Engine::new(CatalogFiles::read(self.desk.path("")).unwrap(), &lockgate_runner::nodes()).unwrap();
        let new_year: Timestamp = format!("{}-01-01T00:00:00Z", self.year + years).parse().unwrap();
        server.start_due(&self.runs, &engine, 10, new_year + SignedDuration::from_mins(minutes)).len()
    }

    fn after_restart(&self, years: i16, minutes: i64) -> usize {
        self.starts(&mut Scheduler::default(), years, minutes)
    }

    fn edit(&self, old: &str, new: &str) {
        let before = std::fs::read_to_string(self.desk.path("workflows/w.yaml")).unwrap();
        self.desk.write("workflows/w.yaml", before.replace(old, new));
    }
}

#[test]
fn a_time_has_one_run_among_racing_servers_and_after_a_restart() {
    let yearly = Yearly::new("");
    let started = std::thread::scope(|scope| {
        [(); 4].map(|()| scope.spawn(|| yearly.after_restart(0, 0))).map(|server| server.join().unwrap())
    });
    assert_eq!((started.iter().sum::<usize>(), yearly.after_restart(0, 0), yearly.after_restart(0, 30)), (1, 0, 0));
    let run = &yearly.runs.list(&Default::default()).unwrap()[0].summary;
    assert!(run.run_id.starts_with(&format!("{}0101-", yearly.year)));
}

#[test]
fn only_the_latest_missed_time_is_caught_up_and_only_if_the_schedule_was_in_force() {
    let yearly = Yearly::new("catch_up: 2h");
    assert_eq!(yearly.after_restart(0, 30), 0, "a new schedule has missed nothing");
    assert_eq!(yearly.after_restart(0, 0), 1);
    assert_eq!(yearly.after_restart(3, 121), 0, "it is too late");
    yearly.edit("0 0 1 1", "10 0 1 1");
    assert_eq!(yearly.after_restart(0, 30), 0, "a time that was moved has had its run");
    yearly.edit("10 0 1 1", "0 0 1 1");
    assert_eq!(yearly.after_restart(3, 119), 1);
    let questions: Vec<_> =
        yearly.runs.list(&Default::default()).unwrap().into_iter().map(|run| run.summary.question).collect();
    assert_eq!(questions, [3, 0].map(|years| format!("{}-01-01", yearly.year + years)));
}

#[test]
fn a_run_that_cannot_start_is_tried_again_and_a_pruned_one_is_not() {
    let yearly = Yearly::new("data: [sales.csv]");
    yearly.edit("steps: []", "steps: [{id: rows, node: load_table, with: {table: sales}}]");
    let server = &mut Scheduler::default();
    assert_eq!([yearly.starts(server, 0, -5), yearly.starts(server, 0, 0)], [0, 0]);
    yearly.desk.write("sales.csv", "item,sold\ntea,3\n");
    assert_eq!(yearly.starts(server, 0, 20), 1);
    let id = text(&yearly.desk.json("runs --store .lockgate")[0]["run_id"]).to_owned();
    assert_eq!(yearly.desk.json(&format!("resume {id} --store .lockgate"))["status"], "succeeded");
    assert_eq!(yearly.runs.prune(&[id], None, false).unwrap().runs.len(), 1);
    assert_eq!([yearly.starts(server, 0, 21), yearly.after_restart(0, 22)], [0, 0]);
}

#[test]
fn pruning_does_not_have_the_latest_time_run_again() {
    let yearly = Yearly::new("");
    assert_eq!([yearly.after_restart(0, 0), yearly.after_restart(0, 0)], [1, 0]);
    assert_eq!(yearly.after_restart(1, 0), 1);
    let runs = yearly.desk.json("runs --store .lockgate");
    let end = |at: usize| yearly.desk.json(&format!("resume {} --store .lockgate", text(&runs[at]["run_id"])));
    let prune = || yearly.desk.json("prune --older-than 0s --store .lockgate");
    end(0);
    assert_eq!(prune()["kept"][0], runs[0]["run_id"]);
    assert_eq!(yearly.after_restart(1, 30), 0);
    end(1);
    assert_eq!((prune()["runs"].as_array().unwrap().len(), yearly.after_restart(1, 30)), (2, 0));
}
