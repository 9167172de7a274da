//! What a cell says: a number, nothing, or something else.

use lockgate_core::data::DecimalMark::{self, Comma, Point};
use unicode_normalization::UnicodeNormalization;

use crate::words::WORDS;

#[derive(Debug, PartialEq)]
pub enum Cell {
    Blank,
    Number(Number),
    Text,
}

#[derive(Debug, Default, PartialEq)]
pub struct Number {
    pub value: f64,
    /// The decimal mark that it proves.
    pub shows: Option<DecimalMark>,
    /// For `1,234` and `1.234`: the mark that is written, and the value if decimals follow a comma.
    pub doubt: Option<(DecimalMark, f64)>,
    /// What stands before or after it, which must be a unit.
    pub unit: Option<String>,
    pub is_flagged: bool,
}

/// The usual cell: a bare number whose point, if it has one, cannot be a thousands mark. It gives the value, and
/// whether there is a point.
#[inline]
pub fn usual(cell: &str) -> Option<(f64, bool)> {
    let read = short_decimal(cell).or_else(|| Some((bare(cell)?, cell.contains('.'))))?;
    (!may_be_grouped(cell)).then_some(read)
}

/// Up to 15 digits and a power of ten are both exact, so one division rounds as parsing does. Nearly every cell is such.
#[inline]
fn short_decimal(cell: &str) -> Option<(f64, bool)> {
    // Signs come in no order, so no branch depends on them.
    let is_negative = cell.as_bytes().first() == Some(&b'-');
    let unsigned = Some(&cell.as_bytes()[usize::from(is_negative)..]).filter(|rest| rest.len() <= 15)?;
    let (mut digits, mut point) = (0_i64, None);
    for (at, byte) in unsigned.iter().enumerate() {
        match byte.wrapping_sub(b'0') {
            digit @ 0..=9 => digits = digits * 10 + i64::from(digit),
            _ if *byte == b'.' && point.is_none() => point = Some(at),
            _ => return None,
        }
    }
    let size = digits as f64 / POWERS_OF_TEN[point.map_or(0, |at| unsigned.len() - 1 - at)];
    let has_digits = unsigned.len() > usize::from(point.is_some());
    has_digits.then_some((f64::from_bits(size.to_bits() | u64::from(is_negative) << 63), point.is_some()))
}

fn bare(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Whether a bare number is written as `1.234` is.
fn may_be_grouped(cell: &str) -> bool {
    match cell.as_bytes() {
        [.., b'.', a, b, c] if [a, b, c].into_iter().all(u8::is_ascii_digit) => {
            could_lead_groups(cell[..cell.len() - 4].trim_start_matches(['-', '+']))
        }
        _ => false,
    }
}

pub fn read(cell: &str) -> Cell {
    if cell.is_empty() {
        return Cell::Blank;
    } else if let Some((value, has_point)) = usual(cell) {
        return Cell::Number(Number { value, shows: has_point.then_some(Point), ..Number::default() });
    } else if let Some(value) = bare(cell) {
        return Cell::Number(Number { value, doubt: Some((Point, (value * 1000.0).round())), ..Number::default() });
    } else if cell.len() > 60 {
        return Cell::Text;
    }
    let plain = plain(cell);
    let (text, is_flagged) = without_flags(&plain);
    if is_placeholder(&plain) || is_placeholder(text) {
        return Cell::Blank;
    }
    dressed(text).map_or(Cell::Text, |number| Cell::Number(Number { is_flagged, ..number }))
}

fn plain(cell: &str) -> String {
    // These would otherwise become digits of the number.
    let marks = cell
        .chars()
        .map(|c| if matches!(c, '①'..='⑳' | '¹' | '²' | '³' | '⁴'..='⁹' | '†' | '‡') { '*' } else { c });
    let text: String = marks
        .nfkc()
        .map(|c| {
            if "−–—―".contains(c) {
                '-'
            } else if c == '。' {
                '.'
            } else {
                c
            }
        })
        .collect();
    text.trim_start_matches(['\'', '=']).trim_matches(['"', ' ']).to_lowercase()
}

fn is_placeholder(text: &str) -> bool {
    text.chars().all(|c| "-.·_ ".contains(c)) || WORDS.placeholders.has(text)
}

fn without_flags(text: &str) -> (&str, bool) {
    let is_flags = |flags: &str| {
        (1..=3).contains(&flags.len())
            && flags.chars().all(|c| WORDS.flags.contains(c))
            && !WORDS.never_flags.has(flags)
    };
    let is_footnote = |mark: &str| mark.len() <= 2 && mark.bytes().all(|byte| byte.is_ascii_digit());
    let bracketed = || {
        text.strip_suffix([')', ']'])?
            .rsplit_once(['(', '['])
            .filter(|(number, mark)| !number.is_empty() && (is_flags(mark) || is_footnote(mark) && text.ends_with(']')))
    };
    let attached =
        || text.strip_suffix(['p', 'e', 'r']).filter(|number| number.ends_with(|c: char| c.is_ascii_digit()));
    let spaced =
        text.rsplit_once(' ').filter(|(_, flags)| is_flags(flags) || flags.strip_suffix('/').is_some_and(is_footnote));
    let bare = spaced
        .or_else(bracketed)
        .map(|(number, _)| number)
        .or_else(attached)
        .unwrap_or(text)
        .trim_end_matches(['*', ' ']);
    (bare, bare.len() < text.len())
}

/// A number with any sign, currency, thousands marks and unit.
fn dressed(text: &str) -> Option<Number> {
    let in_brackets = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let text = in_brackets.unwrap_or(text);
    let start = text.find(|c: char| c.is_ascii_digit())?;
    let end = text.rfind(|c: char| c.is_ascii_digit())? + 1;
    let start = start - usize::from(text[..start].ends_with('.'));
    let before = text[..start].replace(['-', '+', ' '], "");
    let after = text[end..].trim();
    let signs = text[..start].matches(['-', '+']).count() + usize::from(in_brackets.is_some());
    let sign = if in_brackets.is_some() || text[..start].contains('-') { -1.0 } else { 1.0 };
    let point = digits(&text[start..end], '.', ',');
    let comma = digits(&text[start..end], ',', '.');
    let (value, shows, doubt) = match (point.filter(|_| signs <= 1), comma.filter(|_| signs <= 1)) {
        (Some(point), Some(comma)) if point == comma && !text.contains(['.', ',']) => (point, None, None),
        (Some(point), Some(comma)) => {
            (point, None, Some((if text.contains(',') { Comma } else { Point }, sign * comma)))
        }
        (Some(point), None) => (point, Some(Point), None),
        (None, comma) => (comma?, Some(Comma), None),
    };
    // Only a currency's sign stands before a number. 约35 and <5 are no measurements.
    let is_currency = before.is_empty() || before.ends_with(['$', '¥', '€', '£']) || WORDS.currency_codes.has(&before);
    let unit = Some(format!("{after}{before}")).filter(|unit| !unit.is_empty());
    is_currency.then_some(Number { value: sign * value, shows, doubt, unit, is_flagged: false })
}

fn could_lead_groups(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0')
}

/// The value, if `point` stands before the decimals and `group` between thousands.
fn digits(text: &str, point: char, group: char) -> Option<f64> {
    let (text, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = text.split_once(point).unwrap_or((text, ""));
    let groups: Vec<&str> = whole.trim_end().split([group, ' ', '\'', '’']).collect();
    let is_grouped =
        groups.len() == 1 || could_lead_groups(groups[0]) && groups[1..].iter().all(|group| group.len() == 3);
    // Scanned yearbooks have `42. 35` and `0.123 4`.
    let parts: Vec<&str> = fraction.trim_start().split(' ').collect();
    let is_one =
        parts[..parts.len() - 1].iter().all(|part| part.len() == 3) && (point == '.' || !fraction.starts_with(' '));
    let (whole, fraction) = (groups.concat(), parts.concat());
    let is_digits = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    (is_grouped && is_one && is_digits)
        .then(|| format!("0{whole}.{fraction}0e{exponent}").parse().ok().filter(|value: &f64| value.is_finite()))?
}

/// The product without the noise that binary arithmetic adds, so that 0.07 × 100 is 7.
pub fn scaled(value: f64, factor: f64) -> f64 {
    if factor == 1.0 { value } else { to_15_digits(value * factor) }
}

/// Those that a float holds exactly.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

pub fn to_15_digits(value: f64) -> f64 {
    let by_arithmetic = || {
        let scale = *POWERS_OF_TEN.get(POWERS_OF_TEN.partition_point(|scale| value.abs() * scale < 1e14))?;
        let shifted = value.abs() * scale;
        let whole = (shifted < 1e15).then_some(shifted as i64 as f64)?;
        // Where the product came out at halfway, what it lost in rounding decides.
        let excess = if shifted - whole == 0.5 { value.abs().mul_add(scale, -shifted) } else { shifted - whole - 0.5 };
        (excess != 0.0 && shifted > 1e14).then(|| ((whole + f64::from(excess > 0.0)) / scale).copysign(value))
    };
    // Printing is always exact, and slow.
    by_arithmetic().unwrap_or_else(|| format!("{value:.14e}").parse().unwrap_or(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_decimal_is_what_parsing_gives() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..50_000 {
            let cell: String =
                (0..random.usize(..17)).filter_map(|_| random.choice(*b"00123456789.-")).map(char::from).collect();
            let parsed = bare(&cell).filter(|_| cell.trim_start_matches('-').len() <= 15);
            assert_eq!(short_decimal(&cell).map(|(value, _)| value.to_bits()), parsed.map(f64::to_bits), "{cell}");
        }
    }

    #[test]
    fn rounding_by_arithmetic_gives_what_printing_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50_000 {
            let value = (random.f64() - 0.5) * 10f64.powi(random.i32(-12..20));
            assert_eq!(Ok(to_15_digits(value)), format!("{value:.14e}").parse());
        }
    }

    #[test]
    fn numbers_are_read_as_they_are_printed() {
        for (value, cells) in [
            (
                1234.5,
                "1,234.5|1.234,5|1 234,5|1'234.5|１２３４．５|1234. 5|1234.5 p|1234.5e|1234.5*|1234.5①|1234.5 (r)|1,2345E+03|'1234.5",
            ),
            (-0.25, "−0.25|(0.25)|-.25|- 0,25|-$0.25|-0.25%"),
        ] {
            for cell in cells.split('|') {
                assert!(
                    matches!(read(cell), Cell::Number(read) if read.value == value && read.doubt.is_none()),
                    "{cell}: {:?}",
                    read(cell)
                );
            }
        }
        "|—|…|: c|(D)|#N/A|--|NaN".split('|').for_each(|cell| assert_eq!(read(cell), Cell::Blank, "{cell}"));
        "约35|<5|12 34|1,23,4|3-5|1/2|1.2.3|#DIV/0!|inf|--5|1e999|2023-01-01|1, 2"
            .split('|')
            .for_each(|cell| assert_eq!(read(cell), Cell::Text, "{cell}"));
    }
}
