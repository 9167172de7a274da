//! The operators, and what they do with units.

use std::cmp::Ordering;

use lockgate_core::period::Frequency;
use lockgate_core::{Text, text};

use super::{Outcome, Scope, called, expect};
use crate::frame::Hundred;
use crate::frame::Measure::{self, In, Plain, Unstated};
use crate::{Datum, Kind, Series, Unit};

const TRUTH: (Kind, Measure) = (Kind::Boolean, Plain);

pub fn call<'a>(scope: &Scope<'_, 'a>, sign: &str, operands: &[Series<'a>]) -> Option<Outcome<'a>> {
    let compare = |holds: fn(Ordering) -> bool| {
        alike(operands)
            .map(|both| scope.each(TRUTH, &both, |data| Some(Datum::Boolean(holds(order(&data[0], &data[1])?)))))
    };
    let all = |kind: Kind| operands.iter().try_for_each(|operand| expect(operand, kind, sign));
    Some(match (sign, operands) {
        ("==", _) => compare(Ordering::is_eq),
        ("!=", _) => compare(Ordering::is_ne),
        ("<", _) => compare(Ordering::is_lt),
        ("<=", _) => compare(Ordering::is_le),
        (">", _) => compare(Ordering::is_gt),
        (">=", _) => compare(Ordering::is_ge),
        ("in", _) => alike(operands).map(|all| {
            scope.each(TRUTH, &all, |data| {
                (!data[0].is_blank()).then(|| {
                    Datum::Boolean(data[1..].iter().any(|other| order(&data[0], other) == Some(Ordering::Equal)))
                })
            })
        }),
        ("is none", _) => Ok(scope.each(TRUTH, operands, |data| Some(Datum::Boolean(data[0].is_blank())))),
        ("not", _) => {
            all(Kind::Boolean).map(|()| scope.each(TRUTH, operands, |data| Some(Datum::Boolean(!data[0].boolean()?))))
        }
        // One side may decide though the other is blank.
        ("and" | "or", _) => all(Kind::Boolean).map(|()| {
            let decisive = Datum::Boolean(sign == "or");
            scope.each(TRUTH, operands, |data| {
                if data.contains(&decisive) {
                    Some(decisive.clone())
                } else {
                    data[0].boolean().and(Some(data[1].clone()))
                }
            })
        }),
        ("if", [test, arms @ ..]) => expect(test, Kind::Boolean, sign).and_then(|()| alike(arms)).map(|arms| {
            let like = common(&arms);
            let operands = [std::slice::from_ref(test), &arms].concat();
            scope.each(like, &operands, |data| Some(data[if data[0].boolean()? { 1 } else { 2 }].clone()))
        }),
        ("~", _) => Ok(scope.each((Kind::Text, Plain), operands, |data| {
            data.iter()
                .all(|datum| !datum.is_blank())
                .then(|| Datum::Text(format!("{}{}", data[0].clone().settled(), data[1].clone().settled()).into()))
        })),
        ("%", [number]) => Ok(scope.each((Kind::Number, In(Unit::percent())), operands, |_| Some(number.get(0)))),
        ("negative", [_]) => all(Kind::Number)
            .map(|()| scope.each(common(operands), operands, |data| Some(Datum::of(-data[0].number()?)))),
        ("+" | "-", [left, right]) => sum(scope, left, right, if sign == "+" { 1 } else { -1 }),
        ("*" | "/", [left, right]) => all(Kind::Number).and_then(|()| product(scope, left, right, sign == "/")),
        ("**", [base, _]) => all(Kind::Number).map(|()| {
            let measure = if base.measure == Plain { Plain } else { Unstated };
            scope.each((Kind::Number, measure), operands, |data| {
                Some(Datum::of(data[0].number()?.powf(data[1].number()?)))
            })
        }),
        _ => return None,
    })
}

/// A year is compared with the year of a shorter period. Other periods of two kinds are compared by their ends.
fn order(left: &Datum, right: &Datum) -> Option<Ordering> {
    match (left, right) {
        (Datum::Blank, _) | (_, Datum::Blank) => None,
        (Datum::Period(a), Datum::Period(b)) if a.frequency != b.frequency => {
            let has_year = [a, b].iter().any(|one| one.frequency == Frequency::Year);
            Some(if has_year { a.in_year().cmp(&b.in_year()) } else { a.to_date().cmp(&b.to_date()) })
        }
        (Datum::Number(a), Datum::Number(b)) if (a - b).abs() <= 2e-15 * a.abs() => Some(Ordering::Equal),
        _ => Some(left.order(right)),
    }
}

/// The kind and measure of operands that have been made alike.
pub fn common(operands: &[Series]) -> (Kind, Measure) {
    let known = || operands.iter().filter(|one| one.kind != Kind::Any);
    let Some(model) = known().find(|one| !one.is_constant).or(known().next()) else { return (Kind::Any, Plain) };
    let has_cents = |one: &Series| one.is_constant && one.get(0).number().is_some_and(|number| cents(number) == number);
    let is_money = known().all(|one| one.kind == Kind::Money || has_cents(one));
    let measure = known().map(|one| &one.measure).find(|measure| **measure != Plain).unwrap_or(&Plain);
    // Beside a column that is not yet known, a number could turn out to have any unit.
    let is_open = model.is_constant && operands.iter().any(|one| one.kind == Kind::Any && !one.is_constant);
    (
        if is_open {
            Kind::Any
        } else if model.kind == Kind::Money && !is_money {
            Kind::Number
        } else {
            model.kind
        },
        measure.clone(),
    )
}

/// To the 15 digits that the larger has. So 0.3 - 0.1 - 0.2 is 0, and as a denominator gives a blank.
pub fn added(a: f64, b: f64) -> f64 {
    if (a < 0.0) == (b < 0.0) {
        return a + b;
    }
    let places = 14.0 - a.abs().max(b.abs()).log10().floor();
    let scale = 10f64.powi(places as i32);
    if (0.0..=22.0).contains(&places) { ((a + b) * scale).round() / scale } else { a + b }
}

pub fn cents(amount: f64) -> f64 {
    (amount * 100.0).round() / 100.0
}

/// The operands in one kind and unit: those of the first that has any.
pub fn alike<'a>(operands: &[Series<'a>]) -> Result<Vec<Series<'a>>, Text> {
    let known = || operands.iter().filter(|one| one.kind != Kind::Any);
    let Some(model) = known().min_by_key(|one| (one.is_constant, one.unit().is_none())) else {
        return Ok(operands.to_vec());
    };
    let like_it = |one: &Series<'a>| match (&one.measure, &model.measure) {
        _ if one.kind == Kind::Any => Ok(one.clone()),
        _ if !(one.kind.is_number() && model.kind.is_number()) => {
            match one.is_constant.then(|| one.get(0).read_as(model.kind)).flatten() {
                _ if one.kind == model.kind => Ok(one.clone()),
                Some(datum) => Ok(Series::constant(datum)),
                None => Err(mismatch(model, one)),
            }
        }
        (Plain, _) if one.is_constant => Ok(one.clone()),
        (Plain | Unstated, Plain | Unstated) => Ok(one.clone()),
        // 120% beside a ratio.
        (In(own), Plain) if own.is_percent() => Ok(scaled(one, own.factor / 100.0, Plain)),
        (In(own), In(wanted)) if own.base == wanted.base => converted(one, wanted),
        (Plain, In(wanted)) if wanted.is_percent() => converted(one, wanted),
        _ => Err(mismatch(model, one)),
    };
    operands.iter().map(like_it).collect()
}

fn scaled<'a>(series: &Series<'a>, factor: f64, measure: Measure) -> Series<'a> {
    let mut scaled = match factor == 1.0 && series.kind.is_number() {
        true => series.clone(),
        false => series.mapped(move |datum| datum.number().map_or(Datum::Blank, |number| Datum::of(number * factor))),
    };
    (scaled.measure, scaled.kind) = (measure, if factor == 1.0 { series.kind } else { Kind::Number });
    scaled
}

/// A ratio becomes a percentage, and a number that was written out simply takes the unit.
pub fn converted<'a>(series: &Series<'a>, unit: &Unit) -> Outcome<'a> {
    expect(series, Kind::Number, "convert")?;
    let factor = match &series.measure {
        _ if series.kind == Kind::Any => Some(1.0),
        In(own) => own.factor_to(unit),
        Plain if series.is_constant => Some(1.0),
        Plain => unit.is_percent().then(|| 100.0 / unit.factor),
        Unstated => None,
    };
    factor.map(|factor| scaled(series, factor, In(unit.clone()))).ok_or_else(|| {
        let it = described(series);
        let name = &unit.name;
        let (zh, en) = (it.zh(), it.en());
        text!("{zh}，无法换算成 {name}。请核对公式，或用 `--unit 列=单位` 给出单位。", "{en}, and cannot be converted to {name}. Check the formula, or give a column its unit with `--unit NAME=UNIT`.")
    })
}

fn described(series: &Series) -> Text {
    let name = called(series);
    let noun = series.kind.noun();
    let zh = name.zh();
    let en = name.en();
    let noun_zh = noun.zh();
    let noun = noun.en();
    match &series.measure {
        _ if !series.kind.is_number() => text!("{zh} 是{noun_zh}", "{en} is {noun}"),
        In(Unit { name, .. }) => text!("{zh} 的单位是 {name}", "{en} is in {name}"),
        Plain => text!("{zh} 是纯数", "{en} is a plain number"),
        Unstated => text!("{zh} 没有注明单位", "{en} has no stated unit"),
    }
}

fn mismatch<'a>(left: &Series<'a>, right: &Series<'a>) -> Text {
    let fix = match [left, right].iter().find(|one| one.measure == Unstated && one.kind.is_number()) {
        _ if !left.kind.is_number() || !right.kind.is_number() => {
            text!("请核对列名；文字和日期要加引号。", "Check the columns, and put text and dates in quotes.")
        }
        Some(Series { name, .. }) => {
            let name = if name.is_empty() { "NAME" } else { name };
            text!(
                "请用 `--unit {name}=单位` 给出单位；若本无单位，写成 `plain({name})`。",
                "Give it one with `--unit {name}=UNIT`; if it has none, write `plain({name})`."
            )
        }
        None => text!("请核对公式和表头的单位。", "Check the formula, and the units in the headers."),
    };
    let words = [described(left), described(right), fix];
    let ([left_zh, right_zh, fix_zh], [left, right, fix]) =
        (words.each_ref().map(Text::zh), words.each_ref().map(Text::en));
    text!(
        "{left_zh}，而 {right_zh}，二者不能一起运算。{fix_zh}",
        "{left} and {right}, so they cannot be combined. {fix}"
    )
}

fn sum<'a>(scope: &Scope<'_, 'a>, left: &Series<'a>, right: &Series<'a>, sign: i8) -> Outcome<'a> {
    let both = [left.clone(), right.clone()];
    if matches!(left.kind, Kind::Date | Kind::Period) && right.kind.is_number() {
        return Ok(scope.each((left.kind, Plain), &both, |data| {
            let steps = (data[1].number().filter(|steps| steps.abs() < 1e6)? * f64::from(sign)) as i32;
            match data[0] {
                Datum::Date(date) => date.checked_add(jiff::Span::new().days(steps)).ok().map(Datum::Date),
                Datum::Period(period) => Some(Datum::Period(period.plus(steps))),
                _ => None,
            }
        }));
    }
    let both = alike(&both)?;
    let (kind, measure) = common(&both);
    let is_span = matches!(kind, Kind::Date | Kind::Period) && (sign < 0 || right.kind == Kind::Any);
    both.iter().filter(|_| !is_span).try_for_each(|one| expect(one, Kind::Number, if sign > 0 { "+" } else { "-" }))?;
    let kind = if !is_span {
        kind
    } else if right.kind == Kind::Any {
        Kind::Any
    } else {
        Kind::Number
    };
    Ok(scope.each((kind, measure), &both, |data| match (&data[0], &data[1]) {
        (Datum::Date(a), Datum::Date(b)) => Some(Datum::of((*a - *b).get_days().into())),
        (Datum::Period(a), Datum::Period(b)) => {
            (a.frequency == b.frequency).then(|| Datum::of((a.index - b.index).into()))
        }
        (a, b) => {
            let a = a.number()?;
            let b = f64::from(sign) * b.number()?;
            Some(Datum::of(if kind == Kind::Money { cents(a + b) } else { added(a, b) }))
        }
    }))
}

fn product<'a>(scope: &Scope<'_, 'a>, left: &Series<'a>, right: &Series<'a>, divides: bool) -> Outcome<'a> {
    // A value that happens to be 100 or 1000 says nothing about units, as the same number in the formula does.
    let written = |one: &Series| {
        let number = one.is_constant.then(|| one.get(0).number()).flatten().filter(|_| one.measure == Plain);
        number.map(|number| if one.is_given { f64::NAN } else { number })
    };
    let by = written(right).or(written(left).filter(|_| !divides));
    let is_percent = |one: &Series| one.unit().is_some_and(Unit::is_percent);
    if by == Some(100.0) && left.hundred == (Hundred::Applied { divides }) {
        return Ok(scaled(left, 1.0, left.measure.clone())).map(|mut same| {
            same.hundred = Hundred::Nothing;
            same
        });
    } else if by == Some(100.0) && divides && is_percent(left) {
        return Ok(scaled(left, 0.01, Plain));
    }
    let is_led = matches!(left.hundred, Hundred::Leading { .. }) && divides;
    // `100 * a` only passed for a percentage until its `/ b` came.
    let left = &match left.hundred {
        Hundred::Leading { was_plain: true } if divides && by.is_none() => scaled(left, 1.0, Plain),
        _ => left.clone(),
    };
    let hundred = match (is_percent(left), is_percent(right)) {
        (true, false) | (false, true) if by.is_none() => Hundred::Applied { divides: !(divides && is_percent(right)) },
        _ if by == Some(100.0) && !divides => {
            Hundred::Leading { was_plain: left.measure == Plain && right.measure == Plain }
        }
        _ => Hundred::Nothing,
    };
    // Twice 5% is 10%, but 5% of a sum is a twentieth of it.
    let [left, right] = [left, right].map(|one| match one.unit().filter(|_| is_percent(one) && by.is_none()) {
        Some(unit) => scaled(one, unit.factor / 100.0, Plain),
        None => one.clone(),
    });
    let (measure, factor) = match (&left.measure, &right.measure) {
        (In(own), In(other)) => match own.combined(other, divides) {
            unit if unit.base.is_empty() => (Plain, unit.factor),
            // 亿元 over 万人 is better read as 元/人, if the vocabulary has that.
            unit => match scope
                .units
                .declared_like(&unit)
                .or_else(|| scope.units.declared_like(&Unit { factor: 1.0, ..unit.clone() }).filter(|_| divides))
            {
                Some(declared) => (In(declared.clone()), unit.factor / declared.factor),
                None => (In(unit), 1.0),
            },
        },
        (In(_), Unstated) | (Unstated, In(_)) if divides => return Err(mismatch(&left, &right)),
        (Plain, In(own)) if divides => {
            (In(Unit { name: "1".into(), base: String::new(), factor: 1.0 }.combined(own, true)), 1.0)
        }
        (In(own), _) | (_, In(own)) => {
            // Somebody who writes `/ 10000` is changing the unit by hand, and must not have it done twice.
            let step = by
                .filter(|by| *by >= 1000.0 && by.log10().fract() == 0.0)
                .map(|by| if divides { by } else { 1.0 / by });
            let other = |step: f64| Unit {
                name: if own.factor * step == 1.0 {
                    own.base.clone()
                } else {
                    format!("{} {}", own.factor * step, own.base)
                },
                factor: own.factor * step,
                ..own.clone()
            };
            (In(step.map(other).map_or(own.clone(), |unit| scope.units.declared_like(&unit).unwrap_or(unit))), 1.0)
        }
        (Plain, Plain) if by == Some(100.0) && !divides && !(left.is_constant && right.is_constant) => {
            (In(Unit::percent()), 1.0)
        }
        (Plain, Plain) => (Plain, 1.0),
        (Unstated, Unstated) if divides => (Plain, 1.0),
        _ => (Unstated, 1.0),
    };
    let kind = if left.kind == Kind::Any || right.kind == Kind::Any { Kind::Any } else { Kind::Number };
    let measure = if is_led && measure == Plain && by.is_none() { In(Unit::percent()) } else { measure };
    let mut product = scope.each((kind, measure), &[left, right], |data| {
        let (a, b) = (data[0].number()?, data[1].number()?);
        Some(Datum::of(if divides { a / b } else { a * b } * factor))
    });
    product.hundred = hundred;
    Ok(product)
}
