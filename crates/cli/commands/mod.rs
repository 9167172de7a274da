//! One file for each command.

mod check;
mod graph;
mod init;
mod list;
mod new;
mod review;
mod route;
mod run;
mod runs;
mod schema;
mod show;
mod test;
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
    /// Run the cases in the catalogue's tests/, and list what none covers
    Test(test::Arguments),
    /// Create a catalogue
    Init(init::Arguments),
    /// Add a workflow, role, model spec, tool or artifact to the catalogue
    New(new::Arguments),
    /// List what the catalogue holds
    List,
    /// Draw a workflow as Mermaid or DOT
    Graph(graph::Arguments),
    /// Print the JSON Schemas that let editors complete and validate the files
    Schema(schema::Arguments),
}

impl Command {
    /// Gives the exit code.
    pub async fn run(self, options: &Options) -> Result<u8> {
        match self {
            Command::Run(arguments) => run::run(arguments, options).await,
            Command::Route(arguments) => route::route(arguments, options),
            Command::Check(arguments) => check::check(arguments, options),
            Command::Test(arguments) => test::test(arguments, options).await,
            Command::Init(arguments) => init::init(arguments, options),
            Command::New(arguments) => new::new(arguments, options),
            Command::List => list::list(options),
            Command::Graph(arguments) => graph::graph(arguments, options),
            Command::Schema(arguments) => schema::schema(arguments, options),
            Command::Runs(arguments) => runs::runs(arguments, options),
            Command::Show(arguments) => show::show(arguments, options),
            Command::Trace(arguments) => trace::trace(arguments, options),
            Command::Review(arguments) => review::review(arguments, options).await,
        }
    }
}
