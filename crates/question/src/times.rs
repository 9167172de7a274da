//! Years, "last year" and "the next three years".

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use lockgate_core::numerals;
use lockgate_core::period::{Frequency, Period};
use lockgate_core::phrases::{Phrases, TokenKind};

use super::words::WORDS;
use super::{Meaning, Mention, Question, Span};

/// Numbered periods are no years, and lie much further from any plan.
const MOST_YEARS_TO_A_PLAN: i64 = 50;

#[derive(Clone, Copy)]
enum Word {
    /// So many years before this one.
    YearsAgo(i64),
    Latest,
    Ahead(Span),
    /// A plan that ends in this year.
    Until(i64),
}

static RELATIVE_YEARS: LazyLock<Phrases<Word>> = LazyLock::new(|| {
    let ago = WORDS.years_ago.iter().map(|(years, list)| (list, Word::YearsAgo(*years)));
    let ahead = WORDS.years_ahead.iter().map(|(years, list)| (list, Word::Ahead(Span::YearsOn(*years))));
    let ahead = ahead.chain(WORDS.months_ahead.iter().map(|(months, list)| (list, Word::Ahead(Span::Months(*months)))));
    let ahead = ahead.chain(WORDS.plans.iter().map(|(year, list)| (list, Word::Until(*year))));
    let mut phrases = Phrases::default();
    for (list, word) in ago.chain([(&WORDS.latest_year, Word::Latest)]).chain(ahead) {
        list.iter().for_each(|phrase| phrases.add_name(phrase, word));
    }
    phrases
});

pub fn find(question: &Question, periods: &[Period], this_year: i64) -> Vec<Mention> {
    let mut mentions: Vec<Mention> = (0..question.tokens.len())
        .filter_map(|at| {
            year(question, at).or_else(|| span_ahead(question, at)).or_else(|| years_ago(question, at, this_year))
        })
        .collect();
    let words = RELATIVE_YEARS.find(&question.tokens);
    let says_this_year = words.iter().any(|found| matches!(found.tag, Word::YearsAgo(0)));
    let has_a_horizon = mentions.iter().any(|mention| matches!(mention.meaning, Meaning::Horizon(_)));
    let is_under_way = |latest: &Period, ago: i64| {
        ago == 0 && i64::from(latest.in_year()) == this_year && latest.frequency == Frequency::YearToDate
    };
    for found in words {
        let latest = periods.last().copied();
        let is_chance = WORDS.before_a_chance_year.has(question.before(found.tokens.start));
        let meaning = match *found.tag {
            Word::Ahead(count) => Meaning::Horizon(count),
            Word::Until(year) => match latest.map(|latest| year - i64::from(latest.in_year())) {
                Some(years @ 1..=MOST_YEARS_TO_A_PLAN) if !has_a_horizon => Meaning::Horizon(Span::YearsOn(years)),
                _ => continue,
            },
            Word::YearsAgo(2) if is_chance => continue,
            Word::YearsAgo(2) => Meaning::Period(in_year(this_year - 2)),
            // "This year against last year" is about this year.
            Word::YearsAgo(_) if says_this_year && !matches!(found.tag, Word::YearsAgo(0)) => continue,
            // Statistics lag the calendar, and people mean the newest that there are.
            Word::YearsAgo(ago) => Meaning::RelativePeriod {
                period: latest
                    .filter(|latest| i64::from(latest.in_year()) < this_year - ago || is_under_way(latest, ago))
                    .unwrap_or(in_year(this_year - ago)),
                calendar: Some(in_year(this_year - ago)).filter(|_| !latest.is_some_and(|own| is_under_way(&own, ago))),
            },
            Word::Latest => match latest {
                Some(period) => Meaning::RelativePeriod { period, calendar: None },
                None => continue,
            },
        };
        mentions.push(Mention { tokens: found.tokens, meaning });
    }
    if let Some(&latest) = periods.last().filter(|latest| latest.frequency != Frequency::Year) {
        let shorter = parts_of_years(question, &mentions, latest);
        mentions.extend(shorter);
    }
    mentions
}

fn in_year(year: i64) -> Period {
    Period::year(year as i32)
}

/// Halves, quarters, months and spans. One without its year takes that of a `year` just before it, or else the latest.
fn parts_of_years(question: &Question, years: &[Mention], latest: Period) -> Vec<Mention> {
    let tokens = |span: Range<usize>| {
        let start = question.tokens.partition_point(|token| token.span.end <= span.start);
        start..question.tokens.partition_point(|token| token.span.start < span.end)
    };
    let dated = Period::find(question.text).into_iter().filter(|(_, period)| period.frequency != Frequency::Year);
    let mut found: Vec<Mention> =
        dated.map(|(span, period)| Mention { tokens: tokens(span), meaning: Meaning::Period(period) }).collect();
    let year_ends: HashMap<usize, &Mention> = years.iter().map(|year| (year.tokens.end, year)).collect();
    for (span, (frequency, part)) in Period::find_parts(question.text) {
        // "May" is also a verb.
        let is_plain = frequency != Frequency::Month || !question.text[span.clone()].is_ascii();
        let own = tokens(span);
        let gap = usize::from(WORDS.between_a_year_and_its_part.has(question.before(own.start)));
        let in_year = |year: Period| Period::within(year.in_year(), frequency, part).filter(|_| is_plain);
        let before = own.start.checked_sub(gap).and_then(|end| year_ends.get(&end));
        let meaning = match before.map(|year| &year.meaning) {
            Some(&Meaning::Period(year)) => in_year(year).map(Meaning::Period),
            Some(&Meaning::RelativePeriod { period, calendar }) => {
                in_year(period).map(|period| Meaning::RelativePeriod { period, calendar: calendar.and_then(in_year) })
            }
            _ => {
                let has_ended = |own: &Period| own.last_month() <= latest.last_month();
                in_year(latest).filter(has_ended).or(in_year(latest.years_before(1))).map(Meaning::Period)
            }
        };
        let start = before.map_or(own.start, |year| year.tokens.start);
        found.extend(meaning.map(|meaning| Mention { tokens: start..own.end, meaning }));
    }
    found
}

/// Whether the token at `at` makes an amount of the number before it. The 人 of 人均 and 人口 does not.
pub fn is_amount(question: &Question, at: usize) -> bool {
    WORDS.amounts.has(question.at(at)) && !WORDS.never_after_an_amount.has(question.at(at + 1))
}

/// `2023`, `2023年` or `二〇二三年`.
pub fn year(question: &Question, at: usize) -> Option<Mention> {
    let in_characters = || numerals::spelt(&(at..at + 4).map(|at| question.at(at)).collect::<String>());
    let (year, mut end) = match question.tokens[at].kind {
        TokenKind::Number if question.at(at).len() == 4 => (question.at(at).parse().ok()?, at + 1),
        TokenKind::Han => (i64::from(in_characters()?), at + 4),
        TokenKind::Word => (question.at(at).strip_prefix("fy")?.parse().ok()?, at + 1),
        _ => return None,
    };
    let is_decimals = question.before(at) == "."
        && at > 1
        && question.tokens[at - 2].kind == TokenKind::Number
        && question.tokens[at - 1].span.end == question.tokens[at].span.start;
    let is_amount = is_amount(question, end);
    for suffix in &WORDS.year_endings {
        end += usize::from(question.at(end) == suffix);
    }
    ((1900..=2100).contains(&year) && !is_amount && !is_decimals)
        .then_some(Mention { tokens: at..end, meaning: Meaning::Period(in_year(year)) })
}

/// `未来三年`, `五年后`, `next three years` or `five years ahead`, from the count at `at`.
fn span_ahead(question: &Question, at: usize) -> Option<Mention> {
    // Too long a horizon must be refused, and not passed over. Four digits are a year.
    let long = question.at(at).parse().ok().filter(|count| (100..1000).contains(count));
    let (count, unit) = long.map(|count| (count, at + 1)).or_else(|| count(question, at))?;
    let in_unit = |last: usize| {
        let word: String = (unit..=last).map(|at| question.at(at)).collect();
        let months = [(&WORDS.years, 12), (&WORDS.quarters, 3), (&WORDS.months, 1)]
            .into_iter()
            .find(|(words, _)| words.has(&word));
        let span = months
            .map(|(_, months)| Span::Months(count * months))
            .or(WORDS.periods.has(&word).then_some(Span::Periods(count)));
        Some((span?, last))
    };
    // Each Chinese character is a token.
    let (span, unit) = (unit..question.tokens.len().min(unit + 3)).rev().find_map(in_unit)?;
    let lead =
        |length: usize| at.checked_sub(length).map(|start| (start..at).map(|at| question.at(at)).collect::<String>());
    let tokens =
        match (1..=4).rev().find(|&length| lead(length).is_some_and(|lead| WORDS.before_a_span_ahead.has(&lead))) {
            Some(length) => at - length..unit + 1,
            None if WORDS.after_a_span_ahead.has(question.at(unit + 1)) => at..unit + 2,
            None => return None,
        };
    (count > 0).then_some(Mention { tokens, meaning: Meaning::Horizon(span) })
}

/// A span in the data's own periods, if it is a whole number of them. With no periods, those are years.
pub fn in_periods(span: Span, periods: &[Period]) -> Option<i64> {
    let last = periods.last().copied().unwrap_or(Period::year(0));
    // Running totals are published for only some months.
    let is_published =
        |part: &i32| last.frequency != Frequency::YearToDate || periods.iter().any(|own| own.part() == *part);
    let parts: Vec<i32> = (1..=last.frequency.per_year()).filter(is_published).collect();
    let months = match span {
        Span::Periods(count) => return Some(count),
        Span::Months(months) => months,
        Span::YearsOn(years) => 12 * years + i64::from(12 - last.last_month()),
    };
    let length = i64::from(12 / last.frequency.per_year());
    let is_a_period = |step: &i64| parts.contains(&last.plus(*step as i32).part());
    let count = (1..=months / length).filter(is_a_period).count() as i64;
    (months % length == 0 && count > 0).then_some(count)
}

/// `三年前` or `three years ago`, by the calendar.
fn years_ago(question: &Question, at: usize, this_year: i64) -> Option<Mention> {
    let (count, unit) = count(question, at)?;
    let is_ago = WORDS.years.has(question.at(unit)) && WORDS.after_a_span_ago.has(question.at(unit + 1));
    is_ago.then_some(Mention { tokens: at..unit + 2, meaning: Meaning::Period(in_year(this_year - count)) })
}

pub fn is_count(question: &Question, at: usize) -> bool {
    count(question, at).is_some()
}

/// A count under a hundred, and the token after it.
pub fn count(question: &Question, at: usize) -> Option<(i64, usize)> {
    let word = question.at(at);
    let in_english = || numerals::cardinals().iter().position(|cardinal| cardinal == word).map(|count| count as i64);
    if let Some(count) = word.parse().ok().or_else(in_english) {
        return (count < 100).then_some((count, at + 1));
    }
    // Each Chinese character is a token.
    let numeral = numerals::chinese((at..).map_while(|at| question.at(at).chars().next()))?;
    (numeral.value < 100.0 && numeral.step == 1.0).then_some((numeral.value as i64, at + numeral.length))
}
