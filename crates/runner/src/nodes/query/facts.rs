//! The facts of a query's result: one for each number, with what it is about.

use indexmap::IndexMap;
use lockgate_core::period::Period;
use lockgate_core::shown::ROW_UNIT;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Language, Value};
use lockgate_data::{Frame, Kind, Series};
use schemars::JsonSchema;
use serde::Deserialize;

/// What `stack` adds to say which metric a row is about.
const OF_A_METRIC: [&str; 3] = ["metric", "label", "unit"];

/// Each is a value, or the name of the column that has it. Empty text is none.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct About {
    entity: Value,
    period: Value,
    base_period: Value,
    metric: Value,
    /// Always a value.
    measure: Option<String>,
    unit: Value,
}

pub struct Describer<'a, 'f> {
    pub frame: &'a Frame<'f>,
    /// By column. `*` is for all.
    pub about: IndexMap<String, About>,
    /// What `base_period` stands for, where no column has that name.
    pub base_period: Option<Period>,
    pub vocabulary: &'a Vocabulary,
    pub language: Language,
    pub step: &'a str,
}

impl Describer<'_, '_> {
    pub fn fact(&self, series: &Series, row: usize, cells: &[String]) -> Option<Fact> {
        let value = series.get(row).number()?;
        let columns = &self.frame.columns;
        let named =
            |name: &str| columns.iter().find(|column| column.name == name).map(|column| column.get(row).to_value());
        let first_of = |kinds: &[Kind]| {
            columns
                .iter()
                .find(|column| kinds.contains(&column.kind) && !OF_A_METRIC.contains(&&*column.name))
                .map(|column| column.get(row).to_value())
        };
        let given = |field: fn(&About) -> &Value| {
            let given = [&*series.name, "*"]
                .into_iter()
                .filter_map(|key| self.about.get(key))
                .map(field)
                .find(|value| !value.is_none())?;
            let base = || (*given == "base_period").then(|| Value::of(self.base_period));
            Some(given.as_str().and_then(named).or_else(base).unwrap_or(given.clone()))
        };
        let word = |value: Option<Value>| {
            value.filter(|value| !value.is_none()).map(|value| value.preview(500)).filter(|word| !word.is_empty())
        };
        let label = Some(series.label.get(self.language).to_owned()).filter(|label| !label.is_empty());
        // A column of numbers names no metric: its name is the metric's.
        let written = || {
            [&*series.name, "*"]
                .into_iter()
                .filter_map(|key| self.about.get(key))
                .map(|about| about.metric.clone())
                .find(|value| !value.is_none())
        };
        let asked = word(
            given(|about| &about.metric)
                .filter(|metric| metric.as_str().is_some() || metric.is_none())
                .or_else(written),
        );
        let of_row = word(named("metric").filter(|metric| metric.as_str().is_some()));
        let mut fact = match asked.as_ref().or(of_row.as_ref()) {
            Some(metric) => {
                let mut fact = Fact::new(metric, if series.name == "value" { "level" } else { &series.name }, value);
                (fact.label, fact.measure_label) = (
                    word(named("label")).filter(|_| asked.is_none() || asked.as_ref() == word(named("label")).as_ref()),
                    label.filter(|_| series.name != "value"),
                );
                fact
            }
            None => {
                let mut fact = Fact::new(&series.name, "level", value);
                fact.label = label;
                fact
            }
        };
        fact.measure = [&*series.name, "*"]
            .into_iter()
            .find_map(|key| self.about.get(key)?.measure.clone())
            .unwrap_or(fact.measure);
        // A figure is about its row's entity, or else about what the row's first text names.
        fact.entity = word(
            given(|about| &about.entity)
                .or_else(|| named(&format!("{}_name", self.vocabulary.entity)))
                .or_else(|| first_of(&[Kind::Text])),
        );
        fact.period = given(|about| &about.period)
            .or_else(|| first_of(&[Kind::Period, Kind::Date]))
            .filter(|period| *period != "")
            .unwrap_or_default();
        fact.base_period = given(|about| &about.base_period).and_then(|base| base.parse().ok());
        let own = || match &*series.unit()?.name {
            ROW_UNIT => named("unit"),
            unit => Some(self.vocabulary.unit_label(unit, self.language).into()),
        };
        (fact.unit, fact.step, fact.cells) =
            (word(given(|about| &about.unit).or_else(own)), Some(self.step.to_owned()), cells.to_vec());
        Some(fact)
    }
}
