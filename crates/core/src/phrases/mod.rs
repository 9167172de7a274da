//! Finding phrases in a question, whatever its case, width or script.

mod inflect;
mod negation;
mod tokens;

use std::collections::HashMap;
use std::ops::Range;

pub use negation::negated;
pub use tokens::{Token, TokenKind, fold, is_han, simplified, tokens};

/// A set of phrases, each with a tag that says what it means.
///
/// They are held in a trie of tokens, so that a search takes no longer when many of them start alike.
#[derive(Clone, Debug)]
pub struct Phrases<T> {
    tags: Vec<T>,
    /// The first is the root.
    nodes: Vec<TrieNode>,
    /// For a form of a word, the nodes that it leads to from a node, by inflection or as it stands.
    steps: HashMap<String, HashMap<(usize, bool), Vec<usize>>>,
}

#[derive(Clone, Debug, Default)]
struct TrieNode {
    spelling: String,
    /// The phrases that end here, as indexes into the tags.
    ends: Vec<usize>,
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
        Phrases { tags: Vec::new(), nodes: vec![TrieNode::default()], steps: HashMap::new() }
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
            let forms = if inflects { inflect::bases(&text) } else { vec![text.clone()] };
            let known = self.after(node, inflects, &forms[0]).find(|&next| self.nodes[next].spelling == text);
            node = known.unwrap_or_else(|| {
                for form in forms {
                    self.steps.entry(form).or_default().entry((node, inflects)).or_default().push(self.nodes.len());
                }
                self.nodes.push(TrieNode { spelling: text, ends: Vec::new() });
                self.nodes.len() - 1
            });
        }
        self.nodes[node].ends.push(self.tags.len());
        self.tags.push(tag);
    }

    fn after(&self, node: usize, inflects: bool, form: &str) -> impl Iterator<Item = usize> {
        self.steps.get(form).and_then(|steps| steps.get(&(node, inflects))).into_iter().flatten().copied()
    }

    /// Every occurrence, overlapping ones included: from left to right, then in the order added.
    pub fn find(&self, tokens: &[Token]) -> Vec<Found<'_, T>> {
        let bases: Vec<Vec<String>> = tokens.iter().map(|token| inflect::bases(&token.text)).collect();
        let mut found = Vec::new();
        for start in 0..tokens.len() {
            let (mut reached, mut ends) = (vec![0], Vec::new());
            for at in start..tokens.len() {
                let forms = || bases[at].iter().map(|base| (true, base)).chain([(false, &tokens[at].text)]);
                reached = reached
                    .iter()
                    .flat_map(|&node| forms().flat_map(move |(inflects, form)| self.after(node, inflects, form)))
                    .collect();
                if reached.is_empty() {
                    break;
                }
                reached.sort_unstable();
                reached.dedup();
                ends.extend(reached.iter().flat_map(|&node| &self.nodes[node].ends).map(|&phrase| (phrase, at + 1)));
            }
            ends.sort_unstable();
            found.extend(ends.into_iter().map(|(phrase, end)| Found { tag: &self.tags[phrase], tokens: start..end }));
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
