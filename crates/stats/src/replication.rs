//! A request's rows as another program would take them, and what they show of its design.

use std::borrow::Cow;
use std::collections::HashMap;

use crate::causal::Starts;
use crate::sample::{groups, groups_of};
use crate::{Request, Sample};

/// Columns under names that are safe in any script, each with the sample's column that it holds, if it is one.
///
/// `id` and `cluster` number the entities and the clusters. For a policy, `t` counts the periods from 1, `cohort` is the
/// first treated one or 0, and `on` is 1 under the treatment.
pub fn panel<'a>(sample: &'a Sample, request: &Request) -> Vec<(String, Option<String>, Cow<'a, [f64]>)> {
    let from_one = |(numbers, _): (Vec<usize>, usize)| {
        numbers.into_iter().map(|number| number as f64 + 1.0).collect::<Cow<[f64]>>()
    };
    let mut columns = vec![("id".to_owned(), None, from_one(groups(&sample.entity)))];
    match Starts::required(sample, request) {
        Ok(starts) => {
            let t = from_one(groups(&sample.period));
            let cohort = starts
                .event_times(sample)
                .into_iter()
                .zip(t.iter())
                .map(|(time, t)| time.map_or(0.0, |time| t - time as f64))
                .collect();
            columns.extend(
                [("t", t), ("cohort", cohort), ("on", starts.dummy(sample).into())]
                    .map(|(name, values)| (name.to_owned(), None, values)),
            );
        }
        Err(_) => columns.push(("t".into(), None, sample.period.iter().map(|&period| period as f64).collect())),
    }
    let single = [("y", &request.target_metric), ("m", &request.mediator), ("weight", &request.weight_field)];
    let single = single.into_iter().filter_map(|(name, own)| Some((name.to_owned(), own.as_ref()?)));
    let has_no_other_role = |name: &&String| {
        !request.endogenous.contains(name)
            && !request.instruments.contains(name)
            && request.mediator.as_ref() != Some(name)
    };
    let lists = [
        ("x", request.feature_metrics.iter().filter(has_no_other_role).collect::<Vec<_>>()),
        ("w", request.endogenous.iter().collect()),
        ("z", request.instruments.iter().collect()),
    ];
    let listed = lists
        .into_iter()
        .flat_map(|(letter, list)| (1..).zip(list).map(move |(number, own)| (format!("{letter}{number}"), own)));
    columns.extend(
        single.chain(listed).filter_map(|(name, own)| Some((name, Some(own.clone()), sample.column(own).ok()?.into()))),
    );
    for (name, own) in
        [("cluster", &request.cluster_field), ("region", &request.period_effects_by), ("group", &request.group_field)]
    {
        match own.as_ref().and_then(|own| sample.column(own).ok()) {
            Some(values) => columns.push((name.into(), own.clone(), from_one(groups_of(values)))),
            None if name == "cluster" => columns.push((name.into(), None, from_one(groups(&sample.entity)))),
            None => {}
        }
    }
    columns
}

/// Whether whole groups got the treatment together, or have one value of the first explanatory metric in each period.
/// `group_of` is by entity.
pub fn is_set_by(sample: &Sample, request: &Request, group_of: &[usize]) -> bool {
    let first = || Some(sample.column(request.endogenous.first().or(request.feature_metrics.first())?).ok()?.to_vec());
    let is_a_policy = request.treatment_field.is_some() || request.cohort_field.is_some();
    let values =
        if is_a_policy { Starts::required(sample, request).ok().map(|starts| starts.dummy(sample)) } else { first() };
    let is_alike_within = |values: &[f64], group: &dyn Fn(usize) -> usize| {
        let mut seen = HashMap::new();
        (0..sample.len()).all(|row| {
            *seen.entry((group(sample.entity[row]), sample.period[row])).or_insert(values[row]) == values[row]
        })
    };
    values
        .is_some_and(|values| is_alike_within(&values, &|entity| group_of[entity]) && !is_alike_within(&values, &|_| 0))
}
