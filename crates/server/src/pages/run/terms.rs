//! What a `human_review` step shows its reviewer, and the form that it has them fill in.

use indexmap::IndexSet;
use lockgate_core::review::{AnswerType, FormField, Terms};
use lockgate_core::{Language, Value};
use lockgate_runner::Snapshot;
use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::pages::words;

/// Before the name of each of the form's fields.
pub const ANSWER: &str = "answer.";
const SHOWN_ROWS: usize = 200;

pub fn shown(terms: &Terms, snapshot: &Snapshot, language: Language) -> Markup {
    html! {
        @if !terms.shown.is_empty() {
            dl.shown { @for (label, one) in &terms.shown { dt { (label) } dd { (value(one, snapshot, language)) } } }
        }
        @for line in lockgate_runner::terms_in_words(terms, language) { p.quiet { (line) } }
        @if let Some(deadline) = terms.deadline { p.quiet { (language.pick("期限：", "Deadline: ")) (words::time(deadline)) } }
    }
}

fn value(one: &Value, snapshot: &Snapshot, language: Language) -> Markup {
    let inner = |part: &Value| value(part, snapshot, language);
    if let Some(name) = one.as_str().and_then(|path| snapshot.name_of_file(path)) {
        let address: Vec<String> =
            name.split('/').map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string()).collect();
        let address = format!("/api/runs/{}/artifacts/{}", snapshot.run.run_id, address.join("/"));
        return html! { a href=(address) { (crate::download::file_name(&name)) } };
    }
    match (one.items(), one.fields()) {
        (Some(items), _) if items.len() > SHOWN_ROWS => words::value(one, language),
        (Some(rows), _) if !rows.is_empty() && rows.iter().all(|row| row.fields().is_some()) => {
            let columns: IndexSet<String> =
                rows.iter().flat_map(Value::fields).flat_map(|row| row.into_keys()).collect();
            html! { table {
                tr { @for column in &columns { th { (column) } } }
                @for row in &rows { tr { @for column in &columns { td { (inner(&row.get(column).unwrap_or_default())) } } } }
            } }
        }
        (Some(items), _) => html! { ul { @for item in &items { li { (inner(item)) } } } },
        (_, Some(fields)) => {
            html! { dl.shown { @for (name, field) in &fields { dt { (name) } dd { (inner(field)) } } } }
        }
        _ if one.is_none() => html! { "—" },
        _ => html! { span.as-typed { (words::written(one)) } },
    }
}

/// A later approver sees the first one's answers, and cannot change them.
pub fn form(terms: &Terms, language: Language) -> Markup {
    html! {
        div.fields {
            @for (name, field) in &terms.form {
                label {
                    span { (field.label.or(language, name)) @if field.optional { " " span.quiet { (language.pick("（可不填）", "(optional)")) } } }
                    @match terms.answers.as_ref().and_then(|answers| answers.get(name)) {
                        Some(answer) => strong { @if answer.is_none() { "—" } @else { (words::written(answer)) } },
                        None => (input(&format!("{ANSWER}{name}"), field, language)),
                    }
                }
            }
        }
    }
}

fn input(name: &str, field: &FormField, language: Language) -> Markup {
    let default = field.default.as_ref().filter(|default| !default.is_none()).map(words::written);
    let choices: Vec<(&str, &str)> = match field.kind {
        AnswerType::Boolean => vec![("true", language.pick("是", "yes")), ("false", language.pick("否", "no"))],
        _ => field.choices.iter().map(|choice| (choice, choice)).collect(),
    };
    let (kind, step) = match field.kind {
        AnswerType::Number => ("number", Some("any")),
        AnswerType::Integer => ("number", Some("1")),
        AnswerType::Date => ("date", None),
        _ => ("text", None),
    };
    let is_long = default.as_ref().is_some_and(|text| text.contains('\n') || text.chars().count() > 60);
    html! {
        @if !choices.is_empty() {
            select name=(name) required[!field.optional] {
                option value="" {}
                @for (choice, said) in choices { option value=(choice) selected[default.as_deref() == Some(choice)] { (said) } }
            }
        } @else if is_long {
            textarea name=(name) rows="6" required[!field.optional] { "\n" (default.unwrap_or_default()) }
        } @else {
            input type=(kind) name=(name) step=[step] value=[default] required[!field.optional] autocomplete="off";
        }
    }
}
