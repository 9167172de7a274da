//! Units, read the same way after a figure and in a fact.

use std::sync::Arc;

use foldhash::HashMap;
use lockgate_core::numerals;
use lockgate_core::spec::Vocabulary;

use super::letters::{Letters, fold};
use crate::words::{self, WORDS};

#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    /// What it measures. A bare scale, such as 万, does not say.
    pub kind: Option<String>,
    pub size: f64,
}

impl Unit {
    pub fn is(&self, kind: &str) -> bool {
        self.kind.as_deref() == Some(kind)
    }
}

/// A name, with its unit's kind and size.
type Named = (String, String, f64);

/// By the first letter of the name.
#[derive(Clone, Default)]
pub struct Units(HashMap<char, Arc<Vec<Named>>>);

impl Units {
    pub fn new<'a>(vocabulary: &Vocabulary, of_data: impl Iterator<Item = &'a str>) -> Units {
        let mut units = Units::clone(&vocabulary.derived(Units::of_vocabulary));
        for name in of_data {
            let letters = Letters::of(name, 0..name.len());
            let rest = letters.text(scale(&letters, 0, true).1..letters.len());
            units.learn(&rest, fold(&rest), 1.0);
        }
        units
    }

    fn of_vocabulary(vocabulary: &Vocabulary) -> Units {
        let mut units = Units::default();
        for unit in &WORDS.units {
            unit.names.iter().for_each(|name| units.add(name.to_owned(), unit.kind.clone(), unit.size));
        }
        for (id, unit) in &vocabulary.units {
            let (base, factor) = vocabulary.bases(id).last().unwrap_or((id, 1.0));
            let Unit { kind, size } = units.whole(base).unwrap_or(Unit { kind: Some(fold(base)), size: 1.0 });
            for name in [id.as_str()].into_iter().chain(unit.names()) {
                units.learn(name, kind.clone().unwrap_or_default(), size * factor);
            }
        }
        for noun in super::lexicon::entity_nouns(vocabulary) {
            let counted = if noun.is_ascii() { noun } else { format!("个{noun}") };
            units.learn(&counted, words::ENTITIES.into(), 1.0);
        }
        units
    }

    fn add(&mut self, name: String, kind: String, size: f64) {
        Arc::make_mut(self.0.entry(name.chars().next().unwrap_or(' ')).or_default()).push((name, kind, size));
    }

    fn learn(&mut self, name: &str, kind: String, size: f64) {
        if !name.trim().is_empty() && self.whole(name).is_none() {
            self.add(fold(name), kind, size);
        }
    }

    /// The unit that all of `name` is.
    pub fn whole(&self, name: &str) -> Option<Unit> {
        let letters = Letters::of(name.trim(), 0..name.trim().len());
        self.read(&letters, 0, true).filter(|(_, end)| *end == letters.len()).map(|(unit, _)| unit)
    }

    /// The unit at `at`, and where it ends. With `counts`, it may open with a number, as "10,000 yuan" does.
    pub fn read(&self, letters: &Letters, at: usize, counts: bool) -> Option<(Unit, usize)> {
        let named = |at: usize| {
            let at = letters.after_spaces(at + usize::from(WORDS.and_more.contains(letters.at(at))));
            self.0
                .get(&letters.at(at))?
                .iter()
                .filter_map(|(name, kind, size)| Some((letters.word(at, name)?, kind, *size)))
                .max_by_key(|found| found.0)
        };
        let (times, after) = scale(letters, at, counts);
        // 千克 is a unit of its own, and not a thousand of another.
        let whole = named(at);
        let (times, (end, kind, size)) = match (whole, if after == at { whole } else { named(after) }) {
            (Some(whole), scaled) if whole.0 >= scaled.map_or(after, |scaled| scaled.0) => (1.0, whole),
            (_, Some(scaled)) => (times, scaled),
            _ => {
                return (after > at && !letters.before(after).is_ascii_digit())
                    .then_some((Unit { kind: None, size: times }, after));
            }
        };
        Some((
            Unit { kind: Some(kind.clone()), size: times * size },
            letters.followed_by(end, &WORDS.each).unwrap_or(end),
        ))
    }

    /// The unit that fills the brackets at `at`.
    pub fn bracketed(&self, letters: &Letters, at: usize) -> Option<(Unit, usize)> {
        let found = (letters.at(at) == '(').then(|| self.read(letters, at + 1, true))??;
        // "(10%)" is a figure.
        let is_figure = letters.at(at + 1).is_ascii_digit() && found.0.kind.as_deref() == Some(words::PERCENT);
        (letters.at(found.1) == ')' && !is_figure).then_some((found.0, found.1 + 1))
    }
}

fn scale(letters: &Letters, at: usize, counts: bool) -> (f64, usize) {
    let end = letters.skip(at, |c| counts && "01,".contains(c));
    let count = (end > at)
        .then(|| letters.text(at..end).replace(',', "").parse().ok())
        .flatten()
        .filter(|count: &f64| *count >= 10.0 && count.log10().fract() == 0.0);
    let (count, at) = count.map_or((1.0, at), |count| (count, end));
    let from = at + usize::from(WORDS.and_more.contains(letters.at(at)));
    let scales = numerals::scales().iter().filter_map(|scale| {
        // Digits are the count, or else another figure.
        let names = scale.in_prose().filter(|name| !name.starts_with(|c: char| c.is_ascii_digit()));
        Some((count * scale.size, letters.followed_by(from, names)?))
    });
    scales.max_by_key(|found| found.1).unwrap_or((count, at))
}
