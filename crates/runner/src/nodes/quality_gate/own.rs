//! A gate with no model family: its step says which metrics a row needs, and how many rows.

use std::collections::BTreeSet;

use lockgate_core::gate::{AbsentCell, Contract, GateVerdict, ROW_COUNT};
use lockgate_core::period::{Frequency, Period};
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Catalog, Language, Result, State, Text, text};
use lockgate_data::{Column, Counted, Panel};

use super::{Checked, DroppedRows, Parameters, absent_period, fields};
use crate::nodes::model::{METRIC_COUNT, PERIOD_COUNT, PERIODS_EACH, periods_each};

const MOST_ABSENT: usize = 1000;
/// In words.
const MOST_NAMED: usize = 8;

impl Checked {
    /// Those with every required metric, and the level or the published growth of at least one of the others.
    pub fn usable_rows(&self, panel: &Panel, vocabulary: &Vocabulary) -> Result<Counted> {
        if panel.rows.is_empty() {
            return Ok(Counted::default());
        }
        let needed = self.required_metrics.iter().map(|name| panel.column(name, vocabulary));
        let needed: Vec<_> = needed.collect::<Result<_>>()?;
        let mut wanted = Vec::new();
        for name in &self.metrics {
            wanted.extend(panel.level_or_growth(name, vocabulary)?.1);
        }
        panel.counted(&needed, &wanted)
    }
}

pub fn verdict(
    catalog: &Catalog,
    panel: &Panel,
    parameters: &Parameters,
    checked: &mut Checked,
    state: &mut State,
) -> Result<GateVerdict> {
    let vocabulary = catalog.vocabulary();
    let file = &panel.file;
    let language = state.language();
    checked.required_metrics = parameters.required_metrics.clone().unwrap_or_default();
    let lacking: Vec<String> =
        checked.required_metrics.iter().filter(|name| panel.column(name, vocabulary).is_err()).cloned().collect();
    let mut metrics = wanted_metrics(parameters, panel, vocabulary);
    let asked = parameters.fields.as_deref().unwrap_or_default();
    if !asked.is_empty() {
        metrics = fields::metrics(asked, metrics, panel, vocabulary);
    }
    let unmet: Vec<Text> =
        asked.iter().filter_map(|field| fields::shortfall(field, &metrics, panel, vocabulary)).collect();
    checked.metrics = metrics.clone();
    let counted = lacking.is_empty().then(|| checked.usable_rows(panel, vocabulary)).transpose()?;
    let usable = || counted.iter().flat_map(|counted| counted.rows_of(panel));
    let row_count = counted.as_ref().map_or(0, |counted| counted.count(panel));
    checked.metrics.retain(|name| {
        let columns = panel.level_or_growth(name, vocabulary).map(|(_, columns)| columns).unwrap_or_default();
        columns.iter().any(|column| usable().any(|row| column.has_value(row)))
    });

    let focus = parameters.entity.as_deref().map(|code| (code, panel.entity(code)));
    let usable_of =
        |entity: usize| panel.rows_of(entity).filter(|&row| counted.as_ref().is_some_and(|own| own.has(row)));
    let in_focus: Vec<_> = match focus {
        Some((_, entity)) => entity.into_iter().flat_map(usable_of).map(|row| panel.rows[row]).collect(),
        None => usable().map(|row| panel.rows[row]).collect(),
    };
    let periods: BTreeSet<Option<Period>> = in_focus.iter().map(|row| row.period).collect();
    let mut contract = Contract::default();
    contract.minimum_shape = parameters.minimum_shape.clone().unwrap_or_default();
    let mut last = None;
    let entities =
        usable().map(|row| panel.rows[row].entity).filter(|&entity| last.replace(entity) != Some(entity)).count();
    let entity_count = vocabulary.entity_count();
    let mut counts = vec![
        (&*entity_count, entities),
        (PERIOD_COUNT, periods.len()),
        (METRIC_COUNT, checked.metrics.len()),
        (ROW_COUNT, row_count),
    ];
    if contract.counts(PERIODS_EACH) {
        let entities: Vec<usize> = in_focus.iter().map(|row| row.entity).collect();
        counts.push((PERIODS_EACH, periods_each(&entities)));
    }
    let shape = counts.into_iter().map(|(dimension, count)| (dimension, count as u64));
    let mut verdict = catalog.quality_gate(&contract, shape, &[], language);
    if !lacking.is_empty() || !unmet.is_empty() {
        // The counts are 0 only because of these.
        verdict.reasons.clear();
    }
    unmet.iter().for_each(|reason| verdict.close(reason.get(language)));
    for name in &lacking {
        verdict.close(lacks_metric(panel, name, vocabulary).get(language));
    }
    if row_count < panel.rows.len() && lacking.is_empty() && unmet.is_empty() {
        let reason = text!("所用的指标为空", "the metrics used are blank").get(language).to_owned();
        checked.dropped.push(DroppedRows {
            code: "incomplete_rows".into(),
            reason,
            rows: panel.rows.len() - row_count,
        });
    }

    checked.period = checked.period.or(periods.last().copied().flatten());
    // A single month or quarter is computed from the running total that ends with it.
    let source = checked.period.map(|period| panel.source_of(period).unwrap_or(period));
    if let Some(reason) = absent_period(panel, source).filter(|_| verdict.passed) {
        verdict.close(reason.get(language));
    } else if verdict.passed && !periods.contains(&source) {
        let who =
            focus.map_or(file.as_str(), |(code, entity)| entity.map_or(code, |at| panel.entities[at].label(language)));
        let when = checked.period.map_or(String::new(), |period| format!(" ({period})"));
        let metrics = language.list(&metrics);
        verdict.close(
            text!("{who}{when} 没有这些指标的数据：{metrics}", "{who}{when} has no value for {metrics}").get(language),
        );
    }
    let required: Vec<&Column> =
        checked.required_metrics.iter().filter_map(|name| panel.column(name, vocabulary).ok()).collect();
    if let Some(named) = absent(panel, &required, focus.and_then(|(_, entity)| entity), &mut verdict, language) {
        state.note(named.clone());
        if verdict.passed { state.disclose(named, false) } else { verdict.reasons.push(named.get(language).to_owned()) }
    }
    Ok(verdict)
}

/// Those that the step names, or else the required ones, or else all that can be computed.
fn wanted_metrics(parameters: &Parameters, panel: &Panel, vocabulary: &Vocabulary) -> Vec<String> {
    match (&parameters.metrics, &parameters.required_metrics) {
        (Some(named), _) if named != &["*"] => named.clone(),
        (_, Some(required)) if !required.is_empty() => required.clone(),
        _ => {
            let is_broken = |column: &Column| column.formula.is_some() && column.values().is_err();
            let usable = panel.metrics().into_iter().filter(|id| !panel.column(id, vocabulary).is_ok_and(is_broken));
            usable.map(str::to_owned).collect()
        }
    }
}

fn lacks_metric(panel: &Panel, name: &str, vocabulary: &Vocabulary) -> Text {
    let file = &panel.file;
    match panel.lacks_for(name, vocabulary) {
        None if panel.level_or_growth(name, vocabulary).is_ok() => {
            text!("{file} 里只有 {name} 的增速，没有绝对额", "{file} has the growth of {name}, and no level")
        }
        Some(operand) => text!(
            "{file} 里没有指标 {operand}，因而算不出 {name}",
            "{file} has no metric {operand}, so {name} cannot be computed"
        ),
        None => text!("{file} 里没有指标 {name}", "{file} has no metric {name}"),
    }
}

/// A year that no entity has is expected too, unless the data is meant to skip years.
fn expected_periods(panel: &Panel) -> Vec<Option<Period>> {
    let steps = || panel.periods.windows(2).map(|pair| pair[1].index - pair[0].index);
    let is_running = panel.frequency() == Some(Frequency::YearToDate);
    let is_filled =
        !is_running && steps().any(|step| step == 1) && steps().sum::<i32>() < 1000 && panel.filters.is_empty();
    match panel.periods.first() {
        Some(first) if is_filled => (0..=steps().sum()).map(|step| Some(first.plus(step))).collect(),
        Some(_) => panel.periods.iter().copied().map(Some).collect(),
        None => vec![None],
    }
}

/// Lists on the verdict the cells that are blank, or have no row at all, and says the first of them.
fn absent(
    panel: &Panel,
    required: &[&Column],
    focus: Option<usize>,
    verdict: &mut GateVerdict,
    language: Language,
) -> Option<Text> {
    let periods = expected_periods(panel);
    let mut named = Vec::new();
    let mut count = 0;
    for entity in
        (0..panel.entities.len()).filter(|entity| !required.is_empty() && focus.is_none_or(|focus| focus == *entity))
    {
        for &period in &periods {
            let row = panel.row(entity, period);
            let blank: Vec<&str> = required
                .iter()
                .filter(|column| row.is_none_or(|row| !column.has_value(row)))
                .map(|column| &*column.id)
                .collect();
            let cell = |metric: &&str| AbsentCell {
                entity: panel.entities[entity].code.clone(),
                period,
                metric: (*metric).to_owned(),
            };
            verdict.absent.extend(blank.iter().take(MOST_ABSENT - verdict.absent.len()).map(cell));
            count += blank.len();
            if !blank.is_empty() && named.len() <= MOST_NAMED {
                let when = period.map_or(String::new(), |period| format!(" {period}"));
                named.push(if named.len() == MOST_NAMED {
                    "…".into()
                } else {
                    format!("{}{when} ({})", panel.entities[entity].label(language), blank.join(", "))
                });
            }
        }
    }
    let named = named.join(language.pick("；", "; "));
    (count > 0).then(|| text!("缺少 {count} 个数值：{named}", "Absent values ({count}): {named}"))
}
