//! Spec files as editors save them: with a byte-order mark, in UTF-16 or GBK, with any line ending.

use std::sync::Arc;

use encoding_rs::{Encoding, GB18030, UTF_8};

use super::{At, SourceFile};
use crate::check::{LIMIT, SAVED_AS_GBK, UNREADABLE_FILE};
use crate::diagnostic::Diagnostics;
use crate::{limits, text};

pub fn decode(path: &str, bytes: &[u8], found: &mut Diagnostics) -> Option<Arc<SourceFile>> {
    if bytes.len() > limits::SPEC_BYTES {
        let limit = limits::SPEC_BYTES >> 20;
        let message = text!("文件超过 {limit} MB 的上限", "the file is past the limit of {limit} MB");
        let help = text!("拆成几个文件；大量数据请作为输入传入。", "Split it, and pass large data as an input.");
        found.report(&LIMIT, &At::whole_file(path), message, help);
        return None;
    }
    let (declared, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let read = |encoding: &'static Encoding| {
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..])?;
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        (!text.contains('\0')).then(|| SourceFile::new(path, text))
    };
    let help = || text!("请把文件另存为 UTF-8。", "Save the file as UTF-8.");
    if let Some(file) = read(declared) {
        return Some(file);
    }
    let Some(file) = read(GB18030).filter(|_| mark == 0) else {
        let message = text!("文件不是 UTF-8、UTF-16 或 GBK 文本", "the file is not UTF-8, UTF-16 or GBK text");
        found.report(&UNREADABLE_FILE, &At::whole_file(path), message, help());
        return None;
    };
    let line = file.text.lines().position(|line| !line.is_ascii()).unwrap_or(0) + 1;
    let message =
        text!("文件不是 UTF-8，已按 GBK（GB18030）读取", "the file is not UTF-8, and was read as GBK (GB18030)");
    found.report(&SAVED_AS_GBK, &At::line_of(&file, line, 0, file.line(line).chars().count()), message, help());
    Some(file)
}
