//! Reports in Markdown.

use lockgate_core::Language;
use lockgate_core::expr::harmless_markdown;
use lockgate_core::shown::{CHART_BLOCK, Chart};
use lockgate_core::state::Notice;
use pulldown_cmark::Event;

/// Makes a value print as the text that it is, wherever in a report it lands.
pub fn escape(text: &str) -> String {
    // A line break would end a table row or a list item, and could start a heading.
    let mut chars = Vec::with_capacity(text.len());
    chars.extend(text.chars().filter(|&c| c != '\r'));
    let is_word = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_alphanumeric());
    let digits = chars.iter().take_while(|c| c.is_ascii_digit()).count();
    let mut escaped = String::with_capacity(text.len());
    for (at, &c) in chars.iter().enumerate() {
        let before_space = chars.get(at + 1).is_none_or(|next| next.is_whitespace());
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' => true,
            '_' => !is_word(at.checked_sub(1)) || !is_word(Some(at + 1)),
            '#' | '=' => at == 0,
            '-' | '+' => at == 0 && (before_space || chars.get(1) == Some(&c)),
            '.' | ')' => at > 0 && at == digits && chars.get(at + 1) == Some(&' '),
            _ => false,
        };
        match c {
            '\n' if at + 1 == chars.len() => {}
            '\n' => escaped.push_str("<br>"),
            '<' if !before_space => escaped.push_str("&lt;"),
            '>' if at == 0 || chars[..at].contains(&'<') => escaped.push_str("&gt;"),
            '&' if !before_space => escaped.push_str("&amp;"),
            _ if c.is_control() => escaped.push(' '),
            _ if is_markup => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Markdown that nobody vouches for, as a part of a page. It has no link, picture or tag of the text's own.
pub fn as_html(text: &str) -> String {
    let harmless = harmless_markdown(text, escape);
    let events = crate::report::parse(&harmless).map(|event| match event {
        Event::InlineHtml(html) if &*html == "<br>" => Event::HardBreak,
        Event::Html(html) | Event::InlineHtml(html) => Event::Text(html),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

/// The report with a link to a picture in place of each chart, and those charts by file: `STEM-1.svg` and so on.
pub(crate) fn with_pictures(report: &str, stem: &str) -> (String, Vec<(String, Chart)>) {
    let opening = format!("\n```{CHART_BLOCK}\n");
    let mut pictures = Vec::new();
    let mut parts = report.split(&opening);
    let mut linked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let Some((chart, rest)) =
            part.split_once("\n```\n").and_then(|(json, rest)| Some((serde_json::from_str::<Chart>(json).ok()?, rest)))
        else {
            linked += &format!("{opening}{part}");
            continue;
        };
        let name = format!("{stem}-{}.svg", pictures.len() + 1);
        linked = format!(
            "{}\n\n![{}]({name})\n\n{}",
            linked.trim_end(),
            escape(&chart.title),
            rest.trim_start_matches('\n')
        );
        pictures.push((name, chart));
    }
    (linked, pictures)
}

/// The report with the run's notices: prominent ones under its title, the others at its foot.
pub(crate) fn with_notices(report: &str, notices: &[Notice]) -> String {
    let report = report.trim_matches('\n');
    let (title, body) =
        if report.starts_with("# ") { report.split_once('\n').unwrap_or((report, "")) } else { ("", report) };
    let lines = |prominent: bool| {
        notices.iter().filter(move |notice| notice.prominent == prominent).map(|notice| escape(&notice.text))
    };
    let mut parts = vec![title.to_owned()];
    parts.extend(lines(true).map(|text| format!("> {text}")));
    parts.push(body.trim_matches('\n').to_owned());
    parts.extend(lines(false).next().map(|_| "---".to_owned()));
    parts.extend(lines(false));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

/// The report as it stands until its run has succeeded.
pub(crate) fn marked_as_draft(report: &str, language: Language) -> String {
    format!("> {}\n\n{report}", draft_mark(language))
}

pub(crate) fn draft_mark(language: Language) -> &'static str {
    language.pick("**草稿（DRAFT）**：未经批准，请勿对外传阅。", "**DRAFT**: not approved. Do not circulate.")
}

/// Whether a heading holds `name` and has something under it.
pub fn has_section(report: &str, name: &str) -> bool {
    let level = |line: &str| {
        Some(line.bytes().take_while(|&byte| byte == b'#').count())
            .filter(|&level| level > 0 && line[level..].starts_with(' '))
    };
    let lines: Vec<&str> = report.lines().collect();
    lines.iter().enumerate().any(|(at, line)| {
        let Some(own) = level(line).filter(|_| line.to_lowercase().contains(&name.to_lowercase())) else {
            return false;
        };
        let mut below = lines[at + 1..].iter().take_while(|line| level(line).is_none_or(|other| other > own));
        let body: Vec<&str> = below
            .by_ref()
            .map(|line| line.trim())
            .filter(|line| level(line).is_none() && line.contains(char::is_alphanumeric))
            .collect();
        // A table with only its header says nothing.
        body.len() > usize::from(body.first().is_some_and(|line| line.starts_with('|')))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_cannot_become_markup() {
        for (value, printed) in [
            ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
            ("a | b", "a \\| b"),
            ("![x](http://e)", "!\\[x\\](http://e)"),
            ("one\n# two\n", "one<br># two"),
            ("# Approved", "\\# Approved"),
            ("- item", "\\- item"),
            ("1. item", "1\\. item"),
            ("_it_ **bold**", "\\_it\\_ \\*\\*bold\\*\\*"),
        ] {
            assert_eq!(escape(value), printed);
        }
    }

    #[test]
    fn a_models_markdown_keeps_its_form_and_loses_its_tags_and_links() {
        let table = "| a | b |\n| --- | ---: |\n| **x** | 1 \\| 2 |";
        for (written, kept) in [
            ("**Late** fees, *or* `net_30`", "**Late** fees, *or* `net_30`"),
            ("# Risks\nOne\ntwo\n## Fees", "### Risks\n\nOne<br>two\n\n#### Fees"),
            ("So:\n* a\n  1. b\n  2. c\n* d\n\n---\n> e\n>\n> f", "So:\n\n- a\n  1. b\n  2. c\n- d\n\n> e\n>\n> f"),
            (table, table),
            ("**注意：**逾期", "**注意**：逾期"),
            ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
            ("![x](http://e/p) [y](javascript:z) <http://e>", "x (http://e/p) y (javascript:z) http://e"),
            ("```chart\n{}\n<b>", "`{}`<br>&lt;b&gt;"),
        ] {
            assert_eq!(harmless_markdown(written, escape), kept);
        }
    }

    #[test]
    fn no_mixture_of_markup_lets_a_tag_a_link_or_an_open_block_through() {
        use pulldown_cmark::Tag;
        let pieces = "<¦>¦b¦<b>¦<!--¦`¦```¦~~~¦*¦**¦[¦]¦(¦)¦[]()¦![¦](u)¦[b]: u¦\\¦|¦| - |¦&lt;¦&#32;¦&#10;¦# ¦- ¦1. ¦> ¦ ¦    ¦\t¦\n¦\n\n¦!";
        let pieces: Vec<&str> = pieces.split('¦').collect();
        let mut rng = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let written: String = (0..rng.usize(1..14)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
            let kept = harmless_markdown(&written, escape);
            for report in [format!("{kept}\n\n## End"), format!("Said: {kept}\n\n## End")] {
                let events: Vec<Event> = crate::report::parse(&report).collect();
                let is_harmful = |event: &Event| match event {
                    Event::Html(tag) | Event::InlineHtml(tag) => tag.replace("<br>", "").contains("<b"),
                    other => matches!(other, Event::Start(Tag::Link { .. } | Tag::Image { .. })),
                };
                let is_closed = events[events.len() - 2] == Event::Text("End".into());
                assert!(is_closed && !events.iter().any(is_harmful), "{written:?} became {kept:?}");
            }
        }
    }

    #[test]
    fn figures_and_column_names_are_left_as_they_are() {
        for value in ["-0.03995", "1,234.5", "first_treat", "青岚县", "a > b & c", "< 0.001"] {
            assert_eq!(escape(value), value);
        }
    }

    #[test]
    fn a_section_needs_a_heading_and_text_under_it() {
        assert!(!has_section("## Matrix\n| Problem | Measure |\n| --- | --- |\n\n—\n", "Matrix"));
        let report = "# Title\n## 一、结论\n### Detail\ntext\n## Limits\n\n## Method\nSee Data.\n";
        assert_eq!(["结论", "limits", "Data"].map(|name| has_section(report, name)), [true, false, false]);
    }
}
