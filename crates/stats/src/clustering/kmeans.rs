//! k-means++ from many seeded starts, each iterated until no label changes.

use fastrand::Rng;
use rayon::prelude::*;

use super::{Labels, centres};
use crate::describe::{Points, squared_distance};

/// Lloyd's iteration always ends. This only bounds a cycle of rounding errors.
const MOST_ROUNDS: usize = 1000;

/// The labels with the least inertia. A small sample can afford more starts.
pub fn best(points: &Points, count: usize) -> Labels {
    let starts = (200_000 / points.len()).clamp(100, 1500) as u64;
    let found =
        (0..starts).into_par_iter().map(|seed| (seed, settle(points, seeds(points, count, &mut Rng::with_seed(seed)))));
    found
        .min_by(|(a, of_a), (b, of_b)| of_a.0.total_cmp(&of_b.0).then(a.cmp(b)))
        .map(|(_, (_, labels))| labels)
        .unwrap_or_default()
}

/// Each next centre is a point drawn in proportion to its squared distance from those so far.
fn seeds(points: &Points, count: usize, random: &mut Rng) -> Vec<Vec<f64>> {
    let mut chosen = vec![points.at(random.u32(..points.len() as u32) as usize).to_vec()];
    let mut distances = vec![f64::INFINITY; points.len()];
    while chosen.len() < count {
        let latest = &chosen[chosen.len() - 1];
        distances
            .iter_mut()
            .zip(points.iter())
            .for_each(|(least, point)| *least = least.min(squared_distance(point, latest)));
        let mut left = random.f64() * distances.iter().sum::<f64>();
        let is_drawn = |distance: &f64| {
            left -= distance;
            left < 0.0
        };
        chosen.push(points.at(distances.iter().position(is_drawn).unwrap_or(0)).to_vec());
    }
    chosen
}

/// The inertia and the labels. Hamerly's bounds spare most points the search for their nearest centre.
fn settle(points: &Points, mut held: Vec<Vec<f64>>) -> (f64, Labels) {
    let mut labels = vec![usize::MAX; points.len()];
    // For each point, a bound on how much nearer its own centre is than any other.
    let mut margins = vec![-1.0; points.len()];
    for _ in 0..MOST_ROUNDS {
        let mut has_changed = false;
        for ((point, label), margin) in
            points.iter().zip(&mut labels).zip(&mut margins).filter(|(_, margin)| **margin <= 0.0)
        {
            let (mut nearest, mut second) = ((f64::INFINITY, 0), f64::INFINITY);
            for (distance, centre) in held.iter().map(|centre| squared_distance(point, centre)).zip(0..) {
                if distance < nearest.0 {
                    (second, nearest) = (nearest.0, (distance, centre))
                } else {
                    second = second.min(distance)
                }
            }
            *margin = second.sqrt() - nearest.0.sqrt();
            has_changed |= std::mem::replace(label, nearest.1) != nearest.1;
        }
        if !has_changed {
            break;
        }
        let (mut moved, sizes) = centres(points, &labels, held.len());
        // An empty cluster starts again at the point that is worst served.
        if let Some(empty) = sizes.iter().position(|&size| size == 0) {
            let distances: Vec<f64> =
                points.iter().zip(&labels).map(|(point, &label)| squared_distance(point, &moved[label])).collect();
            moved[empty] = points.at(crate::describe::descending(&distances)[0]).to_vec();
        }
        let shifts: Vec<f64> = held.iter().zip(&moved).map(|(old, new)| squared_distance(old, new).sqrt()).collect();
        let largest = crate::describe::bounds(&shifts).1;
        margins.iter_mut().zip(&labels).for_each(|(margin, &label)| *margin -= shifts[label] + largest);
        held = moved;
    }
    (points.iter().zip(&labels).map(|(point, &label)| squared_distance(point, &held[label])).sum(), labels)
}
