//! Figures taken together: listed, put in order, counted or summed.

use lockgate_core::period::Frequency;
use lockgate_core::spec::OverTime;
use lockgate_core::{Text, text};
use lockgate_data::definitions;

use super::figures::{Figure, PERCENT, settled};
use super::parts::{Entry, Said, Task, name_of};
use super::{Compared, Part, Row};
use crate::direct::ask::{Measure, Shape, Summary};

impl Task<'_> {
    /// The shapes that make one sentence of all the entries.
    pub fn together(&self, all: Vec<Entry>, mut part: Part) -> Result<Said, Text> {
        let ask = self.ask;
        (part.count, part.are_named) = (all.len(), !ask.places.is_empty());
        let mut entries = self.meeting(all, &mut part)?;
        part.by_size = ask.ignores_sign;
        let rows_of =
            |entries: &[Entry]| entries.iter().map(|entry| self.own_row(entry)).collect::<Result<Vec<_>, _>>();
        let (kind, rows) = match ask.shape {
            Shape::Order { from_lowest, from, count } => {
                let sign = if from_lowest { 1.0 } else { -1.0 };
                let key = |entry: &Entry| sign * self.compared(entry);
                entries.sort_by(|a, b| key(a).total_cmp(&key(b)));
                let rank = |own: &Entry| definitions::rank(&entries, |other| key(other) < key(own));
                if from == 0 || count == Some(0) || from > entries.len().max(1) {
                    return Err(text!("只有 {} 个可以排序", "only {} can be put in order", entries.len()));
                }
                // Those that tie with the first or the last one asked for are in.
                let first = entries.get(from - 1).map_or(1, rank);
                let last = count.map_or(usize::MAX, |count| from.saturating_add(count - 1));
                let mut rows = Vec::new();
                for entry in entries.iter().filter(|entry| (first..=last).contains(&rank(entry))) {
                    rows.push(Row { position: Some(rank(entry)), ..self.own_row(entry)? });
                }
                if first < from {
                    self.reckoner.note("tied", from);
                }
                let from = first;
                part.ranks = vec![from];
                let end = if from_lowest { "lowest" } else { "highest" };
                let kind = match count {
                    Some(1) if from > 1 => format!("nth_{end}"),
                    Some(1) => end.to_owned(),
                    _ => format!("{end}_first"),
                };
                (kind, rows)
            }
            Shape::Count => {
                if !part.over_periods {
                    entries.sort_by(|a, b| b.figure.value.total_cmp(&a.figure.value));
                }
                part.rows = rows_of(&entries)?;
                let cells = entries.iter().flat_map(|entry| entry.figure.cells.clone()).collect();
                let formula =
                    format!("count({})", entries.first().map_or(&self.quantity.metric, |entry| &entry.figure.formula));
                let count =
                    Figure { value: entries.len() as f64, period: part.period, formula, cells, ..Figure::default() };
                let row = self.row(part.entity.as_deref().or(part.among.as_deref()), &count, "count", false)?;
                return Ok((
                    Part { kind: if entries.is_empty() { "none" } else { "count" }.into(), ..part },
                    vec![row],
                ));
            }
            Shape::Summary(summary) => {
                let figure = self.summary(summary, &entries)?;
                part.count = entries.len();
                (
                    name_of(summary),
                    vec![self.row(
                        part.entity.as_deref().or(part.among.as_deref()),
                        &figure,
                        &name_of(summary),
                        true,
                    )?],
                )
            }
            Shape::Each => {
                if ask.places.is_empty() && !part.over_periods {
                    entries.sort_by(|a, b| b.figure.value.total_cmp(&a.figure.value));
                }
                let kind = match &entries[..] {
                    _ if !ask.conditions.is_empty() => "meeting",
                    [_] if !part.over_periods => "one",
                    _ if part.over_periods => "series",
                    _ => "each",
                };
                (kind.to_owned(), rows_of(&entries)?)
            }
            _ => return Err(text!("位次和差距不能在各期之间比较", "ranks and gaps are not compared between periods")),
        };
        if matches!(ask.shape, Shape::Order { .. } | Shape::Each)
            && rows.len() > 1
            && (rows.len() < part.count || part.are_named)
        {
            self.note_joint_share(&rows)?;
        }
        if ask.presumes_a_fall && ask.measure.has_a_base() {
            self.note_rises(&rows, &part);
        }
        let kind = if rows.is_empty() { "none".to_owned() } else { kind };
        Ok((Part { kind, rows: rows.clone(), ..part }, rows))
    }

    /// What an order or a condition goes by.
    fn compared(&self, entry: &Entry) -> f64 {
        if self.ask.ignores_sign { entry.figure.value.abs() } else { entry.figure.value }
    }

    /// "Which fell in both years?" is not answered by a list for each.
    pub fn note_who_is_in_all(&self, said: &[Said]) {
        let [(first, _), later @ ..] = said else { return };
        let has = |part: &Part, name: &String| part.rows.iter().any(|row| row.fact.entity.as_ref() == Some(name));
        let names = first.rows.iter().filter_map(|row| row.fact.entity.as_ref());
        match self.reckoner.language.list(names.filter(|name| later.iter().all(|(part, _)| has(part, name)))) {
            names if names.is_empty() => self.reckoner.note("in_all_none", ""),
            names => self.reckoner.note("in_all", names),
        }
    }

    /// "How much did it fall?" is not answered by the size of a rise alone.
    fn note_rises(&self, rows: &[Row], part: &Part) {
        let rises = rows.iter().filter(|row| row.fact.value > 0.0).count();
        if rises > 0 {
            let is_plain = rises == rows.len() && !part.over_periods;
            let label = self.label(&self.quantity.metric);
            let of_growth = text!("{label}增速", "the growth of {label}").into_language(self.reckoner.language);
            let what = if self.ask.measure == Measure::GrowthChange { of_growth } else { label };
            self.reckoner.note(if is_plain { "rose" } else { "some_rose" }, what);
        }
    }

    /// "What share did the top ten have?" may ask for each one's, or for theirs together.
    fn note_joint_share(&self, rows: &[Row]) -> Result<(), Text> {
        // The formula names the period and the whole.
        let is_of_one_whole = rows.iter().all(|row| row.formula == rows[0].formula);
        if self.quantity.share_of.is_some() && self.ask.measure == Measure::Level && is_of_one_whole {
            let value = settled(rows.iter().map(|row| row.fact.value).sum());
            let sum = Figure { value, unit: Some(PERCENT.into()), ..Figure::default() };
            self.reckoner.note("together", self.reckoner.shown(&sum, None, &self.quantity.metric)?);
        }
        Ok(())
    }

    pub fn meeting(&self, all: Vec<Entry>, part: &mut Part) -> Result<Vec<Entry>, Text> {
        let mut entries = all.clone();
        for condition in &self.ask.conditions {
            let others = self.references(&condition.bound, &entries, &all)?;
            let is_shared = others.windows(2).all(|pair| pair[0].1.shown == pair[1].1.shown);
            let first = others.first().map(|(_, compared)| compared.clone()).unwrap_or_default();
            let varying = Compared { kind: format!("own_{}", first.kind), name: first.name.clone(), shown: None };
            part.conditions.push((name_of(condition.test), if is_shared { first } else { varying }));
            let holds = |(entry, (other, _)): &(Entry, (Figure, Compared))| {
                condition.test.holds(self.compared(entry), other.value)
            };
            entries = entries.into_iter().zip(others).filter(holds).map(|(entry, _)| entry).collect();
        }
        Ok(entries)
    }

    pub fn summary(&self, summary: Summary, entries: &[Entry]) -> Result<Figure, Text> {
        let Task { reckoner, ask, quantity, .. } = self;
        let first =
            &entries.first().ok_or_else(|| text!("没有符合条件的数字", "no figure meets the condition"))?.figure;
        let is_an_amount =
            matches!(ask.measure, Measure::Level | Measure::Change | Measure::Target | Measure::Remaining);
        let overlap = first.period.is_some_and(|period| period.frequency == Frequency::YearToDate);
        if summary == Summary::Sum && !is_an_amount {
            return Err(text!(
                "增速和进度不能相加。可以问合计增加了多少，或各自的增速",
                "rates do not add up. Ask how much the total changed, or for the rate of each"
            ));
        } else if summary == Summary::Sum && !reckoner.adds_up(quantity) {
            return Err(reckoner.no_sum(quantity));
        } else if summary == Summary::Sum && ask.over_periods && (overlap || self.over_time() == Some(OverTime::Stock))
        {
            return Err(text!("存量和累计数不能跨期相加", "stocks and running totals do not add up over periods"));
        }
        let mut values: Vec<f64> = entries.iter().map(|entry| entry.figure.value).collect();
        values.sort_by(f64::total_cmp);
        let value = match summary {
            Summary::Sum => values.iter().sum(),
            Summary::Mean => values.iter().sum::<f64>() / values.len() as f64,
            Summary::Median => definitions::median(&values).unwrap_or(f64::NAN),
        };
        let last = &entries[entries.len() - 1].figure;
        let over =
            if ask.over_periods { format!("{} … {}", first.formula, last.formula) } else { first.formula.clone() };
        let cells = entries.iter().flat_map(|entry| entry.figure.cells.clone()).collect();
        Ok(Figure { value: settled(value), formula: format!("{}({over})", name_of(summary)), cells, ..last.clone() })
    }
}
