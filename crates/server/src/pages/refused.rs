//! What a page says when it will not do as it was asked, or not without asking. A script shows the part `#said` in
//! the form that was sent, so that nothing typed is lost.

use std::sync::LazyLock;

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use lockgate_core::Language;
use maud::{Markup, html};
use regex::{Captures, Regex};

use super::{layout, session, table_fields, words};
use crate::desk::Caller;
use crate::refusal::Refusal;

/// The page that says why a request was refused. `address` is the page that it was for, or came from.
pub fn refused(refusal: &Refusal, caller: &Caller, address: &str, has_token: bool) -> Response {
    if refusal.status == StatusCode::UNAUTHORIZED {
        return (refusal.status, session::form(caller, address, has_token.then_some(refusal))).into_response();
    }
    let language = caller.language;
    let title = language.pick("未能完成", "That did not work");
    let body = html! {
        h1 { (title) }
        div id="said" {
            (alert(refusal.message.get(language), language))
            @if refusal.status == StatusCode::CONFLICT {
                p { a href=(layout::local(address)) { (language.pick("刷新页面", "Reload the page")) }
                    (language.pick("，查看现在的情况。你输入的文字会保留。", " to see how things stand. What you typed is kept.")) }
            }
        }
        p.quiet { (language.pick("返回上一页即可修改后重试。", "Go back to change it and try again.")) }
    };
    (refusal.status, layout::page(title, address, caller, body)).into_response()
}

/// The page that asks before it goes on. `question` has the buttons that answer it, and `around` puts it in a form.
pub fn asking(question: Markup, around: impl FnOnce(Markup) -> Markup, caller: &Caller) -> Response {
    let title = caller.language.pick("请先确认", "Before this goes on");
    let body = html! { h1 { (title) } (around(html! { div.question id="said" role="alert" { (question) } })) };
    (StatusCode::CONFLICT, layout::page(title, "/", caller, body)).into_response()
}

pub fn alert(message: &str, language: Language) -> Markup {
    html! { p.refusal role="alert" { (in_page_terms(message, language)) } }
}

pub fn pattern(written: &str) -> Regex {
    Regex::new(written).expect("each pattern is written out below")
}

/// Also the English that follows a Chinese shortfall, which is there for those who search logs.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[^.。\n]*`lockgate [^`]*`[^.。\n]*[.。]?| \(--workflow [^)]*\)|（\d[ -~]* short of \d+）")
});
static FLAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"`(?:revise )?--([a-z-]+)(?:[ =]([^`]*))?`|`(by)`"));
static TIME: LazyLock<Regex> = LazyLock::new(|| pattern(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"));

/// A message that every front end shares, for somebody who has no terminal: without its commands, with the fields
/// that stand for its flags, and with its times in the reader's zone.
pub fn in_page_terms(message: &str, language: Language) -> Markup {
    let shorter = COMMAND.replace_all(message, "");
    let message = if shorter.trim().is_empty() { message } else { shorter.trim() };
    let field = |found: &Captures| {
        let flag = found.get(1).or(found.get(3)).map_or("", |flag| flag.as_str());
        let is_a_placeholder =
            |value: &&str| value.contains(['…', '=', '|']) || value.chars().all(|c| c.is_ascii_uppercase());
        let value = found.get(2).map(|value| value.as_str()).filter(|value| !is_a_placeholder(value));
        table_fields::field_for(flag, value, language).map_or_else(|| found[0].to_owned(), |field| format!("“{field}”"))
    };
    let message = FLAG.replace_all(message, field);
    let mut times = TIME.find_iter(&message).map(|time| time.as_str());
    html! {
        @for between in TIME.split(&message) {
            (between)
            @if let Some(time) = times.next() { (time.parse().map_or(html! { (time) }, words::time)) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_loses_its_commands_and_names_fields_for_its_flags() {
        for (language, shared, shown) in [
            (
                Language::En,
                "it is at revision 2. Read it with `lockgate show 1-a`, and decide.",
                "it is at revision 2.",
            ),
            (Language::Zh, "目前是第 2 版。请用 `lockgate show 1-a` 阅读后再作决定。", "目前是第 2 版。"),
            (
                Language::En,
                "Add `--decimal comma`, or `--time COLUMN`.",
                "Add “Decimal mark: comma”, or “Column of the period”.",
            ),
            (Language::Zh, "请加上 `--decimal comma`。", "请加上 “小数点：逗号”。"),
            (Language::Zh, "还差 3 期：需要 5，现有 2（3 periods short of 5）", "还差 3 期：需要 5，现有 2"),
            (Language::En, "Raise `--max-upload`.", "Raise `--max-upload`."),
        ] {
            assert_eq!(in_page_terms(shared, language).into_string(), shown);
        }
    }
}
