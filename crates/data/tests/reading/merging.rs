use serde_json::json;

use crate::{read_all, rows};

fn merged(first: &str, second: &str) -> String {
    rows(&read_all(&[first.replace('|', "\n").as_bytes(), second.replace('|', "\n").as_bytes()], json!({})))
}

#[test]
fn files_merge_on_entity_and_period_in_one_unit() {
    let first = "code,name,year,sales (元)|00712,青岚店,2020,978402.1";
    for (second, wanted) in [
        ("code,year,销售额(万元)|712,2021,1.1", "sales (元)|00712,青岚店,2020,978402.1|00712,青岚店,2021,11000"),
        ("name,year,staff|青岚,2020,3", "sales (元),staff|00712,青岚店,2020,978402.1,3"),
        ("code,year,turnover (ten thousand yuan)|712,2020,97.84", "sales (元)|00712,青岚店,2020,978402.1"),
        ("code,year,sales|712,2020,978402.1|712,2021,5", "sales (元)|00712,青岚店,2020,978402.1|00712,青岚店,2021,5"),
        ("code,year,sales (EUR)|712,2020,9", "sales (元),sales (EUR)|00712,青岚店,2020,978402.1,9"),
        ("code,floors|712,2", "sales (元),floors|00712,青岚店,2020,978402.1,2"),
    ] {
        assert_eq!(merged(first, second), wanted);
    }
    assert_eq!(merged("name,x|青岚,1", "name,y|青岚店,2"), "x,y|,青岚店,,1,2");
    assert_eq!(merged("code,x|320102000000,1", "code,y|320102,2"), "x,y|320102,,,1,2");
}

#[test]
fn a_conflict_names_both_cells() {
    let first = "code,name,year,sales (元)|7,Mill,2020,978402.1|8,Mill,2020,5";
    for (second, said) in [
        (
            "year,code,sales (万元)|2020,7,97.9",
            "a!D2 and b!C2: both give `sales` of 7 Mill (2020), as 978402.1 and as 979000",
        ),
        ("code,year,sales|7,2021,9", "a!D2 and b!C2: `sales` has values with 元 and no unit"),
        ("code,year,sales (EUR)|7,2021,9", "a!D2 and b!C2: `sales` has values with 元 and EUR"),
        ("name,year,staff|Mill,2020,3", "b!C2: more than one shop is called `Mill`"),
        ("code,staff|7,3", "b!B2: `staff` has no period"),
    ] {
        assert!(merged(first, second).starts_with(said), "{}", merged(first, second));
    }
}

#[test]
fn the_preferred_row_gives_its_words_as_well_as_its_numbers() {
    let table = "code,year,size,sales\n1,2020,small,1\n1,2020,large,2\n2,2020,small,3\n";
    for (prefer, wanted) in [("first", ("small", 1.0)), ("last", ("large", 2.0))] {
        let panel = crate::read_all(&[table.as_bytes()], serde_json::json!({"prefer": prefer}));
        assert_eq!((panel.text_columns[0].get(0).unwrap(), panel.columns[0].values().unwrap()[0]), wanted);
    }
}

#[test]
fn texts_that_disagree_are_told_and_follow_prefer() {
    let (hill, lake) = ("code,year,sales,kind\n7,2020,5,hill\n", "name,code,year,kind\nMill,7,2020,lake\n");
    let both = format!("{hill}7,2020,5,lake\n");
    for (files, later) in [(vec![hill.as_bytes(), lake.as_bytes()], "b!D2"), (vec![both.as_bytes()], "a!D3")] {
        for (hints, wanted) in
            [(json!({}), "lake"), (json!({"prefer": "first"}), "hill"), (json!({"prefer": "last"}), "lake")]
        {
            let panel = read_all(&files, hints.clone());
            assert_eq!(panel.text_columns[0].get(0), Some(wanted));
            let note = format!("kind: a!D2 (hill) and {later} (lake) disagree");
            let is_told = panel.notes.iter().any(|one| one.en().starts_with(&note));
            assert_eq!(is_told, hints == json!({}), "{:?}", panel.notes);
        }
    }
}

#[test]
fn a_column_of_texts_that_disagree_can_neither_filter_nor_group() {
    let table = "code,year,sales,kind\n7,2020,5,hill\n8,2020,6,hill\n7,2020,5,lake\n".as_bytes();
    let filtered = |prefer| rows(&read_all(&[table], json!({"filters": {"kind": "hill"}, "prefer": prefer})));
    assert!(filtered(None).contains("kind: a!D2 (hill) and a!D4 (lake) disagree"), "{}", filtered(None));
    assert_eq!([filtered(Some("first")), filtered(Some("last"))], ["sales|7,,2020,5|8,,2020,6", "sales|8,,2020,6"]);

    let panel = read_all(&[table], json!({}));
    let kind = lockgate_core::spec::FieldType::Grouping;
    let refused = lockgate_data::values_of("kind", kind, &panel, &Default::default(), &crate::VOCABULARY).unwrap_err();
    assert!(refused.to_string().contains("disagree") && panel.usable().is_ok(), "{refused}");
}

#[test]
fn yes_beside_no_is_a_conflict() {
    let table = "code,year,pilot\n7,2020,yes\n8,2020,no\n7,2020,no\n".as_bytes();
    let said = rows(&read_all(&[table], json!({})));
    assert!(said.starts_with("a!C2 and a!C4: both give `pilot` of 7 (2020), as 1 and as 0"), "{said}");
    assert_eq!(rows(&read_all(&[table], json!({"prefer": "first"}))), "pilot|7,,2020,1|8,,2020,0");
}

#[test]
fn a_number_among_texts_disagrees_as_a_text_does() {
    for [first, last] in [["hill", "3"], ["3", "hill"], ["yes", "0"]] {
        let table = format!("code,year,sales,kind\n8,2020,4,lake\n9,2020,6,moor\n7,2020,5,{first}\n7,2020,5,{last}\n");
        for (hints, wanted) in
            [(json!({}), last), (json!({"prefer": "first"}), first), (json!({"prefer": "last"}), last)]
        {
            let panel = read_all(&[table.as_bytes()], hints.clone());
            let row = (0..3).find(|&row| !["lake", "moor"].contains(&panel.text_columns[0].get(row).unwrap())).unwrap();
            assert_eq!(panel.text_columns[0].get(row), Some(wanted));
            let note = format!("kind: a!D4 ({first}) and a!D5 ({last}) disagree");
            assert_eq!(panel.notes.iter().any(|one| one.en().starts_with(&note)), hints == json!({}));
        }
    }
}
