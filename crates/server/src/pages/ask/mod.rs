//! Asking a question: the question on one side, and the tables that it is asked of on the other.

pub mod check;
pub mod route;
pub mod submit;

use axum::Extension;
use axum::extract::{Query, State};
use lockgate_core::data::Data;
use lockgate_core::{Engine, Language};
use lockgate_runner::tables_read;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{self, Page, encoded};
use super::{catalog, fields, inbox, preview, table_fields, tables};
use crate::Grant;
use crate::api::Shared;
use crate::desk::{Caller, Desk, Search};
use crate::refusal::Answer;
use crate::shelf::Kept;
use crate::submission::{Submission, fresh_key};

const LATEST_RUNS: usize = 5;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Chosen {
    workflow: String,
    /// The id of a set of kept tables.
    tables: String,
}

pub async fn page(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Query(chosen): Query<Chosen>,
) -> Answer<Page> {
    desk.does(move |desk| {
        let (in_service, language) = (desk.catalog.now(), caller.language);
        let title = language.pick("提问", "Ask");
        let body = html! {
            h1 { (in_service.engine.catalog().settings().name.or(language, title)) }
            (catalog::fault(&in_service, language))
            @if let Err(refusal) = caller.require(Grant::Submit) {
                p.card { (refusal.message.get(language)) " " a href="/runs" { (language.pick("前往收件箱", "Go to the inbox")) } }
            } @else {
                (form(desk, &in_service.engine, &chosen, &caller)?)
            }
        };
        let address = format!("/?workflow={}&tables={}", encoded(&chosen.workflow), encoded(&chosen.tables));
        Ok(layout::page(title, &address, &caller, body))
    })
    .await
}

fn form(desk: &Desk, engine: &Engine, chosen: &Chosen, caller: &Caller) -> Answer<Markup> {
    let (catalog, language) = (engine.catalog(), caller.language);
    let shelf = desk.shelf(caller)?;
    let all = shelf.list()?;
    let in_use = all.iter().find(|kept| kept.id == chosen.tables).or(all.first());
    // One that cannot be opened is refused when it is used. It must not keep its owner from asking of others.
    let data = in_use.and_then(|kept| shelf.open(&kept.id).ok()).map(|kept| kept.data).unwrap_or_default();
    let shown = preview::by_default(engine, &data, language);
    let reads_tables = catalog
        .workflows()
        .map(|workflow| tables_read(engine, &workflow.workflow_id))
        .any(|reads| reads.panel || !reads.named.is_empty());
    Ok(html! {
        form.columns.asking id="ask" method="post" action="/runs" enctype="multipart/form-data" data-draft="ask" data-route="/ask/route" data-preview="/ask/preview" data-limit=(desk.settings.upload_bytes) {
            input type="hidden" name="key" value=(fresh_key());
            div.main {
                section.card id="question" {
                    // Enter in a field presses a form's first button, which must not be a suggestion.
                    button hidden {}
                    label { (language.pick("你想知道什么？", "What do you want to know?")) textarea name="question" rows="2" autofocus {} }
                    (shown.suggested)
                    (route::part(engine, Submission { workflow_id: Some(chosen.workflow.clone()), ..Submission::default() }, None, language))
                    div.fields {
                        label { (language.pick("工作流", "Workflow")) (workflows(engine, &chosen.workflow, language)) }
                        (fields::name(caller, false))
                    }
                    button.main { (language.pick("运行", "Run")) }
                    div.said {}
                }
                (latest(desk, engine, caller)?)
            }
            @if reads_tables {
                section.card id="data" {
                    h2 { (language.pick("数据", "Data")) }
                    (kept_sets(&all, in_use, language))
                    (uploads(catalog.settings().sample_data.is_some(), language))
                    (shown.read)
                    (table_fields::reading(&Data::default(), language))
                }
            }
        }
    })
}

fn workflows(engine: &Engine, chosen: &str, language: Language) -> Markup {
    let runnable = engine.catalog().workflows().filter(|workflow| engine.check_runnable(&workflow.workflow_id).is_ok());
    let choices: Vec<_> =
        runnable.map(|one| (one.workflow_id.to_string(), one.name.or(language, &one.workflow_id).into())).collect();
    fields::select("workflow_id", language.pick("按问题选择", "chosen by the question"), &choices, Some(chosen))
}

/// The choice between the sets that are kept and other files. With none kept there is nothing to choose.
fn kept_sets(all: &[Kept], in_use: Option<&Kept>, language: Language) -> Markup {
    html! {
        @for kept in all {
            div.source {
                label.tick { input type="radio" name="tables" value=(kept.id) checked[in_use.is_some_and(|own| own.id == kept.id)]; strong { (kept.name) } }
                a.quiet href={ "/tables/" (kept.id) } { (language.pick("添加或更改", "Add or change")) }
                div { (tables::about(kept, language)) }
            }
        }
        @if !all.is_empty() { div.source { label.tick { input type="radio" name="tables" value=""; (language.pick("其他文件", "Other files")) } } }
    }
}

fn uploads(has_sample: bool, language: Language) -> Markup {
    let label = match has_sample {
        true => language.pick("表格（不上传则用样例数据）", "Tables (without one, the sample is used)"),
        false => language.pick("表格", "Tables"),
    };
    html! {
        fieldset id="uploads" {
            (table_fields::upload(label))
            label { (language.pick("起个名称保存，以后不必再上传", "Name them to keep them for later questions")) input name="keep_as" autocomplete="off"; }
        }
    }
}

fn latest(desk: &Desk, engine: &Engine, caller: &Caller) -> Answer<Markup> {
    let mut filter = Search { limit: Some(LATEST_RUNS), ..Search::default() }.filter(caller)?;
    filter.submitted_by = caller.name(None);
    let runs = desk.runs.list(&filter)?;
    Ok(html! {
        @if !runs.is_empty() {
            section.card id="latest" {
                h2 { (caller.language.pick("最近的问题", "Latest questions")) }
                ol.runs { @for run in &runs { (inbox::line(run, None, engine.catalog(), caller.language)) } }
            }
        }
    })
}
