//! The tidy table: one row for each entity and period, one column for each metric.

use lockgate_core::phrases::fold;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Error, Language, Result, suggestion};

use crate::grid::address;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Panel {
    pub file: String,
    /// In the order of their codes.
    pub entities: Vec<Entity>,
    /// In order. A cross-section has none.
    pub periods: Vec<i64>,
    /// By entity and then period, so that no result depends on the order of the file.
    pub rows: Vec<Row>,
    /// The columns that hold numbers.
    pub columns: Vec<Column>,
    /// The headers of the other columns that are no keys.
    pub text_columns: Vec<String>,
    /// Lines that are not observations, such as totals and notes: each one's number and text.
    pub set_aside: Vec<(u32, String)>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// Its name, where the file has no codes.
    pub code: String,
    pub name: Option<String>,
    pub english_name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// An index into [`Panel::entities`].
    pub entity: usize,
    pub period: Option<i64>,
    pub(crate) line: u32,
}

#[derive(Clone, Debug)]
pub struct Column {
    /// The vocabulary's id for it, or else its header.
    pub id: String,
    /// Its header, without the unit.
    pub header: String,
    /// Only what the file itself says.
    pub unit: Option<String>,
    /// NaN where there is no value.
    pub(crate) values: Vec<f64>,
    pub(crate) position: usize,
    /// A cell that could not be read. It matters only to a run that uses this column.
    pub(crate) problem: Option<String>,
}

impl Entity {
    pub fn label(&self, language: Language) -> &str {
        let (wanted, other) = language.pick((&self.name, &self.english_name), (&self.english_name, &self.name));
        wanted.as_ref().or(other.as_ref()).unwrap_or(&self.code)
    }

    /// Its code and names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [Some(&self.code), self.name.as_ref(), self.english_name.as_ref()].into_iter().flatten().map(String::as_str)
    }
}

impl Column {
    /// One value for each row of the panel, NaN where there is none. Fails if any cell could not be read.
    pub fn values(&self) -> Result<&[f64]> {
        self.problem.as_ref().map_or(Ok(&self.values), |problem| Err(Error::usage(problem)))
    }

    pub fn label<'a>(&'a self, vocabulary: &'a Vocabulary, language: Language) -> &'a str {
        vocabulary.metrics.get(&self.id).map_or(&self.header, |metric| metric.label.or(language, &self.header))
    }
}

impl Panel {
    /// The column with this header, metric id, label or alias.
    pub fn column(&self, name: &str, vocabulary: &Vocabulary) -> Result<&Column> {
        let exact = || {
            self.columns
                .iter()
                .find(|column| column.header == name)
                .or_else(|| self.columns.iter().find(|column| column.id == name))
        };
        let by_alias = || {
            let wanted = fold(name);
            let mut matching = self.columns.iter().filter(|column| {
                let aliases = vocabulary.metrics.get(&column.id).into_iter().flat_map(|metric| metric.names());
                aliases.chain([column.header.as_str(), &column.id]).any(|alias| fold(alias) == wanted)
            });
            matching.next().filter(|_| matching.next().is_none())
        };
        exact().or_else(by_alias).ok_or_else(|| {
            let file = &self.file;
            if self.text_columns.iter().any(|header| header == name) {
                return Error::usage(format!(
                    "the column `{name}` of {file} holds text, not numbers. Name another, or recode it."
                ));
            }
            let help = suggestion(name, self.columns.iter().map(|column| column.id.as_str()));
            Error::usage(format!("{file} has no metric `{name}`. {}", help.get(Language::En)))
        })
    }

    /// The index of the entity with this code.
    pub fn entity(&self, code: &str) -> Option<usize> {
        self.entities.binary_search_by(|entity| entity.code.as_str().cmp(code)).ok()
    }

    /// The index of an entity's row in a period.
    pub fn row(&self, entity: usize, period: Option<i64>) -> Option<usize> {
        self.rows.binary_search_by_key(&(entity, period), |row| (row.entity, row.period)).ok()
    }

    /// Where a value stands in the file, such as `counties.csv!E31`.
    pub fn cell(&self, column: &Column, row: usize) -> String {
        format!("{}!{}", self.file, address(column.position, self.rows[row].line))
    }
}
