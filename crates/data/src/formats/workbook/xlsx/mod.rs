//! The details of an xlsx file's sheets. Each takes a pass over the sheet, so a glance first shows which are needed.

mod formulas;
mod glance;
mod hidden;

use std::collections::HashMap;
use std::io::Cursor;

use calamine::Xlsx;
use lockgate_core::Text;

use super::details::Details;
use super::xml::{self, Archive, Piece, attribute, related};
use crate::formats::damaged;

pub struct Package<'a> {
    archive: Archive<'a>,
    /// By a sheet's name, the path of its part.
    sheets: HashMap<String, String>,
    /// Its writer asks for all formulas to be computed when it is opened.
    is_uncomputed: bool,
}

impl<'a> Package<'a> {
    pub fn open(mut archive: Archive<'a>) -> Result<Package<'a>, Text> {
        let book = related(&mut archive, "", "officeDocument")?.into_values().min().unwrap_or_default();
        let mut paths = related(&mut archive, &book, "worksheet")?;
        let mut sheets = HashMap::new();
        let mut is_uncomputed = false;
        xml::walk(&mut archive, &book, |piece| {
            match piece {
                Piece::Open("sheet", tag) => {
                    let path = attribute(tag, "id").and_then(|id| paths.remove(&*id));
                    sheets.extend(attribute(tag, "name").map(String::from).zip(path));
                }
                Piece::Open("calcPr", tag) => is_uncomputed = xml::is_set(tag, "fullCalcOnLoad"),
                _ => {}
            }
            Ok(())
        })?;
        Ok(Package { archive, sheets, is_uncomputed })
    }

    pub fn details(&mut self, book: &mut Xlsx<Cursor<&[u8]>>, name: &str) -> Result<Details, Text> {
        let mut details = Details::default();
        let Some(path) = self.sheets.get(name) else { return Ok(details) };
        let Some(part) = xml::part(&mut self.archive, path) else { return Ok(details) };
        let signs = glance::signs(part, self.is_uncomputed).map_err(|error| damaged("xlsx", error))?;
        if signs.of_hidden_rows {
            let tables = related(&mut self.archive, path, "table")?.into_values().collect();
            details.hidden_rows = hidden::rows(&mut self.archive, path, tables)?;
        }
        if signs.of_unsaved_formulas {
            details.formulas = formulas::unsaved(book, name, self.is_uncomputed)?;
        }
        Ok(details)
    }
}
