//! A checked document as one page, with each claim in the colour of its verdict. It loads nothing and runs nothing.

use std::fmt::Write;
use std::ops::Range;

use lockgate_claims::Verdict;
use lockgate_core::Language;
use lockgate_documents::{Block, Document, Format};

use crate::html::{self, escape};

/// One claim, and what opens when it is clicked.
pub struct Mark {
    pub bytes: Range<usize>,
    pub verdict: Verdict,
    pub lines: Vec<String>,
}

/// Its class, a sign for those who cannot tell the colours apart, and its name.
fn look(verdict: Verdict, language: Language) -> [&'static str; 3] {
    match verdict {
        Verdict::Contradicted => ["contradicted", "✗", language.pick("与数据不符", "Contradicted")],
        Verdict::Unchecked => ["unchecked", "?", language.pick("未能核对", "Unchecked")],
        Verdict::Supported => ["supported", "✓", language.pick("与数据相符", "Supported")],
    }
}

/// `marks` are in the order of the text.
pub fn page(title: &str, document: &Document, marks: &[Mark], language: Language) -> String {
    let mut body = String::from("<p class=\"legend\">");
    for verdict in [Verdict::Contradicted, Verdict::Unchecked, Verdict::Supported] {
        let ([class, sign, name], count) =
            (look(verdict, language), marks.iter().filter(|mark| mark.verdict == verdict).count());
        let _ = write!(body, "<span class=\"claim {class}\">{sign} {name} {count}</span> ");
    }
    body +=
        language.pick("点击带颜色的文字，可查看依据和单元格。</p>\n", "Click a coloured claim for its cells.</p>\n");
    body += &blocks(&document.blocks, document, marks, language);
    let close = language.pick("关闭", "Close");
    let aside = |(at, mark): (usize, &Mark)| {
        let ([_, sign, name], words) = (look(mark.verdict, language), escape(&document.text[mark.bytes.clone()]));
        let lines: String = mark.lines.iter().map(|line| format!("<br>{}", escape(line))).collect();
        format!(
            "<aside class=\"fact\" id=\"claim-{at}\"><a href=\"#closed\">{close}</a><strong>{sign} {name}: {words}</strong>{lines}</aside>\n"
        )
    };
    html::frame(&escape(title), &body, &marks.iter().enumerate().map(aside).collect::<String>(), false, language)
}

fn blocks(all: &[Block], document: &Document, marks: &[Mark], language: Language) -> String {
    let mut body = String::new();
    let marked = |bytes: &Range<usize>| marked(document, bytes.clone(), marks, language);
    for block in all {
        let _ = match block {
            Block::Heading { depth, bytes } => writeln!(body, "<h{0}>{1}</h{0}>", depth.min(&6), marked(bytes)),
            Block::Paragraph(bytes) => writeln!(body, "<p>{}</p>", marked(bytes)),
            Block::Aside(own) => writeln!(body, "<blockquote>{}</blockquote>", blocks(own, document, marks, language)),
            Block::Table(rows) => {
                let row = |cells: &Vec<Range<usize>>| {
                    let cell =
                        |same: &[Range<usize>]| format!("<td colspan=\"{}\">{}</td>", same.len(), marked(&same[0]));
                    format!("<tr>{}</tr>\n", cells.chunk_by(|a, b| a == b).map(cell).collect::<String>())
                };
                writeln!(body, "<div class=\"table\"><table>{}</table></div>", rows.iter().map(row).collect::<String>())
            }
        };
    }
    body
}

fn marked(document: &Document, bytes: Range<usize>, marks: &[Mark], language: Language) -> String {
    let plain = |bytes: Range<usize>| match escape(&document.text[bytes]) {
        text if document.format == Format::Text => text.replace("**", ""),
        text => text,
    };
    let (mut html, mut from) = (String::new(), bytes.start);
    let first = marks.partition_point(|mark| mark.bytes.start < bytes.start);
    for (at, mark) in marks.iter().enumerate().skip(first).take_while(|(_, mark)| mark.bytes.end <= bytes.end) {
        if mark.bytes.start >= from {
            let [class, _, name] = look(mark.verdict, language);
            let (before, words) = (plain(from..mark.bytes.start), plain(mark.bytes.clone()));
            let _ =
                write!(html, "{before}<a class=\"claim {class}\" href=\"#claim-{at}\" title=\"{name}\">{words}</a>");
            from = mark.bytes.end;
        }
    }
    html + &plain(from..bytes.end)
}
