//! Which metrics a clause names, and what each is divided by.

use lockgate_core::{Text, text};

use super::Subject;
use super::comparisons::MARKERS;
use crate::direct::ask::{Amount, Place, Quantity, Reference};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::LISTS;
use crate::direct::words::Word::*;
use crate::direct::{Table, refusals};

pub fn read(clause: &mut Clause, subject: &mut Subject, table: &Table) -> Result<(), Text> {
    let mut named = named(clause, table);
    let whole = clause.find(&[OfWhole]).filter(|_| !clause.has(&[Target]));
    let is_listed = |pair: &[(usize, Quantity)]| {
        let is_spaced = !clause.words(pair[0].0).is_ascii() || !clause.words(pair[1].0).is_ascii();
        let is_telegraphic =
            is_spaced && clause.gap(pair[0].0, pair[1].0).starts_with(' ') && pair[0].0 + 1 == pair[1].0;
        clause.has_between(pair[0].0, pair[1].0, &[And, Comma, Versus]) || is_telegraphic
    };
    let has_a_parent = clause.items.iter().any(Item::is_parent);
    let is_compared = named.len() == 2
        && (clause.has(&[Gap, Times]) || clause.open(|item| item.is(&MARKERS)).iter().any(|at| at + 1 == named[1].0));
    let divisor = match whole {
        _ if named.len() < 2 || is_compared => None,
        Some(marker) => {
            let holds_the_other =
                |(at, _): &(usize, Quantity)| LISTS.within.any_starts(&clause.text[clause.items[*at].bytes.end..]);
            named.iter().position(|(at, _)| *at > marker).or(named.iter().position(holds_the_other))
        }
        None if is_a_ratio(clause, &named) => Some(1),
        None => (clause.has(&[Share]) && named.len() == 2 && !(has_a_parent && is_listed(&named))).then_some(1),
    };
    let over = divisor.map(|at| named.remove(at));
    if let Some((at, over)) = &over {
        // A place between the marker and the divisor would make it that place's metric.
        let is_of_another = whole.is_some_and(|marker| {
            marker < *at && named[0].0 < marker && clause.items[marker..*at].iter().any(Item::is_place)
        });
        if over.per_head || is_of_another || named.iter().any(|(_, own)| own.per_head) {
            return Err(refusals::unfitting(clause, &[*at]));
        }
        clause.take(&[Share, OfWhole]);
    } else if is_compared {
        let (at, other) = named.remove(1);
        if other.per_head != named[0].1.per_head {
            return Err(refusals::unfitting(clause, &[at]));
        }
        subject.reference = Some(Reference::Metric(other.metric));
    }
    if let Some(pair) = named.windows(2).find(|pair| !is_listed_apart(clause, pair[0].0, pair[1].0)) {
        return Err(refusals::unfitting(clause, &[pair[0].0, pair[1].0]));
    }
    let over = over.map(|(_, over)| over.metric);
    subject.quantities = named.into_iter().map(|(_, own)| Quantity { over: over.clone(), ..own }).collect();
    Ok(())
}

/// "Debt to GDP".
fn is_a_ratio(clause: &Clause, named: &[(usize, Quantity)]) -> bool {
    let [(first, _), (second, _)] = *named else { return false };
    second == first + 2 && clause.precedes(first, &[To]) && clause.words(first + 1).eq_ignore_ascii_case("to")
}

/// Two metrics with nothing between them may be the name of a third, as "export revenue" is.
fn is_listed_apart(clause: &Clause, a: usize, b: usize) -> bool {
    let is_telegraphic = !clause.text.is_ascii()
        && clause.gap(a, a + 1) == " "
        && clause.items[a + 1..b].iter().all(|item| item.is(&[PerHead]));
    clause.has_between(a, b, &[And, Comma, Versus]) || is_telegraphic
}

/// Each once, with its place.
fn named(clause: &mut Clause, table: &Table) -> Vec<(usize, Quantity)> {
    let mut named: Vec<(usize, Quantity)> = Vec::new();
    for (at, item) in clause.items.iter_mut().enumerate() {
        if let Sense::Metric(id) = &item.sense {
            named.push((at, Quantity { metric: id.clone(), ..Quantity::default() }));
            item.is_used = true;
        }
    }
    let scales = [(PerThousand, 1000), (PerTenThousand, 10_000), (PerHundredThousand, 100_000)];
    let heads = |item: &Item| scales.iter().find(|(word, _)| item.is(&[*word])).map(|(_, heads)| *heads);
    let per_head = clause.open(|item| item.is(&[PerHead]) || heads(item).is_some());
    // "Per head, by the resident population" names the divisor.
    let is_per_head = |own: &Quantity| table.is_per_head(&own.metric);
    if (!per_head.is_empty() || named.iter().any(|(_, own)| is_per_head(own)))
        && named.len() == 2
        && !clause.says(&[And])
    {
        named.retain(|(_, own)| Some(&own.metric) != table.vocabulary.head_count.as_ref());
    }
    for word in per_head {
        let beside = named.iter().position(|(at, _)| at + 1 == word || word + 1 == *at);
        let nearest = || named.iter().rposition(|(at, _)| *at < word).or((!named.is_empty()).then_some(0));
        if let Some(own) = beside.or_else(nearest) {
            named[own].1.heads = heads(&clause.items[word]);
            named[own].1.per_head = !table.is_per_head(&named[own].1.metric) || named[own].1.heads.is_some();
            clause.mark(word);
        }
    }
    let mut distinct: Vec<(usize, Quantity)> = Vec::new();
    for (at, quantity) in named {
        distinct.extend(distinct.iter().all(|(_, known)| *known != quantity).then_some((at, quantity)));
    }
    distinct
}

/// "How many people" names its metric by the unit alone.
fn counted_heads(clause: &Clause, table: &Table) -> Option<String> {
    let id = table.vocabulary.head_count.as_ref()?;
    let (_, base) = table.size_of(table.vocabulary.metrics.get(id)?.measured_in.as_ref()?);
    let is_of_heads = |item: &Item| match &item.sense {
        Sense::Unit(unit) | Sense::Number(Amount { unit: Some(unit), .. }) => table.size_of(unit).1 == base,
        _ => false,
    };
    clause.items.iter().any(is_of_heads).then(|| id.clone())
}

/// Once the clause has all of its subject: "per head" and "share" with no metric beside them.
pub fn finish(clause: &mut Clause, subject: &mut Subject, table: &Table) -> Result<(), Text> {
    if subject.quantities.is_empty() {
        let metric = counted_heads(clause, table).ok_or_else(refusals::no_metric)?;
        subject.quantities.push(Quantity { metric, ..Quantity::default() });
    }
    if clause.take(&[PerHead]) {
        subject.quantities.iter_mut().for_each(|own| own.per_head = !table.is_per_head(&own.metric));
    }
    let Some(marker) = clause.find(&[OfWhole]).or(clause.find(&[Share])) else { return Ok(()) };
    let entities = subject.places.iter().filter(|place| place.is_entity()).count();
    let parent = subject.places.iter().rposition(|place| !place.is_entity());
    let names_all = clause.items[marker..].iter().any(|item| item.is(&[Each, Total, ParentNoun]));
    let has_a_place_after = clause.items[marker..].iter().any(Item::is_place);
    let is_a_rate = |own: &Quantity| {
        table.column(&own.metric).and_then(|column| column.unit.as_ref()).is_some_and(|unit| unit.is_percent())
    };
    let whole = match parent {
        _ if clause.has(&[Target, Progress, Done]) => return Ok(()),
        _ if subject.quantities.iter().all(is_a_rate) && !clause.has(&[OfWhole]) => {
            clause.take(&[Share]);
            return Ok(());
        }
        _ if !names_all && is_of_its_own_whole(clause, subject, table) => {
            clause.take(&[Share]);
            subject.quantities.iter_mut().for_each(|own| own.over = part_of(own, table));
            return Ok(());
        }
        Some(at) if !names_all || has_a_place_after => subject.places.remove(at),
        _ if names_all => Place::All,
        // One entity in percent of another is a comparison.
        _ if entities == 2 && has_a_place_after => return Ok(()),
        _ => return Err(text!("问题没有说出是占什么的比重", "the question does not say what it is a share of")),
    };
    clause.take(&[Share, OfWhole, Total]);
    if whole == Place::All {
        super::places::take_their_number(clause, subject, table);
        clause.take(&[ParentNoun]);
    } else if subject.places.is_empty() && whole != Place::OwnParent {
        // "Each county's share of it" is about its own.
        subject.places.push(whole.clone());
    }
    subject.quantities.iter_mut().for_each(|own| own.share_of = Some(whole.clone()));
    Ok(())
}

fn part_of(quantity: &Quantity, table: &Table) -> Option<String> {
    table.vocabulary.metrics.get(&quantity.metric)?.part_of.clone().filter(|_| !quantity.per_head)
}

/// 三产占比 is of GDP, and 三产在全市的占比 of the city's own. A parent elsewhere in a Chinese clause says only whose share it
/// is, or among whom. English has no such order to go by.
fn is_of_its_own_whole(clause: &Clause, subject: &Subject, table: &Table) -> bool {
    let may_be_the_whole = |at: usize| {
        let is_a_subject = |item: &Item| item.is_metric() || item.is_place() || item.is(&[EntityNoun]);
        let is_after_the_subject = clause.items[..at].iter().any(is_a_subject);
        let is_before_the_share = clause.items[at..].iter().any(|item| item.is(&[Share]));
        clause.text.is_ascii() || is_after_the_subject && is_before_the_share
    };
    // "Ash's share of tax" is of a whole that it does not name.
    let metric_follows = clause.find(&[Share]).is_some_and(|at| clause.items[at..].iter().any(Item::is_metric));
    !clause.has(&[OfWhole])
        && !metric_follows
        && subject.quantities.iter().all(|own| part_of(own, table).is_some())
        && !(0..clause.items.len()).any(|at| clause.items[at].is_parent() && may_be_the_whole(at))
}
