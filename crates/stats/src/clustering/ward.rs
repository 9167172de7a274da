//! Ward's method by nearest-neighbour chains, which need no matrix of distances.

use super::Labels;
use crate::describe::{Points, squared_distance};

/// The labels that are left at each of `counts`.
pub fn cuts(points: &Points, counts: &[usize]) -> Vec<Labels> {
    let merges = merges(points);
    let cut = |&count: &usize| {
        let mut parents: Labels = (0..points.len()).collect();
        merges[..points.len() - count].iter().for_each(|&(_, kept, gone)| parents[gone] = kept);
        // A cluster goes by its first row, so a parent comes before its children.
        (0..points.len()).for_each(|row| parents[row] = parents[parents[row]]);
        parents
    };
    counts.iter().map(cut).collect()
}

/// Each merge's cost and its two clusters, cheapest first.
fn merges(points: &Points) -> Vec<(f64, usize, usize)> {
    let mut centres: Vec<Vec<f64>> = points.iter().map(<[f64]>::to_vec).collect();
    let (mut sizes, mut active): (Vec<f64>, Vec<usize>) = (vec![1.0; points.len()], (0..points.len()).collect());
    let (mut chain, mut merges) = (Vec::new(), Vec::new());
    while active.len() > 1 {
        let own = chain.pop().unwrap_or(active[0]);
        let cost = |other: usize| {
            (
                sizes[own] * sizes[other] / (sizes[own] + sizes[other])
                    * squared_distance(&centres[own], &centres[other]),
                other,
            )
        };
        // The one before it in the chain wins a tie, or the chain could go round.
        let others = chain.last().into_iter().chain(&active).filter(|&&other| other != own);
        let Some((cost, nearest)) = others.map(|&other| cost(other)).min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        if chain.pop_if(|last| *last == nearest).is_none() {
            chain.extend([own, nearest]);
            continue;
        }
        let (kept, gone) = (own.min(nearest), own.max(nearest));
        let share = sizes[gone] / (sizes[kept] + sizes[gone]);
        centres[kept] =
            centres[kept].iter().zip(&centres[gone]).map(|(kept, gone)| kept + share * (gone - kept)).collect();
        sizes[kept] += sizes[gone];
        active.retain(|&other| other != gone);
        merges.push((cost, kept, gone));
    }
    merges.sort_by(|a, b| a.0.total_cmp(&b.0));
    merges
}
