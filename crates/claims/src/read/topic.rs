//! What a text is speaking of, as it goes on from clause to clause, sentence to sentence, and past its headings.

use std::sync::Arc;

use lockgate_core::period::Period;
use lockgate_question::direct::Base;

use super::claim::Basis;
use super::doubt::{Doubt, Gravity};
use super::slots::{Against, Slots, Whole};
use super::times::Calendar;
use crate::tokens::{Who, Word};
use crate::words::Role;

/// More would let a wrong figure pass for that of something long left behind.
const MOST_CHOICES: usize = 4;

/// Lists hold what may be meant, the likeliest first. An empty one leaves it open.
#[derive(Clone, Debug, Default)]
pub struct Topic {
    pub places: Vec<Who>,
    /// Places that were listed together, if there are several.
    pub group: Vec<Who>,
    pub periods: Vec<Period>,
    pub metrics: Vec<Word>,
    /// Words that stood by the metric and go with it, as "per head" and "rural" do.
    pub attributes: Vec<Word>,
    /// What has been said of the metric, the latest first.
    pub bases: Vec<Basis>,
    pub whole: Option<Whole>,
    pub doubt: Option<Doubt>,
    /// From here on they hold to the end of the sentence.
    pub base: Vec<Base>,
    pub against: Option<Against>,
    pub prices: Option<Role>,
    /// Every measure that the words so far allow.
    pub said: Arc<Vec<String>>,
    /// The ids of the metrics that were named, the latest first.
    pub recent: Arc<[String]>,
}

/// What holds for the whole of a document.
#[derive(Clone, Default)]
pub struct Setting {
    /// The place that it is about.
    pub home: Vec<Who>,
    /// Its name ends as that of a parent does.
    pub home_is_a_region: bool,
    /// The first period that it names.
    pub anchor: Option<Period>,
    /// The latest period in the data.
    pub latest: Option<Period>,
}

/// `first`, and then what `then` adds.
pub fn choices<T: Clone + PartialEq>(first: &[T], then: &[T]) -> Vec<T> {
    let mut all = first.to_vec();
    for one in then {
        all.extend((!all.contains(one) && all.len() < MOST_CHOICES).then(|| one.clone()));
    }
    all
}

impl Topic {
    pub fn calendar(&self, setting: &Setting) -> Calendar {
        Calendar { current: self.periods.first().copied(), anchor: setting.anchor, latest: setting.latest }
    }

    /// What it is once these words have been said.
    pub fn after(&self, slots: &Slots, setting: &Setting) -> Topic {
        let mut topic = self.clone();
        topic.take_places(slots, setting);
        topic.take_times(slots, setting);
        topic.take_metric(slots);
        topic.against = slots.against.clone().or(topic.against);
        topic.whole = slots.whole.clone().or(topic.whole);
        topic.prices = [Role::Nominal, Role::Real].into_iter().find(|role| slots.says(*role)).or(topic.prices);
        let compared = slots.against.iter().flat_map(|against| &against.words);
        for id in slots.words.iter().chain(compared).flat_map(|word| word.measures.iter().chain(&word.hints)) {
            if !topic.said.contains(id) {
                Arc::make_mut(&mut topic.said).push(id.clone());
            }
        }
        topic
    }

    fn take_places(&mut self, slots: &Slots, setting: &Setting) {
        let resolved = |who: &Who| match who {
            Who::Home => {
                let named: Vec<Who> = self
                    .places
                    .iter()
                    .filter(|who| matches!(who, Who::Named(_)) && !who.is_a_whole())
                    .cloned()
                    .collect();
                // In a report of a prefecture, 该县 is never the prefecture first.
                let is_of_a_whole = setting.home.first().is_some_and(Who::is_a_whole);
                let likeliest =
                    if is_of_a_whole { choices(&named, &setting.home) } else { choices(&setting.home, &named) };
                choices(&likeliest, &[Who::Home])
            }
            // In a report of 石矶市, 全市 is that city first, and then its prefecture.
            Who::Parent if setting.home_is_a_region => choices(&setting.home, &[Who::Parent]),
            other => vec![other.clone()],
        };
        // In 澄江口市松溆县 the first says only where the second lies.
        let has_a_member = slots.places.iter().any(|fits| fits.iter().any(|who| !who.is_a_whole()));
        let named: Vec<&Vec<Who>> =
            slots.places.iter().filter(|fits| !has_a_member || !fits.iter().all(Who::is_a_whole)).collect();
        if !named.is_empty() {
            self.places = named.iter().rev().copied().flatten().flat_map(resolved).collect();
            self.group = named
                .iter()
                .filter_map(|fits| fits.iter().find(|who| matches!(who, Who::Named(_) | Who::Stranger)))
                .cloned()
                .collect();
            self.group.dedup();
            self.group.retain(|_| named.len() > 1);
        }
    }

    fn take_times(&mut self, slots: &Slots, setting: &Setting) {
        let calendar = self.calendar(setting);
        let (is_running, is_single) = (slots.says(Role::Running), slots.says(Role::Single));
        if !slots.times.is_empty() {
            self.periods =
                slots.times.iter().rev().flat_map(|when| calendar.periods(*when, is_running, is_single)).collect();
        }
        if !slots.base.is_empty() {
            let calendar = self.calendar(setting);
            self.base = slots.base.iter().flat_map(|when| calendar.bases(*when)).collect();
        }
    }

    fn take_metric(&mut self, slots: &Slots) {
        let attributes = slots.words.iter().filter(|word| word.says("per_head") || word.is(Role::Qualifier)).cloned();

        let names_another = slots.metrics.iter().any(|word| word.measures.is_empty());
        if !names_another {
            self.metrics.splice(..0, slots.metrics.iter().cloned());
            self.attributes.extend(attributes);
            self.doubt = Doubt::graver(slots.doubt.clone(), self.doubt.take());
            return;
        }
        // After "the new park has opened", a bare "investment" may be the park's.
        let is_vague = slots.metrics.iter().all(|word| word.is_loose) && self.bases.is_empty();
        let lasts = |doubt: &Doubt| {
            matches!(doubt.gravity, Gravity::Planned | Gravity::Unreal) || is_vague && doubt.gravity == Gravity::Beside
        };
        self.doubt = Doubt::graver(slots.doubt.clone(), self.doubt.take().filter(lasts));
        self.metrics = slots.metrics.iter().rev().cloned().collect();
        (self.attributes, self.bases, self.whole) = (attributes.collect(), Vec::new(), None);
        let ids: Vec<String> = self.metrics.iter().flat_map(|word| word.metrics.clone()).collect();
        let is_narrowed = Doubt::only(&slots.doubt, &[Gravity::Narrowing]).is_some();
        if is_narrowed || !self.recent.starts_with(&ids) {
            let named = ids.iter().filter(|_| !is_narrowed);
            self.recent = named.chain(self.recent.iter().filter(|id| !ids.contains(id))).cloned().collect();
        }
    }

    /// What the next sentence starts from. `opening` is what this one was about at its first figure.
    pub fn next_sentence(self, opening: &Topic, around: &Topic) -> Topic {
        let members: Vec<Who> = self.places.iter().filter(|who| !who.is_a_whole()).cloned().collect();
        let first = if members.iter().any(|who| around.places.contains(who)) { &members } else { &opening.places };
        let has_said_something = !self.bases.is_empty();
        Topic {
            places: choices(&choices(first, &self.places), &around.places),
            periods: choices(&choices(&opening.periods, &self.periods), &around.periods),
            doubt: Doubt::graver(
                Doubt::only(&self.doubt, &[Gravity::Subject, Gravity::Narrowing]).filter(|_| has_said_something),
                around.doubt.clone(),
            ),
            said: around.said.clone(),
            metrics: self.metrics,
            attributes: self.attributes,
            bases: self.bases,
            whole: self.whole,
            recent: self.recent,
            ..Topic::default()
        }
    }

    /// What a paragraph under the headings `around` starts from. One with no figure introduces the next.
    pub fn next_paragraph(&self, around: &Topic, was_a_caption: bool) -> Topic {
        let narrows = |own: &Period| {
            around.periods.first().is_some_and(|year| year.is_whole_year() && year.in_year() == own.in_year())
        };
        let periods = match was_a_caption || self.periods.first().is_some_and(narrows) {
            true => choices(&self.periods, &around.periods),
            false => choices(&around.periods, &self.periods[..self.periods.len().min(1)]),
        };
        let last = &self.places[..self.places.len().min(1)];
        let places = if was_a_caption { choices(last, &around.places) } else { choices(&around.places, last) };
        let about = if was_a_caption && !self.metrics.is_empty() { self } else { around };
        Topic {
            places,
            periods,
            metrics: about.metrics.clone(),
            attributes: about.attributes.clone(),
            doubt: around.doubt.clone(),
            said: around.said.clone(),
            recent: self.recent.clone(),
            ..Topic::default()
        }
    }

    /// What holds under a heading that says this.
    pub fn under(&self, heading: &Slots, setting: &Setting) -> Topic {
        let plan = heading.words.iter().find(|word| word.is(Role::Plans));
        let planned = plan.map(|word| Doubt { gravity: Gravity::Planned, words: word.phrase.clone() });
        let mut topic = self.after(heading, setting);
        topic.metrics.retain(|_| Doubt::only(&heading.doubt, &[Gravity::Narrowing]).is_none());
        Topic { group: Vec::new(), base: Vec::new(), against: None, doubt: planned.or(self.doubt.clone()), ..topic }
    }
}
