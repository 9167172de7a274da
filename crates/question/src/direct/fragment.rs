//! A question that is only a place or a time, such as "and Jilan?" or 2021年呢.

use lockgate_core::period::{Frequency, Period};

use super::calendar::Calendar;
use super::items::{Clause, Item, Sense};
use super::words::Word::*;
use super::{LONGEST_QUESTION, Table, lexer};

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

/// Whether it is worded as a sequel, as 那风险呢 is, and does not say that it is about many.
pub fn leans_on_the_last(question: &str, table: &Table) -> bool {
    let text = lexer::normal(&question.chars().take(LONGEST_QUESTION).collect::<String>());
    let clause = lexer::clause(&text, table);
    let is_a_sequel = clause.says(&[Also]) || clause.items.first().is_some_and(|first| first.is(&[And]));
    is_a_sequel && !clause.says(&[EntityNoun, ParentNoun, Everyone, Which])
}
