//! A run's files, under names in the reader's language, and the files that it was given.

use std::io::{Cursor, Write};

use axum::Extension;
use axum::extract::{Path, State};
use lockgate_core::data::DataFile;
use lockgate_core::job::Job;
use lockgate_core::spec::FieldType;
use lockgate_core::trace::Draft;
use lockgate_core::{Language, Status};
use maud::{Markup, html};

use super::{View, names, report};
use crate::Grant;
use crate::api::Shared;
use crate::desk::Caller;
use crate::download::{attachment, ending, file_name};
use crate::pages::fields;
use crate::pages::layout::encoded;
use crate::refusal::{Answer, Refusal};

/// In the order that they are offered. A picture comes with its report.
const FORMATS: [(&str, [&str; 2]); 6] = [
    ("docx", ["Word", "Word"]),
    ("xlsx", ["Excel", "Excel"]),
    ("html", ["网页", "Web page"]),
    ("md", ["Markdown", "Markdown"]),
    ("csv", ["CSV", "CSV"]),
    ("json", ["JSON", "JSON"]),
];

pub(super) fn card(view: &View, caller: &Caller) -> Markup {
    if view.run.is_under_way() {
        return html! {};
    }
    let (address, language) = (view.address(), view.language);
    let mut all: Vec<(&Draft, String)> = view.drafts.iter().zip(names::of_drafts(view)).collect();
    all.sort_by_key(|(draft, _)| report::page_of(draft).is_none());
    // A sub-workflow's files lie deeper than a step's own folder.
    let depth = |draft: &Draft| draft.files.first().map_or(0, |file| file.name.matches('/').count());
    let least = all.iter().map(|(draft, _)| depth(draft)).min();
    let (own, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|(draft, _)| Some(depth(draft)) == least);
    let lines = |drafts: &[(&Draft, String)]| html! { @for (draft, name) in drafts { (line(draft, name, &address, language)) } };
    html! {
        section.card id="downloads" {
            h2 { (language.pick("下载", "Downloads")) }
            (lines(&own))
            @if !others.is_empty() { details id="other-files" { summary { (language.pick("所依据的各项分析", "The analyses that it rests on")) } (lines(&others)) } }
            @if uploads(&view.job).next().is_some() {
                p.files id="given-files" {
                    strong { (language.pick("所用的文件", "What it was given")) }
                    @for file in uploads(&view.job) { a href={ (address) "/uploads/" (file.content.hash()) } download { (file.name) } }
                }
            }
            @if caller.may(Grant::Submit) && view.job.data.files_of(None).any(|file| !file.sample) { (keeping(view)) }
            p.files.quiet {
                a href={ (address) "/page.html?lang=" (language.pick("zh", "en")) } download { (language.pick("本页（单个文件）", "This page, as one file")) }
                a href={ "/api" (address) "/trace" } download={ (view.run.run_id) "-trace.json" } { (language.pick("轨迹（JSON）", "The trace, as JSON")) }
            }
        }
    }
}

fn line(draft: &Draft, name: &str, address: &str, language: Language) -> Markup {
    html! {
        p.files {
            strong { (name) }
            @for (format, [zh, en]) in FORMATS {
                @for file in draft.files.iter().filter(|file| ending(&file.name) == format) {
                    a href={ (address) "/files/" (encoded(&file.name)) "?lang=" (language.pick("zh", "en")) } download {
                        (language.pick(zh, en)) (sheet_of(draft, &file.name))
                    }
                }
            }
        }
    }
}

/// What tells a file from the others of its format, as with one CSV for each sheet of a workbook.
fn sheet_of<'a>(draft: &Draft, name: &'a str) -> &'a str {
    let stem = |name: &'a str| name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let first = draft.files[0].name.rsplit_once('.').map_or("", |(stem, _)| stem);
    stem(name).strip_prefix(first).unwrap_or_default()
}

fn keeping(view: &View) -> Markup {
    let language = view.language;
    html! {
        details id="keeping" {
            summary { (language.pick("保存这些表格，供以后提问", "Keep these tables for later questions")) }
            form.line method="post" action="/tables" enctype="multipart/form-data" {
                input type="hidden" name="follows" value=(view.run.run_id);
                label { (language.pick("叫作", "Call them")) input name="keep_as" required autocomplete="off"; }
                button { (language.pick("保存", "Keep them")) }
            }
        }
    }
}

fn uploads(job: &Job) -> impl Iterator<Item = &DataFile> {
    job.data.files.iter().chain(job.files.values())
}

pub async fn upload(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path((id, hash)): Path<(String, String)>,
) -> Answer {
    desk.does(move |desk| {
        let snapshot = desk.snapshot(&caller, &id)?;
        let job = snapshot.job();
        let file = uploads(&job).find(|file| file.content.hash() == hash).ok_or_else(|| Refusal::absent(&hash))?;
        Ok(attachment(file_name(&file.name), snapshot.with_bytes(file)?.content.bytes().map_or(&[], |bytes| bytes)))
    })
    .await
}

pub async fn artifact(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path((id, name)): Path<(String, String)>,
) -> Answer {
    desk.does(move |desk| {
        let (snapshot, language) = (desk.snapshot(&caller, &id)?, caller.language);
        let view = View { loaded: snapshot.loaded().ok().flatten(), ..View::of(&snapshot, language)? };
        let mut all = view.drafts.iter().zip(names::of_drafts(&view));
        let (draft, title) = all
            .rfind(|(draft, _)| draft.files.iter().any(|file| file.name == name))
            .ok_or_else(|| Refusal::absent(&name))?;
        let stem =
            format!("{}{}{title}{}", mark(snapshot.run.status, language), subject(&view), sheet_of(draft, &name))
                .replace(['/', '\\'], "-");
        let saved_as = format!("{stem}.{}", ending(&name));
        let bytes = |name: &str| Ok::<_, Refusal>(snapshot.artifact(name)?.unwrap_or_default().to_vec());
        let pictures: Vec<&str> = report::pictures_of(draft).collect();
        Ok(match ending(&name) {
            "html" => attachment(&saved_as, report::stamped(&name, &view)?.as_bytes()),
            // Markdown only links to its charts.
            "md" if !pictures.is_empty() => {
                let pictures = pictures.into_iter().map(|name| Ok((file_name(name).to_owned(), bytes(name)?)));
                let files = [Ok((saved_as, bytes(&name)?))].into_iter().chain(pictures).collect::<Answer<_>>()?;
                attachment(&format!("{stem}.zip"), &zipped(files).map_err(|_| Refusal::crashed())?)
            }
            _ => attachment(&saved_as, &bytes(&name)?),
        })
    })
    .await
}

/// The place and period that the run was asked about, so that the reports of two counties have two names.
fn subject(view: &View) -> String {
    let (Some(catalog), job) = (view.catalog(), &view.job) else { return String::new() };
    let of_kind = |kind: FieldType| {
        let given = job.inputs.iter().filter(|(_, value)| !value.is_none()).map(|(name, _)| name);
        given.filter(move |name| catalog.input_on(&job.route, name).kind == kind)
    };
    let names = of_kind(FieldType::Entity).chain(of_kind(FieldType::Parent)).chain(of_kind(FieldType::Period));
    names.map(|name| fields::shown(catalog, job, name, view.panel(), view.language) + "-").collect()
}

/// Once saved, a file has only its name to say that it was not released.
fn mark(status: Status, language: Language) -> &'static str {
    match status {
        Status::Succeeded => "",
        Status::Rejected => language.pick("已驳回-", "rejected-"),
        _ => language.pick("草稿-", "draft-"),
    }
}

fn zipped(files: Vec<(String, Vec<u8>)>) -> zip::result::ZipResult<Vec<u8>> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default())?;
        archive.write_all(&bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
