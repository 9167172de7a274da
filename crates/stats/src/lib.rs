//! Numbers in, results out. Each method is one function and one row of [`METHODS`].
//!
//! A method runs in two steps, so that a gate can stand between them: [`Method::select`] says which rows it will
//! really use, and [`Method::fit`] uses exactly those.

mod causal;
mod effects;
mod inference;
mod least_squares;
mod regression;
mod result;
mod sample;

use serde::Deserialize;

pub use result::{Cell, Figure, Fit, Message, Table, Words};
pub use sample::{Dropped, Sample, Selection};

/// The request fields of all methods. Columns are named as the [`Sample`] names them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Request {
    pub target_metric: Option<String>,
    pub target_scale: Scale,
    pub feature_metrics: Vec<String>,
    pub effects: Option<Effects>,
    pub std_errors: Option<StdErrors>,
    pub treatment_field: Option<String>,
    pub policy_time: Option<i64>,
    pub cohort_field: Option<String>,
    pub aggregation: Aggregation,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scale {
    #[default]
    Level,
    Log,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Effects {
    Entity,
    TwoWay,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StdErrors {
    Classical,
    Hc1,
    /// By entity.
    Cluster,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Aggregation {
    #[default]
    Simple,
    Group,
}

/// Why a method cannot give a result on this data.
type Refusal = Message;

pub struct Method {
    pub name: &'static str,
    /// What it counts for a gate, beside rows, entities and periods.
    pub dimensions: &'static [&'static str],
    narrow: fn(&mut Selection, &Request) -> Result<(), Refusal>,
    estimate: fn(&Sample, &Request) -> Result<Fit, Refusal>,
}

pub static METHODS: &[Method] = &[
    Method { name: "ols", dimensions: regression::DIMENSIONS, narrow: regression::ols_rows, estimate: regression::ols },
    Method {
        name: "fixed_effects",
        dimensions: regression::DIMENSIONS,
        narrow: regression::fixed_effects_rows,
        estimate: regression::fixed_effects,
    },
    Method { name: "did", dimensions: causal::DIMENSIONS, narrow: causal::two_group_rows, estimate: causal::did },
    Method {
        name: "event_study",
        dimensions: causal::DIMENSIONS,
        narrow: causal::two_group_rows,
        estimate: causal::event_study,
    },
    Method {
        name: "staggered_did",
        dimensions: causal::STAGGERED_DIMENSIONS,
        narrow: causal::staggered_rows,
        estimate: causal::staggered_did,
    },
];

pub fn method(name: &str) -> Option<&'static Method> {
    METHODS.iter().find(|method| method.name == name)
}

impl Method {
    /// The rows that it would use, with their counts. Counts that need an absent field are left out.
    pub fn select(&self, sample: Sample, request: &Request) -> Selection {
        let mut selection = Selection::complete(sample, request);
        selection.refusal = (self.narrow)(&mut selection, request).err();
        selection
    }

    pub fn fit(&self, selection: &Selection, request: &Request) -> Result<Fit, Message> {
        match &selection.refusal {
            Some(refusal) => Err(refusal.clone()),
            None if selection.sample.is_empty() => Err(message!("no_rows", "没有可用的行。", "No row is usable.")),
            None => (self.estimate)(&selection.sample, request),
        }
    }
}

/// A request field that the method cannot do without.
fn required<'a, T>(field: &'a Option<T>, name: &str) -> Result<&'a T, Refusal> {
    field.as_ref().ok_or_else(|| message!("missing_field", "缺少输入 {name}。", "The input {name} is missing."))
}

macro_rules! message {
    ($code:literal, $zh:literal, $en:literal $(,)?) => {
        $crate::Message { code: $code, words: $crate::Words { zh: format!($zh), en: format!($en) } }
    };
}
pub(crate) use message;
