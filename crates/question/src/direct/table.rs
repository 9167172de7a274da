//! What a question can name in one table: its metrics, its places and their units.

use std::collections::BTreeMap;

use lockgate_core::numerals;
use lockgate_core::phrases::tokens;
use lockgate_core::spec::{OverTime, Vocabulary};
use lockgate_core::{Language, Text};
use lockgate_data::{Column, Entity, Panel};

use super::words::{LISTS, Word};
use crate::Names;

pub struct Table<'a> {
    pub panel: &'a Panel,
    pub names: &'a Names,
    pub vocabulary: &'a Vocabulary,
    /// By a parent's name, its members' places among the entities.
    pub families: BTreeMap<&'a str, Vec<usize>>,
}

pub fn parent_of(entity: &Entity) -> Option<&str> {
    entity.parent.as_deref().or(entity.parent_code.as_deref())
}

/// `beds (each)` as a name and what stands in its closing brackets.
pub fn split_brackets(header: &str) -> Option<(&str, &str)> {
    let (name, inside) = header.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some((name.trim(), inside.trim())).filter(|(name, _)| !name.is_empty())
}

impl<'a> Table<'a> {
    pub fn new(panel: &'a Panel, names: &'a Names, vocabulary: &'a Vocabulary) -> Table<'a> {
        let mut families: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (at, entity) in panel.entities.iter().enumerate() {
            parent_of(entity).into_iter().for_each(|parent| families.entry(parent).or_default().push(at));
        }
        Table { panel, names, vocabulary, families }
    }

    pub fn column(&self, metric: &str) -> Option<&'a Column> {
        self.panel.column(metric, self.vocabulary).ok()
    }

    pub fn label(&self, metric: &str, language: Language) -> String {
        let declared = || Some(self.vocabulary.metrics.get(metric)?.label.or(language, metric));
        let own = self.column(metric).map(|column| column.label(self.vocabulary, language));
        own.or_else(declared).unwrap_or(metric).to_owned()
    }

    pub fn noun(&self) -> Text {
        Text::each(|language| self.vocabulary.entity_label(language))
    }

    /// The place of a parent's own row among the panel's parents.
    pub fn own_row(&self, parent: &str) -> Option<usize> {
        let member = &self.panel.entities[*self.families.get(parent)?.first()?];
        self.panel.parents.as_ref()?.entity(member.parent_code.as_ref()?)
    }

    /// Each parent with each of its names. 全市 is the name of none.
    pub fn parent_names(&self) -> Vec<(&'a str, &'a str)> {
        let mut all = Vec::new();
        for parent in self.families.keys().copied() {
            let own_row = self.own_row(parent).zip(self.panel.parents.as_ref());
            let names = own_row.into_iter().flat_map(|(at, parents)| parents.entities[at].names()).chain([parent]);
            all.extend(names.filter(|name| !self.vocabulary.wording.own_parent.has(name)).map(|name| (parent, name)));
        }
        all
    }

    /// Each metric's id with each name that its header gives it.
    pub fn metric_names(&self) -> Vec<(&'a str, String)> {
        let [whole, shorter] = super::nouns::header_names(self);
        [whole, shorter].concat()
    }

    /// Whether a sum of it over entities means something.
    pub fn over_time(&self, metric: &str) -> Option<OverTime> {
        self.vocabulary.metrics.get(metric)?.over_time
    }

    pub fn is_additive(&self, metric: &str) -> bool {
        let Some(column) = self.column(metric) else { return false };
        if let Some(declared) = self.vocabulary.metrics.get(&column.id) {
            return declared.additive;
        }
        let words = tokens(&column.header.replace('_', " "));
        let has = |word: &str| match word.is_ascii() {
            true => words.iter().any(|token| token.text == word),
            false => column.header.contains(word),
        };
        let is_a_rate = column.unit.as_ref().is_some_and(|unit| unit.is_percent() || unit.name.contains('/'));
        !is_a_rate
            && !column.header.contains(['/', '%'])
            && column.formula.is_none()
            && !LISTS.never_added.iter().any(has)
    }

    /// Whether its own name says that it is per head.
    pub fn is_per_head(&self, metric: &str) -> bool {
        let labels = [Language::Zh, Language::En].map(|language| self.label(metric, language).to_lowercase());
        labels.iter().any(|label| LISTS.words[&Word::PerHead].any_in(label))
    }

    /// What the headers have in brackets, where the vocabulary knows no such unit.
    pub fn other_units(&self) -> impl Iterator<Item = &'a str> {
        let without_unit = self.panel.columns.iter().filter(|column| column.unit.is_none());
        without_unit.filter_map(|column| Some(split_brackets(&column.header)?.1))
    }

    /// How many of its base one of a unit is, and that base. A bare scale has an empty one.
    pub fn size_of(&self, unit: &str) -> (f64, String) {
        lockgate_data::size_of_unit(unit, self.vocabulary).unwrap_or_else(|| {
            let (scale, base) = numerals::split_scale(unit).unwrap_or((1.0, unit));
            (scale, base.trim().to_lowercase())
        })
    }
}
