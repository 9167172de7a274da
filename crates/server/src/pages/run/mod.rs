//! One run: where it stands, what it made, what a person can do with it, and how it got there.
//!
//! A report fills the window, with all else beside it. An answer, or a run with no report, is read from the top down.

mod again;
pub mod downloads;
pub mod going_on;
mod names;
mod report;
mod review;
mod standing;
mod terms;
mod timeline;
pub mod verdict;

use axum::Extension;
use axum::extract::{Path, Query, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use lockgate_core::job::Job;
use lockgate_core::trace::Draft;
use lockgate_core::{Catalog, Engine, Language, Result, Status, text};
use lockgate_runner::{Loaded, Run, Snapshot, TraceLine};
use maud::{Markup, html};
use serde::Deserialize;

use super::graph::Graph;
use super::layout::{self, Page};
use super::words;
use crate::api::Shared;
use crate::desk::Caller;
use crate::refusal::Answer;

const STEPS_ON_A_PAGE: usize = 200;
const STEPS_IN_A_FILE: usize = 5000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct From {
    offset: usize,
}

/// All that the parts of the page are written from.
struct View<'a> {
    snapshot: &'a Snapshot,
    run: &'a Run,
    job: Job,
    trace: Vec<TraceLine>,
    drafts: Vec<Draft>,
    /// The steps whose words can be sent back, each with its name.
    parts: Vec<(TraceLine, String)>,
    /// A catalogue that this version refuses is absent, and its run can still be read.
    engine: Option<Engine>,
    /// Its panel, on a served page of a run that has stopped.
    loaded: Option<Loaded>,
    language: Language,
}

/// What only a served page has.
struct Served<'a> {
    caller: &'a Caller,
    offset: usize,
    upload_bytes: usize,
}

impl<'a> View<'a> {
    fn of(snapshot: &'a Snapshot, language: Language) -> Result<View<'a>> {
        let (job, trace, drafts) = (snapshot.job(), snapshot.trace()?, snapshot.drafts());
        let (run, engine) = (&snapshot.run, snapshot.engine().ok());
        let view = View { snapshot, run, job, trace, drafts, parts: Vec::new(), engine, loaded: None, language };
        Ok(View { parts: names::parts(&view)?, ..view })
    }

    fn catalog(&self) -> Option<&Catalog> {
        self.engine.as_ref().map(|engine| &**engine.catalog())
    }

    fn panel(&self) -> Option<&lockgate_data::Panel> {
        self.loaded.as_ref().map(|loaded| &*loaded.panel)
    }

    /// What an issue says, after the part that it is about if the run has several.
    fn located(&self, message: &str) -> String {
        let raised = |(part, _): &&(TraceLine, String)| part.issues.iter().any(|issue| issue.message == message);
        let names = self.parts.iter().filter(raised).map(|(_, name)| name).filter(|_| self.parts.len() > 1);
        match self.language.list(names) {
            names if names.is_empty() => message.to_owned(),
            names => text!("{names}：{message}", "{names}: {message}").into_language(self.language),
        }
    }

    fn address(&self) -> String {
        format!("/runs/{}", self.run.run_id)
    }

    /// Whether it answers a direct question.
    fn is_an_answer(&self) -> bool {
        self.run.outputs.values().any(|value| value.get("read_by").is_some())
    }
}

pub async fn page(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    Query(From { offset }): Query<From>,
) -> Answer<Page> {
    desk.does(move |desk| {
        let snapshot = desk.snapshot(&caller, &id)?;
        let loaded = if snapshot.run.is_under_way() { None } else { snapshot.loaded().ok().flatten() };
        let view = View { loaded, ..View::of(&snapshot, caller.language)? };
        let served = Served { caller: &caller, offset, upload_bytes: desk.settings.upload_bytes };
        Ok(layout::page(heading(&view), &view.address(), &caller, content(&view, Some(&served))?))
    })
    .await
}

/// An open page asks for this again and again, and loads itself anew when it changes.
pub async fn records(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Answer<String> {
    desk.does(move |desk| Ok(desk.records(&caller, &id)?.to_string())).await
}

pub async fn download(State(desk): Shared, Extension(caller): Extension<Caller>, Path(id): Path<String>) -> Answer {
    desk.does(move |desk| {
        let page = run_as_one_file(&desk.snapshot(&caller, &id)?, caller.language)?;
        Ok(([(header::CONTENT_DISPOSITION, format!("attachment; filename={id}.html"))], Html(page)).into_response())
    })
    .await
}

/// The run's page with its reports inside it. It loads nothing and runs nothing.
pub fn run_as_one_file(snapshot: &Snapshot, language: Language) -> Result<String> {
    Ok(layout::one_file(&snapshot.run.run_id, language, content(&View::of(snapshot, language)?, None)?))
}

fn workflow_name<'a>(view: &'a View) -> &'a str {
    let id = &view.run.workflow_id;
    view.catalog()
        .and_then(|catalog| catalog.workflow(id).ok())
        .map_or(id, |workflow| workflow.name.or(view.language, id))
}

fn heading<'a>(view: &'a View) -> &'a str {
    if view.run.question.trim().is_empty() { workflow_name(view) } else { &view.run.question }
}

fn content(view: &View, served: Option<&Served>) -> Result<Markup> {
    let View { run, language, .. } = *view;
    let reports = report::Reports::of(view, served.is_some())?;
    let is_stopped_short = matches!(run.status, Status::NeedsData | Status::Failed);
    let is_for_reading = reports.own.is_some() && !is_stopped_short && !(view.is_an_answer() && served.is_some());
    let charts = if view.is_an_answer() && served.is_some() {
        report::charts(view)?
    } else {
        html! {}
    };
    let work = html! {
        (standing::card(view, charts, is_for_reading))
        (report::changes(view))
        @if let Some(served) = served {
            (review::forms(view, served.caller))
            (going_on::resume_form(view, served))
        }
    };
    let rest = html! {
        @if let Some(served) = served {
            @let (again, files) = (again::form(view, served.caller), downloads::card(view, served.caller));
            @if is_for_reading { (files) (again) } @else { (again) (files) }
            (going_on::cancel_form(view, served.caller))
        }
    };
    let follow = (served.is_some() && !run.status.is_final()).then(|| format!("{}/records", view.address()));
    let ticket = run.ticket.as_ref().filter(|_| run.status == Status::NeedsHumanReview);
    Ok(html! {
        div id="run" data-status=(run.status) data-follow=[follow] data-records=(view.snapshot.records()) data-ticket=[ticket] {
            div.stage.reading[is_for_reading] {
                header {
                    h1 { (heading(view)) }
                    p.about {
                        (words::status(run.status, run.interrupted, language)) " " (workflow_name(view)) " · " (words::time(run.started_at))
                        @if let Some(by) = &run.submitted_by { " · " (by) }
                        " · " code { (run.run_id) } " · " a href="#timeline" { (language.pick("每一步的记录", "Every step")) }
                    }
                    (standing::rejection(view))
                }
                @if is_for_reading {
                    div.main { (reports.own_card(view)) }
                    aside { (work) (rest) }
                } @else {
                    div.main { (work) (reports.folded(view)) }
                    aside { (rest) }
                }
            }
            (reports.others_card(language))
            (record(view, served))
        }
    })
}

/// The timeline, and the path that the run took.
fn record(view: &View, served: Option<&Served>) -> Markup {
    let View { ref trace, language, .. } = *view;
    let outline = view.engine.as_ref().and_then(|engine| engine.outline(&view.run.workflow_id, language).ok());
    let (offset, size) = served.map_or((0, STEPS_IN_A_FILE), |served| (served.offset, STEPS_ON_A_PAGE));
    let link = |number: usize| match (number - 1) / size * size {
        page if page == offset || served.is_none() => format!("#step-{number}"),
        page => format!("?offset={page}#step-{number}"),
    };
    html! {
        div.columns {
            section.card id="timeline" {
                h2 { (language.pick("时间线", "Timeline")) }
                (timeline::steps(trace, offset, size, language))
                @if served.is_some() {
                    (layout::pager(offset, size, (trace.len(), true), |offset| format!("?offset={offset}#timeline"), language))
                } @else if trace.len() > size {
                    @let rest = trace.len() - size;
                    p { (text!("另有 {rest} 步，见 lockgate trace --json。", "{rest} more steps are in `lockgate trace --json`.").get(language)) }
                }
            }
            @if let Some(outline) = &outline {
                section.card { h2 { (language.pick("走过的路径", "The path taken")) } (Graph::of_run(trace, language).draw(outline, &link)) }
            }
        }
    }
}
