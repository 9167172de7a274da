//! A typed request for figures, as a step. Its table can be shaped further, as a query's is.

use std::sync::LazyLock;

use indexmap::IndexMap;
use lockgate_core::gate::GateVerdict;
use lockgate_core::period::Period;
use lockgate_core::{Node, Result, State, Text, Value, text};
use lockgate_data::{Figures, Measure, Panel, Request};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::quality_gate::{self, Checked};
use super::query::{self, About, Answer, Shaping};

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// What a `quality_gate` step wrote. Only the rows that it counted are used.
    gate: Value,
    /// Of its metrics, only those of these fields are measured.
    fields: Option<Vec<String>>,
    #[schemars(flatten)]
    request: Request,
    #[schemars(flatten)]
    shaping: Shaping,
}

#[derive(Serialize, JsonSchema)]
struct Measured {
    #[serde(flatten)]
    table: Answer,
    period: Option<Period>,
    base_period: Option<Period>,
    /// The metrics that the data cannot give.
    absent: Vec<Absent>,
}

#[derive(Serialize, JsonSchema)]
struct Absent {
    metric: String,
    label: String,
    reason: String,
}

pub fn node() -> Node {
    Node::blocking("measure", measure)
        .title("计算指标", "Measure the metrics")
        .parameters::<Parameters>()
        .result::<Measured>()
        .takes("gate", quality_gate::NAME)
        .vetted_by(query::vet)
}

fn measure(mut state: State) -> Result<State> {
    let (catalog, language) = (state.catalog(), state.language());
    let vocabulary = catalog.vocabulary();
    let (_, checked) = quality_gate::checked(&state.argument("gate"))?;
    let panel = checked.data.panel(&mut state)?;
    let others = query::other_tables(&mut state)?;
    let mut request = request_of(&state)?;
    request.period = request.period.or(checked.period);
    if request.metrics.is_none() {
        let banded = vocabulary.metrics.iter().filter(|(_, metric)| metric.bands.is_some()).map(|(id, _)| id.clone());
        request.metrics = Some(if request.wants(Measure::Band) { banded.collect() } else { checked.metrics.clone() });
    }
    let fields = state.argument("fields").parse::<Option<Vec<String>>>()?.unwrap_or_default();
    if let Some(metrics) = request.metrics.as_mut().filter(|_| !fields.is_empty()) {
        metrics.retain(|id| quality_gate::fields::is_in(&fields, id, vocabulary));
    }
    let Some(figures) = figures(&request, &checked, &panel, &mut state)? else { return Ok(state) };
    tell(&figures, &request, &panel, &mut state);

    let in_language = |absent: &lockgate_data::Absent| Absent {
        metric: absent.metric.clone(),
        label: absent.label.get(language).to_owned(),
        reason: absent.reason.get(language).trim_end_matches(['.', '。']).to_owned(),
    };
    let absent = figures.absent.iter().map(in_language).collect();
    let (period, base_period) = (figures.period, figures.base_period);
    let frame = figures.into_table(&request, vocabulary, language);
    let table = query::shaped(frame, &others, ABOUT_MEASURES.clone(), base_period, &mut state)?;
    Ok(state.write(Measured { table, period, base_period, absent }))
}

fn request_of(state: &State) -> Result<Request> {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(|| schemars::schema_for!(Request));
    let names = SCHEMA.get("properties").and_then(|all| all.as_object()).into_iter().flat_map(|all| all.keys());
    // An optional input that was not given leaves the default.
    names.map(|name| (name, state.argument(name))).filter(|(_, value)| !value.is_none()).collect::<Value>().parse()
}

/// Nothing, with the gate closed, if the request's base period is not in the data.
pub fn figures<'a>(
    request: &Request,
    checked: &Checked,
    panel: &'a Panel,
    state: &mut State,
) -> Result<Option<Figures<'a>>> {
    let catalog = state.catalog();
    let rows = checked.usable_rows(panel, catalog.vocabulary())?;
    match lockgate_data::measure(request, panel, &rows, catalog.vocabulary()) {
        Ok(figures) => Ok(Some(figures)),
        Err(reason) => {
            let mut verdict = GateVerdict::open();
            verdict.close(reason.get(state.language()));
            verdict.missing_inputs.push("base_period".into());
            state.judge(verdict);
            Ok(None)
        }
    }
}

/// The trace shows the request. Reports show the formulas, and whatever is not as the base catalogue has it.
fn tell(figures: &Figures, request: &Request, panel: &Panel, state: &mut State) {
    let (catalog, language) = (state.catalog(), state.language());
    let [period, base] =
        [figures.period, figures.base_period].map(|period| period.map_or("—".into(), |period| period.to_string()));
    let metrics = language.list(figures.metrics.iter().map(|metric| metric.series.label.get(language)));
    state.note(text!("本期 {period}，基期 {base}：{metrics}", "Period {period}, against {base}: {metrics}"));
    let ids: Vec<&str> = figures.metrics.iter().map(|metric| &*metric.series.name).collect();
    let asked = [
        ("metrics", Value::of(&ids)),
        ("measures", Value::of(&request.measures)),
        ("period", Value::of(figures.period)),
    ];
    state.decide(asked.into_iter().chain([("base_period", Value::of(figures.base_period))]).collect::<Value>());
    for absent in &figures.absent {
        let (label, reason) = (absent.label.get(language), absent.reason.get(language));
        state.note(text!("未计算{label}：{reason}", "Not computed, {label}: {reason}"));
    }
    let heads = catalog.vocabulary().head_count.as_deref().filter(|_| request.per_head && !ids.is_empty());
    for id in ids.into_iter().chain(heads) {
        for (notice, is_prominent) in lockgate_data::disclosures(id, panel, catalog.vocabulary()) {
            state.disclose(notice, is_prominent);
        }
        let own: Vec<Text> = catalog.notices_of_metric(id, request.wants(Measure::Band), language);
        own.into_iter().for_each(|notice| state.disclose(notice, true));
    }
}

static ABOUT_MEASURES: LazyLock<IndexMap<String, About>> = LazyLock::new(about_measures);

/// What the numbers in the measures' columns are facts about.
fn about_measures() -> IndexMap<String, About> {
    let over_the_span = serde_json::json!({"base_period": "base_period"});
    let in_the_base = |measure: &str| serde_json::json!({"measure": measure, "period": "base_period"});
    let threshold = serde_json::json!({"measure": "threshold", "entity": "", "period": "", "unit": "unit"});
    let about = serde_json::json!({
        "change": over_the_span, "growth": over_the_span, "annual_growth": over_the_span,
        "base_value": in_the_base("level"), "base_share": in_the_base("share"), "base_score": in_the_base("score"),
        "median": {"entity": ""},
        "parent_value": {"measure": "level", "entity": "parent"},
        "parent_base_value": {"measure": "level", "entity": "parent", "period": "base_period"},
        "parent_growth": {"measure": "growth", "entity": "parent", "base_period": "base_period"},
        "schedule_gap": {"unit": "pp"},
        "yellow": threshold, "orange": threshold, "red": threshold,
    });
    serde_json::from_value(about).unwrap_or_default()
}
