//! Where a tool's program runs, and what lies around it.

use std::path::{Path, PathBuf};

use lockgate_core::Result;
use lockgate_core::catalog::{CatalogFiles, Registry};
use lockgate_core::spec::Tool;

use crate::drive::calls::{Connections, MEMORY_FILE, tool_folder};
use crate::drive::runs::{DATABASE, KEPT_TABLES, TOKENS};

#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux has a sandbox"))]
pub struct Place {
    /// Where the program starts.
    pub folder: PathBuf,
    /// Whether that is the run's copy of the tool's files.
    pub is_unpacked: bool,
    /// The folder of the tool's catalogue.
    pub(super) home: PathBuf,
    /// The tool's `files`.
    pub(super) files: Vec<PathBuf>,
    /// The run's own folder, which is inside the store and stays in reach.
    pub(super) run: PathBuf,
    /// The store, and each `.env`, whether or not it exists.
    pub(super) private: Vec<PathBuf>,
}

impl Connections {
    pub(in crate::drive::calls) fn place_of(&self, tool: &Tool) -> Result<Place> {
        let (folder, is_unpacked) = tool_folder::folder_for(tool, &self.catalog, &self.pin, &self.folder)?;
        let files = self.catalog.files();
        let home = files.folder_of(self.catalog.file_of(Registry::Tool, &tool.tool_id).unwrap_or_default());
        let home = real(home.as_deref().filter(|home| home.is_dir()).unwrap_or(&folder));
        let mut private = self.memory.parent().map(|store| parts_of(real(store), &home)).unwrap_or_default();
        private.extend(
            [Path::new("."), &home].into_iter().chain(files.folder()).map(|folder| real(&real(folder).join(".env"))),
        );
        private.extend(std::env::var_os("LOCKGATE_TOKENS").map(|file| real(file.as_ref())));
        let run = real(&self.folder.path("")?);
        // A run that keeps no log has only its own folder.
        private.retain(|path| *path != run);
        private.sort();
        private.dedup();
        let files = tool.files.iter().map(|path| folder.join(CatalogFiles::split(path).1)).collect();
        Ok(Place { folder, is_unpacked, home, files, run, private })
    }
}

/// All of a store, unless the catalogue shares its folder.
fn parts_of(store: PathBuf, home: &Path) -> Vec<PathBuf> {
    if !home.starts_with(&store) {
        return vec![store];
    }
    let databases = [DATABASE, MEMORY_FILE].into_iter().flat_map(|name| [name.to_owned(), format!("{name}-wal")]);
    databases.chain(["runs", KEPT_TABLES, TOKENS].map(str::to_owned)).map(|name| store.join(name)).collect()
}

/// With no link in it, as far as it exists.
pub(super) fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| {
        path.parent().zip(path.file_name()).map_or(path.to_owned(), |(folder, name)| real(folder).join(name))
    })
}
