//! The rules that turn typed tokens into requests. First each clause's subject is read, then what is asked of it.

mod changed_part;
mod comparisons;
mod conditions;
mod follow_up;
mod last_two;
mod measures;
mod orders;
mod other_terms;
mod picks;
mod places;
mod pronouns;
mod quantities;
mod shapes;
mod summaries;
mod times;

use lockgate_core::period::Period;
use lockgate_core::{Text, text};

pub use self::last_two::only_place;
pub use self::picks::in_its_period;
use super::ask::{Ask, Base, Place, Quantity, Reference};
use super::clauses::{MEASURES, SHAPES};
use super::items::{Clause, Item, Sense, Span};
use super::words::Word::{self, *};
use super::{Setting, Table, refusals};

/// Words that may be left over, since they only hold the others together.
const JOINTS: [Word; 19] = [
    Overview, OnBase, General, Also, And, Comma, Stop, Asks, HowMany, Each, EntityNoun, Level, Done, From, To, Between,
    Years, Versus, Compared,
];

/// What a clause is about. One that leaves a part out shares it with its neighbour.
#[derive(Clone, Default)]
struct Subject {
    quantities: Vec<Quantity>,
    /// Parents among them may turn out to say only where the others lie.
    places: Vec<Place>,
    periods: Vec<Period>,
    /// The periods were given by their two ends.
    span: Option<Span>,
    base: Option<Base>,
    /// That of the question before. It counts only if this one asks for a movement too.
    earlier_base: Option<Base>,
    reference: Option<Reference>,
}

pub fn asks(question: &Clause, table: &Table, setting: &Setting) -> Result<Vec<Ask>, Text> {
    let mut clauses = super::clauses::split(question.clone());
    let first = clauses[0].clone();
    // "Which is highest, and how much is it?" asks one thing.
    clauses.retain(|clause| clause.items.iter().any(|item| !item.is(&JOINTS) && !item.is(&[Which]) && !is_unit(item)));
    if clauses.is_empty() {
        clauses.push(first);
    }
    let mut subjects = clauses.iter_mut().map(|clause| subject(clause, table)).collect::<Result<Vec<_>, _>>()?;
    let compares_the_last_two =
        clauses.len() == 1 && last_two::compare(&mut clauses[0], &mut subjects[0], setting, table);
    if !compares_the_last_two && let Some(asks) = take_over(question, &mut clauses, &mut subjects, setting, table)? {
        return Ok(asks);
    }
    share(&clauses, &mut subjects)?;
    share_each(&mut clauses);

    let mut asks: Vec<Ask> = Vec::new();
    for (mut clause, mut subject) in clauses.into_iter().zip(subjects) {
        if let Some(before) = asks.last().filter(|_| clause.is_about_the_answer) {
            pronouns::resolve(&mut clause, &mut subject, before, table)?;
        }
        apply_given(&mut subject, setting);
        quantities::finish(&mut clause, &mut subject, table)?;
        let before = asks.last().or(setting.earlier.last());
        let own = shapes::asks(&mut clause, subject, before, table)?;
        nothing_is_left(&clause)?;
        asks.extend(own.into_iter().filter(|ask| !asks.contains(ask)).collect::<Vec<_>>());
    }
    Ok(asks)
}

/// Fills in what a follow-up leaves to the question before. Where it only changes a part of that, gives the requests.
fn take_over(
    question: &Clause,
    clauses: &mut [Clause],
    subjects: &mut [Subject],
    setting: &Setting,
    table: &Table,
) -> Result<Option<Vec<Ask>>, Text> {
    if let (Some(earlier), [clause], [subject]) = (setting.earlier.first(), &mut *clauses, &mut *subjects) {
        follow_up::settle_own_parent(subject, earlier, table);
        if let Some(ask) = picks::about_them(clause, subject, earlier, table)? {
            return Ok(Some(vec![ask]));
        }
    }
    if let Some(earlier) = setting
        .earlier
        .first()
        .filter(|earlier| pronouns::refers_back(question, earlier) || pronouns::goes_without_saying(question, earlier))
    {
        pronouns::resolve(&mut clauses[0], &mut subjects[0], earlier, table)?;
    } else if let ([clause], [subject]) = (&mut *clauses, &mut *subjects)
        && follow_up::is_one(clause, subject, setting)
    {
        let changed = other_terms::asks(clause, &setting.earlier)
            .or_else(|| changed_part::asks(clause, subject, &setting.earlier, table));
        if let Some(asks) = changed {
            return nothing_is_left(clause).map(|()| Some(asks));
        }
        follow_up::inherit(clause, subject, &setting.earlier[0]);
    } else if let Some(earlier) = setting.earlier.first().filter(|earlier| earlier.periods.len() == 1)
        && subjects.iter().all(|subject| subject.periods.is_empty() && subject.base.is_none())
    {
        follow_up::inherit_time(question, &mut subjects[0], earlier);
        subjects[0].earlier_base = None;
    }
    Ok(None)
}

fn is_unit(item: &Item) -> bool {
    matches!(item.sense, Sense::Unit(_))
}

fn subject(clause: &mut Clause, table: &Table) -> Result<Subject, Text> {
    let mut subject = Subject::default();
    quantities::read(clause, &mut subject, table)?;
    times::read(clause, &mut subject)?;
    places::read(clause, &mut subject, table)?;
    Ok(subject)
}

/// Each part comes from the clause before, or else from the one after.
fn share(clauses: &[Clause], subjects: &mut [Subject]) -> Result<(), Text> {
    let forwards = (1..subjects.len()).map(|at| (at, at - 1));
    for (at, from) in forwards.chain((1..subjects.len()).rev().map(|at| (at - 1, at))) {
        let (other, clause, own) = (subjects[from].clone(), &clauses[at], &mut subjects[at]);
        let picks =
            |clause: &Clause| clause.says(&[Which, HowMany, Highest, Lowest]) && !clause.says(&[Rank, RankSteps]);
        // With no pronoun, "which is largest, and the growth?" may be about that one or about all.
        let is_in_doubt = picks(&clauses[from])
            && !picks(clause)
            && other.places.iter().filter(|place| place.is_entity()).count() < 2;
        if from < at && is_in_doubt && !clause.is_about_the_answer && !own.places.iter().any(Place::is_entity) {
            return Err(text!(
                "问题的后一半要用到前一半的答案。请分两次问",
                "the second half of the question builds on the answer to the first. Ask them one after the other"
            ));
        }
        if own.quantities.is_empty() {
            own.quantities = other.quantities;
        }
        if own.periods.is_empty() {
            (own.periods, own.span) = (other.periods, other.span);
        }
        if own.base.is_none() && matches!(other.base, Some(Base::Period(_))) && clause.has(&MEASURES) {
            own.base = other.base;
        }
        if !clauses[at.max(from)].is_about_the_answer {
            inherit_places(clause, own, &other.places);
        }
    }
    Ok(())
}

/// In "each shop's sales and their growth", the growth is of each too.
fn share_each(clauses: &mut [Clause]) {
    let [first, later @ ..] = clauses else { return };
    if !first.says(&[Each]) {
        return;
    }
    for clause in later.iter_mut().filter(|clause| {
        !clause.is_about_the_answer && !clause.items.iter().any(Item::is_place) && !clause.says(&SHAPES)
    }) {
        clause.imply(Sense::Word(Each));
    }
}

/// "And its rank in the city?" names a place, and is still about the one before.
fn inherit_places(clause: &Clause, own: &mut Subject, others: &[Place]) {
    if own.places.is_empty() {
        let is_the_reference =
            |place: &Place| matches!(&own.reference, Some(Reference::Place(other)) if other == place);
        own.places = others.iter().filter(|place| !is_the_reference(place)).cloned().collect();
    } else if !own.places.iter().any(Place::is_entity)
        && (clause.has(&SHAPES) || clause.has(&[Share, OfWhole]))
        && !clause.says(&[EntityNoun])
    {
        own.places.splice(..0, others.iter().filter(|place| place.is_entity()).cloned());
    }
}

fn apply_given(subject: &mut Subject, Setting { given, .. }: &Setting) {
    if !given.metrics.is_empty() {
        subject.quantities =
            given.metrics.iter().map(|id| Quantity { metric: id.clone(), ..Quantity::default() }).collect();
    }
    if !given.places.is_empty() {
        subject.places.retain(|place| !place.is_entity());
        subject.places.splice(..0, given.places.clone());
    }
    if !given.periods.is_empty() {
        (subject.periods, subject.span) = (given.periods.clone(), None);
    }
}

fn nothing_is_left(clause: &Clause) -> Result<(), Text> {
    let left = clause.open(|item| !item.is(&JOINTS));
    if left.is_empty() { Ok(()) } else { Err(refusals::unfitting(clause, &left)) }
}
