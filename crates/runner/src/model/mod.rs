//! Between a request and a statistical method: its rows, the choice among methods, and its result as people read it.

mod call;
mod choice;
mod columns;
mod diagnostics;
mod shown;

pub use call::{Asked, ModelCall};
pub use choice::{Trial, chosen, supported_methods};
pub use columns::values_of;
pub use diagnostics::{Diagnosis, diagnose, without_conclusion};
pub use shown::{Labels, ShownChart, ShownTable};

use lockgate_core::Language;
use lockgate_stats::Words;

pub const PERIOD_COUNT: &str = "period_count";
pub const METRIC_COUNT: &str = "metric_count";

pub fn said(words: &Words, language: Language) -> &str {
    language.pick(&words.zh, &words.en)
}
