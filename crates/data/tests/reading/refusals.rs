use serde_json::json;

use crate::{CLEAN, VOCABULARY, read, read_all, rows};

#[test]
fn an_ambiguous_file_is_refused_with_its_cell_and_the_flag_settles_it() {
    for (table, said, hints, settled) in [
        ("code;sales|7;1,234", "a!B2: in `1,234`|--decimal", json!({"decimal": "comma"}), "sales|7,,,1.234"),
        ("code;sales|7;1.234", "a!B2: in `1.234`|--decimal", json!({"decimal": "comma"}), "sales|7,,,1234"),
        (
            "code,sales|7,1.5|8,\"2,5\"",
            "a!B3: in `2,5`|--decimal",
            json!({"decimal": "comma"}),
            "sales|7,,,1.5|8,,,2.5",
        ),
        (
            "code,sales|7,约35|8,1",
            "a!B2: `约35` under `sales`|--missing 约35",
            json!({"missing": ["约35"]}),
            "sales|7,,,|8,,,1",
        ),
        ("code,sales|7,-999|8,1", "a!B2: -999 may|--missing=-999", json!({"keep": ["-999"]}), "sales|7,,,-999|8,,,1"),
        (
            "code,year,x|7,2020,1|7,2020,2",
            "a!C2 and a!C3: both give `x` of 7 (2020)|--prefer",
            json!({"prefer": "last"}),
            "x|7,,2020,2",
        ),
        (
            "code,sales|7,2万元|8,5",
            "a!B2 and a!B3|--unit sales=UNIT",
            json!({"units": {"销售额": "元"}}),
            "sales (元)|7,,,20000|8,,,5",
        ),
        ("code,x|7,2%|8,0.5", "no unit|--unit x=UNIT", json!({"units": {"x": "%"}}), "x (%)|7,,,2|8,,,0.5"),
        (
            "code,year,x|7,2020,1|7,2020Q1,2",
            "a!C2 and a!C3: 2020 and 2020Q1|--frequency",
            json!({"frequency": "year"}),
            "x|7,,2020,1",
        ),
        (
            "code,time,x|7,2020.1,1|7,2020.2,2",
            "a!C2|--frequency",
            json!({"frequency": "quarter"}),
            "x|7,,2020Q1,1|7,,2020Q2,2",
        ),
        ("code,year,x|7,2020,1|7,spring,2", "a!B3: `spring`|--skip spring", json!({"skip": ["spring"]}), "x|7,,2020,1"),
        (
            "code,name,x|,Chain,9|7,A,1",
            "a!C2: `Chain` has no code|--skip Chain",
            json!({"skip": ["Chain"]}),
            "x|7,A,,1",
        ),
        (
            "year,North,South|2020,1,2",
            "--entities-across",
            json!({"entities_across": true, "table_metric": "sales"}),
            "sales|,North,2020,1|,South,2020,2",
        ),
        ("year,sales|2020,1", "--table-entity NAME", json!({"table_entity": "A"}), "sales|,A,2020,1"),
        (
            "code,sales,staff|1100,90,20|1101,9,1|1102,8,2|1103,7,3",
            "a!B2: by its code|--keep 1100",
            json!({"skip": ["1100"]}),
            "sales,staff|1101,,,9,1|1102,,,8,2|1103,,,7,3",
        ),
        (
            "name,sales|Dale,24|A,9|B,8|C,7",
            "a!B2: Dale is just the sum|--keep Dale",
            json!({"skip": ["Dale"]}),
            "sales|,A,,9|,B,,8|,C,,7",
        ),
        (
            "name,tea|A,9|B,8|C,7|Dale,24",
            "a!B5: Dale is just the sum|--skip Dale",
            json!({"keep": ["Dale"]}),
            "tea|,A,,9|,B,,8|,C,,7|,Dale,,24",
        ),
        (
            "name,sales|Dale,204.6|A,91.2|B,113.4",
            "a!B2: Dale is just the sum|--keep Dale",
            json!({"skip": ["Dale"]}),
            "sales|,A,,91.2|,B,,113.4",
        ),
        (
            "name,sales|A,5120.4|B,912.25|C,1134.5|Dale,2046.75|E,77",
            "a!B5: Dale is just the sum|--skip Dale",
            json!({"skip": ["Dale"]}),
            "sales|,A,,5120.4|,B,,912.25|,C,,1134.5|,E,,77",
        ),
    ] {
        let table = table.replace('|', "\n");
        let message = rows(&read(&table));
        assert!(said.split('|').all(|part| message.contains(part)), "{table}\ngave {message}");
        assert_eq!(rows(&read_all(&[table.as_bytes()], hints)), settled);
    }
}

#[test]
fn round_figures_that_add_up_by_chance_are_no_total() {
    assert_eq!(rows(&read("name,sales\nA,1000\nB,2500\nC,3500")), "sales|,A,,1000|,B,,2500|,C,,3500");
}

#[test]
fn what_cannot_be_read_is_refused_with_its_place_and_a_fix() {
    for (text, said) in [
        (String::new(), "the file is empty"),
        ("PK\x03\x04".into(), "cannot be read as xlsx"),
        ("<html><table>".into(), "this is HTML/XML"),
        ("id,x\n1,2\n".into(), "`--entity COLUMN`. The columns are: id, x"),
        ("1,2,3\n4,5,6\n".into(), "no header"),
        (CLEAN.replace("1234.5", "1,234.5"), "a!F2: line 2 has 6 cells under 5 headers"),
        (CLEAN.replace("0.25", "1,000.25"), "line 4 has 6 cells"),
        (CLEAN.replace("10345,霁渚店,2020", ",,2020"), "a!A4: the cell is blank"),
        (CLEAN.replace("staff", "sales"), "a!D2 and a!E2: both give"),
        (CLEAN.replacen("青岚", "\"青岚", 1), "a quotation mark on line 2 is never closed"),
        (CLEAN.replace("青岚", "\"青岚"), "a quotation mark on line 2 is never closed"),
        (CLEAN.replace(",5\n", ",\"5"), "a quotation mark on line 5 is never closed"),
        (CLEAN.replace("0.25", &"9".repeat(100_001)), "bytes in a cell, on line 4"),
        (CLEAN.replace("0.25", &"9".repeat(17 << 20)), "line 4 is past the limit of 16 MB"),
        (CLEAN.replace("2000", "#DIV/0!"), "a!D3: `#DIV/0!`"),
        (CLEAN.replace("店,2021,7", "店,202,7"), "a!C5: `202` is no year"),
        ("name,sales,staff\nA,900,3\nB,4\nC,700,5\n".into(), "line 3 has only 2 cells"),
        ("name,sales (万元),unit\nA,9,元\n".into(), "says 万元, and this row says 元"),
        ("name,year,x\nA,2020,1\nA,2020,2\n".into(), "add a column of codes"),
        ("code,wave,x\n7,1,1\n7,2,2\n".into(), "`--time COLUMN`"),
        (format!("code,x\n{}", ",".repeat(30_000)), "past the limit of 20000 columns"),
    ] {
        let message = rows(&read(&text));
        assert!(message.contains(said), "{text:.300}\ngave {message}");
    }
    let bomb = [&b"\x1F\x8B\x08"[..], &[0; 20], &[0xFF; 4]].concat();
    assert!(rows(&read(bomb)).contains("past the limit of 512 MB unzipped"));
}

#[test]
fn a_bad_cell_stops_only_those_who_use_its_column_and_every_problem_is_data() {
    let panel = read(CLEAN.replace("2000", "2000 approx").replace(",7,", ",?,"));
    let values = |name| panel.column(name, &VOCABULARY).unwrap().values().map(<[f64]>::len).ok();
    assert_eq!((panel.usable().is_ok(), values("staff"), values("sales")), (true, Some(4), None));
    let listed: Vec<_> =
        panel.problems.iter().map(|one| json!([one.code, one.cells, one.metric, one.entity, one.period])).collect();
    assert_eq!(
        listed,
        [
            json!(["not_a_number", ["a!D3"], "sales", "00712", 2021]),
            json!(["not_a_number", ["a!D5"], "sales", "10345", 2021])
        ]
    );
}

#[test]
fn totals_from_january_are_never_taken_for_single_months() {
    let table = |values: &[(&str, u32)]| {
        values
            .iter()
            .fold("code,period,sales\n".to_owned(), |all, (period, value)| format!("{all}7,{period},{value}\n"))
    };
    let months = table(&[("2024-02", 210), ("2024-03", 330), ("2024-04", 420), ("2025-02", 230)]);
    let quarters = table(&[("2024Q1", 100), ("2024Q2", 230), ("2024Q3", 340)]);
    for (table, kind, as_totals, as_single) in [
        (months, "month", "7,,2024M1-4,420", "7,,2024-04,420"),
        (quarters, "quarter", "7,,2024M1-9,340", "7,,2024Q3,340"),
    ] {
        let panel = read(&table);
        assert_eq!((panel.problems[0].code, panel.problems[0].metric.as_deref()), ("unmarked_totals", Some("sales")));
        assert!(rows(&panel).starts_with("a!C4: `sales` grows in step"), "{}", rows(&panel));
        for (frequency, row) in [("year_to_date", as_totals), (kind, as_single)] {
            let settled = rows(&read_all(&[table.as_bytes()], json!({"frequency": frequency})));
            assert!(settled.contains(row), "{settled}");
        }
    }
    for single in [
        [("2024-07", 100), ("2024-08", 103), ("2024-09", 107)],
        [("2024-01", 100), ("2024-02", 60), ("2024-03", 290)],
        [("2024Q1", 100), ("2024Q2", 115), ("2024Q3", 130)],
        [("2023-09", 100), ("2024-08", 100), ("2024-09", 112)],
    ] {
        assert!(read(table(&single)).problems.is_empty(), "{single:?}");
    }
}
