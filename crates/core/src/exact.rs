//! Whole numbers too long for 64 bits, such as order numbers. A parser would round them, so they are read as text.

use std::borrow::Cow;

use serde::de::DeserializeOwned;

/// Every whole number of fewer digits fits.
const DIGITS: usize = 19;

/// Reads JSON that comes from outside.
pub fn from_json<T: DeserializeOwned>(json: impl AsRef<[u8]>) -> serde_json::Result<T> {
    serde_json::from_slice(&quoting_long_integers(json.as_ref()))
}

/// The same JSON, with quotes around each of them.
pub fn quoting_long_integers(json: &[u8]) -> Cow<'_, [u8]> {
    let mut quoted = Vec::new();
    let (mut at, mut copied, mut is_in_text) = (0, 0, false);
    while let Some(&byte) = json.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'"' => is_in_text = !is_in_text,
            b'\\' => at += 1,
            b'-' | b'0'..=b'9' if !is_in_text => {
                at += json[at..].iter().take_while(|next| next.is_ascii_digit() || b"+-.eE".contains(next)).count();
                if str::from_utf8(&json[start..at]).is_ok_and(is_long_integer) {
                    quoted.extend([&json[copied..start], b"\"", &json[start..at], b"\""].concat());
                    copied = at;
                }
            }
            _ => {}
        }
    }
    if copied == 0 { json.into() } else { [&quoted, &json[copied..]].concat().into() }
}

pub(crate) fn is_long_integer(written: &str) -> bool {
    let digits = written.strip_prefix('-').unwrap_or(written);
    digits.len() >= DIGITS
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && written.parse::<i64>().is_err()
        && written.parse::<u64>().is_err()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value as Json, json};

    use super::from_json;

    #[test]
    fn only_whole_numbers_past_64_bits_become_text() {
        let written = r#"{"fit": [18446744073709551615, -9223372036854775808], "past": [18446744073709551616,-9223372036854775809],
            "not whole": [0.12345678901234567890123, 100000000000000000000.0, 100000000000000000000e-2],
            "text \" 99999999999999999999 \\": 99999999999999999999}"#;
        let wanted = json!({
            "fit": [u64::MAX, i64::MIN],
            "past": ["18446744073709551616", "-9223372036854775809"],
            "not whole": [0.123_456_789_012_345_68, 1e20, 1e18],
            "text \" 99999999999999999999 \\": "99999999999999999999",
        });
        assert_eq!(from_json::<Json>(written).unwrap(), wanted);
    }
}
