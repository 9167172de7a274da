//! Functions that look at other rows: sums and their kin, ranks, and lags.

use std::collections::HashSet;

use indexmap::IndexSet;
use lockgate_core::period::Frequency;
use lockgate_core::{Text, text};

use super::{Formula, Outcome, Scope, arithmetic, expect};
use crate::frame::Measure::{In, Plain};
use crate::frame::{PERIOD, Picks};
use crate::{Datum, Kind, Series, Unit, definitions};

pub const USAGES: &[&str] = &[
    "sum(x)",
    "mean(x)",
    "median(x)",
    "min(x)",
    "max(x)",
    "stdev(x)",
    "count(x)",
    "distinct(x)",
    "first(x)",
    "last(x)",
    "list(x)",
    "rank(x)",
    "row_number()",
    "running_sum(x)",
    "lag(x, periods)",
    "change(x, periods)",
    "growth(x, periods)",
    "year_on_year(x)",
];
const SUMMARIES: [&str; 11] =
    ["sum", "mean", "median", "min", "max", "stdev", "count", "distinct", "first", "last", "list"];
const MOST_LISTED: usize = 50;
/// Of the rows of a group, how many are searched for the cells behind its value.
const MOST_TRACED: usize = 1000;

/// Whether a formula calls any of them.
pub fn is_in(formula: &Formula) -> bool {
    let Formula::Call(name, operands) = formula else { return false };
    // `min` and `max` of several operands stay within a row, and are taken for these all the same.
    USAGES.iter().any(|usage| usage.split('(').next() == Some(name)) || operands.iter().any(is_in)
}

pub fn call<'a>(scope: &Scope<'_, 'a>, name: &str, operands: &[Formula]) -> Option<Outcome<'a>> {
    Some(match (name, operands) {
        ("count", []) => summary(scope, name, &Formula::Constant(Datum::Boolean(true))),
        (_, [operand]) if SUMMARIES.contains(&name) => summary(scope, name, operand),
        ("rank" | "running_sum" | "row_number" | "lag" | "change" | "growth" | "year_on_year", _)
            if scope.detail.is_some() =>
        {
            Err(text!(
                "`{name}` 不能用在 `group` 里。请在它之后的 `derive` 里使用。",
                "`{name}` cannot stand in a `group`. Use it in a `derive` after that."
            ))
        }
        ("rank", [operand]) => scope.compute(operand).map(|series| rank(scope, series)),
        ("running_sum", [operand]) => scope.evaluate(operand).and_then(|series| running_sum(scope, series)),
        ("row_number", []) => {
            let mut numbers = vec![Datum::Blank; scope.frame.length];
            scope
                .groups
                .iter()
                .flat_map(|rows| rows.iter().zip(1..))
                .for_each(|(&row, number)| numbers[row] = Datum::of(f64::from(number)));
            Ok(Series::holding(Kind::Number, Plain, numbers))
        }
        ("lag" | "change" | "growth" | "year_on_year", [operand]) => {
            // Running totals overlap, so the one before is no base.
            let kind = frequency(scope).filter(|kind| name == "year_on_year" || *kind == Frequency::YearToDate);
            lagged(scope, name, operand, &Formula::Constant(Datum::Number(kind.map_or(1, Frequency::per_year).into())))
        }
        ("lag" | "change" | "growth", [operand, periods]) => lagged(scope, name, operand, periods),
        _ => return None,
    })
}

/// One value for each group, from those of its rows that are not blank.
fn summary<'a>(scope: &Scope<'_, 'a>, name: &str, operand: &Formula) -> Outcome<'a> {
    let series = Scope { frame: scope.detail.unwrap_or(scope.frame), detail: None, ..*scope }.evaluate(operand)?;
    let (kind, measure) = match name {
        "count" | "distinct" => (Kind::Number, Plain),
        "list" => (Kind::Text, Plain),
        "mean" | "median" | "stdev" if series.kind == Kind::Money => (Kind::Number, series.measure.clone()),
        _ => (series.kind, series.measure.clone()),
    };
    if ["sum", "mean", "median", "stdev"].contains(&name) {
        expect(&series, Kind::Number, name)?;
    }
    let is_counted = |datum: &Datum| !datum.is_blank() && (name != "count" || *datum != Datum::Boolean(false));
    let of_group = |all: &Vec<usize>| {
        let (rows, data): (Vec<usize>, Vec<Datum>) =
            all.iter().map(|&row| (row, series.get(row))).filter(|(_, datum)| is_counted(datum)).unzip();
        let chosen = match name {
            "first" => (0..data.len()).next(),
            "last" => (0..data.len()).next_back(),
            "min" => (0..data.len()).min_by(|&a, &b| data[a].order(&data[b])),
            "max" => (0..data.len()).min_by(|&a, &b| data[b].order(&data[a])),
            _ => None,
        };
        let rows: Picks =
            chosen.map_or(&rows[..], |at| &rows[at..=at]).iter().take(MOST_TRACED).copied().map(Some).collect();
        // Nothing adds up to 0, but the sum of blanks is not known.
        let is_nil = name == "sum" && all.is_empty();
        (
            chosen
                .map(|at| data[at].clone())
                .or_else(|| if is_nil { Some(Datum::of(0.0)) } else { summed_up(name, data, kind) })
                .unwrap_or_default(),
            rows,
        )
    };
    let (values, members): (Vec<Datum>, Vec<Picks>) = scope.groups.iter().map(of_group).unzip();
    let trace = series.tracer();
    let by_group = Series::holding(kind, measure, values).traced(move |group, trail| {
        let rows = &members[group];
        (0..rows.len()).filter_map(|at| rows.get(at)).for_each(|row| trace(row, trail));
    });
    if scope.detail.is_some() {
        return Ok(by_group);
    }
    let mut group_of = vec![None; scope.frame.length];
    scope.groups.iter().enumerate().for_each(|(group, rows)| rows.iter().for_each(|&row| group_of[row] = Some(group)));
    Ok(by_group.take(group_of.into()))
}

fn summed_up(name: &str, data: Vec<Datum>, kind: Kind) -> Option<Datum> {
    if name == "count" {
        return Some(Datum::of(data.len() as f64));
    }
    let mut numbers: Vec<f64> = data.iter().filter_map(Datum::number).collect();
    let count = numbers.len() as f64;
    // In order, so that no figure depends on the order of the file.
    numbers.sort_unstable_by(f64::total_cmp);
    Some(match name {
        "distinct" => Datum::of(data.iter().collect::<HashSet<_>>().len() as f64),
        _ if data.is_empty() => return None,
        "list" => {
            let words: IndexSet<String> = data.into_iter().map(|datum| datum.settled().to_string()).collect();
            let shown =
                words.iter().take(MOST_LISTED).map(String::as_str).chain((words.len() > MOST_LISTED).then_some("…"));
            Datum::Text(shown.collect::<Vec<_>>().join(", ").into())
        }
        "sum" if kind == Kind::Money => {
            Datum::of(numbers.iter().map(|amount| (amount * 100.0).round() as i128).sum::<i128>() as f64 / 100.0)
        }
        "sum" => Datum::of(total(numbers)),
        "mean" => Datum::of(total(numbers) / count),
        "median" => Datum::of(definitions::median(&numbers)?),
        _ => {
            let mean = total(numbers.iter().copied()) / count;
            Datum::of((total(numbers.iter().map(|number| (number - mean).powi(2))) / (count - 1.0)).sqrt())
        }
    })
}

/// Neumaier's sum, which keeps what each addition rounds off.
fn total(numbers: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, lost) = numbers.into_iter().fold((0.0f64, 0.0), |(sum, lost), number| {
        let next = sum + number;
        (next, lost + if sum.abs() >= number.abs() { sum - next + number } else { number - next + sum })
    });
    sum + lost
}

fn running_sum<'a>(scope: &Scope<'_, 'a>, series: Series<'a>) -> Outcome<'a> {
    expect(&series, Kind::Number, "running_sum")?;
    let mut sums = vec![Datum::Blank; scope.frame.length];
    let mut before = vec![None; scope.frame.length];
    for rows in scope.groups {
        let mut sum = 0.0;
        for (at, &row) in rows.iter().enumerate() {
            sum = arithmetic::added(sum, series.get(row).number().unwrap_or(0.0));
            sum = if series.kind == Kind::Money { arithmetic::cents(sum) } else { sum };
            (sums[row], before[row]) = (Datum::of(sum), at.checked_sub(1).map(|at| rows[at]));
        }
    }
    Ok(Series::holding(series.kind, series.measure.clone(), sums).traced(move |row, trail| {
        std::iter::successors(Some(row), |row| before[*row]).take(30).for_each(|row| series.trace(row, trail))
    }))
}

/// 1 is the highest. Equal values share the best rank.
fn rank<'a>(scope: &Scope<'_, 'a>, series: Series<'a>) -> Series<'a> {
    let mut ranks = vec![Datum::Blank; scope.frame.length];
    for rows in scope.groups {
        let mut ranked: Vec<(usize, Datum)> =
            rows.iter().map(|&row| (row, series.get(row))).filter(|(_, datum)| !datum.is_blank()).collect();
        ranked.sort_by(|a, b| b.1.order(&a.1));
        for (row, own) in &ranked {
            ranks[*row] = Datum::of(definitions::rank(&ranked, |(_, other)| other > own) as f64);
        }
    }
    Series::holding(Kind::Number, Plain, ranks).made_of(&[series])
}

fn frequency(scope: &Scope) -> Option<Frequency> {
    let periods = scope.frame.columns.iter().find(|column| column.name == PERIOD)?;
    (0..scope.frame.length)
        .find_map(|row| if let Datum::Period(period) = periods.get(row) { Some(period.frequency) } else { None })
}

/// For each row, the one so many periods earlier for its entity; in a table with no period, so many rows earlier.
fn earlier(scope: &Scope, steps: i32) -> Result<Picks, Text> {
    let frame = scope.frame;
    let mut rows = vec![None; scope.frame.length];
    let column = |name: &str| frame.columns.iter().find(|column| column.name == name);
    let noun = &scope.vocabulary.entity;
    let Some(period) = column(PERIOD).filter(|period| period.kind == Kind::Period) else {
        for group in scope.histories {
            group.iter().enumerate().for_each(|(at, &row)| {
                rows[row] = at.checked_add_signed(-steps as isize).and_then(|at| group.get(at).copied())
            });
        }
        return Ok(rows.into());
    };
    let entity = column(&format!("{noun}_code")).or(column(&format!("{noun}_name")));
    let mut known = foldhash::HashMap::default();
    for group in scope.histories {
        let key = |row: usize, steps: i32| match period.get(row) {
            Datum::Period(period) => Some((entity.map(|entity| entity.get(row)), period.plus(-steps))),
            _ => None,
        };
        known.clear();
        known.shrink_to(2 * group.len());
        if let Some((_, twice)) =
            group.iter().filter_map(|&row| known.insert(key(row, 0)?, row).and_then(|_| key(row, 0))).next()
        {
            return Err(text!(
                "{twice} 期有不止一行，无法确定上一期是哪一行。请用 `by` 列出区分它们的列。",
                "more than one row is about {twice}, so the row before is not clear. List the columns that tell them apart under `by`."
            ));
        }
        group.iter().for_each(|&row| rows[row] = key(row, steps).and_then(|key| known.get(&key).copied()));
    }
    Ok(rows.into())
}

fn lagged<'a>(scope: &Scope<'_, 'a>, name: &str, operand: &Formula, periods: &Formula) -> Outcome<'a> {
    let (mut now, periods) = (scope.evaluate(operand)?, scope.evaluate(periods)?);
    let steps = match periods.is_constant.then(|| periods.get(0).number()).flatten() {
        _ if periods.kind == Kind::Any => return Ok(Series::unknown()),
        Some(steps) if steps.fract() == 0.0 && steps.abs() < 1e6 => steps as i32,
        _ => {
            return Err(text!(
                "`{name}` 的期数必须是一个固定的整数。请写成 `{name}(x, 4)` 这样。",
                "`{name}` needs one whole number of periods. Write it like `{name}(x, 4)`."
            ));
        }
    };
    (now.is_constant, now.label) = (false, Text::default());
    let before = now.take(earlier(scope, steps)?);
    match name {
        "lag" => Ok(before),
        "change" => arithmetic::call(scope, "-", &[now, before]).unwrap_or(Ok(Series::unknown())),
        _ => expect(&now, Kind::Number, name).map(|()| {
            scope.each((Kind::Number, In(Unit::percent())), &[now, before], |data| {
                definitions::growth(data[0].number()?, data[1].number()?).map(Datum::of)
            })
        }),
    }
}
