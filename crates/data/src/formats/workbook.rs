//! xlsx, xlsb, xls and ods. A merged cell's text stands in its first cell, as it does when a sheet is saved as CSV.

mod biff;
mod details;
mod ods;
mod protection;
mod rows;
#[cfg(test)]
mod tests;
mod xls;
mod xlsb;
mod xlsx;
mod xml;

use std::io::Cursor;

use calamine::{DataRef, Ods, Reader, SheetType, SheetVisible, Xls, Xlsb, Xlsx};
use lockgate_core::data::Hints;
use lockgate_core::{Text, text};

use self::details::{Details, shows_percent};
use self::rows::Rows;
use super::{damaged, other_format};
use crate::sheet::{Event, Sheet, Sink};
use crate::words::{WORDS, key};
use crate::{Reason, limits};

pub fn zipped(bytes: &[u8], hints: &Hints, sink: Sink) -> Result<(), Text> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged("xlsx", error))?;
    let sizes = (0..archive.len()).map(|index| archive.by_index_raw(index).map_or(0, |part| part.size()));
    let size = sizes.fold(0, u64::saturating_add);
    let has = |name: &str| archive.index_for_name(name).is_some();
    let is_held_whole = has("content.xml") || has("xl/workbook.bin");
    limits::check_unzipped(size, if is_held_whole { limits::UNZIPPED_BYTES_HELD } else { limits::UNZIPPED_BYTES })?;
    if has("content.xml") {
        let book = Ods::new(Cursor::new(bytes)).map_err(|error| damaged("ods", error))?;
        let mut details = ods::details(&mut archive)?;
        held("ods", book, |_, name| Ok(details.remove(name).unwrap_or_default()), hints, sink)
    } else if is_held_whole {
        let book = Xlsb::new(Cursor::new(bytes)).map_err(|error| damaged("xlsb", error))?;
        let mut package = xlsb::Package::open(archive)?;
        held("xlsb", book, |_, name| package.details(name), hints, sink)
    } else if has("word/document.xml") {
        Err(other_format("Word"))
    } else if has("[Content_Types].xml") {
        streamed(bytes, archive, hints, sink)
    } else {
        Err(text!(
            "这是一个 zip 压缩包。请先解压，再传入其中的表格。",
            "this is a zip archive. Unpack it, and pass the tables in it."
        ))
    }
}

pub fn compound(bytes: &[u8], hints: &Hints, sink: Sink) -> Result<(), Text> {
    let unreadable = |error| damaged("xls", error);
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes)).map_err(unreadable)?;
    if file.exists("EncryptedPackage") {
        return Err(protection::has_password());
    }
    let mut stream = biff::stream(&mut file, bytes.len()).map_err(unreadable)?;
    let decrypted = match protection::lift(&mut stream)? {
        true => Some(biff::file(&stream).map_err(unreadable)?),
        false => None,
    };
    let book = Xls::new(Cursor::new(decrypted.as_deref().unwrap_or(bytes))).map_err(|error| damaged("xls", error))?;
    let globals = xls::Globals::of(&stream);
    held("xls", book, |book, name| globals.details(book, name), hints, sink)
}

/// Tells `sink` of the sheet, and says whether its rows are wanted.
fn begin(about: &calamine::Sheet, format: &str, hints: &Hints, sink: Sink) -> Result<bool, Text> {
    let sheet = Sheet { name: Some(about.name.clone()), format: format.into(), ..Sheet::default() };
    let passed = match hints.sheets.iter().any(|name| name.trim() == about.name.trim()) {
        _ if about.typ != SheetType::WorkSheet => Some(Reason::NoTable),
        false if !hints.sheets.is_empty() => Some(Reason::Skipped),
        false if WORDS.contents.has(&key(&about.name)) => Some(Reason::NoTable),
        false if about.visible != SheetVisible::Visible => Some(Reason::Hidden),
        _ => None,
    };
    sink(if let Some(reason) = passed { Event::Passed(sheet, reason) } else { Event::Sheet(sheet) })
        .map(|()| passed.is_none())
}

fn streamed(bytes: &[u8], archive: xml::Archive, hints: &Hints, sink: Sink) -> Result<(), Text> {
    let unreadable = |error| damaged("xlsx", error);
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut package = xlsx::Package::open(archive)?;
    for about in book.sheets_metadata().to_vec() {
        if !begin(&about, "xlsx", hints, sink)? {
            continue;
        }
        let mut rows = Rows::new(package.details(&mut book, &about.name)?, sink);
        let mut cells = book.worksheet_cells_reader(&about.name).map_err(unreadable)?;
        let formats = cells.styles().iter().map(|style| style.number_format.as_ref());
        let percents: Vec<bool> =
            formats.map(|format| format.is_some_and(|format| shows_percent(&format.format_code))).collect();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let place = cell.get_position();
            match cell.get_value() {
                DataRef::Empty => {}
                DataRef::SharedString(text) => rows.put_text(place, text)?,
                value => rows.put(place, &value.clone().into(), percents.get(style) == Some(&true))?,
            }
        }
        rows.finish()?;
    }
    Ok(())
}

fn held<'a, R>(
    format: &str,
    mut book: R,
    mut details_of: impl FnMut(&mut R, &str) -> Result<Details, Text>,
    hints: &Hints,
    sink: Sink,
) -> Result<(), Text>
where
    R: Reader<Cursor<&'a [u8]>, Error: std::fmt::Display>,
{
    for about in book.sheets_metadata().to_vec() {
        if !begin(&about, format, hints, sink)? {
            continue;
        }
        let mut details = details_of(&mut book, &about.name)?;
        let percents = std::mem::take(&mut details.percents);
        let mut rows = Rows::new(details, sink);
        let range = book.worksheet_range(&about.name).map_err(|error| damaged(format, error))?;
        let (top, left) = range.start().unwrap_or_default();
        for (down, across, value) in range.used_cells() {
            let place = (top + down as u32, left + across as u32);
            rows.put(place, value, percents.contains(place))?;
        }
        rows.finish()?;
    }
    Ok(())
}
