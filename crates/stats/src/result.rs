//! The one form that every method's result takes.

use serde_json::{Map, Value as Json};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Fit {
    /// The method's own fields, for the top level of a result file.
    pub fields: Map<String, Json>,
    pub tables: Vec<Table>,
    /// The figures that prose may state.
    pub figures: Vec<Figure>,
    pub warnings: Vec<Message>,
}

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

#[derive(Clone, Debug)]
pub struct Table {
    pub title: Words,
    pub columns: Vec<Words>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug)]
pub enum Cell {
    Words(Words),
    /// The name of a column of the sample, which the caller may know a label for.
    Column(String),
    /// A period or another whole number that takes no thousands mark.
    Label(i64),
    Number(f64),
    Probability(Option<f64>),
}

#[derive(Clone, Debug)]
pub struct Figure {
    /// The column that it is about, if not the target.
    pub column: Option<String>,
    pub measure: String,
    pub value: f64,
}

impl Fit {
    pub(crate) fn set(&mut self, field: &str, value: impl serde::Serialize) {
        self.fields.insert(field.to_owned(), serde_json::to_value(value).unwrap_or_default());
    }

    /// A field that is one figure.
    pub(crate) fn figure(&mut self, field: &str, value: f64) {
        self.set(field, value);
        self.figures.push(Figure { column: None, measure: field.to_owned(), value });
    }
}
