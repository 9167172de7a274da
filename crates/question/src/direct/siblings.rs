//! A metric may go by the part of its name that tells it from the last one: 支出呢 after 财政收入.

use lockgate_core::phrases::{Phrases, tokens};

use super::items::{Clause, Sense};
use super::words::Word;
use super::{Setting, Table};

/// If the clause has unknown words, the metric that they come after: in a list of its own, or in the question before.
pub fn last_metric(clause: &Clause, setting: &Setting) -> Option<String> {
    let at = clause.items.iter().position(|item| item.sense == Sense::Unknown)?;
    let listed = at.checked_sub(2).filter(|_| clause.follows(at, &[Word::And])).map(|at| &clause.items[at].sense);
    match (listed, setting.earlier.first().map(|ask| &ask.quantities[..])) {
        (Some(Sense::Metric(id)), _) => Some(id.clone()),
        (_, Some([only])) => Some(only.metric.clone()),
        _ => None,
    }
}

/// Each such part, with the id of the only metric in the table that it fits.
pub fn short_names(earlier: &str, table: &Table) -> Phrases<String> {
    let own = names_of(earlier, table);
    let mut parts: Vec<(String, &str)> = Vec::new();
    for id in table.panel.metrics().into_iter().filter(|id| *id != earlier) {
        for name in names_of(id, table) {
            parts.extend(own.iter().filter_map(|own| differing_part(&name, own)).map(|part| (part, id)));
        }
    }
    let mut names = Phrases::default();
    for (part, id) in parts.iter().filter(|(part, id)| parts.iter().all(|other| other.0 != *part || other.1 == *id)) {
        names.add(part, id.to_string());
    }
    names
}

fn names_of(id: &str, table: &Table) -> Vec<String> {
    let declared = table.vocabulary.metrics.get(id).into_iter().flat_map(|metric| metric.names()).map(str::to_owned);
    let headers = table.metric_names().into_iter().filter(|(own, _)| *own == id).map(|(_, name)| name);
    declared.chain(headers).collect()
}

/// What `name` has where `other` has something else, if they are the same but for that.
fn differing_part(name: &str, other: &str) -> Option<String> {
    let (own, others) = (tokens(name), tokens(other));
    let start = own.iter().zip(&others).take_while(|(a, b)| a.text == b.text).count();
    let (own, others) = (&own[start..], &others[start..]);
    let end = own.iter().rev().zip(others.iter().rev()).take_while(|(a, b)| a.text == b.text).count();
    let differing = &own[..own.len() - end];
    let part = &name[differing.first()?.span.start..differing.last()?.span.end];
    let shared = name.chars().count() - part.chars().count();
    // One character is too little to go by, on either side.
    (others.len() > end && part.chars().count() > 1 && shared > 1).then(|| part.to_owned())
}
