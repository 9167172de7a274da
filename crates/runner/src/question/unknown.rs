//! Noticing a name that the data lacks, so that the question is not answered as if it named nobody.
//!
//! There is no list of all places to go by, only the form of the question. In doubt this says "a name": the
//! run then stops, and one `--input` settles it.

use std::ops::Range;

use lockgate_core::Catalog;
use lockgate_core::phrases::{Phrases, TokenKind, within};
use lockgate_data::Panel;

use super::mentions::overlap;
use super::{Meaning, Mention, Question};

/// Words of any question, as opposed to a domain's.
const ORDINARY_WORDS: &str = include_str!("ordinary_words.txt");
/// Before a name's ending these make it mean any entity, as in 各县 and 三个县.
const DETERMINERS: &str = "各全本该此每某个些的我邻他们么类等几有多少分按跨到与及或对在是把给从于以为大小强弱穷哪那这";
/// After these a capitalised word describes something else, as in "the Hausman test".
const DESCRIBED: &str = "counties cities districts regions states data dataset panel table file policy program programme \
    pilot act law reform plan test method model estimator estimate error errors index effect style";
const LONGEST_NAME: usize = 6;

/// Where the question holds words that are known and name nothing in the data.
pub struct Wording {
    pub ordinary: Vec<Range<usize>>,
    /// Name endings that are no part of an ordinary word.
    endings: Vec<Range<usize>>,
    prefixes: Vec<Range<usize>>,
    topics: Vec<Range<usize>>,
    /// Its capitals mean something: it is neither all in capitals nor in title case.
    marks_names: bool,
}

impl Wording {
    pub fn of(question: &Question, catalog: &Catalog) -> Wording {
        let places = |phrases: Phrases<()>| {
            phrases.find(&question.tokens).into_iter().map(|found| found.tokens).collect::<Vec<_>>()
        };
        let words = &catalog.vocabulary().wording;
        let of_workflows = catalog
            .workflows()
            .flat_map(|workflow| workflow.trigger_phrases.iter().chain(workflow.ignore_phrases.iter()));
        let of_families =
            catalog.model_families().flat_map(|family| family.terms().chain(family.ignore_phrases.iter()));
        let general = ORDINARY_WORDS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        let mut known = Phrases::default();
        general
            .chain(words.ordinary_words.iter())
            .chain(words.topics.iter())
            .chain(of_workflows)
            .chain(of_families)
            .for_each(|word| known.add(word, ()));
        let ordinary = places(known);

        let mut endings = places(words.name_endings.iter().collect());
        // 青岚县域 holds 县域, and 青岚市场 holds 市场; neither ends a name there.
        endings.retain(|ending| !ordinary.iter().any(|word| word.len() > ending.len() && within(ending, word)));
        let starts_upper = |word: &&Range<usize>| question.words(word).starts_with(char::is_uppercase);
        let latin: Vec<&Range<usize>> = ordinary
            .iter()
            .filter(|word| {
                word.start > 0
                    && word.len() == 1
                    && question.at(word.start).len() > 1
                    && question.at(word.start).is_ascii()
            })
            .collect();
        let marks_names = latin.iter().copied().filter(starts_upper).count() * 2 <= latin.len();
        Wording {
            endings,
            prefixes: places(words.name_prefixes.iter().collect()),
            topics: places(words.topics.iter().collect()),
            marks_names,
            ordinary,
        }
    }

    pub fn is_ordinary(&self, tokens: &Range<usize>) -> bool {
        self.ordinary.iter().any(|word| within(tokens, word))
    }

    /// The longest ending that starts at this token.
    pub fn ending_at(&self, at: usize) -> Option<Range<usize>> {
        self.endings.iter().filter(|ending| ending.start == at).max_by_key(|ending| ending.end).cloned()
    }

    pub fn follows_ending(&self, at: usize) -> bool {
        self.endings.iter().any(|ending| ending.end == at)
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

/// Adds a mention for each unknown name, in place of any known name that is only a part of it.
pub fn mark(question: &Question, wording: &Wording, panel: &Panel, mentions: &mut Vec<Mention>) {
    let search = Search { question, wording, mentions };
    let mut names: Vec<Range<usize>> =
        wording.endings.iter().filter_map(|ending| search.before_ending(ending)).collect();
    names.extend(search.prefixed());
    names.extend((0..question.tokens.len()).filter_map(|at| search.code(at, panel).or_else(|| search.latin(at))));
    if names.is_empty() && !mentions.iter().any(is_entity) {
        names.extend((1..question.tokens.len()).filter_map(|at| search.before_topic(at)));
    }
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    for tokens in names {
        // In 某市青岚县 the unknown name only says where the known one lies.
        let locates = |mention: &Mention| {
            is_entity(mention)
                && mention.tokens.start == tokens.end
                && question.tokens[tokens.start].kind == TokenKind::Han
        };
        if !mentions.iter().any(|mention| {
            locates(mention) || mention.meaning == Meaning::UnknownEntity && overlap(&mention.tokens, &tokens)
        }) {
            mentions.retain(|mention| !overlap(&mention.tokens, &tokens));
            mentions.push(Mention { tokens, meaning: Meaning::UnknownEntity });
        }
    }
}

fn is_entity(mention: &Mention) -> bool {
    matches!(mention.meaning, Meaning::Entities(_))
}

struct Search<'a> {
    question: &'a Question<'a>,
    wording: &'a Wording,
    mentions: &'a [Mention],
}

impl Search<'_> {
    fn kind(&self, at: usize) -> Option<TokenKind> {
        self.question.tokens.get(at).map(|token| token.kind)
    }

    fn mention_at(&self, at: usize) -> Option<&Mention> {
        self.mentions.iter().find(|mention| mention.tokens.contains(&at))
    }

    /// A single Chinese character explains nothing: 和 is "and", and also starts 和田.
    fn is_explained(&self, at: usize) -> bool {
        let is_word =
            |word: &Range<usize>| word.contains(&at) && (word.len() > 1 || self.kind(at) != Some(TokenKind::Han));
        self.kind(at).is_none_or(|kind| kind == TokenKind::Punctuation)
            || self.mention_at(at).is_some()
            || self.wording.ordinary.iter().any(is_word)
            || self.wording.endings.iter().any(|ending| ending.contains(&at))
    }

    /// The unexplained tokens of one kind that end before `end`, without the little words that lead them in.
    fn stretch_before(&self, end: usize) -> Range<usize> {
        let kind = end.checked_sub(1).and_then(|last| self.kind(last));
        let mut start =
            (0..end).rev().take_while(|&at| self.kind(at) == kind && !self.is_explained(at)).last().unwrap_or(end);
        while end - start > 2 && self.wording.is_ordinary(&(start..start + 1)) {
            start += 1;
        }
        start..end
    }

    /// 昆山市, A 县, Springfield County.
    fn before_ending(&self, ending: &Range<usize>) -> Option<Range<usize>> {
        let last = ending.start.checked_sub(1)?;
        if self.mention_at(ending.start).is_some()
            || self.wording.endings.iter().any(|longer| longer != ending && within(ending, longer))
        {
            return None;
        }
        let (word, is_chinese_ending) = (self.question.at(last), self.kind(ending.start) == Some(TokenKind::Han));
        // 青岚山县 starts with a name of the data, and is another.
        let start =
            |stretch: Range<usize>| match stretch.start.checked_sub(1).and_then(|before| self.mention_at(before)) {
                Some(known) if is_entity(known) && stretch.len() == 1 => known.tokens.start,
                _ => stretch.start.max(stretch.end.saturating_sub(LONGEST_NAME)),
            };
        let start = match self.kind(last)? {
            TokenKind::Han if self.is_explained(last) => return None,
            TokenKind::Han if DETERMINERS.contains(word) || super::times::is_numeral(word) => return None,
            TokenKind::Han => start(self.stretch_before(ending.start)),
            TokenKind::Word if is_chinese_ending && self.mention_at(last).is_none() => last,
            // "The richest county" and "a treated county" name none.
            TokenKind::Word
                if !self.wording.is_capitalised(self.question, last)
                    && ["est", "ed", "ing", "al"].iter().any(|suffix| word.ends_with(suffix)) =>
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

    /// 东青岚县, West Qinglan.
    fn prefixed(&self) -> Vec<Range<usize>> {
        let prefixed = |mention: &Mention| {
            let prefix = self.wording.prefixes.iter().find(|prefix| prefix.end == mention.tokens.start)?;
            // The 东 of 山东青岚县 belongs to the province.
            let stands_alone =
                self.kind(prefix.start) != Some(TokenKind::Han) || self.stretch_before(prefix.end) == *prefix;
            stands_alone.then_some(prefix.start..mention.tokens.end)
        };
        self.mentions.iter().filter(|mention| is_entity(mention)).filter_map(prefixed).collect()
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

    /// A capitalised word, an owner (atlantis's), or the subject of "how is … doing".
    fn latin(&self, at: usize) -> Option<Range<usize>> {
        let is_unknown = |at: usize| {
            self.kind(at) == Some(TokenKind::Word)
                && !self.is_explained(at)
                && self.question.at(at).chars().all(char::is_alphabetic)
        };
        if !is_unknown(at) || self.question.at(at).len() < 3 {
            return None;
        }
        let end = (at + 1..).find(|&next| !is_unknown(next) || !self.wording.is_capitalised(self.question, next))?;
        let next = self.question.at(end);
        if DESCRIBED.split(' ').any(|noun| noun == next) {
            return None;
        }
        let asks_how = ["is", "was", "did", "has", "does", "s", "about"].contains(&self.question.before(at))
            && [
                "do",
                "doing",
                "done",
                "perform",
                "performing",
                "performed",
                "fare",
                "faring",
                "grow",
                "growing",
                "rank",
            ]
            .contains(&next);
        let follows_metric = at > 1
            && ["of", "in", "for"].contains(&self.question.before(at))
            && self.is_topic(at - 2)
            && (["", "?", ".", "in", "for"].contains(&next) || self.is_topic(end));
        let opens = at == 0 && (next.is_empty() || self.is_topic(end) || ["in", ",", ":", "?"].contains(&next));
        let names_another = self.mentions.iter().any(is_entity);
        let is_name = self.wording.is_capitalised(self.question, at)
            || next == "s"
            || asks_how
            || !names_another && (follows_metric || opens);
        is_name.then_some(at..end)
    }

    fn is_topic(&self, at: usize) -> bool {
        self.mention_at(at).is_some_and(|mention| !matches!(mention.meaning, Meaning::Policy(_)))
            || self.wording.topics.iter().any(|topic| topic.contains(&at))
    }

    /// 昆山2023年, 义乌的经济: a few unexplained characters, then what is asked about them.
    fn before_topic(&self, topic: usize) -> Option<Range<usize>> {
        if !self.is_topic(topic) || self.is_topic(topic - 1) {
            return None;
        }
        let end = topic - usize::from(["的", "在"].contains(&self.question.before(topic)));
        let name = self.stretch_before(end);
        let is_little_words = name.clone().all(|at| self.wording.is_ordinary(&(at..at + 1)));
        (self.kind(name.start) == Some(TokenKind::Han) && (2..=4).contains(&name.len()) && !is_little_words)
            .then_some(name)
    }
}
