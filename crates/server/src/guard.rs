//! What every request passes before any handler sees it, and what every response carries.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::{Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use lockgate_core::{Language, text};

use crate::desk::{Caller, Desk};
use crate::refusal::{Answer, Refusal};
use crate::{Holder, Settings, hooks, pages};

pub const TOKEN_COOKIE: &str = "lockgate_token";
pub const LANGUAGE_COOKIE: &str = "lockgate_lang";

pub fn is_for_anybody(path: &str) -> bool {
    path.starts_with(pages::ASSETS)
        || ["/health", "/openapi.json", "/sign-in", "/sign-out", "/language"].contains(&path)
}

/// A report in a frame inherits the policy, and brings its own styles.
const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; connect-src 'self'; \
         form-action 'self'; base-uri about:; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

pub async fn guard(State(desk): State<Arc<Desk>>, mut request: Request, next: Next) -> Response {
    let address = request.uri().path_and_query().map_or("/", |path| path.as_str()).to_owned();
    let is_for_program =
        ["/api/", hooks::PREFIX, "/health", "/openapi.json"].iter().any(|start| address.starts_with(start));
    // A browser can only be sent on to GET.
    let then = if request.method().is_safe() { address.clone() } else { page_of_form(&address) };
    let has_token = token(request.headers()).is_some();
    let mut caller = Caller { holder: None, language: language(&request) };
    let mut response = match admit(&desk, &request) {
        Ok(holder) => {
            caller.holder = holder;
            request.extensions_mut().insert(caller.clone());
            next.run(request).await
        }
        Err(refusal) => refusal.into_response(),
    };
    // The framework refuses some addresses and forms by itself, in plain text.
    if response.status().is_client_error()
        && value(response.headers(), "content-type").is_some_and(|kind| kind.starts_with("text/plain"))
    {
        let status = response.status();
        let said = axum::body::to_bytes(response.into_body(), 4096).await.unwrap_or_default();
        response = Refusal { status, ..Refusal::malformed(&String::from_utf8_lossy(&said)) }.into_response();
    }
    if let Some(refusal) = response.extensions_mut().remove::<Refusal>() {
        if is_for_program {
            response.headers_mut().remove(header::CONTENT_LENGTH);
            *response.body_mut() = refusal.body(caller.language).into_response().into_body();
        } else {
            response = pages::refused(&refusal, &caller, &then, has_token);
        }
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn admit(desk: &Desk, request: &Request) -> Answer<Option<Holder>> {
    let headers = request.headers();
    let settings = &desk.settings;
    let host = value(headers, "host").unwrap_or_default();
    if !is_own_host(host, settings) {
        return Err(Refusal::forbidden(text!(
            "本服务器不使用主机名“{host}”。如果它确属本服务器，请在启动时加上 --allow-host。",
            "this server is not called `{host}`. If it should be, start it with `--allow-host`."
        )));
    } else if !request.method().is_safe() && is_cross_site(headers, host) {
        return Err(Refusal::forbidden(text!(
            "该请求来自其他网站。请在本服务器自己的页面上操作。",
            "the request comes from another site. Use this server's own pages."
        )));
    } else if value(headers, "content-length").and_then(|length| length.parse::<u64>().ok())
        > Some(settings.upload_bytes as u64)
    {
        return Err(Refusal::too_large(settings.upload_bytes));
    }

    let path = request.uri().path();
    // A webhook verifies its own sender.
    if is_for_anybody(path) || path.starts_with(hooks::PREFIX) || desk.is_open() {
        return Ok(None);
    }
    desk.is_closed.store(true, Ordering::Relaxed);
    let absent = text!(
        "请求没有带令牌。请用 `Authorization: Bearer TOKEN` 发送。",
        "the request has no token. Send one as `Authorization: Bearer TOKEN`."
    );
    let holder =
        settings.tokens.holder_of(token(headers).ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, absent))?)?;
    check_is_own_page(headers, &holder).map(|()| Some(holder))
}

/// The tabs of a browser share one sign-in. What one person has typed must not be recorded under the next one's name.
fn check_is_own_page(headers: &HeaderMap, Holder { name, .. }: &Holder) -> Answer<()> {
    let of_another = |shown: &str| percent_encoding::percent_decode_str(shown).decode_utf8_lossy() != *name;
    let message = text!(
        "这个页面是别人打开的，而现在登录的是 {name}。",
        "somebody else opened this page, and {name} is signed in now."
    );
    if value(headers, "lockgate-shown-to").is_some_and(of_another) {
        Err(Refusal::new(StatusCode::CONFLICT, message))
    } else {
        Ok(())
    }
}

/// The forms of a run, or of kept tables, are posted to addresses that start with that of its page.
fn page_of_form(address: &str) -> String {
    match address.split('/').collect::<Vec<_>>()[..] {
        ["", kind @ ("runs" | "tables"), id, ..] => format!("/{kind}/{id}"),
        _ => "/".to_owned(),
    }
}

fn token(headers: &HeaderMap) -> Option<&str> {
    let bearer = value(headers, "authorization").and_then(|given| given.split_once(' '));
    let bearer = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map(|(_, token)| token);
    bearer.or(cookie(headers, TOKEN_COOKIE)).filter(|token| !token.is_empty())
}

/// Somebody else's name can be made to lead here, and their pages would then count as this server's own.
fn is_own_host(host: &str, settings: &Settings) -> bool {
    let Some(host) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
    let name = host.host();
    let own = settings.address.ip();
    let is_own_address = |ip: IpAddr| ip.is_loopback() || ip == own || own.is_unspecified();
    name.trim_matches(['[', ']']).parse().is_ok_and(is_own_address)
        || settings
            .host_names
            .iter()
            .map(String::as_str)
            .chain(["localhost"])
            .any(|known| known.eq_ignore_ascii_case(name))
}

/// Browsers say where a request comes from. A program says nothing, and has no cookie to be tricked into sending.
fn is_cross_site(headers: &HeaderMap, host: &str) -> bool {
    match (value(headers, "sec-fetch-site"), value(headers, "origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").is_none_or(|(_, from)| !from.eq_ignore_ascii_case(host)),
        (None, None) => false,
    }
}

/// One that is no plain text counts as empty, never as absent.
pub fn value<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| std::str::from_utf8(value.as_bytes()).unwrap_or_default())
}

fn cookie<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    value(headers, "cookie")?.split(';').find_map(|pair| pair.trim().strip_prefix(name)?.strip_prefix('='))
}

fn language(request: &Request) -> Language {
    let headers = request.headers();
    let query = request.uri().query().unwrap_or_default();
    let chosen = query.split('&').find_map(|pair| pair.strip_prefix("lang=")).or(cookie(headers, LANGUAGE_COOKIE));
    let wanted = chosen.or(value(headers, "accept-language")).unwrap_or_default();
    let known = wanted.split(',').map(str::trim).find(|tag| tag.starts_with("zh") || tag.starts_with("en"));
    if known.is_some_and(|tag| tag.starts_with("zh")) { Language::Zh } else { Language::En }
}
