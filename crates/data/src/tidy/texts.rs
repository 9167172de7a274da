//! One column of text, from every series of that name.

use std::borrow::Cow;

use indexmap::IndexSet;
use lockgate_core::data::Prefer;
use lockgate_core::text;

use super::Destination;
use crate::gather::Series;
use crate::origin::Origin;
use crate::problem::quote;
use crate::{Panel, TextColumn};

/// Remarks often differ between files, so a conflict here refuses only a run that uses the column.
pub fn build(
    header: String,
    group: &[Series],
    destinations: &[Destination],
    prefer: Option<Prefer>,
    panel: &mut Panel,
) {
    let mut held = vec![None::<(u32, Origin)>; panel.rows.len()];
    let mut words = IndexSet::<String>::new();
    let mut conflict = None;
    for (record, word, origin) in group.iter().flat_map(|series| cells(series, destinations)) {
        let word = words.get_index_of(&*word).unwrap_or_else(|| words.insert_full(word.into_owned()).0) as u32;
        for row in destinations[record].rows.clone() {
            let cell = held[row as usize].get_or_insert((word, origin));
            let [first, last] = if cell.1 <= origin { [*cell, (word, origin)] } else { [(word, origin), *cell] };
            conflict = conflict.or((first.0 != last.0).then_some([first, last]));
            *cell = if prefer == Some(Prefer::First) { first } else { last };
        }
    }
    let problem = conflict.filter(|_| prefer.is_none()).map(|pair| {
        let [(a, at_a), (b, at_b)] =
            pair.map(|(word, origin)| (quote(&words[word as usize]), panel.places.name(origin)));
        text!(
            "{header}：{at_a}（{a}）与 {at_b}（{b}）说法不一。如要使用这一列，请改正其一，或加上 `--prefer first` 或 `--prefer last`。",
            "{header}: {at_a} ({a}) and {at_b} ({b}) disagree. To use this column, correct one, or add `--prefer first` or `--prefer last`."
        )
    });
    panel.notes.extend(problem.clone());
    let cells = held.into_iter().map(|cell| cell.map_or(0, |(word, _)| word + 1)).collect();
    panel.text_columns.push(TextColumn { header, cells, words: words.into_iter().collect(), problem });
}

/// Each text with its record and its cell. A number among texts counts as one.
fn cells<'a>(
    series: &'a Series,
    destinations: &'a [Destination],
) -> impl Iterator<Item = (usize, Cow<'a, str>, Origin)> {
    let text = |word: u32| Cow::from(&series.words[word as usize]);
    let kept = destinations.iter().enumerate().filter_map(move |(record, destination)| {
        let number = || series.values.get(record).filter(|value| !value.is_nan()).map(|value| value.to_string().into());
        let word = series.texts.get(record).and_then(|word| word.checked_sub(1)).map(text).or_else(number)?;
        Some((record, word, series.origins.get(record, destination.anchor)))
    });
    let replaced = series.replaced.iter().map(move |&(record, word, origin)| (record, text(word), origin));
    let displaced = series.displaced.iter().map(|(&record, &(value, origin))| (record, value, origin));
    let numbers = series
        .clashes
        .iter()
        .copied()
        .chain(displaced)
        .map(|(record, value, origin)| (record, value.to_string().into(), origin));
    kept.chain(replaced).chain(numbers)
}
