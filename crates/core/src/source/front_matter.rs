//! Markdown files with YAML between `---` fences.

use std::sync::Arc;

use gray_matter::engine::Engine;
use gray_matter::{Matter, ParsedEntity, Pod};

use super::{At, SourceFile, Span};
use crate::check::FRONT_MATTER;
use crate::diagnostic::Diagnostics;
use crate::text;

pub struct Parts {
    /// The front matter, after enough blank lines to keep the file's line numbers.
    pub yaml: String,
    pub body: String,
    pub body_at: At,
}

/// gray_matter's own YAML engine would turn the code 010101 into a number, so it only splits.
struct SplitOnly;

impl Engine for SplitOnly {
    fn parse(_: &str) -> gray_matter::Result<Pod> {
        Ok(Pod::Null)
    }
}

pub fn split(file: &Arc<SourceFile>, found: &mut Diagnostics) -> Option<Parts> {
    let lines: Vec<&str> = file.text.lines().collect();
    let whole_line = |index: usize| At::line_of(file, index + 1, 0, file.line(index + 1).chars().count());
    let is_fence = |line: &&str| line.trim_end() == "---";
    let is_preamble =
        |line: &str| line.trim().is_empty() || line.starts_with("<!--") && line.trim_end().ends_with("-->");

    let opening = lines.iter().position(|line| !is_preamble(line)).unwrap_or(0);
    if !lines.get(opening).is_some_and(is_fence) {
        let message = text!("文件没有以单独一行 `---` 开头", "the file does not open with a `---` line");
        let help = text!(
            "第一行只写三个半角连字符 `---`，接着写各个键，再用一行 `---` 结束；其他文字放在它后面。",
            "Put exactly three hyphens, `---`, on the first line, then the keys, then `---` again. Other text goes below that."
        );
        found.report(&FRONT_MATTER, &whole_line(opening), message, help);
        return None;
    }
    let Some(closing) = lines[opening + 1..].iter().position(is_fence).map(|offset| opening + 1 + offset) else {
        let looks_like_fence =
            |line: &&str| line.trim().chars().count() > 1 && line.trim().chars().all(|c| "-—–－.".contains(c));
        let near_miss = lines[opening + 1..].iter().position(looks_like_fence).map(|offset| opening + 1 + offset);
        let message = text!("开头的 `---` 没有对应的结束行", "the opening `---` is never closed");
        let help = text!(
            "在最后一个键之后，顶格加一行恰好三个连字符的 `---`。",
            "After the last key, add an unindented line of exactly three hyphens: `---`."
        );
        found.report(&FRONT_MATTER, &whole_line(near_miss.unwrap_or(opening)), message, help);
        return None;
    };

    let parsed: ParsedEntity = Matter::<SplitOnly>::new().parse(&lines[opening..].join("\n")).ok()?;
    let first_text =
        |from: usize, blank: fn(&str) -> bool| (from..lines.len()).find(|&at| !blank(lines[at])).unwrap_or(from);
    let first_key = first_text(opening + 1, |line| line.trim().is_empty());
    let indent = lines[first_key].strip_suffix(lines[first_key].trim_start()).unwrap_or("");
    let body_line = first_text(closing + 1, str::is_empty) + 1;
    super::slips::stray_key(file, body_line, found);
    Some(Parts {
        yaml: format!("{}{indent}{}\n", "\n".repeat(first_key), parsed.matter),
        body: parsed.content,
        body_at: At::span_of(
            file,
            Span { line: body_line, column: 0, width: 1, last_line: lines.len().max(body_line) },
        ),
    })
}
