//! Step four, normalising: one row for each entity and period, and one column in one unit for each metric.

mod columns;
mod entities;
mod parents;
mod periods;
mod rows;
mod running;
mod sums;
mod texts;
mod totals;

use std::collections::BTreeSet;

use lockgate_core::period::Frequency;
use lockgate_core::{Language, text};

use self::rows::Destination;
use self::sums::Sums;
use crate::gather::{Anchors, Gather, Series};
use crate::lexicon::Lexicon;
use crate::origin::Origin;
use crate::problem::flag;
use crate::words::Role;
use crate::{Column, Panel, Problem, Reason, SetAside, limits, published};

pub fn panel(gather: Gather, lexicon: &Lexicon) -> Panel {
    let Gather { places, entities, records, series, sources, set_aside, problems, notes, named, headers, .. } = gather;
    let file = lexicon.data.files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", ");
    let mut panel = Panel { file, sources, set_aside, problems, notes, places, ..Panel::default() };
    check_flags(&named, &headers, lexicon, &mut panel);

    let mut first_cells = vec![Origin::MAX; entities.len()];
    records.iter().rev().for_each(|((entity, _), origin)| first_cells[*entity as usize] = *origin);
    let entity_of = entities::resolve(&entities, &first_cells, lexicon, &mut panel);
    let destinations = rows::lay_out(&records, &series, &entity_of, lexicon, &mut panel);
    note_files_apart(&records, &series, &entity_of, lexicon, &mut panel);
    drop(records);
    if panel.rows.len() as u64 * series.len() as u64 > limits::CELLS {
        panel.problems.insert(0, Problem::new("unreadable", panel.file.clone(), limits::too_many_cells()));
        panel.rows.clear();
        panel.periods.clear();
    } else {
        columns::build(series, &destinations, lexicon, &mut panel);
    }
    published::mark(&mut panel, lexicon);
    running::settle_unmarked(&mut panel, lexicon);

    let sums = settle_parents(&mut panel, &headers, lexicon);
    finish(&mut panel, &sums, lexicon);
    panel
}

fn note_files_apart(
    records: &Anchors,
    series: &[Series],
    entity_of: &[Option<usize>],
    lexicon: &Lexicon,
    panel: &mut Panel,
) {
    if lexicon.data.files.len() < 2 {
        return;
    }
    let mut files = vec![None; panel.entities.len()];
    let mut is_elsewhere_too = |record: usize, origin: Origin| {
        let file = panel.places.file(origin);
        let member = records.get_index(record).and_then(|((entity, _), _)| entity_of[*entity as usize]);
        member
            .filter(|&entity| !panel.entities[entity].is_total)
            .is_some_and(|entity| *files[entity].get_or_insert(file) != file)
    };
    // A row that an earlier file has too leaves no record of its own: only its values, or nothing if they are the same.
    let values = series.iter().flat_map(|one| {
        let filled = (0..one.values.len()).filter(|&record| !one.values[record].is_nan());
        let clashes = one.clashes.iter().map(|&(record, _, origin)| (record, origin));
        filled.map(|record| (record, one.origins.get(record, records[record]))).chain(clashes)
    });
    let is_shared =
        records.values().copied().enumerate().chain(values).any(|(record, origin)| is_elsewhere_too(record, origin));
    if !is_shared && files.iter().flatten().collect::<BTreeSet<_>>().len() > 1 {
        let [zh, en] = [Language::Zh, Language::En].map(|language| lexicon.vocabulary.entity_label(language));
        panel.notes.push(text!(
            "这些文件没有一个共同的{zh}。若本应有，请核对名称或代码的写法。",
            "The files have no {en} in common. If they should, check how they write names and codes."
        ));
    }
}

/// Gives each entity its parent, and the parents a panel of their own. Gives the totals that only arithmetic shows.
fn settle_parents(panel: &mut Panel, headers: &[String], lexicon: &Lexicon) -> Vec<usize> {
    let sums = Sums::new(panel, lexicon);
    let (wholes, doubts) = totals::find(&sums, headers, lexicon);
    let parent_of = parents::find(&sums, &wholes);
    panel.problems.extend(doubts);
    for (member, total) in parent_of.iter().enumerate().filter_map(|(member, total)| Some((member, (*total)?))) {
        let total = panel.entities[total].clone();
        let member = &mut panel.entities[member];
        let is_named = member.parent.as_deref().is_some_and(|name| !crate::names::is_numeric(name));
        if !is_named {
            member.parent = parents::name_of(&total).or(member.parent.take());
        }
        member.parent_code = Some(total.code);
    }
    let totals: BTreeSet<usize> = parent_of.into_iter().flatten().collect();
    if !totals.is_empty() {
        let mut own = Panel { set_aside: Vec::new(), text_columns: Vec::new(), ..panel.clone() };
        own.keep_rows(&panel.rows.iter().map(|row| totals.contains(&row.entity)).collect::<Vec<_>>());
        panel.parents = Some(own.into());
    }
    wholes.into_iter().map(|whole| whole.entity).collect()
}

/// A flag that named nothing would otherwise pass for one that worked.
fn check_flags(named: &[Role], headers: &[String], lexicon: &Lexicon, panel: &mut Panel) {
    let data = lexicon.data;
    let is_sound = panel.problems.is_empty();
    let flags = [
        ("--entity", &data.entity_column, &[Role::Code, Role::Name][..]),
        ("--time", &data.time_column, &[Role::Period]),
    ];
    for (flag, given, roles) in flags.into_iter().filter(|_| is_sound) {
        if let Some(given) = given.as_ref().filter(|_| !roles.iter().any(|role| named.contains(role))) {
            let nearest = lockgate_core::suggest::suggestion(given, headers.iter().map(String::as_str));
            let (zh, en) = (nearest.get(Language::Zh), nearest.get(Language::En));
            let cause = match data.entity_column == data.time_column {
                true => text!(
                    "`--entity` 和 `--time` 指的是同一列。请给出两个不同的列。",
                    "`--entity` and `--time` name the same column. Give two different ones."
                ),
                false => text!(
                    "没有 `{flag}` 所指的列 `{given}`。{zh}",
                    "there is no column `{given}`, which `{flag}` names. {en}"
                ),
            };
            panel.problems.push(Problem::new("no_column", panel.file.clone(), cause));
        }
    }
}

/// Takes out the totals, the columns that only they have, and the empty periods at either end.
fn finish(panel: &mut Panel, sums: &[usize], lexicon: &Lexicon) {
    let mut is_member: Vec<bool> = panel.entities.iter().map(|entity| !entity.is_total).collect();
    sums.iter().for_each(|&sum| is_member[sum] = false);
    let member_rows: Vec<usize> = (0..panel.rows.len()).filter(|&row| is_member[panel.rows[row].entity]).collect();
    if member_rows.len() < panel.rows.len() {
        let is_empty = |column: &Column| column.values.iter().all(|value| value.is_nan());
        panel.columns.retain(|column| is_empty(column) || member_rows.iter().any(|&row| column.has_value(row)));
    }
    let has_value = |row: usize| panel.columns.iter().any(|column| column.has_value(row) || column.problem.is_some());
    let filled: BTreeSet<_> =
        member_rows.iter().filter(|&&row| has_value(row)).map(|&row| panel.rows[row].period).collect();
    let is_within = |period| {
        filled.first().is_none_or(|first| *first <= period) && filled.last().is_none_or(|last| period <= *last)
    };
    // Among running totals, a period may have had only single months.
    let is_running = panel.frequency() == Some(Frequency::YearToDate);
    let stays = |period| is_within(period) && (!is_running || filled.contains(&period));
    let of_members: BTreeSet<_> = member_rows.iter().filter_map(|&row| panel.rows[row].period).collect();
    let empty: Vec<String> =
        of_members.iter().filter(|period| !stays(Some(**period))).map(ToString::to_string).collect();
    if !empty.is_empty() {
        let [zh, en] = [Language::Zh, Language::En].map(|language| language.list(&empty));
        panel.notes.push(text!(
            "这些时期没有任何数值，已略去：{zh}。",
            "These periods have no value at all, and are left out: {en}."
        ));
    }
    let is_kept: Vec<bool> = panel.rows.iter().map(|row| stays(row.period) && is_member[row.entity]).collect();
    let mut has_rows = vec![false; panel.entities.len()];
    panel.rows.iter().zip(&is_kept).for_each(|(row, is_kept)| has_rows[row.entity] |= is_kept);
    for (at, entity) in panel.entities.iter().enumerate().filter(|(_, entity)| !entity.is_total) {
        let cell = panel.places.name(entity.origin);
        let name = entity.label(Language::Zh);
        if !has_rows[at] {
            let reason = if sums.contains(&at) { Reason::Sum } else { Reason::NoValues };
            panel.set_aside.push(SetAside { cell, text: name.to_owned(), reason });
        } else if entity.lacks_code && !lexicon.is_kept(name) {
            let keep = flag("keep", name);
            let cause = text!(
                "`{name}` 没有代码，而其他行都有，它可能是合计。若不是，请补上代码或加上 `{keep}`。",
                "`{name}` has no code, and the other rows have, so it may be a total. If it is not, give it its code, or add `{keep}`."
            );
            panel.problems.push(Problem {
                entity: Some(name.to_owned()),
                ..Problem::new("no_code", cell, cause).settled_by(flag("skip", name))
            });
        }
    }
    panel.keep_rows(&is_kept);
}
