//! Facts as the source of figures. A claim rests on one that states it, or on what follows from several.

mod agreement;
mod derived;
mod loosely;
mod names;

use std::collections::BTreeSet;

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Text, text};
use lockgate_question::direct::Place;

use self::agreement::{Difference, Known, Seen};
use crate::describe::described;
use crate::judge::judge;
use crate::read::{Claim, Form, Reader, Setting};
use crate::tokens::{Hedge, Lexicon, Units, Who, fold};
use crate::{Finding, Verdict};

pub struct Facts<'a> {
    known: Vec<Known<'a>>,
    lexicon: Lexicon,
    units: Units,
    vocabulary: &'a Vocabulary,
}

impl<'a> Facts<'a> {
    /// `entities` has the names of each entity in the data, so that one with no facts is still known for what it is.
    pub fn new(facts: &'a [Fact], vocabulary: &'a Vocabulary, entities: &[Vec<String>]) -> Facts<'a> {
        let units: BTreeSet<&str> = facts.iter().filter_map(|fact| fact.unit.as_deref()).collect();
        let units = Units::new(vocabulary, units.into_iter());
        let mut seen = Seen::default();
        let known = facts.iter().map(|fact| Known::new(fact, vocabulary, &units, &mut seen)).collect();
        Facts { known, lexicon: names::lexicon(facts, vocabulary, entities), units, vocabulary }
    }

    /// The claims of a text, which may be Markdown, in order. Those in words alone are there only if the facts decide them.
    pub fn check(&self, text: &str) -> Vec<Finding> {
        let one = |claim: &Claim| {
            let finding = self
                .likeliest(claim, self.stating(claim))
                .unwrap_or_else(|| self.worked_out(claim, &text[claim.bytes.clone()]));
            (claim.is_a_figure() || finding.verdict != Verdict::Unchecked).then_some(finding)
        };
        self.claims(text).iter().filter_map(one).collect()
    }

    /// The figures that one of the facts states, and no other could be meant by.
    pub fn links(&self, text: &str) -> Vec<Finding> {
        let link = |claim: &Claim| {
            // A bound such as "0.05 or more" prints no fact. A small p-value is printed as one.
            let is_a_bound = matches!(claim.hedge, Some(Hedge::Over | Hedge::Under));
            let is_printed =
                |known: &Known| !is_a_bound || known.fact.measure.ends_with("p_value") && claim.number.value <= 0.001;
            let is_meant = |at: &usize| self.known[*at].is_named_in(claim) && is_printed(&self.known[*at]);
            let named: Vec<usize> = self.stating(claim).filter(is_meant).collect();
            // One figure, computed in two ways, may differ in its last digit.
            let value = |at: usize| self.known[at].fact.value;
            let is_beyond_doubt =
                named.windows(2).all(|pair| (value(pair[0]) - value(pair[1])).abs() <= 1e-12 * value(pair[0]).abs());
            self.likeliest(claim, named).filter(|_| is_beyond_doubt)
        };
        self.claims(text).iter().filter(|claim| claim.is_a_figure()).filter_map(link).collect()
    }

    fn claims(&self, text: &str) -> Vec<Claim> {
        let reader = Reader { text, lexicon: &self.lexicon, units: &self.units, setting: Setting::default() };
        let mut claims = reader.claims(&lockgate_documents::blocks(text));
        // Facts are of too few years for "a record", too exact for "half", and of too few places for "seven of nine".
        let is_a_tally = |claim: &Claim| {
            let is_in_words = text[claim.bytes.clone()].bytes().all(|byte| byte.is_ascii_alphabetic());
            is_in_words
                && matches!(claim.form, Form::Count | Form::Scope)
                && claim.unit().is_none()
                && claim.bound.is_none()
        };
        claims.retain(|claim| claim.history.is_none() && !claim.number.is_a_fraction && !is_a_tally(claim));
        let names: BTreeSet<&str> =
            self.known.iter().filter_map(|known| known.fact.entity.as_deref()).filter(|name| name.is_ascii()).collect();
        let names: Vec<(&str, String)> = names.into_iter().map(|name| (name, fold(name))).collect();
        for of_a_sentence in claims.chunk_by_mut(|a, b| a.surroundings == b.surroundings) {
            let named = loosely::named(&names, &of_a_sentence[0].surroundings);
            let places = named.iter().map(|&name| Who::Named(Place::Entity(name.to_owned())));
            of_a_sentence.iter_mut().for_each(|claim| claim.topic.places.extend(places.clone()));
        }
        claims
    }

    fn stating(&self, claim: &Claim) -> impl Iterator<Item = usize> {
        let may_have_its_size = Known::may_have_size_of(claim);
        let states = move |known: &Known| may_have_its_size(known) && known.differences(claim).next().is_none();
        (0..self.known.len())
            .filter(move |&at| !matches!(claim.form, Form::Direction | Form::Multiple) && states(&self.known[at]))
    }

    fn likeliest(&self, claim: &Claim, stating: impl IntoIterator<Item = usize>) -> Option<Finding> {
        let vagueness = |at: &usize| {
            let known = &self.known[*at];
            (!known.is_named_in(claim), known.fact.entity.is_none(), known.fact.cells.is_empty())
        };
        let at = stating.into_iter().min_by_key(vagueness)?;
        Some(Finding {
            fact: Some(self.known[at].fact.clone()),
            place: Some(at),
            ..Finding::new(claim, Verdict::Supported)
        })
    }

    fn worked_out(&self, claim: &Claim, written: &str) -> Finding {
        match (judge(claim, written, self), self.nearest(claim).filter(|_| claim.is_a_figure())) {
            (finding, _) if finding.verdict == Verdict::Supported => finding,
            (_, Some((difference, fact))) => {
                let reason = text!(
                    "{}不符，证据是：{}",
                    "{} differs; the evidence has: {}",
                    difference.words(),
                    Text::each(|language| described(fact, self.vocabulary, language))
                );
                Finding { fact: Some(fact.clone()), reason: Some(reason), ..Finding::new(claim, Verdict::Contradicted) }
            }
            (finding, None) => finding,
        }
    }

    /// A fact that is right about all but one thing. The right number in the wrong place says more than the wrong number.
    fn nearest(&self, claim: &Claim) -> Option<(Difference, &'a Fact)> {
        let with_one = |known: &'_ Known<'a>| match known.differences(claim).take(2).collect::<Vec<_>>()[..] {
            [only] => Some((only, known.fact, known.is_basic())),
            _ => None,
        };
        let (difference, fact, _) = self
            .known
            .iter()
            .filter_map(with_one)
            .min_by_key(|(difference, _, is_basic)| (*difference == Difference::Value, !is_basic))?;
        (difference != Difference::Value || fact.entity.is_some() && !claim.topic.metrics.is_empty())
            .then_some((difference, fact))
    }
}
