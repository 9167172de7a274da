//! A person's verdict on a waiting run.

use std::sync::Arc;

use lockgate_core::{Blackboard, Blob, Context, Engine, Error, Nodes, Observer, Result, RunLog, Status, Verdict};

use crate::tables::Tables;
use crate::{Run, Runs};

impl Runs {
    /// Records a verdict. After an approved step the run goes on, under the catalogue that it started with.
    pub async fn review(
        &self,
        id: &str,
        verdict: Verdict,
        by: &str,
        comment: Option<&str>,
        nodes: &Nodes,
        observer: Observer<'_>,
    ) -> Result<Run> {
        if by.trim().is_empty() {
            return Err(Error::usage("a verdict needs the reviewer's name. Give it with `--by NAME`."));
        }
        let log = self.log(id)?;
        let (board, folder) = (log.blackboard(), self.folder_of(log.run_id()));
        if board.status() != Status::NeedsHumanReview {
            return Err(refusal(&log, &board));
        }
        let review = board.verdict(verdict, by.trim(), comment);
        if verdict == Verdict::Approve {
            folder.verify_drafts(&board, log.run_id())?;
        }
        // Built before the verdict is committed, so that a run which cannot go on is left waiting.
        let goes_on = verdict == Verdict::Approve && review.step.is_some();
        let rest = goes_on
            .then(|| Ok::<_, Error>((Engine::new(log.pinned_catalog()?, nodes)?, pinned_tables(&log)?)))
            .transpose()?;
        match log.review(review) {
            Err(Error::Conflict) => {
                return self.log(log.run_id()).and_then(|winner| Err(refusal(&winner, &winner.blackboard())));
            }
            committed => committed?,
        }
        if let Some((engine, tables)) = rest {
            engine.execute(log.job(), self.connect(Context::default().observe(observer).service(tables), &log)).await?;
        }
        self.view(&log)
    }
}

fn pinned_tables(log: &RunLog) -> Result<Arc<Tables>> {
    let mut data = log.job().data.clone();
    for file in &mut data.files {
        file.content = Blob::new(log.bytes(&file.content)?);
    }
    Ok(Tables::new(data))
}

fn refusal(log: &RunLog, board: &Blackboard) -> Error {
    let (id, status) = (log.run_id(), board.status());
    Error::usage(match (status, board.review.verdicts.last()) {
        (Status::NeedsData, _) => {
            format!("run {id} is {status}, and no verdict can open a gate. `lockgate show {id}` says what is short.")
        }
        (_, Some(earlier)) => {
            let decided = if earlier.verdict == Verdict::Approve { "approved" } else { "rejected" };
            format!("run {id} was already {decided} by {} at {:.0}, and is {status}.", earlier.by, earlier.at)
        }
        _ => format!("run {id} is {status}, and is not waiting for a review."),
    })
}
