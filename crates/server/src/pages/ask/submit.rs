//! Starting a run from a page.

use axum::Extension;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use lockgate_core::{Engine, Language, Request, text};
use lockgate_runner::{overruled, tables_read};
use maud::html;

use crate::Grant;
use crate::api::Shared;
use crate::desk::{Caller, Desk};
use crate::pages::{fields, refused};
use crate::refusal::Answer;
use crate::submission::Submission;

/// The answers to whether inputs are to win over the question.
const BY_QUESTION: &str = "question";
const BY_INPUTS: &str = "inputs";

pub async fn submit(State(desk): Shared, Extension(caller): Extension<Caller>, sent: Submission) -> Answer {
    caller.require(Grant::Submit)?;
    desk.does(move |desk| start(desk, &caller, sent)).await
}

fn start(desk: &Desk, caller: &Caller, mut sent: Submission) -> Answer {
    let engine = desk.catalog.now().engine;
    // With no words to go by, the page's language is the best guess.
    sent.language = sent.language.or(Language::of(&sent.question)).or(Some(caller.language));
    if sent.tables.is_some() && !reads_tables(&engine, &sent) {
        sent.tables = None;
    }
    let (key, sure) = (sent.key.take(), sent.sure.take());
    let to_keep = sent.keep_as.take().map(|name| (name, sent.data()));
    let may_conflict = !sent.typed.is_empty();
    let mut request = desk.request_of(caller, sent)?;
    // A request that cannot be read is refused below.
    let conflicts = if may_conflict { overruled(&engine, request.clone()).unwrap_or_default() } else { Vec::new() };
    if sure.as_deref() == Some(BY_QUESTION) {
        request = conflicts.iter().fold(request, |request, one| request.without_input(&one.input));
    } else if sure.as_deref() == Some(BY_INPUTS) {
        request = conflicts.iter().flat_map(|one| &one.rival).fold(request, |request, rival| request.input(rival, ()));
    } else if !conflicts.is_empty() {
        let words = conflicts.iter().map(|one| (&*one.input, &*one.words));
        return which_counts(&engine, request, words, caller);
    }
    // Checked before the run starts, and kept after it: tables that cannot be read are then corrected, not kept twice.
    if let Some((name, data)) = &to_keep {
        desk.shelf(caller)?.has_room_for(name, data)?;
    }
    // Somebody who goes back and changes the question wants a new run.
    let key = key.map(|key| format!("{key} {}", request.fingerprint()));
    let (run, _) = desk.submit(caller, request, key.as_deref())?;
    if let Some((name, data)) = to_keep {
        desk.shelf(caller)?.create(&name, data)?;
    }
    Ok(Redirect::to(&format!("/runs/{}", run.run_id)).into_response())
}

/// Kept tables stay chosen from one question to the next, also for one that needs none.
fn reads_tables(engine: &Engine, sent: &Submission) -> bool {
    let routed = || engine.catalog().prepare(Request::new(&sent.question)).ok().map(|job| job.route.workflow_id);
    sent.workflow_id
        .clone()
        .or_else(routed)
        .map(|id| tables_read(engine, &id))
        .is_none_or(|reads| reads.panel || reads.named.len() == 1)
}

fn which_counts<'a>(
    engine: &Engine,
    request: Request,
    conflicts: impl Iterator<Item = (&'a str, &'a str)>,
    caller: &Caller,
) -> Answer<Response> {
    let (catalog, language) = (engine.catalog(), caller.language);
    let job = catalog.prepare(request)?;
    let question = html! {
        @for (name, words) in conflicts {
            @let (label, given) = (fields::label(catalog, &job.route, name, language), fields::shown(catalog, &job, name, None, language));
            p { (text!("问题里写的是“{words}”，而“{label}”一栏填的是“{given}”。", "The question says “{words}”, and the field “{label}” says “{given}”.").get(language)) }
        }
        button.main name="sure" value=(BY_QUESTION) { (language.pick("以问题为准", "Go by the question")) }
        " "
        button name="sure" value=(BY_INPUTS) { (language.pick("以所填的为准", "Go by the fields")) }
    };
    // No page can send the files again, so without a script the form itself must be changed.
    let around = |question| html! { (question) p.quiet { (language.pick("请返回上一页，使两者一致。", "Go back, and make them agree.")) } };
    Ok(refused::asking(question, around, caller))
}
