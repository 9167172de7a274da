//! One thing that a text states, with all that its words and those before them say about it.

use std::ops::Range;

use lockgate_core::period::Period;

use super::doubt::Doubt;
use super::slots::Slots;
use super::topic::Topic;
use crate::tokens::{Hedge, Number, Streak, Unit, Who, Word};
use crate::words::{Course, PERCENT, PLACES, POINTS, Role, TIMES};

/// How a claim is stated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Figure,
    /// How many entities meet a condition.
    Count,
    /// How many are compared.
    Scope,
    /// "The highest", which is a rank.
    Extreme,
    /// "Doubled".
    Multiple,
    /// "Fell", or "faster than".
    Direction,
}

/// What a rank, a gap or a change in points is taken of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Basis {
    Level,
    Growth,
    MeanGrowth,
    Change,
    Share,
    Progress,
    /// A measure that no table holds, such as a model's.
    Other,
}

/// What a claim says of other years, or of other places.
#[derive(Clone, Debug)]
pub struct History {
    pub course: Course,
    pub streak: Option<Streak>,
    /// It is about the years after this one.
    pub since: Option<Period>,
}

#[derive(Clone, Debug)]
pub struct Claim {
    pub bytes: Range<usize>,
    pub form: Form,
    pub number: Number,
    pub hedge: Option<Hedge>,
    /// Its own words for measures, the nearest last. A verb that leads to where something ended up is not among them.
    pub words: Vec<Word>,
    /// What its own words fill.
    pub own: Slots,
    pub topic: Topic,
    /// That of its row in a table, which need not be that of every column.
    pub row_unit: Option<Unit>,
    /// What a count holds the entities against.
    pub bound: Option<Number>,
    /// How many it says are compared.
    pub scope: Option<usize>,
    /// The whole that a rank is within, if it names one.
    pub among: Option<Who>,
    /// The letters of its sentence, or of its row and column.
    pub surroundings: std::sync::Arc<str>,
    pub is_in_a_table: bool,
    /// The place that its document is about.
    pub home: Option<Who>,
    pub history: Option<History>,
}

/// The measures that a request can be for. The last three are the engine's own, whatever a vocabulary calls them.
const COMPUTED: [&str; 13] = [
    "growth",
    "change",
    "share",
    "rank",
    "gap",
    "per_head",
    "median",
    "mean",
    "total",
    "count",
    "target",
    "progress",
    "schedule_gap",
];

impl Claim {
    pub fn says(&self, role: Role) -> bool {
        self.words.iter().any(|word| word.is(role))
    }

    pub fn names(&self, measure: &str) -> bool {
        self.words.iter().any(|word| word.says(measure))
    }

    pub fn unit(&self) -> Option<&Unit> {
        self.number.unit.as_ref().or(self.own.unit.as_ref())
    }

    pub fn is_in(&self, kind: &str) -> bool {
        self.unit().is_some_and(|unit| unit.is(kind))
    }

    pub fn is_a_rate(&self) -> bool {
        self.is_in(PERCENT) || self.is_in(POINTS)
    }

    /// Too large to be a rate or a rank, whether or not it has a unit.
    pub fn is_large(&self) -> bool {
        self.number.value.abs() >= 1000.0
    }

    pub fn is_a_rank(&self) -> bool {
        let is_bare = self.number.unit.is_none() && self.number.step == 1.0 && self.form == Form::Figure;
        let is_in_places = self.is_in(PLACES) && self.direction().is_none();
        // The 增速 of 增速位次 says what is ranked, and the 变化 of 位次变化 that it is no rank.
        let is_a_move = self.words.iter().any(|word| word.says("change") && !word.is(Role::Pace));
        self.number.is_rank || self.number.is_among || is_in_places || is_bare && self.names("rank") && !is_a_move
    }

    /// The nearest word that gives one.
    pub fn directed_by(&self) -> Option<&Word> {
        self.words.iter().rfind(|word| word.direction.is_some())
    }

    /// 1 or -1. When the size of a fall narrows, growth goes up.
    pub fn direction(&self) -> Option<f64> {
        let word = self.directed_by()?;
        let is_of_a_fall = self.says(Role::Decline) && !word.is(Role::Decline);
        Some(word.direction? * if is_of_a_fall { -1.0 } else { 1.0 })
    }

    /// The word for a measure that no request has.
    pub fn other_measure(&self) -> Option<&Word> {
        let compared = self.own.against.iter().flat_map(|against| &against.words);
        let is_other =
            |word: &&Word| !word.measures.is_empty() && !word.is_a_metric() && !COMPUTED.iter().any(|id| word.says(id));
        self.words.iter().chain(compared).find(is_other)
    }

    /// What its own words make it, if they do.
    pub fn basis(&self) -> Option<Basis> {
        let is_an_amount = self.form == Form::Figure
            && (self.unit().is_some() || self.is_large())
            && !self.is_a_rate()
            && !self.is_in(PLACES)
            && !self.is_in(TIMES);
        let is_percent = self.is_in(PERCENT) || self.bound.as_ref().is_some_and(|bound| bound.is_in(PERCENT));
        // "Higher" is a growth where it is than earlier.
        let is_than_earlier =
            self.directed_by().is_some() && self.topic.against.is_none() && !self.topic.base.is_empty();
        let moves = self.names("growth") || self.names("change") || is_than_earlier;
        // In "rose 2 points" and "rose 3 places" the verb says nothing of what rose.
        let is_a_step = self.is_in(POINTS) || self.is_in(PLACES) || self.number.is_rank && self.form == Form::Figure;
        Some(match () {
            () if self.other_measure().is_some() => Basis::Other,
            () if is_an_amount => {
                if moves && self.own.against.is_none() {
                    Basis::Change
                } else {
                    Basis::Level
                }
            }
            () if self.says(Role::Yearly) && moves => Basis::MeanGrowth,
            () if self.own.whole.is_some() || self.names("share") => Basis::Share,
            () if self.form == Form::Extreme
                && self.words.iter().any(|word| word.says("progress") && word.phrase.chars().count() > 2) =>
            {
                Basis::Progress
            }
            // After 从进度看, the "fastest" is the furthest on.
            () if self.form == Form::Extreme && self.topic.bases == [Basis::Progress] && !moves => Basis::Progress,
            () if self.says(Role::Pace) || moves && !is_a_step => Basis::Growth,
            () if is_percent && (self.names("progress") || self.names("target")) => Basis::Progress,
            () if self.says(Role::Level) => Basis::Level,
            () => return None,
        })
    }

    pub fn doubt(&self) -> Option<&Doubt> {
        self.topic.doubt.as_ref()
    }

    /// Whether only words before its clause name its metric.
    pub fn inherits_its_metric(&self) -> bool {
        self.own.metrics.iter().all(|word| !word.measures.is_empty())
    }

    /// Whether it has a number, and not only words.
    pub fn is_a_figure(&self) -> bool {
        matches!(self.form, Form::Figure | Form::Count | Form::Scope) && self.history.is_none()
    }

    pub fn is_a_record(&self) -> bool {
        matches!(self.course(), Some(Course::High | Course::Low | Course::Peak))
    }

    pub fn course(&self) -> Option<Course> {
        self.history.as_ref().map(|history| history.course)
    }
}
