//! Figures as a reader wants them.

use std::sync::LazyLock;

use minijinja::value::{Rest, ValueOrKwargs};
use minijinja::{Error, State, Value};
use regex::Regex;

use crate::text;

use crate::numerals::{self, Scale};

/// `value` with thousands marks, and with `decimals` places or else about four significant digits.
pub fn number(value: f64, decimals: Option<usize>) -> String {
    let size = value.abs();
    if decimals.is_none() && size != 0.0 && !(1e-6..1e15).contains(&size) {
        return format!("{value:.3e}");
    }
    let places = decimals.unwrap_or(match size {
        _ if value.fract() == 0.0 => 0,
        1000.0.. => 1,
        _ => (3.0 - size.log10().floor()).max(2.0) as usize,
    });
    let digits = format!("{:.places$}", rounded(size, places));
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let mut text = String::from(if value < 0.0 && digits.contains(|c| ('1'..='9').contains(&c)) { "-" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        if index > 0 && (whole.len() - index) % 3 == 0 {
            text.push(',');
        }
        text.push(digit);
    }
    text + fraction
}

/// `value` to so many places. A half goes away from zero, as on paper, though a float holds 2.675 as a little less.
pub fn rounded(value: f64, places: usize) -> f64 {
    let scale = 10_f64.powi(places.min(22) as i32);
    let shifted = value.abs() * scale;
    if shifted >= 1e15 || places > 22 {
        return value;
    }
    // What holding it in binary, or computing it, may have lost: about the 16th digit.
    let noise = (shifted * 2e-15).clamp(1e-11, 0.04);
    ((shifted + noise).round() / scale).copysign(value)
}

/// A figure with its unit. With `rescale` it is rounded as prose has it: 2,145,375 万元 is 214.54 亿元.
pub fn amount(value: f64, unit: &str, rescale: bool) -> String {
    let (value, unit) = if rescale && unit != "%" { rescaled(value, unit) } else { (value, unit.to_owned()) };
    let shown = number(value, if unit == "%" && rescale { Some(1) } else { decimals(value).filter(|_| rescale) });
    with_unit(&shown, &unit)
}

/// The same, in the scale that suits `like`, so that the figures of one table share it.
pub fn amount_like(value: f64, unit: &str, like: f64) -> String {
    let (scaled, unit) = rescaled(like, unit);
    let value = if like == 0.0 { value } else { value * scaled / like };
    with_unit(&number(value, decimals(scaled).map(|_| if scaled.abs() < 1000.0 { 2 } else { 0 })), &unit)
}

/// The same amount in the scale that suits its size.
pub(super) fn rescaled(value: f64, unit: &str) -> (f64, String) {
    let (given, base) = numerals::split_scale(unit).unwrap_or((1.0, unit));
    if base.is_empty() || base == "%" {
        return (value, unit.to_owned());
    }
    let is_chinese = unit.starts_with(crate::phrases::is_han);
    let wanted = match value.abs() * given {
        1e8.. if is_chinese => 1e8,
        1e6.. if is_chinese => 1e4,
        1e4.. if is_chinese && given > 1.0 => 1e4,
        1e9.. => 1e9,
        1e6.. => 1e6,
        _ => 1.0,
    };
    let unit = match numerals::scales().iter().find(|scale| scale.size == wanted) {
        Some(Scale { zh: Some(word), .. }) if is_chinese => format!("{word}{base}"),
        Some(Scale { en: Some(word), .. }) => format!("{word} {base}"),
        _ => base.to_owned(),
    };
    (value * given / wanted, unit)
}

pub fn with_unit(shown: &str, unit: &str) -> String {
    match unit {
        "" | "%" | "‰" => format!("{shown}{unit}"),
        // Not to be read as one number: "5 (10,000 yuan)".
        _ if unit.starts_with(char::is_numeric) => format!("{shown} ({unit})"),
        _ => format!("{shown} {unit}"),
    }
}

/// As many as a figure needs when it stands alone. A small one keeps its significant digits.
pub(crate) fn decimals(value: f64) -> Option<usize> {
    match value.abs() {
        size if size >= 1000.0 || (size - size.round()).abs() < 1e-9 && size > 0.5 => Some(0),
        1.0.. => Some(2),
        _ => None,
    }
}

/// `x | number` or `x | number(2)`. A missing value shows as a dash, and text is left alone.
pub fn filter(value: &Value, decimals: Option<usize>) -> Result<Value, Error> {
    match f64::try_from(value.clone()) {
        _ if value.is_none() => Ok("—".into()),
        _ if value.as_str().is_some() => Ok(value.clone()),
        Ok(figure) if value.is_number() => Ok(number(figure, decimals.map(|places| places.min(20))).into()),
        _ => super::strict::refuse(text!(
            "`number` 无法显示{}",
            "`number` cannot show {}",
            super::strict::describe(value)
        )),
    }
}

/// MiniJinja's `format`, in which `%.2f` rounds a half as `number` does.
pub fn format(state: &mut State, pattern: &Value, mut given: Rest<ValueOrKwargs>) -> Result<Value, Error> {
    static PLACEHOLDER: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"%%|%[-+ #0-9]*(?:\.([0-9]+))?(.)").ok());
    let placeholders = PLACEHOLDER.iter().flat_map(|any| any.captures_iter(pattern.as_str().unwrap_or_default()));
    for (placeholder, value) in placeholders.filter(|one| &one[0] != "%%").zip(&mut given.0) {
        let places = placeholder.get(1).and_then(|places| places.as_str().parse().ok());
        let figure = crate::Value(Value::clone(value)).as_number().filter(|_| !value.is_integer());
        if let (Some(places), Some(figure), "f" | "F") = (places, figure, &placeholder[2]) {
            *value = Value::from(rounded(figure, places)).into();
        }
    }
    minijinja::filters::format(state, pattern, given)
}

#[cfg(test)]
mod tests {
    #[test]
    fn format_rounds_a_half_as_number_does() {
        let template = "{{ '%.2f%% %s %5.1f %.0f %.2f %d' | format(2.675, 2.675, -0.25, 2.5, 2.674, 3) }}";
        assert_eq!(crate::expr::fill(template, Default::default()).unwrap(), "2.68% 2.675  -0.3 3 2.67 3");
    }

    #[test]
    fn an_amount_takes_the_scale_that_suits_it() {
        for (value, unit, shown) in [
            (2_145_375.0, "万元", "214.54 亿元"),
            (2_145_375.0, "10,000 yuan", "21.45 billion yuan"),
            (41.52, "10,000 people", "415,200 people"),
            (41.52, "万人", "41.52 万人"),
            (0.5, "亿元", "5,000 万元"),
            (52_345.6, "元", "52,346 元"),
            (-5.849, "%", "-5.8%"),
            (0.0398849, "", "0.03988"),
            (26_750.0, "万元", "2.68 亿元"),
            ((102.25 / 100.0 - 1.0) * 100.0, "%", "2.3%"),
        ] {
            assert_eq!(super::amount(value, unit, true), shown);
        }
    }

    #[test]
    fn figures_keep_about_four_digits_and_lose_a_meaningless_sign() {
        for (value, decimals, shown) in [
            (-0.039951275, None, "-0.03995"),
            (0.012034, None, "0.01203"),
            (2.75, None, "2.750"),
            (612.347, None, "612.35"),
            (1234567.891, None, "1,234,567.9"),
            (2500.0, None, "2,500"),
            (-0.04, Some(1), "0.0"),
            (4.0e-9, None, "4.000e-9"),
            (2.675, Some(2), "2.68"),
            (-1.005, Some(2), "-1.01"),
            (2.674999, Some(2), "2.67"),
            (0.125, Some(2), "0.13"),
            (2.5, Some(0), "3"),
            (999.995, Some(2), "1,000.00"),
            (9_999_999_999_999.99, Some(2), "9,999,999,999,999.99"),
        ] {
            assert_eq!(super::number(value, decimals), shown);
        }
    }
}
