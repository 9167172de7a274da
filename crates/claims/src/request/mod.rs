//! From a claim to the typed requests that it may mean, the likeliest first.

mod changes;
mod gaps;
mod shares;
mod standings;

use lockgate_core::period::Period;
use lockgate_question::direct::{Ask, Base, Measure, Place, Prices, Quantity, Shape, Summary};

use crate::judge::Source;
use crate::read::{Basis, Claim, Form};
use crate::tokens::{Who, Word};
use crate::words::{PLACES, POINTS, Role, TIMES};

pub struct Request {
    pub ask: Ask,
    /// If it is there, the answer is a growth, and the claim states this plus that growth as a fraction.
    pub times_from: Option<f64>,
    /// The words do not say so. It can bear a claim out, and never contradict it.
    pub is_a_guess: bool,
}

/// One choice of what a claim is about.
pub struct Subject<'a> {
    pub claim: &'a Claim,
    pub source: &'a dyn Source,
    pub places: &'a [Place],
    pub metric: &'a str,
    pub period: Option<Period>,
}

fn certain(asks: Vec<Ask>) -> Vec<Request> {
    asks.into_iter().map(|ask| Request { ask, times_from: None, is_a_guess: false }).collect()
}

fn guessed(asks: Vec<Ask>) -> Vec<Request> {
    as_guesses(certain(asks))
}

fn as_guesses(requests: Vec<Request>) -> Vec<Request> {
    requests.into_iter().map(|request| Request { is_a_guess: true, ..request }).collect()
}

/// Each request in each of some variants.
fn varied<T: Clone>(requests: Vec<Request>, variants: &[T], change: impl Fn(&mut Ask, T)) -> Vec<Request> {
    let mut all = Vec::new();
    for request in &requests {
        for variant in variants {
            let mut ask = request.ask.clone();
            change(&mut ask, variant.clone());
            all.push(Request { ask, ..*request });
        }
    }
    all
}

/// The same, asked of all the entities.
fn of_all(requests: Vec<Request>, shape: &Shape) -> Vec<Request> {
    varied(requests, std::slice::from_ref(shape), |ask, shape| (ask.shape, ask.places) = (shape, Vec::new()))
}

impl Subject<'_> {
    pub fn requests(&self) -> Vec<Request> {
        let claim = self.claim;
        let has_a_yardstick = claim.topic.against.is_some() && (claim.direction().is_some() || claim.names("gap"));
        match claim.form {
            _ if claim.is_a_record() => self.each_basis(),
            Form::Count => self.counts(),
            Form::Scope => self.among(of_all(self.each_basis(), &Shape::Count)),
            Form::Multiple => self.multiples(1.0),
            _ if claim.is_a_rank() => self.ranks(),
            _ if claim.is_in(PLACES) || claim.form == Form::Direction && claim.names("rank") => self.rank_changes(),
            _ if claim.is_in(TIMES) => self.times(),
            _ if has_a_yardstick => self.gaps(),
            _ if claim.names("gap") => self.gaps_between_metrics(),
            _ if claim.is_in(POINTS) => self.changes_in_points(),
            Form::Direction => self.directions(),
            _ => self.summarised(self.plain()),
        }
    }

    fn frame(&self) -> Ask {
        let topic = &self.claim.topic;
        let per_head = topic.attributes.iter().any(|word| word.says("per_head"))
            && !self.source.is_called(self.metric, "per_head");
        Ask {
            quantities: vec![Quantity { metric: self.metric.to_owned(), per_head, ..Quantity::default() }],
            places: self.places.to_vec(),
            periods: self.period.into_iter().collect(),
            prices: match topic.prices {
                Some(Role::Nominal) => Prices::Nominal,
                Some(_) => Prices::Real,
                None => Prices::Any,
            },
            ..Ask::default()
        }
    }

    fn bases(&self, otherwise: &[Base]) -> Vec<Base> {
        let named = &self.claim.topic.base;
        if named.is_empty() { otherwise.to_vec() } else { named.clone() }
    }

    fn of_basis(&self, basis: Basis) -> Vec<Request> {
        let measured = |measure| certain(vec![Ask { measure, ..self.frame() }]);
        let since = |measure, otherwise: &[Base]| {
            varied(measured(measure), &self.bases(otherwise), |ask, base| ask.base = base)
        };
        match basis {
            Basis::Level => measured(Measure::Level),
            Basis::Growth => since(Measure::Growth, &[Base::YearBefore]),
            Basis::MeanGrowth => since(Measure::MeanGrowth, &[]),
            Basis::Change if self.claim.says(Role::Yearly) => since(Measure::MeanChange, &[]),
            Basis::Change => since(Measure::Change, &[Base::YearBefore]),
            Basis::Progress => measured(Measure::Progress),
            Basis::Share => self.shares(),
            Basis::Other => Vec::new(),
        }
    }

    /// What the claim itself says that it is in, or else what has been said of its metric.
    fn said_bases(&self) -> Vec<Basis> {
        let claim = self.claim;
        match claim.basis() {
            // "Grew the most" may be in percent or in amount.
            Some(Basis::Growth) if !claim.says(Role::Pace) && !claim.is_a_rate() => vec![Basis::Growth, Basis::Change],
            Some(basis) => vec![basis],
            // Some metrics are published only as a growth.
            None if claim.topic.bases.is_empty()
                && (claim.is_a_rate() || self.source.compute(&self.frame()).is_err()) =>
            {
                vec![Basis::Level, Basis::Growth]
            }
            None if claim.topic.bases.is_empty() => vec![Basis::Level],
            None => claim.topic.bases.clone(),
        }
    }

    fn each_basis(&self) -> Vec<Request> {
        self.said_bases()
            .into_iter()
            .take_while(|basis| *basis != Basis::Other)
            .flat_map(|basis| self.of_basis(basis))
            .collect()
    }

    fn plain(&self) -> Vec<Request> {
        let claim = self.claim;
        match claim.basis() {
            Some(Basis::Level) if claim.names("target") => {
                certain(vec![Ask { measure: Measure::Target, ..self.frame() }])
            }
            Some(Basis::Growth | Basis::MeanGrowth) if claim.names("target") => Vec::new(),
            // "400 million more than the 1.8 billion" names no yardstick before its figure.
            Some(Basis::Level)
                if claim.says(Role::Compares) && claim.directed_by().is_some_and(|word| !word.moves()) =>
            {
                as_guesses([Basis::Level, Basis::Change].into_iter().flat_map(|basis| self.of_basis(basis)).collect())
            }
            // Under the header "Change", a bare number may be an amount.
            Some(Basis::Growth) if claim.unit().is_none() && !claim.says(Role::Pace) => self.each_basis(),
            Some(basis) => self.of_basis(basis),
            None if claim.names("progress") && claim.unit().is_none() => {
                [Basis::Progress, Basis::Level].into_iter().flat_map(|basis| self.of_basis(basis)).collect()
            }
            None if claim.inherits_its_metric() && !claim.is_in_a_table => self.each_basis(),
            None => {
                let of_growth =
                    self.of_basis(Basis::Growth).into_iter().map(|request| Request { is_a_guess: true, ..request });
                self.of_basis(Basis::Level).into_iter().chain(of_growth.filter(|_| claim.is_a_rate())).collect()
            }
        }
    }

    /// "The median", "the mean" and "together".
    fn summarised(&self, requests: Vec<Request>) -> Vec<Request> {
        let claim = self.claim;
        let is_of_all = claim.own.places.is_empty() || claim.own.places.iter().flatten().all(Who::is_a_whole);
        let of_all = |summary| self.among(of_all(self.plain(), &Shape::Summary(summary)));
        let is_a_mean = claim.words.iter().any(|word| word.allows("mean")) && claim.basis() != Some(Basis::MeanGrowth);
        match () {
            () if self.places.len() > 1 => {
                varied(requests, &[Shape::Summary(Summary::Sum)], |ask, shape| ask.shape = shape)
            }
            () if claim.names("median") && !self.source.is_called(self.metric, "median") => of_all(Summary::Median),
            () if is_a_mean && is_of_all && !claim.own.places.is_empty() => {
                requests.into_iter().chain(of_all(Summary::Mean)).collect()
            }
            () if is_a_mean => as_guesses(requests.into_iter().chain(of_all(Summary::Mean)).collect()),
            // "Together" may be of places that are named elsewhere.
            () if claim.words.iter().any(|word| word.is(Role::Together))
                && claim.own.places.is_empty()
                && claim.topic.places.first().is_some_and(|who| !who.is_a_whole()) =>
            {
                as_guesses(requests)
            }
            () => requests,
        }
    }

    fn other_metrics(&self, words: &[Word]) -> Vec<String> {
        let ids = words.iter().flat_map(|word| self.source.metrics(word, &self.claim.topic.recent));
        ids.filter(|id| id != self.metric).collect()
    }
}
