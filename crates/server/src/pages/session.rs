//! Signing in and out, and choosing a language. Both are kept in cookies, and nothing on the server.

use axum::Extension;
use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use lockgate_core::Language;
use maud::html;
use serde::Deserialize;

use super::layout::{self, Page};
use crate::api::Shared;
use crate::desk::Caller;
use crate::guard::{LANGUAGE_COOKIE, TOKEN_COOKIE};
use crate::refusal::Refusal;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Given {
    token: String,
    to: Language,
    then: String,
}

pub fn form(caller: &Caller, then: &str, refusal: Option<&Refusal>) -> Page {
    let language = caller.language;
    let title = language.pick("登录", "Sign in");
    let body = html! {
        form.card.narrow method="post" action="/sign-in" {
            h1 { (title) }
            @if let Some(refusal) = refusal { (super::refused::alert(refusal.message.get(language), language)) }
            label { (language.pick("你的令牌", "Your token")) input type="password" name="token" required autocomplete="current-password" autofocus; }
            input type="hidden" name="then" value=(then);
            button.main { (title) }
            p.quiet { (language.pick("管理员用这条命令发放令牌：", "Whoever runs the server makes one with ")) code { "lockgate token add NAME" } }
        }
    };
    layout::page(title, then, caller, body)
}

fn back_to(then: &str, cookie: String) -> Response {
    let cookie = format!("{cookie}; Path=/; HttpOnly; SameSite=Lax");
    ([(header::SET_COOKIE, cookie)], Redirect::to(layout::local(then))).into_response()
}

/// A server without tokens has nobody to sign in.
pub async fn page(State(desk): Shared, Extension(caller): Extension<Caller>, Query(given): Query<Given>) -> Response {
    let then = layout::local(&given.then);
    if desk.is_open() { Redirect::to(then).into_response() } else { form(&caller, then, None).into_response() }
}

pub async fn sign_in(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    Form(given): Form<Given>,
) -> Response {
    if let Err(refusal) = desk.settings.tokens.holder_of(&given.token) {
        return (refusal.status, form(&caller, &given.then, Some(&refusal))).into_response();
    }
    let is_secure = crate::guard::value(&headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
    back_to(&given.then, format!("{TOKEN_COOKIE}={}{}", given.token.trim(), if is_secure { "; Secure" } else { "" }))
}

pub async fn sign_out() -> Response {
    back_to("/", format!("{TOKEN_COOKIE}=; Max-Age=0"))
}

pub async fn language(Query(given): Query<Given>) -> Response {
    back_to(&given.then, format!("{LANGUAGE_COOKIE}={}; Max-Age=31536000", given.to.pick("zh", "en")))
}
