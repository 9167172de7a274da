//! The names that the data and the vocabulary add to the grammar's own words.

use std::sync::LazyLock;

use lockgate_core::phrases::{Phrases, Token, fold};
use lockgate_core::spec::Vocabulary;

use super::ask::Place;
use super::items::Sense;
use super::lexer::{Candidate, Cost};
use super::table::{Table, split_brackets};
use super::words::{LISTS, WORDINGS, Word};

type Known = Phrases<(Sense, Cost)>;

/// The names that are the same for every table.
struct OfVocabulary(Known);

pub fn candidates(tokens: &[Token], table: &Table) -> Vec<Candidate> {
    let (of_headers, of_parents) = (headers(table), parents(table));
    let of_vocabulary = table.vocabulary.derived(OfVocabulary::new);
    // Of two readings that cost the same, the earlier wins.
    let found = [&of_headers, &of_vocabulary.0, &of_parents].into_iter().flat_map(|known| known.find(tokens));
    let found = found.map(|one| Candidate::new(one.tokens, one.tag.0.clone(), one.tag.1));
    found.chain(entities(tokens, table)).collect()
}

/// Makes the words ready that the first question would otherwise wait for.
pub fn get_ready(vocabulary: &Vocabulary) {
    LazyLock::force(&WORDINGS);
    vocabulary.derived(OfVocabulary::new);
}

impl OfVocabulary {
    fn new(vocabulary: &Vocabulary) -> OfVocabulary {
        let mut known = metrics(vocabulary);
        let wording = &vocabulary.wording;
        for (names, sense) in [
            (&wording.entity_nouns, Sense::Word(Word::EntityNoun)),
            (&wording.parent_nouns, Sense::Word(Word::ParentNoun)),
            (&wording.everyone, Sense::Word(Word::Everyone)),
            (&wording.topics, Sense::Word(Word::Topic)),
            (&wording.own_parent, Sense::Places(vec![Place::OwnParent])),
        ] {
            let cost = if sense == Sense::Word(Word::Topic) { Cost::Loose } else { Cost::Word };
            names.iter().for_each(|name| known.add(name, (sense.clone(), cost)));
        }
        known.add(&vocabulary.entity, (Sense::Word(Word::EntityNoun), Cost::Word));
        OfVocabulary(known)
    }
}

/// The metrics' ids with their whole headers, and with those shortened.
pub fn header_names<'a>(table: &Table<'a>) -> [Vec<(&'a str, String)>; 2] {
    let own: Vec<(&str, &str)> = table
        .panel
        .columns
        .iter()
        .map(|column| column.aspect.as_ref().map_or((&*column.id, &*column.header), |aspect| (&aspect.of, &aspect.of)))
        .filter(|(id, _)| !id.is_empty())
        .collect();
    let whole = own.iter().flat_map(|(id, header)| [(*id, header.to_string()), (*id, header.replace('_', " "))]);
    let shorter: Vec<(&str, String)> = own
        .iter()
        .filter(|(id, _)| !table.vocabulary.metrics.contains_key(*id))
        .flat_map(|(id, header)| shorter_names(&header.replace('_', " ")).into_iter().map(|name| (*id, name)))
        .collect();
    let is_unique = |(id, name): &&(&str, String)| shorter.iter().all(|other| other.1 != *name || other.0 == *id);
    [whole.collect(), shorter.iter().filter(is_unique).cloned().collect()]
}

fn headers(table: &Table) -> Known {
    let mut known = Known::default();
    // A shortened name gives way to any other column, and to a metric of the vocabulary that has that very name.
    for (names, cost) in header_names(table).into_iter().zip([Cost::Exact, Cost::Loose]) {
        names.iter().for_each(|(id, name)| known.add(name, (Sense::Metric(id.to_string()), cost)));
    }
    known
}

fn metrics(vocabulary: &Vocabulary) -> Known {
    let mut known = Known::default();
    for (id, metric) in &vocabulary.metrics {
        // "Population growth" from 2016 to 2023 is the growth of the population, and no change in a rate.
        let is_a_growth = |name: &&str| metric.formula.is_some() && lockgate_data::names_a_growth(name);
        let names = metric.names().filter(|name| !is_a_growth(name)).chain([id.as_str()]);
        // A short name may take the ending of the full one, as 二产增加值 does.
        let ending = vocabulary.wording.metric_endings.iter().find(|ending| metric.label.zh().ends_with(ending));
        for name in names {
            known.add(name, (Sense::Metric(id.clone()), Cost::Declared));
            ending
                .into_iter()
                .for_each(|ending| known.add(&format!("{name}{ending}"), (Sense::Metric(id.clone()), Cost::Loose)));
        }
    }
    known
}

/// A header without its brackets, and without an opening or an ending that says nothing.
fn shorter_names(header: &str) -> Vec<String> {
    let bare = split_brackets(header).map_or(header, |(name, _)| name).to_lowercase();
    let opened = LISTS.name_openings.iter().find_map(|opening| bare.strip_prefix(opening)).unwrap_or(&bare);
    let ended = |name: &str| LISTS.name_endings.iter().find_map(|ending| name.strip_suffix(ending)).map(str::to_owned);
    let all = [Some(bare.clone()), Some(opened.to_owned()), ended(&bare), ended(opened)];
    all.into_iter().flatten().filter(|name| name.chars().count() > 1).collect()
}

fn parents(table: &Table) -> Known {
    let mut known = Known::default();
    let wording = &table.vocabulary.wording;
    for (parent, name) in table.parent_names() {
        let place = Sense::Places(vec![Place::Parent(parent.to_owned())]);
        known.add_name(name, (place.clone(), Cost::Exact));
        let stems = wording.name_endings.iter().filter_map(|ending| name.strip_suffix(ending));
        stems
            .filter(|stem| stem.chars().count() > 1)
            .for_each(|stem| known.add_name(stem, (place.clone(), Cost::Declared)));
    }
    known
}

fn entities(tokens: &[Token], table: &Table) -> Vec<Candidate> {
    let endings: Phrases<()> = table.vocabulary.wording.name_endings.iter().collect();
    let endings = endings.spans(tokens);
    let mut candidates = Vec::new();
    for (range, spellings) in table.names.find(tokens) {
        let ending = endings.starting_at(range.end).max_by_key(|ending| ending.end);
        let written = ending.map(|ending| tokens[ending.clone()].iter().map(|token| &*token.text).collect::<Vec<_>>());
        let written = written.map(|words| fold(&words.join(" ")));
        // 青岚市 is not 青岚县.
        let fitting: Vec<_> = spellings
            .iter()
            .filter(|one| !one.is_short || written.as_ref().is_none_or(|own| *own == one.ending))
            .collect();
        let Some(first) = fitting.first() else { continue };
        let places = fitting.iter().map(|one| Place::Entity(table.panel.entities[one.entity].code.clone()));
        let sense = Sense::Places(places.collect());
        if let Some(ending) = ending.filter(|_| first.ending.is_empty()) {
            candidates.push(Candidate::new(range.start..ending.end, sense.clone(), Cost::Exact));
        }
        // A short code is first of all a number, and a single letter a word.
        let is_slight = range.len() == 1 && tokens[range.start].text.chars().count() < 5;
        let cost = match () {
            () if is_slight && !tokens[range.start].text.chars().all(char::is_alphabetic) => continue,
            () if range.len() == 1 && tokens[range.start].text.len() < 3 => Cost::Loose,
            () if first.is_short => Cost::Declared,
            () => Cost::Exact,
        };
        candidates.push(Candidate::new(range, sense, cost));
    }
    candidates
}
