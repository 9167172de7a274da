//! What a workbook says of a sheet beside its values, and `calamine` does not pass on.

use std::collections::BTreeMap;
use std::ops::Range;

use lockgate_core::{Text, text};

/// A row and a column, counted from 0.
pub type Place = (u32, u32);

/// `0%` and `0.00%`, and the same in Thai digits.
pub const BUILT_IN_PERCENTS: [u16; 4] = [9, 10, 67, 68];

const MOST_FORMULAS: usize = 1_000_000;
/// More of a formula than a message quotes.
const BYTES_OF_FORMULA: usize = 120;

#[derive(Default)]
pub struct Details {
    pub hidden_rows: Areas,
    /// The cells that show their numbers as percentages.
    pub percents: Areas,
    /// The formulas that were saved with no value.
    pub formulas: Formulas,
}

/// Rectangles of cells, added in the order in which a sheet is read. One may stand for millions of repeated cells.
#[derive(Default)]
pub struct Areas(Vec<Area>);

struct Area {
    rows: Range<u32>,
    columns: Range<u32>,
}

impl Areas {
    pub fn add(&mut self, rows: Range<u32>, columns: Range<u32>) {
        self.0.push(Area { rows, columns });
    }

    pub fn add_rows(&mut self, rows: Range<u32>) {
        self.add(rows, 0..u32::MAX);
    }

    /// For a format that may store its cells in any order.
    pub fn sort(&mut self) {
        self.0.sort_unstable_by_key(|area| (area.rows.start, area.columns.start));
    }

    pub fn contains(&self, (row, column): Place) -> bool {
        let is_before = |area: &Area| area.rows.end <= row || area.rows.start <= row && area.columns.end <= column;
        let next = self.0.get(self.0.partition_point(is_before));
        next.is_some_and(|area| area.rows.contains(&row) && area.columns.contains(&column))
    }
}

#[derive(Default)]
pub struct Formulas(BTreeMap<Place, String>);

impl Formulas {
    pub fn add(&mut self, place: Place, formula: &str) -> Result<(), Text> {
        let start = start_of(formula.trim().trim_start_matches('='));
        self.0.insert(place, format!("={}", if start.is_empty() { "?" } else { start }));
        check_formula_count(self.0.len())
    }

    pub fn append(&mut self, mut others: Formulas) {
        self.0.append(&mut others.0);
    }

    /// Takes the first, unless it comes after `place`.
    pub fn take_up_to(&mut self, place: Place) -> Option<(Place, String)> {
        self.0.first_entry().filter(|first| *first.key() <= place).map(|first| first.remove_entry())
    }
}

pub fn check_formula_count(count: usize) -> Result<(), Text> {
    if count > MOST_FORMULAS {
        return Err(text!(
            "有一百多万个公式保存时没有带上值。请用电子表格程序打开文件，重新计算后保存。",
            "over a million formulas were saved without their values. Open the file in a spreadsheet program, recalculate it, and save it."
        ));
    }
    Ok(())
}

pub fn start_of(formula: &str) -> &str {
    &formula[..formula.floor_char_boundary(BYTES_OF_FORMULA)]
}

/// A percent sign in quotes or brackets, or after a backslash, is only printed. After `_` or `*` it is only padding.
pub fn shows_percent(format: &str) -> bool {
    let mut rest = format.chars();
    while let Some(c) = rest.next() {
        match c {
            '%' => return true,
            '\\' | '_' | '*' => _ = rest.next(),
            '"' => _ = rest.find(|&c| c == '"'),
            '[' => _ = rest.find(|&c| c == ']'),
            _ => {}
        }
    }
    false
}
