//! What a cell says: a number, a period, or nothing.

use unicode_normalization::UnicodeNormalization;

const PLACEHOLDERS: [&str; 19] = [
    "", "-", "--", "—", "——", "–", ".", "..", "...", "/", "#", ":", "na", "n/a", "n.a.", "nan", "null", "none", "#n/a",
];

/// Which mark a file puts before the decimals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DecimalMark {
    Point,
    Comma,
    /// Nothing in the file tells whether `1,234` is more or less than two.
    Unknown,
}

#[derive(Debug, PartialEq)]
pub enum Cell {
    Blank,
    Number(f64),
    Percent(f64),
    Ambiguous,
    Text,
}

fn plain(cell: &str) -> String {
    cell.nfkc().map(|c| if c == '−' { '-' } else { c }).collect::<String>().trim().to_lowercase()
}

/// The decimal mark that this cell proves, if it does.
pub fn mark_shown(cell: &str) -> Option<DecimalMark> {
    let reads = |mark| matches!(read(cell, mark), Cell::Number(_) | Cell::Percent(_));
    match cell.contains(['.', ',', '．', '，']).then(|| (reads(DecimalMark::Point), reads(DecimalMark::Comma)))? {
        (true, false) => Some(DecimalMark::Point),
        (false, true) => Some(DecimalMark::Comma),
        _ => None,
    }
}

pub fn read(cell: &str, mark: DecimalMark) -> Cell {
    let parse = |text: &str| text.parse::<f64>().ok().filter(|number| number.is_finite());
    if let Some(number) = parse(cell).filter(|_| mark != DecimalMark::Comma) {
        return Cell::Number(number);
    }
    let cell = plain(cell);
    if PLACEHOLDERS.contains(&cell.as_str()) {
        return Cell::Blank;
    }
    let (digits, wrap): (&str, fn(f64) -> Cell) = match cell.strip_suffix('%') {
        Some(digits) => (digits.trim_end(), Cell::Percent),
        None => (&cell, Cell::Number),
    };
    let (point, group) = if mark == DecimalMark::Comma { (',', '.') } else { ('.', ',') };
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.trim_start_matches(['-', '+']).split([group, ' ', '\'', '’']).collect();
    let well_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let joined = whole.replace([group, ' ', '\'', '’'], "") + if fraction.is_empty() { "" } else { "." } + fraction;
    match parse(&joined).filter(|_| groups.len() == 1 || well_grouped) {
        Some(_) if mark == DecimalMark::Unknown && whole.contains(',') => Cell::Ambiguous,
        Some(number) => wrap(number),
        None => Cell::Text,
    }
}

/// A year, or another whole-numbered period.
pub fn period(cell: &str) -> Option<i64> {
    let whole = || {
        let cell = plain(cell);
        let digits = cell.trim_end_matches('度').trim_end_matches('年').trim_end();
        without_zero_decimals(digits).parse::<i32>().ok()
    };
    cell.parse().ok().or_else(whole).map(i64::from)
}

/// An entity's code, which a spreadsheet may have saved as `320581.0` or `="010121"`.
pub fn code(cell: &str) -> String {
    if cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return cell.to_owned();
    }
    let half_width: String = cell.nfkc().collect();
    let digits = without_zero_decimals(half_width.trim_start_matches(['=', '\'']).trim_matches('"'));
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) { digits.to_owned() } else { name(cell) }
}

/// A name with one spelling for its accents and spaces. Yearbooks pad short Chinese names with spaces.
pub fn name(cell: &str) -> String {
    let separator = if cell.chars().any(|c| c.is_ascii_alphanumeric()) { " " } else { "" };
    cell.split_whitespace().collect::<Vec<_>>().join(separator).nfc().collect()
}

fn without_zero_decimals(number: &str) -> &str {
    number
        .split_once(['.', ','])
        .filter(|(_, decimals)| matches!(*decimals, "0" | "00"))
        .map_or(number, |(whole, _)| whole)
}
