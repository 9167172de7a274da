//! Remarks such as 首次 and "a record", which say that something held in other years, or of no other place.
//!
//! They are taken out before a sentence is read, so that their years are not taken for those of its figures.

use std::borrow::Cow;
use std::ops::Range;

use lockgate_core::words::Words;

use super::times::When;
use crate::tokens::{Kind, Letters, Streak, Token};
use crate::words::{Course, PERCENT, Role, WORDS};

pub struct Remark {
    pub course: Course,
    pub streak: Option<Streak>,
    /// The 2018 of "for the first time since 2018".
    pub since: Option<When>,
    /// As "the fastest" is.
    pub is_of_growth: bool,
    pub letters: Range<usize>,
}

/// The sentence without its remarks, and those.
pub fn split<'a>(letters: &Letters, tokens: &'a [Token]) -> (Cow<'a, [Token]>, Vec<Remark>) {
    let (mut remarks, mut gone) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let Some(word) = token.word() else { continue };
        if is_an_earlier_run(letters, tokens, at) {
            gone.extend([at - 1, at]);
            let letters = tokens[at - 1].range.start..token.range.end;
            remarks.push(Remark { course: Course::Other, streak: None, since: None, is_of_growth: false, letters });
            continue;
        }
        let course = match word.course.or_else(|| record(letters, tokens, at)) {
            Some(Course::InARow) if has_ended(letters, &token.range) => Course::Other,
            Some(course) => course,
            None => continue,
        };
        gone.extend(condition_sign(tokens, at).filter(|_| course == Course::Only));
        let looks_back = matches!(course, Course::First | Course::EveryYear | Course::High | Course::Low);
        let (since, own) = since_near(tokens, at).filter(|_| looks_back).unzip();
        gone.extend(own.into_iter().flatten());
        // 由负转正 also gives its clause a direction.
        gone.extend(word.direction.is_none().then_some(at));
        let (streak, is_of_growth) = (word.streak, word.is(Role::Pace));
        remarks.push(Remark { course, streak, since, is_of_growth, letters: token.range.clone() });
    }
    if gone.is_empty() {
        return (tokens.into(), remarks);
    }
    let kept = tokens.iter().enumerate().filter(|(at, _)| !gone.contains(at));
    (kept.map(|(_, token)| token.clone()).collect(), remarks)
}

/// The "decline" of "after two years of decline".
fn is_an_earlier_run(letters: &Letters, tokens: &[Token], at: usize) -> bool {
    tokens[at].is(|word| word.says("growth"))
        && letters.preceded_by(tokens[at].range.start, &WORDS.years_of).is_some()
        && at.checked_sub(1).is_some_and(|count| tokens[count].word().is_none())
}

/// As the run in 扭转了连续两年下滑的局面 has.
fn has_ended(letters: &Letters, run: &Range<usize>) -> bool {
    let is_in_the_clause = |at: &usize| !",;.。".contains(letters.at(*at));
    let says = |at: usize, words: &Words| letters.is_edge(at) && letters.followed_by(at, words).is_some();
    (0..run.start).rev().take_while(is_in_the_clause).any(|at| says(at, &WORDS.before_an_ended_run))
        || (run.end..letters.len()).take_while(is_in_the_clause).any(|at| says(at, &WORDS.after_an_ended_run))
}

/// The "where" of "the only county where revenue fell", which opens no clause of its own.
fn condition_sign(tokens: &[Token], only: usize) -> Option<usize> {
    let next = (only..tokens.len()).find(|&at| tokens[at].has(Role::OpensAClause))?;
    tokens[next].is(|word| WORDS.conditions.has(&word.phrase)).then_some(next)
}

/// "The highest since 2018" and "the highest ever" are among years, and not among places.
fn record(letters: &Letters, tokens: &[Token], at: usize) -> Option<Course> {
    let token = &tokens[at];
    let ends = [(Role::Highest, Course::High), (Role::Lowest, Course::Low)];
    let (_, course) = ends.into_iter().find(|(role, _)| token.has(*role) && !token.has(Role::AmongPlaces))?;
    let says_what = |next: &usize| {
        tokens[*next].is_metric()
            || tokens[*next].is(|word| word.is(Role::Level) || word.is(Role::Pace) || word.moves())
    };
    let end = (at + 1..tokens.len()).take_while(says_what).last().unwrap_or(at);
    let is_ever = letters.followed_by(tokens[end].range.end, &WORDS.ever).is_some()
        || letters.preceded_by(token.range.start, &WORDS.ever).is_some();
    let is_since = since_near(tokens, at).is_some_and(|(_, own)| own.end == at || own.start == end + 1);
    let follows_a_verb = at > 0 && tokens[at - 1].is(|word| word.moves() && word.phrase.is_ascii());
    let is_of_places =
        follows_a_verb || tokens.get(at + 1).is_some_and(|next| next.is_place() || next.has(Role::EntityNoun));
    (is_ever || is_since && !is_of_places).then_some(course)
}

/// The nearest "since 2018" or "in five years" that can be the base of no figure, and its tokens.
fn since_near(tokens: &[Token], at: usize) -> Option<(When, Range<usize>)> {
    let is_since = |at: usize| tokens.get(at).is_some_and(|token| token.is(|word| WORDS.since.has(&word.phrase)));
    let span = |own: usize| match tokens[own].kind {
        Kind::Years(count, false) => Some((When::YearsBefore(count), own..own + 1)),
        Kind::Period(period) if own > 0 && is_since(own - 1) => Some((When::Period(period), own - 1..own + 1)),
        Kind::Period(period) if is_since(own + 1) => {
            Some((When::Period(period), own - usize::from(own > 0 && tokens[own - 1].has(Role::Leaves))..own + 2))
        }
        _ => None,
    };
    let stands_in_the_way = |token: &Token| {
        token.has(Role::OpensAClause)
            || token.number().is_some_and(|number| number.is_in(PERCENT) && token.range.start > tokens[at].range.start)
            || token.is(|word| word.multiple.is_some())
    };
    let is_near = |(_, own): &(When, Range<usize>)| match own.start > at {
        true => !tokens[at + 1..own.start].iter().any(stands_in_the_way),
        // It may be a clause by itself.
        false => !tokens[own.end..at].iter().skip(1).any(|token| stands_in_the_way(token) || token.is_figure()),
    };
    (0..tokens.len()).filter_map(span).filter(is_near).min_by_key(|(_, own)| own.start.abs_diff(at))
}
