//! Finding the header row, and what each column is.

use lockgate_core::phrases::fold;
use lockgate_core::spec::{Names, Vocabulary};
use lockgate_core::{Language, suggestion};

use crate::Keys;
use crate::grid::{Grid, GridRow, address};

/// Titles and notes may stand above the header, but not more lines than this.
const LINES_ABOVE_HEADER: usize = 30;

pub struct Layout {
    /// The header's index among the grid's rows.
    pub header: usize,
    pub code: usize,
    pub name: Option<usize>,
    pub english_name: Option<usize>,
    pub period: Option<usize>,
    pub others: Vec<Header>,
}

pub struct Header {
    pub column: usize,
    /// The vocabulary's id for it, or else its own name.
    pub id: String,
    /// As written, without the unit.
    pub name: String,
    pub unit: Option<String>,
}

pub fn find(grid: &Grid, keys: Keys, vocabulary: &Vocabulary) -> Result<Layout, String> {
    let (known, noun) = (&vocabulary.columns, vocabulary.entity_label(Language::En));
    let listed = |row: &GridRow, names: &Names| names.iter().find_map(|name| position(row, name));
    let entity_column = |row: &GridRow| match keys.entity {
        Some(given) => position(row, given),
        None => {
            listed(row, &known.code).or_else(|| listed(row, &known.name)).or_else(|| position(row, &vocabulary.entity))
        }
    };
    let candidates = || grid.rows.iter().take(LINES_ABOVE_HEADER).enumerate();
    let widest = candidates().map(|(_, row)| row.filled()).max().unwrap_or(0);
    let is_wide = |(_, row): &(usize, &GridRow)| row.filled() * 2 > widest;
    let Some((header, code)) = candidates().filter(is_wide).find_map(|(index, row)| Some((index, entity_column(row)?)))
    else {
        let likely = candidates().find(is_wide).map(|(_, row)| row).ok_or("the file holds no table")?;
        return Err(match keys.entity {
            Some(given) => no_column(given, "--entity", likely),
            None => {
                let headers = likely
                    .cells()
                    .take(12)
                    .map(|cell| cell.chars().take(30).collect())
                    .collect::<Vec<String>>()
                    .join(", ");
                format!(
                    "no column seems to name each row's {noun}. Say which does with `--entity COLUMN`. The columns are: {headers}."
                )
            }
        });
    };
    let row = &grid.rows[header];
    let period = match keys.time {
        Some(given) => Some(position(row, given).ok_or_else(|| no_column(given, "--time", row))?),
        None => listed(row, &known.period).filter(|&column| column != code),
    };
    if period == Some(code) {
        return Err("`--entity` and `--time` name the same column. Give two different ones.".into());
    }
    let other_than_keys = |names: &Names| {
        names.iter().filter_map(|name| position(row, name)).find(|&column| column != code && Some(column) != period)
    };
    let (name, english_name) = (other_than_keys(&known.name), other_than_keys(&known.english_name));
    refuse_repeats(row)?;
    let is_key = |column: usize| [Some(code), name, english_name, period].contains(&Some(column));
    let mut others: Vec<Header> = Vec::new();
    for (column, written) in row.cells().enumerate().filter(|(column, cell)| !is_key(*column) && !cell.is_empty()) {
        let (name, unit) = split_unit(written, vocabulary);
        // `gdp (万元)` beside `gdp (%)` are two things, and keep their whole headers.
        let is_shared =
            written != name && row.cells().filter(|other| split_unit(other, vocabulary).0 == name).count() > 1;
        let name = if is_shared { written } else { name }.split_whitespace().collect::<Vec<_>>().join(" ");
        others.push(Header { column, id: name.clone(), name, unit: unit.map(str::to_owned) });
    }
    give_ids(&mut others, vocabulary);
    Ok(Layout { header, code, name, english_name, period, others })
}

fn position(row: &GridRow, header: &str) -> Option<usize> {
    let plain = |text: &str| fold(&text.replace('_', " "));
    let wanted = plain(header);
    row.cells()
        .position(|cell| cell == header)
        .or_else(|| row.cells().position(|cell| !cell.is_empty() && plain(cell) == wanted))
}

fn no_column(given: &str, flag: &str, header: &GridRow) -> String {
    let help = suggestion(given, header.cells().filter(|cell| !cell.is_empty()));
    format!("there is no column `{given}`, which `{flag}` names. {}", help.get(Language::En))
}

fn refuse_repeats(row: &GridRow) -> Result<(), String> {
    let mut seen = std::collections::HashMap::new();
    for (column, header) in row.cells().enumerate().filter(|(_, cell)| !cell.is_empty()) {
        if let Some(first) = seen.insert(header, column) {
            let (first, second) = (address(first, row.line), address(column, row.line));
            return Err(format!("two columns are headed `{header}`, at {first} and {second}. Rename or remove one."));
        }
    }
    Ok(())
}

/// `revenue (EUR)` as a name and a unit. Brackets that hold no known unit are part of the name, as in `ln(gdp)`.
fn split_unit<'a>(header: &'a str, vocabulary: &Vocabulary) -> (&'a str, Option<&'a str>) {
    let split = header.strip_suffix([')', '）']).and_then(|rest| rest.rsplit_once(['(', '（']));
    match split.map(|(name, unit)| (name.trim(), unit.trim())) {
        Some((name, unit)) if !name.is_empty() && (unit == "%" || vocabulary.units.contains_key(unit)) => {
            (name, Some(unit))
        }
        _ => (header, None),
    }
}

/// Gives a column its metric's id, unless two columns would then be the same metric.
fn give_ids(headers: &mut [Header], vocabulary: &Vocabulary) {
    let plain = |text: &str| fold(&text.replace('_', " "));
    let names: Vec<String> = headers.iter().map(|header| plain(&header.name)).collect();
    for (id, metric) in &vocabulary.metrics {
        let spellings: Vec<String> = metric.names().chain([id.as_str()]).map(plain).collect();
        let matching: Vec<usize> = (0..names.len()).filter(|&at| spellings.contains(&names[at])).collect();
        if let [only] = matching[..] {
            headers[only].id = id.clone();
        }
    }
}
