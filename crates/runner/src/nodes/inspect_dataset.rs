//! What is in the run's tables and what is wrong with them. Unlike `load_dataset`, it refuses nothing.

use lockgate_core::period::Period;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Handle, Node, Result, State, Value, text};
use lockgate_data::Panel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::load_dataset::{disclose_sample, has_no_table};
use crate::intake::tables::Tables;
use crate::nodes::description::{Description, Part, describe_part};

pub const NAME: &str = crate::intake::node_names::INSPECT_DATASET;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Parameters {
    /// The code of the only entity to describe.
    entity: Option<String>,
    /// The only period to describe, or with `since` the last. It takes in the shorter ones that it holds.
    period: Option<Period>,
    /// The first period to describe.
    since: Option<Period>,
    /// The only metrics to describe.
    metrics: Option<Vec<String>>,
}

#[derive(Serialize, JsonSchema)]
struct Inspection {
    #[serde(flatten)]
    description: Description,
    /// Those of all metrics as one table, with `metric` and `label`.
    gaps: Vec<Value>,
    /// The name of `entity`.
    #[serde(skip_serializing_if = "Option::is_none")]
    focus: Option<String>,
}

pub fn node() -> Node {
    Node::blocking(NAME, inspect_dataset)
        .title("查看数据", "Inspect the data")
        .parameters::<Parameters>()
        .result::<Inspection>()
}

fn inspect_dataset(mut state: State) -> Result<State> {
    if has_no_table(&mut state) {
        return Ok(state);
    }
    let catalog = state.catalog();
    let panel = state.service::<Tables>()?.as_read(catalog.vocabulary())?;
    let file = &panel.file;
    let count = panel.problems.len();
    state.note(text!("{file}：{count} 个问题", "{file}; problems: {count}"));
    disclose_sample(&mut state);
    let parameters: Parameters = state.arguments()?;
    let part = part(&panel, &parameters, catalog.vocabulary())?;
    let description = describe_part(&panel, &part, &catalog, state.language());
    let focus = parameters.entity.and_then(|code| panel.entity(&code));
    let focus = focus.map(|entity| panel.entities[entity].label(state.language()).to_owned());
    let listed = description.metrics.iter().flat_map(|metric| {
        let named = [("metric", &metric.id), ("label", &metric.label)]
            .map(|(key, name)| (key.to_owned(), Value::from(&**name)));
        metric
            .gaps
            .iter()
            .map(move |gap| named.clone().into_iter().chain(Value::of(gap).fields().unwrap_or_default()).collect())
    });
    Ok(state.write(Value::from(Handle::new(NAME, Inspection { gaps: listed.collect(), description, focus }))))
}

/// An entity or a period that the data lacks leaves no rows.
fn part<'a>(panel: &'a Panel, asked: &Parameters, vocabulary: &Vocabulary) -> Result<Part<'a>> {
    let mut part = Part::whole(panel);
    if let Some(code) = &asked.entity {
        part.entities = panel.entity(code).map_or(0..0, |entity| entity..entity + 1);
    }
    let start = |period: Period| (period.in_year(), period.first_month());
    let end = |period: Period| (period.in_year(), period.last_month());
    let first = asked.since.or(asked.period).map(|first| panel.same_span(first).map_or(start(first), end));
    part.periods.retain(|&own| {
        first.is_none_or(|first| first <= end(own)) && asked.period.is_none_or(|last| end(own) <= end(last))
    });
    if let Some(names) = &asked.metrics {
        let ids = names.iter().map(|name| Ok(panel.level_or_growth(name, vocabulary)?.0));
        let ids: Vec<String> = ids.collect::<Result<_>>()?;
        part.columns.retain(|column| {
            ids.contains(&column.id) || column.aspect.as_ref().is_some_and(|aspect| ids.contains(&aspect.of))
        });
    }
    Ok(part)
}
