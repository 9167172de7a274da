//! The part of the form that follows the question as it is typed: where it would go, and the inputs that it takes there.

use axum::Extension;
use axum::extract::State;
use axum::response::Html;
use lockgate_core::route::{METHOD_INPUT, Route};
use lockgate_core::{Catalog, Engine, Language, Request, Result};
use maud::{Markup, html};

use crate::api::Shared;
use crate::desk::{Caller, said};
use crate::pages::layout::{self, Page};
use crate::pages::{fields, refused};
use crate::refusal::Answer;
use crate::submission::Submission;

pub async fn show(State(desk): Shared, Extension(caller): Extension<Caller>, submission: Submission) -> Answer<Page> {
    desk.does(move |desk| Ok(Html(part(&desk.catalog.now().engine, submission, caller.language).into_string()))).await
}

/// A method that was chosen in another family means nothing to this one.
pub fn with_chosen_model(catalog: &Catalog, request: Request) -> Result<Route> {
    catalog
        .prepare(request.clone())
        .or_else(|_| catalog.prepare(request.without_input(METHOD_INPUT)))
        .map(|job| job.route)
}

pub fn part(engine: &Engine, submission: Submission, language: Language) -> Markup {
    let catalog = engine.catalog();
    let workflow_id = said(submission.workflow_id.clone());
    let bare = workflow_id.iter().fold(Request::new(&submission.question), |request, id| request.workflow(id));
    let of_question = match catalog.prepare(bare) {
        Ok(job) => job.route,
        Err(error) => return html! { div id="route" { (refused::alert(&error.message(language), language)) } },
    };
    let is_blank = workflow_id.is_none() && submission.question.trim().is_empty();
    // A family that was chosen for another workflow means nothing to this one.
    let route = with_chosen_model(catalog, submission.request()).unwrap_or(of_question.clone());
    let id = &route.workflow_id;
    let method = route.model_family.as_ref().and_then(|to| to.model_method.as_deref());
    let asked_family = of_question.model_family.map(|to| to.model_family_id).unwrap_or_default();
    let why = route.explain(language).swap_remove(0);
    html! {
        div id="route" data-workflow=(id) data-family=(asked_family) {
            @if !is_blank {
                div.route aria-live="polite" {
                    "→ " a href={ "/catalog/workflows/" (layout::encoded(id)) } target="_blank" { (catalog.workflow(id).map_or(&**id, |workflow| workflow.name.or(language, id))) }
                    @if let Some(family) = catalog.family_of(&route) {
                        " → " (family.name.or(language, &family.model_family_id))
                        @if let Some((id, method)) = method.and_then(|id| family.methods.get_key_value(id)) { " → " (method.name.or(language, id)) }
                    }
                    div.quiet { (why.split_once([':', '：']).map_or(&*why, |(_, grounds)| grounds)) }
                }
                (fields::inputs(engine, &route, None, language))
            }
        }
    }
}
