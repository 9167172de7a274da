//! Everything that domain experts declare.

mod cases;
mod changes;
mod evals;
mod files;
mod inputs;
mod layers;
mod load;
mod sentences;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use changes::Provenance;
pub use files::CatalogFiles;
pub(crate) use files::SPEC_FOLDERS;
pub(crate) use load::load;
#[doc(hidden)]
pub use load::warm_up;
pub use sentences::Sentences;
pub(crate) use sentences::{Piece, Sentence, pieces};

use crate::diagnostic::Diagnostics;
use crate::expr::Library;
use crate::route::Router;
use crate::spec::{Artifact, ModelFamily, Role, Settings, Tool, Vocabulary, Workflow};
use crate::suggest::suggestion;
use crate::{Error, Result, Text, text};

/// A parsed catalogue. It routes questions and applies gates; an [`Engine`](crate::Engine) runs it.
#[derive(Debug, Default)]
pub struct Catalog {
    pub(crate) settings: Settings,
    pub(crate) workflows: BTreeMap<String, Workflow>,
    pub(crate) roles: BTreeMap<String, Role>,
    pub(crate) model_families: BTreeMap<String, ModelFamily>,
    pub(crate) artifacts: BTreeMap<String, Artifact>,
    pub(crate) tools: BTreeMap<String, Tool>,
    router: OnceLock<Router>,
    pub(crate) library: Library,
    pub(crate) provenances: changes::Provenances,
    /// A file of sentences did not load, and its own mistakes have been reported.
    pub(crate) has_broken_sentences: bool,
    /// For each file that did not load, its path and the line that seems to hold its id.
    broken: Vec<(Registry, String)>,
    files: CatalogFiles,
}

/// A kind of catalogue entry that others refer to by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Registry {
    Workflow,
    Role,
    ModelFamily,
    Artifact,
    Tool,
}

impl Registry {
    /// The folder of a catalogue that holds these entries.
    pub fn folder(self) -> &'static str {
        match self {
            Registry::Workflow => "workflows",
            Registry::Role => "roles",
            Registry::ModelFamily => "model_specs",
            Registry::Artifact => "artifacts",
            Registry::Tool => "tools",
        }
    }

    pub(crate) fn noun(self) -> Text {
        let (zh, en) = match self {
            Registry::Workflow => ("工作流", "workflow"),
            Registry::Role => ("角色", "role"),
            Registry::ModelFamily => ("模型族", "model family"),
            Registry::Artifact => ("产物", "artifact"),
            Registry::Tool => ("工具", "tool"),
        };
        Text::new(zh, en)
    }
}

impl Catalog {
    /// What `derive` makes of it, worked out once for each type.
    pub fn derived<T: std::any::Any + Send + Sync>(&self, derive: impl FnOnce(&Catalog) -> T) -> std::sync::Arc<T> {
        self.vocabulary().derived(|_| derive(self))
    }

    /// Loads the catalogue whose `lockgate.yaml` is in `folder`.
    pub fn load(folder: impl AsRef<Path>) -> Result<Catalog> {
        Catalog::parse(CatalogFiles::read(folder)?)
    }

    pub fn parse(files: CatalogFiles) -> Result<Catalog> {
        let mut found = Diagnostics::default();
        let catalog = load(files, &mut found);
        found.append(crate::check::catalog(&catalog));
        found.or_errors(Some(catalog))
    }

    pub(crate) fn router(&self) -> &Router {
        self.router.get_or_init(|| Router::new(self))
    }

    pub fn files(&self) -> &CatalogFiles {
        &self.files
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.settings.vocabulary
    }

    pub fn sentences(&self) -> &Arc<Sentences> {
        &self.library.sentences
    }

    /// A workflow's own sentence, such as `steps.ID`, or else the one that workflows share. A workflow that has no
    /// `name` among the sentences keeps its words in its own file, and shares none.
    pub fn words_of(&self, workflow_id: &str, key: &str) -> Option<Text> {
        let sentences = self.sentences();
        let has_a_name = |_: &Text| sentences.get(&[workflow_id, "name"].join("."), crate::Language::En).is_some();
        sentences.text(&[workflow_id, key].join(".")).or_else(|| sentences.text(key).filter(has_a_name))
    }

    pub fn workflows(&self) -> impl Iterator<Item = &Workflow> {
        self.workflows.values()
    }

    pub fn model_families(&self) -> impl Iterator<Item = &ModelFamily> {
        self.model_families.values()
    }

    pub fn roles(&self) -> impl Iterator<Item = &Role> {
        self.roles.values()
    }

    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.tools.values()
    }

    pub fn artifacts(&self) -> impl Iterator<Item = &Artifact> {
        self.artifacts.values()
    }

    pub fn workflow(&self, id: &str) -> Result<&Workflow> {
        find(&self.workflows, Registry::Workflow, id)
    }

    pub fn role(&self, id: &str) -> Result<&Role> {
        find(&self.roles, Registry::Role, id)
    }

    pub fn model_family(&self, id: &str) -> Result<&ModelFamily> {
        find(&self.model_families, Registry::ModelFamily, id)
    }

    pub fn artifact(&self, id: &str) -> Result<&Artifact> {
        find(&self.artifacts, Registry::Artifact, id)
    }

    pub fn tool(&self, id: &str) -> Result<&Tool> {
        find(&self.tools, Registry::Tool, id)
    }

    /// The path of the file that defines an entry. See [`CatalogFiles::base_at`] for which catalogue that is in.
    pub fn file_of(&self, registry: Registry, id: &str) -> Option<&str> {
        Some(match registry {
            Registry::Workflow => self.workflows.get(id)?.at.file(),
            Registry::Role => self.roles.get(id)?.at.file(),
            Registry::ModelFamily => self.model_families.get(id)?.at.file(),
            Registry::Artifact => self.artifacts.get(id)?.at.file(),
            Registry::Tool => self.tools.get(id)?.at.file(),
        })
    }

    /// Whether an entry replaces one of a base catalogue.
    pub fn overrides(&self, registry: Registry, id: &str) -> bool {
        match registry {
            Registry::Workflow => self.workflow(id).map(|one| one.overrides),
            Registry::Role => self.role(id).map(|one| one.overrides),
            Registry::ModelFamily => self.model_family(id).map(|one| one.overrides),
            Registry::Artifact => self.artifact(id).map(|one| one.overrides),
            Registry::Tool => self.tool(id).map(|one| one.overrides),
        }
        .unwrap_or(false)
    }

    pub(crate) fn ids(&self, registry: Registry) -> Vec<&str> {
        match registry {
            Registry::Workflow => ids(&self.workflows).collect(),
            Registry::Role => ids(&self.roles).collect(),
            Registry::ModelFamily => ids(&self.model_families).collect(),
            Registry::Artifact => ids(&self.artifacts).collect(),
            Registry::Tool => ids(&self.tools).collect(),
        }
    }

    /// Whether the entry exists, if only in a file whose own mistakes have been reported.
    pub(crate) fn declares(&self, registry: Registry, id: &str) -> bool {
        let loaded = match registry {
            Registry::Workflow => self.workflows.contains_key(id),
            Registry::Role => self.roles.contains_key(id),
            Registry::ModelFamily => self.model_families.contains_key(id),
            Registry::Artifact => self.artifacts.contains_key(id),
            Registry::Tool => self.tools.contains_key(id),
        };
        let names_it =
            |clues: &str| clues.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).any(|word| word == id);
        loaded || self.broken.iter().any(|(kind, clues)| *kind == registry && names_it(clues))
    }

    pub(crate) fn has_broken(&self, registry: Registry) -> bool {
        self.broken.iter().any(|(kind, _)| *kind == registry)
    }
}

fn ids<T>(entries: &BTreeMap<String, T>) -> impl Iterator<Item = &str> {
    entries.keys().map(String::as_str)
}

fn find<'a, T>(entries: &'a BTreeMap<String, T>, registry: Registry, id: &str) -> Result<&'a T> {
    let unknown = || text!("没有{} `{id}`。{}", "unknown {} `{id}`. {}", registry.noun(), suggestion(id, ids(entries)));
    entries.get(id).ok_or_else(|| Error::usage(unknown()))
}
