//! The shape of `words.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use lockgate_core::words::{Words, embedded};
use serde::Deserialize;

/// `words.yaml` says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    pub years_ago: BTreeMap<i64, Words>,
    pub years_ahead: BTreeMap<i64, Words>,
    pub plans: BTreeMap<i64, Words>,
    pub latest_year: Words,
    pub before_a_chance_year: Words,
    pub year_endings: Words,
    pub between_a_year_and_its_part: Words,
    pub years: Words,
    pub periods: Words,
    pub quarters: Words,
    pub months: Words,
    pub months_ahead: BTreeMap<i64, Words>,
    pub before_a_span_ahead: Words,
    pub after_a_span_ahead: Words,
    pub after_a_span_ago: Words,
    pub amounts: Words,
    pub never_after_an_amount: Words,
    pub unread_times: Words,
    pub before_a_metric: Words,
    pub after_a_metric: Words,
    pub metric_endings: Words,
    pub between_mentions: Words,
    pub after_a_cue: Words,
    pub determiners: String,
    pub adjective_endings: Words,
    pub described: Words,
    pub asking: Words,
    pub causes: Words,
    pub pairs: Words,
    pub before_a_topic: Words,
    pub before_a_subject: Words,
    pub after_a_subject: Words,
    pub about: Words,
    pub before_a_place: Words,
    pub after_a_name: Words,
    pub before_a_whole: Words,
    pub after_a_place: Words,
    pub regions: Words,
    pub before_an_owner: Words,
    pub after_an_owner: Words,
    pub after_an_opening: Words,
    pub terms: Vec<Term>,
    pub changes_a_model: Words,
    pub ranks_a_metric: Words,
    pub narrows_entities: Words,
    pub after_a_grouping: Words,
    pub before_an_open_span: Words,
    pub after_an_open_span: Words,
    pub before_a_setting: Words,
    pub after_a_method: Words,
    pub articles: Words,
    pub range_signs: Words,
}

/// In its name and its formula, `{}` stands for the metric.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Term {
    pub change: Change,
    pub name: lockgate_core::Text,
    pub formula: String,
    pub before: Words,
    pub after: Words,
    #[serde(default)]
    pub beside: Words,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Growth,
    Difference,
    Real,
    Log,
    Lag,
    Square,
}

pub static WORDS: LazyLock<Lists> = LazyLock::new(|| embedded(include_str!("words.yaml")));
