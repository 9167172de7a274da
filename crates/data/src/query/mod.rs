//! Queries: a list of declared operations on a frame. They can reach only the tables and values that they are given.

mod join;
mod stack;

use indexmap::IndexMap;
use lockgate_core::spec::{Names, Vocabulary};
use lockgate_core::suggest::suggestion;
use lockgate_core::{Language, Text, Values, text};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::formula::{Formula, Scope, alike, expect};
use crate::units::Units;
use crate::{Datum, Frame, Kind, Series};

/// Exactly one of these keys, with `by` where it says so.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Operation {
    /// Keeps the rows for which this formula is true.
    filter: Option<String>,
    /// By name, formulas for new columns. Each may use those before it.
    derive: Option<IndexMap<String, String>>,
    /// By name, formulas such as `sum(amount)`. It leaves one row for each group of `by`.
    group: Option<IndexMap<String, String>>,
    /// For `filter`, `derive` and `group`: the columns whose rows a sum, a rank or a lag takes together.
    by: Names,
    join: Option<join::Join>,
    /// Columns to order by, with `-` before one that descends. Blanks come last.
    sort: Option<Names>,
    /// Keeps so many of the first rows.
    limit: Option<usize>,
    /// Keeps these columns, in this order.
    select: Option<Names>,
    /// Adds the rows of these `tables`, matching columns by name.
    append: Option<Names>,
    /// Turns these columns, or those that one of the `values` lists, into rows with `metric`, `label`, `unit` and `value`.
    stack: Option<Names>,
    /// For `stack`: the columns are converted to the unit of the first.
    same_unit: bool,
}

/// What a query is given beside its first table.
pub struct Bindings<'s, 'a> {
    /// Nothing, if not even their names are known before the run.
    pub values: Option<&'s Values>,
    pub tables: &'s IndexMap<String, Frame<'a>>,
    pub vocabulary: &'s Vocabulary,
    pub language: Language,
}

impl<'a> Bindings<'_, 'a> {
    fn table(&self, name: &str) -> Result<&Frame<'a>, Text> {
        self.tables.get(name).ok_or_else(|| {
            let help = suggestion(name, self.tables.keys().map(String::as_str));
            text!("`tables` 里没有 `{name}`。{}", "`tables` has no `{name}`. {}", help)
        })
    }

    fn columns(&self, frame: &Frame<'a>, names: &Names) -> Result<Vec<Series<'a>>, Text> {
        names.iter().map(|name| frame.column(name, self.vocabulary)).collect()
    }
}

impl Operation {
    /// The key that says what it does.
    pub fn name(&self) -> Result<&'static str, Text> {
        let Operation { filter, derive, group, by, join, sort, limit, select, append, stack, same_unit } = self;
        let all = [
            ("filter", filter.is_some()),
            ("derive", derive.is_some()),
            ("group", group.is_some()),
            ("join", join.is_some()),
            ("sort", sort.is_some()),
            ("limit", limit.is_some()),
            ("select", select.is_some()),
            ("append", append.is_some()),
            ("stack", stack.is_some()),
        ];
        match all.iter().filter(|(_, is_given)| *is_given).collect::<Vec<_>>()[..] {
            [(name, _)] if *same_unit && stack.is_none() => {
                Err(text!("`{name}` 不接受 `same_unit`。请删去它。", "`{name}` takes no `same_unit`. Remove it."))
            }
            [(name, _)] if by.is_empty() || ["filter", "derive", "group"].contains(name) => Ok(name),
            [(name, _)] => Err(text!("`{name}` 不接受 `by`。请删去它。", "`{name}` takes no `by`. Remove it.")),
            _ => Err(text!(
                "每个操作恰好要有 filter、derive、group、join、sort、limit、select、append、stack 中的一个。请让每个操作以自己的 `-` 开头。",
                "an operation has exactly one of filter, derive, group, join, sort, limit, select, append and stack. Start each with its own `-`."
            )),
        }
    }

    /// The frame after it, and how many rows a filter left out because its formula had no value.
    pub fn apply<'a>(&self, frame: &Frame<'a>, bindings: &Bindings<'_, 'a>) -> Result<(Frame<'a>, usize), Text> {
        self.name()?;
        let keys = bindings.columns(frame, &self.by)?;
        let units = Units::of(bindings.vocabulary);
        let groups = frame.groups(&keys);
        let timeless = keys.iter().filter(|key| key.name != crate::frame::PERIOD).cloned().collect::<Vec<_>>();
        let histories = if timeless.len() < keys.len() { &frame.groups(&timeless) } else { &groups };
        let scope = Scope {
            frame,
            groups: &groups,
            histories,
            detail: None,
            values: bindings.values,
            vocabulary: bindings.vocabulary,
            units: &units,
        };
        let mut undecided = 0;
        let after = match self {
            Operation { filter: Some(formula), .. } => {
                let formula = Formula::parse(formula)?;
                let sieved = scope.sieved(&formula)?;
                let frame = sieved.as_ref().unwrap_or(frame);
                let holds = Scope { frame, ..scope }.compute(&formula)?;
                expect(&holds, Kind::Boolean, "filter")?;
                undecided = (0..frame.length).filter(|&row| holds.get(row).is_blank()).count();
                frame.only((0..frame.length).filter(|&row| holds.get(row) == Datum::Boolean(true)))
            }
            Operation { derive: Some(formulas), .. } => with_columns(frame.clone(), formulas, scope)?,
            Operation { group: Some(formulas), .. } => {
                let keys = Frame { columns: keys, ..Frame::default() }
                    .take(groups.iter().map(|rows| rows.first().copied()).collect());
                with_columns(keys, formulas, Scope { detail: Some(frame), ..scope })?
            }
            Operation { join: Some(join), .. } => join.apply(frame, bindings)?,
            Operation { sort: Some(keys), .. } => sorted(frame, keys, bindings.vocabulary)?,
            Operation { select: Some(names), .. } => {
                Frame { columns: bindings.columns(frame, names)?, length: frame.length, is_open: false }
            }
            Operation { append: Some(names), .. } => {
                names.iter().try_fold(frame.clone(), |all, name| appended(&all, bindings.table(name)?))?
            }
            Operation { stack: Some(names), same_unit, .. } => stack::stacked(frame, names, *same_unit, bindings)?,
            Operation { limit, .. } => frame.only(0..frame.length.min(limit.unwrap_or(0))),
        };
        Ok((after, undecided))
    }
}

fn with_columns<'a>(
    mut frame: Frame<'a>,
    formulas: &IndexMap<String, String>,
    scope: Scope<'_, 'a>,
) -> Result<Frame<'a>, Text> {
    for (name, written) in formulas {
        let formula = Formula::parse(written)?;
        let series = Scope { frame: &frame, ..scope }.compute(&formula)?;
        let known = scope.vocabulary.metrics.get(name).map(|metric| &metric.label);
        let label =
            known.or(scope.detail.unwrap_or(&frame).columns.iter().find(|old| old.name == *name).map(|old| &old.label));
        let label = label.cloned().unwrap_or_else(|| {
            if matches!(&formula, Formula::Call(name, _) if name == "column") {
                series.label.clone()
            } else {
                Text::default()
            }
        });
        frame.put(series.named(name, label));
    }
    Ok(frame)
}

fn sorted<'a>(frame: &Frame<'a>, keys: &Names, vocabulary: &Vocabulary) -> Result<Frame<'a>, Text> {
    let mut rows: Vec<usize> = (0..frame.length).collect();
    for key in keys.iter().collect::<Vec<_>>().into_iter().rev() {
        let column = frame.column(key.trim_start_matches('-'), vocabulary)?;
        let data: Vec<Datum> = (0..frame.length).map(|row| column.get(row)).collect();
        let descends = |a: usize, b: usize| key.starts_with('-') && !data[a].is_blank() && !data[b].is_blank();
        rows.sort_by(|&a, &b| if descends(a, b) { data[b].order(&data[a]) } else { data[a].order(&data[b]) });
    }
    Ok(frame.only(rows))
}

fn appended<'a>(first: &Frame<'a>, second: &Frame<'a>) -> Result<Frame<'a>, Text> {
    let mut all =
        Frame { columns: Vec::new(), length: first.length + second.length, is_open: first.is_open || second.is_open };
    for column in first.columns.iter().chain(&second.columns).filter(|column| column.problem.is_none()) {
        let part = |frame: &Frame<'a>| {
            frame
                .columns
                .iter()
                .find(|own| own.name == column.name && own.problem.is_none())
                .cloned()
                .unwrap_or_else(Series::unknown)
        };
        let parts = alike(&[part(first), part(second)])?;
        let mut whole = parts[0].followed_by(first.length, &parts[1]);
        (whole.kind, whole.measure) = crate::formula::common(&parts);
        let label = parts.iter().map(|part| &part.label).find(|label| !label.is_empty());
        all.put(whole.named(&column.name, label.cloned().unwrap_or_default()));
    }
    Ok(all)
}
