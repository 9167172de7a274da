//! Finding phrases in a question, whatever its case, width or script.

mod inflect;
mod negation;
mod spans;
mod tokens;

use std::ops::Range;

use foldhash::HashMap;
pub use inflect::stems;
pub use negation::negated;
pub use spans::Spans;
pub use tokens::{Token, TokenKind, fold, is_han, simplified, tokens};

/// A set of phrases, each with a tag that says what it means.
///
/// They are held in a trie of tokens, so that a search takes no longer when many of them start alike.
#[derive(Clone, Debug)]
pub struct Phrases<T> {
    tags: Vec<T>,
    /// By node, the phrases that end there, as indexes into the tags. The first node is the root.
    ends: Vec<Vec<usize>>,
    /// The number of each word, and of each form that one may be an inflection of.
    forms: HashMap<String, u32>,
    /// From a node by a word as it stands, and by whether its phrase is one that inflects.
    steps: HashMap<(u32, u32, bool), u32>,
    /// From a node by a form, the nodes of the words that may be inflections of it.
    inflected: HashMap<(u32, u32), Vec<u32>>,
}

/// One occurrence of a phrase.
#[derive(Debug)]
#[non_exhaustive]
pub struct Found<'a, T> {
    pub tag: &'a T,
    /// Indexes into the tokens searched.
    pub tokens: Range<usize>,
}

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        let (tags, forms, steps, inflected) = Default::default();
        Phrases { tags, ends: vec![Vec::new()], forms, steps, inflected }
    }
}

impl<T> Phrases<T> {
    /// Adds a phrase whose Latin words also match their inflections.
    pub fn add(&mut self, phrase: &str, tag: T) {
        self.insert(phrase, true, tag);
    }

    /// Adds a name, whose words match only as they stand.
    pub fn add_name(&mut self, name: &str, tag: T) {
        self.insert(name, false, tag);
    }

    fn insert(&mut self, phrase: &str, inflects: bool, tag: T) {
        let mut node = 0;
        for Token { text, .. } in tokens(phrase) {
            let (word, new) = (self.number_of(&text), self.ends.len() as u32);
            let next = *self.steps.entry((node, word, inflects)).or_insert(new);
            if next == new {
                self.ends.push(Vec::new());
            }
            if next == new && inflects && inflect::may_inflect(&text) {
                for base in inflect::bases(&text) {
                    let base = self.number_of(&base);
                    self.inflected.entry((node, base)).or_default().push(new);
                }
            }
            node = next;
        }
        self.ends[node as usize].push(self.tags.len());
        self.tags.push(tag);
    }

    fn number_of(&mut self, form: &str) -> u32 {
        let new = self.forms.len() as u32;
        self.forms.get(form).copied().unwrap_or_else(|| *self.forms.entry(form.to_owned()).or_insert(new))
    }

    fn after(&self, node: u32, form: u32, inflects: bool) -> impl Iterator<Item = u32> {
        let inflected = inflects.then(|| self.inflected.get(&(node, form))).flatten();
        self.steps.get(&(node, form, inflects)).into_iter().chain(inflected.into_iter().flatten()).copied()
    }

    /// Every occurrence, overlapping ones included: from left to right, then in the order added.
    pub fn find(&self, tokens: &[Token]) -> Vec<Found<'_, T>> {
        // Most tokens are in no phrase, and each is looked up only once.
        let mut known = Vec::new();
        for (at, Token { text, .. }) in tokens.iter().enumerate().filter(|_| !self.tags.is_empty()) {
            let mut note =
                |form: &str, ways: &'static [bool]| known.extend(self.forms.get(form).map(|&form| (at, ways, form)));
            if inflect::may_inflect(text) {
                inflect::bases(text).iter().for_each(|base| note(base, &[true]));
                note(text, &[false]);
            } else {
                note(text, &[true, false]);
            }
        }
        let mut found = Vec::new();
        let mut reached = Vec::new();
        let mut next = Vec::new();
        let mut ends = Vec::new();
        let mut rest = known.chunk_by(|a, b| a.0 == b.0);
        while let (from_here, Some(&[(start, ..), ..])) = (rest.clone(), rest.next()) {
            reached.clear();
            reached.push(0);
            for (at, forms) in (start..).zip(from_here).take_while(|(at, forms)| forms[0].0 == *at) {
                next.clear();
                for &node in &reached {
                    for &(_, ways, form) in forms {
                        next.extend(ways.iter().flat_map(|&inflects| self.after(node, form, inflects)));
                    }
                }
                if next.is_empty() {
                    break;
                }
                next.sort_unstable();
                next.dedup();
                ends.extend(next.iter().flat_map(|&node| &self.ends[node as usize]).map(|&phrase| (phrase, at + 1)));
                std::mem::swap(&mut reached, &mut next);
            }
            ends.sort_unstable();
            found.extend(ends.drain(..).map(|(phrase, end)| Found { tag: &self.tags[phrase], tokens: start..end }));
        }
        found
    }

    /// Whether any phrase has this word, in any inflection.
    pub(crate) fn has_word(&self, word: &str) -> bool {
        inflect::bases(word).iter().any(|base| self.forms.contains_key(base))
    }

    /// Where they occur, whichever they are.
    pub fn spans(&self, tokens: &[Token]) -> Spans {
        self.find(tokens).into_iter().map(|found| found.tokens).collect()
    }
}

impl<'a> FromIterator<&'a str> for Phrases<()> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(list: I) -> Self {
        let mut phrases = Phrases::default();
        list.into_iter().for_each(|phrase| phrases.add_name(phrase, ()));
        phrases
    }
}

impl<'de> serde::Deserialize<'de> for Phrases<()> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(crate::words::Words::deserialize(deserializer)?.iter().collect())
    }
}

/// Whether `inner` lies wholly within `outer`.
pub fn within(inner: &Range<usize>, outer: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn occurs(phrase: &str, question: &str) -> bool {
        let mut phrases = Phrases::default();
        phrases.add(phrase, ());
        !phrases.find(&tokens(question)).is_empty()
    }

    #[test]
    fn case_width_script_and_inflection_are_ignored() {
        for (phrase, question) in [
            ("回归分析", "請做迴歸分析"),
            ("data quality", "ＤＡＴＡ　ＱＵＡＬＩＴＹ report"),
            ("k-means", "RUN K MEANS"),
            ("用DID", "请用 ｄｉｄ 评估"),
            ("policy", "Which policies?"),
            ("plan", "We are planning"),
            ("specialise", "specialized in"),
            ("analysis", "two analyses"),
            ("fixed effects", "a fixed-effect model"),
        ] {
            assert!(occurs(phrase, question), "{phrase} in {question}");
        }
    }

    #[test]
    fn latin_phrases_match_whole_words_only() {
        for (phrase, question) in
            [("risk", "a brisk summary"), ("did", "candid"), ("plan", "planes"), ("rat", "rated"), ("ols", "tools")]
        {
            assert!(!occurs(phrase, question), "{phrase} in {question}");
        }
    }
}
