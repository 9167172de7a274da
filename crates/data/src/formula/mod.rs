//! Formulas over the columns of a frame. A blank operand gives a blank, and units convert or else are an error.

mod across;
mod arithmetic;
mod functions;
mod parse;

use std::ops::Range;

use lockgate_core::spec::Vocabulary;
use lockgate_core::suggest::suggestion;
use lockgate_core::{Text, Value, Values, text};

pub use arithmetic::{added, alike, common, converted};
pub use parse::Formula;

use crate::frame::Held;
use crate::units::Units;
use crate::{Datum, Frame, Kind, Series};

type Outcome<'a> = Result<Series<'a>, Text>;

/// All that a formula can reach.
#[derive(Clone, Copy)]
pub struct Scope<'s, 'a> {
    pub frame: &'s Frame<'a>,
    /// The rows that `sum`, `rank` and their kin take together.
    pub groups: &'s [Vec<usize>],
    /// The rows among which a lag looks: the same, but for any period that sets them apart.
    pub histories: &'s [Vec<usize>],
    /// If `frame` has one row for each group: the frame that the groups' rows are in.
    pub detail: Option<&'s Frame<'a>>,
    /// Nothing, before a run in which their names are computed too.
    pub values: Option<&'s Values>,
    pub vocabulary: &'s Vocabulary,
    pub units: &'s Units,
}

impl<'a> Scope<'_, 'a> {
    pub fn compute(&self, formula: &Formula) -> Outcome<'a> {
        let series = self.evaluate(formula)?;
        let mut settled = Series::holding(
            series.kind,
            series.measure.clone(),
            (0..self.frame.length).map(|row| series.get(row).settled()),
        );
        settled.label = series.label.clone();
        Ok(settled.made_of(&[series]))
    }

    /// The frame without the rows that the first of a filter's conditions rules out, if that leaves the others'
    /// verdicts as they are. The rest of the filter then looks at one county's rows, and not at the nation's.
    pub fn sieved(&self, filter: &Formula) -> Result<Option<Frame<'a>>, Text> {
        let Some(first) = filter.first_condition().filter(|_| !across::is_in(filter)) else { return Ok(None) };
        if let Some(rows) = self.rows_of_one_code(first) {
            return Ok(Some(self.frame.only(rows)));
        }
        let holds = self.evaluate(first)?;
        let left: Vec<usize> = (0..self.frame.length).filter(|&row| holds.get(row) != Datum::Boolean(false)).collect();
        Ok((left.len() < self.frame.length).then(|| self.frame.only(left)))
    }

    /// Where a condition such as `county_code == focus` holds.
    fn rows_of_one_code(&self, condition: &Formula) -> Option<Range<usize>> {
        let Formula::Call(sign, operands) = condition else { return None };
        let ("==", [Formula::Name(column), code]) = (&**sign, &operands[..]) else { return None };
        let panel = self.named(column).ok()?.codes_of?;
        let Datum::Text(code) = self.evaluate(code).ok().filter(|code| code.is_constant)?.get(0) else { return None };
        Some(panel.entity(&code).map_or(0..0, |entity| panel.rows_of(entity)))
    }

    fn evaluate(&self, formula: &Formula) -> Outcome<'a> {
        let (name, operands) = match formula {
            Formula::Constant(datum) => return Ok(Series::constant(datum.clone())),
            Formula::Name(name) => return self.named(name),
            Formula::Call(name, operands) => (name.as_str(), operands),
        };
        if let ("optional", [Formula::Name(column), otherwise @ ..]) = (name, &operands[..])
            && otherwise.len() < 2
        {
            return match self.frame.find(column, self.vocabulary).is_some() || self.frame.is_open {
                true => self.frame.column(column, self.vocabulary),
                false => otherwise.first().map_or(Ok(Series::unknown()), |formula| self.evaluate(formula)),
            };
        } else if let Some(outcome) = across::call(self, name, operands) {
            return outcome;
        }
        let mut series = Vec::new();
        for (at, operand) in operands.iter().enumerate() {
            let listed = if let Formula::Name(list) = operand { self.value(list).and_then(Value::items) } else { None };
            match listed.filter(|_| name == "in" && at > 0) {
                Some(items) => series.extend(items.iter().filter_map(Datum::from_value).map(Series::constant)),
                None => series.push(self.evaluate(operand)?),
            }
        }
        arithmetic::call(self, name, &series)
            .or_else(|| functions::call(self, name, &series))
            .unwrap_or_else(|| Err(no_function(name, operands.len())))
    }

    fn value(&self, name: &str) -> Option<&Value> {
        self.values?.get(name)
    }

    fn named(&self, name: &str) -> Outcome<'a> {
        match self.value(name).map(Datum::from_value) {
            Some(_) if self.frame.columns.iter().any(|column| column.name == name) => Err(text!(
                "`{name}` 既是一列，又是 `values` 里的值。请给那个值换个名字。",
                "`{name}` is both a column and one of the `values`. Give the value another name."
            )),
            Some(Some(datum)) => {
                let mut given = Series::constant(datum);
                given.is_given = true;
                Ok(given)
            }
            Some(None) => Err(text!(
                "`{name}` 不是单个的值。列表只能用在 `in` 之后。",
                "`{name}` is no single value. A list can only follow `in`."
            )),
            None if self.frame.find(name, self.vocabulary).is_none()
                && self.detail.is_some_and(|detail| detail.find(name, self.vocabulary).is_some()) =>
            {
                Err(text!(
                    "每组有多个 `{name}`。请把它列入 `by`，或写成 `sum({name})`、`first({name})` 之类。",
                    "a group has many values of `{name}`. List it under `by`, or write `sum({name})`, `first({name})` or the like."
                ))
            }
            None => self
                .frame
                .column(name, self.vocabulary)
                .or_else(|cause| if self.values.is_none() { Ok(Series::unknown()) } else { Err(cause) }),
        }
    }

    /// A new column, each of whose values comes from those of `operands` in its row.
    fn each(
        &self,
        like: (Kind, crate::frame::Measure),
        operands: &[Series<'a>],
        value: impl Fn(&[Datum]) -> Option<Datum>,
    ) -> Series<'a> {
        let mut data: Vec<Datum> =
            operands.iter().map(|one| if one.is_constant { one.get(0) } else { Datum::Blank }).collect();
        let of_row = |row: usize| {
            data.iter_mut()
                .zip(operands)
                .filter(|(_, one)| !one.is_constant)
                .for_each(|(datum, one)| *datum = one.get(row));
            value(&data).unwrap_or_default()
        };
        let is_constant = !operands.is_empty() && operands.iter().all(|operand| operand.is_constant);
        let rows: Held = (0..if is_constant { 1 } else { self.frame.length }).map(of_row).collect();
        let mut series = Series::new(like.0, like.1, move |row| rows.get(if is_constant { 0 } else { row }));
        series.is_constant = is_constant;
        series.is_given = is_constant && operands.iter().any(|operand| operand.is_given);
        series.made_of(operands)
    }
}

/// What a message calls an operand.
fn called(series: &Series) -> Text {
    match (&*series.name, series.is_constant) {
        ("", true) => format!("`{}`", series.get(0)).into(),
        ("", false) => text!("一个中间结果", "a part of the formula"),
        (name, _) => format!("`{name}`").into(),
    }
}

/// Fails unless it is of this kind, or of one that is not yet known.
pub fn expect(series: &Series, kind: Kind, function: &str) -> Result<(), Text> {
    if series.kind == Kind::Any || series.kind == kind || kind.is_number() && series.kind.is_number() {
        return Ok(());
    }
    let words = [called(series), series.kind.noun(), kind.noun()];
    let ([zh, is_zh, needs_zh], [en, is, needs]) = (words.each_ref().map(Text::zh), words.each_ref().map(Text::en));
    Err(text!(
        "{zh} 是{is_zh}，而 `{function}` 需要{needs_zh}。请换一列，或改正它的类型。",
        "{en} is {is}, and `{function}` needs {needs}. Name another column, or correct its type."
    ))
}

fn no_function(name: &str, count: usize) -> Text {
    let usages = || {
        functions::USAGES.iter().chain(across::USAGES).map(|usage| (usage.split('(').next().unwrap_or(usage), usage))
    };
    match usages().find(|(known, _)| *known == name) {
        Some((_, usage)) => text!(
            "`{name}` 不接受这 {count} 个参数。请写成 `{usage}`。",
            "`{name}` does not take these {count} argument(s). Write `{usage}`."
        ),
        None => {
            let help = suggestion(name, usages().map(|(known, _)| known));
            text!("没有函数 `{name}`。{}", "there is no function `{name}`. {}", help)
        }
    }
}
