//! Signing in and out, and choosing a language. Both are kept in cookies, and nothing on the server.

use axum::Extension;
use axum::extract::{Form, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use lockgate_core::Language;
use maud::html;
use serde::Deserialize;

use super::layout::{self, Page};
use crate::api::Shared;
use crate::desk::Caller;
use crate::guard::{LANGUAGE_COOKIE, TOKEN_COOKIE};
use crate::refusal::Answer;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Given {
    token: String,
    to: Language,
    then: String,
}

pub fn form(caller: &Caller, then: &str, was_wrong: bool) -> Page {
    let language = caller.language;
    let title = language.pick("登录", "Sign in");
    let body = html! {
        form.card.narrow method="post" action="/sign-in" {
            h1 { (title) }
            @if was_wrong {
                (layout::refusal(language.pick("本服务器不认识这个令牌。请检查，或向管理员申请新的。", "This server does not know that token. Check it, or ask for a new one.")))
            }
            label { (language.pick("你的令牌", "Your token")) input type="password" name="token" required autocomplete="current-password" autofocus; }
            input type="hidden" name="then" value=(then);
            button.main { (title) }
            p.quiet { (language.pick("管理员用这条命令发放令牌：", "Whoever runs the server makes one with ")) code { "lockgate token add NAME" } }
        }
    };
    layout::page(title, then, caller, body)
}

/// Only ever to a page of this server.
fn back_to(then: &str, cookie: String) -> Response {
    let is_here = then.starts_with('/')
        && !then.starts_with("//")
        && then.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    (
        [(header::SET_COOKIE, format!("{cookie}; Path=/; HttpOnly; SameSite=Lax"))],
        Redirect::to(if is_here { then } else { "/" }),
    )
        .into_response()
}

pub async fn sign_in(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    headers: HeaderMap,
    Form(given): Form<Given>,
) -> Answer {
    if desk.settings.tokens.holder_of(&given.token)?.is_none() {
        return Ok((StatusCode::UNAUTHORIZED, form(&caller, &given.then, true)).into_response());
    }
    let is_secure = crate::guard::value(&headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
    Ok(back_to(
        &given.then,
        format!("{TOKEN_COOKIE}={}{}", given.token.trim(), if is_secure { "; Secure" } else { "" }),
    ))
}

pub async fn sign_out() -> Response {
    back_to("/", format!("{TOKEN_COOKIE}=; Max-Age=0"))
}

pub async fn language(Query(given): Query<Given>) -> Response {
    back_to(&given.then, format!("{LANGUAGE_COOKIE}={}; Max-Age=31536000", given.to.pick("zh", "en")))
}
