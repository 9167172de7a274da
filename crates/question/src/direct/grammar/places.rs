//! Which places a clause names, and which of them only say where the others lie.

use lockgate_core::{Language, Text, text};

use super::Subject;
use super::comparisons::MARKERS;
use crate::direct::ask::{Ask, Place, Reference};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::table::parent_of;
use crate::direct::words::Word::*;
use crate::direct::{Table, refusals};

pub fn read(clause: &mut Clause, subject: &mut Subject, table: &Table) -> Result<(), Text> {
    let mut named: Vec<(usize, Place)> = Vec::new();
    for at in clause.open(Item::is_place) {
        if !clause.items[at].is_used {
            named.push((at, one_place(clause, at, table)?));
            clause.mark(at);
        }
    }
    for (at, place) in named {
        // "Ohio state", "the city of Ash".
        for beside in [at + 1, at.saturating_sub(1)] {
            if !place.is_entity()
                && clause.text.is_ascii()
                && clause.items.get(beside).is_some_and(|item| item.is(&[ParentNoun]))
            {
                clause.mark(beside);
            }
        }
        let has_a_difference = clause.says(&[More, Less, Gap, Times, Above, Below, AtLeast, AtMost]);
        let is_marked = clause.before(at).is_some_and(|item| !item.is_used && item.is(&MARKERS))
            || has_a_difference && (clause.follows(at, &[Versus, From]) && at > 1 || clause.precedes(at, &[Compared]))
            || clause.follows(at, &[More, Less])
                && clause.text.is_ascii()
                && clause.gap(at - 1, at) == " "
                && !clause.says(&[Than]);
        let is_a_scope =
            clause.items[at..].iter().any(|item| item.is(&[Mean, Median, Highest, Lowest]) || item.is_ordinal());
        if is_marked && has_a_difference && subject.reference.is_none() && (place.is_entity() || !is_a_scope) {
            subject.reference = Some(Reference::Place(place));
        } else if !subject.places.contains(&place) {
            subject.places.push(place);
        }
    }
    Ok(())
}

/// A parent's name beside an entity's says which of that name is meant, and is then used up.
fn one_place(clause: &mut Clause, at: usize, table: &Table) -> Result<Place, Text> {
    let Sense::Places(fitting) = clause.items[at].sense.clone() else { return Err(refusals::unfitting(clause, &[at])) };
    let entity = |place: &Place| match place {
        Place::Entity(code) => Some(&table.panel.entities[table.panel.entity(code)?]),
        _ => None,
    };
    let lies_in = |place: &Place, parent: &Place| {
        entity(place).and_then(parent_of).is_some_and(|own| *parent == Place::Parent(own.into()))
    };
    let places_at = |at: usize| match clause.items.get(at).map(|item| &item.sense) {
        Some(Sense::Places(places)) => places.clone(),
        _ => Vec::new(),
    };
    // 某市某县 and "Ash, Ohio".
    let is_a_list = clause.precedes(at, &[Comma]);
    let next = at + 1 + usize::from(is_a_list);
    let is_tight = next < clause.items.len() && (is_a_list || clause.gap(at, next).trim().is_empty());
    let others = if is_tight { places_at(next) } else { Vec::new() };
    let located: Vec<&Place> = match clause.text.is_ascii() {
        true => fitting.iter().filter(|own| others.iter().any(|parent| lies_in(own, parent))).collect(),
        false => others.iter().filter(|own| !is_a_list && fitting.iter().any(|parent| lies_in(own, parent))).collect(),
    };
    if let [only] = located[..] {
        let only = only.clone();
        clause.mark(next);
        return Ok(only);
    }
    let parents: Vec<Place> = (0..clause.items.len()).flat_map(places_at).collect();
    let settled: Vec<&Place> = fitting.iter().filter(|own| parents.iter().any(|parent| lies_in(own, parent))).collect();
    match (&fitting[..], &settled[..]) {
        ([only], _) | (_, &[only]) => Ok(only.clone()),
        _ => {
            let said = |place: &Place, language: Language| match (place, entity(place)) {
                (_, Some(own)) => {
                    parent_of(own).into_iter().chain([&*crate::describe(own, language)]).collect::<Vec<_>>().join(" ")
                }
                (Place::Parent(name), _) => name.clone(),
                _ => String::new(),
            };
            let all = Text::each(|language| language.list(fitting.iter().map(|place| said(place, language))));
            let words = clause.words(at);
            Err(text!(
                "“{words}”可能是：{}。请写出全名、上级或代码",
                "“{words}” could be {}. Give its full name, its parent or its code",
                all
            ))
        }
    }
}

/// The 18 of "of the 18 counties", if that is how many there are.
pub fn take_their_number(clause: &mut Clause, subject: &Subject, table: &Table) {
    let of_parent = |place: &Place| match place {
        Place::Parent(name) => table.families.get(name.as_str()).map(Vec::len),
        _ => None,
    };
    let named =
        subject.places.iter().filter(|place| place.is_entity()).count() + usize::from(subject.reference.is_some());
    let mut sizes: Vec<usize> = subject.places.iter().filter_map(of_parent).collect();
    sizes.extend(sizes.is_empty().then_some(table.panel.entities.len()));
    for at in clause.open(|item| item.count().is_some()) {
        let count = clause.items[at].count().unwrap_or(0);
        let is_of_entities =
            clause.precedes(at, &[EntityNoun]) && sizes.contains(&count) || named > 1 && count == named;
        let is_of_parents = clause.precedes(at, &[ParentNoun]) && count == table.families.len();
        if (is_of_entities || is_of_parents) && !clause.follows(at, &[Counted, Highest, Lowest, Which, Above, Below]) {
            clause.mark(at);
        }
    }
}

/// Parts the places that are asked about from the one that they are compared within.
pub fn assign(clause: &mut Clause, subject: &Subject, ask: &mut Ask, table: &Table) -> Result<(), Text> {
    let (entities, mut parents): (Vec<Place>, Vec<Place>) = subject.places.iter().cloned().partition(Place::is_entity);
    if parents.len() == 2 && parents.contains(&Place::OwnParent) {
        parents.retain(|parent| *parent != Place::OwnParent);
    }
    ask.of_parents = entities.is_empty() && !clause.says(&[EntityNoun]) && clause.take(&[ParentNoun]);
    if clause.has(&[Everyone])
        && table.families.len() > 1
        && (clause.says(&[EntityNoun, Rank, RankAsked, Which]) || ask.of_parents)
    {
        clause.take(&[Everyone]);
    }
    let has_ordinal = clause.items.iter().any(|item| !item.is_used && item.is_ordinal());
    let ranks = clause.has(&[Rank, RankAsked, RankSteps, Sort, Ascending, Highest, Lowest, Best, Worst, NextAbove])
        || has_ordinal;
    let asks_own_rank = clause.has(&[RankAsked, RankSteps])
        || clause.has(&[Rank]) && clause.has(&[Which]) && !clause.has(&[Highest, Lowest]) && !has_ordinal;
    let is_listed_with_them =
        !entities.is_empty() && clause.says(&[And, Versus, Gap, Times, Than]) && !ranks && !clause.has(&[Mean, Median]);
    let is_a_scope = match () {
        () if is_listed_with_them && entities.len() == 1 => false,
        () if !entities.is_empty() => !is_listed_with_them || !is_beside_an_and(clause),
        () if clause.says(&[EntityNoun]) => true,
        () if ask.over_periods || ask.of_parents => false,
        () => ranks && !asks_own_rank || clause.has(&[Which, Median]) || clause.has(&[Mean]) && subject.span.is_none(),
    };
    match &parents[..] {
        [only] if is_a_scope => (ask.places, ask.among) = (entities, Some(only.clone())),
        [_, _, ..] if is_a_scope && (clause.says(&[EntityNoun]) || !entities.is_empty()) => {
            return Err(text!(
                "一次只能在一个上级的范围内比较。请分开问",
                "only one parent's members are compared at a time. Ask for each"
            ));
        }
        _ => ask.places = entities.iter().chain(&parents).cloned().collect::<Vec<_>>(),
    }
    // A gap is the first named less the second.
    ask.places.sort_by_key(|place| subject.places.iter().position(|own| own == place));
    Ok(())
}

fn is_beside_an_and(clause: &Clause) -> bool {
    let is_a_parent = |at: &usize| clause.items[*at].is_parent();
    (0..clause.items.len()).filter(is_a_parent).any(|at| clause.follows(at, &[And]) || clause.precedes(at, &[And]))
}
