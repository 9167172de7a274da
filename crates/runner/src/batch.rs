//! Many requests at once. They share their catalogue, their data and their commits.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use futures_util::{StreamExt, stream};
use lockgate_core::spec::FieldType;
use lockgate_core::{Engine, Error, Request, Result, RunLog, Status, Value};
use tokio::time::{Instant, timeout_at};

use crate::batch_marker::Marker;
use crate::intake::Intake;
use crate::{Drive, Run, Runs, run_id};

/// Runs that have stopped share a commit, up to these bounds.
const RUNS_IN_COMMIT: usize = 1000;
const TIME_IN_COMMIT: Duration = Duration::from_millis(100);

pub struct Batch {
    intake: Intake,
    stored: Option<(Runs, Marker)>,
}

impl Batch {
    /// Begins a batch. If one that had any of its `names` was interrupted, that is continued, unless `afresh`.
    pub fn open(engine: &Engine, runs: Option<&Runs>, names: &[&str], afresh: bool) -> Result<Batch> {
        let mut intake = Intake::new(engine);
        intake.shares_data = true;
        Batch::on(intake, runs, names, afresh)
    }

    /// The batch of a request once for each value that `input` can have: its `choices`, or else each entity or period
    /// in the data. Each request comes with the name that a person knows its value by.
    pub fn of_each(
        engine: &Engine,
        runs: Option<&Runs>,
        request: &Request,
        input: &str,
        afresh: bool,
    ) -> Result<(Batch, Vec<(String, Request)>)> {
        let intake = Intake::new(engine);
        let requests = each(&intake, request, input)?;
        Ok((Batch::on(intake, runs, &[&format!("{input} {}", request.fingerprint())], afresh)?, requests))
    }

    fn on(intake: Intake, runs: Option<&Runs>, names: &[&str], afresh: bool) -> Result<Batch> {
        let stored = runs.map(|runs| Marker::take(runs, names, afresh).map(|marker| (runs.clone(), marker)));
        Ok(Batch { intake, stored: stored.transpose()? })
    }

    pub fn is_stored(&self) -> bool {
        self.stored.is_some()
    }

    /// Whether it finishes an interrupted batch, whose finished runs it only reports.
    pub fn is_continued(&self) -> bool {
        self.stored.as_ref().is_some_and(|(_, marker)| marker.is_continued)
    }

    /// Runs up to `concurrency` requests at a time, and reports each once it is on disk, in the order given.
    ///
    /// A bad request is reported as an error, and stops nothing. An `Err` means that the store cannot be written.
    pub async fn run(
        mut self,
        requests: Vec<Result<Request>>,
        concurrency: usize,
        report: impl FnMut(usize, Result<Run>),
    ) -> Result<()> {
        self.take(requests, concurrency, report).await?;
        self.stored.map_or(Ok(()), |(_, marker)| marker.remove())
    }

    /// The same in a store that is [queueing](Runs::queueing). All are queued, `wake` is given their ids, and each is
    /// reported once workers have taken it as far as it can go.
    pub async fn hand_over(
        mut self,
        requests: Vec<Result<Request>>,
        wake: impl AsyncFnOnce(Vec<String>),
        mut report: impl FnMut(usize, Result<Run>),
    ) -> Result<()> {
        let mut queued = Vec::new();
        self.take(requests, 1, |_, run| queued.push(run.map(|run| (run.is_under_way(), run.run_id)))).await?;
        let (runs, marker) =
            self.stored.ok_or_else(|| Error::usage("a batch without a store cannot be handed to workers."))?;
        wake(queued.iter().flatten().filter(|(is_under_way, _)| *is_under_way).map(|(_, id)| id.clone()).collect())
            .await;
        for (index, one) in queued.into_iter().enumerate() {
            match async { runs.follow(&one?.1, None).await }.await {
                Err(error @ Error::Store(_)) => return Err(error),
                run => report(index, run),
            }
        }
        marker.remove()
    }

    async fn take(
        &mut self,
        requests: Vec<Result<Request>>,
        concurrency: usize,
        mut report: impl FnMut(usize, Result<Run>),
    ) -> Result<()> {
        let run_ids = self.run_ids(&requests)?;
        let walks = requests.into_iter().zip(run_ids).enumerate().map(|(index, (request, run_id))| {
            let drive = request.and_then(|request| self.drive(request, run_id));
            async move {
                let walked = async {
                    let mut drive = drive?;
                    drive.walk(&|_| {}).await.map(|()| drive)
                };
                (index, walked.await)
            }
        });
        let mut walks = stream::iter(walks).buffer_unordered(concurrency.max(1));
        let (mut stopped, mut due, mut ready, mut next) = (Vec::new(), Instant::now(), BTreeMap::new(), 0);
        let mut has_more = true;
        while has_more {
            if stopped.is_empty() {
                due = Instant::now() + TIME_IN_COMMIT;
            }
            match timeout_at(due, walks.next()).await {
                Ok(Some((_, Err(error @ Error::Store(_))))) => return Err(error),
                Ok(Some(one)) => stopped.push(one),
                Ok(None) => has_more = false,
                Err(_) => {}
            }
            if has_more && stopped.len() < RUNS_IN_COMMIT && Instant::now() < due {
                continue;
            }
            commit(&mut stopped)?;
            for (index, drive) in stopped.drain(..) {
                match drive.and_then(Drive::view) {
                    Err(error @ Error::Store(_)) => return Err(error),
                    run => ready.insert(index, run),
                };
            }
            while let Some(run) = ready.remove(&next) {
                report(next, run);
                next += 1;
            }
            // Runs that never wait must still let the runtime notice Ctrl-C.
            tokio::task::yield_now().await;
        }
        Ok(())
    }

    /// In a store, a request has the same id however often its batch is taken up.
    fn run_ids(&mut self, requests: &[Result<Request>]) -> Result<Vec<String>> {
        let Some((_, marker)) = &mut self.stored else {
            return Ok(requests.iter().map(|_| run_id::random()).collect());
        };
        // Two lines that say the same are still two runs.
        let mut seen = HashMap::new();
        let id = |request: &Result<Request>| {
            let fingerprint = request.as_ref().map(Request::fingerprint).unwrap_or_default();
            let count = seen.entry(fingerprint.clone()).and_modify(|count| *count += 1).or_insert(0);
            run_id::in_batch(&marker.id, &format!("{fingerprint} {count}"))
        };
        let run_ids: Vec<String> = requests.iter().map(id).collect();
        marker.write(run_ids.clone()).map(|()| run_ids)
    }

    fn drive(&self, request: Request, run_id: String) -> Result<Drive> {
        let Some((runs, marker)) = &self.stored else { return Drive::begin(&self.intake, request, None, run_id) };
        match if marker.is_continued { runs.create()?.head(&run_id)? } else { None } {
            None => Drive::begin(&self.intake, request, Some(runs), run_id),
            Some(head) if matches!(head.summary.status, Status::Running | Status::Queued) && !runs.queue.is_in_use => {
                runs.resume(&run_id, Request::default(), None)
            }
            Some(_) => Ok(Drive::of(runs, runs.log(&run_id)?, None)),
        }
    }
}

fn commit(stopped: &mut [(usize, Result<Drive>)]) -> Result<()> {
    let logs: Vec<RunLog> = stopped.iter().filter_map(|(_, drive)| drive.as_ref().ok()?.log().cloned()).collect();
    match RunLog::commit_all(&logs) {
        // One of them has been cancelled.
        Err(Error::Conflict) => {
            stopped.iter_mut().filter_map(|(_, drive)| drive.as_mut().ok()).try_for_each(Drive::commit)
        }
        committed => committed,
    }
}

fn each(intake: &Intake, request: &Request, input: &str) -> Result<Vec<(String, Request)>> {
    if request.gives(input) {
        return Err(Error::usage(format!("`--each {input}` gives that input every value. Do not also give it one.")));
    }
    let (catalog, open) = (intake.engine.catalog(), request.clone().input(input, Value::none()));
    let prepared = intake.prepare(open, "".as_ref())?;
    let (field, language) = (catalog.field(input, catalog.family_of(&prepared.job.route)), prepared.job.language);
    let panel = || prepared.tables.panel(catalog.vocabulary());
    let unnamed = |value: String| (value.clone(), value);
    let values: Vec<(String, String)> = match field.kind {
        _ if !field.choices.is_empty() => field.choices.iter().map(|choice| unnamed(choice.to_owned())).collect(),
        FieldType::Entity => panel()?
            .entities
            .iter()
            .map(|entity| (crate::question::describe(entity, language), entity.code.clone()))
            .collect(),
        FieldType::Period => panel()?.periods.iter().map(|period| unnamed(period.to_string())).collect(),
        _ => {
            return Err(Error::usage(format!(
                "`--each` takes an input that has `choices`, or the type `entity` or `period`, and `{input}` has neither. Use `lockgate batch` for a list of your own."
            )));
        }
    };
    if values.is_empty() {
        return Err(Error::usage(format!("the data has no value for `{input}`, so `--each` has nothing to run.")));
    }
    Ok(values.into_iter().map(|(name, value)| (name, request.clone().typed_input(input, &value))).collect())
}
