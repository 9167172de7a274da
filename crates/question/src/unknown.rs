//! Noticing a name that the data lacks, so that the question is not answered as if it named nobody.
//!
//! There is no list of all places to go by, only the form of the question. In doubt this says "a name": the
//! run then stops, and one `--input` settles it.

use std::ops::Range;

use lockgate_core::numerals;
use lockgate_core::phrases::TokenKind;
use lockgate_data::Panel;

use super::apart::Apart;
use super::search::Search;
use super::wording::Wording;
use super::words::WORDS;
use super::{Meaning, Mention, Question};

pub const LONGEST_NAME: usize = 6;

/// Adds a mention for each unknown name, in place of any known name that is only a part of it.
pub fn mark(question: &Question, wording: &Wording, panel: &Panel, mentions: &mut Apart) {
    let search = Search::new(question, wording, mentions);
    let mut names: Vec<Range<usize>> =
        wording.endings.all().iter().filter_map(|ending| search.before_ending(ending)).collect();
    names.extend(search.prefixed());
    let ends = search.ends_of_capitalised_words();
    names.extend(
        (0..question.tokens.len()).filter_map(|at| search.code(at, panel).or_else(|| search.latin(at..ends[at + 1]))),
    );
    names.extend(search.stretches().into_iter().filter(|words| search.is_placed_like_a_name(words)));
    if names.is_empty() && !search.names_an_entity {
        names.extend((1..question.tokens.len()).filter_map(|at| search.before_topic(at)));
        // The report would be about all of them, so whatever could be a name is taken for one.
        names.extend(search.stretches().into_iter().filter_map(|words| search.standing_alone(words)));
    }
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    for tokens in names {
        // In 某市青岚县 the unknown name only says where the known one lies.
        let locates = |mention: &Mention| {
            is_entity(mention)
                && mention.tokens.start == tokens.end
                && question.tokens[tokens.start].kind == TokenKind::Han
        };
        if !mentions.at(tokens.end).is_some_and(locates)
            && mentions.overlapping(tokens.clone()).all(|mention| mention.meaning != Meaning::UnknownEntity)
        {
            mentions.put(Mention { tokens, meaning: Meaning::UnknownEntity });
        }
    }
}

/// As in 三县. A name may well end in 万.
fn is_small_numeral(c: char) -> bool {
    numerals::is_numeral(c) && numerals::power(c).is_none_or(|power| power <= 100.0)
}

fn is_entity(mention: &Mention) -> bool {
    matches!(mention.meaning, Meaning::Entities(_))
}

impl Search<'_> {
    /// 昆山市, A 县, Springfield County.
    fn before_ending(&self, ending: &Range<usize>) -> Option<Range<usize>> {
        let last = ending.start.checked_sub(1)?;
        if self.mention_at(ending.start).is_some()
            || self.wording.endings.around(ending.clone()).any(|longer| longer != ending)
        {
            return None;
        }
        let word = self.question.at(last);
        let is_chinese_ending = self.kind(ending.start) == Some(TokenKind::Han);
        // 青岚山县 starts with a name of the data, and is another.
        let start =
            |stretch: Range<usize>| match stretch.start.checked_sub(1).and_then(|before| self.mention_at(before)) {
                Some(known) if is_entity(known) && stretch.len() == 1 => known.tokens.start,
                _ => stretch.start.max(stretch.end.saturating_sub(LONGEST_NAME)),
            };
        let start = match self.kind(last)? {
            TokenKind::Han if self.is_explained(last) => return None,
            TokenKind::Han if WORDS.determiners.contains(word) || word.chars().all(is_small_numeral) => return None,
            TokenKind::Han => start(self.stretch_before(ending.start)),
            TokenKind::Word if is_chinese_ending && self.mention_at(last).is_none() => last,
            // "The richest county" and "a treated county" name none.
            TokenKind::Word
                if !self.wording.is_capitalised(self.question, last) && WORDS.adjective_endings.any_ends(word) =>
            {
                return None;
            }
            TokenKind::Word if !self.is_explained(last) => last,
            TokenKind::Word if self.wording.is_capitalised(self.question, last) && self.mention_at(last).is_none() => {
                last
            }
            _ => return None,
        };
        Some(start..ending.end)
    }

    /// A known name that is the end of a longer one: 东青岚县, West Qinglan, 泰和县 for 和县, Salt Lake County.
    fn prefixed(&self) -> Vec<Range<usize>> {
        let prefixed = |Mention { tokens, .. }: &Mention| {
            let before = tokens.start.checked_sub(1)?;
            let lead = self.stretch_before(tokens.start);
            let is_unknown = !self.is_explained(before) && !self.wording.is_ordinary(&(before..tokens.start));
            let is_prefix = self.wording.prefixes.any_ends_at(tokens.start);
            let lengthens = match self.kind(before)? {
                // The 东 of 山东青岚县 belongs to the province.
                TokenKind::Han => {
                    is_prefix && lead.len() == 1
                        || is_unknown && tokens.len() == 2 && self.wording.follows_ending(tokens.end)
                }
                TokenKind::Word => {
                    is_prefix
                        || is_unknown
                            && self.question.words(&(before..tokens.start)).starts_with(char::is_uppercase)
                            && self.wording.marks_names
                }
                _ => false,
            };
            lengthens.then_some(before..tokens.end)
        };
        self.mentions.iter().filter(|mention| is_entity(mention)).filter_map(prefixed).collect()
    }

    /// Two or three characters that open the question, follow a verb of asking, or are paired with a known name.
    fn is_placed_like_a_name(&self, words: &Range<usize>) -> bool {
        let text = |tokens: Range<usize>| tokens.map(|at| self.question.at(at)).collect::<String>();
        let lead = text(words.start.saturating_sub(2)..words.start);
        let rest = text(words.end..words.end + 3);
        let is_entity_at = |at: Option<usize>| at.and_then(|at| self.mention_at(at)).is_some_and(is_entity);
        let joins = |word: &str| WORDS.pairs.has(word);
        let is_paired = joins(self.question.before(words.start)) && is_entity_at(words.start.checked_sub(2))
            || joins(self.question.at(words.end)) && is_entity_at(Some(words.end + 1));
        let is_asked_about = lead.is_empty() || WORDS.asking.any_ends(&lead);
        let before_policy =
            self.mention_at(words.end).is_some_and(|mention| matches!(mention.meaning, Meaning::Policy(_)));
        let is_a_cause = before_policy || WORDS.causes.any_starts(&rest);
        let has_form = self.kind(words.start) == Some(TokenKind::Han)
            && (2..=3).contains(&words.len())
            && !self.ends_like_a_metric(words);
        has_form && (is_paired || is_asked_about && !is_a_cause && !self.names_an_entity)
    }

    /// A number as long as the data's codes, or anything that is called a county: county 17, county B.
    fn code(&self, at: usize, panel: &Panel) -> Option<Range<usize>> {
        let (word, written) = (self.question.at(at), self.question.words(&(at..at + 1)));
        let has_digit = word.contains(|c: char| c.is_ascii_digit());
        let is_numbered = |entity: &lockgate_data::Entity| entity.code.contains(|c: char| c.is_ascii_digit());
        let like_a_code = has_digit
            && word.len() >= 5
            && panel.entities.iter().any(|entity| is_numbered(entity) && entity.code.len().abs_diff(word.len()) <= 1);
        let is_letter =
            written.len() == 1 && written != "I" && written.starts_with(char::is_uppercase) && self.wording.marks_names;
        let is_called_one = at > 0
            && self.kind(at - 1) == Some(TokenKind::Word)
            && self.wording.follows_ending(at)
            && self.mention_at(at - 1).is_none()
            && (has_digit || is_letter);
        ((like_a_code && !super::times::is_amount(self.question, at + 1) || is_called_one)
            && self.mention_at(at).is_none())
        .then_some(at..at + 1)
    }

    fn is_unknown_word(&self, at: usize) -> bool {
        self.kind(at) == Some(TokenKind::Word)
            && !self.is_explained(at)
            && self.question.at(at).chars().all(char::is_alphabetic)
    }

    /// For each place, where the unknown capitalised words that start there end.
    fn ends_of_capitalised_words(&self) -> Vec<usize> {
        let mut ends: Vec<usize> = (0..=self.question.tokens.len()).collect();
        for at in (0..self.question.tokens.len()).rev() {
            if self.is_unknown_word(at) && self.wording.is_capitalised(self.question, at) {
                ends[at] = ends[at + 1];
            }
        }
        ends
    }

    /// A capitalised word, an owner (atlantis's), or the subject of "how is … doing". The range is a word and the
    /// capitalised ones after it.
    fn latin(&self, Range { start: at, end }: Range<usize>) -> Option<Range<usize>> {
        if !self.is_unknown_word(at) || self.question.at(at).len() < 3 {
            return None;
        }
        let next = self.question.at(end);
        if WORDS.described.has(next) {
            return None;
        }
        let before = self.question.before(at);
        let ends_sentence = ["", "?", "."].contains(&next);
        let asks_how = WORDS.before_a_subject.has(before) && WORDS.after_a_subject.has(next);
        let is_asked_about = WORDS.about.has(before) && (ends_sentence || self.is_time(end));
        let follows_metric = at > 1
            && WORDS.before_an_owner.has(before)
            && self.is_topic(at - 2)
            && (ends_sentence || WORDS.after_an_owner.has(next) || self.is_topic(end));
        let opens = at == 0 && (next.is_empty() || self.is_topic(end) || WORDS.after_an_opening.has(next));
        let is_name = self.wording.is_capitalised(self.question, at)
            || next == "s"
            || asks_how
            || !self.names_an_entity && (follows_metric || opens || is_asked_about);
        is_name.then_some(at..end)
    }

    pub fn is_time(&self, at: usize) -> bool {
        self.mention_at(at)
            .is_some_and(|mention| matches!(mention.meaning, Meaning::Period(_) | Meaning::RelativePeriod { .. }))
    }

    fn is_topic(&self, at: usize) -> bool {
        self.mention_at(at).is_some_and(|mention| !matches!(mention.meaning, Meaning::Policy(_)))
            || self.wording.topics.hold(at..at + 1)
    }

    /// 昆山2023年, 义乌的经济: a few unexplained characters, then what is asked about them.
    fn before_topic(&self, topic: usize) -> Option<Range<usize>> {
        if !self.is_topic(topic) || self.is_topic(topic - 1) {
            return None;
        }
        let end = topic - usize::from(WORDS.before_a_topic.has(self.question.before(topic)));
        let name = self.stretch_before(end);
        let is_little_words = name.clone().all(|at| self.wording.is_ordinary(&(at..at + 1)));
        (self.kind(name.start) == Some(TokenKind::Han)
            && (2..=4).contains(&name.len())
            && !is_little_words
            && !self.ends_like_a_metric(&name))
        .then_some(name)
    }
}
