//! Declared operations on a panel or a table, giving rows and facts that keep their cells.

mod vet;

use std::sync::Arc;

use indexmap::IndexMap;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Error, Fact, Language, Node, Result, State, Text, Value, Values, suggestion, text};
use lockgate_data::{Bindings, Frame, Kind, Operation, Panel, Records, Series};
use schemars::JsonSchema;
use serde::Serialize;

use super::load_dataset::Dataset;
use super::{load_table, quality_gate};

const NAME: &str = "query";
const MOST_ROWS: usize = 100_000;
const MOST_FACTS: usize = 50_000;

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// What a `load_dataset`, `quality_gate`, `load_table` or `query` step wrote, or a list of maps.
    from: Value,
    /// More of those, by the names that `join` and `append` use.
    tables: Option<Values>,
    /// By name, values that formulas may use. They are never read as formulas themselves.
    values: Option<Values>,
    /// What to do, in order. They must be written out, with no template.
    operations: Option<Vec<Operation>>,
    /// By column, what readers call it.
    labels: Option<IndexMap<String, Text>>,
}

#[derive(Serialize, JsonSchema)]
struct Answer {
    columns: Vec<Column>,
    row_count: usize,
    /// Each is a map from the columns' names.
    rows: Vec<Value>,
    /// The first row, if there is one.
    first: Value,
    /// For each row, by column, the cells that its value was read or computed from.
    cells: Vec<Value>,
    /// One for each number.
    facts: Vec<Fact>,
    /// How many rows a `filter` left out because its formula had no value.
    undecided: usize,
}

#[derive(Serialize, JsonSchema)]
struct Column {
    name: String,
    label: String,
    #[serde(rename = "type")]
    kind: Kind,
    /// As readers see it.
    unit: Option<String>,
    /// As the vocabulary, or the file, spells it.
    unit_id: Option<String>,
    /// It is a count or a ratio, and so has no unit to state.
    plain: bool,
}

/// What a frame borrows from.
enum Source {
    /// With the rows that a gate counted.
    Panel(Arc<Panel>, Option<Vec<usize>>),
    Records(Arc<Records>),
    Rows(Value),
}

pub fn node() -> Node {
    Node::blocking(NAME, query).title("查询", "Query").parameters::<Parameters>().result::<Answer>().vetted_by(vet::vet)
}

impl Source {
    fn of(value: Value, state: &mut State) -> Result<Source> {
        if let Some(records) = load_table::records(&value, state) {
            return records.map(Source::Records);
        } else if let Some(dataset) = Dataset::of(&value) {
            return Ok(Source::Panel(dataset?.panel(state)?, None));
        }
        let Ok((_, checked)) = quality_gate::checked(&value) else { return Ok(Source::Rows(value)) };
        if checked.model_family_id.is_some() {
            return Err(Error::step(
                "a query cannot read the gate of a model family; give it the dataset, or a gate with `required_metrics`",
            ));
        }
        let panel = checked.data.panel(state)?;
        let rows = checked.usable_rows(&panel, state.catalog().vocabulary())?;
        Ok(Source::Panel(panel, Some(rows)))
    }

    fn frame(&self, vocabulary: &Vocabulary, language: Language) -> Result<Frame<'_>> {
        match self {
            Source::Panel(panel, None) => Ok(Frame::of_panel(panel, vocabulary, language)),
            Source::Panel(panel, Some(rows)) => {
                Ok(Frame::of_panel(panel, vocabulary, language).only(rows.iter().copied()))
            }
            Source::Records(records) => Ok(records.frame()),
            Source::Rows(value) => Frame::of_value(value, vocabulary).map_err(|cause| Error::step(cause.get(language))),
        }
    }
}

fn query(mut state: State) -> Result<State> {
    let (catalog, language) = (state.catalog(), state.language());
    let (vocabulary, from) = (catalog.vocabulary(), Source::of(state.argument("from"), &mut state)?);
    let others = state
        .argument("tables")
        .fields()
        .unwrap_or_default()
        .into_iter()
        .map(|(name, table)| Ok((name, Source::of(table, &mut state)?)));
    let others: Vec<(String, Source)> = others.collect::<Result<_>>()?;
    let tables = others
        .iter()
        .map(|(name, source)| Ok((name.clone(), source.frame(vocabulary, language)?)))
        .collect::<Result<_>>()?;
    let values = state.argument("values").fields().unwrap_or_default();
    let bindings = Bindings { values: Some(&values), tables: &tables, vocabulary };

    let (mut frame, mut undecided) = (from.frame(vocabulary, language)?, 0);
    let mut counts = vec![frame.len().to_string()];
    for (number, operation) in
        (1..).zip(state.argument("operations").parse::<Option<Vec<Operation>>>()?.unwrap_or_default())
    {
        let name = operation.name().unwrap_or_default();
        let failed = |cause: Text| {
            let cause = cause.get(language);
            Error::step(
                text!("第 {number} 个操作（{name}）：{cause}", "operation {number} ({name}): {cause}").get(language),
            )
        };
        let (after, blank) = operation.apply(&frame, &bindings).map_err(failed)?;
        counts.extend((after.len() != frame.len()).then(|| format!("{name} {}", after.len())));
        (frame, undecided) = (after, undecided + blank);
    }
    let counts = counts.join(" → ");
    state.note(text!("行数：{counts}", "Rows: {counts}"));
    if undecided > 0 {
        state.note(text!(
            "有 {undecided} 行因筛选所用的值为空而被略去",
            "Rows that a filter left out because a value was blank: {undecided}"
        ));
    }
    if frame.len() > MOST_ROWS {
        return Err(Error::step(format!(
            "the query gives {} rows, past the limit of {MOST_ROWS}; filter or group them in this step",
            frame.len()
        )));
    }
    frame.columns.retain(Series::is_usable);
    for (name, label) in state.argument("labels").parse::<Option<IndexMap<String, Text>>>()?.unwrap_or_default() {
        let help = suggestion(&name, frame.columns.iter().map(|column| column.name.as_str()));
        match frame.columns.iter().position(|column| column.name == name) {
            Some(at) => frame.columns[at].label = label,
            None if frame.is_empty() => {}
            None => {
                return Err(Error::step(format!(
                    "`labels` names `{name}`, and the result has no such column. {}",
                    help.en()
                )));
            }
        }
    }
    let answer = Answer { undecided, ..answer(&frame, vocabulary, language, state.path()) };
    if answer.facts.len() == MOST_FACTS {
        state.note(text!(
            "只有前 {MOST_FACTS} 个数字列为事实",
            "Only the first {MOST_FACTS} numbers are listed as facts"
        ));
    }
    Ok(state.write(answer))
}

fn answer(frame: &Frame, vocabulary: &Vocabulary, language: Language, step: &str) -> Answer {
    let describe = |series: &Series| Column {
        name: series.name.clone(),
        label: series.label.or(language, &series.name).to_owned(),
        kind: series.kind,
        unit: series.unit().map(|unit| vocabulary.unit_label(&unit.name, language).to_owned()),
        unit_id: series.unit().map(|unit| unit.name.clone()),
        plain: series.is_plain(),
    };
    let columns: Vec<Column> = frame.columns.iter().map(describe).collect();
    // A figure is about its row's entity, or else about what the row's first text names.
    let first_of = |kinds: &[Kind]| frame.columns.iter().find(|column| kinds.contains(&column.kind));
    let entity = frame
        .columns
        .iter()
        .find(|column| column.name == format!("{}_name", vocabulary.entity))
        .or(first_of(&[Kind::Text]));
    let period = first_of(&[Kind::Period, Kind::Date]);
    let (mut rows, mut cells, mut facts) = (Vec::new(), Vec::new(), Vec::new());
    for row in 0..frame.len() {
        let own: Vec<Vec<String>> = frame.columns.iter().map(|column| column.cells(row)).collect();
        for ((series, column), cells) in frame.columns.iter().zip(&columns).zip(&own) {
            let Some(value) = series.get(row).number().filter(|_| facts.len() < MOST_FACTS) else { continue };
            let mut fact = Fact::new(&column.name, "level", value);
            fact.entity = entity.map(|entity| entity.get(row).to_string()).filter(|name| !name.is_empty());
            fact.period = period.map(|period| period.get(row).to_value()).unwrap_or_default();
            (fact.unit, fact.step, fact.cells) = (column.unit.clone(), Some(step.to_owned()), cells.clone());
            facts.push(fact);
        }
        rows.push(frame.columns.iter().map(|column| (&column.name, column.get(row).to_value())).collect::<Value>());
        cells.push(
            columns
                .iter()
                .zip(own)
                .filter(|(_, own)| !own.is_empty())
                .map(|(column, own)| (&column.name, Value::of(own)))
                .collect(),
        );
    }
    Answer {
        columns,
        row_count: rows.len(),
        first: rows.first().cloned().unwrap_or_default(),
        rows,
        cells,
        facts,
        undecided: 0,
    }
}
