//! Sharing the reading of a catalogue with a second thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

/// Enough for a spec that is nested as deeply as the limits allow.
const STACK_BYTES: usize = 64 << 20;

/// Runs `aside` on another thread while this one runs `here`, or after it if no thread can be had.
pub fn both<A, B: Send>(here: impl FnOnce() -> A, aside: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let helper = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &aside);
        let own = here();
        let joined = helper.map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        (own, joined.unwrap_or_else(|_| aside()))
    })
}

/// `work` of each item, in order.
pub fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let share = || {
        let places = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        places.map_while(|at| Some((at, work(items.get(at)?)))).collect::<Vec<_>>()
    };
    let (mut done, more) = both(share, share);
    done.extend(more);
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
