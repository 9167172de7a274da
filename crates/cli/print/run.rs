//! A run: its finding, its status, its files and the next command to type.

use lockgate_core::{Language, Review, Status, SupportedMethod, Text, Verdict, text};
use lockgate_runner::Run;

use super::{BOLD, GREEN, RED, YELLOW, indented, json, line, plain, program, quoted, time};
use crate::options::Options;

/// The output that is printed first, as prose.
const FINDING: &str = "finding";

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// This very command started it.
    Started {
        stored: bool,
    },
    Stored,
}

/// Prints the run, and gives the exit code of its status.
pub fn run(run: &Run, origin: Origin, options: &Options) -> u8 {
    if options.json {
        json(run);
    } else {
        let language = options.asked_language().unwrap_or(run.language);
        if origin == Origin::Stored {
            heading(run, language);
        }
        finding(run, language);
        status(run, language);
        section(text!("文件", "Files"), run.files.clone(), language);
        section(text!("下一步", "Next"), next_commands(run, origin, options, language), language);
    }
    match run.status {
        Status::Succeeded | Status::Running | Status::Queued | Status::Draft => 0,
        Status::NeedsData => 3,
        Status::NeedsHumanReview => 4,
        _ => 1,
    }
}

pub fn heading(run: &Run, language: Language) {
    let (id, workflow, started) = (&run.run_id, &run.workflow_id, time(run.started_at));
    line(&format!(
        "{BOLD}{}{BOLD:#}",
        text!("运行 {id}：{workflow}，开始于 {started}", "Run {id}: {workflow}, started {started}").get(language)
    ));
    indented(&run.question, 2);
}

fn section(title: Text, lines: Vec<String>, language: Language) {
    if !lines.is_empty() {
        line(&format!("\n{BOLD}{}{BOLD:#}", title.get(language)));
        lines.iter().for_each(|text| indented(text, 2));
    }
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
    let others = run.outputs.iter().filter(|(key, value)| !is_shown_elsewhere(key, value.as_str()));
    section(
        text!("输出", "Outputs"),
        others.map(|(key, value)| format!("{key}: {}", value.preview(400))).collect(),
        language,
    );
    section(text!("请注意", "Note"), run.notices.clone(), language);
}

pub fn status(run: &Run, language: Language) {
    let (style, meaning) = match run.status {
        Status::Succeeded => (GREEN, text!("已完成", "done")),
        Status::NeedsData => (
            YELLOW,
            text!("数据或输入不足，没有给出结论", "the data or the inputs fall short, so there is no conclusion"),
        ),
        Status::NeedsHumanReview if run.waiting.is_empty() => {
            (YELLOW, text!("批准之前，结果只是草稿", "the result is a draft until someone approves it"))
        }
        Status::NeedsHumanReview => (YELLOW, text!("等待复核后继续", "it goes on once someone approves")),
        Status::Rejected => {
            (RED, text!("复核未通过，没有发布任何文件", "a reviewer turned it down, and nothing was released"))
        }
        Status::Failed => (RED, text!("有一个步骤出错", "a step went wrong")),
        _ => (YELLOW, text!("尚未结束", "it has not ended")),
    };
    line(&format!(
        "\n{BOLD}{}{BOLD:#} {style}{}{style:#} ({})",
        language.pick("状态", "Status"),
        run.status,
        meaning.get(language)
    ));
    let error = run.error.iter().map(|error| format!("{}: {}", error.step, error.message));
    let waiting = run.waiting.iter().map(|waiting| format!("{}: {}", waiting.step, waiting.message));
    let issues = run.issues.iter().map(|issue| issue.message.clone());
    let reviews = run.reviews.iter().map(|review| verdict(review, language));
    for reason in error.chain(run.reasons.iter().cloned()).chain(waiting).chain(issues).chain(reviews) {
        line(&format!("  - {}", plain(&reason).trim_end().replace('\n', "\n    ")));
    }
    let supported = |SupportedMethod { model_method, needs, .. }: &SupportedMethod| match language.list(needs) {
        needs if needs.is_empty() => model_method.clone(),
        needs => text!("{model_method}（还需输入 {needs}）", "{model_method} (given {needs})").get(language).to_owned(),
    };
    let mut methods: Vec<String> = run.supported_methods.iter().map(supported).collect();
    if methods.is_empty() && run.route.model_family.is_some() && !run.missing.is_empty() {
        methods.push(language.pick("没有", "none").into());
    }
    section(text!("这份数据够用的方法", "Methods that this data would support"), methods, language);
}

fn verdict(review: &Review, language: Language) -> String {
    let (by, at) = (&review.by, time(review.at));
    let step = review.step.as_ref().map_or(String::new(), |step| format!(" ({step})"));
    let said = match review.verdict {
        Verdict::Approve => text!("{by} 于 {at} 批准{step}", "approved{step} by {by} at {at}"),
        _ => text!("{by} 于 {at} 驳回{step}", "rejected{step} by {by} at {at}"),
    };
    let comment =
        review.comment.as_ref().map_or(String::new(), |comment| format!("{}{comment}", language.pick("：", ": ")));
    format!("{}{comment}", said.get(language))
}

fn next_commands(run: &Run, origin: Origin, options: &Options, language: Language) -> Vec<String> {
    let (id, mut commands) = (&run.run_id, Vec::new());
    let is_stored = origin != Origin::Started { stored: false };
    match run.status {
        Status::NeedsHumanReview if is_stored => {
            commands.push(options.command(&format!("review {id} approve --by NAME")));
            commands.push(options.command(&format!("review {id} reject --by NAME --comment WHY")));
        }
        Status::NeedsHumanReview => commands.push(
            language
                .pick("去掉 --no-store 再运行，才能复核。", "Run it again without --no-store to have it reviewed.")
                .into(),
        ),
        Status::NeedsData if origin != Origin::Stored && !run.missing_inputs.is_empty() => {
            commands.push(again_with_inputs(run))
        }
        Status::NeedsData => commands
            .push(language.pick("补足上面所缺的内容后再运行一次。", "Make up what is short, and run it again.").into()),
        _ => {}
    }
    commands.extend(is_stored.then(|| options.command(&format!("trace {id}"))));
    commands
}

/// The command just typed, with an `--input` for each that is missing.
fn again_with_inputs(run: &Run) -> String {
    let typed = std::env::args_os().skip(1).map(|word| quoted(&word.to_string_lossy()));
    // Even a single candidate is only a guess, and is the user's to make.
    let added = run.missing_inputs.iter().map(|name| format!("--input {}=VALUE", quoted(name)));
    [program().to_owned()].into_iter().chain(typed).chain(added).collect::<Vec<_>>().join(" ")
}
