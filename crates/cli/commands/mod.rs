//! One file for each command.

mod check;
mod review;
mod route;
mod run;
mod runs;
mod show;
mod trace;

use clap::Subcommand;
use lockgate_core::Result;

use crate::options::Options;

#[derive(Subcommand)]
pub enum Command {
    /// Answer a question: route it, check the data, compute and report
    Run(run::Arguments),
    /// Say which workflow a question would go to, and why
    Route(route::Arguments),
    /// List stored runs, newest first
    Runs(runs::Arguments),
    /// Show a run's finding, status and files
    Show(show::Arguments),
    /// Show every step of a run: what it read, decided and wrote
    Trace(show::Arguments),
    /// Approve or reject a run that waits for a person
    Review(review::Arguments),
    /// Find every mistake in the catalogue, without running anything
    Check(check::Arguments),
}

impl Command {
    /// Gives the exit code.
    pub async fn run(self, options: &Options) -> Result<u8> {
        match self {
            Command::Run(arguments) => run::run(arguments, options).await,
            Command::Route(arguments) => route::route(arguments, options),
            Command::Check(arguments) => check::check(arguments, options),
            Command::Runs(arguments) => runs::runs(arguments, options),
            Command::Show(arguments) => show::show(arguments, options),
            Command::Trace(arguments) => trace::trace(arguments, options),
            Command::Review(arguments) => review::review(arguments, options).await,
        }
    }
}
