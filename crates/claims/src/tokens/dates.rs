//! Months, quarters and halves, and the dates and times that are no figures.

use std::cell::LazyCell;
use std::ops::Range;

use lockgate_core::period::{Frequency, Scanned};
use lockgate_core::phrases::is_han;

use super::letters::Letters;
use super::{Found, Kind};
use crate::words::WORDS;

/// A date from this day on stands for its month, as in "at 30 September".
const MONTH_END: u32 = 28;

/// In order. Of two that start together, only the longer is there.
pub fn find(letters: &Letters) -> Vec<Found> {
    let text = letters.text(0..letters.len());
    let starts = LazyCell::new(|| text.char_indices().map(|(at, _)| at).collect::<Vec<usize>>());
    let place = |bytes: Range<usize>| {
        starts.partition_point(|at| *at < bytes.start)..starts.partition_point(|at| *at < bytes.end)
    };
    // Most cells of a table are bare figures. A period that is meant has a word, or a hyphen after its year.
    let may_have_one = text.contains(char::is_alphabetic) || text.trim_start_matches('-').contains('-');
    let scanned = Scanned::new(if may_have_one { &text } else { "" });
    let dated = scanned.periods().into_iter().filter(|(_, period)| period.frequency != Frequency::Year);
    let dated = dated.map(|(bytes, period)| (Kind::Period(period), place(bytes)));
    let parts = scanned.parts().into_iter().map(|(bytes, part)| (Kind::Part(part), place(bytes)));
    let periods = dated.chain(parts).filter(|(kind, range)| is_meant(letters, kind, range));
    let mut found: Vec<Found> = periods.map(|(kind, range)| with_its_day(letters, kind, range)).collect();
    found.extend((0..letters.len()).filter_map(|at| Some((None, at..date_or_time(letters, at)?))));
    found.sort_by_key(|(_, range)| (range.start, usize::MAX - range.end));
    found.dedup_by_key(|(_, range)| range.start);
    found
}

/// Prose has many a "may", "5m" and "2023.5".
fn is_meant(letters: &Letters, kind: &Kind, range: &Range<usize>) -> bool {
    let text = letters.text(range.clone());
    let has_a_month = text.split(|c: char| !c.is_alphabetic()).any(|word| WORDS.months.has(word));
    let is_chance = WORDS.chance_months.has(&text) && !letters.0[range.start].written.is_uppercase();
    let is_counted = WORDS.counted_parts.any_in(&text) && !WORDS.from_the_start.any_in(&text);
    let is_in_a_number =
        ".,".contains(letters.before(range.start)) && letters.at(range.start.wrapping_sub(2)).is_ascii_digit();
    let is_written_as_ours = matches!(kind, Kind::Period(period) if period.to_string().eq_ignore_ascii_case(&text));
    (has_a_month || WORDS.part_signs.any_in(&text) || is_written_as_ours)
        && !is_chance
        && !is_counted
        && !is_in_a_number
}

fn with_its_day(letters: &Letters, kind: Kind, range: Range<usize>) -> Found {
    let from = letters.after_spaces(range.end);
    let day = days(letters, from).filter(|_| is_han(letters.before(range.end)));
    match day.and_then(|end| letters.followed_by(end, &WORDS.day_signs)) {
        Some(end) => {
            let day: u32 = letters.text(from..digits(letters, from)).parse().unwrap_or(0);
            ((day >= MONTH_END).then_some(kind), range.start..end)
        }
        None => (Some(kind), range),
    }
}

fn digits(letters: &Letters, at: usize) -> usize {
    letters.skip(at, |c| c.is_ascii_digit())
}

/// The end of `24`, `24th` or `24–30`.
fn days(letters: &Letters, at: usize) -> Option<usize> {
    let day = |at: usize| {
        let end = digits(letters, at);
        let goes_on = letters.at(end) == '%' || ".,".contains(letters.at(end)) && letters.at(end + 1).is_ascii_digit();
        letters.text(at..end).parse().ok().filter(|day: &u32| (1..=31).contains(day) && end - at < 3 && !goes_on)?;
        Some(WORDS.ordinal_endings.iter().find_map(|ending| letters.word(end, ending)).unwrap_or(end))
    };
    let first = day(at)?;
    Some(letters.followed_by(first, &WORDS.range_signs).and_then(|at| day(letters.after_spaces(at))).unwrap_or(first))
}

/// The end of `09:00`, `12/24/2026`, `2026-12-24`, `Dec 24, 2026` or `24-30 December`.
fn date_or_time(letters: &Letters, at: usize) -> Option<usize> {
    let c = letters.at(at);
    if !c.is_ascii_alphanumeric() || !letters.is_edge(at) || ".:".contains(letters.before(at)) && c.is_ascii_digit() {
        return None;
    }
    let with_year = |end: usize| {
        let start = letters.after_spaces(end + usize::from(letters.at(end) == ','));
        let is_a_year = digits(letters, start) == start + 4 && ["19", "20"].contains(&&*letters.text(start..start + 2));
        if is_a_year { start + 4 } else { end }
    };
    if !c.is_ascii_digit() {
        let mut months = WORDS.months.iter().take_while(|_| letters.0[at].written.is_uppercase());
        let month = months.find_map(|month| letters.word(at, month))?;
        let day = days(letters, letters.after_spaces(month + usize::from(letters.at(month) == '.')))?;
        return Some(with_year(day));
    }
    let month = days(letters, at)
        .and_then(|end| letters.followed_by(letters.followed_by(end, ["of"]).unwrap_or(end), &WORDS.months));
    month.map(with_year).or_else(|| in_digits(letters, at))
}

fn in_digits(letters: &Letters, at: usize) -> Option<usize> {
    let mark = letters.at(digits(letters, at));
    let run = letters.text(at..letters.skip(at, |c| c.is_ascii_digit() || c == mark));
    let run = run.trim_end_matches(mark);
    let lengths: Vec<usize> = run.split(mark).map(str::len).collect();
    let is_a_clock =
        || run.split(':').zip([24, 59, 59]).all(|(part, most)| part.parse().is_ok_and(|own: u32| own <= most));
    let is_one = match (mark, &lengths[..]) {
        (':', [1 | 2, 2] | [1 | 2, 2, 2]) => is_a_clock() && letters.at(at + run.len() + 1) != '%',
        ('/' | '.' | '-', [1 | 2, 1 | 2, 4] | [4, 1 | 2, 1 | 2]) | ('/', [1 | 2, 1 | 2, 2]) => true,
        _ => false,
    };
    is_one.then_some(at + run.len())
}
