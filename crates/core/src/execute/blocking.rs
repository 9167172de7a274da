//! Which thread a blocking node runs on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::{Result, State};

/// No timer or signal minds a delay of this length.
const QUICK: Duration = Duration::from_millis(50);

/// Whether a step was quick the last time that it ran.
#[derive(Default)]
pub struct Pace(AtomicBool);

/// A step that `may_stay`, and was quick, stays on this thread. Where other runs fill the cores, moving it would only
/// take it away from its run's data in the cache. Nothing, if it crashed.
pub async fn run(
    function: fn(State) -> Result<State>,
    state: State,
    pace: &Pace,
    may_stay: bool,
) -> Option<Result<State>> {
    let timed = move || {
        let began = Instant::now();
        (function(state), began.elapsed())
    };
    let (returned, took) = match may_stay && pace.0.load(Ordering::Relaxed) {
        true => catch_unwind(AssertUnwindSafe(timed)).ok()?,
        false => tokio::task::spawn_blocking(timed).await.ok()?,
    };
    pace.0.store(took < QUICK, Ordering::Relaxed);
    Some(returned)
}
