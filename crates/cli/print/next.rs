//! The commands that take a run further.

use lockgate_core::review::{Ask, Waiting};
use lockgate_core::shell::quoted;
use lockgate_core::{Language, Status, text};
use lockgate_runner::Run;

use super::{Origin, files, program};
use crate::options::Options;

/// The waiting steps that get commands of their own.
const ANSWERABLE: usize = 10;

pub fn commands(run: &Run, origin: Origin, options: &Options, language: Language) -> Vec<String> {
    let id = &run.run_id;
    // Even a single candidate is only a guess, and is the user's to make.
    let tables = run.missing_tables.iter().map(|name| format!(" --data {}=FILE", quoted(name)));
    let inputs: String =
        run.missing_inputs.iter().map(|name| format!(" --input {}=VALUE", quoted(name))).chain(tables).collect();
    let sent_back = run.revisions.last().and_then(|revision| revision.step.as_deref());
    let mut words = match (origin, run.status) {
        (Origin::Exported, _) => return Vec::new(),
        (Origin::Started { stored: false }, _) => {
            let more = (files::hides_some(run) && !options.is_verbose())
                .then(|| language.pick("加上 -v 会列出全部文件。", "-v lists every file.").to_owned());
            return unstored(run, &inputs, language).into_iter().chain(more).collect();
        }
        (_, Status::NeedsHumanReview)
            if run.waiting.iter().flat_map(|waiting| &waiting.terms).any(|terms| terms.is_overdue()) =>
        {
            vec![format!("resume {id}")]
        }
        (_, Status::NeedsHumanReview) => {
            let again = language.pick("  # 再发一次通知", "  # send the notice again");
            verdicts(run, language)
                .into_iter()
                .chain((!run.untold.is_empty()).then(|| format!("resume {id}{again}")))
                .collect()
        }
        (_, Status::NeedsData | Status::Failed) if sent_back.is_some() => {
            let step = quoted(sent_back.unwrap_or_default());
            let revision = run.revision;
            vec![format!("review {id} revise --step {step} --revision {revision} --text FILE --by NAME")]
        }
        (_, Status::NeedsData) if !inputs.is_empty() => vec![format!("resume {id}{inputs}")],
        (_, Status::NeedsData) if !run.missing.is_empty() => vec![format!("resume {id} --data FILE")],
        (_, Status::NeedsData) => vec![
            format!("resume {id} --input NAME=VALUE{}", language.pick("  # 更改一项输入", "  # to change an input")),
            format!("resume {id} --data FILE{}", language.pick("  # 换用别的表", "  # to use other tables")),
        ],
        (_, Status::Failed) => vec![format!("resume {id}")],
        _ if run.interrupted => vec![format!("resume {id}")],
        _ => Vec::new(),
    };
    // A run that waits has said why, and needs only its answer.
    if words.is_empty() || options.is_verbose() || run.status == Status::Failed {
        words.push(format!("trace {id}"));
    }
    words.extend(the_rest(run, language).filter(|_| !options.is_verbose()));
    words.iter().map(|words| options.command(words)).collect()
}

/// The command that shows what was left out.
fn the_rest(run: &Run, language: Language) -> Option<String> {
    let (count, revision) = (run.files.len(), run.revision);
    let rest = match (files::hides_some(run), !run.changes.is_empty() && !run.status.is_final()) {
        (_, true) => text!("全部文件，以及第 {revision} 版的改动", "every file, and what revision {revision} changed"),
        (true, _) => text!("全部 {count} 个文件", "all {count} files"),
        _ => return None,
    };
    Some(format!("show {} -v  # {}", run.run_id, rest.get(language)))
}

pub fn verdict_commands(run: &Run, options: &Options, language: Language) -> Vec<String> {
    verdicts(run, language).iter().map(|words| options.command(words)).collect()
}

/// Each names what the reviewer has seen, so that it cannot land on anything later.
fn verdicts(run: &Run, language: Language) -> Vec<String> {
    let command = |verdict: &str, waiting: Option<&Waiting>| {
        let step = waiting.map_or(String::new(), |waiting| format!(" --step {}", quoted(&waiting.step)));
        let ticket = waiting.map_or(&run.ticket, |waiting| &waiting.ticket).as_deref().unwrap_or_default();
        format!("review {} {verdict}{step} --ticket {ticket} --by NAME", run.run_id)
    };
    let approvals = |waiting: &Waiting| -> Vec<String> {
        let endings: &[&str] = match waiting.kind {
            Ask::InterruptedCall => language.pick(
                &["  # 调用没有生效时，再调用一次", " --result JSON  # 调用已经生效时，给出它的结果"],
                &[
                    "  # if the call had no effect, make it again",
                    " --result JSON  # if it took effect, give its result",
                ],
            ),
            Ask::RepeatedCall => language.pick(
                &[" --keep  # 不再调用，沿用先前那次的结果", "  # 再调用一次"],
                &[" --keep  # make no new call, and go on with the earlier one's result", "  # call again"],
            ),
            _ => &[""],
        };
        let form = waiting.terms.iter().filter(|terms| terms.answers.is_none()).flat_map(|terms| &terms.form);
        let needed =
            form.filter(|(_, field)| !field.optional && field.default.as_ref().is_none_or(|default| default.is_none()));
        let answers: String = needed.map(|(name, _)| format!(" --answer {}=VALUE", quoted(name))).collect();
        endings.iter().map(|ending| command("approve", Some(waiting)) + &answers + ending).collect()
    };
    let mut words: Vec<String> = run.waiting.iter().take(ANSWERABLE).flat_map(approvals).collect();
    words.extend(run.waiting.is_empty().then(|| command("approve", None)));
    words.push(command("reject", run.waiting.first()) + " --comment WHY");
    words
}

fn unstored(run: &Run, inputs: &str, language: Language) -> Option<String> {
    let typed = || std::env::args_os().skip(1).map(|word| format!(" {}", quoted(&word.to_string_lossy())));
    Some(match run.status {
        Status::NeedsHumanReview => language
            .pick("去掉 --no-store 再运行，才能复核。", "Run it again without --no-store to have it reviewed.")
            .into(),
        Status::NeedsData if !inputs.is_empty() => format!("{}{}{inputs}", program(), typed().collect::<String>()),
        Status::NeedsData => {
            language.pick("补足上面所缺的内容后再运行一次。", "Make up what is short, and run it again.").into()
        }
        _ => return None,
    })
}
