//! A follow-up that asks the last request again, with another metric, place or period.

use lockgate_core::period::{Frequency, Period};

use super::picks::picks;
use super::{JOINTS, Subject};
use crate::direct::Table;
use crate::direct::ask::{Ask, Base, Measure, Place, Quantity, Shape};
use crate::direct::clauses::{MEASURES, SHAPES};
use crate::direct::items::Clause;
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;

/// The earlier requests with another metric, place or period. Nothing, if the clause asks for another measure.
pub fn asks(clause: &mut Clause, subject: &Subject, earlier: &[Ask], table: &Table) -> Option<Vec<Ask>> {
    let is_a_bare_which = clause.items.iter().all(|item| item.is(&JOINTS) || item.is(&[Which]));
    if is_a_bare_which && earlier.iter().all(|ask| ask.shape == Shape::Count) && clause.take(&[Which]) {
        return Some(earlier.iter().map(|ask| Ask { shape: Shape::Each, ..ask.clone() }).collect());
    }
    if let Some(asks) = by_member(clause, earlier) {
        return Some(asks);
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
    if subject.periods.iter().any(|own| matches!(own.frequency, Frequency::Month | Frequency::Quarter)) {
        clause.take(&[Single]);
    }
    let is_of_named = earlier.iter().all(|ask| !ask.places.is_empty());
    let names_only_a_time = subject.places.is_empty() && subject.periods.len() == 1;
    if (is_of_named || names_only_a_time) && subject.base.is_none() && clause.take(&[Than, Versus, Compared]) {
        return Some(earlier.into_iter().map(|ask| compared(ask, subject, table)).collect());
    }
    Some(earlier.into_iter().map(|ask| changed(ask, subject, table)).collect())
}

/// 分县看呢 asks of each member all that was asked of their parent.
fn by_member(clause: &Clause, earlier: &[Ask]) -> Option<Vec<Ask>> {
    let of_members = |ask: &Ask| match (&ask.shape, &ask.places[..]) {
        (Shape::Each, [parent]) if !parent.is_entity() && !ask.quantities.is_empty() => Some(Ask {
            places: Vec::new(),
            among: Some(parent.clone()).filter(|own| *own != Place::All),
            ..ask.clone()
        }),
        _ => None,
    };
    let is_bare =
        clause.says(&[EntityNoun]) && clause.items.iter().all(|item| item.is(&JOINTS) && !item.is(&[HowMany]));
    earlier.iter().map(of_members).collect::<Option<_>>().filter(|_| is_bare)
}

/// 和乙县比呢 and "how does that compare with 2020?" want both figures.
fn compared(ask: Ask, subject: &Subject, table: &Table) -> Ask {
    let mut both = changed(ask.clone(), subject, table);
    // After "which grew fastest?", that year is what it grew from.
    if let ([base], true) = (&both.periods[..], picks(&ask) && ask.measure.has_a_base() && subject.places.is_empty()) {
        return Ask { base: Base::Period(*base), periods: ask.periods, ..both };
    } else if !subject.places.is_empty() {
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
    // A running total has no growth on the month, so 比上月呢 compares two growths.
    let is_running =
        ask.periods.last().or(table.panel.periods.last()).is_some_and(|own| own.frequency == Frequency::YearToDate);
    if subject.base == Some(Base::SpanBefore) && ask.measure == Measure::Growth && is_running {
        ask.measure = Measure::GrowthChange;
    }
    match (&subject.periods[..], &ask.periods[..]) {
        ([], _) => {}
        ([first, .., last], [] | [_])
            if let Some(span) = subject.span.as_ref().filter(|_| is_of_the_whole_span(&ask)) =>
        {
            (ask.base, ask.periods) = (Base::Period(if span.is_recent { first.plus(-1) } else { *first }), vec![*last]);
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

/// Whether a range of years is one movement, and no series.
fn is_of_the_whole_span(ask: &Ask) -> bool {
    let compares_places = picks(ask) || matches!(ask.shape, Shape::Order { .. } | Shape::Rank { .. });
    matches!(ask.base, Base::Period(_)) || ask.measure.has_a_base() && compares_places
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
