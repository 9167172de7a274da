//! Ranks: a place's own, its change, and the first or last few.

use lockgate_core::spec::Better;
use lockgate_core::{Text, text};

use super::comparisons::MARKERS;
use super::measures::VERBS;
use crate::direct::ask::{Ask, Measure, Shape};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::Word::*;
use crate::direct::{Table, refusals};

/// Whether a verb says that a rank moved, and not a metric. It is then used.
pub fn take_rank_change(clause: &mut Clause) -> bool {
    let Some(rank) = clause.find(&[Rank, RankSteps]) else { return false };
    let metric = clause.items.iter().position(Item::is_metric);
    let is_of_the_rank = |&verb: &usize| match verb > rank {
        _ if clause.has(&[RankSteps]) && !clause.has(&[Rank]) => !clause.items[verb].is(&[Grew]),
        true => {
            !clause.items.get(verb + 1).is_some_and(Item::is_metric)
                || clause.gap(verb - 1, verb).trim().is_empty()
                || clause.has(&[RankSteps])
        }
        false => metric.is_none_or(|metric| verb < metric) && clause.items[verb].is(&[Moved]),
    };
    let verbs: Vec<usize> =
        clause.open(|item| item.is(&VERBS) && !item.is(&[Grew])).into_iter().filter(is_of_the_rank).collect();
    verbs.iter().for_each(|&verb| clause.mark(verb));
    !verbs.is_empty()
}

/// "Which of the two is larger?" asks for the first of them, and "best" depends on the metric.
pub fn settle_words(clause: &mut Clause, ask: &Ask, table: &Table) {
    // "The larger" and 更高 speak of two without naming them.
    let is_of_two_parents =
        ask.of_parents && table.families.len() == 2 && !clause.has(&MARKERS) && ask.conditions.is_empty();
    let is_a_choice = (ask.places.len() > 1
        || is_of_two_parents && !clause.says(&[Compared, Versus, YearBefore, SpanBefore])
        || ask.over_periods && !clause.has(&MARKERS) && !clause.says(&[YearBefore, SpanBefore]))
        && !clause.has(&[Asks, HowMany, Than, Gap])
        && (clause.has(&[Which]) || clause.says(&[And]) && !clause.says(&[Compared]));
    let has_ordinal = clause.items.iter().any(|item| !item.is_used && item.is_ordinal()) && ask.places.is_empty();
    let is_a_movement = clause.has(&[Rate, Growth, Grew, Progress, Target]);
    let better = |own: &crate::direct::ask::Quantity| table.vocabulary.metrics.get(&own.metric)?.better;
    let is_reversed = clause.take(&[Judged])
        && !clause.has(&[Rank, RankSteps])
        && ask.quantities.first().and_then(better) == Some(Better::Lower);
    let better = if is_a_movement { Some(Better::Higher) } else { ask.quantities.first().and_then(better) };
    for item in &mut clause.items {
        let (Sense::Word(word), false) = (&mut item.sense, item.is_used) else { continue };
        *word = match (*word, better) {
            (Added, _) if is_reversed => Lost,
            (Lost, _) if is_reversed => Added,
            (More, _) if is_a_choice || has_ordinal => Highest,
            (Less, _) if is_a_choice || has_ordinal => Lowest,
            (Best, Some(Better::Higher)) | (Worst, Some(Better::Lower)) => Highest,
            (Best, Some(Better::Lower)) | (Worst, Some(Better::Higher)) => Lowest,
            (other, _) => other,
        };
    }
}

/// The first or last few. "The highest and the lowest" are two.
pub fn ends(clause: &mut Clause) -> Result<Vec<Shape>, Text> {
    let ends = clause.open(|item| item.is(&[Highest, Lowest]));
    let ordinals = clause.open(Item::is_ordinal);
    let is_a_count = |&at: &usize| {
        clause.follows(at, &[Counted, Highest, Lowest, Which])
            || clause.precedes(at, &[Highest, Lowest, EntityNoun, ParentNoun, Pace, Years])
    };
    let counts: Vec<usize> = clause.open(|item| item.count().is_some()).into_iter().filter(is_a_count).collect();
    if ends.is_empty() && ordinals.is_empty() {
        return Ok(Vec::new());
    }
    let count = counts.first().and_then(|&at| clause.items[at].count());
    let from =
        ordinals.first().map_or(1, |&at| if let Sense::Ordinal(rank) = clause.items[at].sense { rank } else { 1 });
    let are_counts_alike = counts.iter().all(|&at| clause.items[at].count() == count);
    if ordinals.len() > 1 || !are_counts_alike || !ordinals.is_empty() && count.is_some() {
        return Err(refusals::unfitting(clause, &[ordinals, counts].concat()));
    }
    let is_low = |at: &usize| clause.items[*at].is(&[Lowest]);
    let all: Vec<usize> = ends.iter().chain(&ordinals).copied().collect();
    let (lows, highs): (Vec<usize>, Vec<usize>) = all.iter().partition(|at| is_low(at));
    // "Top" only counts, so "the top three lowest" are the lowest.
    let only_counts = |at: usize| {
        clause.precedes(at, &[Counted]) || clause.words(at).eq_ignore_ascii_case("top") || ordinals.contains(&at)
    };
    let mut count = count.or(Some(1));
    let directions = match (lows.first(), highs.first()) {
        (Some(&low), Some(&high)) if clause.has_between(low, high, &[To]) && counts.is_empty() => {
            count = None;
            vec![low < high]
        }
        (Some(&low), Some(&high)) if clause.has_between(low, high, &[And, Comma]) => vec![low < high, high < low],
        (Some(_), Some(&high)) if !only_counts(high) => return Err(refusals::unfitting(clause, &all)),
        (low, _) => vec![low.is_some() || clause.has(&[Ascending])],
    };
    // "Rank them, the largest first" wants them all.
    if counts.is_empty() && clause.has(&[Sort]) && !clause.has(&[Which])
        || counts.is_empty()
            && !ends.is_empty()
            && !ordinals.is_empty()
            && clause.has(&[Rank])
            && clause.text.is_ascii()
            && from == 1
    {
        count = None;
    }
    all.iter().chain(&counts).for_each(|&at| clause.mark(at));
    clause.take(&[Rank, Sort, Ascending, Which]);
    if !counts.is_empty() {
        clause.take(&[Counted]);
    }
    Ok(directions.into_iter().map(|from_lowest| Shape::Order { from_lowest, from, count }).collect())
}

/// "The growth of the largest" picks by one measure and asks for another, which one request cannot do.
pub fn check_one_measure(clause: &Clause, ask: &Ask) -> Result<(), Text> {
    let position = |passes: &dyn Fn(&Item) -> bool| clause.items.iter().position(passes);
    let picks = position(&|item| {
        item.is(&[Highest, Lowest, Above, Below, AtLeast, AtMost, OrMore, OrLess]) || item.is_ordinal()
    });
    let measure =
        position(&|item| item.is(&VERBS) || item.is(&[Rate, Growth, Pace, Progress, PerHead, Share, OfWhole]));
    let is_picked = matches!(ask.shape, Shape::Order { .. }) || !ask.conditions.is_empty();
    let (Some(picks), Some(measure), Some(metric), true) = (picks, measure, position(&Item::is_metric), is_picked)
    else {
        return Ok(());
    };
    let is_parted = |a: usize, b: usize| clause.has_between(a, b, &[EntityNoun, ParentNoun, OverPeriods]);
    let is_across_a_noun = is_parted(picks, measure) && !is_parted(picks, metric);
    let is_after_it =
        metric < picks && picks < measure && !clause.text.is_ascii() && !clause.items[picks].is(&[Above, Below]);
    if (is_across_a_noun || is_after_it)
        && (ask.measure != Measure::Level || clause.items[measure].is(&[PerHead, Share, OfWhole]))
    {
        return Err(text!(
            "问题按一种口径挑选，又问另一种口径。请先问是哪些，再问它们的数字",
            "the question picks by one measure and asks for another. Ask which they are, and then for their figures"
        ));
    }
    Ok(())
}
