//! Reading the rows under a header, as its layout says.

mod kind;
mod series;

pub use kind::Kind;
use series::with_unit;

use foldhash::HashMap;
use lockgate_core::period::{Part, Period};
use lockgate_core::{Text, text};

use crate::gather::{Gather, Put};
use crate::labels::Label;
use crate::lexicon::Lexicon;
use crate::names::{clean, is_numeric};
use crate::numbers::{self, Cell};
use crate::origin::Origin;
use crate::recognise::{Layout, Measure};
use crate::scan::leave_out;
use crate::sheet::{Row, Sheet};
use crate::stub::{Stop, Stub, no_period};
use crate::when::{Shift, When};
use crate::words::Role;
use crate::{Problem, Reason};

pub struct Body<'a> {
    layout: Layout,
    lexicon: &'a Lexicon<'a>,
    stub: Stub<'a>,
    /// In a text file, how many columns have a header and how many cells a row should have.
    bounds: Option<(usize, usize)>,
    /// By measure, the entity that its header names.
    entities: Vec<Option<u32>>,
    /// By a row's metric and unit, the series of each measure. One that a flag leaves out has none.
    series: HashMap<String, Vec<Option<usize>>>,
    /// By a series and the unit written in a cell, the series that the value belongs to.
    by_unit: HashMap<(usize, String), Option<usize>>,
    /// The latest metric that was no part of another.
    whole: String,
    /// Its sheet has a listing of its entities.
    is_listed: bool,
    is_in_notes: bool,
    has_short_rows: bool,
}

impl<'a> Body<'a> {
    pub fn new(
        layout: Layout,
        header_row: u32,
        bounds: Option<(usize, usize)>,
        sheet: &Sheet,
        lexicon: &'a Lexicon<'a>,
        gather: &mut Gather,
    ) -> Body<'a> {
        layout.left_out.iter().for_each(|(column, text, reason)| gather.leave_out(header_row, *column, text, *reason));
        gather.named.extend(&layout.named);
        gather.headers.clone_from(&layout.headers);
        let of_column = |measure: &Measure| Some(gather.entity(measure.entity.clone()?.admitted(lexicon).ok()?));
        let entities: Vec<Option<u32>> = layout.measures.iter().map(of_column).collect();
        let is_listed = sheet.name.is_some();
        if let Some(listing) = gather.listings.last_mut().filter(|_| is_listed) {
            listing.entities.extend(entities.iter().flatten());
            listing.header =
                layout.keys.get(&Role::Name).map(|&column| layout.headers[column].clone()).unwrap_or_default();
        }
        let stub = Stub::new(&layout, lexicon);
        let (series, by_unit, whole) = Default::default();
        let bounds = bounds.filter(|_| sheet.separator.is_some());
        Body {
            layout,
            lexicon,
            stub,
            bounds,
            entities,
            series,
            by_unit,
            whole,
            is_listed,
            is_in_notes: false,
            has_short_rows: false,
        }
    }

    fn value_cells<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = usize> + Clone + 'r {
        self.layout.measures.iter().map(|measure| measure.column).filter(|&column| !row.is_blank(column))
    }

    pub fn read(&mut self, row: &Row, gather: &mut Gather) -> Result<(), Text> {
        if self.stub.is_blank(row) && self.value_cells(row).next().is_none() {
            return Ok(());
        }
        self.stub.remember(row);
        let origin = gather.places.row(row.number)?;
        let checked = self.check_length(row, gather);
        let entity = self.entity(row, gather);
        let is_total = matches!(entity, Ok(Some(entity)) if gather.entities[entity as usize].is_total);
        match checked.and(entity).and_then(|entity| self.about(entity, row, gather)) {
            // Whatever is wrong with a total's row, the rows that it sums up can be used.
            Err(_) if is_total => self.set_aside(row, Reason::Total, gather),
            Err(Stop::Refused(problem)) => gather.refuse(*problem),
            Err(Stop::Aside(reason)) => self.set_aside(row, reason, gather),
            Ok(about) => {
                if is_total {
                    self.set_aside(row, Reason::Total, gather);
                }
                if let Some(listing) = gather.listings.last_mut().filter(|_| self.is_listed) {
                    listing.entities.extend(about.entity);
                }
                self.values(row, About { is_total, ..about }, origin, gather)?;
            }
        }
        Ok(())
    }

    fn set_aside(&self, row: &Row, reason: Reason, gather: &mut Gather) {
        let first = self.layout.keys.values().copied().filter(|&column| !row.is_blank(column)).min().unwrap_or(0);
        let text = row.filled().filter(|&column| column >= first).take(3).map(|column| row.text(column));
        gather.leave_out(row.number, first, &text.collect::<Vec<_>>().join(" "), reason);
    }

    /// A separator inside a value moves every later value of its row to the right.
    fn check_length(&mut self, row: &Row, gather: &mut Gather) -> Result<(), Stop> {
        let Some((width, length)) = self.bounds else { return Ok(()) };
        let is_split = |column: usize| {
            let before = row.written(column - 1).trim_start_matches('-');
            let after = row.written(column);
            before.len() <= 3
                && is_numeric(before)
                && after.split('.').next().is_some_and(|group| group.len() == 3 && is_numeric(group))
        };
        let line = row.number;
        let cells = row.len();
        // Some programs leave out the blanks at the end of a row. A value that fits only the next column has moved.
        let fits = |measure: &Measure, size: f64| measure.usual.0 / 2.0 <= size && size <= measure.usual.1 * 2.0;
        let has_moved = |pair: &[Measure]| {
            row.written(pair[0].column)
                .parse()
                .is_ok_and(|value: f64| !fits(&pair[0], value.abs()) && fits(&pair[1], value.abs()))
        };
        if cells < width && self.layout.measures.windows(2).any(has_moved) {
            let cause = text!(
                "第 {line} 行只有 {cells} 个单元格，表头有 {width} 个，数值似乎错了位。请给缺少的值留出空单元格。",
                "line {line} has only {cells} cells under {width} headers, and its values seem to have moved. Leave an empty cell for the one that it lacks."
            );
            return Err(Stop::Refused(Problem::new("ragged_row", gather.places.cell(line, cells), cause).into()));
        } else if cells < width && !std::mem::replace(&mut self.has_short_rows, true) {
            let cell = gather.places.cell(line, cells);
            gather.notes.push(text!("{cell}：这一行（可能还有其后的行）比表头短，缺少的单元格按空白处理。", "{cell}: this row, and maybe later ones, end before the header does. The cells that they lack count as blank."));
        }
        if cells <= width || row.filled().next_back() < Some(width) && (cells <= length || !(1..width).any(is_split)) {
            return Ok(());
        }
        let cause = text!(
            "第 {line} 行有 {cells} 个单元格，表头只有 {width} 个。请给含有分隔符的值加上引号，例如 \"1,234\"。",
            "line {line} has {cells} cells under {width} headers. Put quotes around any value that holds the separator, such as \"1,234\"."
        );
        Err(Stop::Refused(Problem::new("ragged_row", gather.places.cell(line, width), cause).into()))
    }

    /// That of the row, or else of the whole table. Nothing, if the entities run across.
    fn entity(&mut self, row: &Row, gather: &mut Gather) -> Result<Option<u32>, Stop> {
        match (self.stub.entity(row, gather)?, &self.layout.entity) {
            (None, Some(whole)) => Ok(Some(gather.entity(whole.clone().admitted(self.lexicon).map_err(Stop::Aside)?))),
            (own, _) => Ok(own),
        }
    }

    fn about(&mut self, entity: Option<u32>, row: &Row, gather: &mut Gather) -> Result<About, Stop> {
        let (when, part) = self.stub.time(row, gather)?;
        let blank = |column: usize| {
            let cause = text!(
                "看不出这一行是关于什么的。请填写，或删去这一行。",
                "nothing says what this row is about. Fill it in, or delete the row."
            );
            Stop::Refused(Problem::new("blank_key", gather.places.cell(row.number, column), cause).into())
        };
        let indicator = self.stub.column(Role::Indicator).or(self.stub.column(Role::IndicatorCode));
        let is_unnamed =
            |_: &usize| [Role::Indicator, Role::IndicatorCode].iter().all(|role| self.stub.text(row, *role).is_empty());
        match indicator.filter(is_unnamed) {
            Some(column) => Err(blank(column)),
            None if entity.is_none() && self.entities.iter().all(Option::is_none) => Err(blank(0)),
            None => Ok(About { entity, when, part, is_total: false }),
        }
    }

    fn values(&mut self, row: &Row, about: About, origin: Origin, gather: &mut Gather) -> Result<(), Text> {
        let key = self.series_key(row, gather)?;
        let hints = &self.lexicon.data.hints;
        let mut latest = None;
        let mut was_rows_own = false;
        let mut puts = [0; 2];
        for ((measure, entity), series) in self.layout.measures.iter().zip(&self.entities).zip(&self.series[&key]) {
            let shift = series.map(|series| gather.series[series].label.shift).unwrap_or_default();
            let is_rows_own = entity.is_none() && !measure.is_dated() && shift == Shift::default();
            let (Some(entity), Some(mut series), column) = (entity.or(about.entity), *series, measure.column) else {
                continue;
            };
            let origin = origin + column as u32;
            let record = match latest {
                // In a tidy table, the row alone says whose value this is and when.
                Some((_, record)) if is_rows_own && was_rows_own => record,
                _ => {
                    let part = measure.part.or(about.part);
                    // A column for September, under a title for January to September, takes only the year from it.
                    let of_table = self.layout.when.map(|when| match when {
                        When::Period(period) if part.is_some() => When::Period(Period::year(period.in_year())),
                        when => when,
                    });
                    let when = measure.when.or(about.when).or(of_table).and_then(|when| when.narrowed(part));
                    let when = if shift == Shift::default() { when } else { when.map(|when| when.shifted(shift)) };
                    if when.is_none() && part.is_some() {
                        gather.refuse(no_period("", gather.places.name(origin)).settled_by("--table-period YEAR"));
                        return Ok(());
                    }
                    was_rows_own = is_rows_own;
                    match latest.filter(|(known, _)| *known == (entity, when)) {
                        Some((_, record)) => record,
                        None => latest.insert(((entity, when), gather.record(entity, when, origin))).1,
                    }
                }
            };
            let usual = row.usual_number(column).filter(|_| !measure.is_words && hints.missing.is_empty());
            if let Some((value, has_point)) = usual {
                gather.marks.saw(column, has_point);
                puts[gather.put(series, record, value, origin)? as usize] += 1;
                continue;
            } else if row.is_blank(column)
                || !hints.missing.is_empty() && hints.missing.iter().any(|word| *word == row.text(column))
            {
                continue;
            }
            let value = match (row.stored_number(column), row.written(column)) {
                _ if measure.is_words => None,
                (Some(value), _) => Some(value),
                (None, text)
                    if !gather.series[series].words.is_empty() && gather.series[series].words.contains(text) =>
                {
                    None
                }
                (None, text) => match numbers::read(text) {
                    Cell::Blank => continue,
                    Cell::Text => None,
                    Cell::Number(number) => {
                        let own = number.unit.as_ref().map_or(Ok(Some(series)), |unit| {
                            with_unit(series, unit, &mut self.by_unit, self.lexicon, gather)
                        })?;
                        let value = own.and_then(|_| gather.marks.value(&number, column));
                        series = own.filter(|_| value.is_some()).unwrap_or(series);
                        gather.series[series].flagged += usize::from(number.is_flagged && value.is_some());
                        value
                    }
                },
            };
            let put = match value {
                Some(value) => gather.put(series, record, value, origin)?,
                None if gather.entities[entity as usize].is_total => continue,
                None => gather.put_text(series, record, &row.text(column), origin)?,
            };
            puts[put as usize] += usize::from(value.is_some());
        }
        if about.is_total {
            return Ok(());
        }
        if let (Some(column), Some((_, record))) = (self.stub.column(Role::Parent), latest) {
            let parent = clean(&self.stub.text(row, Role::Parent));
            if !parent.is_empty() {
                let series =
                    gather.series(Label { name: self.layout.parent_header.clone(), ..Label::default() }, true)?;
                gather.put_text(series, record, &parent, origin + column as u32)?;
            }
        }
        if puts[Put::New as usize] == 0 && puts[Put::Again as usize] > 0 {
            leave_out(row, Reason::Repeat, gather);
        }
        Ok(())
    }
}

/// What a row's key cells say.
struct About {
    entity: Option<u32>,
    when: Option<When>,
    part: Option<Part>,
    is_total: bool,
}
