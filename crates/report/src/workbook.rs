//! Tables as a workbook and as CSV. Text stays text in both, and the same tables give the same bytes.

use std::borrow::Cow;

use lockgate_core::shown::{self, Heading, Table};
use lockgate_core::state::Notice;
use lockgate_core::{Error, Language, Result, Value, text};
use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, FormatBorder, Workbook, Worksheet, XlsxError};

/// Excel's limit on a cell's text. It counts in UTF-16, where an emoji or a rare Hanzi takes two.
const MOST_UNITS: usize = 32_767;
/// Excel keeps 15 digits of a number.
const LONG_NUMBER: f64 = 1e15;

/// Turns titles into names that Excel and file systems accept, each once.
pub fn settle_names(sheets: &mut [Table]) {
    for at in 0..sheets.len() {
        let safe = sheets[at].title.replace(|c: char| c.is_control() || "[]:*?/\\'\"<>|.".contains(c), " ");
        let safe = start_of(safe.trim(), 27).trim_end().to_owned();
        // A sheet's CSV file has `_` for each space.
        let plain = |name: &str| name.to_lowercase().replace(' ', "_");
        let is_free = |name: &String| {
            !["", "history", "notes", "说明"].contains(&&*name.to_lowercase())
                && sheets[..at].iter().all(|sheet| plain(&sheet.title) != plain(name))
        };
        let numbered = (at + 1..).map(|number| format!("{safe} {number}").trim().to_owned());
        sheets[at].title = [safe.clone()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
    }
}

/// As a draft, which says so above each table, and as released.
pub fn drafted_and_released(sheets: &[Table], notices: &[Notice], language: Language) -> Result<[Vec<u8>; 2]> {
    let looks: Vec<Vec<Look>> =
        sheets.iter().map(|table| (0..table.columns.len()).map(|at| Look::of(table, at)).collect()).collect();
    Ok([xlsx(sheets, &looks, notices, true, language)?, xlsx(sheets, &looks, notices, false, language)?])
}

/// That of one column.
struct Look {
    format: Format,
    width: u32,
}

impl Look {
    fn of(table: &Table, at: usize) -> Look {
        let column = &table.columns[at];
        let texts = table.rows.iter().take(1000).map(|row| written(&row[at], column)).chain([column.title().into()]);
        let longest = texts.map(|text| text.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum::<u32>()).max();
        Look {
            format: Format::new().set_num_format(number_format(table, at)),
            width: longest.unwrap_or(0).clamp(6, 56) + 4,
        }
    }
}

fn xlsx(
    sheets: &[Table],
    looks: &[Vec<Look>],
    notices: &[Notice],
    is_draft: bool,
    language: Language,
) -> Result<Vec<u8>> {
    let write = || -> std::result::Result<Vec<u8>, XlsxError> {
        let mut book = undated()?;
        for (table, looks) in sheets.iter().zip(looks) {
            let sheet = book.add_worksheet().set_name(&table.title)?;
            fill(sheet, table, looks, u32::from(is_draft))?;
            if is_draft {
                sheet.write_string_with_format(
                    0,
                    0,
                    crate::markdown::draft_mark(language).replace("**", ""),
                    &Format::new().set_bold().set_font_color("B00020"),
                )?;
            }
        }
        if !notices.is_empty() {
            let sheet = book.add_worksheet().set_name(language.pick("说明", "Notes"))?.set_column_width(0, 120)?;
            for (row, notice) in (0..).zip(notices) {
                sheet.write_string_with_format(row, 0, cut(&notice.text), &Format::new().set_text_wrap())?;
            }
        }
        book.save_to_buffer()
    };
    write().map_err(|error| Error::step(text!("无法生成工作簿：{error}", "the workbook cannot be written: {error}")))
}

pub(crate) fn undated() -> std::result::Result<Workbook, XlsxError> {
    let mut book = Workbook::new();
    book.set_zip_compression_level(crate::ZIP_LEVEL);
    book.set_properties(&DocProperties::new().set_creation_datetime(&ExcelDateTime::from_ymd(2000, 1, 1)?));
    Ok(book)
}

pub(crate) fn cut(text: &str) -> String {
    start_of(text, MOST_UNITS)
}

fn start_of(text: &str, units: usize) -> String {
    let fitting = |length: &mut usize, c: char| {
        *length += c.len_utf16();
        (*length <= units).then_some(c)
    };
    // No text has more of those units than it has bytes.
    if text.len() <= units { text.to_owned() } else { text.chars().scan(0, fitting).collect() }
}

fn number_format(table: &Table, at: usize) -> String {
    let (column, decimals) = (&table.columns[at], shown::decimals(table, at));
    // Whole numbers with no unit may be years or codes.
    let is_whole = |row: &Vec<Value>| row[at].as_number().is_none_or(|number| number.fract() == 0.0);
    let is_an_amount = column.unit.is_some() || column.kind == "money" || !table.rows.iter().all(is_whole);
    match &*column.kind {
        "date" => "yyyy-mm-dd".into(),
        kind if kind == "period" || !is_an_amount => "0".into(),
        // Counts, amounts and rates share such a column, so only those that have further decimals show them.
        _ if column.unit_id.as_deref() == Some(shown::ROW_UNIT) && decimals > 2 => "#,##0.00##".into(),
        _ => format!("#,##0.{}", "0".repeat(decimals)).trim_end_matches('.').to_owned(),
    }
}

fn fill(sheet: &mut Worksheet, table: &Table, looks: &[Look], top: u32) -> std::result::Result<(), XlsxError> {
    // Three lines, as a journal has them: above and below the header, and below the last row.
    let heading = Format::new().set_bold().set_border_top(FormatBorder::Medium).set_border_bottom(FormatBorder::Thin);
    let foot = Format::new().set_border_top(FormatBorder::Medium);
    for (at, (column, Look { format, width })) in table.columns.iter().zip(looks).enumerate() {
        let x = u16::try_from(at).unwrap_or(u16::MAX);
        sheet.write_string_with_format(top, x, cut(&column.title()), &heading)?;
        sheet.write_blank(top + 1 + table.rows.len() as u32, x, &foot)?;
        // A cell with no format takes that of its column, which spares looking it up for each.
        sheet.set_column_width(x, *width)?.set_column_format(x, format)?;
    }
    for (y, row) in (top + 1..).zip(&table.rows) {
        for (x, (value, (column, look))) in (0..).zip(row.iter().zip(table.columns.iter().zip(looks))) {
            let date = || ExcelDateTime::parse_from_str(value.as_str().filter(|_| column.kind == "date")?).ok();
            match value.as_number() {
                Some(number) if number.abs() < LONG_NUMBER || value.parse::<i64>().is_err() => {
                    sheet.write_number(y, x, number)?
                }
                _ if value.is_none() => continue,
                _ if let Some(date) = date() => sheet.write_datetime_with_format(y, x, date, &look.format)?,
                _ if let Some(boolean) = value.as_bool() => sheet.write_boolean(y, x, boolean)?,
                _ => sheet.write_string(y, x, cut(&written(value, column)))?,
            };
        }
    }
    if let Some(last) = table.columns.len().checked_sub(1) {
        sheet.set_freeze_panes(top + 1, 0)?.autofilter(top, 0, top + table.rows.len() as u32, last as u16)?;
    }
    Ok(())
}

fn written<'a>(value: &'a Value, column: &Heading) -> Cow<'a, str> {
    match (value.as_number(), value.as_str()) {
        (Some(amount), _) if column.kind == "money" => format!("{amount:.2}").into(),
        (_, Some(text)) => text.into(),
        _ if value.is_none() => "".into(),
        _ => serde_json::to_string(value).unwrap_or_default().into(),
    }
}

/// With the mark by which Excel knows UTF-8. `guard` keeps text from being taken for a formula.
pub fn csv(table: &Table, guard: fn(&str) -> String) -> Vec<u8> {
    let mut out = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
    let cell =
        |(value, column): (&Value, &Heading)| value.as_str().map_or_else(|| written(value, column).into(), guard);
    // Writing to memory cannot fail.
    let _ = out.write_record(table.columns.iter().map(|column| guard(&column.title())));
    table.rows.iter().for_each(|row| _ = out.write_record(row.iter().zip(&table.columns).map(cell)));
    out.into_inner().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_numbered_name_is_not_one_that_is_taken() {
        let mut sheets = ["A 3", "A", "A"].map(|name| Table { title: name.into(), ..Table::default() });
        settle_names(&mut sheets);
        assert_eq!(sheets.map(|sheet| sheet.title), ["A 3", "A", "A 4"]);
    }

    #[test]
    fn names_that_would_give_one_csv_file_are_told_apart() {
        let mut sheets = ["GDP 2023", "gdp_2023"].map(|name| Table { title: name.into(), ..Table::default() });
        settle_names(&mut sheets);
        assert_eq!(sheets.map(|sheet| sheet.title), ["GDP 2023", "gdp_2023 2"]);
    }

    #[test]
    fn a_cell_is_cut_as_excel_counts_and_never_inside_a_character() {
        assert_eq!(cut(&"𠮷".repeat(20_000)), "𠮷".repeat(16_383));
    }

    #[test]
    fn only_an_amount_has_a_thousands_mark() {
        let mut table = shown::table_of(&Value::of(serde_json::json!([
            {"county_code": 130102, "year": 2023, "gdp": 1234.5, "debt": 5000}
        ])))
        .unwrap();
        table.columns[3].unit = Some("万元".into());
        assert_eq!([0, 1, 2, 3].map(|at| number_format(&table, at)), ["0", "0", "#,##0.0", "#,##0"]);
    }
}
