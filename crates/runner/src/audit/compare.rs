//! Where two values, or two files, differ.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value as Json;

/// Another processor may add numbers up in another order.
const RELATIVE_TOLERANCE: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    pub what: String,
    /// Null where there is nothing.
    pub before: Json,
    pub after: Json,
}

impl Difference {
    pub(super) fn new(what: impl Into<String>, before: impl Serialize, after: impl Serialize) -> Difference {
        Difference { what: what.into(), before: serde_json::json!(before), after: serde_json::json!(after) }
    }
}

fn is_same_number(a: f64, b: f64) -> bool {
    (a - b).abs() <= RELATIVE_TOLERANCE * a.abs().max(b.abs())
}

/// Adds each innermost place where the two differ, named by its dotted path below `what`.
pub fn values(what: &str, before: &Json, after: &Json, found: &mut Vec<Difference>) {
    let below =
        |part: &dyn std::fmt::Display| if what.is_empty() { part.to_string() } else { format!("{what}.{part}") };
    let is_scalar = |item: &Json| !item.is_array() && !item.is_object();
    match (before, after) {
        _ if before == after => {}
        (Json::Object(a), Json::Object(b)) => {
            for key in a.keys().chain(b.keys()).collect::<IndexSet<_>>() {
                values(&below(key), &before[key], &after[key], found);
            }
        }
        // A list of names reads better whole than place by place.
        (Json::Array(a), Json::Array(b)) if a.len() == b.len() || !a.iter().chain(b).all(is_scalar) => {
            (0..a.len().max(b.len())).for_each(|index| values(&below(&index), &before[index], &after[index], found));
        }
        (Json::Number(a), Json::Number(b))
            if (a.is_f64() || b.is_f64()) && a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| is_same_number(a, b)) => {}
        _ => found.push(Difference::new(what, before, after)),
    }
}

/// The first place where two texts differ: a field if both are JSON, and otherwise a line.
pub fn texts(name: &str, before: &str, after: &str) -> Option<Difference> {
    if let (true, Ok(before), Ok(after)) =
        (name.ends_with(".json"), serde_json::from_str(before), serde_json::from_str(after))
    {
        let mut found = Vec::new();
        values("", &before, &after, &mut found);
        return found.into_iter().next().map(|first| Difference { what: format!("{name}, {}", first.what), ..first });
    }
    let (before, after): (Vec<&str>, Vec<&str>) = (before.split('\n').collect(), after.split('\n').collect());
    let line = (0..before.len().max(after.len())).find(|&line| before.get(line) != after.get(line))?;
    Some(Difference::new(format!("{name}, line {}", line + 1), before.get(line), after.get(line)))
}
