//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

const OTHER_FORMATS: [(&[u8], &str); 6] = [
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xD0\xCF\x11\xE0", "an Excel 97 workbook"),
    (b"<stata_dta>", "a Stata file"),
    (b"PAR1", "a Parquet file"),
    (b"\x1F\x8B", "compressed with gzip"),
    (b"%PDF", "a PDF"),
];

pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    const FIX: &str = "Save the table as CSV in UTF-8.";
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(format!("this is {format}, and only CSV and TSV can be read. {FIX}"));
    }
    match decode(bytes) {
        Some(text) if text.trim().is_empty() => {
            Err("the file is empty. It needs a header row and a row for each observation.".into())
        }
        Some(text) => Ok(text),
        None => Err(format!("this is not text in UTF-8, UTF-16, GB18030 or Windows-1252. {FIX}")),
    }
}

/// The text, if the bytes are UTF-8, UTF-16, GB18030 or Windows-1252.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]).filter(|text| !text.contains('\0'))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Digits and separators make half of the bytes of a UTF-16 table zero.
    let zeros = |offset: usize| bytes.iter().take(4096).skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    let many = bytes.len().min(4096) / 8;
    match (zeros(0) > many, zeros(1) > many) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            if detector.guess(Some(b"cn"), Utf8Detection::Deny) == GBK { GB18030 } else { WINDOWS_1252 }
        }
    }
}
