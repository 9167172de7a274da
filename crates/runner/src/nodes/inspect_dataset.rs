//! What is in the run's tables and what is wrong with them. Unlike `load_dataset`, it refuses nothing.

use lockgate_core::{Node, Result, State, text};
use schemars::JsonSchema;

use super::load_dataset::{disclose_sample, has_no_table};
use crate::tables::Tables;
use crate::{Description, describe};

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Parameters {}

pub fn node() -> Node {
    Node::blocking("inspect_dataset", inspect_dataset)
        .title("查看数据", "Inspect the data")
        .parameters::<Parameters>()
        .result::<Description>()
}

fn inspect_dataset(mut state: State) -> Result<State> {
    if has_no_table(&mut state) {
        return Ok(state);
    }
    let catalog = state.catalog();
    let panel = state.service::<Tables>()?.as_read(catalog.vocabulary())?;
    let (file, count) = (&panel.file, panel.problems.len());
    state.note(text!("{file}：{count} 个问题", "{file}; problems: {count}"));
    disclose_sample(&mut state);
    let description = describe(&panel, &catalog, state.language());
    Ok(state.write(description))
}
