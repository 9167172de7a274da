//! Removing entity and period effects from a column, exactly, on any unbalanced panel.

use faer::Mat;

use crate::inference::pseudo_inverse;
use crate::sample::{groups, sizes};
use crate::{Effects, Refusal, Sample, Selection, message};

/// A row alone in its group is fitted exactly: it adds nothing, and would make the errors look too small.
pub fn drop_singletons(selection: &mut Selection, effects: Effects) {
    loop {
        let (of_entity, of_period) = (sizes(&selection.sample.entity), sizes(&selection.sample.period));
        let alone = message!(
            "singletons",
            "该主体或该期只有这一行，固定效应会把它完全吸收",
            "the row is alone in its entity or period, so a fixed effect absorbs it"
        );
        let has_company = |sample: &Sample, row: usize| {
            of_entity[&sample.entity[row]] > 1 && (effects == Effects::Entity || of_period[&sample.period[row]] > 1)
        };
        if !selection.keep(alone, has_company) {
            return;
        }
    }
}

struct Grouping {
    of_row: Vec<usize>,
    count: usize,
}

pub struct Absorber {
    /// Removed by subtracting means.
    larger: Grouping,
    sizes: Vec<f64>,
    /// Removed by solving for its dummies, with the inverse of their cross-products.
    smaller: Option<(Grouping, Mat<f64>)>,
    /// How many parameters the effects stand for.
    pub absorbed: usize,
}

impl Absorber {
    pub fn new(sample: &Sample, effects: Effects) -> Result<Absorber, Refusal> {
        let [entities, periods] =
            [groups(&sample.entity), groups(&sample.period)].map(|(of_row, count)| Grouping { of_row, count });
        let (larger, smaller) = match effects {
            Effects::Entity => (entities, None),
            Effects::TwoWay if periods.count > entities.count => (periods, Some(entities)),
            Effects::TwoWay => (entities, Some(periods)),
        };
        let mut members = vec![Vec::new(); larger.count];
        larger.of_row.iter().enumerate().for_each(|(row, &group)| members[group].push(row));
        let mut absorbed = larger.count;
        let smaller = smaller.map(|smaller| {
            let mut products = Mat::<f64>::zeros(smaller.count, smaller.count);
            for rows in &members {
                for &row in rows {
                    let own = smaller.of_row[row];
                    products[(own, own)] += 1.0;
                    rows.iter().for_each(|&other| products[(own, smaller.of_row[other])] -= 1.0 / rows.len() as f64);
                }
            }
            let (inverse, rank) = pseudo_inverse(&products)?;
            absorbed += rank;
            Ok((smaller, inverse))
        });
        let (smaller, sizes) = (smaller.transpose()?, members.iter().map(|rows| rows.len() as f64).collect());
        Ok(Absorber { larger, sizes, smaller, absorbed })
    }

    /// How many of its parameters do not lie inside the clusters, with one for the intercept.
    pub fn outside(&self, clusters: &[usize]) -> usize {
        let is_nested = |grouping: &&Grouping| {
            let mut of_group = vec![None; grouping.count];
            grouping
                .of_row
                .iter()
                .zip(clusters)
                .all(|(&group, cluster)| *of_group[group].get_or_insert(cluster) == cluster)
        };
        let groupings = [&self.larger].into_iter().chain(self.smaller.iter().map(|(smaller, _)| smaller));
        self.absorbed.saturating_sub(groupings.filter(is_nested).map(|grouping| grouping.count - 1).sum()).max(1)
    }

    /// What is left of `column` once the effects are removed.
    pub fn residual(&self, column: &[f64]) -> Vec<f64> {
        let mut left = column.to_vec();
        self.subtract_means(&mut left);
        if let Some((smaller, inverse)) = &self.smaller {
            let sums = sums(smaller, &left);
            let effects: Vec<f64> = (0..smaller.count)
                .map(|i| sums.iter().enumerate().map(|(j, sum)| inverse[(i, j)] * sum).sum())
                .collect();
            left.iter_mut().zip(&smaller.of_row).for_each(|(value, &group)| *value -= effects[group]);
            self.subtract_means(&mut left);
        }
        left
    }

    fn subtract_means(&self, column: &mut [f64]) {
        let mut means = sums(&self.larger, column);
        means.iter_mut().zip(&self.sizes).for_each(|(sum, size)| *sum /= size);
        column.iter_mut().zip(&self.larger.of_row).for_each(|(value, &group)| *value -= means[group]);
    }
}

fn sums(grouping: &Grouping, column: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; grouping.count];
    // The rows of a group mostly lie together, and are summed in a register.
    let (mut group, mut sum) = (0, 0.0);
    for (&own, value) in grouping.of_row.iter().zip(column) {
        if own != group {
            sums[group] += sum;
            (group, sum) = (own, 0.0);
        }
        sum += value;
    }
    sums.get_mut(group).into_iter().for_each(|last| *last += sum);
    sums
}
