//! Where every entity stands on one metric, in a period and in its base.

use std::rc::Rc;

use lockgate_core::period::Period;
use lockgate_core::spec::{Better, Vocabulary};

use super::moment::{Among, Families, Figure, Key, Moment};
use super::observe::{Observation, Observer};
use super::progress::{Progress, progress};
use super::{Counted, Request};
use crate::formula::added;
use crate::{Panel, Published, Series, Unit, definitions};

/// Entities are known by their places among the panel's.
pub struct Standings<'a> {
    /// Its name is the metric's id. It is blank for a metric that has only a published growth.
    pub series: Series<'a>,
    pub period: Option<Period>,
    pub base_period: Option<Period>,
    pub better: Option<Better>,
    /// It is a percentage, so its growth is a change in points.
    pub in_points: bool,
    /// It never changes within an entity, so it describes entities and has no growth.
    pub is_constant: bool,
    is_additive: bool,
    pub now: Moment<'a>,
    pub base: Moment<'a>,
    /// In percent, or in points. There is none from a base that is absent, zero or negative.
    pub growth: Moment<'a>,
    /// The growth is the published one. An entity without it then has none, since one from levels would not compare.
    pub is_published: bool,
    pub published_rank: Moment<'a>,
    /// If the metric has targets.
    targets: Option<Rc<Observer<'a>>>,
    /// The same of the parents' own rows, and by entity the place of its parent among them.
    parents: Option<(Box<Standings<'a>>, Vec<Option<usize>>)>,
}

type Observe<'a> = Box<dyn Fn(&Observer<'a>, usize) -> Option<Observation<'a>>>;

/// What all the metrics of one panel share.
pub(super) struct Setting<'a, 'r> {
    pub panel: &'a Panel,
    pub counted: Counted,
    pub families: Families,
    pub request: &'r Request,
    pub vocabulary: &'r Vocabulary,
}

impl<'a> Standings<'a> {
    pub(super) fn new(
        series: Series<'a>,
        period: Option<Period>,
        base_period: Option<Period>,
        setting: &Setting<'a, '_>,
    ) -> Standings<'a> {
        let Setting { panel, vocabulary, request, .. } = *setting;
        let observer = Rc::new(Observer::new(&series, panel, setting.counted.clone(), vocabulary));
        let recipe = request.recipe(&series);
        let key = |figure| Key { series: recipe.clone(), counted: setting.counted.clone(), figure };
        let count = panel.entities.len();
        let moment = |figure: Figure, observe: Observe<'a>| {
            let observer = observer.clone();
            Moment::of(count, &setting.families, move |entity| observe(&observer, entity))
                .remembered(panel, key(figure))
        };
        let level = |period| moment(Figure::Level(period), Box::new(move |all, entity| all.level(entity, period)));
        let declared = vocabulary.metrics.get(&series.name);
        let in_points = series.unit().is_some_and(Unit::is_percent_sign);
        let mut standings = Standings {
            period,
            base_period,
            better: declared.and_then(|metric| metric.better),
            in_points,
            is_constant: declared.is_none() && never_changes(&series, panel),
            is_additive: declared.is_some_and(|metric| metric.additive) && !in_points,
            now: level(period),
            base: base_period.map(|base| level(Some(base))).unwrap_or_default(),
            growth: Moment::default(),
            is_published: false,
            published_rank: Moment::default(),
            targets: observer.has(|kind| kind == Published::Target).then(|| observer.clone()),
            parents: None,
            series,
        };

        let uses_rates = request.takes_published_growth() && !in_points && observer.has(Published::gives_growth);
        if let Some(years) = whole_years(period, base_period).filter(|_| uses_rates) {
            let figure = Figure::PublishedGrowth(period, base_period);
            standings.growth = moment(figure, Box::new(move |all, entity| all.published_growth(entity, period, years)));
            standings.is_published = standings.growth.all().count() > 0;
        }
        if !standings.is_published {
            let growth = standings.growth_from_levels(count, &setting.families);
            standings.growth = growth.remembered(panel, key(Figure::Growth(period, base_period)));
        }
        if observer.has(|kind| kind == Published::Rank) {
            standings.published_rank =
                moment(Figure::PublishedRank(period), Box::new(move |all, entity| all.published_rank(entity, period)));
        }
        standings
    }

    /// Their growth counts only if it is of the same kind, published or from levels.
    pub(super) fn set_parents(&mut self, mut parents: Standings<'a>, places: Vec<Option<usize>>) {
        if parents.is_published != self.is_published {
            let count = places.iter().flatten().max().map_or(0, |last| last + 1);
            parents.growth =
                parents.growth_from_levels(if self.is_published { 0 } else { count }, &Families::default());
            parents.is_published = self.is_published;
        }
        self.parents = Some((parents.into(), places));
    }

    /// The standings of the parents' own rows, and the place there of this entity's parent.
    pub fn parent(&self, entity: usize) -> Option<(&Standings<'a>, usize)> {
        let (parents, places) = self.parents.as_ref()?;
        Some((parents, (*places.get(entity)?)?))
    }

    pub fn progress(&self, entity: usize) -> Option<Progress<'a>> {
        progress(self.targets.as_ref()?, entity, self.period)
    }

    pub fn change(&self, entity: usize) -> Option<Observation<'a>> {
        let (now, base) = self.now.get(entity).zip(self.base.get(entity))?;
        Some(Observation::from_parts(added(now.value, -base.value), [&now, &base]))
    }

    /// Of the first `count` entities.
    fn growth_from_levels(&self, count: usize, families: &Families) -> Moment<'a> {
        let (now, base, between) = (self.now.clone(), self.base.clone(), self.growth_between());
        Moment::of(count, families, move |entity| {
            let (now, base) = now.get(entity).zip(base.get(entity))?;
            Some(Observation::from_parts(between(now.value, base.value)?, [&now, &base]))
        })
    }

    /// From a level and its base.
    fn growth_between(&self) -> impl Fn(f64, f64) -> Option<f64> + use<> {
        let Standings { in_points, is_constant, .. } = *self;
        move |level, base| {
            let growth = if in_points { Some(added(level, -base)) } else { definitions::growth(level, base) };
            growth.filter(|growth| growth.is_finite() && !is_constant)
        }
    }

    /// In percent a year, whatever the length of a period.
    pub fn annual_growth(&self, entity: usize) -> Option<Observation<'a>> {
        let months = |period: Period| f64::from(period.in_year()) * 12.0 + f64::from(period.last_month());
        let years =
            self.period.zip(self.base_period).map_or(1.0, |(period, base)| (months(period) - months(base)) / 12.0);
        let a_year = |factor: f64| 100.0 * (factor.powf(1.0 / years) - 1.0);
        if self.is_published {
            let growth = self.growth.get(entity)?;
            let rate = if years == 1.0 { growth.value } else { a_year(1.0 + growth.value / 100.0) };
            return Some(Observation::from_parts(rate, [&growth]));
        }
        let (now, base) = self.now.get(entity).zip(self.base.get(entity))?;
        (now.value > 0.0 && base.value > 0.0)
            .then(|| Observation::from_parts(a_year(now.value / base.value), [&now, &base]))
    }

    /// The sum of an entity and its peers, if the vocabulary says that one means something.
    pub fn total(&self, entity: usize, among: Among) -> Option<f64> {
        self.now.peers(entity, among).sum().filter(|_| self.is_additive)
    }

    /// That of the sum over those of them that have both periods. Published rates have none, as they do not add up.
    pub fn total_growth(&self, entity: usize, among: Among) -> Option<f64> {
        self.total(entity, among).filter(|_| !self.is_published)?;
        let (now, base) = (self.now.values(), self.base.values());
        let pairs = self.now.members(entity, among).filter_map(|one| now[one].zip(*base.get(one)?));
        let (level, base) = pairs.fold((0.0, 0.0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
        self.growth_between()(level, base)
    }
}

/// How many years lie between the two, if they are the same months. A table with no period is taken to give one year.
fn whole_years(period: Option<Period>, base: Option<Period>) -> Option<i32> {
    let Some(period) = period else { return Some(1) };
    let years = period.in_year() - base?.in_year();
    Some(years).filter(|&years| years > 0 && Some(period.years_before(years)) == base)
}

/// Leaves each metric with one entity: the sum of those `entities` that have every metric, in both periods if any has.
pub(super) fn sum_up(metrics: &mut [Standings], entities: &[usize]) {
    let having = |has: fn(&Standings, usize) -> bool| -> Vec<usize> {
        entities.iter().copied().filter(|&entity| metrics.iter().all(|metric| has(metric, entity))).collect()
    };
    let in_both = having(|metric, entity| metric.change(entity).is_some());
    let in_period =
        if in_both.is_empty() { having(|metric, entity| metric.now.value(entity).is_some()) } else { in_both.clone() };
    for metric in metrics {
        metric.now = metric.now.summed(&in_period);
        metric.base = metric.base.summed(&in_both);
        metric.growth = metric.growth_from_levels(1, &Families::default());
        metric.published_rank = Moment::default();
        metric.targets = None;
        metric.parents = None;
    }
}

fn never_changes(series: &Series, panel: &Panel) -> bool {
    let of_one_entity = (1..panel.rows.len()).filter(|&row| panel.rows[row].entity == panel.rows[row - 1].entity);
    let mut steps =
        of_one_entity.filter_map(|row| series.get(row).number().zip(series.get(row - 1).number())).peekable();
    panel.periods.len() > 2 && steps.peek().is_some() && steps.all(|(value, before)| value == before)
}
