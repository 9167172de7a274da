//! What some words say by themselves: whose figure, of what, of when, and held against what.

use super::doubt::Doubt;
use super::sentence::{Phrase, Sentence};
use super::times::{self, When};
use crate::tokens::{Kind, Unit, Who, Word};
use crate::words::{PERCENT, Role, TIMES, WORDS};

/// What a figure is compared with, other than an earlier period.
#[derive(Clone, Debug, Default)]
pub struct Against {
    pub places: Vec<Who>,
    /// Such as a mean, a schedule or another metric.
    pub words: Vec<Word>,
}

/// What a share is of.
#[derive(Clone, Debug, Default)]
pub struct Whole {
    pub places: Vec<Who>,
    pub metrics: Vec<Word>,
}

#[derive(Clone, Debug, Default)]
pub struct Slots {
    /// For each place that is named, all that the name fits.
    pub places: Vec<Vec<Who>>,
    pub times: Vec<When>,
    pub base: Vec<When>,
    pub metrics: Vec<Word>,
    pub against: Option<Against>,
    pub whole: Option<Whole>,
    /// Those that fill no other slot, the nearest to the figure last.
    pub words: Vec<Word>,
    pub unit: Option<Unit>,
    pub doubt: Option<Doubt>,
}

impl Slots {
    pub fn of(sentence: &Sentence, phrase: &Phrase) -> Slots {
        let mut slots = Slots { doubt: Doubt::of(sentence, &phrase.words), ..Slots::default() };
        let figure = phrase.figures.first().copied().unwrap_or(usize::MAX);
        let (mut before, mut after) = (Vec::new(), Vec::new());
        for &at in &phrase.words {
            let token = &sentence.tokens[at];
            let is_compared = Some(at) != phrase.owner && is_compared(sentence, phrase, at);
            if token.is_time() {
                slots.add_time(sentence, at, is_compared);
            }
            match &token.kind {
                Kind::Unit(unit) => slots.unit = Some(unit.clone()),
                Kind::Word(word) if slots.take(word, is_compared, is_of_the_whole(sentence, phrase, at)) => {}
                Kind::Word(word) if opens_an_unknown_name(sentence, at) => before.push(word.as_a_hint()),
                Kind::Word(word) if at < figure => before.push(word.clone()),
                Kind::Word(word) => after.push(word.clone()),
                _ => {}
            }
        }
        slots.words = after.into_iter().rev().chain(before).collect();
        // "Birch had 42% of the prefecture's revenue" is about its revenue.
        if let Some(whole) = slots.whole.as_ref().filter(|whole| !whole.places.is_empty() && !slots.places.is_empty()) {
            fill(&mut slots.metrics, &whole.metrics);
        }
        slots
    }

    /// Whether the word filled a slot, and has nothing more to say.
    fn take(&mut self, word: &Word, is_compared: bool, is_of_the_whole: bool) -> bool {
        let is_a_place = !word.places.is_empty();
        let is_a_yardstick = ["mean", "median", "schedule_gap", "target", "threshold"].iter().any(|id| word.allows(id));
        if is_compared && (is_a_place || word.is_a_metric() || is_a_yardstick && word.direction.is_none()) {
            let against = self.against.get_or_insert_default();
            against.places.extend(word.places.clone());
            against.words.extend((!is_a_place).then(|| word.clone()));
            return true;
        } else if is_of_the_whole && (is_a_place || word.is_a_metric()) {
            let whole = self.whole.get_or_insert_default();
            whole.places.extend(word.places.clone());
            whole.metrics.extend(word.is_a_metric().then(|| word.clone()));
            return true;
        }
        self.places.extend(is_a_place.then(|| word.places.clone()));
        self.metrics.extend(word.is_a_metric().then(|| word.clone()));
        (is_a_place || word.is_a_metric()) && word.measures.is_empty()
    }

    fn add_time(&mut self, sentence: &Sentence, at: usize, is_compared: bool) {
        let token = &sentence.tokens[at];
        let Some(when) = When::of(token) else { return };
        let goes_on = at > 0 && sentence.tokens[at - 1].is_time() && !sentence.tokens[at - 1].has(Role::IsABase);
        // In 由上年的末位升至第 2 位, the year is that of where it started.
        let is_a_start = at > 0
            && sentence.tokens[at - 1].has(Role::Leaves)
            && !sentence.owns(at)
            && sentence.letters.followed_by(token.range.end, &WORDS.owns).is_some();
        let is_base = is_compared
            || is_a_start
            || token.has(Role::IsABase)
            || matches!(token.kind, Kind::Years(_, false))
            || times::opens_a_range(sentence, at);
        let list = if is_base { &mut self.base } else { &mut self.times };
        match list.last_mut().filter(|_| goes_on && ["", "of", "of the"].contains(&&*sentence.between(at - 1, at))) {
            Some(last) if let Some(both) = last.joined(when) => *last = both,
            _ => list.push(when),
        }
        // The five years 2019—2023 grew from 2018.
        let counts_in = times::opens_a_range(sentence, at)
            || sentence.tokens.get(at + 1).is_some_and(|next| next.is(|word| word.phrase == "以来"));
        self.base.extend(when.year_before().filter(|_| counts_in && !sentence.is_latin));
    }

    pub fn says(&self, role: Role) -> bool {
        self.words.iter().any(|word| word.is(role))
    }

    /// With what it leaves open taken from `outer`, as a cell's is from its row and column.
    pub fn within(mut self, outer: &Slots) -> Slots {
        fill(&mut self.places, &outer.places);
        fill(&mut self.base, &outer.base);
        match (&mut self.times[..], &outer.times[..]) {
            ([own], [other]) if let Some(both) = other.joined(*own) => *own = both,
            _ => fill(&mut self.times, &outer.times),
        }
        Slots {
            metrics: [&outer.metrics[..], &self.metrics].concat(),
            words: [&outer.words[..], &self.words].concat(),
            against: self.against.or(outer.against.clone()),
            whole: self.whole.or(outer.whole.clone()),
            unit: self.unit.or(outer.unit.clone()),
            doubt: Doubt::graver(self.doubt, outer.doubt.clone()),
            ..self
        }
    }
}

pub fn fill<T: Clone>(list: &mut Vec<T>, otherwise: &[T]) {
    if list.is_empty() {
        list.extend_from_slice(otherwise);
    }
}

/// The "median" of "median earnings" may be what a table holds, and no summary of its rows.
fn opens_an_unknown_name(sentence: &Sentence, at: usize) -> bool {
    let is_next_unread = sentence.tokens.get(at + 1).is_some_and(|next| next.is_unread());
    sentence.is_latin
        && sentence.tokens[at].is(|word| word.says("median"))
        && is_next_unread
        && sentence.between(at, at + 1).is_empty()
}

/// It is in what follows 比 or "than", or stands before 相比, and the figure is not its own.
fn is_compared(sentence: &Sentence, phrase: &Phrase, at: usize) -> bool {
    let tokens = sentence.tokens;
    let is_a_part = |at: &usize| {
        let is_a_yardstick = tokens[*at].is(|word| {
            word.direction.is_none() && (word.allows("mean") || word.is(Role::Pace) || word.is(Role::Level))
        });
        tokens[*at].is_place() || tokens[*at].is_time() && !tokens[*at].has(Role::IsABase) || is_a_yardstick
    };
    let start = (0..at).rev().take_while(is_a_part).last().unwrap_or(at);
    let end = (at + 1..tokens.len()).take_while(is_a_part).last().unwrap_or(at);
    let is_next =
        |sign: &usize| phrase.words.contains(sign) && WORDS.after_a_comparison.has(&sentence.between(*sign, start));
    let sign = start.checked_sub(1).filter(is_next).map(|sign| &tokens[sign]);
    // 是柳浦县的 2 倍, and "twice its revenue".
    let is_times = |figure: &usize| tokens[*figure].number().is_some_and(|number| number.is_in(TIMES));
    if let Some(&figure) = phrase.figures.iter().find(|figure| is_times(figure))
        && (sentence.owns(end) || at > figure && sentence.is_latin)
    {
        return true;
    }
    // "On" compares only with a time. In 比上年地区生产总值 and "ahead of Birch in revenue", the metric is not compared.
    let fits = |sign: &str| {
        let is_set_apart = || !sentence.is_latin || sentence.between(at - 1, at).split(' ').any(|word| word == "in");
        let is_the_subject = start < at && tokens[at].is_metric() && is_set_apart();
        tokens[at].is_time() || !(["on", "since"].contains(&sign) || is_the_subject)
    };
    let follows_a_sign = sign.is_some_and(|sign| {
        let leaves_a_time = sign.has(Role::Leaves) && tokens[at].is_time() && sentence.is_latin;
        leaves_a_time || sign.is(|word| word.is(Role::Compares) && fits(&word.phrase))
    });
    let is_last_of_its_kind = !tokens[at + 1..=end].iter().any(|other| other.is_place() && tokens[at].is_place());
    let precedes_a_sign = tokens.get(end + 1).is_some_and(|next| next.has(Role::Compared))
        && is_last_of_its_kind
        && (at == end || tokens[at].is_time() == tokens[end].is_time());
    (follows_a_sign || precedes_a_sign)
        && !(sentence.owns(end) && phrase.figures.iter().any(|figure| *figure > end) && phrase.bound.is_none())
}

/// It is in what follows 占 or the "of" after a percentage, or is the second of a ratio.
fn is_of_the_whole(sentence: &Sentence, phrase: &Phrase, at: usize) -> bool {
    let (tokens, letters) = (sentence.tokens, sentence.letters);
    let names = |at: &usize| {
        let token = &tokens[*at];
        token.is_place()
            || token.is_metric()
            || token.is_time()
            || token.is(|word| word.says("total") || word.is(Role::Level))
    };
    let is_a_percentage = |at: usize| tokens[at].number().is_some_and(|number| number.is_in(PERCENT));
    let start = (0..at).rev().take_while(names).last().unwrap_or(at);
    let follows_a_sign = start.checked_sub(1).is_some_and(|sign| {
        let follows_of = letters.followed_by(tokens[sign].range.end, &WORDS.of_a_whole).is_some();
        tokens[sign].has(Role::Divides) && phrase.words.contains(&sign) || is_a_percentage(sign) && follows_of
    });
    // 仅为柳浦县的 68%.
    let is_owed = sentence.owns(at)
        && phrase.figures.first().is_some_and(|figure| is_a_percentage(*figure))
        && !tokens[at].is_time()
        && letters.preceded_by(tokens[at].range.start, &WORDS.before_a_whole).is_some();
    let first = phrase.words.iter().copied().rfind(|&word| word < at && tokens[word].is_metric());
    let is_second = first.is_some_and(|first| WORDS.in_a_ratio.has(&sentence.between(first, at)))
        && phrase.words.iter().any(|&word| tokens[word].is(|word| word.says("share")));
    follows_a_sign || is_owed || is_second && tokens[at].is_metric()
}
