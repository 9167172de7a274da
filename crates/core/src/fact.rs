use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Value;

/// One figure that a report or a role may state.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Fact {
    pub entity: Option<String>,
    #[serde(default)]
    pub period: Value,
    pub metric: String,
    /// `level`, `growth`, `share`, `rank`, `gap`, or a model's own.
    #[serde(default = "level")]
    pub measure: String,
    pub value: f64,
    pub unit: Option<String>,
    /// The step that computed it.
    pub step: Option<String>,
    /// The cells that it was read or computed from, where they are few.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<String>,
}

fn level() -> String {
    "level".into()
}

impl Fact {
    pub fn new(metric: &str, measure: &str, value: f64) -> Fact {
        let (metric, measure) = (metric.to_owned(), measure.to_owned());
        Fact { entity: None, period: Value::none(), metric, measure, value, unit: None, step: None, cells: Vec::new() }
    }
}
