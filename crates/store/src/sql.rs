//! What is the same in every database.

use std::fmt::Display;

use jiff::Timestamp;
use lockgate_core::log::RunFilter;
use lockgate_core::{Error, text};

pub const SUMMARY: &str = "run_id, workflow_id, status, question, started_at, updated_at";

pub fn nanoseconds(at: Timestamp) -> i64 {
    at.as_nanosecond().clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

pub fn order(filter: &RunFilter) -> &'static str {
    if filter.waiting_first { "status = 'needs_human_review' DESC, id DESC" } else { "id DESC" }
}

/// A name as a record's body spells it. Looking for this first spares parsing the records of everybody else.
pub fn as_in_record(name: &str) -> String {
    format!(r#""by":{}"#, serde_json::json!(name))
}

/// The words to look for, in lower case. A pasted page of them would make a query too long for any database.
pub fn words(filter: &RunFilter) -> Vec<String> {
    filter.words.split_whitespace().take(50).map(str::to_ascii_lowercase).collect()
}

/// The limit and the offset.
pub fn page(filter: &RunFilter) -> [i64; 2] {
    [filter.limit.unwrap_or(usize::MAX), filter.offset].map(|count| i64::try_from(count).unwrap_or(i64::MAX))
}

/// A database's address as it may be shown.
pub fn without_password(url: &str) -> String {
    let Some((scheme, rest)) = url.split_once("://") else { return url.to_owned() };
    // The query's goes first, since the query may hold an `@` too.
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let kept: Vec<&str> = query.split('&').filter(|pair| !pair.is_empty() && !pair.starts_with("password=")).collect();
    let rest = format!("{place}{}{}", if kept.is_empty() { "" } else { "?" }, kept.join("&"));
    match rest.rsplit_once('@').and_then(|(account, place)| Some((account.split_once(':')?.0, place))) {
        Some((user, place)) => format!("{scheme}://{user}@{place}"),
        None => format!("{scheme}://{rest}"),
    }
}

pub fn is_postgres(url: &str) -> bool {
    url.starts_with("postgres://") || url.starts_with("postgresql://")
}

/// The refusal of a store that a later release has written.
pub fn too_new(store: impl Display, version: impl Display, known: usize) -> Error {
    Error::Store(text!(
        "{store} 的存储格式版本是 {version}，而这个 Lockgate 最高只支持 {known}。请升级 Lockgate；存储没有被改动。",
        "{store} is in store format {version}, and this Lockgate knows only up to {known}. Upgrade Lockgate; the store is untouched."
    ))
}
