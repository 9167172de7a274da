//! Unknown words that stand by themselves. In a question that names no entity, they are taken for a name.

use std::ops::Range;

use lockgate_core::phrases::TokenKind;

use super::Question;
use super::search::Search;
use super::unknown::LONGEST_NAME;
use super::words::WORDS;

impl Search<'_> {
    /// Unknown words that describe nothing and that nothing describes: "a report for atlantis", 运行情况：昆山.
    pub fn standing_alone(&self, words: Range<usize>) -> Option<Range<usize>> {
        let question = self.question;
        if crate::direct::are_plain_words(question.words(&words)) || self.ends_like_a_metric(&words) {
            return None;
        } else if let Some(last) = (words.start + 1..=words.end).find(|&at| WORDS.regions.has(question.at(at))) {
            return Some(words.start..last + 1);
        }
        let is_alone = match self.kind(words.start)? {
            TokenKind::Han => self.is_alone_in_chinese(&words),
            _ => self.is_alone_in_english(&words),
        };
        is_alone.then_some(words)
    }

    /// Whether a mark, or an end of the question, stands there.
    fn is_break(&self, at: usize) -> bool {
        self.kind(at).is_none_or(|kind| kind == TokenKind::Punctuation)
    }

    /// In a model's question such words may as well be a policy or an outcome.
    fn asks_for_a_report(&self) -> bool {
        !self.wording.asks.all().is_empty()
    }

    fn is_alone_in_chinese(&self, words: &Range<usize>) -> bool {
        let Question { text, tokens } = self.question;
        let opens = self.is_break(words.start.wrapping_sub(1))
            || text[..tokens[words.start].span.start].ends_with(char::is_whitespace);
        let closes = self.is_break(words.end) || self.is_time(words.end);
        words.len() > 3 && WORDS.after_a_place.any_ends(self.question.words(words))
            || self.asks_for_a_report() && opens && closes && (2..=LONGEST_NAME).contains(&words.len())
    }

    fn is_alone_in_english(&self, words: &Range<usize>) -> bool {
        let (before, after) = (self.question.before(words.start), self.question.at(words.end));
        let closes = self.is_break(words.end) || self.is_time(words.end);
        let ends = closes || WORDS.before_a_place.has(after) || WORDS.after_a_name.has(after);
        let holds_entities = WORDS.before_a_whole.has(before) && self.wording.entity_nouns.any_ends_at(words.start - 1);
        let is_led_in = WORDS.before_a_place.has(before) || self.wording.asks.any_ends_at(words.start);
        let heads_the_ask = self.wording.asks.starting_at(words.end).next().is_some();
        let is_set_off = self.is_break(words.start.wrapping_sub(1)) && (closes || heads_the_ask);
        let written = self.question.words(words);
        written.len() > 2
            && !WORDS.adjective_endings.any_ends(written)
            && (holds_entities && ends || self.asks_for_a_report() && (is_led_in && ends || is_set_off))
    }
}
