//! From the bytes of a spec file to a typed value, keeping the place of everything in it.

mod conform;
mod decode;
mod front_matter;
mod outline;
mod slips;
mod yaml;

use std::sync::{Arc, OnceLock};

pub use conform::{Templates, conform, referred_to};
pub use decode::decode;
pub use front_matter::split;
use outline::{Children, Outline};
pub use slips::is_code_or_period;
pub use yaml::{embedded, peek, read_spec};

#[derive(Debug, Default)]
pub struct SourceFile {
    path: String,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl SourceFile {
    pub fn new(path: &str, text: String) -> Arc<SourceFile> {
        Arc::new(SourceFile { path: path.to_owned(), text, line_starts: OnceLock::new() })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn line(&self, number: usize) -> &str {
        let starts = self
            .line_starts
            .get_or_init(|| [0].into_iter().chain(self.text.match_indices('\n').map(|(at, _)| at + 1)).collect());
        let start = starts.get(number.saturating_sub(1)).copied().unwrap_or(self.text.len());
        self.text[start..].lines().next().unwrap_or("")
    }
}

/// Lines count from 1; columns and widths are in characters, from 0.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub line: usize,
    pub column: usize,
    pub width: usize,
    pub last_line: usize,
}

impl Default for Span {
    fn default() -> Span {
        Span { line: 1, column: 0, width: 1, last_line: 1 }
    }
}

/// A place in a spec file. Moving to something that is not written there stays at its parent.
#[derive(Clone, Debug, Default)]
pub struct At {
    file: Arc<SourceFile>,
    outline: Arc<Outline>,
}

impl At {
    pub fn span_of(file: &Arc<SourceFile>, span: Span) -> At {
        At { file: file.clone(), outline: Arc::new(Outline { span, ..Outline::default() }) }
    }

    pub fn line_of(file: &Arc<SourceFile>, line: usize, column: usize, width: usize) -> At {
        At::span_of(file, Span { line, column, width, last_line: line })
    }

    pub fn all_of(file: &Arc<SourceFile>) -> At {
        At::span_of(file, Span { last_line: file.text.lines().count().max(1), ..Span::default() })
    }

    /// For a file whose text cannot be shown.
    pub fn whole_file(path: &str) -> At {
        At::span_of(&SourceFile::new(path, String::new()), Span::default())
    }

    pub(crate) fn text_of_file(&self) -> &str {
        self.file.text()
    }

    fn to(&self, outline: Option<&Arc<Outline>>) -> At {
        At { file: self.file.clone(), outline: outline.unwrap_or(&self.outline).clone() }
    }

    /// The value under `key`.
    pub fn field(&self, key: &str) -> At {
        self.to(self.outline.entry(key).map(|(_, value)| value))
    }

    /// The key itself.
    pub fn key(&self, key: &str) -> At {
        self.to(self.outline.entry(key).map(|(key, _)| key))
    }

    /// The `key:` on the line above, if this value is the block under it.
    fn heading(&self, key: &str) -> At {
        let above = self.span().line.saturating_sub(1);
        let line = self.file.line(above).split(" #").next().unwrap_or("").trim_end();
        match line.strip_suffix(':').and_then(|line| line.strip_suffix(key)).filter(|_| above > 0 && !key.is_empty()) {
            Some(before) => At::line_of(&self.file, above, before.chars().count(), key.chars().count()),
            None => self.clone(),
        }
    }

    pub fn item(&self, index: usize) -> At {
        match &self.outline.children {
            Children::List(items) => self.to(items.get(index)),
            _ => self.clone(),
        }
    }

    /// The list item that holds `text`. Positions shift when a list written as one string is split.
    pub fn item_named(&self, text: &str) -> At {
        let Children::List(items) = &self.outline.children else { return self.word(text) };
        let exact = items.iter().find(|item| item.text() == Some(text));
        self.to(exact.or_else(|| items.iter().find(|item| item.text().is_some_and(|all| all.contains(text)))))
    }

    /// The first whole occurrence of `word` in this value.
    pub fn word(&self, word: &str) -> At {
        self.word_from(word, 0)
    }

    /// Like [`At::word`], looking first `lines_down` lines into the value.
    pub fn word_from(&self, word: &str, lines_down: usize) -> At {
        let span = self.span();
        let likely = (span.line + lines_down).min(span.last_line);
        let in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        for number in (likely..=span.last_line).chain(span.line..likely) {
            let line = self.file.line(number);
            for (start, _) in line.match_indices(word) {
                let column = line[..start].chars().count();
                let whole = !line[..start].ends_with(in_name) && !line[start + word.len()..].starts_with(in_name);
                if whole && (number > span.line || column >= span.column) {
                    return At::line_of(&self.file, number, column, word.chars().count());
                }
            }
        }
        self.lines_down(lines_down)
    }

    /// The line that lies `count` lines into this value.
    pub fn lines_down(&self, count: usize) -> At {
        let span = self.span();
        match (span.line + count).min(span.last_line) {
            number if number == span.line => self.clone(),
            number => At::line_of(&self.file, number, 0, self.file.line(number).chars().count()),
        }
    }

    pub fn span(&self) -> Span {
        self.outline.span
    }

    pub fn file(&self) -> &str {
        &self.file.path
    }

    pub fn source_line(&self) -> &str {
        self.file.line(self.span().line)
    }

    /// An unquoted scalar, exactly as it was written.
    pub fn plain_text(&self) -> Option<&str> {
        self.outline.text().filter(|_| self.outline.plain)
    }
}
