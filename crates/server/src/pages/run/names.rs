//! What the page calls a run's artifacts and the parts of its wording. No two get the same name.

use std::collections::HashMap;

use lockgate_core::Result;
use lockgate_core::review::Waiting;
use lockgate_core::trace::Draft;
use lockgate_runner::TraceLine;

use super::View;

/// The step that drafted it.
fn step_of<'a>(draft: &Draft, view: &'a View) -> Option<&'a TraceLine> {
    view.trace.iter().find(|entry| entry.writes.values().any(|value| value.as_str() == Some(&draft.path)))
}

/// For each of the view's drafts.
pub fn of_drafts(view: &View) -> Vec<String> {
    let name = |draft: &Draft| {
        let id = &draft.artifact_id;
        let declared = view
            .catalog()
            .and_then(|catalog| catalog.artifact(id).ok())
            .map(|artifact| artifact.name.get(view.language));
        let of_step = || step_of(draft, view).map(|entry| &*entry.title).filter(|_| declared.is_none());
        let of_id = || id.strip_suffix("_path").unwrap_or(id).replace('_', " ");
        declared.filter(|name| !name.is_empty()).or_else(of_step).map_or_else(of_id, str::to_owned)
    };
    numbered(view.drafts.iter().map(name).collect())
}

/// The item of the round that a step waits in. A file goes by its name, and not by its place on the server.
pub fn item(waiting: &Waiting) -> Option<&str> {
    let item = waiting.item.as_deref()?;
    let path = std::path::Path::new(item);
    if path.is_absolute() { path.file_name()?.to_str().filter(|name| !name.ends_with('…')) } else { Some(item) }
}

/// What the page calls any step. The rounds of a review are told apart by what each asked.
pub fn of_step(path: &str, view: &View) -> String {
    let of_part = view.parts.iter().find(|(part, _)| *part.path == *path).map(|(_, name)| name.clone());
    let of_entry = |entry: &TraceLine| match entry.notes.first().filter(|_| &*entry.node == "human_review") {
        Some(asked) => lockgate_core::Value::from(&**asked).preview(80),
        None => entry.title.to_string(),
    };
    of_part.or_else(|| view.trace.iter().find(|entry| *entry.path == *path).map(of_entry)).unwrap_or(path.to_owned())
}

/// The steps whose words can be sent back, each with its name: the run's own first, and rounds in their order.
pub fn parts(view: &View) -> Result<Vec<(TraceLine, String)>> {
    let mut parts = view.snapshot.revisable()?;
    let piece = |piece: &str| (piece.parse::<usize>().ok(), piece.to_owned());
    parts.sort_by_cached_key(|part| {
        part.path.rsplit_once('/').map(|(block, _)| block.split(['[', ']']).map(piece).collect::<Vec<_>>())
    });
    let names = of_parts(&parts, view);
    Ok(parts.into_iter().zip(names).collect())
}

/// For each of `parts`: its step's title, after the item or the report that it was written for.
fn of_parts(parts: &[TraceLine], view: &View) -> Vec<String> {
    let block = |path: &str| path.rsplit_once('/').map_or("", |(block, _)| block).to_owned();
    let reports = view.drafts.iter().zip(of_drafts(view)).filter(|(draft, _)| super::report::page_of(draft).is_some());
    let reports: HashMap<String, String> =
        reports.map(|(draft, name)| (block(&block(&draft.files[0].name)), name)).collect();
    let of_round =
        |path: &str| view.run.waiting.iter().find(|waiting| block(&waiting.step) == block(path)).and_then(item);
    let of_report = |path: &str| reports.get(&block(path)).filter(|_| reports.len() > 1).map(String::as_str);
    let name = |part: &TraceLine| match of_round(&part.path).or(of_report(&part.path)) {
        Some(place) => format!("{place} · {}", part.title),
        None => part.title.to_string(),
    };
    numbered(parts.iter().map(name).collect())
}

fn numbered(names: Vec<String>) -> Vec<String> {
    let mut counts: HashMap<&str, (usize, usize)> = HashMap::new();
    names.iter().for_each(|name| counts.entry(name).or_default().0 += 1);
    let distinct = |name: &String| match counts.get_mut(&**name) {
        Some((2.., seen)) => {
            *seen += 1;
            format!("{name} ({seen})")
        }
        _ => name.clone(),
    };
    names.iter().map(distinct).collect()
}
