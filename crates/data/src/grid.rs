//! From text to rows of cells.

use csv::{ReaderBuilder, StringRecord};

pub struct Grid {
    pub separator: u8,
    /// The rows that are not blank.
    pub rows: Vec<GridRow>,
}

pub struct GridRow {
    /// Its line in the file, from 1.
    pub line: u32,
    cells: StringRecord,
}

impl GridRow {
    /// A cell without the spaces around it. One past the end of the row is blank.
    pub fn cell(&self, column: usize) -> &str {
        trimmed(self.cells.get(column).unwrap_or(""))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(trimmed)
    }

    pub fn filled(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}' || c == '\u{200B}')
}

/// A cell's address as a spreadsheet shows it, such as `C12`.
pub fn address(column: usize, line: u32) -> String {
    let mut letters = String::new();
    let mut rest = column + 1;
    while rest > 0 {
        letters.insert(0, char::from(b'A' + ((rest - 1) % 26) as u8));
        rest = (rest - 1) / 26;
    }
    format!("{letters}{line}")
}

pub fn cut(text: &str) -> Result<Grid, String> {
    let unified;
    let text = if text.contains('\r') {
        unified = text.replace("\r\n", "\n").replace('\r', "\n");
        &unified
    } else {
        text
    };
    // Excel's own way to name the separator.
    let declared = text.strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
    let separator = declared.unwrap_or_else(|| likeliest_separator(text));
    let mut rows = Vec::new();
    for record in reader(text, separator).into_records().skip(usize::from(declared.is_some())) {
        let cells = record.map_err(|error| error.to_string())?;
        // The reader's position lies before any blank lines that it skipped.
        let (line, byte) = cells.position().map_or((0, 0), |at| (at.line() as usize, at.byte() as usize));
        let blank_lines = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        let row = GridRow { line: (line + blank_lines) as u32, cells };
        if row.cells.iter().any(|cell| {
            cell.contains('\n') && cell.lines().skip(1).any(|line| line.matches(char::from(separator)).count() > 1)
        }) {
            return Err(format!(
                "a quotation mark on line {} is never closed, so the lines below it would be lost. Close or remove it.",
                row.line
            ));
        }
        if row.cells().any(|cell| !cell.is_empty()) {
            rows.push(row);
        }
    }
    Ok(Grid { separator, rows })
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes())
}

/// The one that cuts most of the first rows to one width. The comma comes last, as it also stands inside numbers.
fn likeliest_separator(text: &str) -> u8 {
    let evenness = |separator: &u8| {
        let widths: Vec<usize> = reader(text, *separator)
            .into_records()
            .take(50)
            .flatten()
            .map(|row| row.len())
            .filter(|&width| width > 1)
            .collect();
        widths.iter().map(|width| widths.iter().filter(|other| *other == width).count()).max()
    };
    [b',', b'|', b';', b'\t'].into_iter().max_by_key(evenness).filter(|best| evenness(best).is_some()).unwrap_or(b',')
}
