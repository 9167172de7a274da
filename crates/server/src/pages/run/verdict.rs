//! What becomes of a reviewer's form. It asks first where a verdict would pass over something.

use axum::Extension;
use axum::extract::{Path, RawForm, State};
use axum::response::{IntoResponse, Response};
use lockgate_core::review::Verdict;
use lockgate_core::{Status, text};
use lockgate_runner::{Part, TraceLine};
use maud::{Markup, html};
use serde::Deserialize;

use super::review::{self, NOTE, WORDS};
use super::terms::ANSWER;
use super::{View, going_on, report};
use crate::Grant;
use crate::api::Shared;
use crate::desk::{Caller, Desk, Judgement, said};
use crate::pages::{layout, refused};
use crate::refusal::{Answer, Refusal};

/// The button that was pressed.
#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Pressed {
    Approve,
    Keep,
    Reject,
    Revise,
}

#[derive(Deserialize)]
struct Sent {
    verdict: Option<Pressed>,
    /// The same, in answer to what the page has asked.
    sure: Option<Pressed>,
    ticket: Option<String>,
    /// The ticket that the run had when the page was opened.
    opened: Option<String>,
    revision: u32,
    by: Option<String>,
    step: Option<String>,
    comment: Option<String>,
    result: Option<String>,
}

type Fields = Vec<(String, String)>;

pub async fn give(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    RawForm(body): RawForm,
) -> Answer {
    caller.require(Grant::Review)?;
    let malformed = |error: serde_urlencoded::de::Error| Refusal::malformed(&error.to_string());
    let sent: Sent = serde_urlencoded::from_bytes(&body).map_err(malformed)?;
    let mut fields: Fields = serde_urlencoded::from_bytes(&body).map_err(malformed)?;
    // A browser sends each line break as two characters.
    fields.iter_mut().for_each(|(_, typed)| *typed = typed.replace("\r\n", "\n"));
    desk.does(move |desk| decide(desk, &caller, &id, sent, &fields)).await
}

fn decide(desk: &Desk, caller: &Caller, id: &str, sent: Sent, fields: &Fields) -> Answer {
    let snapshot = desk.snapshot(caller, id)?;
    let view = View::of(&snapshot, caller.language)?;
    let pressed = sent.sure.or(sent.verdict).ok_or_else(|| {
        Refusal::bad(text!(
            "表单缺少 `verdict`。请按其中一个按钮。",
            "the form has no `verdict`. Press one of its buttons."
        ))
    })?;
    let comment = said(sent.comment).map(|comment| comment.replace("\r\n", "\n"));
    // A page that is out of date is refused below, whatever it holds.
    let is_current = sent.revision == view.run.revision && snapshot.takes_revisions();
    let edits = if is_current { edits(&view, fields, comment.as_deref()) } else { Vec::new() };
    if is_current && pressed == Pressed::Reject && comment.is_none() {
        return Err(Refusal::bad(text!("请在“意见”中写明驳回的理由。", "Say under “Comment” why you reject it.")));
    } else if is_current && pressed == Pressed::Revise && edits.is_empty() {
        return Err(Refusal::bad(text!(
            "还没有任何改动。请先在报告中或“修改文字”下修改。",
            "Nothing is changed yet. Edit a part in the report, or under “Edit the words”."
        )));
    }
    if pressed == Pressed::Revise {
        edits.iter().try_for_each(|(part, name)| check(part, name, &view, fields))?;
    }
    let has_moved_on = said(sent.opened).is_some_and(|opened| Some(opened) != view.run.ticket);
    let may_ask = sent.sure.is_none() && is_current && view.run.status == Status::NeedsHumanReview;
    if let Some(question) = question(&view, pressed, &edits, has_moved_on).filter(|_| may_ask) {
        return Ok(asking(question, &view, fields, caller));
    }
    let no_json = |error| {
        Refusal::bad(text!(
            "结果不是 JSON：{error}。文字要加双引号。",
            "The result is no JSON: {error}. Text goes in double quotes."
        ))
    };
    let answer =
        |(name, typed): &(String, String)| Some((name.strip_prefix(ANSWER)?.to_owned(), typed.as_str().into()));
    let verdict = match pressed {
        Pressed::Approve | Pressed::Keep => Verdict::Approve,
        Pressed::Reject => Verdict::Reject,
        Pressed::Revise => Verdict::Revise,
    };
    let bare = Judgement { by: sent.by, revision: Some(sent.revision), ..Judgement::new(verdict) };
    let judgement = match verdict {
        Verdict::Revise => Judgement { parts: edits.into_iter().map(|(part, _)| part).collect(), ..bare },
        Verdict::Reject => Judgement { comment, ticket: sent.ticket, step: sent.step, ..bare },
        _ => Judgement {
            result: said(sent.result)
                .map(|result| lockgate_core::exact::from_json(result).map_err(no_json))
                .transpose()?,
            keep: pressed == Pressed::Keep,
            answers: fields.iter().filter_map(answer).collect(),
            comment,
            ticket: sent.ticket,
            step: sent.step,
            ..bare
        },
    };
    Ok(going_on::to(desk.review(caller, id, judgement)?).into_response())
}

/// The parts that were reworded or commented on, each with its name. The comment on the whole goes with each.
fn edits(view: &View, fields: &Fields, on_the_whole: Option<&str>) -> Vec<(Part, String)> {
    let typed: std::collections::HashMap<&str, &String> = fields.iter().map(|(name, typed)| (&**name, typed)).collect();
    let edit = |(entry, name): &(TraceLine, String)| {
        let field = |start: &str| typed.get(&*format!("{start}{}", entry.path)).map(|typed| (*typed).clone());
        let shown = review::wording(entry).replace("\r\n", "\n").replace('\r', "\n");
        let (text, note) = (field(WORDS).filter(|text| text.trim() != shown.trim()), said(field(NOTE)));
        let comments: Vec<&str> = note.as_deref().into_iter().chain(on_the_whole).collect();
        let comment = said(Some(comments.join("\n")));
        (text.is_some() || note.is_some())
            .then(|| (Part { step: Some(entry.path.to_string()), text, comment }, name.clone()))
    };
    view.parts.iter().filter_map(edit).collect()
}

/// Refuses an edit that could not be carried out as it was meant.
fn check(part: &Part, name: &str, view: &View, fields: &Fields) -> Answer<()> {
    let (Some(text), Some(path)) = (&part.text, &part.step) else { return Ok(()) };
    let has_note =
        fields.iter().any(|(field, typed)| field.strip_prefix(NOTE) == Some(path) && !typed.trim().is_empty());
    let is_json = view.parts.iter().any(|(entry, _)| *entry.path == **path && review::is_json(entry));
    Err(Refusal::bad(match serde_json::from_str::<serde::de::IgnoredAny>(text) {
        _ if text.trim().is_empty() => text!(
            "“{name}”不能是空的。请写出要采用的文字。",
            "“{name}” cannot be empty. Write the words that are to stand."
        ),
        _ if has_note => text!(
            "“{name}”既有你的改写，又有给角色的意见，而两者只能采用一个。请撤销其中之一。",
            "“{name}” has both your own wording and a comment for the role, and only one can count. Undo one of them."
        ),
        Err(error) if is_json => {
            text!("“{name}”须是 JSON，而现在不是：{error}。", "“{name}” must be JSON, and is not: {error}.")
        }
        _ => return Ok(()),
    }))
}

/// Nothing, if the verdict passes over nothing.
fn question(view: &View, pressed: Pressed, edits: &[(Part, String)], has_moved_on: bool) -> Option<Markup> {
    let language = view.language;
    let (value, anyway) = match pressed {
        Pressed::Approve => ("approve", language.pick("仍然批准", "Approve all the same")),
        Pressed::Keep => ("keep", language.pick("仍然沿用", "Keep it all the same")),
        Pressed::Reject => ("reject", language.pick("仍然驳回", "Reject all the same")),
        Pressed::Revise => return None,
    };
    let unsupported = report::unsupported(view.run).filter(|_| pressed != Pressed::Reject);
    let unsupported: indexmap::IndexSet<String> = unsupported.map(|message| view.located(message)).collect();
    (!edits.is_empty() || !unsupported.is_empty() || has_moved_on).then(|| html! {
        @if has_moved_on { p { (language.pick("你打开页面之后，运行有了变化。请确认读过的是现在的内容。", "The run has changed since you opened this page. Make sure that you have read what it says now.")) } }
        @if !unsupported.is_empty() {
            p { (language.pick("以下内容没有依据。批准后，它们会原样发布。", "Nothing supports these. If you approve, they are released as they are.")) }
            (layout::bullets(&unsupported))
        }
        @if !edits.is_empty() {
            p { (language.pick("你对以下部分的改动还没有退回。继续的话，改动会被丢弃，保留的是原来的文字。", "You have not sent back your changes to these parts. If you go on, the changes are dropped and the old words stand.")) }
            (layout::bullets(edits.iter().map(|(_, name)| name)))
        }
        div.buttons {
            @if !edits.is_empty() { button.main name="verdict" value="revise" formnovalidate { (language.pick("先退回我的改动", "Send my changes back")) } }
            button.grave name="sure" value=(value) formnovalidate { (anyway) }
        }
    })
}

/// Without a script, the question is a page of its own, which carries all that was typed.
fn asking(question: Markup, view: &View, fields: &Fields, caller: &Caller) -> Response {
    let around = |question| {
        html! {
            form method="post" action={ (view.address()) "/review" } {
                @for (name, typed) in fields.iter().filter(|(name, _)| name != "verdict") { input type="hidden" name=(name) value=(typed); }
                (question)
            }
        }
    };
    refused::asking(question, around, caller)
}
