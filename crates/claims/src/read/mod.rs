//! From a text to its claims.
//!
//! `sentence` gives each figure its words, and `slots` says what those name. What they leave open comes from the `topic`.

mod claim;
mod courses;
mod doubt;
mod figures;
mod remarks;
mod sentence;
mod slots;
mod tables;
mod times;
mod topic;
mod worded;

use std::ops::Range;

use lockgate_documents::Block;

pub use claim::{Basis, Claim, Form, History};
pub use doubt::{Doubt, Gravity};
pub use times::When;
pub use topic::{Setting, choices};

use self::figures::Reading;
use self::sentence::{Phrase, Sentence};
use self::slots::Slots;
use self::topic::Topic;
use crate::tokens::{self, Kind, Letters, Lexicon, Token, Units, Who};

/// In tokens. A longer sentence is read in pieces, so that the work stays in proportion.
const LONGEST_SENTENCE: usize = 300;
/// A document names the place that it is about within so many blocks.
const OPENING: usize = 4;

pub struct Reader<'a> {
    pub text: &'a str,
    pub lexicon: &'a Lexicon,
    pub units: &'a Units,
    pub setting: Setting,
}

struct Passage {
    letters: Letters,
    tokens: Vec<Token>,
}

impl Passage {
    /// What all of its words say together.
    fn slots(&self) -> Slots {
        let words = (0..self.tokens.len().min(LONGEST_SENTENCE)).filter(|&at| !self.tokens[at].is_figure()).collect();
        Slots::of(&Sentence::new(&self.letters, &self.tokens), &Phrase { words, ..Phrase::default() })
    }
}

impl Reader<'_> {
    /// In the order of the text.
    pub fn claims(mut self, blocks: &[Block]) -> Vec<Claim> {
        self.find_setting(blocks);
        let whole = Topic { places: self.setting.home.clone(), ..Topic::default() };
        let mut claims = self.of_blocks(blocks, &whole, whole.clone());
        claims.sort_by_cached_key(|claim| claim.bytes.start);
        claims
    }

    /// `whole` is what they are about under no heading of their own, and `last` what the text before them was.
    fn of_blocks(&self, blocks: &[Block], whole: &Topic, mut last: Topic) -> Vec<Claim> {
        let mut headings: Vec<(usize, Topic)> = Vec::new();
        let mut caption: Option<Slots> = None;
        let mut claims = Vec::new();
        for block in blocks {
            if let Block::Heading { depth, .. } = block {
                headings.retain(|(other, _)| other < depth);
            }
            let around = headings.last().map_or(whole, |(_, topic)| topic);
            let start = last.next_paragraph(around, caption.is_some());
            let above = caption.take();
            match block {
                Block::Aside(own) => {
                    claims.extend(self.of_blocks(own, around, last.clone()));
                    caption = above;
                }
                Block::Table(rows) => {
                    let unit = above.as_ref().and_then(|slots| slots.unit.clone());
                    let own = self.table(rows, &start, &above.unwrap_or_default());
                    claims.extend(
                        own.into_iter()
                            .map(|claim| Claim { row_unit: claim.row_unit.clone().or(unit.clone()), ..claim }),
                    );
                }
                Block::Paragraph(bytes) => {
                    let passage = self.passage(bytes.clone());
                    let own;
                    (own, last) = self.sentences(&passage, None, start, around);
                    caption = (!own.iter().any(Claim::is_a_figure))
                        .then(|| passage.slots().within(&above.unwrap_or_default()));
                    claims.extend(own);
                }
                Block::Heading { depth, bytes } => {
                    let passage = self.passage(self.without_numbering(bytes.clone()));
                    claims.extend(self.sentences(&passage, None, around.clone(), around).0);
                    let slots = passage.slots();
                    let under = around.under(&slots, &self.setting);
                    let named = &under.periods[..under.periods.len().min(usize::from(!slots.times.is_empty()))];
                    last = Topic {
                        places: under.places.clone(),
                        metrics: Vec::new(),
                        periods: choices(named, &last.periods),
                        ..last
                    };
                    headings.push((*depth, under));
                    caption = (slots.unit.is_some()).then_some(slots);
                }
            }
        }
        claims
    }

    /// The first place and period that the document names as its subject.
    fn find_setting(&mut self, blocks: &[Block]) {
        let main = blocks.iter().filter(|block| !matches!(block, Block::Aside(_)));
        let prose = main.take(OPENING).filter_map(|block| match block {
            Block::Heading { bytes, .. } | Block::Paragraph(bytes) => Some(self.passage(bytes.clone()).slots()),
            Block::Table(_) | Block::Aside(_) => None,
        });
        let opening: Vec<Slots> = prose.collect();
        let named = opening
            .iter()
            .map(|slots| &slots.places)
            .find(|places| !places.is_empty())
            .map_or(&[][..], |places| &places[..]);
        let is_a_member = |fits: &&Vec<Who>| !fits.iter().all(Who::is_a_whole);
        // In 澄江口市松溆县 the second is meant.
        let first = named.iter().take(2).find(is_a_member).or(named.first());
        let home: Vec<Who> = first.into_iter().flatten().filter(|who| **who != Who::Home).cloned().collect();
        slots::fill(&mut self.setting.home, &home);
        self.setting.home_is_a_region = self.setting.home.iter().any(|who| self.lexicon.regions.contains(who));
        let dated = |when: &When| if let When::Period(period) = when { Some(*period) } else { None };
        self.setting.anchor = self.setting.anchor.or(opening.iter().flat_map(|slots| &slots.times).find_map(dated));
    }

    fn passage(&self, bytes: Range<usize>) -> Passage {
        let letters = Letters::of(self.text, bytes);
        Passage { tokens: tokens::scan(&letters, self.lexicon, self.units), letters }
    }

    /// The 2.1 of `2.1 Outlook` is no figure, and that of `2.1 billion` is.
    fn without_numbering(&self, bytes: Range<usize>) -> Range<usize> {
        let passage = self.passage(bytes.clone());
        let is_numbering =
            |token: &&Token| token.range.start == 0 && token.number().is_some_and(|number| number.unit.is_none());
        passage.tokens.first().filter(is_numbering).map_or(bytes.start, |token| passage.letters.bytes(&token.range).end)
            ..bytes.end
    }

    /// Their claims, and the topic after them. `edges` are those of a cell, with their words.
    fn sentences(
        &self,
        passage: &Passage,
        edges: Option<(&Slots, &str)>,
        mut topic: Topic,
        around: &Topic,
    ) -> (Vec<Claim>, Topic) {
        let mut claims = Vec::new();
        let sentences = passage.tokens.split(|token| matches!(token.kind, Kind::FullStop));
        for tokens in sentences.flat_map(|tokens| tokens.chunks(LONGEST_SENTENCE)) {
            let (plain, remarks) = remarks::split(&passage.letters, tokens);
            let sentence = Sentence::new(&passage.letters, &plain);
            let own = || passage.letters.text(tokens[0].range.start..tokens[tokens.len() - 1].range.end);
            let earlier = topic.periods.clone();
            let mut reading = Reading {
                sentence: &sentence,
                setting: &self.setting,
                edges: edges.map(|(slots, _)| slots),
                surroundings: edges.map_or_else(own, |(_, words)| words.to_owned()).into(),
                topic,
                opening: None,
                claims: Vec::new(),
            };
            reading.read(if edges.is_some() { Vec::new() } else { remarks });
            claims.extend(reading.claims);
            let opening = reading.opening.unwrap_or_else(|| reading.topic.clone());
            topic = reading.topic.next_sentence(&opening, around);
            // One sentence may look back at an earlier year, and the next go on as before.
            topic.periods = choices(&topic.periods, &earlier[..earlier.len().min(1)]);
        }
        (claims, topic)
    }
}
