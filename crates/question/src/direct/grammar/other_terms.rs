//! A follow-up that asks for the last figures in other terms: "in percent?", "and in dollars?" or 400亿呢.

use super::JOINTS;
use crate::direct::ask::{Amount, Ask, Condition, Measure, Reference, Shape};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::Word::*;

/// Nothing, if the clause says more than that.
pub fn asks(clause: &mut Clause, earlier: &[Ask]) -> Option<Vec<Ask>> {
    let says_more = |item: &&Item| !item.is(&JOINTS) || item.is(&[HowMany, Each, EntityNoun]);
    let [term] = clause.items.iter().filter(says_more).collect::<Vec<_>>()[..] else { return None };
    let is_of_years = |ask: &Ask| ask.over_periods && matches!(ask.shape, Shape::Order { .. });
    let asks = earlier.iter().map(|ask| match &term.sense {
        _ if ask.quantities.is_empty() => None,
        Sense::Word(Percent) => in_percent(ask),
        Sense::Unit(unit) => in_a_unit(ask, unit),
        Sense::Number(amount) => with_a_bound(ask, amount),
        Sense::Word(end @ (Highest | Lowest)) if is_of_years(ask) && ask.measure == Measure::Level => {
            Some(Ask { shape: Shape::Order { from_lowest: *end == Lowest, from: 1, count: Some(1) }, ..ask.clone() })
        }
        _ => None,
    });
    let asks = asks.collect::<Option<_>>()?;
    (0..clause.items.len()).for_each(|at| clause.mark(at));
    Some(asks)
}

/// A bound in one unit means nothing in another.
fn has_no_sized_bound(ask: &Ask) -> bool {
    ask.conditions.iter().all(|Condition { bound, .. }| matches!(bound, Reference::Amount(own) if own.value == 0.0))
}

/// The number takes the place of the one bound, with its sign, and with its unit if it has none.
fn with_a_bound(ask: &Ask, amount: &Amount) -> Option<Ask> {
    let [Condition { test, bound: Reference::Amount(old) }] = &ask.conditions[..] else { return None };
    let value = if old.value < 0.0 { -amount.value.abs() } else { amount.value };
    let bound = Reference::Amount(Amount { value, unit: amount.unit.clone().or(old.unit.clone()) });
    (old.value != 0.0).then(|| Ask { conditions: vec![Condition { test: *test, bound }], ..ask.clone() })
}

fn in_percent(ask: &Ask) -> Option<Ask> {
    let measure = match ask.measure {
        Measure::Change => Measure::Growth,
        Measure::MeanChange => Measure::MeanGrowth,
        _ => return None,
    };
    has_no_sized_bound(ask).then(|| Ask { measure, unit: None, ..ask.clone() })
}

fn in_a_unit(ask: &Ask, unit: &str) -> Option<Ask> {
    let measure = match ask.measure {
        Measure::Growth if has_no_sized_bound(ask) => Measure::Change,
        Measure::MeanGrowth if has_no_sized_bound(ask) => Measure::MeanChange,
        same @ (Measure::Level | Measure::Change | Measure::MeanChange) => same,
        _ => return None,
    };
    Some(Ask { measure, unit: Some(unit.to_owned()), ..ask.clone() })
}
