//! Metrics that a request computes, and rows that it leaves out.

use serde_json::{Value as Json, json};

use crate::{read_all, rows};

const SHOPS: &str = "code,town,year,sales (亿元),rent (万元),staff (万人),floors,share (%)
1,North,2020,3,600,0.5,1,10
1,North,2021,3.3,0,,2,12
1,North,2023,6,300,1,2,15
2,South,2020,1,200,2,4,
2,South,2021,,400,2,4,30
";

/// Its unit and its values, or else why there are none.
fn computed(formula: &str) -> Json {
    let panel = read_all(&[SHOPS.as_bytes()], json!({"formulas": {"x": formula}}));
    match panel.columns.iter().find(|column| column.id == "x") {
        Some(column) => json!([column.unit.as_ref().map(|unit| &unit.name), column.values().unwrap()]),
        None => rows(&panel).into(),
    }
}

#[test]
fn units_convert_and_a_blank_or_a_zero_denominator_gives_a_blank() {
    for (formula, wanted) in [
        ("sales / rent", json!([null, [50.0, null, 200.0, 50.0, null]])),
        ("销售额 ÷ （rent） × １００", json!(["%", [5000.0, null, 20000.0, 5000.0, null]])),
        ("sales * 10000 / rent", json!([null, [50.0, null, 200.0, 50.0, null]])),
        ("rent + sales", json!(["万元", [30600.0, 33000.0, 60300.0, 10200.0, null]])),
        ("rent / staff", json!(["元/人", [1200.0, null, 300.0, 100.0, 200.0]])),
        ("rent / staff * staff", json!(["万元", [600.0, null, 300.0, 200.0, 400.0]])),
        ("convert(rent, '元') / plain(floors)", json!(["元", [6e6, 0.0, 1.5e6, 5e5, 1e6]])),
        ("rent * share / 100", json!(["万元", [60.0, 0.0, 45.0, null, 120.0]])),
        ("rent * share", json!(["万元", [60.0, 0.0, 45.0, null, 120.0]])),
        ("share / 100 * rent", json!(["万元", [60.0, 0.0, 45.0, null, 120.0]])),
        ("100 * rent / sales", json!(["%", [2.0, 0.0, 0.5, 2.0, null]])),
        ("100 * plain(floors) / 8 / 1", json!(["%", [12.5, 25.0, 25.0, 50.0, 50.0]])),
        ("100 * count(floors > 1) / count()", json!(["%", [50.0, 100.0, 100.0, 50.0, 100.0]])),
        ("sales / staff * 10000", json!(["元/人", [60000.0, null, 60000.0, 5000.0, null]])),
        ("rent * 5%", json!(["万元", [30.0, 0.0, 15.0, 10.0, 20.0]])),
        ("rent / sales >= 2%", json!([null, [1.0, 0.0, 0.0, 1.0, null]])),
        ("log10(rent / 2)", json!([null, [2.47712125471966, null, 2.17609125905568, 2.0, 2.30102999566398]])),
        ("1 / (0.3 * floors - 0.1 * floors - 0.2 * floors)", json!([null, [null, null, null, null, null]])),
    ] {
        assert_eq!(computed(formula), wanted, "{formula}");
    }
}

#[test]
fn a_lag_keeps_to_its_entity_and_to_the_calendar_and_a_sum_to_its_period() {
    assert_eq!(computed("growth(sales)"), json!(["%", [null, 10.0, null, null, null]]));
    assert_eq!(computed("lag(rent, 2)"), json!(["万元", [null, null, 0.0, null, null]]));
    assert_eq!(computed("growth(rent, 2)"), json!(["%", [null, null, null, null, null]]));
    assert_eq!(computed("sales / sum(sales)"), json!([null, [0.75, 1.0, 1.0, 0.25, null]]));
    assert_eq!(computed("rank(rent)"), json!([null, [1.0, 2.0, 1.0, 2.0, 1.0]]));
}

#[test]
fn what_cannot_be_computed_is_refused_with_its_cause() {
    for (formula, said) in [
        ("sales + staff", "`sales` is in 亿元 and `staff` is in 万人"),
        ("sales / floors", "`--unit floors=UNIT`"),
        ("convert(sales, '人')", "cannot be converted to 人"),
        ("sales + town", "`town` is text"),
        ("slaes * 2", "Did you mean `sales`?"),
        ("lgo(sales)", "no function `lgo`"),
        ("lag(sales, floors)", "one whole number"),
        ("(sales", "cannot read the formula"),
        (&"1 + ".repeat(5000), "past the limit of 200 operators"),
    ] {
        assert!(computed(formula).as_str().is_some_and(|got| got.contains(said)), "{formula}: {}", computed(formula));
    }
}

#[test]
fn a_computed_value_keeps_the_cells_of_its_operands_through_a_filter() {
    let panel =
        read_all(&[SHOPS.as_bytes()], json!({"formulas": {"x": "growth(sales)"}, "filters": {"year": "2021.."}}));
    assert_eq!(panel.cells(panel.columns.last().unwrap(), 0), ["a!D3", "a!D2"]);
}

#[test]
fn filters_take_lists_ranges_and_beginnings_and_refuse_what_matches_nothing() {
    let left = |filters: Json| {
        let panel = read_all(&[SHOPS.as_bytes()], json!({"filters": filters}));
        let row = |row: &lockgate_data::Row| format!("{}:{}", panel.entities[row.entity].code, row.period.unwrap());
        if panel.problems.is_empty() { panel.rows.iter().map(row).collect::<Vec<_>>().join(" ") } else { rows(&panel) }
    };
    assert_eq!(left(json!({"town": "south"})), "2:2020 2:2021");
    assert_eq!(left(json!({"year": "2021-2023", "shop": "1"})), "1:2021 1:2023");
    assert_eq!(left(json!({"period": "..2020,2023", "town": "N*"})), "1:2020 1:2023");
    assert_eq!(left(json!({"town!": "North"})), "2:2020 2:2021");
    assert_eq!(left(json!({"rent": "300..400"})), "1:2023 2:2021");
    assert!(left(json!({"town": "North,Suoth"})).ends_with("no row fits `Suoth`. Did you mean `South`?"));
}
