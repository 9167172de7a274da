use lockgate_core::{GateVerdict, Handle, Node, Result, State, Value, text};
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
    pub periods: Vec<i64>,
    pub metrics: Vec<String>,
}

pub fn node() -> Node {
    Node::blocking(NAME, load_dataset).title("读取数据", "Read the data").parameters::<Parameters>().result::<Dataset>()
}

fn load_dataset(mut state: State) -> Result<State> {
    let (catalog, language) = (state.catalog(), state.language());
    let Some(synthetic) = state.data().files.first().map(|file| file.sample) else {
        let mut verdict = GateVerdict::open();
        verdict.close(
            text!("没有提供数据；请用 --data 传入一个表", "no table was given; pass one with --data").get(language),
        );
        state.judge(verdict);
        return Ok(state);
    };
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
    if !panel.set_aside.is_empty() {
        let (count, lines) = (
            panel.set_aside.len(),
            language.list(panel.set_aside.iter().take(10).map(|(line, text)| format!("{line} ({text})"))),
        );
        let note = text!(
            "有 {count} 行是合计、注释或重复行，未计入；行号：{lines}。",
            "Lines set aside as totals, notes or repeats ({count}): {lines}."
        );
        state.note(note.clone());
        state.disclose(note, false);
    }
    if !panel.text_columns.is_empty() {
        let columns = language.list(&panel.text_columns);
        state
            .note(text!("这些列是文字，不是指标：{columns}", "These columns hold text, and are no metrics: {columns}"));
    }
    if let Some(sample) = catalog.settings().sample_data.as_ref().filter(|_| synthetic) {
        state.disclose(sample.notice.clone(), true);
    }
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
