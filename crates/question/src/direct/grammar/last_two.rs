//! A follow-up that compares the last two answers, such as "how much did it change?" or 两者差多少.

use super::measures::VERBS;
use super::{JOINTS, Subject, is_unit, picks};
use crate::direct::ask::{Ask, Base, Measure, Place, Shape};
use crate::direct::items::{Clause, Item};
use crate::direct::words::Word::{self, *};
use crate::direct::{Setting, Table};

const DIFFERENCES: [Word; 4] = [Gap, More, Less, Times];

/// Fills in the subject, if the clause asks only for a difference, and the two differ in only their place or their period.
pub fn compare(clause: &mut Clause, subject: &mut Subject, setting: &Setting, table: &Table) -> bool {
    let ([last], [before]) = (&setting.earlier[..], &setting.before_that[..]) else { return false };
    let is_alike = (&last.quantities, last.measure, last.base) == (&before.quantities, before.measure, before.base);
    if !is_alike || !asks_only_for_a_difference(clause) {
        return false;
    }
    let Some((first, second)) = only_place(before, table).zip(only_place(last, table)) else { return false };
    let [from, to] = [before, last].map(|ask| ask.periods.last().or(table.panel.periods.last()).copied());
    if first != second && from == to && clause.has(&DIFFERENCES) {
        subject.places = vec![first, second];
        subject.periods.clone_from(&last.periods);
        clause.open(|item| is_two(item) || item.is(&[ParentNoun])).into_iter().for_each(|at| clause.mark(at));
    } else if let Some((from, to)) = from.zip(to).filter(|(from, to)| first == second && from != to)
        && last.measure == Measure::Level
        && !clause.has(&[Times, Which])
    {
        subject.places = vec![second];
        (subject.base, subject.periods) = (Some(Base::Period(from.min(to))), vec![from.max(to)]);
        clause.open(is_two).into_iter().for_each(|at| clause.mark(at));
    } else {
        return false;
    }
    subject.quantities.clone_from(&last.quantities);
    true
}

fn is_two(item: &Item) -> bool {
    item.count() == Some(2)
}

/// "Which county is higher?" may be about any, and "which of the two?" is not.
fn asks_only_for_a_difference(clause: &Clause) -> bool {
    let says_two = clause.items.iter().any(is_two);
    let fits = |item: &Item| match item.is(&[Which, HowMany, Each, EntityNoun, ParentNoun]) {
        true => says_two,
        false => {
            [&JOINTS[..], &DIFFERENCES, &VERBS, &[Percent, Points]].iter().any(|words| item.is(words))
                || is_unit(item)
                || is_two(item)
        }
    };
    (clause.has(&DIFFERENCES) || clause.has(&VERBS)) && clause.items.iter().all(fits)
}

/// Whose figure was given, if it was one place's in one period.
pub fn only_place(ask: &Ask, table: &Table) -> Option<Place> {
    let places = match ask.shape {
        _ if ask.periods.len() > 1 || ask.over_periods => return None,
        Shape::Each if ask.conditions.is_empty() => ask.places.clone(),
        Shape::Order { count: Some(1), .. } => picks::places(ask, table).ok()?,
        _ => return None,
    };
    <[Place; 1]>::try_from(places).ok().map(|[only]| only)
}
