//! Everything that a question names.

use std::cmp::Reverse;
use std::ops::Range;

use lockgate_core::Catalog;
use lockgate_core::phrases::{self, Phrases, TokenKind};
use lockgate_core::spec::Vocabulary;
use lockgate_data::Panel;

use super::apart::Apart;
use super::search::Search;
use super::wording::Wording;
use super::{Meaning, Mention, Names, Question, times, unknown, unread};

/// The mentions from left to right, each with whether the question turns it down.
pub fn find(
    question: &Question,
    wording: &Wording,
    catalog: &Catalog,
    named: Option<(&Panel, &Names)>,
    this_year: i64,
) -> Vec<(Mention, bool)> {
    let panel = named.map(|(panel, _)| panel);
    let mut all = named.map(|(_, names)| entities(question, wording, names)).unwrap_or_default();
    all.extend(times::find(question, panel.map_or(&[], |panel| &panel.periods), this_year));
    all.extend(metrics_and_policies(question, wording, panel, catalog.vocabulary()));

    // Where two overlap, the longer is meant: GDP per head is not GDP.
    all.sort_by_key(|mention| Reverse(mention.tokens.len()));
    let mut apart = Apart::default();
    for mention in all {
        if apart.overlapping(mention.tokens.clone()).next().is_none() {
            apart.put(mention);
        }
    }
    if let Some(panel) = panel {
        unknown::mark(question, wording, panel, &mut apart);
    }
    let mut mentions: Vec<Mention> =
        apart.iter().cloned().chain(unread::find(&Search::new(question, wording, &apart))).collect();
    mentions.sort_by_key(|mention| mention.tokens.start);
    let ranges: Vec<Range<usize>> = mentions.iter().map(|mention| mention.tokens.clone()).collect();
    let is_excepted = |tokens: &Range<usize>| {
        question.before(tokens.start) == "除"
            || tokens.start > 1 && question.words(&(tokens.start - 2..tokens.start)) == "除了"
    };
    let negated = phrases::negated(&question.tokens, &ranges)
        .into_iter()
        .zip(&ranges)
        .map(|(negated, tokens)| negated || is_excepted(tokens));
    mentions.into_iter().zip(negated).collect()
}

pub fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

fn entities(question: &Question, wording: &Wording, names: &Names) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for (tokens, spellings) in names.find(&question.tokens) {
        let first = &question.tokens[tokens.start];
        // A short code, or a name that is also a common word, counts only beside "county" or the like.
        let is_slight =
            tokens.len() == 1 && first.text.chars().count() < if first.kind == TokenKind::Number { 5 } else { 2 };
        let is_common = wording.is_ordinary(&tokens) && !wording.is_capitalised(question, tokens.start);
        let ending = wording.ending_at(tokens.end);
        if (is_slight || is_common) && ending.is_none() && !wording.follows_ending(tokens.start) {
            continue;
        }
        // 青岚市 is not 青岚县. A name that the data gives without an ending takes any.
        let fits =
            |spelling: &&&super::names::Spelling| ending.is_none() || spelling.ending.is_empty() || !spelling.is_short;
        let entities: Vec<usize> = spellings.iter().filter(fits).map(|spelling| spelling.entity).collect();
        let takes_ending = spellings.iter().any(|spelling| spelling.ending.is_empty());
        if !entities.is_empty() {
            let end = ending.filter(|_| takes_ending).map_or(tokens.end, |ending| ending.end);
            mentions.push(Mention { tokens: tokens.start..end, meaning: Meaning::Entities(entities) });
        }
    }
    mentions
}

/// The vocabulary's names for its metrics and policies. None of them counts as a mere header.
struct Declared(Phrases<(Meaning, bool)>);

impl Declared {
    fn of(vocabulary: &Vocabulary) -> Declared {
        let mut phrases = Phrases::default();
        for (id, metric) in &vocabulary.metrics {
            metric
                .names()
                .chain([id.as_str()])
                .for_each(|name| phrases.add(name, (Meaning::Metric(id.clone()), false)));
        }
        for (id, policy) in &vocabulary.policies {
            policy.aliases.iter().for_each(|alias| phrases.add(alias, (Meaning::Policy(id.clone()), false)));
        }
        Declared(phrases)
    }
}

fn metrics_and_policies(
    question: &Question,
    wording: &Wording,
    panel: Option<&Panel>,
    vocabulary: &Vocabulary,
) -> Vec<Mention> {
    let mut phrases = Phrases::default();
    // The data's own headers come first, and so win over an alias of the same length.
    for column in panel.iter().flat_map(|panel| &panel.columns) {
        for header in [column.header.clone(), column.header.replace('_', " ")] {
            phrases
                .add_name(&header, (Meaning::Metric(column.id.clone()), !vocabulary.metrics.contains_key(&column.id)));
        }
    }
    // A metric that has only a published growth has no column of its own name.
    for aspect in panel.iter().flat_map(|panel| &panel.columns).filter_map(|column| column.aspect.as_ref()) {
        if !aspect.of.is_empty() && !vocabulary.metrics.contains_key(&aspect.of) {
            phrases.add_name(&aspect.of, (Meaning::Metric(aspect.of.clone()), true));
        }
    }
    let declared = vocabulary.derived(Declared::of);
    let mut found = phrases.find(&question.tokens);
    found.extend(declared.0.find(&question.tokens));
    found.sort_by_key(|one| one.tokens.start);
    let is_meant = |found: &phrases::Found<(Meaning, bool)>| {
        let in_longer_word = wording.ordinary.around(found.tokens.clone()).any(|word| *word != found.tokens);
        let is_plain_word = found.tag.1
            && (wording.is_ordinary(&found.tokens)
                || question.tokens[found.tokens.start].kind == TokenKind::Number && found.tokens.len() == 1);
        matches!(found.tag.0, Meaning::Policy(_)) || !in_longer_word && !is_plain_word
    };
    found
        .into_iter()
        .filter(is_meant)
        .map(|found| Mention { tokens: found.tokens, meaning: found.tag.0.clone() })
        .collect()
}
