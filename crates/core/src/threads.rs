//! Sharing the reading of a catalogue with a second thread.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::catalog::CatalogFiles;

/// Enough for a spec that is nested as deeply as the limits allow.
const STACK_BYTES: usize = 64 << 20;
/// A catalogue of fewer bytes is read before another thread has warmed up.
const LARGE: usize = 16 << 10;

/// Runs `aside` on another thread while this one runs `here`, or after it if the catalogue is small or no thread can be had.
pub fn both<A, B: Send>(files: &CatalogFiles, here: impl FnOnce() -> A, aside: impl Fn() -> B + Sync) -> (A, B) {
    let is_large = files.specs().map(|(_, bytes)| bytes.len()).sum::<usize>() >= LARGE;
    thread::scope(|scope| {
        let helper = is_large.then(|| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, &aside).ok());
        let own = here();
        match helper.flatten() {
            Some(helper) => (own, helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            None => (own, aside()),
        }
    })
}

/// `work` of each item, in order. The largest are begun first, so that both threads end together.
pub fn map<T: Sync, R: Send>(
    files: &CatalogFiles,
    items: &[T],
    size: impl Fn(&T) -> usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let mut by_size: Vec<(usize, &T)> = items.iter().enumerate().collect();
    by_size.sort_by_key(|(_, item)| std::cmp::Reverse(size(item)));
    let next = AtomicUsize::new(0);
    let share = || {
        let taken = std::iter::from_fn(|| by_size.get(next.fetch_add(1, Ordering::Relaxed)));
        taken.map(|&(at, item)| (at, work(item))).collect::<Vec<_>>()
    };
    let (mut done, more) = both(files, share, share);
    done.extend(more);
    done.sort_unstable_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, result)| result).collect()
}
