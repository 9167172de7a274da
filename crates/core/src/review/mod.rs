//! What people decide about a run. Only the run log holds it, so no spec can forge it.

mod form;
mod terms;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

pub use form::{AnswerType, FormField};
pub use terms::{Sequel, Terms, is_same_person};

use crate::blackboard::Blackboard;
use crate::trace::Entry;
use crate::{Text, Value, Values, text};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReviewState {
    /// The workflow, or one that it ran, requires a closing review; or a reviewer's change has not been approved yet.
    pub required: bool,
    /// Every issue was approved before an effect, and there is no draft, so a closing review would show nothing new.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub issues_approved: bool,
    /// The steps that wait for a verdict.
    pub waiting: Vec<Waiting>,
    /// That of the first of them, or else of the closing review.
    #[serde(skip)]
    pub ticket: Option<String>,
    pub verdicts: Vec<Review>,
    /// The steps that follow a rejection have run, and the run has ended.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub turned_down: bool,
    /// The workflow has steps under `notify.released`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tells_of_release: bool,
    /// The same for `notify.rejected`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub tells_of_rejection: bool,
}

/// Why a step waits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ask {
    /// It is a `human_review` step.
    #[default]
    Review,
    /// It has effects, and the run needs review.
    Hold,
    /// Nobody knows whether its call took effect.
    InterruptedCall,
    /// Its call might repeat one that took effect.
    RepeatedCall,
}

impl Ask {
    pub(crate) fn is_review(&self) -> bool {
        *self == Ask::Review
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Waiting {
    /// What a verdict names it by. A run that is not stored has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    #[serde(default)]
    pub kind: Ask,
    /// The step's path.
    pub step: String,
    /// Inside a `for_each`, the start of the round's item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    pub message: String,
    /// The hash of what the step asks about. A verdict holds only for that.
    pub key: Option<String>,
    /// The idempotency key of a call that must not simply be made again, if that is why the step waits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupted_call: Option<String>,
    /// The idempotency key of the finished call that this one most likely repeats.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub earlier_call: Option<String>,
    /// Hashes of the issues and drafts that hold it back.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub concerns: Vec<String>,
    /// What a `human_review` step has beside its message, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Box<Terms>>,
}

impl Waiting {
    pub(crate) fn new(kind: Ask, step: &str, message: &str, key: &str) -> Waiting {
        let (step, message, key) = (step.to_owned(), message.to_owned(), Some(key.to_owned()));
        let (ticket, item, interrupted_call, earlier_call, concerns, terms) = Default::default();
        Waiting { ticket, kind, step, item, message, key, interrupted_call, earlier_call, concerns, terms }
    }

    /// The closing review, as if it were a step.
    pub(crate) fn closing(ticket: Option<String>, message: &str) -> Waiting {
        Waiting { ticket, ..Waiting::new(Ask::Review, "", message, "") }
    }

    /// What an entry asks, if anything.
    pub(crate) fn of(entry: &Entry) -> Option<Waiting> {
        let details = entry.details();
        Some(Waiting {
            key: entry.key.as_deref().map(str::to_owned),
            interrupted_call: details.interrupted_call.clone(),
            earlier_call: details.earlier_call.clone(),
            concerns: details.concerns.clone(),
            terms: details.terms.clone(),
            ..Waiting::new(details.asks, &entry.path, details.question.as_ref()?, "")
        })
    }

    /// Has an entry ask it.
    pub(crate) fn put_on(self, entry: &mut Entry) {
        entry.key = self.key.map(Into::into);
        let details = entry.details_mut();
        (details.asks, details.question, details.concerns) = (self.kind, Some(self.message), self.concerns);
        (details.interrupted_call, details.earlier_call) = (self.interrupted_call, self.earlier_call);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    Approve,
    Reject,
    /// Sends one role's words back.
    Revise,
}

/// One person's verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    pub verdict: Verdict,
    pub by: String,
    pub comment: Option<String>,
    #[schemars(with = "String")]
    pub at: Timestamp,
    /// The path of the step that it answers or sends back. The closing review has none.
    pub step: Option<String>,
    /// That of what it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticket: Option<String>,
    /// The reviewer named neither a step nor a ticket, since the run had asked nothing else.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bare: bool,
    /// As in the waiting step that it answers.
    #[serde(default, skip_serializing_if = "Ask::is_review")]
    pub kind: Ask,
    /// Hashes of what was decided on: what the step read or was held for, or each draft and its unmarked copy.
    pub covers: Vec<String>,
    /// What it covers has changed since, so it no longer counts.
    #[serde(default)]
    pub void: bool,
    /// As in the waiting step that it answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interrupted_call: Option<String>,
    /// The idempotency key of the earlier call that is to stand, so that the step makes no new one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept_call: Option<String>,
    /// The words that replace a role's, or the result that an interrupted call turned out to have.
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "even_null")]
    #[schemars(with = "Option<Value>")]
    pub value: Option<Value>,
    /// The group that let them answer, unless the step names them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The step's form, as they approved it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answers: Option<Values>,
    /// In what a step writes, those who approved it before them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<String>,
    /// It is nobody's rejection: the step's deadline passed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub missed_deadline: bool,
    /// It would end the run, but the workflow has steps to take first.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub steps_follow: bool,
    /// It does not end the run, since somebody else is asked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub escalates: bool,
    /// If several parts were sent back at once, the one revision that they made together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub joint_revision: Option<u32>,
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Cancellation {
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub at: Timestamp,
    pub by: Option<String>,
    pub comment: Option<String>,
}

impl Cancellation {
    pub fn new(by: Option<&str>, comment: Option<&str>) -> Cancellation {
        Cancellation { at: Timestamp::now(), by: by.map(str::to_owned), comment: comment.map(str::to_owned) }
    }
}

impl Review {
    fn new(verdict: Verdict, by: &str, step: Option<String>, covers: Vec<String>) -> Review {
        let by = by.to_owned();
        let at = Timestamp::now();
        let (comment, ticket, bare, kind, void, interrupted_call, kept_call, value) = Default::default();
        let (group, answers, others, missed_deadline, steps_follow, escalates) = Default::default();
        Review {
            verdict,
            by,
            comment,
            at,
            step,
            ticket,
            bare,
            kind,
            covers,
            void,
            interrupted_call,
            kept_call,
            value,
            group,
            answers,
            others,
            missed_deadline,
            steps_follow,
            escalates,
            joint_revision: None,
        }
    }

    /// A verdict on a step that waits.
    pub fn of_step(board: &Blackboard, waiting: &Waiting, verdict: Verdict, by: &str) -> Review {
        let Waiting { ticket, kind, step, key, interrupted_call, concerns, terms, .. } = waiting.clone();
        let covers = key.into_iter().chain(concerns).collect();
        let review = Review { ticket, kind, interrupted_call, ..Review::new(verdict, by, Some(step), covers) };
        match verdict {
            Verdict::Reject => review.followed_by(terms.map_or(Sequel::End, |terms| terms.on_reject), board),
            _ => review,
        }
    }

    fn followed_by(self, sequel: Sequel, board: &Blackboard) -> Review {
        let steps_follow = sequel != Sequel::End || board.review.tells_of_rejection;
        Review { steps_follow, escalates: sequel == Sequel::Escalation, ..self }
    }

    /// Whether it is a rejection that nothing can undo.
    pub(crate) fn is_final_rejection(&self) -> bool {
        self.verdict == Verdict::Reject && !self.escalates
    }

    /// What stands for a verdict on a step whose deadline has passed.
    pub(crate) fn of_missed_deadline(board: &Blackboard, waiting: &Waiting, now: Timestamp) -> Option<Review> {
        let terms = waiting.terms.as_ref().filter(|terms| terms.deadline.is_some_and(|deadline| deadline <= now))?;
        let review = Review::of_step(board, waiting, Verdict::Reject, "lockgate");
        Some(Review { missed_deadline: true, ..review.followed_by(terms.on_timeout, board) })
    }

    /// The closing verdict on a run that has finished.
    pub fn of_run(board: &Blackboard, verdict: Verdict, by: &str) -> Review {
        let files = board.drafts.iter().flat_map(|draft| &draft.files);
        let covers = files.flat_map(|file| [file.marked.hash().to_owned(), file.unmarked.hash().to_owned()]);
        let ReviewState { ticket, tells_of_release, tells_of_rejection, .. } = &board.review;
        let steps_follow = *if verdict == Verdict::Approve { tells_of_release } else { tells_of_rejection };
        Review { ticket: ticket.clone(), steps_follow, ..Review::new(verdict, by, None, covers.collect()) }
    }

    /// Sends a step's words back. There is no such verdict on a step that computes.
    pub fn sending_back(entry: &Entry, by: &str) -> Option<Review> {
        let asked = entry.details().revisable.as_deref()?;
        Some(Review::new(Verdict::Revise, by, Some(entry.path.to_string()), vec![asked.to_owned()]))
    }

    /// Whether it starts the revision after `current`. Of parts that went back together, only the first does.
    pub(crate) fn starts_revision(&self, current: u32) -> bool {
        self.verdict == Verdict::Revise && self.joint_revision != Some(current)
    }

    /// Whether the run is walked again after it.
    pub fn lets_run_go_on(&self) -> bool {
        self.steps_follow || self.step.is_some() && self.verdict != Verdict::Reject
    }

    pub(crate) fn why_rejected(&self) -> Text {
        let (by, step) = (&self.by, self.step.as_deref().unwrap_or_default());
        match &self.comment {
            _ if self.missed_deadline => text!("`{step}` 的期限已过", "the deadline of `{step}` passed"),
            Some(comment) => text!("{by} 已驳回：{comment}", "{by} rejected it: {comment}"),
            None => text!("{by} 已驳回", "{by} rejected it"),
        }
    }

    pub(crate) fn covers(&self, key: &str) -> bool {
        self.covers.iter().any(|covered| covered == key)
    }

    pub(crate) fn answers(&self, waiting: &Waiting) -> bool {
        waiting.key.as_ref().is_some_and(|key| self.covers(key))
    }

    /// Whether it is on what the run says, and not on whether a call is to be made.
    pub(crate) fn is_on_content(&self) -> bool {
        self.kind == Ask::Review && self.interrupted_call.is_none()
    }
}
