//! A trace for someone who did not write the workflow.

use lockgate_core::trace::Outcome;
use lockgate_core::{Language, Value, text};
use lockgate_runner::{Run, TraceLine};

use super::{BOLD, DIM, indented, line, mark, plain, run};
use crate::options::Options;

pub fn trace(run: &Run, trace: &[TraceLine], options: &Options) {
    let language = options.asked_language().unwrap_or(run.language);
    run::heading(run, language);
    let mut revision = 1;
    for (number, entry) in (1..).zip(trace) {
        if entry.revision != revision {
            revision = entry.revision;
            line(&format!("\n{BOLD}{}{BOLD:#}", text!("第 {revision} 版", "Revision {revision}").get(language)));
        }
        let standing = match (entry.superseded, entry.reused) {
            (true, _) => language.pick("［已被取代］", " [superseded]"),
            (_, true) => language.pick("［沿用先前的结果］", " [an earlier result, reused]"),
            _ => "",
        };
        let title = plain(&entry.title);
        let outcome = outcome(entry, language) + standing;
        let place = if entry.path == entry.node {
            plain(&entry.path)
        } else {
            plain(&format!("{}, {}", entry.path, entry.node))
        };
        let milliseconds = entry.microseconds as f64 / 1000.0;
        line(&format!(
            "\n{number:>2}. {} {BOLD}{title}{BOLD:#}{outcome} {DIM}({place}, {milliseconds:.1} ms){DIM:#}",
            mark(entry.outcome)
        ));
        let of_gate = entry
            .gate
            .iter()
            .flat_map(|gate| gate.reasons.iter().chain(gate.warnings.iter().map(|warning| &warning.message)));
        let issues = entry.issues.iter().map(|issue| &issue.message);
        entry.notes.iter().chain(of_gate).chain(issues).chain(&entry.error).for_each(|sentence| indented(sentence, 6));
        // A tool step's notes say what it called.
        entry
            .exchanges
            .iter()
            .filter(|_| &*entry.node == "role")
            .for_each(|call| indented(&exchange(call, language), 8));
        if !entry.reads.is_empty() {
            line(&format!(
                "      {DIM}{} {}{DIM:#}",
                language.pick("读取：", "Read: "),
                plain(&language.list(&entry.reads))
            ));
        }
        for (key, value) in &entry.writes {
            line(&format!("      {DIM}{} {}{DIM:#}", language.pick("写入：", "Wrote:"), plain(&written(key, value))));
        }
    }
    run::status(run, true, language);
}

/// `--json` has every message whole.
fn exchange(call: &lockgate_core::call::Exchange, language: Language) -> String {
    let result = call.result.clone().unwrap_or_default();
    let time = call.milliseconds.map_or("…".into(), |time| format!("{time} ms"));
    let shown = |value: Option<Value>| value.map(|value| value.preview(160)).unwrap_or_default();
    let said = call.error.clone().unwrap_or_else(|| {
        shown(["tool_calls", "text", "result", "error"].into_iter().find_map(|part| result.get(part)))
    });
    match result.get("usage").and_then(|usage| usage.parse::<lockgate_agent::Usage>().ok()) {
        Some(usage) => {
            let role = shown(call.request.get("role"));
            let about = if usage.estimated { "≈" } else { "" };
            let sent = usage.prompt_tokens;
            let got = usage.completion_tokens;
            text!(
                "{role}（{about}{sent} + {got} 词元，{time}）：{said}",
                "{role} ({about}{sent} + {got} tokens, {time}): {said}"
            )
            .get(language)
            .to_owned()
        }
        None => format!("→ {} {} ({time}): {said}", call.name, shown(call.request.get("arguments"))),
    }
}

fn outcome(entry: &TraceLine, language: Language) -> String {
    let words = match entry.outcome {
        Outcome::Ok if entry.gate.is_some() => text!("：通过", ": passed"),
        Outcome::Ok => return String::new(),
        Outcome::Skipped => text!("：已跳过", ": skipped"),
        Outcome::Blocked => text!("：未通过，运行停止", ": blocked, so the run stops"),
        Outcome::Waiting => text!("：等待复核", ": waiting for a person"),
        Outcome::Failed => text!("：出错", ": failed"),
    };
    words.get(language).to_owned()
}

/// The start of a large structure tells a reader nothing; the notes above it say what it holds.
fn written(key: &str, value: &Value) -> String {
    let preview = value.preview(if value.as_str().is_some() { 300 } else { 80 });
    if value.fields().is_some() && preview.ends_with('…') { key.to_owned() } else { format!("{key} = {preview}") }
}
