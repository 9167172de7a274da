//! The claims that a clause makes with no figure: "the highest", "doubled" and "fell".

use lockgate_core::period::Period;
use lockgate_question::direct::Base;

use super::claim::{Basis, Claim, Form};
use super::figures::Reading;
use super::sentence::{Clause, Phrase};
use super::slots::Slots;
use crate::tokens::{Number, Token, Unit, Who};
use crate::words::{Role, TIMES, WORDS};

/// `whole` has all the words of the clause.
pub fn claims(reading: &Reading, clause: &Clause, whole: &Phrase) -> Vec<Claim> {
    let tokens = reading.sentence.tokens;
    let find = |test: &dyn Fn(&Token) -> bool| clause.tokens.clone().rfind(|&at| test(&tokens[at]));
    let has_a_rank = find(&|token| token.number().is_some_and(|number| number.is_rank)).is_some();
    let has_no_figure = clause.phrases.iter().all(|phrase| phrase.owner.is_some());
    let extreme = find(&|token| token.has(Role::Highest) || token.has(Role::Lowest));
    let claim = match (extreme, find(&|token| token.is(|word| word.multiple.is_some()))) {
        _ if reading.edges.is_some() => None,
        (Some(at), _) => superlative(reading, whole, at, clause.scope.is_some()).filter(|_| !has_a_rank),
        (_, Some(at)) => multiple(reading, whole, at),
        _ if has_no_figure => {
            find(&|token| token.is(|word| word.direction.is_some())).and_then(|at| direction(reading, whole, at))
        }
        _ => None,
    };
    claim.into_iter().collect()
}

/// The "rose" of "rose to 22 billion". `first` is the place of the clause's first claim.
pub fn arrival(reading: &Reading, whole: &Phrase, first: usize, period_before: Option<Period>) -> Option<Claim> {
    let ([figure], tokens) = (&reading.claims[first..], reading.sentence.tokens) else { return None };
    let is_a_level = figure.form == Form::Figure && figure.direction().is_none() && !figure.is_a_rank();
    let arrives = |at: &usize| {
        tokens[*at].is(|word| word.moves()) && tokens.get(at + 1).is_some_and(|next| next.has(Role::Arrives))
    };
    let at = whole.words.iter().copied().find(arrives).filter(|_| is_a_level && reading.edges.is_none())?;
    // With both figures in the sentence, a reader sees the direction.
    let mut claim = direction(reading, whole, at).filter(|_| !reading.sentence.says(Role::Leaves))?;
    let is_earlier = |before: &Period| claim.topic.periods.first().is_some_and(|own| before.in_year() < own.in_year());
    if let Some(before) = period_before.filter(|before| is_earlier(before) && claim.topic.base.is_empty()) {
        claim.topic.base = vec![Base::Period(before), Base::YearBefore];
    }
    Some(claim)
}

/// "Half of the counties grew" gives no percentage of a metric.
pub fn is_meant(claim: &Claim) -> bool {
    !claim.number.is_a_fraction
        || claim.basis() == Some(Basis::Share) && claim.own.whole.is_some() && !claim.says(Role::EntityNoun)
}

/// It must be the highest among places, and not among years or metrics.
fn superlative(reading: &Reading, whole: &Phrase, at: usize, has_a_scope: bool) -> Option<Claim> {
    let (sentence, slots) = (reading.sentence, reading.slots(whole));
    let names_a_metric_after =
        !sentence.is_latin && whole.words.iter().any(|&word| word > at && sentence.tokens[word].is_metric());
    let is_among_years = slots.base.len() > usize::from(slots.says(Role::IsABase))
        && !slots.words.iter().any(|word| word.says("growth"));
    // In 与领跑的石矶市相比, it is not the subject that leads.
    let is_of_another =
        slots.against.is_some() && sentence.letters.followed_by(sentence.tokens[at].range.end, &WORDS.owns).is_some();
    if slots.places.is_empty() && !slots.says(Role::AmongPlaces) && !has_a_scope
        || names_a_metric_after
        || is_among_years
        || is_of_another
        || leaves_it_unnamed(&slots)
    {
        return None;
    }
    let number = Number { value: 1.0, step: 1.0, is_rank: true, ..Number::default() };
    let mut claim = reading.settled(reading.claim(at, Form::Extreme, number, slots));
    let listed = claim.topic.group.len();
    (claim.number.value, claim.number.is_among) = (listed.max(1) as f64, listed > 1);
    Some(claim).filter(|claim| !claim.topic.metrics.is_empty())
}

/// "The prefecture's only county" is not the prefecture.
fn leaves_it_unnamed(slots: &Slots) -> bool {
    slots.says(Role::EntityNoun) && slots.places.iter().flatten().all(Who::is_a_whole)
}

fn multiple(reading: &Reading, whole: &Phrase, at: usize) -> Option<Claim> {
    let tokens = reading.sentence.tokens;
    let unit = Some(Unit { kind: Some(TIMES.into()), size: 1.0 });
    let number = Number { value: tokens[at].word()?.multiple?, step: 1.0, unit, ..Number::default() };
    let mut claim = reading.claim(at, Form::Multiple, number, reading.slots(whole));
    claim.hedge = [at.wrapping_sub(1), at + 1].into_iter().find_map(|at| tokens.get(at)?.word()?.hedge);
    claim.words.retain(|word| word.direction.is_none());
    Some(reading.settled(claim))
}

fn direction(reading: &Reading, whole: &Phrase, at: usize) -> Option<Claim> {
    let slots = reading.slots(whole);
    let word = reading.sentence.tokens[at].word()?;
    let has_a_subject = !slots.metrics.is_empty() || slots.says(Role::Pace);
    let has_an_object = word.moves() || slots.against.is_some() || !slots.base.is_empty();
    // "Growth" alone names a measure, and 由降转增 has two directions.
    let directions = slots.words.iter().filter(|word| word.direction.is_some() && !word.is(Role::Decline)).count();
    let is_a_label = whole.words.iter().any(|&next| next > at && reading.sentence.tokens[next].is_metric())
        && slots.against.is_none();
    let is_one = has_a_subject && has_an_object && directions == 1 && !is_a_label && !word.is(Role::Inclusive);
    (is_one && !leaves_it_unnamed(&slots))
        .then(|| reading.settled(reading.claim(at, Form::Direction, Number::default(), slots)))
}
