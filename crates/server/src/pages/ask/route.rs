//! The part of the form that follows the question as it is typed: where it would go, and the inputs that it takes there.

use axum::Extension;
use axum::extract::State;
use axum::response::Html;
use lockgate_core::job::Job;
use lockgate_core::route::METHOD_INPUT;
use lockgate_core::{Catalog, Engine, Language, Request, Result};
use lockgate_runner::Loaded;
use maud::{Markup, html};

use crate::api::Shared;
use crate::desk::{Caller, said};
use crate::pages::layout::{self, Page};
use crate::pages::{fields, preview, refused};
use crate::refusal::Answer;
use crate::submission::Submission;

/// The question is read against tables of up to this size at each pause in typing.
const MOST_BYTES: usize = 1 << 20;

pub async fn show(State(desk): Shared, Extension(caller): Extension<Caller>, submission: Submission) -> Answer<Page> {
    desk.does(move |desk| {
        let (engine, data) = (desk.catalog.now().engine, desk.data_of(&caller, &submission)?);
        let size: usize = data.files.iter().filter_map(|file| file.content.bytes()).map(|bytes| bytes.len()).sum();
        let loaded = (size <= MOST_BYTES).then(|| preview::or_the_sample(&data, engine.catalog())).flatten();
        let loaded = loaded.filter(|loaded| !loaded.panel.rows.is_empty());
        Ok(Html(part(&engine, submission, loaded.as_ref(), caller.language).into_string()))
    })
    .await
}

/// A method that was chosen in another family means nothing to this one.
pub fn with_chosen_model(catalog: &Catalog, request: Request) -> Result<Job> {
    catalog.prepare(request.clone()).or_else(|_| catalog.prepare(request.without_input(METHOD_INPUT)))
}

pub fn part(engine: &Engine, submission: Submission, loaded: Option<&Loaded>, language: Language) -> Markup {
    let catalog = engine.catalog();
    let workflow_id = said(submission.workflow_id.clone());
    let bare = workflow_id.iter().fold(Request::new(&submission.question), |request, id| request.workflow(id));
    let of_question = match catalog.prepare(bare) {
        Ok(job) => job,
        Err(error) => return html! { div id="route" { (refused::alert(&error.message(language), language)) } },
    };
    let is_blank = workflow_id.is_none() && submission.question.trim().is_empty();
    // A family that was chosen for another workflow means nothing to this one.
    let job = with_chosen_model(catalog, submission.request()).unwrap_or(of_question.clone());
    let route = loaded.and_then(|loaded| loaded.route(catalog, job.clone()).ok()).unwrap_or(job.route);
    let name_of = |id| catalog.workflow(id).map_or(id, |workflow| workflow.name.or(language, id));
    let direct = catalog.workflow(&route.workflow_id).ok().and_then(|workflow| workflow.direct_questions.as_deref());
    let id = &route.workflow_id;
    let method = route.model_family.as_ref().and_then(|to| to.model_method.as_deref());
    let asked_family = of_question.route.model_family.map(|to| to.model_family_id).unwrap_or_default();
    let why = route.explain(language).swap_remove(0);
    html! {
        div id="route" data-workflow=(id) data-family=(asked_family) {
            @if !is_blank {
                div.route aria-live="polite" {
                    "→ " a href={ "/catalog/workflows/" (layout::encoded(id)) } target="_blank" { (name_of(id)) }
                    @if let Some(direct) = direct.filter(|_| loaded.is_none() && workflow_id.is_none()) {
                        (language.pick("；如果只问数字，则是", ", or if it asks only for figures, ")) (name_of(direct))
                    }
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
