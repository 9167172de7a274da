//! What every page has around it, and small parts that several use.

use axum::response::Html;
use lockgate_core::Language;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::Grant;
use crate::desk::Caller;

pub type Page = Html<String>;

pub const STYLES: &str = include_str!("assets/desk.css");

/// Text as part of an address.
pub fn encoded(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');
    utf8_percent_encode(text, RESERVED).to_string()
}

fn document(title: &str, language: Language, head: Markup, body: Markup) -> String {
    html! {
        (DOCTYPE)
        html lang=(language.pick("zh-CN", "en")) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Lockgate" }
                (head)
            }
            body { (body) }
        }
    }
    .into_string()
}

/// `address` is the page's own, to come back to in the other language.
pub fn page(title: &str, address: &str, caller: &Caller, content: Markup) -> Page {
    let language = caller.language;
    let section = address.split(['/', '?']).nth(1).unwrap_or_default();
    let sections = ["", "tables", "check", "runs", "catalog"]
        .into_iter()
        .zip(
            language.pick(["提问", "表格", "核稿", "收件箱", "目录"], ["Ask", "Tables", "Check", "Inbox", "Catalogue"]),
        )
        .filter(|(path, _)| *path != "tables" || caller.may(Grant::Submit));
    let (other, its_name) = language.pick(("en", "English"), ("zh", "中文"));
    let head = html! {
        link rel="icon" href="data:,";
        link rel="stylesheet" href={ (super::ASSETS) "desk.css" };
        script type="module" src={ (super::ASSETS) "desk.js" } {}
    };
    let body = html! {
        header.top {
            strong { "Lockgate" }
            nav {
                @for (path, name) in sections {
                    a href={ "/" (path) } aria-current=[(path == section).then_some("page")] { (name) }
                }
            }
            @if let Some(holder) = &caller.holder {
                form method="post" action="/sign-out" { (holder.name) " " button.link { (language.pick("退出", "Sign out")) } }
            }
            a id="language" lang=(other) href={ "/language?to=" (other) "&then=" (encoded(address)) } { (its_name) }
        }
        main data-shown-to=(caller.name(None).unwrap_or_default()) { (content) }
        (for_scripts(address, language))
    };
    Html(document(title, language, head, body))
}

/// What the scripts may have to say, since they write no words of their own.
fn for_scripts(address: &str, language: Language) -> Markup {
    let alert = |id: &str, words: Markup| html! { template id=(id) { p.refusal role="alert" { (words) } } };
    html! {
        (alert("offline", html! { (language.pick("连不上服务器。请稍后再试，已填写的内容还在。", "The server cannot be reached. Try again; what you entered is still here.")) }))
        (alert("file-changed", html! { b {} (language.pick(" 在选定之后有了改动。请重新选择它。", " has changed since you chose it. Choose it again.")) }))
        (alert("file-lost", html! { (language.pick("浏览器没有记住所选的文件。请重新选择 ", "The browser has not kept the files. Choose again: ")) b {} }))
        (alert("too-large", html! { (language.pick("文件超过了上限：", "The files are past the limit of ")) b {} (language.pick(" MB。请只保留需要的行和列。", " MB. Keep only the rows and columns that you need.")) }))
        (alert("signed-out", html! {
            (language.pick("登录已失效。请", "You are signed out. "))
            a href={ "/sign-in?then=" (encoded(address)) } target="_blank" { (language.pick("在新标签页中登录", "Sign in in a new tab")) }
            (language.pick("，再回到这里提交；已填写的内容还在。", ", and send this again. What you entered is still here."))
        }))
        template id="unsent" {
            section.card.question id="unsent-text" role="alert" {
                p { (language.pick("你输入的这些文字没有提交，页面上已没有它们的位置。需要的话请复制下来。", "You typed this and did not send it, and the page has no place for it now. Copy what you need.")) }
                button type="button" { (language.pick("丢弃", "Discard it")) }
            }
        }
    }
}

/// The address, if it is one of this server's. Any other leads to the first page.
pub fn local(address: &str) -> &str {
    let is_here = address.starts_with('/')
        && !address.starts_with("//")
        && address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_here { address } else { "/" }
}

/// A page that loads nothing and runs nothing.
pub fn one_file(title: &str, language: Language, content: Markup) -> String {
    let head = html! {
        meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri about:";
        style { (PreEscaped(STYLES)) }
    };
    document(title, language, head, html! { main { (content) } })
}

/// Nothing, if there are no items.
pub fn bullets<T: maud::Render>(items: impl IntoIterator<Item = T>) -> Markup {
    let items: Vec<T> = items.into_iter().collect();
    html! { @if !items.is_empty() { ul { @for item in items { li { (item) } } } } }
}

pub fn table<H: maud::Render, C: maud::Render, R: IntoIterator<Item = C>>(
    headings: impl IntoIterator<Item = H>,
    rows: impl IntoIterator<Item = R>,
) -> Markup {
    html! {
        div.scrolls { table {
            thead { tr { @for heading in headings { th { (heading) } } } }
            tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
        } }
    }
}

/// Links to the pages before and after the one that shows `size` from `offset`. There are at least `total`, and no
/// more if that `is_counted`.
pub fn pager(
    offset: usize,
    size: usize,
    (total, is_counted): (usize, bool),
    address: impl Fn(usize) -> String,
    language: Language,
) -> Markup {
    let end = offset.saturating_add(size).min(total);
    html! {
        @if offset > 0 || end < total {
            nav.pager {
                @if offset > 0 { a rel="prev" href=(address(offset.min(total).saturating_sub(size))) { (language.pick("上一页", "Previous")) } }
                @if offset < total { span { (offset + 1) "–" (end) @if is_counted { " / " (total) } } }
                @if end < total { a rel="next" href=(address(end)) { (language.pick("下一页", "Next")) } }
            }
        }
    }
}
