//! The one form that every method's result takes.

pub use lockgate_results::ChartKind;
use serde_json::{Map, Number, Value as Json};

use crate::Sample;
use crate::inference::Estimate;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fit {
    /// The method's own fields, for the top level of a result file.
    pub fields: Map<String, Json>,
    /// Fields with a figure for each entity, which goes by its number. A null keeps their place among `fields`.
    pub by_entity: Vec<(String, EntityFigures)>,
    pub tables: Vec<Table>,
    pub charts: Vec<Chart>,
    /// The figures that prose may state.
    pub figures: Vec<Figure>,
    pub warnings: Vec<Message>,
    /// How it was computed, where the data had a say in that.
    pub notes: Vec<Message>,
    /// What a causal method has found, to be set beside what others find.
    pub(crate) effect: Option<Estimate>,
    pub(crate) event_times: Vec<(i64, Estimate)>,
    pub(crate) placebo: Option<Estimate>,
}

type EntityFigures = Vec<(usize, Option<Number>)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Words {
    pub zh: String,
    pub en: String,
}

pub(crate) fn words(zh: &str, en: &str) -> Words {
    Words { zh: zh.to_owned(), en: en.to_owned() }
}

/// A warning or a refusal. Its code never changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    pub code: &'static str,
    pub words: Words,
}

pub type Table = lockgate_results::Table<Words, Cell, Cell>;
pub type Chart = lockgate_results::Chart<Words, Cell, Cell>;
pub type Series = lockgate_results::Series<Cell, Cell>;
pub type Point = lockgate_results::Point<Cell>;

#[derive(Clone, Debug)]
pub enum Cell {
    Words(Words),
    /// The name of a column of the sample, which the caller may know a label for.
    Column(String),
    /// The number of an entity of the sample.
    Entity(usize),
    Period(i64),
    /// A rank or another whole number that takes no thousands mark.
    Label(i64),
    Number(f64),
    /// In the unit of the target.
    Amount(f64),
    /// An estimate with the p-value that gives it its stars.
    Starred(f64, Option<f64>),
    /// The standard error under such an estimate.
    Bracketed(f64),
    Probability(Option<f64>),
    /// Nothing belongs here.
    Empty,
    Blank,
}

#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// The column that it is about, if not the target.
    pub column: Option<String>,
    pub entity: Option<usize>,
    pub period: Option<i64>,
    pub measure: String,
    pub value: f64,
}

pub(crate) fn said(zh: &str, en: &str) -> Cell {
    Cell::Words(words(zh, en))
}

impl Figure {
    pub(crate) fn new(measure: &str, value: f64) -> Figure {
        Figure { measure: measure.to_owned(), value, ..Figure::default() }
    }

    pub(crate) fn of_column(self, column: &str) -> Figure {
        Figure { column: Some(column.to_owned()), ..self }
    }

    pub(crate) fn of_entity(self, entity: usize) -> Figure {
        Figure { entity: Some(entity), ..self }
    }
}

impl Fit {
    /// With the figures of `by_entity` among its `fields`, under the entities' codes.
    pub fn with_codes(mut self, sample: &Sample) -> Fit {
        for (field, figures) in std::mem::take(&mut self.by_entity) {
            self.set_map(&field, figures.into_iter().map(|(entity, figure)| (sample.code(entity), figure)));
        }
        self
    }

    /// A field with a dot in its name, such as `placebo.p_value`, is a field of another.
    pub(crate) fn set(&mut self, field: &str, value: impl serde::Serialize) {
        let value = serde_json::to_value(value).unwrap_or_default();
        match field.split_once('.') {
            Some((outer, inner)) => self.fields.entry(outer).or_insert(Json::Null)[inner] = value,
            None => drop(self.fields.insert(field.to_owned(), value)),
        }
    }

    pub(crate) fn set_map<K: ToString, V: serde::Serialize>(
        &mut self,
        field: &str,
        entries: impl IntoIterator<Item = (K, V)>,
    ) {
        let entries = entries.into_iter().map(|(key, value)| (key.to_string(), serde_json::json!(value)));
        self.fields.insert(field.to_owned(), entries.collect());
    }

    /// As `set_map`, for a figure of each of many entities.
    pub(crate) fn set_by_entity(&mut self, field: &str, figures: impl Iterator<Item = (usize, Option<Number>)>) {
        self.fields.insert(field.to_owned(), Json::Null);
        self.by_entity.retain(|(known, _)| known != field);
        self.by_entity.push((field.to_owned(), figures.collect()));
    }

    /// A field that is one figure.
    pub(crate) fn figure(&mut self, field: &str, value: f64) {
        self.set(field, value);
        self.figures.push(Figure::new(&field.replace('.', "_"), value));
    }

    /// Each is said once.
    pub(crate) fn note(&mut self, note: Message) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub(crate) fn count(&mut self, field: &str, count: usize) {
        self.figure(field, count as f64);
        self.set(field, count);
    }

    /// The title and the headings are each in Chinese and English.
    pub(crate) fn table(
        &mut self,
        title: (&str, &str),
        headings: &[(&str, &str)],
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) {
        let columns = headings.iter().map(|(zh, en)| said(zh, en)).collect();
        self.tables.push(Table { title: words(title.0, title.1), columns, rows: rows.into_iter().collect() });
    }

    pub(crate) fn chart(&mut self, title: (&str, &str), kind: ChartKind, series: impl IntoIterator<Item = Series>) {
        self.charts.push(Chart { title: words(title.0, title.1), kind, series: series.into_iter().collect() });
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = f64> {
        let cells = self.tables.iter().flat_map(|table| table.rows.iter().flatten());
        let in_tables = cells.filter_map(|cell| {
            if let Cell::Number(value) | Cell::Amount(value) | Cell::Probability(Some(value)) = cell {
                Some(*value)
            } else {
                None
            }
        });
        let in_charts =
            self.charts.iter().flat_map(|chart| &chart.series).flat_map(|series| &series.points).map(|point| point.y);
        self.figures.iter().map(|figure| figure.value).chain(in_tables).chain(in_charts)
    }
}
