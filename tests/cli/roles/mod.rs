//! Roles with a language model. Every server is on the loopback, and the tests assert what it is sent.

mod answers;
mod attachments;
mod bots;
mod budget;
mod client;
mod cuts;
mod evals;
mod http;
mod invoices;
mod lessons;
mod mcp;
mod memory;
mod providers;
mod real_model;
mod requests;
mod rules;
mod runs;
mod search;
mod server;
mod strategies;
#[cfg(feature = "otel")]
mod telemetry;
mod tools;

use serde_json::Value as Json;
use server::Server;

use crate::Desk;

const KEY: &str = "sk-canary-0123456789";

/// One step for the role `r`, whose front matter has `more`. Both it and the workflow list `tools`.
fn desk(server: &Server, more: &str, tools: &str) -> Desk {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "")
        .write(".env", format!("LLM_BASE_URL={}/v1/\nLLM_MODEL_ID=m\nLLM_API_KEY={KEY}\n", server.url))
        .write("roles/r.md", format!("---\nrole_id: r\ndefault_tools: [{tools}]\n{more}\n---\nBe brief."))
        .write("workflows/w.yaml", format!("workflow_id: w\nroles: [r]\ntools: [{tools}]\noutputs: [answer]\nsteps:\n  - {{id: answer, node: role, with: {{role: r}}}}\n"));
    desk
}

/// What the run answered, or else why it failed.
fn answer(run: &Json) -> String {
    let answer = run["outputs"].get("answer").unwrap_or(&run["error"]["message"]);
    answer.as_str().map_or_else(|| answer.to_string(), str::to_owned)
}

fn edit(desk: &Desk, file: &str, old: &str, new: &str) {
    let text = std::fs::read_to_string(desk.path(file)).unwrap();
    assert!(text.contains(old), "no `{old}` in {file}");
    desk.write(file, text.replace(old, new));
}
