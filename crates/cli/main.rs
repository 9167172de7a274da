//! The `lockgate` command.

mod cluster;
#[cfg(feature = "otel")]
mod collector;
mod commands;
mod drive;
mod examples;
mod filter;
mod given;
mod logging;
mod options;
mod print;
mod reading;
mod scaffold;
mod usage;

use std::process::ExitCode;
use std::thread::JoinHandle;

use clap::{CommandFactory, FromArgMatches, Parser};
use lockgate_core::{Error, Language};
use lockgate_runner::STACK_BYTES;

use crate::commands::Command;
use crate::options::Options;

/// A run makes many small allocations, and in a batch another thread frees them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// A usage, catalogue or unreadable-file error, or a refused verdict.
const REFUSED: u8 = 2;
const INTERRUPTED: u8 = 130;

/// Runs analyses that somebody must be able to defend.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit codes: 0 succeeded, 1 failed or rejected, 2 refused, 3 needs data, 4 needs human review."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

fn program() -> clap::Command {
    examples::added_to(Arguments::command())
}

/// All of the work is done on a thread whose stack is large enough for deeply nested specs.
fn main() -> ExitCode {
    lockgate_runner::serve_as_launcher();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| exit(work()));
    lockgate_core::catalog::warm_up();
    _ = thread.map(JoinHandle::join);
    ExitCode::FAILURE
}

/// Waits for no other thread, and leaves it to the system to take back the memory.
fn exit(code: u8) {
    mimalloc::option_set(mimalloc::sys::mi_option_purge_delay, -1);
    std::process::exit(code.into())
}

fn work() -> u8 {
    let parsed = program().try_get_matches().and_then(|matches| Arguments::from_arg_matches(&matches));
    let Arguments { command, mut options } = match parsed {
        Ok(arguments) => arguments,
        Err(said) => return usage::tell(&said),
    };
    options.language_of_question = command.question().and_then(Language::of);
    let changed_run = command.changed_run().map(str::to_owned);
    let is_service = command.is_service();
    let _until_the_end = logging::start(options.verbose, is_service, options.language());
    let done = lockgate_runner::runtime(command.is_for_many()).and_then(|runtime| {
        // Dropping the command ends the processes of its tools.
        let done = runtime.block_on(async {
            tokio::select! {
                biased;
                done = command.run(&options) => done,
                () = interrupted(), if !is_service => Ok(INTERRUPTED),
            }
        });
        // A computation that timed out is not waited for.
        runtime.shutdown_background();
        done
    });
    done.unwrap_or_else(|error| {
        if let (Some(run), Error::Usage(_) | Error::Misdirected(_)) = (changed_run, &error) {
            options.language_of_question = options.runs().and_then(|runs| runs.language_of(&run)).ok();
        }
        print::error(&error, &options);
        REFUSED
    })
}

/// Ctrl-C or a request to terminate. Both are listened for only once the command first waits, and until then end the
/// process as usual.
async fn interrupted() {
    #[cfg(unix)]
    let terminated =
        async { tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()).ok()?.recv().await };
    #[cfg(not(unix))]
    let terminated = async { None::<()> };
    tokio::select! {
        Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated => {}
        else => std::future::pending().await,
    }
}
