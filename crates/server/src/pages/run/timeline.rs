//! The trace. Each step opens to what it read, decided, called and wrote.

use lockgate_core::call::Exchange;
use lockgate_core::gate::GateVerdict;
use lockgate_core::{Language, Value, text};
use lockgate_runner::TraceLine;
use maud::{Markup, html};

use crate::pages::{layout, words};

pub fn steps(trace: &[TraceLine], offset: usize, size: usize, language: Language) -> Markup {
    html! {
        @for (at, entry) in trace.iter().enumerate().skip(offset).take(size) {
            @let revision = entry.revision;
            @if at > 0 && trace[at - 1].revision != revision { h3 { (text!("第 {revision} 版", "Revision {revision}").get(language)) } }
            (step(at + 1, entry, language))
        }
    }
}

fn step(number: usize, entry: &TraceLine, language: Language) -> Markup {
    let [read, wrote, decided, nothing] =
        language.pick(["读取", "写入", "所作的选择", "无"], ["Read", "Wrote", "Decided", "nothing"]);
    html! {
        details.step.superseded[entry.superseded] id={ "entry-" (number) } {
            summary {
                span.quiet { (number) } " " (words::outcome(entry.outcome, language)) " " (entry.title) " "
                span.quiet {
                    code { (entry.path) } " " (format!("{:.1} ms", entry.microseconds as f64 / 1000.0))
                    @if entry.superseded { " · " (language.pick("已被取代", "superseded")) }
                    @else if entry.reused { " · " (language.pick("沿用先前的结果", "an earlier result, reused")) }
                }
            }
            // A link to something inside a closed `details` opens it.
            div id={ "step-" (number) } {
                @if let Some(error) = &entry.error { p.refusal { (error) } }
                (layout::bullets(entry.notes.iter().chain(entry.issues.iter().map(|issue| &issue.message))))
                @if let Some(verdict) = &entry.gate { (gate(verdict, language)) }
                h4 { (read) }
                p { @for name in &entry.reads { code { (name) } " " } @if entry.reads.is_empty() { (nothing) } }
                @for call in &entry.exchanges { (exchange(call, language)) }
                @if let Some(decision) = &entry.decision { h4 { (decided) } (words::value(decision, language)) }
                @for (key, value) in &entry.writes { h4 { (wrote) " " code { (key) } } (words::value(value, language)) }
            }
        }
    }
}

fn gate(verdict: &GateVerdict, language: Language) -> Markup {
    let row = |(dimension, have): (&String, &u64)| {
        [
            dimension.clone(),
            have.to_string(),
            verdict.missing.get(dimension).map_or("✓".into(), |short| short.need.to_string()),
        ]
    };
    html! {
        h4 { (if verdict.passed { language.pick("闸门：通过", "Gate: passed") } else { language.pick("闸门：未通过", "Gate: closed") }) }
        (layout::bullets(verdict.reasons.iter().chain(verdict.warnings.iter().map(|warning| &warning.message))))
        @if !verdict.shape.is_empty() { (layout::table(language.pick(["计数", "现有", "需要"], ["Count", "Have", "Need"]), verdict.shape.iter().map(row))) }
    }
}

fn exchange(call: &Exchange, language: Language) -> Markup {
    let messages = call.request.get("messages").and_then(|messages| messages.items());
    // A message that holds only words is shown as those.
    let said = |message: &Value| {
        let is_plain = message.fields().is_some_and(|fields| fields.len() <= 2);
        message.get("content").filter(|_| is_plain).unwrap_or_else(|| message.clone())
    };
    html! {
        div.call {
            h4 {
                (language.pick("调用 ", "Called ")) code { (call.name) }
                @if let Some(time) = call.milliseconds { span.quiet { " " (time) " ms" } }
            }
            @for message in messages.iter().flatten() {
                div.quiet { (message.get("role").unwrap_or_default().preview(20)) }
                (words::value(&said(message), language))
            }
            @if messages.is_none() { (words::value(&call.request, language)) }
            div.quiet { (language.pick("返回", "came back")) }
            @match (&call.result, &call.error) {
                (_, Some(error)) => p.refusal { (error) },
                (Some(result), _) => (words::value(result, language)),
                _ => p { (language.pick("没有记录到结果。", "Nobody saw how it ended.")) },
            }
        }
    }
}
