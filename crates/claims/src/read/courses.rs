//! The claim that a remark makes. It takes what is said of the subject, such as "passed 20 billion", from its clause.

use lockgate_core::period::Period;
use lockgate_question::direct::Base;

use super::claim::{Basis, Claim, Form, History};
use super::figures::Reading;
use super::remarks::Remark;
use super::sentence::Phrase;
use super::slots::Slots;
use super::topic::{Topic, choices};
use crate::tokens::{Hedge, Meaning, Number, Token, Unit, Who};
use crate::words::{Course, PERCENT, POINTS, Role, WORDS};

/// A clause that has been read.
pub struct Said<'a> {
    /// All its words.
    pub whole: &'a Phrase,
    /// The place of its first claim.
    pub first: usize,
    pub topic_before: &'a Topic,
}

/// Whether the clause had anything for the remark to be about.
pub fn add(reading: &mut Reading, clause: &Said, remark: &Remark) -> bool {
    let found = match remark.course {
        Course::DoubleDigits => return double_digits(reading, clause, remark),
        Course::Only => only(reading, clause),
        Course::High | Course::Low | Course::Peak => record(reading, clause, remark),
        Course::Newly => turn(reading, clause),
        Course::First | Course::InARow | Course::EveryYear => repeated(reading, clause, remark.course),
        Course::Other => names_a_subject(reading, clause).then(|| (direction(reading, clause), false)),
    };
    let Some((mut claim, is_clear)) = found else { return false };
    claim.bytes = reading.sentence.letters.bytes(&remark.letters);
    let since = since(reading, remark, &claim);
    let course = if is_clear { remark.course } else { Course::Other };
    claim.history = Some(History { course, streak: remark.streak, since });
    if course != Course::Only {
        (claim.topic.base, claim.own.base) = (Vec::new(), Vec::new());
    }
    // The fall in "reversed its fall" is not this year's.
    let is_replaced = |own: &mut Claim| {
        own.form == Form::Direction
            && (own.bytes == claim.bytes || remark.course == Course::Other && own.history.is_none())
    };
    reading.claims.extract_if(clause.first.., is_replaced).for_each(drop);
    reading.claims.push(claim);
    true
}

fn since(reading: &Reading, remark: &Remark, claim: &Claim) -> Option<Period> {
    let named = remark.since.and_then(|when| claim.topic.calendar(reading.setting).periods(when, false, false).pop());
    let of_base = match (remark.course, claim.topic.base.first()) {
        (Course::EveryYear | Course::Newly, Some(Base::Period(period))) => Some(*period),
        _ => None,
    };
    named.or(of_base)
}

fn has(reading: &Reading, clause: &Said, test: impl Fn(&Token) -> bool) -> bool {
    clause.whole.words.iter().any(|&at| test(&reading.sentence.tokens[at]))
}

fn has_a_direction(token: &Token) -> bool {
    token.is(|word| word.direction.is_some())
}

fn names_a_subject(reading: &Reading, clause: &Said) -> bool {
    has(reading, clause, |token| token.is_metric() || token.has(Role::Pace) || token.is(|word| word.says("share")))
}

/// As "for the first time" between two commas is. 首次举办 is about something else.
fn is_bare(reading: &Reading, clause: &Said) -> bool {
    !has(reading, clause, |token| token.is_metric() || token.is_unread() && token.range.len() > 1)
}

fn of_clause(reading: &Reading, form: Form, number: Number, slots: Slots) -> Claim {
    reading.settled(reading.claim_at(0..0, form, number, slots))
}

fn direction(reading: &Reading, clause: &Said) -> Claim {
    of_clause(reading, Form::Direction, Number::default(), reading.slots(clause.whole))
}

fn is_a_bound(claim: &Claim) -> bool {
    claim.form == Form::Figure && matches!(claim.hedge, Some(Hedge::Over | Hedge::Under))
}

/// What is to hold in one year after another, or in none before, and whether the words leave no doubt of it.
fn repeated(reading: &Reading, clause: &Said, course: Course) -> Option<(Claim, bool)> {
    let plain = |claim: &&Claim| claim.history.is_none() && claim.form != Form::Scope;
    let weight = |claim: &&Claim| (claim.is_a_rank() || is_a_bound(claim), claim.direction().is_some());
    let last = reading.claims[..clause.first].iter().rfind(plain);
    let said = match reading.claims[clause.first..].iter().filter(plain).max_by_key(weight) {
        Some(own) => own.clone(),
        None if has(reading, clause, has_a_direction) => {
            // After a share or a rank, a bare "rose" may be of that or of the metric.
            let is_of_the_metric = |last: &Claim| {
                !last.is_a_rank()
                    && !last.is_in(POINTS)
                    && last.basis() != Some(Basis::Share)
                    && last.own.against.is_none()
            };
            let claim = direction(reading, clause);
            let is_clear =
                names_a_subject(reading, clause) || claim.own.against.is_some() || last.is_none_or(is_of_the_metric);
            return (!claim.topic.metrics.is_empty()).then_some((claim, is_clear));
        }
        None if is_bare(reading, clause) => last?.clone(),
        None => return names_a_subject(reading, clause).then(|| (direction(reading, clause), false)),
    };
    Some(match said.form {
        Form::Figure if said.is_a_rank() || is_a_bound(&said) => (said, true),
        Form::Figure if said.direction().is_some() => {
            let is_of_the_metric = said.names("growth") && !said.is_in(POINTS) && !said.is_in(crate::words::PLACES);
            let is_clear = is_of_the_metric || !said.inherits_its_metric() || said.says(Role::Pace);
            (Claim { form: Form::Direction, number: Number::default(), hedge: None, ..said }, is_clear)
        }
        // "Reached 20 billion for the first time".
        Form::Figure => (Claim { hedge: Some(Hedge::Over), ..said }, course == Course::First),
        form => (said, form != Form::Multiple),
    })
}

/// "Returned to growth" and "overtook Birch".
fn turn(reading: &Reading, clause: &Said) -> Option<(Claim, bool)> {
    let mut claim = direction(reading, clause);
    let moves = claim.directed_by().is_some_and(|word| word.moves());
    // In 由 2021 年的下降转正, the year is not that of the turn.
    let is_clear = !has(reading, clause, |token| token.has(Role::Leaves)) && (moves || claim.own.against.is_some());
    claim.words.retain(|word| word.course.is_some() || !moves && word.direction.is_none());
    (!claim.topic.metrics.is_empty()).then_some((claim, is_clear))
}

fn record(reading: &Reading, clause: &Said, remark: &Remark) -> Option<(Claim, bool)> {
    let start = reading.sentence.letters.bytes(&remark.letters).start;
    let own = || reading.claims[clause.first..].iter().filter(|claim| claim.form == Form::Figure);
    let figure = own().find(|claim| claim.bytes.start > start).or(own().next_back());
    let mut claim = match figure {
        Some(figure) => figure.clone(),
        None if names_a_subject(reading, clause) || is_bare(reading, clause) => direction(reading, clause),
        None => return None,
    };
    let is_said = claim.says(Role::Pace) || claim.basis() == Some(Basis::Share) || figure.is_some();
    let said = if remark.is_of_growth { Some(Basis::Growth) } else { claim.basis().filter(|_| is_said) };
    let latest = said.or(claim.topic.bases.first().copied()).unwrap_or(Basis::Level);
    // "Rose 8% to a record" is said of the level.
    let may_be_the_level = remark.since.is_none() && !remark.is_of_growth && !claim.says(Role::Pace);
    let arrives = reading.sentence.letters.preceded_by(remark.letters.start, &WORDS.roles[&Role::Arrives]).is_some();
    claim.topic.bases = match may_be_the_level {
        true if arrives && latest == Basis::Growth => vec![Basis::Level],
        true => choices(&[latest], &[Basis::Level]),
        false => vec![latest],
    };

    // The largest fall is the lowest growth, and the best rank the lowest number.
    let last = figure.or(reading.claims.last().filter(|_| !names_a_subject(reading, clause)));
    let is_of_a_fall =
        |claim: &Claim| claim.says(Role::Decline) || claim.direction() == Some(-1.0) && remark.course == Course::High;
    let is_turned =
        |claim: &Claim| is_of_a_fall(claim) || claim.is_a_rank() || claim.names("rank") || claim.own.against.is_some();
    let is_clear = !is_turned(&claim) && !last.is_some_and(is_turned);
    (claim.words, claim.own.whole, claim.own.unit) = (Vec::new(), None, None);
    let claim = Claim { form: Form::Direction, number: Number::default(), hedge: None, ..claim };
    (!claim.topic.metrics.is_empty()).then_some((claim, is_clear))
}

/// It counts one, and the subject is that one.
fn only(reading: &mut Reading, clause: &Said) -> Option<(Claim, bool)> {
    if !has(reading, clause, has_a_direction) {
        return None;
    }
    let bound = reading.claims[clause.first..].iter().find(|claim| is_a_bound(claim)).map(|claim| claim.number.clone());
    // 全市唯一超过 200 亿元的县 says nothing of the figure of 全市.
    let is_of_the_whole =
        |claim: &mut Claim| is_a_bound(claim) && claim.topic.places.first().is_some_and(Who::is_a_whole);
    reading.claims.extract_if(clause.first.., is_of_the_whole).for_each(drop);
    reading.topic = clause.topic_before.clone();
    let one = Number { value: 1.0, step: 1.0, ..Number::default() };
    let claim = Claim { bound, ..of_clause(reading, Form::Count, one, reading.slots(clause.whole)) };
    reading.topic = claim.topic.clone();
    (!claim.topic.metrics.is_empty()).then_some((claim, true))
}

/// It is a bound of 10%, and says nothing of other years.
fn double_digits(reading: &mut Reading, clause: &Said, remark: &Remark) -> bool {
    if !has(reading, clause, |token| token.is(|word| word.says("growth"))) {
        return false;
    }
    let unit = Some(Unit { kind: Some(PERCENT.into()), size: 1.0 });
    let ten = Number { value: 10.0, step: 1.0, unit, ..Number::default() };
    if let Some(count) = reading.claims[clause.first..].iter_mut().find(|claim| claim.form == Form::Count) {
        count.bound = Some(ten);
        count.words.push(Meaning { direction: Some(1.0), roles: vec![Role::Inclusive], ..Meaning::default() }.into());
        return true;
    }
    let mut claim = of_clause(reading, Form::Figure, ten, reading.slots(clause.whole));
    claim.words.retain(|word| word.hedge.is_none() && !word.is(Role::Turns));
    reading.claims.push(Claim {
        bytes: reading.sentence.letters.bytes(&remark.letters),
        hedge: Some(Hedge::Over),
        ..claim
    });
    true
}
