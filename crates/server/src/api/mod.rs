//! The JSON API. One table gives both the routes and the OpenAPI document, so neither can lack an endpoint.

mod artifacts;
mod events;
mod openapi;

use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Extension, Json, Router};
use lockgate_core::log::RunFilter;
use lockgate_core::route::Route;
use lockgate_core::{Status, text};
use lockgate_runner::{Run, TraceLine};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::desk::{Caller, Cancelling, Desk, Found, Judgement, Search};
use crate::refusal::{Answer, Refusal};
use crate::submission::{Changes, Document, Submission};
use openapi::Endpoint;

pub type Shared = State<Arc<Desk>>;

fn endpoints() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Method::POST, "/api/runs", "submit", submit)
            .says("Queue a run. It needs a question, a workflow, an input or data. Once this answers, the run is on disk.")
            .header("Idempotency-Key", "The same key and request give the same run, with 200.")
            .takes_files::<Submission>()
            .gives::<Run>(&[202, 200])
            .refuses(&[400, 413, 422, 429]),
        Endpoint::new(Method::GET, "/api/runs", "list", list)
            .says("List runs, newest first. A token without `review` finds only its holder's, here and at every other endpoint.")
            .query::<Search>()
            .gives::<Found>(&[200])
            .refuses(&[400]),
        Endpoint::new(Method::GET, "/api/runs/{id}", "show", show).says("A run as it stands.").gives::<Run>(&[200]),
        Endpoint::new(Method::GET, "/api/runs/{id}/trace", "trace", trace)
            .says("Every step that the run has taken.")
            .gives::<Vec<TraceLine>>(&[200]),
        Endpoint::new(Method::GET, "/api/runs/{id}/events", "follow", events::follow)
            .says("Server-sent events: `step` with each trace entry, and `status` with the run whenever its status changes. The stream ends once the run ends or waits.")
            .header("Last-Event-ID", "Leave out the steps up to this one.")
            .gives_raw("text/event-stream"),
        Endpoint::new(Method::GET, "/api/runs/{id}/artifacts/{*name}", "artifact", artifacts::fetch)
            .says("One of the run's `artifacts`. It is a marked draft until the run has succeeded.")
            .gives_raw("*/*"),
        Endpoint::new(Method::POST, "/api/runs/{id}/review", "review", review)
            .says("Approve, reject, or send the words of one or several roles back. A run that goes on is queued.")
            .takes::<Judgement>()
            .gives::<Run>(&[200])
            .refuses(&[400, 409]),
        Endpoint::new(Method::POST, "/api/runs/{id}/resume", "resume", resume)
            .says("Queue a stopped run again, with any inputs and tables in place of its own. To add tables, name in `keep` those that stay. It keeps its question, workflow and language, and each setting for reading tables that is not given. A form clears a setting by sending it empty.")
            .takes_files::<Submission>()
            .gives::<Run>(&[200])
            .refuses(&[400, 409, 413, 422]),
        Endpoint::new(Method::POST, "/api/runs/{id}/cancel", "cancel", cancel)
            .says("End a run for good.")
            .takes::<Cancelling>()
            .gives::<Run>(&[200])
            .refuses(&[400, 409]),
        Endpoint::new(Method::GET, "/api/route", "route", route)
            .says("Which workflow a question would go to, and why.")
            .query::<Asked>()
            .gives::<Route>(&[200])
            .refuses(&[400, 422]),
        Endpoint::new(Method::POST, "/hooks/{workflow}", "deliver", crate::hooks::receive)
            .says("The webhook of a workflow. It takes any JSON or form, and the sender's signature in place of a token. A 200 is a repeat, a delivery that is ignored, or with `reply_within` the outputs. With that key, a run that ends without outputs gives its receipt with 422 or 500.")
            .gives::<crate::hooks::Receipt>(&[202])
            .gives_raw("application/json")
            .refuses(&[400, 401, 409, 413, 415, 422, 429]),
        Endpoint::new(Method::GET, "/health", "health", health).says("Whether the store answers. It needs no token.").gives::<Health>(&[200]),
    ]
}

pub fn routes() -> Router<Arc<Desk>> {
    let all = endpoints();
    let document = Json(openapi::document(&all));
    let routes = Router::new().route("/openapi.json", get(document));
    all.into_iter().fold(routes, |routes, endpoint| routes.route(endpoint.path, endpoint.handler))
}

pub fn query<T>(given: Result<Query<T>, QueryRejection>) -> Answer<T> {
    given.map(|Query(query)| query).map_err(|error| Refusal::malformed(&error.body_text()))
}

async fn submit(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    mut submission: Submission,
) -> Answer {
    let key = crate::guard::value(&headers, "idempotency-key").map(str::to_owned).or(submission.key.take());
    if key.as_ref().is_some_and(|key| key.trim().is_empty()) {
        return Err(Refusal::bad(text!(
            "`Idempotency-Key` 是空的。请给每个请求一个不同的值，或者不带这个请求头。",
            "the `Idempotency-Key` is empty. Give each request its own, or leave it out."
        )));
    }
    let (run, is_new) =
        desk.does(move |desk| desk.submit(&caller, desk.request_of(&caller, submission)?, key.as_deref())).await?;
    let status = if is_new { StatusCode::ACCEPTED } else { StatusCode::OK };
    Ok((status, [(header::LOCATION, format!("/api/runs/{}", run.run_id))], Json(run)).into_response())
}

async fn list(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    search: Result<Query<Search>, QueryRejection>,
) -> Answer<Json<Found>> {
    desk.does(move |desk| desk.search(&caller, &query(search)?, false)).await.map(Json)
}

async fn show(State(desk): Shared, Extension(caller): Extension<Caller>, Path(id): Path<String>) -> Answer<Json<Run>> {
    desk.does(move |desk| Ok(Json(desk.snapshot(&caller, &id)?.run))).await
}

async fn trace(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Answer<Json<Vec<TraceLine>>> {
    desk.does(move |desk| Ok(Json(desk.snapshot(&caller, &id)?.trace()?))).await
}

async fn review(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    Document(judgement): Document<Judgement>,
) -> Answer<Json<Run>> {
    desk.does(move |desk| desk.review(&caller, &id, judgement)).await.map(Json)
}

async fn resume(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    changes: Changes,
) -> Answer<Json<Run>> {
    desk.does(move |desk| desk.resume(&caller, &id, changes)).await.map(Json)
}

async fn cancel(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    Document(cancelling): Document<Cancelling>,
) -> Answer<Json<Run>> {
    desk.does(move |desk| desk.cancel(&caller, &id, cancelling)).await.map(Json)
}

#[derive(Deserialize, JsonSchema)]
struct Asked {
    question: String,
}

async fn route(State(desk): Shared, asked: Result<Query<Asked>, QueryRejection>) -> Answer<Json<Route>> {
    let request = lockgate_core::Request::new(&query(asked)?.question);
    desk.does(|desk| Ok(Json(desk.catalog.now().engine.catalog().prepare(request)?.route))).await
}

#[derive(Serialize, JsonSchema)]
struct Health {
    /// Always `ok`. If the store does not answer, the status is 503.
    status: &'static str,
    version: &'static str,
    queued: usize,
    /// False while the catalogue on disk has mistakes, and the last good one is in service.
    catalog_is_current: bool,
}

async fn health(State(desk): Shared) -> Answer<Json<Health>> {
    let asked = desk.does(|desk| {
        let mut filter = RunFilter::default();
        filter.statuses = vec![Status::Queued];
        let queued = desk.runs.count(&filter)?;
        let version = env!("CARGO_PKG_VERSION");
        let catalog_is_current = desk.catalog.now().fault.is_none();
        Ok(Json(Health { status: "ok", version, queued, catalog_is_current }))
    });
    // A probe waits less long than the store does.
    let answered = tokio::time::timeout(std::time::Duration::from_secs(3), asked).await.ok().and_then(Result::ok);
    answered.ok_or_else(|| {
        Refusal::new(
            StatusCode::SERVICE_UNAVAILABLE,
            text!("存储没有响应。请查看服务器日志。", "the store does not answer. See the server's log."),
        )
    })
}
