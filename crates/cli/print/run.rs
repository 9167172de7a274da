//! A run: its finding, its status, its files and the next command to type.

use anstyle::Style;
use lockgate_core::gate::SupportedMethod;
use lockgate_core::log::Revision;
use lockgate_core::review::{Cancellation, Review, Verdict};
use lockgate_core::{Language, Status, text};
use lockgate_runner::Run;

use super::{BOLD, Cautions, GREEN, RED, YELLOW, files, indented, json, line, next, plain, section, time};
use crate::options::Options;

/// The output that is printed first, as prose.
const FINDING: &str = "finding";
/// Changed lines. New data changes most of a report.
const SHOWN_OF_A_FILE: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// This very command started it.
    Started {
        stored: bool,
    },
    Stored,
    /// It is read from a file, and cannot be acted on.
    Exported,
}

/// Prints the run, and gives the exit code of its status.
pub fn run(run: &Run, origin: Origin, options: &Options) -> u8 {
    run_with_cautions(run, Cautions::default(), origin, options)
}

/// The same for a run whose steps this command has watched.
pub fn run_with_cautions(run: &Run, cautions: Cautions, origin: Origin, options: &Options) -> u8 {
    if options.json {
        json(run);
        return exit_code(run.status);
    }
    let language = options.asked_language().unwrap_or(run.language);
    if !matches!(origin, Origin::Started { .. }) {
        heading(run, language);
    }
    finding(run, language);
    let notes = run.notices.iter().cloned().chain(cautions.beside(run, language));
    section(text!("请注意", "Note"), notes.collect(), language);
    status(run, options.is_verbose(), language);
    super::terms::of_waiting_steps(run, language);
    changes(run, options.is_verbose(), language);
    if options.is_verbose() {
        files::all(run, language)
    } else {
        files::main(run, language)
    }
    let altered = text!("写成之后被改动过的文件", "Files that have been altered since they were written");
    section(altered, run.altered_files.clone(), language);
    section(text!("下一步", "Next"), next::commands(run, origin, options, language), language);
    exit_code(run.status)
}

pub fn exit_code(status: Status) -> u8 {
    match status {
        Status::Succeeded | Status::Running | Status::Queued | Status::Draft => 0,
        Status::NeedsData => 3,
        Status::NeedsHumanReview => 4,
        _ => 1,
    }
}

pub fn style(status: Status) -> Style {
    match exit_code(status) {
        1 => RED,
        _ if status == Status::Succeeded => GREEN,
        _ => YELLOW,
    }
}

pub fn heading(run: &Run, language: Language) {
    let id = &run.run_id;
    let workflow = &run.workflow_id;
    let started = time(run.started_at);
    line(&format!(
        "{BOLD}{}{BOLD:#}",
        text!("运行 {id}：{workflow}，开始于 {started}", "Run {id}: {workflow}, started {started}").get(language)
    ));
    indented(&run.question, 2);
}

fn finding(run: &Run, language: Language) {
    // What a stopped run wrote on its way is no conclusion.
    if !matches!(run.status, Status::Succeeded | Status::NeedsHumanReview | Status::Rejected) {
        return;
    }
    let finding = run.outputs.get(FINDING).and_then(|finding| finding.as_str());
    section(text!("结论", "Finding"), finding.map(str::to_owned).into_iter().collect(), language);
    let is_shown_elsewhere = |key: &str, text: Option<&str>| {
        key == FINDING && finding.is_some() || run.files.iter().any(|file| Some(file.as_str()) == text)
    };
    // The finding states a direct question's answer. Beside it, an output that a skipped step left empty says nothing.
    let adds_nothing =
        |value: &lockgate_core::Value| finding.is_some() && (value.is_none() || value.get("read_by").is_some());
    let others =
        run.outputs.iter().filter(|(key, value)| !is_shown_elsewhere(key, value.as_str()) && !adds_nothing(value));
    section(
        text!("输出", "Outputs"),
        others.map(|(key, value)| format!("{key}: {}", value.preview(400))).collect(),
        language,
    );
}

pub fn status(run: &Run, is_verbose: bool, language: Language) {
    let style = style(run.status);
    let meaning = run.status_in_words();
    line(&format!(
        "\n{BOLD}{}{BOLD:#} {style}{}{style:#} ({})",
        language.pick("状态", "Status"),
        run.status,
        meaning.get(language)
    ));
    for reason in run.why().chain(history(run, language)) {
        line(&format!("  - {}", plain(&reason).trim_end().replace('\n', "\n    ")));
    }
    let methods = run.supported_methods.iter().filter(|_| run.wants_another_method());
    let mut methods = supported(methods, is_verbose, language);
    if methods.is_empty() && run.route.model_family.is_some() && !run.missing.is_empty() {
        methods.push(language.pick("没有", "none").into());
    }
    section(text!("这份数据够用的方法", "Methods that this data would support"), methods, language);
}

/// Their names on one line, or `in_full` a line for each.
pub fn supported<'a>(
    methods: impl Iterator<Item = &'a SupportedMethod>,
    in_full: bool,
    language: Language,
) -> Vec<String> {
    match in_full {
        true => methods.map(|method| with_its_needs(method, language)).collect(),
        false => language.list(methods.map(|method| &method.model_method)).lines().map(str::to_owned).collect(),
    }
}

fn with_its_needs(SupportedMethod { model_method, needs, .. }: &SupportedMethod, language: Language) -> String {
    match language.list(needs) {
        needs if needs.is_empty() => model_method.clone(),
        needs => text!("{model_method}（还需输入 {needs}）", "{model_method} (given {needs})").get(language).to_owned(),
    }
}

/// What people have done to the run, oldest first.
fn history(run: &Run, language: Language) -> Vec<String> {
    let verdicts = run.reviews.iter().map(|review| (review.at, verdict(review, language)));
    // A step that was sent back is among the verdicts.
    let revisions = run.revisions.iter().filter(|revision| revision.step.is_none());
    let revisions = revisions.map(|revision| (revision.at, given(revision, language)));
    let cancelled = run.cancellation.iter().map(|Cancellation { at, by, comment, .. }| {
        let (when, (zh, en)) = (time(*at), by_whom(by));
        let said = text!("{zh}于 {when} 取消", "cancelled{en} at {when}");
        (*at, format!("{}{}", said.get(language), remark(comment, language)))
    });
    let mut events: Vec<_> = verdicts.chain(revisions).chain(cancelled).collect();
    events.sort_by_key(|(at, _)| *at);
    events.into_iter().map(|(_, said)| said).collect()
}

fn by_whom(by: &Option<String>) -> (String, String) {
    by.as_ref().map(|by| (format!("{by} "), format!(" by {by}"))).unwrap_or_default()
}

fn remark(comment: &Option<String>, language: Language) -> String {
    comment.as_ref().map_or(String::new(), |comment| format!("{}{comment}", language.pick("：", ": ")))
}

fn verdict(review: &Review, language: Language) -> String {
    let (by, at) = (&review.by, time(review.at));
    let step = review.step.as_ref().map_or(String::new(), |step| format!(" ({step})"));
    let said = match review.verdict {
        Verdict::Approve if review.kept_call.is_some() => {
            text!("{by} 于 {at} 决定沿用先前的调用{step}", "earlier call kept{step} by {by} at {at}")
        }
        Verdict::Approve => text!("{by} 于 {at} 批准{step}", "approved{step} by {by} at {at}"),
        Verdict::Revise if review.value.is_some() => text!("{by} 于 {at} 改写{step}", "reworded{step} by {by} at {at}"),
        Verdict::Revise => text!("{by} 于 {at} 退回{step}", "sent back{step} by {by} at {at}"),
        _ if review.missed_deadline => text!("{at} 已过期限{step}", "deadline found passed{step} at {at}"),
        _ => text!("{by} 于 {at} 驳回{step}", "rejected{step} by {by} at {at}"),
    };
    let void = if review.void {
        language.pick("（内容已变，不再有效）", " (void: what it covered has changed)")
    } else {
        ""
    };
    let answers = lockgate_runner::answers_in_words(review, language);
    format!("{}{answers}{void}{}", said.get(language), remark(&review.comment, language))
}

fn given(revision: &Revision, language: Language) -> String {
    let data = revision.data.then(|| language.pick("数据", "the data").to_owned());
    let what = language.list(data.iter().chain(&revision.inputs));
    let (at, (zh, en)) = (time(revision.at), by_whom(&revision.by));
    text!("{zh}于 {at} 更改了 {what}", "{what} changed{en} at {at}").get(language).to_owned()
}

fn changes(run: &Run, is_verbose: bool, language: Language) {
    let number = run.revision;
    // Who has sent words back must see what became of them. The reports only repeat that.
    let is_reworded = !run.status.is_final() && run.revisions.last().is_some_and(|latest| latest.step.is_some());
    let changes: Vec<_> =
        run.changes.iter().filter(|change| is_verbose || is_reworded && change.file.is_none()).collect();
    if !changes.is_empty() {
        line(&format!(
            "\n{BOLD}{}{BOLD:#}",
            text!("第 {number} 版的改动", "Changed in revision {number}").get(language)
        ));
    }
    for change in changes {
        indented(change.file.as_ref().unwrap_or(&change.step), 2);
        let lines = plain(&change.diff);
        let shown = if change.file.is_some() { SHOWN_OF_A_FILE } else { usize::MAX };
        for changed in lines.lines().take(shown) {
            let colour = if changed.starts_with('-') { RED } else { GREEN };
            line(&format!("    {colour}{changed}{colour:#}"));
        }
        if lines.lines().count() > shown {
            indented(language.pick("……其余见 --json", "… and more; --json has it"), 4);
        }
    }
}
