//! Inputs read from the question by plain lookup. No model has a say, and a doubt stops the run.

mod apart;
mod assign;
pub mod direct;
mod following;
mod handover;
mod lone_words;
mod mentions;
mod model_words;
mod names;
mod overruled;
mod parents;
mod policies;
mod search;
mod settings;
mod suggested;
mod terms;
mod times;
mod unknown;
mod unread;
mod wording;
mod words;

use std::ops::Range;

use lockgate_core::job::Job;
use lockgate_core::period::Period;
use lockgate_core::phrases::{self, Token};
use lockgate_core::{Catalog, Language, Result};
use lockgate_data::{Entity, Panel};

pub use following::follow_up;
pub use handover::{figures_input, hand_over};
pub use names::Names;
pub use overruled::{Overruled, overruled};
pub use suggested::suggestions;

/// A question, cut into tokens.
struct Question<'a> {
    text: &'a str,
    tokens: Vec<Token>,
}

/// Words of the question that name something.
#[derive(Clone, Debug)]
struct Mention {
    tokens: Range<usize>,
    meaning: Meaning,
}

#[derive(Clone, Debug, PartialEq)]
enum Meaning {
    /// Every entity of the data that the words fit.
    Entities(Vec<usize>),
    /// What looks like an entity's name and is not in the data.
    UnknownEntity,
    /// A column's id, or the id of a metric of the vocabulary that the data lacks.
    Metric(String),
    Policy(String),
    Period(Period),
    /// "Last year" and its kin, with the year that the calendar makes of it, if it does.
    RelativePeriod {
        period: Period,
        calendar: Option<Period>,
    },
    Horizon(Span),
    /// What looks like a metric or a time, and is none that the lookup knows.
    Unread,
    /// Other words after a name, which may only be a manner of speaking.
    Loose,
}

/// How far ahead.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Span {
    Periods(i64),
    Months(i64),
    /// To the end of the year that is so many after the data's last.
    YearsOn(i64),
}

impl Question<'_> {
    /// The words of these tokens as they were written.
    fn words(&self, tokens: &Range<usize>) -> &str {
        &self.text[self.tokens[tokens.start].span.start..self.tokens[tokens.end - 1].span.end]
    }

    /// A token's folded text. One outside the question is empty.
    fn at(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &token.text)
    }

    fn before(&self, index: usize) -> &str {
        index.checked_sub(1).map_or("", |index| self.at(index))
    }
}

/// Fills the inputs that the request left open. What cannot be settled closes `job.reading`.
pub fn fill_inputs(catalog: &Catalog, job: &mut Job, named: Option<(&Panel, &Names)>, this_year: i64) -> Result<()> {
    if let Some(input) = figures_input(catalog, &job.route.workflow_id) {
        handover::fill_figures(input, catalog, job, named, this_year);
        return Ok(());
    }
    if job.question.trim().is_empty() {
        return Ok(());
    }
    handover::ask_which_is_meant(catalog, job);
    fill_slots(catalog, job, named, this_year)?;
    if let Some(named) = named {
        model_words::stop_at_other_models(catalog, job, named, this_year);
        handover::stop_at_restrictions(catalog, job, named);
    }
    Ok(())
}

fn fill_slots(catalog: &Catalog, job: &mut Job, named: Option<(&Panel, &Names)>, this_year: i64) -> Result<()> {
    let slots = assign::slots(catalog, job)?;
    if slots.is_empty() {
        return Ok(());
    }
    let text = job.question.clone();
    let question = Question { text: &text, tokens: phrases::tokens(&text) };
    let wording = wording::Wording::of(&question, catalog);
    let mentions = mentions::find(&question, &wording, catalog, named, this_year);
    let panel = named.map(|(panel, _)| panel);
    let (cue_places, caveats) = Default::default();
    assign::Reading { question: &question, wording: &wording, catalog, panel, job, cue_places, caveats }
        .assign(&slots, mentions);
    Ok(())
}

/// An entity by its code, and its name if it has one.
pub fn describe(entity: &Entity, language: Language) -> String {
    let code = &entity.code;
    let name = entity.label(language);
    if name == code { code.clone() } else { format!("{code} ({name})") }
}
