//! What is kept of a run, and how it is shown: its id, its folder of files, and the view of its log.

pub mod changes;
pub mod disk;
pub mod held_drafts;
pub mod own_run;
pub(crate) mod portable;
pub mod run_folder;
pub mod run_id;
pub mod status_words;
mod view;

pub use view::{Run, TraceLine};
