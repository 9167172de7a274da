//! Tables and charts as templates hand them to a report, whatever computed them.

pub use lockgate_results::ChartKind;
use minijinja::value::ValueKind;
use serde::{Deserialize, Serialize};

use crate::expr::rounded;
use crate::suggest::suggestion;
use crate::{Error, Result, Value, text};

/// The word after the fence of a Markdown block that holds a [`Chart`] as JSON.
pub const CHART_BLOCK: &str = "lockgate-chart";

/// The unit of a column whose rows each name their own, in the column `unit`.
pub const ROW_UNIT: &str = "row unit";

pub type Table = lockgate_results::Table<String, Heading, Value>;
pub type Chart = lockgate_results::Chart<String, String, Value>;
pub type Series = lockgate_results::Series<String, Value>;
pub type Point = lockgate_results::Point<Value>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Heading {
    pub name: String,
    pub label: String,
    pub unit: Option<String>,
    pub unit_id: Option<String>,
    /// `text`, `number`, `money`, `date`, `period` or `boolean`, if it is known.
    #[serde(rename = "type")]
    pub kind: String,
}

impl Heading {
    /// Its label with its unit.
    pub fn title(&self) -> String {
        let label = if self.label.is_empty() { &self.name } else { &self.label };
        self.unit.as_ref().map_or(label.clone(), |unit| format!("{label} ({unit})"))
    }
}

/// What a query wrote, one of a model's tables, or a list of maps. The title is left to the caller.
pub fn table_of(value: &Value) -> Result<Table> {
    let no_table = || {
        Error::step(text!(
            "`{}` 不是表格；请给出 `query` 的结果，或由映射组成的列表",
            "`{}` is no table; give what a `query` wrote, or a list of maps",
            value.preview(40)
        ))
    };
    let rows = value.items().or_else(|| value.get("rows")?.items()).ok_or_else(no_table)?;
    let named = |name: &str| Heading {
        name: name.into(),
        kind: if name == "period" { name.into() } else { String::new() },
        ..Heading::default()
    };
    let columns: Vec<Heading> = match value.get("columns").and_then(|columns| columns.items()) {
        Some(columns) => columns
            .iter()
            .map(|one| one.as_str().map_or_else(|| one.parse(), |name| Ok(named(name))))
            .collect::<Result<_>>()?,
        None => {
            let names: indexmap::IndexSet<String> =
                rows.iter().flat_map(|row| row.fields().unwrap_or_default().into_keys()).collect();
            names.iter().map(|name| named(name)).collect()
        }
    };
    let cells = |row: &Value| match row.items() {
        Some(cells) => (cells.len() == columns.len()).then_some(cells),
        None => (row.0.kind() == ValueKind::Map)
            .then(|| columns.iter().map(|column| row.get(&column.name).unwrap_or_default()).collect()),
    };
    Ok(Table {
        title: String::new(),
        rows: rows.iter().map(cells).collect::<Option<_>>().ok_or_else(no_table)?,
        columns,
    })
}

pub(crate) fn position(table: &Table, name: &str) -> Result<usize> {
    table.columns.iter().position(|column| column.name == name).ok_or_else(|| {
        let help = suggestion(name, table.columns.iter().map(|column| column.name.as_str()));
        Error::step(text!("表格中没有列 `{name}`。{}", "the table has no column `{name}`. {}", help))
    })
}

pub(crate) fn numbers(table: &Table, column: usize) -> impl Iterator<Item = f64> + Clone {
    table.rows.iter().filter_map(move |row| row[column].as_number())
}

/// How many decimals suit all of a column's numbers.
pub fn decimals(table: &Table, column: usize) -> usize {
    let mut sizes: Vec<f64> = numbers(table, column).map(f64::abs).filter(|size| *size > 0.0).collect();
    sizes.sort_by(f64::total_cmp);
    let exact = (0..=2).find(|places| sizes.iter().all(|size| rounded(*size, *places) == *size));
    let enough = match sizes.get(sizes.len() / 2).copied().unwrap_or(0.0) {
        _ if table.columns[column].unit.as_deref() == Some("%") => 1,
        _ if table.columns[column].unit_id.as_deref() == Some(ROW_UNIT) => {
            2 + 2 * usize::from(sizes.first().is_some_and(|least| *least < 1.0))
        }
        10_000.0.. => 0,
        100.0.. => 1,
        1.0.. => 2,
        size => (2.0 - size.log10().floor()).min(8.0) as usize,
    };
    if table.columns[column].kind == "money" { 2 } else { exact.map_or(enough, |exact| exact.min(enough.max(2))) }
}
