//! Metrics that formulas add to a panel: the vocabulary's, and then the request's.

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Data, Language, Text, Values, text};

use crate::formula::{Formula, Scope, converted, expect};
use crate::frame::{Cell, PERIOD, Trail};
use crate::units::Units;
use crate::{Column, Frame, Kind, Panel, Problem, Series};

pub fn all(panel: &mut Panel, data: &Data, vocabulary: &Vocabulary) {
    let of_vocabulary = vocabulary
        .metrics
        .iter()
        .filter_map(|(id, metric)| Some((id, metric.formula.as_ref()?, metric.unit.as_deref(), false)));
    let mut waiting: Vec<_> = of_vocabulary
        .filter(|(id, ..)| {
            !data.hints.formulas.contains_key(*id) && panel.columns.iter().all(|column| column.id != **id)
        })
        .collect();
    waiting.extend(data.hints.formulas.iter().map(|(name, formula)| (name, formula, None, true)));
    if panel.rows.is_empty() {
        return;
    }
    let absent = |panel: &Panel, formula: &str| {
        let frame = Frame::of_panel(panel, vocabulary, Language::En);
        Formula::parse(formula)
            .ok()?
            .names()
            .into_iter()
            .find(|name| frame.find(name, vocabulary).is_none())
            .map(str::to_owned)
    };
    // One formula may need another, in any order.
    while !waiting.is_empty() {
        let ready = waiting.iter().position(|(_, formula, ..)| absent(panel, formula).is_none());
        let (id, formula, unit, is_asked) = waiting.remove(ready.unwrap_or(0));
        if let Some(operand) = absent(panel, formula).filter(|_| !is_asked) {
            panel.lacking.push((id.clone(), panel.lacks_for(&operand).unwrap_or(&operand).to_owned()));
            continue;
        }
        let in_formula = |cause: Text| {
            let (zh, en) = (cause.zh(), cause.en());
            text!("公式 {id} = {formula}：{zh}", "the formula {id} = {formula}: {en}")
        };
        let id = vocabulary
            .metrics
            .iter()
            .find(|(_, metric)| is_asked && metric.names().any(|name| name == id))
            .map_or(id, |(id, _)| id);
        let made = match panel.column(id, vocabulary) {
            Ok(_) => Err(text!(
                "数据里已有这一列。请换个名字。",
                "the data already has a column of that name. Choose another."
            )),
            Err(_) => column(panel, formula, unit, vocabulary),
        };
        let column = match made.map_err(in_formula) {
            Ok(column) => column,
            Err(cause) if is_asked => {
                panel.problems.push(Problem::new("bad_formula", panel.file.clone(), cause));
                continue;
            }
            // It matters only to a run that uses it.
            Err(cause) => {
                panel.notes.push(cause.clone());
                Column {
                    problem: Some(cause.en().to_owned()),
                    values: vec![f64::NAN; panel.rows.len()],
                    ..Column::default()
                }
            }
        };
        panel.columns.push(Column { id: id.clone(), header: id.clone(), formula: Some(formula.clone()), ..column });
    }
}

fn computed<'a>(
    frame: &Frame<'a>,
    formula: &str,
    unit: Option<&str>,
    vocabulary: &Vocabulary,
) -> Result<Series<'a>, Text> {
    let (units, values) = (Units::of(vocabulary), Values::new());
    let (groups, histories) = (&frame.groups(&[frame.column(PERIOD, vocabulary)?]), &frame.groups(&[]));
    let series = Scope { frame, groups, histories, detail: None, values: Some(&values), vocabulary, units: &units }
        .compute(&Formula::parse(formula)?)?;
    if series.kind == Kind::Boolean {
        return Ok(series.mapped(|datum| datum.boolean().map_or(datum, |holds| crate::Datum::of(f64::from(holds)))));
    }
    expect(&series, Kind::Number, "formula")?;
    // Columns without units give a result without one. Only a percentage can be had from them.
    let is_unknown =
        |unit: &crate::Unit| !unit.is_percent() && frame.columns.iter().all(|column| column.unit().is_none());
    unit.map(|unit| units.named(unit))
        .filter(|unit| !is_unknown(unit))
        .map_or(Ok(series.clone()), |unit| converted(&series, &unit))
}

fn column(panel: &Panel, formula: &str, unit: Option<&str>, vocabulary: &Vocabulary) -> Result<Column, Text> {
    let frame = Frame::of_panel(panel, vocabulary, Language::En);
    let series = computed(&frame, formula, unit, vocabulary)?;
    let operands = |row: usize| {
        let mut trail = Trail::default();
        series.trace(row, &mut trail);
        trail
            .0
            .into_iter()
            .filter_map(|cell| if let Cell::At(_, origin) = cell { Some(origin) } else { None })
            .collect()
    };
    Ok(Column {
        unit: series.unit().cloned(),
        is_plain: series.is_plain(),
        values: (0..frame.len()).map(|row| series.get(row).settled().number().unwrap_or(f64::NAN)).collect(),
        operands: (0..frame.len()).map(operands).collect(),
        ..Column::default()
    })
}

/// What is wrong with the formula of a metric of the vocabulary, whatever the data.
pub fn check_formula(id: &str, vocabulary: &Vocabulary) -> Result<(), Text> {
    let formula_of = |id: &str| vocabulary.metrics.get(id)?.formula.as_deref();
    let Some(formula) = formula_of(id) else { return Ok(()) };
    let (mut pending, mut needed) = (vec![formula], Vec::<String>::new());
    while let Some(formula) = pending.pop() {
        for name in Formula::parse(formula)
            .iter()
            .flat_map(Formula::names)
            .filter(|name| !needed.iter().any(|known| known == name))
            .collect::<Vec<_>>()
        {
            needed.push(name.to_owned());
            pending.extend(formula_of(name));
        }
    }
    if needed.iter().any(|name| name == id) {
        return Err(text!(
            "`{id}` 的公式直接或间接地用到了它自己。请改用别的指标来计算它。",
            "the formula of `{id}` needs `{id}` itself, directly or through another. Compute it from other metrics."
        ));
    }
    let (mut frame, units) = (Frame::unknown(), Units::of(vocabulary));
    for (id, unit) in vocabulary
        .metrics
        .iter()
        .filter_map(|(id, metric)| Some((id, metric.unit.as_ref().or(metric.measured_in.as_ref())?)))
    {
        // Per-head amounts say only that they are money, so nothing can be told from them.
        if vocabulary.metrics[id].additive || vocabulary.metrics[id].unit.is_some() {
            frame.put(
                Series::holding(Kind::Number, crate::frame::Measure::In(units.named(unit)), [])
                    .named(id, Text::default()),
            );
        }
    }
    computed(&frame, formula, vocabulary.metrics[id].unit.as_deref(), vocabulary).map(drop)
}
