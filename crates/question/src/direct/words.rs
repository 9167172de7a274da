//! The kinds of word that the grammar knows, and the shape of `words.yaml`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use lockgate_core::phrases::Phrases;
use lockgate_core::words::{Words, embedded};
use serde::Deserialize;

/// `words.yaml` has the wordings of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Word {
    Filler,
    Overview,
    General,
    Future,
    Why,
    Excluding,
    Also,
    And,
    Comma,
    Stop,
    Asks,
    Which,
    HowMany,
    Each,

    // The vocabulary has these four.
    Topic,
    EntityNoun,
    ParentNoun,
    Everyone,

    ThisYear,
    LastYear,
    TwoYearsAgo,
    YearBefore,
    EndOfYearBefore,
    SpanBefore,
    /// A balance is held against its own start of the period.
    WithinPeriod,
    /// The base is compared with, and not asked for.
    OnBase,
    From,
    To,
    Between,
    Since,
    Recent,
    Years,
    Quarters,
    Months,
    Series,
    OverPeriods,
    Running,
    End,
    Single,

    Level,
    PerHead,
    PerThousand,
    PerTenThousand,
    PerHundredThousand,
    Share,
    OfWhole,
    Rate,
    Growth,
    Grew,
    Fell,
    Added,
    Lost,
    Moved,
    /// Its verb says that things got better or worse, which is up or down by the metric.
    Judged,
    Pace,
    Yearly,
    Nominal,
    Real,
    Percent,
    Points,
    Target,
    Progress,
    Done,
    Schedule,
    Needed,

    Than,
    Versus,
    Compared,
    More,
    Less,
    Gap,
    Times,
    Above,
    AtLeast,
    Below,
    AtMost,
    OrMore,
    OrLess,
    Positive,
    Negative,

    Rank,
    RankAsked,
    RankSteps,
    Sort,
    Ascending,
    Highest,
    Lowest,
    Counted,
    Best,
    Worst,
    NextAbove,
    Total,
    Mean,
    Median,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lists {
    pub words: IndexMap<Word, Words>,
    pub compounds: Vec<Compound>,
    pub ordinal_openings: Words,
    pub ordinal_endings: Words,
    pub percent_openings: Words,
    pub minus: Words,
    pub name_openings: Words,
    pub name_endings: Words,
    pub never_added: Words,
    pub chance_months: Words,
    pub within: Words,
    pub those: Phrases<()>,
    pub its: Phrases<()>,
    pub that: Phrases<()>,
    pub that_year: Phrases<()>,
    pub the_table: Phrases<()>,
    pub a_report: Phrases<()>,
    pub in_all: Phrases<()>,
    pub quarter_signs: Words,
    pub by_how_much: Phrases<()>,
    pub before_a_base: Words,
    pub same_period: Words,
    pub plans: IndexMap<String, i32>,
    pub respectively: Phrases<()>,
    pub by_year: Words,
    pub either: Words,
    pub whole_year: Phrases<()>,
    pub latest: Phrases<()>,
    pub counted_months: Words,
    pub before_a_name: String,
    pub never_split: Phrases<()>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Compound {
    means: Vec<Word>,
    words: Words,
}

pub static LISTS: LazyLock<Lists> = LazyLock::new(|| embedded(include_str!("words.yaml")));

pub static WORDINGS: LazyLock<Phrases<Vec<Word>>> = LazyLock::new(|| {
    let mut phrases = Phrases::default();
    let simple = LISTS.words.iter().map(|(word, wordings)| (vec![*word], wordings));
    for (meaning, wordings) in simple.chain(LISTS.compounds.iter().map(|one| (one.means.clone(), &one.words))) {
        wordings.iter().for_each(|wording| phrases.add_name(wording, meaning.clone()));
    }
    phrases
});
