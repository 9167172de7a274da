//! The fields by which a person gives a run its inputs.

use indexmap::{IndexMap, IndexSet};
use lockgate_core::job::{Job, Origin};
use lockgate_core::route::{FAMILY_INPUT, METHOD_INPUT, Route};
use lockgate_core::spec::{Field, FieldType};
use lockgate_core::{Catalog, Engine, Language, Value};
use lockgate_data::Panel;
use lockgate_runner::{Run, tables_read};
use maud::{Markup, html};

use super::words::capitalised;
use crate::desk::Caller;

/// A longer list is one to type into.
const MOST_TO_CHOOSE_FROM: usize = 200;
const MOST_TO_COMPLETE: usize = 5000;

/// A value, and what the page calls it.
pub type Choice = (String, String);

/// The run whose inputs a form changes.
pub struct Standing<'a> {
    pub run: &'a Run,
    pub job: &'a Job,
    pub panel: Option<&'a Panel>,
}

/// The inputs of the workflow and method that a route leads to, and the tables that it reads by name.
pub fn inputs(engine: &Engine, route: &Route, standing: Option<&Standing>, language: Language) -> Markup {
    let catalog = engine.catalog();
    let Ok(workflow) = catalog.workflow(&route.workflow_id) else { return html! {} };
    let contract = route
        .model_family
        .as_ref()
        .and_then(|to| catalog.contract(&to.model_family_id, to.model_method.as_deref()).ok())
        .unwrap_or_default();
    let required = || workflow.required_inputs.iter().chain(contract.required_fields.iter().map(String::as_str));
    let first: IndexSet<&str> = match standing {
        Some(standing) => standing.run.missing_inputs.iter().map(String::as_str).collect(),
        None => required().collect(),
    };
    let of_model = route.model_family.iter().flat_map(|_| [FAMILY_INPUT, METHOD_INPUT]);
    let others = of_model
        .chain(required())
        .chain(workflow.optional_inputs.iter())
        .chain(contract.optional_fields.iter().map(String::as_str));
    let is_typed = |name: &str| catalog.input(&route.workflow_id, name, None).kind != FieldType::Figures;
    let others: IndexSet<&str> = others.filter(|name| !first.contains(name) && is_typed(name)).collect();
    let tables = tables_read(engine, &route.workflow_id);
    let one = |name: &str| {
        let may_be_empty = !workflow.required_inputs.has(name);
        html! { div {
            (input(catalog, route, name, standing, language))
            @if let Some(standing) = standing.filter(|_| may_be_empty) { (clearing(name, standing, language)) }
        } }
    };
    html! {
        div.fields {
            @for name in &first { (one(name)) }
            // The only table needs no name.
            @for table in tables.named.iter().filter(|_| tables.panel || tables.named.len() > 1) {
                label { (language.pick("表 ", "The table ")) (table) input type="file" name={ "data." (table) } multiple; }
            }
        }
        @if !others.is_empty() {
            details id="more-inputs" {
                summary { (language.pick("其他输入", "Other inputs")) " (" (others.len()) ")" }
                div.fields { @for name in others { (one(name)) } }
            }
        }
    }
}

/// What pages call an input.
pub fn label(catalog: &Catalog, route: &Route, name: &str, language: Language) -> String {
    let unlabelled = match name {
        FAMILY_INPUT => language.pick("模型的类别", "kind of model").into(),
        METHOD_INPUT => language.pick("方法", "method").into(),
        _ => name.replace('_', " "),
    };
    capitalised(catalog.input_on(route, name).label.or(language, &unlabelled))
}

/// What pages call the value that a job has for an input.
pub fn shown(catalog: &Catalog, job: &Job, name: &str, panel: Option<&Panel>, language: Language) -> String {
    let choices = choices(catalog, &job.route, name, language);
    let one = |item: &Value| {
        let text = item.preview(80);
        let of_data = match catalog.input_on(&job.route, name).kind {
            FieldType::Entity | FieldType::Entities => {
                panel.and_then(|panel| Some(panel.entities[panel.entity(&text)?].label(language)))
            }
            kind if kind.takes_files() => item.as_str().and_then(|path| path.rsplit(['/', '\\']).next()),
            kind if kind.names_columns() => {
                let column = panel.and_then(|panel| panel.column(&text, catalog.vocabulary()).ok());
                column.map(|column| column.label(catalog.vocabulary(), language))
            }
            _ => None,
        };
        let chosen = choices.iter().find(|(value, _)| value.eq_ignore_ascii_case(&text)).map(|(_, said)| &**said);
        of_data.or(chosen).unwrap_or(&text).to_owned()
    };
    match job.inputs.get(name).filter(|value| !value.is_none()) {
        None => language.pick("空", "nothing").into(),
        Some(value) => value.items().map_or_else(|| one(value), |items| language.list(items.iter().take(8).map(one))),
    }
}

fn input(catalog: &Catalog, route: &Route, name: &str, standing: Option<&Standing>, language: Language) -> Markup {
    let key = format!("input.{name}");
    let field = catalog.input_on(route, name);
    let mut choices = choices(catalog, route, name, language);
    let default = field.default.as_ref().map(|default| default.preview(80));
    let routed = route.model_family.as_ref().and_then(|to| match name {
        FAMILY_INPUT => Some(to.model_family_id.clone()),
        METHOD_INPUT => to.model_method.clone(),
        _ => None,
    });
    let unless_given = match (
        standing.filter(|standing| standing.job.inputs.contains_key(name)),
        routed.filter(|_| standing.is_some()).or(default),
    ) {
        (Some(Standing { job, panel, .. }), _) => shown(catalog, job, name, *panel, language),
        (None, Some(all)) if all == "*" => language.pick("全部", "all").into(),
        (None, Some(default)) => {
            choices.iter().find(|(value, _)| *value == default).map_or(default.clone(), |(_, said)| said.clone())
        }
        (None, None) if field.from_question && standing.is_none() => {
            language.pick("取自问题", "from the question").into()
        }
        (None, None) => String::new(),
    };
    let candidates = standing.and_then(|standing| standing.run.candidates.get(name)).map_or(&[][..], Vec::as_slice);
    let panel = standing.and_then(|standing| standing.panel).filter(|_| field.kind == FieldType::Entity);
    if let Some(panel) = panel.filter(|panel| panel.entities.len() <= MOST_TO_CHOOSE_FROM) {
        choices = entities(panel, language).collect();
        choices.sort_by_key(|(code, _)| !candidates.contains(code));
    }
    let takes_several = matches!(field.kind, FieldType::List | FieldType::Metrics | FieldType::Columns);
    let own: Vec<&String> = candidates.iter().chain(choices.iter().map(|(value, _)| value)).collect();
    let list = list_of(field.kind).filter(|_| own.len() < 2).map_or(format!("for-{name}"), str::to_owned);
    html! {
        label {
            span { (label(catalog, route, name, language)) }
            @if field.kind.takes_files() {
                input type="file" name=(key) multiple[field.kind == FieldType::Files];
            } @else if !choices.is_empty() && !takes_several {
                (select(&key, &unless_given, &choices, None))
            } @else {
                input name=(key) placeholder=(unless_given) list=(list) autocomplete="off";
            }
        }
        @if !own.is_empty() { datalist id={ "for-" (name) } { @for value in own { option value=(value) {} } } }
    }
}

/// A given input can be taken back. One that the question fills, or leaves unsettled, can be set to nothing.
fn clearing(name: &str, Standing { run, job, .. }: &Standing, language: Language) -> Markup {
    let words = match job.origins.get(name) {
        Some(Origin::Request) => language.pick("不再指定", "Take it back"),
        Some(Origin::Question { .. } | Origin::Policy { .. }) => language.pick("设为空", "Set it to nothing"),
        _ if run.candidates.contains_key(name) => language.pick("设为空", "Set it to nothing"),
        _ => return html! {},
    };
    html! { label.tick { input type="checkbox" name="clear" value=(name); (words) } }
}

fn choices(catalog: &Catalog, route: &Route, name: &str, language: Language) -> Vec<Choice> {
    let field = catalog.input_on(route, name);
    let named = |id: &str, name: &lockgate_core::Text| (id.to_owned(), name.or(language, id).to_owned());
    match (name, catalog.family_of(route)) {
        (FAMILY_INPUT, Some(_)) => {
            catalog.model_families().map(|family| named(&family.model_family_id, &family.name)).collect()
        }
        (METHOD_INPUT, Some(family)) => family.methods.iter().map(|(id, method)| named(id, &method.name)).collect(),
        _ if field.kind == FieldType::Boolean => yes_and_no(language),
        _ => field.choices.iter().map(|choice| (choice.to_owned(), in_words(field, choice, language))).collect(),
    }
}

pub fn yes_and_no(language: Language) -> Vec<Choice> {
    let words = language.pick(["是", "否"], ["yes", "no"]);
    ["true", "false"].into_iter().zip(words).map(|(value, said)| (value.into(), said.into())).collect()
}

/// Ids are English. In Chinese, the first wording by which a question makes the choice stands for it.
fn in_words(field: &Field, choice: &str, language: Language) -> String {
    let mut phrases = field.phrases.get(choice).into_iter().flat_map(|phrases| phrases.iter());
    let chinese = phrases.find(|phrase| language == Language::Zh && !phrase.is_ascii());
    chinese
        .and_then(|phrase| phrase.split(['{', '}']).find(|part| !part.is_ascii()))
        .unwrap_or(choice)
        .replace('_', " ")
}

pub fn select(name: &str, unless_chosen: &str, choices: &[Choice], chosen: Option<&str>) -> Markup {
    html! {
        select name=(name) {
            option value="" { @if !unless_chosen.is_empty() { "(" (unless_chosen) ")" } }
            @for (value, said) in choices { option value=(value) selected[Some(&**value) == chosen] { (said) } }
        }
    }
}

/// The id of the list in [`lists_of`] that completes an input of this kind.
pub fn list_of(kind: FieldType) -> Option<&'static str> {
    match kind {
        FieldType::Entity | FieldType::Entities => Some("of-entities"),
        FieldType::Period | FieldType::Periods => Some("of-periods"),
        kind => kind.names_columns().then_some("of-metrics"),
    }
}

/// What the tables hold, for fields to be completed from.
pub fn lists_of(panel: &Panel, catalog: &Catalog, language: Language) -> Markup {
    let usable = panel.columns.iter().filter(|column| column.values().is_ok());
    html! {
        datalist id="of-entities" {
            @for (code, said) in entities(panel, language).take(MOST_TO_COMPLETE) { option value=(code) { (said) } }
        }
        datalist id="of-periods" { @for period in panel.periods.iter().rev() { option value=(period) {} } }
        datalist id="of-metrics" {
            @for column in usable.take(MOST_TO_COMPLETE) { option value=(column.label(catalog.vocabulary(), language)) {} }
        }
    }
}

/// Two of one name are told apart by their codes.
fn entities(panel: &Panel, language: Language) -> impl Iterator<Item = Choice> {
    let mut counts: IndexMap<&str, usize> = IndexMap::new();
    panel.entities.iter().for_each(|entity| *counts.entry(entity.label(language)).or_default() += 1);
    panel.entities.iter().map(move |entity| {
        let (code, name) = (&entity.code, entity.label(language));
        (code.clone(), if counts[name] > 1 { format!("{name} ({code})") } else { name.to_owned() })
    })
}

/// A token says who acts. Without one, the person does.
pub fn name(caller: &Caller, is_required: bool) -> Markup {
    html! {
        @if caller.holder.is_none() {
            label.name { (caller.language.pick("你的姓名", "Your name")) input name="by" autocomplete="name" required[is_required]; }
        }
    }
}
