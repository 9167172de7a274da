//! What is measured of a metric: its level, a movement, or its progress.

use super::Subject;
use super::comparisons::{self, MARKERS};
use crate::direct::ask::{Amount, Ask, Base, Condition, Measure, Prices, Reference, Test};
use crate::direct::items::{Clause, Sense};
use crate::direct::words::Word::{self, *};

pub const VERBS: [Word; 5] = [Grew, Fell, Added, Lost, Moved];

/// Sets the measure. Gives the direction of its verb, if that has one.
pub fn read(clause: &mut Clause, subject: &mut Subject, ask: &mut Ask) -> Option<Test> {
    if let Some(measure) = of_a_target(clause, subject, ask) {
        ask.measure = measure;
        return None;
    }
    let in_percent = clause.has(&[Percent]) || has_bound(ask, |unit| unit == "%");
    let in_a_unit = ask.unit.is_some() || has_bound(ask, |unit| unit != "%");
    let is_contrasted =
        subject.reference.is_some() || ask.places.len() > 1 && subject.base.is_none() && clause.has(&[Gap, More, Less]);
    let has_two_periods = !ask.over_periods
        && subject.base.is_none()
        && subject.periods.len() == 2
        && subject.span.is_none()
        && ask.places.len() < 2;
    if has_two_periods && !is_contrasted && clause.has(&[Gap, Moved, More, Less]) {
        subject.periods.sort();
        subject.base = Some(Base::Period(subject.periods.remove(0)));
    }
    let has_a_difference = !is_contrasted
        && (subject.base.is_some() || clause.has(&[Pace]) || subject.span.is_some())
        && clause.has(&[More, Less, Gap]);

    let noun = clause.take(&[Rate, Growth]);
    let mut direction = match () {
        () if clause.has(&[Fell, Lost]) && !clause.has(&[Grew, Added]) => Some(Test::Below),
        () if clause.has(&[Grew, Added]) && !clause.has(&[Fell, Lost]) => Some(Test::Above),
        () => None,
    };
    let (is_relative, is_absolute) = (clause.take(&[Grew, Fell]), clause.take(&[Added, Lost, Moved]));
    let has_pace = clause.take(&[Pace]);
    let is_of_growth = noun && (is_relative || is_absolute) && !is_contrasted || has_a_difference && (noun || has_pace);
    if has_a_difference {
        direction = direction.or(match (clause.has(&[More]), clause.has(&[Less])) {
            (true, false) => Some(Test::Above),
            (false, true) => Some(Test::Below),
            _ => None,
        });
        clause.take(&[More, Less, Gap]);
    }
    ask.measure = match () {
        () if is_of_growth => Measure::GrowthChange,
        () if noun || has_pace => Measure::Growth,
        () if is_relative => {
            if in_a_unit || clause.says(&[Level]) && clause.text.is_ascii() {
                Measure::Change
            } else {
                Measure::Growth
            }
        }
        () if is_absolute || has_a_difference => {
            if in_percent {
                Measure::Growth
            } else {
                Measure::Change
            }
        }
        () if subject.base.is_some()
            && clause.says(&[OnBase, Than, Versus, Compared, From, Above])
            && !clause.has(&[Rank, RankAsked, RankSteps, Times]) =>
        {
            Measure::Growth
        }
        () => Measure::Level,
    };
    let is_a_mean = clause.has(&[Yearly]) || clause.has(&[Mean]) && (subject.span.is_some() || clause.says(&[Series]));
    if is_a_mean && matches!(ask.measure, Measure::Growth | Measure::Change) {
        clause.take(&[Yearly, Mean]);
        ask.measure = if ask.measure == Measure::Growth { Measure::MeanGrowth } else { Measure::MeanChange };
    }
    if ask.measure.has_a_base() {
        clause.take(&[Percent, Points]);
        if subject.span.is_some() || matches!(subject.base, Some(Base::Period(_))) {
            clause.take(&[Running, Total]);
        }
    }
    let is_a_growth = matches!(ask.measure, Measure::Growth | Measure::MeanGrowth | Measure::GrowthChange);
    ask.prices = match () {
        () if !clause.has(&[Real]) && clause.take(&[Nominal]) => Prices::Nominal,
        () if is_a_growth && !clause.has(&[Nominal]) && clause.take(&[Real]) => Prices::Real,
        () => Prices::Any,
    };
    direction
}

fn has_bound(ask: &Ask, passes: fn(&str) -> bool) -> bool {
    ask.conditions
        .iter()
        .any(|own| matches!(&own.bound, Reference::Amount(amount) if amount.unit.as_deref().is_some_and(passes)))
}

fn of_a_target(clause: &mut Clause, subject: &mut Subject, ask: &mut Ask) -> Option<Measure> {
    let is_in_percent = clause.has(&[Percent, Share, OfWhole])
        || clause
            .items
            .iter()
            .any(|item| matches!(&item.sense, Sense::Number(own) if own.unit.as_deref() == Some("%")));
    if !(clause.has(&[Target, Progress, Schedule])
        || clause.has(&[Done]) && is_in_percent && !clause.has(&VERBS) && !clause.has(&[Rate, Growth, OfWhole]))
    {
        return None;
    }
    let measure = match () {
        () if clause.take(&[Schedule]) => {
            subject.reference = Some(Reference::Schedule);
            Measure::Progress
        }
        () if clause.has(&[Needed]) && clause.take(&[Grew, Rate, Growth]) => Measure::NeededGrowth,
        () if !clause.has(&[Progress])
            && !is_in_percent
            && subject.reference.is_none()
            && clause.has(&[Needed, Gap, Less]) =>
        {
            clause.take(&[Gap, Less, More, Than, AtLeast]);
            Measure::Remaining
        }
        () if is_in_percent || clause.has(&[Progress, Done]) => Measure::Progress,
        () => Measure::Target,
    };
    // "Which have met their target?"
    let picks = clause.has(&[Which, HowMany]) || clause.says(&[EntityNoun]) && !clause.says(&[Each]);
    let has_another_bound = subject.reference.is_some()
        || !ask.conditions.is_empty()
        || is_in_percent
        || clause.has(&[Progress, Highest, Lowest, Rank, Sort]);
    let is_met = measure == Measure::Progress || measure == Measure::Target && clause.has(&MARKERS);
    let measure = if is_met && picks && !has_another_bound {
        let bound = Reference::Amount(Amount { value: 100.0, unit: Some("%".into()) });
        ask.conditions.push(Condition { test: comparisons::test(clause).unwrap_or(Test::AtLeast), bound });
        Measure::Progress
    } else {
        measure
    };
    if measure != Measure::Progress {
        clause.take(&[Needed, AtLeast]);
    } else if subject.reference.is_none() && clause.has(&[AtLeast]) && is_in_percent {
        clause.take(&[AtLeast]);
    }
    if measure == Measure::NeededGrowth {
        subject.base = subject.base.filter(|base| *base != Base::YearBefore);
    }
    clause.take(&[Target, Progress, Percent, Points, Share, OfWhole, Pace]);
    Some(measure)
}
