//! Which kind of answer a question gets, once the data is at hand: figures, a report, or none.

use lockgate_core::gate::GateVerdict;
use lockgate_core::job::{Job, Origin};
use lockgate_core::phrases::{self, Phrases};
use lockgate_core::route::Reason;
use lockgate_core::spec::FieldType;
use lockgate_core::{Catalog, Result, Value, text};
use lockgate_data::Panel;

use crate::direct::{self, Named, Place, Reading, Setting, Strictness, Table, Wish};
use crate::wording::Wording;
use crate::{Meaning, Names, Question, mentions};

/// The input that makes a workflow one that answers direct questions.
pub fn figures_input<'a>(catalog: &'a Catalog, workflow_id: &str) -> Option<&'a str> {
    let names = catalog.input_names(catalog.workflow(workflow_id).ok()?);
    names.into_iter().find(|name| catalog.input(workflow_id, name, None).kind == FieldType::Figures)
}

/// Moves a job between a report and direct answers, if its workflow allows that and its question wants the other.
pub fn hand_over(catalog: &Catalog, job: &mut Job, (panel, names): (&Panel, &Names), this_year: i64) -> Result<()> {
    let (id, default) = (job.route.workflow_id.clone(), &*catalog.settings().default_workflow);
    let direct = |id: &str| catalog.workflow(id).ok()?.direct_questions.as_deref();
    let is_direct = direct(default) == Some(&id);
    let Some(other) = (if is_direct { Some(default) } else { direct(&id) }) else { return Ok(()) };
    let takes = catalog.input_names(catalog.workflow(other)?);
    let has_named_tables = job.data.files.iter().any(|file| file.table.is_some());
    if job.route.reason == Reason::RequestOverride
        || has_named_tables
        || job.inputs.keys().any(|name| !takes.contains(&**name))
    {
        return Ok(());
    }
    let table = Table::new(panel, names, catalog.vocabulary());
    let has_only_inputs = job.question.trim().is_empty() && !job.inputs.is_empty();
    match direct::read(&job.question, &table, &setting(catalog, job, this_year), job.language).1 {
        _ if has_only_inputs => Ok(()),
        Wish::Overview if is_direct => catalog.hand_over(job, other, Reason::Default),
        Wish::Figures if !is_direct => catalog.hand_over(job, other, Reason::DirectQuestion),
        // Nothing says that it wants the default report, which would answer another question.
        Wish::Unclear if job.route.reason == Reason::Default => catalog.hand_over(job, other, Reason::DirectQuestion),
        _ => Ok(()),
    }
}

fn setting(catalog: &Catalog, job: &Job, this_year: i64) -> Setting {
    let mut given = Named::default();
    for (name, value) in job.inputs.iter().filter(|(_, value)| !value.is_none()) {
        let words = || value.items().unwrap_or(vec![value.clone()]).into_iter().map(|item| item.preview(500));
        match catalog.input(&job.route.workflow_id, name, None).kind {
            FieldType::Entity | FieldType::Entities => given.places.extend(words().map(Place::Entity)),
            FieldType::Metric | FieldType::Metrics => given.metrics.extend(words()),
            FieldType::Period => given.periods.extend(value.parse::<lockgate_core::period::Period>().ok()),
            _ => {}
        }
    }
    let earlier = job.earlier().and_then(|earlier| earlier.parse::<Reading>().ok()).unwrap_or_default();
    Setting { this_year: this_year as i32, earlier: earlier.asks, before_that: earlier.followed, given }
}

/// A question that no model could help with stops here, before any step.
pub fn fill_figures(input: &str, catalog: &Catalog, job: &mut Job, named: Option<(&Panel, &Names)>, this_year: i64) {
    let Some((panel, names)) = named.filter(|_| !job.inputs.contains_key(input)) else { return };
    let table = Table::new(panel, names, catalog.vocabulary());
    let (reading, _) = direct::read(&job.question, &table, &setting(catalog, job, this_year), job.language);
    let unsettled = reading.refusal.as_ref().and_then(|_| unsettled_entity(catalog, job, (panel, names), this_year));
    match &reading.refusal {
        Some(_) if let Some(verdict) = unsettled => {
            job.reading = verdict;
            direct::offer(&table, job.language).into_iter().for_each(|reason| job.reading.close(reason));
        }
        Some(cause) if reading.named.is_none() => {
            [cause.clone()]
                .into_iter()
                .chain(direct::offer(&table, job.language))
                .for_each(|reason| job.reading.close(reason));
        }
        _ => job.set_input(input, Value::of(reading), Origin::Question { words: job.question.clone() }),
    }
}

/// The verdict that any report would give, if a name is not in the data or fits several entities. An input settles it.
fn unsettled_entity(catalog: &Catalog, job: &Job, named: (&Panel, &Names), this_year: i64) -> Option<GateVerdict> {
    let mut trial = job.clone();
    crate::fill_slots(catalog, &mut trial, Some(named), this_year).ok()?;
    let input = trial
        .reading
        .missing_inputs
        .first()
        .filter(|name| catalog.input(&job.route.workflow_id, name, None).kind == FieldType::Entity)?;
    let candidates = trial.reading.candidates.get(input)?.len();
    let is_of_one_name =
        named.1.find(&phrases::tokens(&job.question)).iter().any(|(_, fitting)| fitting.len() == candidates);
    let question = Question { text: &job.question, tokens: phrases::tokens(&job.question) };
    let mentions = mentions::find(&question, &Wording::of(&question, catalog), catalog, Some(named), this_year);
    let mut unknown = mentions.iter().filter(|(mention, _)| mention.meaning == Meaning::UnknownEntity).peekable();
    let table = Table::new(named.0, named.1, catalog.vocabulary());
    let is_unknown = unknown.peek().is_some()
        && unknown.all(|(own, _)| direct::could_be_a_name(question.words(&own.tokens), &table));
    (is_unknown || candidates > 1 && is_of_one_name).then(|| trial.reading.clone())
}

/// Between two workflows that the question speaks for about equally, nobody picks but the asker.
pub fn ask_which_is_meant(catalog: &Catalog, job: &mut Job) {
    let strict = |id: &str| catalog.workflow(id).ok().filter(|workflow| workflow.understands.is_some());
    let Some((own, other)) =
        strict(&job.route.workflow_id).zip(job.route.rival(catalog).and_then(|rival| strict(&rival.id)))
    else {
        return;
    };
    let [own, other] = [own, other].map(|workflow| {
        let id = &*workflow.workflow_id;
        format!("{} (--workflow {id})", workflow.name.or(job.language, id))
    });
    let reason = text!(
        "问题既像是要{own}，又像是要{other}。请选一个，或分开提问",
        "the question could ask for {own} or for {other}. Choose one, or ask for each separately"
    );
    job.reading.close(reason.get(job.language));
}

/// The phrases that restrict nothing, whichever workflow of the catalogue is asked.
struct Harmless(Phrases<()>);

impl Harmless {
    fn of(catalog: &Catalog) -> Harmless {
        let vocabulary = catalog.vocabulary();
        let wording = &vocabulary.wording;
        let of_workflows =
            catalog.workflows().flat_map(|own| own.trigger_phrases.iter().chain(own.ignore_phrases.iter()));
        let of_families =
            catalog.model_families().flat_map(|family| family.terms().chain(family.ignore_phrases.iter()));
        let of_policies = vocabulary.policies.values().flat_map(|policy| policy.aliases.iter());
        // "Supermarket" may hold a word for an entity, and names none.
        let with_an_ending = wording
            .ordinary_words
            .iter()
            .filter(|word| wording.name_endings.iter().any(|ending| word.contains(ending)));
        let general = crate::wording::ordinary_words().filter(|word| !wording.qualifiers.has(word));
        let mut known = Phrases::default();
        let all = general.chain(with_an_ending).chain(of_workflows).chain(of_families).chain(of_policies);
        all.for_each(|phrase| known.add(phrase, ()));
        Harmless(known)
    }
}

pub fn stop_at_restrictions(catalog: &Catalog, job: &mut Job, (panel, names): (&Panel, &Names)) {
    let Ok(workflow) = catalog.workflow(&job.route.workflow_id) else { return };
    let Some(understood) = workflow.understands.as_ref().filter(|_| job.reading.passed) else { return };
    let strictness = match job.route.reason {
        Reason::Default => Strictness::EveryWord,
        _ if workflow.workflow_id == catalog.settings().default_workflow => Strictness::Topics,
        _ => Strictness::Restrictions,
    };
    let vocabulary = catalog.vocabulary();
    let mut own = Phrases::default();
    crate::assign::words_used(catalog, job).chain(understood.iter()).for_each(|phrase| own.add(phrase, ()));
    let general = catalog.derived(Harmless::of);
    let table = Table::new(panel, names, vocabulary);
    let is_given = |(name, origin): (&String, &Origin)| {
        *origin == Origin::Request && catalog.input(&job.route.workflow_id, name, None).kind == FieldType::Entity
    };
    let has_own_entity = job.origins.iter().any(is_given);
    if let Some(cause) = direct::unexplained(&job.question, &table, [&general.0, &own], strictness, has_own_entity) {
        job.reading.close(cause.get(job.language));
        direct::offer(&table, job.language).into_iter().take(1).for_each(|reason| job.reading.close(reason));
    } else if !has_own_entity {
        crate::parents::stop_at_unused(catalog, job, &table);
    }
}
