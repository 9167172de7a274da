//! The blocks of Markdown or plain text, told by how its lines look.

use std::ops::Range;

use lockgate_core::numerals;
use unicode_width::UnicodeWidthStr;

use crate::Block;

/// In columns, of which a Chinese character takes two.
const WIDEST_HEADING: usize = 80;
const NARROWEST_WRAP: usize = 40;
const SENTENCE_ENDS: [char; 10] = ['。', '.', '！', '!', '？', '?', '；', ';', '：', ':'];

pub fn blocks(text: &str) -> Vec<Block> {
    let lines = lines(text);
    let mut blocks = Vec::new();
    let mut at = 0;
    while let Some(own) = lines.get(at) {
        let (line, rest) = (text[own.clone()].trim(), &lines[at..]);
        let rows: Vec<Vec<Range<usize>>> = rest.iter().map_while(|line| cells(text, line.clone())).collect();
        let hashes = line.bytes().take_while(|&byte| byte == b'#').count();
        at += if line.starts_with("```") {
            rest[1..].iter().take_while(|line| !text[(*line).clone()].trim().starts_with("```")).count() + 2
        } else if rows.len() > 1 || !rows.is_empty() && line.starts_with('|') {
            let count = rows.len();
            let is_a_rule = |row: &Vec<Range<usize>>| row.iter().all(|cell| is_a_rule(&text[cell.clone()]));
            blocks.push(Block::Table(rows.into_iter().filter(|row| !is_a_rule(row)).collect()));
            count
        } else if line.starts_with("![") || is_a_rule(line) {
            1
        } else if hashes > 0 && line[hashes..].starts_with(' ') {
            let start = own.start + text[own.clone()].find('#').unwrap_or(0) + hashes + 1;
            blocks.push(Block::Heading { depth: hashes, bytes: start..own.end });
            1
        } else {
            let runs_on = |pair: &&[Range<usize>]| runs_on(&text[pair[0].clone()], &text[pair[1].clone()]);
            let more = rest.windows(2).take_while(runs_on).count();
            let is_first = blocks.is_empty() && rest.len() > more + 1;
            blocks.push(heading_or_paragraph(text, own.start..rest[more].end, is_first));
            more + 1
        };
    }
    blocks
}

/// Offices set headings by hand, and only their numbers show what they are. The first line may be the title.
pub(crate) fn heading_or_paragraph(text: &str, bytes: Range<usize>, is_first: bool) -> Block {
    let line = text[bytes.clone()].trim();
    let is_short = line.width() <= WIDEST_HEADING && !line.ends_with(SENTENCE_ENDS) && !line.contains('。');
    let after_numeral = |line: &str| line.chars().nth(numerals::chinese(line.chars())?.length);
    let depth = match line.strip_prefix(['（', '(']) {
        Some(inside) if matches!(after_numeral(inside), Some('）' | ')')) => Some(3),
        None if after_numeral(line) == Some('、') => Some(2),
        _ => is_first.then_some(1),
    };
    depth.filter(|_| is_short).map_or(Block::Paragraph(bytes.clone()), |depth| Block::Heading { depth, bytes })
}

fn lines(text: &str) -> Vec<Range<usize>> {
    let line = |start: &mut usize, line: &str| Some(std::mem::replace(start, *start + line.len() + 1)..*start - 1);
    text.split('\n').scan(0, line).collect()
}

fn is_a_rule(line: &str) -> bool {
    line.chars().all(|c| "|-=: \r".contains(c))
}

/// Whether an editor broke the line in the middle of a sentence.
fn runs_on(line: &str, next: &str) -> bool {
    let after_digits = next.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    let opens_a_block = next.trim_start().starts_with(['#', '|', '>', '`', '!'])
        || ["- ", "* ", "+ ", "\u{3000}"].iter().any(|sign| next.trim_start_matches(' ').starts_with(sign))
        || after_digits.len() < next.trim_start().len()
            && [". ", "、"].iter().any(|sign| after_digits.starts_with(sign))
        || matches!(heading_or_paragraph(next, 0..next.len(), false), Block::Heading { .. });
    line.width() >= NARROWEST_WRAP
        && !line.trim_end().ends_with(SENTENCE_ENDS)
        && !opens_a_block
        && !is_a_rule(next)
        && !next.contains('\t')
}

/// The cells of a line that has bars, tabs or runs of spaces between them.
fn cells(text: &str, bytes: Range<usize>) -> Option<Vec<Range<usize>>> {
    let line = &text[bytes.clone()];
    let place = |cell: &str| {
        let start = bytes.start + cell.as_ptr() as usize - line.as_ptr() as usize;
        start..start + cell.len()
    };
    let found: Vec<&str> = if let Some(inside) = line.trim().strip_prefix('|') {
        let mut is_escaped = false;
        let is_a_bar = |c: char| !std::mem::replace(&mut is_escaped, c == '\\') && c == '|';
        inside.strip_suffix('|').unwrap_or(inside).split(is_a_bar).collect()
    } else if line.contains('。') || line.contains(". ") {
        return None;
    } else if line.trim().contains('\t') {
        line.split('\t').collect()
    } else {
        line.split("  ").filter(|cell| !cell.trim().is_empty()).collect()
    };
    (found.len() > 1).then(|| found.into_iter().map(|cell| place(cell.trim())).collect())
}

#[cfg(test)]
mod tests {
    use crate::Block;

    fn outline(text: &str) -> Vec<String> {
        let one = |block: Block| match block {
            Block::Heading { depth, bytes } => format!("{depth}:{}", &text[bytes]),
            Block::Paragraph(bytes) => text[bytes].to_owned(),
            Block::Aside(_) => unreachable!("only Word files have them"),
            Block::Table(rows) => {
                let row = |row: Vec<_>| row.into_iter().map(|cell| &text[cell]).collect::<Vec<&str>>().join("¦");
                rows.into_iter().map(row).collect::<Vec<_>>().join("/")
            }
        };
        super::blocks(text).into_iter().map(one).collect()
    }

    #[test]
    fn plain_text_has_headings_wrapped_lines_and_tables() {
        let text = "运行情况\n一、总体\n前三季度，全县实现地区生产总值二百亿元，同比\n增长。\n（一）工业\n指标  数值\n投资  12\n";
        let wrapped = "前三季度，全县实现地区生产总值二百亿元，同比\n增长。";
        assert_eq!(outline(text), ["1:运行情况", "2:一、总体", wrapped, "3:（一）工业", "指标¦数值/投资¦12"]);
    }

    #[test]
    fn markdown_leaves_out_its_code_pictures_and_rules() {
        let text = "## A\n```\n5\n```\n![x](y.svg)\n| a \\| b | c |\n| --- | ---: |\n| 1 | |\n\n---\nEnd.";
        assert_eq!(outline(text), ["2:A", "a \\| b¦c/1¦", "End."]);
    }
}
