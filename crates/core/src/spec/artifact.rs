use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value as Json;

use super::Name;
use crate::Text;
use crate::source::At;

/// A file in `artifacts/`: a report template in Markdown, or a dataset in YAML.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Artifact {
    /// The key under which `render` writes the file's path.
    pub artifact_id: Name,
    #[serde(default)]
    pub name: Text,
    #[serde(default)]
    pub description: Text,
    /// It follows from the file's ending if left out.
    pub(crate) kind: Option<ArtifactKind>,
    /// Every path to a formal artifact must cross a gate.
    #[serde(default = "yes")]
    pub formal: bool,
    /// Headings that a report must have, with text under them.
    #[serde(default)]
    pub required_sections: Vec<Text>,
    /// What a dataset holds; for a table, its sheets as `{name, table}`. Strings here are templates.
    pub(crate) value: Option<Json>,
    /// A report's template, and where it starts.
    #[serde(skip)]
    pub(crate) body: Option<(String, At)>,
    /// It replaces the entry with its id in the catalogue that this one extends.
    #[serde(default, rename = "override")]
    pub overrides: bool,
    #[serde(skip)]
    pub(crate) at: At,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ArtifactKind {
    MarkdownReport,
    JsonDataset,
    /// A workbook, with a CSV file for each sheet beside it.
    Table,
}

impl Artifact {
    pub fn kind(&self) -> ArtifactKind {
        match self.kind {
            _ if self.body.is_some() => ArtifactKind::MarkdownReport,
            Some(ArtifactKind::Table) => ArtifactKind::Table,
            _ => ArtifactKind::JsonDataset,
        }
    }
}
