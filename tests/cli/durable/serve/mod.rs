//! `lockgate serve`, as a program sees it. Every server is the binary itself, on a free loopback port.

mod api;
mod approvers;
mod load;
mod pages;
mod queue;
mod reading;
mod safety;
mod tables;
mod tokens;
mod triggers;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use reqwest::blocking::{Client, RequestBuilder};
use reqwest::{Method, redirect};
use serde_json::Value as Json;

use super::until;
use crate::{Desk, text};

pub struct Served {
    pub child: Child,
    pub url: String,
    client: Client,
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Desk {
    pub(crate) fn serve(&self, flags: &str) -> Served {
        Served::by(self.command(&format!("serve --port 0 --json {flags}")).stderr(Stdio::inherit()))
    }

    fn token(&self, name: &str, grants: &str) -> String {
        text(&self.json(&format!("token add {name} --can {grants}"))["token"]).to_owned()
    }
}

fn client() -> Client {
    Client::builder().no_proxy().redirect(redirect::Policy::none()).build().unwrap()
}

/// The status and the body.
fn sent(request: RequestBuilder) -> (u16, String) {
    let response = request.send().unwrap();
    (response.status().as_u16(), response.text().unwrap())
}

pub fn answered(request: RequestBuilder) -> (u16, Json) {
    let (status, body) = sent(request);
    (status, serde_json::from_str(&body).unwrap_or_else(|_| panic!("{status} with no JSON: {body}")))
}

impl Served {
    fn by(command: &mut Command) -> Served {
        let mut child = command.spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Served { child, url: text(&serde_json::from_str::<Json>(&line).unwrap()["url"]).to_owned(), client: client() }
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.url))
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.client.request(method, format!("{}{path}", self.url))
    }

    pub fn post(&self, path: &str, body: Json) -> RequestBuilder {
        self.request(Method::POST, path).json(&body)
    }

    #[track_caller]
    pub fn submit(&self, body: Json) -> String {
        let (status, run) = answered(self.post("/api/runs", body));
        assert_eq!((status, text(&run["status"])), (202, "queued"), "{run}");
        text(&run["run_id"]).to_owned()
    }

    /// The run, once it has ended or waits.
    pub fn stopped(&self, id: &str) -> Json {
        let show = || answered(self.get(&format!("/api/runs/{id}"))).1;
        until(|| !matches!(text(&show()["status"]), "queued" | "running"));
        show()
    }
}
