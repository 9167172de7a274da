//! One figure for each entity, and where each stands among its peers.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexSet;
use lockgate_core::period::Period;
use lockgate_core::spec::Better;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Counted;
use super::observe::Observation;
use crate::{Panel, definitions};

/// Whom an entity is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Among {
    /// Those of its own parent, if the data holds several parents. Otherwise all.
    #[default]
    Parent,
    All,
}

/// By entity, the number of its parent. It has none if it is that parent's only one, or if all have the same.
pub type Families = Arc<[Option<usize>]>;

type Observe<'a> = Rc<dyn Fn(usize) -> Option<Observation<'a>> + 'a>;

/// Entities are known by their places among the panel's. Only a rank, a median or a sum looks at all of them.
#[derive(Clone)]
pub struct Moment<'a> {
    count: usize,
    observe: Observe<'a>,
    families: Families,
    /// By this the panel remembers its spread.
    key: Option<(&'a Panel, Key)>,
    spread: OnceCell<Arc<Spread>>,
}

/// All that the values of a moment depend on, beside the panel.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    /// The metric, and what was done to it.
    pub series: Arc<str>,
    pub counted: Counted,
    pub figure: Figure,
}

/// With its period, and for a growth its base.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Figure {
    Level(Option<Period>),
    Growth(Option<Period>, Option<Period>),
    PublishedGrowth(Option<Period>, Option<Period>),
    PublishedRank(Option<Period>),
}

/// Every entity's value, and the same in order.
pub struct Spread {
    values: Vec<Option<f64>>,
    all: Peers,
    by_parent: Vec<Peers>,
}

/// Of a spread, for each entity.
const NUMBERS: usize = 6;

/// The values that one is held against.
#[derive(Default)]
pub struct Peers {
    ascending: Vec<f64>,
    descending: Vec<f64>,
}

pub fn families(panel: &Panel) -> Families {
    let mut parents = IndexSet::new();
    let numbers: Vec<Option<usize>> =
        panel.entities.iter().map(|entity| Some(parents.insert_full(entity.parent.as_ref()?).0)).collect();
    let mut sizes = vec![0; parents.len()];
    numbers.iter().flatten().for_each(|&parent| sizes[parent] += 1);
    numbers.iter().map(|parent| parent.filter(|&parent| (2..numbers.len()).contains(&sizes[parent]))).collect()
}

impl Default for Moment<'_> {
    fn default() -> Self {
        Moment::of(0, &Families::default(), |_| None)
    }
}

impl<'a> Moment<'a> {
    pub(super) fn of(
        count: usize,
        families: &Families,
        observe: impl Fn(usize) -> Option<Observation<'a>> + 'a,
    ) -> Moment<'a> {
        Moment { count, observe: Rc::new(observe), families: families.clone(), key: None, spread: OnceCell::new() }
    }

    pub(super) fn remembered(self, panel: &'a Panel, key: Key) -> Moment<'a> {
        Moment { key: Some((panel, key)), ..self }
    }

    fn spread(&self) -> &Spread {
        let work_out = || {
            let values = (0..self.count).map(|entity| self.get(entity).map(|one| one.value));
            Arc::new(Spread::of(values.collect(), &self.families))
        };
        self.spread.get_or_init(|| match &self.key {
            Some((panel, key)) => panel.measured.spreads.get(key.clone(), NUMBERS * self.count, work_out),
            None => work_out(),
        })
    }

    pub fn get(&self, entity: usize) -> Option<Observation<'a>> {
        (entity < self.count).then(|| (self.observe)(entity))?
    }

    pub fn value(&self, entity: usize) -> Option<f64> {
        match self.spread.get() {
            Some(spread) => *spread.values.get(entity)?,
            None => self.get(entity).map(|one| one.value),
        }
    }

    /// By entity.
    pub(super) fn values(&self) -> &[Option<f64>] {
        &self.spread().values
    }

    /// The cells behind an entity's value.
    pub fn cells(&self, entity: usize) -> Vec<String> {
        self.get(entity).map(|one| one.cells()).unwrap_or_default()
    }

    pub fn all(&self) -> &Peers {
        &self.spread().all
    }

    /// The number of the parent that an entity is compared within, if it is not compared with all.
    pub fn family(&self, entity: usize, among: Among) -> Option<usize> {
        self.families.get(entity).copied().flatten().filter(|_| among == Among::Parent)
    }

    pub fn peers(&self, entity: usize, among: Among) -> &Peers {
        self.family(entity, among).map_or(self.all(), |parent| &self.spread().by_parent[parent])
    }

    /// An entity and its peers, whether or not they have a value.
    pub fn members(&self, entity: usize, among: Among) -> impl Iterator<Item = usize> {
        let family = self.family(entity, among);
        (0..self.count).filter(move |&other| family.is_none() || self.family(other, among) == family)
    }

    /// Rank 1 is the value that `first` prefers.
    pub fn rank(&self, entity: usize, among: Among, first: Better) -> Option<usize> {
        let own = self.value(entity)?;
        let peers = self.peers(entity, among);
        let best_first = if first == Better::Lower { &peers.ascending } else { &peers.descending };
        Some(definitions::rank(best_first, |&other| first.prefers(other, own)))
    }

    pub fn is_tied(&self, entity: usize, among: Among) -> bool {
        let ranks = self.rank(entity, among, Better::Higher).zip(self.rank(entity, among, Better::Lower));
        ranks.is_some_and(|(from_the_top, from_the_bottom)| {
            from_the_top + from_the_bottom <= self.peers(entity, among).count()
        })
    }

    /// From 0 for the worst to 1 for the best. There is none where all are equal.
    pub fn score(&self, entity: usize, among: Among, better: Better) -> Option<f64> {
        let values = &self.peers(entity, among).ascending;
        let (least, most) = values.first().zip(values.last()).filter(|(least, most)| least < most)?;
        let scaled = (self.value(entity)? - least) / (most - least);
        Some(if better == Better::Lower { 1.0 - scaled } else { scaled })
    }

    /// One entity, which is the sum of these.
    pub(super) fn summed(&self, entities: &[usize]) -> Moment<'a> {
        let parts: Vec<Observation> = entities.iter().filter_map(|&entity| self.get(entity)).collect();
        let total = Peers::of(parts.iter().map(|part| part.value).collect()).sum();
        let sum = total.map(|total| Observation::from_parts(total, &parts));
        Moment::of(1, &Families::default(), move |_| sum.clone())
    }
}

impl Spread {
    fn of(values: Vec<Option<f64>>, families: &[Option<usize>]) -> Spread {
        let mut by_parent = vec![Vec::new(); families.iter().flatten().max().map_or(0, |last| last + 1)];
        for (value, parent) in values.iter().zip(families) {
            if let (Some(value), Some(parent)) = (value, parent) {
                by_parent[*parent].push(*value);
            }
        }
        let all = Peers::of(values.iter().flatten().copied().collect());
        Spread { values, all, by_parent: by_parent.into_iter().map(Peers::of).collect() }
    }
}

impl Peers {
    fn of(mut ascending: Vec<f64>) -> Peers {
        ascending.sort_unstable_by(f64::total_cmp);
        Peers { descending: ascending.iter().rev().copied().collect(), ascending }
    }

    /// How many entities have a value.
    pub fn count(&self) -> usize {
        self.ascending.len()
    }

    pub fn median(&self) -> Option<f64> {
        definitions::median(&self.ascending)
    }

    pub(super) fn sum(&self) -> Option<f64> {
        (self.count() > 0).then(|| self.ascending.iter().sum())
    }
}
