//! What follows from facts: sums, differences, shares, growth, and who is at the top.

use lockgate_core::period::Period;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Text, Value, text};
use lockgate_data::definitions;
use lockgate_question::direct::{Amount, Ask, Base, Contrast, Measure, Place, Reference, Shape, Summary};

use super::Facts;
use super::agreement::Known;
use crate::judge::{Computed, Source};
use crate::tokens::{Meaning, Number, Unit, Who};
use crate::words::{PERCENT, POINTS};

/// Among more metrics, some sum or difference would fit a figure that names none by chance.
const MOST_UNNAMED: usize = 12;

/// A value in the first unit of its kind.
#[derive(Clone)]
struct Figure {
    value: f64,
    kind: Option<String>,
    formula: String,
    cells: Vec<String>,
}

impl Figure {
    fn with(&self, sign: &str, other: &Figure, value: f64, kind: Option<&str>) -> Option<Figure> {
        let (formula, cells) =
            (format!("({} {sign} {})", self.formula, other.formula), [&self.cells[..], &other.cells].concat());
        (self.kind == other.kind && value.is_finite()).then(|| Figure {
            value,
            kind: kind.map(str::to_owned),
            formula,
            cells,
        })
    }

    fn plus(&self, other: &Figure) -> Option<Figure> {
        self.with("+", other, self.value + other.value, self.kind.as_deref())
    }

    fn less(&self, other: &Figure) -> Option<Figure> {
        let kind = self.kind.as_deref().map(|kind| if kind == PERCENT { POINTS } else { kind });
        self.with("-", other, self.value - other.value, kind)
    }

    fn in_percent_of(&self, other: &Figure) -> Option<Figure> {
        self.with("/", other, self.value / other.value * 100.0, Some(PERCENT))
    }

    fn grown_from(&self, other: &Figure) -> Option<Figure> {
        self.with("/", other, definitions::growth(self.value, other.value)?, Some(PERCENT))
    }
}

impl<'a> Facts<'a> {
    fn about(&self, place: &Place, metric: &str, measure: &str) -> impl Iterator<Item = &Known<'a>> {
        self.known.iter().filter(move |known| {
            let fact = known.fact;
            let is_it = match place {
                Place::Entity(name) | Place::Parent(name) => {
                    fact.entity.as_deref().unwrap_or("") == name && fact.measure == measure
                }
                _ => {
                    known.is_of_the_whole() && fact.measure == measure
                        || fact.entity.is_none()
                            && fact.measure.strip_prefix("total")
                                == Some(if measure == "level" { "" } else { "_growth" })
                }
            };
            fact.metric == metric && is_it
        })
    }

    fn given(&self, place: &Place, metric: &str, measure: &str, period: Option<Period>) -> Option<Figure> {
        let fits = |known: &&Known| {
            known.period.zip(period).is_none_or(|(own, period)| period.as_kind(own.frequency) == Some(own))
        };
        let Known { fact, unit, .. } = self.about(place, metric, measure).find(fits)?;
        let value = fact.value * unit.as_ref().map_or(1.0, |unit| unit.size);
        Some(Figure {
            value,
            kind: unit.as_ref().and_then(|unit| unit.kind.clone()),
            formula: fact.value.to_string(),
            cells: fact.cells.clone(),
        })
    }

    fn level(&self, ask: &Ask, metric: &str, place: &Place, period: Option<Period>) -> Option<Figure> {
        let (quantity, own) = (&ask.quantities[0], self.given(place, metric, "level", period)?);
        match (&quantity.over, &quantity.share_of) {
            _ if quantity.per_head => {
                let heads = self.given(place, self.vocabulary.head_count.as_ref()?, "level", period)?;
                own.with(
                    "/",
                    &Figure { kind: own.kind.clone(), ..heads.clone() },
                    own.value / heads.value,
                    own.kind.as_deref(),
                )
            }
            (Some(over), _) => own.in_percent_of(&self.given(place, over, "level", period)?),
            (_, Some(whole)) => own.in_percent_of(&self.given(whole, metric, "level", period)?),
            _ => Some(own),
        }
    }

    fn measured(&self, ask: &Ask, metric: &str, place: &Place, period: Option<Period>) -> Option<Figure> {
        let base = period.and_then(|period| match ask.base {
            Base::YearBefore => Some(period.years_before(1)),
            Base::SpanBefore => period.span_before(),
            Base::EndOfYearBefore | Base::EndOfYear(_) => None,
            Base::Period(base) => Some(base),
        });
        let both = || self.level(ask, metric, place, period).zip(self.level(ask, metric, place, Some(base?)));
        let is_plain = ask.quantities[0]
            == lockgate_question::direct::Quantity { metric: ask.quantities[0].metric.clone(), ..Default::default() };
        let stated = |period| self.given(place, metric, "growth", period).filter(|_| is_plain);
        let is_on_the_year = base == period.map(|own| own.years_before(1))
            && self
                .about(place, metric, "growth")
                .all(|known| known.fact.base_period.is_none_or(|own| Some(own) == base));
        match ask.measure {
            Measure::Level => self.level(ask, metric, place, period),
            Measure::Growth => stated(period)
                .filter(|_| is_on_the_year)
                .or_else(|| both().and_then(|(now, then)| now.grown_from(&then))),
            Measure::Change => both().and_then(|(now, then)| now.less(&then)),
            Measure::GrowthChange => stated(period)?.less(&stated(Some(base?))?),
            _ => None,
        }
    }

    fn shaped(&self, ask: &Ask, period: Option<Period>) -> Option<(Figure, &'static str, Option<String>)> {
        let metric = &ask.quantities[0].metric;
        let of = |place: &Place| self.measured(ask, metric, place, period);
        let own = || of(ask.places.first()?);
        let name = |place: &Place| if let Place::Entity(name) = place { Some(name.clone()) } else { None };
        let whose = ask.places.first().and_then(name);
        let others = || {
            let names: std::collections::BTreeSet<_> = self
                .known
                .iter()
                .filter(|known| !known.is_of_the_whole())
                .filter_map(|known| known.fact.entity.clone())
                .collect();
            names.into_iter().filter_map(|name| Some((of(&Place::Entity(name.clone()))?, name)))
        };
        let sign = |from_lowest: bool| if from_lowest { -1.0 } else { 1.0 };
        Some(match &ask.shape {
            Shape::Each => (
                own()?,
                if ask.measure == Measure::Level {
                    "level"
                } else if ask.measure == Measure::Growth {
                    "growth"
                } else {
                    "change"
                },
                whose,
            ),
            Shape::Summary(Summary::Sum) => {
                (ask.places.iter().map(of).reduce(|sum, next| sum?.plus(&next?))??, "total", None)
            }
            Shape::Gap { to, by } => {
                let (own, other) = (
                    own()?,
                    match to {
                        Reference::Place(other) => of(other)?,
                        Reference::Metric(other) => self.measured(ask, other, ask.places.first()?, period)?,
                        _ => return None,
                    },
                );
                let gap = match by {
                    Contrast::Percent if own.kind.as_deref() != Some(PERCENT) => own.grown_from(&other),
                    Contrast::Difference | Contrast::Percent => own.less(&other),
                    Contrast::Share => own.in_percent_of(&other),
                    Contrast::Times => own.with("/", &other, own.value / other.value, None),
                };
                (gap?, "gap", whose)
            }
            Shape::Rank { from_lowest } if others().nth(1).is_some() => {
                let own = own()?;
                let before = others().filter(|(other, _)| sign(*from_lowest) * (other.value - own.value) > 0.0).count();
                (
                    Figure { value: 1.0 + before as f64, kind: None, formula: format!("rank({})", own.formula), ..own },
                    "rank",
                    whose,
                )
            }
            Shape::Order { from_lowest, .. } => {
                let (first, name) = others()
                    .max_by(|a, b| (sign(*from_lowest) * a.0.value).total_cmp(&(sign(*from_lowest) * b.0.value)))?;
                (first, "level", Some(name))
            }
            _ => return None,
        })
    }
}

impl Source for Facts<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary
    }

    fn compute(&self, ask: &Ask) -> Result<Computed, Text> {
        let metric = &ask.quantities[0].metric;
        let of_metric = || self.known.iter().filter(|known| known.fact.metric == *metric);
        let period = ask
            .periods
            .first()
            .copied()
            .or_else(|| of_metric().filter(|known| known.is_basic()).filter_map(|known| known.period).max());
        let (figure, measure, entity) =
            self.shaped(ask, period).ok_or_else(|| text!("证据里没有这个数字", "the evidence has no such figure"))?;
        let mut fact = Fact::new(metric, measure, figure.value);
        (fact.entity, fact.period, fact.unit, fact.cells) =
            (entity, Value::of(period), figure.kind.clone(), figure.cells);
        fact.label = of_metric().find_map(|known| known.fact.label.clone());
        let unit = figure.kind.map(|kind| Unit { kind: Some(kind), size: 1.0 });
        Ok(Computed { fact, unit, formula: figure.formula, count: 0, caveat: None })
    }

    fn metrics(&self, word: &Meaning, _: &[String]) -> Vec<String> {
        let ids: indexmap::IndexSet<&String> =
            self.known.iter().filter(|known| known.is_named_by(word)).map(|known| &known.fact.metric).collect();
        ids.into_iter().cloned().collect()
    }

    fn names(&self, metric: &str, words: &str) -> bool {
        self.known.iter().find(|known| known.fact.metric == metric).is_some_and(|known| known.names.contains(words))
    }

    fn places(&self, who: &Who) -> Vec<Place> {
        let mut names = self.known.iter().map(|known| known.fact.entity.as_deref().unwrap_or(""));
        match who {
            Who::Named(place) => vec![place.clone()],
            Who::Home => names
                .next()
                .filter(|first| names.all(|name| name == *first))
                .map(|name| Place::Entity(name.to_owned()))
                .into_iter()
                .collect(),
            Who::Parent | Who::Everyone => vec![Place::OwnParent],
            Who::Above | Who::Stranger => Vec::new(),
        }
    }

    /// The facts may be of only some entities, so none are counted.
    fn amount(&self, _: &str, _: &Number) -> Option<Amount> {
        None
    }

    fn parent_of(&self, _: Option<&Place>) -> Option<Place> {
        None
    }

    fn is_of_one_parent(&self) -> bool {
        true
    }

    fn unnamed_metrics(&self) -> Vec<String> {
        let ids: indexmap::IndexSet<&String> = self.known.iter().map(|known| &known.fact.metric).collect();
        ids.iter().filter(|_| ids.len() <= MOST_UNNAMED).map(|id| id.to_string()).collect()
    }
}
