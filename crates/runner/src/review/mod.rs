//! A person's verdict on a waiting run.

mod deadlines;
mod naming;
mod scripted;
mod snapshot;
mod terms;
mod words;

use lockgate_core::log::RunLog;
use lockgate_core::review::{Review, Verdict, Waiting, is_same_person};
use lockgate_core::{Error, Result, Status, Text, Value, Values, text};

pub use deadlines::Deadlines;
pub use snapshot::Snapshot;
pub use words::Part;

use crate::drive::too_late::{self, settled};
use crate::drive::{Drive, Runs};
use crate::intake::blanking;
use crate::store::own_run::{barred, own_run};
use crate::store::run_folder::{DRAFT, RELEASED};

/// What a reviewer says. Its `ticket`, `step` and `revision` together must fit just one of the things that the run has
/// ever asked. A ticket always does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Decision {
    pub verdict: Verdict,
    pub by: String,
    /// Those that the reviewer belongs to. Whoever builds the decision vouches for them.
    pub groups: Vec<String>,
    /// With an approval, what is filled in of the step's form.
    pub answers: Values,
    pub comment: Option<String>,
    /// That of a waiting step, or of the closing review.
    pub ticket: Option<String>,
    /// The id or path of the step that is answered or sent back.
    pub step: Option<String>,
    /// The words that replace a role's.
    pub text: Option<String>,
    /// What an interrupted call turned out to give. An approval without it has the call made again.
    pub result: Option<Value>,
    /// A step that would repeat a call goes on with the earlier call's result, and makes no new one.
    pub keep: bool,
    /// The revision that the reviewer has read. If the run has changed since, the verdict is refused.
    pub revision: Option<u32>,
    /// Several parts to send back as one revision, in place of `step`, `text` and `comment`.
    pub parts: Vec<Part>,
}

impl Decision {
    pub fn new(verdict: Verdict, by: &str) -> Decision {
        Decision {
            verdict,
            by: by.trim().to_owned(),
            groups: Vec::new(),
            answers: Values::new(),
            comment: None,
            ticket: None,
            step: None,
            text: None,
            result: None,
            keep: false,
            revision: None,
            parts: Vec::new(),
        }
    }
}

impl Runs {
    /// Records a verdict. After one on a step the run goes on, under the catalogue that it started with.
    pub fn review(&self, name: &str, decision: &Decision) -> Result<Drive> {
        if decision.by.is_empty() {
            return Err(Error::usage(text!(
                "复核意见需要署名。请用 `--by NAME` 给出。",
                "a verdict needs the reviewer's name. Give it with `--by NAME`."
            )));
        }
        let log = self.log(name)?;
        let board = log.blackboard();
        let folder = self.folder_of(&log);
        too_late::refuse_if_overdue(&log)?;
        let mut reviews = match decision.verdict {
            _ if decision.revision.is_some_and(|read| read as usize != log.revision()) => {
                Err(naming::misdirected(&log, too_late::outdated(&log)))
            }
            Verdict::Revise if board.takes_revisions() => words::sending_back(&log, decision),
            Verdict::Approve | Verdict::Reject if board.status() == Status::NeedsHumanReview => {
                answer(&log, decision).map(|review| vec![review])
            }
            _ => Err(Error::usage(settled(&log))),
        }?;
        for review in &mut reviews {
            check_options(decision, review)?;
            self.blank_review(&log, review);
        }
        if decision.verdict == Verdict::Approve {
            if barred(&log, self.has_tokens()).iter().any(|name| is_same_person(name, &decision.by)) {
                return Err(Error::usage(own_run()));
            }
            folder.verify_drafts(&board, &log)?;
        }
        // Built before the verdict is committed, so that a run which cannot go on is left waiting.
        let work =
            reviews.iter().any(Review::lets_run_go_on).then(|| self.intake_of(&log)?.take_up(&log)).transpose()?;
        // Nothing that was put among the released files beforehand may pass for one.
        let stage = if decision.verdict == Verdict::Revise { DRAFT } else { RELEASED };
        self.take_over(log.clone(), work, stage, || log.review_together(reviews))
    }

    /// Why the step that a decision names does not let this person give it.
    pub fn forbids(&self, name: &str, decision: &Decision) -> Option<Text> {
        let waiting =
            naming::answered(&self.log(name).ok()?, decision).ok()?.filter(|_| decision.verdict != Verdict::Revise)?;
        terms::refusal(waiting.terms.as_deref()?, decision.verdict, &decision.by, &decision.groups)
    }

    /// Whether this person could approve something that the run waits for.
    #[doc(hidden)]
    pub fn waits_for(&self, run_id: &str, by: &str, groups: &[String]) -> Result<bool> {
        let log = self.log(run_id)?;
        let board = log.blackboard();
        let may_answer = |waiting: &Waiting| {
            waiting.terms.as_ref().is_none_or(|terms| terms.shuts_out(by, groups).or(terms.bars(by)).is_none())
        };
        Ok(board.status() == Status::NeedsHumanReview
            && !barred(&log, self.has_tokens()).iter().any(|name| is_same_person(name, by))
            && (board.review.waiting.is_empty() || board.review.waiting.iter().any(may_answer)))
    }

    fn blank_review(&self, log: &RunLog, review: &mut Review) {
        if review.comment.is_some() || review.value.is_some() || review.answers.is_some() {
            let secrets = self.secrets_of(Some(log));
            review
                .answers
                .iter_mut()
                .flat_map(Values::values_mut)
                .for_each(|answer| *answer = blanking::value(&secrets, answer));
            review.comment = review.comment.as_ref().map(|comment| secrets.blanked(comment));
            review.value = review.value.as_ref().map(|given| blanking::value(&secrets, given));
        }
    }
}

fn answer(log: &RunLog, decision: &Decision) -> Result<Review> {
    let board = log.blackboard();
    let waiting = naming::answered(log, decision)?;
    let mut review = match &waiting {
        Some(waiting) => Review::of_step(&board, waiting, decision.verdict, &decision.by),
        None => Review::of_run(&board, decision.verdict, &decision.by),
    };
    let incomplete = board.issues.iter().find(|issue| issue.code == crate::nodes::MISSING_SECTION);
    if let Some(issue) = incomplete.filter(|_| review.verdict == Verdict::Approve && review.step.is_none()) {
        return Err(Error::usage(text!(
            "不完整的报告不能批准。{}请用 `revise --text FILE` 补上文字，或补充数据后继续运行，或者驳回。",
            "an incomplete report cannot be approved. {} Supply the words with `revise --text FILE`, resume the run with more data, or reject it.",
            issue.message
        )));
    } else if decision.text.is_some() || !decision.parts.is_empty() {
        return Err(Error::usage(text!(
            "`--text` 用来替换角色的文字，只能与 `revise` 一起使用。",
            "`--text` replaces a role's words, and goes only with `revise`."
        )));
    }
    let terms = waiting.as_ref().and_then(|waiting| waiting.terms.clone()).unwrap_or_default();
    terms::apply(&terms, decision, &mut review)?;
    review.bare = waiting.is_some() && decision.step.is_none() && decision.ticket.is_none();
    review.kept_call = waiting.and_then(|waiting| waiting.earlier_call).filter(|_| decision.keep);
    (review.value, review.comment) = (decision.result.clone(), decision.comment.clone());
    Ok(review)
}

fn check_options(decision: &Decision, review: &Review) -> Result<()> {
    let approves = review.verdict == Verdict::Approve;
    if decision.result.is_some() && !(approves && review.interrupted_call.is_some()) {
        Err(Error::usage(text!(
            "`--result` 用来说明被中断的调用返回了什么，只能在批准这类调用时使用。",
            "`--result` says what an interrupted call gave, and goes only with the approval of one."
        )))
    } else if decision.keep && !(approves && review.kept_call.is_some()) {
        Err(Error::usage(text!(
            "`--keep` 用来沿用先前的调用，只能在批准会重复调用的步骤时使用。",
            "`--keep` lets an earlier call stand, and goes only with the approval of a step that would repeat one."
        )))
    } else {
        Ok(())
    }
}
