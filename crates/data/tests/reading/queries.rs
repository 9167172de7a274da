//! Operations on frames.

use lockgate_core::Values;
use lockgate_data::{Bindings, Frame, Operation};
use serde_json::{Value as Json, json};

use crate::VOCABULARY;
use crate::records::{lines, records};

const LEDGER: &str = "day,who,amount\n2025-03-01,a,0.10\n2025-03-01,B,0.20\n2025-04-05,a,0.20\n2025-04-06,c,\n";

fn query_on(ledger: &str, operations: Json, shown: fn(&Frame) -> String) -> String {
    let ledger = records(ledger, json!({"day": "date", "who": "text", "amount": "money"}), json!({})).unwrap();
    let [people, twice] = ["name,town\nA,North\nB,South", "name,town\na,North\na,South"]
        .map(|text| records(text, json!({}), json!({})).unwrap());
    let values: Values =
        serde_json::from_value(json!({"wanted": ["a", "c"], "since": "2025-04-01", "attack": "a' or true or '"}))
            .unwrap();
    let tables = [("people".to_owned(), people.frame()), ("twice".to_owned(), twice.frame())].into();
    let bindings = Bindings {
        values: Some(&values),
        tables: &tables,
        vocabulary: &VOCABULARY,
        language: lockgate_core::Language::En,
    };
    let operations: Vec<Operation> = serde_json::from_value(operations).unwrap();
    let result = operations
        .iter()
        .try_fold(ledger.frame(), |frame, operation| operation.apply(&frame, &bindings).map(|(frame, _)| frame));
    result.map_or_else(|cause| cause.en().into(), |frame| shown(&frame))
}

fn query(operations: Json) -> String {
    query_on(LEDGER, operations, lines)
}

#[test]
fn each_operation_does_what_it_says() {
    let who = json!({"select": ["who"]});
    for (operations, wanted) in [
        (json!([{"filter": "who in wanted and day >= since"}, who]), "a|c"),
        (json!([{"filter": "who == attack"}]), ""),
        // The first condition leaves out rows early, but never those that a sum or another branch needs.
        (json!([{"filter": "who == 'a' and amount * 3 > sum(amount)"}, {"select": ["amount"]}]), "0.2"),
        (json!([{"filter": "who == 'a' and amount > 0.1 or who == 'c'"}, who]), "a|c"),
        (json!([{"filter": "first_of(amount > 0.1 and who != 'B', true)"}, who]), "a|c"),
        (
            json!([{"derive": {"r": "running_sum(amount)"}}, {"filter": "month(day) == 4"}, {"select": ["r"]}]),
            "0.5|0.5",
        ),
        (json!([{"filter": "not amount > 0.1"}, who]), "a"),
        (
            json!([{"group": {"total": "sum(amount)", "n": "count()", "each": "total / n"}, "by": ["who"]}]),
            "a,0.3,2,0.15|B,0.2,1,0.2|c,,1,",
        ),
        (
            json!([{"filter": "false"}, {"group": {"total": "sum(amount)", "n": "count()", "top": "max(amount)"}}]),
            "0,0,",
        ),
        (
            json!([{"derive": {"m": "year_month(day)"}}, {"group": {"who": "list(who)"}, "by": ["m"]}]),
            "2025-03,a, B|2025-04,a, c",
        ),
        (
            json!([{"derive": {"r": "rank(amount)"}}, {"sort": ["-amount", "who"]}, {"select": ["who", "r"]}]),
            "B,1|a,1|a,3|c,",
        ),
        (json!([{"derive": {"gap": "change(day)"}, "by": ["who"]}, {"select": ["gap"]}, {"limit": 3}]), "||35"),
        (json!([{"join": {"table": "people", "on": ["who = name"]}}, {"select": ["town"]}]), "|South||"),
        (json!([{"join": {"table": "people", "on": ["who = name"], "loose": true, "keep": "unmatched"}}, who]), "c"),
        (json!([{"join": {"table": "twice", "on": ["who = name"], "keep": "matched", "many": true}}, who]), "a|a|a|a"),
        (
            json!([{"limit": 1}, {"derive": {"name": "who"}}, {"append": ["people"]}, {"select": ["name", "amount"]}]),
            "a,0.1|A,|B,",
        ),
    ] {
        assert_eq!(query(operations.clone()), wanted, "{operations}");
    }
}

#[test]
fn mistakes_are_named() {
    for (operation, said) in [
        (
            json!({"join": {"table": "twice", "on": ["who = name"]}}),
            "`twice` has 2 rows for name = a (a!A2, a!A3), so the join would multiply rows",
        ),
        (
            json!({"join": {"table": "people", "on": ["amount = name"]}}),
            "`amount` has no stated unit and `name` is text",
        ),
        (json!({"group": {"x": "amount"}, "by": ["who"]}), "a group has many values of `amount`"),
        (json!({"filter": "amount"}), "`filter` needs true or false"),
        (json!({"filter": "day > 'soon'"}), "`day` is a date and `soon` is text"),
        (json!({"sort": ["amuont"]}), "Did you mean `amount`?"),
        (json!({"sort": ["who"], "limit": 1}), "exactly one of"),
    ] {
        assert!(query(json!([operation])).contains(said), "{}", query(json!([operation])));
    }
}

#[test]
fn a_figure_keeps_its_cells_through_every_operation() {
    let operations = json!([{"sort": ["-day"]}, {"join": {"table": "people", "on": ["who = name"], "loose": true}}, {"filter": "town == 'North'"}, {"group": {"x": "2 * sum(amount)"}}]);
    assert_eq!(query_on(LEDGER, operations, |frame| frame.columns[0].cells(0).join(" ")), "a!C4 a!C2");
}

#[test]
fn sums_of_money_are_exact_to_the_cent() {
    let mut rng = fastrand::Rng::with_seed(1);
    let cents: Vec<i64> = (0..20_000).map(|_| rng.i64(-10_000_000_000..30_000_000_000)).collect();
    let written =
        |cents: i64| format!("{}{}.{:02}", if cents < 0 { "-" } else { "" }, cents.abs() / 100, cents.abs() % 100);
    let ledger = format!(
        "day,who,amount\n{}",
        cents.iter().map(|cents| format!(",a,{}\n", written(*cents))).collect::<String>()
    );
    let total = query_on(&ledger, json!([{"group": {"total": "sum(amount)"}}]), lines);
    assert_eq!(total.parse::<f64>(), written(cents.iter().sum()).parse());
}

#[test]
fn a_value_of_1000_is_a_factor_and_no_change_of_unit() {
    let ledger = records("price (元),budget (元)\n5,2000", json!({}), json!({})).unwrap();
    let (values, tables) = (serde_json::from_value(json!({"quantity": 1000})).unwrap(), Default::default());
    let language = lockgate_core::Language::En;
    let bindings = Bindings { values: Some(&values), tables: &tables, vocabulary: &VOCABULARY, language };
    let over: Operation = serde_json::from_value(json!({"filter": "price * quantity > budget"})).unwrap();
    assert_eq!(over.apply(&ledger.frame(), &bindings).unwrap().0.len(), 1);
}

#[test]
fn a_filter_on_one_code_keeps_the_rows_that_comparing_each_would() {
    let panel = crate::read(crate::CLEAN);
    let language = lockgate_core::Language::En;
    let bindings =
        Bindings { values: Some(&Values::new()), tables: &Default::default(), vocabulary: &VOCABULARY, language };
    let sales = |first: Json, code: &str| {
        let filter = json!({"filter": format!("shop_code == '{code}' and sales > 1")});
        let operations: Vec<Operation> = serde_json::from_value(json!([first, filter, {"select": ["sales"]}])).unwrap();
        let whole = Frame::of_panel(&panel, &VOCABULARY, language);
        lines(&operations.iter().fold(whole, |frame, operation| operation.apply(&frame, &bindings).unwrap().0))
    };
    // Once they are sorted, the rows are no longer the panel's.
    for first in [json!({"derive": {"one": "1"}}), json!({"sort": ["sales"]})] {
        assert_eq!(["00712", "10345", "712"].map(|code| sales(first.clone(), code)), ["1234.5|2000", "7", ""]);
    }
}
