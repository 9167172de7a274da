//! The data of a run, read once however many steps use it.

use std::sync::{Arc, OnceLock};

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Data, Error, Result, State};
use lockgate_data::{Keys, Panel};

use crate::question::Names;

pub struct Tables {
    /// With the bytes of its files in memory.
    data: Data,
    panel: OnceLock<Result<Arc<Panel>>>,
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

    pub fn panel(&self, vocabulary: &Vocabulary) -> Result<Arc<Panel>> {
        let read = || match &self.data.files[..] {
            [] => Err(Error::usage("no table was given. Pass one with `--data FILE`.")),
            [file] => {
                let keys = Keys { entity: self.data.entity_column.as_deref(), time: self.data.time_column.as_deref() };
                let panel =
                    lockgate_data::read(&file.name, file.content.bytes().map_or(&[], |bytes| bytes), keys, vocabulary)?;
                tracing::info!(file = file.name, rows = panel.rows.len(), metrics = panel.columns.len(), "table read");
                Ok(Arc::new(panel))
            }
            _ => Err(Error::usage("a run reads one table. Join the files into one, and pass that with `--data`.")),
        };
        self.panel.get_or_init(read).clone()
    }
}

/// The run's panel. The step's key then covers the data.
pub fn panel(state: &mut State) -> Result<Arc<Panel>> {
    state.data();
    state.service::<Tables>()?.panel(state.catalog().vocabulary())
}
