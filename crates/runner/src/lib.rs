//! The library behind Lockgate's front ends: the full table of nodes, and all that can be done with a run.
//!
//! Items that are hidden from this documentation serve the front ends alone, and may change in any release.

// In the order in which a run flows. A module imports only those above it.
mod clock;

mod store;

mod intake;

mod drive;

mod nodes;

mod review;

mod audit;

mod upkeep;

mod cases;

mod evals;

use std::path::Path;

use lockgate_core::Result;

pub use audit::{Diff, Difference, Impact, Impacted, Replay, Verification};
pub use cases::{CaseResult, Mismatch, TestReport, test};
pub use drive::batch::{Batch, Reported};
pub use drive::calls::{Chat, serve_as_launcher};
pub use drive::queue::Submitted;
#[doc(hidden)]
pub use drive::triggers::{Sameness, Scheduler, as_upload, webhook_secret};
pub use drive::{Drive, ListedRun, Runs, STACK_BYTES, runtime, start};
pub use evals::{CaseScore, Evaluator, Score, Spent, Try};
#[doc(hidden)]
pub use intake::prompts::{Loaded, overruled};
#[doc(hidden)]
pub use intake::requirements::{TablesRead, columns_read, tables_read};
#[doc(hidden)]
pub use intake::sql::read_tables;
pub use intake::user_files::read_data_files;
#[doc(hidden)]
pub use intake::user_files::read_text_file;
#[doc(hidden)]
pub use lockgate_store::without_password;
pub use nodes::description::{Description, FoundMetric, FoundProblem, FoundTable, Gap, LeftOut, describe};
pub use nodes::nodes;
#[doc(hidden)]
pub use review::Deadlines;
pub use review::{Decision, Part, Snapshot};
pub use store::changes::Change;
#[doc(hidden)]
pub use store::own_run::own_run;
#[doc(hidden)]
pub use store::status_words::{answers_in_words, terms_in_words};
pub use store::{Run, TraceLine};
pub use upkeep::{Exported, Pruned};

impl Runs {
    /// A folder, or with the feature `postgres` a URL. Its runs go on with the built-in [`nodes()`].
    pub fn at(folder: impl AsRef<Path>) -> Result<Runs> {
        Runs::open(folder.as_ref(), nodes())
    }
}

/// Each kind of catalogue file by name with its JSON Schema, and that of what a model's tool prints.
pub fn schemas() -> Vec<(&'static str, serde_json::Value)> {
    nodes().editor_schemas().into_iter().chain([("model-result", nodes::model::ToolResult::schema())]).collect()
}
