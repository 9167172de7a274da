//! The catalogue's suggested questions, filled from a table and tried on it.

use lockgate_core::period::{Frequency, Period};
use lockgate_core::{Catalog, Language, Request};
use lockgate_data::Panel;

use crate::Names;
use crate::direct::{self, Reading, Table};

const MOST: usize = 6;

/// Only those that reach their own workflow and are read without a doubt. A direct question must have an answer too.
pub fn suggestions(catalog: &Catalog, named: (&Panel, &Names), this_year: i64, language: Language) -> Vec<String> {
    let table = Table::new(named.0, named.1, catalog.vocabulary());
    let Some(words) = placeholders(&table, language).filter(|_| named.0.usable().is_ok()) else { return Vec::new() };
    let filled = |template: &str| {
        let mut used = words.iter().filter(|(placeholder, _)| template.contains(placeholder));
        used.try_fold(template.to_owned(), |question, (placeholder, word)| {
            Some(question.replace(placeholder, word.as_ref()?))
        })
    };
    let is_understood = |workflow_id: &str, question: &str| -> Option<bool> {
        let mut job = catalog.prepare(Request::new(question).language(language)).ok()?;
        crate::hand_over(catalog, &mut job, named, this_year).ok()?;
        crate::fill_inputs(catalog, &mut job, Some(named), this_year).ok()?;
        if let Some(input) = crate::figures_input(catalog, workflow_id) {
            let reading = job.inputs.get(input)?.parse::<Reading>().ok()?;
            direct::answer(&reading.asks, &table, language).ok()?;
        }
        Some(job.route.workflow_id == workflow_id && job.reading.passed)
    };
    let all = catalog.workflows().flat_map(|workflow| {
        let written = workflow.suggested_questions.iter().map(|template| template.get(language));
        let questions =
            written.filter_map(|template| filled(catalog.sentences().get(template, language).unwrap_or(template)));
        questions.filter(|question| is_understood(&workflow.workflow_id, question) == Some(true))
    });
    all.take(MOST).collect()
}

/// The vocabulary's first metric that has a value in the latest period, and the first entities that have it.
fn placeholders(table: &Table, language: Language) -> Option<[(&'static str, Option<String>); 4]> {
    let (panel, period) = (table.panel, table.panel.periods.last().copied());
    let mut columns: Vec<_> =
        panel.columns.iter().filter(|column| column.aspect.is_none() && column.values().is_ok()).collect();
    columns.sort_by_key(|column| table.vocabulary.metrics.get_index_of(&column.id).unwrap_or(usize::MAX));
    columns.into_iter().find_map(|column| {
        let has_value = |at: &usize| panel.row(*at, period).is_some_and(|row| column.has_value(row));
        let mut entities =
            (0..panel.entities.len()).filter(has_value).map(|at| panel.entities[at].label(language).to_owned());
        Some([
            ("{entity}", Some(entities.next()?)),
            ("{other_entity}", entities.next()),
            ("{metric}", Some(table.label(&column.id, language))),
            ("{period}", period.map(|period| in_prose(period, language))),
        ])
    })
}

fn in_prose(period: Period, language: Language) -> String {
    let is_year = period.frequency == Frequency::Year && period.is_dated();
    period.in_words(language) + if is_year { language.pick("年", "") } else { "" }
}
