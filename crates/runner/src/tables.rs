//! The data of a run, read once however many steps use it.

use std::sync::{Arc, OnceLock};

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Data, Error, Result, State};
use lockgate_data::Panel;

use crate::question::Names;

pub struct Tables {
    /// With the bytes of its files in memory.
    data: Data,
    panel: OnceLock<Arc<Panel>>,
    names: OnceLock<Names>,
}

impl Tables {
    pub fn new(data: Data) -> Arc<Tables> {
        Arc::new(Tables { data, panel: OnceLock::new(), names: OnceLock::new() })
    }

    pub fn data(&self) -> &Data {
        &self.data
    }

    /// The names of the entities in its `panel`.
    pub fn names(&self, panel: &Panel, vocabulary: &Vocabulary) -> &Names {
        self.names.get_or_init(|| Names::new(panel, vocabulary))
    }

    /// The panel, whatever its problems.
    pub fn as_read(&self, vocabulary: &Vocabulary) -> Result<Arc<Panel>> {
        if self.data.files.is_empty() {
            return Err(Error::usage("no table was given. Pass one with `--data FILE`."));
        }
        let read = || {
            let panel = lockgate_data::read(&self.data, vocabulary);
            tracing::info!(file = panel.file, rows = panel.rows.len(), metrics = panel.columns.len(), "table read");
            Arc::new(panel)
        };
        Ok(self.panel.get_or_init(read).clone())
    }

    pub fn panel(&self, vocabulary: &Vocabulary) -> Result<Arc<Panel>> {
        self.as_read(vocabulary).and_then(|panel| panel.usable().map(|()| panel))
    }
}

/// The run's panel. The step's key then covers the data.
pub fn panel(state: &mut State) -> Result<Arc<Panel>> {
    state.data();
    state.service::<Tables>()?.panel(state.catalog().vocabulary())
}
