//! A total, a mean or a median, over places or over periods.

use super::{Subject, comparisons};
use crate::direct::Table;
use crate::direct::ask::{Ask, Measure, Place, Summary};
use crate::direct::items::{Clause, Item};
use crate::direct::words::Word::*;

pub fn read(clause: &mut Clause, subject: &Subject, ask: &mut Ask, is_listed: bool, table: &Table) -> Option<Summary> {
    let has_many_periods = ask.periods.len() > 1 && (subject.span.is_some() || ask.places.len() == 1);
    let kinds = [
        (Median, Summary::Median),
        (Mean, Summary::Mean),
        (Yearly, Summary::Mean),
        (Total, Summary::Sum),
        (Running, Summary::Sum),
    ];
    let Some((word, summary)) = kinds.into_iter().find(|(word, _)| clause.has(&[*word])) else {
        return has_total_in_a_name(clause, ask, table).then_some(Summary::Sum);
    };
    // 各季度收入合计 of one entity adds its quarters up. A parent's may be each quarter's total.
    let sums_the_list = word == Total
        && matches!(&ask.places[..], [only] if only.is_entity())
        && clause.find(&[Total]).is_some_and(|at| clause.before(at).is_some_and(Item::is_metric));
    let is_over_periods =
        has_many_periods && !ask.places.is_empty() && (!is_listed || summary == Summary::Mean || sums_the_list);
    if is_over_periods && (ask.places.len() == 1 || summary != Summary::Sum) {
        ask.over_periods = true;
    } else if matches!(word, Yearly | Running) || ask.places.len() == 1 || has_many_periods && !is_listed {
        // "The total revenue of Ash" is its revenue.
        if word == Total && ask.places.len() == 1 {
            clause.take(&[Total]);
        }
        return None;
    } else if summary == Summary::Sum
        && (!ask.conditions.is_empty() && clause.has(&[Which, HowMany])
            || clause.text.is_ascii()
                && clause
                    .items
                    .iter()
                    .any(|item| item.is(&[Each]) && !clause.text[item.bytes.clone()].eq_ignore_ascii_case("all")))
    {
        return None;
    } else if let Some(parent) = comparisons::is_the_parents_own(clause, ask, table).filter(|_| ask.places.is_empty()) {
        (ask.places, ask.among) = (vec![parent], None);
        clause.take(&[Mean]);
        return None;
    } else if summary == Summary::Sum && ask.places.is_empty() && ask.conditions.is_empty() && !ask.of_parents {
        // A sum's growth is that of the sum. A parent's own row wins, unless the members are named.
        let is_of_members = clause.says(&[EntityNoun]) || table.panel.parents.is_none();
        if !is_of_members || ask.measure != Measure::Level && table.panel.parents.is_none() {
            ask.places = vec![ask.among.take().unwrap_or(if is_of_members { Place::All } else { Place::OwnParent })];
            clause.take(&[Total]);
            return None;
        }
    }
    clause.take(&[word]);
    if summary == Summary::Sum && ask.over_periods {
        clause.take(&[Running, Total]);
    }
    Some(summary)
}

/// "Total population" is a name of one metric, and of several places together it asks for their sum.
fn has_total_in_a_name(clause: &Clause, ask: &Ask, table: &Table) -> bool {
    let says_total = |words: &str| words.to_lowercase().starts_with("total ");
    let [only] = &ask.quantities[..] else { return false };
    let is_of_the_header = table.column(&only.metric).is_none_or(|column| says_total(&column.header));
    (0..clause.items.len()).any(|at| clause.items[at].is_metric() && says_total(clause.words(at)))
        && !is_of_the_header
        && ask.places.len() > 1
        && ask.measure == Measure::Level
        && ask.conditions.is_empty()
        && !clause.says(&[Each, Versus, Which])
        && !clause.text.contains("respectively")
}
