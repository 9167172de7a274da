//! How many years in a row: 连续三年, "the third consecutive year" and "three years running".

use std::ops::Range;

use lockgate_core::numerals;
use lockgate_core::words::Words;

use super::letters::{Letters, is_joining};
use crate::words::WORDS;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Streak {
    pub years: i32,
    /// "The third" says that there was no fourth, and "three" does not.
    pub is_exact: bool,
}

/// All the words around the one for "in a row", if they have a count. One of months or quarters is no [`Streak`].
pub fn around(letters: &Letters, sign: Range<usize>) -> Option<(Option<Streak>, Range<usize>)> {
    let units = || WORDS.streak_years.iter().chain(&WORDS.streak_parts);
    let (streak, range, unit) = if let Some((streak, end)) = count_after(letters, sign.end) {
        let unit = end..letters.followed_by(end, units())?;
        (streak, sign.start..unit.end, unit)
    } else if let Some(from) = letters.preceded_by(sign.start, units()) {
        let (streak, start) = count_before(letters, from)?;
        (streak, start..sign.end, from..sign.start)
    } else {
        let (streak, start) = count_before(letters, sign.start)?;
        // In "the third consecutive fall", the table's periods are counted.
        let Some(end) = letters.followed_by(sign.end, units()) else { return Some((Some(streak), start..sign.end)) };
        (streak, start..end, sign.end..end)
    };
    Some((WORDS.streak_years.has(letters.text(unit).trim()).then_some(streak), range))
}

fn count_after(letters: &Letters, at: usize) -> Option<(Streak, usize)> {
    let ordinal = letters.followed_by(at, [&*WORDS.ordinal_sign]);
    let start = letters.after_spaces(ordinal.unwrap_or(at));
    let end = letters.skip(start, |c| c.is_ascii_digit() || numerals::is_numeral(c));
    let written = letters.text(start..end);
    let years = written.parse().ok().or_else(|| Some(numerals::chinese(written.chars())?.value as u8))?;
    Some((Streak { years: years.into(), is_exact: ordinal.is_some() }, end))
}

fn count_before(letters: &Letters, at: usize) -> Option<(Streak, usize)> {
    let end = (0..at).rfind(|&at| letters.at(at) != ' ')? + 1;
    let start = (0..end).rev().take_while(|&at| is_joining(letters.at(at))).last()?;
    let written = letters.text(start..end);
    let in_digits = WORDS.ordinal_endings.iter().find_map(|ending| written.strip_suffix(ending)?.parse().ok());
    let in_words = |list: &Words| u8::try_from(list.iter().position(|word| word == written)?).ok();
    let ordinal = in_digits.or_else(|| in_words(numerals::ordinals()));
    let years = ordinal.or_else(|| written.parse().ok()).or_else(|| in_words(numerals::cardinals()))?;
    Some((Streak { years: years.into(), is_exact: ordinal.is_some() }, start))
}
