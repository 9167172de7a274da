//! One figure among others: its rank, and its gap to a reference.

use std::collections::{HashMap, HashSet};

use lockgate_core::period::Period;
use lockgate_core::{Text, text};
use lockgate_data::definitions;

use super::figures::{Figure, PERCENT, settled};
use super::parts::{Entry, Said, Task, name_of};
use super::places::Rows;
use super::{Compared, Part, Row};
use crate::direct::ask::{Ask, Contrast, Measure, Quantity, Reference, Shape};

impl Task<'_> {
    /// The shapes that make a sentence of each entry.
    pub fn one_by_one(&self, entries: &[Entry], frame: &Part) -> Result<Vec<Said>, Text> {
        if !self.ask.conditions.is_empty() {
            return Err(text!("位次和差距不能再附加条件", "a rank or a gap takes no condition"));
        }
        let others = if let Shape::Gap { to, .. } = &self.ask.shape {
            self.references(to, entries, entries)?
        } else {
            Vec::new()
        };
        let mut said = Vec::new();
        for (at, entry) in entries.iter().enumerate() {
            let mut part = Part {
                entity: Some(entry.place.label.clone()),
                own: Some(self.own_row(entry)?.shown),
                ..frame.clone()
            };
            let row = match self.ask.shape {
                Shape::Gap { by, .. } => self.gap(entry, others[at].clone(), by, &mut part)?,
                _ => self.rank(entry, &mut part)?,
            };
            said.push((Part { rows: vec![row.clone()], ..part }, vec![row]));
        }
        Ok(said)
    }

    pub fn gap(
        &self,
        entry: &Entry,
        (other, compared): (Figure, Compared),
        by: Contrast,
        part: &mut Part,
    ) -> Result<Row, Text> {
        let own = &entry.figure;
        let by =
            if by == Contrast::Percent && own.unit.as_deref() == Some(PERCENT) { Contrast::Difference } else { by };
        let ratio = format!("({}) / ({})", own.formula, other.formula);
        let figure = match by {
            Contrast::Difference => own.less(&other),
            _ if other.value <= 0.0 => {
                return Err(text!("比较的基数不为正", "what it is held against is not positive"));
            }
            Contrast::Percent => {
                own.with(&other, (own.value / other.value - 1.0) * 100.0, Some(PERCENT), format!("({ratio} - 1) * 100"))
            }
            Contrast::Times => own.with(&other, own.value / other.value, None, ratio),
            Contrast::Share => {
                own.with(&other, own.value / other.value * 100.0, Some(PERCENT), format!("{ratio} * 100"))
            }
        };
        part.kind = match by {
            Contrast::Times | Contrast::Share => name_of(by),
            _ if figure.value == 0.0 => "level".into(),
            _ => if figure.value > 0.0 { "above" } else { "below" }.into(),
        };
        part.other = Some(compared);
        let is_an_amount = by == Contrast::Difference;
        // The sentence says which way, and so gives the size alone.
        let size = self.row(None, &Figure { value: figure.value.abs(), ..figure.clone() }, "gap", is_an_amount)?;
        Ok(Row { shown: size.shown, ..self.row(Some(&entry.place.label), &figure, "gap", is_an_amount)? })
    }

    pub fn rank(&self, entry: &Entry, part: &mut Part) -> Result<Row, Text> {
        let from_lowest = self.ask.shape == Shape::Rank { from_lowest: true };
        let ranked = |mut peers: Vec<Entry>, period: Option<Period>| {
            if from_lowest {
                peers.reverse();
            }
            let own = peers.iter().find(|peer| peer.place == entry.place).map(|peer| peer.figure.clone());
            let own = own.ok_or_else(|| self.no_value([&entry.place].into_iter(), period))?;
            let rank = definitions::rank(&peers, |other| {
                if from_lowest { other.figure.value < own.value } else { other.figure.value > own.value }
            });
            Ok::<_, Text>(Figure { value: rank as f64, unit: None, formula: format!("rank({})", own.formula), ..own })
        };
        let (period, has_a_base) = (entry.figure.period, self.ask.shape == Shape::RankChange);
        let of_the_rank = Ask { measure: Measure::Level, base: self.rank_base, ..self.ask.clone() };
        let base = has_a_base.then(|| self.reckoner.base(&of_the_rank, period)).transpose()?;
        let (mut peers, among) = self.peers(&entry.place, period)?;
        let earlier = base.map(|base| self.peers(&entry.place, base)).transpose()?;
        let mut earlier = earlier.map(|(peers, _)| peers);
        // A place that lacks one of the two figures would move the others up or down.
        if let Some(earlier) = &mut earlier {
            let places = |all: &[Entry]| all.iter().map(|one| (one.place.rows, one.place.at)).collect::<HashSet<_>>();
            let in_both = &places(&peers) & &places(earlier);
            let is_kept = |one: &Entry| in_both.contains(&(one.place.rows, one.place.at)) || one.place == entry.place;
            [&mut peers, earlier].into_iter().for_each(|all| all.retain(is_kept));
        }
        (part.of_parents, part.count, part.among) = (entry.place.rows != Rows::Entities, peers.len(), among);
        let now = ranked(peers, period)?;
        part.ranks = vec![now.value as usize];
        let Some((earlier, base)) = earlier.zip(base) else {
            part.kind = if from_lowest { "rank_from_lowest" } else { "rank" }.into();
            return self.row(Some(&entry.place.label), &now, "rank", false);
        };
        let then = ranked(earlier, base)?;
        part.ranks.push(then.value as usize);
        part.first_period = base;
        part.base_period = now.base_period;
        let change = Figure { period: now.period, base_period: base, ..then.less(&now) };
        part.kind = if change.value == 0.0 {
            "rank_same"
        } else if change.value > 0.0 {
            "rank_up"
        } else {
            "rank_down"
        }
        .into();
        Ok(Row {
            shown: change.value.abs().to_string(),
            ..self.row(Some(&entry.place.label), &change, "rank_change", false)?
        })
    }

    /// For each entry, what it is held against. `all` are the entries before any condition.
    pub fn references(
        &self,
        reference: &Reference,
        entries: &[Entry],
        all: &[Entry],
    ) -> Result<Vec<(Figure, Compared)>, Text> {
        let mut found: Vec<(Figure, Compared)> = Vec::new();
        let mut known = HashMap::new();
        for entry in entries {
            // Most references are the same for all of one parent in one period.
            let parent = (entry.place.rows == Rows::Entities)
                .then(|| crate::direct::table::parent_of(&self.reckoner.table.panel.entities[entry.place.at]));
            let own = matches!(reference, Reference::Metric(_) | Reference::NextAbove).then_some(entry.place.at);
            let key = (parent, entry.figure.period, own);
            let other = known.remove(&key).map_or_else(|| self.reference(reference, entry, all), Ok)?;
            found.push(other.clone());
            known.insert(key, other);
        }
        Ok(found)
    }

    pub fn reference(&self, reference: &Reference, entry: &Entry, all: &[Entry]) -> Result<(Figure, Compared), Text> {
        let Task { reckoner, ask, quantity, .. } = self;
        let Entry { place, figure } = entry;
        let plain = |value: f64| Figure {
            value: settled(value),
            unit: figure.unit.clone(),
            formula: settled(value).to_string(),
            ..Figure::default()
        };
        let named = |other: &Entry| {
            let formula = format!("{} ({})", other.figure.formula, other.place.label);
            ("named".to_owned(), Some(other.place.label.clone()), Figure { formula, ..other.figure.clone() })
        };
        let (kind, name, other) = match reference {
            Reference::Amount(amount) => {
                let factor =
                    amount.unit.as_ref().map(|unit| reckoner.factor(unit, figure, &quantity.metric)).transpose()?;
                ("amount".to_owned(), None, plain(amount.value * factor.unwrap_or(1.0)))
            }
            Reference::Schedule => {
                let months = figure.period.filter(|_| ask.measure == Measure::Progress).map(Period::last_month);
                let months = months.ok_or_else(|| text!("只有完成进度才有序时进度", "only progress has a schedule"))?;
                ("schedule".to_owned(), None, plain(f64::from(months) / 12.0 * 100.0))
            }
            Reference::Place(other) => {
                named(&self.entries(&[reckoner.locate(other, Some(place))?], figure.period, true)?[0])
            }
            Reference::Metric(name) => {
                let other = Quantity { metric: reckoner.id_of(name)?, ..(*quantity).clone() };
                let task = Task { quantity: &other, ..*self };
                let theirs = task.entries(std::slice::from_ref(place), figure.period, true)?.remove(0).figure;
                let factor =
                    theirs.unit.as_ref().map(|unit| reckoner.factor(unit, figure, &quantity.metric)).transpose()?;
                let converted = Figure {
                    value: settled(theirs.value * factor.unwrap_or(1.0)),
                    unit: figure.unit.clone(),
                    ..theirs
                };
                ("metric".to_owned(), Some(self.label(&other.metric)), converted)
            }
            Reference::Summary(summary) if ask.over_periods => (name_of(summary), None, self.summary(*summary, all)?),
            Reference::Summary(summary) => {
                let (peers, among) = self.peers(place, figure.period)?;
                (name_of(summary), among, self.summary(*summary, &peers)?)
            }
            Reference::Nth(_) | Reference::Last | Reference::NextAbove => {
                let (peers, _) = self.peers(place, figure.period)?;
                let other = match reference {
                    Reference::Nth(rank) => rank.checked_sub(1).and_then(|at| peers.get(at)),
                    Reference::Last => peers.last(),
                    _ => peers.iter().rfind(|other| other.figure.value > figure.value),
                };
                named(other.ok_or_else(|| text!("没有这个位次", "nobody has that rank"))?)
            }
        };
        let shown = reckoner.shown(&other, ask.unit.as_deref(), &quantity.metric)?;
        Ok((other, Compared { kind, name, shown: Some(shown) }))
    }
}
