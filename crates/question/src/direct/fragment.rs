//! Questions that lean on the one before without changing its request, such as "and Jilan?" after a report.

use lockgate_core::period::{Frequency, Period};
use lockgate_core::phrases;

use super::calendar::Calendar;
use super::clauses::MEASURES;
use super::items::{Clause, Item, Sense};
use super::words::LISTS;
use super::words::Word::*;
use super::{Ask, LONGEST_QUESTION, Place, Shape, Table, lexer, parents_named, refusals};

pub struct Fragment {
    /// Its words for places.
    pub names: Vec<String>,
    pub periods: Vec<Period>,
}

/// `earlier` is the period of the question that it follows.
pub fn fragment(question: &str, table: &Table, this_year: i32, earlier: Option<Period>) -> Option<Fragment> {
    if question.chars().count() > LONGEST_QUESTION {
        return None;
    }
    let text = lexer::normal(question);
    let mut clause = lexer::clause(&text, table);
    Calendar { this_year, periods: &table.panel.periods, earlier }.settle(&mut clause).ok()?;
    // After January to September, a year means the same months of that year.
    let in_season = |period: Period| match earlier {
        Some(own) if period.frequency == Frequency::Year => own.years_before(own.in_year() - period.index),
        _ => period,
    };
    let names = clause.open(Item::is_place).into_iter().map(|at| clause.words(at).to_owned()).collect();
    let period = |item: &Item| if let Sense::Period(period) = item.sense { Some(in_season(period)) } else { None };
    is_bare(&clause).then(|| Fragment { names, periods: clause.items.iter().filter_map(period).collect() })
}

fn is_bare(clause: &Clause) -> bool {
    let names_one = |item: &Item| item.is_place() || matches!(item.sense, Sense::Period(_));
    clause.items.iter().any(names_one)
        && clause.items.iter().all(|item| names_one(item) || item.is(&[Also, And, Comma, Stop, Asks, Years]))
}

/// What the words of a question say of how it leans on the one before.
#[derive(Clone, Copy)]
pub struct Leaning {
    /// As 那风险呢 is.
    pub is_a_sequel: bool,
    pub names_nobody: bool,
    /// As "how did it do overall?" does.
    pub wants_a_report: bool,
}

/// Nothing, if it says that it is about many.
pub fn leaning(question: &str, table: &Table) -> Option<Leaning> {
    let text = lexer::normal(&question.chars().take(LONGEST_QUESTION).collect::<String>());
    let clause = lexer::clause(&text, table);
    let names_some =
        clause.items.iter().any(Item::is_place) || clause.says(&[Each]) || clause.has_phrase(&LISTS.the_table);
    (!is_about_many(&clause)).then(|| Leaning {
        is_a_sequel: clause.says(&[Also]) || clause.items.first().is_some_and(|first| first.is(&[And])),
        names_nobody: !names_some,
        wants_a_report: wants_a_report(&clause),
    })
}

pub(super) fn wants_a_report(clause: &Clause) -> bool {
    let names_one = clause.has_phrase(&LISTS.a_report) || clause.has_phrase(&LISTS.in_all) && clause.says(&[Overview]);
    names_one && !clause.items.iter().any(Item::is_metric) && !clause.says(&MEASURES)
}

/// 该县 is one, and 哪些风险 asks for no places.
fn is_about_many(clause: &Clause) -> bool {
    let tokens = phrases::tokens(clause.text);
    let pointers: Vec<usize> =
        LISTS.that.find(&tokens).into_iter().map(|found| tokens[found.tokens.end - 1].span.end).collect();
    let touches = |end: usize, start: usize| clause.text.get(end..start).is_some_and(|gap| gap.trim().is_empty());
    let is_of_many = |(at, item): (usize, &Item)| {
        let is_of_a_topic = |next: &Item| next.sense == Sense::Unknown && touches(item.bytes.end, next.bytes.start);
        item.is(&[ParentNoun, Everyone])
            || item.is(&[EntityNoun]) && !pointers.iter().any(|&end| touches(end, item.bytes.start))
            || item.is(&[Which]) && !clause.items.get(at + 1).is_some_and(is_of_a_topic)
    };
    clause.items.iter().enumerate().any(is_of_many)
}

/// What the next question may take over from a report. "Which counties are at risk?" picks some, and no request says which.
pub fn left_by_a_report(question: &str, entity: Option<Place>, period: Option<Period>, table: &Table) -> Ask {
    let text = lexer::normal(&question.chars().take(LONGEST_QUESTION).collect::<String>());
    let clause = lexer::clause(&text, table);
    let parent = <[String; 1]>::try_from(parents_named(question, table)).ok().map(|[only]| Place::Parent(only));
    let picks = entity.is_none() && clause.says(&[Which, HowMany]) && is_about_many(&clause);
    Ask {
        among: parent.filter(|_| entity.is_none()),
        places: Vec::from_iter(entity),
        periods: Vec::from_iter(period),
        shape: if picks { Shape::Order { from_lowest: false, from: 1, count: Some(0) } } else { Shape::Each },
        ..Ask::default()
    }
}

/// What the next question may take over, after a follow-up to `asks` was declined. The asker has moved on to what it
/// named, so the earlier answer must not speak for that.
pub fn left_by_declined(question: &str, asks: Vec<Ask>, table: &Table) -> Vec<Ask> {
    let text = lexer::normal(&question.chars().take(LONGEST_QUESTION).collect::<String>());
    let clause = lexer::clause(&text, table);
    let has = |passes: fn(&Item) -> bool| clause.items.iter().any(passes);
    let has_a_stranger = refusals::unknown_name(&clause, table).is_some();
    let moves_on = has(Item::is_metric)
        || has(Item::is_place)
        || has(Item::is_time) && !clause.says(&[Than, Versus, Compared])
        || !refusals::unknown_stretches(&clause).is_empty();
    let Some(earlier) = asks.first().filter(|_| moves_on).cloned() else { return asks };
    let named = |item: &Item| match &item.sense {
        Sense::Places(fitting) if fitting.len() == 1 => fitting.first().cloned(),
        _ => None,
    };
    let places = match has(Item::is_place) || has_a_stranger {
        true => clause.items.iter().filter_map(named).collect(),
        false => earlier.places,
    };
    let period = |item: &Item| if let Sense::Period(period) = item.sense { Some(period) } else { None };
    let periods = if has(Item::is_time) { clause.items.iter().filter_map(period).collect() } else { earlier.periods };
    vec![Ask { places, periods, ..Ask::default() }]
}
