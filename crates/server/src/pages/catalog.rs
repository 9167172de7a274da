//! The catalogue that is in service, and what is wrong with the one on disk.

use axum::Extension;
use axum::extract::{Path, State};
use lockgate_core::catalog::Registry;
use lockgate_core::diagnostic::Diagnostic;
use lockgate_core::gate::Shape;
use lockgate_core::spec::{ModelFamily, ReviewPolicy, Role};
use lockgate_core::{Catalog, Error, Language};
use maud::{Markup, html};

use super::graph::Graph;
use super::layout::{self, Page, encoded};
use crate::api::Shared;
use crate::desk::Caller;
use crate::live_catalog::InService;
use crate::refusal::{Answer, Refusal};

pub async fn page(State(desk): Shared, Extension(caller): Extension<Caller>) -> Answer<Page> {
    desk.does(move |desk| {
        let in_service = desk.catalog.now();
        let language = caller.language;
        let catalog = in_service.engine.catalog();
        let title = language.pick("目录", "Catalogue");
        let body = html! {
            h1 { (title) }
            (diagnostics(&in_service, language))
            h2 { (language.pick("工作流", "Workflows")) }
            div.tiles {
                @for workflow in catalog.workflows() {
                    @let id = &*workflow.workflow_id;
                    div.card {
                        a href={ "/catalog/workflows/" (encoded(id)) } { strong { (workflow.name.or(language, id)) } }
                        div { code { (id) } }
                        p.quiet { (workflow.description.get(language)) }
                    }
                }
            }
            @if catalog.roles().next().is_some() {
                h2 { (language.pick("角色", "Roles")) }
                div.card { @for one in catalog.roles() { (role(one, language)) } }
            }
            @if catalog.model_families().next().is_some() {
                h2 { (language.pick("模型的输入契约", "What each model needs")) }
                div.card { @for family in catalog.model_families() { (contracts(family, catalog, language)) } }
            }
        };
        Ok(layout::page(title, "/catalog", &caller, body))
    })
    .await
}

/// Nothing, unless the catalogue on disk has mistakes.
pub fn fault(in_service: &InService, language: Language) -> Markup {
    html! { @if in_service.fault.is_some() { (diagnostics(in_service, language)) } }
}

fn diagnostics(InService { engine, fault }: &InService, language: Language) -> Markup {
    let one = |found: &Diagnostic| {
        html! {
            div.diagnostic.error[found.is_error()] {
                code { (found.file) ":" (found.line) ":" (found.column) " " (found.code) }
                div { strong { (found.message.get(language)) } }
                pre { (found.source_line) }
                div { (found.help.get(language)) }
            }
        }
    };
    html! {
        section.card id="diagnostics" {
            @if let Some(fault) = fault {
                p.refusal role="alert" { (language.pick("磁盘上的目录有错误，仍在使用上一个正确的版本。", "The catalogue on disk has mistakes. The last good one is still in service.")) }
                @match fault {
                    Error::Catalog(found) => @for found in found { (one(found)) },
                    other => p { (other) },
                }
            } @else if engine.warnings().is_empty() {
                "✓ " (language.pick("没有错误，也没有警告。", "No mistakes and no warnings."))
            } @else {
                @for found in engine.warnings() { (one(found)) }
            }
        }
    }
}

/// Rows with nothing in them are left out.
fn facts(rows: Vec<(&str, String)>) -> Markup {
    html! { dl { @for (name, value) in rows.iter().filter(|(_, value)| !value.is_empty()) { dt { (name) } dd { (value) } } } }
}

fn role(role: &Role, language: Language) -> Markup {
    let [strategy, tools, outputs] = language.pick(["策略", "工具", "输出"], ["Strategy", "Tools", "Outputs"]);
    html! {
        details id={ "role-" (role.role_id) } {
            summary { (role.name.get(language)) " " code { (role.role_id) } }
            p { (role.description.get(language)) }
            (facts(vec![
                (strategy, lockgate_core::Value::of(role.strategy).preview(40)),
                (tools, language.list(role.default_tools.iter())),
                (outputs, language.list(role.outputs.iter())),
            ]))
            pre { (role.prompt.trim()) }
        }
    }
}

fn contracts(family: &ModelFamily, catalog: &Catalog, language: Language) -> Markup {
    let counts = |shape: &Shape| {
        language.list(shape.iter().map(|(dimension, &count)| catalog.vocabulary().counted(count, dimension, language)))
    };
    let methods = family.methods.iter().map(|(id, method)| (Some(&**id), method.name.get(language)));
    let rows = methods.chain(family.methods.is_empty().then_some((None, ""))).filter_map(|(id, name)| {
        let contract = catalog.contract(&family.model_family_id, id).ok()?;
        let rest =
            [language.list(&contract.required_fields), counts(&contract.minimum_shape), counts(&contract.warn_below)];
        Some([html! { (name) " " code { (id.unwrap_or("–")) } }].into_iter().chain(rest.map(|text| html! { (text) })))
    });
    let headings = language.pick(
        ["方法", "必需的输入", "至少需要", "低于此数则警告"],
        ["Method", "Required inputs", "At least", "Warns below"],
    );
    html! {
        details id={ "family-" (family.model_family_id) } {
            summary { (family.name.get(language)) " " code { (family.model_family_id) } }
            p { (family.description.get(language)) }
            (layout::table(headings, rows))
        }
    }
}

pub async fn workflow(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Answer<Page> {
    desk.does(move |desk| {
        let in_service = desk.catalog.now();
        let language = caller.language;
        let (engine, catalog) = (&in_service.engine, in_service.engine.catalog());
        let workflow = catalog.workflow(&id).map_err(|_| Refusal::absent(&id))?;
        let review = match workflow.human_review_policy {
            ReviewPolicy::WhenFlagged => language.pick("有问题时复核", "when an issue is raised"),
            _ => language.pick("每次都要复核", "for every run"),
        };
        let own = if workflow.forbid_self_approval.unwrap_or(caller.holder.is_some()) { language.pick("；不得批准自己的运行", "; nobody may approve their own") } else { "" };
        let names = language.pick(
            ["文件", "触发词", "必需的输入", "可选的输入", "角色", "工具", "输出", "复核"],
            ["File", "Trigger phrases", "Required inputs", "Optional inputs", "Roles", "Tools", "Outputs", "Review"],
        );
        let lists = [&workflow.trigger_phrases, &workflow.required_inputs, &workflow.optional_inputs, &workflow.roles, &workflow.tools, &workflow.outputs];
        let file = catalog.file_of(Registry::Workflow, &id).unwrap_or_default().to_owned();
        let values = [file].into_iter().chain(lists.map(|names| language.list(names.iter()))).chain([format!("{review}{own}")]);
        let title = workflow.name.or(language, &id);
        let body = html! {
            h1 { (title) }
            (fault(&in_service, language))
            div.columns.even {
                section.card {
                    p { (workflow.description.get(language)) }
                    (facts(names.into_iter().zip(values).collect()))
                    @if engine.check_runnable(&id).is_ok() { a href={ "/?workflow=" (encoded(&id)) } { (language.pick("用它提问", "Ask with this workflow")) } }
                }
                section.card { (Graph::of_workflow(language).draw(&engine.outline(&id, language)?, &|_| String::new())) }
            }
        };
        Ok(layout::page(title, &format!("/catalog/workflows/{}", encoded(&id)), &caller, body))
    })
    .await
}
