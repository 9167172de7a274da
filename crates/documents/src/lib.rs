//! A document as its text, with the headings, paragraphs and tables that lie in it. It knows nothing of figures.

mod layout;
mod pdf;
pub mod word;

use std::ops::Range;

use lockgate_core::{Text, text};

pub use layout::blocks;

/// In bytes of text, which is some three thousand pages.
const LONGEST_TEXT: usize = 8 << 20;

pub struct Document {
    pub format: Format,
    pub text: String,
    pub blocks: Vec<Block>,
    /// The kinds of thing that it holds beside its text, such as pictures.
    pub unread: Vec<Text>,
    /// The bytes of the text at which the second page and each later one begin.
    pub page_breaks: Vec<usize>,
}

impl Document {
    /// The bytes of each page. A text with no breaks is one page.
    pub fn pages(&self) -> impl Iterator<Item = Range<usize>> {
        let breaks = || self.page_breaks.iter().copied();
        [0].into_iter().chain(breaks()).zip(breaks().chain([self.text.len()])).map(|(start, end)| start..end)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Word,
    Pdf,
    /// Markdown, or plain text.
    Text,
}

/// Ranges are bytes of the text.
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// A title has the depth 1.
    Heading {
        depth: usize,
        bytes: Range<usize>,
    },
    Paragraph(Range<usize>),
    /// By row, its cells. A merged cell stands in every place that it covers.
    Table(Vec<Vec<Range<usize>>>),
    /// A text box or a note of the block before it. The text goes on after it as if it were not there.
    Aside(Vec<Block>),
}

/// The content decides the format, since files are often renamed.
pub fn read(bytes: &[u8]) -> Result<Document, Text> {
    read_as(bytes, false)
}

/// The same, with the numbers that Word gives to clauses and items. A check of figures would take those for claims.
pub fn read_numbered(bytes: &[u8]) -> Result<Document, Text> {
    read_as(bytes, true)
}

fn read_as(bytes: &[u8], is_numbered: bool) -> Result<Document, Text> {
    let document = match bytes {
        [b'P', b'K', 3, 4, ..] => word::read(bytes, is_numbered)?,
        [b'%', b'P', b'D', b'F', ..] => pdf::read(bytes)?,
        [0xD0, 0xCF, 0x11, 0xE0, ..] | [b'{', b'\\', b'r', b't', b'f', ..] => {
            return Err(text!(
                "这是旧格式（.doc、.wps、.rtf）或设有密码的文件。请另存为不带密码的 .docx",
                "it is in an old format (.doc, .wps or .rtf), or has a password. Save it as .docx with no password"
            ));
        }
        _ => plain(bytes)?,
    };
    if document.text.len() > LONGEST_TEXT {
        let megabytes = LONGEST_TEXT >> 20;
        return Err(text!(
            "它的文字超过了 {megabytes} MB 的上限。请分成几个文件",
            "its text is past the limit of {megabytes} MB. Split it into several files"
        ));
    } else if document.text.trim().is_empty() {
        return Err(match document.format {
            Format::Text => text!("文件是空的", "it is empty"),
            _ => text!(
                "里面没有文字，可能是扫描件或图片。请改用原来的 Word 文件，或先做文字识别（OCR）",
                "it has no text, and may be a scan or a picture. Give the Word file that it came from, or run OCR on it first"
            ),
        });
    }
    Ok(document)
}

fn plain(bytes: &[u8]) -> Result<Document, Text> {
    let text = lockgate_core::encoding::decode(bytes, None).intact().ok_or_else(|| {
        text!(
            "这不是 Word（.docx）、PDF、Markdown 或纯文本文件。请另存为其中一种",
            "it is no Word (.docx), PDF, Markdown or plain text file. Save it as one of those"
        )
    })?;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok(Document { format: Format::Text, blocks: blocks(&text), text, unread: Vec::new(), page_breaks: Vec::new() })
}
