//! Direct questions: from words to a typed request, and from that to figures.
//!
//! `lexer` types every word, `calendar` and `clauses` group them, and the rules of `grammar` use them up. A word that is
//! unknown or left over stops the reading. `answer` computes a request, whoever made it.

mod answer;
mod ask;
mod calendar;
mod clauses;
mod fragment;
mod grammar;
mod items;
mod lexer;
mod nouns;
mod numbers;
mod proposal;
mod refusals;
mod restrictions;
mod siblings;
mod table;
mod words;

use lockgate_core::period::Period;
use lockgate_core::{Language, Text, text};
use serde::{Deserialize, Serialize};

pub use answer::{Answer, Note, Part, Row, answer};
pub use ask::*;
pub(crate) use fragment::{Fragment, Leaning, fragment, leaning, left_by_a_report, left_by_declined};
pub(crate) use grammar::only_place;
pub use nouns::get_ready;
pub use proposal::vet_proposal;
pub use refusals::offer;
pub(crate) use restrictions::{Strictness, parents_named, unexplained};
pub use table::{Table, parent_of};

use self::calendar::Calendar;
use self::items::{Clause, Item, Sense};
use self::words::Word;

/// In characters. A longer text is no direct question.
const LONGEST_QUESTION: usize = 500;

/// What a question came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reading {
    pub asks: Vec<Ask>,
    /// Why there are none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// It is there if only the wording stood in the way, so that a model may try.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named: Option<Named>,
    /// Where a follow-up is given this reading: the requests that it followed in turn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub followed: Vec<Ask>,
}

/// What a question names beyond doubt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Named {
    pub metrics: Vec<String>,
    pub places: Vec<Place>,
    pub periods: Vec<Period>,
    pub numbers: Vec<f64>,
}

/// What stands around a question.
#[derive(Clone, Default)]
pub struct Setting {
    pub this_year: i32,
    /// The requests of the question that this one follows. A report leaves one with only its place and period.
    pub earlier: Vec<Ask>,
    /// Those of the question before that one.
    pub before_that: Vec<Ask>,
    /// What was given beside the question, and wins over it.
    pub given: Named,
}

/// What kind of answer a question wants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wish {
    Figures,
    /// How things stand in general.
    Overview,
    Unclear,
}

pub fn read(question: &str, table: &Table, setting: &Setting, language: Language) -> (Reading, Wish) {
    let refused =
        |cause: Text, named| Reading { refusal: Some(cause.get(language).to_owned()), named, ..Reading::default() };
    if question.chars().count() > LONGEST_QUESTION {
        let cause = text!(
            "直接提问不能超过 {LONGEST_QUESTION} 个字符。请一次问一件事",
            "a direct question has at most {LONGEST_QUESTION} characters. Ask one thing at a time"
        );
        return (refused(cause, None), Wish::Unclear);
    }
    let text = lexer::normal(question);
    let mut clause = lexer::clause(&text, table);
    if let Some(metric) = siblings::last_metric(&clause, setting) {
        clause = lexer::clause_with(&text, table, &siblings::short_names(&metric, table));
    }
    if let Some(name) = refusals::unknown_name(&clause, table).filter(|_| !setting.given.places.is_empty()) {
        clause.items.retain(|item| !name.contains(&item.bytes.start));
    }
    let in_its_period = setting.earlier.first().and_then(|earlier| grammar::in_its_period(&clause, earlier, table));
    let setting =
        &in_its_period.map_or_else(|| setting.clone(), |ask| Setting { earlier: vec![ask], ..setting.clone() });
    let earlier = setting.earlier.first().and_then(|ask| ask.periods.last().or(table.panel.periods.last())).copied();
    let calendar = Calendar { this_year: setting.this_year, periods: &table.panel.periods, earlier };
    let settled = calendar.settle(&mut clause);
    let is_overview = wants_an_overview(&clause, setting);
    let has_unknown = !refusals::unknown_stretches(&clause).is_empty();
    let asks = match settled {
        _ if text.trim().is_empty() && setting.given.metrics.is_empty() => {
            Err(text!("问题是空的", "the question is empty"))
        }
        _ if clause.says(&[Word::Future]) => Err(text!(
            "数据里只有已经发生的数字。要推算未来，请在问题里写明“预测”",
            "the data has only what has happened. To look ahead, ask for a forecast"
        )),
        _ if clause.says(&[Word::Why]) => Err(text!(
            "数字本身说明不了原因。可以问变化了多少，或请求一项分析",
            "figures alone do not say why. Ask how much it changed, or ask for an analysis"
        )),
        _ if has_unknown => Err(refusals::unknown_words(&clause, table)),
        settled => settled.and_then(|()| grammar::asks(&clause, table, setting)),
    };
    let wish = match &asks {
        _ if is_overview => Wish::Overview,
        Ok(_) => Wish::Figures,
        Err(_) => Wish::Unclear,
    };
    (asks.map_or_else(|cause| refused(cause, named(&clause)), |asks| Reading { asks, ..Reading::default() }), wish)
}

/// Whether words that were taken for an unknown name are none of the table's other things.
pub(crate) fn could_be_a_name(words: &str, table: &Table) -> bool {
    let text = lexer::normal(words);
    let items = lexer::clause(&text, table).items;
    // 年均 is no name, and 大同县 may be one.
    let is_only_grammar =
        items.iter().all(|item| matches!(item.sense, Sense::Word(_)) && !item.is(&[Word::EntityNoun]));
    !is_only_grammar
        && items.iter().all(|item| match &item.sense {
            Sense::Metric(_) | Sense::Unit(_) | Sense::Word(Word::Years) => false,
            Sense::Places(places) => places.iter().all(Place::is_entity),
            _ => true,
        })
}

/// Whether a text has only words that the grammar knows.
pub(crate) fn are_plain_words(text: &str) -> bool {
    let tokens = lockgate_core::phrases::tokens(text);
    let known = words::WORDINGS.spans(&tokens);
    (0..tokens.len()).all(|at| known.hold(at..at + 1))
}

fn wants_an_overview(clause: &Clause, setting: &Setting) -> bool {
    let has = |passes: fn(&Item) -> bool| clause.items.iter().any(passes);
    let is_general =
        clause.says(&[Word::Overview, Word::Topic]) || clause.says(&[Word::General]) && !has(Item::is_metric);
    let has_a_shape = clause.says(&clauses::SHAPES) || clause.says(&[Word::Which, Word::HowMany]);
    let has_a_measure = clause.says(&clauses::MEASURES) || clause.says(&[Word::PerHead]);
    let follows_a_report = setting.earlier.iter().all(|ask| ask.quantities.is_empty());
    let starts_afresh = setting.earlier.is_empty()
        || clause.says(&[Word::Topic])
        || fragment::wants_a_report(clause)
        || follows_a_report && is_general && !clause.says(&[Word::Versus]);
    if has_a_shape || clause.says(&[Word::Future, Word::Why]) || !starts_afresh {
        return false;
    } else if has(Item::is_metric) {
        // "Write a monitoring report" wants one, whatever it compares.
        let only_compares =
            clause.says(&[Word::Versus]) && !(clause.says(&[Word::General]) && clause.says(&[Word::Overview]));
        return is_general && !has_a_measure && !clause.says(&[Word::Asks]) && !only_compares;
    }
    let has_unknown = has(|item| item.sense == Sense::Unknown);
    if has_unknown && clause.says(&[Word::Asks]) {
        return false;
    }
    let names_something = has(Item::is_place) || has(Item::is_time) || setting.given != Named::default();
    is_general && (names_something || !has_unknown || clause.says(&[Word::Topic]))
        || names_something && !has_a_measure && !has_unknown && !clause.says(&[Word::Asks])
}

/// Nothing, if the question is off the subject or asks to leave something out.
fn named(clause: &Clause) -> Option<Named> {
    let mut named = Named::default();
    for item in &clause.items {
        match &item.sense {
            Sense::Metric(id) => named.metrics.push(id.clone()),
            Sense::Places(places) if places.len() == 1 => named.places.extend(places.clone()),
            Sense::Period(period) => named.periods.push(*period),
            Sense::Span(span) => named.periods.extend(span.periods.last()),
            Sense::Number(amount) => named.numbers.push(amount.value),
            _ => {}
        }
    }
    let is_on_the_subject = !named.metrics.is_empty() || !named.places.is_empty() || clause.says(&[Word::EntityNoun]);
    (is_on_the_subject && !clause.says(&[Word::Excluding, Word::Future, Word::Why])).then_some(named)
}
