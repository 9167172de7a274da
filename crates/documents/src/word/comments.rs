//! Comments in the margin of a Word file. Its text and its look stay as they are.

use std::collections::BTreeMap;
use std::ops::Range;

use lockgate_core::Text;
use quick_xml::escape::{escape, partial_escape};

use super::body::{self, Aside, Piece};
use super::package::{Package, appended, parse, value};

const CONTENT_TYPE: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";

pub struct Comment {
    /// In the text that [`read`](crate::read) gives.
    pub bytes: Range<usize>,
    pub words: String,
}

/// By the place of a piece, what goes into it at which byte of the text.
type Anchors = BTreeMap<usize, Vec<(usize, String)>>;

/// Bytes of the XML, and what takes their place.
type Edit = (Range<usize>, String);

/// Comments that the file already has are kept.
pub fn with_comments(file: &[u8], comments: &[Comment], author: &str) -> Result<Vec<u8>, Text> {
    if comments.is_empty() {
        return Ok(file.to_vec());
    }
    let mut package = Package::open(file)?;
    let main = package.main_part()?;
    let parsed = parse(&main)?;
    let namespace = parsed.root_element().tag_name().namespace().unwrap_or_default();
    let body = body::read(&parsed, &super::notes(&mut package)?, None, Default::default())?;
    let own_part = package.related("comments")?;
    let earlier = match &own_part {
        Some(name) => package.part(name)?,
        None => {
            format!(r#"<?xml version="1.0" encoding="UTF-8" standalone="yes"?><w:comments xmlns:w="{namespace}"/>"#)
        }
    };
    let last_id =
        parse(&earlier)?.root_element().children().filter_map(|one| value(one, "id")?.parse::<u32>().ok()).max();

    let (mut anchors, mut edits, mut added) = (Anchors::new(), Vec::new(), String::new());
    for (id, comment) in (last_id.map_or(0, |id| u64::from(id) + 1)..).zip(comments) {
        let words = match body.asides.iter().find(|aside| aside.text.contains(&comment.bytes.start)) {
            // Word allows no comment in a text box. It stands where the box or the note hangs, and quotes its words.
            Some(Aside { run, .. }) => {
                let [start, end] = marks(id).map(|mark| declared(&mark, namespace));
                edits.extend([(run.start..run.start, start), (run.end..run.end, end)]);
                format!("“{}” {}", body.text.get(comment.bytes.clone()).unwrap_or_default(), comment.words)
            }
            None => {
                anchor(id, &comment.bytes, &body.pieces, &mut anchors);
                comment.words.clone()
            }
        };
        let (author, words) = (escape(author), escape(words.replace(char::is_control, " ")));
        added += &format!(
            r#"<w:comment xmlns:w="{namespace}" w:id="{id}" w:author="{author}"><w:p><w:r><w:t xml:space="preserve">{words}</w:t></w:r></w:p></w:comment>"#
        );
    }
    let name = own_part.clone().unwrap_or("word/comments.xml".into());
    package.add(&name, CONTENT_TYPE, appended(&earlier, &added))?;
    if own_part.is_none() {
        package.link("lockgateComments", "comments", &name)?;
    }
    edits.extend(anchors.into_iter().map(|(at, marks)| cut(&main, &body, &body.pieces[at], marks, namespace)));
    package.put_main(edited(&main, edits));
    package.finish()
}

fn anchor(id: u64, bytes: &Range<usize>, pieces: &[Piece], anchors: &mut Anchors) {
    let first = pieces.partition_point(|piece| piece.text.end <= bytes.start);
    let last = pieces.partition_point(|piece| piece.text.start < bytes.end).saturating_sub(1).max(first);
    let Some((opening, closing)) = pieces.get(first).zip(pieces.get(last)) else { return };
    let inside = |at: usize, piece: &Piece| at.clamp(piece.text.start, piece.text.end);
    let [start, end] = marks(id);
    anchors.entry(first).or_default().push((inside(bytes.start, opening), start));
    anchors.entry(last).or_default().push((inside(bytes.end, closing), end));
}

/// What stands before the words of a comment, and after them.
fn marks(id: u64) -> [String; 2] {
    [
        format!(r#"<w:commentRangeStart w:id="{id}"/>"#),
        format!(r#"<w:commentRangeEnd w:id="{id}"/><w:r><w:commentReference w:id="{id}"/></w:r>"#),
    ]
}

/// For a place where `w:` may mean nothing.
fn declared(mark: &str, namespace: &str) -> String {
    let declaration = format!(r#" xmlns:w="{namespace}""#);
    mark.replace(" w:id", &format!("{declaration} w:id")).replace("<w:r>", &format!("<w:r{declaration}>"))
}

/// An anchor stands between runs, so a run is cut into several of the same look.
fn cut(main: &str, body: &body::Body, piece: &Piece, mut marks: Vec<(usize, String)>, namespace: &str) -> Edit {
    // The run must close under the prefix that it opened with, which need not be `w:`.
    let tag = main[piece.xml.start + 1..].split([' ', '>', '/']).next().unwrap_or_default();
    let prefix = tag.strip_suffix('t').unwrap_or_default();
    let words = |bytes: Range<usize>| match partial_escape(&body.text[bytes]) {
        words if words.is_empty() => String::new(),
        words => format!(r#"<{tag} xml:space="preserve">{words}</{tag}>"#),
    };
    marks.sort_by_key(|(at, _)| *at);
    let (mut xml, mut from) = (String::new(), piece.text.start);
    for (cut, mark) in marks {
        let mark = if prefix == "w:" { mark } else { declared(&mark, namespace) };
        xml += &format!("{}</{prefix}r>{mark}<{prefix}r>{}", words(from..cut), &main[piece.look.clone()]);
        from = cut;
    }
    (piece.xml.clone(), xml + &words(from..piece.text.end))
}

fn edited(main: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(bytes, _)| bytes.start);
    let (mut xml, mut copied) = (String::with_capacity(main.len()), 0);
    for (bytes, new) in edits {
        xml.extend([&main[copied..bytes.start], &new]);
        copied = bytes.end;
    }
    xml + &main[copied..]
}
