//! The shape of `words.yaml`. None of the matching is here.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use lockgate_core::words::{Words, embedded};
use serde::Deserialize;

/// Some kinds of unit.
pub const PERCENT: &str = "%";
pub const POINTS: &str = "pp";
pub const TIMES: &str = "times";
/// Steps in a ranking.
pub const PLACES: &str = "places";
/// As in "three counties".
pub const ENTITIES: &str = "entities";

/// What a word does in a claim. `words.yaml` says more, and the last two come from a vocabulary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Arrives,
    Leaves,
    Compares,
    Compared,
    Divides,
    InTurn,
    Together,
    OpensAClause,
    Inclusive,
    Parent,
    Everyone,
    Above,
    YearBefore,
    SpanBefore,
    LastYearEnd,
    LastYear,
    ThisYear,
    WholeYear,
    SomeEarlierPeriod,
    IsABase,
    Running,
    Single,
    Level,
    Pace,
    Turns,
    Decline,
    Yearly,
    Nominal,
    Real,
    Highest,
    Lowest,
    AmongPlaces,
    Intends,
    Plans,
    Negates,
    Filler,
    Qualifier,
    EntityNoun,
}

/// What a remark says of other years, or of other places. `words.yaml` has their words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Course {
    /// It is first, since the others may be said of it.
    DoubleDigits,
    First,
    Newly,
    InARow,
    EveryYear,
    High,
    Low,
    Peak,
    Only,
    Other,
}

/// `words.yaml` says what each is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    pub measures: Vec<Measure>,
    pub hints: Vec<Hint>,
    pub growth_or_change: Words,
    pub rises: Words,
    pub falls: Words,
    pub ahead: Words,
    pub behind: Words,
    pub about: Words,
    pub nearly: Words,
    pub over: Words,
    pub under: Words,
    pub and_more: String,
    pub multiples: Vec<Multiple>,
    pub roles: BTreeMap<Role, Words>,
    pub courses: BTreeMap<Course, Words>,
    pub since: Words,
    pub before_an_ended_run: Words,
    pub after_an_ended_run: Words,
    pub years_of: Words,
    pub conditions: Words,
    pub ever: Words,
    pub streak_years: Words,
    pub streak_parts: Words,
    pub crosses: Words,
    pub fractions: Vec<Fraction>,
    pub idioms: Words,
    pub own: Words,
    pub lists: Words,
    pub links: Words,
    pub slight: Words,
    pub narrows: Words,
    pub word_endings: Words,
    pub takes_in: Words,
    pub verb_endings: Words,
    pub after_a_comparison: Words,
    pub before_a_whole: Words,
    pub in_a_ratio: Words,
    pub all: Words,
    pub ago: Words,
    pub before_years_back: Words,
    pub after_years_back: Words,
    pub units: Vec<UnitNames>,
    pub each: Words,
    pub percent_of: String,
    pub ordinal_sign: String,
    pub ordinal_endings: Words,
    pub before_a_rank: Words,
    pub rank_signs: Words,
    pub after_a_rank: Words,
    pub among_the_first: Words,
    pub out_of: Words,
    pub before_a_count: Words,
    pub before_a_scope: Words,
    pub after_a_scope: Words,
    pub before_a_name: Words,
    pub after_a_name: Words,
    pub months: Words,
    pub chance_months: Words,
    pub day_signs: Words,
    pub part_signs: Words,
    pub counted_parts: Words,
    pub from_the_start: Words,
    pub before_a_span: Words,
    pub conventions: Vec<Convention>,
    pub name_endings: Words,
    pub never_in_a_name: String,
    pub never_ends_a_name: String,
    pub never_after_a_name: String,
    pub after_a_subject: Words,
    pub not_names: Words,
    pub currency_signs: Words,
    pub spans: Words,
    pub after_an_order: Words,
    pub after_a_year: Words,
    pub after_an_ordinal_rank: Words,
    pub owns: Words,
    pub range_signs: Words,
    pub between: Words,
    pub of_a_whole: Words,
    pub unit_signs: Words,
    pub before_a_place: Words,
    pub region_endings: Words,
    pub kinds_of_document: Words,
}

pub static WORDS: LazyLock<Lists> = LazyLock::new(|| embedded(include_str!("words.yaml")));

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measure {
    pub ids: Words,
    #[serde(default)]
    pub implied: bool,
    pub words: Words,
}

impl Measure {
    pub fn id(&self) -> &str {
        self.ids.iter().next().unwrap_or_default()
    }
}

#[derive(Deserialize)]
pub struct Hint {
    pub ids: Words,
    pub words: Words,
}

#[derive(Deserialize)]
pub struct Multiple {
    pub times: f64,
    pub words: Words,
}

#[derive(Deserialize)]
pub struct Fraction {
    pub percent: f64,
    pub words: Words,
}

#[derive(Deserialize)]
pub struct UnitNames {
    pub kind: String,
    pub size: f64,
    pub names: Words,
}

#[derive(Deserialize)]
pub struct Convention {
    pub levels: Words,
    pub near: Words,
}
