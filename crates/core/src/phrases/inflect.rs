//! English inflections. A stemmer would go too far: it takes `positive` for `positioning`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::words::{Words, embedded};

/// `inflect.yaml` says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lists {
    for_y: Words,
    before_es: Words,
    not_plurals: Words,
    verb_endings: Words,
    derived: Vec<(String, String)>,
    british: Vec<(String, String)>,
}

static WORDS: LazyLock<Lists> = LazyLock::new(|| embedded(include_str!("inflect.yaml")));

/// The word and each dictionary form that it could be an inflection of. Two words match if they share one.
pub fn bases(word: &str) -> Vec<String> {
    if !may_inflect(word) {
        return vec![word.to_owned()];
    }
    let without = |endings: &Words| endings.iter().find_map(|ending| word.strip_suffix(ending));
    let mut bases = Vec::new();
    if let Some(stem) = without(&WORDS.for_y) {
        bases.push(format!("{stem}y"));
    }
    if let Some(stem) = word.strip_suffix("es") {
        if WORDS.before_es.any_ends(stem) {
            bases.push(stem.to_owned());
        }
        if stem.ends_with('s') {
            bases.push(format!("{stem}is"));
        }
    }
    if let Some(stem) = word.strip_suffix('s').filter(|stem| !stem.ends_with('s') && !WORDS.not_plurals.has(word)) {
        bases.push(stem.to_owned());
    }
    if let Some(stem) = without(&WORDS.verb_endings).filter(|stem| stem.len() > 1) {
        bases.push(format!("{stem}e"));
        match stem.as_bytes() {
            [.., a, b] if a == b => bases.extend([stem.to_owned(), stem[..stem.len() - 1].to_owned()]),
            // `rated` comes from `rate`: `rat` would have doubled its last letter.
            _ if is_one_closed_syllable(stem) => {}
            _ => bases.push(stem.to_owned()),
        }
    }
    bases.retain(|base| base.len() > 2);
    bases.iter().map(String::as_str).chain([word]).map(british).collect()
}

/// The words that this one may be made from. It goes one way only, so "project" is never "projection".
pub fn stems(word: &str) -> impl Iterator<Item = String> {
    let singular = word.strip_suffix('s').filter(|rest| !rest.ends_with('s')).unwrap_or(word);
    let stem = move |(ending, instead): &(String, String)| Some(format!("{}{instead}", singular.strip_suffix(ending)?));
    WORDS.derived.iter().filter_map(stem).filter(|stem| may_inflect(stem))
}

pub fn may_inflect(word: &str) -> bool {
    word.len() >= 4 && word.bytes().all(|byte| byte.is_ascii_lowercase())
}

fn is_one_closed_syllable(stem: &str) -> bool {
    let is_vowel = |c: char| "aeiou".contains(c);
    let mut from_end = stem.chars().rev();
    let closed = from_end.next().is_some_and(|c| !"aeiouwxy".contains(c)) && from_end.next().is_some_and(is_vowel);
    closed && !from_end.any(is_vowel)
}

fn british(word: &str) -> String {
    if word.len() <= 6 {
        return word.to_owned();
    }
    let respelt = |word: String, (american, british): &(String, String)| {
        if word.contains(american) { word.replace(american, british) } else { word }
    };
    WORDS.british.iter().fold(word.to_owned(), respelt)
}

#[cfg(test)]
mod tests {
    #[test]
    fn spelling_and_inflection_do_not_part_a_word_from_itself() {
        for (a, b) in [("resize", "resized"), ("prize", "prizing"), ("analyse", "analyzed"), ("realize", "realises")] {
            assert!(super::bases(a).iter().any(|base| super::bases(b).contains(base)), "{a} {b}");
        }
    }
}
