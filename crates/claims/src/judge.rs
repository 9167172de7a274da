//! The verdict on a claim: its requests are computed, the likeliest first, and held against what it states.

use lockgate_core::period::Period;
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Fact, Text, text};
use lockgate_question::direct::{Amount, Ask, Measure, Place, Shape};

use crate::compare::{self, Reach};
use crate::describe::{self, Mistake};
use crate::history::Inquiry;
use crate::read::{Basis, Claim, Doubt, Form, Gravity};
use crate::request::{Request, Subject};
use crate::tokens::{Meaning, Number, Unit, Who};
use crate::words::{PERCENT, POINTS, Role};
use crate::{Finding, Verdict};

/// As a part of the right amount.
const SLIP: f64 = 0.1;

/// Where figures come from.
pub trait Source {
    fn vocabulary(&self) -> &Vocabulary;
    fn compute(&self, ask: &Ask) -> Result<Computed, Text>;
    /// The ids of those that a word may name. `recent` are those that the text has named, the latest first.
    fn metrics(&self, word: &Meaning, recent: &[String]) -> Vec<String>;
    /// Whether one of the metric's names holds these words.
    fn names(&self, metric: &str, words: &str) -> bool;
    fn places(&self, who: &Who) -> Vec<Place>;
    /// A written bound, in terms that a request takes.
    fn amount(&self, metric: &str, written: &Number) -> Option<Amount>;
    /// It is nothing where all places have one parent.
    fn parent_of(&self, place: Option<&Place>) -> Option<Place>;
    /// Whether the data is known to hold no more than the members of one parent.
    fn is_of_one_parent(&self) -> bool;
    /// Those that a claim which names none may be about.
    fn unnamed_metrics(&self) -> Vec<String>;

    /// Those of the data, in order.
    fn periods(&self) -> &[Period] {
        &[]
    }

    /// Whether its own name says that it is this measure, as "GDP per head" does.
    fn is_called(&self, metric: &str, measure: &str) -> bool {
        let words = crate::words::WORDS.measures.iter().filter(|own| own.id() == measure);
        words.flat_map(|measure| &measure.words).any(|word| self.names(metric, word))
    }

    fn is_better_low(&self, metric: &str) -> bool {
        self.vocabulary().metrics.get(metric).is_some_and(|own| own.better == Some(lockgate_core::spec::Better::Lower))
    }
}

#[derive(Clone)]
pub struct Computed {
    pub fact: Fact,
    pub unit: Option<Unit>,
    pub formula: String,
    /// How many were compared.
    pub count: usize,
    /// Why a claim that differs from it may still be true.
    pub caveat: Option<Text>,
}

/// It fails, with any reason worth telling, where a request says nothing about a claim.
pub type Outcome = Result<Finding, Option<Text>>;

/// What the requests of one claim have come to so far.
#[derive(Default)]
struct Trial {
    mistake: Option<Finding>,
    reason: Option<Text>,
}

/// `written` is the claim as it stands in the text.
pub fn judge(claim: &Claim, written: &str, source: &dyn Source) -> Finding {
    if let Some(reason) = obstacle(claim, source) {
        return Finding::unchecked(claim, reason);
    }
    let group: Vec<Vec<Place>> = claim.topic.group.iter().map(|who| source.places(who)).collect();
    let is_of_all =
        matches!(claim.form, Form::Count | Form::Scope) || claim.names("median") && claim.topic.against.is_none();
    if is_of_all {
        let own = claim.topic.places.iter().flat_map(|who| source.places(who)).take(1).collect();
        return judge_for(claim, written, &[own], source);
    } else if group.iter().any(Vec::is_empty) {
        return Finding::unchecked(claim, no_place());
    }
    let together = || judge_for(claim, written, &[group.iter().map(|fits| fits[0].clone()).collect()], source);
    let follows_a_total = claim.own.places.is_empty() && claim.topic.said.iter().any(|id| id == "total");
    if group.len() > 1 && (claim.names("total") || follows_a_total && claim.form == Form::Figure) {
        return together();
    } else if group.len() > 1
        && claim.basis() == Some(Basis::Share)
        && let sum @ Finding { verdict: Verdict::Supported, .. } = together()
    {
        return sum;
    }
    // What is said of several must hold of each.
    let each = group.iter().map(|fits| judge_for(claim, written, &[vec![fits[0].clone()]], source));
    each.reduce(|first, next| if first.verdict == Verdict::Supported { next } else { first })
        .unwrap_or_else(|| judge_one(claim, written, source))
}

fn judge_one(claim: &Claim, written: &str, source: &dyn Source) -> Finding {
    let unnamed = [if claim.names("total") { Who::Everyone } else { Who::Home }];
    let named = if claim.topic.places.is_empty() { &unnamed[..] } else { &claim.topic.places };
    let of_home = source.parent_of(claim.home.as_ref().and_then(Who::place));
    let places = |who: &Who| {
        of_home.clone().filter(|_| *who == Who::Parent).map_or_else(|| source.places(who), |parent| vec![parent])
    };
    let choices: Vec<Vec<Place>> = named.iter().flat_map(places).map(|place| vec![place]).collect();
    let finding = judge_for(claim, written, &choices, source);
    match places(&named[0]).is_empty() {
        true if finding.verdict == Verdict::Supported => finding,
        true if named[0] == Who::Home => {
            let reason = text!("文中没有说明这是哪里的数字", "the text does not say whose figure it is");
            Finding { lacks_an_entity: true, ..Finding::unchecked(claim, reason) }
        }
        true => Finding::unchecked(claim, no_place()),
        false => finding,
    }
}

fn no_place() -> Text {
    text!("数据里没有它所说的地方", "the data lacks the place that it speaks of")
}

fn unknown(words: &str) -> Text {
    text!("数据里没有与“{words}”对应的内容", "nothing in the data answers to “{words}”")
}

/// What keeps any request from being made.
fn obstacle(claim: &Claim, source: &dyn Source) -> Option<Text> {
    match claim.doubt() {
        Some(Doubt { gravity: Gravity::Unreal, words }) => Some(unreal(words)),
        Some(Doubt { gravity: Gravity::Narrowing, words }) => Some(unknown(words)),
        Some(Doubt { gravity: Gravity::Subject, words }) if !is_telling(claim) => Some(unknown(words)),
        _ if claim.topic.metrics.is_empty() && (!is_telling(claim) || source.unnamed_metrics().is_empty()) => {
            Some(no_metric())
        }
        _ => claim.other_measure().map(|word| unknown(&word.phrase)),
    }
}

fn no_metric() -> Text {
    text!("看不出它说的是哪项指标", "it is not clear which metric it is about")
}

fn unreal(words: &str) -> Text {
    text!("“{words}”表明它不是已有的数字", "“{words}” shows that it is no figure that has come about")
}

/// Whether it would hardly agree with some other figure by chance.
fn is_telling(claim: &Claim) -> bool {
    claim.form == Form::Figure
        && claim.hedge.is_none()
        && claim.number.value.abs() >= 10.0 * claim.number.step
        && !claim.is_a_rank()
}

/// Whether an amount is so near to the right one that it can only be meant for it.
fn is_a_slip(claim: &Claim, mistake: &Finding) -> bool {
    let is_near = |expected: f64| (claim.number.value / expected - 1.0).abs() < SLIP;
    !claim.is_a_rate() && is_telling(claim) && mistake.expected.is_some_and(is_near)
}

/// Those that the claim may be about. A qualifier must be part of the name.
fn metrics(claim: &Claim, source: &dyn Source) -> Vec<String> {
    let topic = &claim.topic;
    let qualifiers: Vec<_> = topic.attributes.iter().filter(|word| word.is(Role::Qualifier)).collect();
    let of_word = |word: &crate::tokens::Word| source.metrics(word, &topic.recent);
    // If the nearest name is not in the data, no other stands in for it.
    let words = topic.metrics.iter().filter(|word| word.measures.is_empty() || !of_word(word).is_empty());
    let ids = words.map(of_word).take_while(|ids| !ids.is_empty()).flatten();
    let ids: indexmap::IndexSet<String> =
        ids.filter(|id| qualifiers.iter().all(|word| source.names(id, &word.phrase))).collect();
    ids.into_iter().collect()
}

/// Whether the claim names nobody, and the place is another entity than the one that the text was speaking of.
fn is_of_a_neighbour(claim: &Claim, place: &Place) -> bool {
    let likeliest = claim.topic.places.first().and_then(Who::place);
    claim.own.places.is_empty() && place.is_entity() && likeliest.is_some_and(Place::is_entity)
}

/// Another county's figure is among the commonest mistakes.
fn of_another(claim: &Claim, finding: Finding) -> Finding {
    let whose = finding.fact.and_then(|fact| fact.entity).unwrap_or_default();
    let reason = text!(
        "这是{whose}的数字，而上文说的似乎是别处",
        "it is the figure of {whose}, but the text seems to speak of another"
    );
    Finding::unchecked(claim, reason)
}

/// Each of `places` is one choice, which may be several places together.
fn judge_for(claim: &Claim, written: &str, places: &[Vec<Place>], source: &dyn Source) -> Finding {
    let metrics = if claim.topic.metrics.is_empty() { source.unnamed_metrics() } else { metrics(claim, source) };
    let named = &claim.topic.periods;
    let periods: Vec<Option<Period>> =
        if named.is_empty() { vec![None] } else { named.iter().copied().map(Some).collect() };
    let mut trial = Trial::default();
    for (choice, places) in places.iter().enumerate() {
        for &period in &periods {
            for metric in &metrics {
                let ends_alike = period.map(Period::to_date) == periods[0].map(Period::to_date);
                let is_likeliest = choice == 0 && ends_alike && *metric == metrics[0];
                // Some other year or place has a record or a streak to fit most claims.
                if claim.history.is_some() && !is_likeliest {
                    continue;
                }
                for request in &(Subject { claim, source, places, metric, period }).requests() {
                    let outcome = match &claim.history {
                        Some(history) => Inquiry { claim, written, history, request, places, source }.outcome(),
                        None => try_one(claim, written, request, source),
                    };
                    match outcome {
                        // Half of all places have any one direction, so another's bears nothing out.
                        Ok(finding) if finding.verdict == Verdict::Supported => match choice {
                            1.. if claim.form == Form::Direction => {
                                return Finding::unchecked(
                                    claim,
                                    text!("看不出它说的是哪里", "it is not clear whose it is"),
                                );
                            }
                            1.. if trial.mistake.is_some() && is_of_a_neighbour(claim, &places[0]) => {
                                return of_another(claim, finding);
                            }
                            _ => return finding,
                        },
                        _ if !is_likeliest => {}
                        Ok(finding) => _ = trial.mistake.get_or_insert(finding),
                        // A record that the data does not reach may be the one that is meant.
                        Err(Some(reason)) if claim.is_a_record() => return Finding::unchecked(claim, reason),
                        Err(reason) => trial.reason = trial.reason.or(reason),
                    }
                }
            }
        }
    }
    let reason = match (trial.mistake, claim.doubt()) {
        _ if claim.topic.metrics.is_empty() => no_metric(),
        _ if metrics.is_empty() => unknown(&describe::metric_words(claim)),
        (Some(mistake), None) => return mistake,
        (Some(mistake), Some(doubt)) if doubt.gravity == Gravity::Beside && is_a_slip(claim, &mistake) => {
            return mistake;
        }
        (_, Some(Doubt { gravity: Gravity::Planned, words })) => unreal(words),
        (_, Some(Doubt { gravity: Gravity::Subject, words })) => unknown(words),
        (Some(_), Some(Doubt { words, .. })) => {
            text!("读不懂其中的“{words}”，无法断定", "the words “{words}” leave it unclear what is meant")
        }
        (None, _) => trial.reason.unwrap_or_else(|| text!("数据算不出这个数字", "the data cannot give this figure")),
    };
    Finding::unchecked(claim, reason)
}

pub fn try_one(claim: &Claim, written: &str, request: &Request, source: &dyn Source) -> Outcome {
    let ask = &request.ask;
    let computed = source.compute(ask).map_err(|reason| Some(reason).filter(|_| !request.is_a_guess))?;
    let is_ranked =
        matches!(ask.shape, Shape::Rank { .. } | Shape::RankChange | Shape::Count) && claim.form != Form::Scope;
    if claim.scope.is_some_and(|scope| is_ranked && scope.abs_diff(computed.count) > 2) {
        let count = computed.count;
        return Err(Some(text!(
            "数据里参与比较的有 {count} 个，与文中的范围不同",
            "the data compares {count}, which is not the group in the text"
        )));
    }
    let moves = ask.measure.has_a_base() && !is_ranked && claim.form != Form::Scope
        || matches!(ask.shape, Shape::Gap { .. } | Shape::RankChange);
    let reach = match () {
        () if matches!(ask.shape, Shape::Rank { .. } | Shape::RankChange | Shape::Count) => Reach::Exact,
        () if claim.is_in(POINTS) => Reach::OfRounded,
        () => Reach::Any,
    };
    let (values, is_in_another_unit) = values(claim, request, &computed);
    // Only the nearest scale counts, since "below 150,000" holds of any value in some scale.
    let distance = |value: &f64| (value.abs() / claim.number.value.abs()).ln().abs();
    let value = values.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).ok_or(None)?;
    let finding = |verdict| Finding::of(claim, verdict, &computed);
    let agrees = compare::agrees(claim, value, moves, reach);
    if agrees && !is_in_another_unit {
        return Ok(finding(Verdict::Supported));
    }
    let is_bare = claim.unit().is_none()
        && !claim.is_in_a_table
        && claim.form == Form::Figure
        && computed.unit.is_some()
        && !claim.is_large();
    let has_no_unit = computed.unit.is_none() && claim.unit().is_some_and(|unit| unit.size != 1.0);
    let is_far_off = claim.form == Form::Scope && (value - claim.number.value).abs() > 2.0;
    if has_no_unit {
        return Err(Some(text!(
            "表里没有写明单位；可用 --unit 指明",
            "the table gives no unit; give it one with --unit"
        )));
    } else if request.is_a_guess || is_bare || is_far_off || is_in_another_unit && !agrees || computed.caveat.is_some()
    {
        return Err(computed.caveat);
    }
    let leader = leader(claim, ask, source);
    let reason = describe::mistake(
        &Mistake { claim, written, fact: &computed.fact, value, moves, is_in_another_unit, leader },
        source.vocabulary(),
    );
    Ok(Finding {
        expected: Some(describe::as_precise_as(claim, value)),
        reason: Some(reason),
        ..finding(Verdict::Contradicted)
    })
}

/// What the computed figure may be in the claim's unit, and whether that took percent for points.
fn values(claim: &Claim, request: &Request, computed: &Computed) -> (Vec<f64>, bool) {
    let (value, own) = (computed.fact.value, computed.unit.as_ref());
    let is_a_rate = own.is_some_and(|unit| unit.is(PERCENT) || unit.is(POINTS));
    match (request.times_from, compare::in_written_unit(claim, value, own)) {
        (Some(from), _) => (Vec::from_iter(own.filter(|unit| unit.is(PERCENT)).map(|_| from + value / 100.0)), false),
        _ if claim.form == Form::Direction => (vec![value], false),
        // A table with no unit may be in any scale.
        (_, Some(value)) if claim.unit().is_none() && !is_a_rate && own.is_some() && claim.row_unit.is_none() => {
            let base = value * own.map_or(1.0, |unit| unit.size);
            ([value].into_iter().chain([1.0, 1e4, 1e6, 1e8, 1e9].map(|scale| base / scale)).collect(), false)
        }
        (_, Some(value)) => (vec![value], false),
        (_, None) => {
            let is_confused = is_a_rate && claim.is_a_rate() && request.ask.measure != Measure::Level
                || is_a_rate && claim.is_a_rate() && request.ask.shape != Shape::Each;
            (Vec::from_iter(is_confused.then_some(value)), true)
        }
    }
}

/// Who is at the end that a superlative claims.
fn leader(claim: &Claim, ask: &Ask, source: &dyn Source) -> Option<String> {
    let (Form::Extreme, Shape::Rank { from_lowest }) = (claim.form, &ask.shape) else { return None };
    let shape = Shape::Order { from_lowest: *from_lowest, from: 1, count: Some(1) };
    source.compute(&Ask { shape, places: Vec::new(), ..ask.clone() }).ok()?.fact.entity
}
