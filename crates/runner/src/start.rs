//! From a request to a run. Whatever is wrong with the request is found before anything is written.

use std::sync::Arc;

use jiff::{Timestamp, ZonedDateTime};
use lockgate_core::{Catalog, Context, DataFile, Engine, Error, Job, Observer, Request, Result, RunLog};

use crate::files::RunFolder;
use crate::tables::Tables;
use crate::{Run, Runs, data_inputs, question};

/// Runs a request as far as it can go. Without `runs` no log is kept, and artifacts go to a temporary folder.
pub async fn start(engine: &Engine, request: Request, runs: Option<&Runs>, observer: Observer<'_>) -> Result<Run> {
    let mut job = engine.catalog().prepare(request)?;
    engine.check_runnable(&job.route.workflow_id)?;
    let tables = read_inputs(engine, &mut job)?;
    let run_id = new_run_id();
    let context = Context::default().observe(observer).service(tables);
    let Some(runs) = runs else {
        let (began, folder) =
            (Timestamp::now(), Arc::new(RunFolder(std::env::temp_dir().join(format!("lockgate-{run_id}")))));
        let board = engine.execute(&job, context.service(folder.clone())).await?;
        folder.restore(&board, None)?;
        return Ok(Run::new(&run_id, began, &job, board, &folder));
    };
    let log = RunLog::create(runs.create()?, &run_id, &job, engine.catalog().files())?;
    engine.execute(&job, runs.connect(context, &log)).await?;
    runs.view(&log)
}

/// Reads the data, holds the given inputs against it, and fills the others from the question.
fn read_inputs(engine: &Engine, job: &mut Job) -> Result<Arc<Tables>> {
    let (catalog, workflow) = (engine.catalog(), job.route.workflow_id.clone());
    let reads_data = engine.uses(&workflow, "load_dataset");
    if !reads_data && !job.data.files.is_empty() {
        return Err(Error::usage(format!(
            "the workflow `{workflow}` reads no table. Leave out `--data`, or choose another with `--workflow`."
        )));
    } else if reads_data {
        use_sample(catalog, job)?;
    }
    let tables = Tables::new(job.data.clone());
    let panel = (!job.data.files.is_empty()).then(|| tables.panel(catalog.vocabulary())).transpose()?;
    // With no rows, every name would be unknown. The gate has the more useful thing to say.
    let panel = panel.as_deref().filter(|panel| !panel.rows.is_empty());
    question::fill_inputs(catalog, job, panel, i64::from(ZonedDateTime::now().year()))?;
    if let Some(panel) = panel {
        data_inputs::check(catalog, job, panel)?;
    }
    // Inputs may have a say in the method.
    if job.route.model_family.is_some() {
        job.route.model_family = Some(catalog.route_model_family(&job.question, &job.inputs)?);
    }
    Ok(tables)
}

fn use_sample(catalog: &Catalog, job: &mut Job) -> Result<()> {
    let Some(sample) = &catalog.settings().sample_data else { return Ok(()) };
    let bytes = catalog.files().get(&sample.file);
    if job.data.files.is_empty() {
        job.data.files.push(DataFile::new(&sample.file, bytes.clone()?));
    }
    // The sample is no less invented for being passed by name.
    for file in &mut job.data.files {
        file.sample = file.content.bytes() == bytes.as_ref().ok();
    }
    Ok(())
}

/// The date, then fifty random bits in letters and digits that are not mistaken for each other.
fn new_run_id() -> String {
    const ALPHABET: &[u8] = b"0123456789abcdefghjkmnpqrstvwxyz";
    // The standard library's hash keys come from the system, so processes that start together still differ.
    let random = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), Timestamp::now());
    let tail: String = (0..10).map(|place| char::from(ALPHABET[(random >> (5 * place)) as usize % 32])).collect();
    format!("{}-{tail}", ZonedDateTime::now().strftime("%Y%m%d"))
}
