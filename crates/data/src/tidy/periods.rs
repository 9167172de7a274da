//! What period each written time stands for, and that all are of one kind.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashMapExt};
use indexmap::{IndexMap, IndexSet};
use lockgate_core::period::{Frequency, Period};
use lockgate_core::text;

use crate::gather::Anchors;
use crate::lexicon::Lexicon;
use crate::origin::Origin;
use crate::when::When;
use crate::{Panel, Problem, Reason, SetAside};

pub struct Times {
    /// A time that is left out, or cannot be settled, is not here.
    periods: HashMap<When, Period>,
    /// That of the panel's periods. A cross-section has none.
    pub kind: Option<Frequency>,
    /// A flag says that its months or quarters, of which no label says so, are running totals.
    pub are_all_running: bool,
}

impl Times {
    pub fn period(&self, when: When) -> Option<Period> {
        self.periods.get(&when).copied()
    }

    /// The panel's period for a written one. Among running totals, a single month takes the one that ends with it.
    pub fn in_panel(&self, period: Period) -> Option<Period> {
        match self.kind? {
            Frequency::YearToDate => Some(period.to_date()).filter(|_| period.is_dated()),
            kind => period.as_kind(kind),
        }
    }
}

/// Only the records that `decides` accepts, by their number and entity, settle the kind of period or are refused.
pub fn resolve(records: &Anchors, decides: impl Fn(usize, u32) -> bool, lexicon: &Lexicon, panel: &mut Panel) -> Times {
    let has_decider = records.keys().enumerate().any(|(record, (entity, _))| decides(record, *entity));
    let mut deciding: IndexMap<When, Origin, foldhash::fast::RandomState> = IndexMap::default();
    let mut all: IndexSet<When, foldhash::fast::RandomState> = IndexSet::default();
    for (record, (&(entity, when), &origin)) in records.iter().enumerate() {
        let Some(when) = when else { continue };
        all.insert(when);
        if !has_decider || decides(record, entity) {
            deciding.entry(when).or_insert(origin);
        }
    }
    let wanted = lexicon.data.hints.frequency;
    let all: Vec<When> = all.into_iter().collect();
    let mut periods = of_days(&all, wanted);
    periods.extend(of_dotted(&all, wanted));
    periods.extend(
        all.iter().filter_map(|&when| if let When::Period(period) = when { Some((when, period)) } else { None }),
    );

    let mut written: Vec<(Period, Origin)> = Vec::new();
    let mut problem = None;
    for (when, origin) in deciding {
        let Some(&period) = periods.get(&when) else {
            problem = problem.or_else(|| Some(unclear(panel.places.name(origin))));
            continue;
        };
        let is_other_kind = wanted.is_some_and(|kind| kind != Frequency::YearToDate && period.as_kind(kind).is_none());
        if is_other_kind || lexicon.is_skipped(&period.to_string()) {
            periods.remove(&when);
            let cell = panel.places.name(origin);
            panel.set_aside.push(SetAside { cell, text: period.to_string(), reason: Reason::Skipped });
        } else {
            written.push((period, origin));
        }
    }
    let kind = written.first().map(|&(first, _)| wanted.or_else(|| kind_of_spans(&written)).unwrap_or(first.frequency));
    let are_all = |kind: Frequency| written.iter().all(|(period, _)| period.frequency == kind);
    let are_all_running =
        wanted == Some(Frequency::YearToDate) && (are_all(Frequency::Month) || are_all(Frequency::Quarter));
    let times = Times { periods, kind, are_all_running };
    let is_chosen = wanted.or_else(|| kind_of_spans(&written)).is_some();
    let fits = |period: Period| times.in_panel(period).is_some() && (is_chosen || Some(period.frequency) == kind);
    let stray = written.iter().find(|(period, _)| !fits(*period));
    let problem = problem.or_else(|| stray.map(|&stray| mixed([written[0], stray], panel)));
    panel.problems.extend(problem.map(|problem| problem.settled_by("--frequency year|quarter|month")));
    times
}

/// Running totals, if any period is one or if the first half stands among the first quarter and the whole year.
fn kind_of_spans(written: &[(Period, Origin)]) -> Option<Frequency> {
    let periods = || written.iter().map(|(period, _)| *period);
    let has = |kind: Frequency| periods().any(|period| period.frequency == kind);
    let is_mixed = periods().any(|period| period.frequency != Frequency::Half);
    if has(Frequency::YearToDate) {
        Some(if periods().all(Period::is_whole_year) { Frequency::Year } else { Frequency::YearToDate })
    } else {
        (has(Frequency::Half) && is_mixed && periods().all(|period| period.first_month() == 1))
            .then_some(Frequency::YearToDate)
    }
}

fn unclear(cell: String) -> Problem {
    let cause = text!(
        "看不出这一行的时间代表哪一年、哪个季度或哪个月。请写成 2023、2023Q1 或 2023-03，每期一行。",
        "the time of this row does not show which year, quarter or month it stands for. Write it as 2023, 2023Q1 or 2023-03, with one row for each."
    );
    Problem::new("unclear_period", cell, cause)
}

fn mixed(both: [(Period, Origin); 2], panel: &Panel) -> Problem {
    let [(one, _), (other, _)] = both;
    let cause = text!(
        "{one} 和 {other} 不是同一种时期，不能放在一张表里。请只保留一种。",
        "{one} and {other} are periods of different lengths, which cannot share a table. Keep one kind."
    );
    let cells = both.map(|(_, origin)| panel.places.name(origin)).into();
    Problem { cells, ..Problem::new("mixed_periods", String::new(), cause) }
}

/// Dates stand for the longest periods that hold one of them each.
fn of_days(times: &[When], wanted: Option<Frequency>) -> HashMap<When, Period> {
    let either: Vec<(i8, i8)> = times
        .iter()
        .filter_map(|when| if let When::EitherDay(_, a, b) = when { Some((*a, *b)) } else { None })
        .collect();
    let all = |holds: fn(&(i8, i8)) -> bool| either.iter().all(holds);
    let day_first = match (all(|(a, _)| *a <= 12), all(|(_, b)| *b <= 12)) {
        (true, true) if all(|(a, _)| *a == 1) || all(|(a, b)| a == b) => Some(true),
        (true, true) if all(|(_, b)| *b == 1) => Some(false),
        (month_first, day_first) => (month_first != day_first).then_some(day_first),
    };
    let day = |when: &When| match *when {
        When::Day(year, month, day) => Some((*when, (i32::from(year), i32::from(month), day))),
        When::EitherDay(year, a, b) => day_first
            .map(|day_first| (*when, if day_first { (year.into(), b.into(), a) } else { (year.into(), a.into(), b) })),
        _ => None,
    };
    let days: Vec<(When, (i32, i32, i8))> = times.iter().filter_map(day).collect();
    let months: BTreeSet<i32> = days.iter().map(|(_, (_, month, _))| *month).collect();
    let distinct: BTreeSet<_> = days.iter().map(|(_, day)| *day).collect();
    let is_monthly =
        distinct.iter().map(|(year, month, _)| (year, month)).collect::<BTreeSet<_>>().len() == distinct.len();
    let by_spacing = match months.iter().map(|month| month % 3).collect::<BTreeSet<_>>().len() {
        _ if months.len() == 1 && (distinct.len() > 1 || months.contains(&1) || months.contains(&12)) => {
            Frequency::Year
        }
        1 if months.len() > 1 => Frequency::Quarter,
        _ => Frequency::Month,
    };
    let Some(frequency) = wanted.or(is_monthly.then_some(by_spacing)) else { return HashMap::new() };
    let period =
        |(year, month, _): (i32, i32, i8)| Period::within(year, frequency, (month - 1) * frequency.per_year() / 12 + 1);
    days.into_iter().filter_map(|(when, day)| Some((when, period(day)?))).collect()
}

fn of_dotted(times: &[When], wanted: Option<Frequency>) -> HashMap<When, Period> {
    let dotted: Vec<(When, i16, i8)> = times
        .iter()
        .filter_map(|&when| if let When::Dotted(year, part) = when { Some((when, year, part)) } else { None })
        .collect();
    let months: BTreeSet<i32> = times
        .iter()
        .filter_map(|when| match when {
            When::Period(period) if period.frequency == Frequency::Month => Some(period.index.rem_euclid(12) + 1),
            _ => None,
        })
        .collect();
    let is_monthly = !months.is_empty() || dotted.iter().any(|(.., part)| *part > 4);
    let Some(frequency) = wanted.or(is_monthly.then_some(Frequency::Month)) else { return HashMap::new() };
    // Beside 2023.01 to 2023.09, it is 2023.10 that has lost its zero.
    let is_october = months.first().is_some_and(|first| *first < 10);
    let period = |year: i16, part: i8| {
        Period::within(year.into(), frequency, if is_october && part == 1 { 10 } else { part.into() })
    };
    dotted.into_iter().filter_map(|(when, year, part)| Some((when, period(year, part)?))).collect()
}
