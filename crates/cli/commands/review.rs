use clap::{Args, ValueEnum};
use lockgate_core::{Result, Verdict};

use crate::options::Options;
use crate::print::{self, Origin, Progress};

#[derive(Args)]
pub struct Arguments {
    /// A run's id, or any part of it that no other has
    run: String,
    verdict: Choice,
    /// Your name, for the record
    #[arg(long, value_name = "NAME")]
    by: String,
    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    comment: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Choice {
    Approve,
    Reject,
}

pub async fn review(Arguments { run, verdict, by, comment }: Arguments, options: &Options) -> Result<u8> {
    let verdict = match verdict {
        Choice::Approve => Verdict::Approve,
        Choice::Reject => Verdict::Reject,
    };
    let (runs, nodes, progress) = (options.runs()?, lockgate_runner::nodes(), Progress::new(options));
    let run = runs.review(&run, verdict, &by, comment.as_deref(), &nodes, &|entry| progress.step(entry)).await?;
    Ok(print::run(&run, Origin::Stored, options))
}
