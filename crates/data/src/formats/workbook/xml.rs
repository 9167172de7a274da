//! The XML parts of a zipped workbook. Names are compared without their prefixes, which writers choose freely.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{BufReader, Cursor, Read};

use lockgate_core::Text;
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use crate::formats::damaged;

pub type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

pub enum Piece<'a> {
    Open(&'a str, &'a BytesStart<'a>),
    Close(&'a str),
    Text(&'a str),
}

/// It ends at the size that the archive declares, which has been held against the limit.
pub fn part<'a>(archive: &'a mut Archive, path: &str) -> Option<impl Read + 'a> {
    let is_alike = |name: &[u8]| String::from_utf8_lossy(name).replace('\\', "/").eq_ignore_ascii_case(path);
    let index = archive.index_for_name(path).or_else(|| archive.file_names_raw().position(is_alike))?;
    let part = archive.by_index(index).ok()?;
    let size = part.size();
    Some(part.take(size))
}

/// A part that is absent has no pieces.
pub fn walk(archive: &mut Archive, path: &str, mut visit: impl FnMut(Piece) -> Result<(), Text>) -> Result<(), Text> {
    let Some(part) = part(archive, path) else { return Ok(()) };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(|error| damaged("a workbook", error))? {
            Event::Start(tag) => visit(Piece::Open(tag.local_name().as_ref(), &tag))?,
            Event::Empty(tag) => {
                visit(Piece::Open(tag.local_name().as_ref(), &tag))?;
                visit(Piece::Close(tag.local_name().as_ref()))?;
            }
            Event::End(tag) => visit(Piece::Close(tag.local_name().as_ref()))?,
            Event::Text(text) => visit(Piece::Text(text.as_ref()))?,
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

pub fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Option<Cow<'a, str>> {
    let mut all = tag.attributes();
    let found = all.with_checks(false).map_while(Result::ok).find(|one| one.key.local_name().as_ref() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok()
}

pub fn number(tag: &BytesStart, name: &str) -> Option<u32> {
    attribute(tag, name)?.parse().ok()
}

pub fn is_set(tag: &BytesStart, name: &str) -> bool {
    matches!(attribute(tag, name).as_deref(), Some("1" | "true"))
}

/// By their ids, the paths of the parts of one kind that the part at `path` refers to.
pub fn related(archive: &mut Archive, path: &str, kind: &str) -> Result<HashMap<String, String>, Text> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let mut paths = HashMap::new();
    walk(archive, &resolved(folder, &format!("_rels/{name}.rels")), |piece| {
        if let Piece::Open("Relationship", tag) = piece
            && attribute(tag, "Type").is_some_and(|own| own.rsplit('/').next() == Some(kind))
            && let Some(id) = attribute(tag, "Id")
            && let Some(target) = attribute(tag, "Target")
        {
            paths.insert(id.into(), resolved(folder, &target));
        }
        Ok(())
    })?;
    Ok(paths)
}

fn resolved(folder: &str, target: &str) -> String {
    let base = if target.starts_with('/') { "" } else { folder };
    let mut steps = Vec::new();
    for step in base.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}
