//! The pages. They are written with `maud`, which escapes every value, so text stays text. They work without
//! JavaScript; the scripts in `assets/` only add what changes in place.

mod ask;
mod catalog;
mod fields;
mod graph;
mod inbox;
mod layout;
mod preview;
mod refused;
mod run;
mod session;
mod table_fields;
mod tables;
mod words;

use std::sync::Arc;

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::routing::{get, post};
use lockgate_core::text;

pub use refused::refused;
pub use run::run_as_one_file;

use crate::desk::Desk;
use crate::refusal::Refusal;

pub const ASSETS: &str = "/assets/";

const FILES: [(&str, &str, &str); 7] = [
    ("desk.css", "css", layout::STYLES),
    ("desk.js", "javascript", include_str!("assets/desk.js")),
    ("dom.js", "javascript", include_str!("assets/dom.js")),
    ("drafts.js", "javascript", include_str!("assets/drafts.js")),
    ("forms.js", "javascript", include_str!("assets/forms.js")),
    ("hints.js", "javascript", include_str!("assets/hints.js")),
    ("report.js", "javascript", include_str!("assets/report.js")),
];

pub fn routes() -> Router<Arc<Desk>> {
    let wrong_method = || async {
        Refusal::new(
            StatusCode::METHOD_NOT_ALLOWED,
            text!(
                "这个地址不接受该请求方法。请查看 /openapi.json。",
                "this address does not take that method. See /openapi.json."
            ),
        )
    };
    let assets = FILES.into_iter().fold(Router::new(), |routes, (name, kind, content)| {
        let headers = [(header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))];
        routes.route(&format!("{ASSETS}{name}"), get((headers, content)))
    });
    assets
        .route("/", get(ask::page))
        .route("/ask/route", post(ask::route::show))
        .route("/ask/preview", post(preview::of_request))
        .route("/check", get(ask::check::page))
        .route("/tables", get(tables::list).post(tables::create))
        .route("/tables/{id}", get(tables::page).post(tables::change))
        .route("/tables/{id}/preview", post(preview::of_kept_tables))
        .route("/tables/{id}/delete", post(tables::delete))
        .route("/tables/{id}/uploads/{hash}", get(tables::download))
        .route("/runs", get(inbox::page).post(ask::submit::submit))
        .route("/runs/{id}", get(run::page))
        .route("/runs/{id}/records", get(run::records))
        .route("/runs/{id}/page.html", get(run::download))
        .route("/runs/{id}/files/{*name}", get(run::downloads::artifact))
        .route("/runs/{id}/uploads/{hash}", get(run::downloads::upload))
        .route("/runs/{id}/review", post(run::verdict::give))
        .route("/runs/{id}/route", post(run::going_on::route))
        .route("/runs/{id}/preview", post(preview::of_run))
        .route("/runs/{id}/resume", post(run::going_on::resume))
        .route("/runs/{id}/cancel", post(run::going_on::cancel))
        .route("/catalog", get(catalog::page))
        .route("/catalog/workflows/{id}", get(catalog::workflow))
        .route("/sign-in", get(session::page).post(session::sign_in))
        .route("/sign-out", post(session::sign_out))
        .route("/language", get(session::language))
        .method_not_allowed_fallback(wrong_method)
        .fallback(|address: Uri| async move { Refusal::absent(address.path()) })
}
