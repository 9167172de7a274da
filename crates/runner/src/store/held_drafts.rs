//! Drafts that are written only once something could read them. Most runs of a batch succeed before anything does.

use std::sync::{Mutex, PoisonError};

use lockgate_core::Result;
use lockgate_core::trace::Draft;

#[derive(Default)]
pub struct HeldDrafts(Mutex<Vec<Draft>>);

impl HeldDrafts {
    pub fn hold(&self, draft: &Draft) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(draft.clone());
    }

    /// A step in another branch waits here until they have all been written.
    pub fn write_all(&self, write: impl Fn(&Draft) -> Result<()>) -> Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).drain(..).try_for_each(|draft| write(&draft))
    }
}
