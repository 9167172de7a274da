//! Numbers in words, and scales such as 万 and "million". Tables, questions and prose are all read with these.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::phrases::is_han;
use crate::words::{Words, embedded};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Numerals {
    digits: BTreeMap<char, u8>,
    counting_digits: BTreeMap<char, u8>,
    decimal_point: char,
    cardinals: Words,
    ordinals: Words,
    scales: Vec<Scale>,
}

static NUMERALS: LazyLock<Numerals> = LazyLock::new(|| embedded(include_str!("numerals.yaml")));

static POWERS: LazyLock<BTreeMap<char, f64>> = LazyLock::new(|| {
    let mut powers = BTreeMap::new();
    for scale in scales() {
        let characters = scale.in_tables().filter_map(|word| word.parse().ok());
        powers.extend(characters.filter(|c| is_han(*c)).map(|c| (c, scale.size)));
    }
    powers
});

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scale {
    pub size: f64,
    /// How a Chinese report writes it before a unit, if it does.
    pub zh: Option<String>,
    /// How an English report does.
    pub en: Option<String>,
    also: Words,
    in_headers: Words,
}

impl Scale {
    /// The words that mean it anywhere.
    pub fn in_prose(&self) -> impl Iterator<Item = &str> {
        self.zh.as_deref().into_iter().chain(self.en.as_deref()).chain(&self.also)
    }

    /// The words that mean it in the unit of a table.
    pub fn in_tables(&self) -> impl Iterator<Item = &str> {
        self.in_prose().chain(&self.in_headers)
    }
}

/// From the smallest to the largest.
pub fn scales() -> &'static [Scale] {
    &NUMERALS.scales
}

/// The size of the scale with which a report would open this unit, and the rest of the unit.
pub fn split_scale(unit: &str) -> Option<(f64, &str)> {
    scales().iter().rev().find_map(|scale| {
        let chinese = scale.zh.as_deref().and_then(|word| unit.strip_prefix(word));
        let english = scale.en.as_deref().and_then(|word| unit.strip_prefix(word)?.strip_prefix(' '));
        Some((scale.size, chinese.or(english)?))
    })
}

/// The English words for 0, 1, 2 and so on.
pub fn cardinals() -> &'static Words {
    &NUMERALS.cardinals
}

/// The English words for the places 0, 1, 2 and so on.
pub fn ordinals() -> &'static Words {
    &NUMERALS.ordinals
}

fn digit(c: char) -> Option<f64> {
    NUMERALS.digits.get(&c).or(NUMERALS.counting_digits.get(&c)).map(|digit| f64::from(*digit))
}

/// What 十, 百, 千, 万 or 亿 multiplies by.
pub fn power(c: char) -> Option<f64> {
    POWERS.get(&c).copied()
}

/// Whether it is a Chinese digit or power.
pub fn is_numeral(c: char) -> bool {
    !c.is_ascii() && digit(c).or_else(|| power(c)).is_some()
}

/// Whether it is one of the Chinese numerals that number years, months and the items of a list.
pub fn is_serial(c: char) -> bool {
    is_han(c) && (NUMERALS.digits.contains_key(&c) || power(c) == Some(10.0))
}

/// A number that is spelt digit by digit, as the year 二〇二三 is.
pub fn spelt(text: &str) -> Option<i32> {
    let append = |number: i32, c: char| number.checked_mul(10)?.checked_add((*NUMERALS.digits.get(&c)?).into());
    text.chars().try_fold(0, append).filter(|_| !text.is_empty())
}

#[derive(Debug, PartialEq)]
pub struct Numeral {
    pub value: f64,
    /// The size of its last digit.
    pub step: f64,
    /// In characters.
    pub length: usize,
}

/// The Chinese number that `text` opens with, such as 十二, 三点五 or 二百八十六亿.
pub fn chinese(text: impl IntoIterator<Item = char>) -> Option<Numeral> {
    let mut text = text.into_iter().peekable();
    let mut numeral = Numeral { value: 0.0, step: 1.0, length: 0 };
    // What has been read since the last 万 or 亿, and the digit that no power has followed yet.
    let mut group = 0.0;
    let mut pending = None;
    while let Some(c) = text.next_if(|c| is_numeral(*c)) {
        match power(c) {
            // 一二三 is a list, and 二〇二三 a year.
            None if pending.is_some_and(|digit| digit != 0.0) => return None,
            None => {
                pending = digit(c);
                numeral.step = 1.0;
            }
            Some(power) if numeral.length == 0 && power > 10.0 => return None,
            Some(power) if power < 1e4 => group += pending.take().unwrap_or(1.0) * power,
            Some(power) => {
                let count = std::mem::take(&mut group) + pending.take().unwrap_or(0.0);
                // The 亿 of 三万亿 multiplies all before it, and the 万 of 三亿五万 does not.
                let before = numeral.value;
                numeral.value = if before < power { (before + count) * power } else { before + count * power };
                numeral.step = power;
            }
        }
        numeral.length += 1;
    }
    if numeral.length == 0 {
        return None;
    }
    numeral.value += group + pending.unwrap_or(0.0);
    if text.next() == Some(NUMERALS.decimal_point) {
        let whole = numeral.length;
        for (place, digit) in (1..).zip(text.map_while(digit)) {
            numeral.value += digit * numeral.step / 10.0;
            numeral.step /= 10.0;
            numeral.length = whole + 1 + place;
        }
    }
    Some(numeral)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chinese_number_is_read_as_far_as_it_goes() {
        for (text, value, length) in [
            ("十二月", 12.0, 2),
            ("两年", 2.0, 1),
            ("一百零五", 105.0, 4),
            ("二百八十六亿元", 286e8, 6),
            ("三万亿", 3e12, 3),
            ("三亿五千万", 3.5e8, 5),
            ("三点五倍", 3.5, 3),
            ("三点建议", 3.0, 1),
        ] {
            let read = chinese(text.chars()).map(|numeral| (numeral.value, numeral.length));
            assert_eq!(read, Some((value, length)), "{text}");
        }
        for text in ["", "万一", "一二三", "二〇二三"] {
            assert_eq!(chinese(text.chars()), None, "{text}");
        }
        assert_eq!(spelt("二〇二三"), Some(2023));
    }

    #[test]
    fn a_unit_loses_only_a_whole_scale() {
        assert_eq!(split_scale("万亿元"), Some((1e12, "元")));
        assert_eq!(split_scale("100 million yuan"), Some((1e8, "yuan")));
        assert_eq!(split_scale("千克"), None);
    }
}
