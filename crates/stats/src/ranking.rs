//! Entities in the order of a score.

use serde_json::Number;

use crate::describe::descending;
use crate::result::said;
use crate::{Cell, ChartKind, Figure, Fit, Sample, Series};

const SHOWN: usize = 20;

/// A figure of each entity: its field, its measure, its heading in both languages, and its value in each row.
pub struct Score<'a> {
    pub field: &'a str,
    pub measure: &'a str,
    pub heading: (&'a str, &'a str),
    pub values: &'a [f64],
}

/// Of a cross-section, by the first of `scores`. Those within `tie` of each other share the best rank.
pub fn report(sample: &Sample, scores: &[Score], tie: f64, fit: &mut Fit) {
    let (first, order) = (&scores[0], descending(scores[0].values));
    let mut ranks = vec![1; order.len()];
    for (place, pair) in order.windows(2).enumerate() {
        ranks[pair[1]] = if first.values[pair[0]] - first.values[pair[1]] <= tie { ranks[pair[0]] } else { place + 2 };
    }
    for score in scores {
        fit.set_by_entity(
            score.field,
            order.iter().map(|&row| (sample.entity[row], Number::from_f64(score.values[row]))),
        );
    }
    fit.set_by_entity("ranks", order.iter().map(|&row| (sample.entity[row], Some(ranks[row].into()))));

    let mut shown = sample.shown(&order, SHOWN);
    shown.extend(order.last().filter(|last| !shown.contains(last)));
    for &row in &shown {
        let own = scores.iter().map(|score| (score.measure, score.values[row])).chain([("rank", ranks[row] as f64)]);
        fit.figures.extend(own.map(|(measure, value)| Figure::new(measure, value).of_entity(sample.entity[row])));
    }
    let rows = shown.iter().map(|&row| {
        let values = scores.iter().map(|score| Cell::Number(score.values[row]));
        [Cell::Entity(sample.entity[row]), Cell::Label(ranks[row] as i64)].into_iter().chain(values).collect()
    });
    let (zh, en) = first.heading;
    let (zh_title, en_title) = match shown.len() < order.len() {
        true => (format!("{zh}（前 {SHOWN} 位及末位）"), format!("{en} (the first {SHOWN}, and the last)")),
        false => (zh.to_owned(), en.to_owned()),
    };
    let headings: Vec<_> =
        [("名称", "Name"), ("位次", "Rank")].into_iter().chain(scores.iter().map(|score| score.heading)).collect();
    fit.table((&zh_title, &en_title), &headings, rows);
    let bars = shown.iter().map(|&row| (Cell::Entity(sample.entity[row]), first.values[row]));
    fit.chart((&zh_title, &en_title), ChartKind::Bar, [Series::new(said(zh, en), bars)]);
}
