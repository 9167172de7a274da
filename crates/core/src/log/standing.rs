//! Where a run stands: what its records come to, its steps and calls aside.

use indexmap::IndexMap;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::RunSummary;
use super::asked::{Asked, issue_tickets};
use super::record::{Record, Start};
use crate::blackboard::{Blackboard, Progress};
use crate::job::{Job, Origin};

/// How much of a question a list of runs shows.
const LISTED_CHARACTERS: usize = 200;

/// A change to a run after its start, which is revision 1.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Revision {
    pub number: u32,
    #[schemars(with = "String", extend("format" = "date-time"))]
    pub at: Timestamp,
    pub by: Option<String>,
    /// The inputs that changed.
    pub inputs: Vec<String>,
    /// Whether the data changed.
    pub data: bool,
    /// The path of the step that a reviewer sent back, or of the first of several.
    pub step: Option<String>,
}

pub struct Standing {
    run_id: String,
    first_job: Job,
    /// Each with the revision that brought it.
    later_jobs: Vec<(u32, Job)>,
    pub board: Blackboard,
    pub revisions: Vec<Revision>,
    /// The revision that each verdict was given on.
    pub verdict_revisions: Vec<u32>,
    /// By ticket.
    pub asked: IndexMap<String, Asked>,
    pub updated_at: Timestamp,
    /// If the run was queued since it last stopped, how often it has been taken up since then.
    pub takes: Option<u32>,
}

impl Standing {
    pub fn new(start: &Start) -> Standing {
        let board = Blackboard { progress: Progress::Started, ..Blackboard::default() };
        let run_id = start.run_id.clone();
        let first_job = start.job.clone();
        let updated_at = start.at;
        let (later_jobs, revisions, verdict_revisions, asked, takes) = Default::default();
        Standing { run_id, first_job, later_jobs, board, revisions, verdict_revisions, asked, updated_at, takes }
    }

    pub fn job(&self) -> &Job {
        self.job_at(u32::MAX)
    }

    pub fn job_at(&self, revision: u32) -> &Job {
        self.later_jobs.iter().rfind(|(from, _)| *from <= revision).map_or(&self.first_job, |(_, job)| job)
    }

    pub fn apply(&mut self, record: Record) {
        let current = self.revisions.len() as u32 + 1;
        let number = current + 1;
        self.updated_at = match record {
            Record::Started(_) | Record::Step(_) | Record::Calling(_) | Record::Called(_) | Record::Rounds(_) => return,
            Record::Stopped(stop) => {
                (self.board, self.takes) = (stop.board, None);
                issue_tickets(&self.run_id, current, &mut self.board, &mut self.asked);
                stop.at
            }
            Record::Reviewed(review) => {
                let at = review.at;
                if review.starts_revision(current) {
                    let (by, step) = (Some(review.by.clone()), review.step.clone());
                    self.revisions.push(Revision { number, at, by, inputs: Vec::new(), data: false, step });
                }
                self.verdict_revisions.push(review.joint_revision.map_or(current, |made| made.saturating_sub(1)));
                self.board.reviewed(review);
                at
            }
            Record::Resumed(resume) => {
                if let Some(job) = resume.job {
                    let mut inputs = job.inputs_unlike(self.job());
                    // A default may arrive only once the question is settled, and nobody has changed it.
                    let is_set =
                        |job: &Job, name: &String| job.origins.get(name).is_some_and(|own| *own != Origin::Default);
                    inputs.retain(|name| is_set(&job, name) || is_set(self.job(), name));
                    let data = job.data != self.job().data;
                    self.revisions.push(Revision { number, at: resume.at, by: resume.by, inputs, data, step: None });
                    self.later_jobs.push((number, job));
                }
                self.board.restart();
                self.takes = self.takes.map(|takes| takes + 1);
                if resume.queued {
                    (self.board.progress, self.takes) = (Progress::Submitted, Some(0));
                }
                resume.at
            }
            Record::Cancelled(cancellation) => {
                let at = cancellation.at;
                (self.board.progress, self.board.review.ticket) = (Progress::Cancelled, None);
                self.board.cancellation = Some(cancellation);
                at
            }
        }
    }

    pub fn summary(&self, start: &Start) -> RunSummary {
        RunSummary {
            run_id: start.run_id.clone(),
            workflow_id: self.job().route.workflow_id.clone(),
            status: self.board.status(),
            question: self.job().question.chars().take(LISTED_CHARACTERS).collect(),
            started_at: start.at,
            updated_at: self.updated_at,
        }
    }
}
