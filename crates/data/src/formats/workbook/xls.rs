//! The details of an xls file's sheets.

use std::collections::HashMap;
use std::io::Cursor;
use std::ops::RangeInclusive;

use calamine::{Reader, Xls};
use lockgate_core::Text;

use super::biff::{self, Record, u16_at, u32_at};
use super::details::{Areas, BUILT_IN_PERCENTS, Details, Formulas, Place, shows_percent};
use crate::formats::damaged;

const FORMULA: u16 = 0x0006;
const NAME: u16 = 0x0018;
const FILTER_MODE: u16 = 0x009B;
const RK_NUMBERS: u16 = 0x00BD;
const STYLE: u16 = 0x00E0;
const NUMBER: u16 = 0x0203;
const ROW: u16 = 0x0208;
const RK_NUMBER: u16 = 0x027E;
const FORMAT: u16 = 0x041E;

const EXCEL_97: u16 = 0x0600;
/// Of a formula's functions, the common ones that never give text.
const NUMERIC_FUNCTIONS: [&str; 12] =
    ["ABS", "AVERAGE", "COUNT", "COUNTA", "COUNTIF", "MAX", "MIN", "PRODUCT", "ROUND", "SUM", "SUMIF", "SUMPRODUCT"];

/// What holds for all sheets.
pub struct Globals<'a> {
    stream: &'a [u8],
    /// By sheet, where its records begin.
    starts: Vec<usize>,
    /// By style, whether it shows a percentage.
    percents: Vec<bool>,
    /// By sheet, the rows that its filter covers.
    filters: HashMap<usize, RangeInclusive<u32>>,
}

impl<'a> Globals<'a> {
    pub fn of(stream: &'a [u8]) -> Globals<'a> {
        let is_unicode = u16_at(stream, biff::HEAD) == Some(EXCEL_97);
        let mut formats = HashMap::from(BUILT_IN_PERCENTS.map(|id| (id, true)));
        let mut styles = Vec::new();
        let mut starts = Vec::new();
        let mut filters = HashMap::new();
        for Record { kind, body, .. } in biff::part(stream, 0) {
            match kind {
                FORMAT => formats.extend(number_format(body, is_unicode).map(|(id, code)| (id, shows_percent(&code)))),
                STYLE => styles.push(u16_at(body, 2).unwrap_or(0)),
                biff::SHEET => starts.extend(u32_at(body, 0).map(|start| start as usize)),
                NAME if is_unicode => filters.extend(filter(body)),
                _ => {}
            }
        }
        let percents = styles.iter().map(|format| formats.get(format) == Some(&true)).collect();
        Globals { stream, starts, percents, filters }
    }

    pub fn details(&self, book: &mut Xls<Cursor<&[u8]>>, name: &str) -> Result<Details, Text> {
        let index = book.sheets_metadata().iter().position(|sheet| sheet.name == name).unwrap_or(usize::MAX);
        let Some(&start) = self.starts.get(index) else { return Ok(Details::default()) };
        let records = || biff::part(self.stream, start);
        let mut details = Details::default();
        let mut empty_formulas = Vec::new();
        let is_filtered = records().any(|record| record.kind == FILTER_MODE);
        let is_in_filter = |row: &u32| is_filtered && self.filters.get(&index).is_none_or(|rows| rows.contains(row));
        for record in records() {
            self.note_percents(record, &mut details.percents);
            match record.kind {
                FORMULA => empty_formulas.extend(empty_formula(record.body)),
                ROW if let Some(row) = hidden_row(record.body).filter(|row| !is_in_filter(row)) => {
                    details.hidden_rows.add_rows(row..row + 1);
                }
                _ => {}
            }
        }
        details.percents.sort();
        details.hidden_rows.sort();
        let formulas = records().filter(|record| record.kind == FORMULA);
        let zeros: Vec<Place> =
            formulas.map(|record| placeholder(record.body)).collect::<Option<_>>().unwrap_or_default();
        if !empty_formulas.is_empty() || !zeros.is_empty() {
            let texts = book.worksheet_formula(name).map_err(|error| damaged("xls", error))?;
            details.formulas = never_computed(&empty_formulas, &zeros, &texts)?;
        }
        Ok(details)
    }

    fn note_percents(&self, record: Record, percents: &mut Areas) {
        // After the place come six bytes for each number, of which the first two are its style.
        let count = match record.kind {
            NUMBER | RK_NUMBER | FORMULA => 1,
            RK_NUMBERS => record.body.len().saturating_sub(6) / 6,
            _ => return,
        };
        let Some((row, first)) = place(record.body) else { return };
        for (column, index) in (first..).zip(0..count) {
            let style = u16_at(record.body, 4 + 6 * index).unwrap_or(0);
            if self.percents.get(usize::from(style)) == Some(&true) {
                percents.add(row..row + 1, column..column + 1);
            }
        }
    }
}

fn place(body: &[u8]) -> Option<Place> {
    Some((u16_at(body, 0)?.into(), u16_at(body, 2)?.into()))
}

/// Its number and its code, of which only the ASCII characters are sure to be right.
fn number_format(body: &[u8], is_unicode: bool) -> Option<(u16, String)> {
    let letters = body.get(if is_unicode { 5 } else { 3 }..)?;
    let code = if is_unicode && body[4] & 1 == 1 {
        let units: Vec<u16> = letters.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit)).collect();
        String::from_utf16_lossy(&units)
    } else {
        letters.iter().map(|&byte| char::from(byte)).collect()
    };
    Some((u16_at(body, 0)?, code))
}

/// A filter's sheet and rows, which are kept as the built-in name 13 for an area.
fn filter(name: &[u8]) -> Option<(usize, RangeInclusive<u32>)> {
    let is_built_in = u16_at(name, 0)? & 0x20 != 0;
    let ([0, 13, 0x3B, _, _, area @ ..] | [1, 13, 0, 0x3B, _, _, area @ ..]) = name.get(14..)? else { return None };
    let sheet = usize::from(u16_at(name, 8)?).checked_sub(1)?;
    is_built_in.then_some((sheet, u16_at(area, 0)?.into()..=u16_at(area, 2)?.into()))
}

/// Its number, if it is hidden and in no group.
fn hidden_row(row: &[u8]) -> Option<u32> {
    let flags = row.get(12)?;
    let has_no_height = flags & 0x20 != 0;
    let level = flags & 0x07;
    (has_no_height && level == 0).then_some(u16_at(row, 0)?.into())
}

/// Its place, if its result is the empty text.
fn empty_formula(formula: &[u8]) -> Option<Place> {
    place(formula).filter(|_| matches!(formula.get(6..14), Some([3, .., 0xFF, 0xFF])))
}

/// Its place, if its result is 0 and its writer asks for it to be computed when the file is opened.
fn placeholder(formula: &[u8]) -> Option<Place> {
    place(formula).filter(|_| matches!(formula.get(6..15), Some([0, 0, 0, 0, 0, 0, 0, 0, flags]) if flags & 0x02 != 0))
}

/// A formula in xls must have some result, so writers that compute nothing give each the empty text, or 0. The first
/// are known by a formula that cannot have that result, and the second by a sheet whose formulas are all `zeros`.
fn never_computed(empty: &[Place], zeros: &[Place], texts: &calamine::Range<String>) -> Result<Formulas, Text> {
    let text = |place: Place| texts.get_value(place).map_or("", String::as_str);
    let mut formulas = Formulas::default();
    zeros.iter().try_for_each(|&place| formulas.add(place, text(place)))?;
    if empty.iter().any(|&place| never_gives_text(text(place))) {
        empty.iter().try_for_each(|&place| formulas.add(place, text(place)))?;
    }
    Ok(formulas)
}

fn never_gives_text(formula: &str) -> bool {
    let outermost = outermost(formula);
    // A sign before a reference leaves its text as it is.
    let outermost = outermost.trim_start_matches('+');
    let is_arithmetic = outermost.contains(['+', '-', '*', '/', '^']) && !outermost.contains(['&', '#']);
    is_arithmetic || NUMERIC_FUNCTIONS.contains(&outermost)
}

/// What stands outside all brackets and quotes.
fn outermost(formula: &str) -> String {
    let mut outside = String::new();
    let mut depth = 0usize;
    let mut rest = formula.chars();
    while let Some(c) = rest.next() {
        match c {
            '"' | '\'' => _ = rest.find(|&other| other == c),
            '(' | '{' | '[' => depth += 1,
            ')' | '}' | ']' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside.push(c),
            _ => {}
        }
    }
    outside
}
