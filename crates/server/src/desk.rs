//! What the pages and the API can do with runs, and who may. Everything here blocks.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::http::StatusCode;
use lockgate_core::data::Data;
use lockgate_core::log::RunFilter;
use lockgate_core::review::Verdict;
use lockgate_core::{Language, Request, Status, Value, Values, text};
use lockgate_runner::{Decision, ListedRun, Part, Run, Runs, Snapshot, Submitted, own_run};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::refusal::{Answer, Refusal};
use crate::room::Room;
use crate::submission::{Changes, Submission};
use crate::{Grant, Holder, LiveCatalog, Settings, Wake};

const LONGEST_PAGE: usize = 1000;

pub struct Desk {
    pub catalog: LiveCatalog,
    pub runs: Runs,
    pub settings: Settings,
    pub wake: Wake,
    pub room: Room,
    /// It has had tokens. Losing their file must not open it to everybody.
    pub is_closed: AtomicBool,
}

/// Who a request comes from.
#[derive(Clone)]
pub struct Caller {
    /// A server without tokens knows nobody, and lets them do anything.
    pub holder: Option<Holder>,
    pub language: Language,
}

impl Caller {
    pub fn may(&self, grant: Grant) -> bool {
        self.holder.as_ref().is_none_or(|holder| holder.grants.contains(&grant))
    }

    pub fn groups(&self) -> &[String] {
        self.holder.as_ref().map_or(&[], |holder| &holder.groups)
    }

    /// The name whose runs are the only ones that this caller may know of.
    fn confined_to(&self) -> Option<&str> {
        self.holder.as_ref().filter(|_| !self.may(Grant::Review)).map(|holder| &*holder.name)
    }

    fn may_read(&self, run: &Run) -> bool {
        self.confined_to().is_none_or(|name| run.submitted_by.as_deref() == Some(name))
    }

    pub fn may_resume(&self, run: &Run) -> bool {
        self.may(Grant::Submit) && self.may_read(run)
    }

    pub fn may_cancel(&self, run: &Run) -> bool {
        self.may(Grant::Review) || self.may_resume(run)
    }

    pub fn require(&self, grant: Grant) -> Answer<()> {
        let lacking = || {
            text!(
                "你的令牌没有 {grant} 权限。请向管理员申请。",
                "your token does not grant `{grant}`. Ask for one that does."
            )
        };
        if self.may(grant) { Ok(()) } else { Err(Refusal::forbidden(lacking())) }
    }

    /// The token's name, whatever the request claims.
    pub fn name(&self, claimed: Option<&str>) -> Option<String> {
        let name = self.holder.as_ref().map(|holder| &*holder.name).or(claimed);
        name.map(|name| name.trim().to_owned()).filter(|name| !name.is_empty())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Judgement {
    pub verdict: Verdict,
    /// Required on a server without tokens. On any other, the token's name is recorded instead.
    pub by: Option<String>,
    /// Why. With `revise`, what the role is to change.
    pub comment: Option<String>,
    /// What the verdict answers: the `ticket` of a waiting step, or that of the run for its closing review. It may be
    /// left out only if the run has never asked anything else that fits `step` and `revision`.
    pub ticket: Option<String>,
    /// The step to answer or send back.
    pub step: Option<String>,
    /// With `revise`, the words that replace the role's.
    pub text: Option<String>,
    /// With `revise`, several parts to send back as one revision, in place of `step`, `text` and `comment`.
    #[serde(default)]
    pub parts: Vec<Part>,
    /// With `approve`, what an interrupted call turned out to give. Without it the call is made again.
    pub result: Option<Value>,
    /// With `approve` on a `repeated_call`, the earlier call stands and no new one is made.
    #[serde(default)]
    pub keep: bool,
    /// With `approve`, what is filled in of the step's form.
    #[serde(default)]
    pub answers: Values,
    /// The revision that the reviewer has read. If the run has changed since, the verdict is refused.
    pub revision: Option<u32>,
}

impl Judgement {
    pub fn new(verdict: Verdict) -> Judgement {
        let (by, comment, ticket, step, text, parts, result, keep, answers, revision) = Default::default();
        Judgement { verdict, by, comment, ticket, step, text, parts, result, keep, answers, revision }
    }
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cancelling {
    /// On a server with tokens, the token's name is recorded instead.
    by: Option<String>,
    comment: Option<String>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Search {
    /// The guard has read it.
    #[schemars(skip)]
    pub lang: serde::de::IgnoredAny,
    /// One status, or several with commas.
    pub status: String,
    pub workflow: String,
    /// Words that must each be in the question, the id or the asker's name.
    pub q: String,
    pub offset: usize,
    /// The default is 50.
    #[schemars(range(max = 1000))]
    pub limit: Option<usize>,
}

impl Search {
    /// It finds only runs that the caller may read.
    pub fn filter(&self, caller: &Caller) -> Answer<RunFilter> {
        let status = |name: &str| {
            serde_json::from_value::<Status>(name.trim().into())
                .map_err(|error| Refusal::malformed(&format!("`status`: {error}.")))
        };
        let mut filter = RunFilter::default();
        filter.statuses = self.status.split(',').filter(|name| !name.is_empty()).map(status).collect::<Answer<_>>()?;
        filter.workflow_id = Some(self.workflow.clone()).filter(|id| !id.is_empty());
        filter.submitted_by = caller.confined_to().map(str::to_owned);
        filter.words = self.q.clone();
        (filter.offset, filter.limit) = (self.offset, Some(self.limit.unwrap_or(50).min(LONGEST_PAGE)));
        Ok(filter)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Found {
    pub runs: Vec<ListedRun>,
    /// On all pages together.
    pub total: usize,
}

impl Desk {
    /// Whether anybody may do anything, since there are no tokens.
    pub fn is_open(&self) -> bool {
        !self.is_closed.load(Ordering::Relaxed) && !self.settings.tokens.are_in_use()
    }

    /// Runs `work` where it may block.
    pub async fn does<T: Send + 'static>(
        self: &Arc<Desk>,
        work: impl FnOnce(&Desk) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let desk = self.clone();
        tokio::task::spawn_blocking(move || work(&desk)).await.map_err(|_| Refusal::crashed())?
    }

    /// The one way to a run. One that the caller may not read is as absent as one that does not exist.
    pub fn snapshot(&self, caller: &Caller, run_id: &str) -> Answer<Snapshot> {
        self.runs.head(run_id)?.ok_or_else(|| Refusal::absent(run_id))?;
        Some(self.runs.snapshot(run_id)?)
            .filter(|snapshot| caller.may_read(&snapshot.run))
            .ok_or_else(|| Refusal::absent(run_id))
    }

    /// How many records a run has, which grows whenever anything happens to it. Its log is not read.
    pub fn records(&self, caller: &Caller, run_id: &str) -> Answer<u64> {
        let is_readable = caller.confined_to().is_none() || caller.confined_to() == self.runs.asker(run_id)?.as_deref();
        self.runs.head(run_id)?.filter(|_| is_readable).map(|head| head.records).ok_or_else(|| Refusal::absent(run_id))
    }

    pub fn search(&self, caller: &Caller, search: &Search, waiting_first: bool) -> Answer<Found> {
        let mut filter = search.filter(caller)?;
        filter.waiting_first = waiting_first;
        Ok(Found { runs: self.runs.list(&filter)?, total: self.runs.count(&filter)? })
    }

    /// A submission's uploads, with the kept tables that it names.
    pub fn data_of(&self, caller: &Caller, submission: &Submission) -> Answer<Data> {
        let Some(name) = said(submission.tables.clone()) else { return Ok(submission.data()) };
        let kept = self.shelf(caller)?.open(&name)?.data;
        Ok(kept.clone().amended(submission.data_beside(kept.files)))
    }

    /// Only a run that the caller may read can be followed, since its tables come with it.
    pub fn request_of(&self, caller: &Caller, mut submission: Submission) -> Answer<Request> {
        let (data, earlier) = (self.data_of(caller, &submission)?, said(submission.follows.take()));
        let request = submission.request().data(data);
        let Some(earlier) = earlier else { return Ok(request) };
        self.snapshot(caller, &earlier)?;
        Ok(self.runs.follow_up(&earlier, request)?)
    }

    /// Also says whether the run is new.
    pub fn submit(&self, caller: &Caller, request: Request, key: Option<&str>) -> Answer<(Run, bool)> {
        caller.require(Grant::Submit)?;
        request.require_substance().map_err(Refusal::bad)?;
        let name = caller.name(request.asker()).unwrap_or_default();
        match self.runs.submit(&self.catalog.now().engine, request.by(&name), key, self.settings.queue)? {
            Submitted::New(run) => Ok((self.woken(run), true)),
            Submitted::Known(run) => Ok((run, false)),
            Submitted::QueueFull => Err(self.queue_is_full()),
        }
    }

    pub fn queue_is_full(&self) -> Refusal {
        let capacity = self.settings.queue;
        let message = text!(
            "队列已满（{capacity} 个）。请稍后再提交。",
            "the queue is full, at {capacity} runs. Send the request again later."
        );
        Refusal::new(StatusCode::TOO_MANY_REQUESTS, message)
    }

    pub fn review(&self, caller: &Caller, run_id: &str, judgement: Judgement) -> Answer<Run> {
        caller.require(Grant::Review)?;
        let Judgement { verdict, by, comment, ticket, step, text, parts, result, keep, answers, revision } = judgement;
        let nameless = || {
            Refusal::bad(text!(
                "复核意见需要署名。请填写你的姓名。",
                "a verdict needs the reviewer's name. Give it as `by`."
            ))
        };
        let run = self.snapshot(caller, run_id)?.run;
        let by = caller.name(by.as_deref()).ok_or_else(nameless)?;
        if verdict == Verdict::Approve && run.bars(&by) {
            return Err(Refusal::forbidden(own_run()));
        }
        let mut decision = Decision::new(verdict, &by);
        (decision.comment, decision.step, decision.text) = (said(comment), said(step), text);
        (decision.ticket, decision.result, decision.keep, decision.revision) = (said(ticket), result, keep, revision);
        (decision.parts, decision.answers, decision.groups) = (parts, answers, caller.groups().to_vec());
        if let Some(why) = self.runs.forbids(run_id, &decision) {
            return Err(Refusal::forbidden(why));
        }
        Ok(self.woken(self.runs.review(run_id, &decision).map_err(Refusal::untimely)?.leave()?))
    }

    pub fn resume(&self, caller: &Caller, run_id: &str, changes: Changes) -> Answer<Run> {
        caller.require(Grant::Submit)?;
        let snapshot = self.snapshot(caller, run_id)?;
        let changes = changes.to(&snapshot)?;
        let run = snapshot.run;
        let by = caller.name(changes.asker());
        let is_open = !run.status.is_final() && !run.is_under_way();
        let refused = |error| if is_open { Refusal::from(error) } else { Refusal::untimely(error) };
        Ok(self.woken(self.runs.resume(run_id, changes, by.as_deref()).map_err(refused)?.leave()?))
    }

    pub fn cancel(&self, caller: &Caller, run_id: &str, Cancelling { by, comment }: Cancelling) -> Answer<Run> {
        if !caller.may_cancel(&self.snapshot(caller, run_id)?.run) {
            caller.require(Grant::Submit)?;
        }
        let cancelled = self.runs.cancel(run_id, caller.name(by.as_deref()).as_deref(), said(comment).as_deref());
        Ok(self.woken(cancelled.map_err(Refusal::untimely)?))
    }

    pub fn woken(&self, run: Run) -> Run {
        (self.wake)(&run.run_id);
        run
    }
}

/// A form sends a field that was left empty.
pub fn said(text: Option<String>) -> Option<String> {
    text.filter(|text| !text.trim().is_empty())
}
