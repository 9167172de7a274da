//! The rows that a model method would really use. The gate counts them, and the model gets the same ones.

use indexmap::IndexMap;
use lockgate_core::data::{Data, DataFile};
use lockgate_core::gate::{Contract, ROW_COUNT, Shape};
use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::{FieldType, MethodRows, ModelFamily};
use lockgate_core::{Catalog, Error, Result, State, Value, Values, text};
use lockgate_data::{Panel, values_of};
use lockgate_stats::{Message, Request, Sample, Scope, Selection, Words};
use rayon::prelude::*;

use super::{METRIC_COUNT, PERIOD_COUNT, PERIODS_EACH, periods_each};

/// The input that picks a cross-section, or ends a series.
const PERIOD_INPUT: &str = "period";
const NEIGHBOURS_INPUT: &str = "neighbors";
const WEIGHTS_INPUT: &str = "metric_weights";
const SUBSYSTEMS_INPUT: &str = "subsystems";
const EXCLUDED_INPUT: &str = "excluded_periods";

/// All that a model is asked with.
pub struct Asked<'a> {
    pub catalog: &'a Catalog,
    pub panel: &'a Panel,
    pub data: Data,
    pub inputs: Values,
    /// The code of the entity in focus.
    pub focus: Option<String>,
    pub neighbours: Option<DataFile>,
}

impl<'a> Asked<'a> {
    pub fn in_step(
        state: &mut State,
        catalog: &'a Catalog,
        panel: &'a Panel,
        inputs: Values,
        focus: Option<String>,
    ) -> Asked<'a> {
        let neighbours = inputs.get(NEIGHBOURS_INPUT).and_then(|path| state.file(path.as_str()?));
        Asked { catalog, panel, data: state.data().clone(), inputs, focus, neighbours }
    }

    pub fn gives(&self, name: &str) -> Option<&Value> {
        self.inputs.get(name).filter(|value| !value.is_none() && value.items().is_none_or(|items| !items.is_empty()))
    }
}

/// One method, with a request that holds only what it takes.
pub struct ModelCall<'a> {
    pub asked: &'a Asked<'a>,
    pub family: &'a ModelFamily,
    pub method: Option<&'a str>,
    pub contract: Contract,
    pub request: Values,
}

impl<'a> ModelCall<'a> {
    /// Picks the method's fields out of the inputs, and fills those that are absent with their defaults.
    pub fn new(asked: &'a Asked, family: &'a ModelFamily, method: Option<&'a str>) -> Result<ModelCall<'a>> {
        let contract = asked.catalog.contract(&family.model_family_id, method)?;
        let defaults = method.map(|id| family.method(id)).transpose()?.map(|method| &method.defaults);
        let mut request = Values::new();
        let fields = contract.required_fields.iter().chain(&contract.optional_fields);
        for name in fields.map(String::as_str).chain([PERIOD_INPUT]) {
            let of_method = defaults.and_then(|defaults| defaults.get(name));
            let of_field = asked.catalog.request_field(name, family).default.as_ref();
            if let Some(value) = asked.gives(name).or(of_method).or(of_field) {
                request.insert(name.to_owned(), value.clone());
            }
        }
        // Naming a column to cluster by is asking for clustered errors, whatever the method's default.
        if let Some(kind) = request.contains_key("cluster_field").then(|| request.get_mut("std_errors")).flatten() {
            let is_automatic = kind.as_str() == Some("auto");
            *kind = asked.gives("std_errors").cloned().unwrap_or(if is_automatic { "auto" } else { "cluster" }.into());
        }
        Ok(ModelCall { asked, family, method, contract, request })
    }

    /// The id of the tool that computes the method, and the rows that it gets.
    pub fn tool(&self) -> Option<(&'a str, Scope)> {
        let method = self.family.methods.get(self.method?)?;
        let scope = match method.rows {
            MethodRows::CrossSection => Scope::CrossSection,
            MethodRows::Series => Scope::Series,
            _ => Scope::Panel,
        };
        Some((method.tool.as_deref()?, scope))
    }

    fn kind(&self, name: &str) -> FieldType {
        self.asked.catalog.request_field(name, self.family).kind
    }

    /// The request as a method takes it: periods are counted, and a column has one name however it was given.
    pub fn typed_request(&self) -> Result<Request> {
        let mut spelt: IndexMap<String, String> = IndexMap::new();
        let mut one_name = |name: &str| {
            let id = self.asked.panel.column(name, self.asked.catalog.vocabulary()).map_or(name, |column| &column.id);
            spelt.entry(id.to_owned()).or_insert_with(|| name.to_owned()).clone()
        };
        let number = |item: &Value| {
            item.as_str().and_then(|text| serde_json::from_str(text).ok()).unwrap_or_else(|| item.clone())
        };
        let mut typed = Values::new();
        for (name, value) in &self.request {
            let value = match (self.kind(name), value.items()) {
                (FieldType::Period, _) => Value::of(self.index_of(name, value.parse()?)?),
                (FieldType::Metric, _) => one_name(&value.preview(500)).into(),
                (FieldType::Metrics, Some(items)) => {
                    items.iter().map(|item| Value::from(one_name(&item.preview(500)))).collect()
                }
                (FieldType::List, Some(items)) => items.iter().map(number).collect(),
                _ => value.clone(),
            };
            typed.insert(name.clone(), value);
        }
        if let Some(weights) = typed.get(WEIGHTS_INPUT).and_then(Value::fields) {
            typed.insert(
                WEIGHTS_INPUT.into(),
                weights.iter().map(|(name, weight)| (one_name(name), number(weight))).collect(),
            );
        }
        if let Some(subsystems) = typed.get(SUBSYSTEMS_INPUT).and_then(Value::fields) {
            let mut metrics = |own: &Value| {
                own.items()
                    .unwrap_or(vec![own.clone()])
                    .iter()
                    .map(|name| Value::from(one_name(&name.preview(500))))
                    .collect()
            };
            typed.insert(
                SUBSYSTEMS_INPUT.into(),
                subsystems
                    .iter()
                    .map(|(name, own)| (name.clone(), metrics(own)))
                    .collect::<Values>()
                    .into_iter()
                    .collect(),
            );
        }
        if self.tool().is_some() {
            // Its other fields are its own, whatever a native method means by their names.
            typed.retain(|name, _| ["target_metric", "target_scale", "feature_metrics"].contains(&name.as_str()));
        }
        let unfit = |(name, value): (&String, &Value)| {
            let error = [(name, value.clone())].into_iter().collect::<Value>().parse::<Request>().err()?;
            Some(Error::step(text!(
                "输入 `{name}` 不适用于该方法：{}",
                "the input `{name}` does not fit the method: {}",
                error.text()
            )))
        };
        typed.iter().find_map(unfit).map_or_else(|| Value::of(&typed).parse(), Err)
    }

    fn index_of(&self, name: &str, period: Period) -> Result<i32> {
        match self.asked.panel.periods.first().filter(|own| own.frequency != period.frequency && name != PERIOD_INPUT) {
            // A policy starts with its year, and a forecast runs to the end of one.
            Some(own) if period.frequency == Frequency::Year && ["policy_time", "target_period"].contains(&name) => {
                let per_year = own.frequency.per_year();
                Ok(period.index * per_year + if name == "policy_time" { 0 } else { per_year - 1 })
            }
            Some(own) => Err(Error::step(text!(
                "输入 `{name}` 是 {period}，而数据中的时期形如 {own}；请按同样的形式给出",
                "the input `{name}` is {period}, and the data's periods are written like {own}; give it as one of those"
            ))),
            None => Ok(period.index),
        }
    }

    /// The columns that the request names, each with its type.
    fn columns(&self, typed: &Request) -> IndexMap<String, FieldType> {
        // A native method reads these whether or not its spec marks them.
        let design = typed.design_columns().map(|name| {
            (name, if typed.groupings().any(|own| own == name) { FieldType::Grouping } else { FieldType::Column })
        });
        let mut columns = IndexMap::new();
        for (name, kind) in typed.metrics().map(|name| (name, FieldType::Metric)).chain(design) {
            columns.entry(name.clone()).or_insert(kind);
        }
        let id = |name: &str| {
            self.asked.panel.column(name, self.asked.catalog.vocabulary()).map_or(name, |column| &column.id).to_owned()
        };
        for (field, value) in self.request.iter().filter(|(field, _)| self.kind(field).names_columns()) {
            for name in value.items().unwrap_or_else(|| vec![value.clone()]).iter().map(|name| name.preview(500)) {
                if columns.keys().all(|known| id(known) != id(&name)) {
                    columns.insert(name, self.kind(field));
                }
            }
        }
        columns
    }

    pub fn period(&self) -> Option<Period> {
        self.request.get(PERIOD_INPUT).and_then(|period| period.parse().ok())
    }

    pub fn select(&self) -> Result<(Selection, Shape)> {
        let mut request = self.typed_request()?;
        let columns = self.columns(&request);
        let method = self.method.and_then(lockgate_stats::method).filter(|_| self.tool().is_none());
        let scope = match self.tool() {
            Some((_, scope)) => scope,
            None => method.map_or(Scope::Panel, |method| (method.rows.scope)(&request)),
        };
        let mut sample = self.sample(&columns, scope)?;
        let warning = self.link(&mut sample, &mut request)?;
        let mut selection = match method {
            Some(method) => method.select(sample, &request),
            None => Selection::of_scope(sample, scope, &request),
        };
        selection.warnings.extend(warning);
        let shape = self.shape(&selection, &columns);
        Ok((selection, shape))
    }

    /// These columns, in the rows of the period that was asked for. A series also has those before it.
    fn sample(&self, columns: &IndexMap<String, FieldType>, scope: Scope) -> Result<Sample> {
        let Asked { catalog, panel, data, focus, .. } = self.asked;
        let period = self.period();
        let is_series = matches!(scope, Scope::Series | Scope::History);
        let is_within = |&row: &usize| {
            period.is_none() || panel.rows[row].period == period || is_series && panel.rows[row].period < period
        };
        let excluded: Vec<Period> = self.request.get(EXCLUDED_INPUT).map(Value::parse).transpose()?.unwrap_or_default();
        let is_excluded =
            |own: Period| excluded.iter().any(|other| *other == own || *other == Period::year(own.in_year()));
        let rows: Vec<usize> = (0..panel.rows.len())
            .filter(is_within)
            .filter(|&row| !panel.rows[row].period.is_some_and(is_excluded))
            .collect();
        let frequency = panel.periods.first().map(|period| period.frequency);
        let words_of =
            |name: &String| Some((name.clone(), lockgate_data::levels_of(name, panel, catalog.vocabulary())?));
        let target =
            self.request.get("target_metric").and_then(|name| panel.column(name.as_str()?, catalog.vocabulary()).ok());
        let mut sample = Sample {
            entity: rows.iter().map(|&row| panel.rows[row].entity).collect(),
            period: rows.iter().map(|&row| panel.rows[row].period.map_or(0, |period| period.index.into())).collect(),
            codes: panel.entities.iter().map(|entity| entity.code.clone()).collect(),
            period_name: frequency.map(namer),
            per_year: frequency.map_or(0, |frequency| frequency.per_year() as usize),
            is_running: frequency == Some(Frequency::YearToDate),
            is_a_change: target.is_some_and(|column| column.is_a_change()),
            levels: columns.keys().filter_map(words_of).collect(),
            focus: focus.as_deref().and_then(|code| panel.entity(code)),
            ..Sample::default()
        };
        // With no rows at all, the gate's counts say more than an unknown name would.
        let values = |(name, kind): (&String, &FieldType)| match panel.rows.is_empty() {
            true => Ok((name.clone(), Default::default())),
            false => Ok((name.clone(), values_of(name, *kind, panel, data, catalog.vocabulary())?)),
        };
        let whole = columns.iter().map(values).collect::<Result<Vec<_>>>()?;
        sample.columns =
            whole.into_par_iter().map(|(name, values)| (name, rows.iter().map(|&row| values[row]).collect())).collect();
        Ok(sample)
    }

    /// What the gate counts.
    fn shape(&self, selection: &Selection, columns: &IndexMap<String, FieldType>) -> Shape {
        let used = &selection.sample;
        let entities = self.asked.catalog.vocabulary().entity_count();
        let mut counts = vec![
            (&*entities, used.entity_count()),
            (PERIOD_COUNT, used.periods().len()),
            (METRIC_COUNT, self.metric_count(selection, columns)),
            (ROW_COUNT, used.len()),
        ];
        counts.extend(selection.counts.iter().copied());
        if self.contract.counts(PERIODS_EACH) {
            counts.push((PERIODS_EACH, periods_each(&used.entity)));
        }
        counts.into_iter().map(|(dimension, count)| (dimension.to_owned(), count as u64)).collect()
    }

    fn metric_count(&self, selection: &Selection, columns: &IndexMap<String, FieldType>) -> usize {
        let is_metric = |kind: FieldType| matches!(kind, FieldType::Metric | FieldType::Metrics);
        let is_open = |name: &String| {
            is_metric(self.kind(name))
                && !self.request.contains_key(name)
                && !selection.supplied.contains(&name.as_str())
        };
        if self.contract.required_fields.iter().any(is_open) {
            // While a metric has still to be named, any that the data has could be it.
            let readable = self.asked.panel.columns.iter().filter_map(|column| column.values().ok());
            readable.filter(|values| values.iter().any(|value| value.is_finite())).count()
        } else if selection.sample.is_empty() {
            0
        } else {
            columns.values().filter(|kind| is_metric(**kind)).count()
        }
    }

    /// Gives the sample the neighbours, or the coordinates, that a file holds.
    fn link(&self, sample: &mut Sample, request: &mut Request) -> Result<Option<Message>> {
        let takes_links = self.request.contains_key(NEIGHBOURS_INPUT) && self.tool().is_none() && !sample.is_empty();
        let Some(file) = self.asked.neighbours.as_ref().filter(|_| takes_links) else { return Ok(None) };
        let links = self.asked.panel.links(file)?;
        match links.coordinates {
            Some((headers, places)) => {
                for (axis, header) in headers.into_iter().enumerate() {
                    let name = format!("{header} ({NEIGHBOURS_INPUT})");
                    let along = |entity| places.get(entity).map_or(f64::NAN, |place| place[axis]);
                    sample.columns.push((name.clone(), sample.entity.iter().map(along).collect()));
                    request.coordinates.truncate(axis);
                    request.coordinates.push(name);
                }
            }
            None => sample.links = Some(links.pairs.into()),
        }
        let file = &file.name;
        let count = links.unknown.len();
        let some = links.unknown[..links.unknown.len().min(5)].join(", ");
        let words = Words {
            zh: format!("{file} 里有 {count} 个名称不在数据中，其邻居关系未计入，例如：{some}。"),
            en: format!("Names in {file} that the data lacks, whose links are left out ({count}), among them: {some}."),
        };
        Ok((count > 0).then_some(Message { code: "unknown_neighbors", words }))
    }
}

fn namer(frequency: Frequency) -> fn(i64) -> String {
    match frequency {
        Frequency::Half => |index| Period { frequency: Frequency::Half, index: index as i32 }.to_string(),
        Frequency::Quarter => |index| Period { frequency: Frequency::Quarter, index: index as i32 }.to_string(),
        Frequency::Month => |index| Period { frequency: Frequency::Month, index: index as i32 }.to_string(),
        Frequency::YearToDate => |index| Period { frequency: Frequency::YearToDate, index: index as i32 }.to_string(),
        _ => |index| index.to_string(),
    }
}
