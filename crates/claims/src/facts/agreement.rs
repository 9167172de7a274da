//! Whether one fact bears out one claim, and if not, in what.

use std::sync::Arc;

use foldhash::HashMap;
use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Text, text};
use lockgate_question::direct::{Base, Place};

use super::loosely::{has_words, is_named_in_part};
use crate::compare::{self, Reach};
use crate::read::{Claim, Form, When};
use crate::tokens::{Hedge, Meaning, Unit, Units, Who, Word, fold};
use crate::words::{PERCENT, PLACES, POINTS, Role, WORDS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    Value,
    Direction,
    Entity,
    Period,
    Metric,
    Measure,
}

impl Difference {
    pub fn words(self) -> Text {
        match self {
            Difference::Value => text!("数值或单位", "the value or the unit"),
            Difference::Direction => text!("方向", "the direction"),
            Difference::Entity => text!("主体", "whose it is"),
            Difference::Period => text!("时期", "the period"),
            Difference::Metric => text!("指标", "the metric"),
            Difference::Measure => text!("口径", "the measure"),
        }
    }
}

/// A fact, made ready to be held against many claims.
pub struct Known<'a> {
    pub fact: &'a Fact,
    pub unit: Option<Unit>,
    /// Its value without the sign: as it is, and in the base of its unit.
    sizes: [f64; 2],
    pub period: Option<Period>,
    /// Its metric's names, in one text.
    pub names: Arc<str>,
    /// The measures with words that its own is made of, and whether a text must say each.
    parts: Arc<[(&'a str, bool)]>,
}

/// What the words of a fact come to depends on these alone, and many facts have the same.
#[derive(Default)]
pub struct Seen<'a> {
    parts: HashMap<&'a str, Arc<[(&'a str, bool)]>>,
    names: HashMap<(&'a str, Option<&'a str>), Arc<str>>,
    units: HashMap<&'a str, Option<Unit>>,
}

impl<'a> Known<'a> {
    pub fn new(fact: &'a Fact, vocabulary: &'a Vocabulary, units: &Units, seen: &mut Seen<'a>) -> Known<'a> {
        let names = || {
            let aliases = vocabulary.metrics.get(&fact.metric).into_iter().flat_map(|metric| metric.names());
            fold(&aliases.chain([&*fact.metric]).chain(fact.label.as_deref()).collect::<Vec<_>>().join("|")).into()
        };
        let written = fact.period.preview(40);
        let unit =
            fact.unit.as_deref().and_then(|unit| seen.units.entry(unit).or_insert_with(|| units.whole(unit)).clone());
        Known {
            fact,
            sizes: [1.0, unit.as_ref().map_or(1.0, |unit| unit.size)].map(|size| fact.value.abs() * size),
            unit,
            period: Period::parse(&written).or_else(|| Period::parse(written.get(..7)?)),
            names: seen.names.entry((&fact.metric, fact.label.as_deref())).or_insert_with(names).clone(),
            parts: seen.parts.entry(&fact.measure).or_insert_with(|| Known::parts(fact, vocabulary).into()).clone(),
        }
    }

    fn parts(fact: &Fact, vocabulary: &'a Vocabulary) -> Vec<(&'a str, bool)> {
        let padded = format!("_{}_", fact.measure);
        let has = |id: &str| padded.contains(id) && padded.contains(&format!("_{id}_"));
        let fixed = WORDS.measures.iter().filter(|measure| measure.ids.iter().any(has));
        let mut parts: Vec<(&str, bool)> = fixed.map(|measure| (measure.id(), !measure.implied)).collect();
        if let Some((id, _)) = vocabulary.measures.get_key_value(&fact.measure) {
            parts.iter_mut().for_each(|part| part.1 = false);
            parts.push((id, true));
        }
        parts
    }

    fn has(&self, id: &str) -> bool {
        self.parts.iter().any(|(own, _)| *own == id)
    }

    fn answers_to(&self, ids: &[String]) -> bool {
        ids.iter().any(|id| *id == self.fact.measure || self.has(id))
    }

    pub fn is_basic(&self) -> bool {
        ["level", "growth", "share", "rank"].contains(&&*self.fact.measure)
    }

    /// Whether it is that of a prefecture or the like.
    pub fn is_of_the_whole(&self) -> bool {
        self.fact
            .entity
            .as_ref()
            .is_some_and(|name| WORDS.roles[&Role::Parent].has(name) || WORDS.region_endings.any_ends(name))
    }

    /// Whether its metric's name says that it is this measure, as "median age" and "change in rate" do.
    fn is_called(&self, measure: &str) -> bool {
        let moves = ["growth", "change"].contains(&measure);
        let words = WORDS
            .measures
            .iter()
            .filter(|own| own.id() == measure || moves && ["growth", "change"].contains(&own.id()));
        let of_moves = WORDS.rises.iter().chain(&WORDS.falls).filter(|word| moves && word.is_ascii());
        // A table may have its metrics down the side.
        let row = fold(self.fact.entity.as_deref().unwrap_or_default());
        let is_in_a_name = |word: &str| has_words(&self.names, word) || word.is_ascii() && has_words(&row, word);
        self.fact.measure == "level" && words.flat_map(|own| &own.words).chain(of_moves).any(is_in_a_name)
    }

    /// The fact's value in the unit that the claim is written in. A fact need not give its unit.
    fn value_as(&self, claim: &Claim) -> [Option<f64>; 2] {
        let (value, own) = (self.fact.value, self.unit.as_ref());
        let Some(written) = claim.unit() else {
            // A bare number in prose is no percentage.
            let is_a_rate =
                own.is_some_and(|unit| unit.is(PERCENT)) && self.fact.measure != "level" && !claim.is_in_a_table;
            let value = compare::in_written_unit(claim, value, own).filter(|_| !is_a_rate);
            return [value, value.zip(own).filter(|_| claim.row_unit.is_none()).map(|(value, own)| value * own.size)];
        };
        let moves = self.has("gap") || self.has("change");
        let fits = match (written.kind.as_deref(), own.and_then(|own| own.kind.as_deref())) {
            (Some(PLACES), _) => self.has("rank"),
            (Some(POINTS), Some(PERCENT)) => {
                moves || self.is_called("change") || self.is_called("gap") || claim.number.unit.is_none()
            }
            (Some(POINTS), None) => moves || !self.is_basic() || self.fact.measure == "level",
            (Some(PERCENT), None) => !self.has("rank"),
            (_, None) => !self.has("rank") && !self.has("growth") && !self.has("share"),
            _ => return [compare::in_written_unit(claim, value, own), None],
        };
        let is_a_fraction = own.is_none()
            && written.is(PERCENT)
            && value.abs() <= 1.0
            && (self.has("share") || self.has("growth") || self.fact.measure.contains("weight"));
        let value = value * own.map_or(1.0, |own| own.size) / written.size;
        [fits.then_some(value), (fits && is_a_fraction).then_some(100.0 * value)]
    }

    /// The cheap test, which rules out nearly every fact: whether it has the claim's digits in any of their scales.
    pub fn may_have_size_of(claim: &Claim) -> impl Fn(&Known) -> bool + use<> {
        let (written, step) = (claim.number.value.abs(), claim.number.step);
        let size = claim.unit().or(claim.row_unit.as_ref()).map_or(1.0, |unit| unit.size);
        let is_loose = claim.hedge.is_some() || claim.number.is_among;
        move |&Known { sizes: [value, in_base], .. }| {
            let scales = [value, in_base, in_base / size, 100.0 * in_base / size];
            is_loose || scales.iter().any(|value| (value - written).abs() <= step)
        }
    }

    /// Whatever the sign.
    fn has_size_of(&self, claim: &Claim) -> bool {
        let reach = match () {
            () if self.has("threshold") || self.has("count") || self.has("rank") => Reach::Exact,
            () if self.has("p_value") && claim.hedge == Some(Hedge::Under) => Reach::Any,
            () => Reach::Near,
        };
        let may_be_among = !claim.number.is_among || self.has("rank");
        may_be_among && self.value_as(claim).into_iter().flatten().any(|value| compare::has_size(claim, value, reach))
    }

    fn has_sign_of(&self, claim: &Claim) -> bool {
        let (number, value) = (&claim.number, self.fact.value);
        let is_own = !self.is_basic()
            && self
                .parts
                .iter()
                .all(|(id, _)| !["median", "total", "mean", "threshold", "per_head", "forecast"].contains(id));
        let has_no_cue = claim.words.iter().all(|word| word.measures.is_empty());
        let applies = |word: &&Word| {
            self.answers_to(&word.measures)
                || self.fact.measure == "gap"
                || self.answers_to(&word.hints) && !self.has("threshold") && (self.has("gap") || has_no_cue)
                || (is_own || self.fact.measure == "level") && value < 0.0
                || word.moves() && self.is_called("change")
        };
        let says_a_fall = || {
            WORDS.falls.iter().chain(&WORDS.behind).any(|word| word.is_ascii() && has_words(&claim.surroundings, word))
        };
        match claim.directed_by().filter(applies).and(claim.direction()) {
            _ if value == 0.0 || number.value == 0.0 => true,
            _ if number.is_signed => number.value * value > 0.0,
            Some(direction) => direction * value > 0.0,
            None => value > 0.0 || self.has("gap") || self.fact.measure == "level" && says_a_fall(),
        }
    }

    fn is_of_entity(&self, claim: &Claim) -> bool {
        // "16% of Alder's households" is Alder's figure.
        let of_a_whole = claim.topic.whole.as_ref().filter(|_| claim.topic.places.is_empty());
        let places = of_a_whole.map_or(&claim.topic.places, |whole| &whole.places);
        let Some(name) = &self.fact.entity else {
            let says_total = claim.topic.said.iter().any(|id| id == "total" || *id == self.fact.measure);
            return !self.has("total") || places.first().is_none_or(Who::is_a_whole) || says_total;
        };
        let is_it = |who: &Who| match who {
            Who::Named(Place::Entity(own)) => own == name,
            Who::Home => places.len() == 1,
            Who::Stranger => false,
            _ => self.is_of_the_whole() || !["level", "growth"].contains(&&*self.fact.measure),
        };
        places.is_empty() || places.iter().any(is_it)
    }

    fn is_of_period(&self, claim: &Claim) -> bool {
        let Some(own) = self.period else { return true };
        let topic = &claim.topic;
        let fits = |said: &Period| {
            said.as_kind(own.frequency) == Some(own)
                || [*said, own].iter().any(|one| one.frequency == Frequency::Year) && said.in_year() == own.in_year()
        };
        let usual = (self.fact.measure == "growth" && own.frequency == Frequency::Year).then(|| own.plus(-1));
        let is_its_base = |base: &Base| match (base, self.fact.base_period.or(usual)) {
            (Base::Period(said), Some(base)) => said.in_year() == base.in_year(),
            (Base::YearBefore, Some(base)) => base.in_year() + 1 == own.in_year(),
            _ => true,
        };
        let is_some_earlier = claim.own.times.contains(&When::SomeEarlierPeriod)
            && !topic.periods.is_empty()
            && topic.periods.iter().all(|said| own.to_date() <= said.to_date());
        (topic.periods.is_empty() || topic.periods.iter().any(fits) || is_some_earlier)
            && (topic.base.is_empty() || topic.base.iter().any(is_its_base))
    }

    pub fn is_named_by(&self, word: &Meaning) -> bool {
        let is_its_subject = || word.subject.iter().any(|name| self.names.contains(name));
        word.metrics.contains(&self.fact.metric)
            || (word.metrics.is_empty() || !word.subject.is_empty() && !word.phrase.is_ascii()) && is_its_subject()
    }

    /// Whether the claim names it, and does not merely leave room for it.
    pub fn is_named_in(&self, claim: &Claim) -> bool {
        let is_counted = matches!(claim.form, Form::Count | Form::Scope);
        let names_its_measure =
            self.fact.measure != "level" && claim.topic.said.iter().any(|id| *id == self.fact.measure || self.has(id));
        let names_its_metric = claim.topic.metrics.iter().any(|word| self.is_named_by(word));
        if self.has("count") {
            is_counted || names_its_measure || claim.is_in_a_table
        } else {
            !is_counted && (names_its_metric || names_its_measure)
        }
    }

    fn is_of_metric(&self, claim: &Claim) -> bool {
        let metrics = &claim.topic.metrics;
        let is_told_by_measure = claim.inherits_its_metric()
            && self.fact.entity.is_none()
            && !self.is_basic()
            && !["median", "total", "threshold", "share"].iter().any(|id| self.has(id));
        let is_named = metrics.iter().all(|word| !word.measures.is_empty())
            || metrics.iter().any(|word| self.is_named_by(word))
            || is_named_in_part(&self.names, &claim.surroundings);
        let mut qualifiers = claim.own.words.iter().filter(|word| word.is(Role::Qualifier));
        self.fact.metric.is_empty()
            || is_told_by_measure
            || is_named && qualifiers.all(|word| self.names.contains(&word.phrase))
    }

    fn is_of_measure(&self, claim: &Claim) -> bool {
        let (said, number) = (&claim.topic.said, &claim.number);
        let is_a_rank = number.is_rank || number.is_among;
        let is_said = |id: &str| {
            said.iter().any(|own| own == id || *own == self.fact.measure)
                || id == "rank" && is_a_rank
                || ["growth", "change"].contains(&id) && number.is_signed
                // A rate's change in points is a gap between two periods.
                || self.fact.measure == "gap" && said.iter().any(|own| own == "change") && number.is_in(POINTS)
        };
        let is_harmless = |cue: &Meaning| {
            let is_always = |id: &String| id == "total" || id == "count" || id == "progress" && !claim.is_a_rate();
            // Any percentage that a table gives may be spoken of as a share, or as a mean.
            let is_a_level =
                |id: &String| self.fact.measure == "level" && (id == "mean" || id == "share" && claim.is_a_rate());
            self.names.contains(&cue.phrase)
                || cue.measures.iter().all(is_always)
                || cue.measures.iter().any(|id| is_a_level(id) || self.is_called(id))
        };
        let is_beside_the_point = |cue: &Meaning| cue.says("rank") && claim.unit().is_some_and(|unit| !unit.is(PLACES));
        let mut cues =
            claim.words.iter().filter(|cue| !is_harmless(cue) && !is_beside_the_point(cue)).map(|cue| &**cue);
        let fits = |cue: &Meaning| self.answers_to(&cue.measures) || self.answers_to(&cue.hints) && !self.is_basic();
        let answers = match () {
            () if self.is_basic() => cues.all(fits),
            () if self.has("threshold") || self.has("gap") => true,
            () if self.parts.is_empty() => cues.next_back().is_none_or(|cue| {
                fits(cue) || cue.measures.iter().all(|id| ["growth", "change", "mean", "forecast"].contains(&&**id))
            }),
            () => {
                cues.clone().filter(|cue| cue.says("median")).all(fits)
                    && (cues.clone().next().is_none() || cues.any(fits))
            }
        };
        let is_its_kind_of_rank =
            self.has("rank") && !self.has("change") && (claim.form != Form::Extreme || !compare::is_from_lowest(claim));
        answers
            && (!is_a_rank || is_its_kind_of_rank)
            && self.parts.iter().all(|(id, is_needed)| !is_needed || is_said(id))
    }

    pub fn differences(&self, claim: &Claim) -> impl Iterator<Item = Difference> {
        // How many were ranked, or used, is true whatever the sentence is about.
        let is_counted = matches!(claim.form, Form::Count | Form::Scope);
        let is_count = self.has("count")
            && !claim.number.is_rank
            && claim.number.step == 1.0
            && (is_counted
                || claim.number.unit.as_ref().is_none_or(|unit| unit.is("个") || unit.is("years"))
                    && claim.directed_by().is_none_or(|word| !word.moves()));
        let holds = move |difference: &Difference| match difference {
            Difference::Value => self.has_size_of(claim),
            Difference::Entity => self.is_of_entity(claim),
            _ if is_count => true,
            Difference::Direction => self.has_sign_of(claim),
            Difference::Period => self.is_of_period(claim),
            Difference::Metric => self.is_of_metric(claim),
            Difference::Measure => !self.has("count") && claim.form != Form::Scope && self.is_of_measure(claim),
        };
        use Difference::*;
        [Value, Direction, Entity, Period, Metric, Measure].into_iter().filter(move |difference| !holds(difference))
    }
}
