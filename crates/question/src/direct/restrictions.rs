//! Words that would narrow what a report is about, and that nothing can honour.

use lockgate_core::Text;
use lockgate_core::phrases::{self, Phrases, TokenKind};

use super::items::{Clause, Item, Sense};
use super::words::Word::*;
use super::{LONGEST_QUESTION, Place, Table, lexer, refusals};

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// An exclusion, or an unknown word before a metric or before "shops".
    Restrictions,
    /// Also one before a topic such as "economy".
    Topics,
    EveryWord,
}

/// `known` are phrases that the grammar lacks and the report has a use for.
pub fn unexplained(
    question: &str,
    table: &Table,
    known: [&Phrases<()>; 2],
    strictness: Strictness,
    has_own_entity: bool,
) -> Option<Text> {
    let text = lexer::normal(&question.chars().take(LONGEST_QUESTION).collect::<String>());
    let tokens = phrases::tokens(&text);
    let known = known.map(|phrases| phrases.spans(&tokens));
    let is_known = |item: &Item| {
        let at = tokens.partition_point(|token| token.span.start < item.bytes.start);
        // One Chinese character explains nothing.
        known
            .iter()
            .flat_map(|spans| spans.around(at..at + 1))
            .any(|phrase| phrase.len() > 1 || tokens[at].kind != TokenKind::Han)
    };
    let mut clause = lexer::clause(&text, table);
    // A name that the data lacks has stopped the run already, unless an input has taken its place.
    if let Some(name) = refusals::unknown_name(&clause, table).filter(|_| has_own_entity) {
        clause.items.retain(|item| !name.contains(&item.bytes.start));
    }
    let mut counts = vec![false; clause.items.len() + 1];
    for (at, item) in clause.items.iter().enumerate().rev() {
        let is_open =
            |item: &Item| item.is_metric() || item.is_place() || item.sense == Sense::Unknown && !is_known(item);
        counts[at] = match item.sense {
            Sense::Word(Excluding) if clause.words(at).contains(char::is_alphabetic) => {
                clause.items.get(at + 1).is_some_and(is_open)
            }
            Sense::Unknown if !is_known(item) => {
                strictness == Strictness::EveryWord || narrows(&clause, at, counts[at + 1], strictness)
            }
            _ => false,
        };
    }
    // What is excluded is named with its exclusion.
    for at in 1..clause.items.len() {
        counts[at] |= counts[at - 1] && clause.items[at].sense == Sense::Unknown && !is_known(&clause.items[at]);
    }
    for (item, _) in clause
        .items
        .iter_mut()
        .zip(&counts)
        .filter(|(item, counts)| !**counts && (item.sense == Sense::Unknown || item.is(&[Excluding])))
    {
        item.sense = Sense::Word(Filler);
    }
    counts.contains(&true).then(|| refusals::unknown_words(&clause, table))
}

/// Whether an unknown word stands right before something that it would narrow, or before another that does.
fn narrows(clause: &Clause, at: usize, next_does: bool, strictness: Strictness) -> bool {
    let Some(next) = clause.items.get(at + 1) else { return false };
    let noun = clause.items.get(at + 1 + usize::from(next.is(&[Each]) && !clause.text.is_ascii()));
    let is_narrowed = next.is_metric()
        || noun.is_some_and(|noun| noun.is(&[EntityNoun]))
        || strictness == Strictness::Topics && next.is(&[Topic]);
    let is_of_one_word = next_does && next.sense == Sense::Unknown && !clause.text.is_ascii();
    clause.gap(at, at + 1).trim().is_empty() && (is_narrowed || is_of_one_word)
}

/// The parents that a question names. One that stands beside a name only says where that lies, and is left out.
pub fn parents_named(question: &str, table: &Table) -> Vec<String> {
    let text = lexer::normal(&question.chars().take(LONGEST_QUESTION).collect::<String>());
    let items = lexer::clause(&text, table).items;
    let is_an_entity = |item: &Item| item.is_place() && !item.is_parent();
    let parent = |(at, item): (usize, &Item)| {
        let Sense::Places(places) = &item.sense else { return None };
        let [Place::Parent(name)] = &places[..] else { return None };
        let before = items[..at].iter().rfind(|other| !other.is(&[Comma]));
        let locates = if text.is_ascii() { before } else { items.get(at + 1) }.is_some_and(is_an_entity);
        (!locates).then(|| name.clone())
    };
    items.iter().enumerate().filter_map(parent).collect()
}
