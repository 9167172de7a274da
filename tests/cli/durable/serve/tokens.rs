use reqwest::Method;
use serde_json::{Value as Json, json};

use super::super::{ASK, MEMO, desk, mark, until};
use super::{answered, sent};
use crate::{Desk, has, text};

#[test]
fn to_a_token_that_only_submits_another_s_run_is_as_one_that_does_not_exist() {
    let desk = desk("", &[MEMO, ASK]).memo("{{ question }}");
    let [ann, bob, reviewer] =
        [("Ann", "submit"), ("Bob", "submit"), ("R", "review")].map(|(name, grants)| desk.token(name, grants));
    let [id, own, _] = ["secret --by Ann", "mine --by Bob", "secret"].map(|words| desk.id(&format!("run {words}")));
    let server = desk.serve("");
    let api = ["", "/trace", "/events", "/artifacts/memo/memo.md"].map(|rest| format!("/api/runs/ID{rest}"));
    let read = api
        .iter()
        .map(String::as_str)
        .chain(["/runs/ID", "/runs/ID/page.html", "/runs/ID/records", "/runs/ID/files/memo/memo.md"])
        .map(|path| (Method::GET, path));
    let changed =
        ["/runs/ID/preview", "/runs/ID/route", "/runs/ID/resume", "/api/runs/ID/resume", "/api/runs/ID/cancel"];
    for (method, path) in read.chain(changed.map(|path| (Method::POST, path))) {
        let ask = |id: &str, token: &str| {
            let (status, said) = sent(server.request(method.clone(), &path.replace("ID", id)).bearer_auth(token));
            (status, said.replace(id, "ID"))
        };
        assert_eq!(ask(&id, &bob), (404, ask("absent", &bob).1), "{path}");
        assert!(ask(&id, &ann).0 < 400, "{path}");
        assert!(method == Method::POST || ask(&id, &reviewer).0 == 200, "{path}");
    }

    let list = |query: &str, token: &str| answered(server.get(&format!("/api/runs?{query}")).bearer_auth(token)).1;
    assert_eq!([&ann, &bob, &reviewer].map(|token| list("", token)["total"].clone()), [1, 1, 3]);
    assert_eq!(list("limit=1", &bob)["runs"][0]["run_id"], own);
    assert_eq!(list("q=secret", &bob), json!({"runs": [], "total": 0}));
    let inbox = sent(server.get("/runs").bearer_auth(&bob)).1;
    assert_eq!([inbox.contains("mine"), inbox.contains("secret")], [true, false]);
    let follow =
        |token: &str| sent(server.post("/api/runs", json!({"question": "more", "follows": id})).bearer_auth(token)).0;
    assert_eq!([follow(&bob), follow(&ann)], [404, 202]);
}

fn expire_all(desk: &Desk) {
    let mut file: Json = serde_json::from_slice(&std::fs::read(desk.path(".lockgate/tokens.json")).unwrap()).unwrap();
    file["tokens"].as_array_mut().unwrap().iter_mut().for_each(|one| one["expires_at"] = json!("2020-01-02T03:04:05Z"));
    desk.write(".lockgate/tokens.json", file.to_string());
}

#[test]
fn an_expired_token_is_refused_with_the_time_and_leaves_the_server_closed() {
    let desk = desk("", &[ASK]);
    let token = desk.token("A", "submit --expires 90d");
    assert_eq!(desk.json("token add B --expires 2999-01-31T08:00:00+08:00")["expires_at"], "2999-01-31T00:00:00Z");
    desk.token("C", "submit --expires 2999-03-01");
    desk.token("D", "submit");
    ["EXPIRES", "2999-03-01 00:00:00", "never"].into_iter().for_each(|words| has(&desk.call("token list").out, words));
    for (when, cause) in [("2020-01-01", "has passed"), ("0d", "has passed"), ("soon", "such as 90d")] {
        has(&desk.call(&format!("token add E --expires {when}")).err, cause);
    }
    let server = desk.serve("");
    assert_eq!(sent(server.get("/api/runs").bearer_auth(&token)).0, 200);

    expire_all(&desk);
    has(&desk.call("token list").out, "(expired)");
    for server in [server, desk.serve("")] {
        let form = server.request(Method::POST, "/sign-in").header("Content-Type", "application/x-www-form-urlencoded");
        for request in [
            server.get("/api/runs").bearer_auth(&token),
            server.get("/runs").header("Cookie", format!("lockgate_token={token}")),
            form.body(format!("token={token}")),
        ] {
            let (status, said) = sent(request);
            has(&said, "this token expired at 2020-01-02 03:04:05 UTC");
            assert_eq!(status, 401);
        }
        assert_eq!(sent(server.get("/api/runs")).0, 401);
    }
}

#[test]
fn an_event_stream_tells_nothing_more_once_its_token_has_expired() {
    let desk = desk("", &[&mark("a", "")]);
    let (token, server) = (desk.token("A", "submit"), desk.write("hold-a", "").serve(""));
    let run = answered(server.post("/api/runs", json!({"question": "go"})).bearer_auth(&token)).1;
    until(|| desk.marks().len() == 1);
    let events = server.get(&format!("/api/runs/{}/events", text(&run["run_id"]))).bearer_auth(&token).send().unwrap();
    expire_all(&desk);
    desk.remove("hold-a");
    let told = events.text().unwrap();
    assert_eq!([told.contains("running"), told.contains("succeeded")], [true, false]);
}
