//! Where a run stands, and what people have done to it.

use std::sync::LazyLock;

use indexmap::IndexSet;
use lockgate_core::job::Origin;
use lockgate_core::review::{Review, Verdict};
use lockgate_core::spec::FieldType;
use lockgate_core::{Language, Status, text};
use lockgate_runner::Run;
use maud::{Markup, html};
use regex::{Captures, Regex};

use super::{View, names, report};
use crate::pages::refused::{in_page_terms, pattern};
use crate::pages::{fields, layout, words};

/// `charts` go with its answer. Beside a report, the outputs would only say the same again, and are folded away.
pub fn card(view: &View, charts: Markup, is_beside_report: bool) -> Markup {
    let View { run, language, .. } = *view;
    let outputs = report::outputs(run, &view.trace, language);
    let is_answered = view.is_an_answer() && run.status == Status::Succeeded;
    html! {
        section.card id="standing" {
            @if !is_answered { h2 { (words::capitalised(run.status_in_words().get(language))) } }
            div.reasons { (layout::bullets(reasons(view).map(|reason| in_page_terms(&reason, language)))) }
            (other_methods(view))
            @if !is_beside_report { (outputs) (charts) div.quiet { (layout::bullets(&run.notices)) } }
            @else if !outputs.0.is_empty() { details id="outputs" { summary { (language.pick("结论", "In short")) } (outputs) } }
            (given(view))
            div id="history" { (layout::bullets(history(view))) }
        }
    }
}

/// Its error, closed gates, waiting steps and issues, a line each.
fn reasons<'a>(view: &'a View) -> impl Iterator<Item = String> + 'a {
    let Run { error, reasons, waiting, issues, untold, .. } = view.run;
    let after = |name: Option<&str>, message: &str| {
        name.map_or(message.to_owned(), |name| {
            text!("{name}：{message}", "{name}: {message}").into_language(view.language)
        })
    };
    let error = error.iter().map(move |error| after(Some(&names::of_step(&error.step, view)), &error.message));
    let gates = reasons.iter().map(|reason| with_labels(with_fields(reason, view), view));
    let waiting = waiting.iter().map(move |waiting| after(names::item(waiting), &waiting.message));
    let issues: IndexSet<String> = issues.iter().map(|issue| view.located(&issue.message)).collect();
    error.chain(gates).chain(waiting).chain(issues).chain(untold.iter().cloned())
}

/// Who rejected it, and why.
pub fn rejection(view: &View) -> Markup {
    let View { run, language, .. } = *view;
    let is_by_a_person = |review: &&Review| review.verdict == Verdict::Reject && !review.missed_deadline;
    html! {
        @if let Some(Review { by, comment, at, .. }) = run.reviews.last().filter(is_by_a_person).filter(|_| run.status == Status::Rejected) {
            p.refusal id="rejection" {
                strong { (text!("{by} 已驳回", "{by} rejected it").get(language)) @if let Some(why) = comment { (language.pick("：", ": ")) (why) } }
                " " span.quiet { (words::time(*at)) }
            }
        }
    }
}

fn label(name: &str, view: &View) -> String {
    view.catalog().map_or(name.to_owned(), |catalog| fields::label(catalog, &view.run.route, name, view.language))
}

/// The form's field stands for `--input name=A,B`.
fn with_fields(reason: &str, view: &View) -> String {
    static INPUT: LazyLock<Regex> = LazyLock::new(|| pattern(r"`?--input (\w+)=(…|\w+(,\w+)+)`?"));
    INPUT.replace_all(reason, |found: &Captures| format!("“{}”", label(&found[1], view))).into_owned()
}

/// A reason names the inputs that it wants by their ids, which no form shows. It may have the label in brackets too.
fn with_labels(reason: String, view: &View) -> String {
    view.run.missing_inputs.iter().fold(reason, |reason, name| {
        let own =
            view.catalog().map_or("", |catalog| catalog.input_on(&view.run.route, name).label.get(view.run.language));
        // Elsewhere an id such as `period` may be a word of the sentence.
        let places = ["input ", "输入 ", "set ", "请把 "].into_iter().chain(name.contains('_').then_some(""));
        match places.map(|before| (before, format!("{before}{name}"))).find(|(_, named)| reason.contains(named)) {
            Some((before, named)) => {
                let bare = reason.replace(&format!(" ({own})"), "").replace(&format!("（{own}）"), "");
                bare.replace(&named, &format!("{before}“{}”", label(name, view)))
            }
            None => reason,
        }
    })
}

fn other_methods(view: &View) -> Markup {
    let View { run, language, .. } = *view;
    let names = run.supported_methods.iter().map(|one| {
        let family = view.catalog().and_then(|catalog| catalog.model_family(&one.model_family_id).ok());
        let method = family.and_then(|family| family.methods.get(&one.model_method));
        method.map_or(&*one.model_method, |method| method.name.or(language, &one.model_method))
    });
    html! {
        @if !run.supported_methods.is_empty() && run.wants_another_method() {
            p { (language.pick("这份数据够用的方法：", "Methods that this data would support: ")) (language.list(names)) }
        }
    }
}

/// The inputs that did not come from the question.
fn given(view: &View) -> Markup {
    let (Some(catalog), language, job) = (view.catalog(), view.language, &view.job) else { return html! {} };
    let is_shown = |name: &str| {
        !matches!(catalog.input_on(&job.route, name).kind, FieldType::File | FieldType::Files | FieldType::Figures)
    };
    let given = job.origins.iter().filter(|(name, origin)| **origin == Origin::Request && is_shown(name));
    let pair = |(name, _): (&String, _)| {
        format!("{} = {}", label(name, view), fields::shown(catalog, job, name, view.panel(), language))
    };
    let pairs: Vec<String> = given.map(pair).collect();
    html! { @if !pairs.is_empty() { p.quiet id="given" { (language.pick("另行指定：", "Given beside the question: ")) (pairs.join(language.pick("；", "; "))) } } }
}

fn verdict_in_words(review: &Review, language: Language) -> &'static str {
    let (zh, en) = match review.verdict {
        Verdict::Approve if review.kept_call.is_some() => ("沿用先前的调用", "kept the earlier call"),
        Verdict::Approve => ("批准", "approved"),
        Verdict::Revise if review.value.is_some() => ("改写", "reworded"),
        Verdict::Revise => ("退回", "sent back"),
        _ if review.missed_deadline => ("发现已过期限", "found the deadline passed for"),
        _ => ("驳回", "rejected"),
    };
    language.pick(zh, en)
}

fn are_one_sending(a: &Review, b: &Review) -> bool {
    let is_sent_back = |review: &Review| review.verdict == Verdict::Revise && review.value.is_none();
    is_sent_back(a) && is_sent_back(b) && (&a.by, &a.comment, a.void) == (&b.by, &b.comment, b.void) && a.step != b.step
}

/// Oldest first.
fn history(view: &View) -> Vec<Markup> {
    let (Run { reviews, revisions, cancellation, .. }, language) = (view.run, view.language);
    let quoted = |comment: &Option<String>| html! { @if let Some(comment) = comment { " " q { (comment) } } };
    // Parts that went back together, with one comment, are one event.
    let verdicts = reviews.chunk_by(are_one_sending).map(|together| {
        let review = &together[0];
        let what = html! {
            (verdict_in_words(review, language))
            @for step in together.iter().filter_map(|review| review.step.as_deref()) { " " span title=(step) { "“" (names::of_step(step, view)) "”" } }
            (lockgate_runner::answers_in_words(review, language))
            (quoted(&review.comment))
            @if review.void {
                (language.pick("（内容已变，不再有效）", " (void: what it covered has changed)"))
                // Their words are in no report any more, and may still be wanted.
                @if let Some(words) = review.value.as_ref().filter(|_| review.verdict == Verdict::Revise) { (words::value(words, language)) }
            }
        };
        (review.at, Some(&review.by), what)
    });
    let given = revisions.iter().filter(|revision| revision.step.is_none()).map(|revision| {
        let data = revision.data.then(|| language.pick("数据", "the data").to_owned());
        let inputs = revision.inputs.iter().map(|name| format!("“{}”", label(name, view)));
        (
            revision.at,
            revision.by.as_ref(),
            html! { (language.pick("更改了", "changed ")) (language.list(data.into_iter().chain(inputs))) },
        )
    });
    let cancelled = cancellation
        .iter()
        .map(|one| (one.at, one.by.as_ref(), html! { (language.pick("取消", "cancelled")) (quoted(&one.comment)) }));
    let mut events: Vec<_> = verdicts.chain(given).chain(cancelled).collect();
    events.sort_by_key(|(at, ..)| *at);
    let event = |(at, by, what): (_, Option<&String>, Markup)| {
        html! { span.quiet { (words::time(at)) } " " b { (by.map_or(language.pick("有人", "Somebody"), |by| by)) } " " (what) }
    };
    events.into_iter().map(event).collect()
}
