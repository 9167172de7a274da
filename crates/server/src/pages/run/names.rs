//! What the page calls a run's artifacts and the parts of its wording. No two get the same name.

use std::collections::HashMap;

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

/// For each of `parts`: its step's title, after the name of the report that was written beside that step.
pub fn of_parts(parts: &[TraceLine], view: &View) -> Vec<String> {
    let block = |path: &str| path.rsplit_once('/').map_or("", |(block, _)| block).to_owned();
    let reports = view.drafts.iter().zip(of_drafts(view)).filter(|(draft, _)| super::report::page_of(draft).is_some());
    let reports: HashMap<String, String> =
        reports.map(|(draft, name)| (block(&block(&draft.files[0].name)), name)).collect();
    let name = |part: &TraceLine| match reports.get(&block(&part.path)).filter(|_| reports.len() > 1) {
        Some(report) => format!("{report} · {}", part.title),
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
