//! Typed tokens, and a clause of them. A rule marks what it uses, so that what no rule used can be named.

use std::ops::Range;

use lockgate_core::period::{Part, Period};
use lockgate_core::phrases::{Phrases, tokens};

use super::ask::{Amount, Place};
use super::words::Word;

#[derive(Clone, Debug, PartialEq)]
pub enum Sense {
    Word(Word),
    /// Its id, whether or not the data has it.
    Metric(String),
    /// Every place that the words fit.
    Places(Vec<Place>),
    Period(Period),
    /// A month, a quarter or the like, before it has its year.
    Part(Part),
    Span(Span),
    Number(Amount),
    Ordinal(usize),
    Unit(String),
    Unknown,
}

/// Periods that follow each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub periods: Vec<Period>,
    /// "The last five years", and those of a plan, grew from the year before the first of them.
    pub is_recent: bool,
}

#[derive(Clone, Debug)]
pub struct Item {
    pub sense: Sense,
    /// Its bytes in the question.
    pub bytes: Range<usize>,
    pub is_used: bool,
}

impl Item {
    pub fn new(sense: Sense, bytes: Range<usize>) -> Item {
        Item { sense, bytes, is_used: false }
    }

    pub fn is(&self, words: &[Word]) -> bool {
        matches!(&self.sense, Sense::Word(word) if words.contains(word))
    }

    pub fn is_metric(&self) -> bool {
        matches!(self.sense, Sense::Metric(_))
    }

    pub fn is_place(&self) -> bool {
        matches!(self.sense, Sense::Places(_))
    }

    pub fn is_parent(&self) -> bool {
        matches!(&self.sense, Sense::Places(all) if !all[0].is_entity())
    }

    pub fn is_ordinal(&self) -> bool {
        matches!(self.sense, Sense::Ordinal(_))
    }

    pub fn is_time(&self) -> bool {
        matches!(self.sense, Sense::Period(_) | Sense::Span(_))
    }

    /// A whole number with no unit.
    pub fn count(&self) -> Option<usize> {
        let Sense::Number(Amount { value, unit: None }) = self.sense else { return None };
        (value.fract() == 0.0 && (1.0..1e6).contains(&value)).then_some(value as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Clause<'a> {
    pub text: &'a str,
    pub items: Vec<Item>,
    /// It asks about the places that the clause before it picks, as "and their exports" does.
    pub is_about_the_answer: bool,
}

impl Clause<'_> {
    /// The places of the unused items that pass.
    pub fn open(&self, passes: impl Fn(&Item) -> bool) -> Vec<usize> {
        (0..self.items.len()).filter(|&at| !self.items[at].is_used && passes(&self.items[at])).collect()
    }

    /// The first unused word of these kinds.
    pub fn find(&self, words: &[Word]) -> Option<usize> {
        self.items.iter().position(|item| !item.is_used && item.is(words))
    }

    pub fn has(&self, words: &[Word]) -> bool {
        self.find(words).is_some()
    }

    /// Whether it has such a word, used or not.
    pub fn says(&self, words: &[Word]) -> bool {
        self.items.iter().any(|item| item.is(words))
    }

    /// Whether the question has one of these phrases, fillers included.
    pub fn has_phrase(&self, list: &Phrases<()>) -> bool {
        !list.find(&tokens(self.text)).is_empty()
    }

    /// Adds a word that the question implies.
    pub fn imply(&mut self, sense: Sense) {
        self.items.push(Item::new(sense, self.text.len()..self.text.len()));
    }

    /// Uses every word of these kinds, and says whether there was one.
    pub fn take(&mut self, words: &[Word]) -> bool {
        let found = self.open(|item| item.is(words));
        found.iter().for_each(|&at| self.mark(at));
        !found.is_empty()
    }

    pub fn mark(&mut self, at: usize) {
        self.items[at].is_used = true;
    }

    pub fn before(&self, at: usize) -> Option<&Item> {
        self.items.get(at.checked_sub(1)?)
    }

    pub fn follows(&self, at: usize, words: &[Word]) -> bool {
        self.before(at).is_some_and(|item| item.is(words))
    }

    pub fn precedes(&self, at: usize, words: &[Word]) -> bool {
        self.items.get(at + 1).is_some_and(|item| item.is(words))
    }

    pub fn has_between(&self, a: usize, b: usize, words: &[Word]) -> bool {
        self.items[a.min(b)..a.max(b)].iter().any(|item| item.is(words))
    }

    /// What is written between two items, fillers included.
    pub fn gap(&self, a: usize, b: usize) -> &str {
        self.text.get(self.items[a].bytes.end..self.items[b].bytes.start).unwrap_or("")
    }

    pub fn words(&self, at: usize) -> &str {
        &self.text[self.items[at].bytes.clone()]
    }

    /// Puts one item in the place of several.
    pub fn merge(&mut self, places: Range<usize>, sense: Sense) {
        let bytes = self.items[places.start].bytes.start..self.items[places.end - 1].bytes.end;
        self.items.splice(places, [Item::new(sense, bytes)]);
    }
}
