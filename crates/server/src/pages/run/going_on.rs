//! Taking a run further with other data or inputs, or ending it.

use axum::Extension;
use axum::extract::{Form, Path, State};
use axum::response::{Html, Redirect};
use lockgate_core::route::Route;
use lockgate_core::{Engine, Language, Status};
use lockgate_runner::Run;
use maud::{Markup, html};

use super::{Served, View};
use crate::Grant;
use crate::api::Shared;
use crate::desk::{Caller, Cancelling};
use crate::pages::ask::route::with_chosen_model;
use crate::pages::fields::{self, Standing};
use crate::pages::layout::Page;
use crate::pages::table_fields;
use crate::refusal::Answer;
use crate::submission::Changes;

pub(super) fn resume_form(view: &View, served: &Served) -> Markup {
    let View { run, language, .. } = *view;
    let is_open = served.caller.may_resume(run) && !run.status.is_final() && (!run.is_under_way() || run.interrupted);
    html! {
        @if is_open && run.status == Status::NeedsHumanReview {
            details.card id="resume" { summary { (language.pick("更换数据或输入", "Change its data or inputs")) } (changes(view, served)) }
        } @else if is_open {
            section.card id="resume" {
                h2 { (if run.status == Status::NeedsData { language.pick("补充", "Make up what is short") } else { language.pick("继续", "Go on") }) }
                (changes(view, served))
            }
        }
    }
}

fn changes(view: &View, Served { caller, upload_bytes, .. }: &Served) -> Markup {
    let View { run, ref job, language, .. } = *view;
    let (Some(engine), address) = (&view.engine, view.address()) else { return html! {} };
    let reads = lockgate_runner::tables_read(engine, &run.workflow_id);
    html! {
        form method="post" action={ (address) "/resume" } enctype="multipart/form-data" data-draft="resume" data-route={ (address) "/route" } data-preview={ (address) "/preview" } data-limit=(upload_bytes) {
            input type="hidden" name="shown" value=(run.revision);
            (inputs(engine, &run.route, &Standing { run, job, panel: view.panel() }, language))
            (table_fields::present(&job.data.files, &address, language))
            @if reads.panel || reads.named.len() == 1 { (table_fields::upload(language.pick("添加表格", "Add tables"))) }
            @if reads.panel || !reads.named.is_empty() {
                div id="preview" aria-live="polite" { @if let Some(panel) = view.panel() { (fields::lists_of(panel, engine.catalog(), language)) } }
                (table_fields::reading(&job.data, language))
            }
            (fields::name(caller, !run.barred_from_approving.is_empty()))
            button.main { (language.pick("继续运行", "Go on")) }
        }
    }
}

fn inputs(engine: &Engine, route: &Route, standing: &Standing, language: Language) -> Markup {
    html! { div id="route" { (fields::inputs(engine, route, Some(standing), language)) } }
}

/// The run's inputs as they would be under another kind of model, or another method.
pub async fn route(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    changes: Changes,
) -> Answer<Page> {
    caller.require(Grant::Submit)?;
    desk.does(move |desk| {
        let snapshot = desk.snapshot(&caller, &id)?;
        let (engine, job, loaded) = (snapshot.engine()?, snapshot.job(), snapshot.loaded()?);
        let route = with_chosen_model(engine.catalog(), job.request().amended(changes.to(&snapshot)?))?.route;
        let standing = Standing { run: &snapshot.run, job: &job, panel: loaded.as_ref().map(|loaded| &*loaded.panel) };
        Ok(Html(inputs(&engine, &route, &standing, caller.language).into_string()))
    })
    .await
}

pub(super) fn cancel_form(view: &View, caller: &Caller) -> Markup {
    let View { run, language, .. } = *view;
    html! {
        @if caller.may_cancel(run) && !run.status.is_final() {
            details.card id="cancel" {
                summary { (language.pick("取消这次运行", "Cancel this run")) }
                form method="post" action={ (view.address()) "/cancel" } data-draft="cancel" {
                    label { (language.pick("原因", "Why")) input name="comment"; }
                    (fields::name(caller, false))
                    button.grave { (language.pick("取消，不可恢复", "Cancel it for good")) }
                }
            }
        }
    }
}

pub(super) fn to(run: Run) -> Redirect {
    Redirect::to(&format!("/runs/{}", run.run_id))
}

pub async fn resume(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    changes: Changes,
) -> Answer<Redirect> {
    desk.does(move |desk| desk.resume(&caller, &id, changes)).await.map(to)
}

pub async fn cancel(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    Form(cancelling): Form<Cancelling>,
) -> Answer<Redirect> {
    desk.does(move |desk| desk.cancel(&caller, &id, cancelling)).await.map(to)
}
