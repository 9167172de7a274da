//! A direct question as a typed request. The grammar makes one, and a model may propose one.

use lockgate_core::period::Period;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ask {
    pub quantities: Vec<Quantity>,
    /// Whom it is about. With none, it is about each one that `among` holds.
    pub places: Vec<Place>,
    /// The default is the whole table.
    pub among: Option<Place>,
    /// The parents are compared, and not their members.
    pub of_parents: bool,
    /// With none, the latest that has the figures.
    pub periods: Vec<Period>,
    pub measure: Measure,
    pub base: Base,
    pub prices: Prices,
    /// Only figures that meet them all count.
    pub conditions: Vec<Condition>,
    pub shape: Shape,
    /// The shape and the conditions compare the periods of one place, and not the places in one period.
    pub over_periods: bool,
    /// The unit that the sentence gives amounts in. Rows keep the table's own.
    pub unit: Option<String>,
    /// It asks how far the figure fell, so a rise must not be taken for a fall.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub presumes_a_fall: bool,
    /// An order or a condition goes by the size of a change, whichever way it went.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignores_sign: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Quantity {
    pub metric: String,
    pub per_head: bool,
    /// For so many heads, and not for one.
    pub heads: Option<u32>,
    /// In percent of this other metric.
    pub over: Option<String>,
    /// In percent of the same metric of this place.
    pub share_of: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// By its code or name.
    Entity(String),
    Parent(String),
    /// That of the entity in question, or else the table's only one.
    OwnParent,
    /// The sum of all the table's entities.
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    #[default]
    Level,
    Growth,
    /// Compounded, in percent a year.
    MeanGrowth,
    Change,
    /// The change over the number of years.
    MeanChange,
    /// The growth on the year less that of the base period, in points.
    GrowthChange,
    Target,
    Progress,
    /// The target less the level.
    Remaining,
    NeededGrowth,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Base {
    #[default]
    YearBefore,
    SpanBefore,
    /// Only a balance is held against the end of a year.
    EndOfYearBefore,
    EndOfYear(i32),
    Period(Period),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Prices {
    /// The published growth if there is one, or else that of the levels.
    #[default]
    Any,
    Nominal,
    Real,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub test: Test,
    pub bound: Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Test {
    Above,
    AtLeast,
    Below,
    AtMost,
}

/// What a figure is held against.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reference {
    Amount(Amount),
    Place(Place),
    /// Another metric of the same place.
    Metric(String),
    Summary(Summary),
    /// The one of this rank, from 1.
    Nth(usize),
    Last,
    NextAbove,
    /// The part of the year that has passed.
    Schedule,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Amount {
    pub value: f64,
    /// A unit or a bare scale. The default is the figure's own.
    #[serde(default)]
    pub unit: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Shape {
    /// One row for each place and period.
    #[default]
    Each,
    Rank {
        from_lowest: bool,
    },
    /// The rank in the base period less the present one, so that a rise is positive.
    RankChange,
    /// So many from this rank on, or else all.
    Order {
        from_lowest: bool,
        from: usize,
        count: Option<usize>,
    },
    Count,
    Summary(Summary),
    Gap {
        to: Reference,
        by: Contrast,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Summary {
    Sum,
    Mean,
    Median,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Contrast {
    Difference,
    /// The difference in percent of the other.
    Percent,
    Times,
    /// In percent of the other.
    Share,
}

impl Place {
    pub fn is_entity(&self) -> bool {
        matches!(self, Place::Entity(_))
    }
}

impl Measure {
    pub fn has_a_base(self) -> bool {
        use Measure::*;
        matches!(self, Growth | MeanGrowth | Change | MeanChange | GrowthChange)
    }

    pub fn needs_a_target(self) -> bool {
        matches!(self, Measure::Target | Measure::Progress | Measure::Remaining | Measure::NeededGrowth)
    }
}

impl Test {
    pub fn holds(self, value: f64, bound: f64) -> bool {
        match self {
            Test::Above => value > bound,
            Test::AtLeast => value >= bound,
            Test::Below => value < bound,
            Test::AtMost => value <= bound,
        }
    }
}

impl Condition {
    pub fn against_zero(test: Test) -> Condition {
        Condition { test, bound: Reference::Amount(Amount { value: 0.0, unit: None }) }
    }
}
