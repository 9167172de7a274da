//! Finding phrases in a question, whatever its case, width or script.

mod inflect;
mod negation;
mod tokens;

use std::collections::HashMap;
use std::ops::Range;

pub use negation::negated;
pub(crate) use tokens::is_han;
pub use tokens::{Token, TokenKind, fold, tokens};

/// A set of phrases, each with a tag that says what it means.
#[derive(Clone, Debug)]
pub struct Phrases<T> {
    phrases: Vec<Phrase<T>>,
    by_first_token: HashMap<String, Vec<usize>>,
}

#[derive(Clone, Debug)]
struct Phrase<T> {
    /// For each token, the forms that match it.
    forms: Vec<Vec<String>>,
    inflects: bool,
    tag: T,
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
        Phrases { phrases: Vec::new(), by_first_token: HashMap::new() }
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
        let forms = |token: Token| if inflects { inflect::bases(&token.text) } else { vec![token.text] };
        let forms: Vec<Vec<String>> = tokens(phrase).into_iter().map(forms).collect();
        for form in forms.first().into_iter().flatten() {
            self.by_first_token.entry(form.clone()).or_default().push(self.phrases.len());
        }
        self.phrases.push(Phrase { forms, inflects, tag });
    }

    /// Every occurrence, overlapping ones included, from left to right.
    pub fn find(&self, tokens: &[Token]) -> Vec<Found<'_, T>> {
        let bases: Vec<Vec<String>> = tokens.iter().map(|token| inflect::bases(&token.text)).collect();
        let mut found = Vec::new();
        for (start, token) in tokens.iter().enumerate() {
            let forms = bases[start].iter().chain([&token.text]);
            let mut candidates: Vec<usize> =
                forms.filter_map(|form| self.by_first_token.get(form)).flatten().copied().collect();
            candidates.sort_unstable();
            candidates.dedup();
            for phrase in candidates.into_iter().map(|index| &self.phrases[index]) {
                let end = start + phrase.forms.len();
                let matches = |(at, forms): (usize, &Vec<String>)| match phrase.inflects {
                    true => bases[at].iter().any(|base| forms.contains(base)),
                    false => forms.contains(&tokens[at].text),
                };
                if end <= tokens.len() && (start..end).zip(&phrase.forms).all(matches) {
                    found.push(Found { tag: &phrase.tag, tokens: start..end });
                }
            }
        }
        found
    }
}

impl<'a> FromIterator<&'a str> for Phrases<()> {
    fn from_iter<I: IntoIterator<Item = &'a str>>(list: I) -> Self {
        let mut phrases = Phrases::default();
        list.into_iter().for_each(|phrase| phrases.add_name(phrase, ()));
        phrases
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
