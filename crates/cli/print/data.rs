//! What was understood of some tables.

use std::collections::HashMap;

use lockgate_core::spec::Vocabulary;
use lockgate_core::{Language, Text, text};
use lockgate_runner::{Description, FoundMetric, FoundTable};

use super::{BOLD, aligned, error_line, plain, run, to_stderr};

/// Of each list, unless all are asked for.
const SHOWN: usize = 60;
/// Of the rows that are set aside for one reason.
const ALIKE: usize = 3;

fn some(mut lines: Vec<String>, most: usize, language: Language) -> Vec<String> {
    let rest = lines.len().saturating_sub(most);
    lines.truncate(most);
    lines.extend((rest > 0).then(|| {
        text!("……另有 {rest} 项，用 --all 列出", "… and {rest} more; --all lists them").get(language).to_owned()
    }));
    lines
}

pub fn description(found: &Description, vocabulary: &Vocabulary, all: bool, language: Language) -> String {
    let most = if all { usize::MAX } else { SHOWN };
    let mut out = Vec::new();
    let mut section = |title: Text, lines: Vec<String>| {
        let lines: String = some(lines, most, language).iter().map(|line| format!("\n  {}", plain(line))).collect();
        out.extend((!lines.is_empty()).then(|| format!("{BOLD}{}{BOLD:#}{lines}", title.get(language))));
    };
    let table = |table: &FoundTable| {
        vec![
            table.place.clone(),
            table.format.clone(),
            table.layout.clone(),
            language.list(table.columns.iter().take(12)),
        ]
    };
    section(text!("表格", "Tables"), aligned(found.tables.iter().map(table).collect()));
    section(text!("规模", "Shape"), shape(found, vocabulary, language));
    let headings = language.pick(
        ["指标", "表头", "单位", "数值", "缺失", "首个单元格"],
        ["METRIC", "HEADER", "UNIT", "VALUES", "GAPS", "FIRST CELL"],
    );
    let row = |metric: &FoundMetric| {
        let unit = metric.unit.clone().unwrap_or("–".into());
        let cell = metric.first_cell.clone().unwrap_or_default();
        vec![
            metric.read_as.clone(),
            metric.header.clone(),
            unit,
            metric.value_count.to_string(),
            metric.gap_count.to_string(),
            cell,
        ]
    };
    let rows = [headings.map(String::from).to_vec()].into_iter().chain(found.metrics.iter().map(row));
    section(text!("指标", "Metrics"), if found.metrics.is_empty() { Vec::new() } else { aligned(rows.collect()) });
    let gaps = |metric: &FoundMetric| {
        let first = metric.gaps.iter().take(if all { usize::MAX } else { 5 });
        let first: Vec<String> = first
            .map(|gap| gap.period.map_or(gap.entity.clone(), |period| format!("{} {period}", gap.entity)))
            .collect();
        format!("{}: {}{}", metric.id, first.join(", "), if metric.gap_count > first.len() { ", …" } else { "" })
    };
    section(
        text!("缺失（不做填补）", "Gaps, which stay gaps"),
        found.metrics.iter().filter(|metric| metric.gap_count > 0).map(gaps).collect(),
    );
    section(text!("文字列", "Columns of text"), found.text_columns.clone());
    // Whole sheets first, since a bulletin has a title and a total in every other one.
    let mut set_aside: Vec<_> = found.set_aside.iter().collect();
    set_aside.sort_by_key(|one| !one.cell.ends_with(']'));
    let mut listed = HashMap::new();
    let mut is_early =
        |reason: &str| *listed.entry(reason.to_owned()).and_modify(|count| *count += 1).or_insert(1) <= ALIKE;
    let (early, late): (Vec<_>, Vec<_>) =
        set_aside.into_iter().partition(|one| all || one.cell.ends_with(']') || is_early(&one.reason));
    let mut set_aside =
        aligned(early.iter().map(|one| vec![one.cell.clone(), one.reason.clone(), one.text.clone()]).collect());
    set_aside.extend((!late.is_empty()).then(|| {
        let rest = late.len();
        text!("……另有 {rest} 处原因相同，用 --all 列出", "… and {rest} more for those reasons; --all lists them")
            .into_language(language)
    }));
    section(text!("未计入", "Set aside"), set_aside);
    section(text!("请注意", "Note"), found.notes.clone());
    let mut methods = run::supported(found.supported_methods.iter(), all, language);
    methods.extend((methods.is_empty() && found.problems.is_empty()).then(|| language.pick("没有", "none").into()));
    section(text!("这份数据够用的方法", "Methods that this data would support"), methods);
    out.join("\n\n")
}

fn shape(found: &Description, vocabulary: &Vocabulary, language: Language) -> Vec<String> {
    let absent = language.list(found.absent_periods.iter().take(20).map(ToString::to_string));
    let absent = (!absent.is_empty())
        .then(|| text!("中间缺少：{absent}", "Absent in between: {absent}").get(language).to_owned());
    [found.shape(vocabulary, language)]
        .into_iter()
        .chain(found.parents_in_words(vocabulary, language))
        .chain(absent)
        .collect()
}

/// On stderr. Of those with one cause in one column, only the first few.
pub fn problems(found: &Description, all: bool, language: Language) {
    let mut seen = HashMap::new();
    let is_early = |problem: &&lockgate_runner::FoundProblem| {
        all || *seen.entry((problem.code.clone(), problem.metric.clone())).and_modify(|count| *count += 1).or_insert(1)
            <= 3
    };
    let shown: Vec<_> = found.problems.iter().filter(is_early).take(if all { usize::MAX } else { SHOWN }).collect();
    shown.iter().for_each(|problem| to_stderr(&error_line(&problem.message, language)));
    let rest = found.problems.len() - shown.len();
    if rest > 0 {
        to_stderr(text!("……另有 {rest} 个问题，用 --all 列出", "… and {rest} more; --all lists them").get(language));
    }
    if !found.problems.is_empty() && found.problems.iter().all(|problem| problem.metric.is_some()) {
        to_stderr(
            language.pick("不使用这些列的运行不受影响。", "A run that does not use these columns is not affected."),
        );
    }
}
