//! Sending a role's words back.

use std::sync::Arc;

use indexmap::IndexMap;
use lockgate_core::log::RunLog;
use lockgate_core::review::Review;
use lockgate_core::suggest::suggestion;
use lockgate_core::trace::{Entry, Outcome};
use lockgate_core::{Error, Result, text};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Decision;
use super::naming::is_named;

/// What a reviewer wants of one role's words.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Part {
    /// The id or path of the role's step.
    pub step: Option<String>,
    /// The words that replace the role's.
    pub text: Option<String>,
    /// What the role is to change. Beside `text` it is only recorded.
    pub comment: Option<String>,
}

/// A verdict for each part that the decision sends back.
pub fn sending_back(log: &RunLog, decision: &Decision) -> Result<Vec<Review>> {
    let Decision { step, text, comment, parts, .. } = decision.clone();
    if !parts.is_empty() && (step.is_some() || text.is_some() || comment.is_some()) {
        return Err(Error::usage(text!(
            "给出 `parts` 时，请把 `step`、`text` 和 `comment` 写在各部分之内。",
            "with `parts`, give `step`, `text` and `comment` inside each part."
        )));
    }
    let parts = if parts.is_empty() { vec![Part { step, text, comment }] } else { parts };
    let trace = log.trace()?;
    let mut reviews: Vec<Review> = Vec::new();
    for part in &parts {
        let review = of_part(log, &trace, part, decision)?;
        if reviews.iter().any(|other| other.step == review.step) {
            let path = review.step.unwrap_or_default();
            return Err(Error::usage(text!(
                "步骤 `{path}` 出现了两次。请只写一次。",
                "the step `{path}` is named twice. Name it once."
            )));
        }
        reviews.push(review);
    }
    Ok(reviews)
}

fn of_part(log: &RunLog, trace: &[Entry], part: &Part, decision: &Decision) -> Result<Review> {
    if part.text.is_none() && part.comment.as_ref().is_none_or(|comment| comment.trim().is_empty()) {
        return Err(Error::usage(text!(
            "请说明要改什么：用 `--comment` 给角色写意见，或用 `--text FILE` 给出新的文字。",
            "say what is to change: a `--comment` for the role, or `--text FILE` with new words."
        )));
    }
    let entry = role_step(trace, part.step.as_deref())?;
    check_wording_is_known(log, trace, entry, decision)?;
    let mut review = Review::sending_back(entry, &decision.by).ok_or(Error::Conflict)?;
    let is_words = entry.writes.as_ref().is_none_or(|(_, value)| value.as_str().is_some());
    review.comment = part.comment.clone();
    review.value = match part.text.as_ref().map(|text| text.replace("\r\n", "\n").replace('\r', "\n")) {
        None => None,
        Some(text) if text.trim().is_empty() => {
            return Err(Error::usage(text!(
                "步骤 `{}` 的新文字是空的。请写出要采用的文字。",
                "the new text of the step `{}` is empty. Write the words that are to stand.",
                entry.path
            )));
        }
        Some(text) if is_words => Some(text.trim_end().into()),
        Some(text) => Some(lockgate_core::exact::from_json(&text).map_err(|error| {
            Error::usage(text!(
                "步骤 `{}` 的回答是 JSON，而新的文字不是：{error}。",
                "the step `{}` answers in JSON, and the new text is none: {error}.",
                entry.path
            ))
        })?),
    };
    Ok(review)
}

/// New words must not replace a wording that the reviewer has never read.
fn check_wording_is_known(log: &RunLog, trace: &[Entry], entry: &Entry, decision: &Decision) -> Result<()> {
    let id = log.run_id();
    let path = &entry.path;
    let revision = log.revision();
    let is_other_wording =
        |other: &Entry| other.path == *path && other.writes.is_some() && other.writes != entry.writes;
    let is_known = match &decision.ticket {
        Some(ticket) => log.asked().iter().any(|asked| asked.ticket == *ticket && asked.revision as usize == revision),
        None => decision.revision.is_some() || !trace.iter().any(is_other_wording),
    };
    let unknown = || {
        text!(
            "步骤 `{path}` 的文字可能在你读过之后已有改动。请用 `lockgate show {id}` 阅读，再加上 `--revision {revision}`。",
            "the words of the step `{path}` may have changed since you read them. Read them with `lockgate show {id}`, and give `--revision {revision}`."
        )
    };
    if is_known { Ok(()) } else { Err(Error::usage(unknown())) }
}

/// By path, the entries whose words can be sent back. A replacement that failed its checks has left the one before it
/// as the latest to stand.
pub fn revisable(trace: &[Entry]) -> IndexMap<&str, &Entry> {
    let latest: IndexMap<&Arc<str>, &Entry> =
        trace.iter().filter(|entry| !entry.superseded).map(|entry| (&entry.path, entry)).collect();
    let stands =
        |entry: &&Entry| !entry.superseded || latest.get(&entry.path).is_some_and(|now| now.outcome == Outcome::Failed);
    let roles = trace.iter().filter(|entry| entry.details().revisable.is_some());
    roles.filter(stands).map(|entry| (&*entry.path, entry)).collect()
}

/// The entry to send back.
fn role_step<'a>(trace: &'a [Entry], step: Option<&str>) -> Result<&'a Entry> {
    let roles = revisable(trace);
    let paths: Vec<&str> = roles.keys().copied().collect();
    let choices = match &paths[..] {
        [] => text!("这次运行中没有可退回文字的步骤。", "No step of this run has words to send back."),
        _ => text!("可以退回文字的步骤有：{}。", "Words can be sent back from: {}.", some_of(&paths)),
    };
    let Some(step) = step else {
        return if paths.len() == 1 {
            Ok(roles[0])
        } else {
            Err(Error::usage(text!("请用 `--step` 指明步骤。{}", "name a step with `--step`. {}", choices)))
        };
    };
    if let Some(found) = named(step, &paths)? {
        return Ok(roles[found]);
    }
    Err(Error::usage(match trace.iter().rfind(|entry| !entry.superseded && is_named(&entry.path, step)) {
        Some(entry) if entry.outcome != Outcome::Ok => {
            text!("步骤 `{step}` 没有写出任何内容。{}", "the step `{step}` wrote nothing. {}", choices)
        }
        Some(entry) => text!(
            "步骤 `{step}` 是 `{}` 步骤，计算结果不能编辑。如要改变结果，请用 `lockgate resume` 换用其他数据或输入。{}",
            "the step `{step}` is a `{}` step, and computed results cannot be edited. To change them, give the run other data or inputs with `lockgate resume`. {}",
            entry.node,
            choices
        ),
        None if paths.is_empty() => {
            text!("运行没有到达过步骤 `{step}`。{}", "the run has reached no step `{step}`. {}", choices)
        }
        None => text!(
            "运行没有到达过步骤 `{step}`。{}",
            "the run has reached no step `{step}`. {}",
            suggestion(step, paths)
        ),
    }))
}

/// Which of `paths` is `step`, or else the only one that ends in it.
fn named(step: &str, paths: &[&str]) -> Result<Option<usize>> {
    let fitting: Vec<&str> = paths.iter().copied().filter(|path| is_named(path, step)).collect();
    match fitting[..] {
        [_, _, ..] if !fitting.contains(&step) => Err(Error::usage(text!(
            "`{step}` 运行了不止一次。请给出它的路径：{}。",
            "`{step}` ran more than once. Give its path: {}.",
            some_of(&fitting)
        ))),
        [only] => Ok(paths.iter().position(|path| *path == only)),
        _ => Ok(paths.iter().position(|path| *path == step)),
    }
}

fn some_of(paths: &[&str]) -> String {
    format!("{}{}", paths[..paths.len().min(10)].join(", "), if paths.len() > 10 { ", …" } else { "" })
}
