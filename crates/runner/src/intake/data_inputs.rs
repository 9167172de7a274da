//! Inputs that name something in the data, held against it before the run starts.

use indexmap::{IndexMap, IndexSet};
use lockgate_core::job::{Job, Origin};
use lockgate_core::spec::{FieldType, Vocabulary};
use lockgate_core::suggest::suggestion;
use lockgate_core::{Catalog, Error, Language, Result, Text, Value, phrases, text};
use lockgate_data::{Aspect, Column, Panel, Published};

use lockgate_question::{Names, describe};

/// The `metrics` that stands for every metric of the data.
const EVERY_METRIC: &str = "*";
const PERIOD_INPUT: &str = "period";

/// Turns names into codes, and refuses an entity or a column that the data lacks or cannot read. A workflow that
/// `only_inspects` may name a metric that cannot be read.
pub fn check(catalog: &Catalog, job: &mut Job, panel: &Panel, names: &Names, only_inspects: bool) -> Result<()> {
    let vocabulary = catalog.vocabulary();
    let family = catalog.family_of(&job.route);
    let is_direct = lockgate_question::figures_input(catalog, &job.route.workflow_id).is_some();
    for name in catalog.input_names(catalog.workflow(&job.route.workflow_id)?) {
        let field = catalog.input(&job.route.workflow_id, name, family);
        let default = catalog.input(&job.route.workflow_id, name, None).default.as_ref().filter(|_| job.reading.passed);
        let Some(value) = job.inputs.get(name).or(default).filter(|value| !value.is_none()) else { continue };
        let words: Vec<String> =
            value.items().unwrap_or_else(|| vec![value.clone()]).iter().map(|item| item.preview(500)).collect();
        let in_input = |error: Error| Error::usage(text!("输入 `{name}`：{}", "input `{name}`: {}", error.text()));
        let checked = match field.kind {
            FieldType::Entity => entity(&words[0], panel, names, vocabulary).map_err(in_input)?,
            FieldType::Entities => words
                .iter()
                .map(|one| entity(one, panel, names, vocabulary))
                .collect::<Result<_>>()
                .map_err(in_input)?,
            FieldType::Parent => parent(&words[0], panel).map_err(in_input)?,
            // The default is for reports. A direct question names its own.
            FieldType::Metrics if is_direct && !job.inputs.contains_key(name) => continue,
            FieldType::Metrics if words == [EVERY_METRIC] => {
                every_metric(name, family.is_some(), panel, vocabulary, job.language, &mut job.caveats)?
            }
            FieldType::Metrics if only_inspects => {
                let id = |name: &String| Ok(Value::from(panel.level_or_growth(name, vocabulary)?.0));
                words.iter().map(id).collect::<Result<_>>().map_err(in_input)?
            }
            FieldType::Metrics if family.is_none() => {
                let is_asked = matches!(job.origins.get(name), Some(Origin::Question { .. }));
                let words: Vec<String> =
                    words.into_iter().map(|id| if is_asked { measured_by(id, panel) } else { id }).collect();
                metrics(&words, panel, vocabulary).map_err(in_input)?
            }
            FieldType::Period => match value.parse().ok().and_then(|period| panel.same_span(period)) {
                Some(own) if name == PERIOD_INPUT => Value::of(own),
                _ => continue,
            },
            FieldType::Metrics | FieldType::Columns => {
                columns(&words, panel, vocabulary).map_err(in_input)?.into_iter().collect()
            }
            FieldType::Column | FieldType::Grouping if panel.column(&words[0], vocabulary).is_err() => {
                lockgate_data::values_of(&words[0], field.kind, panel, &job.data, vocabulary).map_err(in_input)?;
                continue;
            }
            FieldType::Metric | FieldType::Column | FieldType::Grouping => {
                columns(&words, panel, vocabulary).map_err(in_input)?.remove(0)
            }
            _ => continue,
        };
        let origin = job.origins.get(name).cloned().unwrap_or(Origin::Default);
        job.set_input(name, checked, origin);
    }
    Ok(())
}

fn parent(name: &str, panel: &Panel) -> Result<Value> {
    let known: IndexSet<&str> = panel.entities.iter().filter_map(lockgate_question::direct::parent_of).collect();
    if known.contains(name) {
        return Ok(name.into());
    }
    let (file, help) = (&panel.file, suggestion(name, known.iter().copied()));
    Err(Error::usage(text!("{file} 里没有“{name}”这个上级。{}", "{file} has no parent “{name}”. {}", help)))
}

/// Each column once. A result is keyed by the user's own spelling where that is a header or an id.
fn columns(names: &[String], panel: &Panel, vocabulary: &Vocabulary) -> Result<Vec<Value>> {
    let (mut seen, mut spelt) = (IndexSet::new(), Vec::new());
    for name in names {
        let column = panel.column(name, vocabulary)?;
        column.values()?;
        if seen.insert(&column.id) {
            spelt.push(Value::from(if *name == column.header { name } else { &column.id }.as_str()));
        }
    }
    Ok(spelt)
}

/// A question about the column "sales growth" is about sales, whose figures include that growth.
fn measured_by(id: String, panel: &Panel) -> String {
    let aspect = panel.columns.iter().find(|column| column.id == id).and_then(|column| column.aspect.as_ref());
    aspect.filter(|aspect| panel.metrics().contains(&&*aspect.of)).map_or(id, |aspect| aspect.of.clone())
}

/// The same, where a metric that has only a published growth will do.
fn metrics(names: &[String], panel: &Panel, vocabulary: &Vocabulary) -> Result<Value> {
    let mut spelt = IndexMap::new();
    for name in names {
        let (id, columns) = panel.level_or_growth(name, vocabulary)?;
        columns.iter().try_for_each(|column| column.values().map(drop))?;
        let spelling = if *name == columns[0].header { name } else { &id };
        spelt.entry(id.clone()).or_insert_with(|| Value::from(spelling.as_str()));
    }
    Ok(spelt.into_values().collect())
}

/// A model takes a published growth as a column of its own. Anything else takes it as a measure of its metric.
fn every_metric(
    input: &str,
    is_for_a_model: bool,
    panel: &Panel,
    vocabulary: &Vocabulary,
    language: Language,
    caveats: &mut Vec<String>,
) -> Result<Value> {
    // A policy's own columns say who was treated and when. They measure nothing.
    let of_policies: Vec<&str> =
        vocabulary.policies.values().flat_map(|policy| policy.inputs.values()).filter_map(Value::as_str).collect();
    let id_of = |column: &Column| match &column.aspect {
        None => Some(column.id.clone()),
        Some(Aspect { kind: Published::Growth, .. }) if is_for_a_model => Some(column.id.clone()),
        Some(Aspect { kind: Published::Growth | Published::Index, of, .. }) if !is_for_a_model => Some(of.clone()),
        Some(_) => None,
    };
    let mut metrics: Vec<&Column> = panel.columns.iter().filter(|column| id_of(column).is_some()).collect();
    metrics.retain(|column| vocabulary.metrics.contains_key(&column.id) || !of_policies.contains(&column.id.as_str()));
    // The vocabulary's order is one of importance, and does not change with the file's.
    metrics.sort_by_cached_key(|column| {
        id_of(column).and_then(|id| vocabulary.metrics.get_index_of(&id)).unwrap_or(usize::MAX)
    });
    // Nobody has asked for a column that the vocabulary does not know, so its faults stop nothing.
    if metrics.iter().any(|column| column.values().is_ok()) {
        for column in metrics.extract_if(.., |column| {
            let is_known = vocabulary.metrics.contains_key(&column.id) || column.aspect.is_some();
            column.values().is_err() && (column.formula.is_some() || !is_known)
        }) {
            let id = &column.id;
            let problem = panel.problems.iter().find(|problem| problem.metric.as_ref() == Some(&column.id));
            let why = problem
                .map(|problem| problem.message(language))
                .or(column.values().err().map(|error| error.message(language)))
                .unwrap_or_default();
            caveats.push(
                text!("未使用 {id} 这一列。{why}", "The column {id} is left out. {why}").get(language).to_owned(),
            );
        }
    }
    let way_round = |error: Error| {
        Error::usage(text!(
            "{}如果不需要这一列，请用 `--input {input}=…` 列出其他各列。",
            "{} To do without the column, name the others with `--input {input}=…`.",
            error.text()
        ))
    };
    metrics.iter().try_for_each(|column| column.values().map(drop)).map_err(way_round)?;
    let ids: IndexSet<String> = metrics.into_iter().filter_map(id_of).collect();
    Ok(ids.into_iter().map(Value::from).collect())
}

fn entity(written: &str, panel: &Panel, names: &Names, vocabulary: &Vocabulary) -> Result<Value> {
    if panel.entity(written).is_some() {
        return Ok(written.into());
    }
    // A spreadsheet, or JSON, drops a code's leading zeros.
    let unpadded = |code: &str| code.parse::<u64>().ok();
    let mut fitting: Vec<usize> = (0..panel.entities.len())
        .filter(|&at| unpadded(written).is_some() && unpadded(&panel.entities[at].code) == unpadded(written))
        .collect();
    if fitting.is_empty() {
        fitting = names.exactly(&phrases::tokens(written));
    }
    let noun = Text::each(|language| vocabulary.entity_label(language));
    let file = &panel.file;
    match fitting[..] {
        [only] => Ok(panel.entities[only].code.as_str().into()),
        [] => {
            let help = suggestion(written, panel.entities.iter().flat_map(|entity| entity.names()));
            Err(Error::usage(text!("{file} 中没有{} `{written}`。{}", "{file} has no {} `{written}`. {}", noun, help)))
        }
        _ => {
            let candidates =
                Text::each(|language| language.list(fitting.iter().map(|&at| describe(&panel.entities[at], language))));
            Err(Error::usage(text!(
                "{file} 中符合 `{written}` 的{}不止一个：{}。请给出代码。",
                "`{written}` fits more than one {} in {file}: {}. Give the code.",
                noun,
                candidates
            )))
        }
    }
}
