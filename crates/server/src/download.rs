//! Sending a file to be saved.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const TYPES: [(&str, &str); 8] = [
    ("html", "text/html; charset=utf-8"),
    ("md", "text/markdown; charset=utf-8"),
    ("csv", "text/csv; charset=utf-8"),
    ("json", "application/json"),
    ("svg", "image/svg+xml"),
    ("zip", "application/zip"),
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
];

/// An upload or an imported run may hold any page at all, which must not act as one of this server's.
const SANDBOX: &str = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b'-');

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn ending(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}

pub fn attachment(saved_as: &str, bytes: &[u8]) -> Response {
    file("attachment", saved_as, bytes)
}

/// One that a browser shows, if it can.
pub fn inline(saved_as: &str, bytes: &[u8]) -> Response {
    file("inline", saved_as, bytes)
}

fn file(how: &str, saved_as: &str, bytes: &[u8]) -> Response {
    let kind =
        TYPES.iter().find(|(known, _)| *known == ending(saved_as)).map_or("application/octet-stream", |(_, kind)| kind);
    let disposition = format!("{how}; filename*=UTF-8''{}", utf8_percent_encode(saved_as, RESERVED));
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_DISPOSITION, &disposition),
        (header::CONTENT_SECURITY_POLICY, SANDBOX),
    ];
    (headers, bytes.to_vec()).into_response()
}
