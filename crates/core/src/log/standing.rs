//! Where a run stands: what its records come to, its steps and calls aside.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::RunSummary;
use super::record::{Record, Start};
use crate::{Blackboard, Job, Progress, Verdict};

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
    /// The path of the step that a reviewer sent back.
    pub step: Option<String>,
}

pub struct Standing {
    pub job: Job,
    pub board: Blackboard,
    pub revisions: Vec<Revision>,
    pub updated_at: Timestamp,
    /// If the run was queued since it last stopped, how often it has been taken up since then.
    pub takes: Option<u32>,
}

impl Standing {
    pub fn new(start: &Start) -> Standing {
        let board = Blackboard { progress: Progress::Started, ..Blackboard::default() };
        Standing { job: start.job.clone(), board, revisions: Vec::new(), updated_at: start.at, takes: None }
    }

    pub fn apply(&mut self, record: Record) {
        let number = self.revisions.len() as u32 + 2;
        self.updated_at = match record {
            Record::Started(_) | Record::Step(_) | Record::Calling(_) | Record::Called(_) => return,
            Record::Stopped(stop) => {
                (self.board, self.takes) = (stop.board, None);
                stop.at
            }
            Record::Reviewed(review) => {
                let at = review.at;
                if review.verdict == Verdict::Revise {
                    let (by, step) = (Some(review.by.clone()), review.step.clone());
                    self.revisions.push(Revision { number, at, by, inputs: Vec::new(), data: false, step });
                }
                self.board.reviewed(review);
                at
            }
            Record::Resumed(resume) => {
                if let Some(job) = resume.job {
                    let (inputs, data) = (job.inputs_unlike(&self.job), job.data != self.job.data);
                    self.revisions.push(Revision { number, at: resume.at, by: resume.by, inputs, data, step: None });
                    self.job = job;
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
                self.board.progress = Progress::Cancelled;
                self.board.cancellation = Some(cancellation);
                at
            }
        }
    }

    pub fn summary(&self, start: &Start) -> RunSummary {
        RunSummary {
            run_id: start.run_id.clone(),
            workflow_id: self.job.route.workflow_id.clone(),
            status: self.board.status(),
            question: self.job.question.chars().take(LISTED_CHARACTERS).collect(),
            started_at: start.at,
            updated_at: self.updated_at,
        }
    }
}
