//! Named columns of equal length, as formulas and queries see a panel, a table of records or an earlier result.

mod datum;
mod held;
mod picks;
mod series;

use std::cell::OnceCell;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use lockgate_core::phrases::fold;
use lockgate_core::spec::Vocabulary;
use lockgate_core::suggest::suggestion;
use lockgate_core::{Language, Text, Value, text};

pub use datum::{Datum, Kind};
pub use held::Held;
pub use picks::Picks;
pub use series::{Cell, Hundred, Measure, Series, Trail};

use crate::Panel;
use crate::units::Units;

pub const PERIOD: &str = "period";

#[derive(Clone, Default)]
pub struct Frame<'a> {
    pub columns: Vec<Series<'a>>,
    pub(crate) length: usize,
    /// It may have other columns, of which nothing is known before the run.
    pub(crate) is_open: bool,
}

impl<'a> Frame<'a> {
    /// For checking a query before there is any data.
    pub fn unknown() -> Frame<'a> {
        Frame { is_open: true, ..Frame::default() }
    }

    /// Its columns are the entity's code and name, the period, the columns of text and the metrics.
    pub fn of_panel(panel: &'a Panel, vocabulary: &Vocabulary, language: Language) -> Frame<'a> {
        let noun = &vocabulary.entity;
        let label = [Language::Zh, Language::En].map(|language| vocabulary.entity_label(language));
        let of_entities = |word: fn(&crate::Entity, Language) -> &str| {
            let words = vec![OnceCell::new(); panel.entities.len()];
            Series::new(Kind::Text, Measure::Plain, move |row| {
                let entity = panel.rows[row].entity;
                words[entity].get_or_init(|| Datum::Text(word(&panel.entities[entity], language).into())).clone()
            })
        };
        let capitalised: String =
            label[1].chars().take(1).flat_map(char::to_uppercase).chain(label[1].chars().skip(1)).collect();
        let mut columns = vec![
            of_entities(|entity, _| &entity.code).named(&format!("{noun}_code"), Text::new("代码", "Code")),
            of_entities(|entity, language| entity.label(language))
                .named(&format!("{noun}_name"), Text::new(label[0], capitalised)),
            Series::new(Kind::Period, Measure::Plain, |row| panel.rows[row].period.map_or(Datum::Blank, Datum::Period))
                .named(PERIOD, Text::new("时期", "Period")),
        ];
        columns[0].codes_of = Some(panel);
        for column in &panel.text_columns {
            let word = |row: usize| column.get(row).map_or(Datum::Blank, |word| Datum::Text(word.into()));
            let mut series = Series::new(Kind::Text, Measure::Plain, word).named(&column.header, Text::default());
            series.problem = column.problem.clone();
            columns.push(series);
        }
        columns.extend(panel.columns.iter().map(|column| Series::of_column(column, panel, vocabulary)));
        Frame { columns, length: panel.rows.len(), is_open: false }
    }

    /// A panel's frame, with those of these metrics that are computed only if they are named.
    pub fn with_named<'n>(
        mut self,
        names: impl IntoIterator<Item = &'n str>,
        panel: &'a Panel,
        vocabulary: &Vocabulary,
    ) -> Frame<'a> {
        for name in names {
            if self.find(name, vocabulary).is_none()
                && let Some(Ok(column)) = panel.named_only(name, vocabulary)
            {
                self.put(Series::of_column(column, panel, vocabulary));
            }
        }
        self
    }

    /// Puts a column of text after `source`, or in its place, with what `word` makes of each of its values.
    pub fn add_words(
        &mut self,
        name: &str,
        source: &str,
        vocabulary: &Vocabulary,
        mut word: impl FnMut(Option<&str>) -> Result<Option<String>, Text>,
    ) -> Result<(), Text> {
        let from = self.column(source, vocabulary)?;
        let mut known: IndexMap<Datum, Datum> = IndexMap::new();
        let mut words = Vec::new();
        for datum in (0..self.length).map(|row| from.get(row)) {
            if !known.contains_key(&datum) {
                let key = (!datum.is_blank()).then(|| datum.to_string());
                known
                    .insert(datum.clone(), word(key.as_deref())?.map_or(Datum::Blank, |word| Datum::Text(word.into())));
            }
            words.push(known[&datum].clone());
        }
        let column = Series::holding(Kind::Text, Measure::Plain, words).named(name, Text::default());
        match self.columns.iter().position(|own| own.name == from.name) {
            Some(at) if self.columns.iter().all(|own| own.name != name) => self.columns.insert(at + 1, column),
            _ => self.put(column),
        }
        Ok(())
    }

    /// A list of maps, or what an earlier query wrote.
    pub fn of_value(value: &Value, vocabulary: &Vocabulary) -> Result<Frame<'a>, Text> {
        let rows = value
            .items()
            .or_else(|| value.get("rows")?.items())
            .filter(|rows| rows.iter().all(|row| row.fields().is_some()));
        let rows: Rc<[Value]> = rows.ok_or_else(|| {
            let shown = value.preview(40);
            text!(
                "`{shown}` 不是表。请给出 load_dataset、quality_gate、load_table 或 query 步骤的结果，或由映射组成的列表。",
                "`{shown}` is no table. Give what a load_dataset, quality_gate, load_table or query step wrote, or a list of maps."
            )
        })?.into();
        let described = value.get("columns").and_then(|columns| columns.items()).unwrap_or_default();
        let described: IndexMap<String, Value> =
            described.into_iter().filter_map(|one| Some((one.get("name")?.as_str()?.to_owned(), one))).collect();
        let mut names: IndexSet<String> = described.keys().cloned().collect();
        names.extend(
            rows.iter().filter(|_| described.is_empty()).flat_map(|row| row.fields().unwrap_or_default().into_keys()),
        );
        let (cells, units): (Rc<[Value]>, _) =
            (value.get("cells").and_then(|cells| cells.items()).unwrap_or_default().into(), Units::of(vocabulary));
        let column = |name: &String| {
            let about = |key: &str| described.get(name)?.get(key).filter(|value| !value.is_none());
            let data: Option<Vec<Datum>> =
                rows.iter().map(|row| Datum::from_value(&row.get(name).unwrap_or_default())).collect();
            let seen = data
                .iter()
                .flatten()
                .map(Datum::kind)
                .find(|kind| *kind != Kind::Any)
                .map(|kind| if name == PERIOD { Kind::Period } else { kind });
            let kind = about("type").and_then(|kind| kind.parse().ok()).or(seen).unwrap_or_default();
            let data: Option<Vec<Datum>> = data.and_then(|data| data.iter().map(|datum| datum.read_as(kind)).collect());
            let measure = match about("unit_id") {
                Some(unit) => Measure::In(units.named(&unit.preview(200))),
                None if about("plain").is_some_and(|plain| plain == true) => Measure::Plain,
                None => Measure::Unstated,
            };
            let problem = data.is_none().then(|| {
                text!(
                    "`{name}` 中有列表、映射或几种不同类型的值。请只放同一类型的简单值。",
                    "`{name}` holds lists, maps or values of several kinds. Give it plain values of one kind."
                )
            });
            let label = about("label").and_then(|label| label.parse().ok()).unwrap_or_default();
            let mut series = Series::holding(kind, measure, data.unwrap_or_default()).named(name, label);
            series.problem = problem;
            let (cells, name) = (cells.clone(), name.clone());
            series.traced(move |row, trail| {
                let own = cells.get(row).and_then(|cells| cells.get(&name)?.items()).unwrap_or_default();
                own.iter().filter_map(Value::as_str).for_each(|cell| trail.add(Cell::Named(cell.to_owned())));
            })
        };
        Ok(Frame { columns: names.iter().map(column).collect(), length: rows.len(), is_open: names.is_empty() })
    }

    pub fn len(&self) -> usize {
        self.length
    }

    pub fn is_empty(&self) -> bool {
        self.length == 0
    }

    /// Only these rows, in this order.
    pub fn only(&self, rows: impl IntoIterator<Item = usize>) -> Frame<'a> {
        self.take(rows.into_iter().map(Some).collect())
    }

    pub(crate) fn take(&self, rows: Picks) -> Frame<'a> {
        Frame {
            columns: self.columns.iter().map(|column| column.take(rows.clone())).collect(),
            length: rows.len(),
            ..*self
        }
    }

    /// Adds a column, in place of any with its name.
    pub(crate) fn put(&mut self, column: Series<'a>) {
        match self.columns.iter_mut().find(|own| own.name == column.name) {
            Some(own) => *own = column,
            None => self.columns.push(column),
        }
    }

    /// By its name, or else by its label or an alias that the vocabulary gives it.
    pub(crate) fn find(&self, name: &str, vocabulary: &Vocabulary) -> Option<&Series<'a>> {
        self.columns.iter().find(|column| column.name == name).or_else(|| {
            let wanted = (!self.columns.is_empty()).then(|| fold(name))?;
            let is_called = |column: &&Series| {
                let aliases = vocabulary.metrics.get(&column.name).into_iter().flat_map(|metric| metric.names());
                let of_period = vocabulary.columns.period.iter().chain(["year"]).filter(|_| column.name == PERIOD);
                aliases
                    .chain(of_period)
                    .chain([&*column.name, column.label.zh(), column.label.en()])
                    .any(|alias| fold(alias) == wanted)
            };
            let mut called = self.columns.iter().filter(is_called);
            called.next().filter(|_| called.next().is_none() && !wanted.is_empty())
        })
    }

    pub(crate) fn column(&self, name: &str, vocabulary: &Vocabulary) -> Result<Series<'a>, Text> {
        match self.find(name, vocabulary) {
            Some(Series { problem: Some(problem), .. }) => Err(problem.clone()),
            Some(column) => Ok(column.clone()),
            None if self.is_open => Ok(Series::unknown().named(name, Text::default())),
            None => {
                let help = suggestion(name, self.columns.iter().map(|column| column.name.as_str()));
                Err(text!("没有 `{name}` 这一列。{}", "there is no column `{name}`. {}", help))
            }
        }
    }

    /// The rows that agree in these columns, in the order of their first rows. With no column, all rows are one group.
    pub(crate) fn groups(&self, keys: &[Series]) -> Vec<Vec<usize>> {
        if keys.is_empty() {
            return vec![(0..self.length).collect()];
        }
        // Each key splits the groups that those before it have made.
        let (mut group_of, mut count) = (vec![0_u32; self.length], 0);
        for key in keys {
            let mut known = foldhash::HashMap::default();
            for (row, group) in group_of.iter_mut().enumerate() {
                let next = known.len() as u32;
                *group = *known.entry((*group, key.get(row))).or_insert(next);
            }
            count = known.len();
        }
        let mut sizes = vec![0; count];
        group_of.iter().for_each(|&group| sizes[group as usize] += 1);
        let mut groups: Vec<Vec<usize>> = sizes.into_iter().map(Vec::with_capacity).collect();
        group_of.iter().enumerate().for_each(|(row, &group)| groups[group as usize].push(row));
        groups
    }
}
