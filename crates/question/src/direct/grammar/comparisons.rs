//! Conditions such as "above 300", and what a figure is held against.

use super::Subject;
use crate::direct::Table;
use crate::direct::ask::{Amount, Ask, Condition, Contrast, Measure, Place, Reference, Summary, Test};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::Word::{self, *};

/// What follows one of these is compared with.
pub const MARKERS: [Word; 5] = [Than, Above, Below, AtLeast, AtMost];
const TESTS: [(Word, Test); 6] = [
    (Above, Test::Above),
    (Below, Test::Below),
    (AtLeast, Test::AtLeast),
    (AtMost, Test::AtMost),
    (More, Test::Above),
    (Less, Test::Below),
];

/// Uses the words that say which way a comparison goes.
pub fn test(clause: &mut Clause) -> Option<Test> {
    let (word, test) = TESTS.into_iter().find(|(word, _)| clause.has(&[*word]))?;
    clause.take(&[word, Than]);
    Some(test)
}

/// Each number that has a word of comparison beside it.
pub fn bounds(clause: &mut Clause) -> Vec<Condition> {
    let amount = |clause: &Clause, at: usize| match clause.items.get(at).map(|item| &item.sense) {
        Some(Sense::Number(amount)) => Some(amount.clone()),
        _ => None,
    };
    let mut conditions = Vec::new();
    for at in clause.open(|item| matches!(item.sense, Sense::Number(_))) {
        let Some(own) = amount(clause, at).filter(|_| !clause.items[at].is_used) else { continue };
        let condition = |test, amount| Condition { test, bound: Reference::Amount(amount) };
        let is_a_range = clause.precedes(at, &[To]) || clause.follows(at, &[Between]) && clause.precedes(at, &[And]);
        let before = TESTS[..4].iter().find(|(word, _)| clause.follows(at, &[*word])).map(|(_, test)| *test);
        let after = [(OrMore, Test::AtLeast), (OrLess, Test::AtMost)]
            .into_iter()
            .find(|(word, _)| clause.precedes(at, &[*word]));
        if let Some(upper) = amount(clause, at + 2).filter(|_| is_a_range) {
            let lower = Amount { unit: own.unit.or(upper.unit.clone()), ..own };
            conditions.extend([condition(Test::AtLeast, lower), condition(Test::AtMost, upper)]);
            clause.mark(at + 2);
        } else if let Some(test) = before.or(after.map(|(_, test)| test)) {
            conditions.push(condition(test, own));
            [before.map(|_| at - 1), after.map(|_| at + 1)].into_iter().flatten().for_each(|word| clause.mark(word));
        } else if let Some(test) = clause.follows(at, &[Than]).then(|| test(clause)).flatten() {
            conditions.push(condition(test, own));
        } else {
            continue;
        }
        clause.mark(at);
    }
    for (word, test) in [(Positive, Test::Above), (Negative, Test::Below)] {
        conditions.extend(clause.take(&[word]).then(|| Condition::against_zero(test)));
    }
    // "Reached how much?" sets no bound.
    for at in clause.open(|item| item.is(&[AtLeast])) {
        if clause.precedes(at, &[Asks, Percent, Highest, Lowest, HowMany])
            || at + 1 == clause.items.len()
            || clause.items[at + 1].is_time()
        {
            clause.mark(at);
        }
    }
    conditions
}

/// A reference that is no place or number: a mean, the first, the one above.
pub fn reference(clause: &mut Clause, subject: &mut Subject, ask: &mut Ask) {
    let marker = clause.find(&MARKERS);
    let is_contrasted = marker.is_some() || ask.places.len() == 1 && clause.has(&[Gap, More, Less, Times]);
    // 差距最小 picks by the gap, and holds nothing against the lowest.
    let picks_by_gap = clause.find(&[Gap]).is_some_and(|at| match clause.text.is_ascii() {
        true => clause.follows(at, &[Highest, Lowest]),
        false => clause.precedes(at, &[Highest, Lowest]),
    });
    if picks_by_gap || subject.reference.is_some() || !is_contrasted || ask.over_periods && marker.is_none() {
        return;
    }
    let is_after =
        |words: &[Word]| clause.open(|item| item.is(words)).iter().any(|at| marker.is_none_or(|marker| *at > marker));
    let ordinal = clause.items.iter().position(|item| !item.is_used && item.is_ordinal());
    let (found, words): (_, &[Word]) = match ordinal.map(|at| &clause.items[at].sense) {
        Some(Sense::Ordinal(1)) if clause.has(&[Lowest]) => (Reference::Last, &[Lowest]),
        Some(&Sense::Ordinal(rank)) if !clause.has(&[Lowest]) => (Reference::Nth(rank), &[Highest]),
        Some(_) => return,
        None if is_after(&[Mean]) => (Reference::Summary(Summary::Mean), &[Mean]),
        None if is_after(&[Median]) => (Reference::Summary(Summary::Median), &[Median]),
        None if clause.has(&[Counted]) => return,
        None if is_after(&[Highest]) => (Reference::Nth(1), &[Highest]),
        None if is_after(&[Lowest]) => (Reference::Last, &[Lowest]),
        None if is_after(&[NextAbove]) => (Reference::NextAbove, &[NextAbove]),
        None => return,
    };
    ordinal.into_iter().for_each(|at| clause.mark(at));
    clause.take(words);
    if !matches!(found, Reference::Summary(_)) {
        clause.take(&[Rank]);
    }
    subject.reference = Some(found);
}

/// "The city's average" of a rate is the city's own rate, and not the mean of its members' rates.
pub fn is_the_parents_own(clause: &Clause, ask: &Ask, table: &Table) -> Option<Place> {
    let parent = ask.among.clone()?;
    let mean = clause.items.iter().position(|item| item.is(&[Mean]))?;
    let place = clause.items.iter().rposition(Item::is_parent)?;
    let is_of_members = clause.has_between(place, mean, &[EntityNoun])
        || clause.precedes(mean, &[EntityNoun])
        || ask.places.is_empty() && !clause.says(&MARKERS) && clause.says(&[EntityNoun]);
    let has_own_rows = table.panel.parents.is_some();
    let is_a_rate = ask.quantities.iter().all(|own| {
        let has_a_formula = table.column(&own.metric).is_some_and(|column| column.formula.is_some());
        own.per_head || own.over.is_some() || has_a_formula || has_own_rows && !table.is_additive(&own.metric)
    });
    let is_a_growth = matches!(ask.measure, Measure::Growth | Measure::MeanGrowth | Measure::Progress);
    ((is_a_rate || is_a_growth) && !is_of_members).then_some(parent)
}

/// How a gap is stated, by the words that are left.
pub fn contrast(clause: &mut Clause) -> Contrast {
    let has_a_difference = test(clause).is_some() | clause.take(&[Gap, Needed, Than]);
    clause.take(&[Points, More, Less]);
    match () {
        () if !has_a_difference && clause.take(&[Times]) => {
            clause.take(&[OfWhole]);
            Contrast::Times
        }
        () if clause.text.is_ascii() && clause.take(&[Times]) => Contrast::Times,
        () if has_a_difference => {
            if clause.take(&[Percent]) {
                Contrast::Percent
            } else {
                Contrast::Difference
            }
        }
        () if clause.take(&[Percent, Share, OfWhole]) => Contrast::Share,
        () => Contrast::Difference,
    }
}
