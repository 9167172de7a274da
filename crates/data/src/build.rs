//! Reading the cells under the header into a panel.

use std::collections::BTreeSet;

use lockgate_core::Language;
use lockgate_core::phrases::fold;
use lockgate_core::spec::Vocabulary;

use crate::grid::{Grid, GridRow, address};
use crate::layout::{Header, Layout};
use crate::numbers::{self, Cell, DecimalMark};
use crate::{Column, Entity, Panel, Row};

struct Observation<'a> {
    code: String,
    period: Option<i64>,
    row: &'a GridRow,
}

pub fn panel(file: &str, grid: &Grid, layout: &Layout, vocabulary: &Vocabulary) -> Result<Panel, String> {
    let mut panel = Panel { file: file.to_owned(), ..Panel::default() };
    let mut observations = observations(grid, layout, vocabulary, &mut panel.set_aside)?;
    observations.sort_by(|a, b| (&a.code, a.period).cmp(&(&b.code, b.period)));
    drop_repeats(&mut observations, layout, vocabulary, &mut panel.set_aside)?;

    for same_entity in observations.chunk_by(|a, b| a.code == b.code) {
        // A place that was renamed goes by its latest name.
        let latest = |column: Option<usize>| {
            same_entity
                .iter()
                .rev()
                .find_map(|one| Some(numbers::name(one.row.cell(column?))).filter(|name| !name.is_empty()))
        };
        let entity = panel.entities.len();
        panel.entities.push(Entity {
            code: same_entity[0].code.clone(),
            name: latest(layout.name),
            english_name: latest(layout.english_name),
        });
        panel.rows.extend(same_entity.iter().map(|one| Row { entity, period: one.period, line: one.row.line }));
    }
    panel.periods = observations.iter().filter_map(|one| one.period).collect::<BTreeSet<_>>().into_iter().collect();

    let marks: Vec<Option<DecimalMark>> = layout
        .others
        .iter()
        .map(|header| observations.iter().find_map(|one| numbers::mark_shown(one.row.cell(header.column))))
        .collect();
    let of_file = match (marks.contains(&Some(DecimalMark::Point)), marks.contains(&Some(DecimalMark::Comma))) {
        (true, false) => DecimalMark::Point,
        (false, true) => DecimalMark::Comma,
        // Programs that write decimal commas do not also separate cells with them.
        (false, false) if grid.separator == b',' => DecimalMark::Point,
        _ => DecimalMark::Unknown,
    };
    for (header, mark) in layout.others.iter().zip(marks) {
        match column(file, header, &observations, mark.unwrap_or(of_file)) {
            Some(column) => panel.columns.push(column),
            None => panel.text_columns.push(header.name.clone()),
        }
    }
    Ok(panel)
}

fn observations<'a>(
    grid: &'a Grid,
    layout: &Layout,
    vocabulary: &Vocabulary,
    set_aside: &mut Vec<(u32, String)>,
) -> Result<Vec<Observation<'a>>, String> {
    let header = &grid.rows[layout.header];
    let totals: Vec<String> =
        vocabulary.totals.iter().chain(["total", "sum", "合计", "总计", "小计"]).map(fold).collect();
    let is_total =
        |cell: &str| cell.len() < 30 && !cell.ends_with(|c: char| c.is_ascii_digit()) && totals.contains(&fold(cell));
    let mut observations = Vec::new();
    for row in &grid.rows[layout.header + 1..] {
        let (line, code) = (row.line, row.cell(layout.code));
        let has_numbers = || {
            layout.others.iter().any(|other| {
                row.cell(other.column).contains(char::is_numeric)
                    && row.cell(other.column).chars().filter(|c| c.is_alphabetic()).count() < 3
            })
        };
        let period = layout.period.map(|column| numbers::period(row.cell(column)));
        let is_note = (period == Some(None) || code.is_empty() || row.len() < header.len() || row.filled() == 1)
            && period.flatten().is_none()
            && !has_numbers();
        let is_sum = is_total(code)
            || layout.name.is_some_and(|name| is_total(row.cell(name)))
            || code.is_empty() && row.cells().any(is_total);
        if is_note || is_sum || row.cells().eq(header.cells()) {
            set_aside.push((line, row.cells().find(|cell| !cell.is_empty()).unwrap_or("").chars().take(40).collect()));
            continue;
        }
        if row.cells().skip(header.len()).any(|cell| !cell.is_empty()) {
            let (cells, headers) = (row.len(), header.len());
            return Err(format!(
                "line {line} has {cells} cells under {headers} headers. Put quotes around any value that holds the separator, such as \"1,234\"."
            ));
        }
        if code.is_empty() {
            let (cell, noun) = (address(layout.code, line), vocabulary.entity_label(Language::En));
            return Err(format!(
                "cell {cell} (line {line}) is blank, so the row belongs to no {noun}. Fill it in, or delete the row."
            ));
        }
        if let (Some(None), Some(column)) = (period, layout.period) {
            let (cell, written) = (address(column, line), row.cell(column));
            return Err(format!(
                "cell {cell} (line {line}) holds `{written}`, which is no year or period number. Correct it, or name another column with `--time`."
            ));
        }
        observations.push(Observation { code: numbers::code(code), period: period.flatten(), row });
    }
    Ok(observations)
}

/// A row that is repeated exactly is harmless. Two that differ cannot both be true.
fn drop_repeats(
    sorted: &mut Vec<Observation>,
    layout: &Layout,
    vocabulary: &Vocabulary,
    set_aside: &mut Vec<(u32, String)>,
) -> Result<(), String> {
    let same_key = |a: &Observation, b: &Observation| a.code == b.code && a.period == b.period;
    for pair in sorted.windows(2).filter(|pair| same_key(&pair[0], &pair[1])) {
        let (first, second, code) = (pair[0].row, pair[1].row, &pair[0].code);
        if layout.others.iter().any(|other| first.cell(other.column) != second.cell(other.column)) {
            let (a, b, noun) = (first.line, second.line, vocabulary.entity_label(Language::En));
            return Err(match pair[0].period {
                Some(period) => format!(
                    "lines {a} and {b} both give the {noun} {code} in {period}, with different values. Delete the wrong one."
                ),
                None => format!(
                    "lines {a} and {b} both give the {noun} {code}. If they are different periods, name that column with `--time COLUMN`."
                ),
            });
        }
        set_aside.push((second.line, format!("= line {}", first.line)));
    }
    sorted.dedup_by(|a, b| same_key(a, b));
    Ok(())
}

/// A column of numbers, or nothing if it is one of text.
fn column(file: &str, header: &Header, observations: &[Observation], mark: DecimalMark) -> Option<Column> {
    let cells: Vec<Cell> = observations.iter().map(|one| numbers::read(one.row.cell(header.column), mark)).collect();
    let count = |wanted: fn(&Cell) -> bool| cells.iter().filter(|cell| wanted(cell)).count();
    let (plain, percents) =
        (count(|cell| matches!(cell, Cell::Number(_))), count(|cell| matches!(cell, Cell::Percent(_))));
    let starts_with_digit = |one: &Observation| one.row.cell(header.column).starts_with(char::is_numeric);
    if plain + percents == 0
        && count(|cell| *cell == Cell::Text) > 0
        && header.unit.is_none()
        && !observations.iter().any(starts_with_digit)
    {
        return None;
    }
    let is_mixed = plain > 0 && percents > 0 && header.unit.as_deref() != Some("%");
    let faults = cells.iter().zip(observations).filter_map(|(cell, one)| match cell {
        Cell::Text => Some((one.row, "which is not a number. Correct it, or leave the cell blank")),
        Cell::Ambiguous => Some((one.row, "whose comma may mark thousands or decimals. Save the numbers without thousands marks, and with a decimal point")),
        Cell::Percent(_) if is_mixed => Some((one.row, "while other cells of the column have no percent sign. Write them all one way")),
        _ => None,
    });
    let problem = faults.min_by_key(|(row, _)| row.line).map(|(row, fault)| {
        let written: String = row.cell(header.column).chars().take(40).collect();
        format!(
            "{file}: cell {} (line {}, column `{}`) holds `{written}`, {fault}.",
            address(header.column, row.line),
            row.line,
            header.name
        )
    });
    let value = |cell: &Cell| if let Cell::Number(number) | Cell::Percent(number) = cell { *number } else { f64::NAN };
    Some(Column {
        id: header.id.clone(),
        header: header.name.clone(),
        unit: header.unit.clone().or_else(|| (percents > 0).then(|| "%".into())),
        values: cells.iter().map(value).collect(),
        position: header.column,
        problem,
    })
}
