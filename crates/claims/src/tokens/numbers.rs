//! Reading one number, and telling a figure from a year, a list number or a name.

use std::ops::Range;

use lockgate_core::numerals::{self, Numeral};
use lockgate_core::words::Words;

use super::letters::{Letters, is_joining};
use super::units::{Unit, Units};
use crate::words::{self, WORDS};

#[derive(Clone, Debug, Default)]
pub struct Number {
    pub value: f64,
    /// The size of its last digit.
    pub step: f64,
    pub is_signed: bool,
    pub unit: Option<Unit>,
    pub is_rank: bool,
    /// As in "100 多亿".
    pub is_exceeded: bool,
    /// As in "the top 10".
    pub is_among: bool,
    /// As in "a third".
    pub is_a_fraction: bool,
}

impl Number {
    /// It is said of what is off by up to a tenth of it, or by 3 points.
    pub fn fraction(percent: f64) -> Number {
        let unit = Some(Unit { kind: Some(words::PERCENT.into()), size: 1.0 });
        Number { value: percent, step: (percent / 5.0).min(6.0), unit, is_a_fraction: true, ..Number::default() }
    }

    pub fn is_in(&self, kind: &str) -> bool {
        self.unit.as_ref().is_some_and(|unit| unit.is(kind))
    }
}

pub enum Read {
    Figure(Number),
    Year(i32),
    /// So many years, and whether they name a time, as in "five years ago", or the stretch since then.
    Years(i32, bool),
    /// Any other stretch of time, as in "the next three months".
    Span,
    Name,
}

pub fn read(letters: &Letters, at: usize, units: &Units) -> Option<(Read, Range<usize>)> {
    if letters.at(at).is_ascii_digit() { in_digits(letters, at, units) } else { in_words(letters, at, units) }
}

fn in_digits(letters: &Letters, start: usize, units: &Units) -> Option<(Read, Range<usize>)> {
    let digits = |at: usize| letters.skip(at, |c| c.is_ascii_digit());
    let mut end = digits(start);
    let is_wide = |at: usize| !letters.0[at].written.is_ascii();
    while letters.at(end) == ','
        && digits(end + 1) == end + 4
        && is_wide(end) == is_wide(start)
        && digits(start) - start <= 3
    {
        end += 4;
    }
    let is_year = end == start + 4 && ["19", "20"].contains(&&*letters.text(start..start + 2));
    let mut decimals = 0;
    if letters.at(end) == '.' && letters.at(end + 1).is_ascii_digit() {
        decimals = digits(end + 1) - end - 1;
        end += decimals + 1;
    }
    let mut step = 0.1f64.powi(decimals as i32);
    if decimals > 0
        && letters.at(end) == 'e'
        && let Ok(power) = letters.text(end + 1..digits(end + 2)).parse::<i32>()
    {
        (step, end) = (step * 10f64.powi(power), digits(end + 2));
    }
    let value: f64 = letters.text(start..end).replace(',', "").parse().ok()?;
    let mut number = Number { value, step, ..Number::default() };
    let after = with_unit(letters, end, units, &mut number);
    let has_rank_sign = letters.preceded_by(start, &WORDS.rank_signs).is_some();
    let is_among = letters.preceded_by(start, &WORDS.among_the_first).is_some();
    number.unit.take_if(|unit| unit.is(words::PLACES) && (has_rank_sign || is_among));
    let kind = number.unit.as_ref().map(|unit| unit.kind.as_deref().unwrap_or(""));
    if is_year && decimals == 0 && kind.is_none_or(|kind| kind == "years") {
        return Some((Read::Year(value as i32), start..letters.followed_by(end, &WORDS.after_a_year).unwrap_or(end)));
    }
    let ordinal = WORDS.ordinal_endings.iter().find_map(|ending| letters.word(end, ending));
    let opens_list = (0..start).all(|at| " (-#>".contains(letters.at(at)))
        && decimals == 0
        && end - start < 3
        && ".、)".contains(letters.at(end));
    let follows_a_word =
        letters.text(start.saturating_sub(3)..start.saturating_sub(1)).trim_end().ends_with(is_joining);
    let is_listed = letters.before(start) == '(' && letters.at(end) == ')' && end - start == 1 && !follows_a_word;
    let is_joined = !letters.is_edge(start)
        || letters.before(start) == '-' && letters.at(start.wrapping_sub(2)).is_ascii_alphabetic()
        || letters.before(start) == '.' && is_joining(letters.at(start.wrapping_sub(2))) && !has_rank_sign
        || letters.at(end) == '.' && letters.at(end + 1).is_ascii_digit();
    let currency = letters.preceded_by(start, &WORDS.currency_signs).filter(|_| kind.is_none_or(str::is_empty));
    let is_named = kind.is_none()
        && (!letters.is_edge(end) && ordinal.is_none()
            || letters.preceded_by(start, &WORDS.before_a_name).is_some()
                && (decimals == 0 || letters.before(start) != '[')
            || decimals == 0 && letters.followed_by(end, &WORDS.after_a_name).is_some());
    let is_span = decimals == 0
        && (kind == Some("years") || letters.followed_by(end, &WORDS.spans).is_some())
        && letters.preceded_by(start, &WORDS.before_a_span).is_some();
    let is_convention = kind == Some(words::PERCENT)
        && WORDS.conventions.iter().any(|words::Convention { levels, near }| {
            levels.has(&letters.text(start..end))
                && (letters.followed_by(after, near).is_some()
                    || letters.preceded_by(start, near).is_some_and(|at| letters.at(at) == 's'))
        });
    if kind == Some("years")
        && decimals == 0
        && let Some(read) = years_back(letters, start..after, value)
    {
        return Some(read);
    } else if is_span {
        return Some((Read::Span, start..after));
    } else if opens_list || is_listed || is_joined && currency.is_none() || is_named || is_convention {
        return Some((Read::Name, start..past_a_range(letters, letters.skip(after, is_joining), is_named)));
    }
    let mut range = start..ordinal.unwrap_or(after);
    if let Some(from) = currency {
        let size = number.unit.as_ref().map_or(1.0, |unit| unit.size);
        number.unit = units
            .whole(letters.text(from..start).trim_start_matches("us$").trim())
            .or(units.whole("$"))
            .map(|unit| Unit { size, ..unit });
        range.start = from;
    }
    let sign = letters.before(range.start);
    let before = letters.at(range.start.wrapping_sub(2));
    if "+-负".contains(sign) && !is_joining(before) && !"%年元".contains(before) {
        (number.is_signed, number.value, range.start) =
            (true, if sign == '+' { value } else { -value }, range.start - 1);
    }
    let is_whole = decimals == 0 && number.unit.is_none();
    number.is_among = is_whole && is_among;
    number.is_rank = is_whole && (ordinal.is_some() || has_rank_sign);
    let is_in_order =
        number.is_rank && letters.before(start) == '第' && letters.followed_by(end, &WORDS.after_an_order).is_some();
    if number.is_rank
        && let Some(sign) = letters.preceded_by(start, [&*WORDS.ordinal_sign])
    {
        range.start = sign;
    }
    Some((if is_in_order { Read::Name } else { Read::Figure(number) }, range))
}

fn years_back(letters: &Letters, range: Range<usize>, count: f64) -> Option<(Read, Range<usize>)> {
    let (ago, since) =
        (letters.followed_by(range.end, &WORDS.ago), letters.followed_by(range.end, &WORDS.after_years_back));
    let start = letters.preceded_by(range.start, &WORDS.before_years_back);
    let end = ago.or(since).or(start.and(Some(range.end)))?;
    (count < 200.0).then(|| (Read::Years(count as i32, ago.is_some()), range.start..end))
}

/// The 64 of "aged 55 to 64" is as much a name as the 55.
fn past_a_range(letters: &Letters, end: usize, may_be_one: bool) -> usize {
    let second = letters.followed_by(end, &WORDS.range_signs).map(|at| letters.after_spaces(at)).filter(|_| may_be_one);
    let after = second.map(|at| letters.skip(at, |c| c.is_ascii_digit())).filter(|after| Some(*after) != second);
    after.filter(|after| !".%".contains(letters.at(*after))).unwrap_or(end)
}

/// Gives the number its unit, and says where that ends.
fn with_unit(letters: &Letters, end: usize, units: &Units, number: &mut Number) -> usize {
    let next = letters.after_spaces(end);
    let found = units.read(letters, next, false).or_else(|| units.bracketed(letters, next));
    let Some((unit, after)) = found else { return end };
    number.is_exceeded = letters.text(end..after + 1).contains(|c| WORDS.and_more.contains(c));
    number.unit = Some(unit);
    after
}

/// Numerals are figures only with a unit or as a rank. Otherwise 一 and "one" would be everywhere.
fn in_words(letters: &Letters, start: usize, units: &Units) -> Option<(Read, Range<usize>)> {
    let is_ranked = |at: usize| letters.preceded_by(at, &WORDS.before_a_rank).is_some();
    if let Some(Numeral { value, step, length }) = listed(letters, start, numerals::ordinals()) {
        let end = start + length;
        let is_rank = is_ranked(start) || letters.followed_by(end, &WORDS.after_an_ordinal_rank).is_some();
        return is_rank.then(|| (Read::Figure(Number { value, step, is_rank, ..Number::default() }), start..end));
    }
    let percent = letters.word(start, &WORDS.percent_of);
    let ordinal = letters.word(start, &WORDS.ordinal_sign);
    let from = percent.or(ordinal).unwrap_or(start);
    let Numeral { value, step, length } = numerals::chinese((from..letters.len()).map(|at| letters.at(at)))
        .or_else(|| listed(letters, from, numerals::cardinals()).filter(|_| from == start))
        .or_else(|| percent.and_then(|_| plain_digits(letters, from)))?;
    let end = from + length;
    let mut number = Number { value, step, is_rank: ordinal.is_some(), ..Number::default() };
    let after = if percent.is_some() || number.is_rank { end } else { with_unit(letters, end, units, &mut number) };
    number.is_among = letters.preceded_by(start, &WORDS.among_the_first).is_some()
        && number.unit.take_if(|unit| unit.is(words::PLACES)).is_some();
    number.unit = percent.and(units.whole(words::PERCENT)).or(number.unit);
    let is_figure = match number.unit.as_ref().map(|unit| unit.kind.as_deref()) {
        _ if number.is_among => true,
        _ if number.is_rank => {
            letters.followed_by(end, &WORDS.after_a_rank).is_some()
                || !letters.at(end).is_alphanumeric() && (is_ranked(start) || letters.before(start).is_alphanumeric())
        }
        Some(Some("years")) => return years_back(letters, start..after, value).or(Some((Read::Span, start..after))),
        Some(Some("个")) => letters.preceded_by(start, &WORDS.before_a_count).is_some(),
        Some(Some(words::TIMES | words::PLACES)) => true,
        // "一人", "one point": an article, as often as not.
        Some(_) => value != 1.0 || after - start > 2 && letters.at(start) == '一',
        None if is_in_a_count(letters, start..end) => true,
        None => numerals::power(letters.before(end)).is_some_and(|power| power >= 1e4),
    };
    Some((if is_figure { Read::Figure(number) } else { Read::Name }, start..if is_figure { after } else { end }))
}

/// Either numeral of "three of the four". "One of the four" only says what something is.
fn is_in_a_count(letters: &Letters, own: Range<usize>) -> bool {
    let is_a_number =
        |at: usize| letters.at(at).is_ascii_digit() || listed(letters, at, numerals::cardinals()).is_some();
    let several = || numerals::cardinals().iter().skip(2);
    let is_first = several().any(|word| word == letters.text(own.clone()))
        && WORDS
            .out_of
            .iter()
            .filter_map(|sign| letters.followed_by(own.end, [sign]))
            .any(|end| is_a_number(letters.after_spaces(end)));
    let mut signs = WORDS.out_of.iter().filter_map(|sign| letters.preceded_by(own.start, [sign]));
    is_first || signs.any(|start| letters.preceded_by(start, several()).is_some())
}

/// The word at `start`, if it is one of `list`, which counts from zero.
fn listed(letters: &Letters, start: usize, list: &Words) -> Option<Numeral> {
    if !letters.at(start).is_ascii_alphabetic() || !letters.is_edge(start) {
        return None;
    }
    let (value, end) = (0..).zip(list).find_map(|(value, word)| Some((value, letters.word(start, word)?)))?;
    Some(Numeral { value: f64::from(value), step: 1.0, length: end - start })
}

/// The 5.5 of 百分之5.5.
fn plain_digits(letters: &Letters, start: usize) -> Option<Numeral> {
    let written = letters.text(start..letters.skip(start, |c| c.is_ascii_digit() || c == '.'));
    let decimals = written.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    Some(Numeral { value: written.parse().ok()?, step: 0.1f64.powi(decimals as i32), length: written.len() })
}
