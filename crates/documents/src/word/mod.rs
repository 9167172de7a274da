//! Word files: reading their text, and adding comments to it.

mod body;
mod comments;
mod numbering;
mod package;

use lockgate_core::Text;

pub use comments::{Comment, with_comments};
pub use package::{Link, Package, Part, appended, child, parse, value};
pub use roxmltree::Node;

use self::numbering::Numbering;
use crate::{Document, Format};

/// The parts that hold the footnotes and the endnotes.
fn notes(package: &mut Package) -> Result<Vec<String>, Text> {
    ["footnotes", "endnotes"].into_iter().filter_map(|kind| package.related_part(kind).transpose()).collect()
}

pub(crate) fn read(bytes: &[u8], is_numbered: bool) -> Result<Document, Text> {
    let mut package = Package::open(bytes)?;
    let (main, styles) = (package.main_part()?, package.related_part("styles")?);
    let styles = styles.as_deref().map(parse).transpose()?;
    let rules = if is_numbered { package.related_part("numbering")? } else { None };
    let numbering = rules.as_deref().map(parse).transpose()?.map(|rules| Numbering::new(&rules, styles.as_ref()));
    let body = body::read(&parse(&main)?, &notes(&mut package)?, styles.as_ref(), numbering.unwrap_or_default())?;
    Ok(Document {
        format: Format::Word,
        text: body.text,
        blocks: body.blocks,
        unread: body.unread,
        page_breaks: body.page_breaks,
    })
}
