//! Where each value came from. A cell is one number, and a column seldom needs even that.

use lockgate_core::Text;

use crate::limits;
use crate::sheet::Sheet;

/// Cells are numbered through every table, row by row. So a later cell has a higher number.
pub type Origin = u32;

#[derive(Clone, Debug, Default)]
pub struct Places {
    /// Each with the name of its file.
    sheets: Vec<(String, Sheet)>,
    tables: Vec<Table>,
    next: Origin,
}

#[derive(Clone, Debug)]
struct Table {
    start: Origin,
    sheet: usize,
    first_row: u32,
    width: u32,
}

impl Places {
    pub fn begin_sheet(&mut self, file: &str, sheet: Sheet) {
        self.sheets.push((file.to_owned(), sheet));
    }

    pub fn begin_table(&mut self, first_row: u32, width: usize) {
        self.tables.push(Table {
            start: self.next,
            sheet: self.sheets.len() - 1,
            first_row,
            width: width.max(1) as u32,
        });
    }

    pub fn table_count(&self) -> usize {
        self.tables.len()
    }

    /// The first cell of a row of the latest table.
    pub fn row(&mut self, number: u32) -> Result<Origin, Text> {
        let start =
            |table: &Table| table.start.checked_add(number.checked_sub(table.first_row)?.checked_mul(table.width)?);
        let bounds =
            self.tables.last().and_then(|table| Some((start(table)?, start(table)?.checked_add(table.width)?)));
        let (start, end) = bounds.ok_or_else(limits::too_many_cells)?;
        self.next = self.next.max(end);
        Ok(start)
    }

    /// `file.csv!E31`, `file.xlsx[2023]!E31`, or in a file of records `file.dta#31:sales`.
    pub fn name(&self, origin: Origin) -> String {
        let table = self.table_of(origin);
        let offset = origin - table.start;
        self.cell_of(table.sheet, table.first_row + offset / table.width, (offset % table.width) as usize)
    }

    pub fn file(&self, origin: Origin) -> &str {
        &self.sheets[self.table_of(origin).sheet].0
    }

    pub fn share_a_table(&self, a: Origin, b: Origin) -> bool {
        b < self.next && std::ptr::eq(self.table_of(a), self.table_of(b))
    }

    fn table_of(&self, origin: Origin) -> &Table {
        &self.tables[self.tables.partition_point(|table| table.start <= origin) - 1]
    }

    /// A cell of the latest sheet.
    pub fn cell(&self, row: u32, column: usize) -> String {
        self.cell_of(self.sheets.len() - 1, row, column)
    }

    /// The latest sheet.
    pub fn sheet(&self) -> String {
        self.sheet_of(self.sheets.len() - 1)
    }

    fn sheet_of(&self, sheet: usize) -> String {
        let (file, sheet) = &self.sheets[sheet];
        sheet.name.as_ref().map_or_else(|| file.clone(), |name| format!("{file}[{name}]"))
    }

    fn cell_of(&self, sheet: usize, row: u32, column: usize) -> String {
        let (place, about) = (self.sheet_of(sheet), &self.sheets[sheet].1);
        match about.fields.get(column) {
            Some((field, _)) if row == 0 => format!("{place}:{field}"),
            Some((field, _)) => format!("{place}#{row}:{field}"),
            None => format!("{place}!{}{row}", letters(column.saturating_sub(about.packed))),
        }
    }
}

fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

/// The origins of a column's values. In a regular table each lies the same distance from its row's first value.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    distance: Option<u32>,
    /// By row, how far a cell lies from where `distance` puts it. It is empty while none does.
    strays: Vec<u32>,
}

impl Origins {
    #[inline]
    pub fn set(&mut self, row: usize, anchor: Origin, origin: Origin) {
        let own = origin.wrapping_sub(anchor);
        let stray = own.wrapping_sub(*self.distance.get_or_insert(own));
        if stray != 0 && row >= self.strays.len() {
            self.strays.resize(row + 1, 0);
        }
        self.strays.get_mut(row).into_iter().for_each(|held| *held = stray);
    }

    /// Only for a row that has been set.
    pub fn get(&self, row: usize, anchor: Origin) -> Origin {
        anchor.wrapping_add(self.distance.unwrap_or(0)).wrapping_add(self.strays.get(row).copied().unwrap_or(0))
    }

    pub fn keep(&mut self, is_kept: &[bool]) {
        crate::panel::keep(&mut self.strays, is_kept);
    }
}
