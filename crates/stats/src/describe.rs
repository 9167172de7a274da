//! Plain summaries of columns.

use crate::{Fit, Refusal, Sample, message};

pub fn mean(values: &[f64]) -> f64 {
    sum(values) / values.len() as f64
}

pub fn sum(values: &[f64]) -> f64 {
    summed(values, values, |value, _| value)
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    summed(a, b, |a, b| a * b)
}

/// Four sums side by side, which the processor adds as one vector.
#[inline]
fn summed(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest), mut sums) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>(), [0.0; 4]);
    a.iter().zip(b).for_each(|(a, b)| (0..4).for_each(|lane| sums[lane] += term(a[lane], b[lane])));
    a_rest.iter().zip(b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (&a, &b)| sum + term(a, b))
}

pub fn add_multiple(sum: &mut [f64], share: f64, term: &[f64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += share * term);
}

/// `values - share * other`.
pub fn less(values: &[f64], share: f64, other: &[f64]) -> Vec<f64> {
    values.iter().zip(other).map(|(value, other)| value - share * other).collect()
}

pub fn centred(values: &[f64]) -> Vec<f64> {
    let mean = mean(values);
    values.iter().map(|value| value - mean).collect()
}

/// The standard deviation, with divisor n.
pub fn spread(values: &[f64]) -> f64 {
    let mean = mean(values);
    (summed(values, values, |value, _| (value - mean) * (value - mean)) / values.len() as f64).sqrt()
}

pub fn standardised(values: &[f64]) -> Vec<f64> {
    let (mean, spread) = (mean(values), spread(values));
    values.iter().map(|value| (value - mean) / spread).collect()
}

pub fn bounds(values: &[f64]) -> (f64, f64) {
    let widened = |(low, high): (f64, f64), &value: &f64| {
        (if value < low { value } else { low }, if value > high { value } else { high })
    };
    values.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widened)
}

/// A difference in the last digits is rounding.
pub fn varies(values: &[f64]) -> bool {
    let (low, high) = bounds(values);
    high - low > 1e-14 * low.abs().max(high.abs())
}

/// Interpolated at position q (n - 1).
pub fn quantile(values: &[f64], q: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let position = q * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[position.floor() as usize], sorted[position.ceil() as usize]);
    below + (above - below) * position.fract()
}

/// The places of the values, highest first.
pub fn descending(values: &[f64]) -> Vec<usize> {
    // The order of `total_cmp`, reversed, with ties by their places. Whole numbers sort several times as fast.
    let key = |value: &f64| if value.is_sign_negative() { value.to_bits() } else { !value.to_bits() ^ (1 << 63) };
    let mut order: Vec<u128> =
        values.iter().zip(0..).map(|(value, place)| u128::from(key(value)) << 64 | place).collect();
    order.sort_unstable();
    order.into_iter().map(|both| both as u64 as usize).collect()
}

/// The columns that vary, each once. The others are named in a warning.
pub fn varying<'a>(
    sample: &'a Sample,
    names: impl IntoIterator<Item = &'a String>,
    fit: &mut Fit,
) -> Result<Vec<(&'a str, &'a [f64])>, Refusal> {
    let mut kept: Vec<(&str, &[f64])> = Vec::new();
    for name in names {
        let values = sample.column(name)?;
        let warning = message!(
            "constant_metric",
            "{name} 在所有主体间都相同，未参与计算。",
            "{name} is the same for every entity, and is left out."
        );
        match varies(values) {
            true if kept.iter().all(|(known, _)| known != name) => kept.push((name, values)),
            false if !fit.warnings.contains(&warning) => fit.warnings.push(warning),
            _ => {}
        }
    }
    match kept.is_empty() {
        true => Err(message!(
            "no_varying_metric",
            "所选指标在各主体间都没有差别。请换用有差别的指标。",
            "None of the metrics differs between entities. Choose some that do."
        )),
        false => Ok(kept),
    }
}

/// How many of the named columns vary, for a gate. Nothing, before any is named.
pub fn count_varying<'a>(sample: &Sample, names: impl IntoIterator<Item = &'a String>) -> Option<usize> {
    let names: std::collections::BTreeSet<&String> = names.into_iter().collect();
    (!names.is_empty()).then(|| names.iter().filter(|name| sample.column(name).is_ok_and(varies)).count())
}

/// Rows as points.
pub struct Points {
    coordinates: Vec<f64>,
    pub width: usize,
}

impl Points {
    pub fn new(columns: &[Vec<f64>]) -> Points {
        let rows = (0..columns[0].len()).flat_map(|row| columns.iter().map(move |column| column[row]));
        Points { coordinates: rows.collect(), width: columns.len() }
    }

    pub fn standardised(columns: &[(&str, &[f64])]) -> Points {
        Points::new(&columns.iter().map(|(_, values)| standardised(values)).collect::<Vec<_>>())
    }

    pub fn len(&self) -> usize {
        self.coordinates.len() / self.width
    }

    pub fn at(&self, row: usize) -> &[f64] {
        &self.coordinates[row * self.width..][..self.width]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[f64]> {
        self.coordinates.chunks_exact(self.width)
    }

    /// Exactly `count` other rows, with their distances. Of two that are as near, the earlier counts.
    pub fn nearest(&self, row: usize, count: usize) -> Vec<(f64, usize)> {
        let (own, order) = (self.at(row), |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut others: Vec<(f64, usize)> = self.iter().map(|other| squared_distance(own, other)).zip(0..).collect();
        others.swap_remove(row);
        others.select_nth_unstable_by(count - 1, order);
        others.truncate(count);
        others.sort_by(order);
        others.iter().map(|&(squared, other)| (squared.sqrt(), other)).collect()
    }
}

#[inline]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    summed(a, b, |a, b| (a - b) * (a - b))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_highest_comes_first_and_a_tie_keeps_its_order() {
        assert_eq!(super::descending(&[-2.0, 0.0, 3.5, -0.5, 1e-300, 3.5, f64::NEG_INFINITY]), [2, 5, 4, 1, 3, 0, 6]);
    }
}
