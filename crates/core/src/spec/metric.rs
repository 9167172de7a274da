//! A metric is declared once, and every workflow, rule and check reads that declaration.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Names;
use crate::Text;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Metric {
    pub label: Text,
    /// Other names for it, in headers and in questions.
    pub aliases: Names,
    /// Words that a report may use for it in passing, as "spending". A header or a question never does.
    pub loosely: Names,
    /// The part of a report that it belongs in, such as `industry`.
    pub field: Option<String>,
    /// Whether a sum over entities means something.
    pub additive: bool,
    /// Whether it is money at current prices, so that its growth is nominal.
    pub nominal: bool,
    /// A unit of the kind that it is measured in. It picks the metric's own from a table's list of units.
    pub measured_in: Option<String>,
    /// How to compute it from other metrics, where the data has no column for it.
    pub formula: Option<String>,
    /// A second formula, for data that lacks an operand of the first. Every report that rests on it says so.
    pub otherwise: Option<String>,
    /// Another metric, which takes its place in data that lacks it. Every report that rests on that says so.
    pub stand_in: Option<String>,
    /// The metric that its share is of, where a question does not say.
    pub part_of: Option<String>,
    /// The unit that the formula's result is converted to.
    pub unit: Option<String>,
    /// Its formula is used only where something names the metric, and not where "all metrics" are taken.
    pub only_if_named: bool,
    /// Which way is good. Without it, no report calls a high value a lead.
    pub better: Option<Better>,
    pub over_time: Option<OverTime>,
    /// What a text means by its growth.
    pub growth: Option<Growth>,
    /// The values at which it turns yellow, orange and red. They need `better`.
    pub bands: Option<Bands>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Better {
    Higher,
    Lower,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OverTime {
    /// It happens during a period, so that months add up to a year.
    Flow,
    /// It stands at a moment. It is never divided by the flow of a part of a year.
    Stock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Growth {
    /// The published one, at constant prices. Growth from its amounts contradicts no text.
    Real,
}

/// A colour starts at its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Bands {
    pub yellow: Option<f64>,
    pub orange: Option<f64>,
    pub red: Option<f64>,
}

/// In order of severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Band {
    Green,
    Yellow,
    Orange,
    Red,
}

impl Metric {
    /// Its labels and aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        super::vocabulary::names(&self.label, &self.aliases)
    }

    /// None, if it has no bands.
    pub fn band_of(&self, value: f64) -> Option<Band> {
        let better = self.better?;
        let reached = self.bands?.lines().filter(|&(_, line)| !better.prefers(value, line));
        Some(reached.map(|(band, _)| band).max().unwrap_or(Band::Green))
    }
}

impl Better {
    /// Whether `one` is strictly better than `other`.
    pub fn prefers(self, one: f64, other: f64) -> bool {
        match self {
            Better::Higher => one > other,
            Better::Lower => one < other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Better::Higher => "higher",
            Better::Lower => "lower",
        }
    }
}

impl Bands {
    /// Those that are given, the mildest first.
    pub fn lines(self) -> impl Iterator<Item = (Band, f64)> {
        let all = [(Band::Yellow, self.yellow), (Band::Orange, self.orange), (Band::Red, self.red)];
        all.into_iter().filter_map(|(band, line)| Some((band, line?)))
    }

    pub fn line(self, band: Band) -> Option<f64> {
        self.lines().find(|(own, _)| *own == band).map(|(_, line)| line)
    }
}

impl Band {
    pub fn name(self) -> &'static str {
        match self {
            Band::Green => "green",
            Band::Yellow => "yellow",
            Band::Orange => "orange",
            Band::Red => "red",
        }
    }
}
