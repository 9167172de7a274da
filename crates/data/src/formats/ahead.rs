//! Decoding a large file on a thread of its own, ahead of the one that takes its rows.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use lockgate_core::Text;

use crate::Reason;
use crate::sheet::{Event, Row, Sheet, Sink};

/// What is handed over at a time fits the processor's cache.
const BYTES_IN_BATCH: usize = 256 << 10;
const BATCHES_AHEAD: usize = 8;

enum Held {
    Sheet(Box<Sheet>),
    Row(Row),
    Passed(Box<Sheet>, Reason),
}

/// `sink` gets the same events in the same order as from `decode` itself, and the same error comes back.
pub fn read(decode: impl Fn(Sink) -> Result<(), Text> + Sync, sink: Sink) -> Result<(), Text> {
    let waiting = &AtomicUsize::new(0);
    thread::scope(|scope| {
        let (sender, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let decode = &decode;
        let Ok(decoder) = thread::Builder::new().spawn_scoped(scope, move || in_batches(decode, &sender, waiting))
        else {
            return decode(sink);
        };
        for held in batches.into_iter().inspect(|_| _ = waiting.fetch_sub(1, Ordering::Relaxed)).flatten() {
            match held {
                Held::Sheet(sheet) => sink(Event::Sheet(*sheet))?,
                Held::Row(row) => sink(Event::Row(&row))?,
                Held::Passed(sheet, reason) => sink(Event::Passed(*sheet, reason))?,
            }
        }
        decoder.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// `waiting` counts the batches that are sent and not yet taken.
fn in_batches(
    decode: impl Fn(Sink) -> Result<(), Text>,
    sender: &mpsc::SyncSender<Vec<Held>>,
    waiting: &AtomicUsize,
) -> Result<(), Text> {
    // Nobody listens any more once the taker has an error of its own.
    let send = |batch| {
        waiting.fetch_add(1, Ordering::Relaxed);
        sender.send(batch).map_err(|_| Text::default())
    };
    let mut batch = Vec::new();
    let mut bytes = 0;
    let decoded = decode(&mut |event| {
        batch.push(match event {
            Event::Sheet(sheet) => Held::Sheet(sheet.into()),
            Event::Passed(sheet, reason) => Held::Passed(sheet.into(), reason),
            Event::Row(row) => {
                bytes += row.bytes();
                // Whichever thread is ahead reads the numbers.
                let is_ahead = waiting.load(Ordering::Relaxed) >= BATCHES_AHEAD / 2;
                Held::Row(if is_ahead { row.with_usual_numbers() } else { row.clone() })
            }
        });
        if bytes >= BYTES_IN_BATCH {
            bytes = 0;
            send(std::mem::take(&mut batch))?;
        }
        Ok(())
    });
    send(batch).and(decoded)
}
