//! Which periods a clause is about, and which it measures from.

use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::OverTime;
use lockgate_core::{Text, text};

use super::Subject;
use super::comparisons::MARKERS;
use crate::direct::ask::{Ask, Base, Measure, Shape};
use crate::direct::items::{Clause, Item, Sense};
use crate::direct::words::Word::*;
use crate::direct::{Table, refusals};

pub fn read(clause: &mut Clause, subject: &mut Subject) -> Result<(), Text> {
    let times = clause.open(Item::is_time);
    let has_a_movement =
        clause.says(&[Rate, Growth, Grew, Fell, Added, Lost, Moved, More, Less, Gap, Times, Rank, RankSteps]);
    let mut own = Vec::new();
    for &at in &times {
        // As in "from the end of 2023".
        let opening = at - usize::from(clause.follows(at, &[End]) && clause.words(at - 1).is_ascii());
        let is_marked = clause.follows(opening, &MARKERS) || clause.follows(opening, &[From]);
        let is_contrasted = clause.precedes(at, &[YearBefore]) && clause.follows(at, &[And]) && times.len() > 1
            || clause.follows(at, &[Versus]) && at > 1
            || clause.precedes(at, &[Compared])
            || clause.follows(at, &[And])
                && clause.precedes(at, &[Than])
                && !clause.items.get(at + 2).is_some_and(|next| next.is_time() || next.is_place());
        // In "grew 5% over 2023" and "grow in 2024 on 2023", the marker is a filler or has another sense.
        let is_a_base =
            is_marked && (has_a_movement || !clause.follows(opening, &[From])) || is_contrasted && has_a_movement;
        // 比2020年的乙县 names another place in another period.
        if is_a_base
            && clause.items[..at].iter().any(Item::is_place)
            && clause.items.get(at + 1).is_some_and(Item::is_place)
        {
            return Err(refusals::unfitting(clause, &[at, at + 1]));
        }
        match clause.items[at].sense.clone() {
            Sense::Period(base) if is_a_base && subject.base.is_none() => {
                let is_its_end = base.frequency == Frequency::Year && (opening < at || clause.precedes(at, &[End]));
                subject.base = Some(if is_its_end { Base::EndOfYear(base.index) } else { Base::Period(base) });
                settle_marker(clause, opening);
            }
            Sense::Period(period) if !clause.follows(at, &[To]) || times.len() == 1 && !clause.text.is_ascii() => {
                subject.periods.extend((!subject.periods.contains(&period)).then_some(period));
                own.push(at);
            }
            Sense::Period(period) if subject.base.is_some() && subject.periods.is_empty() => {
                subject.periods.push(period)
            }
            Sense::Span(span) if times.len() == 1 => {
                (subject.periods, subject.span) = (span.periods.clone(), Some(span));
                take_its_length(clause, subject.periods.len());
                if clause.follows(at, &[Above]) {
                    clause.mark(at - 1);
                } else if clause.follows(at, &[Each]) {
                    clause.items[at - 1].sense = Sense::Word(Series);
                }
            }
            _ => continue,
        }
        clause.mark(at);
    }
    // In "its 2025 target by September 2025", the year is only the target's.
    if let ([a, b], true) = (&subject.periods[..], clause.says(&[Target]))
        && a.in_year() == b.in_year()
        && a.is_whole_year() != b.is_whole_year()
    {
        subject.periods.retain(|period| !period.is_whole_year());
        own.clear();
    }
    // "Ash in 2020 and Birch in 2021" pairs them, and a list of both would not.
    if let Some(pair) = own.windows(2).find(|pair| clause.items[pair[0]..pair[1]].iter().any(Item::is_place)) {
        return Err(refusals::unfitting(clause, pair));
    }
    let bases =
        [(YearBefore, Base::YearBefore), (EndOfYearBefore, Base::EndOfYearBefore), (SpanBefore, Base::SpanBefore)];
    for (word, base) in bases {
        // In "2024 on the same period of 2023" the year has said it all.
        let is_said = word == YearBefore && matches!(subject.base, Some(Base::Period(_)));
        for at in clause.open(|item| item.is(&[word])) {
            if is_said || *subject.base.get_or_insert(base) == base {
                clause.mark(at);
                settle_marker(clause, at);
            }
        }
    }
    Ok(())
}

/// Uses the "than" before a base. "Above" stays, as "more".
fn settle_marker(clause: &mut Clause, base: usize) {
    let last = base + usize::from(clause.precedes(base, &[YearBefore]));
    if clause.precedes(last, &[Than]) && clause.follows(base, &[And]) {
        clause.mark(last + 1);
    }
    let has_a_verb =
        clause.says(&[Grew, Fell, Added, Lost, Moved]) || clause.says(&[Growth]) && !clause.says(&[Which, HowMany]);
    match () {
        () if clause.follows(base, &[Than]) => clause.mark(base - 1),
        () if clause.follows(base, &[Above]) && clause.words(base - 1).eq_ignore_ascii_case("over") && has_a_verb => {
            clause.mark(base - 1)
        }
        () if clause.follows(base, &[Above]) => clause.items[base - 1].sense = Sense::Word(More),
        () if clause.follows(base, &[Below]) => clause.items[base - 1].sense = Sense::Word(Less),
        () => {}
    }
}

/// The "five years" of "the five years from 2019 to 2023".
fn take_its_length(clause: &mut Clause, length: usize) {
    for at in clause.open(|item| item.count().is_some_and(|count| count == length || count + 1 == length)) {
        clause.items[at].is_used = clause.precedes(at, &[Years]);
    }
}

/// Applies "each year", "which month", "so far" and their kin. Says whether the periods are to be listed.
pub fn list(clause: &mut Clause, subject: &mut Subject, table: &Table) -> bool {
    let panel = table.panel;
    let is_running_table = panel.frequency() == Some(Frequency::YearToDate);
    let is_listed = clause.take(&[Series]) || clause.has(&[OverPeriods]);
    let years: Option<Vec<i32>> =
        subject.periods.iter().map(|own| own.is_whole_year().then_some(own.in_year())).collect();
    let kind = [(Months, Frequency::Month), (Quarters, Frequency::Quarter)]
        .into_iter()
        .find(|(word, _)| is_listed && clause.has(&[*word]));
    if let Some((word, frequency)) = kind {
        clause.take(&[word]);
        let ending = |own: &Period| Period::ending(own.in_year(), frequency, own.last_month());
        let is_wanted = |own: &&Period| match (&years, &subject.periods[..]) {
            (_, []) => true,
            (Some(years), _) => years.contains(&own.in_year()),
            (None, [span]) => {
                own.in_year() == span.in_year() && (span.first_month()..=span.last_month()).contains(&own.last_month())
            }
            (None, periods) => ending(own).is_some_and(|own| periods.contains(&own)),
        };
        let periods: Vec<Period> = panel.periods.iter().filter(is_wanted).filter_map(ending).collect();
        if !periods.is_empty() {
            subject.periods = periods;
        }
    } else if is_listed && subject.periods.is_empty() {
        let is_alike =
            |own: &&Period| !is_running_table || Some(own.part()) == panel.periods.last().map(|last| last.part());
        subject.periods = panel.periods.iter().filter(is_alike).copied().collect();
    } else if let Some([year]) = years.as_deref().filter(|_| is_listed && panel.frequency() != Some(Frequency::Year)) {
        subject.periods = panel.periods.iter().filter(|own| own.in_year() == *year).copied().collect();
    }

    let is_short = |own: &Period| own.frequency != Frequency::Year;
    let is_to_date =
        clause.has(&[Running]) && subject.span.is_none() && (is_running_table || subject.periods.iter().any(is_short));
    if is_to_date && clause.take(&[Running]) || clause.take(&[End]) && is_running_table {
        subject.periods.iter_mut().filter(|own| is_short(own)).for_each(|own| *own = own.to_date());
    }
    clause.take(&[End]);
    if !subject.periods.is_empty() && subject.periods.iter().all(|own| own.frequency != Frequency::YearToDate) {
        clause.take(&[Single]);
    }
    is_listed
}

/// 新增存款 is what a balance gained within the period. Whole years need no base for that.
pub fn from_the_start_of_the_period(clause: &mut Clause, subject: &mut Subject, table: &Table) -> Result<(), Text> {
    let frequency = subject.periods.last().or(table.panel.periods.last()).map(|period| period.frequency);
    let are_stocks = subject.quantities.iter().all(|own| table.over_time(&own.metric) == Some(OverTime::Stock));
    let moves = clause.open(|item| item.is(&[Added, Lost, Grew, Fell, Rate, Growth, More, Less]));
    if !(clause.take(&[WithinPeriod]) && are_stocks) {
        return Ok(());
    } else if moves.len() > 1 || clause.says(&[Share, OfWhole]) {
        return Err(text!(
            "新增额不能再求比重或与另一期比较。请分别问各自新增多少",
            "a balance's gain has no share, and is not compared with another period's. Ask for each gain"
        ));
    } else if subject.base.is_none() && subject.span.is_none() {
        subject.base = match frequency {
            None | Some(Frequency::Year) => None,
            Some(Frequency::YearToDate) => Some(Base::EndOfYearBefore),
            Some(_) => Some(Base::SpanBefore),
        };
    }
    Ok(())
}

/// How a question over a span of periods words its movement.
#[derive(Clone, Copy)]
pub struct Wording {
    /// As "each year" does.
    pub is_listed: bool,
    /// As 增速 does, which is of each period unless something picks by it.
    pub is_a_rate: bool,
    /// As "annual" and "year on year" do, which are never of the whole span.
    pub is_by_year: bool,
}

/// A movement over a span is one from its first period to its last.
pub fn settle_ends(ask: &mut Ask, subject: &Subject, wording: Wording) -> Result<(), Text> {
    let Wording { is_listed, is_a_rate, is_by_year } = wording;
    let is_a_movement = ask.measure.has_a_base() || ask.shape == Shape::RankChange;
    let is_a_mean = matches!(ask.measure, Measure::MeanGrowth | Measure::MeanChange);
    let is_a_series = is_a_rate
        && ask.measure == Measure::Growth
        && matches!(ask.shape, Shape::Each | Shape::Rank { .. })
        && ask.periods.len() > 2
        && ask.conditions.is_empty();
    if let (Some(span), [first, .., last]) = (&subject.span, &ask.periods.clone()[..])
        && is_a_movement
        && (is_a_mean || !is_listed && !is_a_series && !is_by_year)
    {
        ask.base = Base::Period(if span.is_recent { first.plus(-1) } else { *first });
        ask.periods = vec![*last];
    }
    if is_a_mean && !matches!(ask.base, Base::Period(_)) {
        return Err(text!("年均增长需要起止年份", "a mean a year needs a first and a last year"));
    }
    if is_listed && !is_a_mean && subject.periods.len() == 1 {
        return Err(text!(
            "只有一期，无从逐期列出或比较。请写出起止时期",
            "one period makes no series. Give its first and its last"
        ));
    }
    let picks = matches!(ask.shape, Shape::Order { .. } | Shape::Count) || !ask.conditions.is_empty();
    if picks && subject.span.is_some() && ask.periods.len() > 1 && !is_listed && !ask.over_periods {
        return Err(text!(
            "看不出是逐期比较，还是比较整段时间。请只说一期，或加上“每年”",
            "it is not clear whether each period is compared, or the whole span. Name one period, or add “each year”"
        ));
    }
    Ok(())
}
