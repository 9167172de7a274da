//! Analysts' files in, tidy tables out.
//!
//! A file goes through four steps: decode its text, cut it into a grid, find the table and its key columns, and
//! read the cells. What is ambiguous is refused, and nothing is ever imputed. Every word of the domain comes
//! from the [`Vocabulary`].

mod build;
mod decode;
mod grid;
mod layout;
mod numbers;
mod panel;

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Error, Result};

pub use decode::decode;
pub use panel::{Column, Entity, Panel, Row};

/// A file larger than this is refused unread.
pub const MOST_BYTES: u64 = 512 << 20;

/// The headers of the key columns, where the user has named them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Keys<'a> {
    pub entity: Option<&'a str>,
    pub time: Option<&'a str>,
}

/// Reads one delimited text file. `name` is what messages and cell references call it.
pub fn read(name: &str, bytes: &[u8], keys: Keys, vocabulary: &Vocabulary) -> Result<Panel> {
    let steps = || {
        let grid = grid::cut(&decode::text(bytes)?)?;
        let layout = layout::find(&grid, keys, vocabulary)?;
        build::panel(name, &grid, &layout, vocabulary)
    };
    steps().map_err(|problem: String| Error::usage(format!("{name}: {problem}")))
}
