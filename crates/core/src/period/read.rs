//! The ways that people write a period.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::{Frequency, Part, Period, YEARS};
use crate::numerals;
use crate::words::{Words, embedded};

/// `words.yaml` says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lists {
    months: Words,
    half_marks: Words,
    quarter_marks: Words,
    month_marks: Words,
    halves: Words,
    openings: Words,
    through: Words,
    fillers: Words,
}

static WORDS: LazyLock<Lists> = LazyLock::new(|| embedded(include_str!("words.yaml")));

/// Every word that may stand in a period. Of two meanings, the one that is listed later wins.
static MEANINGS: LazyLock<HashMap<&str, Atom>> = LazyLock::new(|| {
    let mut meanings = HashMap::default();
    meanings.extend((0..).zip(numerals::cardinals()).map(|(count, word)| (word, Atom::Count(count))));
    // A quarter's ordinal.
    meanings
        .extend((0..).zip(numerals::ordinals()).skip(1).take(4).map(|(place, word)| (word, Atom::Number(place, 1))));
    for (number, month) in (1..).zip(&WORDS.months) {
        let names = [month.get(..3), month.get(..4), Some(month)].into_iter().flatten();
        meanings.extend(names.filter(|name| *name != "marc").map(|name| (name, Atom::Month(number))));
    }
    for (words, atom) in [
        (&WORDS.fillers, Atom::Filler),
        (&WORDS.month_marks, Atom::Marks(Frequency::Month)),
        (&WORDS.quarter_marks, Atom::Marks(Frequency::Quarter)),
        (&WORDS.half_marks, Atom::Marks(Frequency::Half)),
        (&WORDS.openings, Atom::Opening),
        (&WORDS.through, THROUGH),
    ] {
        meanings.extend(words.iter().map(|word| (word, atom)));
    }
    meanings.extend((1..).zip(&WORDS.halves).map(|(half, word)| (word, Atom::Half(half))));
    meanings
});

/// "The first three quarters of 2023" has nine.
const MOST_ATOMS: usize = 12;
/// Stands for every sign and word between the two ends of a span, except a hyphen.
const THROUGH: Atom = Atom::Separator('~');

#[derive(Clone, Copy, Debug, PartialEq)]
enum Atom {
    /// With how many digits it was written in.
    Number(i32, usize),
    Marks(Frequency),
    Month(i32),
    /// Which half, as 上 says it.
    Half(i32),
    /// The 前 of 前三季度.
    Opening,
    /// The "nine" of "first nine months". It names no month by itself.
    Count(i32),
    /// A word that may stand in a period and says nothing, such as 第.
    Filler,
    Separator(char),
    Other,
}

/// In English, counted from 1.
pub fn month_name(month: i32) -> String {
    let name = WORDS.months.iter().nth(month as usize - 1).unwrap_or_default();
    name[..1].to_uppercase() + &name[1..]
}

impl Period {
    /// Reads `2023年`, `FY2023`, `2023Q1`, `2023年第一季度`, `2023-03`, `202303`, `2023年1—9月` and the like, or a whole number.
    pub fn parse(text: &str) -> Option<Period> {
        if let Some(number) = text.parse().ok().filter(|_| text.len() != 6) {
            return Some(Period::year(number));
        }
        let atoms: Vec<Atom> = atoms(text).into_iter().map(|(atom, _)| atom).collect();
        match atoms[..] {
            [Atom::Number(whole, digits)]
            | [Atom::Number(whole, digits), Atom::Separator('.' | ','), Atom::Number(0, _)] => {
                let month = Period::within(whole / 100, Frequency::Month, whole % 100);
                month.filter(|month| digits == 6 && month.is_dated()).or(Some(Period::year(whole)))
            }
            _ => of_atoms(&atoms, true)?,
        }
    }

    /// Reads a part of a year that is written without its year, as in `Q1`, `上半年`, `Mar` or `1—9月`.
    pub fn parse_part(text: &str) -> Option<Part> {
        part(&atoms(text).into_iter().map(|(atom, _)| atom).collect::<Vec<_>>())?
    }

    /// Each period that a longer text names with its year, and its bytes.
    pub fn find(text: &str) -> Vec<(Range<usize>, Period)> {
        Scanned::new(text).periods()
    }

    /// Each part of a year that a longer text names, whether or not it gives the year.
    pub fn find_parts(text: &str) -> Vec<(Range<usize>, Part)> {
        Scanned::new(text).parts()
    }
}

/// A text that is made ready to be searched for both.
pub struct Scanned<'a> {
    text: &'a str,
    atoms: Vec<Atom>,
    spans: Vec<Range<usize>>,
}

impl Scanned<'_> {
    pub fn new(text: &str) -> Scanned<'_> {
        let (atoms, spans) = atoms(text).into_iter().unzip();
        Scanned { text, atoms, spans }
    }

    /// As [`Period::find`].
    pub fn periods(&self) -> Vec<(Range<usize>, Period)> {
        search(self, |atoms| of_atoms(atoms, false))
    }

    /// As [`Period::find_parts`].
    pub fn parts(&self) -> Vec<(Range<usize>, Part)> {
        let names_a_part = self.atoms.iter().any(|atom| matches!(atom, Atom::Marks(_) | Atom::Month(_)));
        if names_a_part { search(self, part) } else { Vec::new() }
    }
}

/// What some atoms come to: nothing if they are no time, and `Some(None)` for a span that is no period, as March to May is.
type Read<T> = Option<Option<T>>;

/// The longest reading at each place wins.
fn search<T>(Scanned { text, atoms, spans }: &Scanned, read: impl Fn(&[Atom]) -> Read<T>) -> Vec<(Range<usize>, T)> {
    let is_edge = |at: usize| !matches!(atoms[at], Atom::Separator(_) | Atom::Other);
    let mut found = Vec::new();
    let mut start = 0;
    while start < atoms.len() {
        // An "of" is part of a period only before its year.
        let is_own = |end: usize| {
            let leads_to_year = |at: usize| at > start && at + 2 == end && matches!(atoms[end], Atom::Number(_, 4));
            (start..=end).all(|at| text[spans[at].clone()] != *"of" || leads_to_year(at))
        };
        let reach = atoms[start..].iter().take(MOST_ATOMS).take_while(|atom| is_edge(start) && **atom != Atom::Other);
        let mut ends = (start..start + reach.count()).rev().filter(|&end| is_edge(end) && is_own(end));
        match ends.find_map(|end| Some((end, read(&atoms[start..=end])?))) {
            Some((end, time)) => {
                found.extend(time.map(|time| (spans[start].start..spans[end].end, time)));
                start = end + 1;
            }
            None => start += 1,
        }
    }
    found
}

fn is_telling(atom: &Atom) -> bool {
    !matches!(atom, Atom::Filler | Atom::Separator(_))
}

/// A text that `is_whole` is nothing but a period, so that less is needed to show that it is one.
fn of_atoms(all: &[Atom], is_whole: bool) -> Read<Period> {
    use Atom::{Number, Separator};
    let is_year = |atom: &Atom| matches!(atom, Number(year, 4) if YEARS.contains(year));
    let in_two_digits = || {
        let last = all.iter().rposition(is_telling)?;
        let before: Vec<Atom> = all[..last].iter().copied().filter(is_telling).collect();
        (is_whole && matches!(all[last], Number(_, 2)) && single(&before).is_some() && span(all).is_none())
            .then_some(last)
    };
    let at = all.iter().position(is_year).or_else(in_two_digits)?;
    let Number(written, digits) = all[at] else { return None };
    let year = if digits == 4 { written } else { written + if written < 50 { 2000 } else { 1900 } };
    let is_first = !all[..at].iter().any(is_telling);
    let is_last = !all[at + 1..].iter().any(is_telling);
    let rest = if is_first { &all[at + 1..] } else { &all[..at] };
    let has = |mark: char| all.contains(&Separator(mark));
    let telling: Vec<Atom> = rest.iter().copied().filter(is_telling).collect();
    let part = match telling[..] {
        _ if !is_first && !is_last => return None,
        [] => Some((Frequency::Year, 1)),
        // `2020 [YR2020]`, and a financial year such as `2020/21`.
        [Number(again, 4)] if again == year || is_whole && again == year + 1 && has('/') => Some((Frequency::Year, 1)),
        [Number(next, 2)] if is_whole && is_first && next > 12 && next == (year + 1) % 100 => {
            Some((Frequency::Year, 1))
        }
        // A spreadsheet writes October as `2023.1`.
        [Number(_, 1)] if has('.') && is_first => return None,
        [Number(month, 1 | 2)]
            if is_whole && !all.contains(&THROUGH) || matches!(all, [Number(_, 4), Separator('-'), Number(_, 2)]) =>
        {
            return Period::within(year, Frequency::Month, month).map(Some);
        }
        _ => part(rest)?,
    };
    Some(part.and_then(|(frequency, part)| Period::within(year, frequency, part)))
}

fn part(atoms: &[Atom]) -> Read<Part> {
    if let Some(months) = span(atoms) {
        let kinds = [Frequency::YearToDate, Frequency::Quarter, Frequency::Half];
        let mut ending = kinds.into_iter().filter_map(|kind| Period::ending(0, kind, *months.end()));
        let same = ending.find(|period| period.first_month() == *months.start());
        return Some(same.map(|period| (period.frequency, period.part())));
    }
    let telling: Vec<Atom> = atoms.iter().copied().filter(is_telling).collect();
    single(&telling).filter(|_| !atoms.contains(&THROUGH)).map(Some)
}

/// One half, quarter or month.
fn single(telling: &[Atom]) -> Option<Part> {
    let (frequency, part) = match *telling {
        [Atom::Month(month)] => (Frequency::Month, month),
        [Atom::Half(half), Atom::Marks(Frequency::Half)] => (Frequency::Half, half),
        [Atom::Marks(frequency), Atom::Number(part, 1 | 2)] | [Atom::Number(part, 1 | 2), Atom::Marks(frequency)] => {
            (frequency, part)
        }
        _ => return None,
    };
    (1..=frequency.per_year()).contains(&part).then_some((frequency, part))
}

/// The months from one month or quarter through another.
fn span(atoms: &[Atom]) -> Option<RangeInclusive<i32>> {
    use Atom::{Count, Marks, Month, Number, Opening, Separator};
    let telling: Vec<Atom> = atoms.iter().copied().filter(is_telling).collect();
    let has_sign = atoms.iter().any(|atom| matches!(atom, Separator('-' | '–' | '~')));
    let (frequency, first, last) = match telling[..] {
        [Opening, Number(count, 1 | 2), Marks(frequency)] | [Number(1, 1), Count(count), Marks(frequency)] => {
            (frequency, 1, count)
        }
        _ if !has_sign => return None,
        [Month(first), Month(last)] => (Frequency::Month, first, last),
        [Number(first, 1 | 2), Number(last, 1 | 2), Marks(frequency)]
        | [Marks(frequency), Number(first, 1 | 2), Number(last, 1 | 2)] => (frequency, first, last),
        [Number(first, 1 | 2), Marks(frequency), Number(last, 1 | 2), Marks(again)]
        | [Marks(frequency), Number(first, 1 | 2), Marks(again), Number(last, 1 | 2)]
            if frequency == again =>
        {
            (frequency, first, last)
        }
        _ => return None,
    };
    let [first, last] = [first, last].map(|part| Period::within(0, frequency, part));
    Some(first?.first_month()..=last?.last_month()).filter(|months| !months.is_empty())
}

/// Runs of digits, of Chinese numerals or of letters, and single other characters.
fn atoms(text: &str) -> Vec<(Atom, Range<usize>)> {
    let kind_of = |c: char| match c {
        '0'..='9' => Some(0),
        'a'..='z' => Some(1),
        _ => numerals::is_serial(c).then_some(2),
    };
    let mut atoms = Vec::with_capacity(text.len().min(64));
    let (mut run, mut kind, mut span) = (String::new(), None, 0..0);
    for (start, written) in text.char_indices() {
        let end = start + written.len_utf8();
        let mut add = |c: char| {
            let own = kind_of(c);
            if own.is_none() || own != kind {
                atoms.extend((!run.is_empty()).then(|| (atom(&run), span.clone())));
                run.clear();
                (kind, span.start) = (own, start);
            }
            run.push(c);
            span.end = end;
        };
        match written {
            // A circled number marks a footnote, and is no digit.
            '①'..='⑳' => add('*'),
            // These have no other width, and normalising is slow.
            '\0'..='\x7F' | '\u{4E00}'..='\u{9FFF}' => add(written.to_ascii_lowercase()),
            _ => std::iter::once(written).nfkc().for_each(|c| add(c.to_ascii_lowercase())),
        }
    }
    atoms.extend((!run.is_empty()).then(|| (atom(&run), span)));
    atoms
}

fn atom(run: &str) -> Atom {
    let first = run.chars().next().unwrap_or(' ');
    match first {
        '0'..='9' => run.parse().map_or(Atom::Other, |number| Atom::Number(number, run.len())),
        '-' | '–' | '/' | '.' | '_' | ',' | '(' | ')' | '[' | ']' | '*' | '\'' => Atom::Separator(first),
        _ if first.is_whitespace() => Atom::Separator(first),
        _ => MEANINGS.get(run).copied().or_else(|| in_numerals(run)).unwrap_or(Atom::Other),
    }
}

/// A year such as 二〇二三, or a month's number such as 十一.
fn in_numerals(run: &str) -> Option<Atom> {
    let length = run.starts_with(numerals::is_numeral).then(|| run.chars().count())?;
    if let Some(number) = numerals::spelt(run) {
        return (length <= 4).then_some(Atom::Number(number, length));
    }
    let numeral = numerals::chinese(run.chars()).filter(|numeral| numeral.length == length)?;
    Some(Atom::Number(numeral.value as i32, 1))
}

#[cfg(test)]
mod tests {
    use super::{Frequency, Period};

    #[test]
    fn the_usual_spellings_are_read() {
        for (period, spellings) in [
            ("2023", "2023|2023年|２０２３年度|2023.0|FY2023|二〇二三年|2023 [YR2023]|2023/24|2023*|2023①"),
            ("2023Q3", "2023Q3|2023-q3|Q3 2023|3Q2023|3Q23|2023年第三季度|2023年3季度|third quarter of 2023"),
            (
                "2023-10",
                "2023-10|2023/10|2023.10|202310|2023M10|2023年10月|2023年十月份|Oct 2023|10/2023|Oct-23|October, 2023",
            ),
            ("2023H1", "2023H1|2023年上半年|H1 2023|first half of 2023|2023-S1|1H23"),
            ("2023H2", "2023年下半年|2023年7-12月"),
            ("2023Q2", "2023年4—6月|April to June 2023"),
            (
                "2023M1-9",
                "2023M1-9|2023年1—9月|2023年1-9月份|2023年１～９月|2023年1月至9月|2023年前三季度|2023年1-3季度|2023年前9个月|\
                 January to September 2023|Jan-Sep 2023|2023 Q1-Q3|first nine months of 2023|first three quarters of 2023",
            ),
            ("2023M1-11", "2023年1-11月|2023M1-11"),
            ("7", "7|7.0"),
        ] {
            spellings.split('|').for_each(|text| {
                assert_eq!(Period::parse(text).map(|read| read.to_string()).as_deref(), Some(period), "{text}")
            });
        }
        for text in ["2023.1", "2023Q5", "2023年2-5月", "2020-2023", "2023-03-01", "spring", "", "2023年9-1月", "M1-11"]
        {
            assert_eq!(Period::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_period_is_found_among_other_words() {
        let found = |text: &str| {
            Period::find(text).into_iter().map(|(at, period)| format!("{}={period}", &text[at])).collect::<Vec<_>>()
        };
        assert_eq!(found("3-1 2023年第二季度各地"), ["2023年第二季度=2023Q2"]);
        assert_eq!(found("sales2020 of March 2021"), ["2020=2020", "March 2021=2021-03"]);
        assert_eq!(found("2024年1—9月各地指标"), ["2024年1—9月=2024M1-9"]);
        assert_eq!(found("2019 to Q3 2020"), ["2019=2019", "Q3 2020=2020Q3"]);
        assert_eq!(found("March to May 2023"), [""; 0]);
        assert_eq!(Period::find_parts("各地1—9月指标")[0].1, (Frequency::YearToDate, 9));
    }
}
