//! A report as one page that loads nothing and runs nothing. Each figure is a link to its fact.

use std::collections::BTreeMap;
use std::fmt::Write;

use lockgate_claims::described;
use lockgate_core::{Fact, Language};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::markdown::marked_as_draft;
use crate::report::{DOUBT, DOUBT_END, FACT, FIGURE, FIGURE_END, Report, parse};

pub(crate) fn escape(mut text: &str) -> String {
    let is_special =
        |c: char| matches!(c, '&' | '<' | '>' | '"' | '\u{FFFE}' | '\u{FFFF}') || c.is_control() && c != '\n';
    let mut escaped = String::with_capacity(text.len());
    while let Some((at, special)) = text.match_indices(is_special).next() {
        escaped += &text[..at];
        escaped += match special {
            "&" => "&amp;",
            "<" => "&lt;",
            ">" => "&gt;",
            "\"" => "&quot;",
            // XML cannot hold these, even escaped.
            _ => " ",
        };
        text = &text[at + special.len()..];
    }
    escaped + text
}

/// The facts that a page links to, by their places, each in one line of HTML.
type Cited = BTreeMap<usize, String>;

/// As a draft, and as released. `texts` are those of the two with the marks of their figures, and `pictures` are the
/// report's charts as SVG.
pub(crate) fn pages(report: &Report, [drafted, released]: [&str; 2], pictures: &[String]) -> [String; 2] {
    let language = report.language;
    let title: String = parse(report.title())
        .filter_map(|event| if let Event::Text(text) = event { Some(escape(&text)) } else { None })
        .collect();
    let (stamp, _) = content(report, &marked_as_draft("", language), pictures);
    let plain = content(report, released, pictures);
    let doubted = (drafted != released).then(|| content(report, drafted, pictures));
    let (main, asides) = doubted.as_ref().unwrap_or(&plain);
    [frame(&title, &(stamp + main), asides, true, language), frame(&title, &plain.0, &plain.1, false, language)]
}

/// The main part of a page, and its asides.
fn content(report: &Report, text: &str, pictures: &[String]) -> (String, String) {
    let mut body = String::with_capacity(8 * text.len());
    let mut cited = Cited::new();
    let mut is_chart = false;
    let mut is_linked = false;
    let raw = |html: &str| Event::InlineHtml(html.to_owned().into());
    let events = parse(text).filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => {
            let at = report.charts.iter().position(|(name, _)| **name == *dest_url)?;
            is_chart = true;
            Some(raw(&pictures[at].replacen(
                "<svg ",
                &format!("<svg role=\"img\" aria-label=\"{}\" ", escape(&report.charts[at].1.title)),
                1,
            )))
        }
        Event::End(TagEnd::Image) => {
            is_chart = false;
            None
        }
        _ if is_chart => None,
        Event::Start(Tag::Link { ref dest_url, .. }) => {
            is_linked = ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme));
            is_linked.then_some(event)
        }
        Event::End(TagEnd::Link) => std::mem::take(&mut is_linked).then_some(event),
        Event::InlineHtml(html) if &*html == "<br>" => Some(Event::HardBreak),
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
            Some(raw(&with_links(&escape(&text), report, &mut cited)))
        }
        Event::Code(text) => Some(raw(&format!("<code>{}</code>", with_links(&escape(&text), report, &mut cited)))),
        other => Some(other),
    });
    pulldown_cmark::html::push_html(&mut body, events);
    let body = body.replace("<table>", "<div class=\"table\"><table>").replace("</table>", "</table></div>");
    let hint = report.language.pick(
        "点击带虚线的数字，可查看它的依据、计算步骤和来源单元格。",
        "Click a dotted figure to see its fact, the step that computed it and its source cells.",
    );
    let footer = if cited.is_empty() { String::new() } else { format!("<footer>{hint}</footer>\n") };
    let sources: String = cited.iter().map(|(&at, line)| source(at, &report.facts[at], line, report)).collect();
    (body + &footer, sources)
}

/// The page around `main`. `asides` show only once a link leads to them.
pub(crate) fn frame(title: &str, main: &str, asides: &str, is_draft: bool, language: Language) -> String {
    format!(
        "<!doctype html>\n<html lang=\"{}\">\n<head>\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{}{title}</title>\n<style>\n{}</style>\n</head>\n<body{}>\n<main>\n{main}</main>\n{asides}</body>\n</html>\n",
        language.pick("zh-CN", "en"),
        if is_draft { language.pick("（草稿）", "(Draft) ") } else { "" },
        include_str!("report.css")
            .lines()
            .filter(|rule| is_draft || !rule.starts_with(".draft"))
            .flat_map(|rule| [rule, "\n"])
            .collect::<String>(),
        if is_draft { " class=\"draft\"" } else { "" },
    )
}

/// A draft's page with other words in place of its mark. Any other page is left as it is.
pub fn restamped(page: &str, words: &str) -> String {
    const OPENING: &str = "<body class=\"draft\">\n<main>\n<blockquote>";
    let around = page.split_once(OPENING).and_then(|(head, rest)| Some((head, rest.split_once("</blockquote>")?.1)));
    around.map_or_else(
        || page.to_owned(),
        |(head, rest)| format!("{head}{OPENING}<p><strong>{}</strong></p></blockquote>{rest}", escape(words)),
    )
}

fn with_links(mut text: &str, report: &Report, cited: &mut Cited) -> String {
    let mut html = String::with_capacity(text.len());
    while let Some((at, mark)) = text.char_indices().find(|(_, c)| matches!(*c, FACT | FIGURE_END | DOUBT | DOUBT_END))
    {
        html += &text[..at];
        text = &text[at + mark.len_utf8()..];
        match mark {
            FACT => {
                let place;
                (place, text) = text.split_once(FIGURE).unwrap_or((text, ""));
                let at: usize = place.parse().unwrap_or(0);
                let line = || escape(&described(&report.facts[at], report.vocabulary, report.language));
                let about = cited.entry(at).or_insert_with(line);
                let _ = write!(html, "<a class=\"figure\" href=\"#fact-{at}\" title=\"{about}\">");
            }
            FIGURE_END => html += "</a>",
            DOUBT => html += "<mark>",
            _ => html += "</mark>",
        }
    }
    html + text
}

fn source(at: usize, fact: &Fact, line: &str, report: &Report) -> String {
    let [close, step, cells, many] = report.language.pick(
        ["关闭", "计算步骤：", "来源单元格：", "不是个别单元格，见该步骤读取的数据"],
        ["Close", "Step: ", "Source cells: ", "no single cells; see what the step read"],
    );
    format!(
        "<aside class=\"fact\" id=\"fact-{at}\"><a href=\"#closed\">{close}</a><strong>{line}</strong><br>{step}<code>{}</code><br>{cells}{}</aside>\n",
        escape(fact.step.as_deref().unwrap_or("—")),
        if fact.cells.is_empty() { many.into() } else { escape(&fact.cells.join(", ")) },
    )
}
