//! A question about the places of the last answer, such as "what is its population?" or 其中哪个最低.

use lockgate_core::Text;
use lockgate_core::phrases::{self, Phrases};

use super::follow_up::{inherit_time, settle_a_race};
use super::picks::{self, is_one_pick, picks};
use super::{Subject, inherit_places};
use crate::direct::Table;
use crate::direct::ask::{Ask, Measure, Reference};
use crate::direct::clauses::MEASURES;
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;

/// Whether a pronoun stands for what `earlier` picked or listed. One place that was named goes on without a pronoun too.
pub fn refers_back(question: &Clause, earlier: &Ask) -> bool {
    let tokens = phrases::tokens(question.text);
    // The items before each word of a list, and those after.
    let around = |list: &Phrases<()>| -> Vec<(&[Item], &[Item])> {
        let starts = list.find(&tokens).into_iter().map(|found| tokens[found.tokens.start].span.start);
        starts
            .map(|start| question.items.split_at(question.items.partition_point(|item| item.bytes.start < start)))
            .collect()
    };
    let is_a_subject = |item: &Item| item.is_place() || item.is(&[EntityNoun, ParentNoun, Which]);
    // "Which of them" refers back, and "which are largest, and where do they rank" does not.
    let those = around(&LISTS.those).into_iter().any(|(before, _)| {
        !before.iter().skip_while(|item| !is_a_subject(item)).any(|item| item.is(&[And, Comma, Stop]))
    });
    let is_before_a_noun =
        |(_, after): &(&[Item], &[Item])| after.first().is_some_and(|next| next.is(&[EntityNoun, ParentNoun]));
    let that = around(&LISTS.that).into_iter().filter(is_before_a_noun);
    let its = around(&LISTS.its).into_iter().chain(that).any(|(before, _)| !before.iter().any(is_a_subject));
    (those || its) && (picks(earlier) || earlier.places.len() != 1)
}

/// Whether a question that names nobody can only be about them, as "how much did revenue grow?" is after "which is largest?".
pub fn goes_without_saying(question: &Clause, earlier: &Ask) -> bool {
    let has = |passes: fn(&Item) -> bool| question.items.iter().any(passes);
    let says_all = question.says(&[Each]) && !question.says(&[OfWhole]);
    if has(Item::is_place) || says_all || question.says(&[EntityNoun, ParentNoun, Everyone, OverPeriods, Counted]) {
        return false;
    }
    // 增速分别是多少 cannot be about the one that was picked.
    if is_one_pick(earlier) && question.has_phrase(&LISTS.respectively) {
        return false;
    }
    let are_several = if picks(earlier) { !is_one_pick(earlier) } else { earlier.places.len() > 1 };
    if question.says(&[Total, Mean, Median]) {
        return are_several;
    } else if question.says(&[Which, HowMany, Highest, Lowest, Sort, Ascending, Above, Below]) {
        // A bare "and the lowest?" turns the order round, and "the top three" makes a new one.
        let starts_anew =
            question.says(&[Also]) || has(|item| item.count().is_some()) && !question.says(&[Above, Below]);
        return are_several && has(Item::is_metric) && !starts_anew;
    }
    let asks_a_figure = question.says(&MEASURES)
        || question.says(&[Rank]) && are_several
        || has(Item::is_metric) && question.says(&[Asks]) && !question.says(&[Also]);
    // An amount of one metric means nothing for another. A share, or the mean, does.
    let is_an_amount = earlier.measure == Measure::Level
        && earlier.quantities.iter().all(|own| own.over.is_none() && own.share_of.is_none())
        && earlier.conditions.iter().any(|own| matches!(own.bound, Reference::Amount(_)));
    let changes_the_metric = is_an_amount && has(Item::is_metric);
    picks(earlier) && (asks_a_figure || changes_the_metric)
}

/// Fills in what the clause leaves out.
pub fn resolve(clause: &mut Clause, subject: &mut Subject, earlier: &Ask, table: &Table) -> Result<(), Text> {
    if subject.quantities.is_empty() {
        subject.quantities.clone_from(&earlier.quantities);
    }
    inherit_time(clause, subject, earlier);
    settle_a_race(clause, subject, earlier);
    // After "which of them is largest?", "they" are still the several.
    let are_the_several = is_one_pick(earlier) && earlier.places.len() > 1 && clause.has_phrase(&LISTS.those);
    let places = match picks(earlier) && !are_the_several {
        true => picks::places(earlier, table)?,
        false => earlier.places.iter().chain(&earlier.among).cloned().collect(),
    };
    match picks::narrowing(clause, subject, earlier) {
        Some(parent) => subject.places = picks::places_within(parent, earlier, table)?,
        None => inherit_places(clause, subject, &places),
    }
    // "How many of them fell?" counts places, and "how many beds did they add?" does not.
    let counts_them = |first: &&Item| {
        let rest = &clause.text[first.bytes.end..];
        first.is(&[HowMany]) && (rest.starts_with(" of ") || !clause.words(0).is_ascii())
    };
    if let Some(bytes) = clause.items.first().filter(counts_them).map(|first| first.bytes.clone()) {
        clause.items.insert(1, Item::new(Sense::Word(EntityNoun), bytes));
    }
    Ok(())
}
