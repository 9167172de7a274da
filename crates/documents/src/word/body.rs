//! The text of a Word file as it reads with its tracked changes accepted, and where in the XML each piece stands.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use lockgate_core::{Text, text};
use roxmltree::{Document, Node};

use super::numbering::Numbering;
use super::package::{child, parse, value};
use crate::Block;
use crate::layout::heading_or_paragraph;

/// As many as Word allows.
const MOST_COLUMNS: usize = 63;

#[derive(Default)]
pub struct Body {
    pub text: String,
    pub blocks: Vec<Block>,
    pub unread: Vec<Text>,
    /// Those that the author set, and those that Word noted when it last laid the file out.
    pub page_breaks: Vec<usize>,
    /// Those of the main text, in its order.
    pub pieces: Vec<Piece>,
    pub asides: Vec<Aside>,
    /// By style, the depth of the headings that have it.
    depths: HashMap<String, usize>,
    numbering: Numbering,
    is_in_aside: bool,
}

/// One `w:t`.
pub struct Piece {
    pub text: Range<usize>,
    pub xml: Range<usize>,
    /// The `w:rPr` of its run.
    pub look: Range<usize>,
}

/// A text box or a note.
pub struct Aside {
    pub text: Range<usize>,
    /// The run of the main text that it hangs on.
    pub run: Range<usize>,
}

/// By kind and id, the footnotes and endnotes that have not been read yet.
type Notes<'a, 'i> = HashMap<(&'a str, &'a str), Node<'a, 'i>>;

pub fn read(main: &Document, notes: &[String], styles: Option<&Document>, numbering: Numbering) -> Result<Body, Text> {
    let parts = notes.iter().map(|part| parse(part)).collect::<Result<Vec<_>, _>>()?;
    let notes = parts.iter().flat_map(|part| part.root_element().children());
    let mut notes: Notes =
        notes.filter_map(|note| Some(((note.tag_name().name(), value(note, "id")?), note))).collect();
    let depths = styles.iter().flat_map(|styles| styles.root_element().children()).filter_map(heading_style);
    let mut body = Body { depths: depths.collect(), unread: unread(main), numbering, ..Body::default() };
    for node in child(main.root_element(), "body").into_iter().flat_map(|all| within(all, &["p", "tbl"])) {
        body.block(node);
        for run in within(node, &["r"]) {
            let mut open = asides_in(run, &mut notes);
            while let Some(aside) = open.pop_front() {
                body.aside(aside, run);
                open.extend(asides_in(aside, &mut notes));
            }
        }
    }
    Ok(body)
}

fn asides_in<'a, 'i>(node: Node<'a, 'i>, notes: &mut Notes<'a, 'i>) -> VecDeque<Node<'a, 'i>> {
    let content = |found: Node<'a, 'i>| match found.tag_name().name().strip_suffix("Reference") {
        Some(kind) => notes.remove(&(kind, value(found, "id")?)),
        None => Some(found),
    };
    within(node, &["txbxContent", "footnoteReference", "endnoteReference"]).into_iter().filter_map(content).collect()
}

fn heading_style(style: Node) -> Option<(String, usize)> {
    let is_title = value(child(style, "name")?, "val")?.eq_ignore_ascii_case("title");
    Some((value(style, "styleId")?.to_owned(), if is_title { 1 } else { outline_depth(style)? }))
}

fn outline_depth(node: Node) -> Option<usize> {
    let level: usize = value(child(child(node, "pPr")?, "outlineLvl")?, "val")?.parse().ok()?;
    (level < 9).then_some(level + 2)
}

fn unread(main: &Document) -> Vec<Text> {
    let kinds = [
        ("pic", text!("图片", "pictures")),
        ("chart", text!("图表", "charts")),
        ("object", text!("嵌入的对象", "embedded objects")),
    ];
    let has = |name: &str| main.descendants().any(|node| node.tag_name().name() == name);
    kinds.into_iter().filter(|(name, _)| has(name)).map(|(_, words)| words).collect()
}

/// The outermost nodes of these names, through whatever wraps them: links, content controls and insertions.
fn within<'a, 'i>(node: Node<'a, 'i>, names: &[&str]) -> Vec<Node<'a, 'i>> {
    let mut found = Vec::new();
    let mut open: Vec<Node> = node.children().rev().collect();
    while let Some(node) = open.pop() {
        match node.tag_name().name() {
            "del" | "moveFrom" | "Fallback" => {}
            name if names.contains(&name) => found.push(node),
            _ => open.extend(node.children().rev()),
        }
    }
    found
}

impl Body {
    fn block(&mut self, node: Node) {
        if node.tag_name().name() == "tbl" {
            return self.table(node);
        }
        let setting = |name: &str| child(child(node, "pPr")?, name);
        if setting("pageBreakBefore").is_some_and(|own| !matches!(value(own, "val"), Some("0" | "false"))) {
            self.begin_page();
        }
        let bytes = self.paragraph(node);
        if self.text[bytes.clone()].trim().is_empty() {
            return;
        }
        self.text.push('\n');
        let style = child(node, "pPr").and_then(|own| value(child(own, "pStyle")?, "val"));
        let depth = outline_depth(node).or_else(|| self.depths.get(style?).copied());
        // Offices also give a heading's style to a whole paragraph that opens with one.
        self.blocks.push(
            match depth.filter(|_| !self.text[bytes.clone()].trim_end().trim_end_matches('。').contains('。')) {
                Some(depth) => Block::Heading { depth, bytes },
                None => {
                    let is_first =
                        !self.is_in_aside && self.blocks.iter().all(|block| matches!(block, Block::Aside(_)));
                    heading_or_paragraph(&self.text, bytes, is_first)
                }
            },
        );
    }

    fn aside(&mut self, content: Node, run: Node) {
        let (start, blocks, pieces, pages) =
            (self.text.len(), self.blocks.len(), self.pieces.len(), self.page_breaks.len());
        self.is_in_aside = true;
        within(content, &["p", "tbl"]).into_iter().for_each(|node| self.block(node));
        self.is_in_aside = false;
        self.pieces.truncate(pieces);
        self.page_breaks.truncate(pages);
        let own = self.blocks.split_off(blocks);
        self.blocks.extend((!own.is_empty()).then_some(Block::Aside(own)));
        self.asides.push(Aside { text: start..self.text.len(), run: run.range() });
    }

    fn paragraph(&mut self, paragraph: Node) -> Range<usize> {
        let start = self.text.len();
        let mut number = self.numbering.next(paragraph);
        for run in within(paragraph, &["r"]) {
            let look = child(run, "rPr");
            let is_on = |name: &str| look.and_then(|look| child(look, name)).map(|own| value(own, "val"));
            if matches!(is_on("vanish"), Some(None | Some("1" | "true"))) {
                continue;
            }
            // A raised digit is the mark of a note, and must not join the figure before it.
            self.text.extend((is_on("vertAlign") == Some(Some("superscript"))).then_some('^'));
            for part in run.children() {
                match part.tag_name().name() {
                    "t" => {
                        // Only now, since a page may have begun between the paragraph's start and its first word.
                        self.text.extend(number.take().map(|number| number + " "));
                        let from = self.text.len();
                        self.text += part.text().unwrap_or_default();
                        let look = look.map_or(0..0, |look| look.range());
                        self.pieces.push(Piece { text: from..self.text.len(), xml: part.range(), look });
                    }
                    "tab" => self.text.push(' '),
                    "br" if value(part, "type") == Some("page") => {
                        self.text.push('\n');
                        self.page_breaks.push(self.text.len());
                    }
                    "lastRenderedPageBreak" => self.begin_page(),
                    "br" | "cr" => self.text.push('\n'),
                    "noBreakHyphen" => self.text.push('-'),
                    _ => {}
                }
            }
        }
        start..self.text.len()
    }

    /// Word also notes the breaks that the author set, and those count once.
    fn begin_page(&mut self) {
        if !self.text[self.page_breaks.last().map_or(0, |at| *at)..].trim().is_empty() {
            self.page_breaks.push(self.text.len());
        }
    }

    fn table(&mut self, table: Node) {
        let mut rows: Vec<Vec<Range<usize>>> = Vec::new();
        for row in within(table, &["tr"]) {
            let count = |of: Option<Node>, name: &str| value(child(of?, name)?, "val")?.parse::<usize>().ok();
            let skipped = count(child(row, "trPr"), "gridBefore").unwrap_or(0).min(MOST_COLUMNS);
            let mut cells = vec![self.text.len()..self.text.len(); skipped];
            let mut row_breaks = Vec::new();
            for cell in within(row, &["tc"]) {
                let settings = child(cell, "tcPr");
                let merge = settings.and_then(|own| child(own, "vMerge"));
                let above = rows.last().and_then(|above| above.get(cells.len())).cloned();
                let known = self.page_breaks.len();
                let own = self.cell(cell);
                // A row that runs over a page has the same break in each of its cells.
                row_breaks.extend(self.page_breaks.drain(known..).skip(row_breaks.len()));
                let own =
                    above.filter(|_| merge.is_some_and(|own| value(own, "val") != Some("restart"))).unwrap_or(own);
                cells.extend(std::iter::repeat_n(own, count(settings, "gridSpan").unwrap_or(1).min(MOST_COLUMNS)));
            }
            self.text.push('\n');
            self.page_breaks.extend(row_breaks);
            rows.push(cells);
        }
        self.blocks.push(Block::Table(rows));
    }

    fn cell(&mut self, cell: Node) -> Range<usize> {
        let start = self.text.len();
        for (at, paragraph) in within(cell, &["p"]).into_iter().enumerate() {
            self.text.extend((at > 0).then_some('\n'));
            self.paragraph(paragraph);
        }
        self.text.push('\t');
        start..self.text.len() - 1
    }
}
