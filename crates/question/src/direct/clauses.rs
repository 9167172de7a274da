//! Cuts a question that asks several things into one clause for each.

use lockgate_core::phrases::tokens;

use super::items::{Clause, Item, Sense};
use super::words::LISTS;
use super::words::Word::{self, *};

const ASKING: [Word; 5] = [Asks, Which, HowMany, RankAsked, RankSteps];
pub const MEASURES: [Word; 18] = [
    Rate,
    Growth,
    Grew,
    Fell,
    Added,
    Lost,
    Moved,
    Pace,
    Yearly,
    Progress,
    Target,
    Schedule,
    Needed,
    Share,
    OfWhole,
    YearBefore,
    EndOfYearBefore,
    SpanBefore,
];
pub const SHAPES: [Word; 21] = [
    Rank, RankAsked, RankSteps, Sort, Ascending, Highest, Lowest, Best, Worst, Total, Mean, Median, More, Less, Gap,
    Times, Above, Below, AtLeast, AtMost, Series,
];

pub fn split(whole: Clause) -> Vec<Clause> {
    let Clause { text, items, .. } = &whole;
    let mut parts: Vec<Clause> = Vec::new();
    let (mut start, mut is_about_the_answer) = (0, false);
    for at in (0..items.len()).filter(|&at| items[at].is(&[And, Comma, Stop])) {
        let (left, right) = (&items[start..at], &items[at + 1..]);
        let has_a_subject = !parts.is_empty() || left.iter().any(Item::is_metric);
        // "Sales, growth, 2024" is shorthand for one figure.
        let is_shorthand = items[at].is(&[Comma])
            && left.last().is_some_and(Item::is_metric)
            && !has(right, &[And])
            && !right.iter().any(Item::is_metric);
        let is_listed = !items[at].is(&[Stop]) && !is_shorthand && lists_measures(left, right);
        let goes_on = picks(left) && has_a_pronoun(own_words(text, &items[at..])) && asks_for_more(left, right);
        if has_a_subject && !left.is_empty() && (goes_on || is_listed || asks_again(left, &items[at], right)) {
            let mut left = left.to_vec();
            // In "the level and the growth rank where?", both are ranked.
            if is_listed && !goes_on && !has(&left, &SHAPES) && !has(&left, &[Asks]) {
                let sentence = right.iter().take_while(|item| !item.is(&[Comma, Stop]));
                let is_shared =
                    |pair: &(&Item, &Item)| pair.1.is(&SHAPES) && !pair.0.is(&[And]) && !right[0].is(&SHAPES);
                left.extend(sentence.clone().zip(sentence.skip(1)).filter(is_shared).map(|(_, item)| item.clone()));
            }
            parts.push(Clause { text, items: left, is_about_the_answer });
            (start, is_about_the_answer) = (at + 1, goes_on);
        }
    }
    parts.push(Clause { text, items: items[start..].to_vec(), is_about_the_answer });
    parts
}

fn has(items: &[Item], words: &[Word]) -> bool {
    items.iter().any(|item| item.is(words))
}

/// Whether its answer is some of the places.
fn picks(items: &[Item]) -> bool {
    let has_a_bound =
        has(items, &[Above, Below, AtLeast, AtMost, OrMore, OrLess]) && has(items, &[EntityNoun, ParentNoun]);
    let is_of_named = items.iter().any(|item| matches!(&item.sense, Sense::Places(all) if all[0].is_entity()));
    (has(items, &[Which, HowMany, Highest, Lowest]) || has_a_bound)
        && !(has(items, &[Rank, RankSteps]) && (is_of_named || !has(items, &[Highest, Lowest])))
}

/// From a separator to the next one that has other words before it.
fn own_words<'a>(text: &'a str, from_separator: &[Item]) -> &'a str {
    let is_a_separator = |item: &&Item| item.is(&[And, Comma, Stop]);
    let next = from_separator.iter().skip_while(is_a_separator).find(is_a_separator);
    text.get(from_separator[0].bytes.start..next.map_or(text.len(), |next| next.bytes.start)).unwrap_or_default()
}

fn has_a_pronoun(words: &str) -> bool {
    let tokens = tokens(words);
    [&LISTS.those, &LISTS.its].iter().any(|list| !list.find(&tokens).is_empty())
}

/// "And how much was it?" does not.
fn asks_for_more(left: &[Item], right: &[Item]) -> bool {
    let is_new = |item: &&Item| left.iter().all(|own| own.sense != item.sense);
    let next = right.iter().skip_while(|item| item.is(&[And])).take_while(|item| !item.is(&[Comma, Stop]));
    next.filter(is_new).any(|item| item.is_metric() || item.is(&MEASURES) || item.is(&[Highest, Lowest, PerHead]))
}

/// "How much was it, and where did it rank?"
fn asks_again(left: &[Item], separator: &Item, right: &[Item]) -> bool {
    // "Which fell, and by how much?" asks for one list.
    let repeats = |item: &Item| {
        item.is(&[Asks, Each, And, Comma, Stop, Percent, OnBase])
            || matches!(item.sense, Sense::Unit(_))
            || left.iter().any(|own| own.sense == item.sense && own.is(&MEASURES))
    };
    if has(left, &[Which]) && right.iter().all(repeats) {
        return false;
    }
    // "Its rank, and its gap to the first" asks for both. 排名与乙县的差距 has no second "and".
    let is_set_apart = !separator.is(&[And]) || right.first().is_some_and(|first| first.is(&[And]));
    if left.last().is_some_and(|last| last.is(&[Rank])) && is_set_apart && has(right, &[Gap]) {
        return true;
    }
    let is_parted = !separator.is(&[And]) || right.first().is_some_and(|first| first.is(&ASKING));
    let asks = has(right, &ASKING) || has(right, &[Also, Rank]) || has(right, &MEASURES) && has(right, &[Overview]);
    // In "its rank, up how many places?" the first half is only the subject.
    let asks_for_a_rank = has(left, &[Rank]) && !has(right, &[RankSteps, RankAsked, Added, Lost, Fell, Moved, Which]);
    is_parted && (has(left, &ASKING) || asks_for_a_rank) && asks
}

/// "Sales and their growth", "the growth of sales and the staff", or "Ash's sales and Birch's staff".
fn lists_measures(left: &[Item], right: &[Item]) -> bool {
    let (Some(last), Some(next)) = (left.last(), right.first()) else { return false };
    let is_a_measure = |item: &Item| {
        item.is(&[Rate, Growth, Grew, Added, Level, Rank, Progress, Share, Yearly, YearBefore, SpanBefore, OnBase])
    };
    let metric = right.iter().find(|item| item.is_metric());
    if !right.iter().take_while(|item| !item.is(&[And, Comma, Stop])).any(Item::is_metric)
        && (metric.is_none() || is_a_measure(next))
    {
        let opens_a_change = next.is(&[Than]) && right.get(1).is_some_and(|base| base.is_time() || base.is(&MEASURES));
        let opens_a_measure = is_a_measure(next) || opens_a_change || next.is(&[OfWhole, Target, PerHead]);
        let is_one_comparison =
            next.is(&[YearBefore, SpanBefore, Target]) && has(right, &[Compared, Than, Gap, Versus]);
        return opens_a_measure && !is_one_comparison && (last.is_metric() || is_a_measure(last) || last.is(&[Target]));
    }
    // With no metric of its own, it goes on from the part before.
    let from_its_metric = &left[left.iter().position(Item::is_metric).unwrap_or(0)..];
    let has_own_measure = from_its_metric.iter().any(is_a_measure) && !last.is(&[Level]);
    let is_another = left.iter().all(|item| Some(&item.sense) != metric.map(|own| &own.sense));
    let has_own_place = next.is_place() && left.iter().any(Item::is_place) && is_another;
    let is_a_contrast = has(right, &[Gap, Times]) || has(left, &[Gap, Which, HowMany]) || has(right, &[Which, HowMany]);
    (has_own_measure && is_a_measure(last) || has_own_place) && !is_a_contrast
}
