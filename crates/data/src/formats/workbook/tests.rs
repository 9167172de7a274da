use std::io::{Cursor, Write};

use lockgate_core::data::Hints;
use rust_xlsxwriter::{FilterCondition, Formula, Workbook};

use crate::sheet::Event;

fn file(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/reading/files/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The rows of one sheet, with any hidden one in brackets.
fn shown(bytes: &[u8], sheet: &str) -> Result<String, String> {
    let mut hints = Hints::default();
    hints.sheets = vec![sheet.into()];
    let mut rows = Vec::new();
    let read = crate::formats::read(&bytes.into(), &hints, &mut |event| {
        if let Event::Row(row) = event {
            let cells = (0..row.len()).map(|column| row.text(column)).collect::<Vec<_>>().join(",");
            rows.push(if row.is_hidden { format!("[{cells}]") } else { cells });
        }
        Ok(())
    });
    read.map(|()| rows.join("|")).map_err(|cause| cause.en().into())
}

/// The file with one part rewritten.
fn with_part(bytes: &[u8], path: &str, content: &str) -> Vec<u8> {
    let mut old = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let replaced = old.index_for_name(path);
    for index in (0..old.len()).filter(|index| Some(*index) != replaced) {
        new.raw_copy_file(old.by_index(index).unwrap()).unwrap();
    }
    new.start_file(path, zip::write::SimpleFileOptions::default()).unwrap();
    new.write_all(content.as_bytes()).unwrap();
    new.finish().unwrap().into_inner()
}

fn xlsx_of(sheet: &str) -> String {
    let mut book = Workbook::new();
    book.add_worksheet();
    shown(&with_part(&book.save_to_buffer().unwrap(), "xl/worksheets/sheet1.xml", sheet), "Sheet1").unwrap()
}

const ROWS: &str = "header|filtered|shown|folded|[hidden]";

#[test]
fn a_percentage_is_read_as_it_is_shown() {
    assert_eq!(shown(&file("shown.xls"), "percents").unwrap(), "5%,200%,7|12.3456%,8|25%|12.5%");
    assert_eq!(shown(&file("shown.ods"), "percents").unwrap(), "5%,5%,7|5%,5%,7|25%");
    assert_eq!(shown(&file("shown.xlsb"), "percents").unwrap(), "5%,200%,7|12.3456%,0.5");
}

#[test]
fn a_row_is_hidden_unless_it_is_filtered_out_or_folded_away() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_name("rows").unwrap();
    sheet.write_column(0, 0, ["header", "filtered", "shown", "folded", "hidden"]).unwrap();
    sheet.autofilter(0, 0, 2, 0).unwrap().filter_column(0, &FilterCondition::new().add_list_filter("shown")).unwrap();
    sheet.group_rows_collapsed(3, 3).unwrap().set_row_hidden(4).unwrap();
    for bytes in [book.save_to_buffer().unwrap(), file("shown.xls"), file("shown.ods"), file("shown.xlsb")] {
        assert_eq!(shown(&bytes, "rows").unwrap(), ROWS);
    }
}

#[test]
fn only_a_filter_in_force_accounts_for_hidden_rows() {
    let rows = r#"<sheetData><row><c><v>1</v></c></row><row hidden="true"><c><v>2</v></c></row></sheetData>"#;
    let active = r#"<autoFilter ref="A1:A2"><filterColumn colId="0"><top10 val="1"/></filterColumn></autoFilter>"#;
    let with = |filter: &str| xlsx_of(&format!("<worksheet>{rows}{filter}</worksheet>"));
    assert_eq!(with(active), "1|2");
    assert_eq!(with(r#"<autoFilter ref="A1:A2"/>"#), "1|[2]");
    assert_eq!(with(&format!("<customSheetViews>{active}</customSheetViews>")), "1|[2]");

    let mut book = Workbook::new();
    let sheet = book.add_worksheet().set_row_hidden(1).unwrap().write(1, 0, 2).unwrap();
    sheet.add_table(0, 0, 1, 0, &rust_xlsxwriter::Table::new()).unwrap();
    let bytes = with_part(&book.save_to_buffer().unwrap(), "xl/tables/table1.xml", &format!("<table>{active}</table>"));
    assert_eq!(shown(&bytes, "Sheet1").unwrap(), "Column1|2");
}

#[test]
fn a_formula_with_no_value_is_its_text_and_one_whose_value_is_empty_is_blank() {
    for name in ["shown.xls", "shown.ods"] {
        assert_eq!(shown(&file(name), "unsaved").unwrap(), ",=C3+D3", "{name}");
        assert_eq!(shown(&file(name), "empty").unwrap(), "", "{name}");
    }
    for (cells, wanted) in [
        ("<c><f>C3+D3</f><v></v></c><c><v>1</v></c>", "=C3+D3,1"),
        ("<c><f>C3+D3</f><v/></c>", "=C3+D3"),
        ("<x:c><x:f>C3+D3</x:f></x:c>", "=C3+D3"),
        (r#"<c><f t="shared" si="0" ref="A1:B1">A2*2</f><v>4</v></c><c><f t="shared" si="0"/></c>"#, "4,=B2*2"),
        (r#"<c t="str"><f>""</f><v></v></c><c><v>1</v></c>"#, ",1"),
    ] {
        assert_eq!(xlsx_of(&format!("<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>")), wanted);
    }
}

#[test]
fn zeros_are_no_values_when_the_writer_computed_nothing() {
    let with_second = |result: &str| {
        let mut book = Workbook::new();
        let formulas = [Formula::new("=A2"), Formula::new("=B2").set_result(result)];
        book.add_worksheet().write_row(0, 0, formulas).unwrap();
        shown(&book.save_to_buffer().unwrap(), "Sheet1").unwrap()
    };
    assert_eq!(with_second("0"), "=A2,=B2");
    assert_eq!(with_second("5"), "0,5");
}

#[test]
fn in_xls_too_zeros_are_no_values_when_the_writer_computed_nothing() {
    // After a formula's place and style come its result and its flags.
    let with_results = |result: f64, flags: u8| {
        let mut bytes = file("shown.xls");
        let empty = [3, 0, 0, 0, 0, 0, 0xFF, 0xFF];
        while let Some(at) = bytes.windows(8).position(|own| own == empty) {
            bytes[at..at + 8].copy_from_slice(&result.to_le_bytes());
            bytes[at + 8] = flags;
        }
        shown(&bytes, "unsaved").unwrap()
    };
    assert_eq!(with_results(0.0, 2), ",=C3+D3");
    assert_eq!([with_results(0.0, 0), with_results(5.0, 2)], [",0", ",5"]);
}

#[test]
fn what_lies_far_down_a_long_sheet_is_found() {
    let plain = "<row><c><v>1</v></c></row>".repeat(30_000);
    let last = r#"<row hidden="1"><c><f>A1</f></c></row>"#;
    assert!(xlsx_of(&format!("<worksheet><sheetData>{plain}{last}</sheetData></worksheet>")).ends_with("1|[=A1]"));
}

#[test]
fn a_damaged_xls_file_gives_rows_or_an_error() {
    let mut random = fastrand::Rng::with_seed(5);
    let files = ["shown.xls", "rc4.xls", "cryptoapi-128.xls", "xor.xls"].map(file);
    for whole in files.iter().cycle().take(400) {
        let mut bytes = whole.clone();
        for _ in 0..4 {
            bytes[random.usize(512..3000)] = random.u8(..);
        }
        // Outside the guard that catches the panics of others' readers.
        let Ok(mut file) = cfb::CompoundFile::open(Cursor::new(&bytes[..])) else { continue };
        let Ok(mut stream) = super::biff::stream(&mut file, bytes.len()) else { continue };
        if super::protection::lift(&mut stream).is_ok() {
            super::xls::Globals::of(&stream);
        }
    }
}

#[test]
fn a_formula_that_is_repeated_without_end_is_refused() {
    let cell = r#"<table-cell formula="of:=1+1" number-columns-repeated="4000000000"/>"#;
    let content = format!(r#"<table name="a"><table-row number-rows-repeated="4000000000">{cell}</table-row></table>"#);
    let bytes = with_part(&file("shown.ods"), "content.xml", &content);
    assert!(shown(&bytes, "a").is_err_and(|cause| cause.starts_with("over a million formulas")));
}
