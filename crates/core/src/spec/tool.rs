use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value as Json};

use super::{Name, Names, WrittenDuration};
use crate::Text;
use crate::source::At;

/// A file in `tools/`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Tool {
    /// The name that workflows and roles use.
    pub tool_id: Name,
    /// What a caller needs to know.
    #[serde(default)]
    pub description: Text,
    /// A JSON Schema for its arguments.
    pub parameters: Option<Map<String, Json>>,
    /// The program and its arguments, such as `[python3, tally.py]`. No shell is involved.
    #[schemars(extend("format" = "command"))]
    pub command: Vec<String>,
    /// Files or folders in the catalogue that the command needs. A run keeps them as they were when it started.
    #[serde(default)]
    pub files: Names,
    /// False if an interrupted call must not simply be made again.
    pub repeatable: Option<bool>,
    /// How long one call may take. For a model's method the default is a minute; otherwise there is none.
    pub(crate) timeout: Option<WrittenDuration>,
    /// It replaces the entry with its id in the catalogue that this one extends.
    #[serde(default, rename = "override")]
    pub overrides: bool,
    #[serde(skip)]
    pub(crate) at: At,
}

impl Tool {
    pub fn timeout(&self) -> Option<std::time::Duration> {
        self.timeout.map(|timeout| timeout.0)
    }
}
