//! Checking a draft against its tables.

use axum::Extension;
use axum::extract::State;
use lockgate_core::data::Data;
use lockgate_core::spec::{FieldType, Workflow};
use lockgate_core::{Engine, Language};
use maud::{Markup, html};

use crate::Grant;
use crate::api::Shared;
use crate::desk::{Caller, Desk};
use crate::pages::layout::{self, Page};
use crate::pages::words::capitalised;
use crate::pages::{catalog, fields, table_fields};
use crate::refusal::Answer;
use crate::submission::fresh_key;

pub async fn page(State(desk): Shared, Extension(caller): Extension<Caller>) -> Answer<Page> {
    desk.does(move |desk| {
        let (in_service, language) = (desk.catalog.now(), caller.language);
let engine = &in_service.engine;
        let title = language.pick("核对文稿", "Check a draft");
        let body = html! {
            h1 { (title) }
            (catalog::fault(&in_service, language))
            @match (caller.require(Grant::Submit), checker(engine)) {
                (Err(refusal), _) => p.card { (refusal.message.get(language)) },
                (_, None) => p.card { (language.pick("这个目录里没有核对文稿的工作流。", "This catalogue has no workflow that checks a document.")) },
                (_, Some((workflow, input))) => (form(desk, &caller, engine, workflow, input)?),
            }
        };
        Ok(layout::page(title, "/check", &caller, body))
    })
    .await
}

/// The first workflow that checks a document, and its input for the file.
fn checker(engine: &Engine) -> Option<(&Workflow, &str)> {
    let catalog = engine.catalog();
    let mut checkers = catalog.workflows().filter(|workflow| engine.uses(&workflow.workflow_id, "check_document"));
    checkers.find_map(|workflow| {
        Some((
            workflow,
            workflow
                .required_inputs
                .iter()
                .find(|name| catalog.input(&workflow.workflow_id, name, None).kind == FieldType::File)?,
        ))
    })
}

fn form(desk: &Desk, caller: &Caller, engine: &Engine, workflow: &Workflow, input: &str) -> Answer<Markup> {
    let (catalog, language) = (engine.catalog(), caller.language);
    let field = |name: &str| catalog.input(&workflow.workflow_id, name, None);
    let is_a_subject = |name: &&str| matches!(field(name).kind, FieldType::Entity | FieldType::Period);
    let kept = desk.shelf(caller)?.list()?;
    Ok(html! {
        form.card id="ask" method="post" action="/runs" enctype="multipart/form-data" data-draft="check" data-preview="/ask/preview" data-limit=(desk.settings.upload_bytes) {
            input type="hidden" name="key" value=(fresh_key());
            input type="hidden" name="workflow_id" value=(&*workflow.workflow_id);
            p { (language.pick("文中的每个数字都会与表核对，并按结果标上颜色。Word 文件会带着批注还给你。", "Each figure of the draft is held against the tables, and coloured by what is found. A Word file comes back with a comment on each mistake.")) }
            div.fields {
                (drop_zone(language.pick("文稿", "The draft"), "Word (.docx), PDF, Markdown, TXT", &format!("input.{input}"), false, language))
                div {
                    (super::kept_sets(&kept, kept.first(), language))
                    fieldset id="uploads" {
                        (drop_zone(language.pick("写稿所依据的表", "The tables that it rests on"), table_fields::FORMATS, "data", true, language))
                    }
                }
            }
            details id="more-inputs" {
                summary { (language.pick("文稿没有写明地方或时期时", "If the draft does not say its place or period")) }
                div.fields {
                    @for name in workflow.optional_inputs.iter().filter(is_a_subject) {
                        label { (capitalised(field(name).label.or(language, name))) input name={ "input." (name) } list=[fields::list_of(field(name).kind)] autocomplete="off"; }
                    }
                }
            }
            div id="preview" aria-live="polite" {}
            (table_fields::reading(&Data::default(), language))
            (fields::name(caller, false))
            button.main { (language.pick("核对", "Check")) }
        }
    })
}

/// A browser lets files be dropped on the field itself, which the styles make large.
fn drop_zone(label: &str, formats: &str, name: &str, takes_several: bool, language: Language) -> Markup {
    html! {
        label.drop {
            strong { (label) }
            span.quiet { (language.pick("拖到这里，或点击选择：", "Drop it here, or choose: ")) (formats) }
            input type="file" name=(name) multiple[takes_several] required;
        }
    }
}
