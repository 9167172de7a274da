//! A catalogue's sentences: one file for each language, in which a catalogue that extends it replaces single ones.

use std::sync::Arc;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use schemars::json_schema;
use serde_json::Value as Json;

use super::CatalogFiles;
use crate::check::WRONG_VALUE;
use crate::diagnostic::Diagnostics;
use crate::source::{self, At, SourceFile};
use crate::{Language, Text, text};

pub const FOLDER: &str = "sentences";

/// By key, which is the path to the sentence with `.` between its parts.
#[derive(Debug, Default)]
pub struct Sentences(IndexMap<String, Sentence, RandomState>);

#[derive(Debug, Default)]
pub(crate) struct Sentence {
    zh: Option<Wording>,
    en: Option<Wording>,
    /// The layer that first had it.
    pub layer: String,
}

#[derive(Debug)]
pub(crate) struct Wording {
    pub text: String,
    pub at: At,
}

/// A piece of a wording.
#[derive(Debug, PartialEq)]
pub(crate) enum Piece<'a> {
    Words(&'a str),
    /// `{name}`.
    Placeholder(&'a str),
}

/// What one file holds.
pub(super) struct SentenceFile {
    language: Language,
    wordings: Vec<(String, Wording)>,
}

/// The language of a file in the folder, if its name is that of one.
pub(super) fn language_of(path: &str) -> Option<Language> {
    let name = CatalogFiles::split(path).1.strip_prefix(FOLDER)?.strip_prefix('/')?;
    let stem = name.rsplit_once('.').filter(|_| CatalogFiles::is_yaml(name))?.0;
    serde_json::from_value(stem.into()).ok()
}

impl SentenceFile {
    pub fn read(file: &Arc<SourceFile>, language: Language, found: &mut Diagnostics) -> Option<SentenceFile> {
        let (written, at): (Json, At) = source::read_spec(file, file.text(), &json_schema!({}), found)?;
        let mut file = SentenceFile { language, wordings: Vec::new() };
        if !written.is_null() {
            file.collect(String::new(), written, at, found);
        }
        Some(file)
    }

    fn collect(&mut self, key: String, written: Json, at: At, found: &mut Diagnostics) {
        match written {
            // `title: {name}` is a map to YAML.
            Json::Object(group) if group.values().any(|inner| !inner.is_null()) || key.is_empty() => {
                for (name, inner) in group {
                    let inner_key = if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
                    self.collect(inner_key, inner, at.field(&name), found);
                }
            }
            Json::String(text) if !key.is_empty() => self.wordings.push((key, Wording { text, at })),
            _ => found.report(
                &WRONG_VALUE,
                &at,
                text!("这里应当是一句话，或一组有名字的句子", "this must be a sentence, or a group of named sentences"),
                text!(
                    "写成 `名称: 句子`。句子以 `{{` 开头或只是一个数时，给它加上引号。",
                    "Write `name: sentence`. Put the sentence in quotes if it starts with `{{` or is only a number."
                ),
            ),
        }
    }
}

impl Sentences {
    /// The deepest base comes first.
    pub(super) fn add(&mut self, file: SentenceFile) {
        for (key, wording) in file.wordings {
            let layer = CatalogFiles::split(wording.at.file()).0.to_owned();
            let sentence = self.0.entry(key).or_insert_with(|| Sentence { layer, ..Sentence::default() });
            *file.language.pick(&mut sentence.zh, &mut sentence.en) = Some(wording);
        }
        self.0.sort_unstable_keys();
    }

    /// As it is written, in `language` or else in the other.
    pub fn get(&self, key: &str, language: Language) -> Option<&str> {
        Some(&self.0.get(key)?.wording(language)?.text)
    }

    pub fn text(&self, key: &str) -> Option<Text> {
        Some(Text::new(self.get(key, Language::Zh)?, self.get(key, Language::En)?))
    }

    /// The path of the file that has it. See [`CatalogFiles::base_at`] for which catalogue that is in.
    pub fn file_of(&self, key: &str, language: Language) -> Option<&str> {
        Some(self.0.get(key)?.wording(language)?.at.file())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub(crate) fn all(&self) -> &IndexMap<String, Sentence, RandomState> {
        &self.0
    }

    /// The key of the form for a count: `KEY.one` or `KEY.other`, where the sentence has forms.
    pub(crate) fn form(&self, key: &str, is_one: bool, language: Language) -> Option<&str> {
        let form = |name: &str| Some(&*self.0.get(&format!("{key}.{name}"))?.own(language)?.text);
        let own = || self.0.get(key)?.own(language).map(|wording| &*wording.text);
        let counted = || is_one.then(|| form("one")).flatten().or_else(|| form("other"));
        own()
            .or_else(counted)
            .or_else(|| self.get(key, language))
            .or_else(|| self.get(&format!("{key}.other"), language))
    }
}

impl Sentence {
    fn own(&self, language: Language) -> Option<&Wording> {
        language.pick(&self.zh, &self.en).as_ref()
    }

    fn wording(&self, language: Language) -> Option<&Wording> {
        self.own(language).or_else(|| self.wordings().next())
    }

    pub fn wordings(&self) -> impl Iterator<Item = &Wording> {
        self.zh.iter().chain(&self.en)
    }
}

/// Braces around anything but a name are words.
pub(crate) fn pieces(mut text: &str) -> Vec<Piece<'_>> {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let mut pieces = Vec::new();
    // A Chinese keyboard types full-width braces.
    while let Some((before, rest)) = text.split_once(['{', '｛']) {
        match rest.split_once(['}', '｝']).filter(|(name, _)| is_name(name)) {
            Some((name, after)) => {
                pieces.extend([Piece::Words(before), Piece::Placeholder(name)]);
                text = after;
            }
            None => {
                pieces.push(Piece::Words(&text[..text.len() - rest.len()]));
                text = rest;
            }
        }
    }
    pieces.push(Piece::Words(text));
    pieces
}
