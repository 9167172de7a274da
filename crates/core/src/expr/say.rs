//! `say('KEY', name=value)`: a sentence of the catalogue, in the run's language, with its placeholders filled.

use std::borrow::Cow;

use minijinja::value::{Kwargs, Object};
use minijinja::{Error, State, Value};

use super::strict::{escape_of, printed, refuse};
use crate::catalog::{Piece, Sentences, pieces};
use crate::suggest::suggestion;
use crate::{Language, text};

/// The placeholder that chooses between a sentence's forms `one` and `other`.
const COUNT: &str = "count";
/// The argument that is said if the catalogue has no such sentence.
pub const OTHERWISE: &str = "otherwise";

impl Object for Sentences {}

/// Where a template says a sentence whose key is written out.
#[derive(Clone, Debug)]
pub struct Said {
    pub key: String,
    /// The names of its arguments.
    pub given: Vec<String>,
    /// Lines into the source, from 0.
    pub line: usize,
}

pub fn language(state: &State) -> Language {
    let language = state.lookup("route").and_then(|route| crate::Value(route).get("language"));
    if language.is_some_and(|language| language.as_str() == Some("zh")) { Language::Zh } else { Language::En }
}

pub fn sentence(state: &State, sentences: &Value, key: &str, given: Kwargs) -> Result<Value, Error> {
    let Some(sentences) = sentences.downcast_object_ref::<Sentences>() else {
        return refuse(text!("目录中没有句子", "the catalogue has no sentences"));
    };
    let language = language(state);
    let is_one = given.has(COUNT) && given.peek::<Value>(COUNT).is_ok_and(|count| count.to_string() == "1");
    let Some(wording) = sentences.form(key, is_one, language) else {
        let unknown = || {
            refuse(text!("没有句子 `{key}`。{}", "there is no sentence `{key}`. {}", suggestion(key, sentences.keys())))
        };
        return given.peek::<Value>(OTHERWISE).or_else(|_| unknown());
    };
    let mut parts: Vec<(Cow<str>, bool)> = Vec::with_capacity(16);
    for piece in pieces(wording) {
        parts.push(match piece {
            Piece::Words(words) => (words.into(), false),
            Piece::Placeholder(name) if given.has(name) => {
                let value = given.peek::<Value>(name)?;
                (filled(&value, language)?.into(), value.is_safe())
            }
            Piece::Placeholder(name) => {
                return refuse(text!(
                    "句子 `{key}` 中有 `{{{name}}}`，却没有给出 `{name}`",
                    "the sentence `{key}` has `{{{name}}}`, and is given no `{name}`"
                ));
            }
        });
    }
    // What a macro gives has been escaped already.
    Ok(match escape_of(state).filter(|_| parts.iter().any(|(_, is_safe)| *is_safe)) {
        Some(escape) => {
            let escaped = parts.into_iter().map(|(part, is_safe)| if is_safe { part } else { escape(&part).into() });
            Value::from_safe_string(escaped.collect())
        }
        None => parts.into_iter().map(|(part, _)| part).collect::<String>().into(),
    })
}

/// A list is joined as the language joins one.
fn filled(value: &Value, language: Language) -> Result<String, Error> {
    match crate::Value(value.clone()).items() {
        Some(items) => Ok(language.list(items.iter().map(|item| printed(&item.0)).collect::<Result<Vec<_>, _>>()?)),
        None => printed(value),
    }
}
