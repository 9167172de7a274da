//! From a request about one quantity to its sentences and rows.

use lockgate_core::{Fact, Text, Value};

use super::figures::Figure;
use super::places::Located;
use super::{Part, Reckoner, Row};
use crate::direct::ask::{Ask, Base, Measure, Place, Quantity, Shape, Summary};

/// A sentence, and the rows of the answer that it states.
pub type Said = (Part, Vec<Row>);

#[derive(Clone)]
pub struct Entry {
    pub place: Located,
    pub figure: Figure,
}

/// One request about one quantity.
pub struct Task<'a> {
    pub reckoner: &'a Reckoner<'a>,
    pub ask: &'a Ask,
    pub quantity: &'a Quantity,
    pub rank_base: Base,
}

impl Reckoner<'_> {
    pub fn parts(&self, ask: &Ask, quantity: &Quantity) -> Result<Vec<Said>, Text> {
        // In a change of rank, the base is that of the rank. A growth is on the year in both periods.
        let rank_base = ask.base;
        let ask =
            &Ask { base: if ask.shape == Shape::RankChange { Base::YearBefore } else { ask.base }, ..ask.clone() };
        let task = Task { reckoner: self, ask, quantity, rank_base };
        let (places, among) = self.subjects(ask)?;
        let notes = self.notes.borrow().clone();
        let periods = task.periods(&places)?;
        if task.needs_changes(&places, &periods) {
            // What was noted of the growth does not hold of the change.
            self.notes.replace(notes);
            return self.parts(&Ask { measure: Measure::Change, ..ask.clone() }, quantity);
        }
        let is_a_series = periods.len() > 1 && ask.shape == Shape::Each && ask.conditions.is_empty();
        let mut said = Vec::new();
        if ask.over_periods || is_a_series {
            for entries in task.by_place(&places, &periods)? {
                let (first, last) = (&entries[0], &entries[entries.len() - 1]);
                let frame = Part {
                    entity: Some(first.place.label.clone()),
                    first_period: first.figure.period,
                    over_periods: true,
                    ..task.frame(&last.figure)?
                };
                said.push(task.together(entries, frame)?);
            }
            return Ok(said);
        }
        for period in periods {
            let entries = task.entries(&places, period, !ask.places.is_empty())?;
            let frame = Part { among: among.clone(), ..task.frame(&entries[0].figure)? };
            match &ask.shape {
                Shape::Rank { .. } | Shape::RankChange | Shape::Gap { .. } => {
                    said.extend(task.one_by_one(&entries, &frame)?)
                }
                Shape::Summary(Summary::Sum) if entries.len() < places.len() => {
                    return Err(task.no_value(
                        places.iter().filter(|place| entries.iter().all(|own| own.place != **place)),
                        period,
                    ));
                }
                _ => said.push(task.together(entries, frame)?),
            }
        }
        if said.len() > 1 && !ask.conditions.is_empty() && matches!(ask.shape, Shape::Each | Shape::Count) {
            task.note_who_is_in_all(&said);
        }
        Ok(said)
    }
}

pub fn name_of(value: impl serde::Serialize) -> String {
    Value::of(value).preview(40)
}

impl Task<'_> {
    /// What every sentence about this quantity says.
    pub fn frame(&self, figure: &Figure) -> Result<Part, Text> {
        let (Task { reckoner, ask, quantity, .. }, table) = (self, self.reckoner.table);
        let of_place = quantity.share_of.as_ref().map(|whole| self.name_of_whole(whole)).transpose()?;
        let is_in_points = figure.unit.as_deref() == Some(super::figures::POINTS);
        let measure = match ask.measure {
            Measure::Growth if is_in_points => Measure::Change,
            Measure::MeanGrowth if is_in_points => Measure::MeanChange,
            measure => measure,
        };
        Ok(Part {
            measure: name_of(measure),
            label: self.label(&quantity.metric),
            per_head: quantity.per_head,
            heads: quantity.heads,
            whole: quantity.over.as_ref().map(|over| table.label(over, reckoner.language)).or(of_place),
            period: figure.period,
            base_period: figure.base_period,
            of_parents: ask.of_parents,
            ..Part::default()
        })
    }

    /// Places under several parents each have a share of their own one.
    fn name_of_whole(&self, whole: &Place) -> Result<String, Text> {
        let reckoner = self.reckoner;
        let named: Vec<Located> =
            self.ask.places.iter().map(|place| reckoner.locate(place, None)).collect::<Result<_, _>>()?;
        let name_for = |part: Option<&Located>| reckoner.locate(whole, part).ok().map(|whole| whole.label);
        let shared =
            name_for(named.first()).filter(|name| named.iter().all(|part| name_for(Some(part)).as_ref() == Some(name)));
        Ok(shared.unwrap_or_else(|| reckoner.language.pick("所属上级", "its parent").to_owned()))
    }

    /// Without a unit in its brackets, which stands beside the figure.
    pub fn label(&self, metric: &str) -> String {
        let table = self.reckoner.table;
        let label = table.label(metric, self.reckoner.language);
        let has_none =
            table.column(metric).is_some_and(|column| column.unit.is_none()) && self.ask.measure == Measure::Level;
        crate::direct::table::split_brackets(&label)
            .filter(|_| has_none)
            .map_or(label.clone(), |(name, _)| name.to_owned())
    }

    pub fn row(&self, entity: Option<&str>, figure: &Figure, measure: &str, is_an_amount: bool) -> Result<Row, Text> {
        let Task { reckoner, ask, quantity, .. } = self;
        let vocabulary = reckoner.table.vocabulary;
        let mut fact = Fact::new(&quantity.metric, measure, figure.value);
        fact.entity = entity.map(str::to_owned);
        (fact.period, fact.base_period) = (Value::of(figure.period), figure.base_period);
        fact.label = Some(self.label(&quantity.metric));
        fact.unit = figure.unit.as_ref().map(|unit| vocabulary.unit_label(unit, reckoner.language).to_owned());
        fact.cells = figure.cells.iter().cloned().collect::<indexmap::IndexSet<_>>().into_iter().collect();
        let shown = reckoner.shown(figure, ask.unit.as_deref().filter(|_| is_an_amount), &quantity.metric)?;
        Ok(Row { fact, formula: figure.formula.clone(), shown, position: None })
    }

    pub fn own_row(&self, entry: &Entry) -> Result<Row, Text> {
        let Quantity { per_head, over, share_of, .. } = self.quantity;
        let measure = match self.ask.measure {
            Measure::Level if over.is_some() || share_of.is_some() => "share".to_owned(),
            Measure::Level if *per_head => "per_head".to_owned(),
            measure => name_of(measure),
        };
        self.row(Some(&entry.place.label), &entry.figure, &measure, true)
    }
}
