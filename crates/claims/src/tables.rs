//! Tables as the source of figures. Each request is answered as a direct question is.

use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;
use indexmap::IndexSet;
use lockgate_core::period::Period;
use lockgate_core::spec::{Growth, Vocabulary};
use lockgate_core::{Language, Text, text};
use lockgate_documents::Block;
use lockgate_question::direct::{self, Amount, Ask, Measure, Place, Prices, Table};
use rayon::prelude::*;

use crate::judge::{Computed, Source, judge};
use crate::read::{Claim, Form, Reader, Setting};
use crate::tokens::{Lexicon, Meaning, Number, Units, Who, fold};
use crate::words::{PERCENT, POINTS, WORDS};
use crate::{Finding, Verdict};

/// A text that is about so many of a long table's entities may compare only those.
const FEWEST_IN_A_GROUP: usize = 4;

pub struct Tables<'a> {
    table: &'a Table<'a>,
    language: Language,
    lexicon: Lexicon,
    units: Units,
    /// A report asks the same thing many times over.
    answers: Mutex<HashMap<String, Arc<Result<Computed, Text>>>>,
}

impl<'a> Tables<'a> {
    /// Facts are labelled in `language`.
    pub fn new(table: &'a Table<'a>, language: Language) -> Tables<'a> {
        let Table { panel, vocabulary, .. } = table;
        let mut lexicon = Lexicon::new(vocabulary);
        lexicon.learn_loose_names(vocabulary);
        table.metric_names().iter().for_each(|(id, name)| lexicon.learn_metric(name, id, vocabulary));
        for entity in &panel.entities {
            entity.names().for_each(|name| lexicon.learn_place(name, &Who::Named(Place::Entity(entity.code.clone()))));
        }
        for (parent, name) in table.parent_names() {
            lexicon.entry(name).places.retain(|who| matches!(who, Who::Named(_)));
            lexicon.learn_place(name, &Who::Named(Place::Parent(parent.to_owned())));
        }
        let of_columns = panel.columns.iter().filter_map(|column| Some(&*column.unit.as_ref()?.name));
        let units = Units::new(vocabulary, of_columns.chain(table.other_units()));
        Tables { table, language, lexicon, units, answers: Mutex::default() }
    }

    /// `about` is the code of the entity that the text is about, and `period` its period, if they are known.
    pub fn check(&self, text: &str, blocks: &[Block], about: Option<&str>, period: Option<Period>) -> Vec<Finding> {
        let home = about.map(|code| Who::Named(Place::Entity(code.to_owned()))).into_iter().collect();
        let setting =
            Setting { home, anchor: period, latest: self.table.panel.periods.last().copied(), ..Setting::default() };
        let claims = Reader { text, lexicon: &self.lexicon, units: &self.units, setting }.claims(blocks);
        let named: IndexSet<&str> = claims
            .iter()
            .flat_map(|claim| claim.own.places.iter().flatten())
            .filter_map(|who| match who {
                Who::Named(Place::Entity(code)) => Some(code.as_str()),
                _ => None,
            })
            .collect();
        let is_of_a_group = named.len() >= FEWEST_IN_A_GROUP
            && 3 * named.len() < self.table.panel.entities.len()
            && self.table.families.len() < 2;
        let one = |claim: &Claim| {
            let mut finding = self.size(claim).unwrap_or_else(|| judge(claim, &text[claim.bytes.clone()], self));
            let is_among_some = claim.scope.is_none() && claim.among.is_none();
            if finding.verdict == Verdict::Contradicted
                && is_of_a_group
                && is_among_some
                && matches!(claim.form, Form::Extreme | Form::Count)
            {
                finding = Finding::unchecked(
                    claim,
                    text!("它可能只是就文中所说的几个地方而言", "it may be only among the places that the text names"),
                );
            }
            // Prose is full of "rose" and "fell" that are about no metric.
            let is_only_a_verb =
                claim.form == Form::Direction && claim.history.is_none() && claim.own.against.is_none();
            (!is_only_a_verb || finding.verdict != Verdict::Unchecked).then_some(finding)
        };
        claims.par_iter().filter_map(one).collect()
    }

    /// "18 counties" is true of a table or a parent that has so many, whatever the sentence goes on to say.
    fn size(&self, claim: &Claim) -> Option<Finding> {
        let has_a_condition = claim.bound.is_some() || claim.direction().is_some();
        let is_one =
            claim.form == Form::Scope || claim.form == Form::Count && !has_a_condition && claim.scope.is_none();
        let sizes = self.table.families.values().map(Vec::len).chain([self.table.panel.entities.len()]);
        let size = sizes.map(|size| size as f64).find(|size| is_one && *size == claim.number.value)?;
        let mut fact = lockgate_core::Fact::new(self.table.noun().get(self.language), "count", size);
        fact.label = Some(fact.metric.clone());
        Some(Finding { fact: Some(fact), ..Finding::new(claim, Verdict::Supported) })
    }

    fn answer(&self, ask: &Ask) -> Result<Computed, Text> {
        let answer = direct::answer(std::slice::from_ref(ask), self.table, self.language)?;
        let (row, part) = answer
            .rows
            .first()
            .zip(answer.parts.first())
            .ok_or_else(|| text!("数据里没有这个数字", "the data has no such figure"))?;
        let is_real =
            |id: &str| self.table.vocabulary.metrics.get(id).is_some_and(|metric| metric.growth == Some(Growth::Real));
        let is_nominal = answer.notes.iter().any(|note| note.kind == "nominal");
        let caveat = (is_nominal && is_real(&row.fact.metric) && ask.prices != Prices::Nominal).then(|| {
            text!(
                "这项指标的增速通常按不变价公布，而数据里只有现价金额，算得的名义增速与文中不同",
                "its growth is usually published at constant prices. The data has only amounts, whose nominal growth differs"
            )
        });
        let mut fact = row.fact.clone();
        let is_of_a_growth = ask.measure == Measure::Growth && ["rank", "rank_change", "gap"].contains(&&*fact.measure);
        fact.label = fact.label.map(|label| {
            if is_of_a_growth { format!("{label}{}", self.language.pick("增速", " growth")) } else { label }
        });
        let unit = fact.unit.as_deref().and_then(|unit| self.units.whole(unit));
        Ok(Computed { fact, unit, formula: row.formula.clone(), count: part.count, caveat })
    }

    fn has(&self, metric: &str) -> Option<String> {
        self.table.panel.level_or_growth(metric, self.table.vocabulary).ok().map(|(id, _)| id)
    }
}

impl Source for Tables<'_> {
    fn vocabulary(&self) -> &Vocabulary {
        self.table.vocabulary
    }

    fn compute(&self, ask: &Ask) -> Result<Computed, Text> {
        let (key, answers) = (serde_json::to_string(ask).unwrap_or_default(), || {
            self.answers.lock().unwrap_or_else(PoisonError::into_inner)
        });
        let known = answers().get(&key).cloned();
        let answer = known.unwrap_or_else(|| {
            let answer = Arc::new(self.answer(ask));
            answers().insert(key, answer.clone());
            answer
        });
        Result::clone(&answer)
    }

    /// A loose word such as "spending" is the metric of that kind that was last named, or else the table's only one.
    fn metrics(&self, word: &Meaning, recent: &[String]) -> Vec<String> {
        let is_of_its_kind = |id: &&str| {
            word.subject.iter().any(|name| self.names(id, name))
                && self.table.vocabulary.metrics.get(*id).is_none_or(|own| !own.only_if_named)
        };
        let lately = recent.iter().map(String::as_str).filter(is_of_its_kind);
        let all: Vec<&str> = self.table.panel.metrics().into_iter().filter(is_of_its_kind).collect();
        let only = all.iter().copied().filter(|_| all.len() == 1 && word.metrics.is_empty());
        word.metrics.iter().map(String::as_str).chain(lately).chain(only).filter_map(|id| self.has(id)).collect()
    }

    fn names(&self, metric: &str, words: &str) -> bool {
        let declared = self.table.vocabulary.metrics.get(metric).into_iter().flat_map(|own| own.names());
        declared.chain([metric]).any(|name| fold(name).contains(words))
    }

    fn places(&self, who: &Who) -> Vec<Place> {
        let entities = &self.table.panel.entities;
        match who {
            Who::Named(place) => vec![place.clone()],
            Who::Home if entities.len() == 1 => vec![Place::Entity(entities[0].code.clone())],
            Who::Parent
                if entities.len() == 1 && entities[0].names().any(|name| WORDS.region_endings.any_ends(name)) =>
            {
                vec![Place::Entity(entities[0].code.clone())]
            }
            Who::Parent => vec![Place::OwnParent],
            Who::Everyone => vec![Place::All],
            Who::Home | Who::Above | Who::Stranger => Vec::new(),
        }
    }

    fn amount(&self, metric: &str, written: &Number) -> Option<Amount> {
        let value = match &written.unit {
            Some(unit) if unit.is(PERCENT) || unit.is(POINTS) => {
                return Some(Amount { value: written.value * unit.size, unit: Some(PERCENT.into()) });
            }
            Some(unit) => written.value * unit.size,
            None => return Some(Amount { value: written.value, unit: None }),
        };
        let name = &self.table.column(metric)?.unit.as_ref()?.name;
        Some(Amount { value: value / self.units.whole(name)?.size, unit: Some(name.clone()) })
    }

    fn parent_of(&self, place: Option<&Place>) -> Option<Place> {
        let panel = self.table.panel;
        let parent = match place.filter(|_| self.table.families.len() > 1)? {
            Place::Entity(code) => direct::parent_of(&panel.entities[panel.entity(code)?])?,
            Place::Parent(name) => name,
            _ => return None,
        };
        Some(Place::Parent(parent.to_owned()))
    }

    fn periods(&self) -> &[Period] {
        &self.table.panel.periods
    }

    fn is_of_one_parent(&self) -> bool {
        self.table.families.len() == 1
    }

    fn unnamed_metrics(&self) -> Vec<String> {
        let all = self.table.panel.metrics();
        all.iter().filter(|_| all.len() == 1).map(|id| id.to_string()).collect()
    }
}
