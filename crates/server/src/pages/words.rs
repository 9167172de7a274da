//! What pages call statuses, outcomes, times and values.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use lockgate_core::trace::Outcome;
use lockgate_core::{Language, Status, Value};
use maud::{Markup, html};

/// Of one value. The API and `trace --json` have it whole.
const SHOWN_BYTES: usize = 12_000;

pub const STATUSES: [(Status, [&str; 2]); 8] = [
    (Status::NeedsHumanReview, ["待复核", "Needs review"]),
    (Status::NeedsData, ["待补数据", "Needs data"]),
    (Status::Queued, ["排队中", "Queued"]),
    (Status::Running, ["运行中", "Running"]),
    (Status::Succeeded, ["已完成", "Succeeded"]),
    (Status::Failed, ["出错", "Failed"]),
    (Status::Rejected, ["已驳回", "Rejected"]),
    (Status::Cancelled, ["已取消", "Cancelled"]),
];

pub fn status(status: Status, is_interrupted: bool, language: Language) -> Markup {
    let words = STATUSES.iter().find(|(known, _)| *known == status).map_or("", |(_, [zh, en])| language.pick(zh, en));
    let words = if is_interrupted { language.pick("已中断", "Interrupted") } else { words };
    html! { span class={ "status " (status) } { (words) } }
}

/// A mark and a word, so that colour is never the only sign.
pub fn outcome(outcome: Outcome, language: Language) -> Markup {
    let (mark, zh, en) = match outcome {
        Outcome::Ok => ("✓", "完成", "done"),
        Outcome::Skipped => ("–", "已跳过", "skipped"),
        Outcome::Blocked => ("■", "未通过", "blocked"),
        Outcome::Waiting => ("…", "等待复核", "waiting"),
        Outcome::Failed => ("✗", "出错", "failed"),
    };
    let word = language.pick(zh, en);
    html! { span class={ "mark " (outcome) } title=(word) { (mark) @if outcome != Outcome::Ok { " " (word) } } }
}

/// A script puts it in the reader's zone. Without one, it names the server's.
pub fn time(at: Timestamp) -> Markup {
    html! { time datetime=(at) { (ZonedDateTime::new(at, TimeZone::system()).strftime("%Y-%m-%d %H:%M %Z")) } }
}

pub fn capitalised(text: &str) -> String {
    let mut text = text.to_owned();
    text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    text
}

/// Text as it is, and anything else as JSON.
pub fn written(value: &Value) -> String {
    value.as_str().map_or_else(|| serde_json::to_string_pretty(value).unwrap_or_default(), str::to_owned)
}

pub fn value(value: &Value, language: Language) -> Markup {
    // The serialiser stops where the buffer ends, so a large table costs nothing.
    let mut buffer = std::io::Cursor::new(vec![0; SHOWN_BYTES]);
    let is_whole = match value.as_str() {
        Some(text) => std::io::Write::write_all(&mut buffer, text.as_bytes()).is_ok(),
        None => serde_json::to_writer_pretty(&mut buffer, value).is_ok(),
    };
    let start = String::from_utf8_lossy(&buffer.get_ref()[..buffer.position() as usize]);
    html! {
        pre { (start.trim_end_matches(char::REPLACEMENT_CHARACTER)) }
        @if !is_whole { p.quiet { (language.pick("……其余见 JSON 格式的轨迹", "… the trace as JSON has the rest")) } }
    }
}
