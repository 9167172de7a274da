//! A table's layout: for each value, where its entity, period, metric and unit are said.

use std::collections::{HashMap, HashSet};

use indexmap::IndexSet;
use lockgate_core::period::Period;
use lockgate_core::{Language, Text, text};

use super::measures::{Kinds, Measure};
use super::roles::{Roles, Sample};
use super::{Header, Titles, dating, is_measured, two_times};
use crate::labels::Label;
use crate::lexicon::Lexicon;
use crate::names::{Written, looks_like_entity};
use crate::problem::quote;
use crate::sheet::{Row, Sheet};
use crate::units::Unit;
use crate::when::When;
use crate::words::{Role, WORDS, has_qualifier, is_qualifier, key, says_only_how};
use crate::{Problem, Reason};

pub struct Layout {
    pub keys: HashMap<Role, usize>,
    pub measures: Vec<Measure>,
    /// Key columns whose cells are merged downwards, so that a blank repeats the cell above.
    pub merged: HashSet<Role>,
    /// What holds for the whole table, until a heading among its rows says otherwise.
    pub entity: Option<Written>,
    pub when: Option<When>,
    pub metric: Option<Label>,
    pub units: Vec<Unit>,
    /// Its first row is a heading, so any later one names an entity or a metric too.
    pub has_headings: bool,
    /// Its column of periods holds times of the calendar, so that a `202` among them is a slip.
    pub has_years: bool,
    /// Its rows' metrics end in their periods, as `sales_2020` does.
    pub has_dated_indicators: bool,
    /// Its periods are shorter than years.
    pub is_within_years: bool,
    pub left_out: Vec<(usize, String, Reason)>,
    pub named: Vec<Role>,
    pub headers: Vec<String>,
    pub parent_header: String,
    /// The word of its title that makes each metric another.
    pub qualifier: Option<String>,
    /// The line above a continued table that does the same.
    pub subheading: Option<String>,
}

pub struct Surroundings<'a> {
    pub titles: &'a Titles,
    pub sheet: &'a Sheet,
    pub file: &'a str,
    /// What messages call the table.
    pub place: String,
    /// The period that the cover or an earlier table of its workbook gives.
    pub issue: Option<Period>,
}

/// One layout, or one for each of several tables that stand side by side.
pub fn layouts(
    header: &Header,
    body: &[Row],
    around: &Surroundings,
    lexicon: &Lexicon,
) -> Result<Vec<Layout>, Box<Problem>> {
    let mut headers = header.columns.clone();
    for (pieces, (name, label)) in
        headers.iter_mut().zip(&around.sheet.fields).filter(|(_, (_, label))| !label.is_empty())
    {
        // A Stata variable goes by its name, unless its label says more.
        let (by_name, by_label) = (Label::of([&**name], lexicon), Label::of([&**label], lexicon));
        let is_known = |text: &str, label: &Label| label.metric.is_some() || lexicon.is_key_header(text);
        let is_other_metric =
            by_name.metric.is_some() && by_label.metric.is_some() && by_name.metric != by_label.metric;
        if (!is_known(name, &by_name) && is_known(label, &by_label) || is_other_metric)
            && Period::find(name).is_empty()
            && around.sheet.fields.iter().filter(|other| other.1 == *label).count() == 1
        {
            *pieces = vec![label.clone()];
        } else if let Some(unit) = by_label.unit.filter(|_| by_name.unit.is_none() && lexicon.roles(name).is_empty()) {
            pieces[0] = format!("{name} ({})", unit.name);
        }
    }
    split_at_colons(&mut headers, lexicon);
    let first_key = headers.iter().position(|pieces| pieces.iter().any(|piece| lexicon.is_key_header(piece)));
    let repeats =
        |column: &usize| first_key.is_some_and(|first| *column > first + 1 && headers[*column] == headers[first]);
    let starts: Vec<usize> = [0].into_iter().chain((1..headers.len()).filter(repeats)).chain([headers.len()]).collect();
    let holds_values = |row: &&Row| {
        row.filled().count() > 1
            && row.filled().any(|column| is_measured(row, column) || When::dated(&row.text(column)).is_some())
    };
    let rows: Vec<&Row> = body.iter().filter(holds_values).collect();
    let has_headings = body.first().is_some_and(|row| row.filled().count() == 1);
    let one = |bounds: &[usize]| {
        layout(
            &Sample { headers: &headers, rows: rows.clone(), columns: bounds[0]..bounds[1], lexicon },
            has_headings,
            around,
        )
    };
    starts.windows(2).map(one).collect()
}

/// `Place:Sales`, as financial terminals write it, is two rows of a header.
fn split_at_colons(headers: &mut [Vec<String>], lexicon: &Lexicon) {
    let split = |text: &str| {
        let parts: Vec<&str> = text.split([':', '：']).collect();
        let at = parts.iter().rposition(|part| looks_like_entity(part, lexicon))?;
        // If the metric follows the entity, what comes before is the entity's parents.
        let is_metric_after = parts[at + 1..].iter().any(|part| lexicon.metric(part).is_some());
        let others = parts[if is_metric_after { at } else { 0 }..].iter().copied();
        let others: Vec<&str> = others.filter(|part| !looks_like_entity(part, lexicon)).collect();
        (!others.is_empty()).then(|| (parts[at].to_owned(), others.join(" ")))
    };
    if headers.iter().filter(|pieces| split(&pieces[0]).is_some()).count() * 2 >= headers.len() {
        for pieces in headers {
            let (entity, rest) = split(&pieces[0]).unwrap_or_else(|| (pieces[0].clone(), String::new()));
            pieces.splice(..1, [entity, rest]);
        }
    }
}

fn layout(sample: &Sample, has_headings: bool, around: &Surroundings) -> Result<Layout, Box<Problem>> {
    let lexicon = sample.lexicon;
    let given_metric = lexicon.data.hints.table_metric.as_deref().map(|name| Label::of([name], lexicon));
    let mut roles = sample.roles();
    two_times::settle(sample, &mut roles, &around.place)?;
    let known_metric = given_metric
        .or_else(|| metric_in_the_corner(sample, &roles))
        .or_else(|| around.titles.known_metric(&around.names(), lexicon));
    let mut draft = Draft { sample, around, roles, measures: Vec::new(), known_metric };
    draft.measures = sample.measures(&draft.roles, None);
    settle_indicator(sample, &mut draft.roles, &mut draft.measures);

    let entity = draft.settle_entities(has_headings)?;
    let left_out = draft.leave_out_columns();
    let when = draft.period()?;
    let is_within_years = draft.is_within_years(when);
    draft.settle_shifts(is_within_years, when);
    let metric =
        draft.settle_metric()?.map(|whole| if is_within_years { whole.within_the_year(lexicon) } else { whole });

    let has_years = draft.periods_are(70, |text| When::dated(text).is_some());
    let has_dated_indicators = draft.has_dated_indicators();
    let is_qualified = draft.measures.iter().any(|one| has_qualifier(&one.label.name));
    let Draft { roles: Roles { mut keys, named, .. }, measures, .. } = draft;
    keys.remove(&Role::Value);
    let parent_header = keys.get(&Role::Parent).map(|&column| crate::names::clean(&sample.headers[column].join(" ")));
    Ok(Layout {
        merged: keys.iter().filter(|(_, column)| is_merged(sample, **column)).map(|(role, _)| *role).collect(),
        keys,
        measures,
        entity,
        when: when.map(When::Period),
        units: around.titles.units.clone(),
        has_headings,
        has_years,
        has_dated_indicators,
        is_within_years,
        left_out,
        headers: sample.headers.iter().map(|pieces| pieces.join(" ").trim().to_owned()).collect(),
        named,
        parent_header: parent_header.unwrap_or_default(),
        qualifier: around.titles.qualifier(lexicon).filter(|_| metric.is_none() && !is_qualified),
        subheading: around.titles.subheading(lexicon).filter(|_| metric.is_none() && around.titles.is_continued),
        metric,
    })
}

/// The header over the entities' names may name the metric of the whole table instead.
fn metric_in_the_corner(sample: &Sample, roles: &Roles) -> Option<Label> {
    let pieces = &sample.headers[*roles.keys.get(&Role::Name)?];
    let label = Label::of(pieces.iter().map(String::as_str), sample.lexicon);
    let is_metric = label.metric.is_some() || label.unit.is_some() && !label.name.is_empty();
    (is_metric && !sample.lexicon.is_key_header(&label.name)).then_some(label)
}

/// A layout while it is worked out.
struct Draft<'a> {
    sample: &'a Sample<'a>,
    around: &'a Surroundings<'a>,
    roles: Roles,
    measures: Vec<Measure>,
    /// The one that a flag, the title or a name gives.
    known_metric: Option<Label>,
}

impl Draft<'_> {
    fn has(&self, wanted: &[Role]) -> bool {
        wanted.iter().any(|role| self.roles.keys.contains_key(role))
    }

    fn has_indicator(&self) -> bool {
        self.has(&[Role::Indicator, Role::IndicatorCode])
    }

    fn has_dated_indicators(&self) -> bool {
        let is_dated = |&column: &usize| self.sample.mostly(column, 70, |text| dating::closing_period(text).is_some());
        !self.has(&[Role::Period])
            && !self.measures.iter().any(Measure::is_dated)
            && self.roles.keys.get(&Role::Indicator).is_some_and(is_dated)
    }

    fn periods_are(&self, percent: usize, passes: impl Fn(&str) -> bool) -> bool {
        self.roles.keys.get(&Role::Period).is_some_and(|&column| self.sample.mostly(column, percent, passes))
    }

    /// Where no column names the entities, they run across, or the whole table is about the one that this gives.
    fn settle_entities(&mut self, has_headings: bool) -> Result<Option<Written>, Box<Problem>> {
        let Draft { sample, around, .. } = *self;
        let lexicon = sample.lexicon;
        let hints = &lexicon.data.hints;
        if self.has(&[Role::Code, Role::Name]) {
            return Ok(None);
        }
        let has_rows = self.has_indicator() || self.has(&[Role::Period, Role::Quarter, Role::Month]);
        if has_rows && (hints.entities_across || hints.table_entity.is_none() && self.entities_run_across()) {
            self.measures = sample.measures(&self.roles, Some(sample.across(&self.roles)));
            return Ok(None);
        }
        let names_entity = |sheet: &&str| {
            let has_metrics = self.measures.iter().any(|one| one.label.metric.is_some());
            self.has_indicator() || Period::parse(sheet).is_none() && lexicon.metric(sheet).is_none() && has_metrics
        };
        let by_sheet = || around.sheet_name().filter(names_entity).map(|name| Written::new("", name));
        let is_one_entity = has_rows && (has_headings || has_distinct_rows(sample, &self.roles));
        let stated = || around.titles.entity(&around.names(), lexicon).or_else(by_sheet).filter(|_| is_one_entity);
        match hints.table_entity.as_deref().map(|name| Written::new("", name)).or_else(stated) {
            None if !(has_rows && has_headings) => Err(no_entity(sample, is_one_entity, around).into()),
            entity => Ok(entity),
        }
    }

    fn entities_run_across(&self) -> bool {
        let is_name = |one: &Measure| {
            !one.is_dated() && one.label.metric.is_none() && one.label.unit.is_none() && !is_qualifier(&one.label.name)
        };
        let is_shown = (0..self.sample.headers[0].len()).any(|level| self.sample.names_entities(level));
        let is_implied = self.measures.iter().all(is_name)
            && !self.has(&[Role::Value])
            && self.measures.len() > 1
            && (self.has_indicator() || self.known_metric.is_some() && has_distinct_rows(self.sample, &self.roles));
        is_shown || is_implied
    }

    fn kinds(&self) -> Kinds {
        let is_named = |one: &Measure| {
            !one.label.name.is_empty() && !is_qualifier(&one.label.name) && !is_value(one, self.sample.lexicon)
        };
        Kinds {
            has_indicator: self.has_indicator(),
            has_entities: self.measures.iter().any(|one| one.entity.is_some()),
            has_dated: self.measures.iter().any(Measure::is_dated),
            dated_are_named: self.measures.iter().any(|one| one.is_dated() && is_named(one)),
        }
    }

    /// Each with its header and the reason. A total's column is among them, and is read all the same.
    fn leave_out_columns(&mut self) -> Vec<(usize, String, Reason)> {
        let sample = self.sample;
        let kinds = self.kinds();
        let mut left_out = asides(sample, &self.roles);
        self.measures.retain(|measure| {
            let Some(reason) = sample.left_out(measure, &kinds, &self.roles) else { return true };
            left_out.push((measure.column, sample.headers[measure.column].join(" ").trim().to_owned(), reason));
            reason == Reason::Total
                && measure.entity.clone().is_some_and(|total| total.admitted(sample.lexicon).is_ok())
        });
        left_out
    }

    /// That of the whole table, where its rows and columns do not give one.
    fn period(&self) -> Result<Option<Period>, Box<Problem>> {
        let lexicon = self.sample.lexicon;
        if self.periods_are(50, |text| When::read(text).is_some()) {
            return Ok(None);
        } else if self.measures.iter().any(|one| one.when.is_some()) {
            return Ok(lexicon.data.hints.table_period);
        }
        let of_rows = || Period::parse_part(&self.sample.cells(*self.roles.keys.get(&Role::Period)?).next()?);
        let part = self.measures.iter().find_map(|one| one.part).or_else(of_rows);
        dating::period(self.around.sheet_name(), self.around.stem(), part, self.around, lexicon)
    }

    fn is_within_years(&self, when: Option<Period>) -> bool {
        let is_short = |text: &str| When::read(text).map_or(Period::parse_part(text).is_some(), When::is_within_a_year);
        when.map(When::Period).is_some_and(When::is_within_a_year)
            || self.has(&[Role::Quarter, Role::Month])
            || self.measures.iter().any(Measure::is_within_a_year)
            || self.periods_are(50, is_short)
    }

    /// Takes the words for a running total, and for the year before, out of the labels.
    fn settle_shifts(&mut self, is_within_years: bool, when: Option<Period>) {
        let lexicon = self.sample.lexicon;
        let has_periods_down = self.has(&[Role::Period]);
        for measure in self.measures.iter_mut().filter(|one| !one.is_words) {
            let mut label = std::mem::take(&mut measure.label);
            if is_within_years {
                label = label.within_the_year(lexicon);
            }
            if !has_periods_down && (when.is_some() || measure.when.is_some()) {
                label = label.or_of_the_year_before(lexicon);
            }
            measure.label = label;
        }
    }

    /// The metric of the whole table, if a column has none of its own.
    fn settle_metric(&mut self) -> Result<Option<Label>, Box<Problem>> {
        let Draft { sample, around, .. } = *self;
        let lexicon = sample.lexicon;
        let Kinds { has_indicator, has_entities, has_dated, dated_are_named } = self.kinds();
        let is_lone = has_indicator && self.measures.len() == 1;
        let is_beside_named = dated_are_named && self.known_metric.is_none();
        let has_growth = self.measures.iter().any(|one| is_qualifier(&one.label.name));
        let is_titled = self.known_metric.is_some() || has_growth && around.titles.subject(lexicon).is_some();
        let is_named_elsewhere = has_indicator || (has_dated || has_entities || is_titled) && !is_beside_named;
        for measure in &mut self.measures {
            if is_lone && !is_qualifier(&measure.label.name) || is_named_elsewhere && is_value(measure, lexicon) {
                measure.label.name.clear();
                measure.label.metric = None;
            }
        }
        let unnamed = self.measures.iter().find(|one| one.label.name.is_empty());
        let is_one_time =
            self.measures.windows(2).all(|pair| (pair[0].when, pair[0].part) == (pair[1].when, pair[1].part));
        if let Some(unnamed) = unnamed.filter(|_| dated_are_named && !has_indicator && !(is_titled && is_one_time)) {
            return Err(no_metric(unnamed, sample, around).into());
        }
        let is_all_growth = is_titled && self.measures.iter().all(|one| one.is_words || says_only_how(&one.label.name));
        let needs_metric = !has_indicator && (unnamed.is_some() || is_all_growth);
        let by_name = || {
            let is_time = |sheet: &str| Period::parse(sheet).is_some() || Period::parse_part(sheet).is_some();
            let sheet = around.sheet_name().filter(|sheet| !is_time(sheet));
            let subject = around.titles.subject(lexicon);
            // A bulletin's sheets have short names such as 工业2, and its titles say what is measured.
            let name = if has_growth { subject.as_deref().or(sheet) } else { sheet.or(subject.as_deref()) };
            Label::of([name.unwrap_or(around.stem())], lexicon)
        };
        Ok(needs_metric.then(|| self.known_metric.clone().unwrap_or_else(by_name)))
    }
}

impl Surroundings<'_> {
    /// Unless it is one that a program gave it.
    fn sheet_name(&self) -> Option<&str> {
        self.sheet.name.as_deref().filter(|name| !is_default_name(name))
    }

    fn stem(&self) -> &str {
        let stem = self.file.split('.').next().unwrap_or("");
        stem.rsplit(['/', '\\']).next().unwrap_or(stem)
    }

    fn names(&self) -> Vec<&str> {
        self.sheet_name().into_iter().chain([self.stem()]).collect()
    }
}

fn no_metric(unnamed: &Measure, sample: &Sample, around: &Surroundings) -> Problem {
    let header = quote(sample.headers[unnamed.column].join(" ").trim());
    let cause = text!(
        "`{header}` 这一列上方没有指标名称，而其他列有。请把指标名称写在它所辖第一列的上方。",
        "the column `{header}` has no metric above it, and others have. Put each metric's name over the first of its columns."
    );
    Problem::new("no_metric", around.place.clone(), cause)
}

fn is_value(measure: &Measure, lexicon: &Lexicon) -> bool {
    lexicon.roles(&measure.label.name).iter().any(|(role, _)| *role == Role::Value)
}

/// A column called "item" or "description" names metrics only where the header does not.
fn settle_indicator(sample: &Sample, roles: &mut Roles, measures: &mut Vec<Measure>) {
    let Some(&column) = roles.keys.get(&Role::Indicator) else { return };
    let has_entity = roles.keys.contains_key(&Role::Code) || roles.keys.contains_key(&Role::Name);
    let numeric: Vec<&Measure> = measures.iter().filter(|one| sample.has_numbers(one.column)).collect();
    let names_its_own = numeric.iter().any(|one| one.label.metric.is_some()) || has_entity && numeric.len() > 1;
    let is_long = roles.keys.contains_key(&Role::Value)
        || numeric.iter().any(|one| one.is_dated() && one.label.name.is_empty() || is_value(one, sample.lexicon));
    if names_its_own && !is_long && !sample.holds_metrics(column) {
        roles.keys.remove(&Role::Indicator);
        *measures = sample.measures(roles, None);
    }
}

fn has_distinct_rows(sample: &Sample, roles: &Roles) -> bool {
    let keys: HashSet<Vec<_>> = sample
        .rows
        .iter()
        .map(|row| {
            roles.keys.iter().filter(|(role, _)| **role != Role::Value).map(|(_, &column)| row.text(column)).collect()
        })
        .collect();
    // Merged cells make rows look alike that are not.
    keys.len() * 4 >= sample.rows.len() * 3 || roles.keys.values().any(|&column| is_merged(sample, column))
}

/// A column that is written only where it changes. One blank among repeated cells is a fault instead.
fn is_merged(sample: &Sample, column: usize) -> bool {
    let cells: Vec<_> = sample.rows.iter().map(|row| row.text(column)).collect();
    let blanks = cells.iter().skip_while(|cell| cell.is_empty()).filter(|cell| cell.is_empty()).count();
    blanks > 0 && blanks * 4 >= cells.len() && !cells.windows(2).any(|pair| !pair[0].is_empty() && pair[0] == pair[1])
}

fn asides(sample: &Sample, roles: &Roles) -> Vec<(usize, String, Reason)> {
    let is_stray = |column: &usize| {
        sample.is_unheaded(*column)
            && !roles.keys.values().any(|key| key == column)
            && sample.cells(*column).next().is_some()
    };
    let stray = sample.columns.clone().filter(is_stray).map(|column| (column, String::new(), Reason::NoHeader));
    stray
        .chain(roles.asides.iter().map(|&column| (column, sample.headers[column].concat(), Reason::NoMetric)))
        .collect()
}

/// `Sheet1`, `Table 3.2`, `7` and the like. A longer number may be a code.
fn is_default_name(sheet: &str) -> bool {
    let stem: String = key(sheet).chars().filter(|c| c.is_alphabetic()).collect();
    Period::find(sheet).is_empty()
        && !(sheet.len() > 3 && crate::names::is_numeric(sheet))
        && (stem.is_empty() || WORDS.default_sheet_names.has(&stem))
}

fn no_entity(sample: &Sample, may_be_one: bool, around: &Surroundings) -> Problem {
    let lexicon = sample.lexicon;
    let headers: Vec<String> = sample
        .columns
        .clone()
        .map(|column| quote(sample.headers[column].join(" ").trim()))
        .filter(|header| !header.is_empty())
        .collect();
    let ([zh, en], columns) = (
        [Language::Zh, Language::En].map(|language| lexicon.vocabulary.entity_label(language)),
        headers[..headers.len().min(12)].join(", "),
    );
    let cause: Text = match (&lexicon.data.entity_column, may_be_one) {
        (Some(given), _) => {
            let help = lockgate_core::suggest::suggestion(given, headers.iter().map(String::as_str));
            let [zh, en] = crate::problem::both(&help);
            text!(
                "没有 `--entity` 所指的列 `{given}`。{zh}",
                "there is no column `{given}`, which `--entity` names. {en}"
            )
        }
        (None, false) => text!(
            "看不出哪一列表示各行的{zh}。请用 `--entity COLUMN` 指明。现有的列：{columns}。",
            "no column seems to name each row's {en}. Say which does with `--entity COLUMN`. The columns are: {columns}."
        ),
        (None, true) => text!(
            "看不出各数值属于哪个{zh}。若有这样一列，用 `--entity COLUMN`；若表头就是{zh}，用 `--entities-across`；若整张表属于一个{zh}，用 `--table-entity NAME`。现有的列：{columns}。",
            "nothing seems to say which {en} a value is about. Give `--entity COLUMN` if a column does, `--entities-across` if the headers do, or `--table-entity NAME` if it is all about one. The columns are: {columns}."
        ),
    };
    Problem::new("no_entity", around.place.clone(), cause)
}

impl Layout {
    /// Whether a column with this label says something of the whole table's metric, and names none of its own.
    pub fn is_about_the_title(&self, label: &Label) -> bool {
        let has_growth = || self.measures.iter().any(|one| is_qualifier(&one.label.name));
        label.name.is_empty() || says_only_how(&label.name) || label.metric.is_none() && has_growth()
    }

    /// What its columns of numbers are called, each once.
    pub fn metric_names(&self) -> Vec<String> {
        let name = |measure: &Measure| match &self.metric {
            Some(whole) if measure.label.name.is_empty() => whole.name.clone(),
            _ => measure.label.name.clone(),
        };
        let names: IndexSet<String> = self.measures.iter().filter(|one| !one.is_words).map(name).collect();
        names.into_iter().filter(|name| !name.is_empty()).collect()
    }

    /// The one period that all its columns are of, if they give one.
    fn only_period(&self) -> Option<When> {
        let of_column = |one: &Measure| one.when.or(self.when)?.narrowed(one.part);
        let first = of_column(self.measures.first()?);
        first.filter(|_| self.measures.iter().all(|one| of_column(one) == first))
    }

    /// How it is laid out, for people.
    pub fn described(&self, lexicon: &Lexicon) -> Text {
        let has = |roles: &[Role]| roles.iter().any(|role| self.keys.contains_key(role));
        let any = |holds: fn(&Measure) -> bool| self.measures.iter().any(holds);
        let whole = [
            self.entity.as_ref().map(|entity| format!("{} {}", entity.code, entity.name).trim().to_owned()),
            self.only_period()
                .and_then(|when| if let When::Period(period) = when { Some(period.to_string()) } else { None }),
            self.metric.as_ref().map(|metric| metric.name.clone()),
        ];
        let down = [
            has(&[Role::Code, Role::Name]),
            has(&[Role::Period, Role::Quarter, Role::Month]),
            has(&[Role::Indicator, Role::IndicatorCode]),
        ];
        let across = [
            any(|one| one.entity.is_some()),
            any(Measure::is_dated) && whole[1].is_none(),
            !down[2] && self.metric.is_none(),
        ];
        let said = |language: Language| {
            let nouns = [
                lexicon.vocabulary.entity_label(language),
                language.pick("时期", "period"),
                language.pick("指标", "metric"),
            ];
            let part = |at: usize| match (&whole[at], nouns[at]) {
                (_, noun) if down[at] => language.pick(format!("{noun}按行"), format!("{noun} down")),
                (_, noun) if across[at] => language.pick(format!("{noun}按列"), format!("{noun} across")),
                (Some(one), noun) => language.pick(format!("{noun}为 {one}"), format!("{noun} {one}")),
                (None, noun) => language.pick(format!("未写明{noun}"), format!("no {noun}")),
            };
            language.list([0, 1, 2].map(part))
        };
        Text::new(said(Language::Zh), said(Language::En))
    }
}
