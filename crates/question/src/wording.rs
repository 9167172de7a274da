//! The words of a question that are known, and name nothing in the data.

use std::ops::Range;

use lockgate_core::Catalog;
use lockgate_core::phrases::{Phrases, Spans};

use super::Question;

/// Words of any question, as opposed to a domain's.
const ORDINARY_WORDS: &str = include_str!("ordinary_words.txt");

pub fn ordinary_words<'a>() -> impl Iterator<Item = &'a str> {
    ORDINARY_WORDS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

/// Where the question holds words that are known and name nothing in the data.
pub struct Wording {
    pub ordinary: Spans,
    /// Name endings that are no part of an ordinary word.
    pub endings: Spans,
    pub prefixes: Spans,
    pub topics: Spans,
    pub entity_nouns: Spans,
    /// The trigger phrases of workflows.
    pub asks: Spans,
    /// Its capitals mean something: it is neither all in capitals nor in title case.
    pub marks_names: bool,
}

/// All the words that a catalogue knows to name nothing in the data.
struct Ordinary {
    all: Phrases<()>,
    asks: Phrases<()>,
}

impl Ordinary {
    fn of(catalog: &Catalog) -> Ordinary {
        let words = &catalog.vocabulary().wording;
        let of_workflows = catalog
            .workflows()
            .flat_map(|workflow| workflow.trigger_phrases.iter().chain(workflow.ignore_phrases.iter()));
        let of_families =
            catalog.model_families().flat_map(|family| family.terms().chain(family.ignore_phrases.iter()));
        let mut known = Phrases::default();
        ordinary_words()
            .chain(words.ordinary_words.iter())
            .chain(words.topics.iter())
            .chain(of_workflows)
            .chain(of_families)
            .for_each(|word| known.add(word, ()));
        let mut asks = Phrases::default();
        catalog
            .workflows()
            .flat_map(|workflow| workflow.trigger_phrases.iter())
            .for_each(|phrase| asks.add(phrase, ()));
        Ordinary { all: known, asks }
    }
}

impl Wording {
    pub fn of(question: &Question, catalog: &Catalog) -> Wording {
        let places = |phrases: Phrases<()>| phrases.spans(&question.tokens);
        let words = &catalog.vocabulary().wording;
        let known = catalog.derived(Ordinary::of);
        let ordinary = known.all.spans(&question.tokens);

        let endings = places(words.name_endings.iter().collect());
        // 青岚县域 holds 县域, and 青岚市场 holds 市场; neither ends a name there.
        let is_own = |ending: &Range<usize>| ordinary.around(ending.clone()).all(|word| word == ending);
        let endings = endings.all().iter().filter(|ending| is_own(ending)).cloned().collect();
        let starts_upper = |word: &&Range<usize>| question.words(word).starts_with(char::is_uppercase);
        let latin: Vec<&Range<usize>> = ordinary
            .all()
            .iter()
            .filter(|word| {
                word.start > 0
                    && word.len() == 1
                    && question.at(word.start).len() > 1
                    && question.at(word.start).is_ascii()
            })
            .collect();
        let marks_names = latin.iter().copied().filter(starts_upper).count() * 2 <= latin.len();
        let mut nouns = Phrases::default();
        words.entity_nouns.iter().for_each(|noun| nouns.add(noun, ()));
        Wording {
            endings,
            prefixes: places(words.name_prefixes.iter().collect()),
            topics: places(words.topics.iter().collect()),
            entity_nouns: places(nouns),
            asks: known.asks.spans(&question.tokens),
            marks_names,
            ordinary,
        }
    }

    pub fn is_ordinary(&self, tokens: &Range<usize>) -> bool {
        self.ordinary.hold(tokens.clone())
    }

    /// The longest ending that starts at this token.
    pub fn ending_at(&self, at: usize) -> Option<Range<usize>> {
        self.endings.starting_at(at).max_by_key(|ending| ending.end).cloned()
    }

    pub fn follows_ending(&self, at: usize) -> bool {
        self.endings.any_ends_at(at)
    }

    /// Whether the word is written as a name: with a capital, inside a sentence, and not as an acronym.
    pub fn is_capitalised(&self, question: &Question, at: usize) -> bool {
        let written = question.words(&(at..at + 1));
        let opens_sentence = at == 0 || [".", "?", "!", ":", "。", "\n"].contains(&question.before(at));
        self.marks_names
            && !opens_sentence
            && written.starts_with(char::is_uppercase)
            && written.contains(char::is_lowercase)
    }
}
