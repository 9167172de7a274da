//! A YAML document as a tree, with the position of every node.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::{At, SourceFile, Span};
use crate::check::{DUPLICATE_KEY, LIMIT, SYNTAX};
use crate::diagnostic::Diagnostics;
use crate::{Text, limits, text};

#[derive(Debug, Default)]
pub struct Outline {
    pub span: Span,
    pub children: Children,
    pub plain: bool,
    /// It is a scalar that may stand for a number, a boolean or nothing.
    pub is_typed: bool,
    /// How large it is once aliases are expanded.
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Extent {
    values: usize,
    bytes: usize,
    depth: usize,
}

#[derive(Debug, Default)]
pub enum Children {
    #[default]
    None,
    Scalar(String),
    List(Vec<Arc<Outline>>),
    Map(IndexMap<String, (Arc<Outline>, Arc<Outline>), foldhash::fast::RandomState>),
}

impl Outline {
    pub fn text(&self) -> Option<&str> {
        match &self.children {
            Children::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// The key and value of an entry, following `<<` merges.
    pub fn entry(&self, key: &str) -> Option<&(Arc<Outline>, Arc<Outline>)> {
        let Children::Map(entries) = &self.children else { return None };
        entries.get(key).or_else(|| {
            let merged = &entries.get("<<")?.1;
            match &merged.children {
                Children::List(maps) => maps.iter().find_map(|map| map.entry(key)),
                _ => merged.entry(key),
            }
        })
    }
}

pub enum Fault {
    /// The parser gave up here, which is often below the real mistake.
    Syntax {
        line: usize,
        column: usize,
        detail: Text,
    },
    Reported,
}

/// A list or map whose end has not been read yet.
struct Open {
    span: Span,
    anchor: usize,
    items: Vec<Arc<Outline>>,
}

pub fn outline(file: &Arc<SourceFile>, yaml: &str, found: &mut Diagnostics) -> Result<Arc<Outline>, Fault> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Arc<Outline>> = HashMap::new();
    let mut root: Option<Arc<Outline>> = None;
    let mut repeats_a_key = false;
    refuse_control_characters(yaml)?;
    let unended = (!yaml.ends_with('\n')).then(|| yaml.lines().count());
    for event in Parser::new_from_str(yaml) {
        let (event, marks) = event.map_err(|error| Fault::Syntax {
            line: error.marker().line(),
            column: error.marker().col(),
            detail: error.info().to_owned().into(),
        })?;
        let span = span_between(marks.start, marks.end);
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                if tag.as_ref().is_some_and(|tag| !tag.is_yaml_core_schema()) {
                    let message = text!("开头的 `!` 被当成了 YAML 标签", "the leading `!` is read as a YAML tag");
                    let help = text!(
                        "给整个值加上引号；条件里的“非”写作 `not`。",
                        "Put the value in quotes; in a condition, write `not`."
                    );
                    return refuse(found, &SYNTAX, At::span_of(file, span), message, help);
                }
                let extent = Extent { values: 1, bytes: text.len(), depth: 0 };
                let plain = style == ScalarStyle::Plain;
                let is_typed = tag.map_or(plain, |tag| ["bool", "int", "float", "null"].contains(&&*tag.suffix));
                let mut text = text.into_owned();
                // The parser adds a line break to a block of text at the end of a file that has none.
                let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
                if is_block
                    && text.ends_with('\n')
                    && unended.is_some_and(|last| marks.end.line() >= last)
                    && is_last_line_of(&text, yaml)
                {
                    text.pop();
                }
                (Arc::new(Outline { span, children: Children::Scalar(text), plain, is_typed, extent }), anchor)
            }
            Event::Alias(anchor) => match anchors.get(&anchor) {
                Some(node) => (node.clone(), 0),
                None => {
                    return Err(Fault::Syntax {
                        line: span.line,
                        column: span.column,
                        detail: text!("别名写在了它自己的锚点里", "an alias inside its own anchor"),
                    });
                }
            },
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() >= limits::NESTING {
                    return too_deep(found, At::span_of(file, span));
                }
                open.push(Open { span, anchor, items: Vec::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open { span: start, anchor, items }) = open.pop() else { continue };
                let span = Span { last_line: span.last_line, ..start };
                let extent = extent_of(&items);
                check_extent(extent, At::span_of(file, span), found)?;
                let children = match event {
                    Event::SequenceEnd => Children::List(items),
                    _ => entries(file, &items, &mut repeats_a_key, found),
                };
                (Arc::new(Outline { span, children, extent, ..Outline::default() }), anchor)
            }
            _ => continue,
        };
        if anchor > 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.items.push(node),
            None if root.is_none() => root = Some(node),
            None => {
                let message = text!("文件里有第二个 YAML 文档", "the file holds a second YAML document");
                let help = text!(
                    "删去 `---` 这一行，或把它下面的内容移到单独的文件。",
                    "Remove the `---` line, or move what follows it to a file of its own."
                );
                return refuse(found, &SYNTAX, At::span_of(file, node.span), message, help);
            }
        }
    }
    if repeats_a_key { Err(Fault::Reported) } else { Ok(root.unwrap_or_default()) }
}

/// YAML forbids them, and the parser would take a NUL for the end of the file.
fn refuse_control_characters(yaml: &str) -> Result<(), Fault> {
    let is_forbidden = |c: char| c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\u{85}');
    let Some(at) = yaml.find(is_forbidden) else { return Ok(()) };
    let lines = yaml[..at].split('\n');
    let column = lines.clone().next_back().map_or(0, |before| before.chars().count());
    let detail =
        text!("这里有一个看不见的控制字符，请删掉它", "there is an invisible control character here: delete it");
    Err(Fault::Syntax { line: lines.count(), column, detail })
}

fn is_last_line_of(block: &str, yaml: &str) -> bool {
    let last = yaml.rsplit('\n').next().unwrap_or_default().trim_start();
    !last.is_empty() && block.trim_end_matches('\n').ends_with(last)
}

fn span_between(start: saphyr_parser::Marker, end: saphyr_parser::Marker) -> Span {
    let width = if end.line() == start.line() { end.col().saturating_sub(start.col()) } else { 1 };
    Span { line: start.line(), column: start.col(), width, last_line: end.line() }
}

fn extent_of(items: &[Arc<Outline>]) -> Extent {
    items.iter().fold(Extent { values: 1, bytes: 0, depth: 1 }, |sum, item| Extent {
        values: sum.values + item.extent.values,
        bytes: sum.bytes + item.extent.bytes,
        depth: sum.depth.max(item.extent.depth + 1),
    })
}

fn entries(file: &Arc<SourceFile>, items: &[Arc<Outline>], repeats: &mut bool, found: &mut Diagnostics) -> Children {
    let mut entries = IndexMap::with_capacity_and_hasher(items.len() / 2, Default::default());
    for (index, pair) in items.chunks_exact(2).enumerate() {
        let name = pair[0].text().map_or_else(|| format!("\0{index}"), str::to_owned);
        if let Some((first, _)) = entries.insert(name, (pair[0].clone(), pair[1].clone())) {
            let name = pair[0].text().unwrap_or_default();
            let (first, second) = (first.span.line, pair[0].span.line);
            let message = text!(
                "`{name}` 写了两次：第 {first} 行和第 {second} 行",
                "`{name}` is given twice, on lines {first} and {second}"
            );
            let help = text!("只保留一个，或把两处的内容合并。", "Keep one of them, or join their values.");
            found.report(&DUPLICATE_KEY, &At::span_of(file, pair[0].span), message, help);
            *repeats = true;
        }
    }
    Children::Map(entries)
}

fn check_extent(extent: Extent, at: At, found: &mut Diagnostics) -> Result<(), Fault> {
    if extent.depth > limits::NESTING {
        return too_deep(found, at);
    }
    if extent.values > limits::EXPANDED_VALUES || extent.bytes > limits::EXPANDED_BYTES {
        let (values, megabytes) = (limits::EXPANDED_VALUES, limits::EXPANDED_BYTES >> 20);
        let message = text!(
            "别名展开后超过上限（{values} 个值或 {megabytes} MB）",
            "with its aliases expanded, this is past the limit of {values} values or {megabytes} MB"
        );
        let help = text!(
            "少用嵌套的 `*别名`；大量数据请作为输入传入。",
            "Use fewer nested `*aliases`, and pass large data as an input."
        );
        return refuse(found, &LIMIT, at, message, help);
    }
    Ok(())
}

fn too_deep<T>(found: &mut Diagnostics, at: At) -> Result<T, Fault> {
    let limit = limits::NESTING;
    let message = text!("嵌套超过 {limit} 层的上限", "nesting is past the limit of {limit} levels");
    refuse(found, &LIMIT, at, message, text!("把内层步骤移到子工作流里。", "Move the inner steps to a sub-workflow."))
}

fn refuse<T>(
    found: &mut Diagnostics,
    rule: &crate::check::Rule,
    at: At,
    message: Text,
    help: Text,
) -> Result<T, Fault> {
    found.report(rule, &at, message, help);
    Err(Fault::Reported)
}
