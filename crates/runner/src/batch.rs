//! Many requests at once. They share their catalogue, their data and their commits.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use lockgate_core::spec::FieldType;
use lockgate_core::{Engine, Error, Request, Result, RunLog, Value};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::batch_marker::Marker;
use crate::intake::Intake;
use crate::{Drive, Run, Runs, run_id};

/// Runs that have stopped share a commit: up to so many, and those that stop within this time or the commit before.
const RUNS_IN_COMMIT: usize = 1000;
const GATHERING: Duration = Duration::from_millis(2);

/// Runs that are next in the order given, each with its place.
pub type Reported = Vec<(usize, Result<Run>)>;

enum Stopped {
    Uncommitted(Box<Drive>),
    Unstored(Box<Run>),
}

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

    /// Runs up to `concurrency` requests at a time, on all threads of the runtime, and reports each once it is on
    /// disk, in the order given.
    ///
    /// A bad request is reported as an error, and stops nothing. An `Err` means that the store cannot be written.
    pub async fn run(
        self,
        requests: Vec<Result<Request>>,
        concurrency: usize,
        report: impl FnMut(Reported),
    ) -> Result<()> {
        self.take(requests, concurrency, report).await?.end()
    }

    /// The same in a store that is [queueing](Runs::queueing). All are queued, `wake` is given their ids, and each is
    /// reported once workers have taken it as far as it can go.
    #[doc(hidden)]
    pub async fn hand_over(
        self,
        requests: Vec<Result<Request>>,
        wake: impl AsyncFnOnce(Vec<String>),
        mut report: impl FnMut(Reported),
    ) -> Result<()> {
        let mut queued = Vec::new();
        let note = |runs: Reported| {
            queued.extend(runs.into_iter().map(|(_, run)| run.map(|run| (run.is_under_way(), run.run_id))))
        };
        let batch = self.take(requests, 1, note).await?;
        let (runs, _) = batch
            .stored
            .as_ref()
            .ok_or_else(|| Error::usage("a batch without a store cannot be handed to workers."))?;
        wake(queued.iter().flatten().filter(|(is_under_way, _)| *is_under_way).map(|(_, id)| id.clone()).collect())
            .await;
        for (index, one) in queued.into_iter().enumerate() {
            match async { runs.follow(&one?.1, None).await }.await {
                Err(error @ Error::Store(_)) => return Err(error),
                run => report(vec![(index, run)]),
            }
        }
        batch.end()
    }

    fn end(&self) -> Result<()> {
        self.stored.as_ref().map_or(Ok(()), |(_, marker)| marker.remove())
    }

    async fn take(
        mut self,
        requests: Vec<Result<Request>>,
        concurrency: usize,
        mut report: impl FnMut(Reported),
    ) -> Result<Arc<Batch>> {
        let (run_ids, (sender, mut receiver)) = (self.run_ids(&requests)?, mpsc::channel(RUNS_IN_COMMIT));
        let (batch, waiting) = (Arc::new(self), Arc::new(Mutex::new(requests.into_iter().zip(run_ids).enumerate())));
        // Dropping them ends the runs under way.
        let mut lanes = JoinSet::new();
        for sender in std::iter::repeat_n(sender, concurrency.max(1)) {
            let (batch, waiting) = (batch.clone(), waiting.clone());
            lanes.spawn(async move {
                let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
                while let Some((index, (request, run_id))) = next() {
                    let stopped = batch.walk(request, run_id).await;
                    let is_broken = matches!(stopped, Err(Error::Store(_)));
                    if sender.send((index, stopped)).await.is_err() || is_broken {
                        break;
                    }
                }
            });
        }
        let (mut stopped, mut ready, mut next) = (Vec::new(), BTreeMap::new(), 0);
        while let Some(first) = receiver.recv().await {
            if receiver.len() < RUNS_IN_COMMIT / 4 {
                tokio::time::sleep(GATHERING).await;
            }
            stopped.extend(
                [first].into_iter().chain(std::iter::from_fn(|| receiver.try_recv().ok()).take(RUNS_IN_COMMIT)),
            );
            stopped.sort_by_key(|(index, _)| *index);
            commit(&mut stopped)?;
            for (index, one) in stopped.drain(..) {
                match one.and_then(Stopped::view) {
                    Err(error @ Error::Store(_)) => return Err(error),
                    run => ready.insert(index, run),
                };
            }
            let in_order = std::iter::from_fn(|| ready.remove_entry(&next).inspect(|_| next += 1));
            report(in_order.map(|(index, run)| (index, run.map(|run| *run))).collect());
            // Runs that never wait must still let the runtime notice Ctrl-C.
            tokio::task::yield_now().await;
        }
        // This passes on a panic, which would otherwise only leave runs unreported.
        lanes.join_all().await;
        Ok(batch)
    }

    async fn walk(&self, request: Result<Request>, run_id: String) -> Result<Stopped> {
        let mut drive = self.drive(request?, run_id)?;
        drive.walk(&|_| {}).await?;
        Ok(if self.is_stored() { Stopped::Uncommitted(drive.into()) } else { Stopped::Unstored(drive.view()?.into()) })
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
            Some(head) if head.summary.status.is_under_way() && !runs.queue.is_in_use => {
                runs.resume(&run_id, Request::default(), None)
            }
            Some(_) => Ok(Drive::of(runs, runs.log(&run_id)?, None)),
        }
    }
}

impl Stopped {
    fn view(self) -> Result<Box<Run>> {
        match self {
            Stopped::Uncommitted(drive) => drive.view().map(Box::new),
            Stopped::Unstored(run) => Ok(run),
        }
    }
}

fn commit(stopped: &mut [(usize, Result<Stopped>)]) -> Result<()> {
    let drives = stopped
        .iter_mut()
        .filter_map(|(_, one)| if let Ok(Stopped::Uncommitted(drive)) = one { Some(drive) } else { None });
    let drives: Vec<_> = drives.collect();
    match RunLog::commit_all(&drives.iter().filter_map(|drive| drive.log().cloned()).collect::<Vec<_>>()) {
        // One of them has been cancelled.
        Err(Error::Conflict) => drives.into_iter().try_for_each(|drive| drive.commit()),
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
