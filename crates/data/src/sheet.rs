//! What every format comes to: sheets, and their rows of cells one at a time.

use std::borrow::Cow;
use std::ops::Range;

use lockgate_core::Text;

use crate::{limits, numbers};

pub enum Event<'a> {
    /// The rows that follow belong to it.
    Sheet(Sheet),
    Row(&'a Row),
    /// A sheet that was not read.
    Passed(Sheet, crate::Reason),
}

pub type Sink<'a> = &'a mut dyn FnMut(Event) -> Result<(), Text>;

#[derive(Clone, Debug, Default)]
pub struct Sheet {
    /// Only a workbook's sheets have one.
    pub name: Option<String>,
    /// The format and encoding, for people.
    pub format: String,
    /// Of a text file.
    pub separator: Option<u8>,
    /// Of a text file: its size in bytes, and about how many lines it has.
    pub extent: (usize, usize),
    /// How many more cells the first column has been split into.
    pub packed: usize,
    /// In a file of records, each field's name and label. The names are also its first row, numbered 0.
    pub fields: Vec<(String, String)>,
}

/// A row that is not blank.
#[derive(Clone, Debug, Default)]
pub struct Row {
    /// As a spreadsheet numbers it.
    pub number: u32,
    /// Somebody hid it. A row that a filter leaves out, or that is folded into a group, does not count as hidden.
    pub is_hidden: bool,
    text: String,
    cells: Vec<Span>,
    /// By column, if another thread has read the numbers.
    usual: Vec<Usual>,
}

/// Whether a cell is written as [`numbers::usual`] expects. If so, its `number` is what that gives.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Usual {
    No,
    Whole,
    WithPoint,
}

/// Where a cell's text lies in its row's, and the number that the file stores for it, or NaN.
#[derive(Clone, Copy, Debug)]
struct Span {
    start: u32,
    end: u32,
    number: f64,
}

impl Row {
    pub fn start(&mut self, number: u32) {
        self.number = number;
        self.is_hidden = false;
        self.text.clear();
        self.cells.clear();
        self.usual.clear();
    }

    pub fn push(&mut self, text: &str) {
        self.push_labelled(f64::NAN, text);
    }

    /// Cells that lie at these places of one text.
    pub fn push_all(&mut self, text: &str, cells: impl Iterator<Item = Range<usize>>) {
        let start = self.text.len();
        self.text.push_str(text);
        self.cells.extend(cells.map(|cell| trimmed(&text[cell.clone()], start + cell.start, f64::NAN)));
    }

    pub fn push_number(&mut self, number: f64) {
        match number.is_infinite() {
            true => self.push("inf"),
            false => self.cells.push(Span { start: 0, end: 0, number }),
        }
    }

    /// The 42.35 that was meant, and not the 42.349998 that four bytes make of it.
    pub fn push_single(&mut self, number: f32) {
        self.push_number(if number.fract() == 0.0 {
            number.into()
        } else {
            number.to_string().parse().unwrap_or(f64::NAN)
        });
    }

    /// A number that stands for a word. As a key it is the word, and as a value the number.
    pub fn push_labelled(&mut self, number: f64, text: &str) {
        let start = self.text.len();
        self.text.push_str(text);
        self.cells.push(trimmed(text, start, number));
    }

    /// Hands the row on, unless it is blank.
    pub fn send(&self, sink: Sink) -> Result<(), Text> {
        if self.len() > limits::COLUMNS {
            return Err(limits::too_many_columns());
        }
        if self.filled().next().is_some() { sink(Event::Row(self)) } else { Ok(()) }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// A cell's own text, without the spaces around it. A stored number has none.
    pub fn written(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &self.text[cell.start as usize..cell.end as usize])
    }

    pub fn stored_number(&self, column: usize) -> Option<f64> {
        let is_stored =
            |number: &f64| !number.is_nan() && self.usual.get(column).is_none_or(|usual| *usual == Usual::No);
        self.cells.get(column).map(|cell| cell.number).filter(is_stored)
    }

    /// The value of a cell that is written as [`numbers::usual`] expects, and whether it has a point.
    #[inline]
    pub fn usual_number(&self, column: usize) -> Option<(f64, bool)> {
        let cell = self.cells.get(column)?;
        match self.usual.get(column) {
            Some(Usual::No) => None,
            Some(usual) => Some((cell.number, *usual == Usual::WithPoint)),
            None => self.read_usual(cell),
        }
    }

    #[inline]
    fn read_usual(&self, cell: &Span) -> Option<(f64, bool)> {
        cell.number.is_nan().then(|| numbers::usual(&self.text[cell.start as usize..cell.end as usize]))?
    }

    /// A copy for another thread, which is spared reading its numbers.
    pub fn with_usual_numbers(&self) -> Row {
        let mut cells = self.cells.clone();
        let read = |cell: &mut Span| {
            let Some((number, has_point)) = self.read_usual(cell) else { return Usual::No };
            cell.number = number;
            if has_point { Usual::WithPoint } else { Usual::Whole }
        };
        Row { usual: cells.iter_mut().map(read).collect(), cells, text: self.text.clone(), ..*self }
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        size_of::<Row>() + self.text.len() + size_of_val(&self.cells[..])
    }

    /// A cell as people see it. One past the end of the row is blank.
    pub fn text(&self, column: usize) -> Cow<'_, str> {
        match (self.written(column), self.stored_number(column)) {
            ("", Some(number)) => number.to_string().into(),
            (written, _) => written.into(),
        }
    }

    pub fn is_blank(&self, column: usize) -> bool {
        self.cells.get(column).is_none_or(|cell| cell.start == cell.end && cell.number.is_nan())
    }

    /// The columns that hold something.
    pub fn filled(&self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.len()).filter(|&column| !self.is_blank(column))
    }

    pub fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.filled().map(|column| self.text(column))
    }
}

/// The span of `text`, which lies at `start`, without the space around it.
#[inline]
fn trimmed(text: &str, start: usize, number: f64) -> Span {
    let is_plain = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
    let is_space = |c: char| c.is_whitespace() || ['\u{FEFF}', '\u{200B}', '\u{1A}'].contains(&c);
    let (skipped, length) = match is_plain(text.as_bytes().first()) && is_plain(text.as_bytes().last()) {
        true => (0, text.len()),
        false => (text.len() - text.trim_start_matches(is_space).len(), text.trim_matches(is_space).len()),
    };
    Span { start: (start + skipped) as u32, end: (start + skipped + length) as u32, number }
}

/// A formula that was saved with no value arrives as its text. `="007"` is only a way to keep a code from becoming a number.
pub fn is_unsaved_formula(text: &str) -> bool {
    let is_quoted = |rest: &str| rest.starts_with('"') && rest.ends_with('"') && rest.matches('"').count() == 2;
    let is_constant = |rest: &str| is_quoted(rest) || rest.parse::<f64>().is_ok();
    text.strip_prefix('=').is_some_and(|rest| !rest.chars().all(|c| c == '=') && !is_constant(rest))
}

/// A double keeps 15 digits. A whole number from this size on must keep its own, since it may be an identifier.
pub const LONG_NUMBER: f64 = 1e15;

/// The day so many after the start of `year`, as text.
pub fn day_after(year: i16, days: i64) -> String {
    let start = jiff::civil::Date::new(year, 1, 1).ok().zip(jiff::Span::new().try_days(days).ok());
    start
        .and_then(|(start, days)| start.checked_add(days).ok())
        .map_or_else(|| format!("day {days}"), |day| day.to_string())
}

/// Begins a file of records, whose header is its fields' names.
pub fn begin_records(format: &str, fields: Vec<(String, String)>, sink: Sink) -> Result<(), Text> {
    let mut header = Row::default();
    fields.iter().for_each(|(name, _)| header.push(name));
    sink(Event::Sheet(Sheet { format: format.into(), fields, ..Sheet::default() }))?;
    header.send(sink)
}
