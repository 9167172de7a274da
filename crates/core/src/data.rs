//! The tables of a run, and what the user has said about how to read them.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::log::Blob;
use crate::period::{Frequency, Period};
use crate::{Text, text};

/// The tables of a run. The engine pins them; nodes read them.
// Stored keys hash this as JSON: a new field must be left out while it has its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Data {
    pub files: Vec<DataFile>,
    /// The header of the column that names entities, if the user said.
    pub entity_column: Option<String>,
    pub time_column: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub hints: Hints,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DataFile {
    pub name: String,
    pub content: Blob,
    /// It is the catalogue's sample.
    pub sample: bool,
    /// The name that a `load_table` step knows it by. Without one it is part of the panel.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
}

/// What settles a file that could be read in more than one way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Hints {
    /// The only sheets to read.
    #[serde(skip_serializing_if = "is_default")]
    pub sheets: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub encoding: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub decimal: Option<DecimalMark>,
    /// The only kind of period to read.
    #[serde(skip_serializing_if = "is_default")]
    pub frequency: Option<Frequency>,
    /// By column, the unit of the values that have none.
    #[serde(skip_serializing_if = "is_default")]
    pub units: BTreeMap<String, String>,
    /// What else a cell holds when it has no value.
    #[serde(skip_serializing_if = "is_default")]
    pub missing: Vec<String>,
    /// Entities, metrics and periods to leave out.
    #[serde(skip_serializing_if = "is_default")]
    pub skip: Vec<String>,
    /// Rows and values that are what they seem, though they look like totals or codes for "missing".
    #[serde(skip_serializing_if = "is_default")]
    pub keep: Vec<String>,
    /// Which of two conflicting cells counts.
    #[serde(skip_serializing_if = "is_default")]
    pub prefer: Option<Prefer>,
    /// What a table is about, where it does not say.
    #[serde(skip_serializing_if = "is_default")]
    pub table_entity: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub table_period: Option<Period>,
    #[serde(skip_serializing_if = "is_default")]
    pub table_metric: Option<String>,
    /// The headers are the names of entities.
    #[serde(skip_serializing_if = "is_default")]
    pub entities_across: bool,
    /// What `03/04/2023` is, in a table of records.
    #[serde(skip_serializing_if = "is_default")]
    pub dates: Option<DateOrder>,
    /// By name, metrics to compute from the others.
    #[serde(skip_serializing_if = "is_default")]
    pub formulas: IndexMap<String, String>,
    /// By column, the values that a row must have to count: `a,b`, `from..to` or `37*`.
    #[serde(skip_serializing_if = "is_default")]
    pub filters: BTreeMap<String, String>,
}

/// What stands before a number's decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// In the order of the files, sheets and rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Prefer {
    First,
    Last,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn as_typed(setting: &serde_json::Value) -> String {
    let items: Vec<String> = match setting {
        serde_json::Value::Array(items) => items.iter().map(as_typed).collect(),
        serde_json::Value::Object(pairs) => {
            pairs.iter().map(|(name, value)| format!("{name}={}", as_typed(value))).collect()
        }
        one => vec![one.as_str().map_or_else(|| one.to_string(), str::to_owned)],
    };
    items.join("; ")
}

impl Hints {
    /// Reads `NAME=VALUE` items, as people type formulas and filters. An error says what is wrong, and no more.
    pub fn pairs<'a>(items: impl IntoIterator<Item = &'a str>) -> Result<IndexMap<String, String>, Text> {
        let mut pairs = IndexMap::new();
        for item in items {
            let split =
                item.split_once(['=', '＝']).map(|(name, value)| (name.trim(), value.trim_start_matches('=').trim()));
            let (name, value) = split
                .filter(|(name, value)| !name.is_empty() && !name.ends_with(['<', '>']) && !value.is_empty())
                .ok_or_else(|| text!("无法理解 `{item}`", "cannot read `{item}`"))?;
            if pairs.insert(name.to_owned(), value.to_owned()).is_some() {
                return Err(text!("`{name}` 给了两次", "`{name}` is given twice"));
            }
        }
        Ok(pairs)
    }
}

impl DataFile {
    pub fn new(name: &str, content: impl Into<std::sync::Arc<[u8]>>) -> DataFile {
        DataFile { name: name.to_owned(), content: Blob::new(content), sample: false, table: None }
    }

    /// One whose name comes from outside, and is made fit for a file.
    pub fn uploaded(name: &str, bytes: &[u8]) -> DataFile {
        let own = name.rsplit(['/', '\\']).next().unwrap_or_default().replace(char::is_control, "");
        // Its end has the format, and a file system takes only so many bytes.
        let own = own[own.ceil_char_boundary(own.len().saturating_sub(200))..].trim_start_matches('.');
        DataFile::new(if own.is_empty() { "upload" } else { own }, bytes)
    }
}

impl Data {
    /// The files of one named table, or with `None` those of the panel.
    pub fn files_of<'a>(&'a self, table: Option<&'a str>) -> impl Iterator<Item = &'a DataFile> {
        self.files.iter().filter(move |file| file.table.as_deref() == table)
    }

    /// Each setting that was given, as a person would type it, by its name in a request.
    pub fn settings(&self) -> IndexMap<String, String> {
        let keys = [("entity", &self.entity_column), ("time", &self.time_column)];
        let keys = keys.into_iter().filter_map(|(name, column)| Some((name.to_owned(), column.clone()?)));
        let hints = serde_json::json!(self.hints).as_object().cloned().unwrap_or_default();
        keys.chain(hints.into_iter().map(|(name, value)| (name, as_typed(&value)))).collect()
    }

    /// The same, with all that `changes` gives in place of its own.
    pub fn amended(self, changes: Data) -> Data {
        // Hints that were not given are left out of their JSON.
        let fields = |hints: &Hints| serde_json::json!(hints).as_object().cloned().unwrap_or_default();
        let hints = match is_default(&changes.hints) {
            true => self.hints,
            false => serde_json::from_value(fields(&self.hints).into_iter().chain(fields(&changes.hints)).collect())
                .unwrap_or(changes.hints),
        };
        let mut files = self.files;
        files.retain(|old| changes.files.iter().all(|new| new.table != old.table));
        Data {
            files: [files, changes.files].concat(),
            entity_column: changes.entity_column.or(self.entity_column),
            time_column: changes.time_column.or(self.time_column),
            hints,
        }
    }
}
