//! A column of a frame. Its values and their cells are looked up only when they are wanted.

use std::rc::Rc;

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Language, Text};

use super::{Datum, Held, Kind, Picks};
use crate::origin::{Origin, Places};
use crate::{Column, Panel, Unit};

/// How many of a value's cells are named.
const MOST_CELLS: usize = 24;
/// Stands for the rest.
const MORE: &str = "…";

#[derive(Clone)]
pub struct Series<'a> {
    pub name: String,
    pub label: Text,
    pub kind: Kind,
    pub(crate) measure: Measure,
    /// Why its values cannot be used.
    pub(crate) problem: Option<Text>,
    /// It was written out, so it takes the unit and the kind of whatever it meets.
    pub(crate) is_constant: bool,
    /// It is a constant that comes from outside the formula.
    pub(crate) is_given: bool,
    pub(crate) hundred: Hundred,
    /// The panel whose codes it is, row for row. One entity's rows can then be looked up.
    pub(crate) codes_of: Option<&'a Panel>,
    value: Rc<dyn Fn(usize) -> Datum + 'a>,
    trace: Tracer<'a>,
}

type Tracer<'a> = Rc<dyn Fn(usize, &mut Trail<'a>) + 'a>;

#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// A count, a ratio or another number that has no unit.
    Plain,
    /// Its file does not say.
    Unstated,
    In(Unit),
}

/// What a product has to do with a 100 that stands elsewhere in its formula.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Hundred {
    #[default]
    Nothing,
    /// It has taken a percentage as a fraction, so that dividing by 100, or else multiplying, would do so twice.
    Applied { divides: bool },
    /// It is `100 * x`, whose ratio to its like is a percentage.
    Leading { was_plain: bool },
}

pub enum Cell<'a> {
    At(&'a Places, Origin),
    Named(String),
}

/// The cells that went into one value.
#[derive(Default)]
pub struct Trail<'a>(pub Vec<Cell<'a>>);

impl<'a> Trail<'a> {
    pub fn is_full(&self) -> bool {
        self.0.len() > MOST_CELLS
    }

    pub fn add(&mut self, cell: Cell<'a>) {
        let is_same = |known: &Cell| match (known, &cell) {
            (Cell::At(own, a), Cell::At(other, b)) => a == b && std::ptr::eq(*own, *other),
            (Cell::Named(a), Cell::Named(b)) => a == b,
            _ => false,
        };
        if !self.is_full() && !self.0.iter().any(is_same) {
            self.0.push(cell);
        }
    }
}

impl<'a> Series<'a> {
    pub(crate) fn new(kind: Kind, measure: Measure, value: impl Fn(usize) -> Datum + 'a) -> Series<'a> {
        let (name, label, problem, is_constant, hundred) = Default::default();
        Series {
            name,
            label,
            kind,
            measure,
            problem,
            is_constant,
            is_given: false,
            hundred,
            codes_of: None,
            value: Rc::new(value),
            trace: Rc::new(|_, _| {}),
        }
    }

    pub(crate) fn of_column(column: &'a Column, panel: &'a Panel, vocabulary: &Vocabulary) -> Series<'a> {
        let unstated = if column.is_plain { Measure::Plain } else { Measure::Unstated };
        let measure = column.unit.clone().map_or(unstated, Measure::In);
        let label = Text::new(column.label(vocabulary, Language::Zh), column.label(vocabulary, Language::En));
        let mut series =
            Series::new(Kind::Number, measure, |row| Datum::of(column.values[row])).named(&column.id, label);
        series.problem = column.problem.clone();
        series.traced(|row, trail| {
            panel.origins(column, row).into_iter().for_each(|origin| trail.add(Cell::At(&panel.places, origin)))
        })
    }

    pub(crate) fn holding(kind: Kind, measure: Measure, values: impl IntoIterator<Item = Datum>) -> Series<'a> {
        let values: Held = values.into_iter().collect();
        Series::new(kind, measure, move |row| values.get(row))
    }

    pub(crate) fn constant(datum: Datum) -> Series<'a> {
        Series { is_constant: true, ..Series::new(datum.kind(), Measure::Plain, move |_| datum.clone()) }
    }

    /// One of which nothing is known before the run.
    pub(crate) fn unknown() -> Series<'a> {
        Series::new(Kind::Any, Measure::Plain, |_| Datum::Blank)
    }

    pub(crate) fn named(self, name: &str, label: Text) -> Series<'a> {
        Series { name: name.to_owned(), label, is_constant: false, ..self }
    }

    pub(crate) fn traced(self, trace: impl Fn(usize, &mut Trail<'a>) + 'a) -> Series<'a> {
        Series { trace: Rc::new(trace), ..self }
    }

    /// Each of its values comes from those in the same row of `operands`.
    pub(crate) fn made_of(self, operands: &[Series<'a>]) -> Series<'a> {
        let tracers: Vec<_> = operands.iter().map(Series::tracer).collect();
        self.traced(move |row, trail| tracers.iter().for_each(|trace| trace(row, trail)))
    }

    /// Finds its cells without keeping its values in memory.
    pub(crate) fn tracer(&self) -> impl Fn(usize, &mut Trail<'a>) + use<'a> {
        let trace = self.trace.clone();
        move |row, trail| {
            if !trail.is_full() {
                trace(row, trail);
            }
        }
    }

    fn with_values(&self, value: impl Fn(usize) -> Datum + 'a) -> Series<'a> {
        Series { value: Rc::new(value), codes_of: None, ..self.clone() }
    }

    /// The same cells, with each value changed.
    pub(crate) fn mapped(&self, change: impl Fn(Datum) -> Datum + 'a) -> Series<'a> {
        let value = self.value.clone();
        self.with_values(move |row| change(value(row)))
    }

    pub(crate) fn take(&self, rows: Picks) -> Series<'a> {
        let (value, trace, same) = (self.value.clone(), self.trace.clone(), rows.clone());
        self.with_values(move |row| rows.get(row).map_or(Datum::Blank, |old| value(old)))
            .traced(move |row, trail| same.get(row).into_iter().for_each(|old| trace(old, trail)))
    }

    /// Its own first `length` rows, and then those of `other`.
    pub(crate) fn followed_by(&self, length: usize, other: &Series<'a>) -> Series<'a> {
        let both = Rc::new([self.clone(), other.clone()]);
        let same = both.clone();
        let place = move |row: usize| row.checked_sub(length).map_or((0, row), |row| (1, row));
        self.with_values(move |row| both[place(row).0].get(place(row).1))
            .traced(move |row, trail| same[place(row).0].trace(place(row).1, trail))
    }

    pub fn get(&self, row: usize) -> Datum {
        (self.value)(row)
    }

    pub fn is_usable(&self) -> bool {
        self.problem.is_none()
    }

    pub fn unit(&self) -> Option<&Unit> {
        if let Measure::In(unit) = &self.measure { Some(unit) } else { None }
    }

    /// Whether it is a count or a ratio, as opposed to a measurement whose unit nobody gave.
    pub fn is_plain(&self) -> bool {
        self.measure == Measure::Plain
    }

    pub(crate) fn trace(&self, row: usize, trail: &mut Trail<'a>) {
        if !trail.is_full() {
            (self.trace)(row, trail);
        }
    }

    /// The cells that a value was read or computed from. If there are many, the last is `…`.
    pub fn cells(&self, row: usize) -> Vec<String> {
        let mut trail = Trail::default();
        self.trace(row, &mut trail);
        let name = |(at, cell): (usize, Cell)| match cell {
            _ if at == MOST_CELLS => MORE.to_owned(),
            Cell::At(places, origin) => places.name(origin),
            Cell::Named(name) => name,
        };
        trail.0.into_iter().enumerate().map(name).collect()
    }
}
