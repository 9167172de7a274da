//! The list of runs, with those that wait for a person first.

use axum::Extension;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use lockgate_core::{Catalog, Language, Status};
use lockgate_runner::ListedRun;
use maud::{Markup, html};
use serde::Deserialize;

use super::layout::{self, Page, encoded};
use super::words::{self, STATUSES};
use crate::Grant;
use crate::api::{Shared, query};
use crate::desk::{Caller, Desk, Found, Search};
use crate::refusal::Answer;

const ON_A_PAGE: usize = 25;

/// A link may bring other parameters, as mail programs add them. Those mean nothing here.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    status: String,
    workflow: String,
    q: String,
    /// Only what waits for the caller.
    mine: bool,
    offset: usize,
}

pub async fn page(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    wanted: Result<Query<Wanted>, QueryRejection>,
) -> Answer<Page> {
    let Wanted { status, workflow, q, mine, offset } = query(wanted)?;
    let search = Search { status, workflow, q, offset, limit: Some(ON_A_PAGE), ..Search::default() };
    desk.does(move |desk| {
        let engine = desk.catalog.now().engine;
        let found = if mine { waiting_for(desk, &caller, &search)? } else { desk.search(&caller, &search, true)? };
        let (catalog, language) = (engine.catalog(), caller.language);
        let title = language.pick("收件箱", "Inbox");
        let [status, workflow, q] = [&search.status, &search.workflow, &search.q].map(|given| encoded(given));
        let address = |offset: usize| format!("/runs?status={status}&workflow={workflow}&q={q}&mine={mine}&offset={offset}");
        let is_filtered = !(status.is_empty() && workflow.is_empty() && q.is_empty());
        let none = match () {
            () if is_filtered || found.total > 0 => html! { (language.pick("没有符合条件的运行。", "No run fits.")) },
            () if mine => html! { (language.pick("没有在等你处理的运行。", "Nothing is waiting for you.")) },
            () => html! { (language.pick("还没有运行记录。", "No runs yet. ")) a href="/" { (language.pick("去提问", "Ask a question")) } },
        };
        let body = html! {
            h1 { (title) }
            nav.tabs {
                a href="/runs" aria-current=[(!mine).then_some("page")] { (language.pick("全部", "All runs")) }
                a href="/runs?mine=true" aria-current=[mine.then_some("page")] { (language.pick("等我处理", "Waiting for me")) }
            }
            (filters(&search, mine, catalog, language))
            ol.card.runs {
                @for run in &found.runs { (line(run, desk.runs.asker(&run.summary.run_id)?, catalog, language)) }
                @if found.runs.is_empty() { p { (none) } }
            }
            (layout::pager(offset, ON_A_PAGE, (found.total, !mine), address, language))
        };
        Ok(layout::page(title, &address(offset), &caller, body))
    })
    .await
}

/// What the caller could approve, and their own runs that lack data. Each log must be read to tell, so `total` counts
/// only as far as the first run of the next page.
fn waiting_for(desk: &Desk, caller: &Caller, search: &Search) -> Answer<Found> {
    let mut filter = search.filter(caller)?;
    let waiting = [Status::NeedsHumanReview, Status::NeedsData].into_iter();
    filter.statuses = waiting.filter(|status| filter.statuses.is_empty() || filter.statuses.contains(status)).collect();
    (filter.offset, filter.limit) = (0, None);
    let candidates = if filter.statuses.is_empty() { Vec::new() } else { desk.runs.list(&filter)? };
    let mut runs = Vec::new();
    for run in candidates {
        let id = &run.summary.run_id;
        let is_mine = match (&caller.holder, run.summary.status) {
            (None, _) => true,
            (Some(me), Status::NeedsData) => {
                caller.may(Grant::Submit) && desk.runs.asker(id)?.as_ref() == Some(&me.name)
            }
            (Some(me), _) => caller.may(Grant::Review) && desk.runs.waits_for(id, &me.name, &me.groups)?,
        };
        runs.extend(is_mine.then_some(run));
        if runs.len() > search.offset.saturating_add(ON_A_PAGE) {
            break;
        }
    }
    Ok(Found { total: runs.len(), runs: runs.into_iter().skip(search.offset).take(ON_A_PAGE).collect() })
}

fn filters(search: &Search, mine: bool, catalog: &Catalog, language: Language) -> Markup {
    html! {
        form.filters {
            input type="hidden" name="mine" value=(mine);
            label { (language.pick("问题、提问人或编号", "Question, asker or id")) input type="search" name="q" value=(search.q); }
            label { (language.pick("状态", "Status")) select name="status" {
                option value="" { (language.pick("全部", "All")) }
                @for (one, [zh, en]) in STATUSES { option value=(one) selected[one.to_string() == search.status] { (language.pick(zh, en)) } }
            } }
            label { (language.pick("工作流", "Workflow")) select name="workflow" {
                option value="" { (language.pick("全部", "All")) }
                @for one in catalog.workflows() {
                    @let id = &*one.workflow_id;
                    option value=(id) selected[id == search.workflow] { (one.name.or(language, id)) }
                }
            } }
            button { (language.pick("筛选", "Filter")) }
        }
    }
}

pub fn line(
    ListedRun { summary: run, interrupted, .. }: &ListedRun,
    asker: Option<String>,
    catalog: &Catalog,
    language: Language,
) -> Markup {
    let name =
        catalog.workflow(&run.workflow_id).map_or(&*run.workflow_id, |one| one.name.or(language, &run.workflow_id));
    html! {
        li {
            (words::status(run.status, *interrupted, language))
            a href={ "/runs/" (encoded(&run.run_id)) } { @if run.question.trim().is_empty() { (name) } @else { (run.question) } }
            span.quiet { @if let Some(asker) = asker { (asker) " · " } (name) " · " (words::time(run.started_at)) " · " code { (run.run_id) } }
        }
    }
}
