//! Settings that a question gives in words: "five groups", "robust standard errors", "clustered by province".

use std::ops::Range;

use indexmap::IndexSet;
use lockgate_core::job::Origin;
use lockgate_core::phrases::{self, Phrases, TokenKind};
use lockgate_core::spec::{Field, FieldType};
use lockgate_core::text;

use super::assign::{Reading, Slot};
use super::{Meaning, Mention, times};

/// A value as it would be typed, and the tokens that give it.
type Said = (String, Range<usize>);

/// A list takes each value that a phrase gives. Any other field takes the longest: "cluster-robust errors" holds "robust errors".
fn chosen(said: Vec<Said>, field: &Field) -> Vec<Said> {
    match field.kind == FieldType::List && !field.phrases.is_empty() {
        true => said,
        false => Vec::from_iter(said.into_iter().max_by_key(|(_, tokens)| tokens.len())),
    }
}

impl Reading<'_> {
    /// Gives the tokens that were used.
    pub(super) fn apply_settings(&mut self, slots: &[Slot]) -> Vec<Range<usize>> {
        let mut used = Vec::new();
        for &(name, field) in slots {
            let said: Vec<Said> = self.by_phrase(field).into_iter().chain(self.by_cue(field)).collect();
            let negated = phrases::negated(
                &self.question.tokens,
                &said.iter().map(|(_, tokens)| tokens.clone()).collect::<Vec<_>>(),
            );
            let meant = said.into_iter().zip(negated).filter(|(_, negated)| !negated).map(|(said, _)| said).collect();
            let chosen = chosen(meant, field);
            if chosen.is_empty() {
                continue;
            }
            let typed = Vec::from_iter(chosen.iter().map(|(typed, _)| &**typed).collect::<IndexSet<_>>()).join(",");
            let words = self.job.language.list(chosen.iter().map(|(_, tokens)| self.question.words(tokens)));
            let is_known = field.kind != FieldType::Grouping || self.is_grouping(&typed);
            match field.read(&typed).ok().filter(|_| is_known) {
                _ if self.job.inputs.contains_key(name) => {}
                Some(value) => self.job.set_input(name, value, Origin::Question { words }),
                None => self.stop(
                    name,
                    text!(
                        "问题中的“{words}”不能用作 {name}；请用 --input 给出它",
                        "“{words}” in the question cannot serve as {name}; give it with --input"
                    ),
                    Vec::new(),
                ),
            }
            used.extend(chosen.into_iter().map(|(_, tokens)| tokens));
        }
        used
    }

    fn by_phrase(&self, field: &Field) -> Vec<Said> {
        let with_words = |phrase: &str| match phrase
            .split_once('{')
            .and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            None => Some(phrase.to_owned()),
            Some((before, (input, after))) => match self.job.origins.get(input)? {
                Origin::Question { words } => Some(format!("{before}{words}{after}")),
                _ => None,
            },
        };
        let mut known = Phrases::default();
        for (value, wordings) in &field.phrases {
            wordings.iter().filter_map(with_words).for_each(|phrase| known.add(&phrase, value));
        }
        known.find(&self.question.tokens).into_iter().map(|found| ((*found.tag).clone(), found.tokens)).collect()
    }

    fn by_cue(&self, field: &Field) -> Option<Said> {
        let question = self.question;
        let length = self.question.tokens.len().min(500);
        let written = |tokens: Range<usize>| (question.words(&tokens).to_owned(), tokens);
        // `2.5`, or `2,1,1`.
        let joined = |at: usize, mark: &str| {
            let is_number = |at: usize| question.tokens.get(at).is_some_and(|token| token.kind == TokenKind::Number);
            let last = (at..).step_by(2).find(|&last| question.at(last + 1) != mark || !is_number(last + 2))?;
            (is_number(at) && question.before(at) != mark).then(|| written(at..last + 1))
        };
        let candidates = |at: usize| match field.kind {
            FieldType::Integer => {
                times::count(question, at).map(|(count, end)| (count.to_string(), at..end)).into_iter().collect()
            }
            FieldType::Number => joined(at, ".").into_iter().collect(),
            FieldType::List => joined(at, ",").into_iter().collect(),
            FieldType::Grouping => (at + 1..=length.min(at + 6)).map(|end| written(at..end)).collect(),
            _ => Vec::new(),
        };
        let is_cued = |(_, tokens): &Said| {
            field.cues.iter().any(|cue| self.fits(cue, &Mention { tokens: tokens.clone(), meaning: Meaning::Unread }))
        };
        let cued: Vec<Said> = (0..length).flat_map(candidates).filter(is_cued).collect();
        cued.iter()
            .filter(|(name, _)| field.kind == FieldType::Grouping && self.is_grouping(name))
            .max_by_key(|(_, tokens)| tokens.len())
            .or(cued.first())
            .cloned()
    }

    fn is_grouping(&self, name: &str) -> bool {
        let vocabulary = self.catalog.vocabulary();
        self.panel.is_none_or(|panel| {
            lockgate_data::values_of(name, FieldType::Grouping, panel, &self.job.data, vocabulary).is_ok()
        })
    }
}
