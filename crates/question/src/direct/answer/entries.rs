//! The figures that a request is about, and why some are absent.

use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::OverTime;
use lockgate_core::{Text, text};
use lockgate_data::Panel;

use super::figures::Figure;
use super::parts::{Entry, Task};
use super::places::Located;
use crate::direct::ask::{Ask, Condition, Measure, Prices, Reference, Shape};

impl Task<'_> {
    pub fn figures(&self, period: Option<Period>, places: &[Located]) -> Result<Vec<Option<Figure>>, Text> {
        self.reckoner.figures(self.ask, self.quantity, period, places)
    }

    /// Those that are named, or else the latest in which the places have figures.
    pub fn periods(&self, places: &[Located]) -> Result<Vec<Option<Period>>, Text> {
        let (ask, panel) = (self.ask, self.reckoner.table.panel);
        // A period that cannot be measured so is refused, and not passed over for an earlier one.
        let has_figures = |period: &Period| {
            self.figures(Some(*period), places).ok().is_none_or(|all| all.iter().any(Option::is_some))
        };
        let latest = |year: Option<i32>| {
            let periods = panel.periods.iter().copied().filter(|own| year.is_none_or(|year| own.in_year() == year));
            let found = periods.clone().rev().take(24).find(has_figures).or(periods.clone().next_back());
            found.inspect(|_| {
                if panel.periods.len() > 1 {
                    self.reckoner.note("latest", "")
                }
            })
        };
        if ask.periods.is_empty() {
            return Ok(vec![latest(None)]);
        }
        let settle = |&period: &Period| {
            // The progress of a year that is under way is that of its latest months.
            if ask.measure.needs_a_target()
                && period.frequency == Frequency::Year
                && panel.frequency() != Some(Frequency::Year)
            {
                return Ok(latest(Some(period.index)).or(Some(period)));
            }
            let is_a_stock = self.over_time() == Some(OverTime::Stock);
            let at_its_end =
                panel.frequency().and_then(|own| Period::ending(period.in_year(), own, period.last_month()));
            match panel.source_of(period).or(at_its_end.filter(|own| is_a_stock && panel.periods.contains(own))) {
                Some(_) => Ok(Some(period)),
                None if ask.periods.len() > 1 && panel.periods.contains(&period.to_date()) => Ok(Some(period)),
                None => Err(absent(period, panel)),
            }
        };
        ask.periods.iter().map(settle).collect()
    }

    pub fn over_time(&self) -> Option<OverTime> {
        self.reckoner.table.over_time(&self.quantity.metric)
    }

    pub fn no_value<'p>(&self, places: impl Iterator<Item = &'p Located>, period: Option<Period>) -> Text {
        let table = self.reckoner.table;
        let names: Vec<&str> = places.map(|place| &*place.label).take(5).collect();
        let names = Text::each(|language| language.list(&names));
        let label = Text::each(|language| table.label(&self.quantity.metric, language));
        let when = period.map_or(String::new(), |period| format!(" ({period})"));
        match self.ask.measure {
            Measure::Level if self.quantity.share_of.is_some() => text!(
                "算不出{0}的比重{when}：数据里缺少它的{1}，或缺少总体中另一个地方的",
                "the share of {0}{when} cannot be computed: the data lacks its {1}, or that of another part of the whole",
                names,
                label
            ),
            Measure::Level => text!("数据里没有{0}的{1}{when}", "the data has no {1} for {0}{when}", names, label),
            _ => text!(
                "算不出{0}的这个数字{when}：数据里缺少本期、基期或目标的{1}，或基数不为正",
                "that cannot be computed for {0}{when}: the data lacks {1} for the period, its base or its target, or the base is not positive",
                names,
                label
            ),
        }
    }

    fn why_left_out(&self) -> &'static str {
        if matches!(self.ask.measure, Measure::Growth | Measure::MeanGrowth) { "no_growth" } else { "lacking" }
    }

    /// Whether it asks only which way figures went, and some have a change and no growth, as a loss that deepens has.
    pub fn needs_changes(&self, places: &[Located], periods: &[Option<Period>]) -> bool {
        let ask = self.ask;
        let is_a_direction = |own: &Condition| matches!(&own.bound, Reference::Amount(amount) if amount.value == 0.0);
        let count = |measure: Measure, period: Option<Period>| {
            let figures = self.reckoner.figures(&Ask { measure, ..ask.clone() }, self.quantity, period, places);
            figures.map_or(0, |figures| figures.iter().flatten().count())
        };
        (ask.measure, ask.prices) == (Measure::Growth, Prices::Any)
            && matches!((&ask.conditions[..], &ask.shape), ([only], Shape::Each | Shape::Count) if is_a_direction(only))
            && periods.iter().any(|&period| count(Measure::Change, period) > count(Measure::Growth, period))
    }

    /// The places that have a figure. If they were `named`, all must have one.
    pub fn entries(&self, places: &[Located], period: Option<Period>, are_named: bool) -> Result<Vec<Entry>, Text> {
        let figures = self.figures(period, places)?;
        let lacking: Vec<&Located> =
            places.iter().zip(&figures).filter(|(_, figure)| figure.is_none()).map(|(place, _)| place).collect();
        if lacking.len() == places.len() || are_named && !lacking.is_empty() {
            return Err(self.no_value(lacking.into_iter(), period));
        } else if !lacking.is_empty() {
            let mut names = self.reckoner.language.list(lacking.iter().take(5).map(|place| &place.label));
            names.extend((lacking.len() > 5).then(|| format!("… ({})", lacking.len())));
            self.reckoner.note(self.why_left_out(), names);
        }
        let entry = |(place, figure): (&Located, Option<Figure>)| Some(Entry { place: place.clone(), figure: figure? });
        Ok(places.iter().zip(figures).filter_map(entry).collect())
    }

    /// Each place's figures over the periods. A sum or a mean needs them all.
    pub fn by_place(&self, places: &[Located], periods: &[Option<Period>]) -> Result<Vec<Vec<Entry>>, Text> {
        let mut all: Vec<Vec<Entry>> = vec![Vec::new(); places.len()];
        let mut first_fault = None;
        let mut blanks = Vec::new();
        for &period in periods {
            let figures = self.figures(period, places).unwrap_or_else(|fault| {
                first_fault.get_or_insert(fault);
                vec![None; places.len()]
            });
            blanks.extend(period.filter(|_| figures.iter().any(Option::is_none)));
            for ((entries, place), figure) in all.iter_mut().zip(places).zip(figures) {
                entries.extend(figure.map(|figure| Entry { place: place.clone(), figure }));
            }
        }
        let least = if matches!(self.ask.shape, Shape::Summary(_)) { periods.len() } else { 1 };
        if let Some(short) = all.iter().position(|entries| entries.len() < least) {
            return Err(
                first_fault.unwrap_or_else(|| self.no_value(places[short..=short].iter(), blanks.first().copied()))
            );
        } else if !blanks.is_empty() {
            self.reckoner.note(
                self.why_left_out(),
                self.reckoner.language.list(blanks.iter().take(12).map(ToString::to_string)),
            );
        }
        Ok(all)
    }

    /// An entry's peers that have a figure, highest first, and the name of their parent.
    pub fn peers(&self, about: &Located, period: Option<Period>) -> Result<(Vec<Entry>, Option<String>), Text> {
        let (places, among) = self.reckoner.peers(self.ask, Some(about))?;
        let mut entries = self.entries(&places, period, false)?;
        entries.sort_by(|a, b| b.figure.value.total_cmp(&a.figure.value));
        Ok((entries, among))
    }
}

/// With the running total that comes nearest, where the table has one of that year.
fn absent(period: Period, panel: &Panel) -> Text {
    let is_near = |own: &&Period| {
        own.frequency == Frequency::YearToDate
            && own.in_year() == period.in_year()
            && own.last_month() <= period.last_month()
    };
    let hint = panel.periods.iter().rfind(is_near).map_or(Text::default(), |near| {
        text!("；可以问{}", "; you could ask about {}", Text::each(|language| near.in_words(language)))
    });
    text!("{} 里没有 {period} 的数字{}", "{} has no figures for {period}{}", panel.file, hint)
}
