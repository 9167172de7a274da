//! Ranking candidates by the phrases of theirs that a question holds.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::phrases::{self, Phrases, Spans, Token, TokenKind, within};
use crate::{Language, Text, text};

pub struct Candidate<'a> {
    pub id: &'a str,
    pub priority: i32,
    pub terms: Vec<&'a str>,
    pub ignore: Vec<&'a str>,
}

/// A workflow or model family that matched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Alternative {
    pub id: String,
    pub priority: i32,
    pub matched_terms: Vec<String>,
    /// How many characters of the question its terms cover.
    pub matched_length: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct IgnoredMatch {
    pub id: String,
    pub term: String,
    /// The ignore phrase that it lay in. Without one, it was negated.
    pub inside: Option<String>,
}

#[derive(Debug, Default)]
pub struct Contest {
    candidates: Vec<(String, i32)>,
    /// Each tag is a candidate's index and the phrase as it was written.
    terms: Phrases<(usize, String)>,
    ignore: Phrases<(usize, String)>,
}

impl<'a> FromIterator<Candidate<'a>> for Contest {
    fn from_iter<I: IntoIterator<Item = Candidate<'a>>>(candidates: I) -> Contest {
        let mut contest = Contest::default();
        for (index, candidate) in candidates.into_iter().enumerate() {
            contest.candidates.push((candidate.id.to_owned(), candidate.priority));
            candidate.terms.iter().for_each(|&term| contest.terms.add(term, (index, term.to_owned())));
            candidate.ignore.iter().for_each(|&phrase| contest.ignore.add(phrase, (index, phrase.to_owned())));
        }
        contest
    }
}

impl Contest {
    /// The candidates that matched, best first, and the matches that did not count. "Risky" counts as "risk".
    pub fn rank(&self, tokens: &[Token]) -> (Vec<Alternative>, Vec<IgnoredMatch>) {
        let mut stemmed = Cow::from(tokens);
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == TokenKind::Word) {
            let known = phrases::stems(&token.text).find(|stem| self.terms.has_word(stem));
            if let Some(stem) = known.filter(|_| !self.terms.has_word(&token.text)) {
                stemmed.to_mut()[at].text = stem;
            }
        }
        self.rank_as_written(&stemmed)
    }

    fn rank_as_written(&self, tokens: &[Token]) -> (Vec<Alternative>, Vec<IgnoredMatch>) {
        let matches = self.terms.find(tokens);
        let ranges: Vec<Range<usize>> = matches.iter().map(|found| found.tokens.clone()).collect();
        let ignore_matches = self.ignore.find(tokens);
        let ignore_spans: Spans = ignore_matches.iter().map(|phrase| phrase.tokens.clone()).collect();
        let mut counted: BTreeMap<usize, (Vec<String>, BTreeSet<usize>)> = BTreeMap::new();
        let mut ignored: Vec<IgnoredMatch> = Vec::new();
        for (found, negated) in matches.iter().zip(phrases::negated(tokens, &ranges)) {
            let (candidate, term) = found.tag;
            let inside = ignore_matches[ignore_spans.near(&found.tokens)]
                .iter()
                .find(|phrase| phrase.tag.0 == *candidate && within(&found.tokens, &phrase.tokens));
            if inside.is_some() || negated {
                let id = self.candidates[*candidate].0.clone();
                push_once(
                    &mut ignored,
                    IgnoredMatch { id, term: term.clone(), inside: inside.map(|phrase| phrase.tag.1.clone()) },
                );
            } else {
                let (terms, covered) = counted.entry(*candidate).or_default();
                push_once(terms, term.clone());
                covered.extend(found.tokens.clone());
            }
        }
        let mut ranked: Vec<Alternative> = Vec::new();
        for (candidate, (matched_terms, covered)) in counted {
            let (id, priority) = self.candidates[candidate].clone();
            let matched_length = covered.iter().map(|&at| tokens[at].text.chars().count()).sum();
            ranked.push(Alternative { id, priority, matched_terms, matched_length });
        }
        ranked.sort_by_cached_key(|one| (Reverse(one.priority), Reverse(one.matched_length), one.id.clone()));
        (ranked, ignored)
    }
}

fn push_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

impl Alternative {
    pub(super) fn explain(&self, language: Language) -> Text {
        let Alternative { id, priority, matched_length, .. } = self;
        let terms = super::quoted(&self.matched_terms, language);
        text!(
            "备选 {id}：命中{terms}（优先级 {priority}，共 {matched_length} 个字符）",
            "Runner-up {id}: matched {terms} (priority {priority}, {matched_length} characters)"
        )
    }
}

impl IgnoredMatch {
    pub(super) fn explain(&self) -> Text {
        let IgnoredMatch { id, term, inside } = self;
        match inside {
            Some(phrase) => text!(
                "未计入 {id} 的“{term}”：它在忽略短语“{phrase}”里",
                "Ignored “{term}” of {id}: it lies inside “{phrase}”"
            ),
            None => {
                text!("未计入 {id} 的“{term}”：问题否定了它", "Ignored “{term}” of {id}: the question turns it down")
            }
        }
    }
}
