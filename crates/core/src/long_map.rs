//! A map with a figure for each of thousands of entities. Most are only ever listed, so it is indexed late.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use minijinja::value::{Enumerator, Object, ObjectExt};

use crate::Value;

/// So many keys are looked for one by one, which costs about as much as the index.
const SEARCHES: usize = 16;

#[derive(Debug)]
struct LongMap {
    pairs: Vec<(minijinja::Value, minijinja::Value)>,
    searches: AtomicUsize,
    places: OnceLock<foldhash::HashMap<Box<str>, usize>>,
}

impl Value {
    /// A map that is quick to make. No two of its keys may be the same.
    pub fn long_map<'a>(pairs: impl Iterator<Item = (&'a str, Value)>) -> Value {
        let pairs = pairs.map(|(key, value)| (key.into(), value.0)).collect();
        Value(minijinja::Value::from_object(LongMap { pairs, searches: 0.into(), places: OnceLock::new() }))
    }
}

impl Object for LongMap {
    fn get_value(self: &Arc<Self>, key: &minijinja::Value) -> Option<minijinja::Value> {
        let (key, keys) = (key.as_str()?, || self.pairs.iter().map(|(own, _)| own.as_str().unwrap_or_default()));
        let place = match self.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES {
            true => keys().position(|own| own == key)?,
            false => *self.places.get_or_init(|| keys().map(Box::from).zip(0..).collect()).get(key)?,
        };
        Some(self.pairs[place].1.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.mapped_rev_key_value_enumerator(|map| Box::new(map.pairs.iter().cloned()))
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.pairs.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_like_any_map_before_and_after_it_is_indexed() {
        let keys: Vec<String> = (0..40).rev().map(|n| format!("k{n}")).collect();
        let pairs = || keys.iter().map(String::as_str).zip((0..).map(|n: i64| Value::from(n)));
        let (long, plain) = (Value::long_map(pairs()), pairs().collect::<Value>());
        for (key, value) in pairs() {
            assert_eq!((long.get(key), long.get("absent")), (Some(value), None));
        }
        assert_eq!(serde_json::to_string(&long).unwrap(), serde_json::to_string(&plain).unwrap());
        let template = "{{ m | length }} {{ (m | list)[-1] }} {{ m | items | first }} {{ 'k7' in m }} {{ m }}";
        let [long, plain] = [long, plain].map(|map| crate::expr::fill(template, [("m".to_owned(), map)].into()));
        assert_eq!(long.map_err(|error| error.to_string()), plain.map_err(|error| error.to_string()));
    }
}
