//! Which words of a sentence belong to which of its figures.

use std::ops::Range;

use crate::tokens::{Letters, Number, Token};
use crate::words::{ENTITIES, Role, WORDS};

/// Places are those of its tokens.
pub struct Sentence<'a> {
    pub letters: &'a Letters,
    pub tokens: &'a [Token],
    /// In English a figure's words also follow it.
    pub is_latin: bool,
}

/// Figures that share their words, as those of a list do.
#[derive(Default)]
pub struct Phrase {
    pub figures: Vec<usize>,
    /// In the order of the sentence.
    pub words: Vec<usize>,
    /// The place or period in brackets after which the figure stands, as in "Qihe (5%)".
    pub owner: Option<usize>,
    /// In "three counties grew over 6%", the 6%.
    pub bound: Option<usize>,
}

pub struct Clause {
    pub tokens: Range<usize>,
    pub phrases: Vec<Phrase>,
    /// The number of those compared, as in "among 18 counties".
    pub scope: Option<usize>,
}

impl<'a> Sentence<'a> {
    pub fn new(letters: &'a Letters, tokens: &'a [Token]) -> Sentence<'a> {
        let range = tokens.first().map_or(0, |first| first.range.start)..tokens.last().map_or(0, |last| last.range.end);
        let has_spaces_and_words = letters.0[range].iter().filter(|letter| letter.c.is_ascii_alphabetic()).count();
        let han = tokens.iter().filter(|token| lockgate_core::phrases::is_han(letters.at(token.range.start))).count();
        Sentence { letters, tokens, is_latin: has_spaces_and_words >= 6 * han }
    }

    /// What is written between two tokens, fillers included.
    pub fn between(&self, a: usize, b: usize) -> String {
        self.letters.text(self.tokens[a].range.end..self.tokens[b].range.start).trim().to_owned()
    }

    pub fn written(&self, at: usize) -> String {
        self.letters.0[self.tokens[at].range.clone()].iter().map(|letter| letter.written).collect()
    }

    pub fn says(&self, role: Role) -> bool {
        self.tokens.iter().any(|token| token.has(role))
    }

    /// Whether the figure that comes next is this token's own, as in 全市的 5% and "a median of 5%".
    pub fn owns(&self, at: usize) -> bool {
        let figure = (at + 1..self.tokens.len()).find(|&next| {
            !self.tokens[next].is(|word| word.hedge.is_some() || word.moves() && !word.is(Role::Pace) && !self.is_latin)
        });
        let is_a_yardstick = self.tokens[at].is(|word| ["mean", "median", "target"].iter().any(|id| word.allows(id)));
        let is_tied = |sign: String| WORDS.owns.has(&sign) || is_a_yardstick && WORDS.of_a_whole.has(&sign);
        figure.is_some_and(|figure| self.tokens[figure].is_figure() && is_tied(self.between(at, at + 1)))
    }

    pub fn clauses(&self) -> Vec<Clause> {
        let ends = (0..self.tokens.len()).filter(|&at| self.opens_a_clause(at)).chain([self.tokens.len()]);
        let range = |start: &mut usize, end: usize| Some(std::mem::replace(start, end + 1)..end);
        ends.scan(0, range).filter(|range| !range.is_empty()).map(|range| self.clause(range)).collect()
    }

    /// A comma or an "and" between two of a kind only lists them.
    fn opens_a_clause(&self, at: usize) -> bool {
        let is_an_opener = |at: &usize| self.tokens[*at].has(Role::OpensAClause);
        let before = (0..at).rfind(|at| !is_an_opener(at));
        let after = (at..self.tokens.len()).find(|at| !is_an_opener(at));
        let lists = before.zip(after).is_some_and(|(a, b)| self.are_listed(a, b));
        is_an_opener(&at) && !lists && !self.only_adds_how_much(at)
    }

    /// As the comma does in "revenue fell, by 16%".
    fn only_adds_how_much(&self, at: usize) -> bool {
        let mut clause_so_far = self.tokens[..at].iter().rev().take_while(|token| !token.has(Role::OpensAClause));
        self.tokens.get(at + 1).is_some_and(|next| next.is_figure() || next.is(|word| word.hedge.is_some()))
            && self.between(at, at + 1) == "by"
            && !clause_so_far.any(Token::is_figure)
    }

    fn are_listed(&self, a: usize, b: usize) -> bool {
        let (first, second, between) = (&self.tokens[a], &self.tokens[b], self.between(a, b));
        if let Some((first, second)) = first.number().zip(second.number()) {
            let kind = |number: &Number| number.unit.as_ref().map(|unit| unit.kind.clone());
            let is_a_move = between == "to" && self.letters.preceded_by(self.tokens[a].range.start, ["by"]).is_some()
                || kind(first).is_some() && kind(first) != kind(second) && !self.says(Role::InTurn);
            let lead = self.tokens[..a].iter().rfind(|token| !token.is(|word| word.hedge.is_some()));
            let is_from_to = WORDS.range_signs.has(&between) && lead.is_some_and(|token| token.has(Role::Leaves));
            let list_goes_on = self.says(Role::InTurn)
                || self.tokens.get(b + 1).is_some_and(|next| next.has(Role::OpensAClause))
                    && self.tokens.get(b + 2).is_some_and(Token::is_figure);
            return WORDS.lists.has(&between) && !is_a_move && !is_from_to && (between != "," || list_goes_on);
        }
        let kinds = [Token::is_place, Token::is_metric, Token::is_time];
        // In "grew 5% in Alder and Birch grew 3%", Alder ends a clause.
        let mut clause_so_far = self.tokens[..a].iter().rev().take_while(|token| !token.has(Role::OpensAClause));
        let ends_a_clause = clause_so_far.any(Token::is_figure) && self.tokens[b..].iter().any(Token::is_figure);
        let is_a_bare_comma = between == ","
            && !(self.is_latin && b + 1 < self.tokens.len() && self.tokens[b + 1].has(Role::OpensAClause));
        WORDS.links.has(&between)
            && kinds.iter().any(|is| is(first) && is(second))
            && !ends_a_clause
            && !is_a_bare_comma
    }

    fn clause(&self, tokens: Range<usize>) -> Clause {
        let words: Vec<usize> = tokens
            .clone()
            .filter(|&at| !self.tokens[at].is_figure() && !self.tokens[at].has(Role::OpensAClause))
            .collect();
        let mut figures: Vec<usize> = tokens.clone().filter(|&at| self.tokens[at].is_figure()).collect();
        figures.retain(|&at| !self.counts_a_list(at));
        let scope = figures.iter().position(|&at| self.is_a_scope(at)).map(|at| figures.remove(at));
        let mut phrases: Vec<Phrase> =
            figures.extract_if(.., |at| self.is_an_aside(*at)).map(|at| self.aside(at, &words)).collect();
        let is_a_count = |at: &usize| {
            let Some(number) = self.tokens[*at].number() else { return false };
            number.is_in(ENTITIES)
                || scope.is_some()
                    && !number.is_rank
                    && (number.is_in("个") || scope == Some(at + 1) && !self.ranks(&words))
        };
        if let Some(count) = figures.iter().copied().find(is_a_count).filter(|_| figures.len() <= 2) {
            let bound = figures.into_iter().find(|at| *at != count);
            phrases.push(Phrase { figures: vec![count], words, bound, owner: None });
        } else {
            phrases.extend(self.runs(&figures, words));
        }
        phrases.sort_by_key(|phrase| phrase.figures.first().copied());
        Clause { tokens, phrases, scope }
    }

    fn ranks(&self, words: &[usize]) -> bool {
        words.is_empty() || words.iter().any(|&at| self.tokens[at].is(|word| word.says("rank")))
    }

    /// The 三 of 甲、乙、丙三个县 says nothing new.
    fn counts_a_list(&self, at: usize) -> bool {
        let listed = self.tokens[..at].iter().rev().take_while(|token| token.is_place()).count();
        self.tokens[at]
            .number()
            .is_some_and(|number| number.is_in(ENTITIES) && number.value == listed as f64 && listed > 1)
    }

    fn is_a_scope(&self, at: usize) -> bool {
        let (token, letters) = (&self.tokens[at], self.letters);
        let Some(number) = token.number().filter(|number| number.step == 1.0 && !number.is_rank) else { return false };
        let follows_a_figure = at > 0 && self.tokens[at - 1].is_figure() && WORDS.out_of.has(&self.between(at - 1, at));
        let is_marked = letters.followed_by(token.range.end, &WORDS.after_a_scope).is_some()
            || letters.preceded_by(token.range.start, &WORDS.before_a_scope).is_some();
        number.is_in(ENTITIES) && is_marked || follows_a_figure && number.unit.is_none()
    }

    fn is_an_aside(&self, at: usize) -> bool {
        let range = &self.tokens[at].range;
        let is_bracketed = self.letters.preceded_by(range.start, ["("]).is_some()
            && self.letters.followed_by(range.end, [")"]).is_some();
        is_bracketed && at > 0 && !self.tokens[at - 1].is_figure()
    }

    /// It takes the last place before it, and none of what compares the others.
    fn aside(&self, at: usize, words: &[usize]) -> Phrase {
        let since = (0..at).rfind(|&at| self.tokens[at].is_figure()).map_or(0, |at| at + 1);
        let owner = Some(at - 1).filter(|&at| self.tokens[at].is_time());
        let owner = owner.or_else(|| (since..at).rfind(|&at| words.contains(&at) && self.tokens[at].is_place()));
        let is_its = |own: &usize| {
            let token = &self.tokens[*own];
            let compares = token.is(|word| word.direction.is_some() && !word.moves() || word.is(Role::Compares));
            let is_another =
                owner.is_some_and(|owner| owner != *own && self.tokens[owner].is_place() && token.is_place());
            *own < at && !compares && !is_another && !token.has(Role::Highest) && !token.has(Role::Lowest)
        };
        Phrase { figures: vec![at], words: words.iter().copied().filter(is_its).collect(), owner, bound: None }
    }

    fn runs(&self, figures: &[usize], mut words: Vec<usize>) -> Vec<Phrase> {
        let runs: Vec<&[usize]> = figures.chunk_by(|&a, &b| self.are_listed(a, b)).collect();
        let mut phrases = Vec::new();
        for (at, run) in runs.iter().enumerate() {
            let (last, next) = (run[run.len() - 1], runs.get(at + 1).map(|next| next[0]));
            let end = self.end_of_tail(last, next);
            let mut own: Vec<usize> = words.extract_if(.., |word| *word < end).collect();
            // In "100 million short of Alder's 2.2 billion", the words between are those of both.
            if let Some(next) = next.filter(|_| self.is_a_lead(last)) {
                own.extend(words.iter().take_while(|word| **word < next));
            }
            phrases.push(Phrase { figures: run.to_vec(), words: own, ..Phrase::default() });
        }
        phrases
    }

    /// Whether a word such as "above" follows the figure at once.
    fn is_a_lead(&self, figure: usize) -> bool {
        let compares = |next: &Token| next.is(|word| word.direction.is_some() && !word.moves());
        self.is_latin
            && self.tokens.get(figure + 1).is_some_and(compares)
            && self.between(figure, figure + 1).is_empty()
            && !self.is_the_subject(figure)
    }

    /// As the figure is in "revenue of 2.2 billion was above Birch's".
    pub fn is_the_subject(&self, figure: usize) -> bool {
        let lead = (0..figure).rfind(|&at| !self.tokens[at].is(|word| word.hedge.is_some()));
        lead.is_some_and(|lead| {
            let names_it = self.tokens[lead].is_metric() || self.tokens[lead].has(Role::Pace);
            names_it && WORDS.of_a_whole.has(&self.between(lead, lead + 1))
        })
    }

    /// The first token that is no longer tied to a figure, as those of "5% growth in 2023" are.
    fn end_of_tail(&self, figure: usize, next: Option<usize>) -> usize {
        let rest = figure + 1..next.unwrap_or(self.tokens.len());
        let leads_on = |&at: &usize| {
            let token = &self.tokens[at];
            let leads_to_a_figure = self.tokens.get(at + 1).is_none_or(|after| !after.is_time()) || self.owns(at + 1);
            let is_a_verb = token.is(|word| word.direction.is_some() || word.allows("rank"))
                && (at > rest.start || at + 1 == rest.end);
            (token.has(Role::Arrives) || token.has(Role::Leaves) || token.has(Role::Compares)) && leads_to_a_figure
                || is_a_verb
                // In "0.05 (standard error 0.01)", the words in brackets are the second figure's.
                || self.between(at - 1, at).contains('(') && next.is_some_and(|next| !self.between(at, next).contains(')'))
                || token.is(|word| word.hedge.is_some()) && at + 1 == rest.end
        };
        if self.is_latin {
            return rest.clone().find(leads_on).filter(|_| next.is_some()).unwrap_or(rest.end);
        }
        let is_a_hedge = |at: usize| {
            self.tokens[at]
                .is(|word| word.hedge.is_some() && (word.direction.is_none() || word.phrase.starts_with('以')))
        };
        let after_hedge = rest.start
            + usize::from(!rest.is_empty() && is_a_hedge(rest.start) && self.between(figure, rest.start).is_empty());
        let is_described = after_hedge < rest.end && self.between(after_hedge - 1, after_hedge).starts_with('的');
        let describes = |at: &usize| {
            self.tokens[*at].is_metric()
                || self.tokens[*at].is_unread()
                || self.tokens[*at].is(|word| !word.measures.is_empty() && !word.says("rank") || word.is(Role::Yearly))
        };
        after_hedge + (after_hedge..rest.end).take(if is_described { 2 } else { 0 }).take_while(describes).count()
    }
}
