use lockgate_core::{GateVerdict, Handle, Node, Period, Result, State, Value, text};
use lockgate_data::{Reason, SetAside};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::tables;

pub const NAME: &str = "load_dataset";

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Parameters {}

/// What was read.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Dataset {
    pub file: String,
    /// It is the catalogue's sample.
    pub synthetic: bool,
    pub row_count: usize,
    pub entity_count: usize,
    pub periods: Vec<Period>,
    pub metrics: Vec<String>,
}

pub fn node() -> Node {
    Node::blocking(NAME, load_dataset).title("读取数据", "Read the data").parameters::<Parameters>().result::<Dataset>()
}

/// If so, the run needs data.
pub fn has_no_table(state: &mut State) -> bool {
    let is_empty = state.data().files.is_empty();
    if is_empty {
        let mut verdict = GateVerdict::open();
        verdict.close(
            text!("没有提供数据；请用 --data 传入一个表", "no table was given; pass one with --data")
                .get(state.language()),
        );
        state.judge(verdict);
    }
    is_empty
}

/// Says whether any of the data is the catalogue's sample.
pub fn disclose_sample(state: &mut State) -> bool {
    let synthetic = state.data().files.iter().any(|file| file.sample);
    if let Some(sample) = state.catalog().settings().sample_data.as_ref().filter(|_| synthetic) {
        state.disclose(sample.notice.clone(), true);
    }
    synthetic
}

fn load_dataset(mut state: State) -> Result<State> {
    if has_no_table(&mut state) {
        return Ok(state);
    }
    let (catalog, language) = (state.catalog(), state.language());
    let (panel, vocabulary) = (tables::panel(&mut state)?, catalog.vocabulary());
    let file = &panel.file;
    let size = [
        (panel.rows.len(), "row_count"),
        (panel.entities.len(), &*vocabulary.entity_count()),
        (panel.columns.len(), "metric_count"),
    ]
    .map(|(count, dimension)| vocabulary.counted(count as u64, dimension, language));
    let span = panel.periods.first().zip(panel.periods.last()).map(|(first, last)| format!("{first}–{last}"));
    let size = language.list(size.into_iter().chain(span));
    state.note(text!("{file}：{size}", "{file}: {size}"));
    // Titles and notes are plainly no data. Of the rest, a reader must be told.
    let left_out: Vec<_> = panel
        .set_aside
        .iter()
        .filter(|one| !matches!(one.reason, Reason::Title | Reason::Note | Reason::NoTable))
        .collect();
    let said = |one: &&SetAside| format!("{} {} ({})", one.cell, one.text, one.reason.words(language));
    let (count, some) = (left_out.len(), left_out.iter().take(5).map(said).collect::<Vec<_>>().join("; "));
    let left_out =
        (count > 0).then(|| text!("有 {count} 处未计入，例如：{some}。", "Set aside ({count}), among them: {some}."));
    for note in left_out.into_iter().chain(panel.notes.iter().take(20).cloned()) {
        state.note(note.clone());
        state.disclose(note, false);
    }
    if !panel.text_columns.is_empty() {
        let columns = language.list(panel.text_columns.iter().map(|column| &column.header));
        state
            .note(text!("这些列是文字，不是指标：{columns}", "These columns hold text, and are no metrics: {columns}"));
    }
    let synthetic = disclose_sample(&mut state);
    let metrics = panel.columns.iter().map(|column| column.id.clone()).collect();
    let dataset = Dataset {
        file: file.clone(),
        synthetic,
        row_count: panel.rows.len(),
        entity_count: panel.entities.len(),
        periods: panel.periods.clone(),
        metrics,
    };
    Ok(state.write(Value::from(Handle::new(NAME, dataset))))
}
