//! Computes a request. Every figure comes from [`lockgate_data::measure`], and keeps its formula and cells.

mod contrasts;
mod entries;
mod figures;
mod lists;
mod parts;
mod places;
mod units;

use std::cell::{OnceCell, RefCell};

use lockgate_core::period::Period;
use lockgate_core::{Fact, Language, Text, text};
use lockgate_data::Panel;
use schemars::JsonSchema;
use serde::Serialize;

use super::Table;
use super::ask::{Ask, Quantity};
use super::refusals;

/// Past this many figures, a request is a table to export and no question.
const MOST_FIGURES: usize = 200_000;

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Answer {
    /// Exactly what was asked for, a ranking in its order.
    pub rows: Vec<Row>,
    /// One for each sentence of the finding.
    pub parts: Vec<Part>,
    /// How the figures were come by, where the question did not say.
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Row {
    #[serde(flatten)]
    pub fact: Fact,
    pub formula: String,
    /// The value with its unit, as a sentence gives it.
    pub shown: String,
    /// Its place in an order.
    pub position: Option<usize>,
}

/// What one sentence says.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Part {
    /// The key of its sentence.
    pub kind: String,
    pub measure: String,
    pub label: String,
    pub per_head: bool,
    pub heads: Option<u32>,
    /// The metric or place that it is in percent of.
    pub whole: Option<String>,
    pub entity: Option<String>,
    pub period: Option<Period>,
    pub first_period: Option<Period>,
    pub base_period: Option<Period>,
    /// The parent within which places were compared.
    pub among: Option<String>,
    /// How many places or periods were compared.
    pub count: usize,
    pub of_parents: bool,
    /// Only places that the question names were compared.
    pub are_named: bool,
    pub over_periods: bool,
    /// Changes were compared without their signs.
    pub by_size: bool,
    /// Each as its test and what is compared with.
    pub conditions: Vec<(String, Compared)>,
    pub other: Option<Compared>,
    /// The figure behind a rank or a gap.
    pub own: Option<String>,
    /// The two ranks behind a change of rank.
    pub ranks: Vec<usize>,
    /// Its rows, or those that a count counted.
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Compared {
    /// `amount`, `named`, `mean`, `median`, `sum` or `schedule`.
    pub kind: String,
    pub name: Option<String>,
    pub shown: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Note {
    pub kind: &'static str,
    pub about: String,
}

struct Reckoner<'a> {
    table: &'a Table<'a>,
    language: Language,
    /// The sums of each parent's members, and of all.
    sums: OnceCell<Panel>,
    notes: RefCell<Vec<Note>>,
}

pub fn answer(asks: &[Ask], table: &Table, language: Language) -> Result<Answer, Text> {
    let reckoner = Reckoner { table, language, sums: OnceCell::new(), notes: RefCell::default() };
    if asks.is_empty() || asks.iter().any(|ask| ask.quantities.is_empty()) {
        return Err(refusals::no_metric());
    }
    let size =
        |ask: &Ask| ask.quantities.len() * ask.periods.len().max(1) * table.panel.entities.len().max(ask.places.len());
    if asks.iter().map(size).sum::<usize>() > MOST_FIGURES {
        return Err(text!(
            "回答它要算的数字超过了 {MOST_FIGURES} 个。请少问几项指标或几期",
            "it would take more than {MOST_FIGURES} figures. Ask about fewer metrics or periods"
        ));
    }
    let mut answer = Answer::default();
    for ask in asks {
        for quantity in &ask.quantities {
            for (part, rows) in reckoner.parts(ask, &reckoner.by_ids(quantity)?)? {
                answer.parts.push(part);
                answer.rows.extend(rows);
            }
        }
    }
    Ok(Answer { notes: reckoner.notes.into_inner(), ..answer })
}

impl Reckoner<'_> {
    fn note(&self, kind: &'static str, about: impl ToString) {
        let note = Note { kind, about: about.to_string() };
        let mut notes = self.notes.borrow_mut();
        match notes.iter_mut().find(|known| known.kind == kind) {
            Some(known) if known.about.contains(&note.about) => {}
            Some(known) => known.about = self.language.list([&known.about, &note.about]),
            None => notes.push(note),
        }
    }

    fn by_ids(&self, quantity: &Quantity) -> Result<Quantity, Text> {
        let over = quantity.over.as_deref().map(|name| self.id_of(name)).transpose()?;
        Ok(Quantity { metric: self.id_of(&quantity.metric)?, over, ..quantity.clone() })
    }

    fn id_of(&self, name: &str) -> Result<String, Text> {
        let Table { panel, vocabulary, .. } = self.table;
        let found = panel.level_or_growth(name, vocabulary).map(|(id, _)| id);
        found.map_err(|_| {
            let label = |id: &str| Text::each(|language| self.table.label(id, language));
            let file = &panel.file;
            match panel.lacks_for(name, vocabulary) {
                Some(operand) => text!(
                    "{file} 里没有{}，因而算不出{}",
                    "{file} has no {}, so {} cannot be computed",
                    label(operand),
                    label(name)
                ),
                None => text!("{file} 里没有“{}”这项指标", "{file} has no column for “{}”", label(name)),
            }
        })
    }
}
