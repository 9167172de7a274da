//! Words that may make a claim another than it seems.

use super::sentence::Sentence;
use crate::tokens::Token;
use crate::words::{Role, WORDS};

/// The slightest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// Unknown words stand beside what is known. A figure that fits, or nearly does, shows that they were harmless.
    Beside,
    /// It stands under a heading such as "Next steps".
    Planned,
    /// Unknown words stand where a metric would.
    Subject,
    /// They make another metric of one that is known, as "private" does of investment.
    Narrowing,
    /// It has not happened, or is denied.
    Unreal,
}

#[derive(Clone, Debug)]
pub struct Doubt {
    pub gravity: Gravity,
    pub words: String,
}

impl Doubt {
    pub fn beside(words: impl Into<String>) -> Option<Doubt> {
        Some(Doubt { gravity: Gravity::Beside, words: words.into() })
    }

    pub fn graver(first: Option<Doubt>, second: Option<Doubt>) -> Option<Doubt> {
        second.into_iter().chain(first).max_by_key(|doubt| doubt.gravity)
    }

    /// A copy, if it is of one of these kinds.
    pub fn only(doubt: &Option<Doubt>, kinds: &[Gravity]) -> Option<Doubt> {
        doubt.clone().filter(|own| kinds.contains(&own.gravity))
    }

    /// The gravest that some words of a sentence raise.
    pub fn of(sentence: &Sentence, words: &[usize]) -> Option<Doubt> {
        let one = |&at: &usize| Some(Doubt { gravity: gravity(sentence, words, at)?, words: sentence.written(at) });
        words.iter().map(one).fold(None, Doubt::graver)
    }
}

fn gravity(sentence: &Sentence, words: &[usize], at: usize) -> Option<Gravity> {
    let (tokens, token) = (sentence.tokens, &sentence.tokens[at]);
    let touches = |a: usize, b: usize| {
        let between = sentence.between(a, b);
        between.trim_matches('-').is_empty() || token.range.len() == 1 && WORDS.word_endings.has(&between)
    };
    let opens_a_name = tokens.get(at + 1).is_some_and(Token::is_metric) && touches(at, at + 1);
    if token.has(Role::Intends) || token.has(Role::Negates) {
        return Some(Gravity::Unreal);
    } else if token.is_metric() {
        let is_the_same = |word: &crate::tokens::Meaning| {
            tokens[at + 1].is(|next| next.metrics.iter().any(|id| word.metrics.contains(id)))
        };
        return (opens_a_name && token.is(|word| word.measures.is_empty() && !is_the_same(word)))
            .then_some(Gravity::Narrowing);
    } else if !token.is_unread() {
        return None;
    }
    let metric = words.iter().copied().rfind(|&before| before < at && tokens[before].is_metric());
    let is_narrowed = metric.is_some_and(|metric| at - metric <= 2 && WORDS.narrows.has(&sentence.between(metric, at)));
    let has_a_metric = words.iter().any(|&at| tokens[at].is_metric());
    let mut clause_so_far = tokens[..at].iter().rev().take_while(|token| !token.has(Role::OpensAClause));
    let follows_a_figure = clause_so_far.any(Token::is_figure);
    let is_a_verb = sentence.is_latin && WORDS.verb_endings.any_ends(&sentence.written(at));
    match () {
        () if opens_a_name && !is_a_verb || is_narrowed => Some(Gravity::Narrowing),
        // One character by itself is a particle.
        () if !sentence.is_latin && token.range.len() == 1 => None,
        () if !has_a_metric && !follows_a_figure => Some(Gravity::Subject),
        () if is_a_verb
            || metric.is_some_and(|metric| tokens[metric..at].iter().any(|token| token.is(|word| word.moves())))
                && !follows_a_figure =>
        {
            None
        }
        () => Some(Gravity::Beside),
    }
}
