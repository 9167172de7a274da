//! How uploaded tables were read. Nothing is stored.

use axum::Extension;
use axum::extract::{Path, State};
use axum::response::Html;
use indexmap::{IndexMap, IndexSet};
use lockgate_core::catalog::CatalogFiles;
use lockgate_core::data::{Data, DataFile};
use lockgate_core::{Catalog, Engine, Language, Request, text};
use lockgate_data::{Declared, Frame, Panel, Records};
use lockgate_runner::{FoundMetric, Loaded, columns_read, describe, tables_read};
use maud::{Markup, html};

use super::fields;
use super::layout::{self, Page};
use super::refused::{alert, in_page_terms};
use crate::Grant;
use crate::api::Shared;
use crate::desk::Caller;
use crate::download::file_name;
use crate::refusal::Answer;
use crate::submission::{Changes, Submission};

const ROWS: usize = 5;
/// Of any list: columns, problems, rows that were set aside.
const LISTED: usize = 40;

/// The two parts of a form that follow its tables.
pub struct Preview {
    pub read: Markup,
    pub suggested: Markup,
}

impl From<Preview> for Page {
    fn from(Preview { read, suggested }: Preview) -> Page {
        Html(html! { (read) (suggested) }.into_string())
    }
}

pub async fn of_request(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    submission: Submission,
) -> Answer<Page> {
    caller.require(Grant::Submit)?;
    desk.does(move |desk| {
        let engine = desk.catalog.now().engine;
        let routed = || engine.catalog().prepare(Request::new(&submission.question)).map(|job| job.route.workflow_id);
        let workflow_id = submission.workflow_id.clone().map_or_else(routed, Ok)?;
        Ok(tables(&engine, &workflow_id, &desk.data_of(&caller, &submission)?, caller.language).into())
    })
    .await
}

/// All that the run would read if it were resumed with these changes, under its own catalogue.
pub async fn of_run(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    changes: Changes,
) -> Answer<Page> {
    caller.require(Grant::Submit)?;
    desk.does(move |desk| {
        let snapshot = desk.snapshot(&caller, &id)?;
        let data = snapshot.data_after(changes.to(&snapshot)?)?;
        Ok(tables(&snapshot.engine()?, &snapshot.run.workflow_id, &data, caller.language).into())
    })
    .await
}

pub async fn of_kept_tables(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    changes: Changes,
) -> Answer<Page> {
    desk.does(move |desk| {
        let data = changes.into_tables(&desk.shelf(&caller)?.open(&id)?.data)?;
        Ok(by_default(&desk.catalog.now().engine, &data, caller.language).into())
    })
    .await
}

/// As the default workflow reads them.
pub fn by_default(engine: &Engine, data: &Data, language: Language) -> Preview {
    tables(engine, &engine.catalog().settings().default_workflow, data, language)
}

fn tables(engine: &Engine, workflow_id: &str, data: &Data, language: Language) -> Preview {
    let catalog = engine.catalog();
    let reads = tables_read(engine, workflow_id);
    let names: IndexSet<Option<&str>> = data.files.iter().map(|file| file.table.as_deref()).collect();
    // The only table needs no name.
    let unnamed = reads.named.first().filter(|_| !reads.panel).map(String::as_str);
    let loaded = if reads.panel {
        or_the_sample(data, catalog)
    } else {
        Loaded::new(data, catalog).filter(|_| unnamed.is_none())
    };
    let read = html! {
        div id="preview" aria-live="polite" {
            @for name in names {
                div.preview {
                    @if let Some(table) = name.or(unnamed) {
                        @let files: Vec<DataFile> = data.files_of(name).cloned().collect();
                        (records(&files, &columns_read(engine, workflow_id, table), data, catalog, language))
                    } @else if let Some(loaded) = &loaded { (panel(&loaded.panel, catalog, language)) }
                }
            }
            @for name in shared_names(data) {
                p.question { (text!("有两个文件都叫 {name}，两个都会读取。如果新的是更正稿，请取消勾选旧的。", "Two files are called {name}, and both are read. If the new one is a correction, untick the old one.").get(language)) }
            }
            @if let Some(loaded) = &loaded { (fields::lists_of(&loaded.panel, catalog, language)) }
        }
    };
    Preview {
        read,
        suggested: suggestions(loaded.map(|loaded| loaded.suggestions(catalog, language)).unwrap_or_default()),
    }
}

fn shared_names(data: &Data) -> IndexSet<&str> {
    let mut seen = IndexSet::new();
    data.files.iter().map(|file| file_name(&file.name)).filter(|name| !seen.insert(*name)).collect()
}

/// The panel that a run would read.
pub fn or_the_sample(data: &Data, catalog: &Catalog) -> Option<Loaded> {
    Loaded::new(data, catalog).or_else(|| Loaded::new(&sample(catalog)?, catalog))
}

fn sample(catalog: &Catalog) -> Option<Data> {
    let path = &catalog.settings().sample_data.as_ref()?.file;
    let mut data = Data::default();
    data.files.push(DataFile::new(CatalogFiles::split(path).1, catalog.files().get(path).ok()?));
    Some(data)
}

/// Each sends its form with that question.
pub fn suggestions(questions: Vec<String>) -> Markup {
    html! {
        div id="suggested" {
            @for question in questions { button.chip name="question" value=(question) formnovalidate { (super::words::capitalised(&question)) } }
        }
    }
}

fn first_rows(frame: &Frame, language: Language) -> Markup {
    let columns = || frame.columns.iter().take(LISTED);
    let rows = (0..frame.len().min(ROWS)).map(|row| columns().map(move |column| column.get(row).to_string()));
    html! { div.rows { (layout::table(columns().map(|column| column.label.or(language, &column.name)), rows)) } }
}

fn records(
    files: &[DataFile],
    columns: &IndexMap<String, Declared>,
    data: &Data,
    catalog: &Catalog,
    language: Language,
) -> Markup {
    let records = match Records::read(files, columns, data, catalog.vocabulary()) {
        Ok(records) => records,
        Err(cause) => return alert(cause.get(language), language),
    };
    let frame = records.frame();
    let left_out = records.set_aside.iter().take(LISTED);
    let names = language.list(files.iter().map(|file| &file.name));
    let rows = frame.len();
    html! {
        p { strong { (text!("{names}：{rows} 行", "{names}: {rows} rows").get(language)) } }
        (first_rows(&frame, language))
        (layout::bullets(left_out.map(|one| format!("{} {}: {}", one.cell, one.text, one.reason.words(language)))))
    }
}

fn panel(panel: &Panel, catalog: &Catalog, language: Language) -> Markup {
    let vocabulary = catalog.vocabulary();
    let found = describe(panel, catalog, language);
    let headings = language.pick(
        ["表头", "读作", "单位", "数值", "缺失", "首个单元格"],
        ["Header", "Read as", "Unit", "Values", "Gaps", "First cell"],
    );
    let metric = |one: &FoundMetric| {
        let [unit, cell] = [&one.unit, &one.first_cell].map(|text| text.clone().unwrap_or("–".into()));
        [one.header.clone(), one.read_as.clone(), unit, one.value_count.to_string(), one.gap_count.to_string(), cell]
    };
    // Whole sheets first, since a bulletin has a title and a total in every other one.
    let (sheets, cells): (Vec<_>, Vec<_>) = found.set_aside.iter().partition(|one| one.cell.ends_with(']'));
    let left_out = sheets
        .into_iter()
        .take(10 * LISTED)
        .chain(cells.into_iter().take(LISTED))
        .map(|one| [&one.cell, &one.text, &one.reason]);
    html! {
        @for problem in found.problems.iter().take(ROWS) { (alert(&problem.message, language)) }
        @if found.problems.len() > ROWS {
            details { summary { (language.pick("全部问题", "All problems")) " (" (found.problems.len()) ")" }
                (layout::bullets(found.problems.iter().take(10 * LISTED).map(|problem| in_page_terms(&problem.message, language)))) }
        }
        @if !found.tables.is_empty() {
            p { strong { (found.shape(vocabulary, language)) } }
            @if let Some(parents) = found.parents_in_words(vocabulary, language) { p { (parents) } }
            details open[found.tables.len() <= ROWS] {
                summary { (language.pick("读到的表", "What was found")) " (" (found.tables.len()) ")" }
                @for table in found.tables.iter().take(10 * LISTED) {
                    div.quiet {
                        (table.place) " · " (table.format) " · " (table.layout)
                        @if !table.columns.is_empty() { " · " (language.list(table.columns.iter().take(LISTED))) }
                    }
                }
            }
            (layout::bullets(found.notes.iter().take(LISTED).map(|note| in_page_terms(note, language))))
            (first_rows(&Frame::of_panel(panel, vocabulary, language), language))
            details { summary { (language.pick("指标", "Metrics")) " (" (found.metrics.len()) ")" }
                (layout::table(headings, found.metrics.iter().take(10 * LISTED).map(metric))) }
        }
        @if !found.set_aside.is_empty() {
            details open[found.set_aside.len() <= ROWS] { summary { (language.pick("未计入", "Set aside")) " (" (found.set_aside.len()) ")" }
                (layout::table(language.pick(["单元格", "内容", "原因"], ["Cell", "Text", "Why"]), left_out)) }
        }
    }
}
