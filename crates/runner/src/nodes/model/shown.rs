//! A result's tables, charts and facts, with the names that people know.

use lockgate_core::expr::number;
use lockgate_core::period::Period;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Language, Value, Values, shown};
use lockgate_data::Panel;
use lockgate_stats::{Cell, Chart, Figure, Request, Scale, Table};

use super::said;

/// Every cell is written out.
pub type ShownTable = lockgate_results::Table<String, String, String>;

pub struct Labels<'a> {
    pub panel: &'a Panel,
    pub vocabulary: &'a Vocabulary,
    pub request: &'a Request,
    pub language: Language,
}

impl Labels<'_> {
    pub fn column(&self, name: &str) -> String {
        let label = |name: &str| {
            Some(self.panel.column(name, self.vocabulary).ok()?.label(self.vocabulary, self.language).to_owned())
        };
        let of_neighbours = || {
            label(name.strip_prefix("W_")?)
                .map(|own| self.language.pick(format!("邻居的{own}"), format!("{own}, of neighbours")))
        };
        let of_before = || {
            label(name.strip_prefix("L1_")?)
                .map(|own| self.language.pick(format!("滞后一期的{own}"), format!("{own}, lagged")))
        };
        label(name).or_else(of_before).or_else(of_neighbours).unwrap_or_else(|| name.to_owned())
    }

    /// `label` says what a field of the request is called.
    pub fn settings(&self, request: &Values, label: impl Fn(&str) -> String) -> Vec<(String, String)> {
        let one = |value: &Value| match value.parse::<bool>() {
            Ok(true) => self.language.pick("是", "yes").to_owned(),
            Ok(false) => self.language.pick("否", "no").to_owned(),
            Err(_) => self.column(&value.preview(200)),
        };
        let all =
            |value: &Value| value.items().map_or_else(|| one(value), |items| self.language.list(items.iter().map(one)));
        request
            .iter()
            .filter(|(name, _)| *name != "model_method")
            .map(|(name, value)| (label(name), all(value)))
            .collect()
    }

    /// A logarithm has none.
    pub fn unit(&self, name: &str) -> Option<&str> {
        let is_logged = self.request.target_scale == Scale::Log && self.request.target_metric.as_deref() == Some(name);
        let unit = self.panel.column(name, self.vocabulary).ok()?.unit.as_ref().filter(|_| !is_logged)?;
        Some(self.vocabulary.unit_label(&unit.name, self.language))
    }

    pub fn period(&self, index: i64) -> Option<Period> {
        self.panel.periods.first().map(|own| Period { index: index as i32, ..*own })
    }

    fn cell(&self, cell: &Cell) -> String {
        match *cell {
            Cell::Words(ref words) => said(words, self.language).to_owned(),
            Cell::Column(ref name) => self.column(name),
            Cell::Entity(entity) => self.panel.entities[entity].label(self.language).to_owned(),
            Cell::Period(index) => {
                self.period(index).map_or_else(|| index.to_string(), |period| period.in_words(self.language))
            }
            Cell::Label(label) => label.to_string(),
            Cell::Number(value) => number(value, None),
            Cell::Amount(value) => self.amount(value, value),
            Cell::Starred(value, p) => {
                let stars = [0.1, 0.05, 0.01].iter().filter(|level| p.is_some_and(|p| p < **level)).count();
                number(value, None) + &"*".repeat(stars)
            }
            Cell::Bracketed(value) => format!("({})", number(value, None)),
            Cell::Empty => String::new(),
            Cell::Probability(Some(p)) if p < 0.001 => "< 0.001".into(),
            Cell::Probability(Some(p)) => number(p, Some(3)),
            Cell::Probability(None) | Cell::Blank => "—".into(),
        }
    }

    /// In the scale that prose would give `like`.
    fn amount(&self, value: f64, like: f64) -> String {
        let unit = self.request.target_metric.as_deref().and_then(|target| self.unit(target));
        lockgate_core::expr::amount_like(value, unit.unwrap_or_default(), like)
    }

    pub fn table(&self, table: &Table) -> ShownTable {
        let heading = |cell: &Cell| match cell {
            Cell::Column(name) if let Some(unit) = self.unit(name) => format!("{} ({unit})", self.column(name)),
            other => self.cell(other),
        };
        let first = table
            .rows
            .iter()
            .flatten()
            .find_map(|cell| if let Cell::Amount(value) = cell { Some(*value) } else { None });
        let cell = |cell: &Cell| match (cell, first) {
            (Cell::Amount(value), Some(first)) => self.amount(*value, first),
            _ => self.cell(cell),
        };
        table.map(|title| said(title, self.language).to_owned(), heading, cell)
    }

    /// A fact for each number of a table that `known` lacks, so that a reader can trace that too.
    pub fn other_facts(&self, table: &Table, known: &[Fact], step: &str) -> Vec<Fact> {
        let known: std::collections::HashSet<u64> = known.iter().map(|fact| fact.value.to_bits()).collect();
        let fact = |row: &[Cell], at: usize| {
            let (Cell::Number(value) | Cell::Probability(Some(value))) = row[at] else { return None };
            if !value.is_finite() || known.contains(&value.to_bits()) {
                return None;
            }
            let subject = self.cell(&row[0]);
            let heading = self.cell(table.columns.get(at)?);
            let mut fact = Fact::new(
                if matches!(row[0], Cell::Words(_) | Cell::Column(_)) { &subject } else { "" },
                &heading,
                value,
            );
            fact.entity = matches!(row[0], Cell::Entity(_)).then_some(subject);
            fact.period = Value::of(if let Cell::Period(index) = row[0] { self.period(index) } else { None });
            fact.step = Some(step.to_owned());
            Some(fact)
        };
        table.rows.iter().flat_map(|row| (0..row.len()).filter_map(|at| fact(row, at))).collect()
    }

    pub fn chart(&self, chart: &Chart) -> shown::Chart {
        let x = |cell: &Cell| match *cell {
            Cell::Number(value) => Value::from(value),
            Cell::Label(label) => Value::from(label),
            Cell::Period(index) => Value::of(self.period(index)),
            ref other => self.cell(other).into(),
        };
        chart.map(|title| said(title, self.language).to_owned(), |name| self.cell(name), x)
    }

    /// `period` is that of a cross-section, which all of its figures share.
    pub fn fact(&self, figure: &Figure, period: Option<i64>, step: &str) -> Fact {
        let metric = figure.column.as_ref().or(self.request.target_metric.as_ref()).map_or("", String::as_str);
        let mut fact = Fact::new(metric, &figure.measure, figure.value);
        let period = figure.period.or(period).and_then(|index| self.period(index));
        let is_level = ["level", "forecast", "mean_of"].iter().any(|kind| figure.measure.starts_with(kind));
        let cells = || {
            let column = self.panel.column(metric, self.vocabulary).ok()?;
            Some(self.panel.cells(column, self.panel.row(figure.entity?, period)?))
        };
        fact.entity = figure.entity.map(|entity| self.cell(&Cell::Entity(entity)));
        (fact.period, fact.step) = (Value::of(period), Some(step.to_owned()));
        fact.unit = is_level.then(|| self.unit(metric)).flatten().map(str::to_owned);
        fact.cells = (figure.measure == "level").then(cells).flatten().unwrap_or_default();
        fact
    }
}
