//! Values as the log holds them: JSON, with tags for handles and blobs.
//!
//! A map of the user's whose first key starts with `$` is wrapped in `$map`, so no value can pose as a tag.

use std::collections::HashMap;

use minijinja::value::ValueKind;
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::{Blob, Error, Handle, Result, Value};

/// A value whose JSON is longer than this is stored once, as a blob.
const INLINE_BYTES: usize = 4096;

pub struct Tagged<'a>(pub &'a Value);

impl Serialize for Tagged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = self.0;
        if let Some(handle) = value.0.downcast_object_ref::<Handle>() {
            let mut map = serializer.serialize_map(Some(2))?;
            map.serialize_entry("$handle", &handle.kind)?;
            map.serialize_entry("fields", &Tagged(&handle.fields))?;
            return map.end();
        }
        match (value.items(), value.fields()) {
            (Some(items), _) => serializer.collect_seq(items.iter().map(Tagged)),
            (_, Some(fields)) if fields.first().is_some_and(|(name, _)| name.starts_with('$')) => {
                let pairs: Vec<_> = fields.iter().map(|(name, value)| (name, Tagged(value))).collect();
                serializer.collect_map([("$map", pairs)])
            }
            (_, Some(fields)) => serializer.collect_map(fields.iter().map(|(name, value)| (name, Tagged(value)))),
            _ => value.serialize(serializer),
        }
    }
}

/// The value to write into a record. If it is large, that is a reference to a blob added to `blobs`.
pub fn pack(value: &Value, blobs: &mut Vec<Blob>) -> Result<Value> {
    if value.0.as_object().is_none() && value.as_str().is_none_or(|text| text.len() <= INLINE_BYTES) {
        return Ok(value.clone());
    }
    let json = serde_json::to_vec(&Tagged(value)).map_err(unstorable)?;
    // A record is nested itself, and its reader stops at 128 levels.
    let may_be_deep = || json.iter().filter(|byte| matches!(byte, b'[' | b'{')).count() > 100;
    if json.len() <= INLINE_BYTES && !may_be_deep() {
        return serde_json::from_slice(&json).map_err(unstorable);
    }
    let blob = Blob::new(json);
    let reference = [("$blob", Value::from(blob.hash()))].into_iter().collect();
    blobs.push(blob);
    Ok(reference)
}

fn unstorable(error: serde_json::Error) -> Error {
    Error::Store(format!("a value does not fit the run log: {error}"))
}

/// Turns packed values back, reading each blob once.
pub struct Unpacker<'a> {
    read: &'a dyn Fn(&Blob) -> Result<std::sync::Arc<[u8]>>,
    seen: HashMap<String, Value>,
}

impl<'a> Unpacker<'a> {
    pub fn new(read: &'a dyn Fn(&Blob) -> Result<std::sync::Arc<[u8]>>) -> Unpacker<'a> {
        Unpacker { read, seen: HashMap::new() }
    }

    pub fn unpack(&mut self, packed: &Value) -> Result<Value> {
        match packed.0.kind() {
            ValueKind::Seq => return packed.items().unwrap_or_default().iter().map(|item| self.unpack(item)).collect(),
            ValueKind::Map => {}
            _ => return Ok(packed.clone()),
        }
        let fields = packed.fields().unwrap_or_default();
        match fields.first().map(|(tag, content)| (tag.as_str(), content.as_str().unwrap_or(""), content)) {
            Some(("$blob", hash, _)) => self.blob(hash),
            Some(("$handle", kind, _)) => {
                Ok(Handle::new(kind, self.unpack(&packed.get("fields").unwrap_or_default())?).into())
            }
            Some(("$map", _, pairs)) => {
                let pairs: Vec<(String, Value)> = pairs.parse()?;
                pairs.iter().map(|(name, value)| Ok((name, self.unpack(value)?))).collect()
            }
            _ => fields.iter().map(|(name, value)| Ok((name, self.unpack(value)?))).collect(),
        }
    }

    fn blob(&mut self, hash: &str) -> Result<Value> {
        if !self.seen.contains_key(hash) {
            let bytes = (self.read)(&Blob::named(hash.to_owned()))?;
            let value = self.unpack(&serde_json::from_slice(&bytes).map_err(unstorable)?)?;
            self.seen.insert(hash.to_owned(), value);
        }
        Ok(self.seen[hash].clone())
    }
}
