//! What is asked of a clause's subject: its figures, a rank, the first few, a count, a total or a gap.

use lockgate_core::{Text, text};

use super::{Subject, comparisons, conditions, follow_up, measures, orders, places, summaries, times};
use crate::direct::ask::{Ask, Base, Condition, Contrast, Measure, Place, Reference, Shape, Summary};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;
use crate::direct::{Table, refusals};

/// `before` is the request of the clause or question before this one.
pub fn asks(clause: &mut Clause, mut subject: Subject, before: Option<&Ask>, table: &Table) -> Result<Vec<Ask>, Text> {
    let is_listed = times::list(clause, &mut subject, table);
    times::from_the_start_of_the_period(clause, &mut subject, table)?;
    let mut ask =
        Ask { quantities: subject.quantities.clone(), over_periods: clause.take(&[OverPeriods]), ..Ask::default() };
    ask.conditions = comparisons::bounds(clause);
    ask.unit = unit(clause);
    places::take_their_number(clause, &subject, table);
    places::assign(clause, &subject, &mut ask, table)?;
    orders::settle_words(clause, &ask, table);
    comparisons::reference(clause, &mut subject, &mut ask);

    let is_a_rate = clause.has(&[Rate]) && !clause.has(&[Running, Total]);
    let is_by_year = subject.base == Some(Base::YearBefore) || LISTS.by_year.any_in(&clause.text.to_lowercase());
    let names_a_measure = clause.has(&[Level]) || clause.items.iter().any(|item| item.is_metric());
    let has_moved = orders::take_rank_change(clause);
    let mut direction = measures::read(clause, &mut subject, &mut ask);
    if let Some(before) = before.filter(|_| !names_a_measure) {
        follow_up::inherit_measure(clause, &mut subject, &mut ask, before, direction.is_some());
    }
    let earlier_base = subject.earlier_base.filter(|_| ask.measure.has_a_base());
    (ask.periods, ask.base) = (subject.periods.clone(), subject.base.or(earlier_base).unwrap_or_default());

    let mut shapes = vec![Shape::Each];
    if let Some(shape) = against_a_reference(clause, &mut subject, &mut ask, table)? {
        shapes = vec![shape];
    } else if let Some(shape) = own_rank(clause, &subject, &ask, has_moved) {
        shapes = vec![shape];
    } else if let ends @ [_, ..] = &orders::ends(clause)?[..] {
        shapes = ends.to_vec();
        ask.over_periods |= ask.places.len() == 1 && ask.periods.len() > 1 && !ask.measure.has_a_base();
    } else if clause.has(&[Rank, Sort, Ascending]) {
        shapes = vec![Shape::Order { from_lowest: clause.has(&[Ascending]), from: 1, count: None }];
        clause.take(&[Rank, Sort, Ascending]);
    } else if let Some(summary) = summaries::read(clause, &subject, &mut ask, is_listed, table) {
        shapes = vec![Shape::Summary(summary)];
    }
    if shapes == [Shape::Each] {
        shapes = vec![conditions::meeting(clause, &mut ask, &mut direction)];
    }
    // "The highest total revenue" sums nothing, and "the top five in total" would.
    let is_of_the_metric = clause.text.is_ascii()
        && clause.find(&[Total]).is_some_and(|at| clause.items.get(at + 1).is_some_and(Item::is_metric));
    let could_be_summed = matches!(shapes[0], Shape::Order { count, .. } if count != Some(1)) || ask.places.len() > 1;
    if (subject.span.is_none() || ask.measure.has_a_base()) && (is_of_the_metric || !could_be_summed) {
        clause.take(&[Total]);
    }
    if subject.base.is_some() && !ask.measure.has_a_base() && shapes != [Shape::RankChange] {
        return Err(text!(
            "看不出是问那一期的数字，还是与它比较。请写出具体时期，或写“增长”“增加”",
            "it is not clear whether that period is asked for or compared with. Name the period, or write “growth” or “change”"
        ));
    }
    conditions::check(clause, &ask)?;
    if ask.measure == Measure::Level && clause.take(&[Percent]) {
        ask.unit = Some("%".into());
    }
    if has_moved && shapes != [Shape::RankChange] {
        return Err(text!(
            "位次的变化只能按指名的地方计算。请说出是哪一个",
            "a change of rank is computed for named places. Name one"
        ));
    }
    let finished = |shape| {
        let mut ask = Ask { shape, ..ask.clone() };
        conditions::settle_direction(clause, &mut ask, direction)?;
        times::settle_ends(&mut ask, &subject, times::Wording { is_listed, is_a_rate, is_by_year })?;
        orders::check_one_measure(clause, &ask)?;
        check_whom(clause, &ask, table).map(|()| ask)
    };
    shapes.into_iter().map(finished).collect()
}

fn unit(clause: &mut Clause) -> Option<String> {
    let at = clause.open(|item| matches!(item.sense, Sense::Unit(_)));
    at.iter().for_each(|&at| clause.mark(at));
    let Sense::Unit(unit) = &clause.items[*at.last()?].sense else { return None };
    Some(unit.clone())
}

/// A gap, if the question says whose. Otherwise the reference is a condition, and the shape is still open.
fn against_a_reference(
    clause: &mut Clause,
    subject: &mut Subject,
    ask: &mut Ask,
    table: &Table,
) -> Result<Option<Shape>, Text> {
    let has_a_difference =
        clause.has(&[Gap, More, Less, Times, Share, OfWhole]) || clause.has(&[Percent]) && !clause.says(&[And]);
    if subject.reference.is_none() && ask.places.len() == 2 && has_a_difference {
        // "What percent of Birch's is Ash's?" names the whole first.
        let is_whole_first =
            clause.find(&[OfWhole]).is_some_and(|at| !clause.items[..at].iter().any(|item| item.is_place()));
        subject.reference = Some(Reference::Place(ask.places.remove(usize::from(!is_whole_first))));
    }
    if let ([_], [only], None, false) = (&ask.places[..], &ask.conditions[..], &subject.reference, ask.over_periods)
        && !clause.says(&[Fell, Lost])
    {
        let to = only.bound.clone();
        ask.conditions.clear();
        return Ok(Some(Shape::Gap { to, by: Contrast::Difference }));
    }
    let Some(mut to) = subject.reference.take() else { return Ok(None) };
    if to == Reference::Summary(Summary::Mean)
        && let Some(parent) = comparisons::is_the_parents_own(clause, ask, table)
    {
        to = Reference::Place(parent);
    }
    if matches!(to, Reference::Place(Place::OwnParent | Place::Parent(_))) {
        clause.take(&[Total]);
    }
    let asks_which = clause.has(&[Which])
        || clause.says(&[EntityNoun]) && ask.places.is_empty() && !clause.says(&[Each])
        || ask.over_periods;
    let asks_a_gap = clause.has(&[Gap]) || !asks_which || clause.has(&[Highest, Lowest]);
    if asks_a_gap {
        return Ok(Some(Shape::Gap { to, by: comparisons::contrast(clause) }));
    }
    let test = comparisons::test(clause).ok_or_else(|| refusals::unfitting(clause, &[0]))?;
    ask.conditions.push(Condition { test, bound: to });
    Ok(None)
}

fn own_rank(clause: &mut Clause, subject: &Subject, ask: &Ask, has_moved: bool) -> Option<Shape> {
    let is_a_command = clause.items.first().is_some_and(|first| first.is(&[Rank])) && ask.places.len() > 1;
    let sorts = clause.has(&[Sort, Ascending]) && !clause.has(&[RankAsked]) || is_a_command;
    let is_for_each = ask.places.is_empty() && has_moved && clause.says(&[Each]);
    let picks = ask.places.len() > 1 && clause.has(&[Which]) && clause.has(&[Highest, Lowest]);
    if ask.places.is_empty() && !is_for_each
        || ask.over_periods
        || sorts
        || picks
        || !clause.take(&[Rank, RankAsked, RankSteps])
    {
        return None;
    }
    clause.take(&[Which, Sort]);
    if has_moved || subject.base.is_some() && ask.measure == Measure::Level {
        clause.take(&[More, Less]);
        return Some(Shape::RankChange);
    }
    Some(Shape::Rank { from_lowest: clause.take(&[Lowest, Ascending]) })
}

fn check_whom(clause: &Clause, ask: &Ask, table: &Table) -> Result<(), Text> {
    let is_about_all =
        ask.of_parents || ask.among.is_some() || clause.says(&[EntityNoun, Each]) || !ask.conditions.is_empty();
    let needs_one = ask.over_periods || matches!(ask.shape, Shape::Each | Shape::Gap { .. }) && !is_about_all;
    // To name a place would not help if the table lacks the metric, which the answer then says.
    let is_there =
        ask.quantities.iter().all(|asked| table.panel.level_or_growth(&asked.metric, table.vocabulary).is_ok());
    if needs_one && is_there && ask.places.is_empty() && table.panel.entities.len() > 1 {
        return Err(text!(
            "问题没有说出是哪个{0}。请写出名称，或写“各{0}”",
            "the question does not say which {0}. Name one, or write “each {0}”",
            table.noun()
        ));
    } else if matches!(ask.shape, Shape::Order { .. }) && ask.places.len() == 1 && !ask.over_periods {
        return Err(text!(
            "只有一个地方，无从比较。请问它“排第几”，或问“哪一年”",
            "one place alone has no order. Ask for its rank, or “which year”"
        ));
    }
    Ok(())
}
