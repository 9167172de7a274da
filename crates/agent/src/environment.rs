//! Settings and keys, from the environment and from `.env` files. Nothing read here enters this process's own environment.

use std::collections::HashMap;
use std::path::Path;

use lockgate_core::{Error, Result};

use crate::model::PRESETS;

pub(crate) const KEY: &str = "LLM_API_KEY";
pub(crate) const SEARCH_KEY: &str = "TAVILY_API_KEY";
/// Anything shorter is a placeholder, as local servers take, and hiding it would mangle ordinary words.
const SHORTEST_SECRET: usize = 8;

#[derive(Clone, Default)]
pub struct Environment {
    variables: HashMap<String, String>,
    /// The variables that hold the keys of models, beside the usual ones.
    key_variables: Vec<String>,
    /// Those that hold the secrets of tools.
    secret_variables: Vec<String>,
}

impl Environment {
    /// The process's variables win over those of the `.env` in each folder, and an earlier folder over a later.
    pub fn load<'a>(folders: impl IntoIterator<Item = &'a Path>) -> Result<Environment> {
        let mut environment: Environment = std::env::vars_os()
            .filter_map(|(name, value)| Some((name.into_string().ok()?, value.into_string().ok()?)))
            .collect();
        for path in folders.into_iter().map(|folder| folder.join(".env")) {
            let Ok(bytes) = std::fs::read(&path) else { continue };
            let text = String::from_utf8_lossy(&bytes).replace(['\u{FEFF}', '\u{FFFD}', '\0', '\r'], "");
            for pair in dotenvy::from_read_iter(text.as_bytes()) {
                // The library's own message would quote the line, and so the key.
                let unreadable = |_| {
                    Error::usage(format!(
                        "{} cannot be read. Write each line as NAME=VALUE, with quotes around a value that has spaces.",
                        path.display()
                    ))
                };
                let (name, value) = pair.map_err(unreadable)?;
                environment.variables.entry(name).or_insert(value);
            }
        }
        Ok(environment)
    }

    /// Names more variables whose values must never be shown: the keys of models, and the secrets of tools.
    pub fn guarding(self, key_variables: Vec<String>, secret_variables: Vec<String>) -> Environment {
        Environment { key_variables, secret_variables, ..self }
    }

    /// An empty one is not set.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|value| value.trim()).filter(|value| !value.is_empty())
    }

    fn keys(&self) -> impl Iterator<Item = &str> {
        let usual = PRESETS.iter().flat_map(|preset| preset.keys).copied().chain([KEY, SEARCH_KEY, "OPENAI_ADMIN_KEY"]);
        usual.chain(self.key_variables.iter().map(String::as_str))
    }

    /// The variables that no tool's process may have: those of keys, and any other that holds the same.
    pub fn withheld(&self) -> Vec<&str> {
        let keys: Vec<&str> =
            self.keys().filter_map(|name| self.get(name)).filter(|key| key.len() >= SHORTEST_SECRET).collect();
        let copies = self.variables.iter().filter(|(_, value)| keys.iter().any(|key| value.contains(key)));
        let store = self.get("LOCKGATE_STORE").filter(|store| store.contains("://")).map(|_| "LOCKGATE_STORE");
        let of_cluster = store.into_iter().chain(["LOCKGATE_STORE_PASSWORD", "TEMPORAL_API_KEY"]);
        self.keys().chain(copies.map(|(name, _)| name.as_str())).chain(of_cluster).collect()
    }

    fn secrets(&self) -> impl Iterator<Item = &str> {
        let names = self.keys().chain(self.secret_variables.iter().map(String::as_str));
        names.filter_map(|name| self.get(name)).filter(|secret| secret.len() >= SHORTEST_SECRET)
    }

    /// The text with no key or secret in it.
    pub fn scrubbed(&self, text: &str) -> String {
        self.secrets().fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"))
    }

    /// The same for a text that is still arriving. An ending that may turn out to be a secret is held back.
    pub(crate) fn scrubbed_so_far(&self, text: &str) -> String {
        let mut text = self.scrubbed(text);
        let held =
            |secret: &str| (1..secret.len()).rfind(|&end| secret.get(..end).is_some_and(|start| text.ends_with(start)));
        text.truncate(text.len() - self.secrets().filter_map(held).max().unwrap_or(0));
        text
    }

    /// The names in a text's `${NAME}`.
    pub fn named_in(text: &str) -> impl Iterator<Item = &str> {
        text.split("${").skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
    }

    /// A tool's text, with the value of each `${NAME}`.
    pub(crate) fn filled(&self, text: &str) -> Result<String> {
        Environment::named_in(text).try_fold(text.to_owned(), |filled, name| match self.get(name) {
            _ if self.withheld().contains(&name) => Err(Error::step(format!(
                "{name} holds a provider's key, which no tool may send; give the tool a variable of its own"
            ))),
            Some(value) => Ok(filled.replace(&format!("${{{name}}}"), value)),
            None => Err(Error::step(format!("the variable {name} is not set; set it, or put it in .env"))),
        })
    }
}

impl<N: Into<String>, V: Into<String>> FromIterator<(N, V)> for Environment {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(variables: I) -> Environment {
        Environment {
            variables: variables.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
            ..Environment::default()
        }
    }
}
