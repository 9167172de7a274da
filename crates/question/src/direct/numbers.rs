//! Numbers, ranks, units and periods as a question writes them.

use std::ops::Range;

use lockgate_core::numerals;
use lockgate_core::period::{Frequency, Period};
use lockgate_core::phrases::TokenKind;
use lockgate_core::words::Words;

use super::ask::Amount;
use super::items::{Sense, Span};
use super::lexer::{Candidate, Cost};
use super::table::Table;
use super::words::LISTS;
use crate::{Meaning, Question, times};

/// In tokens.
const LONGEST_UNIT: usize = 5;
const YEARS_IN_A_PLAN: i32 = 5;

pub fn candidates(question: &Question, table: &Table) -> Vec<Candidate> {
    let mut all = periods(question);
    let others: Vec<(f64, String)> = table.other_units().map(|unit| table.size_of(unit)).collect();
    for at in 0..question.tokens.len() {
        all.extend(numbers(question, at));
        for end in (at + 1..=question.tokens.len()).take(LONGEST_UNIT) {
            let words = question.words(&(at..end));
            let is_unit = lockgate_data::size_of_unit(words, table.vocabulary).is_some()
                || others.iter().any(|(_, base)| *base == table.size_of(words).1);
            let is_clean = |at: usize| {
                question.tokens[at].kind != TokenKind::Punctuation
                    || question.at(at).contains(['$', '€', '£', '¥', '‰'])
            };
            // A header may say "in yuan", but the sentence of an answer may not.
            let has_a_lead_in =
                || end > at + 1 && table.size_of(question.words(&(at + 1..end))) == table.size_of(words);
            let is_a_word = question.tokens[at].kind != TokenKind::Number && is_clean(at) && is_clean(end - 1);
            if is_unit && is_a_word && !has_a_lead_in() {
                all.push(Candidate::new(at..end, Sense::Unit(words.to_owned()), Cost::Loose));
            }
        }
    }
    all
}

fn periods(question: &Question) -> Vec<Candidate> {
    let tokens = |bytes: Range<usize>| {
        let start = question.tokens.partition_point(|token| token.span.end <= bytes.start);
        start..question.tokens.partition_point(|token| token.span.start < bytes.end)
    };
    let years = (0..question.tokens.len()).filter_map(|at| times::year(question, at)).filter_map(|year| {
        let Meaning::Period(period) = year.meaning else { return None };
        Some((year.tokens, Sense::Period(period)))
    });
    let dated = Period::find(question.text).into_iter().filter(|(_, period)| period.frequency != Frequency::Year);
    let is_chance = |bytes: &Range<usize>| {
        [&LISTS.chance_months, &LISTS.counted_months]
            .iter()
            .any(|list| list.has(&question.text[bytes.clone()].to_lowercase()))
    };
    let parts = Period::find_parts(question.text).into_iter().filter(|(bytes, _)| !is_chance(bytes));
    let plans = LISTS.plans.iter().flat_map(|(name, &first)| {
        let periods: Vec<Period> = (first..first + YEARS_IN_A_PLAN).map(Period::year).collect();
        let sense = Sense::Span(Span { periods, is_recent: true });
        question.text.match_indices(name).map(move |(at, name)| (tokens(at..at + name.len()), sense.clone()))
    });
    years
        .chain(plans)
        .chain(dated.map(|(bytes, period)| (tokens(bytes), Sense::Period(period))))
        .chain(parts.map(|(bytes, part)| (tokens(bytes), Sense::Part(part))))
        .map(|(tokens, sense)| Candidate::new(tokens, sense, Cost::Declared))
        .collect()
}

/// Every reading as a number or a rank that starts at this token.
fn numbers(question: &Question, at: usize) -> Vec<Candidate> {
    let after = |openings: &Words| {
        let spells = |end: &usize| {
            let words: Vec<&str> = (at..*end).map(|at| question.at(at)).collect();
            openings.has(&words.concat()) || openings.has(&words.join(" "))
        };
        number(question, (at + 1..=at + 3).find(spells)?)
    };
    let amount = |value: f64, unit: Option<&str>| Sense::Number(Amount { value, unit: unit.map(str::to_owned) });
    let word = question.at(at);
    let suffixed = LISTS.ordinal_endings.iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok());
    let spelt = numerals::ordinals().iter().position(|ordinal| ordinal == word);
    let readings = [
        number(question, at).map(|(value, end)| (amount(value, None), end)),
        after(&LISTS.minus).map(|(value, end)| (amount(-value, None), end)),
        after(&LISTS.percent_openings).map(|(value, end)| (amount(value, Some("%")), end)),
        after(&LISTS.ordinal_openings).map(|(value, end)| (Sense::Ordinal(value as usize), end)),
        suffixed.or(spelt).map(|rank| (Sense::Ordinal(rank), at + 1)),
    ];
    readings.into_iter().flatten().map(|(sense, end)| Candidate::new(at..end, sense, Cost::Loose)).collect()
}

/// Its value, and the token after it. A scale such as 亿 is left for its unit.
fn number(question: &Question, at: usize) -> Option<(f64, usize)> {
    let token = question.tokens.get(at)?;
    if token.kind != TokenKind::Number {
        let in_english = numerals::cardinals().iter().position(|cardinal| cardinal == token.text);
        let characters = question.tokens[at..].iter().filter_map(|token| token.text.chars().next());
        let in_chinese =
            numerals::chinese(characters.take_while(|c| numerals::power(*c).is_none_or(|power| power < 1e4)));
        return in_english.map(|count| (count as f64, at + 1)).or(in_chinese.map(|own| (own.value, at + own.length)));
    }
    let is_joined = |mark: usize| {
        let is_tight = |at: usize| question.tokens[at].span.end == question.tokens[at + 1].span.start;
        question.tokens.get(mark + 1).is_some_and(|next| next.kind == TokenKind::Number)
            && is_tight(mark - 1)
            && is_tight(mark)
    };
    let mut end = at + 1;
    while question.at(end) == "," && is_joined(end) && question.at(end + 1).len() == 3 {
        end += 2;
    }
    if question.at(end) == "." && is_joined(end) {
        end += 2;
    }
    let value: f64 = question.words(&(at..end)).replace(',', "").parse().ok()?;
    // A hyphen is no token. After a digit it joins a range.
    let is_negative = question.text[..token.span.start].strip_suffix('-').is_some_and(|before| {
        !before.trim_end().ends_with(|c: char| c.is_ascii_digit())
            && !before.ends_with(|c: char| c.is_ascii_alphabetic() || c == '%')
    });
    Some((if is_negative { -value } else { value }, end))
}
