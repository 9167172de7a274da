//! Figures as a table with a row for each entity and metric, and a column for each measure.

use lockgate_core::shown::ROW_UNIT;
use lockgate_core::spec::{Band, Better, Metric, Vocabulary};
use lockgate_core::{Language, Text, text};

use super::moment::Moment;
use super::observe::Observation;
use super::progress::Progress;
use super::{Among, Figures, Measure, Request, Standings};
use crate::frame::{self, PERIOD, Picks};
use crate::{Datum, Frame, Kind, Panel, Series, Unit};

struct Table<'a, 't> {
    metrics: &'t [Standings<'a>],
    /// The entity and the metric of each row, by their places.
    rows: Vec<(usize, usize)>,
    /// That of the metrics' values.
    unit: frame::Measure,
    panel: &'a Panel,
    request: &'t Request,
    vocabulary: &'t Vocabulary,
}

/// A cell of the table: a number, with the cells of the data that it comes from.
type Figure<'a> = Option<Observation<'a>>;

fn untraced<'a>(value: Option<f64>) -> Figure<'a> {
    Some(Observation::from_parts(value?, []))
}

/// A number that is about an entity's own value in this moment.
fn about<'a>(moment: &Moment<'a>, entity: usize, value: Option<f64>) -> Figure<'a> {
    Some(Observation::from_parts(value?, &moment.get(entity)))
}

impl<'a> Figures<'a> {
    pub fn into_table(self, request: &Request, vocabulary: &Vocabulary, language: Language) -> Frame<'a> {
        let Figures { metrics, entities, panel, .. } = self;
        let all = entities.iter().flat_map(|&entity| (0..metrics.len()).map(move |metric| (entity, metric)));
        let has_figure = |metric: &Standings, entity: usize| {
            metric.now.get(entity).is_some() || request.can_do_without_levels() && metric.growth.get(entity).is_some()
        };
        let rows =
            all.filter(|&(entity, metric)| request.keep_blanks || has_figure(&metrics[metric], entity)).collect();
        let shared = metrics.iter().find(|metric| request.same_unit && metric.series.kind != Kind::Any);
        let unit = shared.map_or(frame::Measure::In(Unit::opaque(ROW_UNIT)), |metric| metric.series.measure.clone());
        let table = Table { metrics: &metrics, rows, unit, panel, request, vocabulary };

        let mut columns = Vec::new();
        if !request.summed {
            let entities = table.rows.iter().map(|&(entity, _)| Some(panel.rows_of(entity).start)).collect::<Picks>();
            let of_panel = Frame::of_panel(panel, vocabulary, language).columns;
            columns.extend(of_panel.iter().take(2).map(|column| column.take(entities.clone())));
        }
        let periods =
            table.rows.iter().map(|&(_, metric)| table.metrics[metric].period.map_or(Datum::Blank, Datum::Period));
        let unit_of =
            |metric: &Standings| Some(vocabulary.unit_label(&metric.series.unit()?.name, language).to_owned());
        columns.extend([
            Series::holding(Kind::Period, frame::Measure::Plain, periods).named(PERIOD, text!("时期", "Period")),
            table.words("metric", text!("指标代码", "Metric id"), |metric, _| Some(metric.series.name.clone())),
            table.words("label", text!("指标", "Metric"), |metric, _| {
                Some(metric.series.label.get(language).to_owned())
            }),
            table.words("unit", text!("单位", "Unit"), |metric, _| unit_of(metric)),
            table.amounts("value", text!("数值", "Value"), |metric, entity| metric.now.get(entity)),
        ]);
        columns.extend(request.measures.iter().flatten().flat_map(|&measure| table.columns_of(measure)));
        Frame { columns, length: table.rows.len(), is_open: false }
    }
}

impl<'a> Table<'a, '_> {
    fn columns_of(&self, measure: Measure) -> Vec<Series<'a>> {
        let among = self.request.among;
        let better = |metric: &Standings| metric.better.unwrap_or(Better::Higher);
        let column = match measure {
            Measure::BaseValue => self
                .amounts("base_value", text!("基期数值", "Base value"), |metric, entity| metric.base.get(entity)),
            Measure::Change => self.amounts("change", text!("变化", "Change"), Standings::change),
            Measure::Growth => self.percents("growth", text!("增速", "Growth"), growth),
            Measure::AnnualGrowth => {
                self.percents("annual_growth", text!("年均增速", "Growth a year"), Standings::annual_growth)
            }
            Measure::Rank => self.plain("rank", text!("位次", "Rank"), |metric, entity| {
                let first = if self.request.best_first { better(metric) } else { Better::Higher };
                rank(&metric.now, entity, among, first)
            }),
            Measure::GrowthRank => {
                self.plain("growth_rank", text!("增速位次", "Rank by growth"), |metric, entity| {
                    rank(&metric.growth, entity, among, Better::Higher)
                })
            }
            Measure::PublishedRank => {
                self.plain("published_rank", text!("公布的位次", "Published rank"), |metric, entity| {
                    metric.published_rank.get(entity)
                })
            }
            Measure::IsPublished => {
                let marks = self.rows.iter().map(|&(_, metric)| Datum::Boolean(self.metrics[metric].is_published));
                Series::holding(Kind::Boolean, frame::Measure::Plain, marks)
                    .named("is_published", text!("公布的增速", "Published growth"))
            }
            Measure::Count => self.plain("count", text!("个数", "Count"), |metric, entity| {
                untraced(Some(metric.now.peers(entity, among).count() as f64))
            }),
            Measure::Median => self.amounts("median", text!("中位数", "Median"), |metric, entity| {
                untraced(metric.now.peers(entity, among).median())
            }),
            Measure::Share => self.percents("share", text!("占比", "Share"), |metric, entity| {
                self.share(metric, entity, |metric| &metric.now)
            }),
            Measure::BaseShare => self.percents("base_share", text!("基期占比", "Base share"), |metric, entity| {
                self.share(metric, entity, |metric| &metric.base)
            }),
            Measure::Score => self.plain("score", text!("得分", "Score"), |metric, entity| {
                about(&metric.now, entity, metric.now.score(entity, among, better(metric)))
            }),
            Measure::BaseScore => self.plain("base_score", text!("基期得分", "Base score"), |metric, entity| {
                about(&metric.base, entity, metric.base.score(entity, among, better(metric)))
            }),
            Measure::Better => {
                self.words("better", text!("方向", "Better"), |metric, _| Some(metric.better?.name().to_owned()))
            }
            Measure::Band => return self.bands(),
            Measure::Parent => return self.parents(),
            Measure::Progress => return self.progress(),
        };
        vec![column]
    }

    fn share(
        &self,
        own: &Standings<'a>,
        entity: usize,
        moment: for<'m> fn(&'m Standings<'a>) -> &'m Moment<'a>,
    ) -> Figure<'a> {
        let whole: f64 = self.metrics.iter().map(|metric| moment(metric).value(entity)).sum::<Option<f64>>()?;
        about(moment(own), entity, moment(own).value(entity).map(|part| part / whole * 100.0))
    }

    fn bands(&self) -> Vec<Series<'a>> {
        let declared = |metric: &Standings| -> Option<&Metric> { self.vocabulary.metrics.get(&metric.series.name) };
        // As a formula's result is, so that 1.2 × 100 is at a line of 120.
        let band = |metric: &Standings, entity| {
            declared(metric)?.band_of(Datum::of(metric.now.value(entity)?).settled().number()?)
        };
        let line = |band: Band, label: Text| {
            self.numbers(band.name(), label, frame::Measure::Unstated, |metric, _| {
                untraced(declared(metric)?.bands?.line(band))
            })
        };
        vec![
            self.words("band", text!("等级", "Band"), |metric, entity| Some(band(metric, entity)?.name().to_owned())),
            self.plain("severity", text!("严重程度", "Severity"), |metric, entity| {
                about(&metric.now, entity, band(metric, entity).map(|band| f64::from(band as u8)))
            }),
            line(Band::Yellow, text!("黄线", "Yellow line")),
            line(Band::Orange, text!("橙线", "Orange line")),
            line(Band::Red, text!("红线", "Red line")),
        ]
    }

    fn parents(&self) -> Vec<Series<'a>> {
        let of_parent = |figure: fn(&Standings<'a>, usize) -> Figure<'a>| {
            move |metric: &Standings<'a>, entity: usize| {
                metric.parent(entity).and_then(|(parents, parent)| figure(parents, parent))
            }
        };
        vec![
            self.words("parent", text!("上级", "Parent"), |_, entity| self.panel.entities[entity].parent.clone()),
            self.amounts("parent_value", text!("上级的数值", "Parent's value"), of_parent(|all, own| all.now.get(own))),
            self.amounts(
                "parent_base_value",
                text!("上级的基期数值", "Parent's base value"),
                of_parent(|all, own| all.base.get(own)),
            ),
            self.percents("parent_growth", text!("上级的增速", "Parent's growth"), of_parent(growth)),
        ]
    }

    fn progress(&self) -> Vec<Series<'a>> {
        let of_progress = |figure: fn(Progress<'a>) -> Figure<'a>| {
            move |metric: &Standings<'a>, entity: usize| figure(metric.progress(entity)?)
        };
        vec![
            self.amounts("target", text!("年度目标", "Annual target"), of_progress(|own| Some(own.target))),
            self.percents("progress", text!("完成进度", "Progress"), of_progress(|own| own.done)),
            self.plain("schedule_gap", text!("与序时进度之差", "Gap to schedule"), of_progress(|own| own.schedule_gap)),
            self.percents(
                "needed_growth",
                text!("其余月份所需增速", "Growth still needed"),
                of_progress(|own| own.needed_growth),
            ),
        ]
    }

    fn words(&self, name: &str, label: Text, word: impl Fn(&Standings<'a>, usize) -> Option<String>) -> Series<'a> {
        let words = self.rows.iter().map(|&(entity, metric)| word(&self.metrics[metric], entity));
        let data = words.map(|word| word.map_or(Datum::Blank, |word| Datum::Text(word.into())));
        Series::holding(Kind::Text, frame::Measure::Plain, data).named(name, label)
    }

    /// Numbers in the unit of their metric.
    fn amounts(&self, name: &str, label: Text, figure: impl Fn(&Standings<'a>, usize) -> Figure<'a>) -> Series<'a> {
        self.numbers(name, label, self.unit.clone(), figure)
    }

    fn percents(&self, name: &str, label: Text, figure: impl Fn(&Standings<'a>, usize) -> Figure<'a>) -> Series<'a> {
        self.numbers(name, label, frame::Measure::In(Unit::percent()), figure)
    }

    fn plain(&self, name: &str, label: Text, figure: impl Fn(&Standings<'a>, usize) -> Figure<'a>) -> Series<'a> {
        self.numbers(name, label, frame::Measure::Plain, figure)
    }

    fn numbers(
        &self,
        name: &str,
        label: Text,
        unit: frame::Measure,
        figure: impl Fn(&Standings<'a>, usize) -> Figure<'a>,
    ) -> Series<'a> {
        let figures: Vec<Figure> =
            self.rows.iter().map(|&(entity, metric)| figure(&self.metrics[metric], entity)).collect();
        let data = figures.iter().map(|one| one.as_ref().map_or(Datum::Blank, |one| Datum::of(one.value).settled()));
        let series = Series::holding(Kind::Number, unit, data).named(name, label);
        series.traced(move |row, trail| figures[row].iter().for_each(|figure| figure.trace(trail)))
    }
}

/// A percentage has a change in points, and no growth.
fn growth<'a>(metric: &Standings<'a>, entity: usize) -> Figure<'a> {
    metric.growth.get(entity).filter(|_| !metric.in_points)
}

fn rank<'a>(moment: &Moment<'a>, entity: usize, among: Among, first: Better) -> Figure<'a> {
    about(moment, entity, moment.rank(entity, among, first).map(|rank| rank as f64))
}
