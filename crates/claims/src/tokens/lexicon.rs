//! What each phrase means: the fixed words, the vocabulary's, and the names in the data.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use lockgate_core::spec::Vocabulary;
use lockgate_core::words::Words;
use lockgate_question::direct::Place;

use super::letters::{Letters, fold};
use super::streaks::Streak;
use crate::words::{Course, Role, WORDS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hedge {
    About,
    Nearly,
    Over,
    Under,
}

/// Whom some words name.
#[derive(Clone, Debug, PartialEq)]
pub enum Who {
    Named(Place),
    /// The one that the document is about.
    Home,
    Parent,
    Everyone,
    /// A level over the parent.
    Above,
    /// A name that the data lacks.
    Stranger,
}

impl Who {
    pub fn place(&self) -> Option<&Place> {
        if let Who::Named(place) = self { Some(place) } else { None }
    }

    /// Whether others lie in it.
    pub fn is_a_whole(&self) -> bool {
        matches!(self, Who::Parent | Who::Everyone | Who::Above | Who::Named(Place::Parent(_)))
    }
}

/// One phrase can be several things: 增长 is a measure and a direction.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub phrase: String,
    pub places: Vec<Who>,
    pub metrics: Vec<String>,
    /// Every name of the thing that it speaks of, if the vocabulary lists that as a subject.
    pub subject: Vec<String>,
    /// It names its metric only in passing, as "spending" does.
    pub is_loose: bool,
    pub measures: Vec<String>,
    /// Measures that it allows without ruling others out.
    pub hints: Vec<String>,
    /// 1 or -1, for those measures and hints.
    pub direction: Option<f64>,
    pub hedge: Option<Hedge>,
    pub multiple: Option<f64>,
    /// The percentage of a word such as "half".
    pub fraction: Option<f64>,
    pub course: Option<Course>,
    pub streak: Option<Streak>,
    pub roles: Vec<Role>,
}

pub type Word = Arc<Meaning>;

impl Meaning {
    pub fn is(&self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    pub fn is_a_metric(&self) -> bool {
        !self.metrics.is_empty() || !self.subject.is_empty()
    }

    pub fn says(&self, measure: &str) -> bool {
        self.measures.iter().any(|id| id == measure)
    }

    pub fn allows(&self, measure: &str) -> bool {
        self.says(measure) || self.hints.iter().any(|id| id == measure)
    }

    /// The same, allowing its measures without ruling others out.
    pub fn as_a_hint(&self) -> Word {
        Arc::new(Meaning { measures: Vec::new(), hints: [&self.measures[..], &self.hints].concat(), ..self.clone() })
    }

    /// As "rose" and "fell" do, and "higher" does not.
    pub fn moves(&self) -> bool {
        self.direction.is_some() && self.says("growth")
    }

    /// It is known only so that its parts are not taken for words.
    pub fn is_idle(&self) -> bool {
        self.roles.is_empty() && self.has_only_roles()
    }

    pub fn has_only_roles(&self) -> bool {
        let names_nothing = self.places.is_empty() && !self.is_a_metric();
        let measures_nothing = self.measures.is_empty() && self.hints.is_empty() && self.multiple.is_none();
        names_nothing && measures_nothing && self.hedge.is_none() && self.course.is_none()
    }
}

#[derive(Default)]
pub struct Lexicon {
    /// The vocabulary's own lexicon, which has each phrase that the data has not added to.
    base: Option<Arc<Lexicon>>,
    phrases: HashMap<String, Word>,
    /// A hash of each way in which one of its own phrases opens, so that reading stops where none can go on.
    openings: HashSet<u64>,
    /// How the names of places end.
    pub endings: Words,
    /// The entities whose names end as those of parents do.
    pub regions: Vec<Who>,
}

pub fn add<'a>(list: &mut Vec<String>, ids: impl IntoIterator<Item = &'a str>) {
    for id in ids {
        if !list.iter().any(|known| known == id) {
            list.push(id.to_owned());
        }
    }
}

/// A hash of the first letter, of the first two, and so on.
fn openings(letters: impl Iterator<Item = char>) -> impl Iterator<Item = u64> {
    letters.scan(0, |hash: &mut u64, c| {
        *hash = (hash.rotate_left(21) ^ u64::from(c)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Some(*hash)
    })
}

/// With the plural of each English one.
pub fn entity_nouns(vocabulary: &Vocabulary) -> Vec<String> {
    let label = &vocabulary.entity_label;
    let nouns = vocabulary.wording.entity_nouns.iter().chain([label.zh(), label.en()]).filter(|noun| !noun.is_empty());
    let plural = |noun: &str| noun.strip_suffix('y').map_or(format!("{noun}s"), |stem| format!("{stem}ies"));
    nouns.flat_map(|noun| [Some(fold(noun)), noun.is_ascii().then(|| plural(&fold(noun)))]).flatten().collect()
}

impl Lexicon {
    /// It knows no name of the data yet.
    pub fn new(vocabulary: &Vocabulary) -> Lexicon {
        let base = vocabulary.derived(Lexicon::of_vocabulary);
        Lexicon { endings: base.endings.clone(), base: Some(base), ..Lexicon::default() }
    }

    fn get(&self, phrase: &str) -> Option<&Word> {
        self.phrases.get(phrase).or_else(|| self.base.as_ref()?.phrases.get(phrase))
    }

    fn of_vocabulary(vocabulary: &Vocabulary) -> Lexicon {
        let wording = &vocabulary.wording;
        let endings = wording.name_endings.iter().chain(&WORDS.name_endings).map(fold).collect();
        let mut lexicon = Lexicon { endings, ..Lexicon::default() };
        lexicon.learn_fixed_words();
        lexicon.learn_places_in_general(vocabulary);
        for word in wording.ordinary_words.iter() {
            if lexicon.endings.any_in(word) {
                lexicon.entry(word);
            }
        }
        wording.qualifiers.iter().for_each(|word| lexicon.entry(word).roles.push(Role::Qualifier));
        for names in &wording.subjects {
            let folded: Vec<String> = names.iter().map(fold).collect();
            names.iter().for_each(|name| lexicon.entry(name).subject.extend_from_slice(&folded));
        }
        for (id, measure) in &vocabulary.measures {
            measure.names().for_each(|name| add(&mut lexicon.entry(name).measures, [id.as_str()]));
        }
        for (id, metric) in &vocabulary.metrics {
            metric.names().chain([&**id]).for_each(|name| lexicon.learn_metric(name, id, vocabulary));
        }
        lexicon
    }

    /// Of two meanings of one word, the later wins.
    fn learn_places_in_general(&mut self, vocabulary: &Vocabulary) {
        let (wording, nouns) = (&vocabulary.wording, entity_nouns(vocabulary));
        nouns.iter().for_each(|noun| self.entry(noun).roles.push(Role::EntityNoun));
        let mut name = |word: &str, who: Who| self.entry(word).places = vec![who];
        let fixed = |role: Role| WORDS.roles[&role].iter();
        vocabulary
            .totals
            .iter()
            .chain(wording.everyone.iter())
            .chain(fixed(Role::Above))
            .for_each(|word| name(word, Who::Above));
        for (sign, noun) in WORDS.own.iter().flat_map(|sign| nouns.iter().map(move |noun| (sign, noun))) {
            if sign.is_ascii() == noun.is_ascii() {
                name(&format!("{sign}{noun}"), if noun.ends_with('s') { Who::Everyone } else { Who::Home });
            }
        }
        wording.own_parent.iter().chain(fixed(Role::Parent)).for_each(|word| name(word, Who::Parent));
        fixed(Role::Everyone).for_each(|word| name(word, Who::Everyone));
    }

    /// Words that stand for a metric in prose, and are too loose for a header or a question.
    pub fn learn_loose_names(&mut self, vocabulary: &Vocabulary) {
        for (id, metric) in &vocabulary.metrics {
            for name in metric.loosely.iter() {
                let meaning = self.entry(name);
                meaning.is_loose = true;
                add(&mut meaning.metrics, [id.as_str()]);
            }
        }
    }

    pub fn learn_metric(&mut self, name: &str, id: &str, vocabulary: &Vocabulary) {
        // An English ending must be words of its own.
        let without = |ending: &str| name.strip_suffix(ending)?.strip_suffix(if ending.is_ascii() { " " } else { "" });
        let shorter = vocabulary.wording.metric_endings.iter().filter_map(without).filter(|short| short.len() > 5);
        for name in shorter.chain([name]).filter(|name| name.contains(char::is_alphabetic)) {
            add(&mut self.entry(name).metrics, [id]);
        }
    }

    /// It also goes by its name without the ending.
    pub fn learn_place(&mut self, name: &str, who: &Who) {
        let whole = fold(name);
        self.regions.extend((!who.is_a_whole() && WORDS.region_endings.any_ends(&whole)).then(|| who.clone()));
        let is_free = |short: &str| self.get(short).is_none_or(|known| !known.places.is_empty());
        let stems = self.endings.iter().filter_map(|ending| whole.strip_suffix(ending)).map(str::trim);
        let stems: Vec<&str> = stems.filter(|short| short.chars().count() > 1 && is_free(short)).collect();
        // "Huaixi County", where the data has only "Huaixi".
        let endings = self.endings.iter().filter(|ending| stems.is_empty() && ending.is_ascii() && whole.is_ascii());
        let longer: Vec<String> = endings.map(|ending| format!("{whole} {ending}")).collect();
        // A short code would be taken for any figure of that value.
        let is_no_figure = |name: &&str| name.len() > 4 || name.contains(char::is_alphabetic);
        for name in stems.into_iter().chain([&*whole]).filter(is_no_figure).chain(longer.iter().map(String::as_str)) {
            let places = &mut self.entry(name).places;
            places.extend((!places.contains(who)).then(|| who.clone()));
        }
    }

    pub fn entry(&mut self, phrase: &str) -> &mut Meaning {
        let phrase = fold(phrase);
        self.openings.extend(openings(phrase.chars()));
        let new = |phrase: &String| {
            let known = self.base.as_ref().and_then(|base| base.phrases.get(phrase));
            known.cloned().unwrap_or_else(|| Meaning { phrase: phrase.clone(), ..Meaning::default() }.into())
        };
        Arc::make_mut(self.phrases.entry(phrase).or_insert_with_key(new))
    }

    fn teach(&mut self, list: &Words, change: impl Fn(&mut Meaning)) {
        list.iter().for_each(|word| change(self.entry(word)));
    }

    fn learn_fixed_words(&mut self) {
        for (role, words) in &WORDS.roles {
            self.teach(words, |meaning| meaning.roles.push(*role));
        }
        for measure in &WORDS.measures {
            self.teach(&measure.words, |meaning| add(&mut meaning.measures, [measure.id()]));
        }
        self.teach(&WORDS.growth_or_change, |meaning| add(&mut meaning.measures, ["growth", "change"]));
        for hint in &WORDS.hints {
            self.teach(&hint.words, |meaning| add(&mut meaning.hints, &hint.ids));
        }
        for (list, direction) in [(&WORDS.rises, 1.0), (&WORDS.falls, -1.0)] {
            self.teach(list, |meaning| {
                add(&mut meaning.measures, ["growth", "change"]);
                meaning.direction = Some(direction);
            });
        }
        for (list, direction) in [(&WORDS.ahead, 1.0), (&WORDS.over, 1.0), (&WORDS.behind, -1.0), (&WORDS.under, -1.0)]
        {
            self.teach(list, |meaning| {
                add(&mut meaning.hints, ["gap", "threshold", "change", "growth"]);
                meaning.direction = Some(direction);
                // 高 and "higher" leave that to 比 and "than".
                let takes_an_object = meaning.phrase.chars().count() > 1 && !meaning.phrase.ends_with("er");
                meaning.roles.extend((takes_an_object || meaning.phrase == "over").then_some(Role::Compares));
            });
        }
        for (list, hedge) in [
            (&WORDS.about, Hedge::About),
            (&WORDS.nearly, Hedge::Nearly),
            (&WORDS.over, Hedge::Over),
            (&WORDS.under, Hedge::Under),
        ] {
            self.teach(list, |meaning| meaning.hedge = Some(hedge));
        }
        for multiple in &WORDS.multiples {
            self.teach(&multiple.words, |meaning| meaning.multiple = Some(multiple.times));
        }
        for fraction in &WORDS.fractions {
            self.teach(&fraction.words, |meaning| meaning.fraction = Some(fraction.percent));
        }
        for (course, words) in &WORDS.courses {
            self.teach(words, |meaning| meaning.course = Some(*course));
        }
        self.teach(&WORDS.idioms, |_| {});
    }

    /// The longest phrase that starts at `at`, and its end.
    pub fn read(&self, letters: &Letters, at: usize) -> Option<(&Word, usize)> {
        let is_known = |hash: &u64| {
            self.base.as_ref().is_some_and(|base| base.openings.contains(hash)) || self.openings.contains(hash)
        };
        let rest = letters.0.get(at..).filter(|_| letters.is_edge(at))?;
        let reach = at + openings(rest.iter().map(|letter| letter.c)).take_while(is_known).count();
        let mut end = (at + 1..=reach).rfind(|&end| letters.is_edge(end))?;
        let mut text = letters.text(at..end);
        while end > at {
            let is_in_a_number = letters.before(end).is_ascii_digit()
                && ".,".contains(letters.at(end))
                && letters.at(end + 1).is_ascii_digit();
            if letters.is_edge(end)
                && !is_in_a_number
                && let Some(meaning) = self.get(&text)
            {
                return Some((meaning, end));
            }
            text.pop();
            end -= 1;
        }
        None
    }
}
