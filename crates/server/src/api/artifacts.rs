//! A run's files. A name is only ever looked up among those that its log holds.

use axum::Extension;
use axum::extract::{Path, State};
use lockgate_core::Status;

use super::Shared;
use crate::desk::Caller;
use crate::download::{attachment, ending, file_name, inline};
use crate::refusal::{Answer, Refusal};

pub async fn fetch(
    State(desk): Shared,
    Extension(caller): Extension<Caller>,
    Path((id, name)): Path<(String, String)>,
) -> Answer {
    desk.does(move |desk| {
        let snapshot = desk.snapshot(&caller, &id)?;
        let bytes = snapshot.artifact(&name)?.ok_or_else(|| Refusal::absent(&name))?;
        let is_artifact = snapshot.run.artifacts.contains(&name);
        // Once saved, a file has no `draft/` folder to say so.
        let mark = if is_artifact && snapshot.run.status != Status::Succeeded { "draft-" } else { "" };
        let send = if is_artifact && ending(&name) == "html" { inline } else { attachment };
        Ok(send(&format!("{mark}{}", file_name(&name)), &bytes))
    })
    .await
}
