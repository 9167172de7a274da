//! Joining series into columns: by metric, in one unit, with every disagreement named.

use indexmap::{IndexMap, IndexSet};
use lockgate_core::data::Prefer;
use lockgate_core::spec::OverTime;
use lockgate_core::{Language, Text, text};

use super::Destination;
use crate::gather::{MOST_PROBLEMS, Series};
use crate::labels::Label;
use crate::lexicon::Lexicon;
use crate::numbers::{self, Cell, scaled};
use crate::origin::Origin;
use crate::problem::{flag, quote};
use crate::sheet::is_unsaved_formula;
use crate::units::Unit;
use crate::words::{WORDS, key};
use crate::{Column, Panel, Problem, Reason, SetAside, published};

/// Codes for "missing" that some programs write as numbers, the highest first.
const SENTINELS: [f64; 4] = [-999.0, -9999.0, -99_999.0, -999_999.0];

struct Joiner<'a> {
    destinations: &'a [Destination],
    lexicon: &'a Lexicon<'a>,
    panel: &'a mut Panel,
    /// Each record is the row of its own number, as in a tidy file that is in order.
    is_in_order: bool,
    /// Of the column that is being built.
    problems: Vec<Problem>,
    /// Its rows of totals that have two values. They get none, and stop nothing.
    torn: Vec<usize>,
}

pub fn build(mut all: Vec<Series>, destinations: &[Destination], lexicon: &Lexicon, panel: &mut Panel) {
    part_synonyms(&mut all, lexicon);
    let mut by_metric: IndexMap<String, Vec<Series>> = IndexMap::new();
    for mut series in all {
        let names = [Some(&series.label.name), series.label.metric.as_ref()];
        let given = lexicon.data.hints.units.iter().find(|(name, _)| {
            names.iter().flatten().any(|own| key(own) == key(name) || lexicon.metric(name) == Some(own))
        });
        let given = given.map(|(_, unit)| lexicon.units.named(unit));
        series.label.unit = series.label.unit.take().or(given);
        by_metric
            .entry(series.label.metric.clone().unwrap_or_else(|| series.label.name.clone()))
            .or_default()
            .push(series);
    }
    let is_own = |(at, (destination, row)): (u32, (&Destination, &crate::Row))| {
        destination.rows == (at..at + 1)
            && destination.anchor == row.anchor
            && !destination.is_undated
            && !destination.is_end_only
    };
    let is_in_order =
        destinations.len() == panel.rows.len() && (0..).zip(destinations.iter().zip(&panel.rows)).all(is_own);
    let mut joiner = Joiner { destinations, lexicon, panel, is_in_order, problems: Vec::new(), torn: Vec::new() };
    for (id, mut group) in by_metric {
        let is_empty = |series: &Series| series.values.is_empty() && series.texts.is_empty();
        if !group.iter().all(is_empty) {
            group.retain(|series| !is_empty(series));
        }
        group.iter_mut().for_each(|series| read_yes_and_no(series, destinations));
        if holds_numbers(&group) {
            joiner.numbers(&id, group)
        } else {
            super::texts::build(id, &group, destinations, lexicon.data.hints.prefer, joiner.panel)
        }
    }
}

/// Two columns of one table are two things, though the vocabulary has both names for one metric.
fn part_synonyms(all: &mut [Series], lexicon: &Lexicon) {
    let known: Vec<usize> = (0..all.len()).filter(|&at| all[at].label.metric.is_some()).take(1000).collect();
    let yields_to = |a: &Series, b: &Series| {
        let is_synonym =
            a.table == b.table && a.label.metric == b.label.metric && key(&a.label.name) != key(&b.label.name);
        let differs = || a.values.iter().zip(&b.values).any(|(a, b)| a != b && !(a + b).is_nan());
        is_synonym && lexicon.metric_rank(&a.label.name) >= lexicon.metric_rank(&b.label.name) && differs()
    };
    let parted: Vec<usize> =
        known.iter().copied().filter(|&a| known.iter().any(|&b| yields_to(&all[a], &all[b]))).collect();
    parted.into_iter().for_each(|at| all[at].label.metric = None);
}

fn read_yes_and_no(series: &mut Series, destinations: &[Destination]) {
    let value = |word: &String| match &*word.to_ascii_lowercase() {
        word if WORDS.affirmative.has(word) => Some(1.0),
        word if WORDS.negative.has(word) => Some(0.0),
        _ => None,
    };
    // A total's row may count them.
    let has_numbers = || series.values.iter().zip(destinations).any(|(value, to)| !value.is_nan() && !to.is_total);
    let is_plain = !series.words.is_empty() && !series.is_words && series.label.metric.is_none() && !has_numbers();
    if let Some(values) = series.words.iter().map(value).collect::<Option<Vec<f64>>>().filter(|_| is_plain) {
        series.values = series
            .texts
            .drain(..)
            .map(|word| word.checked_sub(1).map_or(f64::NAN, |word| values[word as usize]))
            .collect();
        let replaced = series.replaced.drain(..);
        series.clashes.extend(replaced.map(|(record, word, origin)| (record, values[word as usize], origin)));
    }
}

fn holds_numbers(group: &[Series]) -> bool {
    let texts: usize = group.iter().map(|series| series.texts.iter().filter(|word| **word != 0).count()).sum();
    let numbers = || group.iter().flat_map(|series| &series.values).filter(|value| !value.is_nan()).count();
    let is_declared = group.iter().any(|series| series.label.metric.is_some());
    let is_doubted = || {
        group.iter().flat_map(|series| &series.words).all(|word| {
            is_unsaved_formula(word) || matches!(numbers::read(word), Cell::Number(number) if number.unit.is_none())
        })
    };
    // When each entity began something, as in `2020Q3`, with 0 for never.
    let is_starts = |series: &Series| {
        series.values.iter().all(|value| value.is_nan() || *value == 0.0)
            && series
                .words
                .iter()
                .all(|word| lockgate_core::period::Period::parse(word).is_some_and(|period| period.is_dated()))
    };
    if texts > 0 && !is_declared && group.iter().all(is_starts) {
        return false;
    }
    !group.iter().any(|series| series.is_words) && (texts == 0 || is_declared || numbers() * 4 >= texts || is_doubted())
}

/// Whether it, or the metric whose growth it is, stands at a moment.
fn is_stock(label: &Label, lexicon: &Lexicon) -> bool {
    let id = label.metric.as_deref().or_else(|| lexicon.metric(published::split(&label.name)?.0));
    match id.and_then(|id| lexicon.vocabulary.metrics[id].over_time) {
        Some(over_time) => over_time == OverTime::Stock,
        None => WORDS.balances.any_in(&label.name.to_lowercase()),
    }
}

/// Whether two figures are the same, or one is the other rounded for a larger unit.
fn agree(a: f64, b: f64, is_converted: bool) -> bool {
    let gap = (a - b).abs();
    let size = a.abs().max(b.abs());
    let rounds_to = |fine: f64, coarse: f64| format!("{fine:.*e}", digits(coarse) - 1) == format!("{coarse:e}");
    gap <= 1e-12 * size || is_converted && gap < 1e-3 * size && (rounds_to(a, b) || rounds_to(b, a))
}

fn digits(value: f64) -> usize {
    format!("{value:e}").bytes().take_while(|byte| *byte != b'e').filter(u8::is_ascii_digit).count()
}

impl Joiner<'_> {
    fn numbers(&mut self, id: &str, group: Vec<Series>) {
        let own_kind = group[0].label.own_kind(self.lexicon).map(|unit| unit.base);
        let flagged: usize = group.iter().map(|series| series.flagged).sum();
        // One column for each kind of unit, each in the first unit of that kind.
        let mut kinds: IndexMap<Option<String>, (Column, bool)> = IndexMap::new();
        for series in group {
            let (header, unit) = (series.label.name.clone(), series.label.unit.clone());
            let empty = || Column { id: id.to_owned(), header, unit, ..Column::default() };
            let (column, is_converted) = kinds
                .entry(series.label.unit.as_ref().map(|unit| unit.base.clone()))
                .or_insert_with(|| (empty(), false));
            self.add(series, column, is_converted);
        }
        kinds.sort_by_cached_key(|base, (column, _)| {
            let is_bare_scale = base.as_ref().is_some_and(String::is_empty);
            (*base != own_kind || base.is_none(), column.unit.as_ref().is_some_and(Unit::is_percent), is_bare_scale)
        });
        let mut kinds = kinds.into_values().map(|(column, _)| column);
        let Some(mut column) = kinds.next() else { return };
        let others: Vec<Column> = kinds.filter_map(|other| self.reconcile(&mut column, other)).collect();
        self.torn.drain(..).for_each(|row| column.values[row] = f64::NAN);
        self.check_sentinels(&column);
        if flagged > 0 {
            self.panel.notes.push(text!(
                "{id}：有 {flagged} 个数值带有初步、估计或脚注之类的标记，已照数读入。",
                "{id}: values with a flag or a footnote mark, which are read as they stand: {flagged}."
            ));
        }
        self.problems.iter_mut().for_each(|problem| problem.metric = Some(id.to_owned()));
        column.problem = self.problems.first().map(|problem| Text::each(|language| problem.message(language)));
        self.panel.problems.append(&mut self.problems);
        self.panel.columns.extend([column].into_iter().chain(others));
    }

    fn add(&mut self, mut series: Series, column: &mut Column, is_converted: &mut bool) {
        let name = &series.label.name;
        let units = series.label.unit.as_ref().zip(column.unit.as_ref());
        let factor = units.and_then(|(own, wanted)| own.factor_to(wanted)).unwrap_or(1.0);
        if let Some((Unit { name: own, .. }, Unit { name: wanted, .. })) = units.filter(|_| factor != 1.0) {
            self.panel.notes.push(text!(
                "{name}：以{own}计的数值已换算为{wanted}。",
                "{name}: values in {own} were converted to {wanted}."
            ));
            *is_converted = true;
        }
        let origin = |record: usize| series.origins.get(record, self.destinations[record].anchor);
        if self.is_in_order && factor == 1.0 && column.values.is_empty() {
            column.values = std::mem::take(&mut series.values);
            column.origins.clone_from(&series.origins);
        }
        column.values.resize(self.panel.rows.len(), f64::NAN);
        let firsts = series
            .values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_nan())
            .map(|(record, &value)| (record, value, origin(record)));
        let mut undated = None;
        let mut single = None;
        let is_stock = is_stock(&series.label, self.lexicon);
        for (record, value, origin) in firsts.chain(series.clashes.iter().copied()) {
            let destination = &self.destinations[record];
            if destination.is_end_only && !is_stock {
                single = single.or(Some(origin));
                continue;
            }
            undated = undated.or(destination.is_undated.then_some(origin));
            destination
                .rows
                .clone()
                .for_each(|row| self.put(column, row as usize, scaled(value, factor), origin, *is_converted));
        }
        let single = single.map(|origin| self.panel.places.name(origin));
        self.panel.set_aside.extend(single.map(|cell| SetAside {
            cell,
            text: quote(name),
            reason: Reason::NotRunning,
        }));
        for (record, word) in
            series.texts.iter().enumerate().filter_map(|(record, word)| Some((record, word.checked_sub(1)?)))
        {
            let rows = self.destinations[record].rows.clone();
            rows.take(1).for_each(|row| {
                self.refuse(row as usize, &[origin(record)], || no_number(name, &series.words[word as usize]))
            });
        }
        match undated.map(|origin| self.panel.places.name(origin)) {
            Some(cell) if series.label.metric.is_some() => {
                let cause = text!(
                    "`{name}` 没有写明时期，而其他数据有。请在它的表里加上年份。",
                    "`{name}` has no period, and the other data has. Give its table the year."
                );
                self.problems
                    .insert(0, Problem::new("undated_values", cell, cause).settled_by("--table-period PERIOD"));
            }
            Some(_) => self.panel.notes.push(text!(
                "{name}：没有写明时期，视为各期相同。",
                "{name} has no period, and is taken to hold in all of them."
            )),
            None => {}
        }
    }

    fn put(&mut self, column: &mut Column, row: usize, value: f64, origin: Origin, is_converted: bool) {
        let held = column.values[row];
        let anchor = self.panel.rows[row].anchor;
        let earlier = column.origins.get(row, anchor);
        let wins = match self.lexicon.data.hints.prefer {
            _ if held.is_nan() => true,
            _ if agree(held, value, is_converted) => digits(value) > digits(held),
            Some(prefer) => (origin > earlier) == (prefer == Prefer::Last),
            None if self.is_total(row) => {
                self.torn.push(row);
                false
            }
            None => {
                let conflict =
                    self.conflict(&column.header, row, if earlier < origin { [held, value] } else { [value, held] });
                self.refuse(row, &[earlier.min(origin), earlier.max(origin)], || conflict);
                false
            }
        };
        if wins {
            column.values[row] = value;
            column.origins.set(row, anchor, origin);
        }
    }

    fn conflict(&self, name: &str, row: usize, [a, b]: [f64; 2]) -> (&'static str, Text, String) {
        if self.problems.len() >= MOST_PROBLEMS {
            return Default::default();
        }
        let entity = &self.panel.entities[self.panel.rows[row].entity];
        let period = self.panel.rows[row].period;
        let who = entity.names().collect::<IndexSet<_>>().into_iter().take(2).collect::<Vec<_>>().join(" ");
        let (when, [zh, en]) = (
            period.map_or(String::new(), |period| format!(" ({period})")),
            [Language::Zh, Language::En].map(|language| self.lexicon.vocabulary.entity_label(language)),
        );
        let fix = match (period, entity.has_code) {
            (None, _) => text!(
                "若它们属于不同时期，请用 `--time COLUMN` 指明那一列，或在各表的标题里写明年份；若{zh}名在另一列，请用 `--entity COLUMN` 指明；若是两个同名的{zh}，请加上代码列。",
                "If they are different periods, name that column with `--time COLUMN` or put the year in each title; if another column names the {en}, say which with `--entity COLUMN`; if they are two of one name, add a column of codes."
            ),
            (_, false) => text!(
                "若{zh}名在另一列，请用 `--entity COLUMN` 指明；若是两个同名的{zh}，请加上代码列；否则请删去错误的一个。",
                "If another column names the {en}, say which with `--entity COLUMN`; if two have that name, add a column of codes; otherwise delete the wrong one."
            ),
            _ => text!(
                "若{zh}的代码在另一列，请用 `--entity COLUMN` 指明；否则请删去错误的一个。",
                "If another column tells each {en} apart, say which with `--entity COLUMN`; otherwise delete the wrong one."
            ),
        };
        let [zh, en] = crate::problem::both(&fix);
        (
            "conflict",
            text!(
                "都给出了 {who}{when} 的 `{name}`，一个是 {a}，一个是 {b}。{zh}",
                "both give `{name}` of {who}{when}, as {a} and as {b}. {en}"
            ),
            "--prefer first|last".into(),
        )
    }

    /// `said` gives the code, the cause and the flag.
    fn refuse(&mut self, row: usize, origins: &[Origin], said: impl FnOnce() -> (&'static str, Text, String)) {
        if self.problems.len() < MOST_PROBLEMS && !self.is_total(row) {
            let ((code, cause, flag), row) = (said(), self.panel.rows[row]);
            let cells = origins.iter().map(|origin| self.panel.places.name(*origin)).collect();
            let entity = Some(self.panel.entities[row.entity].code.clone());
            self.problems.push(Problem {
                code,
                cells,
                metric: None,
                entity,
                period: row.period,
                cause,
                flag: Some(flag),
            });
        }
    }

    fn is_total(&self, row: usize) -> bool {
        self.panel.entities[self.panel.rows[row].entity].is_total
    }

    fn origin(&self, column: &Column, row: usize) -> Origin {
        column.origins.get(row, self.panel.rows[row].anchor)
    }

    /// Values of one metric whose units do not convert. They are given back if they are a metric of their own.
    fn reconcile(&mut self, column: &mut Column, other: Column) -> Option<Column> {
        let filled =
            |column: &Column| (0..column.values.len()).filter(|&row| !column.values[row].is_nan()).collect::<Vec<_>>();
        let (ours, theirs) = (filled(column), filled(&other));
        let shared: Vec<usize> = theirs.iter().copied().filter(|&row| !column.values[row].is_nan()).collect();
        let is_unsaid = column.unit.is_none() || other.unit.is_none();
        let is_percent = [&column.unit, &other.unit].into_iter().flatten().any(Unit::is_percent);
        if ours.is_empty()
            || theirs.is_empty()
            || is_unsaid
                && !shared.is_empty()
                && shared.iter().all(|&row| agree(column.values[row], other.values[row], false))
        {
            theirs.iter().for_each(|&row| self.put(column, row, other.values[row], self.origin(&other, row), false));
            column.unit = if ours.is_empty() {
                other.unit
            } else {
                column.unit.take().or(other.unit.filter(|_| !theirs.is_empty()))
            };
            return None;
        } else if let Some(unit) =
            other.unit.as_ref().filter(|unit| !shared.is_empty() && (!is_unsaid || is_percent || unit.base.is_empty()))
        {
            let header = format!("{} ({})", other.header, unit.name);
            return Some(Column { id: header.clone(), header, ..other });
        }
        let name = column.header.clone();
        let origins = [self.origin(column, ours[0]), self.origin(&other, theirs[0])];
        let said = |language: Language| {
            [&column.unit, &other.unit]
                .map(|unit| unit.as_ref().map_or(language.pick("未写单位", "no unit"), |unit| &unit.name).to_owned())
                .join(language.pick(" 和 ", " and "))
        };
        let (zh, en) = (said(Language::Zh), said(Language::En));
        let cause = text!(
            "`{name}` 的单位不一致：{zh}。请在表头写明单位，并使各单位可以换算。",
            "`{name}` has values with {en}. State the unit in each header, and keep to units that convert."
        );
        let row = theirs.iter().copied().find(|&row| !self.is_total(row)).unwrap_or(theirs[0]);
        self.refuse(row, &origins, || {
            ("mixed_units", cause, if is_unsaid { flag("unit", &format!("{name}=UNIT")) } else { flag("skip", &name) })
        });
        None
    }

    fn check_sentinels(&mut self, column: &Column) {
        let is_sentinel = |value: &f64| *value <= SENTINELS[0] && SENTINELS.contains(value);
        let found = column
            .values
            .iter()
            .position(is_sentinel)
            .filter(|_| column.values.iter().all(|value| value.is_nan() || *value >= 0.0 || is_sentinel(value)));
        if let Some(row) = found.filter(|&row| !self.lexicon.is_kept(&column.values[row].to_string())) {
            let (name, value) = (&column.header, column.values[row]);
            let cause = text!(
                "`{name}` 的其他数值都不是负数，{value} 可能表示缺失。若它确是数值，请加上 `--keep={value}`。",
                "{value} may stand for \"missing\", since no other value of `{name}` is negative. If it is a real value, add `--keep={value}`."
            );
            self.refuse(row, &[self.origin(column, row)], || ("sentinel", cause, flag("missing", &value.to_string())));
        }
    }
}

fn no_number(name: &str, word: &str) -> (&'static str, Text, String) {
    let shown = quote(word);
    match numbers::read(word) {
        _ if is_unsaved_formula(word) => (
            "not_a_number",
            text!(
                "`{name}` 中的公式 `{shown}` 没有保存计算结果。请在 Excel 或 WPS 里打开工作簿并重新保存。",
                "the formula `{shown}` under `{name}` was saved without its value. Open the workbook in a spreadsheet program, and save it again."
            ),
            flag("missing", word),
        ),
        Cell::Number(number)
            if number.doubt.is_some() || number.shows == Some(lockgate_core::data::DecimalMark::Comma) =>
        {
            (
                "unclear_decimal",
                text!(
                    "`{name}` 中的 `{shown}`，看不出其中的符号是千位分隔符还是小数点。请去掉千位分隔符，并统一用小数点。",
                    "in `{shown}` under `{name}`, the mark may be for thousands or decimals. Save the numbers without thousands marks, and with a decimal point."
                ),
                "--decimal point|comma".into(),
            )
        }
        _ => (
            "not_a_number",
            text!(
                "`{name}` 中的 `{shown}` 不是数字。请改正，或留空。",
                "`{shown}` under `{name}` is not a number. Correct it, or leave the cell blank."
            ),
            flag("missing", word),
        ),
    }
}
