use clap::Args;
use lockgate_core::{Error, Request, Result, text};
use lockgate_runner::Batch;

use crate::cluster::Temporal;
use crate::drive::{self, Line, Many};
use crate::given::Given;
use crate::options::Options;
use crate::print::Origin;

#[derive(Args)]
pub struct Arguments {
    /// What you want to know, in Chinese or English
    pub question: Option<String>,
    /// Run this workflow, whatever the question says
    #[arg(long, value_name = "ID")]
    workflow: Option<String>,
    /// Follow an earlier run: use its tables, and let a question such as "and 2022?" change one part of its own
    #[arg(long, value_name = "RUN", conflicts_with = "no_store")]
    follows: Option<String>,
    /// Keep no log. Files go to a temporary folder, and the run cannot be reviewed
    #[arg(long)]
    no_store: bool,
    /// Make one run for each value of this input, such as every county_code in the data
    #[arg(long, value_name = "INPUT")]
    pub each: Option<String>,
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    many: Many,
    #[command(flatten)]
    temporal: Temporal,
}

pub async fn run(
    Arguments { question, workflow, follows, given, no_store, each, many, temporal }: Arguments,
    options: &Options,
) -> Result<u8> {
    if each.is_none() && (many.fresh || many.write_files || many.concurrency.is_some()) {
        return Err(Error::usage(text!(
            "`--concurrency`、`--fresh` 和 `--write-files` 用于多个运行，只能与 `--each` 一起使用。",
            "`--concurrency`, `--fresh` and `--write-files` are for many runs, and go only with `--each`."
        )));
    }
    let request =
        workflow.iter().fold(Request::new(question.as_deref().unwrap_or("")), |request, id| request.workflow(id));
    let request = given.added_meanwhile(options.asked_language().into_iter().fold(request, Request::language), options);
    let (engine, (runs, cluster)) = (options.engine()?, temporal.open_unless(no_store, options).await?);
    // Taking a catalogue apart takes longer than a short run does, and the process is about to end.
    std::mem::forget(engine.clone());
    let request = match follows.zip(runs.as_ref()) {
        Some((earlier, runs)) => runs.follow_up(&earlier, request()?)?,
        None => request()?,
    };
    let Some(input) = each else {
        let drive = lockgate_runner::start(&engine, request, runs.as_ref())?;
        return drive::one(drive, cluster, Origin::Started { stored: !no_store }, options).await;
    };
    let line = |(number, (label, request))| Line { number, label, request: Ok(request) };
    let (batch, requests) = Batch::of_each(&engine, runs.as_ref(), &request, &input, many.fresh)?;
    many.run(batch, (1..).zip(requests).map(line).collect(), cluster, options).await
}
