//! What was understood of some tables: for `lockgate data`, and for workflows that audit data.

use std::ops::Range;

use indexmap::IndexMap;
use lockgate_core::gate::SupportedMethod;
use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Catalog, Language, Values, text};
use lockgate_data::{Column, Panel, Problem, Row};
use schemars::JsonSchema;
use serde::Serialize;

use crate::nodes::model::{Asked, supported_methods};

/// For each metric.
const LISTED_GAPS: usize = 1000;
const LISTED_PARENTS: usize = 8;

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Description {
    pub file: String,
    pub tables: Vec<FoundTable>,
    pub row_count: usize,
    pub entity_count: usize,
    /// The places that its entities lie in.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<FoundParent>,
    pub periods: Vec<Period>,
    /// Those between the first and the last that the data has no row for.
    pub absent_periods: Vec<Period>,
    pub metrics: Vec<FoundMetric>,
    /// A metric's growth, rank and target do not count apart.
    #[serde(skip)]
    metric_count: usize,
    pub text_columns: Vec<String>,
    pub set_aside: Vec<LeftOut>,
    pub notes: Vec<String>,
    pub problems: Vec<FoundProblem>,
    /// The methods whose minimum shape the data has, as far as it can be counted without their inputs.
    pub supported_methods: Vec<SupportedMethod>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FoundTable {
    pub place: String,
    pub format: String,
    pub layout: String,
    /// In a workbook of several tables, what its columns were read as.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FoundParent {
    pub name: String,
    pub entity_count: usize,
    /// Its own row is their benchmark.
    pub has_row: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FoundMetric {
    pub id: String,
    pub header: String,
    pub label: String,
    /// Whether the vocabulary has it.
    pub known: bool,
    /// `growth`, `index`, `rank` or `target`, if it gives that of the metric `of` and no level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub measure: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub of: Option<String>,
    /// The same, in words.
    #[serde(skip)]
    pub read_as: String,
    pub unit: Option<String>,
    pub first_cell: Option<String>,
    pub value_count: usize,
    /// How many pairs of entity and period have no value.
    pub gap_count: usize,
    /// The first thousand of them.
    pub gaps: Vec<Gap>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Gap {
    pub entity: String,
    pub name: String,
    pub period: Option<Period>,
    /// The blank cell, if there is a row for it and its place is clear.
    pub cell: Option<String>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LeftOut {
    pub cell: String,
    pub text: String,
    pub code: String,
    pub reason: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FoundProblem {
    pub code: String,
    pub message: String,
    pub cells: Vec<String>,
    /// The column that it blocks. With none, it blocks the whole table.
    pub metric: Option<String>,
    pub entity: Option<String>,
    pub period: Option<Period>,
    pub flag: Option<String>,
}

/// The entities, periods and columns that a description counts.
pub struct Part<'a> {
    /// Indices into the panel's.
    pub entities: Range<usize>,
    pub periods: Vec<Period>,
    pub columns: Vec<&'a Column>,
}

impl<'a> Part<'a> {
    pub fn whole(panel: &'a Panel) -> Part<'a> {
        Part {
            entities: 0..panel.entities.len(),
            periods: panel.periods.clone(),
            columns: panel.columns.iter().collect(),
        }
    }

    fn has_row(&self, row: &Row) -> bool {
        self.entities.contains(&row.entity)
            && row.period.is_none_or(|period| self.periods.binary_search(&period).is_ok())
    }

    /// A problem counts unless it is known to lie outside.
    fn has_problem(&self, problem: &Problem, panel: &Panel) -> bool {
        let entity = problem.entity.as_deref().and_then(|code| panel.entity(code));
        let period = problem.period.filter(|period| panel.periods.contains(period));
        let metric = problem.metric.as_ref().filter(|id| panel.columns.iter().any(|column| column.id == **id));
        entity.is_none_or(|entity| self.entities.contains(&entity))
            && period.is_none_or(|period| self.periods.contains(&period))
            && metric.is_none_or(|id| self.columns.iter().any(|column| column.id == *id))
    }
}

impl Description {
    /// Which parents it has, in words.
    pub fn parents_in_words(&self, vocabulary: &Vocabulary, language: Language) -> Option<String> {
        let one = |parent: &FoundParent| {
            let members = vocabulary.counted(parent.entity_count as u64, &vocabulary.entity_count(), language);
            let row = if parent.has_row { language.pick("，有本级的行", ", with its own row") } else { "" };
            text!("{}（{members}{row}）", "{} ({members}{row})", parent.name).into_language(language)
        };
        let more = (self.parents.len() > LISTED_PARENTS).then(|| "…".to_owned());
        let listed = language.list(self.parents.iter().take(LISTED_PARENTS).map(one).chain(more));
        (!self.parents.is_empty()).then(|| text!("上级：{listed}", "Parents: {listed}").into_language(language))
    }

    /// How many entities, periods, metrics and rows it has, in words.
    pub fn shape(&self, vocabulary: &Vocabulary, language: Language) -> String {
        let counted = |count: usize, dimension: &str| vocabulary.counted(count as u64, dimension, language);
        let periods = match &self.periods[..] {
            [] => language.pick("未写明时期", "no period").to_owned(),
            [only] => only.to_string(),
            [first, .., last] => format!("{} ({first}–{last})", counted(self.periods.len(), "period_count")),
        };
        language.list([
            counted(self.entity_count, &vocabulary.entity_count()),
            periods,
            counted(self.metric_count, "metric_count"),
            counted(self.row_count, "row_count"),
        ])
    }
}

pub fn describe(panel: &Panel, catalog: &Catalog, language: Language) -> Description {
    describe_part(panel, &Part::whole(panel), catalog, language)
}

pub fn describe_part(panel: &Panel, part: &Part, catalog: &Catalog, language: Language) -> Description {
    let rows: Vec<usize> = (0..panel.rows.len()).filter(|&row| part.has_row(&panel.rows[row])).collect();
    // A bulletin need not give every month.
    let between = part
        .periods
        .windows(2)
        .filter(|pair| pair[0].frequency != Frequency::YearToDate)
        .flat_map(|pair| (1..pair[1].index.saturating_sub(pair[0].index)).map(|step| pair[0].plus(step)));
    let table = |source: &lockgate_data::Source| FoundTable {
        place: source.place.clone(),
        format: source.format.clone(),
        layout: source.layout.get(language).into(),
        columns: if panel.sources.len() > 1 { source.columns.clone() } else { Vec::new() },
    };
    let left_out = |one: &lockgate_data::SetAside| LeftOut {
        cell: one.cell.clone(),
        text: one.text.clone(),
        code: one.reason.code().into(),
        reason: one.reason.words(language).into(),
    };
    let problem = |one: &Problem| FoundProblem {
        code: one.code.into(),
        message: one.message(language),
        cells: one.cells.clone(),
        metric: one.metric.clone(),
        entity: one.entity.clone(),
        period: one.period,
        flag: one.flag.clone(),
    };
    let asked =
        Asked { catalog, panel, data: Default::default(), inputs: Values::new(), focus: None, neighbours: None };
    Description {
        file: panel.file.clone(),
        tables: panel.sources.iter().map(table).collect(),
        row_count: rows.len(),
        entity_count: part.entities.len(),
        parents: parents(panel),
        periods: part.periods.clone(),
        absent_periods: between.take(LISTED_GAPS).collect(),
        metrics: part.columns.iter().map(|column| metric(panel, part, &rows, column, catalog, language)).collect(),
        metric_count: panel.metrics().len(),
        text_columns: panel.text_columns.iter().map(|column| column.header.clone()).collect(),
        set_aside: panel.set_aside.iter().map(left_out).collect(),
        notes: panel.notes.iter().map(|note| note.get(language).to_owned()).collect(),
        problems: panel.problems.iter().filter(|one| part.has_problem(one, panel)).map(problem).collect(),
        supported_methods: panel.usable().map(|()| supported_methods(&asked)).unwrap_or_default(),
    }
}

fn parents(panel: &Panel) -> Vec<FoundParent> {
    let mut found: IndexMap<&String, FoundParent> = IndexMap::new();
    for entity in &panel.entities {
        let Some(name) = entity.parent.as_ref().or(entity.parent_code.as_ref()) else { continue };
        let new = || FoundParent { name: name.clone(), entity_count: 0, has_row: entity.parent_code.is_some() };
        found.entry(name).or_insert_with(new).entity_count += 1;
    }
    found.into_values().collect()
}

fn metric(
    panel: &Panel,
    part: &Part,
    rows: &[usize],
    column: &Column,
    catalog: &Catalog,
    language: Language,
) -> FoundMetric {
    let periods: Vec<Option<Period>> =
        if panel.periods.is_empty() { vec![None] } else { part.periods.iter().copied().map(Some).collect() };
    let value_count = rows.iter().filter(|&&row| column.has_value(row)).count();
    let gap_count = part.entities.len() * periods.len() - value_count;
    let places = part.entities.clone().flat_map(|entity| periods.iter().map(move |&period| (entity, period)));
    let gaps = places.filter(|&(entity, period)| !panel.row(entity, period).is_some_and(|row| column.has_value(row)));
    FoundMetric {
        id: column.id.clone(),
        header: column.header.clone(),
        label: column.label(catalog.vocabulary(), language).to_owned(),
        known: catalog.vocabulary().metrics.contains_key(&column.id),
        measure: column.aspect.as_ref().map(|aspect| aspect.kind.name().to_owned()),
        of: column.aspect.as_ref().map(|aspect| aspect.of.clone()),
        read_as: match &column.aspect {
            Some(aspect) if aspect.of.is_empty() => aspect.kind.words().into_language(language),
            Some(aspect) => text!("{}（{}）", "{} ({})", aspect.of, aspect.kind.words()).into_language(language),
            None => column.id.clone(),
        },
        unit: column.unit.as_ref().map(|unit| unit.name.clone()),
        first_cell: rows.iter().find_map(|&row| panel.cell(column, row)),
        value_count,
        gap_count,
        gaps: gaps
            .take(gap_count.min(LISTED_GAPS))
            .map(|(entity, period)| Gap {
                entity: panel.entities[entity].code.clone(),
                name: panel.entities[entity].label(language).to_owned(),
                period,
                cell: panel.row(entity, period).and_then(|row| panel.blank_cell(column, row)),
            })
            .collect(),
    }
}
