//! A sparse determinant's logarithm, with its first two derivatives in a parameter.
//!
//! Those derivatives are the traces that a spatial likelihood needs, so no inverse is ever formed. A library's
//! factorisation cannot carry derivatives. The matrices here are diagonally dominant or positive definite, and need no
//! pivoting.

use std::ops::{Add, Mul, SubAssign};

use crate::inference::overflow;
use crate::{Refusal, message};

/// About ten seconds for one factorisation.
const MOST_PRODUCTS: usize = 2_000_000_000;

/// A value with its first and second derivative.
#[derive(Clone, Copy, Default)]
pub struct Jet(pub f64, pub f64, pub f64);

impl Add for Jet {
    type Output = Jet;

    fn add(self, other: Jet) -> Jet {
        Jet(self.0 + other.0, self.1 + other.1, self.2 + other.2)
    }
}

impl SubAssign for Jet {
    fn sub_assign(&mut self, other: Jet) {
        *self = Jet(self.0 - other.0, self.1 - other.1, self.2 - other.2);
    }
}

impl Mul for Jet {
    type Output = Jet;

    fn mul(self, other: Jet) -> Jet {
        Jet(
            self.0 * other.0,
            self.0 * other.1 + self.1 * other.0,
            self.0 * other.2 + 2.0 * self.1 * other.1 + self.2 * other.0,
        )
    }
}

impl Jet {
    fn recip(self) -> Jet {
        let (inverse, slope) = (self.0.recip(), self.1 / self.0);
        Jet(inverse, -slope * inverse, (2.0 * slope * slope - self.2 * inverse) * inverse)
    }

    pub fn ln(self) -> Jet {
        let slope = self.1 / self.0;
        Jet(self.0.ln(), slope, self.2 / self.0 - slope * slope)
    }
}

/// Where the factors of a matrix, and of its transpose, can have entries.
pub struct Pattern {
    /// For each row of the matrix, its turn in the elimination.
    turns: Vec<usize>,
    /// For each turn, the later ones that it touches.
    later: Vec<Vec<usize>>,
}

pub struct Factors<'a> {
    pattern: &'a Pattern,
    pivots: Vec<Jet>,
    /// For each turn and each later one, the entries of L and of U.
    entries: Vec<Vec<(Jet, Jet)>>,
}

impl Pattern {
    pub fn new(size: usize, places: impl Iterator<Item = (usize, usize)>) -> Result<Pattern, Refusal> {
        let mut places: Vec<(usize, usize)> = places.flat_map(|(row, column)| [(row, column), (column, row)]).collect();
        // The ordering assumes at least as many entries as rows.
        places.extend((0..size).map(|row| (row, row)));
        places.sort_unstable();
        places.dedup();
        let starts: Vec<usize> = (0..=size).map(|column| places.partition_point(|place| place.0 < column)).collect();
        let rows: Vec<usize> = places.iter().map(|place| place.1).collect();
        let (_, turns, _) = amd::order(size, &starts, &rows, &amd::Control::default()).map_err(|_| overflow())?;

        let (mut later, mut products) = (vec![Vec::new(); size], 0);
        places.iter().filter(|(a, b)| turns[*a] < turns[*b]).for_each(|&(a, b)| later[turns[a]].push(turns[b]));
        for turn in 0..size {
            later[turn].sort_unstable();
            later[turn].dedup();
            products += later[turn].len().pow(2);
            if products > MOST_PRODUCTS {
                return Err(message!(
                    "dense_neighbors",
                    "邻居关系过于稠密，超过了计算上限。请只保留相邻或最近的若干个。",
                    "The links are too dense to compute with. Keep only each entity's adjoining or nearest neighbours."
                ));
            } else if let Some((next, rest)) = later[turn].split_first().map(|(next, rest)| (*next, rest.to_vec())) {
                later[next].extend(rest);
            }
        }
        Ok(Pattern { turns, later })
    }

    /// Entries in one place are added up.
    pub fn factor(&self, matrix: impl Iterator<Item = (usize, usize, Jet)>) -> Factors<'_> {
        let mut pivots = vec![Jet::default(); self.turns.len()];
        let mut entries: Vec<Vec<(Jet, Jet)>> =
            self.later.iter().map(|later| vec![Default::default(); later.len()]).collect();
        for (row, column, value) in matrix.map(|(row, column, value)| (self.turns[row], self.turns[column], value)) {
            let (first, at) =
                (row.min(column), self.later[row.min(column)].partition_point(|&turn| turn < row.max(column)));
            let held = match row.cmp(&column) {
                std::cmp::Ordering::Equal => &mut pivots[row],
                std::cmp::Ordering::Greater => &mut entries[first][at].0,
                std::cmp::Ordering::Less => &mut entries[first][at].1,
            };
            *held = *held + value;
        }
        let (mut work, mut earlier) =
            (vec![(Jet::default(), Jet::default()); pivots.len()], vec![Vec::<(usize, usize)>::new(); pivots.len()]);
        for (turn, later) in self.later.iter().enumerate() {
            later.iter().zip(&entries[turn]).for_each(|(&other, &entry)| work[other] = entry);
            for (before, at) in std::mem::take(&mut earlier[turn]) {
                let (lower, upper) = entries[before][at];
                pivots[turn] -= lower * upper;
                for (&other, &(below, beside)) in self.later[before][at + 1..].iter().zip(&entries[before][at + 1..]) {
                    work[other].0 -= below * upper;
                    work[other].1 -= lower * beside;
                }
            }
            let inverse = pivots[turn].recip();
            for (at, &other) in later.iter().enumerate() {
                entries[turn][at] = (work[other].0 * inverse, work[other].1);
                earlier[other].push((turn, at));
            }
        }
        Factors { pattern: self, pivots, entries }
    }
}

impl Factors<'_> {
    pub fn log_determinant(&self) -> Jet {
        self.pivots.iter().fold(Jet::default(), |sum, pivot| sum + pivot.ln())
    }

    pub fn solve(&self, right: &[f64]) -> Vec<f64> {
        let (Pattern { turns, later }, mut x) = (self.pattern, vec![0.0; right.len()]);
        turns.iter().zip(right).for_each(|(&turn, &value)| x[turn] = value);
        for turn in 0..x.len() {
            let own = x[turn];
            later[turn].iter().zip(&self.entries[turn]).for_each(|(&other, (lower, _))| x[other] -= lower.0 * own);
        }
        for turn in (0..x.len()).rev() {
            let known: f64 =
                later[turn].iter().zip(&self.entries[turn]).map(|(&other, (_, upper))| upper.0 * x[other]).sum();
            x[turn] = (x[turn] - known) / self.pivots[turn].0;
        }
        turns.iter().map(|&turn| x[turn]).collect()
    }
}
