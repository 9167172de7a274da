use lockgate_core::{
    Error, Fact, GateVerdict, Issue, Language, Node, Result, Shape, State, Text, Value, Values, fill, number, text,
};
use lockgate_stats::{Cell, Scale};
use schemars::JsonSchema;
use serde::Serialize;

use super::load_dataset::Dataset;
use super::model_rows::{ModelCall, said};
use super::quality_gate::{self, DroppedRows};
use crate::tables;

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// What a `quality_gate` step with a `family` wrote.
    gate: Value,
}

/// The one form of every method's result.
#[derive(Serialize, JsonSchema)]
struct ModelResult {
    model_family_id: String,
    model_method: String,
    /// The method's own fields, such as `effect` or `coefficients`.
    #[serde(flatten)]
    fields: Values,
    n_obs: usize,
    summary: String,
    warnings: Vec<Issue>,
    family_name: String,
    method_name: String,
    method_description: String,
    limits: Vec<String>,
    request: Values,
    /// What to call each column that was used.
    labels: Values,
    /// The unit of each column that was used, where the data gives one.
    units: Values,
    data: Dataset,
    shape: Shape,
    /// The first and last period used.
    span: Option<String>,
    dropped: Vec<DroppedRows>,
    tables: Vec<ShownTable>,
    facts: Vec<Fact>,
}

#[derive(Serialize, JsonSchema)]
struct ShownTable {
    title: String,
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

pub fn node() -> Node {
    Node::blocking("run_model", run_model)
        .title("估计模型", "Estimate the model")
        .parameters::<Parameters>()
        .result::<ModelResult>()
        .behind_gate()
        .takes("gate", quality_gate::NAME)
}

fn run_model(mut state: State) -> Result<State> {
    let (gate, catalog, language, panel) =
        (state.argument("gate"), state.catalog(), state.language(), tables::panel(&mut state)?);
    let (handle, checked) = quality_gate::checked(&gate)?;
    let no_method =
        || Error::step("the gate named no model method; give the `quality_gate` step a `family` that has `methods`");
    let (family_id, method_id) = checked.model_family_id.zip(checked.model_method).ok_or_else(no_method)?;
    let (family, vocabulary) = (catalog.model_family(&family_id)?, catalog.vocabulary());
    let (spec, call) =
        (family.method(&method_id)?, ModelCall::new(&catalog, family, Some(&method_id), &checked.request)?);
    let (selection, request) = (handle.content(|| Ok(call.select(&panel)?.0))?, call.typed_request()?);
    let fit = match lockgate_stats::method(&method_id).ok_or_else(no_method)?.fit(&selection, &request) {
        Ok(fit) => fit,
        Err(refusal) => {
            let mut verdict = GateVerdict::open();
            verdict.close(said(&refusal.words, language));
            state.judge(verdict);
            return Ok(state);
        }
    };

    let column = |name: &str| panel.column(name, vocabulary).ok();
    let label = |name: &str| column(name).map_or(name, |column| column.label(vocabulary, language)).to_owned();
    let is_logged = |name: &str| request.target_scale == Scale::Log && request.target_metric.as_deref() == Some(name);
    let unit = |name: &str| {
        Some(vocabulary.unit_label(&column(name)?.unit.as_ref()?.name, language)).filter(|_| !is_logged(name))
    };
    let used = || selection.sample.columns.iter().map(|(name, _)| name.as_str());
    let fact = |figure: &lockgate_stats::Figure| {
        let mut fact = Fact::new(
            figure.column.as_ref().or(request.target_metric.as_ref()).map_or("", String::as_str),
            &figure.measure,
            figure.value,
        );
        fact.step = Some(state.path().to_owned());
        fact
    };
    let counts = checked.shape.iter().map(|(dimension, &count)| lockgate_stats::Figure {
        column: None,
        measure: dimension.clone(),
        value: count as f64,
    });
    let indexes = selection.sample.periods();
    let periods: Vec<_> = panel.periods.iter().filter(|period| indexes.contains(&period.index.into())).collect();
    let mut result = ModelResult {
        fields: fit.fields.iter().map(|(name, value)| (name.clone(), Value::of(value))).collect(),
        n_obs: selection.sample.len(),
        summary: String::new(),
        warnings: fit
            .warnings
            .iter()
            .map(|warning| Issue::new(warning.code, said(&warning.words, language)))
            .chain(checked.warnings)
            .collect(),
        family_name: family.name.or(language, &family_id).to_owned(),
        method_name: spec.name.or(language, &method_id).to_owned(),
        method_description: spec.description.get(language).to_owned(),
        limits: spec.limits.iter().chain(&family.limits).map(|limit| limit.get(language).to_owned()).collect(),
        labels: used().map(|name| (name.to_owned(), label(name).into())).collect(),
        units: used().map(|name| (name.to_owned(), Value::of(unit(name)))).collect(),
        span: periods
            .first()
            .zip(periods.last())
            .map(|(first, last)| if first == last { first.to_string() } else { format!("{first}–{last}") }),
        tables: fit.tables.iter().map(|table| shown(table, &label, language)).collect(),
        facts: fit.figures.iter().cloned().chain(counts).map(|figure| fact(&figure)).collect(),
        request: checked.request,
        data: checked.data,
        shape: checked.shape,
        dropped: checked.dropped,
        model_family_id: family_id.clone(),
        model_method: method_id.clone(),
    };
    let finding: &Text = if spec.finding.is_empty() { &family.finding } else { &spec.finding };
    let in_spec = |error| Error::step(format!("the `finding` of the model family `{family_id}`: {error}"));
    result.summary = fill(finding.get(language), [("result".to_owned(), Value::of(&result))].into())
        .map_err(in_spec)?
        .trim()
        .to_owned();

    let (name, rows) = (&result.method_name, result.n_obs);
    state.note(text!("{name}（{method_id}），{rows} 行", "{name} ({method_id}) on {rows} rows"));
    result.warnings.iter().for_each(|warning| state.note(warning.message.as_str()));
    if let Some(focus) = checked.entity.and_then(|code| panel.entity(&code)) {
        let (name, noun) = (panel.entities[focus].label(language), vocabulary.entity_label(language));
        let whole = vocabulary.counted(selection.sample.entity_count() as u64, &vocabulary.entity_count(), language);
        state.disclose(
            match selection.sample.entity.contains(&focus) {
                true => text!(
                    "以下估计使用包括{name}在内的全部 {whole}，是平均结果，不是该{noun}单独的结果。",
                    "The estimate uses all {whole}, {name} among them. It is an average, not that {noun}'s own result."
                ),
                false => text!(
                    "{name}没有可用的行，以下估计不包含该{noun}。",
                    "{name} has no usable row, so the estimate does not include it."
                ),
            },
            true,
        );
    }
    Ok(state.write(result))
}

fn shown(table: &lockgate_stats::Table, label: &impl Fn(&str) -> String, language: Language) -> ShownTable {
    let cell = |cell: &Cell| match cell {
        Cell::Words(words) => said(words, language).to_owned(),
        Cell::Column(name) => label(name),
        Cell::Label(label) => label.to_string(),
        Cell::Number(value) => number(*value, None),
        Cell::Probability(Some(p)) if *p < 0.001 => "< 0.001".into(),
        Cell::Probability(p) => p.map_or("—".into(), |p| number(p, Some(3))),
    };
    ShownTable {
        title: said(&table.title, language).to_owned(),
        columns: table.columns.iter().map(|heading| said(heading, language).to_owned()).collect(),
        rows: table.rows.iter().map(|row| row.iter().map(cell).collect()).collect(),
    }
}
