//! Values as the tables give them, before entities, periods and units are reconciled.

use std::collections::{BTreeMap, HashMap};

use indexmap::{IndexMap, IndexSet};
use lockgate_core::Text;
use lockgate_core::data::Prefer;

use crate::labels::Label;
use crate::levels::Listing;
use crate::marks::Marks;
use crate::names::Written;
use crate::origin::{Origin, Origins, Places};
use crate::problem::quote;
use crate::when::{Shift, When};
use crate::words::{Role, key};
use crate::{Problem, Reason, SetAside, Source, limits};

/// Of one kind. More would tell nobody anything.
pub const MOST_PROBLEMS: usize = 1000;

/// Each entity and time that a table has a place for, with the first cell that was about it.
pub type Anchors = IndexMap<(u32, Option<When>), Origin, foldhash::fast::RandomState>;

#[derive(Default)]
pub struct Gather {
    pub places: Places,
    pub marks: Marks,
    prefer: Option<Prefer>,
    pub entities: IndexSet<Written>,
    pub records: Anchors,
    pub series: Vec<Series>,
    by_name: HashMap<(String, Option<String>, Shift, bool), usize>,
    cells: u64,
    /// How many values a new series has room for, and how many all new ones together may have.
    room: (usize, usize),
    pub sources: Vec<Source>,
    /// One for each sheet of a workbook that has a table.
    pub listings: Vec<Listing>,
    pub set_aside: Vec<SetAside>,
    pub problems: Vec<Problem>,
    pub notes: Vec<Text>,
    /// The roles whose flags have named a column.
    pub named: Vec<Role>,
    /// Of the last table, for a flag that has named none.
    pub headers: Vec<String>,
}

/// The values under one name and unit, by record.
#[derive(Default)]
pub struct Series {
    pub label: Label,
    /// The table that it was first seen in.
    pub table: usize,
    pub is_words: bool,
    /// NaN where there is none.
    pub values: Vec<f64>,
    /// For a cell that is no number, 1 more than its place in `words`.
    pub texts: Vec<u32>,
    pub words: IndexSet<String>,
    pub origins: Origins,
    /// Second values for a record that differ from its first.
    pub clashes: Vec<(usize, f64, Origin)>,
    /// Texts of a record that a different one has replaced, each by its place in `words`.
    pub replaced: Vec<(usize, u32, Origin)>,
    /// By record, a number that a text has taken the place of.
    pub displaced: BTreeMap<usize, (f64, Origin)>,
    pub flagged: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Put {
    New,
    Again,
}

impl Gather {
    pub fn new(marks: Marks, prefer: Option<Prefer>) -> Gather {
        Gather { marks, prefer, ..Gather::default() }
    }

    /// Series that grow by doubling are copied as often, and leave as much memory behind.
    pub fn expect(&mut self, (bytes, lines): (usize, usize)) {
        // A value and its separator take two bytes at least.
        self.room = (lines, bytes / 2);
        // A long table has far fewer records than lines.
        self.records.reserve(lines.min(100_000));
    }

    pub fn entity(&mut self, written: Written) -> u32 {
        self.entities.insert_full(written).0 as u32
    }

    pub fn record(&mut self, entity: u32, when: Option<When>, origin: Origin) -> usize {
        let entry = self.records.entry((entity, when));
        let index = entry.index();
        entry.or_insert(origin);
        index
    }

    pub fn series(&mut self, label: Label, is_words: bool) -> Result<usize, Text> {
        let name = if label.metric.is_some() { key(&label.name) } else { label.name.clone() };
        let (next, table) = (self.series.len(), self.places.table_count());
        let unit = label.unit.as_ref().map(|unit| unit.name.clone());
        let index = *self.by_name.entry((name, unit, label.shift, is_words)).or_insert(next);
        if index == next {
            let room = if is_words { 0 } else { self.room.0.min(self.room.1) };
            self.room.1 -= room;
            self.series.push(Series { label, table, is_words, values: Vec::with_capacity(room), ..Series::default() });
        }
        if index < limits::COLUMNS { Ok(index) } else { Err(limits::too_many_columns()) }
    }

    #[inline(always)]
    pub fn put(&mut self, series: usize, record: usize, value: f64, origin: Origin) -> Result<Put, Text> {
        let own = &mut self.series[series];
        // Nearly every value is the next of its series.
        if record == own.values.len() && own.texts.is_empty() && self.cells < limits::CELLS {
            self.cells += 1;
            own.values.push(value);
            own.origins.set(record, self.records[record], origin);
            return Ok(Put::New);
        }
        self.put_anywhere(series, record, value, origin)
    }

    fn put_anywhere(&mut self, series: usize, record: usize, value: f64, origin: Origin) -> Result<Put, Text> {
        let series = &mut self.series[series];
        grow(&mut series.values, record, f64::NAN, &mut self.cells)?;
        let held = series.values[record];
        if held == value {
            return Ok(Put::Again);
        } else if series.texts.get(record).is_some_and(|text| *text > 0) {
            if self.prefer != Some(Prefer::First) {
                series.displaced.insert(record, (value, origin));
            }
        } else if held.is_nan() || self.prefer == Some(Prefer::Last) {
            series.values[record] = value;
            series.origins.set(record, self.records[record], origin);
        } else if self.prefer.is_none() && series.clashes.len() < MOST_PROBLEMS {
            series.clashes.push((record, value, origin));
        }
        Ok(Put::New)
    }

    /// Text takes the place of any number, so that its column is not used as if it were sound.
    pub fn put_text(&mut self, series: usize, record: usize, text: &str, origin: Origin) -> Result<Put, Text> {
        let series = &mut self.series[series];
        grow(&mut series.texts, record, 0, &mut self.cells)?;
        let held = series.texts[record].checked_sub(1).map(|word| &series.words[word as usize]);
        if self.prefer == Some(Prefer::First) && held.is_some_and(|held| held != text) {
            return Ok(Put::New);
        }
        let word =
            series.words.get_index_of(text).unwrap_or_else(|| series.words.insert_full(text.to_owned()).0) as u32 + 1;
        let held = std::mem::replace(&mut series.texts[record], word);
        let anchor = self.records[record];
        if held == word {
            // It now comes after that number.
            if self.prefer != Some(Prefer::First) && series.displaced.contains_key(&record) {
                series.origins.set(record, anchor, origin);
            }
            return Ok(Put::Again);
        } else if held > 0 && self.prefer.is_none() && series.replaced.len() < MOST_PROBLEMS {
            series.replaced.push((record, held - 1, series.origins.get(record, anchor)));
        }
        if let Some(value) = series.values.get_mut(record).filter(|value| !value.is_nan()) {
            series.displaced.insert(record, (std::mem::replace(value, f64::NAN), series.origins.get(record, anchor)));
        }
        series.origins.set(record, anchor, origin);
        Ok(Put::New)
    }

    pub fn leave_out(&mut self, row: u32, column: usize, text: &str, reason: Reason) {
        self.set_aside.push(SetAside { cell: self.places.cell(row, column), text: quote(text), reason });
    }

    pub fn refuse(&mut self, problem: Problem) {
        self.problems.extend((self.problems.len() < MOST_PROBLEMS).then_some(problem));
    }
}

fn grow<T: Copy>(cells: &mut Vec<T>, record: usize, blank: T, count: &mut u64) -> Result<(), Text> {
    if record >= cells.len() {
        *count += (record + 1 - cells.len()) as u64;
        if *count > limits::CELLS {
            return Err(limits::too_many_cells());
        }
        cells.resize(record + 1, blank);
    }
    Ok(())
}
