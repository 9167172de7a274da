//! The one way from a typed request to figures.

mod base;
mod counted;
mod moment;
mod observe;
mod progress;
mod standings;
mod table;

use std::sync::Arc;

use lockgate_core::period::Period;
use lockgate_core::spec::{Better, OverTime, Vocabulary};
use lockgate_core::{Language, Text, text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use base::Against;
pub use counted::Counted;
pub use moment::Among;
pub use observe::Observation;
pub use standings::Standings;

use self::standings::Setting;
use crate::formula::{alike, converted};
use crate::memo::Memo;
use crate::units::Units;
use crate::{Datum, Frame, Kind, Panel, Published, Series, derive};

/// Which figures are wanted.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Request {
    /// The default is the gate's metrics, or with the measure `band` all that have bands.
    pub metrics: Option<Vec<String>>,
    /// The codes of the entities that get rows. The default is all.
    pub entities: Option<Entities>,
    /// Whom ranks, medians and scores are among.
    pub among: Among,
    /// What is wanted beside each metric's value.
    pub measures: Option<Vec<Measure>>,
    /// The default is the gate's.
    pub period: Option<Period>,
    /// Each metric takes the latest period, up to that one, in which the entities have a value.
    pub or_latest: bool,
    /// What change is measured from. The default follows from `years_back`.
    pub base_period: Option<Period>,
    /// The base is the same period so many years earlier, or as near to that as the data goes. The default is 1.
    #[schemars(range(min = 1, max = 1000))]
    pub years_back: Option<u32>,
    /// Whether the base is in an earlier year, or is the span just before.
    pub against: Against,
    /// Growth is computed from levels, even where a rate was published.
    pub from_levels: bool,
    /// Each metric is first divided by the vocabulary's `head_count`.
    pub per_head: bool,
    /// Each metric is first put in percent of this one.
    pub in_percent_of: Option<String>,
    /// The metrics are parts of one whole, and are converted to the unit of the first.
    pub same_unit: bool,
    /// One row for each metric, summed over the entities that have every metric in both periods.
    pub summed: bool,
    /// Rank 1 is the best value, and not the highest.
    pub best_first: bool,
    /// Metrics of which less is better, beside those that the vocabulary says so of.
    pub lower_is_better: Option<Vec<String>>,
    /// An entity gets its row even where it has no value, or the metric cannot be computed.
    pub keep_blanks: bool,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Entities {
    One(String),
    Several(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The value in the base period.
    BaseValue,
    /// The value less that.
    Change,
    /// In percent over the whole span. A percentage has a change, and no growth.
    Growth,
    /// In percent a year, compounded.
    AnnualGrowth,
    /// Equal values share the best rank.
    Rank,
    GrowthRank,
    /// As the table gives it.
    PublishedRank,
    /// Whether the growth is a published one.
    IsPublished,
    /// From the parent's own row: `parent`, `parent_value`, `parent_base_value` and `parent_growth`.
    Parent,
    /// Against the year's target: `target`, `progress`, `schedule_gap` and `needed_growth`.
    Progress,
    /// How many entities have a value.
    Count,
    Median,
    /// In percent of the entity's sum of the metrics.
    Share,
    BaseShare,
    /// From 0 for the worst entity to 1 for the best.
    Score,
    BaseScore,
    /// `higher` or `lower`, if that is declared.
    Better,
    /// `band`, its `severity` from 0 to 3, and the lines `yellow`, `orange` and `red`.
    Band,
}

/// What a request comes to.
pub struct Figures<'a> {
    pub period: Option<Period>,
    pub base_period: Option<Period>,
    /// In the order asked for.
    pub metrics: Vec<Standings<'a>>,
    pub absent: Vec<Absent>,
    panel: &'a Panel,
    /// Places among the panel's entities.
    entities: Vec<usize>,
}

/// A metric that the data cannot give.
#[derive(Clone, Debug)]
pub struct Absent {
    pub metric: String,
    pub label: Text,
    pub reason: Text,
}

/// What a panel remembers, since the runs of a batch all rank the same entities.
#[derive(Clone, Debug, Default)]
pub(crate) struct Measured {
    spreads: Memo<moment::Key, Arc<moment::Spread>>,
    /// By the ids of the columns that are needed, and of those that are wanted.
    counted: Memo<[Vec<String>; 2], Counted>,
    families: Memo<(), moment::Families>,
    /// By formula and unit.
    ratios: Memo<(String, Option<&'static str>), Result<Ratio, Text>>,
}

/// One metric over another, by row. NaN is a blank.
type Ratio = (Kind, crate::frame::Measure, Arc<[f64]>);

impl Request {
    /// Tells one of its series from any other of the same panel. It has all that [`all_series`] looks at.
    fn recipe(&self, series: &Series) -> Arc<str> {
        let others = self.metrics.as_ref().filter(|_| self.same_unit);
        let changes = (self.per_head, &self.in_percent_of, others, self.wants(Measure::Band));
        format!("{:?}", (&series.name, series.kind, changes)).into()
    }

    pub fn wants(&self, measure: Measure) -> bool {
        self.measures.iter().flatten().any(|wanted| *wanted == measure)
    }

    fn takes_published_growth(&self) -> bool {
        !(self.from_levels || self.per_head || self.in_percent_of.is_some() || self.summed)
    }

    /// Whether a metric that has a published growth and no level gives it anything.
    fn can_do_without_levels(&self) -> bool {
        let of_growth = [Measure::Growth, Measure::AnnualGrowth, Measure::GrowthRank];
        self.takes_published_growth() && (self.measures.is_none() || of_growth.into_iter().any(|one| self.wants(one)))
    }
}

/// It fails only on a base period that the data cannot give.
pub fn measure<'a>(
    request: &Request,
    panel: &'a Panel,
    counted: &Counted,
    vocabulary: &Vocabulary,
) -> Result<Figures<'a>, Text> {
    let entities: Vec<usize> = match &request.entities {
        None => (0..panel.entities.len()).collect(),
        Some(Entities::One(code)) => panel.entity(code).into_iter().collect(),
        Some(Entities::Several(codes)) => codes.iter().filter_map(|code| panel.entity(code)).collect(),
    };

    let from_levels = !request.takes_published_growth();
    let families = panel.measured.families.get((), panel.entities.len(), || moment::families(panel));
    let setting = Setting { panel, counted: counted.clone(), families, request, vocabulary };

    let all = all_series(request, panel, vocabulary);
    let has_rates = |id: &str| panel.published(id).any(|(kind, _)| kind.gives_growth());
    let has_rate = !from_levels && all.iter().any(|(id, _)| has_rates(id));
    let is_a_stock = |id: &str| vocabulary.metrics.get(id).is_some_and(|own| own.over_time == Some(OverTime::Stock));
    let are_stocks = all.iter().all(|(id, _)| is_a_stock(id));
    let base_of = |period: Option<Period>| base::base_of(period, request, has_rate, are_stocks, panel);
    let base_period = base_of(request.period)?;
    let mut figures =
        Figures { period: request.period, base_period, metrics: Vec::new(), absent: Vec::new(), panel, entities };
    for (id, series) in all {
        let series = series.unwrap_or_else(|reason| {
            let label = derive::label_of(&id, vocabulary);
            if !(request.can_do_without_levels() && has_rates(&id) && panel.column(&id, vocabulary).is_err()) {
                figures.absent.push(Absent { metric: id.clone(), label: label.clone(), reason });
            }
            Series::unknown().named(&id, label)
        });
        let has_value = |period: &Period| {
            let mut rows = figures.entities.iter().filter_map(|&entity| panel.row(entity, Some(*period)));
            Some(*period) <= request.period && rows.any(|row| counted.has(row) && !series.get(row).is_blank())
        };
        let latest = request.or_latest.then(|| panel.periods.iter().copied().rfind(has_value)).flatten();
        let period = latest.or(request.period);
        let mut standings = Standings::new(series, period, base_of(period).unwrap_or_default(), &setting);
        if request.lower_is_better.iter().flatten().any(|name| is_called(name, &id, panel, vocabulary)) {
            standings.better = Some(Better::Lower);
        }
        figures.metrics.push(standings);
    }
    add_parents(&mut figures.metrics, &setting);
    if request.summed {
        standings::sum_up(&mut figures.metrics, &figures.entities);
        figures.entities = vec![0];
    }
    Ok(figures)
}

/// Measures the parents' own rows in the same way.
fn add_parents<'a>(metrics: &mut [Standings<'a>], of_members: &Setting<'a, '_>) {
    let Setting { panel: members, request, vocabulary, .. } = *of_members;
    let Some(panel) = members.parents.as_deref() else { return };
    let places: Vec<Option<usize>> =
        members.entities.iter().map(|one| panel.entity(one.parent_code.as_ref()?)).collect();
    let (counted, families) = Default::default();
    let setting = Setting { panel, counted, families, request, vocabulary };
    for (metric, (id, series)) in metrics.iter_mut().zip(all_series(request, panel, vocabulary)) {
        let series = series.ok().filter(|series| series.unit() == metric.series.unit());
        let series = series.unwrap_or_else(|| Series::unknown().named(&id, Text::default()));
        metric.set_parents(Standings::new(series, metric.period, metric.base_period, &setting), places.clone());
    }
}

fn is_called(name: &str, id: &str, panel: &Panel, vocabulary: &Vocabulary) -> bool {
    name == id || panel.column(name, vocabulary).is_ok_and(|column| column.id == id)
}

/// Each metric's id with its values, or the reason why there are none.
fn all_series<'a>(
    request: &Request,
    panel: &'a Panel,
    vocabulary: &Vocabulary,
) -> Vec<(String, Result<Series<'a>, Text>)> {
    let mut all: Vec<(String, Result<Series, Text>)> = Vec::new();
    for name in request.metrics.iter().flatten() {
        let id = panel.level_or_growth(name, vocabulary).map_or_else(|_| name.clone(), |(id, _)| id);
        if all.iter().all(|(other, _)| *other != id) {
            let series = series_of(&id, request, panel, vocabulary);
            all.push((id, series));
        }
    }
    if request.same_unit {
        let present: Vec<Series> = all.iter().filter_map(|(_, series)| series.clone().ok()).collect();
        let mut alike = alike(&present).map(Vec::into_iter);
        for (id, series) in &mut all {
            if let Ok(own) = series {
                let converted = alike.as_mut().map(|all| all.next().unwrap_or_else(Series::unknown));
                *series = converted.map(|new| new.named(id, own.label.clone())).map_err(|cause| cause.clone());
            }
        }
    }
    all
}

fn series_of<'a>(id: &str, request: &Request, panel: &'a Panel, vocabulary: &Vocabulary) -> Result<Series<'a>, Text> {
    let present = |id: &str| {
        let column = panel.column(id, vocabulary).map_err(|_| derive::why_absent(id, panel, vocabulary))?;
        if column.aspect.as_ref().is_some_and(|aspect| aspect.kind == Published::Rank) {
            return Err(text!("这是位次，不是数量", "it is a rank, and no amount"));
        }
        let series = Series::of_column(column, panel, vocabulary);
        column.problem.clone().map_or(Ok(series), Err)
    };
    let own = present(id)?;
    let has_no_unit =
        || text!("{}没有注明单位；可用 --unit 指明", "{} has no unit; give it one with --unit", own.label);
    if let Some(whole) = &request.in_percent_of {
        let both = [own.clone(), present(whole)?];
        let formula = format!("`{id}` / `{whole}`");
        derive::check_spans(&formula, panel, vocabulary)?;
        // Under its metric's name it would be taken for a flow, whose months are differences.
        return Ok(ratio([id, whole], &both, Some("%"), panel, vocabulary)?.named(&formula, own.label.clone()));
    }
    if request.per_head {
        let heads = vocabulary.head_count.as_deref();
        let heads = heads.ok_or_else(|| text!("词表里没有 `head_count`", "the vocabulary has no `head_count`"))?;
        let each = ratio([id, heads], &[own.clone(), present(heads)?], None, panel, vocabulary)?;
        return each.unit().is_some().then(|| each.named(id, own.label.clone())).ok_or_else(has_no_unit);
    }
    // Bands are in the metric's own unit, and 1.9 may be a ratio or a percentage.
    let banded = vocabulary.metrics.get(id).filter(|metric| metric.bands.is_some() && request.wants(Measure::Band));
    match banded.and_then(|metric| metric.unit.as_deref()) {
        Some(_) if own.unit().is_none() => Err(has_no_unit()),
        Some(unit) => Ok(converted(&own, &Units::of(vocabulary).named(unit))?.named(id, own.label.clone())),
        None => Ok(own),
    }
}

/// The first of two metrics over the second. `operands` are their columns.
fn ratio<'a>(
    [above, below]: [&str; 2],
    operands: &[Series<'a>],
    unit: Option<&'static str>,
    panel: &'a Panel,
    vocabulary: &Vocabulary,
) -> Result<Series<'a>, Text> {
    let formula = format!("`{above}` / `{below}`");
    let (kind, measure, values) = panel.measured.ratios.get((formula.clone(), unit), panel.rows.len(), || {
        let frame = Frame::of_panel(panel, vocabulary, Language::En).with_named([above, below], panel, vocabulary);
        let series = derive::computed(&frame, &formula, unit, vocabulary)?;
        let values = (0..frame.len()).map(|row| series.get(row).number().unwrap_or(f64::NAN)).collect();
        Ok((series.kind, series.measure, values))
    })?;
    Ok(Series::new(kind, measure, move |row| Datum::of(values[row])).made_of(operands))
}
