//! Where a run stands: what its records come to, its steps and calls aside.

use jiff::Timestamp;
use serde::Serialize;

use super::RunSummary;
use super::record::{Record, Start};
use crate::{Blackboard, Job, Progress, Verdict};

/// How much of a question a list of runs shows.
const LISTED_CHARACTERS: usize = 200;

/// A change to a run after its start, which is revision 1.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Revision {
    pub number: u32,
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
}

impl Standing {
    pub fn new(start: &Start) -> Standing {
        let board = Blackboard { progress: Progress::Started, ..Blackboard::default() };
        Standing { job: start.job.clone(), board, revisions: Vec::new(), updated_at: start.at }
    }

    pub fn apply(&mut self, record: Record) {
        let number = self.revisions.len() as u32 + 2;
        self.updated_at = match record {
            Record::Started(_) | Record::Step(_) | Record::Calling(_) | Record::Called(_) => return,
            Record::Stopped(stop) => {
                self.board = stop.board;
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
