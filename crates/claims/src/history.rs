//! The verdict on a claim that one figure cannot bear out, such as "for the first time", "a record" or "the only".

use lockgate_core::period::Period;
use lockgate_core::{Text, text};
use lockgate_question::direct::{Ask, Place, Shape};

use crate::describe::described;
use crate::judge::{Computed, Outcome, Source, try_one};
use crate::read::{Claim, Form, History};
use crate::request::Request;
use crate::words::Course;
use crate::{Finding, Verdict};

/// One request of a claim, to be made for one year after another.
pub struct Inquiry<'a> {
    pub claim: &'a Claim,
    pub written: &'a str,
    pub history: &'a History,
    pub request: &'a Request,
    pub places: &'a [Place],
    pub source: &'a dyn Source,
}

impl Inquiry<'_> {
    pub fn outcome(&self) -> Outcome {
        let now = self.request.ask.periods.first().or(self.source.periods().last()).copied().ok_or(None)?;
        match self.history.course {
            Course::Only => self.only(),
            Course::Newly => self.newly(now),
            Course::Other | Course::DoubleDigits => Err(Some(self.unclear())),
            _ if !now.is_whole_year() => {
                Err(Some(text!("“{}”只能按整年的数据核对", "“{}” can be checked only on whole years", self.written)))
            }
            Course::High | Course::Low => self.record(now),
            Course::Peak => self.peak(now),
            Course::First => self.first(now),
            Course::InARow | Course::EveryYear => self.in_a_row(now),
        }
    }

    fn unclear(&self) -> Text {
        text!(
            "“{}”说到其他时期，但看不出该核对什么",
            "“{}” speaks of other periods, and it is not clear what to check",
            self.written
        )
    }

    fn at(&self, period: Period) -> Request {
        Request { ask: Ask { periods: vec![period], ..self.request.ask.clone() }, ..*self.request }
    }

    fn figure(&self, period: Period) -> Result<Computed, Option<Text>> {
        self.source.compute(&self.at(period).ask).map_err(Some)
    }

    fn holds(&self, period: Period) -> Result<bool, Option<Text>> {
        Ok(try_one(self.claim, self.written, &self.at(period), self.source)?.verdict == Verdict::Supported)
    }

    fn supported(&self, now: Period) -> Outcome {
        Ok(Finding::of(self.claim, Verdict::Supported, &self.figure(now)?))
    }

    fn contradicted(&self, by: Computed) -> Outcome {
        if self.request.is_a_guess || by.caveat.is_some() {
            return Err(by.caveat);
        }
        let figure = Text::each(|language| described(&by.fact, self.source.vocabulary(), language));
        let reason = Some(text!("数据是：{}", "the data has {}", figure));
        Ok(Finding { reason, ..Finding::of(self.claim, Verdict::Contradicted, &by) })
    }

    /// A wrong figure or rank is marked where it stands.
    fn fails_now(&self, now: Period) -> Outcome {
        match self.claim.form {
            Form::Direction => self.contradicted(self.figure(now)?),
            _ => Err(Some(text!("它所依据的数字与数据不符", "the figure that it rests on differs from the data"))),
        }
    }

    /// Back to the start that the claim names, or to that of the data. The latest is first.
    fn years_before(&self, now: Period) -> impl Iterator<Item = Period> {
        let first = self.source.periods().first().map_or(now.in_year(), |first| first.in_year());
        let start = self.history.since.map_or(first, |since| (since.in_year() + 1).max(first));
        (1..=now.in_year() - start).map(move |back| now.years_before(back))
    }

    /// Where no year of the data speaks against it. `known` of them have a figure.
    fn if_covered(&self, now: Period, known: usize) -> Outcome {
        if self.history.since.is_some_and(|since| now.in_year() - since.in_year() - 1 == known as i32) {
            return self.supported(now);
        }
        Err(Some(text!(
            "数据里更早的 {known} 年与它不矛盾，但数据没有包括它所说的全部年份",
            "the data has {known} earlier years, and none speaks against it, but it reaches beyond them"
        )))
    }

    fn first(&self, now: Period) -> Outcome {
        if !self.holds(now)? {
            return self.fails_now(now);
        }
        let known: Vec<(Period, bool)> =
            self.years_before(now).filter_map(|year| Some((year, self.holds(year).ok()?))).collect();
        match known.iter().find(|(_, holds)| *holds) {
            Some((year, _)) => self.contradicted(self.figure(*year)?),
            None => self.if_covered(now, known.len()),
        }
    }

    fn record(&self, now: Period) -> Outcome {
        let sign = if self.history.course == Course::High { 1.0 } else { -1.0 };
        let own = self.figure(now)?;
        let earlier: Vec<Computed> = self.years_before(now).filter_map(|year| self.figure(year).ok()).collect();
        let known = earlier.len();
        let furthest = earlier.into_iter().max_by(|a, b| (sign * a.fact.value).total_cmp(&(sign * b.fact.value)));
        match furthest.filter(|other| sign * other.fact.value > sign * own.fact.value) {
            Some(other) => self.contradicted(other),
            None => self.if_covered(now, known),
        }
    }

    /// A series may have several.
    fn peak(&self, now: Period) -> Outcome {
        let own = self.figure(now)?.fact.value;
        let beside = [1, -1].map(|back| self.figure(now.years_before(back)));
        if let Some(higher) = beside.iter().flatten().find(|other| other.fact.value > own) {
            return self.contradicted(higher.clone());
        }
        beside.into_iter().try_for_each(|other| other.map(drop))?;
        self.supported(now)
    }

    fn in_a_row(&self, now: Period) -> Outcome {
        let History { streak, since, .. } = self.history;
        let years = streak.map(|streak| streak.years).or(since.map(|since| now.in_year() - since.in_year()));
        let years = years.filter(|years| *years > 0).ok_or_else(|| self.unclear())?;
        if !self.holds(now)? {
            return self.fails_now(now);
        }
        for back in 1..years {
            if !self.holds(now.years_before(back))? {
                let mistake = self.contradicted(self.figure(now.years_before(back))?)?;
                return Ok(Finding { expected: streak.and(Some(f64::from(back))), ..mistake });
            }
        }
        let before = now.years_before(years);
        if streak.is_some_and(|streak| streak.is_exact) && self.holds(before) == Ok(true) {
            return self.contradicted(self.figure(before)?);
        }
        self.supported(now)
    }

    fn newly(&self, now: Period) -> Outcome {
        if !self.holds(now)? {
            return self.fails_now(now);
        }
        let is_earlier = |own: &&Period| own.frequency == now.frequency && own.index < now.index;
        let last = self.source.periods().iter().rfind(is_earlier).copied().filter(|_| !now.is_whole_year());
        let before = self.history.since.or(last).unwrap_or(now.years_before(1));
        match self.holds(before)? {
            false => self.supported(now),
            true if now.is_whole_year() => self.contradicted(self.figure(before)?),
            // Within a year, it may have turned in any month.
            true => Err(Some(self.unclear())),
        }
    }

    fn only(&self) -> Outcome {
        let count = try_one(self.claim, self.written, self.request, self.source)?;
        if count.verdict != Verdict::Supported || !self.places.iter().any(Place::is_entity) {
            return Ok(count);
        }
        let listed = Ask { shape: Shape::Each, ..self.request.ask.clone() };
        let own = Ask { places: self.places.to_vec(), among: None, conditions: Vec::new(), ..listed.clone() };
        let (the_one, own) = (self.source.compute(&listed).map_err(Some)?, self.source.compute(&own).map_err(Some)?);
        if the_one.fact.entity == own.fact.entity { Ok(count) } else { self.contradicted(the_one) }
    }
}
