//! Which input each mention fills.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use lockgate_core::job::{Job, Origin};
use lockgate_core::phrases::{self, Phrases, Spans};
use lockgate_core::spec::{Field, FieldType};
use lockgate_core::suggest::nearest;
use lockgate_core::{Catalog, Result, Text, Value, text};
use lockgate_data::{Entity, Panel};

use super::wording::Wording;
use super::words::WORDS;
use super::{Meaning, Mention, Question, describe};

/// An input that the question may fill.
pub type Slot<'a> = (&'a str, &'a Field);

/// The family's own fields come first: in a causal question a year is the policy's, not a cross-section.
pub fn slots<'a>(catalog: &'a Catalog, job: &Job) -> Result<Vec<Slot<'a>>> {
    let workflow = catalog.workflow(&job.route.workflow_id)?;
    let family = catalog.family_of(&job.route);
    let listed = workflow.required_inputs.iter().chain(workflow.optional_inputs.iter());
    let names: IndexSet<&str> = family.into_iter().flat_map(|family| family.request_fields()).chain(listed).collect();
    let slots = names.into_iter().map(|name| (name, catalog.input_on(&job.route, name)));
    Ok(slots.filter(|(_, field)| field.from_question || !field.cues.is_empty() || !field.phrases.is_empty()).collect())
}

/// The words of the question that have filled inputs, and those of the cues that may have pointed at them.
pub fn words_used<'a>(catalog: &'a Catalog, job: &'a Job) -> impl Iterator<Item = &'a str> {
    let of_one = move |(name, origin): (&String, &'a Origin)| {
        let Origin::Question { words } = origin else { return Vec::new() };
        let cues = catalog
            .family_of(&job.route)
            .and_then(|family| family.fields.get(name))
            .into_iter()
            .flat_map(|field| field.cues.iter());
        let listed = words.split([',', '、']).flat_map(|part| part.split(" and "));
        [&**words].into_iter().chain(listed).chain(cues.flat_map(|cue| cue.split(['{', '}', '*']))).collect()
    };
    job.origins.iter().flat_map(of_one).filter(|words| !words.trim().is_empty())
}

pub struct Reading<'a> {
    pub question: &'a Question<'a>,
    pub wording: &'a Wording,
    pub catalog: &'a Catalog,
    pub panel: Option<&'a Panel>,
    pub job: &'a mut Job,
    /// Where each piece of a cue stands, once it has been looked for.
    pub cue_places: RefCell<HashMap<String, Rc<Spans>>>,
    /// Those that the job has been given.
    pub caveats: HashSet<String>,
}

fn takes(field: &Field, meaning: &Meaning) -> bool {
    match meaning {
        Meaning::Entities(_) | Meaning::UnknownEntity => matches!(field.kind, FieldType::Entity | FieldType::Entities),
        Meaning::Metric(_) => matches!(field.kind, FieldType::Metric | FieldType::Metrics),
        Meaning::Period(_) | Meaning::RelativePeriod { .. } => {
            matches!(field.kind, FieldType::Period | FieldType::Periods)
        }
        Meaning::Horizon(_) => field.kind == FieldType::Horizon,
        Meaning::Policy(_) | Meaning::Unread | Meaning::Loose => false,
    }
}

impl Reading<'_> {
    pub fn assign(mut self, slots: &[Slot], mentions: Vec<(Mention, bool)>) {
        let (turned_down, open): (Vec<_>, Vec<_>) = mentions.into_iter().partition(|(_, negated)| *negated);
        let (policies, mut open): (Vec<Mention>, Vec<Mention>) = open
            .into_iter()
            .map(|(mention, _)| mention)
            .partition(|mention| matches!(mention.meaning, Meaning::Policy(_)));
        let mut turned_down: Vec<Mention> = turned_down.into_iter().map(|(mention, _)| mention).collect();
        let is_a_model = self.job.route.model_family.is_some();
        if is_a_model {
            open = self.read_terms(slots, open);
        }
        for &(name, field) in slots.iter().filter(|(_, field)| field.kind == FieldType::Periods) {
            open.extend(turned_down.extract_if(.., |mention| takes(field, &mention.meaning)));
            open.sort_by_key(|mention| mention.tokens.start);
            let cued = self.cued(field, &mut open);
            self.fill(name, field, &self.with_years_between(cued));
            let is_turned_down = |mention: &Mention| {
                takes(field, &mention.meaning)
                    && phrases::negated(&self.question.tokens, std::slice::from_ref(&mention.tokens))[0]
            };
            turned_down.extend(open.extract_if(.., |mention| is_turned_down(mention)));
        }
        let mut claimed = Vec::new();
        self.take_parent(slots, &mut open);
        for &(name, field) in slots.iter().filter(|(_, field)| field.kind == FieldType::Entities) {
            let others = self.other_entities(field, slots, &mut open);
            self.fill(name, field, &others);
            claimed.push(name);
        }
        for &(name, field) in
            slots.iter().filter(|(_, field)| !matches!(field.kind, FieldType::Entities | FieldType::Periods))
        {
            let cued = self.cued(field, &mut open);
            if !cued.is_empty() {
                self.fill(name, field, &cued);
                claimed.push(name);
            }
        }
        for &(name, field) in slots.iter().filter(|(name, field)| field.from_question && !claimed.contains(name)) {
            // Of several metrics, a given target takes only itself, and leaves the rest to explain it.
            let given = self.job.inputs.get(name).filter(|_| field.kind == FieldType::Metric).cloned();
            let is_given =
                |mention: &Mention| given.as_ref().is_none_or(|given| self.is_same_metric(given, &mention.meaning));
            // A second year never falls to another input that takes one.
            let has_been_filled = slots
                .iter()
                .take_while(|(other, _)| *other != name)
                .any(|(_, other)| other.from_question && other.kind == field.kind);
            let own: Vec<Mention> = open
                .extract_if(.., |mention| !has_been_filled && takes(field, &mention.meaning) && is_given(mention))
                .collect();
            self.fill(name, field, &own);
        }
        let settings = self.apply_settings(slots);
        open.retain(|mention| !settings.iter().any(|used| super::mentions::overlap(used, &mention.tokens)));
        self.apply_policies(&policies);
        let is_excluded = |mention: &&Mention| match mention.meaning {
            Meaning::Entities(_) | Meaning::UnknownEntity => true,
            Meaning::Period(_) => is_a_model,
            _ => false,
        };
        self.report(open.iter().chain(turned_down.iter().filter(is_excluded)), slots);
    }

    /// Takes the mentions that the first fitting cue points at. For a list, also those that are listed with them.
    fn cued(&self, field: &Field, open: &mut Vec<Mention>) -> Vec<Mention> {
        let is_taken = |mention: &Mention| {
            takes(field, &mention.meaning) && !matches!(mention.meaning, Meaning::RelativePeriod { .. })
        };
        let fitting =
            |cue: &str| open.iter().map(|mention| is_taken(mention) && self.fits(cue, mention)).collect::<Vec<_>>();
        let Some((cue, mut cued)) =
            field.cues.iter().map(|cue| (cue, fitting(cue))).find(|(_, cued)| cued.contains(&true))
        else {
            return Vec::new();
        };
        let leads = !cue.starts_with("{}");
        let is_a_link = |at: usize| {
            let word = self.question.at(at);
            WORDS.pairs.has(word)
                || WORDS.articles.has(word)
                || leads && word == ","
                || field.kind == FieldType::Periods && WORDS.range_signs.has(word)
        };
        let are_listed = |at: usize| {
            is_taken(&open[at])
                && is_taken(&open[at + 1])
                && (open[at].tokens.end..open[at + 1].tokens.start).all(is_a_link)
        };
        let pairs = (1..open.len())
            .map(|at| at - 1)
            .filter(|&at| matches!(field.kind, FieldType::Metrics | FieldType::Periods) && are_listed(at));
        match leads {
            true => pairs.for_each(|at| cued[at + 1] |= cued[at]),
            false => pairs.rev().for_each(|at| cued[at] |= cued[at + 1]),
        }
        let mut marks = cued.into_iter();
        open.extract_if(.., |_| marks.next() == Some(true)).collect()
    }

    /// 2020 to 2022 are three years.
    fn with_years_between(&self, mut ends: Vec<Mention>) -> Vec<Mention> {
        let between = |pair: &[Mention]| match (&pair[0].meaning, &pair[1].meaning) {
            (&Meaning::Period(first), &Meaning::Period(last))
                if WORDS.range_signs.has(self.question.at(pair[0].tokens.end)) =>
            {
                let periods = (1..)
                    .map(|step| first.plus(step))
                    .take_while(|period| period.frequency == last.frequency && *period < last);
                periods
                    .map(|period| Mention {
                        tokens: pair[0].tokens.start..pair[1].tokens.end,
                        meaning: Meaning::Period(period),
                    })
                    .collect()
            }
            _ => Vec::new(),
        };
        ends.append(&mut ends.windows(2).flat_map(between).collect());
        ends
    }

    /// All the entities but the one that the question is about: the first that no cue marks as another.
    fn other_entities(&self, field: &Field, slots: &[Slot], open: &mut Vec<Mention>) -> Vec<Mention> {
        let mut all: Vec<Mention> = open.extract_if(.., |mention| takes(field, &mention.meaning)).collect();
        let is_given =
            slots.iter().any(|(name, own)| own.kind == FieldType::Entity && self.job.inputs.contains_key(*name));
        let mut is_other = false;
        let own = (0..all.len()).find(|&at| {
            let is_listed = at > 0
                && all[at].tokens.start == all[at - 1].tokens.end + 1
                && WORDS.pairs.has(self.question.before(all[at].tokens.start));
            is_other = is_other && is_listed || field.cues.iter().any(|cue| self.fits(cue, &all[at]));
            !is_other
        });
        if !all.is_empty() && (!is_given || own.is_some()) {
            let own = all.remove(own.unwrap_or(0));
            all.retain(|other| other.meaning != own.meaning || own.meaning == Meaning::UnknownEntity);
            open.push(own);
        }
        all
    }

    /// A workflow that says what it understands stops at anything else. Any other only tells its readers.
    fn report<'m>(&mut self, unused: impl Iterator<Item = &'m Mention>, slots: &[Slot]) {
        let Ok(workflow) = self.catalog.workflow(&self.job.route.workflow_id) else { return };
        let mut own = Phrases::default();
        let of_family = self.catalog.family_of(&self.job.route).into_iter().flat_map(|family| family.terms());
        let understood = workflow.understands.iter().flat_map(|words| words.iter());
        understood.chain(workflow.trigger_phrases.iter()).chain(of_family).for_each(|phrase| own.add(phrase, ()));
        let own = own.spans(&self.question.tokens);
        // Whoever gives the metrics as inputs has said what the words about them mean.
        let has_own_metrics = self.job.origins.iter().any(|(name, origin)| {
            *origin == Origin::Request && slots.iter().any(|(own, field)| own == name && field.kind.names_columns())
        });
        let is_harmless = |mention: &Mention| {
            mention.meaning == Meaning::Loose || mention.meaning == Meaning::Unread && has_own_metrics
        };
        for mention in unused {
            let is_overruled = |(name, field): &Slot| {
                takes(field, &mention.meaning) && self.job.origins.get(*name) == Some(&Origin::Request)
            };
            let words = self.question.words(&mention.tokens);
            if slots.iter().any(is_overruled) || own.hold(mention.tokens.clone()) {
                continue;
            } else if workflow.understands.is_some() && !is_harmless(mention) {
                let reason = text!(
                    "本项分析用不上问题中的“{words}”，照做就会答非所问。请删去它，或另外提问",
                    "this analysis has no use for “{words}” in the question, and would answer another one. Leave it out, or ask about it separately"
                );
                self.job.reading.close(reason.get(self.job.language));
            } else if mention.meaning != Meaning::Loose || !crate::direct::are_plain_words(words) {
                self.caveat(text!(
                    "问题中的“{words}”没有用于本次分析，结果可能不是所问的内容。",
                    "“{words}” in the question played no part in this analysis, which may not be what was asked."
                ));
            }
        }
    }

    /// Whether the mention stands where the cue has its `{}`.
    pub(super) fn fits(&self, cue: &str, mention: &Mention) -> bool {
        let Some((before, after)) = cue.split_once("{}") else { return false };
        let is_blank = |piece: &str| phrases::tokens(piece).is_empty();
        let is_near =
            |end: usize, start: usize| (end..start).rev().all(|at| WORDS.after_a_cue.has(self.question.at(at)));
        let mut limit = mention.tokens.start;
        for (index, piece) in before.rsplit('*').enumerate().filter(|(_, piece)| !is_blank(piece)) {
            // The places of one piece are equally long, and so end in the order that they start.
            let places = self.places(piece);
            let nearest = places.all()[..places.all().partition_point(|place| place.end <= limit)].last();
            let Some(place) = nearest.filter(|place| index > 0 || is_near(place.end, limit)) else { return false };
            limit = place.start;
        }
        match after {
            "-" => self.opens_a_range(mention),
            _ => is_blank(after) || self.places(after).starting_at(mention.tokens.end).next().is_some(),
        }
    }

    /// As 2015 does in 2015-2023. Such a dash is no token.
    fn opens_a_range(&self, mention: &Mention) -> bool {
        let rest = self.question.text[self.question.tokens[mention.tokens.end - 1].span.end..].trim_start();
        let last = rest.strip_prefix(['-', '–', '—', '~', '～']).unwrap_or("").trim_start();
        last.bytes().take_while(u8::is_ascii_digit).count() == 4
    }

    fn places(&self, piece: &str) -> Rc<Spans> {
        let find = || {
            let mut phrases = Phrases::default();
            phrases.add(piece, ());
            Rc::new(phrases.spans(&self.question.tokens))
        };
        self.cue_places.borrow_mut().entry(piece.to_owned()).or_insert_with(find).clone()
    }

    pub(super) fn is_same_metric(&self, given: &Value, meaning: &Meaning) -> bool {
        let column = self.panel.and_then(|panel| panel.column(given.as_str()?, self.catalog.vocabulary()).ok());
        column.is_some_and(|column| *meaning == Meaning::Metric(column.id.clone()))
    }

    fn fill(&mut self, name: &str, field: &Field, mentions: &[Mention]) {
        if mentions.is_empty() || self.job.inputs.contains_key(name) {
            return;
        }
        let language = self.job.language;
        let words =
            language.list(mentions.iter().map(|mention| self.question.words(&mention.tokens)).collect::<IndexSet<_>>());
        fn entities(mention: &Mention) -> Option<&[usize]> {
            if let Meaning::Entities(entities) = &mention.meaning { Some(entities) } else { None }
        }
        // A code beside a name that several share says which is meant.
        let named: HashSet<&[usize]> = mentions.iter().filter_map(entities).collect();
        let is_settled = |many: &[usize]| {
            many.len() > 1 && named.iter().any(|few| few.len() < many.len() && few.iter().all(|one| many.contains(one)))
        };
        let settled: HashSet<&[usize]> = named.iter().copied().filter(|many| is_settled(many)).collect();
        let mut by_shown = IndexMap::new();
        for mention in mentions.iter().filter(|mention| entities(mention).is_none_or(|many| !settled.contains(many))) {
            let Some(found) = self.values_of(name, mention) else { return };
            by_shown.extend(found.into_iter().map(|(value, shown)| (shown, value)));
        }
        let values: Vec<(Value, String)> = by_shown.into_iter().map(|(shown, value)| (value, shown)).collect();
        match &values[..] {
            _ if matches!(field.kind, FieldType::Metrics | FieldType::Periods)
                || field.kind == FieldType::Entities && values.len() <= mentions.len() =>
            {
                self.job.set_input(
                    name,
                    values.into_iter().map(|(value, _)| value).collect(),
                    Origin::Question { words },
                )
            }
            [(only, _)] => self.job.set_input(name, only.clone(), Origin::Question { words }),
            _ => {
                let listed = language.list(values.iter().map(|(_, shown)| shown));
                let reason = text!(
                    "问题中的“{words}”不能确定唯一的 {name}，可能是：{listed}",
                    "“{words}” in the question does not settle {name}; it could be {listed}"
                );
                self.stop(name, reason, values.iter().map(|(value, _)| value.preview(200)).collect());
            }
        }
    }

    /// What a mention could stand for, each with how to show it. If the data lacks it, the run is stopped.
    fn values_of(&mut self, name: &str, mention: &Mention) -> Option<Vec<(Value, String)>> {
        let vocabulary = self.catalog.vocabulary();
        let language = self.job.language;
        let words = self.question.words(&mention.tokens);
        let (entities, file) = self.panel.map_or((&[][..], ""), |panel| (&panel.entities, &panel.file));
        match &mention.meaning {
            Meaning::Entities(found) => Some(
                found
                    .iter()
                    .map(|&at| (entities[at].code.as_str().into(), describe(&entities[at], language)))
                    .collect(),
            ),
            Meaning::UnknownEntity if self.is_a_parent(words) => {
                let noun = vocabulary.entity_label(language);
                let reason = text!(
                    "“{words}”是上级，这项分析不能以它为对象。请改问它所辖的某个{noun}",
                    "“{words}” is a parent, which this analysis cannot be about. Ask about one {noun} in it"
                );
                self.stop(name, reason, Vec::new());
                None
            }
            Meaning::UnknownEntity => {
                let noun = vocabulary.entity_label(language);
                let filters = self.panel.iter().flat_map(|panel| &panel.filters).map(|filter| format!(" ({filter})"));
                let file = file.to_owned() + &filters.collect::<String>();
                // Names that share only "County" are not alike.
                fn stem(name: &str) -> &str {
                    name.split(' ').next().unwrap_or(name)
                }
                let likely = nearest(stem(words), entities.iter().flat_map(|entity| entity.names()).map(stem));
                let likely = entities.iter().find(|entity| entity.names().any(|name| Some(stem(name)) == likely));
                let hint = likely
                    .map(|entity| describe(entity, language))
                    .map_or_else(|| some_of(entities), |near| text!("；最接近的是 {near}", "; the nearest is {near}"));
                let hint = hint.get(language);
                let reason = text!(
                    "{file} 里没有“{words}”这个{noun}{hint}。若问题并非指某一个{noun}，请把 {name} 设为空",
                    "{file} has no {noun} “{words}”{hint}. If the question is about no single {noun}, set {name} to nothing"
                );
                self.stop(name, reason, likely.map(|entity| entity.code.clone()).into_iter().collect());
                None
            }
            Meaning::Metric(id) if self.job.data.hints.formulas.contains_key(id) => {
                Some(vec![(id.as_str().into(), id.clone())])
            }
            Meaning::Metric(id)
                if let Some(panel) = self.panel.filter(|panel| panel.level_or_growth(id, vocabulary).is_err()) =>
            {
                let present: Vec<String> = panel.columns.iter().take(20).map(|column| column.id.clone()).collect();
                let listed = language.list(&present);
                let reason = match panel.lacks_for(id, vocabulary) {
                    Some(operand) => text!(
                        "{file} 里没有 {operand}，因而算不出“{words}”（{id}）；现有：{listed}",
                        "{file} has no {operand}, so “{words}” ({id}) cannot be computed; it has {listed}"
                    ),
                    None => text!(
                        "{file} 里没有“{words}”（{id}）这个指标；现有：{listed}",
                        "{file} has no column for “{words}” ({id}); it has {listed}"
                    ),
                };
                self.stop(name, reason, present);
                None
            }
            Meaning::Metric(id) => Some(vec![(id.as_str().into(), id.clone())]),
            &Meaning::RelativePeriod { period, calendar } => {
                if let Some(calendar) = calendar.filter(|&calendar| calendar != period) {
                    let (calendar, year) = (calendar.in_year(), period.in_year());
                    self.caveat(text!(
                        "数据里还没有 {calendar} 年，“{words}”按最新的 {year} 年理解。",
                        "The data does not reach {calendar}, so “{words}” was read as its latest year, {year}."
                    ));
                }
                Some(vec![(Value::of(period), period.to_string())])
            }
            &Meaning::Period(period) => Some(vec![(Value::of(period), period.to_string())]),
            &Meaning::Horizon(span) => {
                // A model counts in the data's periods, and a plan in years.
                let periods = self
                    .panel
                    .filter(|_| self.job.route.model_family.is_some())
                    .map_or(&[][..], |panel| &panel.periods);
                let count = super::times::in_periods(span, periods);
                if count.is_none() {
                    let reason = text!(
                        "“{words}”不是数据中整数个时期的长度。请按数据的时期来问，或提供更细的数据",
                        "“{words}” is no whole number of the data's periods. Ask in those periods, or give finer data"
                    );
                    self.stop(name, reason, Vec::new());
                }
                count.map(|count| vec![(Value::from(count), count.to_string())])
            }
            Meaning::Policy(_) | Meaning::Unread | Meaning::Loose => None,
        }
    }

    pub(super) fn stop(&mut self, name: &str, reason: Text, candidates: Vec<String>) {
        self.job.reading.close(reason.get(self.job.language));
        self.job.reading.missing_inputs.push(name.to_owned());
        self.job.reading.candidates.insert(name.to_owned(), candidates);
    }

    pub(super) fn caveat(&mut self, caveat: Text) {
        let caveat = caveat.get(self.job.language).to_owned();
        if self.caveats.insert(caveat.clone()) {
            self.job.caveats.push(caveat);
        }
    }
}

/// The start of a list of them, as the end of a sentence.
fn some_of(entities: &[Entity]) -> Text {
    const LISTED: usize = 5;
    let names = Text::each(|language| language.list(entities.iter().take(LISTED).map(|entity| entity.label(language))));
    match entities.len() {
        0 => Text::default(),
        1..=LISTED => text!("；其中有{}", "; it has {}", names),
        _ => text!("；其中有{}等", "; it has {} and others", names),
    }
}
