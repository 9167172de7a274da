//! A passage as its figures, periods, known phrases and unknown words, in order.

mod dates;
mod letters;
mod lexicon;
mod numbers;
mod strangers;
mod streaks;
mod units;

use std::ops::Range;

use lockgate_core::period::{Part, Period};
use lockgate_core::phrases::is_han;

pub use letters::{Letters, fold};
pub use lexicon::{Hedge, Lexicon, Meaning, Who, Word, add};
pub use numbers::Number;
pub use streaks::Streak;
pub use units::{Unit, Units};

use self::letters::is_joining;
use self::numbers::Read;
use crate::words::{Course, Role, WORDS};

#[derive(Clone)]
pub enum Kind {
    Word(Word),
    Period(Period),
    /// A month, a quarter or the like, without its year.
    Part(Part),
    /// So many years back, and whether that is a time of its own and not only a base.
    Years(i32, bool),
    Figure(Number),
    /// In brackets, as a table's header has it.
    Unit(Unit),
    Unread,
    FullStop,
}

#[derive(Clone)]
pub struct Token {
    pub kind: Kind,
    /// Its letters.
    pub range: Range<usize>,
}

impl Token {
    pub fn word(&self) -> Option<&Word> {
        if let Kind::Word(word) = &self.kind { Some(word) } else { None }
    }

    pub fn number(&self) -> Option<&Number> {
        if let Kind::Figure(number) = &self.kind { Some(number) } else { None }
    }

    pub fn is(&self, test: impl Fn(&Meaning) -> bool) -> bool {
        self.word().is_some_and(|word| test(word))
    }

    pub fn has(&self, role: Role) -> bool {
        self.is(|word| word.is(role))
    }

    pub fn is_figure(&self) -> bool {
        self.number().is_some()
    }

    pub fn is_place(&self) -> bool {
        self.is(|word| !word.places.is_empty())
    }

    pub fn is_metric(&self) -> bool {
        self.is(Meaning::is_a_metric)
    }

    pub fn is_unread(&self) -> bool {
        matches!(self.kind, Kind::Unread)
    }

    pub fn is_time(&self) -> bool {
        use Role::*;
        let relative = [YearBefore, SpanBefore, LastYearEnd, LastYear, ThisYear, WholeYear, SomeEarlierPeriod];
        matches!(self.kind, Kind::Period(_) | Kind::Part(_) | Kind::Years(..))
            || relative.into_iter().any(|role| self.has(role))
    }
}

/// What a stretch of letters is. Some, such as a list's number, are nothing.
type Found = (Option<Kind>, Range<usize>);

/// Fillers are left out.
pub fn scan(letters: &Letters, lexicon: &Lexicon, units: &Units) -> Vec<Token> {
    let mut tokens = Vec::<Token>::new();
    let mut times = dates::find(letters).into_iter().peekable();
    let (mut at, mut free) = (0, 0);
    while at < letters.len() {
        while times.next_if(|(_, range)| range.start < at).is_some() {}
        let time = times.next_if(|(_, range)| range.start == at);
        let longest = [number(letters, at, units), phrase(letters, at, lexicon), time].into_iter().flatten();
        let longest = longest.max_by_key(|(_, range)| range.end);
        let stranger = strangers::name(letters, at, free, lexicon)
            .filter(|name| longest.as_ref().is_none_or(|found| is_only_a_noun(found) && found.1.end <= name.end));
        let unknown = || Meaning { places: vec![Who::Stranger], ..Meaning::default() };
        let stranger = stranger.map(|range| (Some(Kind::Word(unknown().into())), range));
        let (kind, range) = stranger.or(longest).unwrap_or_else(|| other(letters, at, units));
        at = range.end.max(at + 1);
        // A figure may reach back over its sign, and a name over its first letters.
        while tokens.pop_if(|last| last.range.start >= range.start).is_some() {}
        tokens.last_mut().into_iter().for_each(|last| last.range.end = last.range.end.min(range.start));
        if !matches!(kind, Some(Kind::Unread)) {
            free = at;
        }
        match (kind, tokens.last_mut()) {
            (Some(Kind::Unread), Some(last))
                if last.is_unread() && letters.after_spaces(last.range.end) == range.start =>
            {
                last.range.end = range.end;
            }
            (Some(kind), _) => tokens.push(Token { kind, range }),
            (None, _) => {}
        }
    }
    tokens
}

/// Such a noun also ends names.
fn is_only_a_noun((kind, _): &Found) -> bool {
    matches!(kind, Some(Kind::Word(word)) if word.is(Role::EntityNoun) && word.places.is_empty())
}

fn phrase(letters: &Letters, at: usize, lexicon: &Lexicon) -> Option<Found> {
    let (word, end) = lexicon.read(letters, at)?;
    if word.course == Some(Course::InARow) {
        let Some((streak, range)) = streaks::around(letters, at..end) else {
            return Some((Some(Kind::Unread), at..end));
        };
        return Some((Some(Kind::Word(Meaning { streak, ..Meaning::clone(word) }.into())), range));
    } else if let Some(percent) = word.fraction
        && (is_han(letters.at(at)) || letters.followed_by(end, &WORDS.of_a_whole).is_some())
    {
        return Some((Some(Kind::Figure(Number::fraction(percent))), at..end));
    }
    let is_filler = || word.roles == [Role::Filler] && word.has_only_roles();
    let kind = if word.is_idle() { Some(Kind::Unread) } else { (!is_filler()).then(|| Kind::Word(word.clone())) };
    Some((kind, at..end))
}

fn number(letters: &Letters, at: usize, units: &Units) -> Option<Found> {
    let (read, range) = numbers::read(letters, at, units)?;
    let kind = match read {
        Read::Figure(number) => Some(Kind::Figure(number)),
        Read::Year(year) => Some(Kind::Period(Period::year(year))),
        Read::Years(count, is_a_time) => Some(Kind::Years(count, is_a_time)),
        Read::Span => Some(Kind::Unread),
        Read::Name => None,
    };
    Some((kind, range))
}

fn other(letters: &Letters, at: usize, units: &Units) -> Found {
    let c = letters.at(at);
    if "。!?".contains(c) || c == '.' && " \0".contains(letters.at(at + 1)) {
        (Some(Kind::FullStop), at..at + 1)
    } else if let Some((unit, end)) = units.bracketed(letters, at).or_else(|| labelled_unit(letters, at, units)) {
        (Some(Kind::Unit(unit)), at..end)
    } else if c == '《' {
        (Some(Kind::Unread), at..(at..letters.len()).take(120).find(|&end| letters.at(end) == '》').unwrap_or(at) + 1)
    } else {
        // Digits after letters are left to the reader of numbers: RMB5 is a figure, and G318 a name.
        let end = letters.skip(at, |c| is_joining(c) && !c.is_ascii_digit()).max(at + 1);
        ((is_han(c) || c.is_alphabetic()).then_some(Kind::Unread), at..end)
    }
}

/// As in 单位：亿元, from its colon on, or a header's bare `%`.
fn labelled_unit(letters: &Letters, at: usize, units: &Units) -> Option<(Unit, usize)> {
    let start = match letters.at(at) {
        '%' => at,
        ':' if letters.preceded_by(at + 1, &WORDS.unit_signs).is_some() => letters.after_spaces(at + 1),
        _ => return None,
    };
    units.read(letters, start, true)
}
