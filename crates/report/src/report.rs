//! One report in all of its formats, each as a draft and as released.

use std::ops::Range;
use std::sync::Arc;

use lockgate_claims::Facts;
use lockgate_core::shown::{Chart, Heading, Table};
use lockgate_core::spec::Vocabulary;
use lockgate_core::state::{Doubt, Notice};
use lockgate_core::{Fact, Language, Result, Value};
use pulldown_cmark::{Options, Parser};

use crate::workbook;
use crate::{chart, html, markdown, word};

/// Characters that Unicode keeps out of all text. They carry marks through the Markdown parser.
pub(crate) const FACT: char = '\u{FDD0}';
pub(crate) const FIGURE: char = '\u{FDD1}';
pub(crate) const FIGURE_END: char = '\u{FDD2}';
pub(crate) const DOUBT: char = '\u{FDD3}';
pub(crate) const DOUBT_END: char = '\u{FDD4}';

/// Of the letters before some doubted words, how many must agree.
const LEAD: usize = 12;

/// A file's name, its bytes as a draft, and its bytes once released.
pub type File = (String, Vec<u8>, Vec<u8>);

#[non_exhaustive]
pub struct Report<'a> {
    /// What figures are traced to.
    pub facts: Vec<Fact>,
    /// The tables of its annex.
    pub sheets: Vec<Table>,
    /// A Word file whose styles, page, headers and footers the report takes.
    pub word_styles: Option<Arc<[u8]>>,
    pub(crate) text: String,
    pub(crate) charts: Vec<(String, Chart)>,
    pub(crate) language: Language,
    pub(crate) vocabulary: &'a Vocabulary,
    stem: &'a str,
    notices: &'a [Notice],
}

impl<'a> Report<'a> {
    /// `body` is a filled template. Files are named after `stem`.
    pub fn new(
        body: &str,
        stem: &'a str,
        notices: &'a [Notice],
        vocabulary: &'a Vocabulary,
        language: Language,
    ) -> Report<'a> {
        let (body, charts) = markdown::with_pictures(body, stem);
        let text = markdown::with_notices(&body, notices).replace(|c| (FACT..=DOUBT_END).contains(&c), " ");
        Report {
            facts: Vec::new(),
            sheets: Vec::new(),
            word_styles: None,
            text,
            charts,
            language,
            vocabulary,
            stem,
            notices,
        }
    }

    /// The Markdown is first.
    pub fn files(mut self) -> Result<Vec<File>> {
        let doubted: Vec<Range<usize>> = self
            .notices
            .iter()
            .filter_map(|notice| notice.doubt.as_ref())
            .flat_map(|doubt| places(&self.text, doubt))
            .collect();
        let figures = Facts::new(&self.facts, self.vocabulary, &[]).links(&self.text);
        let is_doubted =
            |range: &Range<usize>| doubted.iter().any(|other| other.start < range.end && range.start < other.end);
        let links = figures.into_iter().filter(|figure| !is_doubted(&figure.bytes));
        let links: Vec<Mark> = links
            .filter_map(|figure| Some((figure.bytes, format!("{FACT}{}{FIGURE}", figure.place?), FIGURE_END.into())))
            .collect();
        let warning = self.language.pick("〔⚠ 无依据〕", " ⟦⚠ unsupported⟧");
        let doubts = |opening: &str, closing: &str| -> Vec<Mark> {
            doubted.iter().map(|range| (range.clone(), opening.to_owned(), format!("{warning}{closing}"))).collect()
        };
        let highlights = doubts(&DOUBT.to_string(), &DOUBT_END.to_string());
        let marked = |marks: Vec<Mark>| with_marks(&self.text, marks);
        let pictures = self.charts.iter().map(|(_, one)| chart::svg(one)).collect::<Vec<_>>();
        let linked = [marked([&links[..], &highlights].concat()), marked(links)];
        let [drafted_page, page] = html::pages(&self, [&linked[0], &linked[1]], &pictures);
        let [drafted_document, document] = word::documents(&self, &marked(highlights))?;
        let name = |ending: &str| format!("{}.{ending}", self.stem);
        let drafted_text = markdown::marked_as_draft(&marked(doubts("", "")), self.language);
        let mut files = vec![
            (name("md"), drafted_text.into(), self.text.clone().into()),
            (name("html"), drafted_page.into(), page.into()),
            (name("docx"), drafted_document, document),
        ];
        let annex = name("xlsx");
        let listed = (!self.facts.is_empty()).then(|| self.sheet_of_facts());
        self.sheets.extend(listed);
        workbook::settle_names(&mut self.sheets);
        if !self.sheets.is_empty() {
            let [draft, released] = workbook::drafted_and_released(&self.sheets, self.notices, self.language)?;
            files.push((annex, draft, released));
        }
        files.extend(
            self.charts.into_iter().zip(pictures).map(|((name, _), svg)| (name, svg.clone().into(), svg.into())),
        );
        Ok(files)
    }

    pub(crate) fn title(&self) -> &str {
        self.text.lines().next().and_then(|line| line.strip_prefix("# ")).unwrap_or(self.stem)
    }

    fn sheet_of_facts(&self) -> Table {
        let titles = self.language.pick(
            ["主体", "时期", "指标", "口径", "数值", "单位", "计算步骤", "来源单元格"],
            ["Entity", "Period", "Metric", "Measure", "Value", "Unit", "Step", "Source cells"],
        );
        let heading = |(at, title): (usize, &str)| {
            let mut heading = Heading::default();
            (heading.name, heading.kind) = (title.into(), if at == 1 { "period" } else { "" }.into());
            heading.unit_id = (at == 4).then(|| lockgate_core::shown::ROW_UNIT.into());
            heading
        };
        let row = |fact: &Fact| {
            let [metric, measure] = lockgate_claims::names_of(fact, self.vocabulary, self.language).map(Value::from);
            vec![
                Value::of(&fact.entity),
                fact.period.clone(),
                metric,
                measure,
                Value::of(fact.value),
                Value::of(fact.unit.as_deref().map(|unit| lockgate_claims::unit_name(unit, self.language))),
                Value::of(&fact.step),
                fact.cells.join(", ").into(),
            ]
        };
        Table {
            title: self.language.pick("全部数字及来源", "Every figure and its source").into(),
            columns: titles.into_iter().enumerate().map(heading).collect(),
            rows: self.facts.iter().map(row).collect(),
        }
    }
}

pub(crate) fn parse(text: &str) -> Parser<'_> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH)
}

/// Some bytes of a text, with what to put before and after them.
type Mark = (Range<usize>, String, String);

fn with_marks(text: &str, mut marks: Vec<Mark>) -> String {
    marks.sort_by_key(|(range, ..)| range.start);
    let mut marked = String::with_capacity(text.len());
    let mut from = 0;
    for (range, opening, closing) in marks {
        if range.start >= from {
            marked.extend([&text[from..range.start], &opening, &text[range.clone()], &closing]);
            from = range.end;
        }
    }
    marked + &text[from..]
}

/// Where a report has the doubted words, after the same letters.
fn places(text: &str, doubt: &Doubt) -> Vec<Range<usize>> {
    let lead = |before: &str| -> Vec<char> {
        let line = before.rsplit('\n').next().unwrap_or("");
        let line =
            line.rsplit("<br>").next().unwrap_or("").replace("&lt;", "").replace("&gt;", "").replace("&amp;", "");
        line.chars().rev().filter(|c| c.is_alphanumeric()).take(LEAD).collect()
    };
    let wanted = lead(&doubt.before);
    let escaped = markdown::escape(&format!(" {}", doubt.words));
    let found = [&escaped[1..], &doubt.words].into_iter().flat_map(|words| text.match_indices(words));
    let is_it = |at: usize| match lead(&text[..at]) {
        own if wanted.is_empty() => own.is_empty(),
        own => own.starts_with(&wanted),
    };
    found.filter(|(at, _)| is_it(*at)).map(|(at, words)| at..at + words.len()).collect()
}
