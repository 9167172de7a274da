//! Values as the log holds them: JSON, with tags for handles and blobs.
//!
//! A map of the user's whose first key starts with `$` is wrapped in `$map`, so no value can pose as a tag.

use std::collections::HashMap;
use std::sync::Arc;

use minijinja::value::ValueKind;
use serde::Serialize;

use crate::{Blob, Error, Handle, Result, Value};

/// A value whose JSON is longer than this is stored once, as a blob. So is such a part of a larger value.
const INLINE_BYTES: usize = 4096;
/// A level of a value takes up to three of JSON, whose reader stops at 128.
const INLINE_LEVELS: usize = 32;

struct Writer<'a> {
    json: Vec<u8>,
    /// Where large parts go. Without it they stay in place.
    blobs: Option<&'a mut Vec<Blob>>,
}

impl Writer<'_> {
    fn plain(&mut self, value: &impl Serialize) {
        // Neither a scalar nor a buffer can fail.
        let _ = serde_json::to_writer(&mut self.json, value);
    }

    fn raw(&mut self, text: &str) {
        self.json.extend_from_slice(text.as_bytes());
    }

    fn separated<T>(&mut self, open: &str, parts: impl Iterator<Item = T>, close: &str, each: impl Fn(&mut Self, T)) {
        self.raw(open);
        for (index, part) in parts.enumerate() {
            self.raw(if index == 0 { "" } else { "," });
            each(self, part);
        }
        self.raw(close);
    }

    fn value(&mut self, value: &minijinja::Value, level: usize) {
        let start = self.json.len();
        if let Some(handle) = value.downcast_object_ref::<Handle>() {
            self.raw(r#"{"$handle":"#);
            self.plain(&handle.kind);
            self.raw(r#","fields":"#);
            self.value(&handle.fields.0, level + 1);
            self.raw("}");
        } else if matches!(value.kind(), ValueKind::Seq | ValueKind::Iterable) {
            self.separated("[", value.try_iter().into_iter().flatten(), "]", |out, item| out.value(&item, level + 1));
        } else if let Some(pairs) = value.as_object().and_then(|map| map.try_iter_pairs()) {
            let mut pairs = pairs.map(|(name, field)| (name.to_string(), field)).peekable();
            let [open, before, between, after, close] = match pairs.peek() {
                Some((name, _)) if name.starts_with('$') => [r#"{"$map":["#, "[", ",", "]", "]}"],
                _ => ["{", "", ":", "", "}"],
            };
            self.separated(open, pairs, close, |out, (name, field)| {
                out.raw(before);
                out.plain(&name);
                out.raw(between);
                out.value(&field, level + 1);
                out.raw(after);
            });
        } else {
            self.plain(value);
        }
        let is_deep = level > 0 && level.is_multiple_of(INLINE_LEVELS) && value.as_object().is_some();
        if let Some(blobs) = self.blobs.as_mut().filter(|_| is_deep || self.json.len() - start > INLINE_BYTES) {
            let blob = Blob::new(&self.json[start..]);
            let reference = format!(r#"{{"$blob":"{}"}}"#, blob.hash());
            blobs.push(blob);
            self.json.truncate(start);
            self.raw(&reference);
        }
    }
}

/// The value to write into a record. Its large parts are added to `blobs`, and it refers to them.
pub fn pack(value: &Value, blobs: &mut Vec<Blob>) -> Result<Value> {
    if value.0.as_object().is_none() && value.as_str().is_none_or(|text| text.len() <= INLINE_BYTES) {
        return Ok(value.clone());
    }
    let mut writer = Writer { json: Vec::new(), blobs: Some(blobs) };
    writer.value(&value.0, 0);
    serde_json::from_slice(&writer.json).map_err(unstorable)
}

/// A hash of `labels` and `values`. Stored keys are made with it, so what it gives must never change.
pub fn digest<'a>(labels: &impl Serialize, values: impl IntoIterator<Item = &'a Value>) -> Arc<str> {
    let mut writer = Writer { json: Vec::with_capacity(256), blobs: None };
    writer.plain(labels);
    for value in values {
        writer.raw("\n");
        writer.value(&value.0, 0);
    }
    blake3::hash(&writer.json).to_hex().as_str().into()
}

fn unstorable(error: serde_json::Error) -> Error {
    Error::Store(format!("a value does not fit the run log: {error}"))
}

/// Turns packed values back, reading each blob once.
pub struct Unpacker<'a> {
    read: &'a dyn Fn(&Blob) -> Result<Arc<[u8]>>,
    seen: HashMap<String, Value>,
}

impl<'a> Unpacker<'a> {
    pub fn new(read: &'a dyn Fn(&Blob) -> Result<Arc<[u8]>>) -> Unpacker<'a> {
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
