//! Many requests at once. They share their catalogue, their data and their commits.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use lockgate_core::spec::FieldType;
use lockgate_core::{Blob, Engine, Error, Lock, Request, Result, RunLog, Status, Value};
use tokio::time::{Instant, timeout_at};

use crate::files::{unwritable, write_whole};
use crate::intake::Intake;
use crate::{Drive, Run, Runs, run_id};

/// Runs that have stopped share a commit, up to these bounds.
const RUNS_IN_COMMIT: usize = 1000;
const TIME_IN_COMMIT: Duration = Duration::from_millis(100);

pub struct Batch {
    intake: Intake,
    stored: Option<Stored>,
}

/// A batch leaves a marker until it has reached its end. The ids of its runs follow from the id in that file.
struct Stored {
    runs: Runs,
    id: String,
    marker: PathBuf,
    is_continued: bool,
    _lock: Lock,
}

impl Batch {
    /// Begins the batch called `name`. If one of that name was interrupted it is continued, unless `afresh`.
    pub fn open(engine: &Engine, runs: Option<&Runs>, name: &str, afresh: bool) -> Result<Batch> {
        let mut intake = Intake::new(engine);
        intake.shares_data = true;
        Batch::on(intake, runs, name, afresh)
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
        Ok((Batch::on(intake, runs, &format!("{input} {}", request.fingerprint()), afresh)?, requests))
    }

    fn on(intake: Intake, runs: Option<&Runs>, name: &str, afresh: bool) -> Result<Batch> {
        let Some(runs) = runs else { return Ok(Batch { intake, stored: None }) };
        let key = format!("batch-{}", &Blob::new(name.as_bytes()).hash()[..32]);
        let busy = || Error::usage("another process is running this batch. Wait for it, or stop it first.");
        let (lock, marker) = (runs.create()?.lock(&key)?.ok_or_else(busy)?, runs.folder().join("batches").join(&key));
        let is_id = |id: &String| !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let unfinished = std::fs::read_to_string(&marker).ok().filter(|id| is_id(id) && !afresh);
        let (is_continued, id) = (unfinished.is_some(), unfinished.unwrap_or_else(run_id::random));
        write_whole(&marker, true, |file| file.write_all(id.as_bytes()))?;
        Ok(Batch { intake, stored: Some(Stored { runs: runs.clone(), id, marker, is_continued, _lock: lock }) })
    }

    pub fn is_stored(&self) -> bool {
        self.stored.is_some()
    }

    /// Whether it finishes an interrupted batch, whose finished runs it only reports.
    pub fn is_continued(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored.is_continued)
    }

    /// Runs up to `concurrency` requests at a time, and reports each once it is on disk, in the order given.
    ///
    /// A bad request is reported as an error, and stops nothing. An `Err` means that the store cannot be written.
    pub async fn run(
        self,
        requests: Vec<Result<Request>>,
        concurrency: usize,
        mut report: impl FnMut(usize, Result<Run>),
    ) -> Result<()> {
        let mut seen = HashMap::new();
        let walks = requests.into_iter().enumerate().map(|(index, request)| {
            let drive = request.and_then(|request| self.drive(request, &mut seen));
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
        let marker = self.stored.as_ref().map(|stored| &stored.marker);
        marker.map_or(Ok(()), |marker| std::fs::remove_file(marker).map_err(|error| unwritable(marker, &error)))
    }

    /// `seen` counts the requests so far, since two lines that say the same are still two runs.
    fn drive(&self, request: Request, seen: &mut HashMap<Arc<str>, usize>) -> Result<Drive> {
        let Some(Stored { runs, id, is_continued, .. }) = &self.stored else {
            return Drive::begin(&self.intake, request, None, run_id::random());
        };
        let fingerprint = request.fingerprint();
        let count = seen.entry(fingerprint.clone()).and_modify(|count| *count += 1).or_default();
        let run_id = run_id::in_batch(id, &format!("{fingerprint} {count}"));
        match if *is_continued { runs.create()?.head(&run_id)? } else { None } {
            None => Drive::begin(&self.intake, request, Some(runs), run_id),
            Some(head) if head.summary.status == Status::Running => runs.resume(&run_id, Request::default(), None),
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
