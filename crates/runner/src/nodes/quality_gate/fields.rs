//! Keeping a step to the metrics of some fields, such as finance.

use indexmap::IndexSet;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Language, Text, text};
use lockgate_data::Panel;

const MOST_NAMED: usize = 8;

pub fn is_in(fields: &[String], metric: &str, vocabulary: &Vocabulary) -> bool {
    vocabulary.metrics.get(metric).and_then(|metric| metric.field.as_ref()).is_some_and(|own| fields.contains(own))
}

/// The table's metrics of these fields. If `wanted` is a choice among its metrics, that comes first.
pub fn metrics(fields: &[String], wanted: Vec<String>, panel: &Panel, vocabulary: &Vocabulary) -> Vec<String> {
    let is_readable = |id: &&str| panel.column(id, vocabulary).is_ok_and(|column| column.values().is_ok());
    // A policy's columns are among nobody's metrics, and the vocabulary does not declare them.
    let declared = panel.metrics().into_iter().filter(|id| vocabulary.metrics.contains_key(*id));
    let others: Vec<&str> = declared.filter(is_readable).filter(|id| wanted.iter().all(|own| own != id)).collect();
    let kept = wanted.into_iter().filter(|id| !others.is_empty() || is_in(fields, id, vocabulary));
    let added = others.iter().filter(|id| is_in(fields, id, vocabulary)).map(|id| id.to_string());
    kept.chain(added).collect::<IndexSet<_>>().into_iter().collect()
}

/// Why nothing can be said of a field, if none of `metrics` is in it.
pub fn shortfall(field: &String, metrics: &[String], panel: &Panel, vocabulary: &Vocabulary) -> Option<Text> {
    let is_of_it = |id: &str| is_in(std::slice::from_ref(field), id, vocabulary);
    if metrics.iter().any(|id| is_of_it(id)) {
        return None;
    }
    let file = &panel.file;
    let declared: Vec<_> = vocabulary.metrics.iter().filter(|(id, _)| is_of_it(id)).take(MOST_NAMED).collect();
    let labels = |language: Language| language.list(declared.iter().map(|(id, metric)| metric.label.or(language, id)));
    Some(match declared.is_empty() {
        true => text!(
            "目录里没有所问领域的指标，报告会答非所问。请按名称问 {file} 里的指标，或在目录里给指标写上 `field: {field}`",
            "the catalogue has no metric of the field that was asked about, so a report would answer another question. Ask about a metric of {file} by its name, or give metrics `field: {field}` in the catalogue"
        ),
        false => text!(
            "{file} 里没有所问领域的任何一项指标：{}",
            "{file} has no metric of the field that was asked about: {}",
            Text::each(labels)
        ),
    })
}
