//! What a follow-up takes over from the question before.

use super::comparisons::MARKERS;
use super::measures::VERBS;
use super::{Setting, Subject, inherit_places};
use crate::direct::ask::{Ask, Base, Measure, Place, Reference, Shape, Summary};
use crate::direct::clauses::{MEASURES, SHAPES};
use crate::direct::items::{Clause, Item, Sense, Span};
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;
use crate::direct::{Table, parent_of};

pub fn is_one(clause: &Clause, subject: &Subject, setting: &Setting) -> bool {
    let opens_with_and = clause.items.first().is_some_and(|first| first.is(&[And]));
    let lacks_a_place = subject.places.is_empty() && !clause.says(&[EntityNoun, ParentNoun, Which]);
    !setting.earlier.is_empty()
        && (subject.quantities.is_empty() || lacks_a_place || opens_with_and || clause.says(&[Also]))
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
    if clause.has(&[Yearly]) {
        over_the_earlier_span(clause, subject, earlier);
    }
    settle_a_race(clause, subject, earlier);
    if let Some(bound) = the_last_figure(clause, subject, earlier).filter(|_| is_of_the_same_metric) {
        subject.reference = Some(bound);
        subject.places.extend(earlier.among.clone());
        return;
    }
    if is_of_the_same_metric && subject.reference.is_none() {
        subject.reference = the_last_pick(clause, subject, earlier);
    }
    let is_of_others =
        clause.says(&[EntityNoun, ParentNoun]) || earlier.places.len() == 1 && needs_several(clause, subject);
    if !is_of_others || earlier.places.is_empty() {
        // 人口占比呢 is a share of the same whole.
        let whole = earlier.quantities.first().and_then(|own| own.share_of.as_ref());
        let whole = whole.filter(|_| !is_of_the_same_metric && clause.has(&[Share]) && earlier.among.is_none());
        let places: Vec<Place> = earlier.places.iter().chain(&earlier.among).chain(whole).cloned().collect();
        // After a sum, 甲县占多少 is a share of that.
        if is_of_the_same_metric && clause.has(&[OfWhole]) && matches!(&subject.places[..], [only] if only.is_entity())
        {
            subject.places.extend(the_last_whole(earlier));
        }
        inherit_places(clause, subject, &places);
    } else if is_of_the_same_metric && clause.has(&[OfWhole]) && subject.places.is_empty() {
        // After a parent's total, 各县分别占多少 is a share of that.
        subject.places.extend(earlier.places.iter().filter(|place| !place.is_entity()).cloned());
    }
}

/// The parent, or all, whose figure the last answer gave.
fn the_last_whole(earlier: &Ask) -> Option<Place> {
    match (&earlier.shape, &earlier.places[..]) {
        _ if !earlier.conditions.is_empty() || earlier.of_parents => None,
        (Shape::Summary(Summary::Sum), []) => Some(earlier.among.clone().unwrap_or(Place::All)),
        (Shape::Each | Shape::Summary(Summary::Sum), [whole]) if !whole.is_entity() => Some(whole.clone()),
        _ => None,
    }
}

/// After a question on one entity, 全市 is its parent.
pub fn settle_own_parent(subject: &mut Subject, earlier: &Ask, table: &Table) {
    let [Place::Entity(code)] = &earlier.places[..] else { return };
    let parent = table.panel.entity(code).and_then(|at| parent_of(&table.panel.entities[at]));
    if let (Some(parent), [own @ Place::OwnParent]) = (parent, &mut subject.places[..]) {
        *own = Place::Parent(parent.to_owned());
    }
}

/// "And a year, on average?" is over the years of the series or the movement before.
fn over_the_earlier_span(clause: &mut Clause, subject: &mut Subject, earlier: &Ask) {
    if subject.periods.len() > 1 && subject.span.is_none() && subject.base.is_none() {
        subject.span = Some(Span { periods: subject.periods.clone(), is_recent: false });
    }
    match earlier.measure {
        _ if clause.says(&VERBS) || clause.says(&[Rate, Growth, Pace]) => {}
        Measure::Growth => clause.imply(Sense::Word(Growth)),
        Measure::Change => clause.imply(Sense::Word(Moved)),
        _ => {}
    }
}

/// After a series, "which grew faster?" is over all of it.
pub fn settle_a_race(clause: &Clause, subject: &mut Subject, earlier: &Ask) {
    let is_a_race = clause.says(&[Which]) && (clause.says(&VERBS) || clause.says(&[Pace]));
    let has_its_own = subject.span.is_some() || subject.base.is_some() || clause.says(&[OverPeriods, Series]);
    if is_a_race && !has_its_own && subject.periods.len() > 1 && subject.periods == earlier.periods {
        subject.span = Some(Span { periods: subject.periods.clone(), is_recent: earlier.measure.has_a_base() });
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

/// After "who was first?", that is whom "how far behind was Ash?" compares with.
fn the_last_pick(clause: &Clause, subject: &Subject, earlier: &Ask) -> Option<Reference> {
    let Shape::Order { from_lowest: false, from, count: Some(1) } = earlier.shape else { return None };
    let is_of_all = earlier.places.is_empty() && earlier.conditions.is_empty() && !earlier.of_parents;
    let names_one = matches!(&subject.places[..], [only] if only.is_entity()) && subject.base.is_none();
    let has_an_ordinal = clause.items.iter().any(Item::is_ordinal);
    let has_its_own = has_an_ordinal || clause.says(&[Mean, Median, Highest, Lowest, NextAbove, Target, Schedule]);
    (is_of_all && names_one && clause.has(&[Gap]) && !has_its_own).then_some(Reference::Nth(from))
}

/// The earlier period and base, unless the clause has its own, or asks for the latest or for a series.
pub fn inherit_time(clause: &Clause, subject: &mut Subject, earlier: &Ask) {
    let needs_more = clause.says(&[Series, OverPeriods]) && earlier.periods.len() == 1;
    // A movement since the earlier period runs to the latest.
    let starts_there =
        matches!((subject.base, &earlier.periods[..]), (Some(Base::Period(base)), [only]) if base == *only);
    if subject.periods.is_empty() && !needs_more && !starts_there && !clause.has_phrase(&LISTS.latest) {
        subject.periods.clone_from(&earlier.periods);
        subject.earlier_base = earlier.measure.has_a_base().then_some(earlier.base);
    }
}

/// "The top five" and "how many are above 50?" cannot be about one place in one period.
fn needs_several(clause: &Clause, subject: &Subject) -> bool {
    let is_over_periods =
        subject.periods.len() > 1 || clause.says(&[OverPeriods, Series, Years, Yearly, Quarters, Months, Running]);
    let is_a_reference =
        clause.says(&[Than, Versus, Compared, More, Less, Gap, Times, Above, Below, Share, OfWhole, RankAsked]);
    // 一共多少 and 那税收一共多少 still ask for that place's.
    let sums = clause.says(&[Total]) && !clause.says(&[Also]) && clause.items.iter().any(Item::is_metric);
    let has_an_ordinal = clause.items.iter().any(Item::is_ordinal);
    let is_of_a_set = sums || has_an_ordinal || clause.says(&[Mean, Median, Highest, Lowest, Counted]);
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
    // After a yearly mean, "which was fastest?" is by that too.
    let is_a_bare_pace = subject.base.is_none() && clause.says(&[Pace, Highest, Lowest, Rank, Sort]);
    let is_of_the_same_years = subject.earlier_base.is_some() && !clause.says(&[Running, Total]);
    if before.measure == Measure::MeanGrowth && ask.measure == Measure::Growth && is_a_bare_pace && is_of_the_same_years
    {
        ask.measure = Measure::MeanGrowth;
    }
    // After a growth, "down by how many points?" is about that growth.
    if before.measure == Measure::Growth && has_a_direction && clause.says(&[Points]) && subject.reference.is_none() {
        ask.measure = Measure::GrowthChange;
    }
    // After "whose growth slowed?", so is "which fell most?".
    let is_a_bare_verb = has_a_direction && subject.base.is_none() && !clause.says(&[Rate, Growth, Grew, Percent]);
    if before.measure == Measure::GrowthChange && is_a_bare_verb && ask.unit.is_none() {
        ask.measure = Measure::GrowthChange;
    }
}
