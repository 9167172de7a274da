//! Holds what a text claims against tables, or against the facts that a run has computed.
//!
//! `tokens` and `read` find the claims. `request` makes typed requests of each, a source computes them, and `judge`
//! compares. The two sources are [`Tables`] and [`Facts`].
//!
//! ```
//! use lockgate_claims::{Facts, Verdict};
//! use lockgate_core::{Fact, spec::Vocabulary};
//!
//! let mut fact = Fact::new("sales", "growth", 5.549);
//! (fact.entity, fact.unit) = (Some("Qihe".into()), Some("%".into()));
//! let (facts, vocabulary) = ([fact], Vocabulary::default());
//! let findings = Facts::new(&facts, &vocabulary, &[]).check("Qihe's sales grew 5.5%. Then they fell 5.5%.");
//! let verdicts: Vec<Verdict> = findings.iter().map(|finding| finding.verdict).collect();
//! assert_eq!(verdicts, [Verdict::Supported, Verdict::Contradicted]);
//! ```

mod citations;
mod compare;
mod describe;
mod facts;
mod history;
mod judge;
mod read;
mod request;
mod tables;
mod tokens;
mod words;

use std::ops::Range;

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use citations::unretrieved;
pub use describe::{described, names_of, unit_name};
pub use facts::Facts;
pub use tables::Tables;

/// Makes the words ready that the first check would otherwise wait for.
pub fn get_ready(vocabulary: &Vocabulary) {
    Facts::new(&[], vocabulary, &[]);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Supported,
    Contradicted,
    /// The data cannot say.
    Unchecked,
}

/// What one claim came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// Its bytes in the text.
    pub bytes: Range<usize>,
    pub verdict: Verdict,
    /// It has a number, and not only words such as "the highest".
    pub is_a_figure: bool,
    /// What it was held against.
    pub fact: Option<Fact>,
    /// The place of that fact among [`Facts`], unless it was computed from several.
    pub place: Option<usize>,
    pub formula: Option<String>,
    /// The right value of a contradicted claim, in the unit that it is written in.
    pub expected: Option<f64>,
    /// Why it is not supported.
    pub reason: Option<Text>,
    /// The text does not say which entity it is about.
    pub lacks_an_entity: bool,
}

impl Finding {
    fn new(claim: &read::Claim, verdict: Verdict) -> Finding {
        let (bytes, is_a_figure) = (claim.bytes.clone(), claim.is_a_figure());
        let (fact, place, formula, expected, reason, lacks_an_entity) = Default::default();
        Finding { bytes, verdict, is_a_figure, fact, place, formula, expected, reason, lacks_an_entity }
    }

    fn of(claim: &read::Claim, verdict: Verdict, computed: &judge::Computed) -> Finding {
        let (fact, formula) = (Some(computed.fact.clone()), Some(computed.formula.clone()));
        Finding { fact, formula, ..Finding::new(claim, verdict) }
    }

    fn unchecked(claim: &read::Claim, reason: Text) -> Finding {
        Finding { reason: Some(reason), ..Finding::new(claim, Verdict::Unchecked) }
    }
}
