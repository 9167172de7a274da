use lockgate_core::spec::Vocabulary;
use lockgate_core::{Catalog, Result};
use lockgate_data::{Keys, Panel};

const CLEAN: &str = "code,name,year,sales,staff\n007,青岚,2020,1234.5,3\n007,青岚,2021,2000,4\n012,霁渚,2020,-0.25,\n";

fn vocabulary() -> Vocabulary {
    let settings = "vocabulary: {entity: shop, columns: {code: code, name: name, period: year}, units: {EUR: {}}, metrics: {sales: {aliases: turnover}}}";
    let files = [("lockgate.yaml", settings), ("workflows/w.yaml", "workflow_id: w\nsteps: []")];
    Catalog::parse(files.into_iter().collect()).unwrap().vocabulary().clone()
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Panel> {
    lockgate_data::read("t.csv", bytes.as_ref(), Keys::default(), &vocabulary())
}

/// Every row as `code name period sales staff`.
fn rows(panel: &Panel) -> Vec<String> {
    let values = |name| panel.column(name, &vocabulary()).unwrap().values().unwrap();
    let row = |(at, row): (usize, &lockgate_data::Row)| {
        let entity = &panel.entities[row.entity];
        format!(
            "{} {} {} {} {}",
            entity.code,
            entity.name.as_ref().unwrap(),
            row.period.unwrap(),
            values("sales")[at],
            values("staff")[at]
        )
    };
    panel.rows.iter().enumerate().map(row).collect()
}

#[test]
fn an_ordinary_file_reads_like_the_clean_one_however_it_was_saved() {
    let utf16: Vec<u8> =
        format!("\u{FEFF}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved: [(&str, Vec<u8>); 12] = [
        ("clean", CLEAN.into()),
        ("mark and CRLF", format!("\u{FEFF}{}", CLEAN.replace('\n', "\r\n")).into()),
        ("CR", CLEAN.replace('\n', "\r").into()),
        ("UTF-16 with tabs", utf16),
        ("GBK", encoding_rs::GBK.encode(CLEAN).0.into()),
        ("decimal commas", CLEAN.replace(',', ";").replace('.', ",").into()),
        ("thousands marks", CLEAN.replace("1234.5", "\"1,234.5\"").replace("2000", "\"2,000\"").into()),
        ("title, total and note", format!("Sales by shop\n\n{CLEAN}Total,,2020,1234.25,3\nSource: tills\n").into()),
        ("padding", CLEAN.replace(',', " , ").replace("青岚", "青　岚").into()),
        ("alias, unit and case", CLEAN.replace("code,name,year,sales", "Code,Name,YEAR,Turnover (EUR)").into()),
        ("placeholder, width and 年", CLEAN.replace("-0.25,", "−０.２５,…").replace("2021", "2021年").into()),
        ("repeated row", format!("{CLEAN}007,青岚,2021,2000,4\n").into()),
    ];
    for (how, bytes) in saved {
        let panel = read(bytes).unwrap_or_else(|error| panic!("{how}: {error}"));
        assert_eq!(
            rows(&panel),
            ["007 青岚 2020 1234.5 3", "007 青岚 2021 2000 4", "012 霁渚 2020 -0.25 NaN"],
            "{how}"
        );
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place_and_a_fix() {
    for (text, said) in [
        (String::new(), "the file is empty"),
        ("PK\x03\x04".into(), "Save the table as CSV"),
        ("id,x\n1,2\n".into(), "`--entity COLUMN`. The columns are: id, x"),
        (format!("{CLEAN}007,青岚,2021,9,4\n"), "lines 3 and 5 both give the shop 007 in 2021"),
        (CLEAN.replace("1234.5", "1,234.5"), "line 2 has 6 cells under 5 headers"),
        (CLEAN.replace("2021", "spring"), "cell C3 (line 3) holds `spring`"),
        (CLEAN.replace("012", ""), "cell A4 (line 4) is blank"),
        (CLEAN.replace("staff", "sales"), "two columns are headed `sales`, at D1 and E1"),
        (CLEAN.replacen("青岚", "\"青岚", 1), "a quotation mark on line 2 is never closed"),
    ] {
        let error = read(&text).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn a_bad_cell_stops_only_those_who_use_its_column() {
    let panel = read(CLEAN.replace("2000", "2000 approx")).unwrap();
    let values =
        |name| panel.column(name, &vocabulary()).unwrap().values().map(<[f64]>::len).map_err(|error| error.to_string());
    assert_eq!(values("staff"), Ok(3));
    assert!(values("sales").unwrap_err().contains("cell D3 (line 3, column `sales`) holds `2000 approx`"));
}

#[test]
fn a_comma_that_could_mean_either_is_not_guessed() {
    let panel = read("code;year;sales\n1;2020;1,234\n").unwrap();
    assert!(panel.columns[0].values().unwrap_err().to_string().contains("thousands or decimals"));
}

#[test]
fn a_value_knows_its_cell_and_a_unit_comes_only_from_the_file() {
    let panel = read(format!(
        "Title\n\n{}",
        CLEAN.replace("sales", "sales (EUR)").replace("\n007,青岚,2021", "\n\n007,青岚,2021")
    ))
    .unwrap();
    assert_eq!(panel.cell(&panel.columns[0], 1), "t.csv!D6");
    assert_eq!(panel.columns.iter().map(|column| column.unit.as_deref()).collect::<Vec<_>>(), [Some("EUR"), None]);
}
