//! The details of an xlsb file's sheets, from the records that [MS-XLSB] describes.

use std::collections::{BTreeSet, HashMap};
use std::io::Read;

use lockgate_core::Text;

use super::biff::{u16_at, u32_at};
use super::details::{Areas, BUILT_IN_PERCENTS, Details, shows_percent};
use super::xml::{self, Archive, related};
use crate::formats::damaged;

const BOOK: &str = "xl/workbook.bin";

const ROW: u32 = 0;
const FIRST_CELL: u32 = 1;
const LAST_CELL: u32 = 11;
/// These leave out their column, which is the next one.
const FIRST_SHORT_CELL: u32 = 12;
const LAST_SHORT_CELL: u32 = 18;
const FORMAT: u32 = 44;
const STYLE: u32 = 47;
const SHEET: u32 = 156;
const FILTER: u32 = 161;
const FILTER_CONDITION: u32 = 163;
const BEGIN_VIEWS: u32 = 422;
const END_VIEWS: u32 = 425;
const BEGIN_CELL_STYLES: u32 = 617;
const END_CELL_STYLES: u32 = 618;

pub struct Package<'a> {
    archive: Archive<'a>,
    /// By a sheet's name, the path of its part.
    sheets: HashMap<String, String>,
    /// By style, whether it shows a percentage.
    percents: Vec<bool>,
}

impl<'a> Package<'a> {
    pub fn open(mut archive: Archive<'a>) -> Result<Package<'a>, Text> {
        let mut paths = related(&mut archive, BOOK, "worksheet")?;
        let sheet = |body: &[u8]| {
            let (id, rest) = wide_text(body.get(8..)?)?;
            Some((wide_text(rest)?.0, paths.remove(&id)?))
        };
        let book = bytes_of(&mut archive, BOOK)?;
        let sheets =
            records(&book).filter(|(kind, _)| *kind == SHEET).map(|(_, body)| body).filter_map(sheet).collect();
        let percents = percent_styles(&bytes_of(&mut archive, "xl/styles.bin")?);
        Ok(Package { archive, sheets, percents })
    }

    pub fn details(&mut self, name: &str) -> Result<Details, Text> {
        let Some(path) = self.sheets.get(name) else { return Ok(Details::default()) };
        let sheet = bytes_of(&mut self.archive, path)?;
        let mut hidden: BTreeSet<u32> =
            records(&sheet).filter(|(kind, _)| *kind == ROW).filter_map(|(_, body)| hidden_row(body)).collect();
        forget_filtered(&sheet, &mut hidden);
        for table in related(&mut self.archive, path, "table")?.into_values() {
            forget_filtered(&bytes_of(&mut self.archive, &table)?, &mut hidden);
        }
        let mut details = Details { percents: self.percent_cells(&sheet), ..Details::default() };
        hidden.into_iter().for_each(|row| details.hidden_rows.add_rows(row..row.saturating_add(1)));
        Ok(details)
    }

    fn percent_cells(&self, sheet: &[u8]) -> Areas {
        let mut cells = Areas::default();
        let (mut row, mut next) = (0, 0);
        for (kind, body) in records(sheet) {
            let (column, style) = match kind {
                ROW => {
                    (row, next) = (u32_at(body, 0).unwrap_or(row), 0);
                    continue;
                }
                FIRST_CELL..=LAST_CELL => (u32_at(body, 0).unwrap_or(next), u32_at(body, 4)),
                FIRST_SHORT_CELL..=LAST_SHORT_CELL => (next, u32_at(body, 0)),
                _ => continue,
            };
            next = column.saturating_add(1);
            if style.and_then(|style| self.percents.get(style as usize & 0xFF_FFFF)) == Some(&true) {
                cells.add(row..row.saturating_add(1), column..next);
            }
        }
        cells.sort();
        cells
    }
}

/// A part that is absent is empty.
fn bytes_of(archive: &mut Archive, path: &str) -> Result<Vec<u8>, Text> {
    let mut bytes = Vec::new();
    if let Some(mut part) = xml::part(archive, path) {
        part.read_to_end(&mut bytes).map_err(|error| damaged("xlsb", error))?;
    }
    Ok(bytes)
}

/// The kind and the body of each.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u32, &[u8])> {
    std::iter::from_fn(move || {
        let (kind, length) = (short_number(&mut rest)?, short_number(&mut rest)?);
        Some((kind, rest.split_off(..length as usize)?))
    })
}

/// Seven bits in each of up to four bytes. The eighth says that another follows.
fn short_number(rest: &mut &[u8]) -> Option<u32> {
    let length = rest.iter().take(4).position(|byte| byte & 0x80 == 0)? + 1;
    Some(rest.split_off(..length)?.iter().rev().fold(0, |number, byte| number << 7 | u32::from(byte & 0x7F)))
}

/// A text, and what follows it.
fn wide_text(bytes: &[u8]) -> Option<(String, &[u8])> {
    let (letters, rest) = bytes.get(4..)?.split_at_checked((u32_at(bytes, 0)? as usize).checked_mul(2)?)?;
    let units: Vec<u16> = letters.as_chunks().0.iter().map(|unit| u16::from_le_bytes(*unit)).collect();
    Some((String::from_utf16_lossy(&units), rest))
}

fn percent_styles(styles: &[u8]) -> Vec<bool> {
    let format = |body: &[u8]| Some((u16_at(body, 0)?, shows_percent(&wide_text(body.get(2..)?)?.0)));
    let mut formats = HashMap::from(BUILT_IN_PERCENTS.map(|id| (id, true)));
    formats.extend(records(styles).filter(|(kind, _)| *kind == FORMAT).filter_map(|(_, body)| format(body)));
    let of_cells = records(styles).skip_while(|(kind, _)| *kind != BEGIN_CELL_STYLES);
    let of_cells = of_cells.take_while(|(kind, _)| *kind != END_CELL_STYLES).filter(|(kind, _)| *kind == STYLE);
    of_cells.map(|(_, body)| u16_at(body, 2).and_then(|id| formats.get(&id)) == Some(&true)).collect()
}

/// Its number, if it is hidden and in no group.
fn hidden_row(row: &[u8]) -> Option<u32> {
    let flags = row.get(11)?;
    let has_no_height = flags & 0x10 != 0;
    let level = flags & 0x07;
    (has_no_height && level == 0).then_some(u32_at(row, 0)?)
}

/// Takes out the rows that a filter with a condition covers. A saved view has filters that are not in force.
fn forget_filtered(part: &[u8], hidden: &mut BTreeSet<u32>) {
    let (mut covered, mut is_in_views) = (None, false);
    for (kind, body) in records(part) {
        match kind {
            BEGIN_VIEWS | END_VIEWS => is_in_views = kind == BEGIN_VIEWS,
            FILTER => covered = u32_at(body, 0).zip(u32_at(body, 4)).filter(|_| !is_in_views),
            FILTER_CONDITION if let Some((first, last)) = covered.take() => {
                hidden.retain(|row| !(first..=last).contains(row));
            }
            _ => {}
        }
    }
}
