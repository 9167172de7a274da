//! CSV and its kin. The `csv` crate is not used, since it keeps a quotation mark that follows a space, and counts no
//! line that ends in a lone CR.

use encoding_rs::Encoding;
use lockgate_core::{Text, text};

use super::encoding;
use crate::limits::{self, BYTES_IN_CELL};
use crate::sheet::{Event, Row, Sheet, Sink};

pub fn read(encoding: &'static Encoding, bytes: &[u8], start: &str, sink: Sink) -> Result<(), Text> {
    // Excel's own way to name the separator.
    let declared =
        start.trim_start_matches('"').strip_prefix("sep=").and_then(|rest| rest.bytes().next()).filter(u8::is_ascii);
    let separator = declared.unwrap_or_else(|| likeliest_separator(start));
    // Eurostat packs its dimensions into the first column: `unit,geo\time`.
    let corner = start.split(['\t', '\n']).next().filter(|corner| separator == b'\t' && corner.contains('\\'));
    let packed = corner.map_or(0, |corner| corner.matches(',').count());
    let format = format!("{}, {}", if separator == b'\t' { "TSV" } else { "CSV" }, encoding.name().to_uppercase());
    // Rather too many, since the first lines may be longer than the rest.
    let extent = (bytes.len(), start.lines().count() * (bytes.len() / start.len().max(1) + 1) * 9 / 8);
    sink(Event::Sheet(Sheet { format, separator: Some(separator), extent, packed, ..Sheet::default() }))?;

    let (mut row, mut number) = (Row::default(), 0);
    encoding::in_pieces(encoding, bytes, |text, is_last| {
        let mut used = 0;
        while used < text.len() {
            row.start(number + 1);
            let Some(length) = cut(&text[used..], is_last, separator, packed, &mut row)? else { break };
            (used, number) = (used + length, number + 1);
            if number > 1 || declared.is_none() {
                row.send(sink)?;
            }
        }
        Ok(used)
    })
}

/// Reads one row from the start of `text`, and gives its length. Nothing, if the row may go on in text yet to come.
fn cut(text: &str, is_last: bool, separator: u8, packed: usize, row: &mut Row) -> Result<Option<usize>, Text> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    // Most lines have no quotes, and can be cut with vector instructions.
    let line = memchr::memchr3(b'\n', b'\r', b'"', bytes).filter(|&end| end <= BYTES_IN_CELL && packed == 0);
    if let Some(end) = line.filter(|&end| bytes[end] != b'"' && end + 1 < bytes.len()) {
        row.push_line(&text[..end], separator);
        return Ok(Some(end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 }));
    }
    loop {
        let ends = if row.len() < packed { b',' } else { separator };
        let is_end = |byte: &u8| *byte == ends || *byte == separator || *byte == b'\n' || *byte == b'\r';
        let end_from = |from: usize| bytes[from..].iter().position(is_end).map_or(bytes.len(), |length| from + length);
        let opening = at + bytes[at..].iter().take_while(|&&byte| byte == b' ' && byte != separator).count();
        let end = if bytes.get(opening) == Some(&b'"') {
            let Some(closing) = closing_quote(bytes, opening + 1) else {
                return if is_last || bytes.len() - at > BYTES_IN_CELL { Err(unclosed(row.number)) } else { Ok(None) };
            };
            let (inside, end) = (&text[opening + 1..closing], end_from(closing + 1));
            let is_row = |line: &str| line.bytes().filter(|&byte| byte == separator).count() > 1;
            if inside.split(['\n', '\r']).skip(1).any(is_row) && !text[closing + 1..end].trim().is_empty() {
                return Err(unclosed(row.number));
            }
            match (inside.contains('"'), &text[closing + 1..end]) {
                (false, "") => row.push(inside),
                (_, after) => row.push(&(inside.replace("\"\"", "\"") + after)),
            }
            end
        } else {
            let end = end_from(at);
            row.push(&text[at..end]);
            end
        };
        if end - at > BYTES_IN_CELL {
            let number = row.number;
            return Err(limits::past(text!(
                "第 {number} 行的一个单元格 {BYTES_IN_CELL} 字节",
                "{BYTES_IN_CELL} bytes in a cell, on line {number}"
            )));
        } else if row.len() > limits::COLUMNS {
            return Err(limits::too_many_columns());
        }
        match bytes[end..] {
            [] | [b'\r'] if !is_last => return Ok(None),
            [] => return Ok(Some(end)),
            [b'\r', b'\n', ..] => return Ok(Some(end + 2)),
            [b'\r' | b'\n', ..] => return Ok(Some(end + 1)),
            _ => at = end + 1,
        }
    }
}

fn closing_quote(bytes: &[u8], mut from: usize) -> Option<usize> {
    loop {
        from += bytes[from..].iter().position(|&byte| byte == b'"')?;
        if bytes.get(from + 1) != Some(&b'"') {
            return Some(from);
        }
        from += 2;
    }
}

fn unclosed(line: u32) -> Text {
    text!(
        "第 {line} 行有一个引号没有闭合，其后各行会因此丢失。请补上或删去它。",
        "a quotation mark on line {line} is never closed, so the lines below it would be lost. Close or remove it."
    )
}

/// The one that cuts most of the first rows to one width. The comma comes last, as it also stands inside numbers.
fn likeliest_separator(start: &str) -> u8 {
    let evenness = |separator: &u8| {
        let (mut rest, mut widths, mut row) = (start, Vec::new(), Row::default());
        while widths.len() < 80 && !rest.is_empty() {
            row.start(0);
            let Ok(Some(length)) = cut(rest, true, *separator, 0, &mut row) else { break };
            widths.push(row.len());
            rest = &rest[length..];
        }
        widths.retain(|&width| width > 1);
        widths.iter().map(|width| widths.iter().filter(|other| *other == width).count()).max()
    };
    [b',', b'|', b';', b'\t'].into_iter().max_by_key(evenness).filter(|best| evenness(best).is_some()).unwrap_or(b',')
}
