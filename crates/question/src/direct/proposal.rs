//! A model's proposal must keep all that the question names, and may bring no number of its own.

use lockgate_core::{Text, text};

use super::ask::{Ask, Base, Place, Reference, Shape};
use super::{Named, Table};

pub fn vet_proposal(asks: &[Ask], named: &Named, table: &Table) -> Result<(), Text> {
    let mut proposed = Named::default();
    asks.iter().for_each(|ask| gather(ask, &mut proposed));
    let id = |metric: &String| table.column(metric).map_or(metric.clone(), |column| column.id.clone());
    let code = |place: &Place| match place {
        Place::Entity(name) | Place::Parent(name) => {
            let entity = table.panel.entities.iter().find(|entity| entity.names().any(|own| own == name));
            Some(entity.map_or(name.clone(), |entity| entity.code.clone()))
        }
        _ => None,
    };
    let [metrics, named_metrics] = [&proposed, named].map(|all| all.metrics.iter().map(id).collect::<Vec<_>>());
    let [places, named_places] = [&proposed, named].map(|all| all.places.iter().filter_map(code).collect::<Vec<_>>());
    let dropped = (named_metrics.into_iter().find(|metric| !metrics.contains(metric)))
        .or_else(|| named_places.iter().find(|place| !places.contains(place)).cloned())
        .or_else(|| named.periods.iter().find(|period| !proposed.periods.contains(period)).map(ToString::to_string));
    if let Some(dropped) = dropped {
        return Err(text!("它漏掉了问题里的 {dropped}", "it leaves out {dropped}, which the question names"));
    }
    let is_invented = |number: &&f64| **number != 0.0 && !named.numbers.iter().any(|own| own.abs() == number.abs());
    let invented = places.into_iter().find(|place| !named_places.contains(place));
    match invented.or_else(|| proposed.numbers.iter().find(is_invented).map(ToString::to_string)) {
        Some(invented) => Err(text!("问题里没有 {invented}", "the question does not name {invented}")),
        None => Ok(()),
    }
}

fn gather(ask: &Ask, all: &mut Named) {
    for quantity in &ask.quantities {
        all.metrics.extend([&quantity.metric].into_iter().chain(&quantity.over).cloned());
        all.places.extend(quantity.share_of.clone());
    }
    all.places.extend(ask.places.iter().chain(&ask.among).cloned());
    all.periods.extend(&ask.periods);
    all.periods.extend(match ask.base {
        Base::Period(base) => Some(base),
        Base::EndOfYear(year) => Some(lockgate_core::period::Period::year(year)),
        _ => None,
    });
    let gap = if let Shape::Gap { to, .. } = &ask.shape { Some(to) } else { None };
    for reference in ask.conditions.iter().map(|condition| &condition.bound).chain(gap) {
        match reference {
            Reference::Amount(amount) => all.numbers.push(amount.value),
            Reference::Place(place) => all.places.push(place.clone()),
            Reference::Metric(metric) => all.metrics.push(metric.clone()),
            _ => {}
        }
    }
}
