//! Many requests at once. They share their catalogue, their data and their commits.

mod line;
pub mod marker;
mod open_files;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use lockgate_core::log::RunLog;
use lockgate_core::spec::FieldType;
use lockgate_core::{Engine, Error, Request, Result, Status, Value, text};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use crate::drive::{Drive, Files, Runs};
use crate::intake::Intake;
use crate::store::{Run, run_id};
use marker::Marker;

/// Runs that have stopped share a commit: up to so many, and those that stop within this time or the commit before.
const RUNS_IN_COMMIT: usize = 1000;
const GATHERING: Duration = Duration::from_millis(2);
/// A commit reads the store's copy of the tables, and compresses its runs' files together. So after a slow one, runs
/// gather for so many times as long as it took, up to a limit.
const GATHERING_FOR_COMMIT: u32 = 20;
const LONGEST_GATHERING: Duration = Duration::from_millis(250);
/// A larger batch leaves its released files in the store. No province has so many counties.
const MOST_RUNS_WITH_FILES: usize = 500;

/// Runs that are next in the order given, each with its place.
pub type Reported = Vec<(usize, Result<Run>)>;

enum Stopped {
    Uncommitted(Box<Drive>),
    Unstored(Box<Run>),
}

pub struct Batch {
    intake: Intake,
    runs: Option<Runs>,
    marker: Option<Marker>,
    afresh: bool,
    writes_all_files: bool,
}

impl Batch {
    /// Begins a batch. A request that an earlier one with any of its `names` had keeps its run, unless `afresh`: that
    /// is resumed if it failed or was interrupted, and otherwise only reported.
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
        let marker = runs.map(|runs| Marker::take(runs, names)).transpose()?;
        Ok(Batch { intake, runs: runs.cloned(), marker, afresh, writes_all_files: false })
    }

    /// It has no path to be known by, and so goes on with any other such batch that had one of its requests.
    pub fn piped(mut self) -> Batch {
        self.marker.iter_mut().for_each(Marker::set_piped);
        self
    }

    /// Has it write the released files of each run, however many runs there are.
    pub fn writing_files(self) -> Batch {
        Batch { writes_all_files: true, ..self }
    }

    /// Whether, with so many requests, it leaves released files in the store until [`Runs::show`] writes them.
    pub fn has_files_on_demand(&self, requests: usize) -> bool {
        let is_own_work = self.runs.as_ref().is_some_and(|runs| !runs.queue.is_in_use);
        is_own_work && requests > MOST_RUNS_WITH_FILES && !self.writes_all_files
    }

    pub fn is_stored(&self) -> bool {
        self.runs.is_some()
    }

    /// Whether it finishes an interrupted batch, whose finished runs it only reports.
    pub fn is_continued(&self) -> bool {
        !self.afresh && self.marker.as_ref().is_some_and(Marker::was_interrupted)
    }

    /// How many of `concurrency` runs at once the limit on open files has room for, once it is raised as far as they
    /// need and it can be. If that is none, the batch is refused.
    pub fn room_for(&self, requests: &[Result<Request>], concurrency: usize) -> Result<usize> {
        let wanted = concurrency.min(requests.len()).max(1);
        let fitting = open_files::runs_at_once(&self.intake.engine, requests.iter().flatten(), wanted)?;
        Ok(if fitting < wanted { fitting } else { concurrency })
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
        let lanes = self.room_for(&requests, concurrency)?;
        end(self.take(requests, lanes, report).await?)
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
        let runs = self.runs.clone().ok_or_else(|| {
            Error::usage(text!(
                "没有存储的批次不能交给工作进程。",
                "a batch without a store cannot be handed to workers."
            ))
        })?;
        let marker = self.take(requests, 1, note).await?;
        wake(queued.iter().flatten().filter(|(is_under_way, _)| *is_under_way).map(|(_, id)| id.clone()).collect())
            .await;
        for (index, one) in queued.into_iter().enumerate() {
            match async { runs.follow(&one?.1, None).await }.await {
                Err(error @ Error::Store(_)) => return Err(error),
                run => report(vec![(index, run)]),
            }
        }
        end(marker)
    }

    async fn take(
        mut self,
        requests: Vec<Result<Request>>,
        concurrency: usize,
        mut report: impl FnMut(Reported),
    ) -> Result<Option<Marker>> {
        let (run_ids, (sender, mut receiver)) = (self.run_ids(&requests)?, mpsc::channel(RUNS_IN_COMMIT));
        let marker = self.marker.take();
        let files = if self.has_files_on_demand(requests.len()) { Files::OnDemand } else { Files::Released };
        let batch = Arc::new(self);
        let waiting = Arc::new(Mutex::new(requests.into_iter().zip(run_ids).enumerate()));
        // Dropping them ends the runs under way.
        let mut lanes = JoinSet::new();
        for sender in std::iter::repeat_n(sender, concurrency.max(1)) {
            let (batch, waiting) = (batch.clone(), waiting.clone());
            lanes.spawn(async move {
                let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).next();
                while let Some((index, (request, (run_id, is_known)))) = next() {
                    let began = Instant::now();
                    let stopped = batch.walk(request, run_id, is_known, files).await;
                    let is_broken = matches!(stopped, Err(Error::Store(_)));
                    if sender.send((index, stopped)).await.is_err() || is_broken {
                        break;
                    }
                    // Timers and Ctrl-C are served only between tasks, and a run may never have had to wait.
                    if began.elapsed() > GATHERING {
                        tokio::task::yield_now().await;
                    }
                }
            });
        }
        let mut stopped = Vec::new();
        let mut ready = BTreeMap::new();
        let mut next = 0;
        let mut gathering = GATHERING;
        while let Some(first) = receiver.recv().await {
            let began = Instant::now();
            while began.elapsed() < gathering && receiver.len() < RUNS_IN_COMMIT / 4 && !receiver.is_closed() {
                tokio::time::sleep(GATHERING).await;
            }
            stopped.extend(
                [first].into_iter().chain(std::iter::from_fn(|| receiver.try_recv().ok()).take(RUNS_IN_COMMIT)),
            );
            stopped.sort_by_key(|(index, _)| *index);
            let began = Instant::now();
            commit(&mut stopped)?;
            gathering = (began.elapsed() * GATHERING_FOR_COMMIT).clamp(GATHERING, LONGEST_GATHERING);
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
        Ok(marker)
    }

    async fn walk(&self, request: Result<Request>, run_id: String, is_known: bool, files: Files) -> Result<Stopped> {
        let mut drive = self.drive(request?, run_id, is_known, files)?;
        drive.files = files;
        drive.walk(&|_| {}).await?;
        // A lock is an open file, and must not wait in line for a shared commit.
        if drive.log().is_some_and(RunLog::holds_lock) {
            drive.commit()?;
        }
        Ok(if self.is_stored() { Stopped::Uncommitted(drive.into()) } else { Stopped::Unstored(drive.view()?.into()) })
    }

    /// The id of each request's run, and whether an earlier batch gave it that.
    fn run_ids(&mut self, requests: &[Result<Request>]) -> Result<Vec<(String, bool)>> {
        let assign =
            |marker: &mut Marker| marker.assign(&line::lines(&self.intake, requests.iter().flatten()), self.afresh);
        let mut assigned = self.marker.as_mut().map(assign).transpose()?.into_iter().flatten();
        let id = |request: &Result<Request>| request.as_ref().ok().and_then(|_| assigned.next());
        Ok(requests.iter().map(id).map(|id| id.unwrap_or_else(|| (run_id::random(), false))).collect())
    }

    fn drive(&self, request: Request, run_id: String, is_known: bool, files: Files) -> Result<Drive> {
        let Some(runs) = self.runs.as_ref().filter(|_| is_known) else {
            return Drive::begin(&self.intake, request, self.runs.as_ref(), run_id, files);
        };
        match runs.head(&run_id)?.map(|head| head.summary.status) {
            None => runs
                .move_pruned_aside(&run_id)
                .and_then(|()| Drive::begin(&self.intake, request, Some(runs), run_id, files)),
            Some(status) if status == Status::Failed || status.is_under_way() && !runs.queue.is_in_use => {
                runs.resume(&run_id, Request::default(), None)
            }
            Some(_) => Ok(Drive::of(runs, runs.log(&run_id)?, None)),
        }
    }
}

fn end(marker: Option<Marker>) -> Result<()> {
    marker.map_or(Ok(()), |mut marker| marker.finish())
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
        return Err(Error::usage(text!(
            "`--each {input}` 会让这个输入取遍所有值。请不要再单独给它赋值。",
            "`--each {input}` gives that input every value. Do not also give it one."
        )));
    }
    let catalog = intake.engine.catalog();
    let open = request.clone().input(input, Value::none());
    let prepared = intake.prepare(open, "".as_ref())?;
    let field = catalog.input_on(&prepared.job.route, input);
    let language = prepared.job.language;
    let panel = || prepared.tables.panel(catalog.vocabulary());
    let unnamed = |value: String| (value.clone(), value);
    let values: Vec<(String, String)> = match field.kind {
        _ if !field.choices.is_empty() => field.choices.iter().map(|choice| unnamed(choice.to_owned())).collect(),
        FieldType::Entity => panel()?
            .entities
            .iter()
            .map(|entity| (lockgate_question::describe(entity, language), entity.code.clone()))
            .collect(),
        FieldType::Period => panel()?.periods.iter().map(|period| unnamed(period.to_string())).collect(),
        _ => {
            return Err(Error::usage(text!(
                "`--each` 只接受有 `choices`，或类型为 `entity`、`period` 的输入，而 `{input}` 都不是。如要用自己的列表，请使用 `lockgate batch`。",
                "`--each` takes an input that has `choices`, or the type `entity` or `period`, and `{input}` has neither. Use `lockgate batch` for a list of your own."
            )));
        }
    };
    if values.is_empty() {
        return Err(Error::usage(text!(
            "数据中没有 `{input}` 的值，`--each` 无可运行。",
            "the data has no value for `{input}`, so `--each` has nothing to run."
        )));
    }
    Ok(values.into_iter().map(|(name, value)| (name, request.clone().typed_input(input, &value))).collect())
}
