//! What a run has made: its reports, its other outputs, and what its latest revision changed.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use lockgate_core::trace::Draft;
use lockgate_core::{Language, Result, Status, Value, text};
use lockgate_runner::{Run, TraceLine};
use maud::{Markup, PreEscaped, html};

use super::{View, names};
use crate::download::{ending, file_name};
use crate::pages::words;

/// Without the base, a figure's link would lead to the page around the frame.
const FRAMED: &str =
    concat!("<head><base href=\"about:srcdoc\"><style>", include_str!("../assets/frame.css"), "</style>");

/// A report's name, and its page in a frame.
pub struct Framed {
    name: String,
    frame: Markup,
    has_marks: bool,
}

pub struct Reports {
    /// The last that was written.
    pub own: Option<Framed>,
    /// Those before it, as of sub-workflows.
    others: Vec<Framed>,
}

pub fn page_of(draft: &Draft) -> Option<&str> {
    draft.files.iter().map(|file| &*file.name).find(|name| ending(name) == "html")
}

pub fn pictures_of(draft: &Draft) -> impl Iterator<Item = &str> {
    draft.files.iter().map(|file| &*file.name).filter(|name| ending(name) == "svg")
}

/// A report's page. One that will never be approved says so, in place of its mark as a draft.
pub fn stamped(name: &str, view: &View) -> Result<String> {
    let page = String::from_utf8_lossy(&view.snapshot.artifact(name)?.unwrap_or_default()).into_owned();
    let stamp = match view.run.status {
        Status::Rejected => text!("已驳回：请勿对外传阅。", "REJECTED. Do not circulate."),
        Status::Cancelled => text!("已取消：请勿对外传阅。", "CANCELLED. Do not circulate."),
        _ => return Ok(page),
    };
    Ok(lockgate_report::restamped(&page, stamp.get(view.run.language)))
}

impl Reports {
    /// No script runs in a frame. Those of a served page may reach into it, to put an editor beside each part.
    pub fn of(view: &View, is_served: bool) -> Result<Reports> {
        let sandbox = if is_served { "allow-same-origin" } else { "" };
        let mut all = Vec::new();
        for (draft, name) in view.drafts.iter().zip(names::of_drafts(view)) {
            let Some(file) = page_of(draft) else { continue };
            let page = stamped(file, view)?.replacen("<head>", FRAMED, 1);
            let frame = html! { iframe sandbox=(sandbox) title=(name) srcdoc=(page) {} };
            all.push(Framed { name, frame, has_marks: page.contains("<mark>") });
        }
        Ok(Reports { own: all.pop(), others: all })
    }

    pub fn own_card(&self, view: &View) -> Markup {
        html! { @if let Some(own) = &self.own { section.card id="report" { (legend(own, view)) (own.frame) } } }
    }

    /// The same, where something else comes first.
    pub fn folded(&self, view: &View) -> Markup {
        let title = |own: &Framed| match view.is_an_answer() {
            true => view.language.pick("算式和来源单元格", "Formulas and source cells").to_owned(),
            false => own.name.clone(),
        };
        html! { @if let Some(own) = &self.own { details.card id="report" { summary { (title(own)) } (legend(own, view)) (own.frame) } } }
    }

    pub fn others_card(&self, language: Language) -> Markup {
        html! {
            @if !self.others.is_empty() {
                section.card id="other-reports" {
                    h2 { (language.pick("所依据的报告", "The reports that it rests on")) }
                    @for (at, other) in self.others.iter().enumerate() {
                        details id={ "report-" (at) } { summary { (other.name) } (other.frame) }
                    }
                }
            }
        }
    }
}

fn legend(own: &Framed, view: &View) -> Markup {
    let View { run, language, .. } = *view;
    html! {
        p.quiet.legend {
            (language.pick("点击标出的数字，可查看依据和来源单元格。", "Click a marked figure for its evidence and cells. "))
            @if own.has_marks {
                (language.pick("没有依据的数字标为红色。", "A figure with no evidence is red."))
            } @else if run.status == Status::Succeeded && unsupported(run).next().is_some() {
                (language.pick("批准时有内容没有依据；发布的报告不在正文中标出它们，而是在文末列出。", "It was approved with unsupported figures. The released report lists them at its foot, and does not mark them."))
            }
        }
    }
}

/// What is said of each figure and citation that nothing supports.
pub fn unsupported(run: &Run) -> impl Iterator<Item = &String> {
    run.issues.iter().filter(|issue| issue.code.starts_with("unsupported_")).map(|issue| &issue.message)
}

/// As pictures, which can do nothing whatever an imported run has put in them.
pub fn charts(view: &View) -> Result<Markup> {
    Ok(html! {
        @for name in view.drafts.iter().flat_map(pictures_of) {
            @let svg = BASE64_STANDARD.encode(view.snapshot.artifact(name)?.unwrap_or_default());
            img.chart src={ "data:image/svg+xml;base64," (svg) } alt=(view.language.pick("答案的图表", "A chart of the answer"));
        }
    })
}

/// All but the paths of its files. What a stopped run wrote on its way is no conclusion.
pub fn outputs(run: &Run, trace: &[TraceLine], language: Language) -> Markup {
    let has_result = matches!(run.status, Status::Succeeded | Status::NeedsHumanReview | Status::Rejected);
    let is_file = |text: &str| run.artifacts.iter().any(|name| text.ends_with(name.as_str()));
    let shown = run.outputs.iter().filter(|(_, value)| has_result && !value.as_str().is_some_and(is_file));
    html! {
        @for (key, value) in shown {
            @match value.as_str() {
                Some(answer) if is_a_models(value, trace) => {
                    @if key != "finding" { h4 { code { (key) } } }
                    div.answer.finding[key == "finding"] { (PreEscaped(lockgate_report::markdown::as_html(answer))) }
                }
                Some(finding) if key == "finding" => p.finding { (finding) },
                // The finding states a direct question's answer, and the report lists its rows.
                None if value.get("read_by").is_some() => {}
                _ => { h4 { code { (key) } } (words::value(value, language)) }
            }
        }
    }
}

/// Whether a language model wrote just this. Anybody else's text is not taken for Markdown.
fn is_a_models(value: &Value, trace: &[TraceLine]) -> bool {
    let answers = trace.iter().filter(|entry| &*entry.node == "role").filter(|entry| used_a_model(entry));
    answers.flat_map(|entry| entry.writes.values()).any(|written| written == value)
}

pub fn used_a_model(entry: &TraceLine) -> bool {
    entry.decision.as_ref().is_some_and(|own| own.get("model").is_some())
}

pub fn changes(view: &View) -> Markup {
    let (View { run, language, .. }, number) = (view, view.run.revision);

    html! {
        @if !run.changes.is_empty() {
            section.card id="changes" {
                h2 { (text!("第 {number} 版的改动", "Changed in revision {number}").get(*language)) }
                @for change in &run.changes {
                    details open[change.file.is_none()] {
                        summary title=(change.step) { (names::of_step(&change.step, view)) @if let Some(file) = &change.file { " " code { (file_name(file)) } } }
                        div.diff { @for line in change.diff.lines() { @if line.starts_with('-') { del { (line) } } @else { ins { (line) } } } }
                    }
                }
            }
        }
    }
}
