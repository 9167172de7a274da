use reqwest::Method;
use reqwest::blocking::multipart::{Form, Part};
use serde_json::json;

use super::{Served, answered, sent};
use crate::{Desk, has, text};

const ASH: &str = "county,year,gdp\nAsh,2023,100\n";
const ELM: &str = "county,year,gdp\nElm,2023,70\n";

fn keep(server: &Served, token: &str, name: &str, table: &str) -> (u16, String) {
    let file = Part::text(table.to_owned()).file_name("<b>.csv");
    let form = Form::new().text("keep_as", name.to_owned()).part("data", file);
    let response = server.request(Method::POST, "/tables").bearer_auth(token).multipart(form).send().unwrap();
    let id = response.headers().get("location").map(|to| to.to_str().unwrap().replace("/?tables=", ""));
    (response.status().as_u16(), id.unwrap_or_else(|| response.text().unwrap()))
}

#[test]
fn kept_tables_are_their_owners_alone() {
    let desk = Desk::new();
    let [own, other] = [("ada", "submit"), ("bob", "submit,review")].map(|(name, can)| desk.token(name, can));
    let server = desk.serve("");
    let (_, id) = keep(&server, &own, "<i>Year", ASH);
    for path in ["/".to_owned(), "/check".into(), "/tables".into(), format!("/tables/{id}")] {
        let [own, other] = [&own, &other].map(|token| sent(server.get(&path).bearer_auth(token)).1);
        has(&own, "&lt;i&gt;Year");
        assert!(!own.contains("<i>") && !own.contains("<b>.csv") && !other.contains("Year"), "{path}");
    }
    for path in ["", "/preview", "/delete"] {
        let request = server.request(Method::POST, &format!("/tables/{id}{path}")).bearer_auth(&other);
        assert_eq!(sent(request.multipart(Form::new().text("keep_as", "Mine"))).0, 404);
    }
    let ask =
        json!({"question": "What is the total GDP?", "tables": "<i>Year", "data": [{"name": "e.csv", "text": ELM}]});
    assert_eq!(answered(server.post("/api/runs", ask.clone()).bearer_auth(&other)).0, 404);
    let run = answered(server.post("/api/runs", ask).bearer_auth(&own)).1;
    let show = || desk.json(&format!("show {}", text(&run["run_id"])));
    super::until(|| show()["status"] == "succeeded");
    assert_eq!(show()["outputs"]["answer"]["rows"][0]["value"].as_f64(), Some(170.0));
}

#[test]
fn a_name_that_is_taken_is_refused_and_a_damaged_copy_is_never_read() {
    let desk = Desk::new();
    let (token, server) = (desk.token("ada", "submit"), desk.serve(""));
    let (_, id) = keep(&server, &token, "Year", ASH);
    assert_eq!(keep(&server, &token, " Year ", ASH), (303, id.clone()));
    has(&keep(&server, &token, "Year", ELM).1, "there are tables called “Year” already");
    has(&keep(&server, &token, " ", ELM).1, "give the tables a name");

    let files = std::fs::read_dir(desk.path(&format!(".lockgate/kept-tables/{id}"))).unwrap();
    let copy = files.map(|entry| entry.unwrap().path()).find(|path| path.extension().is_none()).unwrap();
    std::fs::write(copy, ELM).unwrap();
    let ask = json!({"question": "What is the total GDP?", "tables": "Year"});
    assert_eq!(answered(server.post("/api/runs", ask).bearer_auth(&token)).0, 500);
    desk.write(".lockgate/kept-tables/other/tables.json", "{");
    assert_eq!(sent(server.get("/").bearer_auth(&token)).0, 200);
    has(&sent(server.get(&format!("/tables/{id}")).bearer_auth(&token)).1, "Delete it for good");
    assert_eq!(sent(server.request(Method::POST, &format!("/tables/{id}/delete")).bearer_auth(&token)).0, 303);
}

#[test]
fn a_resumed_run_keeps_the_tables_that_are_named_beside_the_new_ones() {
    let desk = Desk::new();
    let server = desk.write("a.csv", ASH).serve("");
    let resume = |changes| {
        let id = desk.id("run 'What is the GDP of Elm County?' --data a.csv");
        let (status, said) = answered(server.post(&format!("/api/runs/{id}/resume"), changes));
        if status == 200 { server.stopped(&id)["outputs"]["finding"].take() } else { said["error"]["message"].clone() }
    };
    let more = json!([{"name": "a.csv", "text": ELM.replace("Elm", "Elm County")}]);
    has(text(&resume(json!({"keep": ["a.csv"], "data": more}))), "GDP was 70");
    has(text(&resume(json!({"keep": ["b.csv"], "data": more}))), "there is no table `b.csv` to keep");
    has(text(&resume(json!({"keep": []}))), "without a.csv there would be no table");
}

#[test]
fn a_set_in_the_first_format_opens_with_its_settings() {
    let (desk, table) = (Desk::new(), "county;year;gdp\nAsh;2023;1,250\n");
    let hash = lockgate_core::log::Blob::new(table.as_bytes()).hash().to_owned();
    let data = json!({"files": [{"name": "a.csv", "content": hash, "sample": false}], "hints": {"decimal": "comma"}});
    let list = json!({"name": "Year", "owner": null, "changed_at": "2026-01-01T00:00:00Z", "data": data});
    desk.write(&format!(".lockgate/kept-tables/a/{hash}"), table)
        .write(".lockgate/kept-tables/a/tables.json", list.to_string());
    let server = desk.serve("");
    let run = server.stopped(&server.submit(json!({"question": "What is the GDP of Ash?", "tables": "Year"})));
    assert_eq!(run["outputs"]["answer"]["rows"][0]["value"], 1.25);
}
