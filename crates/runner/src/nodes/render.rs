use std::sync::Arc;

use lockgate_core::catalog::Registry;
use lockgate_core::log::Blob;
use lockgate_core::shown::{Table, table_of};
use lockgate_core::spec::{Artifact, ArtifactKind};
use lockgate_core::trace::{Draft, DraftFile};
use lockgate_core::{Error, Node, Result, State, Text, Value, text};
use lockgate_report::printed::with_numbers;
use lockgate_report::workbook;
use lockgate_report::{File, Report, markdown};
use schemars::JsonSchema;

use crate::nodes::fact_check::facts_in;
use crate::store::portable::{file_name, folder_of_step};
use crate::store::run_folder::RunFolder;

/// A run with this issue cannot be approved.
pub const MISSING_SECTION: &str = "missing_section";

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// The id of the artifact, which is also the key that gets its path.
    artifact: String,
    /// An input of the type `file`: a Word file whose styles, page, headers and footers a report takes.
    styles: Option<String>,
}

pub fn node() -> Node {
    Node::blocking(crate::intake::node_names::RENDER, render)
        .title("生成文件", "Write a file")
        .parameters::<Parameters>()
        .refers("artifact", Registry::Artifact)
}

fn render(mut state: State) -> Result<State> {
    let catalog = state.catalog();
    let language = state.language();
    let id = state.argument("artifact").parse::<String>()?;
    let artifact = catalog.artifact(&id)?;
    let filled = state.fill_artifact(&id, markdown::escape)?;
    let title = artifact.name.or(language, &id);
    let stem = &file_name(id.strip_suffix("_path").unwrap_or(&id));
    let files = match artifact.kind() {
        ArtifactKind::MarkdownReport => report(artifact, filled.as_str().unwrap_or_default(), stem, &mut state)?,
        ArtifactKind::Table => tables(title, &filled, stem, &mut state)?,
        _ => {
            let json = serde_json::to_string_pretty(&filled).map_err(|error| Error::step(error.to_string()))? + "\n";
            vec![unmarked(format!("{stem}.json"), json.into())]
        }
    };
    let folder = folder_of_step(&state);
    let file = |(name, marked, unmarked): File| {
        let marked = (marked != unmarked).then(|| Blob::new(marked));
        let unmarked = Blob::new(unmarked);
        DraftFile { name: format!("{folder}/{name}"), marked: marked.unwrap_or_else(|| unmarked.clone()), unmarked }
    };
    let files: Vec<DraftFile> = files.into_iter().map(file).collect();
    let path = state.service::<RunFolder>()?.on_blackboard(&files[0].name);
    state.note(text!("已起草：{title}", "Drafted: {title}"));
    state.draft(Draft { artifact_id: id.clone(), path: path.clone(), files });
    Ok(state.write(path))
}

fn unmarked(name: String, bytes: Vec<u8>) -> File {
    (name, bytes.clone(), bytes)
}

fn report(artifact: &Artifact, body: &str, stem: &str, state: &mut State) -> Result<Vec<File>> {
    let language = state.language();
    let catalog = state.catalog();
    let read = state.read_by_artifact(&artifact.artifact_id);
    let title = artifact.name.or(language, &artifact.artifact_id);
    let sections = artifact.required_sections.iter().map(|section| section.get(language));
    for section in sections.filter(|section| !markdown::has_section(body, section)) {
        state.raise(
            MISSING_SECTION,
            text!(
                "{title}缺少“{section}”一节，或该节为空。",
                "{title} lacks its section “{section}”, or has it empty."
            ),
        );
    }
    let notices = state.notices();
    let mut report = Report::new(body, stem, &notices, catalog.vocabulary(), language);
    report.facts = read.iter().flat_map(|value| facts_in(value, 0)).collect();
    report.sheets =
        read.iter().flat_map(|value| titled_tables(value, 0)).filter(|table| !table.rows.is_empty()).collect();
    report.word_styles = word_styles(state)?;
    report.files()
}

/// In a sub-workflow, the input's default is still the path of a file in the catalogue.
fn word_styles(state: &State) -> Result<Option<Arc<[u8]>>> {
    let of_run = |path: &str| state.file(path)?.content.bytes().cloned();
    let path: Option<String> = state.argument("styles").parse()?;
    path.map(|path| of_run(&path).map_or_else(|| state.catalog().files().get(&path), Ok)).transpose()
}

/// Those of queries that have a `title`, and those of a model.
fn titled_tables(value: &Value, depth: usize) -> Vec<Table> {
    match (value.get("title"), value.get("rows")) {
        (Some(title), Some(_)) => title
            .as_str()
            .zip(table_of(value).ok())
            .map(|(name, table)| with_numbers(Table { title: name.into(), ..table }))
            .into_iter()
            .collect(),
        (_, None) if depth < 3 => value.nested_parts().flat_map(|part| titled_tables(&part, depth + 1)).collect(),
        _ => Vec::new(),
    }
}

/// `value` is a list of `{name, table}`, or one table.
fn tables(title: &str, value: &Value, stem: &str, state: &mut State) -> Result<Vec<File>> {
    let (language, notices) = (state.language(), state.notices());
    let sheet = |listed: &Value| {
        let name = listed.get("name").map(|name| name.parse::<Text>()).transpose()?.unwrap_or_default();
        Ok(Table { title: name.get(language).to_owned(), ..table_of(&listed.get("table").unwrap_or_default())? })
    };
    let mut sheets = match value.items().filter(|items| items.first().is_some_and(|first| first.get("table").is_some()))
    {
        Some(listed) => listed.iter().map(sheet).collect::<Result<Vec<_>>>()?,
        None => vec![Table { title: title.to_owned(), ..table_of(value)? }],
    };
    workbook::settle_names(&mut sheets);
    let [draft, released] = workbook::drafted_and_released(&sheets, &notices, language)?;
    let beside = |sheet: &Table| {
        let name = if sheets.len() == 1 {
            format!("{stem}.csv")
        } else {
            format!("{stem}-{}.csv", sheet.title.replace(' ', "_"))
        };
        unmarked(name, workbook::csv(sheet, lockgate_data::guarded))
    };
    Ok([(format!("{stem}.xlsx"), draft, released)].into_iter().chain(sheets.iter().map(beside)).collect())
}
