//! What the last answer picked, and the follow-ups that ask about that pick itself.

use lockgate_core::period::Period;
use lockgate_core::{Language, Text, phrases, text};

use super::{JOINTS, Subject};
use crate::direct::ask::{Ask, Contrast, Measure, Place, Reference, Shape};
use crate::direct::clauses::SHAPES;
use crate::direct::items::{Clause, Item};
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;
use crate::direct::{Row, Table, answer, parent_of};

/// Whether its answer is some of the places.
pub fn picks(ask: &Ask) -> bool {
    !ask.over_periods && is_a_choice(ask)
}

fn is_a_choice(ask: &Ask) -> bool {
    matches!(ask.shape, Shape::Order { count: Some(_), .. }) || !ask.conditions.is_empty()
}

pub fn is_one_pick(ask: &Ask) -> bool {
    matches!(ask.shape, Shape::Order { count: Some(1), .. })
}

/// Those of its one sentence.
fn rows(earlier: &Ask, table: &Table) -> Result<Vec<Row>, Text> {
    if earlier.quantities.is_empty() {
        return Ok(Vec::new());
    }
    let shape = if matches!(earlier.shape, Shape::Order { .. }) { earlier.shape.clone() } else { Shape::Each };
    let parts = answer(&[Ask { shape, ..earlier.clone() }], table, Language::Zh)?.parts;
    Ok(<[_; 1]>::try_from(parts).map_or(Vec::new(), |[only]| only.rows))
}

pub fn places(earlier: &Ask, table: &Table) -> Result<Vec<Place>, Text> {
    let place = |name: &String| match table.names.exactly(&phrases::tokens(name))[..] {
        _ if earlier.of_parents => Place::Parent(name.clone()),
        [only] => Place::Entity(table.panel.entities[only].code.clone()),
        _ => Place::Entity(name.clone()),
    };
    match &rows(earlier, table)?[..] {
        [] => Err(text!(
            "看不出指的是上一个回答里的哪些地方。请写出名称",
            "it is not clear which places of the last answer are meant. Name them"
        )),
        rows => Ok(rows.iter().flat_map(|row| &row.fact.entity).map(place).collect()),
    }
}

/// After "which year was highest?", a question on "that year" follows one that had named it.
pub fn in_its_period(question: &Clause, earlier: &Ask, table: &Table) -> Option<Ask> {
    let asks_for_a_figure = question.items.iter().any(Item::is_metric)
        && question.says(&[Asks])
        && !question.says(&SHAPES)
        && !question.says(&[Also, Yearly]);
    let is_meant = question.has_phrase(&LISTS.that_year) || question.says(&[YearBefore]) || asks_for_a_figure;
    if !(earlier.over_periods && is_a_choice(earlier) && is_meant) || question.says(&[OverPeriods]) {
        return None;
    }
    let periods: Vec<Period> =
        rows(earlier, table).ok()?.iter().filter_map(|row| row.fact.period.parse().ok()).collect();
    let plain = Ask { shape: Shape::Each, conditions: Vec::new(), over_periods: false, ..earlier.clone() };
    (!periods.is_empty()).then_some(Ask { periods, ..plain })
}

/// The request of "how many of those are in Ohio?" or of "by how much?".
pub fn about_them(clause: &Clause, subject: &Subject, earlier: &Ask, table: &Table) -> Result<Option<Ask>, Text> {
    let says_only = |more: &dyn Fn(&Item) -> bool| clause.items.iter().all(|item| item.is(&JOINTS) || more(item));
    if !picks(earlier) {
        Ok(None)
    } else if let Some(parent) = narrowing(clause, subject, earlier)
        && says_only(&|item| item.is_parent() || item.is(&[Which, Total]))
    {
        within(parent, clause.says(&[HowMany, Asks]) && !clause.says(&[Which]), earlier, table).map(Some)
    } else if says_only(&|item| item.is(&[Gap, More, Less])) && !clause.says(&[HowMany, Each, EntityNoun]) {
        lead(clause, earlier, table)
    } else {
        Ok(None)
    }
}

/// The parent to which a question keeps those that were picked, as 其中临江市的 does.
pub fn narrowing<'a>(clause: &Clause, subject: &'a Subject, earlier: &Ask) -> Option<&'a str> {
    let [Place::Parent(parent)] = &subject.places[..] else { return None };
    let compares = clause.says(&[Share, OfWhole, Rank, RankAsked, RankSteps, Gap, Times, Than, Versus, Compared]);
    let points_back = clause.has_phrase(&LISTS.those) && picks(earlier) && !earlier.of_parents;
    (points_back && !compares && subject.reference.is_none()).then_some(parent)
}

pub fn places_within(parent: &str, earlier: &Ask, table: &Table) -> Result<Vec<Place>, Text> {
    let lies_in = |place: &Place| match place {
        Place::Entity(code) => {
            table.panel.entity(code).and_then(|at| parent_of(&table.panel.entities[at])) == Some(parent)
        }
        _ => false,
    };
    let kept: Vec<Place> = places(earlier, table)?.into_iter().filter(lies_in).collect();
    let none = || text!("上一个回答里的地方都不属于{parent}", "none of the places of the last answer lies in {parent}");
    Some(kept).filter(|kept| !kept.is_empty()).ok_or_else(none)
}

fn within(parent: &str, counts: bool, earlier: &Ask, table: &Table) -> Result<Ask, Text> {
    // A mean or a rank would be another one within the parent.
    let has_fixed_bounds = earlier.conditions.iter().all(|own| matches!(own.bound, Reference::Amount(_)));
    let is_of_all =
        earlier.places.is_empty() && earlier.among.is_none() && !matches!(earlier.shape, Shape::Order { .. });
    if is_of_all && has_fixed_bounds {
        let shape = if counts { Shape::Count } else { Shape::Each };
        Ok(Ask { among: Some(Place::Parent(parent.to_owned())), shape, ..earlier.clone() })
    } else if counts {
        Err(text!(
            "这些地方只能列出，不能再计数。请问是哪些",
            "those places can be listed, and not counted again. Ask which they are"
        ))
    } else {
        let places = places_within(parent, earlier, table)?;
        Ok(Ask { places, among: None, shape: Shape::Each, conditions: Vec::new(), ..earlier.clone() })
    }
}

/// After "which is largest?", that is its gap to the next. After "which grew most?", "by how much?" is that growth.
fn lead(clause: &Clause, earlier: &Ask, table: &Table) -> Result<Option<Ask>, Text> {
    let Shape::Order { from_lowest, from: 1, count: Some(1) } = earlier.shape else { return Ok(None) };
    let names_a_gap = clause.says(&[Gap, More, Less]);
    if !names_a_gap && !clause.has_phrase(&LISTS.by_how_much) {
        return Ok(None);
    } else if !names_a_gap && earlier.measure != Measure::Level {
        return Ok(Some(earlier.clone()));
    }
    let first_two = Ask { shape: Shape::Order { from_lowest, from: 1, count: Some(2) }, ..earlier.clone() };
    let [first, second, ..] = &places(&first_two, table)?[..] else { return Ok(None) };
    let shape = Shape::Gap { to: Reference::Place(second.clone()), by: Contrast::Difference };
    Ok(Some(Ask { places: vec![first.clone()], of_parents: false, shape, conditions: Vec::new(), ..earlier.clone() }))
}
