//! The library behind Lockgate's front ends: the full table of nodes, and starting, showing and reviewing runs.

mod cases;
mod data_inputs;
mod files;
mod nodes;
mod question;
mod review;
mod runs;
mod script;
mod start;
mod tables;
mod user_files;
mod view;

pub use cases::{CaseResult, Mismatch, TestReport, test};
pub use nodes::nodes;
pub use runs::Runs;
pub use start::start;
pub use user_files::{read_data_file, read_text_file};
pub use view::{Run, TraceLine};
