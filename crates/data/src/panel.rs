//! The tidy table: one row for each entity and period, one column for each metric.

use std::ops::Range;
use std::sync::OnceLock;

use lockgate_core::period::{Frequency, Period};
use lockgate_core::phrases::fold;
use lockgate_core::spec::Vocabulary;
use lockgate_core::suggest::suggestion;
use lockgate_core::{Error, Language, Result, Text, text};

use crate::origin::{Origin, Origins, Places};
use crate::words::is_qualifier;
use crate::{Aspect, Problem, SetAside, Unit};

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Panel {
    /// The names of its files.
    pub file: String,
    /// In the order of their codes.
    pub entities: Vec<Entity>,
    /// In order, and all of one frequency. A cross-section has none.
    pub periods: Vec<Period>,
    /// By entity and then period, so that no result depends on the order of the file.
    pub rows: Vec<Row>,
    /// The columns that hold numbers.
    pub columns: Vec<Column>,
    pub text_columns: Vec<TextColumn>,
    /// The own rows of the places that its entities lie in, with the same columns. They are never ranked.
    pub parents: Option<Box<Panel>>,
    pub sources: Vec<Source>,
    pub set_aside: Vec<SetAside>,
    pub problems: Vec<Problem>,
    /// What was done that a reader might not expect, such as converting a unit.
    pub notes: Vec<Text>,
    /// The filters that its rows have passed, as `column = values`.
    pub filters: Vec<String>,
    /// A filter has kept some members of a parent, and left out others.
    pub is_a_part: bool,
    /// Each metric of the vocabulary whose formula needs a column that the data lacks, with that column.
    pub(crate) lacking: Vec<(String, String)>,
    /// By place among the vocabulary's metrics, those that are computed only if named: the column, or the absent operand.
    pub(crate) named_only: Vec<OnceLock<std::result::Result<Column, String>>>,
    pub(crate) places: Places,
    pub(crate) measured: crate::measure::Measured,
}

/// One table that was found in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The first cell of its header.
    pub place: String,
    pub format: String,
    /// Where it says its entities, periods and metrics.
    pub layout: Text,
    /// In a workbook, the metrics that its columns or its title name.
    pub columns: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// Its name, where the files have no code for it.
    pub code: String,
    pub name: Option<String>,
    pub english_name: Option<String>,
    /// The name of the place that it lies in.
    pub parent: Option<String>,
    /// That place's code among [`Panel::parents`], if it has a row of its own.
    pub parent_code: Option<String>,
    /// A word says that it sums up others.
    pub(crate) is_total: bool,
    pub(crate) has_code: bool,
    /// The others in its table have one.
    pub(crate) lacks_code: bool,
    /// Its first value.
    pub(crate) origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// An index into [`Panel::entities`].
    pub entity: usize,
    pub period: Option<Period>,
    pub(crate) anchor: Origin,
}

#[derive(Clone, Debug, Default)]
pub struct Column {
    /// The vocabulary's id for it, or else its header.
    pub id: String,
    /// Its header, without the unit.
    pub header: String,
    /// Only what the files themselves say.
    pub unit: Option<Unit>,
    /// NaN where there is no value.
    pub(crate) values: Vec<f64>,
    pub(crate) origins: Origins,
    /// The first of its problems. They matter only to a run that uses this column.
    pub(crate) problem: Option<Text>,
    /// It gives the growth, index, rank or target of a metric.
    pub aspect: Option<Aspect>,
    /// How it was computed, if no file holds it.
    pub formula: Option<String>,
    /// The metric whose values these are, if it stands in for one that the data lacks.
    pub stand_in: Option<String>,
    /// If that is its metric's second formula, the operand of the first that the data lacks.
    pub for_want_of: Option<String>,
    /// It is a ratio or another number that has no unit to state.
    pub(crate) is_plain: bool,
    /// For each row of such a column, the cells that went into it.
    pub(crate) operands: Vec<Vec<Origin>>,
}

#[derive(Clone, Debug)]
pub struct TextColumn {
    pub header: String,
    /// For each row, 1 more than its place in `words`; 0 is a blank.
    pub(crate) cells: Vec<u32>,
    pub(crate) words: Vec<String>,
    /// Two of its cells disagree. That matters only to a run that uses this column.
    pub(crate) problem: Option<Text>,
}

impl TextColumn {
    pub fn get(&self, row: usize) -> Option<&str> {
        Some(&self.words[self.cells[row].checked_sub(1)? as usize])
    }
}

/// Keeps each item whose place is marked.
pub(crate) fn keep<T>(items: &mut Vec<T>, is_kept: &[bool]) {
    let mut marks = is_kept.iter();
    items.retain(|_| marks.next() == Some(&true));
}

impl Entity {
    pub fn label(&self, language: Language) -> &str {
        let (wanted, other) = language.pick((&self.name, &self.english_name), (&self.english_name, &self.name));
        wanted.as_ref().or(other.as_ref()).unwrap_or(&self.code)
    }

    /// Its code and names.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        [Some(&self.code), self.name.as_ref(), self.english_name.as_ref()].into_iter().flatten().map(String::as_str)
    }
}

impl Column {
    /// One value for each row of the panel, NaN where there is none. Fails if any cell could not be read.
    pub fn values(&self) -> Result<&[f64]> {
        self.problem.as_ref().map_or(Ok(&self.values), |problem| Err(Error::usage(problem.clone())))
    }

    /// Whether a row has a value, even in a column that has problems.
    pub fn has_value(&self, row: usize) -> bool {
        !self.values[row].is_nan()
    }

    /// Whether it holds a growth or a difference over time.
    pub fn is_a_change(&self) -> bool {
        let is_computed_so = |formula: &String| ["year_on_year(", "change("].iter().any(|own| formula.starts_with(own));
        crate::names_a_growth(&self.header) || self.formula.as_ref().is_some_and(is_computed_so)
    }

    pub fn label<'a>(&'a self, vocabulary: &'a Vocabulary, language: Language) -> &'a str {
        let id = self.stand_in.as_ref().unwrap_or(&self.id);
        vocabulary.metrics.get(id).map_or(&self.header, |metric| metric.label.or(language, &self.header))
    }
}

impl Panel {
    /// Fails on the first problem that concerns the whole table. That of one column shows when its values are asked for.
    pub fn usable(&self) -> Result<()> {
        let first = self.problems.iter().find(|problem| problem.metric.is_none());
        first.map_or(Ok(()), |problem| Err(Error::usage(Text::each(|language| problem.message(language)))))
    }

    /// The column with this header, metric id, label or alias.
    pub fn column(&self, name: &str, vocabulary: &Vocabulary) -> Result<&Column> {
        let exact = || {
            self.columns
                .iter()
                .find(|column| column.header == name)
                .or_else(|| self.columns.iter().find(|column| column.id == name))
        };
        let by_alias = || {
            let wanted = fold(name);
            let mut matching = self.columns.iter().filter(|column| {
                let aliases = vocabulary.metrics.get(&column.id).into_iter().flat_map(|metric| metric.names());
                aliases.chain([column.header.as_str(), &column.id]).any(|alias| fold(alias) == wanted)
            });
            matching.next().filter(|_| matching.next().is_none())
        };
        let computed = || self.named_only(name, vocabulary)?.as_ref().ok();
        // A bare "growth" beside one metric has taken that metric's name.
        let by_ending = || {
            let ending = format!(" {name}");
            let mut matching = self.columns.iter().filter(|column| column.header.ends_with(&ending));
            matching.next().filter(|_| is_qualifier(name) && matching.next().is_none())
        };
        exact().or_else(by_alias).or_else(computed).or_else(by_ending).ok_or_else(|| {
            let file = &self.file;
            if self.text_columns.iter().any(|column| column.header == name) {
                return Error::usage(text!(
                    "{file} 的 `{name}` 列是文字，不是数字。请换一列，或把它重新编码。",
                    "the column `{name}` of {file} holds text, not numbers. Name another, or recode it."
                ));
            }
            if let Some(operand) = self.lacks_for(name, vocabulary) {
                return Error::usage(text!(
                    "`{name}` 由 `{operand}` 算出，而 {file} 中没有这一列。请补上该列。",
                    "`{name}` is computed from `{operand}`, which {file} lacks. Add that column."
                ));
            }
            let help = suggestion(name, self.columns.iter().map(|column| column.id.as_str()));
            Error::usage(text!("{file} 中没有指标 `{name}`。{}", "{file} has no metric `{name}`. {}", help))
        })
    }

    /// The absent column that keeps a metric's formula from being computed.
    pub fn lacks_for(&self, metric: &str, vocabulary: &Vocabulary) -> Option<&str> {
        let known = self.lacking.iter().find(|(id, _)| id == metric).map(|(_, operand)| operand);
        known
            .or_else(|| self.named_only(metric, vocabulary)?.as_ref().err())
            .map(String::as_str)
            .filter(|operand| *operand != metric)
    }

    /// The metric of this name, if it is one that is computed only if named.
    pub(crate) fn named_only(
        &self,
        name: &str,
        vocabulary: &Vocabulary,
    ) -> Option<&std::result::Result<Column, String>> {
        let wanted = fold(name);
        let (at, (id, metric)) = vocabulary.metrics.iter().enumerate().find(|(_, (id, metric))| {
            (metric.only_if_named && metric.formula.is_some() || metric.stand_in.is_some() && metric.formula.is_none())
                && (*id == name || metric.names().any(|own| fold(own) == wanted))
        })?;
        Some(self.named_only.get(at)?.get_or_init(|| crate::derive::of_metric(id, metric, self, vocabulary)))
    }

    /// After a change of its rows or columns.
    pub(crate) fn forget_named(&mut self) {
        self.named_only.fill(OnceLock::new());
        self.measured = Default::default();
    }

    /// That of all its periods. A cross-section has none.
    pub fn frequency(&self) -> Option<Frequency> {
        self.periods.first().map(|period| period.frequency)
    }

    /// Its own period of the same months.
    pub fn same_span(&self, period: Period) -> Option<Period> {
        period.as_kind(self.frequency()?).filter(|own| self.periods.contains(own))
    }

    /// The running totals whose difference is a span that does not start in January: that to its end, and that before it.
    pub fn running_totals(&self, period: Period) -> Option<[Period; 2]> {
        let before = Period::ending(period.in_year(), Frequency::YearToDate, period.first_month() - 1)?;
        Some([period.to_date(), before]).filter(|both| both.iter().all(|one| self.periods.contains(one)))
    }

    /// The period whose rows give the figures of this one, if there is any.
    pub fn source_of(&self, period: Period) -> Option<Period> {
        self.same_span(period).or_else(|| Some(self.running_totals(period)?[0]))
    }

    /// The index of the entity with this code.
    pub fn entity(&self, code: &str) -> Option<usize> {
        self.entities.binary_search_by(|entity| entity.code.as_str().cmp(code)).ok()
    }

    /// The index of an entity's row in a period.
    pub fn row(&self, entity: usize, period: Option<Period>) -> Option<usize> {
        // Where a balanced panel has it.
        let likely =
            entity * self.periods.len() + period.and_then(|own| self.periods.binary_search(&own).ok()).unwrap_or(0);
        let is_there = self.rows.get(likely).is_some_and(|row| (row.entity, row.period) == (entity, period));
        is_there
            .then_some(likely)
            .or_else(|| self.rows.binary_search_by_key(&(entity, period), |row| (row.entity, row.period)).ok())
    }

    pub fn rows_of(&self, entity: usize) -> Range<usize> {
        self.rows.partition_point(|row| row.entity < entity)..self.rows.partition_point(|row| row.entity <= entity)
    }

    /// Where a value stands, such as `sales.csv!E31` or `book.xlsx[2023]!C5`. A blank stands nowhere.
    pub fn cell(&self, column: &Column, row: usize) -> Option<String> {
        column.has_value(row).then(|| self.cells(column, row).join(", "))
    }

    /// The cell of a value, or those that a formula made it from.
    pub fn cells(&self, column: &Column, row: usize) -> Vec<String> {
        self.origins(column, row).into_iter().map(|origin| self.places.name(origin)).collect()
    }

    /// Where a blank stands, if the table is regular enough to tell from a value beside it.
    pub fn blank_cell(&self, column: &Column, row: usize) -> Option<String> {
        let origin = |column: &Column, row: usize| {
            self.origins(column, row).first().copied().filter(|_| column.formula.is_none())
        };
        self.columns.iter().find_map(|other| {
            let beside = origin(other, row)?;
            let distance = |row: usize| Some(origin(column, row)?.wrapping_sub(origin(other, row)?));
            let mut near = (row.saturating_sub(40)..self.rows.len().min(row + 40)).filter_map(distance);
            let first = near.next().filter(|first| near.all(|other| other == *first))?;
            self.places
                .share_a_table(beside, beside.wrapping_add(first))
                .then(|| self.places.name(beside.wrapping_add(first)))
        })
    }

    /// With the values that could be read, whatever its problems.
    pub fn regardless(&self) -> Panel {
        let mut panel = Panel { problems: Vec::new(), ..self.clone() };
        panel.columns.iter_mut().for_each(|column| column.problem = None);
        panel.text_columns.iter_mut().for_each(|column| column.problem = None);
        panel
    }

    pub(crate) fn origins(&self, column: &Column, row: usize) -> Vec<Origin> {
        match column.operands.get(row) {
            _ if !column.has_value(row) => Vec::new(),
            Some(operands) => operands.clone(),
            None => vec![column.origins.get(row, self.rows[row].anchor)],
        }
    }

    /// Keeps the marked rows, and the entities and periods that still have one.
    pub(crate) fn keep_rows(&mut self, is_kept: &[bool]) {
        if is_kept.contains(&false) {
            self.forget_named();
            keep(&mut self.rows, is_kept);
            for column in &mut self.columns {
                keep(&mut column.values, is_kept);
                keep(&mut column.operands, is_kept);
                column.origins.keep(is_kept);
            }
            self.text_columns.iter_mut().for_each(|column| keep(&mut column.cells, is_kept));
            let left: std::collections::BTreeSet<Period> = self.rows.iter().filter_map(|row| row.period).collect();
            self.periods.retain(|period| left.contains(period));
        }
        let mut has_rows = vec![false; self.entities.len()];
        self.rows.iter().for_each(|row| has_rows[row.entity] = true);
        let places: Vec<usize> =
            has_rows.iter().scan(0, |next, &stays| Some(std::mem::replace(next, *next + usize::from(stays)))).collect();
        self.rows.iter_mut().for_each(|row| row.entity = places[row.entity]);
        keep(&mut self.entities, &has_rows);
    }
}
