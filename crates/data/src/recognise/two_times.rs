//! A table with two columns that are both headed as its time, such as `year` and `period`.

use lockgate_core::period::Period;
use lockgate_core::text;

use super::roles::{Roles, Sample};
use crate::Problem;
use crate::when::When;
use crate::words::Role;

/// Takes them as a year and its part, or as the same time twice. Where they disagree, the user must choose.
pub fn settle(sample: &Sample, roles: &mut Roles, place: &str) -> Result<(), Box<Problem>> {
    let Some(&taken) = roles.keys.get(&Role::Period).filter(|_| !roles.named.contains(&Role::Period)) else {
        return Ok(());
    };
    let is_dated = |column: usize| sample.mostly(column, 70, |text| When::dated(text).is_some());
    let holds_parts =
        |column: usize| !is_dated(column) && sample.mostly(column, 70, |text| Period::parse_part(text).is_some());
    for other in std::mem::take(&mut roles.other_periods) {
        let has_parts = [Role::Quarter, Role::Month].iter().any(|role| roles.keys.contains_key(role));
        let year_and_part =
            [(taken, other), (other, taken)].into_iter().find(|&(year, part)| is_dated(year) && holds_parts(part));
        if let Some((year, part)) = year_and_part.filter(|_| !has_parts) {
            roles.keys.extend([(Role::Period, year), (Role::Month, part)]);
        } else if is_dated(other) && is_dated(taken) && agree(sample, taken, other) {
            roles.asides.push(other);
        } else if is_dated(other) {
            return Err(unsettled(sample, [taken, other], place).into());
        }
    }
    Ok(())
}

/// Whether both give the same year in each row that has both.
fn agree(sample: &Sample, one: usize, other: usize) -> bool {
    let year = |text: &str| {
        When::dated(text).map(|when| match when {
            When::Period(period) => period.in_year(),
            When::Day(year, ..) | When::EitherDay(year, ..) | When::Dotted(year, _) => year.into(),
        })
    };
    let years = sample.rows.iter().filter_map(|row| year(&row.text(one)).zip(year(&row.text(other))));
    years.into_iter().all(|(one, other)| one == other)
}

fn unsettled(sample: &Sample, columns: [usize; 2], place: &str) -> Problem {
    let [one, other] = columns.map(|column| sample.headers[column].join(" ").trim().to_owned());
    let cause = text!(
        "`{one}` 和 `{other}` 两列都像是时期，而两者并不一致。请用 `--time 列名` 指明是哪一列。如果其中一列是月份或季度的序号，请把它的表头改为“月份”或“季度”。",
        "the columns `{one}` and `{other}` both seem to hold the period, and they disagree. Say which does with `--time COLUMN`. If one numbers the months or quarters, head it `month` or `quarter`."
    );
    Problem::new("two_period_columns", place.to_owned(), cause)
}
