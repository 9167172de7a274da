//! What a question takes over from the run that it follows.

use std::ops::Range;

use lockgate_core::job::Job;
use lockgate_core::period::Period;
use lockgate_core::route::Reason;
use lockgate_core::spec::FieldType;
use lockgate_core::{Catalog, Language, Request, Value, phrases};
use lockgate_data::Panel;

use crate::direct::{self, Ask, Fragment, Leaning, Place, Reading, Table};
use crate::wording::Wording;
use crate::{Meaning, Mention, Names, Question, assign, figures_input, mentions};

/// The entity and the period of a job.
struct Subject<'a> {
    entity: Option<usize>,
    period: Option<Period>,
    /// The bytes of the question that name each.
    words: [Option<Range<usize>>; 2],
    /// The input that takes each.
    inputs: [Option<&'a str>; 2],
    /// The first place follows a cue of an input for other entities, as in "against Birch".
    is_a_peer: bool,
}

pub fn follow_up(
    catalog: &Catalog,
    request: Request,
    earlier: Job,
    named: Option<(&Panel, &Names)>,
    this_year: i64,
) -> Request {
    let input = figures_input(catalog, &earlier.route.workflow_id);
    let figures = input.and_then(|name| earlier.inputs.get(name)).cloned();
    let Some((panel, names)) = named else { return request.following(earlier, figures) };
    let table = Table::new(panel, names, catalog.vocabulary());
    let subject_of = |job: &Job| Subject::of(catalog, job, (panel, names), this_year);
    let answered = figures.as_ref().and_then(|figures| figures.parse::<Reading>().ok()?.asks.into_iter().next());
    let last = subject_of(&earlier).settled_by(answered.as_ref(), &table);
    // A workflow that takes neither is about something else, and may have effects.
    if last.inputs == [None, None] {
        return request.following(earlier, figures);
    }

    let leaning = request.lone_question().and_then(|question| direct::leaning(question, &table));
    if let Some((leaning, own)) = leaning.and_then(|leaning| Some((leaning, catalog.prepare(request.clone()).ok()?))) {
        let is_direct = figures_input(catalog, &own.route.workflow_id).is_some();
        let is_another_report = leaning.wants_a_report || own.route.reason != Reason::Default && !is_direct;
        if is_another_report && let Some(question) = on_the_last_subject(&own, leaning, &subject_of(&own), &last, panel)
        {
            return request.in_other_words(question).following(earlier, figures);
        }
    }
    let before = earlier.earlier().filter(|_| input.is_some()).and_then(|before| before.parse::<Reading>().ok());
    if let Some(reading) = figures.and_then(|figures| figures.parse::<Reading>().ok()).filter(|_| answered.is_some()) {
        let followed = before.map(|before| before.asks).unwrap_or_default();
        return request.following(earlier, Some(Value::of(Reading { followed, ..reading })));
    }

    // A report or a declined question has no typed request to change, so a bare place or time asks it again.
    let now = last.period.or(panel.periods.last().copied());
    if let Some(fragment) = request.lone_question().and_then(|own| direct::fragment(own, &table, this_year as i32, now))
    {
        let is_changed = [!fragment.names.is_empty(), !fragment.periods.is_empty()];
        let changed: Vec<&str> =
            last.inputs.into_iter().zip(is_changed).filter_map(|(name, is)| name.filter(|_| is)).collect();
        let again = reworded(&earlier, &last.words, &fragment);
        return request.asking_again(earlier, again, &changed);
    }
    let place = last.entity.map(|entity| Place::Entity(panel.entities[entity].code.clone()));
    let ask = direct::left_by_a_report(&earlier.question, place, last.period, &table);
    let asks = before.map_or(vec![ask], |before| direct::left_by_declined(&earlier.question, before.asks, &table));
    request.following(earlier, Some(Value::of(Reading { asks, ..Reading::default() })))
}

/// "And its risks?" asks for another report, of the same subject. So does "benchmark it against Birch".
fn on_the_last_subject(job: &Job, leaning: Leaning, own: &Subject, last: &Subject, panel: &Panel) -> Option<String> {
    // Most models are of all the entities.
    let leans = leaning.is_a_sequel || leaning.names_nobody && job.route.model_family.is_none();
    let question = || reworded(job, &[None, None], &own.lacks_of(last, job, panel));
    match last.entity.filter(|entity| own.is_a_peer && own.entity != Some(*entity)) {
        Some(entity) => {
            let name = panel.entities[entity].label(job.language);
            Some(format!("{name}{}{}", job.language.pick("", ": "), question()))
        }
        None => leans.then(question),
    }
}

impl<'a> Subject<'a> {
    fn of(catalog: &'a Catalog, job: &Job, named: (&Panel, &Names), this_year: i64) -> Subject<'a> {
        let question = Question { text: &job.question, tokens: phrases::tokens(&job.question) };
        let found = mentions::find(&question, &Wording::of(&question, catalog), catalog, Some(named), this_year);
        let kept = || found.iter().filter(|(_, is_negated)| !is_negated).map(|(mention, _)| mention);
        let place = kept().find(|mention| matches!(mention.meaning, Meaning::Entities(_) | Meaning::UnknownEntity));
        let time = kept().rfind(|mention| period_of(mention).is_some());
        let bytes = |Mention { tokens, .. }: &Mention| {
            question.tokens[tokens.start].span.start..question.tokens[tokens.end - 1].span.end
        };

        let slots = assign::slots(catalog, job).unwrap_or_default();
        let input_of =
            |kind| slots.iter().find(|(_, field)| field.kind == kind && field.from_question).map(|slot| slot.0);
        let inputs = [FieldType::Entity, FieldType::Period].map(input_of);
        let [entity, period] = inputs.map(|input| job.inputs.get(input?).filter(|value| !value.is_none()));
        let in_the_words = || match place?.meaning {
            Meaning::Entities(ref all) if let [only] = all[..] => Some(only),
            _ => None,
        };
        let lead = place.map_or(String::new(), |place| question.text[..bytes(place).start].trim_end().to_lowercase());
        let mut cues = slots
            .iter()
            .filter(|(_, field)| field.kind == FieldType::Entities)
            .flat_map(|(_, field)| field.cues.iter());
        Subject {
            is_a_peer: cues.any(|cue| cue.strip_suffix("{}").is_some_and(|words| lead.ends_with(words.trim_end()))),
            entity: entity.and_then(|code| named.0.entity(&code.preview(500))).or_else(in_the_words),
            period: period.and_then(|value| value.parse().ok()).or(time.and_then(period_of)),
            words: [place, time].map(|mention| mention.map(bytes)),
            inputs,
        }
    }

    /// An answered request also has what its question took over from the one before.
    fn settled_by(self, answered: Option<&Ask>, table: &Table) -> Subject<'a> {
        let Some(ask) = answered else { return self };
        let named = Some(&ask.places).filter(|places| places.len() == 1).map(|places| places[0].clone());
        let entity = match named.or_else(|| direct::only_place(ask, table)) {
            Some(Place::Entity(code)) => table.panel.entity(&code),
            _ => None,
        };
        Subject { entity, period: ask.periods.last().copied(), ..self }
    }

    /// What `job` has an input for, does not name, and `last` has.
    fn lacks_of(&self, last: &Subject, job: &Job, panel: &Panel) -> Fragment {
        let is_open =
            |at: usize| self.words[at].is_none() && self.inputs[at].is_some_and(|name| !job.inputs.contains_key(name));
        let name =
            last.entity.filter(|_| is_open(0)).map(|entity| panel.entities[entity].label(job.language).to_owned());
        // To a model, a year may be that of a policy.
        let period = last.period.filter(|_| is_open(1) && job.route.model_family.is_none());
        Fragment { names: Vec::from_iter(name), periods: Vec::from_iter(period) }
    }
}

fn period_of(mention: &Mention) -> Option<Period> {
    match mention.meaning {
        Meaning::Period(period) | Meaning::RelativePeriod { period, .. } => Some(period),
        _ => None,
    }
}

/// A job's question with the fragment's place and time in place of its `own`, or at its end if it has none.
fn reworded(job: &Job, own: &[Option<Range<usize>>; 2], fragment: &Fragment) -> String {
    let language = Language::of(&job.question).unwrap_or(job.language);
    let in_words = |period: &Period| match period.in_words(language) {
        year if language == Language::Zh && year.bytes().all(|byte| byte.is_ascii_digit()) => year + "年",
        words => words,
    };
    let new = [language.list(&fragment.names), language.list(fragment.periods.iter().map(in_words))];
    let end = job.question.trim_end_matches(|c: char| c.is_whitespace() || "?？.。!！".contains(c)).len();
    let separator = if end == 0 { "" } else { language.pick("，", ", ") };
    let edit = |(bytes, words): (&Option<Range<usize>>, String)| match bytes {
        Some(bytes) => (bytes.clone(), words),
        None => (end..end, format!("{separator}{words}")),
    };
    let mut edits: Vec<_> = own.iter().zip(new).filter(|(_, words)| !words.is_empty()).map(edit).collect();
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let mut text = job.question.clone();
    edits.into_iter().rev().for_each(|(bytes, words)| text.replace_range(bytes, &words));
    text
}
