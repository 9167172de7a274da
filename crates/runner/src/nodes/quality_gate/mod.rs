pub mod fields;
mod own;

use std::collections::BTreeSet;

use lockgate_core::gate::{GateVerdict, Shape};
use lockgate_core::period::Period;
use lockgate_core::route::FamilyRoute;
use lockgate_core::spec::Method;
use lockgate_core::trace::Issue;
use lockgate_core::{Error, Handle, Node, Result, State, Text, Value, Values, text};
use lockgate_data::Panel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::load_dataset::{self, Dataset};
use crate::nodes::model::{Asked, Trial, chosen, said, supported_methods};

pub const NAME: &str = crate::intake::node_names::QUALITY_GATE;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Parameters {
    /// What a `load_dataset` step wrote.
    #[expect(dead_code, reason = "read as a handle")]
    dataset: Value,
    /// What a `route_model_family` step wrote, or a family's id. Its contract then applies.
    family: Option<Value>,
    /// The least counts of usable data, beside any that the family sets.
    minimum_shape: Option<Shape>,
    /// Without a family: a row is usable only if it has all of these.
    required_metrics: Option<Vec<String>>,
    /// Without a family: a row is usable if it has one of these. The default is every metric.
    metrics: Option<Vec<String>>,
    /// Without a family: the metrics of these fields count, in place of all or beside those that are named. Each needs one.
    fields: Option<Vec<String>>,
    /// The code of the entity in focus. Without a family, it must have a usable row.
    entity: Option<String>,
    /// Without a family: the period that must have a usable row.
    period: Option<Period>,
}

/// The data that passed.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Checked {
    pub data: Dataset,
    /// The counts of usable data.
    pub shape: Shape,
    pub model_family_id: Option<String>,
    pub model_method: Option<String>,
    /// Why that method was chosen.
    #[serde(default)]
    pub method_reason: String,
    /// The method's request, with its defaults.
    pub request: Values,
    pub metrics: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required_metrics: Vec<String>,
    pub entity: Option<String>,
    pub period: Option<Period>,
    pub dropped: Vec<DroppedRows>,
    pub warnings: Vec<Issue>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct DroppedRows {
    pub code: String,
    pub reason: String,
    pub rows: usize,
}

pub fn node() -> Node {
    Node::blocking(NAME, quality_gate)
        .title("检查数据是否足够", "Check that the data suffices")
        .parameters::<Parameters>()
        .result::<Checked>()
        .gate()
        .takes("dataset", load_dataset::NAME)
}

/// The argument of a node that runs only on checked data.
pub fn checked(gate: &Value) -> Result<(&Handle, Checked)> {
    let handle = gate.as_handle(NAME).ok_or_else(|| {
        Error::step(text!(
            "`gate` 只接受 `quality_gate` 步骤写出的结果",
            "`gate` takes only what a `quality_gate` step wrote"
        ))
    })?;
    Ok((handle, handle.fields().parse()?))
}

fn quality_gate(mut state: State) -> Result<State> {
    let (parameters, dataset) = (state.arguments::<Parameters>()?, state.argument("dataset"));
    let data = Dataset::of(&dataset).ok_or_else(|| {
        Error::step(text!(
            "`dataset` 只接受 `load_dataset` 步骤写出的结果",
            "`dataset` takes only what a `load_dataset` step wrote"
        ))
    })??;
    let catalog = state.catalog();
    let language = state.language();
    let panel = data.panel(&mut state)?;
    let mut checked = Checked {
        data,
        shape: Shape::new(),
        model_family_id: None,
        model_method: None,
        method_reason: String::new(),
        request: Values::new(),
        metrics: Vec::new(),
        required_metrics: Vec::new(),
        entity: parameters.entity.clone(),
        period: parameters.period.map(|period| panel.same_span(period).unwrap_or(period)),
        dropped: Vec::new(),
        warnings: Vec::new(),
    };

    let inputs = parameters.family.as_ref().and_then(|_| state.get("input")?.fields()).unwrap_or_default();
    let asked = Asked::in_step(&mut state, &catalog, &panel, inputs, parameters.entity.clone());
    let (mut verdict, selection) = match &parameters.family {
        Some(family) => {
            let route = family_route(family, &asked.inputs, &mut state)?;
            let (verdict, selection) = of_family(&asked, &route, &parameters, &mut checked, &mut state)?;
            (verdict, Some(selection))
        }
        None => (own::verdict(&catalog, &panel, &parameters, &mut checked, &mut state)?, None),
    };
    note_counts(&verdict.shape, &checked.dropped, &mut state);
    let mut used: BTreeSet<&String> = checked.metrics.iter().chain(&checked.required_metrics).collect();
    if let Some(selection) = &selection {
        used.extend(selection.sample.columns.iter().map(|(name, _)| name));
    }
    disclose_formulas(used, &panel, &mut state);
    if !verdict.passed {
        // Rows that were left out are the usual surprise behind a shortfall.
        let left_out = checked.dropped.iter().filter(|_| !verdict.missing.is_empty());
        verdict.reasons.extend(left_out.map(|DroppedRows { reason, rows, .. }| {
            text!("有 {rows} 行未计入：{reason}", "{rows} of the rows do not count: {reason}").get(language).to_owned()
        }));
        verdict.supported_methods =
            supported_methods(&asked).into_iter().filter(|_| checked.required_metrics.is_empty()).collect();
    }
    (checked.shape, checked.warnings) = (verdict.shape.clone(), verdict.warnings.clone());
    state.judge(verdict);
    let handle = Handle::new(NAME, checked);
    Ok(state.write(Value::from(if let Some(selection) = selection { handle.holding(selection) } else { handle })))
}

fn note_counts(shape: &Shape, dropped: &[DroppedRows], state: &mut State) {
    let catalog = state.catalog();
    let language = state.language();
    let told =
        shape.iter().filter(|(dimension, _)| dimension.ends_with("_count") && !dimension.starts_with("smallest"));
    let counts =
        language.list(told.map(|(dimension, &count)| catalog.vocabulary().counted(count, dimension, language)));
    state.note(text!("可用数据：{counts}", "Usable: {counts}"));
    for DroppedRows { reason, rows, .. } in dropped {
        state.note(text!("未计入 {rows} 行：{reason}", "Rows left out ({rows}): {reason}"));
    }
}

fn disclose_formulas(used: BTreeSet<&String>, panel: &Panel, state: &mut State) {
    let catalog = state.catalog();
    for name in used {
        for (notice, is_prominent) in lockgate_data::disclosures(name, panel, catalog.vocabulary()) {
            state.disclose(notice, is_prominent);
        }
    }
}

fn family_route(family: &Value, inputs: &Values, state: &mut State) -> Result<FamilyRoute> {
    let Some(id) = family.as_str() else { return family.parse() };
    let question = state.get("question").unwrap_or_default();
    let mut inputs = inputs.clone();
    inputs.insert("model_family_id".into(), id.into());
    state.catalog().route_model_family(question.as_str().unwrap_or(""), &inputs)
}

fn of_family(
    asked: &Asked,
    route: &FamilyRoute,
    parameters: &Parameters,
    checked: &mut Checked,
    state: &mut State,
) -> Result<(GateVerdict, lockgate_stats::Selection)> {
    let (Asked { catalog, panel, .. }, language) = (asked, state.language());
    let also = parameters.minimum_shape.clone().unwrap_or_default();
    let (trial, because) = chosen(asked, route, &also, language)?;
    let (Trial { call, selection, mut verdict }, reasons) = trial.with_defaults(&also, language)?;
    for reason in reasons {
        state.note(reason.clone());
        state.disclose(reason, true);
    }
    let family = call.family;
    let method = call.method.unwrap_or(&route.model_family_id);
    checked.method_reason = route.explain(language).pop().unwrap_or_default();
    if let Some(because) = because.map(|because| because.get(language)) {
        checked.method_reason =
            text!("方法 {method}：根据数据选定，{because}", "Method {method}: chosen by the data, since {because}")
                .get(language)
                .to_owned();
        state.note(checked.method_reason.as_str());
        state.decide(serde_json::json!({"model_method": method, "reason": "data", "because": because}));
    }
    if let Some(start) = selection.policy_time.zip(selection.sample.period_name).map(|(start, name)| name(start)) {
        state.note(text!(
            "数据本身给出了开始实施的时间：{start}",
            "The data itself gives the start of the policy: {start}"
        ));
    }
    if !route.unavailable.is_empty() {
        let asked = language.list(&route.unavailable);
        let known = language.list(family.methods.keys());
        verdict = GateVerdict::open();
        verdict.close(
            text!(
                "目录中没有“{asked}”这种方法；该模型族现有：{known}",
                "the catalogue has no method for “{asked}”; this family has {known}"
            )
            .get(language),
        );
        verdict.missing_inputs.push("model_method".into());
        verdict.candidates.insert("model_method".into(), family.methods.keys().cloned().collect());
    } else if let Some(reason) = absent_period(panel, call.period()) {
        verdict.reasons.clear();
        verdict.close(reason.get(language));
    }
    let of_any_family: BTreeSet<&str> = catalog.model_families().flat_map(|family| family.request_fields()).collect();
    for name in
        of_any_family.into_iter().filter(|name| asked.gives(name).is_some() && !call.request.contains_key(*name))
    {
        let field = catalog.request_field(name, family);
        if field.must_be_used && route.unavailable.is_empty() {
            let takes_it = |(_, own): &(&String, &Method)| {
                own.required_request_fields.has(name) || own.optional_request_fields.has(name)
            };
            let (label, others) = (
                field.label.or(language, name),
                language.list(family.methods.iter().filter(takes_it).map(|(id, _)| id)),
            );
            let instead =
                if others.is_empty() { Text::default() } else { text!("，或改用：{others}", ", or use {others}") };
            let reason = text!(
                "方法 {method} 用不上{label}（{name}），照做就会答非所问。请去掉它{}",
                "the method {method} cannot honour {name} ({label}), and would answer another question. Leave it out{}",
                instead
            );
            verdict.close(reason.get(language));
            continue;
        }
        verdict.warnings.push(Issue::new(
            "unused_input",
            text!("方法 {method} 不使用输入 {name}。", "The method {method} does not use the input {name}.")
                .get(language),
        ));
    }
    let dropped = selection.dropped.iter();
    checked.dropped = dropped
        .map(|one| DroppedRows {
            code: one.reason.code.into(),
            reason: said(&one.reason.words, language).into(),
            rows: one.rows,
        })
        .collect();
    (checked.model_family_id, checked.model_method) =
        (Some(route.model_family_id.clone()), call.method.map(str::to_owned));
    (checked.period, checked.request) = (call.period(), call.request);
    Ok((verdict, selection))
}

fn absent_period(panel: &Panel, period: Option<Period>) -> Option<Text> {
    let period = period.filter(|period| !panel.periods.contains(period) && !panel.rows.is_empty())?;
    let file = &panel.file;
    Some(match panel.periods.first().zip(panel.periods.last()) {
        Some((first, last)) => text!(
            "{file} 里没有 {period} 期的数据；它涵盖 {first}–{last}",
            "{file} has no data for {period}; it covers {first}–{last}"
        ),
        None => text!(
            "{file} 没有时间列，无法确认数据属于 {period}；可用 --time 指明",
            "{file} has no period column to show that it is about {period}; name one with --time"
        ),
    })
}
