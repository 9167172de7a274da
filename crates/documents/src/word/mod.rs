//! Word files: reading their text, and adding comments to it.

mod body;
mod comments;
mod numbering;
mod package;

use lockgate_core::{Text, text};

pub use comments::{Comment, with_comments};
pub use package::{Link, Package, Part, appended, child, parse, value};
pub use roxmltree::Node;

use self::numbering::Numbering;
use crate::{Document, Format};

/// The parts that hold the footnotes and the endnotes.
fn notes(package: &mut Package) -> Result<Vec<String>, Text> {
    ["footnotes", "endnotes"].into_iter().filter_map(|kind| package.related_part(kind).transpose()).collect()
}

/// Whether a page's header or footer may state a figure. A field gives one number, such as that of the page.
fn has_figures_in_margins(package: &mut Package) -> Result<bool, Text> {
    for link in package.links()?.iter().filter(|link| ["header", "footer"].contains(&&*link.kind)) {
        let Ok(xml) = package.part(&link.name) else { continue };
        let Ok(part) = parse(&xml) else { continue };
        let is_text = |node: &Node| node.tag_name().name() == "t";
        let text: String = part.descendants().filter(is_text).filter_map(|node| node.text()).collect();
        let numbers = text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty());
        let fields = part.descendants().filter(|node| ["fldSimple", "instrText"].contains(&node.tag_name().name()));
        if numbers.count() > fields.count() {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(crate) fn read(bytes: &[u8], is_numbered: bool) -> Result<Document, Text> {
    let mut package = Package::open(bytes)?;
    let (main, styles) = (package.main_part()?, package.related_part("styles")?);
    let styles = styles.as_deref().map(parse).transpose()?;
    let rules = if is_numbered { package.related_part("numbering")? } else { None };
    let numbering = rules.as_deref().map(parse).transpose()?.map(|rules| Numbering::new(&rules, styles.as_ref()));
    let mut body = body::read(&parse(&main)?, &notes(&mut package)?, styles.as_ref(), numbering.unwrap_or_default())?;
    body.unread.extend(has_figures_in_margins(&mut package)?.then(|| text!("页眉或页脚", "page headers or footers")));
    Ok(Document {
        format: Format::Word,
        text: body.text,
        blocks: body.blocks,
        unread: body.unread,
        page_breaks: body.page_breaks,
    })
}
