//! From bytes to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, DecoderResult, Encoding, GB18030, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use lockgate_core::{Hints, Text, text};

const PIECE: usize = 1 << 20;

/// The text, if the bytes are UTF-8, UTF-16, GB18030, Big5 or Windows-1252.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (encoding, bytes) = of(bytes, &Hints::default()).ok()?;
    whole(encoding, bytes).ok().filter(|text| !text.contains('\0'))
}

/// The encoding, and the bytes after any mark of it.
pub fn of<'a>(bytes: &'a [u8], hints: &Hints) -> Result<(&'static Encoding, &'a [u8]), Text> {
    let named = |label: &String| {
        let unknown = || {
            text!(
                "没有名为 `{label}` 的编码。可用 gb18030、big5 或 windows-1252 等。",
                "there is no encoding `{label}`. Give one such as gb18030, big5 or windows-1252."
            )
        };
        Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(unknown)
    };
    let named = hints.encoding.as_ref().map(named).transpose()?;
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (named.unwrap_or_else(|| guess(bytes)), 0));
    Ok((encoding, &bytes[mark..]))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // Digits and separators make many of the bytes of a UTF-16 table zero.
    let zeros = |offset: usize| bytes.iter().take(4096).skip(offset).step_by(2).filter(|byte| **byte == 0).count();
    let many = bytes.len().min(4096) / 8;
    match (zeros(0) > many, zeros(1) > many, Encoding::utf8_valid_up_to(bytes)) {
        (false, true, _) => UTF_16LE,
        (true, false, _) => UTF_16BE,
        (.., valid) if valid == bytes.len() => UTF_8,
        // UTF-8 that has been damaged or cut off is refused, not read as something else.
        (.., valid) if bytes[..valid].iter().filter(|byte| !byte.is_ascii()).nth(24).is_some() => UTF_8,
        _ => {
            let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
            // An accent between two letters is also a valid Chinese character, and the detector leans to that.
            let high = || rest[..rest.len().min(PIECE / 4)].split(u8::is_ascii).filter(|run| !run.is_empty());
            if high().filter(|run| run.len() == 1).count() * 2 > high().count() {
                return WINDOWS_1252;
            }
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(&rest[..rest.len().min(PIECE / 4)], rest.len() <= PIECE / 4);
            match detector.guess(Some(b"cn"), Utf8Detection::Deny) {
                found if found == GBK => GB18030,
                found if found == BIG5 => BIG5,
                _ => WINDOWS_1252,
            }
        }
    }
}

pub fn unknown() -> Text {
    text!(
        "它不是 UTF-8、UTF-16、GB18030、Big5 或 Windows-1252 编码的文本，也不是可读的表格格式。请另存为 UTF-8 的 CSV，或用 `--encoding` 指明编码。",
        "it is no table format, nor text in one of UTF-8, UTF-16, GB18030, Big5 and Windows-1252. Save it as CSV in UTF-8, or name its `--encoding`."
    )
}

pub fn whole<'a>(encoding: &'static Encoding, bytes: &'a [u8]) -> Result<Cow<'a, str>, Text> {
    encoding.decode_without_bom_handling_and_without_replacement(bytes).ok_or_else(unknown)
}

/// Hands the text to `take` without holding a second copy of it. `take` is told whether the text is the last, and
/// says how much it has used; it is given the rest again.
pub fn in_pieces(
    encoding: &'static Encoding,
    mut bytes: &[u8],
    mut take: impl FnMut(&str, bool) -> Result<usize, Text>,
) -> Result<(), Text> {
    if encoding == UTF_8 {
        return take(&whole(encoding, bytes)?, true).map(drop);
    }
    let (mut decoder, mut text) = (encoding.new_decoder_without_bom_handling(), String::new());
    loop {
        text.reserve(PIECE.max(text.len()));
        let (result, read) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        bytes = &bytes[read..];
        match result {
            DecoderResult::Malformed(..) => return Err(unknown()),
            DecoderResult::InputEmpty => return take(&text, true).map(drop),
            DecoderResult::OutputFull => drop(text.drain(..take(&text, false)?)),
        }
    }
}
