//! CSV and its kin. The `csv` crate cuts the text; this finds the separator, and numbers rows as a spreadsheet does.

use std::borrow::Cow;
use std::io::{Read, Take};

use csv::{Reader, ReaderBuilder, StringRecord};
use lockgate_core::encoding::Encoding;
use lockgate_core::{Text, text};

use super::damaged;
use crate::limits::{self, BYTES_IN_CELL, BYTES_IN_ROW};
use crate::sheet::{Event, Row, Sheet, Sink};

/// How much of a file, and how many of its rows, show its separator.
const SAMPLE_BYTES: usize = 64 << 10;
const SAMPLE_ROWS: usize = 80;
const LINE_ENDS: [char; 2] = ['\n', '\r'];
/// What may stand between the keys that are packed into one cell.
const JOINERS: [char; 2] = [',', ';'];

pub fn read(text: &str, encoding: &'static Encoding, sink: Sink) -> Result<(), Text> {
    let start = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let declared = declared_separator(start);
    let separator = declared.or_else(|| separator_after_keys(start)).unwrap_or_else(|| likeliest_separator(start));
    let (joiner, packed) = packed_columns(start, separator);
    let format = format!("{}, {}", if separator == b'\t' { "TSV" } else { "CSV" }, encoding.name().to_uppercase());
    // Rather too many, since the first lines may be longer than the rest.
    let lines = start.lines().count() * (text.len() / start.len().max(1) + 1) * 9 / 8;
    let extent = (text.len(), lines);
    sink(Event::Sheet(Sheet { format, separator: Some(separator), extent, packed, ..Sheet::default() }))?;

    let text = without_spaces_before_quotes(text, separator);
    let mut records = Records::new(&text, separator);
    let mut row = Row::default();
    while records.advance()? {
        if declared.is_some() && records.number == 1 {
            continue;
        }
        row.start(records.number);
        let cells = &records.cells;
        if packed > 0 {
            cells.get(0).unwrap_or_default().splitn(packed + 1, joiner).for_each(|cell| row.push(cell));
        }
        let places = (usize::from(packed > 0)..cells.len()).map(|at| cells.range(at).unwrap_or_default());
        row.push_all(cells.as_slice(), places);
        row.send(sink)?;
    }
    Ok(())
}

/// Excel's own way to name the separator.
fn declared_separator(start: &str) -> Option<u8> {
    start.trim_start_matches('"').strip_prefix("sep=")?.bytes().next().filter(u8::is_ascii)
}

/// The one that cuts most of the first rows to one width. The comma loses a tie, as it also stands inside numbers.
fn likeliest_separator(start: &str) -> u8 {
    let mut best = (b',', 1);
    for separator in [b',', b'|', b';', b'\t'] {
        let rows = rows_of_one_width(start, separator);
        if rows >= best.1 {
            best = (separator, rows);
        }
    }
    best.0
}

fn rows_of_one_width(start: &str, separator: u8) -> usize {
    let start = without_spaces_before_quotes(start, separator);
    let mut records = Records::new(&start, separator);
    let mut widths = Vec::new();
    while records.advance().unwrap_or(false) && records.number as usize <= SAMPLE_ROWS {
        widths.push(records.cells.len());
    }
    widths.retain(|&width| width > 1);
    widths.iter().map(|width| widths.iter().filter(|other| *other == width).count()).max().unwrap_or(0)
}

/// Eurostat packs its dimensions into the first cell, as in `unit;geo\time,2020`. What joins them cuts every row to
/// one width too, so the separator is told by its place: it follows them.
fn separator_after_keys(start: &str) -> Option<u8> {
    let header = start.split(LINE_ENDS).next()?.trim_start_matches('"');
    let (keys, rest) = header.split_once('\\')?;
    let joiner = JOINERS.into_iter().find(|&joiner| keys.contains(joiner))?;
    let rest = rest.trim_start_matches(is_in_key).trim_start_matches(['"', ' ']);
    let separator = rest.bytes().next().filter(|byte| b",;\t|".contains(byte))?;
    (are_keys(keys, joiner) && !rest.contains(joiner)).then_some(separator)
}

/// What joins the dimensions in the first column, and how many more columns that one holds.
fn packed_columns(start: &str, separator: u8) -> (char, usize) {
    let mut records = Records::new(start, separator);
    let has_header = records.advance().unwrap_or(false);
    let corner = records.cells.get(0).filter(|corner| has_header && corner.contains('\\')).unwrap_or_default();
    let joiner = JOINERS.into_iter().find(|&joiner| corner.contains(joiner)).unwrap_or(',');
    let is_packed = separator == b'\t' || are_keys(&corner.trim().replace('\\', ""), joiner);
    (joiner, if is_packed { corner.matches(joiner).count() } else { 0 })
}

fn are_keys(text: &str, joiner: char) -> bool {
    text.split(joiner).all(|key| !key.is_empty() && key.chars().all(is_in_key))
}

fn is_in_key(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// People write `1, "a, b"`, and the `csv` crate takes a quotation mark after a space for part of the cell.
fn without_spaces_before_quotes(text: &str, separator: u8) -> Cow<'_, str> {
    if separator == b' ' || !text.contains(" \"") {
        return text.into();
    }
    let mut tight = String::with_capacity(text.len());
    for (index, piece) in text.split('"').enumerate() {
        if index > 0 {
            tight.push('"');
        }
        let bare = piece.trim_end_matches(' ');
        let is_outside_quotes = index % 2 == 0;
        let opens_cell = bare.is_empty() || bare.ends_with([separator.into(), '\n', '\r']);
        tight.push_str(if is_outside_quotes && opens_cell { bare } else { piece });
    }
    tight.into()
}

struct Records<'a> {
    text: &'a str,
    separator: char,
    reader: Reader<Take<&'a [u8]>>,
    /// Of the latest row.
    cells: StringRecord,
    /// Of the latest row. A blank line counts as a row, and a line break inside a cell does not.
    number: u32,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8) -> Records<'a> {
        let source = text.as_bytes().take(BYTES_IN_ROW);
        let reader = ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(source);
        Records { text, separator: separator.into(), reader, cells: StringRecord::new(), number: 0 }
    }

    /// Reads the next row, if there is one.
    fn advance(&mut self) -> Result<bool, Text> {
        let from = self.reader.position().byte() as usize;
        // The reader would otherwise hold a row of any length.
        self.reader.get_mut().set_limit(BYTES_IN_ROW);
        let found = self.reader.read_record(&mut self.cells);
        if self.reader.get_ref().limit() == 0 {
            return Err(row_too_long(self.number + 1));
        } else if !found.map_err(|error| damaged("CSV", error))? {
            return Ok(false);
        }
        let to = self.reader.position().byte() as usize;
        let written = self.text[from..to].trim_start_matches(LINE_ENDS);
        self.number += 1 + self.blank_lines(from, to - written.len());

        if self.cells.len() > limits::COLUMNS {
            Err(limits::too_many_columns())
        } else if written.contains('"') && self.has_unclosed_quote(written, to == self.text.len()) {
            Err(unclosed(self.number))
        } else if written.len() > BYTES_IN_CELL && self.cells.iter().any(|cell| cell.len() > BYTES_IN_CELL) {
            Err(cell_too_long(self.number))
        } else {
            Ok(true)
        }
    }

    /// How many lines end between these bytes, which the reader has passed over.
    fn blank_lines(&self, from: usize, to: usize) -> u32 {
        let ends_line = |at: &usize| self.text[*at..].starts_with('\r') || !self.text[..*at].ends_with('\r');
        (from..to).filter(ends_line).count() as u32
    }

    /// The reader lets a quoted cell run on to the end of the file, or to a quotation mark in some later row.
    fn has_unclosed_quote(&self, written: &str, ends_file: bool) -> bool {
        let opened = |cell: &str| format!("\"{}", cell.replace('"', "\"\""));
        let last = self.cells.iter().next_back().unwrap_or_default();
        if ends_file && written.matches('"').count() % 2 == 1 && written.ends_with(&opened(last)) {
            return true;
        }
        let holds_rows = |cell: &&str| cell.contains(LINE_ENDS) && cell.matches(self.separator).count() > 1;
        let is_closed = |cell: &str| {
            written.split_once(&opened(cell.trim_end())).is_some_and(|(_, rest)| rest.trim_start().starts_with('"'))
        };
        !self.cells.iter().filter(holds_rows).all(is_closed)
    }
}

fn unclosed(line: u32) -> Text {
    text!(
        "第 {line} 行有一个引号没有闭合，其后各行会因此丢失。请补上或删去它。",
        "a quotation mark on line {line} is never closed, so the lines below it would be lost. Close or remove it."
    )
}

fn cell_too_long(line: u32) -> Text {
    limits::past(text!(
        "第 {line} 行的一个单元格 {BYTES_IN_CELL} 字节",
        "{BYTES_IN_CELL} bytes in a cell, on line {line}"
    ))
}

fn row_too_long(line: u32) -> Text {
    let megabytes = BYTES_IN_ROW >> 20;
    text!(
        "第 {line} 行超过了 {megabytes} MB 的上限。请检查那里是否有没闭合的引号。",
        "line {line} is past the limit of {megabytes} MB. Look there for a quotation mark that is never closed."
    )
}
