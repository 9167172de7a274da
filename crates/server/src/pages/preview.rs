//! How uploaded tables were read. Nothing is stored.

use axum::Extension;
use axum::extract::State;
use axum::response::Html;
use indexmap::IndexSet;
use lockgate_core::{Catalog, Data, DataFile, Language, Request, text};
use lockgate_data::{Frame, Records};
use lockgate_runner::{FoundMetric, describe, tables_read};
use maud::{Markup, html};

use super::layout::{self, Page};
use crate::Grant;
use crate::api::Shared;
use crate::desk::Caller;
use crate::refusal::Answer;
use crate::submission::Submission;

const ROWS: usize = 5;
/// Of any list: columns, problems, rows that were set aside.
const LISTED: usize = 40;

pub async fn preview(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    submission: Submission,
) -> Answer<Page> {
    caller.require(Grant::Submit)?;
    desk.does(move |desk| {
        let (engine, data, language) = (desk.catalog.now().engine, submission.data(), caller.language);
        let catalog = engine.catalog();
        let routed = || catalog.prepare(Request::new(&submission.question)).map(|job| job.route.workflow_id);
        let reads = tables_read(&engine, &submission.workflow_id.clone().map_or_else(routed, Ok)?);
        let names: IndexSet<Option<&str>> = data.files.iter().map(|file| file.table.as_deref()).collect();
        let shown = html! {
            @for name in names {
                div.preview {
                    @if name.is_none() && (reads.panel || reads.named.is_empty()) { (panel(&data, catalog, language)) }
                    @else { (records(&data.files_of(name).cloned().collect::<Vec<_>>(), &data, catalog, language)) }
                }
            }
        };
        Ok(Html(shown.into_string()))
    })
    .await
}

fn first_rows(frame: &Frame, language: Language) -> Markup {
    let columns = || frame.columns.iter().take(LISTED);
    let rows = (0..frame.len().min(ROWS)).map(|row| columns().map(move |column| column.get(row).to_string()));
    html! { div.rows { (layout::table(columns().map(|column| column.label.or(language, &column.name)), rows)) } }
}

fn records(files: &[DataFile], data: &Data, catalog: &Catalog, language: Language) -> Markup {
    let records = match Records::read(files, &Default::default(), data, catalog.vocabulary()) {
        Ok(records) => records,
        Err(cause) => return layout::refusal(cause.get(language)),
    };
    let (frame, left_out) = (records.frame(), records.set_aside.iter().take(LISTED));
    let (names, rows) = (language.list(files.iter().map(|file| &file.name)), frame.len());
    html! {
        p { strong { (text!("{names}：{rows} 行", "{names}: {rows} rows").get(language)) } }
        (first_rows(&frame, language))
        (layout::bullets(left_out.map(|one| format!("{} {}: {}", one.cell, one.text, one.reason.words(language)))))
    }
}

fn panel(data: &Data, catalog: &Catalog, language: Language) -> Markup {
    let (vocabulary, panel) = (catalog.vocabulary(), lockgate_data::read(data, catalog.vocabulary()));
    let found = describe(&panel, catalog, language);
    let headings = language.pick(
        ["表头", "读作", "单位", "数值", "缺失", "首个单元格"],
        ["Header", "Read as", "Unit", "Values", "Gaps", "First cell"],
    );
    let metric = |one: &FoundMetric| {
        let [unit, cell] = [&one.unit, &one.first_cell].map(|text| text.clone().unwrap_or("–".into()));
        [one.header.clone(), one.id.clone(), unit, one.value_count.to_string(), one.gap_count.to_string(), cell]
    };
    let left_out = found.set_aside.iter().take(LISTED).map(|one| [&one.cell, &one.text, &one.reason]);
    html! {
        @for problem in found.problems.iter().take(ROWS) { (layout::refusal(&problem.message)) }
        @if found.problems.len() > ROWS {
            details { summary { (language.pick("全部问题", "All problems")) " (" (found.problems.len()) ")" }
                (layout::bullets(found.problems.iter().take(10 * LISTED).map(|problem| &problem.message))) }
        }
        @if !found.tables.is_empty() {
            p { strong { (found.shape(vocabulary, language)) } }
            @for table in found.tables.iter().take(LISTED) { div.quiet { (table.place) " · " (table.format) " · " (table.layout) } }
            (layout::bullets(found.notes.iter().take(LISTED)))
            (first_rows(&Frame::of_panel(&panel, vocabulary, language), language))
            details { summary { (language.pick("指标", "Metrics")) " (" (found.metrics.len()) ")" }
                (layout::table(headings, found.metrics.iter().take(10 * LISTED).map(metric))) }
        }
        @if !found.set_aside.is_empty() {
            details open { summary { (language.pick("未计入", "Set aside")) " (" (found.set_aside.len()) ")" }
                (layout::table(language.pick(["单元格", "内容", "原因"], ["Cell", "Text", "Why"]), left_out)) }
        }
    }
}
