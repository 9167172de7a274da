//! The claims in a document's own tables. A cell takes its meaning from its row, its column and the caption.

use std::ops::Range;

use lockgate_core::numerals;

use super::claim::Claim;
use super::doubt::{Doubt, Gravity};
use super::sentence::{Phrase, Sentence};
use super::slots::{Slots, fill};
use super::topic::Topic;
use super::{Passage, Reader};
use crate::tokens::{Kind, Token, Unit};
use crate::words::Role;

struct Cell {
    bytes: Range<usize>,
    passage: Passage,
    /// Its letters, without the spaces around them.
    text: String,
    /// It is one if it is nothing but a unit, as "10,000 yuan" is.
    unit: Option<Unit>,
}

impl Cell {
    fn is_a_label(&self) -> bool {
        self.unit.is_some() || !self.passage.tokens.iter().any(Token::is_figure)
    }

    fn slots(&self) -> Slots {
        let Passage { letters, tokens } = &self.passage;
        let words = (0..tokens.len()).filter(|&at| !tokens[at].is_figure() && self.unit.is_none()).collect();
        let slots = Slots::of(&Sentence::new(letters, tokens), &Phrase { words, ..Phrase::default() });
        let has_a_figure = self.unit.is_none() && tokens.iter().any(Token::is_figure);
        let doubt = Doubt::graver(
            slots.doubt.clone(),
            has_a_figure.then(|| Doubt { gravity: Gravity::Narrowing, words: self.text.clone() }),
        );
        Slots { unit: self.unit.clone().or(slots.unit.clone()), doubt, ..slots }
    }

    /// One figure and nothing else, and not of the kinds that name a column.
    fn is_an_amount(&self) -> bool {
        let [Token { kind: Kind::Figure(number), range }] = &self.passage.tokens[..] else { return false };
        let written = self.passage.letters.text(range.clone());
        let is_in = |digits: &str, range: Range<u32>| digits.parse().is_ok_and(|number| range.contains(&number));
        let is_a_month =
            written.split_once('.').is_some_and(|(year, month)| is_in(year, 1900..2100) && is_in(month, 1..13));
        let names_a_column = match &number.unit {
            // As "5 years" and "1,000 people" do.
            Some(unit) => unit.is("years") || written.starts_with("1,000 "),
            // A whole number may only count the columns.
            None => number.step >= 1.0 || is_a_month,
        };
        !names_a_column && self.unit.is_none() && written.trim() == self.text
    }
}

impl Reader<'_> {
    /// `caption` is what the line above the table says.
    pub(super) fn table(&self, rows: &[Vec<Range<usize>>], around: &Topic, caption: &Slots) -> Vec<Claim> {
        let rows: Vec<Vec<Cell>> = rows.iter().map(|row| row.iter().map(|bytes| self.cell(bytes)).collect()).collect();
        let Some(first) = rows.first() else { return Vec::new() };
        // Markdown makes a header of any first row, even one that states an amount.
        let has_amounts = first.iter().any(Cell::is_an_amount);
        let is_under_a_merged_cell = |pair: &&[Vec<Cell>]| {
            let is_merged =
                pair[0].windows(2).any(|cells| cells[0].bytes == cells[1].bytes && !cells[0].bytes.is_empty());
            is_merged && pair[1].iter().all(Cell::is_a_label)
        };
        let depth = 1 + rows.windows(2).take_while(is_under_a_merged_cell).count();
        let width = rows[depth - 1].len();
        let header =
            |at: usize| rows[..depth].iter().filter_map(move |row| row.get(at)).filter(|cell| !cell.is_an_amount());
        let columns: Vec<Slots> =
            (0..width).map(|at| header(at).fold(Slots::default(), |above, cell| cell.slots().within(&above))).collect();

        let mut claims = Vec::new();
        for row in &rows[if has_amounts { 0 } else { depth }..] {
            let (label, row_unit) = label_of(row, width);
            let row_unit = row_unit.or_else(|| columns[0].unit.clone().filter(|_| row[0].is_a_label()));
            let mut left = Topic::default();
            for (at, cell) in row.iter().enumerate().filter(|(_, cell)| !cell.is_a_label()) {
                if at > 0 && row[at - 1].bytes == cell.bytes || at == 0 && is_a_serial(cell) {
                    continue;
                }
                let column = columns.get(at).cloned().unwrap_or_default();
                let names = row.iter().filter(|cell| cell.is_a_label()).chain(header(at));
                let surroundings = names.chain([cell]).map(|cell| &*cell.text).collect::<Vec<_>>().join(" | ");
                let mut edges = edges(column, &label, caption);
                // A table of years across may name its one metric in the corner.
                if edges.metrics.is_empty() && left.metrics.is_empty() && row[0].is_a_label() {
                    edges.metrics.clone_from(&columns[0].metrics);
                }
                // A column "Rank" or "Growth" with no metric goes on from the column before it.
                let topic =
                    if edges.metrics.is_empty() && !left.metrics.is_empty() { left.clone() } else { around.clone() };
                let (own, _) = self.sentences(
                    &cell.passage,
                    Some((&edges, &surroundings)),
                    Topic { places: around.places.clone(), periods: around.periods.clone(), ..topic },
                    around,
                );
                for mut claim in own {
                    if claim.topic.bases.is_empty() && claim.is_a_rank() {
                        claim.topic.bases = left.bases.clone();
                    }
                    left = Topic {
                        bases: super::topic::choices(claim.basis().as_slice(), &left.bases),
                        base: Vec::new(),
                        against: None,
                        ..claim.topic.clone()
                    };
                    claims.push(Claim { row_unit: row_unit.clone(), ..claim });
                }
            }
        }
        claims
    }

    fn cell(&self, bytes: &Range<usize>) -> Cell {
        let passage = self.passage(bytes.clone());
        let text = passage.letters.text(0..passage.letters.len()).trim().to_owned();
        // "10,000 yuan" in a column of units is no figure, and "100 元" anywhere is one.
        let is_a_scale = text.starts_with(char::is_numeric) && numerals::split_scale(&text).is_some();
        let may_be_a_unit = is_a_scale || !text.contains(|c: char| c.is_ascii_digit());
        let unit = may_be_a_unit.then(|| self.units.whole(&text)).flatten();
        Cell { bytes: bytes.clone(), passage, text, unit: unit.filter(|unit| !unit.is(crate::words::ENTITIES)) }
    }
}

/// The number of a row. A rank would have the same look, and a header that says so.
fn is_a_serial(cell: &Cell) -> bool {
    cell.text.parse::<u8>().is_ok()
}

/// What a row's words say, and its unit. Words after its first figure are remarks.
fn label_of(row: &[Cell], width: usize) -> (Slots, Option<Unit>) {
    let leading = row.iter().enumerate().take_while(|(at, cell)| cell.is_a_label() || *at == 0).map(|(_, cell)| cell);
    let mut label = leading
        .filter(|cell| cell.is_a_label() || !is_a_serial(cell) && !cell.is_an_amount())
        .fold(Slots::default(), |before, cell| cell.slots().within(&before));
    let unit = label.unit.take().or_else(|| row.iter().find_map(|cell| cell.unit.clone()));
    // Without its empty cells, a row of plain text may have slipped under other headers.
    let slipped = (row.len() != width).then(|| Doubt { gravity: Gravity::Subject, words: row[0].text.clone() });
    label.doubt = Doubt::graver(label.doubt, slipped);
    (label, unit)
}

fn edges(column: Slots, label: &Slots, caption: &Slots) -> Slots {
    // A column headed "Counties" counts them.
    let noun = column.words.iter().find(|word| word.is(Role::EntityNoun) && column.metrics.is_empty());
    let counts = noun.filter(|_| column.words.iter().all(|word| word.measures.is_empty() && word.hints.is_empty()));
    let doubt = counts.map(|word| Doubt { gravity: Gravity::Narrowing, words: word.phrase.clone() });
    let mut edges = Slots { doubt: Doubt::graver(doubt, column.doubt.clone()), ..column }.within(label);
    fill(&mut edges.base, &caption.base);
    // A caption's "growth" or unit is that of the columns which name no measure themselves.
    if edges.words.iter().all(|word| word.measures.is_empty() && !word.is(Role::Level)) {
        let is_of_growth = caption.words.iter().all(|word| word.is(Role::Pace) || word.is(Role::Running));
        edges.words.extend(caption.words.iter().filter(|word| word.is(Role::Pace) && is_of_growth).cloned());
    }
    edges
}
