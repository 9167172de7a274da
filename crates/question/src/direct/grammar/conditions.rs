//! Which figures count, and what a verb's direction means for that and for an order.

use lockgate_core::{Text, text};

use crate::direct::ask::{Ask, Condition, Measure, Reference, Shape, Test};
use crate::direct::items::Clause;
use crate::direct::refusals;
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;

/// "Which fell?" and "how many are above 300?".
pub fn meeting(clause: &mut Clause, ask: &mut Ask, direction: &mut Option<Test>) -> Shape {
    let nouns: Vec<usize> =
        (0..clause.items.len()).filter(|&at| clause.items[at].is(&[EntityNoun, ParentNoun])).collect();
    // 多少县 and 县有多少, but not 各县有多少.
    let is_counted = |&at: &usize| {
        clause.follows(at, &[Asks]) || clause.precedes(at, &[Asks, Level]) && !clause.follows(at, &[Each])
    };
    let asks_how_many = clause.has(&[HowMany]) || !clause.text.is_ascii() && nouns.iter().any(is_counted);
    let may_list_all =
        clause.says(&[Each]) && ask.conditions.is_empty() && !nouns.iter().any(|&at| clause.follows(at, &[HowMany]));
    let counts = asks_how_many
        && !clause.has(&[Which])
        && !may_list_all
        && (ask.places.len() != 1 || ask.over_periods)
        && (ask.unit.is_none() || !ask.conditions.is_empty());
    let counts = counts && (ask.places.is_empty() || ask.over_periods || !nouns.is_empty());
    let picks =
        counts || clause.has(&[Which]) || ask.places.is_empty() && !nouns.is_empty() && !clause.says(&[Each, Asks]);
    if let Some(test) = direction.filter(|_| picks && ask.conditions.is_empty()) {
        ask.conditions.push(Condition::against_zero(test));
        *direction = None;
        // Which way it went is the same, and a percentage says more.
        if ask.measure == Measure::Change && ask.unit.is_none() {
            ask.measure = Measure::Growth;
        }
    }
    if ask.conditions.is_empty() {
        return Shape::Each;
    }
    clause.take(&[Which]);
    if counts { Shape::Count } else { Shape::Each }
}

/// "Fell most" is the lowest growth, and "fell by more than 5%" is below −5%.
pub fn settle_direction(clause: &Clause, ask: &mut Ask, direction: Option<Test>) -> Result<(), Text> {
    let unclear = || {
        let verbs: Vec<usize> =
            (0..clause.items.len()).filter(|&at| clause.items[at].is(&[Fell, Lost, Less, Highest, Lowest])).collect();
        Err(refusals::unfitting(clause, &verbs))
    };
    if matches!(ask.shape, Shape::Order { .. }) && !ask.conditions.is_empty() {
        return unclear();
    } else if direction.is_none() && clause.says(&[Moved]) && ask.measure.has_a_base() {
        settle_size(clause, ask);
        return Ok(());
    } else if direction != Some(Test::Below) {
        return Ok(());
    }
    for condition in &mut ask.conditions {
        match (&mut condition.bound, condition.test) {
            (Reference::Amount(amount), Test::Above | Test::AtLeast) if amount.value > 0.0 => {
                amount.value = -amount.value;
                condition.test = if condition.test == Test::Above { Test::Below } else { Test::AtMost };
            }
            _ => return unclear(),
        }
    }
    match &mut ask.shape {
        Shape::Order { from_lowest: from_lowest @ false, .. } => {
            *from_lowest = true;
            ask.conditions.push(Condition::against_zero(Test::Below));
            Ok(())
        }
        Shape::Order { .. } | Shape::Rank { .. } | Shape::Gap { .. } => unclear(),
        _ => {
            ask.presumes_a_fall = ask.conditions.is_empty();
            Ok(())
        }
    }
}

/// "Changed least" is nearest to no change, and not the steepest fall.
fn settle_size(clause: &Clause, ask: &mut Ask) {
    let has_a_size = |own: &Condition| matches!(&own.bound, Reference::Amount(amount) if amount.value > 0.0);
    let is_a_superlative = clause.says(&[Highest, Lowest]) && !clause.says(&[Counted]);
    ask.ignores_sign = matches!(ask.shape, Shape::Order { .. }) && is_a_superlative
        || !ask.conditions.is_empty() && ask.conditions.iter().all(has_a_size);
}

/// They all hold of one figure, so two can only be the ends of a range.
pub fn check(clause: &Clause, ask: &Ask) -> Result<(), Text> {
    let lower = ask.conditions.iter().filter(|own| matches!(own.test, Test::Above | Test::AtLeast)).count();
    let says_or = (0..clause.items.len()).any(|at| LISTS.either.has(&clause.words(at).to_lowercase()));
    if ask.conditions.len() > 1 && says_or {
        return Err(text!("“或”连接的条件请分开问", "conditions that are joined by “or” are asked one at a time"));
    } else if lower > 1 || ask.conditions.len() - lower > 1 || !ask.conditions.is_empty() && ask.quantities.len() > 1 {
        return Err(text!(
            "一次只能按一个数字筛选。请分开问",
            "places are picked by one figure at a time. Ask for each separately"
        ));
    }
    Ok(())
}
