//! A model's tables come printed. In a workbook their figures must be numbers again, or nobody can compute with them.

use lockgate_core::Value;
use lockgate_core::expr::number;
use lockgate_core::shown::Table;

/// Only in columns of no declared type. The first holds names, which may look like numbers.
pub fn with_numbers(mut table: Table) -> Table {
    for (at, column) in table.columns.iter_mut().enumerate().skip(1).filter(|(_, column)| column.kind.is_empty()) {
        let read = |row: &Vec<Value>| figure(row[at].as_str()?).map(|(value, unit)| (value, unit.to_owned()));
        let figures: Vec<Option<(f64, String)>> = table.rows.iter().map(read).collect();
        let is_blank = |row: &Vec<Value>| matches!(row[at].as_str(), Some("" | "—"));
        // A unit moves to the header only if it is that of the whole column.
        let shared = figures.iter().flatten().next().map(|(_, unit)| unit.clone()).filter(|unit| {
            let has_it = |own: &Option<(f64, String)>| own.as_ref().is_some_and(|own| own.1 == *unit);
            table.rows.iter().zip(&figures).all(|(row, own)| has_it(own) || is_blank(row))
        });
        let shared = shared.unwrap_or_default();
        for (row, own) in table.rows.iter_mut().zip(figures) {
            if let Some((value, _)) = own.filter(|(_, unit)| *unit == shared) {
                row[at] = value.into();
            }
        }
        column.unit = column.unit.take().or(Some(shared).filter(|unit| !unit.is_empty()));
    }
    table
}

/// Its value and its unit, if it is printed just as a figure is. A code such as 007 or 130102 is not.
fn figure(text: &str) -> Option<(f64, &str)> {
    let (digits, unit) = text.split_once(' ').unwrap_or((text, ""));
    let value: f64 = digits.replace(',', "").parse().ok().filter(|value: &f64| value.is_finite())?;
    let places = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    (number(value, Some(places)) == digits).then_some((value, unit))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn figures_become_numbers_and_codes_stay_text() {
        let printed = json!({
            "columns": ["Group", "Forecast", "p", "Members"],
            "rows": [["1", "1,204.50 亿元", "0.057", "007"], ["2", "—", "< 0.001", "130102"], ["3", "-4.02 亿元", "1", "3 towns"]],
        });
        let table = with_numbers(lockgate_core::shown::table_of(&Value::of(printed)).unwrap());
        assert_eq!(table.columns[1].title(), "Forecast (亿元)");
        assert_eq!(
            serde_json::to_value(&table.rows).unwrap(),
            json!([["1", 1204.5, 0.057, "007"], ["2", "—", "< 0.001", "130102"], ["3", -4.02, 1.0, "3 towns"]])
        );
    }
}
