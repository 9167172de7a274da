//! The request fields of all methods. Columns are named as the [`Sample`](crate::Sample) names them.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Request {
    pub target_metric: Option<String>,
    pub target_scale: Scale,
    pub feature_metrics: Vec<String>,
    pub cost_metrics: Vec<String>,
    pub metric_weights: BTreeMap<String, f64>,
    pub cluster_count: Option<usize>,
    pub effects: Option<Effects>,
    pub std_errors: Option<StdErrors>,
    pub cluster_field: Option<String>,
    pub endogenous: Vec<String>,
    pub instruments: Vec<String>,
    pub treatment_field: Option<String>,
    pub policy_time: Option<i64>,
    pub cohort_field: Option<String>,
    pub aggregation: Aggregation,
    pub horizon: Option<usize>,
    pub target_period: Option<i64>,
    pub order: Option<[usize; 3]>,
    pub threshold: Option<f64>,
    pub neighbor_count: Option<usize>,
    pub coordinates: Vec<String>,
}

impl Request {
    /// The columns that are analysed.
    pub fn metrics(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.feature_metrics, &self.cost_metrics, &self.endogenous, &self.instruments];
        self.target_metric.iter().chain(lists.into_iter().flatten())
    }

    /// The columns that describe the design.
    pub fn design_columns(&self) -> impl Iterator<Item = &String> {
        [&self.treatment_field, &self.cohort_field, &self.cluster_field].into_iter().flatten().chain(&self.coordinates)
    }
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
    /// By `cluster_field`, or else by entity.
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
