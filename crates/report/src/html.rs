//! A report as one page that loads nothing and runs nothing. Each figure is a link to its fact.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::fmt::Write;

use lockgate_claims::described;
use lockgate_core::{Fact, Language};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::report::{DOUBT, DOUBT_END, FACT, FIGURE, FIGURE_END, Report, parse};

pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            // XML cannot hold these, even escaped.
            _ if c.is_control() && c != '\n' || c == '\u{FFFE}' || c == '\u{FFFF}' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Each fact of a report in one line of HTML. Both pages show it, at each link and in its aside.
pub(crate) struct Lines(Vec<OnceCell<String>>);

impl Lines {
    pub fn of(report: &Report) -> Lines {
        Lines(vec![OnceCell::new(); report.facts.len()])
    }

    fn get(&self, at: usize, report: &Report) -> &str {
        self.0[at].get_or_init(|| escape(&described(&report.facts[at], report.vocabulary, report.language)))
    }
}

/// `text` has the marks of its figures. `pictures` are the report's charts as SVG.
pub(crate) fn page(report: &Report, lines: &Lines, text: &str, pictures: &[String], is_draft: bool) -> String {
    let mut body = String::new();
    let mut cited = BTreeSet::new();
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
            Some(raw(&with_links(&escape(&text), report, lines, &mut cited)))
        }
        Event::Code(text) => {
            Some(raw(&format!("<code>{}</code>", with_links(&escape(&text), report, lines, &mut cited))))
        }
        other => Some(other),
    });
    pulldown_cmark::html::push_html(&mut body, events);
    let body = body.replace("<table>", "<div class=\"table\"><table>").replace("</table>", "</table></div>");
    let language = report.language;
    let title: String = parse(report.title())
        .filter_map(|event| if let Event::Text(text) = event { Some(escape(&text)) } else { None })
        .collect();
    let hint = language.pick(
        "点击带虚线的数字，可查看它的依据、计算步骤和来源单元格。",
        "Click a dotted figure to see its fact, the step that computed it and its source cells.",
    );
    let footer = if cited.is_empty() { String::new() } else { format!("<footer>{hint}</footer>\n") };
    let sources: String =
        cited.into_iter().map(|at| source(at, &report.facts[at], lines.get(at, report), report)).collect();
    frame(&title, &(body + &footer), &sources, is_draft, language)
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

fn with_links(text: &str, report: &Report, lines: &Lines, cited: &mut BTreeSet<usize>) -> String {
    let mut html = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        match c {
            FACT => {
                let at = chars.by_ref().take_while(|c| *c != FIGURE).collect::<String>().parse().unwrap_or(0);
                cited.insert(at);
                let about = lines.get(at, report);
                let _ = write!(html, "<a class=\"figure\" href=\"#fact-{at}\" title=\"{about}\">");
            }
            FIGURE_END => html += "</a>",
            DOUBT => html += "<mark>",
            DOUBT_END => html += "</mark>",
            _ => html.push(c),
        }
    }
    html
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
