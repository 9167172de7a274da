//! A report as a Word file. It is written here because no Rust library for Word has charts, and a picture of one
//! would need Chinese fonts on this machine and could not be edited.

mod body;
mod chart;
mod chart_sheet;
mod headings;
mod look;
mod reference;

use std::io::{Cursor, Write};

use lockgate_core::{Error, Result, Text, text};
use lockgate_documents::word::{Link, Part};
use zip::write::SimpleFileOptions;

use self::look::Look;
use crate::html::escape;
use crate::markdown::{draft_mark, marked_as_draft};
use crate::report::Report;

const HEAD: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const SCHEMAS: &str = "http://schemas.openxmlformats.org";
const TYPES: &str = "application/vnd.openxmlformats-officedocument";
const WORD_2013: &str = r#"<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;

fn failed(error: impl std::fmt::Display) -> Error {
    Error::step(text!("无法生成 Word 文件：{error}", "the Word file cannot be written: {error}"))
}

fn xml_part(root: &str, inside: &str) -> String {
    format!(
        r#"{HEAD}<w:{root} xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships">{inside}</w:{root}>"#
    )
}

/// The part `name`, which lists links. `to_word` leads from their source to the folder `word/`.
fn list_of_links(name: &str, to_word: &str, links: &[Link]) -> Part {
    let one = |Link { id, kind, name }: &Link| {
        let target = name.strip_prefix("word/").map_or(format!("/{name}"), |rest| format!("{to_word}{rest}"));
        let (id, target) = (escape(id), escape(&target));
        format!(
            r#"<Relationship Id="{id}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        )
    };
    let inside: String = links.iter().map(one).collect();
    let content =
        format!(r#"{HEAD}<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{inside}</Relationships>"#);
    Part {
        name: name.to_owned(),
        content_type: "application/vnd.openxmlformats-package.relationships+xml".into(),
        content: content.into(),
    }
}

/// As a draft, whose text is `drafted`, and as released. A draft says so at its head, and in our own styles at the top
/// of every page.
pub fn documents(report: &Report, drafted: &str) -> Result<[Vec<u8>; 2]> {
    let drawings: Vec<_> =
        report.charts.iter().map(|(_, one)| chart::drawing(one).map_err(failed)).collect::<Result<_>>()?;
    let look = look_of(report, "")?;
    let xml = |text: &str| body::xml(report, text, &drawings, &look);
    let released = xml(&report.text);
    let doubted = (drafted != report.text).then(|| xml(drafted));
    let drafted = xml(&marked_as_draft("", report.language)) + doubted.as_ref().unwrap_or(&released);
    let stamped = look_of(report, &draft_mark(report.language).replace("**", ""))?;
    Ok([document(stamped, &drafted, &drawings)?, document(look, &released, &drawings)?])
}

fn look_of(report: &Report, mark: &str) -> Result<Look> {
    let unusable = |cause: Text| {
        Error::step(text!("无法使用 Word 样式文件：{}", "the file of Word styles cannot be used: {}", cause))
    };
    match &report.word_styles {
        Some(file) => reference::look(file, report.language).map_err(unusable),
        None => Ok(Look::standard(report.language, mark)),
    }
}

fn document(mut look: Look, body: &str, drawings: &[chart::Drawing]) -> Result<Vec<u8>> {
    let even_pages = if look.has_even_pages { "<w:evenAndOddHeaders/>" } else { "" };
    look.add("settings", "settings", xml_part("settings", &format!("{even_pages}{WORD_2013}")));
    let body = format!("<w:body>{body}<w:sectPr>{}</w:sectPr></w:body>", look.section);

    let link = |id: &str, kind: &str, name: &str| Link { id: id.into(), kind: kind.into(), name: name.into() };
    let part = |name: &str, kind: &str, content: Vec<u8>| Part {
        name: name.into(),
        content_type: format!("{TYPES}.{kind}"),
        content,
    };
    let Look { mut parts, mut links, .. } = look;
    for (at, drawing) in drawings.iter().enumerate() {
        let (chart, workbook) = (format!("word/charts/chart{at}.xml"), format!("word/embeddings/chart{at}.xlsx"));
        links.push(link(&format!("chart{at}"), "chart", &chart));
        parts.extend([
            list_of_links(
                &format!("word/charts/_rels/chart{at}.xml.rels"),
                "../",
                &[link("data", "package", &workbook)],
            ),
            part(&chart, "drawingml.chart+xml", drawing.xml.clone().into()),
            part(&workbook, "spreadsheetml.sheet", drawing.workbook.clone()),
        ]);
    }
    parts.extend([
        part("word/document.xml", "wordprocessingml.document.main+xml", xml_part("document", &body).into()),
        list_of_links("word/_rels/document.xml.rels", "", &links),
        list_of_links("_rels/.rels", "word/", &[link("document", "officeDocument", "word/document.xml")]),
    ]);
    packed(parts)
}

fn packed(parts: Vec<Part>) -> Result<Vec<u8>> {
    let typed = |part: &Part| {
        format!(r#"<Override PartName="/{}" ContentType="{}"/>"#, escape(&part.name), escape(&part.content_type))
    };
    let types: String = parts.iter().filter(|part| !part.name.ends_with(".rels")).map(typed).collect();
    let types = format!(
        r#"{HEAD}<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{types}</Types>"#
    );
    let parts = [("[Content_Types].xml".to_owned(), types.into_bytes())]
        .into_iter()
        .chain(parts.into_iter().map(|part| (part.name, part.content)));
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in parts {
        // With no time of writing, the same report gives the same bytes.
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        let options = if name.ends_with(".xlsx") || bytes.len() < 2000 {
            options.compression_method(zip::CompressionMethod::Stored)
        } else {
            options
                .compression_method(zip::CompressionMethod::Deflated)
                .compression_level(Some(crate::ZIP_LEVEL.into()))
        };
        archive.start_file(name, options).map_err(failed)?;
        archive.write_all(&bytes).map_err(failed)?;
    }
    Ok(archive.finish().map_err(failed)?.into_inner())
}
