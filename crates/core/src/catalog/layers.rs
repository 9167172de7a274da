//! The settings of a catalogue, laid over those of the ones that it extends.

use std::sync::{Arc, LazyLock};

use schemars::{Schema, schema_for};
use serde_json::{Map, Value as Json, json};

use super::CatalogFiles;
use super::changes::{self, Provenances};
use super::files::MOST_BASES;
use crate::check::{UNKNOWN_NAME, WRONG_VALUE};
use crate::diagnostic::Diagnostics;
use crate::source::{self, At, SourceFile};
use crate::spec::Settings;
use crate::text;

#[derive(Default)]
pub struct Layers {
    written: Json,
    /// Of the last that was added.
    at: At,
    pub has_base: bool,
    pub provenances: Provenances,
}

impl Layers {
    pub fn schema() -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| schema_for!(Settings));
        &SCHEMA
    }

    pub fn read(file: &Arc<SourceFile>, found: &mut Diagnostics) -> Option<(Json, At)> {
        source::read_spec(file, file.text(), Layers::schema(), found)
    }

    /// The deepest base comes first. False if the base that it names is not there.
    pub fn add(&mut self, mut own: Json, at: At, found: &mut Diagnostics) -> bool {
        let has_base = std::mem::replace(&mut self.has_base, true);
        if let Some(base) = own["extends"].as_str().filter(|_| !has_base) {
            let help = text!(
                "写 `bundled`，或另一个目录相对于本目录的路径。目录不能绕回来扩展自己，最多 {MOST_BASES} 层。",
                "Write `bundled`, or the path from this folder to one with a lockgate.yaml. A chain of them cannot lead back, and is at most {MOST_BASES} long."
            );
            found.report(
                &UNKNOWN_NAME,
                &at.field("extends"),
                text!("没有可供扩展的目录 `{base}`", "there is no catalogue `{base}` to extend"),
                help,
            );
            return false;
        }
        rebase(&mut own, CatalogFiles::split(at.file()).0);
        let settings = own.get_mut("settings").and_then(Json::as_object_mut).into_iter().flat_map(Map::values_mut);
        settings.filter(|setting| !setting.is_object()).for_each(|value| *value = json!({"value": value}));
        changes::note(&mut self.provenances, &own, &self.written, &at);
        lay_over(&mut self.written, own, &[]);
        self.at = at;
        true
    }

    pub fn merged(self, found: &mut Diagnostics) -> Option<Settings> {
        let read = serde_json::from_value::<Option<Settings>>(self.written).map_err(|error| {
            let help = text!("请改正这个值。", "Correct the value.");
            found.report(&WRONG_VALUE, &self.at, error.to_string().into(), help)
        });
        Some(Settings { at: self.at, ..read.ok()?.unwrap_or_default() })
    }
}

/// Makes the paths in a base's settings lead into that base.
fn rebase(settings: &mut Json, layer: &str) {
    let moved = |path: &mut Json| *path = path.as_str().map_or(path.clone(), |path| format!("{layer}{path}").into());
    settings.pointer_mut("/sample_data/file").into_iter().for_each(moved);
    settings
        .pointer_mut("/sample_data/files")
        .and_then(Json::as_object_mut)
        .into_iter()
        .flat_map(|files| files.values_mut())
        .for_each(moved);
    settings.pointer_mut("/sample_data/others").and_then(Json::as_array_mut).into_iter().flatten().for_each(moved);
    let models =
        settings.get_mut("models").and_then(Json::as_object_mut).into_iter().flat_map(|models| models.values_mut());
    models.filter_map(|model| model.get_mut("file")).for_each(moved);
    let inputs =
        settings.get_mut("inputs").and_then(Json::as_object_mut).into_iter().flat_map(|inputs| inputs.values_mut());
    let of_files = inputs.filter(|field| field["type"] == "file" || field["type"] == "files");
    for default in of_files.filter_map(|field| field.get_mut("default")) {
        match default {
            Json::Array(paths) => paths.iter_mut().for_each(moved),
            path => moved(path),
        }
    }
}

/// The vocabulary is added to, at any depth, and the maps of `settings` are. An input or a model is replaced whole.
fn lay_over(base: &mut Json, own: Json, path: &[&str]) {
    match (base, own, path) {
        (
            Json::Object(base),
            Json::Object(own),
            [] | ["inputs" | "models" | "role_defaults" | "prompts" | "budget"] | ["vocabulary" | "settings", ..],
        ) if path.last() != Some(&"label") => {
            for (key, value) in own {
                lay_over(base.entry(&key).or_insert(Json::Null), value, &[path, &[&key]].concat());
            }
        }
        (Json::Array(base), Json::Array(own), ["vocabulary", ..]) if !path.contains(&"inputs") => base.extend(own),
        (base, own, _) => *base = own,
    }
}
