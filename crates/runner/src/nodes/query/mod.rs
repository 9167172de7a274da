//! Declared operations on a panel or a table, giving rows and facts that keep their cells.

mod facts;
mod vet;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use lockgate_core::period::Period;
use lockgate_core::shown::ROW_UNIT;
use lockgate_core::spec::Vocabulary;
use lockgate_core::suggest::suggestion;
use lockgate_core::{Error, Fact, Language, Node, Result, State, Text, Value, Values, text};
use lockgate_data::{Bindings, Counted, Frame, Kind, Operation, Panel, Records, Series};
use schemars::JsonSchema;
use serde::Serialize;

pub use self::facts::About;
use self::facts::Describer;
pub use self::vet::vet;
use super::load_dataset::Dataset;
use super::{inspect_dataset, load_table, quality_gate};
use crate::intake::tables::Tables;

pub const NAME: &str = crate::intake::node_names::QUERY;
const MOST_ROWS: usize = 100_000;
const MOST_FACTS: usize = 50_000;

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// What a `load_dataset`, `inspect_dataset`, `quality_gate`, `load_table` or `query` step wrote, or a list of maps.
    from: Value,
    #[schemars(flatten)]
    shaping: Shaping,
}

/// What a step does with a table.
#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
pub struct Shaping {
    /// More tables, by the names that `join` and `append` use. A map of plain values has the columns `key` and that name.
    tables: Option<Values>,
    /// By name, values that formulas may use. They are never read as formulas themselves.
    values: Option<Values>,
    /// What to do, in order. They must be written out, with no template.
    operations: Option<Vec<Operation>>,
    /// By new column, the column whose values it says in words: the workflow's sentences `NEW.VALUE`.
    words: Option<IndexMap<String, String>>,
    /// By column, what readers call it. The default is the workflow's sentence `columns.NAME`.
    labels: Option<IndexMap<String, Text>>,
    /// By column, or `*` for all: what its numbers are facts about.
    facts: Option<IndexMap<String, About>>,
    /// With one, the whole result is a sheet in the annex of each report that reads it. The default is the
    /// workflow's sentence `tables.STEP`.
    title: Option<Text>,
}

#[derive(Serialize, JsonSchema)]
pub struct Answer {
    title: Option<String>,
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
pub enum Source {
    /// With the rows that a gate counted.
    Panel(Arc<Panel>, Counted),
    Records(Arc<Records>),
    Rows(Value),
}

pub fn node() -> Node {
    Node::blocking(NAME, query).title("查询", "Query").parameters::<Parameters>().result::<Answer>().vetted_by(vet)
}

impl Source {
    fn of(value: Value, state: &mut State) -> Result<Source> {
        if let Some(records) = load_table::records(&value, state) {
            return records.map(Source::Records);
        } else if let Some(dataset) = Dataset::of(&value) {
            return Ok(Source::Panel(dataset?.panel(state)?, Counted::default()));
        } else if value.as_handle(inspect_dataset::NAME).is_some() {
            state.data();
            let panel = state.service::<Tables>()?.as_read(state.catalog().vocabulary())?;
            return Ok(Source::Panel(Arc::new(panel.regardless()), Counted::default()));
        }
        let Ok((_, checked)) = quality_gate::checked(&value) else {
            let listed = value.items().map(|rows| {
                rows.iter()
                    .map(|row| {
                        row.fields()
                            .map_or(row.clone(), |fields| in_language(fields, state.language()).into_iter().collect())
                    })
                    .collect()
            });
            return Ok(Source::Rows(listed.unwrap_or(value)));
        };
        if checked.model_family_id.is_some() {
            return Err(Error::step(text!(
                "查询不能读取模型族的闸门；请给它数据集，或带有 `required_metrics` 的闸门",
                "a query cannot read the gate of a model family; give it the dataset, or a gate with `required_metrics`"
            )));
        }
        let panel = checked.data.panel(state)?;
        let rows = checked.usable_rows(&panel, state.catalog().vocabulary())?;
        Ok(Source::Panel(panel, rows))
    }

    /// `named` are the words of the step, some of which may name metrics that are computed only then.
    fn frame(&self, named: &[String], vocabulary: &Vocabulary, language: Language) -> Result<Frame<'_>> {
        match self {
            Source::Panel(panel, rows) => {
                let whole = Frame::of_panel(panel, vocabulary, language).with_named(
                    named.iter().map(String::as_str),
                    panel,
                    vocabulary,
                );
                Ok(if rows.is_all() { whole } else { whole.only(rows.rows_of(panel)) })
            }
            Source::Records(records) => Ok(records.frame()),
            Source::Rows(value) => Frame::of_value(value, vocabulary).map_err(Error::step),
        }
    }
}

/// The ids of the metrics that are computed only if named, and that the step's formulas or values name.
fn named_metrics(state: &State, vocabulary: &Vocabulary) -> Vec<String> {
    let mut candidates = vocabulary.metrics.iter().filter(|(_, metric)| metric.only_if_named).peekable();
    if candidates.peek().is_none() {
        return Vec::new();
    }
    let written = serde_json::to_string(&[state.argument("operations"), state.argument("values")]).unwrap_or_default();
    let named =
        candidates.filter(|(id, metric)| metric.names().chain([id.as_str()]).any(|name| written.contains(name)));
    named.map(|(id, _)| id.clone()).collect()
}

/// A map of plain values, such as a setting, as rows. Anything else stays as it is.
fn as_rows(name: &str, table: Value) -> Value {
    let is_plain = |value: &Value| value.as_number().is_some() || value.as_str().is_some();
    match table.fields().filter(|fields| fields.values().all(is_plain)) {
        Some(fields) => fields
            .into_iter()
            .map(|(key, value)| [("key", key.into()), (name, value)].into_iter().collect::<Value>())
            .collect(),
        None => table,
    }
}

/// With each `{zh, en}` as the text in one language.
fn in_language(values: Values, language: Language) -> Values {
    let chosen = |value: &Value| Some(Value::from(value.fields().and(value.parse::<Text>().ok())?.get(language)));
    values.into_iter().map(|(name, value)| (name, chosen(&value).unwrap_or(value))).collect()
}

fn query(mut state: State) -> Result<State> {
    let catalog = state.catalog();
    let from = Source::of(state.argument("from"), &mut state)?;
    let others = other_tables(&mut state)?;
    let frame = from.frame(&named_metrics(&state, catalog.vocabulary()), catalog.vocabulary(), state.language())?;
    let answer = shaped(frame, &others, IndexMap::new(), None, &mut state)?;
    Ok(state.write(answer))
}

/// A step's `tables`, by name.
pub fn other_tables(state: &mut State) -> Result<Vec<(String, Source)>> {
    let written = state.argument("tables").fields().unwrap_or_default();
    written.into_iter().map(|(name, table)| Ok((name.clone(), Source::of(as_rows(&name, table), state)?))).collect()
}

/// Applies a step's [`Shaping`]. `about` says what columns are facts about, unless the step does.
pub fn shaped<'a>(
    frame: Frame<'a>,
    others: &'a [(String, Source)],
    mut about: IndexMap<String, About>,
    base_period: Option<Period>,
    state: &mut State,
) -> Result<Answer> {
    let (catalog, language) = (state.catalog(), state.language());
    let vocabulary = catalog.vocabulary();
    let named = named_metrics(state, vocabulary);
    let mut tables = IndexMap::new();
    for (name, source) in others {
        tables.insert(name.clone(), source.frame(&named, vocabulary, language)?);
    }
    let values = in_language(state.argument("values").fields().unwrap_or_default(), language);
    let bindings = Bindings { values: Some(&values), tables: &tables, vocabulary, language };
    let mut labels =
        Labels { written: state.argument("labels").parse::<Option<_>>()?.unwrap_or_default(), seen: BTreeSet::new() };

    let (mut frame, undecided) = operated(frame, &bindings, &mut labels, state)?;
    add_words(&mut frame, vocabulary, state)?;
    labels.apply(&mut frame, state);
    frame.columns.retain(Series::is_usable);
    let own_about = state.argument("facts").parse::<Option<IndexMap<String, About>>>()?.unwrap_or_default();
    if !frame.is_empty() {
        labels.check_seen("labels", labels.written.keys())?;
        labels.check_seen("facts", own_about.keys())?;
    }
    about.extend(own_about);

    let title = state
        .argument("title")
        .parse::<Option<Text>>()?
        .or_else(|| state.words(&format!("tables.{}", state.step_id())));
    let describer = Describer { frame: &frame, about, base_period, vocabulary, language, step: state.path() };
    let answer = Answer { title: title.map(|title| title.into_language(language)), undecided, ..answer(&describer) };
    if answer.facts.len() == MOST_FACTS {
        state.note(text!(
            "只有前 {MOST_FACTS} 个数字列为事实",
            "Only the first {MOST_FACTS} numbers are listed as facts"
        ));
    }
    Ok(answer)
}

/// The frame after the step's operations, and how many rows their filters could not decide.
fn operated<'a>(
    mut frame: Frame<'a>,
    bindings: &Bindings<'_, 'a>,
    labels: &mut Labels,
    state: &mut State,
) -> Result<(Frame<'a>, usize)> {
    let operations = state.argument("operations").parse::<Option<Vec<Operation>>>()?.unwrap_or_default();
    let mut counts = vec![frame.len().to_string()];
    let mut undecided = 0;
    labels.apply(&mut frame, state);
    for (number, operation) in (1..).zip(operations) {
        let name = operation.name().unwrap_or_default();
        let (after, blank) = operation.apply(&frame, bindings).map_err(|cause| {
            Error::step(text!("第 {number} 个操作（{name}）：{}", "operation {number} ({name}): {}", cause))
        })?;
        counts.extend((after.len() != frame.len()).then(|| format!("{name} {}", after.len())));
        frame = after;
        undecided += blank;
        labels.apply(&mut frame, state);
    }
    let counts = counts.join(" → ");
    state.note(text!("行数：{counts}", "Rows: {counts}"));
    if undecided > 0 {
        state.note(text!(
            "有 {undecided} 行因筛选所用的值为空而被略去",
            "Rows that a filter left out because a value was blank: {undecided}"
        ));
    }
    let count = frame.len();
    if count > MOST_ROWS {
        return Err(Error::step(text!(
            "查询得到 {count} 行，超过 {MOST_ROWS} 行的上限；请在这一步里筛选或分组",
            "the query gives {count} rows, past the limit of {MOST_ROWS}; filter or group them in this step"
        )));
    }
    Ok((frame, undecided))
}

/// A value with no sentence of its own takes `NEW.other`, and a blank takes `NEW.none` or stays blank.
fn add_words(frame: &mut Frame, vocabulary: &Vocabulary, state: &State) -> Result<()> {
    let language = state.language();
    for (name, source) in state.argument("words").parse::<Option<IndexMap<String, String>>>()?.unwrap_or_default() {
        let word = |value: Option<&str>| {
            let key = format!("{name}.{}", value.unwrap_or("none"));
            match state.words(&key).or_else(|| value.and_then(|_| state.words(&format!("{name}.other")))) {
                Some(words) => Ok(Some(words.into_language(language)).filter(|words| !words.is_empty())),
                None if value.is_none() => Ok(None),
                None => Err(text!(
                    "工作流没有句子 `{key}`。请把它写进 sentences/。",
                    "the workflow has no sentence `{key}`. Add it to sentences/."
                )),
            }
        };
        frame.add_words(&name, &source, vocabulary, word).map_err(Error::step)?;
    }
    Ok(())
}

/// What readers call the columns.
struct Labels {
    written: IndexMap<String, Text>,
    /// The names of all the columns that the table has had.
    seen: BTreeSet<String>,
}

impl Labels {
    fn apply(&mut self, frame: &mut Frame, state: &State) {
        for column in &mut frame.columns {
            let label = self.written.get(&column.name).cloned();
            if let Some(label) = label.or_else(|| state.words(&format!("columns.{}", column.name))) {
                column.label = label;
            }
            self.seen.insert(column.name.clone());
        }
    }

    fn check_seen<'a>(&self, key: &str, mut names: impl Iterator<Item = &'a String>) -> Result<()> {
        let Some(name) = names.find(|name| !self.seen.contains(*name) && *name != "*") else { return Ok(()) };
        let help = suggestion(name, self.seen.iter().map(String::as_str));
        Err(Error::step(text!(
            "`{key}` 提到了 `{name}`，而结果里没有这一列。{}",
            "`{key}` names `{name}`, and the result has no such column. {}",
            help
        )))
    }
}

fn answer(describer: &Describer) -> Answer {
    let Describer { frame, vocabulary, language, .. } = *describer;
    let describe = |series: &Series| Column {
        name: series.name.clone(),
        label: series.label.or(language, &series.name).to_owned(),
        kind: series.kind,
        unit: series
            .unit()
            .filter(|unit| unit.name != ROW_UNIT)
            .map(|unit| vocabulary.unit_label(&unit.name, language).to_owned()),
        unit_id: series.unit().map(|unit| unit.name.clone()),
        plain: series.is_plain(),
    };
    let columns: Vec<Column> = frame.columns.iter().map(describe).collect();
    let (mut rows, mut cells, mut facts) = (Vec::new(), Vec::new(), Vec::new());
    for row in 0..frame.len() {
        let own: Vec<Vec<String>> = frame.columns.iter().map(|column| column.cells(row)).collect();
        let of_row = frame.columns.iter().zip(&own).filter_map(|(series, cells)| describer.fact(series, row, cells));
        facts.extend(of_row.take(MOST_FACTS - facts.len()));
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
        title: None,
        columns,
        row_count: rows.len(),
        first: rows.first().cloned().unwrap_or_default(),
        rows,
        cells,
        facts,
        undecided: 0,
    }
}
