//! The rows that a model method would really use. The gate counts them, and the model gets the same ones.

use lockgate_core::spec::{FieldType, ModelFamily};
use lockgate_core::{
    Catalog, Contract, Error, Language, Period, ROW_COUNT, Result, Shape, SupportedMethod, Value, Values,
};
use lockgate_data::Panel;
use lockgate_stats::{Request, Sample, Selection, Words};

use super::{METRIC_COUNT, PERIOD_COUNT};

/// The input that picks a cross-section.
pub const PERIOD_INPUT: &str = "period";

/// One method, with a request that holds only what it takes.
pub struct ModelCall<'a> {
    pub catalog: &'a Catalog,
    pub family: &'a ModelFamily,
    pub method: Option<&'a str>,
    pub contract: Contract,
    pub request: Values,
}

impl<'a> ModelCall<'a> {
    /// Picks the method's fields out of `inputs`, and fills those that are absent with their defaults.
    pub fn new(
        catalog: &'a Catalog,
        family: &'a ModelFamily,
        method: Option<&'a str>,
        inputs: &Values,
    ) -> Result<ModelCall<'a>> {
        let contract = catalog.contract(&family.model_family_id, method)?;
        let defaults = method.map(|id| family.method(id)).transpose()?.map(|method| &method.defaults);
        let mut request = Values::new();
        for name in
            contract.required_fields.iter().chain(&contract.optional_fields).map(String::as_str).chain([PERIOD_INPUT])
        {
            let given = inputs
                .get(name)
                .filter(|value| !value.is_none() && value.items().is_none_or(|items| !items.is_empty()));
            let value = given.or_else(|| defaults?.get(name)).or(catalog.field(name, Some(family)).default.as_ref());
            request.extend(value.map(|value| (name.to_owned(), value.clone())));
        }
        Ok(ModelCall { catalog, family, method, contract, request })
    }

    pub fn given(&self) -> Vec<&str> {
        self.request.keys().map(String::as_str).collect()
    }

    pub fn typed_request(&self) -> Result<Request> {
        // A method counts periods, and does not know how they are written.
        let counted = |(name, value): (&String, &Value)| {
            let is_period = self.catalog.field(name, Some(self.family)).kind == FieldType::Period;
            (
                name.clone(),
                value
                    .parse::<Period>()
                    .ok()
                    .filter(|_| is_period)
                    .map_or(value.clone(), |period| Value::of(period.index)),
            )
        };
        self.request
            .iter()
            .map(counted)
            .collect::<Value>()
            .parse()
            .map_err(|error| Error::step(format!("the model's request does not fit the method: {error}")))
    }

    /// The columns that the request names, each with whether it is a metric.
    fn columns(&self) -> Result<Vec<(String, bool)>> {
        let typed = self.typed_request()?;
        // A native method reads these whether or not its spec marks them.
        let metrics = typed.target_metric.into_iter().chain(typed.feature_metrics).map(|name| (name, true));
        let mut columns: Vec<(String, bool)> = metrics
            .chain(typed.treatment_field.into_iter().chain(typed.cohort_field).map(|name| (name, false)))
            .collect();
        for (name, value) in &self.request {
            let kind = self.catalog.field(name, Some(self.family)).kind;
            let names =
                value.items().unwrap_or_else(|| vec![value.clone()]).into_iter().filter(|_| kind.names_columns());
            columns.extend(names.map(|name| (name.preview(500), kind != FieldType::Column)));
        }
        let mut seen = std::collections::HashSet::new();
        columns.retain(|(name, _)| seen.insert(name.clone()));
        Ok(columns)
    }

    pub fn period(&self) -> Option<Period> {
        self.request.get(PERIOD_INPUT).and_then(|period| period.parse().ok())
    }

    pub fn select(&self, panel: &Panel) -> Result<(Selection, Shape)> {
        let (vocabulary, period, columns) = (self.catalog.vocabulary(), self.period(), self.columns()?);
        let rows: Vec<usize> =
            (0..panel.rows.len()).filter(|&row| period.is_none() || panel.rows[row].period == period).collect();
        let mut sample = Sample {
            entity: rows.iter().map(|&row| panel.rows[row].entity).collect(),
            period: rows.iter().map(|&row| panel.rows[row].period.map_or(0, |period| period.index.into())).collect(),
            columns: Vec::new(),
        };
        for (name, _) in &columns {
            // With no rows at all, the gate's counts say more than an unknown name would.
            let values = if panel.rows.is_empty() { &[] } else { panel.column(name, vocabulary)?.values()? };
            sample.columns.push((name.clone(), rows.iter().map(|&row| values[row]).collect()));
        }
        let request = self.typed_request()?;
        let selection = match self.method.and_then(lockgate_stats::method) {
            Some(method) => method.select(sample, &request),
            None => Selection::complete(sample, &request),
        };

        // While a metric has still to be named, any that the data has could be it.
        let is_open = |name: &String| {
            !self.request.contains_key(name)
                && matches!(self.catalog.field(name, Some(self.family)).kind, FieldType::Metric | FieldType::Metrics)
        };
        let metrics = match self.contract.required_fields.iter().any(is_open) {
            true => panel
                .columns
                .iter()
                .filter(|column| column.values().is_ok_and(|values| values.iter().any(|value| value.is_finite())))
                .count(),
            false if selection.sample.is_empty() => 0,
            false => columns.iter().filter(|(_, is_metric)| *is_metric).count(),
        };
        let used = &selection.sample;
        let counts = [
            (&*vocabulary.entity_count(), used.entity_count()),
            (PERIOD_COUNT, used.periods().len()),
            (METRIC_COUNT, metrics),
            (ROW_COUNT, used.len()),
        ]
        .into_iter()
        .chain(selection.counts.iter().copied())
        .map(|(dimension, count)| (dimension.to_owned(), count as u64))
        .collect();
        Ok((selection, counts))
    }
}

/// Every method whose minimum shape the data meets, as far as these inputs let it be counted.
pub fn supported_methods(catalog: &Catalog, panel: &Panel, inputs: &Values) -> Vec<SupportedMethod> {
    let supported = |family: &ModelFamily, method: &str| {
        let call = ModelCall::new(catalog, family, Some(method), inputs).ok()?;
        let (selection, shape) = call.select(panel).ok()?;
        let verdict = catalog.quality_gate(&call.contract, shape, &call.given(), Language::En);
        let (model_family_id, model_method) = (family.model_family_id.to_string(), method.to_owned());
        (verdict.missing.is_empty() && selection.refusal.is_none()).then_some(SupportedMethod {
            model_family_id,
            model_method,
            needs: verdict.missing_inputs,
        })
    };
    catalog
        .model_families()
        .flat_map(|family| family.methods.keys().filter_map(move |method| supported(family, method)))
        .collect()
}

pub fn said(words: &Words, language: Language) -> &str {
    language.pick(&words.zh, &words.en)
}
