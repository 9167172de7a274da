//! Facts and mistakes in a reader's words.

use lockgate_core::expr::{amount, number};
use lockgate_core::period::Period;
use lockgate_core::phrases::is_han;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Language, Text, text};

use crate::read::{Claim, Form};
use crate::words::{POINTS, WORDS};

pub struct Mistake<'a> {
    pub claim: &'a Claim,
    pub written: &'a str,
    pub fact: &'a Fact,
    /// In the claim's unit.
    pub value: f64,
    pub moves: bool,
    /// Its number is right, and it has percent for points or points for percent.
    pub is_in_another_unit: bool,
    pub leader: Option<String>,
}

fn measure_name(id: &str, language: Language) -> Option<&'static str> {
    let measure = WORDS.measures.iter().find(|measure| measure.ids.has(id))?;
    measure.words.iter().find(|word| word.contains(is_han) == (language == Language::Zh))
}

/// What readers call a fact's metric, and its measure.
pub fn names_of(fact: &Fact, vocabulary: &Vocabulary, language: Language) -> [String; 2] {
    let known = vocabulary.metrics.get(&fact.metric).map(|metric| metric.label.or(language, &fact.metric));
    let named = |id: &str| {
        vocabulary.measures.get(id).map(|measure| measure.label.or(language, "")).or_else(|| measure_name(id, language))
    };
    let in_parts = || {
        let parts: Vec<&str> = fact.measure.split('_').map(|part| named(part).unwrap_or(part)).collect();
        let is_all_chinese = language == Language::Zh && parts.iter().all(|part| !part.is_ascii());
        parts.join(if is_all_chinese { "" } else { " " })
    };
    let measure = match &fact.measure_label {
        _ if fact.measure == "level" => String::new(),
        Some(label) => label.clone(),
        None => named(&fact.measure).filter(|name| !name.is_empty()).map_or_else(in_parts, str::to_owned),
    };
    [fact.label.as_deref().or(known).unwrap_or(&fact.metric).to_owned(), measure]
}

/// All that a fact is about.
fn about(fact: &Fact, vocabulary: &Vocabulary, language: Language) -> String {
    let written = (!fact.period.is_none()).then(|| fact.period.preview(40));
    let period = written.map(|written| Period::parse(&written).map_or(written, |period| period.in_words(language)));
    let parts = fact.entity.clone().into_iter().chain(period).chain(names_of(fact, vocabulary, language));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

/// A fact's unit, as a reader knows it.
pub fn unit_name(unit: &str, language: Language) -> &str {
    if unit == POINTS { language.pick("个百分点", "points") } else { unit }
}

/// A fact in one line.
pub fn described(fact: &Fact, vocabulary: &Vocabulary, language: Language) -> String {
    let unit = fact.unit.as_deref().map(|unit| unit_name(unit, language));
    format!("{} = {}", about(fact, vocabulary, language), amount(fact.value, unit.unwrap_or(""), false))
}

pub fn metric_words(claim: &Claim) -> String {
    claim
        .topic
        .attributes
        .iter()
        .chain(claim.topic.metrics.first())
        .map(|word| &*word.phrase)
        .collect::<Vec<_>>()
        .join(" ")
}

fn decimals(claim: &Claim, value: f64) -> usize {
    let written = if claim.is_a_figure() { (-claim.number.step.log10()).round().clamp(0.0, 12.0) as usize } else { 0 };
    // After a wrong unit, the right value keeps as many digits as were written.
    let powers_smaller = (claim.number.value / value).abs().log10().round();
    if claim.is_a_figure() && !claim.is_a_rate() && (3.0..=9.0).contains(&powers_smaller) {
        return written + powers_smaller as usize;
    }
    let is_rounded_off = claim.hedge.is_some() || !claim.is_a_figure() || value.abs() < claim.number.step;
    if is_rounded_off && value.fract() != 0.0 { written.max(2) } else { written }
}

pub fn as_precise_as(claim: &Claim, value: f64) -> f64 {
    lockgate_core::expr::rounded(value, decimals(claim, value))
}

pub fn mistake(mistake: &Mistake, vocabulary: &Vocabulary) -> Text {
    let Mistake { claim, fact, value, .. } = mistake;
    let whose = Text::each(|language| about(fact, vocabulary, language));
    match (claim.form, &mistake.leader) {
        _ if mistake.is_in_another_unit && claim.is_in(POINTS) => {
            text!("这是百分比，不是百分点（{}）", "it is in percent, not in points ({})", whose)
        }
        _ if mistake.is_in_another_unit => {
            text!("这是百分点，不是百分比（{}）", "it is in points, not in percent ({})", whose)
        }
        (Form::Extreme, Some(leader)) => {
            text!("按数据应为{leader}（{}：第 {value} 位）", "by the data it is {leader} ({}: {value})", whose)
        }
        (Form::Extreme | Form::Direction, _) => {
            text!("数据是：{}", "the data has {}", Text::each(|language| described(fact, vocabulary, language)))
        }
        _ => text!("按数据应为{}（{}）", "by the data it is {} ({})", corrected(mistake), whose),
    }
}

/// The claim's own words with the right number, after the right direction.
fn corrected(&Mistake { claim, written, fact, value, moves, .. }: &Mistake) -> Text {
    let says_direction = moves && claim.direction().is_some() && !claim.number.is_signed && value != 0.0;
    let digits = number(if says_direction { value.abs() } else { value }, Some(decimals(claim, value)));
    let digits = if written.contains(',') { digits } else { digits.replace(',', "") };
    let is_a_digit = |c: char| c.is_ascii_digit() || ('０'..='９').contains(&c);
    let figure = match (written.find(is_a_digit), written.rfind(is_a_digit)) {
        (Some(first), Some(last)) if !claim.number.is_rank => {
            let after = written[last..].chars().skip(1).collect::<String>();
            Text::from(format!("{}{digits}{after}", written[..first].trim_end_matches(['-', '−', '+', '负'])))
        }
        _ if claim.is_a_rank() => text!("第 {digits} 位", "rank {digits}"),
        _ if claim.form == Form::Multiple => text!("原来的 {digits} 倍", "{digits} times as much"),
        _ => Text::from(digits),
    };
    match (says_direction, fact.measure == "gap", value > 0.0) {
        (false, ..) => text!(" {}", "{}", figure),
        (_, true, true) => text!("高 {}", "{} higher", figure),
        (_, true, false) => text!("低 {}", "{} lower", figure),
        (_, false, true) => text!("上升 {}", "up {}", figure),
        (_, false, false) => text!("下降 {}", "down {}", figure),
    }
}
