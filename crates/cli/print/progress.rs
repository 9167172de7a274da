//! A run under way: one line that changes at a terminal, or with `-v` a line for each step.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use lockgate_core::trace::{Entry, Outcome};
use lockgate_core::{Language, text};

use super::{DIM, indented, line, mark, plain};
use crate::options::Options;

/// A long loop would bury the result. After this many inner steps, only those that go wrong are shown.
const INNER_STEPS: usize = 100;

pub struct Progress {
    /// It is drawn on stderr, and only if that is a terminal.
    pub(super) bar: ProgressBar,
    lists_steps: bool,
    inner_steps: AtomicUsize,
}

impl Progress {
    pub fn new(options: &Options, language: Language) -> Progress {
        let is_brief = !options.json && !options.is_verbose();
        let bar = if is_brief { ProgressBar::new_spinner() } else { ProgressBar::hidden() };
        if !bar.is_hidden() {
            let template = text!(
                "{{spinner}} {{elapsed}}  已完成 {{pos}} 步  {{wide_msg}}",
                "{{spinner}} {{elapsed}}  Steps done: {{pos}}  {{wide_msg}}"
            );
            ProgressStyle::with_template(template.get(language)).into_iter().for_each(|style| bar.set_style(style));
            // A step may wait minutes for a language model.
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Progress { bar, lists_steps: !options.json && options.is_verbose(), inner_steps: AtomicUsize::new(0) }
    }

    pub fn step(&self, entry: &Entry) {
        if self.lists_steps {
            self.list(entry);
        } else if !self.bar.is_hidden() {
            self.bar.inc(1);
            self.bar.set_message(plain(&entry.title).replace('\n', " "));
        }
    }

    fn list(&self, entry: &Entry) {
        if entry.path != entry.step && matches!(entry.outcome, Outcome::Ok | Outcome::Skipped) {
            match self.inner_steps.fetch_add(1, Ordering::Relaxed) {
                INNER_STEPS => return line("  …"),
                shown if shown > INNER_STEPS => return,
                _ => {}
            }
        }
        line(&format!("{} {} {DIM}({}){DIM:#}", mark(entry.outcome), plain(&entry.title), plain(&entry.path)));
        entry.details().notes.iter().chain(&entry.details().error).for_each(|note| indented(note, 4));
    }
}

/// Also after Ctrl-C or an error, nothing is left of the line.
impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
