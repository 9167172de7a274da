use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use lockgate_core::expr::fill;
use lockgate_core::gate::{GateVerdict, Shape};
use lockgate_core::log::Blob;
use lockgate_core::period::Period;
use lockgate_core::spec::FieldType;
use lockgate_core::trace::Issue;
use lockgate_core::{Error, Fact, Language, Node, Result, State, Text, Value, Values, shown, text};
use lockgate_stats::{Cell, Figure, Fit, Request, Selection};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Number;

use super::load_dataset::Dataset;
use super::quality_gate::{self, Checked, DroppedRows};
use crate::intake::node_names::RUN_MODEL;
use crate::nodes::model::{
    Asked, Diagnosis, Labels, ModelCall, ShownTable, ToolResult, diagnose, said, tool_input, without_conclusion,
};

/// How long a method's tool may take, unless it says.
const PATIENCE: Duration = Duration::from_secs(60);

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
    /// False if a decisive diagnostic has failed. `summary` then says why, and states no finding.
    conclusive: bool,
    summary: String,
    diagnostics: Vec<Diagnosis>,
    warnings: Vec<Issue>,
    /// How it was computed, where the data had a say in that.
    method_notes: Vec<String>,
    family_name: String,
    method_name: String,
    method_description: String,
    method_reason: String,
    limits: Vec<String>,
    request: Values,
    /// The same in a reader's words, as each field's label and its value.
    settings: Vec<(String, String)>,
    /// What to call each column that was used.
    labels: Values,
    /// The unit of each column that was used, where the data gives one.
    units: Values,
    /// By code, what to call the entities that its tables and facts name.
    names: Values,
    /// The code of the entity in focus, if it was used.
    focus: Option<String>,
    /// The first treated period, where the data itself gave it.
    policy_time: Option<Period>,
    data: Dataset,
    shape: Shape,
    /// The first and last period used.
    span: Option<String>,
    dropped: Vec<DroppedRows>,
    tables: Vec<ShownTable>,
    charts: Vec<shown::Chart>,
    facts: Vec<Fact>,
}

pub fn node() -> Node {
    Node::asynchronous(RUN_MODEL, run_model)
        .title("估计模型", "Estimate the model")
        .parameters::<Parameters>()
        .result::<ModelResult>()
        .with_calls()
        .behind_gate()
        .takes("gate", quality_gate::NAME)
}

/// What a method or its tool made of the rows.
enum Answer {
    Fitted { fit: Box<Fit>, warnings: Vec<Issue>, summary: Text },
    Refused { code: String, reason: String },
}

async fn run_model(mut state: State) -> Result<State> {
    let gate = state.argument("gate");
    let catalog = state.catalog();
    let language = state.language();
    let (handle, checked) = quality_gate::checked(&gate)?;
    let panel = checked.data.panel(&mut state)?;
    let family_id = checked.model_family_id.clone().ok_or_else(no_method)?;
    let method_id = checked.model_method.clone().ok_or_else(no_method)?;
    let family = catalog.model_family(&family_id)?;
    let spec = family.method(&method_id)?;
    let asked = Asked::in_step(&mut state, &catalog, &panel, checked.request.clone(), checked.entity.clone());
    let call = ModelCall::new(&asked, family, Some(&method_id))?;
    let selection = handle.content(|| Ok(call.select()?.0))?;
    let request = call.typed_request()?;
    let labels = Labels { panel: &panel, vocabulary: catalog.vocabulary(), request: &request, language };

    let answer = match call.tool() {
        Some((id, _)) => fit_by_tool(id, &call, &selection, &labels, &mut state).await?,
        None => fit_natively(&method_id, selection.clone(), request.clone(), language).await?,
    };
    let (fit, warnings, own_summary) = match answer {
        Answer::Fitted { fit, warnings, summary } => (*fit, warnings, summary),
        Answer::Refused { code, reason } => return Ok(refused(state, &code, &reason)),
    };
    let mut result = ModelResult::new(&fit, &selection, checked, &call, &labels, state.path())?;
    result.warnings.splice(..0, warnings);
    for table in &fit.tables {
        result.facts.extend(labels.other_facts(table, &result.facts, state.path()));
    }

    let estimates = Value::of(&result);
    result.diagnostics = diagnose(family, spec, &estimates, language)?;
    let finding = if spec.finding.is_empty() { &family.finding } else { &spec.finding };
    result.conclude(finding, &own_summary, &estimates, language)?;
    result.tell(&mut state);
    if let Some(notice) = about_focus(&fit, &selection, &labels) {
        state.disclose(notice, true);
    }
    Ok(state.write(result.written_over(&estimates)))
}

fn no_method() -> Error {
    Error::step(text!(
        "闸门没有指明模型方法；请给 `quality_gate` 步骤一个带有 `methods` 的 `family`",
        "the gate named no model method; give the `quality_gate` step a `family` that has `methods`"
    ))
}

async fn fit_natively(method_id: &str, rows: Arc<Selection>, request: Request, language: Language) -> Result<Answer> {
    let method = lockgate_stats::method(method_id).ok_or_else(no_method)?;
    let Ok(fitted) = tokio::task::spawn_blocking(move || method.fit(&rows, &request)).await else {
        return Err(Error::step(text!(
            "方法 `{method_id}` 崩溃了；这是程序的缺陷，不是目录的错误",
            "the method `{method_id}` crashed; this is a fault in the program, not in the catalogue"
        )));
    };
    Ok(match fitted {
        Ok(fit) => Answer::Fitted { fit: Box::new(fit), warnings: Vec::new(), summary: Text::default() },
        Err(refusal) => Answer::Refused { code: refusal.code.into(), reason: said(&refusal.words, language).into() },
    })
}

async fn fit_by_tool(
    id: &str,
    call: &ModelCall<'_>,
    selection: &Selection,
    labels: &Labels<'_>,
    state: &mut State,
) -> Result<Answer> {
    let input = tool_input(call, &selection.sample, labels);
    // The rows are in the run's data already.
    let hash = Blob::new(serde_json::to_vec(&input).unwrap_or_default());
    let recorded = [("request", Value::of(&call.request)), ("input", hash.hash().into())].into_iter().collect();
    let of_tool = |why: Text| Error::step(text!("工具 `{id}` {}", "the tool `{id}` {}", why));
    // A model's script only computes, unless its file says otherwise.
    let mut script = call.asked.catalog.tool(id)?.clone();
    script.read_only.get_or_insert(true);
    let accept = |printed: &Value| ToolResult::read(printed).map(drop).map_err(of_tool);
    let printed = super::tool::call(state, &script, &input, recorded, Some(PATIENCE), accept).await?;

    let mut result = ToolResult::read(&printed).map_err(of_tool)?;
    if let Some(refusal) = result.refusal {
        return Ok(Answer::Refused { code: refusal.code, reason: refusal.message.get(labels.language).into() });
    }
    let summary = std::mem::take(&mut result.summary);
    let (fit, warnings) = result.into_fit(&selection.sample, labels).map_err(|error| of_tool(error.text()))?;
    let form = schemars::schema_for!(ModelResult);
    let is_taken = |name: &&String| form.get("properties").is_some_and(|own| own.get(name).is_some());
    if let Some(name) = fit.fields.keys().find(is_taken) {
        return Err(of_tool(text!(
            "输出了字段 `{name}`，而每个结果本来就有这个字段；请换一个名称",
            "printed the field `{name}`, which every result has already; give it another name"
        )));
    }
    Ok(Answer::Fitted { fit: Box::new(fit), warnings, summary })
}

fn refused(mut state: State, code: &str, reason: &str) -> State {
    let mut verdict = GateVerdict::open();
    verdict.close(reason);
    state.decide(serde_json::json!({"refusal": code}));
    state.judge(verdict);
    state
}

impl ModelResult {
    /// All but what its diagnostics decide.
    fn new(
        fit: &Fit,
        selection: &Selection,
        checked: Checked,
        call: &ModelCall,
        labels: &Labels,
        step: &str,
    ) -> Result<ModelResult> {
        let Labels { panel, language, .. } = *labels;
        let sample = &selection.sample;
        let family = call.family;
        let model_family_id = family.model_family_id.to_string();
        let model_method = call.method.unwrap_or_default().to_owned();
        let spec = family.method(&model_method)?;
        let periods = sample.periods();

        let mut used: BTreeSet<&String> = sample.columns.iter().map(|(name, _)| name).collect();
        used.extend(fit.figures.iter().filter_map(|figure| figure.column.as_ref()));
        let entities = named(fit).chain(sample.focus).map(|entity| &panel.entities[entity]);
        let warnings = fit.warnings.iter().map(|warning| Issue::new(warning.code, said(&warning.words, language)));

        let mut figures = fit.figures.clone();
        for (dimension, &count) in &checked.shape {
            figures.push(Figure { measure: dimension.clone(), value: count as f64, ..Figure::default() });
        }
        let only_period = periods.first().copied().filter(|_| periods.len() == 1);
        let request = with_file_names(checked.request, call);

        let mut fields: Values = fit.fields.iter().map(|(name, value)| (name.clone(), Value::of(value))).collect();
        for (name, figures) in &fit.by_entity {
            let value = |figure: &Number| figure.as_i64().map(Value::from).or_else(|| figure.as_f64().map(Value::from));
            let by_code = figures
                .iter()
                .map(|(entity, figure)| (&*sample.codes[*entity], figure.as_ref().and_then(value).unwrap_or_default()));
            fields.insert(name.clone(), Value::long_map(by_code));
        }

        Ok(ModelResult {
            fields,
            n_obs: sample.len(),
            conclusive: true,
            summary: String::new(),
            diagnostics: Vec::new(),
            warnings: warnings.chain(checked.warnings).collect(),
            method_notes: fit.notes.iter().map(|note| said(&note.words, language).to_owned()).collect(),
            family_name: family.name.or(language, &model_family_id).to_owned(),
            method_name: spec.name.or(language, &model_method).to_owned(),
            method_description: spec.description.get(language).to_owned(),
            method_reason: checked.method_reason,
            limits: spec.limits.iter().chain(&family.limits).map(|limit| limit.get(language).to_owned()).collect(),
            labels: used.iter().map(|&name| (name.clone(), labels.column(name).into())).collect(),
            units: used.iter().map(|&name| (name.clone(), Value::of(labels.unit(name)))).collect(),
            names: entities.map(|entity| (entity.code.clone(), entity.label(language).into())).collect(),
            focus: checked.entity.filter(|_| sample.focus.is_some_and(|focus| sample.entity.contains(&focus))),
            policy_time: selection.policy_time.and_then(|start| labels.period(start)),
            span: span(&periods, labels),
            tables: fit.tables.iter().map(|table| labels.table(table)).collect(),
            charts: fit.charts.iter().map(|chart| labels.chart(chart)).collect(),
            facts: figures.iter().map(|figure| labels.fact(figure, only_period, step)).collect(),
            settings: labels.settings(&request, |name| {
                call.asked.catalog.request_field(name, family).label.or(language, name).to_owned()
            }),
            request,
            data: checked.data,
            shape: checked.shape,
            dropped: checked.dropped,
            model_family_id,
            model_method,
        })
    }

    /// Settles what its diagnostics decide: further warnings, and whether the summary states a finding.
    fn conclude(&mut self, finding: &Text, own_summary: &Text, estimates: &Value, language: Language) -> Result<()> {
        for Diagnosis { id, message, .. } in &self.diagnostics {
            self.warnings.extend(message.iter().map(|message| Issue::new(id, message)));
        }
        if let Some(why) = without_conclusion(&self.diagnostics, language) {
            self.conclusive = false;
            self.summary = why;
        } else if finding.is_empty() {
            let ModelResult { method_name: name, n_obs: rows, .. } = &self;
            let plain = text!(
                "{name}使用了 {rows} 行数据，结果见下表。",
                "{name} used {rows} rows. Its results are in the tables."
            );
            self.summary = own_summary.or(language, plain.get(language)).to_owned();
        } else {
            let family_id = &self.model_family_id;
            let in_spec = |error: Error| {
                Error::step(text!(
                    "模型族 `{family_id}` 的 `finding`：{}",
                    "the `finding` of the model family `{family_id}`: {}",
                    error.text()
                ))
            };
            let filled = fill(finding.get(language), [("result".to_owned(), estimates.clone())].into());
            self.summary = filled.map_err(in_spec)?.trim().to_owned();
        }
        Ok(())
    }

    /// Raises each decisive failure, and notes the other warnings.
    fn tell(&self, state: &mut State) {
        let decisive: Vec<&Diagnosis> = self.diagnostics.iter().filter(|one| one.decisive).collect();
        for Diagnosis { id, message, .. } in &decisive {
            if let Some(message) = message {
                state.raise(id, message.as_str());
            }
        }
        let ModelResult { method_name: name, model_method: method_id, n_obs: rows, .. } = self;
        state.note(text!("{name}（{method_id}），{rows} 行", "{name} ({method_id}) on {rows} rows"));
        for warning in &self.warnings {
            if decisive.iter().all(|one| one.id != warning.code) {
                state.note(warning.message.as_str());
            }
        }
    }

    /// Only what the diagnostics decide has changed since `estimates`, and the rest may hold thousands of figures.
    fn written_over(self, estimates: &Value) -> Value {
        let mut written = estimates.fields().unwrap_or_default();
        written.insert("conclusive".into(), self.conclusive.into());
        written.insert("summary".into(), self.summary.into());
        written.insert("diagnostics".into(), Value::of(self.diagnostics));
        written.insert("warnings".into(), Value::of(self.warnings));
        written.into_iter().collect()
    }
}

fn span(periods: &[i64], labels: &Labels) -> Option<String> {
    let first = labels.period(*periods.first()?)?;
    let last = labels.period(*periods.last()?)?;
    Some(if first == last { first.to_string() } else { format!("{first}–{last}") })
}

/// A file goes by its name, and not by the path of the run's copy.
fn with_file_names(mut request: Values, call: &ModelCall) -> Values {
    for (name, value) in &mut request {
        let is_file = call.asked.catalog.request_field(name, call.family).kind == FieldType::File;
        if is_file && let Some(path) = value.as_str() {
            *value = path.rsplit(['/', '\\']).next().unwrap_or(path).into();
        }
    }
    request
}

/// The entities that a result says something of.
fn named(fit: &Fit) -> impl Iterator<Item = usize> {
    let cells = fit.tables.iter().flat_map(|table| table.rows.iter().flatten());
    cells
        .filter_map(|cell| if let Cell::Entity(entity) = cell { Some(*entity) } else { None })
        .chain(fit.figures.iter().filter_map(|figure| figure.entity))
}

/// What a reader who asked about one entity must be told of a result that is not about it.
fn about_focus(fit: &Fit, Selection { sample, .. }: &Selection, labels: &Labels) -> Option<Text> {
    let Labels { vocabulary, language, .. } = labels;
    let focus = sample.focus.filter(|focus| named(fit).all(|entity| entity != *focus))?;
    let name = labels.panel.entities[focus].label(*language);
    let noun = vocabulary.entity_label(*language);
    let whole = vocabulary.counted(sample.entity_count() as u64, &vocabulary.entity_count(), *language);
    Some(match sample.entity.contains(&focus) {
        true => text!(
            "以下估计使用包括{name}在内的全部 {whole}，不是专为该{noun}所作的估计。",
            "The estimate uses all {whole}, {name} among them. It was not made for that {noun} alone."
        ),
        false => text!(
            "{name}没有可用的行，以下估计不包含该{noun}。",
            "{name} has no usable row, so the estimate does not include it."
        ),
    })
}
