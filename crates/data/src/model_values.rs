//! A column of the panel as the numbers that a model takes.

use std::borrow::Cow;
use std::collections::BTreeSet;

use lockgate_core::data::Data;
use lockgate_core::period::Period;
use lockgate_core::phrases::fold;
use lockgate_core::spec::{FieldType, Vocabulary};
use lockgate_core::{Error, Result};

use crate::{Panel, TextColumn};

/// A design column may also hold periods as text. A grouping may hold any text, or be a key of the table.
pub fn values_of<'a>(
    name: &str,
    kind: FieldType,
    panel: &'a Panel,
    data: &Data,
    vocabulary: &Vocabulary,
) -> Result<Cow<'a, [f64]>> {
    let error = match panel.column(name, vocabulary) {
        Ok(column) => return column.values().map(Cow::from),
        Err(error) => error,
    };
    let rows = 0..panel.rows.len();
    let keys = &vocabulary.columns;
    let is = |given: &Option<String>, mut known: Box<dyn Iterator<Item = &str> + '_>| {
        given.as_deref() == Some(name) || known.any(|word| fold(word) == fold(name))
    };
    let of_text = panel.text_columns.iter().find(|column| fold(&column.header) == fold(name));
    if let Some(problem) = of_text.and_then(|column| column.problem.clone()) {
        return Err(Error::usage(problem));
    }
    let values = match (kind, of_text) {
        (FieldType::Grouping, Some(column)) => {
            let words = words_of(column, panel);
            Some(
                rows.map(|row| {
                    column.get(row).map_or(f64::NAN, |word| words.partition_point(|other| *other < word) as f64)
                })
                .collect(),
            )
        }
        (FieldType::Grouping, None) if is(&data.time_column, Box::new(keys.period.iter())) => {
            panel.rows.iter().map(|row| Some(row.period?.index.into())).collect()
        }
        (FieldType::Grouping, None)
            if is(
                &data.entity_column,
                Box::new(keys.code.iter().chain(keys.name.iter()).chain([&*vocabulary.entity])),
            ) =>
        {
            Some(panel.rows.iter().map(|row| row.entity as f64).collect())
        }
        (FieldType::Column, Some(column)) => rows
            .map(|row| {
                column.get(row).map_or(Some(f64::NAN), |word| {
                    if word == "0" { Some(0.0) } else { Some(Period::parse(word)?.index.into()) }
                })
            })
            .collect(),
        _ => None,
    };
    values.map(Cow::Owned).ok_or(error)
}

/// The words that the numbers of a grouping stand for, if it is a column of text.
pub fn levels_of(name: &str, panel: &Panel, vocabulary: &Vocabulary) -> Option<Vec<String>> {
    let column = panel.text_columns.iter().find(|column| fold(&column.header) == fold(name))?;
    panel.column(name, vocabulary).is_err().then(|| words_of(column, panel).into_iter().map(str::to_owned).collect())
}

/// Each once, in order.
fn words_of<'a>(column: &'a TextColumn, panel: &Panel) -> Vec<&'a str> {
    (0..panel.rows.len()).filter_map(|row| column.get(row)).collect::<BTreeSet<_>>().into_iter().collect()
}
