//! A question that changes one part of the one before.

use lockgate_core::period::{Frequency, Period};

use super::comparisons::MARKERS;
use super::measures::VERBS;
use super::{JOINTS, Setting, Subject, inherit_places};
use crate::direct::Table;
use crate::direct::ask::{Ask, Base, Measure, Place, Quantity, Reference, Shape, Summary};
use crate::direct::clauses::{MEASURES, SHAPES};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;

pub fn is_one(clause: &Clause, subject: &Subject, setting: &Setting) -> bool {
    let opens_with_and = clause.items.first().is_some_and(|first| first.is(&[And]));
    let lacks_a_place = subject.places.is_empty() && !clause.says(&[EntityNoun, ParentNoun, Which]);
    !setting.earlier.is_empty()
        && (subject.quantities.is_empty() || lacks_a_place || opens_with_and || clause.says(&[Also]))
}

/// The earlier requests with another metric, place or period. Nothing, if the clause asks for another measure.
pub fn with_parts_changed(clause: &mut Clause, subject: &Subject, earlier: &[Ask], table: &Table) -> Option<Vec<Ask>> {
    let is_a_bare_which = clause.items.iter().all(|item| item.is(&JOINTS) || item.is(&[Which]));
    if is_a_bare_which && earlier.iter().all(|ask| ask.shape == Shape::Count) && clause.take(&[Which]) {
        return Some(earlier.iter().map(|ask| Ask { shape: Shape::Each, ..ask.clone() }).collect());
    }
    let names_a_part = !subject.quantities.is_empty()
        || !subject.places.is_empty()
        || !subject.periods.is_empty()
        || subject.base.is_some();
    // 税收是多少 asks for a level, whatever was asked before.
    let asks_for_a_level = !subject.quantities.is_empty() && clause.has(&[Asks]) && !clause.says(&[Also]);
    let asks_anew = clause.has(&MEASURES) || clause.has(&SHAPES) || clause.has(&[Level, Which]) || asks_for_a_level;
    let changes_the_measure = subject.base.is_some() && !earlier.iter().all(|ask| ask.measure.has_a_base());
    let wants_the_latest = clause.has_phrase(&LISTS.latest);
    let is_of_a_report = earlier.iter().all(|ask| ask.quantities.is_empty());
    if is_of_a_report
        || !(names_a_part || clause.has(&[PerHead]) || wants_the_latest)
        || asks_anew
        || changes_the_measure
        || subject.reference.is_some()
    {
        return None;
    }
    let mut earlier = earlier.to_vec();
    if wants_the_latest {
        earlier.iter_mut().for_each(|ask| ask.periods.clear());
    }
    if clause.take(&[PerHead]) {
        let quantities = earlier.iter_mut().flat_map(|ask| &mut ask.quantities);
        quantities.for_each(|own| own.per_head = !table.is_per_head(&own.metric));
    }
    let is_of_named = earlier.iter().all(|ask| !ask.places.is_empty());
    if is_of_named && subject.base.is_none() && clause.take(&[Than, Versus, Compared]) {
        return Some(earlier.into_iter().map(|ask| compared(ask, subject, table)).collect());
    }
    Some(earlier.into_iter().map(|ask| changed(ask, subject, table)).collect())
}

/// 和乙县比呢 and "how does that compare with 2020?" want both figures.
fn compared(ask: Ask, subject: &Subject, table: &Table) -> Ask {
    let mut both = changed(ask.clone(), subject, table);
    if !subject.places.is_empty() {
        both.places.splice(..0, ask.places.into_iter().filter(|own| !subject.places.contains(own)));
    } else if !subject.periods.is_empty() {
        both.periods.extend(ask.periods.last().or(table.panel.periods.last()));
        both.periods.sort();
        both.periods.dedup();
    }
    both
}

fn changed(mut ask: Ask, subject: &Subject, table: &Table) -> Ask {
    if !subject.quantities.is_empty() {
        let Quantity { share_of, over, .. } = ask.quantities.first().cloned().unwrap_or_default();
        let with_its_whole = |own: &Quantity| {
            let kept = over.clone().filter(|over| *over != own.metric && !own.per_head);
            Quantity { share_of: share_of.clone(), over: own.over.clone().or(kept), ..own.clone() }
        };
        ask.quantities = subject.quantities.iter().map(with_its_whole).collect();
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
        ([year], own @ [first, .., last]) if year.frequency == Frequency::Year && first.in_year() == last.in_year() => {
            ask.periods = parts_of_another_year(own, year.index, table)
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

/// The same months or quarters of `year`. If they were all that the table has of their year, all that it has of this one.
fn parts_of_another_year(own: &[Period], year: i32, table: &Table) -> Vec<Period> {
    let all_of = |year: i32| -> Vec<Period> {
        let within = table.panel.periods.iter().filter(|period| period.in_year() == year);
        within.filter_map(|period| Period::ending(year, own[0].frequency, period.last_month())).collect()
    };
    match all_of(year) {
        all if !all.is_empty() && all_of(own[0].in_year()) == own => all,
        _ => own.iter().map(|period| period.years_before(period.in_year() - year)).collect(),
    }
}

/// Fills in what the clause leaves out.
pub fn inherit(clause: &mut Clause, subject: &mut Subject, earlier: &Ask) {
    // After a sum, "and the growth?" is that of the sum, and after a list that of each.
    let implied = match earlier.shape {
        Shape::Summary(Summary::Sum) if !earlier.over_periods => Some(Total),
        Shape::Each if earlier.places.is_empty() && !earlier.quantities.is_empty() => Some(Each),
        Shape::Order { .. } if earlier.places.is_empty() && clause.has_phrase(&LISTS.respectively) => Some(Each),
        _ => None,
    };
    let has_own_shape = clause.says(&SHAPES) || clause.says(&[Each, Which, HowMany]);
    if let Some(word) = implied.filter(|_| subject.places.is_empty() && !has_own_shape) {
        clause.imply(Sense::Word(word));
    }
    if earlier.of_parents && subject.places.is_empty() && !clause.says(&[EntityNoun, ParentNoun]) {
        clause.imply(Sense::Word(ParentNoun));
    }
    let is_of_the_same_metric = subject.quantities.is_empty();
    if is_of_the_same_metric {
        subject.quantities.clone_from(&earlier.quantities);
    }
    inherit_time(clause, subject, earlier);
    if let Some(bound) = the_last_figure(clause, subject, earlier).filter(|_| is_of_the_same_metric) {
        subject.reference = Some(bound);
        subject.places.extend(earlier.among.clone());
        return;
    }
    let is_of_others =
        clause.says(&[EntityNoun, ParentNoun]) || earlier.places.len() == 1 && needs_several(clause, subject);
    if !is_of_others || earlier.places.is_empty() {
        let places: Vec<Place> = earlier.places.iter().chain(&earlier.among).cloned().collect();
        inherit_places(clause, subject, &places);
    }
}

/// What "which were above that?" compares with, if the last answer was one figure.
fn the_last_figure(clause: &Clause, subject: &Subject, earlier: &Ask) -> Option<Reference> {
    let compares = clause.has(&[Which, HowMany]) && (clause.has(&MARKERS) || clause.has(&[More, Less]));
    let has_its_own = subject.reference.is_some()
        || subject.base.is_some()
        || !subject.places.is_empty()
        || subject.periods != earlier.periods
        || clause.says(&[OverPeriods, Mean, Median, Highest, Lowest, Target, Schedule, Done])
        || clause.items.iter().any(|item| matches!(item.sense, Sense::Number(_) | Sense::Ordinal(_)));
    if !compares || has_its_own || earlier.over_periods || earlier.periods.len() > 1 || !earlier.conditions.is_empty() {
        return None;
    }
    match (&earlier.shape, &earlier.places[..]) {
        (Shape::Summary(summary @ (Summary::Mean | Summary::Median)), []) => Some(Reference::Summary(*summary)),
        (Shape::Each | Shape::Rank { .. }, [only]) if only.is_entity() => Some(Reference::Place(only.clone())),
        _ => None,
    }
}

/// The earlier period and base, unless the clause has its own, or asks for the latest or for a series.
pub fn inherit_time(clause: &Clause, subject: &mut Subject, earlier: &Ask) {
    let needs_more = clause.says(&[Series, OverPeriods]) && earlier.periods.len() == 1;
    if subject.periods.is_empty() && !needs_more && !clause.has_phrase(&LISTS.latest) {
        subject.periods.clone_from(&earlier.periods);
        subject.earlier_base = earlier.measure.has_a_base().then_some(earlier.base);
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

/// For a clause that names no metric and no level. `has_a_direction` is whether its verb says up or down.
pub fn inherit_measure(clause: &Clause, subject: &mut Subject, ask: &mut Ask, before: &Ask, has_a_direction: bool) {
    // "How fast did it grow, and where does that rank?", or "how much did it gain on 2023, and on 2019?"
    let names_only_a_base =
        matches!(subject.base, Some(Base::Period(_))) && !clause.says(&MEASURES) && !clause.says(&[Percent]);
    // A change since one year is no series. "When did it peak?" is then about the level, and "each year?" about each change.
    let is_over_a_span = before.measure.has_a_base() && matches!(before.base, Base::Period(_));
    if is_over_a_span && clause.says(&[OverPeriods, Series]) {
        if ask.measure == Measure::Level && !clause.says(&[OverPeriods]) {
            let is_a_growth = matches!(before.measure, Measure::Growth | Measure::MeanGrowth);
            (ask.measure, ask.prices) = (if is_a_growth { Measure::Growth } else { Measure::Change }, before.prices);
        }
        return;
    }
    let goes_on = ask.measure == Measure::Level || names_only_a_base && before.measure.has_a_base();
    if goes_on && !clause.says(&[PerHead, Share, OfWhole]) {
        (ask.measure, ask.prices) = (before.measure, before.prices);
        ask.ignores_sign = before.ignores_sign && clause.has(&[Highest, Lowest]) && !clause.says(&VERBS);
        subject.base =
            subject.base.or(Some(before.base).filter(|_| before.measure.has_a_base() && subject.span.is_none()));
    }
    // After a growth, "down by how many points?" is about that growth.
    if before.measure == Measure::Growth && has_a_direction && clause.says(&[Points]) && subject.reference.is_none() {
        ask.measure = Measure::GrowthChange;
    }
}
