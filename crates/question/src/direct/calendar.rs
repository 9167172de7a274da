//! Turns the words for times into periods and spans, before a question is cut into clauses.

use lockgate_core::period::{Frequency, Period};
use lockgate_core::{Text, text};

use super::items::{Clause, Item, Sense, Span};
use super::words::LISTS;
use super::words::Word::{self, *};

const LONGEST_SPAN: i32 = 600;
const RELATIVE: [Word; 3] = [ThisYear, LastYear, TwoYearsAgo];

pub struct Calendar<'a> {
    pub this_year: i32,
    /// Those of the table.
    pub periods: &'a [Period],
    /// That of the question which this one follows.
    pub earlier: Option<Period>,
}

impl Calendar<'_> {
    pub fn settle(&self, clause: &mut Clause) -> Result<(), Text> {
        self.bare_numbers(clause);
        self.ends_of_years(clause);
        self.relative_years(clause);
        self.parts(clause);
        self.year_before_as_the_subject(clause);
        self.span_before_as_the_subject(clause);
        self.since_a_plan(clause)?;
        self.since_then(clause);
        self.recent(clause)?;
        self.whole_year(clause);
        self.last_part(clause);
        self.spans(clause)
    }

    fn has_year(&self, year: i32) -> bool {
        self.periods.iter().any(|period| period.in_year() == year)
    }

    /// The 2000 of "above 2000" is no year, and the 23 of 23年 is one.
    fn bare_numbers(&self, clause: &mut Clause) {
        for at in (0..clause.items.len()).rev() {
            let is_bare = clause.words(at).bytes().all(|byte| byte.is_ascii_digit());
            let is_in_two_digits = is_bare && clause.words(at).len() == 2 && clause.precedes(at, &[Years]);
            match (&clause.items[at].sense, clause.items[at].count()) {
                (&Sense::Period(year), _)
                    if is_bare
                        && !self.has_year(year.index)
                        && clause.follows(at, &[Above, Below, AtLeast, AtMost]) =>
                {
                    clause.items[at].sense = Sense::Number(super::ask::Amount { value: year.index.into(), unit: None });
                }
                (_, Some(count))
                    if is_in_two_digits
                        && self.has_year(2000 + count as i32)
                        && !clause.text.is_ascii()
                        && !clause.follows(at, &[Recent, General]) =>
                {
                    clause.merge(at..at + 2, Sense::Period(Period::year(2000 + count as i32)));
                }
                _ => {}
            }
        }
    }

    /// In 比去年底 the base is December, and not the same month a year earlier.
    fn ends_of_years(&self, clause: &mut Clause) {
        for at in clause.open(|item| item.is(&[LastYear, YearBefore])).into_iter().rev() {
            let places =
                at - usize::from(clause.follows(at, &[End]))..at + 1 + usize::from(clause.precedes(at, &[End]));
            if places.len() > 1 && clause.follows(places.start, &[Than, Versus, Above, Below, From, Since]) {
                clause.merge(places, Sense::Word(EndOfYearBefore));
            }
        }
    }

    /// 前一年呢 and 去年同期增速是多少 ask about that year, and do not compare with it.
    fn year_before_as_the_subject(&self, clause: &mut Clause) {
        let Some(at) = clause.find(&[YearBefore]).filter(|&at| !is_a_base(clause, at)) else { return };
        let of_table = self.periods.last().copied().filter(|latest| latest.frequency != Frequency::Year);
        match clause.open(Item::is_time)[..] {
            [] if let Some(now) = self.earlier.or(of_table) => {
                clause.items[at].sense = Sense::Period(now.years_before(1))
            }
            [own] if let Sense::Period(now) = clause.items[own].sense => {
                clause.items[at].sense = Sense::Period(now.years_before(1));
                // In a clause of its own, it is asked for as well.
                let asks_for_both = own < at && clause.has_between(own, at, &[Asks, Which, HowMany, RankAsked]);
                if !asks_for_both {
                    clause.items[own].sense = clause.items[at].sense.clone();
                    clause.items.remove(at);
                }
            }
            _ => {}
        }
    }

    /// 上个月呢 asks about the period before the last question's. After January to September, that ends in August.
    fn span_before_as_the_subject(&self, clause: &mut Clause) {
        let at =
            clause.find(&[SpanBefore]).filter(|&at| !is_a_base(clause, at) && !clause.items.iter().any(Item::is_time));
        let Some((at, now)) = at.zip(self.earlier.filter(|now| now.frequency != Frequency::Year)) else { return };
        if LISTS.quarter_signs.any_in(&clause.words(at).to_lowercase()) == (now.frequency == Frequency::Quarter) {
            clause.items[at].sense = Sense::Period(now.plus(-1));
        }
    }

    /// 十四五以来 runs from the plan's first year to the table's last.
    fn since_a_plan(&self, clause: &mut Clause) -> Result<(), Text> {
        let plan = clause.open(|item| matches!(item.sense, Sense::Span(_))).into_iter().next();
        if let Some((at, &latest)) = plan.filter(|&at| clause.precedes(at, &[Since])).zip(self.periods.last())
            && let Sense::Span(Span { periods, .. }) = &clause.items[at].sense
        {
            let periods = between(periods[0], latest)?;
            clause.merge(at..at + 2, Sense::Span(Span { periods, is_recent: true }));
        }
        Ok(())
    }

    /// "Then" is the period of the question before.
    fn since_then(&self, clause: &mut Clause) {
        for at in clause.open(|item| item.is(&[Also])) {
            if let Some(earlier) = self.earlier.filter(|_| clause.follows(at, &[Since])) {
                clause.items[at].sense = Sense::Period(earlier);
            }
        }
    }

    fn relative_years(&self, clause: &mut Clause) {
        for at in clause.open(|item| item.is(&RELATIVE)) {
            let ago = RELATIVE.iter().position(|word| clause.items[at].is(&[*word])).unwrap_or(0) as i32;
            let has_part = clause.items.get(at + 1).is_some_and(|next| matches!(next.sense, Sense::Part(_)));
            let is_a_base = clause.follows(at, &[Than, Versus, Above, Below, From]) || clause.precedes(at, &[Compared]);
            let mut year = self.this_year - ago;
            // After a question on 2023, in a table that ends there, "last year" can only be 2022.
            if let Some(earlier) =
                self.earlier.filter(|earlier| ago > 0 && (!self.has_year(year) || earlier.in_year() == year))
            {
                year = earlier.in_year() - ago;
            }
            let under_way =
                self.periods.last().filter(|last| last.frequency == Frequency::YearToDate && last.in_year() == year);
            clause.items[at].sense = match under_way {
                _ if ago == 1 && is_a_base && !has_part && !clause.precedes(at, &[To]) => Sense::Word(YearBefore),
                Some(&latest) if ago == 0 && !has_part => Sense::Period(latest),
                _ => Sense::Period(Period::year(year)),
            };
        }
    }

    /// A part takes the year beside it, or else the nearest year of the question, or else the latest in which it has ended.
    fn parts(&self, clause: &mut Clause) {
        let period = |item: &Item| if let Sense::Period(period) = item.sense { Some(period) } else { None };
        let year = |item: &Item| period(item).filter(|period| period.frequency == Frequency::Year);
        while let Some(at) = clause.items.iter().position(|item| matches!(item.sense, Sense::Part(_))) {
            let Sense::Part((frequency, part)) = clause.items[at].sense else { break };
            let within = |own: Period| Period::within(own.in_year(), frequency, part);
            let nearest = clause.items[..at].iter().rev().chain(&clause.items[at..]).find_map(period).or(self.earlier);
            let by_table = self.periods.last().and_then(|&latest| {
                let is_of_this_year =
                    |own: &Period| own.last_month() <= latest.last_month() || !self.has_year(own.in_year() - 1);
                within(latest).filter(is_of_this_year).or(within(latest.years_before(1)))
            });
            let (places, own) = match (clause.before(at).and_then(year), clause.items.get(at + 1).and_then(year)) {
                (Some(year), _) => (at - 1..at + 1, within(year)),
                (None, Some(year)) => (at..at + 2, within(year)),
                _ if clause.follows(at, &[YearBefore]) => {
                    (at - 1..at + 1, nearest.and_then(within).map(|own| own.years_before(1)))
                }
                _ => (at..at + 1, nearest.map_or(by_table, within)),
            };
            clause.merge(places, own.map_or(Sense::Unknown, Sense::Period));
        }
    }

    /// With no other period, 全年 is all twelve months of the year in question. A target's is that of the target.
    fn whole_year(&self, clause: &mut Clause) {
        let is_open =
            !clause.items.iter().any(Item::is_time) && !clause.says(&[Target, Progress, Schedule, Series, OverPeriods]);
        let now = self.earlier.or(self.periods.last().copied()).filter(|now| is_open && !now.is_whole_year());
        let year = now.and_then(|now| Period::ending(now.in_year(), Frequency::YearToDate, 12));
        if let Some(year) = year.filter(|_| clause.has_phrase(&LISTS.whole_year)) {
            clause.imply(Sense::Period(year));
        }
    }

    /// With no other period, 当月 is the last month of the one in question, and 当季 its last quarter.
    fn last_part(&self, clause: &mut Clause) {
        let is_open = !clause.items.iter().any(Item::is_time) && !clause.says(&[Series, OverPeriods, Recent]);
        let Some(at) = clause.find(&[Single]).filter(|&at| is_open && !clause.words(at).is_ascii()) else { return };
        let frequency =
            if LISTS.quarter_signs.any_in(clause.words(at)) { Frequency::Quarter } else { Frequency::Month };
        let now = self.earlier.or(self.periods.last().copied()).filter(|now| now.frequency != Frequency::Year);
        if let Some(part) = now.and_then(|now| Period::ending(now.in_year(), frequency, now.last_month())) {
            clause.imply(Sense::Period(part));
        }
    }

    /// "The last five years" are the table's.
    fn recent(&self, clause: &mut Clause) -> Result<(), Text> {
        let is_recent = |&at: &usize| {
            // "Last" is otherwise a word for the lowest.
            let is_last = clause.follows(at, &[Lowest]) && clause.words(at - 1).is_ascii();
            (is_last || clause.follows(at, &[Recent, General])) && clause.precedes(at, &[Years, Quarters, Months])
        };
        let Some(at) = clause.open(|item| item.count().is_some()).into_iter().find(is_recent) else { return Ok(()) };
        let Some((&latest, count)) = self.periods.last().zip(clause.items[at].count()) else { return Ok(()) };
        let last = match () {
            () if clause.precedes(at, &[Months]) => {
                Period::ending(latest.in_year(), Frequency::Month, latest.last_month())
            }
            () if clause.precedes(at, &[Quarters]) => {
                Period::ending(latest.in_year(), Frequency::Quarter, latest.last_month())
            }
            () => latest.as_kind(Frequency::Year),
        };
        if let Some(last) = last {
            let periods = between(last.plus(1 - count as i32), last)?;
            clause.merge(at - 1..at + 2, Sense::Span(Span { periods, is_recent: true }));
        }
        Ok(())
    }

    fn spans(&self, clause: &mut Clause) -> Result<(), Text> {
        let mut at = 0;
        while at < clause.items.len() {
            let period = |at: usize| match clause.items.get(at)?.sense {
                Sense::Period(period) => Some(period),
                _ => None,
            };
            let opened = at - usize::from(clause.follows(at, &[From, Between, Since]));
            let is_joined = clause.precedes(at, &[To]) || clause.follows(at, &[Between]) && clause.precedes(at, &[And]);
            let is_since = clause.follows(at, &[Since]) || clause.precedes(at, &[Since]);
            let found = match (period(at), period(at + 1), period(at + 2)) {
                (Some(first), Some(last), _) if clause.gap(at, at + 1).contains(['-', '–']) => {
                    Some((first, last, at + 2))
                }
                (Some(first), _, Some(last)) if is_joined => Some((first, last, at + 3)),
                (Some(first), ..) if is_since => {
                    let others = clause.open(Item::is_time).into_iter().filter(|other| *other != at).count();
                    let end = at + 1 + usize::from(clause.precedes(at, &[Since]));
                    self.periods.last().filter(|_| others == 0).map(|&latest| (first, latest, end))
                }
                _ => None,
            };
            if let Some((first, last, end)) = found {
                clause.merge(opened..end, Sense::Span(Span { periods: between(first, last)?, is_recent: false }));
                at = opened;
            }
            at += 1;
        }
        Ok(())
    }
}

/// Whether the word for the year before at this place is what something is compared with.
fn is_a_base(clause: &Clause, at: usize) -> bool {
    let is_bare = clause.items.iter().all(|item| item.is(&[YearBefore, Also, And, Stop, Asks]));
    let before = clause.text[..clause.items[at].bytes.start].to_lowercase();
    let lead = before.split_whitespace().rfind(|word| !["the", "a"].contains(word)).unwrap_or_default();
    !is_bare
        && (clause.says(&[Than, Versus, Compared, More, Less, Gap, Times, OfWhole, Percent, Points, RankSteps])
            || clause.precedes(at, &[OnBase])
            || at > 1 && clause.follows(at, &[And, From, To, Since])
            || clause.follows(at, &[From, Above, Below, AtLeast, AtMost])
            || LISTS.before_a_base.iter().any(|word| lead == word || !word.is_ascii() && lead.ends_with(word))
            || LISTS.same_period.has(clause.words(at)))
}

fn between(first: Period, last: Period) -> Result<Vec<Period>, Text> {
    let no_span = || {
        text!(
            "从 {first} 到 {last} 不是一段可以逐期列出的时间。请先写较早的一期，两端用同一种时期，且不超过 {LONGEST_SPAN} 期",
            "{first} to {last} is no run of periods. Give the earlier first, both of one kind, and at most {LONGEST_SPAN}"
        )
    };
    let last = last.as_kind(first.frequency).filter(|last| (0..LONGEST_SPAN).contains(&(last.index - first.index)));
    let last = last.ok_or_else(no_span)?;
    // Running totals of different years compare only over the same months.
    let is_by_years = first.frequency == Frequency::YearToDate && first.part() == last.part();
    Ok((0..=last.index - first.index).step_by(if is_by_years { 12 } else { 1 }).map(|step| first.plus(step)).collect())
}
