//! The reviewer's forms. The parts of the wording are sent with each, so no verdict can pass over an edit.

use lockgate_core::review::{Ask, Waiting};
use lockgate_core::{Language, Status, Value, text};
use lockgate_runner::TraceLine;
use maud::{Markup, html};

use super::{View, names, report, terms};
use crate::Grant;
use crate::desk::Caller;
use crate::pages::refused::in_page_terms;
use crate::pages::{fields, words};

/// Of the steps that wait. The next ones show as these are answered.
const OFFERED: usize = 30;
/// Before the path of a part, in the names of the fields for its words and for what its role is to change.
pub const WORDS: &str = "text.";
pub const NOTE: &str = "note.";

pub fn forms(view: &View, caller: &Caller) -> Markup {
    let View { run, language, ref parts, .. } = *view;
    let is_waiting = run.status == Status::NeedsHumanReview;
    let more = run.waiting.len().saturating_sub(OFFERED);
    html! {
        @if caller.may(Grant::Review) && view.snapshot.takes_revisions() {
            section.card id="review" {
                h2 { (language.pick("复核", "Review")) }
                @if is_waiting && run.waiting.len() < 2 {
                    (verdict(view, run.waiting.first(), parts, caller))
                } @else {
                    @for waiting in run.waiting.iter().take(OFFERED).filter(|_| is_waiting) { (verdict(view, Some(waiting), &[], caller)) }
                    @if more > 0 { p.quiet { (text!("答复这些之后，还有 {more} 项。", "{more} more will show as these are answered.").get(language)) } }
                    @if !parts.is_empty() { (form(view, None, html! { (editors(parts, view)) (fields::name(caller, true)) (send_back(language)) })) }
                }
            }
        }
    }
}

pub fn is_json(part: &TraceLine) -> bool {
    part.writes.values().any(|value| value.as_str().is_none())
}

pub fn wording(part: &TraceLine) -> String {
    part.writes.values().next().map(words::written).unwrap_or_default()
}

/// It names what the reviewer has seen, so that it cannot land on anything later.
fn form(view: &View, waiting: Option<&Waiting>, fields: Markup) -> Markup {
    let step = waiting.map(|waiting| &*waiting.step);
    html! {
        form.verdict method="post" action={ (view.address()) "/review" } autocomplete="off" data-draft={ "verdict " (step.unwrap_or_default()) } {
            // Enter in a field presses a form's first button, which must not be a verdict.
            button disabled hidden {}
            input type="hidden" name="revision" value=(view.run.revision);
            input type="hidden" name="step" value=[step];
            input type="hidden" name="ticket" value=[waiting.map_or(&view.run.ticket, |waiting| &waiting.ticket)];
            (fields)
        }
    }
}

fn verdict(view: &View, waiting: Option<&Waiting>, parts: &[(TraceLine, String)], caller: &Caller) -> Markup {
    let View { run, language, .. } = *view;
    let terms = waiting.and_then(|waiting| waiting.terms.as_deref());
    let name = caller.holder.as_ref().map(|holder| &*holder.name);
    let shut_out = terms.zip(name).and_then(|(terms, name)| terms.shuts_out(name, caller.groups()));
    let is_shut_out = shut_out.is_some();
    let own = name.filter(|name| run.bars(name)).map(|_| lockgate_runner::own_run());
    let bar = shut_out.or(own).or_else(|| terms?.bars(name?));
    let is_barred = bar.is_some();
    let kind = waiting.map(|waiting| waiting.kind);
    let fields = html! {
        @if let Some(waiting) = waiting {
            p.finding title=(waiting.step) { @if let Some(item) = names::item(waiting) { strong { (item) } " " } (waiting.message) }
        }
        @if let Some(terms) = terms { (terms::shown(terms, view.snapshot, language)) (terms::form(terms, language)) }
        @if kind == Some(Ask::InterruptedCall) {
            label { (language.pick("如果调用已经生效，填写它的结果（JSON）；留空则再调用一次", "If the call took effect, its result as JSON. Leave it empty to call again")) input name="result"; }
        }
        (editors(parts, view))
        label { span { (language.pick("意见", "Comment")) " " span.quiet { (language.pick("驳回时必填", "needed to reject")) } } textarea name="comment" rows="2" {} }
        (fields::name(caller, true))
        @if let Some(bar) = &bar { p.quiet { (in_page_terms(bar.get(language), language)) } }
        div.buttons {
            @if kind == Some(Ask::RepeatedCall) {
                button.main name="verdict" value="keep" disabled[is_barred] { (language.pick("沿用先前的调用", "Keep the earlier call")) }
                button name="verdict" value="approve" disabled[is_barred] { (language.pick("再调用一次", "Call again")) }
            } @else {
                button.main name="verdict" value="approve" disabled[is_barred] { (language.pick("批准", "Approve")) }
            }
            @if !parts.is_empty() { (send_back(language)) }
            button.grave name="verdict" value="reject" formnovalidate disabled[is_shut_out] { (language.pick("驳回", "Reject")) }
        }
    };
    form(view, waiting, fields)
}

fn send_back(language: Language) -> Markup {
    html! { button name="verdict" value="revise" formnovalidate { (language.pick("退回修改", "Send back")) } }
}

/// A script also shows each where its words stand in a report.
fn editors(parts: &[(TraceLine, String)], view: &View) -> Markup {
    let language = view.language;
    // A role that began with a model still has it after a reviewer's words have replaced its own.
    let has_model =
        |part: &TraceLine| view.trace.iter().any(|entry| entry.path == part.path && report::used_a_model(entry));
    html! {
        @if !parts.is_empty() {
            details id="parts" data-draft="parts" data-edit=(language.pick("修改", "Edit")) data-changed=(language.pick("已修改，尚未退回", "changed, not sent back yet")) {
                summary { (language.pick("修改文字", "Edit the words")) " (" (parts.len()) ")" }
                p.quiet { (language.pick("所有改动会作为一个新版本一起退回。", "All your changes go back together, as one revision.")) }
                @for (part, name) in parts {
                    @let now = wording(part);
                    details.part id={ "part-" (part.path) } data-name=(name) data-json[is_json(part)] {
                        summary { (name) " " span.quiet { (Value::from(&*now).preview(30)) } }
                        div.editor {
                            label { (language.pick("直接改写", "Change the wording yourself")) textarea name={ (WORDS) (part.path) } rows="7" { "\n" (now) } }
                            @if has_model(part) {
                                label { (language.pick("或者告诉角色要改什么", "Or tell the role what to change")) textarea name={ (NOTE) (part.path) } rows="2" {} }
                            }
                        }
                    }
                }
            }
        }
    }
}
