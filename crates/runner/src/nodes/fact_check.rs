//! What a text may rest on, and what in it does not.

use std::ops::Range;

use lockgate_claims::{Facts, Verdict};
use lockgate_core::state::Doubt;
use lockgate_core::{Fact, State, Text, Value, text};
use schemars::JsonSchema;
use serde::Serialize;

use crate::intake::tables::Tables;

/// How deep inside a value its facts are looked for.
const DEEPEST: usize = 4;
/// More would bury the reviewer, who has to read the text anyway.
const MOST_RAISED: usize = 50;

#[derive(Default)]
pub struct Citable {
    pub facts: Vec<Fact>,
    /// The text of documents.
    pub sources: Vec<String>,
}

/// A figure or a citation in a text.
#[derive(Serialize, JsonSchema)]
pub struct Statement {
    pub text: String,
    /// Its first byte, and the one after its last.
    pub start: usize,
    pub end: usize,
    /// `figure` or `citation`.
    pub kind: &'static str,
    pub fact: Option<Fact>,
    /// Why nothing supports it.
    pub objection: Option<String>,
}

/// The facts of every analysis in a value.
pub fn facts_in(value: &Value, depth: usize) -> Vec<Fact> {
    if let Some(facts) = value.get("facts").and_then(|facts| facts.items()) {
        return facts.iter().filter_map(|fact| fact.parse().ok()).collect();
    }
    value.nested_parts().take_while(|_| depth < DEEPEST).flat_map(|part| facts_in(&part, depth + 1)).collect()
}

impl Citable {
    /// Facts, results that have them, named numbers and documents, in lists or maps.
    pub fn of(evidence: &Value) -> Citable {
        let mut citable = Citable::default();
        citable.add("", evidence, 0);
        citable
    }

    fn add(&mut self, name: &str, value: &Value, depth: usize) {
        if let Some(fact) = value.get("metric").and_then(|_| value.parse().ok()) {
            self.facts.push(fact);
        } else if let Some(number) = value.as_number() {
            self.facts.push(Fact::new(name, "level", number));
        } else if let Some(text) = value.as_str() {
            self.sources.push(text.to_owned());
        } else if let Some(items) = value.get("facts").unwrap_or(value.clone()).items().filter(|_| depth < 2 * DEEPEST)
        {
            items.iter().for_each(|item| self.add(name, item, depth + 1));
        } else if depth < 2 * DEEPEST {
            value.fields().iter().flatten().for_each(|(name, field)| self.add(name, field, depth + 1));
        }
    }

    /// `retrieved` is the text of all that may be cited beside the sources. With none, citations are not checked.
    pub fn examine(&self, text: &str, retrieved: Option<&[String]>, state: &mut State) -> Vec<Statement> {
        let (catalog, language) = (state.catalog(), state.language());
        let known = Facts::new(&self.facts, catalog.vocabulary(), &entities(state));
        let figures_of = |source: &String| {
            known.check(source).into_iter().map(|one| source[one.bytes].replace(' ', "")).collect::<Vec<_>>()
        };
        let quoted: Vec<String> = self.sources.iter().flat_map(figures_of).collect();
        let statement = |kind, range: Range<usize>, fact: Option<Fact>, objection: Option<Text>| Statement {
            text: text[range.clone()].to_owned(),
            start: range.start,
            end: range.end,
            kind,
            fact,
            objection: objection.map(|objection| objection.get(language).to_owned()),
        };
        let mut found = Vec::new();
        for finding in known.check(text) {
            let (fact, objection) = match finding.verdict {
                Verdict::Supported => (finding.fact, None),
                Verdict::Contradicted => (None, finding.reason),
                // A document may state a figure of its own, but cannot overrule a fact.
                Verdict::Unchecked if quoted.contains(&text[finding.bytes.clone()].replace(' ', "")) => (None, None),
                Verdict::Unchecked => (None, Some(text!("证据里没有这个数字", "the evidence has no such figure"))),
            };
            found.push(statement("figure", finding.bytes, fact, objection));
        }
        let cited = retrieved
            .map(|more| lockgate_claims::unretrieved(text, &[more, &self.sources].concat()))
            .unwrap_or_default();
        let unseen = || Some(text!("没有检索到这份文件", "no such document was retrieved"));
        found.extend(cited.into_iter().map(|range| statement("citation", range, None, unseen())));
        found
    }
}

/// The names of each entity in the run's data.
fn entities(state: &mut State) -> Vec<Vec<String>> {
    state.data();
    let panel = state.service::<Tables>().and_then(|tables| tables.as_read(state.catalog().vocabulary()));
    panel.iter().flat_map(|panel| &panel.entities).map(|entity| entity.names().map(str::to_owned).collect()).collect()
}

/// Raises an issue for each statement of `text` that nothing supports, and has drafts mark it.
pub fn raise(statements: &[Statement], text: &str, state: &mut State) {
    let doubted: Vec<(&Statement, &String)> =
        statements.iter().filter_map(|one| Some((one, one.objection.as_ref()?))).collect();
    let (all, count) = (statements.len(), doubted.len());
    state.note(text!(
        "核对了 {all} 处数字和引用，{count} 处无依据",
        "Figures and citations checked: {all}; unsupported: {count}"
    ));
    for (Statement { text: words, start, kind, .. }, why) in doubted.into_iter().take(MOST_RAISED) {
        let doubt = Doubt {
            words: words.clone(),
            before: text[text.floor_char_boundary(start.saturating_sub(120))..*start].to_owned(),
        };
        state.doubt(
            &format!("unsupported_{kind}"),
            text!("“{words}”无依据：{why}。", "“{words}” is unsupported: {why}."),
            doubt,
        );
    }
    if let Some(more) = count.checked_sub(MOST_RAISED).filter(|more| *more > 0) {
        state.raise(
            "unsupported_figure",
            text!("另有 {more} 处无依据，未逐一标出。", "Another {more} are unsupported, and are not marked."),
        );
    }
}
