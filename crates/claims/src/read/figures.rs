//! The claims that a sentence makes with figures.

use std::ops::Range;
use std::sync::Arc;

use lockgate_question::direct::Base;

use super::claim::{Basis, Claim, Form};
use super::courses::{self, Said};
use super::doubt::{Doubt, Gravity};
use super::remarks::Remark;
use super::sentence::{Clause, Phrase, Sentence};
use super::slots::{Slots, fill};
use super::times::When;
use super::topic::{Setting, Topic, choices};
use super::worded;
use crate::tokens::{Hedge, Number, Token, Who, Word};
use crate::words::{POINTS, Role, WORDS};

/// One sentence, while it is read.
pub struct Reading<'a> {
    pub sentence: &'a Sentence<'a>,
    pub setting: &'a Setting,
    /// What the row and the column of a table add to a cell.
    pub edges: Option<&'a Slots>,
    pub surroundings: Arc<str>,
    pub topic: Topic,
    /// The topic at its first figure.
    pub opening: Option<Topic>,
    pub claims: Vec<Claim>,
}

impl Reading<'_> {
    pub fn read(&mut self, mut remarks: Vec<Remark>) {
        let clauses = self.sentence.clauses();
        remarks.sort_by_key(|remark| remark.course);
        self.look_ahead(&clauses);
        let (mut scope, mut first_places) = (None, None);
        for (place, clause) in clauses.iter().enumerate() {
            let topic_before = (!remarks.is_empty()).then(|| self.topic.clone());
            let period_before = self.topic.periods.first().copied();
            scope = clause.scope.and_then(|at| Some(self.sentence.tokens[at].number()?.value as usize)).or(scope);
            let first = self.claims.len();
            let whole = Phrase {
                words: clause.tokens.clone().filter(|&at| !self.sentence.tokens[at].is_figure()).collect(),
                ..Phrase::default()
            };
            let in_words = worded::claims(self, clause, &whole);
            if clause.phrases.iter().all(|phrase| phrase.owner.is_some()) {
                self.introduce(&whole, in_words.first(), clause.scope.is_some());
            }
            clause.phrases.iter().for_each(|phrase| self.phrase(phrase));
            self.claims.extend(in_words);
            self.claims.extend(worded::arrival(self, &whole, first, period_before));
            self.claims.extract_if(first.., |claim| !worded::is_meant(claim)).for_each(drop);
            if let Some(topic_before) = &topic_before {
                let end = clauses
                    .get(place + 1)
                    .map_or(usize::MAX, |next| self.sentence.tokens[next.tokens.start - 1].range.start);
                let said = Said { whole: &whole, first, topic_before };
                // One that opens the sentence waits for something to be said.
                remarks.retain(|remark| {
                    remark.letters.start > end || !courses::add(self, &said, remark) && self.only_sets_the_scene(&whole)
                });
            }
            self.add_scope(clause, first);
            self.claims[first..].iter_mut().for_each(|claim| claim.scope = claim.scope.or(scope));
            first_places.get_or_insert_with(|| self.topic.places.clone());
        }
        // In "Alder led, edging out Birch by 5%", the figure's place may be only the object of an unknown verb.
        if let Some((opening, first)) = self.opening.as_mut().zip(first_places).filter(|_| self.sentence.is_latin) {
            opening.places = choices(&opening.places, &first);
        }
    }

    fn only_sets_the_scene(&self, clause: &Phrase) -> bool {
        let says_more = |&at: &usize| !self.sentence.tokens[at].is_time() && !self.sentence.tokens[at].is_place();
        self.claims.is_empty() && !clause.words.iter().any(says_more)
    }

    /// In "GDP grew 5% and 3% in 2023", the year comes late.
    fn look_ahead(&mut self, clauses: &[Clause]) {
        let [first, later @ ..] = clauses else { return };
        let all = |clause: &Clause| {
            Slots::of(self.sentence, &Phrase { words: clause.tokens.clone().collect(), ..Phrase::default() })
        };
        let comes_late = self.sentence.tokens[first.tokens.end..].iter().any(Token::is_time);
        if self.sentence.is_latin && comes_late && all(first).times.is_empty() {
            let times =
                later.iter().map(all).map(|slots| slots.times).find(|times| !times.is_empty()).unwrap_or_default();
            let named = self.topic.after(&Slots { times, ..Slots::default() }, self.setting).periods;
            self.topic.periods =
                if self.topic.periods.is_empty() { Vec::new() } else { choices(&self.topic.periods, &named) };
        }
    }

    pub fn slots(&self, phrase: &Phrase) -> Slots {
        let own = Slots::of(self.sentence, phrase);
        match self.edges {
            Some(edges) => own.within(edges),
            None => own,
        }
    }

    /// A clause with no figure of its own sets the scene for those after it.
    fn introduce(&mut self, whole: &Phrase, claim: Option<&Claim>, has_a_scope: bool) {
        let mut slots = self.slots(whole);
        // 在澄江口市 6 个县中 says among whom, and not whose.
        slots.places.retain(|_| !has_a_scope);
        if let Some(claim) = claim {
            slots.places = claim.own.places.clone();
            slots.against = None;
        }
        // It states no figure, so what it denies or leaves unnamed is only a reason for care.
        let is_denied = slots.says(Role::Negates) && !slots.says(Role::Intends);
        for doubt in slots.doubt.iter_mut().filter(|doubt| doubt.gravity == Gravity::Subject || is_denied) {
            doubt.gravity = Gravity::Beside;
        }
        self.topic = self.topic.after(&slots, self.setting);
        // As in 从总量看.
        let said = match () {
            () if slots.says(Role::Pace) => Some(Basis::Growth),
            () if slots.says(Role::Level) => Some(Basis::Level),
            () => slots
                .words
                .iter()
                .any(|word| word.says("progress") && slots.metrics.is_empty())
                .then_some(Basis::Progress),
        };
        if let Some(basis) = claim.and_then(Claim::basis).or(said) {
            self.topic.bases = vec![basis];
        }
    }

    fn phrase(&mut self, phrase: &Phrase) {
        let mut slots = self.slots(phrase);
        // Each figure of a list starts from the same topic.
        let before = (phrase.figures.len() > 1).then(|| self.topic.clone());
        for (place, &at) in phrase.figures.iter().enumerate() {
            let Some(number) = self.sentence.tokens[at].number() else { continue };
            let mut number = number.clone();
            // In "5 to 7%" and "3.1 and 2.8 billion" the unit comes once.
            let last = phrase.figures.last().and_then(|&last| self.sentence.tokens[last].number());
            number.unit = number.unit.or_else(|| last?.unit.clone().filter(|_| !number.is_rank));
            before.iter().for_each(|before| self.topic.clone_from(before));
            let own = match before {
                Some(_) => self.share_of_list(slots.clone(), place, phrase.figures.len()),
                None => std::mem::take(&mut slots),
            };
            let claim = self.figure(phrase, at, number, own);
            self.go_on_from(&claim, phrase);
            self.claims.push(claim);
        }
        // What follows a list is about all of it.
        if let Some(before) = before.filter(|_| slots.places.len() > 1) {
            let Topic { places, group, .. } = before.after(&slots, self.setting);
            (self.topic.places, self.topic.group) = (places, group);
        }
    }

    /// The figures of a list are told apart where the sentence lists as many subjects.
    fn share_of_list(&self, mut slots: Slots, place: usize, count: usize) -> Slots {
        fn keep<T>(list: &mut Vec<T>, place: usize, count: usize) -> bool {
            let fits = list.len() == count;
            *list = if fits { vec![list.swap_remove(place)] } else { std::mem::take(list) };
            fits
        }
        if slots.places.is_empty() && self.topic.group.len() == count {
            slots.places = self.topic.group.iter().map(|who| vec![who.clone()]).collect();
        }
        if slots.metrics.is_empty() && self.topic.metrics.len() == count {
            slots.metrics = self.topic.metrics.iter().rev().cloned().collect();
        }
        let told = [
            keep(&mut slots.places, place, count),
            keep(&mut slots.metrics, place, count),
            keep(&mut slots.times, place, count),
            keep(&mut slots.base, place, count),
        ];
        if !told.contains(&true) {
            slots.doubt =
                Doubt::graver(slots.doubt, Doubt::beside(self.surroundings.chars().take(20).collect::<String>()));
        }
        slots
    }

    fn figure(&self, phrase: &Phrase, at: usize, number: Number, slots: Slots) -> Claim {
        let is_a_count =
            phrase.bound.is_some() || number.is_in(crate::words::ENTITIES) || self.is_counted_in_a_scope(at, &number);
        let hedged = self.hedge(phrase);
        let mut claim = self.claim(at, if is_a_count { Form::Count } else { Form::Figure }, number, slots);
        claim.hedge = hedged.and_then(|word| word.hedge).or(claim.number.is_exceeded.then_some(Hedge::Over));
        claim.bound = phrase.bound.and_then(|at| self.sentence.tokens[at].number().cloned());
        claim.words.retain(|word| is_a_count || hedged.is_none_or(|hedge| !Arc::ptr_eq(word, hedge)));
        if is_a_count {
            claim.hedge = claim.hedge.filter(|_| claim.bound.is_none() && claim.own.against.is_none());
            // "All six counties" are those that the text is about, which need not be all in the table.
            let (letters, range) = (self.sentence.letters, &self.sentence.tokens[at].range);
            let is_of_all =
                letters.preceded_by(range.start, &WORDS.all).or(letters.followed_by(range.end, &WORDS.all)).is_some();
            claim.scope = is_of_all.then_some(claim.number.value as usize);
            return self.settled(claim);
        }
        let first = phrase.figures[0];
        // In "below Qihe's 5%" the figure is Qihe's own, and not how far below.
        let owner = phrase.words.iter().copied().rfind(|&word| word < first && self.sentence.owns(word));
        let is_the_subject = self.sentence.is_the_subject(first);
        if owner.is_some() || is_the_subject {
            claim.words.retain(|word| word.direction.is_none() || word.moves());
            claim.own.against.take_if(|_| is_the_subject);
        }
        let lead = self.lead(phrase, owner);
        let crosses = hedged.is_some_and(|word| WORDS.crosses.has(&word.phrase)) && !claim.is_a_rate();
        if crosses || lead.is_some_and(|word| word.is(Role::Arrives) || word.is(Role::Leaves)) {
            let is_a_rate_of_growth = |word: &Word| word.is(Role::Pace) && !word.is(Role::Turns);
            let grows_at = lead.is_some_and(|word| word.phrase == "at") && claim.is_a_rate();
            claim
                .words
                .retain(|word| !word.moves() || is_a_rate_of_growth(word) || grows_at || self.follows(phrase, word));
        }
        if self.sentence.is_latin {
            claim.words.retain(|word| !word.moves() || self.is_beside(phrase, word));
        }
        let starts_here = lead.is_some_and(|word| {
            word.is(Role::Leaves) || word.is(Role::Compares) && word.direction.is_none() && word.phrase.is_ascii()
        });
        let mut claim = self.settled(claim);
        let is_certain = lead.is_some_and(|word| word.is(Role::Leaves));
        if starts_here && claim.own.times.is_empty() && (is_certain || claim.own.places.is_empty()) {
            self.move_to_base(&mut claim, is_certain);
        }
        claim
    }

    fn place_of(&self, phrase: &Phrase, word: &Word) -> Option<usize> {
        phrase
            .words
            .iter()
            .copied()
            .find(|&at| self.sentence.tokens[at].word().is_some_and(|own| Arc::ptr_eq(own, word)))
    }

    /// As "decline" does in "a 5% decline".
    fn follows(&self, phrase: &Phrase, word: &Word) -> bool {
        self.place_of(phrase, word) == phrase.figures.last().map(|last| last + 1)
    }

    /// The verbs of "handed down a sentence in 62% of cases" and "600 who fall in this group" move no figure.
    fn is_beside(&self, phrase: &Phrase, word: &Word) -> bool {
        let (Some(at), first) = (self.place_of(phrase, word), phrase.figures[0]) else { return true };
        let start = self.sentence.tokens[first].range.start;
        match at < first {
            true if WORDS.takes_in.has(&word.phrase) => {
                self.sentence.letters.preceded_by(start, ["by"]).is_some() || self.sentence.tokens[at + 1].is_metric()
            }
            true => self.sentence.letters.preceded_by(start, ["for", "in"]).is_none(),
            false => (first..at).all(|before| {
                !self.sentence.tokens[before].is_unread() && self.sentence.between(before, before + 1).is_empty()
            }),
        }
    }

    fn is_counted_in_a_scope(&self, at: usize, number: &Number) -> bool {
        let has_scope = self
            .sentence
            .tokens
            .iter()
            .any(|token| token.number().is_some_and(|own| own.is_in(crate::words::ENTITIES)));
        let next_is_scope = self
            .sentence
            .tokens
            .get(at + 1)
            .is_some_and(|next| next.number().is_some_and(|own| own.is_in(crate::words::ENTITIES)));
        let ranks = self.sentence.tokens[..at].iter().any(|token| token.is(|word| word.says("rank")));
        // With no unit, a numeral in words is a figure only as in "three of the four".
        let is_a_tally =
            number.unit.is_none() && self.sentence.written(at).bytes().all(|byte| byte.is_ascii_alphabetic());
        let is_in_a_scope = has_scope && (number.is_in("个") || next_is_scope && number.unit.is_none() && !ranks);
        !number.is_rank && (is_in_a_scope || is_a_tally && !ranks)
    }

    /// The word just before the figure, past any hedge and whoever owns it.
    fn lead(&self, phrase: &Phrase, owner: Option<usize>) -> Option<&Word> {
        let tokens = self.sentence.tokens;
        let is_passed = |at: &usize| {
            tokens[*at].is(|word| word.hedge.is_some())
                || owner.is_some() && (tokens[*at].is_time() || tokens[*at].is_place())
        };
        let lead = (0..phrase.figures[0]).rfind(|at| !is_passed(at))?;
        tokens[lead].word().filter(|_| phrase.words.contains(&lead))
    }

    fn hedge(&self, phrase: &Phrase) -> Option<&Word> {
        let (first, last) = (phrase.figures[0], phrase.figures[phrase.figures.len() - 1]);
        let is_beside =
            |a: usize, b: usize| self.sentence.between(a, b).trim_matches(['了', '=', '第', '为']).is_empty();
        let before = first.checked_sub(1).filter(|&at| is_beside(at, first));
        let after = Some(last + 1).filter(|at| phrase.words.contains(at) && is_beside(last, *at));
        let trails = |word: &&Word| !word.phrase.is_ascii() || word.phrase.starts_with("or ");
        let word = |at: usize| self.sentence.tokens[at].word().filter(|word| word.hedge.is_some());
        before.and_then(word).or_else(|| after.and_then(word).filter(trails))
    }

    /// In "up from 4 billion" the figure is that of the base period, which may be any if the text names none.
    fn move_to_base(&self, claim: &mut Claim, is_certain: bool) {
        let now = claim.topic.periods.clone();
        let of_base = |base: &Base| match base {
            Base::Period(period) => Some(*period),
            _ => None,
        };
        let mut earlier: Vec<_> = claim.topic.base.iter().filter_map(of_base).collect();
        if earlier.is_empty() {
            claim.topic.doubt = Doubt::graver(
                claim.topic.doubt.take(),
                Doubt::beside(self.surroundings.chars().take(20).collect::<String>()),
            );
            fill(&mut earlier, &claim.topic.calendar(self.setting).periods(When::YearBefore, false, false));
            claim.own.times = vec![When::SomeEarlierPeriod];
        }
        claim.topic.periods = if is_certain { earlier } else { choices(&earlier, &now) };
        claim.topic.base.clear();
    }

    /// It has no topic until it is [settled](Self::settled).
    pub fn claim(&self, at: usize, form: Form, number: Number, own: Slots) -> Claim {
        self.claim_at(self.sentence.letters.bytes(&self.sentence.tokens[at].range), form, number, own)
    }

    pub fn claim_at(&self, bytes: Range<usize>, form: Form, number: Number, own: Slots) -> Claim {
        Claim {
            bytes,
            form,
            number,
            hedge: None,
            words: own.words.clone(),
            own,
            topic: Topic::default(),
            row_unit: None,
            bound: None,
            scope: None,
            among: None,
            surroundings: self.surroundings.clone(),
            is_in_a_table: self.edges.is_some(),
            home: self.setting.home.first().cloned(),
            history: None,
        }
    }

    /// In 居全市第 2 位, 全市 is not whose rank it is.
    pub fn settled(&self, mut claim: Claim) -> Claim {
        let is_among_places =
            claim.is_a_rank() || claim.is_in(crate::words::PLACES) || matches!(claim.form, Form::Count | Form::Scope);
        if is_among_places {
            let is_whole = |fits: &mut Vec<Who>| fits.iter().any(Who::is_a_whole);
            claim.among = claim
                .own
                .places
                .extract_if(.., is_whole)
                .last()
                .and_then(|fits| fits.into_iter().rfind(Who::is_a_whole));
        }
        claim.topic = self.topic.after(&claim.own, self.setting);
        // A base or a yardstick that was given for one figure is not that of the next.
        if !claim.own.base.is_empty() && claim.own.against.is_none() {
            claim.topic.against = None;
        }
        claim
    }

    fn go_on_from(&mut self, claim: &Claim, phrase: &Phrase) {
        let before = std::mem::replace(&mut self.topic, claim.topic.clone());
        let is_by_the_way =
            phrase.owner.is_some() || phrase.words.iter().any(|&at| self.sentence.owns(at)) && self.opening.is_some();
        let is_of_the_base =
            claim.own.times.iter().any(|when| matches!(when, When::YearBefore | When::SomeEarlierPeriod))
                || phrase.words.iter().any(|&at| self.sentence.tokens[at].has(Role::Leaves))
                    && claim.own.base.is_empty();
        if is_by_the_way && !before.places.is_empty() {
            self.topic.places = before.places;
        }
        if is_of_the_base {
            self.topic.periods = before.periods;
        }
        // Words that only stood beside this figure, or denied it, say nothing of the next.
        let is_denied = claim.says(Role::Negates) && !claim.says(Role::Intends);
        self.topic.doubt.take_if(|doubt| doubt.gravity == Gravity::Beside || is_denied);
        let keeps_base = claim.basis() == Some(Basis::Growth)
            && !claim.is_in(POINTS)
            && claim.inherits_its_metric()
            && matches!(self.topic.base[..], [Base::Period(_), ..]);
        self.topic.against = before.against;
        if !keeps_base && !claim.own.base.is_empty() || claim.topic.base.is_empty() {
            self.topic.base = before.base;
        }
        // After 比 2018 年增加 12 亿元, a growth is likely since that year too.
        if claim.basis() == Some(Basis::Change) && matches!(claim.topic.base[..], [Base::Period(_), ..]) {
            self.topic.base = choices(&claim.topic.base, &[Base::YearBefore]);
        }
        // After 由 2016 年的 16.9 亿元, a growth is since that year.
        if is_of_the_base && matches!(claim.own.times[..], [When::Period(_)]) {
            self.topic.base = claim.topic.periods.iter().take(1).copied().map(Base::Period).collect();
        }
        let summarises = claim.names("median") || claim.names("mean") || claim.names("target") && !claim.is_a_rate();
        match claim.basis().or((!claim.inherits_its_metric()).then_some(Basis::Level)) {
            _ if summarises => self.topic.bases = vec![Basis::Other],
            Some(basis) if basis == Basis::Other || claim.says(Role::Pace) || claim.is_a_rank() => {
                self.topic.bases = vec![basis]
            }
            Some(basis) => self.topic.bases = choices(&[basis], &self.topic.bases),

            None if claim.is_in(POINTS) => self.topic.bases.truncate(1),
            None => {}
        }
        self.opening.get_or_insert_with(|| self.topic.clone());
    }

    fn add_scope(&mut self, clause: &Clause, first: usize) {
        let Some((at, number)) = clause.scope.and_then(|at| Some((at, self.sentence.tokens[at].number()?))) else {
            return;
        };
        let scope = match self.claims.get(first) {
            Some(ranked) => Claim {
                bytes: self.sentence.letters.bytes(&self.sentence.tokens[at].range),
                form: Form::Scope,
                number: number.clone(),
                hedge: None,
                ..ranked.clone()
            },
            None => self.settled(self.claim(at, Form::Scope, number.clone(), Slots::default())),
        };
        self.claims.push(scope);
    }
}
