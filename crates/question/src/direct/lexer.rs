//! From a question's text to typed tokens. The reading that leaves the fewest words unknown wins.

use std::ops::Range;

use lockgate_core::phrases::{self, Phrases, TokenKind};
use unicode_normalization::UnicodeNormalization;

use super::ask::Amount;
use super::items::{Clause, Item, Sense};
use super::table::Table;
use super::words::{LISTS, WORDINGS, Word};
use super::{nouns, numbers};
use crate::Question;

/// What a reading costs. Fewer and longer words are cheaper, and of two equally long the one that comes first here.
#[derive(Clone, Copy)]
pub enum Cost {
    Exact = 100,
    Declared,
    Word,
    Loose,
    Unknown = 10_000,
}

#[derive(Clone)]
pub struct Candidate {
    tokens: Range<usize>,
    senses: Vec<Sense>,
    cost: u32,
}

impl Candidate {
    pub fn new(tokens: Range<usize>, sense: Sense, cost: Cost) -> Candidate {
        Candidate { tokens, senses: vec![sense], cost: cost as u32 }
    }
}

/// In half width and simplified characters, with `top10` and `GDP2023` taken apart.
pub fn normal(question: &str) -> String {
    let mut text = String::new();
    let characters: Vec<char> = question.nfkc().collect();
    let is_word = |run: Option<&[char]>| run.is_some_and(|run| run.iter().all(char::is_ascii_alphabetic));
    for (at, &c) in characters.iter().enumerate() {
        let after_word = c.is_ascii_digit() && is_word(at.checked_sub(3).map(|start| &characters[start..at]));
        let before_word = text.ends_with(|c: char| c.is_ascii_digit()) && is_word(characters.get(at..at + 3));
        text.extend((after_word || before_word).then_some(' '));
        text.push(if phrases::is_han(c) { phrases::simplified(c) } else { c });
    }
    text
}

/// `text` is [`normal`]. Fillers are left out.
pub fn clause<'a>(text: &'a str, table: &Table) -> Clause<'a> {
    clause_with(text, table, &Phrases::default())
}

/// `short_names` are further names for metrics, which give way to any other reading.
pub fn clause_with<'a>(text: &'a str, table: &Table, short_names: &Phrases<String>) -> Clause<'a> {
    let mut clause = Clause { text, items: items(text, table, short_names, true), is_about_the_answer: false };
    join_units(&mut clause);
    clause
}

fn items(text: &str, table: &Table, short_names: &Phrases<String>, expands: bool) -> Vec<Item> {
    let question = Question { text, tokens: phrases::tokens(text) };
    let tokens = &question.tokens;
    let mut candidates = nouns::candidates(tokens, table);
    candidates.extend(numbers::candidates(&question, table));
    let short = short_names.find(tokens).into_iter();
    candidates.extend(short.map(|found| Candidate::new(found.tokens, Sense::Metric(found.tag.clone()), Cost::Loose)));
    candidates.extend(WORDINGS.find(tokens).into_iter().map(|found| Candidate {
        tokens: found.tokens,
        senses: found.tag.iter().copied().map(Sense::Word).collect(),
        cost: Cost::Word as u32,
    }));
    let mut shorthands = Phrases::default();
    for (wording, meaning) in table.vocabulary.wording.shorthands.iter().filter(|_| expands) {
        shorthands.add(wording, meaning);
    }
    candidates.extend(shorthands.find(tokens).into_iter().map(|found| Candidate {
        tokens: found.tokens,
        senses: items(&normal(found.tag), table, short_names, false).into_iter().map(|item| item.sense).collect(),
        cost: Cost::Word as u32,
    }));
    for (at, token) in tokens.iter().enumerate() {
        candidates.push(match token.kind {
            TokenKind::Punctuation => {
                Candidate { tokens: at..at + 1, senses: Vec::new(), cost: Cost::Loose as u32 + 1 }
            }
            _ => Candidate::new(at..at + 1, Sense::Unknown, Cost::Unknown),
        });
    }

    let mut items = Vec::new();
    for Candidate { tokens: own, senses, .. } in cheapest(candidates, tokens.len()) {
        let bytes = tokens[own.start].span.start..tokens[own.end - 1].span.end;
        items.extend(senses.into_iter().map(|sense| Item::new(sense, bytes.clone())));
    }
    let never_split = LISTS.never_split.spans(tokens);
    for at in 0..items.len() {
        let (own, next) = (&items[at], items.get(at + 1));
        let word = &text[own.bytes.clone()];
        let opens_a_name = word.chars().count() == 1
            && word.starts_with(phrases::is_han)
            && !LISTS.before_a_name.contains(word)
            && !own.is(&[Word::EntityNoun, Word::ParentNoun])
            && next.is_some_and(|next| next.is_metric() && next.bytes.start == own.bytes.end);
        let last = tokens.partition_point(|token| token.span.end < own.bytes.end);
        let is_cut_off = never_split.around(last..last + 2).next().is_some();
        if matches!(own.sense, Sense::Word(_)) && (opens_a_name || is_cut_off) {
            items[at].sense = Sense::Unknown;
        }
    }
    items.retain(|item| !item.is(&[Word::Filler]));
    items
}

/// The candidates that cover all the tokens at the least cost.
fn cheapest(mut candidates: Vec<Candidate>, length: usize) -> Vec<Candidate> {
    candidates.retain(|candidate| !candidate.tokens.is_empty());
    candidates.sort_by_key(|candidate| std::cmp::Reverse((candidate.tokens.start, candidate.tokens.end)));
    let mut best: Vec<Option<(u32, Candidate)>> = vec![None; length + 1];
    for candidate in candidates {
        let total = candidate.cost + best[candidate.tokens.end].as_ref().map_or(0, |(rest, _)| *rest);
        match &mut best[candidate.tokens.start] {
            Some((least, known)) if *least == total && known.tokens == candidate.tokens => {
                // One short name may fit an entity and a parent.
                if let ([Sense::Places(all)], [Sense::Places(more)]) = (&mut known.senses[..], &candidate.senses[..]) {
                    let new: Vec<_> = more.iter().filter(|place| !all.contains(place)).cloned().collect();
                    all.extend(new);
                }
            }
            Some((least, _)) if *least <= total => {}
            slot => *slot = Some((total, candidate)),
        }
    }
    let mut at = 0;
    std::iter::from_fn(|| best[at].take().map(|(_, candidate)| candidate).inspect(|own| at = own.tokens.end)).collect()
}

/// Gives each number the unit after it, and the currency sign before it.
fn join_units(clause: &mut Clause) {
    for at in (0..clause.items.len()).rev() {
        let Some(Sense::Number(Amount { value, unit: None })) = clause.items.get(at).map(|item| item.sense.clone())
        else {
            continue;
        };
        let next = clause.items.get(at + 1).and_then(|item| match &item.sense {
            Sense::Unit(unit) => Some(unit.as_str()),
            _ => item.is(&[Word::Percent, Word::Points]).then_some("%"),
        });
        let sign = clause.before(at).and_then(|item| match &item.sense {
            Sense::Unit(unit) if !unit.contains(char::is_alphabetic) => Some(unit.as_str()),
            _ => None,
        });
        let places = at - usize::from(sign.is_some())..at + 1 + usize::from(next.is_some());
        if places.len() > 1 {
            let unit = [next, sign].into_iter().flatten().collect::<Vec<_>>().join(" ");
            clause.merge(places, Sense::Number(Amount { value, unit: Some(unit) }));
        }
    }
}
