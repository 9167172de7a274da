//! Analysts' files in, tidy tables out.
//!
//! A file goes through four steps: decode it into rows of cells, find each table, recognise what its rows and columns
//! are, and normalise the values. Nothing is ever imputed, and what is ambiguous comes back as a [`Problem`]. Every
//! word of the domain comes from the [`Vocabulary`].

mod body;
pub mod definitions;
mod derive;
mod export;
mod formats;
mod formula;
mod frame;
mod gather;
mod labels;
mod levels;
mod lexicon;
mod limits;
mod links;
mod marks;
mod measure;
mod memo;
mod model_values;
mod names;
mod narrow;
mod numbers;
mod origin;
mod panel;
mod problem;
mod published;
mod query;
mod recognise;
mod records;
mod scan;
mod sheet;
mod stub;
mod summed;
mod tidy;
mod units;
mod when;
mod words;

use lockgate_core::data::Data;
use lockgate_core::spec::Vocabulary;

pub use derive::{check_formula, disclosures};
pub use export::guarded;
pub use frame::{Datum, Frame, Kind, Series};
pub use limits::MOST_BYTES;
pub use links::Links;
pub use measure::{
    Absent, Against, Among, Counted, Entities, Figures, Measure, Observation, Request, Standings, measure,
};
pub use model_values::{levels_of, values_of};
pub use panel::{Column, Entity, Panel, Row, Source, TextColumn};
pub use problem::{Problem, Reason, SetAside};
pub use published::{Aspect, Published, names_a_growth};
pub use query::{Bindings, Operation};
pub use records::{Declared, Records};
pub use units::{Unit, size_of_unit};

use gather::Gather;
use marks::{Marks, Verdicts};

/// Reads the files, whose bytes must be in memory, into one panel. See [`Panel::usable`] before using it.
pub fn read(data: &Data, vocabulary: &Vocabulary) -> Panel {
    let mut data = data.clone();
    data.files.retain(|file| file.table.is_none());
    let (data, lexicon) = (&data, lexicon::Lexicon::new(vocabulary, &data));
    let gathered = |verdicts: Verdicts, other_levels: &[(usize, String)]| {
        let mut gather = Gather::new(Marks::new(data.hints.decimal, verdicts), data.hints.prefer);
        (0..data.files.len()).for_each(|file| scan::file(file, other_levels, &lexicon, &mut gather));
        gather
    };
    // Both of these show only once everything has been read, and both are rare.
    let mut gather = gathered(Verdicts::new(), &[]);
    let other_levels = levels::other_sheets(&gather.listings, &gather.entities, &lexicon);
    if !other_levels.is_empty() {
        drop(gather);
        gather = gathered(Verdicts::new(), &other_levels);
    }
    let verdicts = gather.marks.second_thoughts();
    if !verdicts.is_empty() {
        drop(gather);
        gather = gathered(verdicts, &other_levels);
    }
    let mut panel = tidy::panel(gather, &lexicon);
    // Before any row is left out, so that the first period that stays has its growth.
    derive::all(&mut panel, data, vocabulary);
    panel.parents.iter_mut().for_each(|parents| derive::all(parents, data, vocabulary));
    if let Err(cause) = panel.narrow(&data.hints.filters, data, vocabulary) {
        panel.problems.push(Problem::new("bad_filter", panel.file.clone(), cause));
    }
    panel
}
