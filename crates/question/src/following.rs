//! What a question takes over from the run that it follows.

use lockgate_core::job::Job;
use lockgate_core::period::Period;
use lockgate_core::spec::FieldType;
use lockgate_core::{Catalog, Language, Request, Value, phrases};
use lockgate_data::Panel;

use crate::direct::{self, Ask, Fragment, Place, Reading, Table};
use crate::wording::Wording;
use crate::{Meaning, Mention, Names, Question, assign, figures_input, mentions};

/// An answered direct question leaves its typed request. A report, or a question that was declined, has none: after
/// it, a bare place or time asks its question again, and any other question starts from its place and time.
pub fn follow_up(
    catalog: &Catalog,
    request: Request,
    earlier: Job,
    named: Option<(&Panel, &Names)>,
    this_year: i64,
) -> Request {
    let figures = figures_input(catalog, &earlier.route.workflow_id).and_then(|name| earlier.inputs.get(name)).cloned();
    let has_asks = |figures: &Value| figures.parse::<Reading>().is_ok_and(|reading| !reading.asks.is_empty());
    let Some((panel, names)) = named.filter(|_| !figures.as_ref().is_some_and(has_asks)) else {
        return request.following(earlier, figures);
    };
    let text = earlier.question.clone();
    let question = Question { text: &text, tokens: phrases::tokens(&text) };
    let found = mentions::find(&question, &Wording::of(&question, catalog), catalog, named, this_year);
    let kept = || found.iter().filter(|(_, is_negated)| !is_negated).map(|(mention, _)| mention);
    let place = kept().find(|mention| matches!(mention.meaning, Meaning::Entities(_) | Meaning::UnknownEntity));
    let time = kept().rfind(|mention| period_of(mention).is_some());

    let [entity_input, period_input] =
        [FieldType::Entity, FieldType::Period].map(|kind| input_of(catalog, &earlier, kind));
    let value_of = |input: Option<&str>| earlier.inputs.get(input?).filter(|value| !value.is_none());
    let period = value_of(period_input).and_then(|value| value.parse().ok()).or(time.and_then(period_of));
    let table = Table::new(panel, names, catalog.vocabulary());
    let now = period.or(panel.periods.last().copied());
    let fragment = request.lone_question().and_then(|own| direct::fragment(own, &table, this_year as i32, now));
    // A workflow that takes neither is about something else, and may have effects.
    let is_about_the_table = entity_input.or(period_input).is_some();
    if let Some(fragment) = fragment.filter(|_| is_about_the_table) {
        let language = Language::of(&text).unwrap_or(earlier.language);
        let again = reworded(&question, [place, time], &fragment, language);
        let changed = [
            entity_input.filter(|_| !fragment.names.is_empty()),
            period_input.filter(|_| !fragment.periods.is_empty()),
        ];
        let changed: Vec<&str> = changed.into_iter().flatten().collect();
        return request.asking_again(earlier, again, &changed);
    }

    let in_the_words = || match place?.meaning {
        Meaning::Entities(ref all) if let [only] = all[..] => Some(panel.entities[only].code.clone()),
        _ => None,
    };
    let entity = value_of(entity_input).map(|code| code.preview(500)).or_else(in_the_words);
    let ask = Ask {
        places: entity.map(Place::Entity).into_iter().collect(),
        periods: Vec::from_iter(period),
        ..Ask::default()
    };
    let own = is_about_the_table.then(|| Value::of(Reading { asks: vec![ask], ..Reading::default() }));
    // A declined follow-up leaves what it followed.
    let before = earlier.earlier().filter(|_| figures_input(catalog, &earlier.route.workflow_id).is_some()).cloned();
    request.following(earlier, before.or(own))
}

/// The first input of this kind that the question fills.
fn input_of<'a>(catalog: &'a Catalog, job: &Job, kind: FieldType) -> Option<&'a str> {
    let slots = assign::slots(catalog, job).ok()?;
    slots.into_iter().find(|(_, field)| field.kind == kind && field.from_question).map(|(name, _)| name)
}

fn period_of(mention: &Mention) -> Option<Period> {
    match mention.meaning {
        Meaning::Period(period) | Meaning::RelativePeriod { period, .. } => Some(period),
        _ => None,
    }
}

/// The question with the fragment's place and time in place of its own, or at its end if it has none.
fn reworded(question: &Question, own: [Option<&Mention>; 2], fragment: &Fragment, language: Language) -> String {
    let in_words = |period: &Period| match period.in_words(language) {
        year if language == Language::Zh && year.bytes().all(|byte| byte.is_ascii_digit()) => year + "年",
        words => words,
    };
    let new = [language.list(&fragment.names), language.list(fragment.periods.iter().map(in_words))];
    let end = question.text.trim_end_matches(|c: char| c.is_whitespace() || "?？.。!！".contains(c)).len();
    let separator = if end == 0 { "" } else { language.pick("，", ", ") };
    let edit = |(mention, words): (Option<&Mention>, String)| match mention.map(|mention| &mention.tokens) {
        Some(tokens) => (question.tokens[tokens.start].span.start..question.tokens[tokens.end - 1].span.end, words),
        None => (end..end, format!("{separator}{words}")),
    };
    let mut edits: Vec<_> = own.into_iter().zip(new).filter(|(_, words)| !words.is_empty()).map(edit).collect();
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let mut text = question.text.to_owned();
    edits.into_iter().rev().for_each(|(bytes, words)| text.replace_range(bytes, &words));
    text
}
