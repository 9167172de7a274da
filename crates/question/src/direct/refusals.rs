//! Why a question is not answered, and what the data could answer instead.

use std::ops::Range;

use lockgate_core::suggest::nearest;
use lockgate_core::{Language, Text, text};

use super::items::{Clause, Item, Sense};
use super::table::{Table, split_brackets};
use super::words::Word;

const MOST_LISTED: usize = 20;

/// The stretches of words that nothing explains. A character or two between unknown ones belongs to them.
pub fn unknown_stretches(clause: &Clause) -> Vec<Range<usize>> {
    let mut stretches: Vec<Range<usize>> = Vec::new();
    for item in clause.items.iter().filter(|item| item.sense == Sense::Unknown || item.is(&[Word::Excluding])) {
        // The words of a shorthand all have its bytes.
        let is_near = |last: &&mut Range<usize>| {
            clause.text.get(last.end..item.bytes.start).is_none_or(|gap| gap.trim().chars().count() < 2)
        };
        match stretches.last_mut().filter(is_near) {
            Some(last) => last.end = item.bytes.end,
            None => stretches.push(item.bytes.clone()),
        }
    }
    stretches
}

/// The only unknown words, if they end as an entity's name does.
pub fn unknown_name(clause: &Clause, table: &Table) -> Option<Range<usize>> {
    let [stretch] = &unknown_stretches(clause)[..] else { return None };
    // 其他县 names none.
    if clause.items.iter().any(|item| item.is(&[Word::Excluding]) && item.bytes == *stretch) {
        return None;
    }
    let is_ending =
        |item: &&Item| table.vocabulary.wording.name_endings.has(&clause.text[item.bytes.clone()].to_lowercase());
    let next = clause.items.iter().find(|item| item.bytes.start >= stretch.end).filter(is_ending)?;
    clause.text[stretch.end..next.bytes.start].trim().is_empty().then_some(stretch.start..next.bytes.end)
}

pub fn unknown_words(clause: &Clause, table: &Table) -> Text {
    let stretches = unknown_stretches(clause);
    let file = &table.panel.file;
    if let Some(name) = unknown_name(clause, table).map(|bytes| &clause.text[bytes]) {
        let names = table.panel.entities.iter().flat_map(|entity| entity.names());
        let hint =
            nearest(name, names).map_or(Text::default(), |near| text!("；最接近的是{near}", "; the nearest is {near}"));
        return text!("{file} 里没有“{name}”这个{}{}", "{file} has no {} “{name}”{}", table.noun(), hint);
    }
    let words = quoted(stretches.iter().map(|stretch| &clause.text[stretch.clone()]));
    text!(
        "问题中的{}在数据里没有对应的指标、地方或时期，也不是已知的算法。不顾这些词就会答非所问，所以没有作答",
        "nothing in the data, and no known measure, accounts for {} in the question. An answer that left that out would be to another question",
        words
    )
}

pub fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> Text {
    let words: indexmap::IndexSet<String> = words.take(MOST_LISTED).map(|words| format!("“{words}”")).collect();
    Text::each(|language| language.list(&words))
}

/// Words that are each known, and make no request together.
pub fn unfitting(clause: &Clause, places: &[usize]) -> Text {
    text!(
        "看不出问题中的{}与其余部分如何连在一起。请换个说法，或分成几个问题",
        "it is not clear how {} fits the rest of the question. Reword it, or ask one thing at a time",
        quoted(places.iter().map(|&at| clause.words(at)))
    )
}

pub fn no_metric() -> Text {
    text!("问题没有说出要问哪项指标", "the question names no metric")
}

/// What the table holds, and questions that it can answer.
pub fn offer(table: &Table, language: Language) -> Vec<String> {
    let panel = table.panel;
    let metrics = panel.metrics();
    let mut listed = language.list(metrics.iter().take(MOST_LISTED).map(|id| table.label(id, language)));
    listed.extend((metrics.len() > MOST_LISTED).then_some('…'));
    let entities = table.vocabulary.counted(panel.entities.len() as u64, &table.vocabulary.entity_count(), language);
    let span = match &panel.periods[..] {
        [] => String::new(),
        [only] => format!(" ({only})"),
        [first, .., last] => format!(" ({first}–{last})"),
    };
    let file = &panel.file;
    let mut said =
        vec![text!("{file} 有 {entities}{span}的这些指标：{listed}", "{file} has, for {entities}{span}: {listed}")];
    let usable = panel.columns.iter().filter(|column| column.aspect.is_none() && column.values().is_ok());
    let example =
        usable.into_iter().find_map(|column| Some((column, (0..panel.rows.len()).find(|&row| column.has_value(row))?)));
    if let Some((column, row)) = example {
        let label = column.label(table.vocabulary, language);
        let metric = split_brackets(label).map_or(label, |(name, _)| name);
        let (entity, noun) =
            (panel.entities[panel.rows[row].entity].label(language), table.vocabulary.entity_label(language));
        said.push(text!(
            "可以这样问：“{entity}的{metric}是多少？”“哪个{noun}的{metric}最高？”",
            "you could ask: “What is the {metric} of {entity}?” or “Which {noun} has the highest {metric}?”"
        ));
    }
    said.into_iter().map(|text| text.get(language).to_owned()).collect()
}
