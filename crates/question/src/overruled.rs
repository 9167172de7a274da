//! Inputs that say something else than the question does.

use lockgate_core::job::{Job, Origin};
use lockgate_core::period::Period;
use lockgate_core::route::{FAMILY_INPUT, METHOD_INPUT};
use lockgate_core::spec::FieldType;
use lockgate_core::{Catalog, Value, Values};
use lockgate_data::Panel;

use crate::Names;

/// An input that was given, and the words of the question that it wins over.
#[derive(Clone, Debug, PartialEq)]
pub struct Overruled {
    pub input: String,
    pub words: String,
    /// Another input that those words fill. The given one counts only if that is set to nothing.
    pub rival: Option<String>,
}

pub fn overruled(catalog: &Catalog, job: &Job, named: Option<(&Panel, &Names)>, this_year: i64) -> Vec<Overruled> {
    let is_given = |name: &String| job.origins.get(name) == Some(&Origin::Request);
    let mut bare = job.clone();
    (bare.inputs, bare.origins) = Default::default();
    bare.reading = lockgate_core::gate::GateVerdict::open();
    if crate::fill_slots(catalog, &mut bare, named, this_year).is_err() {
        return Vec::new();
    }
    let differs = |(name, origin): (&String, &Origin)| match origin {
        Origin::Question { words } | Origin::Policy { words, .. } if is_given(name) => {
            let is_same = written(&job.inputs[name], named, catalog) == written(bare.inputs.get(name)?, named, catalog);
            (!is_same).then(|| Overruled { input: name.clone(), words: words.clone(), rival: None })
        }
        _ => None,
    };
    // A name that the data lacks fills nothing, and is passed over all the same.
    let unsettled = bare.reading.missing_inputs.iter().filter(|name| is_given(name));
    let unsettled = unsettled.map(|name| Overruled { input: name.clone(), words: job.question.clone(), rival: None });
    bare.origins
        .iter()
        .filter_map(differs)
        .chain(unsettled)
        .chain(of_model(catalog, job))
        .chain(of_reach(catalog, job, named))
        .collect()
}

/// A value's items in order, with each column by its id.
fn written(value: &Value, named: Option<(&Panel, &Names)>, catalog: &Catalog) -> Vec<String> {
    let id = |item: &Value| {
        let text = item.preview(500);
        let column = named.and_then(|(panel, _)| panel.column(&text, catalog.vocabulary()).ok());
        column.map_or(text, |column| column.id.clone())
    };
    let mut items: Vec<String> = value.items().unwrap_or_else(|| vec![value.clone()]).iter().map(id).collect();
    items.sort();
    items
}

/// How far ahead to look is said by a horizon or by a period after the data. One may be given, and the other asked.
fn of_reach(catalog: &Catalog, job: &Job, named: Option<(&Panel, &Names)>) -> Option<Overruled> {
    let last = named?.0.periods.last()?;
    let says_how_far = |name: &String| match (catalog.input_on(&job.route, name).kind, job.inputs.get(name)) {
        (FieldType::Horizon, Some(value)) => !value.is_none(),
        (FieldType::Period, Some(value)) => {
            value.parse::<Period>().is_ok_and(|period| period.in_year() > last.in_year())
        }
        _ => false,
    };
    let mut reaches = job.origins.iter().filter(|(name, _)| says_how_far(name));
    let (given, _) = reaches.clone().find(|(_, origin)| **origin == Origin::Request)?;
    reaches.find_map(|(name, origin)| match origin {
        Origin::Question { words } => {
            Some(Overruled { input: given.clone(), words: words.clone(), rival: Some(name.clone()) })
        }
        _ => None,
    })
}

/// The family or the method, if the question names another.
fn of_model(catalog: &Catalog, job: &Job) -> Option<Overruled> {
    let taken = job.route.model_family.as_ref()?;
    let asked = catalog.route_model_family(&job.question, &Values::new()).ok()?;
    let method = catalog.model_family(&asked.model_family_id).ok()?.methods.get(asked.model_method.as_deref()?)?;
    let names_method = asked.matched_terms.iter().any(|term| method.route_terms.has(term));
    let differs =
        asked.model_family_id != taken.model_family_id || names_method && asked.model_method != taken.model_method;
    let input =
        [METHOD_INPUT, FAMILY_INPUT].into_iter().find(|name| job.origins.get(*name) == Some(&Origin::Request))?;
    let words = asked.matched_terms.first().filter(|_| differs)?;
    Some(Overruled { input: input.to_owned(), words: words.clone(), rival: None })
}
