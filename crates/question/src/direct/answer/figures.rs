//! One measure of one quantity in one period, for some places.

use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::OverTime;
use lockgate_core::{Text, text};
use lockgate_data::{Observation, Request, Standings};

use super::Reckoner;
use super::places::{Located, Rows};
use crate::direct::ask::{Ask, Base, Measure, Prices, Quantity};
use crate::direct::table::split_brackets;

pub const PERCENT: &str = "%";
/// As other facts name percentage points.
pub const POINTS: &str = "pp";

#[derive(Clone, Debug, Default)]
pub struct Figure {
    pub value: f64,
    pub unit: Option<String>,
    pub period: Option<Period>,
    pub base_period: Option<Period>,
    pub formula: String,
    pub cells: Vec<String>,
}

impl Figure {
    /// Another figure that is computed from this one and `other`.
    pub fn with(&self, other: &Figure, value: f64, unit: Option<&str>, formula: String) -> Figure {
        let cells = [&self.cells[..], &other.cells].concat();
        Figure { value: settled(value), unit: unit.map(str::to_owned), formula, cells, ..self.clone() }
    }

    /// A difference of percentages is in points.
    pub fn less(&self, other: &Figure) -> Figure {
        let unit = self.unit.as_deref().map(|unit| if unit == PERCENT { POINTS } else { unit });
        self.with(other, self.value - other.value, unit, format!("({}) - ({})", self.formula, other.formula))
    }
}

/// Without the noise of binary fractions, so that 7.4 − 5.7 is 1.7.
pub fn settled(value: f64) -> f64 {
    format!("{value:.11e}").parse().unwrap_or(value)
}

type Figures = Vec<Option<Figure>>;

impl Reckoner<'_> {
    /// One for each place, where the data has it.
    pub fn figures(
        &self,
        ask: &Ask,
        quantity: &Quantity,
        period: Option<Period>,
        places: &[Located],
    ) -> Result<Figures, Text> {
        let base = ask.measure.has_a_base().then(|| self.base(ask, period)).transpose()?.flatten();
        let is_on_a_year_end = matches!(ask.base, Base::EndOfYearBefore | Base::EndOfYear(_)) && base.is_some();
        let is_a_flow = self.table.over_time(&quantity.metric) == Some(OverTime::Flow);
        if is_on_a_year_end
            && is_a_flow
            && ask.measure != Measure::GrowthChange
            && period.is_some_and(|own| !own.is_whole_year())
        {
            return Err(text!(
                "{}不是余额，不能与年末相比。请问同比",
                "{} is no balance, and cannot be held against the end of a year. Ask for its growth on the year",
                Text::each(|language| self.table.label(&quantity.metric, language))
            ));
        }
        let has_no_unit = self.table.column(&quantity.metric).is_some_and(|column| column.unit.is_none());
        let is_for_some_heads = quantity.per_head && (quantity.heads.is_some() || has_no_unit);
        if is_for_some_heads {
            return self.for_some_heads(ask, quantity, period, places);
        }
        let is_a_difference =
            ask.measure == Measure::GrowthChange || quantity.share_of.is_some() && ask.measure != Measure::Level;
        if is_a_difference {
            let measure = match ask.measure {
                Measure::GrowthChange => Measure::Growth,
                Measure::Growth | Measure::Change => Measure::Level,
                _ => return Err(text!("比重只有数值和变化", "a share has only a value and a change")),
            };
            let inner = Ask { measure, base: Base::YearBefore, ..ask.clone() };
            let (now, then) =
                (self.figures(&inner, quantity, period, places)?, self.figures(&inner, quantity, base, places)?);
            let less =
                |(now, then): (Option<Figure>, Option<Figure>)| Some(Figure { base_period: base, ..now?.less(&then?) });
            return Ok(now.into_iter().zip(then).map(less).collect());
        }
        if quantity.share_of.is_some() {
            return self.shares(ask, quantity, period, places);
        }
        let mut figures = vec![None; places.len()];
        for rows in [Rows::Entities, Rows::Parents, Rows::Sums] {
            if places.iter().any(|place| place.rows == rows) {
                let standings = self.standings(ask, quantity, (period, base), rows)?;
                for (figure, place) in figures.iter_mut().zip(places).filter(|(_, place)| place.rows == rows) {
                    *figure = self.figure(ask.measure, quantity, &standings, place.at);
                }
            }
        }
        Ok(figures)
    }

    fn shares(
        &self,
        ask: &Ask,
        quantity: &Quantity,
        period: Option<Period>,
        places: &[Located],
    ) -> Result<Figures, Text> {
        let (Some(whole), true) = (&quantity.share_of, self.adds_up(&Quantity { share_of: None, ..quantity.clone() }))
        else {
            return Err(self.no_sum(quantity));
        };
        let plain = Quantity { share_of: None, ..quantity.clone() };
        let wholes: Vec<Located> = places.iter().map(|place| self.whole(whole, place)).collect::<Result<_, _>>()?;
        let mut distinct = wholes.clone();
        distinct.sort_by_key(|whole| (whole.rows as u8, whole.at));
        distinct.dedup();
        let of_wholes = self.figures(ask, &plain, period, &distinct)?;
        let share = |(part, whole): (Option<Figure>, &Located)| {
            let total =
                of_wholes[distinct.iter().position(|own| own == whole)?].as_ref().filter(|total| total.value > 0.0)?;
            let part = part?;
            let formula = format!("{0} / {0} ({1}) * 100", part.formula, whole.label);
            Some(part.with(total, part.value / total.value * 100.0, Some(PERCENT), formula))
        };
        Ok(self.figures(ask, &plain, period, places)?.into_iter().zip(&wholes).map(share).collect())
    }

    /// A figure for 10,000 heads, or per head in a unit that the vocabulary does not know.
    fn for_some_heads(
        &self,
        ask: &Ask,
        quantity: &Quantity,
        period: Option<Period>,
        places: &[Located],
    ) -> Result<Figures, Text> {
        let table = self.table;
        let plain = |metric: &str| Quantity { metric: metric.into(), ..Quantity::default() };
        let heads = table.vocabulary.head_count.as_deref().unwrap_or_default();
        let is_money = table.vocabulary.metrics.get(&quantity.metric).is_some_and(|metric| metric.nominal);
        let has_no_unit = table.column(&quantity.metric).is_some_and(|column| column.unit.is_none());
        if ask.measure != Measure::Level || !table.is_additive(&quantity.metric) || is_money && has_no_unit {
            return Err(text!(
                "这种按人数折算的数字，只能问总量指标的数值，金额还须注明单位",
                "such a figure by heads is given only as the level of a total, and money needs its unit"
            ));
        }
        let counts = self.figures(ask, &plain(&self.id_of(heads)?), period, places)?;
        let wanted = quantity.heads.unwrap_or(1);
        let each = |(own, count): (Option<Figure>, Option<Figure>)| {
            let (own, count) = (own?, count.filter(|count| count.value > 0.0)?);
            let people = count.value * count.unit.as_deref().map_or(1.0, |unit| table.size_of(unit).0);
            let formula = format!("{} / {} * {}", own.formula, count.formula, f64::from(wanted) * count.value / people);
            Some(own.with(&count, own.value / people * f64::from(wanted), own.unit.as_deref(), formula))
        };
        Ok(self.figures(ask, &plain(&quantity.metric), period, places)?.into_iter().zip(counts).map(each).collect())
    }

    pub fn adds_up(&self, quantity: &Quantity) -> bool {
        !quantity.per_head && quantity.over.is_none() && self.table.is_additive(&quantity.metric)
    }

    pub fn no_sum(&self, quantity: &Quantity) -> Text {
        text!(
            "{}不能相加，数据里也没有它的合计行。可以问平均数或中位数",
            "{} does not add up, and the data has no row of its total. Ask for the mean or the median",
            Text::each(|language| self.table.label(&quantity.metric, language))
        )
    }

    pub fn base(&self, ask: &Ask, period: Option<Period>) -> Result<Option<Period>, Text> {
        let Some(period) = period else {
            let has_none = text!("数据里没有时期，无从比较", "the data has no periods to compare");
            return if ask.base == Base::YearBefore && ask.measure == Measure::Growth {
                Ok(None)
            } else {
                Err(has_none)
            };
        };
        let compares_rates = ask.measure == Measure::GrowthChange || !ask.measure.has_a_base();
        match ask.base {
            Base::YearBefore => Ok(Some(period.years_before(1))),
            Base::EndOfYearBefore => Ok(Period::ending(period.in_year() - 1, period.frequency, 12)),
            Base::EndOfYear(year) => Ok(Period::ending(year, period.frequency, 12)),
            // A year beside a shorter period means the same months of that year.
            Base::Period(base) if base.frequency == Frequency::Year && ask.measure != Measure::GrowthChange => {
                Ok(Some(period.years_before(period.in_year() - base.index)))
            }
            Base::Period(base) => Ok(Some(base)),
            Base::SpanBefore if compares_rates && period.frequency == Frequency::YearToDate => {
                Ok(self.table.panel.periods.iter().copied().rfind(|own| *own < period).or(Some(period.plus(-1))))
            }
            Base::SpanBefore => period.span_before().map(Some).ok_or_else(|| {
                text!(
                    "{period} 是累计期，没有环比。请问某一个月或某一个季度",
                    "{period} is a running total, and has no span before it. Ask about one month or quarter"
                )
            }),
        }
    }

    fn standings(
        &self,
        ask: &Ask,
        quantity: &Quantity,
        (period, base): (Option<Period>, Option<Period>),
        rows: Rows,
    ) -> Result<Standings<'_>, Text> {
        let (table, panel) = (self.table, self.panel(rows));
        let label = Text::each(|language| table.label(&quantity.metric, language));
        if quantity.per_head && !table.is_additive(&quantity.metric) && table.column(&quantity.metric).is_some() {
            return Err(text!("{}不是总量，没有人均数", "{} is no total, and has no figure per head", label));
        }
        let request = Request {
            metrics: Some(vec![quantity.metric.clone()]),
            period,
            base_period: base,
            per_head: quantity.per_head,
            in_percent_of: quantity.over.clone(),
            from_levels: ask.prices == Prices::Nominal || !matches!(ask.measure, Measure::Growth | Measure::MeanGrowth),
            ..Request::default()
        };

        let mut figures = lockgate_data::measure(&request, panel, &Default::default(), table.vocabulary)?;
        if let Some(absent) = figures.absent.pop() {
            let is_only_here = rows == Rows::Sums
                && table.column(&quantity.metric).is_some()
                && panel.column(&quantity.metric, table.vocabulary).is_err();
            return Err(if is_only_here { self.no_sum(quantity) } else { absent.reason });
        }
        let standings = figures.metrics.pop().ok_or_else(|| label.clone())?;
        let has_rates = panel.published(&quantity.metric).next().is_some();
        let is_money = table.vocabulary.metrics.get(&quantity.metric).is_none_or(|metric| metric.nominal);
        match ask.measure {
            Measure::Growth | Measure::MeanGrowth if standings.is_published => self.note("published", ""),
            Measure::Growth | Measure::MeanGrowth if ask.prices == Prices::Real && is_money => {
                return Err(text!(
                    "数据里没有{}公布的增速或指数，算不出实际增速；可以问名义增速",
                    "the data has no published growth or index of {}, so real growth cannot be computed; ask for nominal growth",
                    label
                ));
            }
            Measure::Growth | Measure::MeanGrowth if !standings.in_points => {
                let is_nominal = is_money && table.vocabulary.metrics.contains_key(&quantity.metric);
                if is_nominal || has_rates {
                    self.note(if is_nominal { "nominal" } else { "from_levels" }, "");
                }
            }
            measure
                if measure.needs_a_target()
                    && !panel.published(&quantity.metric).any(|(kind, _)| kind == lockgate_data::Published::Target) =>
            {
                return Err(text!("数据里没有{}的目标", "the data has no target for {}", label));
            }
            _ => {}
        }
        Ok(standings)
    }

    fn figure(&self, measure: Measure, quantity: &Quantity, all: &Standings, at: usize) -> Option<Figure> {
        let in_brackets = || Some(split_brackets(&self.table.column(&quantity.metric)?.header)?.1.to_owned());
        let own_unit = all.series.unit().map(|unit| unit.name.clone()).or_else(in_brackets);
        let difference_unit = if all.in_points { Some(POINTS.to_owned()) } else { own_unit.clone() };
        let percent = || Some(PERCENT.to_owned());
        let [now, then] = [all.period, all.base_period].map(|period| self.written(quantity, period));
        let months = |period: Period| period.in_year() * 12 + period.last_month();
        let years = all
            .period
            .zip(all.base_period)
            .map_or(1.0, |(period, base)| f64::from(months(period) - months(base)) / 12.0);
        let progress = all.progress(at);
        let progress = progress.as_ref();
        let (observed, unit, formula): (Observation, _, _) = match measure {
            Measure::Level => (all.now.get(at)?, own_unit, now),
            Measure::Change | Measure::Growth | Measure::GrowthChange
                if all.in_points || measure == Measure::Change =>
            {
                (all.change(at)?, difference_unit, format!("{now} - {then}"))
            }
            Measure::MeanChange | Measure::MeanGrowth if all.in_points || measure == Measure::MeanChange => {
                let change = all.change(at)?;
                (
                    Observation::from_parts(change.value / years, [&change]),
                    difference_unit,
                    format!("({now} - {then}) / {years}"),
                )
            }
            Measure::MeanGrowth if all.is_published => (
                all.annual_growth(at)?,
                percent(),
                format!("(product(1 + published_growth({now}) / 100) ** (1 / {years}) - 1) * 100"),
            ),
            Measure::MeanGrowth => {
                (all.annual_growth(at)?, percent(), format!("(({now} / {then}) ** (1 / {years}) - 1) * 100"))
            }
            Measure::Target => (progress?.target.clone(), own_unit, format!("target({now})")),
            Measure::Progress => (progress?.done.clone()?, percent(), format!("{now} / target * 100")),
            Measure::Remaining => {
                let (target, done) = (&progress?.target, progress?.done.as_ref()?);
                (
                    Observation::from_parts(target.value * (1.0 - done.value / 100.0), [done]),
                    own_unit,
                    format!("target - {now}"),
                )
            }
            Measure::NeededGrowth => (
                progress?.needed_growth.clone()?,
                percent(),
                format!("((target - {now}) / rest_of_last_year - 1) * 100"),
            ),
            _ if all.is_published => (all.growth.get(at)?, percent(), format!("published_growth({now})")),
            _ => (all.growth.get(at)?, percent(), format!("({now} / {then} - 1) * 100")),
        };
        let base_period = all.base_period.filter(|_| measure.has_a_base());
        let figure = Figure {
            value: settled(observed.value),
            unit,
            period: all.period,
            base_period,
            formula,
            cells: observed.cells(),
        };
        figure.value.is_finite().then_some(figure)
    }

    /// A quantity in a period, as a formula writes it.
    fn written(&self, quantity: &Quantity, period: Option<Period>) -> String {
        let table = self.table;
        let metric = table
            .column(&quantity.metric)
            .and_then(|column| column.formula.clone())
            .unwrap_or_else(|| quantity.metric.clone());
        let whole = match (&quantity.over, table.vocabulary.head_count.as_ref().filter(|_| quantity.per_head)) {
            (Some(over), _) => format!("({metric} / {over} * 100)"),
            (None, Some(heads)) => format!("({metric} / {heads})"),
            (None, None) if metric != quantity.metric => format!("({metric})"),
            (None, None) => metric,
        };
        let Some(period) = period else { return whole };
        let is_a_stock = table.over_time(&quantity.metric) == Some(OverTime::Stock);
        match table.panel.running_totals(period).filter(|_| table.panel.same_span(period).is_none() && !is_a_stock) {
            Some([to_its_end, before]) => format!("({whole}[{to_its_end}] - {whole}[{before}])"),
            None => format!("{whole}[{period}]"),
        }
    }
}
