//! Tests of the binary. Each works in an empty folder, where the bundled catalogue is in use until another is written.

mod authoring;
mod bad_input;
mod bulletins;
mod cases;
mod chains;
mod data;
mod direct;
mod docs;
mod documents;
mod drafts;
mod durable;
mod examples;
mod extends;
mod fields;
mod follow_ups;
mod languages;
mod main_job;
mod model_defaults;
mod models;
mod monitoring;
mod own_models;
mod queries;
mod questions;
mod real_layouts;
mod reports;
mod review;
mod roles;
mod sandbox;
mod secrets;
mod semantics;
mod sql;
mod terminal;
mod tools;
mod triggers;
mod word;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

struct Desk(TempDir);

struct Said {
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Desk {
        Desk(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) -> &Desk {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
        self
    }

    /// `words` are split at spaces, except between single quotes.
    fn command(&self, words: &str) -> Command {
        let words = words
            .split('\'')
            .enumerate()
            .flat_map(|(n, part)| if n % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
        let mut command = Command::new(env!("CARGO_BIN_EXE_lockgate"));
        let is_ours = |name: &str| {
            ["LOCKGATE", "LLM_", "CARGO", "RUST_LOG", "LC_", "LANG", "CLICOLOR", "OTEL_"]
                .iter()
                .any(|prefix| name.starts_with(prefix))
        };
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_ours(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        command.envs(self.postgres().map(|url| ("LOCKGATE_STORE", url)));
        command.args(words).current_dir(self.0.path()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// With `TEST_POSTGRES` set to a URL, the same tests are of PostgreSQL. Each desk has a schema of its own.
    fn postgres(&self) -> Option<String> {
        let own = self.0.path().file_name().unwrap().as_encoded_bytes().iter().map(|byte| format!("{byte:x}"));
        Some(format!("{}?schema=test_{}", std::env::var("TEST_POSTGRES").ok()?, own.collect::<String>()))
    }

    fn call(&self, words: &str) -> Said {
        let output = self.command(words).output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!err.contains("panicked"), "{err}");
        Said { code: output.status.code().unwrap(), out, err }
    }

    fn json(&self, words: &str) -> Json {
        let said = self.call(&format!("{words} --json"));
        serde_json::from_str(&said.out).unwrap_or_else(|_| panic!("no JSON from `{words}`: {}", said.err))
    }

    /// The trace entry of one step.
    fn step(&self, run: &Json, id: &str) -> Json {
        let trace = self.json(&format!("trace {}", text(&run["run_id"])));
        trace
            .as_array()
            .unwrap()
            .iter()
            .rfind(|entry| entry["step"] == id)
            .unwrap_or_else(|| panic!("no step {id} in {trace}"))
            .clone()
    }
}

#[track_caller]
fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

#[track_caller]
fn artifact(run: &Json, output: &str) -> String {
    assert!(run["outputs"][output].is_string(), "no {output} in {run}");
    fs::read_to_string(text(&run["outputs"][output])).unwrap()
}

#[track_caller]
fn result(run: &Json) -> Json {
    serde_json::from_str(&artifact(run, "model_analysis_result_path")).unwrap()
}

#[track_caller]
fn has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "no `{wanted}` in:\n{text}");
}

fn in_repository(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// The sample's header and the rows of its first few counties.
fn first_counties(count: usize) -> String {
    fs::read_to_string(in_repository("data/counties.csv"))
        .unwrap()
        .lines()
        .take(1 + 15 * count)
        .map(|line| format!("{line}\n"))
        .collect()
}
