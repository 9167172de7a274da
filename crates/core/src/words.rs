//! Words of a language. They sit in YAML files beside the code that reads them, and are built into the program.

use serde::Deserialize;

pub use crate::source::embedded;

/// A list of words or phrases, in the order of its file.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Words(Vec<String>);

impl Words {
    pub fn iter(&self) -> Iter<'_> {
        self.into_iter()
    }

    /// Whether `text` is one of them.
    pub fn has(&self, text: &str) -> bool {
        self.iter().any(|word| word == text)
    }

    pub fn any_in(&self, text: &str) -> bool {
        self.iter().any(|word| text.contains(word))
    }

    pub fn any_starts(&self, text: &str) -> bool {
        self.iter().any(|word| text.starts_with(word))
    }

    pub fn any_ends(&self, text: &str) -> bool {
        self.iter().any(|word| text.ends_with(word))
    }
}

impl<'a> IntoIterator for &'a Words {
    type Item = &'a str;
    type IntoIter = Iter<'a>;

    fn into_iter(self) -> Iter<'a> {
        Iter(self.0.iter())
    }
}

/// A type of its own, since a `Map` that can be named calls through a pointer for each word.
#[derive(Clone)]
pub struct Iter<'a>(std::slice::Iter<'a, String>);

impl<'a> Iterator for Iter<'a> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        self.0.next().map(String::as_str)
    }
}

impl FromIterator<String> for Words {
    fn from_iter<I: IntoIterator<Item = String>>(words: I) -> Words {
        Words(words.into_iter().collect())
    }
}
