//! A run's files: the one to open, or with `-v` all of them.

use std::path::Path;

use lockgate_core::{Language, Status, text};
use lockgate_runner::Run;

use super::section;

pub fn all(run: &Run, language: Language) {
    let with_reports = text!(
        "文件（每份报告旁还有 .html、.docx，有附表的还有 .xlsx）",
        "Files (each report has .html and .docx beside it, and any annex as .xlsx)"
    );
    section(if has_report(run) { with_reports } else { text!("文件", "Files") }, run.files.clone(), language);
}

/// Of a report, that is its Word file.
pub fn main(run: &Run, language: Language) {
    let Some(file) = chosen(run) else { return };
    let shown = in_format(run, file, "docx").unwrap_or_else(|| file.clone());
    let has = |ending: &&str| in_format(run, file, ending).is_some_and(|other| other != shown);
    let others = language.list(["html", "md", "xlsx"].into_iter().filter(has).map(|ending| format!(".{ending}")));
    let title = match others.is_empty() {
        true => text!("文件", "File"),
        false => text!("文件（旁边还有 {others}）", "File (beside it: {others})"),
    };
    section(title, vec![shown], language);
}

/// Whether `main` leaves out a file that is for people.
pub fn hides_some(run: &Run) -> bool {
    let main = chosen(run);
    run.files.iter().any(|file| Some(file) != main && !file.ends_with(".json"))
}

pub fn has_report(run: &Run) -> bool {
    run.files.iter().any(|file| is_document(run, file))
}

/// A document comes before data, and an output before the files of steps and sub-workflows.
fn chosen(run: &Run) -> Option<&String> {
    let outputs = run.outputs.values().filter_map(|value| run.files.iter().find(|file| value.as_str() == Some(file)));
    // Of several parts that a stopped run wrote on its way, none stands for the whole.
    let is_cut_short = matches!(run.status, Status::NeedsData | Status::Failed | Status::Cancelled);
    let latest = run.files.iter().rev().filter(|_| run.files.len() == 1 || !is_cut_short);
    let is_for_reading = |file: &&String| is_document(run, file);
    (outputs.clone().find(is_for_reading).or_else(|| outputs.clone().next()))
        .or_else(|| latest.clone().find(is_for_reading))
        .or_else(|| latest.clone().next())
}

fn is_document(run: &Run, file: &str) -> bool {
    in_format(run, file, "html").is_some()
}

fn in_format(run: &Run, file: &str, ending: &str) -> Option<String> {
    let path = Path::new(file).with_extension(ending);
    run.artifacts.iter().any(|name| path.ends_with(name)).then(|| path.to_string_lossy().into_owned())
}
