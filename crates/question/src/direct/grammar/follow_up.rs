//! A question that changes one part of the one before.

use lockgate_core::period::Frequency;

use super::{Setting, Subject, inherit_places};
use crate::direct::ask::{Ask, Base, Place, Quantity, Shape};
use crate::direct::clauses::{MEASURES, SHAPES};
use crate::direct::items::{Clause, Item};
use crate::direct::words::Word::*;

pub fn is_one(clause: &Clause, subject: &Subject, setting: &Setting) -> bool {
    let opens_with_and = clause.items.first().is_some_and(|first| first.is(&[And]));
    let lacks_a_place = subject.places.is_empty() && !clause.says(&[EntityNoun, ParentNoun, Which]);
    !setting.earlier.is_empty()
        && (subject.quantities.is_empty() || lacks_a_place || opens_with_and || clause.says(&[Also]))
}

/// The earlier requests with another metric, place or period. Nothing, if the clause asks for another measure.
pub fn with_parts_changed(clause: &mut Clause, subject: &Subject, earlier: &[Ask]) -> Option<Vec<Ask>> {
    let names_a_part = !subject.quantities.is_empty()
        || !subject.places.is_empty()
        || !subject.periods.is_empty()
        || subject.base.is_some();
    let asks_anew = clause.has(&MEASURES) || clause.has(&SHAPES) || clause.has(&[Level, Which, PerHead]);
    let changes_the_measure = subject.base.is_some() && !earlier.iter().all(|ask| ask.measure.has_a_base());
    let is_of_a_report = earlier.iter().all(|ask| ask.quantities.is_empty());
    if is_of_a_report || !names_a_part || asks_anew || changes_the_measure || subject.reference.is_some() {
        return None;
    }
    // 和乙县比呢 wants both.
    let is_of_named = earlier.iter().all(|ask| !ask.places.is_empty());
    if is_of_named && !subject.places.is_empty() && subject.base.is_none() && clause.take(&[Than, Versus, Compared]) {
        let with_both = |ask: &Ask| {
            let places = ask.places.iter().filter(|own| !subject.places.contains(own)).chain(&subject.places);
            changed(ask.clone(), &Subject { places: places.cloned().collect(), ..subject.clone() })
        };
        return Some(earlier.iter().map(with_both).collect());
    }
    Some(earlier.iter().cloned().map(|ask| changed(ask, subject)).collect())
}

fn changed(mut ask: Ask, subject: &Subject) -> Ask {
    if !subject.quantities.is_empty() {
        let share_of = ask.quantities.first().and_then(|quantity| quantity.share_of.clone());
        ask.quantities =
            subject.quantities.iter().map(|own| Quantity { share_of: share_of.clone(), ..own.clone() }).collect();
        ask.unit = None;
    }
    ask.base = subject.base.unwrap_or(ask.base);
    match (&subject.periods[..], &ask.periods[..]) {
        ([], _) => {}
        ([first, .., last], [_]) if subject.span.is_some() && matches!(ask.base, Base::Period(_)) => {
            (ask.base, ask.periods) = (Base::Period(*first), vec![*last]);
        }
        // After January to September, a year means the same months of that year.
        ([year], [own]) if year.frequency == Frequency::Year => {
            ask.periods = vec![own.years_before(own.in_year() - year.index)]
        }
        (periods, _) => ask.periods = periods.to_vec(),
    }
    let names_entities = subject.places.iter().any(Place::is_entity);
    let is_a_scope = ask.places.is_empty() || matches!(ask.shape, Shape::Rank { .. } | Shape::RankChange);
    match &subject.places[..] {
        [] => {}
        [parent] if !names_entities && is_a_scope => ask.among = Some(parent.clone()),
        places => {
            if ask.places.is_empty() {
                (ask.shape, ask.conditions) = (Shape::Each, Vec::new());
            }
            ask.places = places.to_vec();
        }
    }
    ask
}

/// Fills in what the clause leaves out.
pub fn inherit(clause: &Clause, subject: &mut Subject, earlier: &Ask) {
    if subject.quantities.is_empty() {
        subject.quantities.clone_from(&earlier.quantities);
    }
    if subject.periods.is_empty() {
        subject.periods.clone_from(&earlier.periods);
    }
    let is_of_others =
        clause.says(&[EntityNoun, ParentNoun]) || earlier.places.len() == 1 && needs_several(clause, subject);
    if !is_of_others || earlier.places.is_empty() {
        let places: Vec<Place> = earlier.places.iter().chain(&earlier.among).cloned().collect();
        inherit_places(clause, subject, &places);
    }
}

/// "The top five" and "how many are above 50?" cannot be about one place in one period.
fn needs_several(clause: &Clause, subject: &Subject) -> bool {
    let is_over_periods =
        subject.periods.len() > 1 || clause.says(&[OverPeriods, Series, Years, Quarters, Months, Running]);
    let is_a_reference =
        clause.says(&[Than, Versus, Compared, More, Less, Gap, Times, Above, Below, Share, OfWhole, RankAsked]);
    // 一共多少 and 那税收一共多少 still ask for that place's.
    let sums = clause.says(&[Total]) && !clause.says(&[Also]) && clause.items.iter().any(Item::is_metric);
    let is_of_a_set = sums || clause.says(&[Mean, Median, Highest, Lowest, Counted]);
    !is_over_periods && (clause.says(&[HowMany]) || is_of_a_set && !is_a_reference)
}
