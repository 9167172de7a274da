//! Figures as a reader wants them.

use minijinja::{Error, ErrorKind, Value};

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
    let digits = format!("{size:.places$}");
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

/// `x | number` or `x | number(2)`. A missing value shows as a dash, and text is left alone.
pub fn filter(value: &Value, decimals: Option<usize>) -> Result<Value, Error> {
    match f64::try_from(value.clone()) {
        _ if value.is_none() => Ok("—".into()),
        _ if value.as_str().is_some() => Ok(value.clone()),
        Ok(figure) if value.is_number() => Ok(number(figure, decimals.map(|places| places.min(20))).into()),
        _ => Err(Error::new(
            ErrorKind::InvalidOperation,
            format!("`number` cannot show {}", super::strict::describe(value)),
        )),
    }
}

#[cfg(test)]
mod tests {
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
        ] {
            assert_eq!(super::number(value, decimals), shown);
        }
    }
}
