//! The tables that somebody keeps: making a set, adding to it, and seeing how it is read.

use axum::Extension;
use axum::extract::{Path, State};
use axum::response::Redirect;
use lockgate_core::Language;
use lockgate_core::data::Data;
use maud::{Markup, html};

use super::layout::{self, Page};
use super::{preview, table_fields, words};
use crate::api::Shared;
use crate::desk::{Caller, Desk, said};
use crate::download::{attachment, file_name};
use crate::refusal::{Answer, Refusal};
use crate::shelf::Kept;
use crate::submission::{Changes, Submission};

/// Its files, and when it last changed.
pub fn about(kept: &Kept, language: Language) -> Markup {
    html! { span.quiet { (language.list(kept.data.files.iter().map(|file| &file.name))) " · " (words::time(kept.changed_at)) } }
}

fn name_field(name: &str, language: Language) -> Markup {
    html! { label.name { (language.pick("名称", "Name")) input name="keep_as" value=(name) required autocomplete="off"; } }
}

pub async fn list(State(desk): Shared, Extension(caller): Extension<Caller>) -> Answer<Page> {
    desk.does(move |desk| {
        let (all, language) = (desk.shelf(&caller)?.list()?, caller.language);
        let title = language.pick("表格", "Tables");
        let body = html! {
            h1 { (title) }
            @if !all.is_empty() {
                ol.card.runs.plain {
                    @for kept in &all { li { a href={ "/tables/" (kept.id) } { (kept.name) } (about(kept, language)) } }
                }
            }
            form.card id="ask" method="post" action="/tables" enctype="multipart/form-data" data-draft="new" data-preview="/ask/preview" data-limit=(desk.settings.upload_bytes) {
                h2 { (language.pick("保存一组新的表格", "Keep a new set of tables")) }
                p.quiet { (language.pick("上传一次，以后随时提问；下个月的月报可以再加进来。", "Upload them once, ask of them at any time, and add next month's bulletin when it comes.")) }
                (name_field("", language))
                (table_fields::upload(language.pick("文件", "Files")))
                div id="preview" aria-live="polite" {}
                (table_fields::reading(&Data::default(), language))
                button.main { (language.pick("保存", "Keep them")) }
            }
        };
        Ok(layout::page(title, "/tables", &caller, body))
    })
    .await
}

pub async fn page(State(desk): Shared, Extension(caller): Extension<Caller>, Path(id): Path<String>) -> Answer<Page> {
    desk.does(move |desk| {
        let (shelf, language) = (desk.shelf(&caller)?, caller.language);
        let Kept { id, name, .. } = shelf.find(&id)?;
        let address = format!("/tables/{id}");
        let body = html! {
            h1 { (name) }
            @match shelf.open(&id) {
                Ok(kept) => (changes(desk, &kept, language)),
                Err(refusal) => (super::refused::alert(refusal.message.get(language), language)),
            }
            details.card {
                summary { (language.pick("删除这组表格", "Delete this set")) }
                form method="post" action={ (address) "/delete" } {
                    p { (language.pick("用过它的运行各有自己的副本，不受影响。", "Runs that have read it keep their own copies.")) }
                    button.grave { (language.pick("删除，不可恢复", "Delete it for good")) }
                }
            }
        };
        Ok(layout::page(&name, &address, &caller, body))
    })
    .await
}

fn changes(desk: &Desk, Kept { id, name, data, changed_at, .. }: &Kept, language: Language) -> Markup {
    let address = format!("/tables/{id}");
    html! {
        p { a href={ "/?tables=" (id) } { (language.pick("就这些表格提问", "Ask of these tables")) } }
        form.card method="post" action=(address) enctype="multipart/form-data" data-draft="kept" data-preview={ (address) "/preview" } data-limit=(desk.settings.upload_bytes) {
            input type="hidden" name="shown" value=(changed_at);
            (name_field(name, language))
            (table_fields::present(&data.files, &address, language))
            (table_fields::upload(language.pick("添加文件，如下个月的月报", "Add files, such as next month's bulletin")))
            (preview::by_default(&desk.catalog.now().engine, data, language).read)
            (table_fields::reading(data, language))
            button.main { (language.pick("保存", "Save")) }
        }
    }
}

fn to_ask(kept: Kept) -> Redirect {
    Redirect::to(&format!("/?tables={}", kept.id))
}

/// From uploads, or from the tables of the run that the form `follows`.
pub async fn create(State(desk): Shared, Extension(caller): Extension<Caller>, sent: Submission) -> Answer<Redirect> {
    desk.does(move |desk| {
        let shelf = desk.shelf(&caller)?;
        let mut data = match said(sent.follows.clone()) {
            Some(run_id) => desk.snapshot(&caller, &run_id)?.data_after(Default::default())?,
            None => sent.data(),
        };
        data.files.retain(|file| file.table.is_none());
        // Each run finds out anew whether a file is the sample.
        data.files.iter_mut().for_each(|file| file.sample = false);
        shelf.create(sent.keep_as.as_deref().unwrap_or_default(), data).map(to_ask)
    })
    .await
}

pub async fn change(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    mut changes: Changes,
) -> Answer<Redirect> {
    let edit = move |kept: &mut Kept| {
        changes.check_is_of(kept.changed_at)?;
        kept.name = changes.0.keep_as.take().unwrap_or(kept.name.clone());
        changes.into_tables(&kept.data).map(|data| kept.data = data)
    };
    desk.does(move |desk| desk.shelf(&caller)?.change(&id, edit).map(to_ask)).await
}

pub async fn delete(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
) -> Answer<Redirect> {
    desk.does(move |desk| desk.shelf(&caller)?.delete(&id).map(|()| Redirect::to("/tables"))).await
}

pub async fn download(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path((id, hash)): Path<(String, String)>,
) -> Answer {
    desk.does(move |desk| {
        let files = desk.shelf(&caller)?.open(&id)?.data.files;
        let file = files.iter().find(|file| file.content.hash() == hash).ok_or_else(|| Refusal::absent(&hash))?;
        Ok(attachment(file_name(&file.name), file.content.bytes().map_or(&[], |bytes| bytes)))
    })
    .await
}
