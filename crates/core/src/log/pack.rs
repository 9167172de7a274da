//! Values as the log holds them: JSON, with tags for handles, blobs and the pieces of a list.
//!
//! A map of the user's whose first key starts with `$` is wrapped in `$map`, so no value can pose as a tag.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use minijinja::value::ValueKind;
use serde::{Deserialize, Serialize};

use crate::list::{List, Shape, is_list};
use crate::log::Blob;
use crate::record::Record;
use crate::{Error, Handle, Result, Value, text};

/// A value whose JSON is longer than this is stored once, as a blob. So is such a part of a larger value.
const INLINE_BYTES: usize = 4096;
/// A level of a value takes up to three of JSON, whose reader stops at 128.
const INLINE_LEVELS: usize = 32;
/// Under [`Hashing::Chained`], a list of more items than this is hashed an item at a time.
const UNCHAINED_ITEMS: usize = 32;

/// How values go into the keys of a run's steps. A run keeps to the way that it started with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hashing {
    /// As their JSON.
    #[default]
    Whole,
    /// A long list as a chain of hashes, which a longer one goes on from.
    Chained,
}

/// The large values that a run's steps have read lately, each as it goes into a key. The next step is likely to read them too.
#[derive(Default)]
pub struct Recent(VecDeque<(minijinja::Value, Vec<u8>)>);

impl Recent {
    const MOST: usize = 8;
    /// A value of fewer parts is as quickly written again.
    const FEWEST_PARTS: usize = 200;
    const MOST_BYTES: usize = 1 << 20;
}

struct Writer<'a> {
    json: Vec<u8>,
    /// How many values it has written, at any depth.
    parts: usize,
    purpose: Purpose<'a>,
}

enum Purpose<'a> {
    Hash(Hashing, &'a mut Recent),
    /// Large parts go to `blobs`. The log has those with a hash in `stored` already.
    Store {
        blobs: &'a mut Vec<Blob>,
        stored: &'a HashSet<String>,
    },
}

impl Writer<'_> {
    fn plain(&mut self, value: &impl Serialize) {
        // Neither a scalar nor a buffer can fail.
        let _ = serde_json::to_writer(&mut self.json, value);
    }

    fn raw(&mut self, text: &str) {
        // Most are one byte or none, for which a call to copy them costs more than they do.
        text.bytes().for_each(|byte| self.json.push(byte));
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
        // An argument may be a list of what earlier steps wrote.
        let (Purpose::Hash(_, Recent(recent)), 0 | 1, Some(_)) = (&self.purpose, level, value.as_object()) else {
            return self.write(value, level);
        };
        if let Some((_, json)) = recent.iter().find(|(known, _)| minijinja::tests::is_sameas(known, value)) {
            return self.json.extend_from_slice(json);
        }
        let (start, parts) = (self.json.len(), self.parts);
        self.write(value, level);
        if let Purpose::Hash(_, Recent(recent)) = &mut self.purpose
            && self.parts - parts >= Recent::FEWEST_PARTS
            && self.json.len() - start <= Recent::MOST_BYTES
        {
            recent.truncate(Recent::MOST - 1);
            recent.push_front((value.clone(), self.json[start..].to_vec()));
        }
    }

    fn write(&mut self, value: &minijinja::Value, level: usize) {
        let start = self.json.len();
        self.parts += 1;
        if value.as_object().is_none() {
            self.plain(value);
        } else if let Some(handle) = value.downcast_object_ref::<Handle>() {
            self.raw(r#"{"$handle":"#);
            self.plain(&handle.kind);
            self.raw(r#","fields":"#);
            self.value(&handle.fields.0, level + 1);
            self.raw("}");
        } else if let Purpose::Store { .. } = self.purpose
            && let Some(list) = value.downcast_object_ref::<List>()
        {
            self.pieces(list, level);
        } else if let Purpose::Hash(Hashing::Chained, _) = self.purpose
            && is_list(value)
            && value.len().unwrap_or_else(|| value.try_iter().map_or(0, Iterator::count)) > UNCHAINED_ITEMS
        {
            self.chained(value);
        } else if let Some(items) = value.downcast_object_ref::<Vec<minijinja::Value>>() {
            self.separated("[", items.iter(), "]", |out, item| out.value(item, level + 1));
        } else if is_list(value) {
            self.separated("[", value.try_iter().into_iter().flatten(), "]", |out, item| out.value(&item, level + 1));
        } else if let Some(Record(fields)) = value.downcast_object_ref() {
            self.map(fields.iter().map(|(name, field)| (*name, field)), level);
        } else if let Some(pairs) = value.as_object().and_then(|map| map.try_iter_pairs()) {
            let pairs: Vec<_> = pairs.collect();
            self.map(pairs.iter().map(|(key, field)| (name_of(key), field)), level);
        } else {
            self.plain(value);
        }
        let is_deep = level > 0 && level.is_multiple_of(INLINE_LEVELS) && value.as_object().is_some();
        if is_deep || self.json.len() - start > INLINE_BYTES {
            self.move_to_blob(start);
        }
    }

    fn map<'v>(&mut self, pairs: impl Iterator<Item = (impl AsRef<str>, &'v minijinja::Value)>, level: usize) {
        let mut pairs = pairs.peekable();
        let [open, before, between, after, close] = match pairs.peek() {
            Some((name, _)) if name.as_ref().starts_with('$') => [r#"{"$map":["#, "[", ",", "]", "]}"],
            _ => ["{", "", ":", "", "}"],
        };
        self.separated(open, pairs, close, |out, (name, field)| {
            out.raw(before);
            out.plain(&name.as_ref());
            out.raw(between);
            out.value(field, level + 1);
            out.raw(after);
        });
    }

    /// Puts a reference in place of all that was written from `start` on, if this is for the store. Gives its hash.
    fn move_to_blob(&mut self, start: usize) -> Option<String> {
        let Purpose::Store { blobs, .. } = &mut self.purpose else { return None };
        let blob = Blob::new(&self.json[start..]);
        let hash = blob.hash().to_owned();
        blobs.push(blob);
        self.json.truncate(start);
        self.tagged("$blob", &hash);
        Some(hash)
    }

    fn tagged(&mut self, tag: &str, hash: &str) {
        [r#"{""#, tag, r#"":""#, hash, r#""}"#].into_iter().for_each(|part| self.raw(part));
    }

    /// The last leaf is written out. All before it is in blobs, which the next longer list shares.
    fn pieces(&mut self, mut list: &List, level: usize) {
        self.raw(r#"{"$joined":["#);
        let last = loop {
            match &list.shape {
                Shape::Leaf(items) => break items,
                Shape::Joined(left, right) => {
                    self.piece(left, level);
                    self.raw(",");
                    list = right;
                }
            }
        };
        self.separated("[", last.iter(), "]", |out, item| out.value(item, level + 1));
        self.raw("]}");
    }

    fn piece(&mut self, list: &List, level: usize) {
        let is_stored =
            |hash: &&String| matches!(self.purpose, Purpose::Store { stored, .. } if stored.contains(*hash));
        if let Some(hash) = list.blob.get().filter(is_stored) {
            return self.tagged("$blob", hash);
        }
        let start = self.json.len();
        self.pieces(list, level);
        self.move_to_blob(start).map(|hash| list.blob.set(hash));
    }

    /// The same items give the same hash, however the list was put together.
    fn chained(&mut self, list: &minijinja::Value) {
        let mut link = |hash: [u8; 32], item: &minijinja::Value| {
            let start = self.json.len();
            self.json.extend_from_slice(&hash);
            self.write(item, 1);
            let next = blake3::hash(&self.json[start..]).into();
            self.json.truncate(start);
            next
        };
        let hash = match list.downcast_object_ref::<List>() {
            Some(list) => list.chain([0; 32], &mut link),
            None => list.try_iter().into_iter().flatten().fold([0; 32], |hash, item| link(hash, &item)),
        };
        self.tagged("$chain", &blake3::Hash::from(hash).to_hex());
    }
}

fn name_of(key: &minijinja::Value) -> Cow<'_, str> {
    key.as_str().filter(|_| key.kind() == ValueKind::String).map_or_else(|| key.to_string().into(), Cow::from)
}

/// The value to write into a record. It refers to its large parts, which are added to `blobs` unless they are `stored`.
pub fn pack(value: &Value, blobs: &mut Vec<Blob>, stored: &HashSet<String>) -> Result<Value> {
    if value.0.as_object().is_none() && value.as_str().is_none_or(|text| text.len() <= INLINE_BYTES) {
        return Ok(value.clone());
    }
    let mut writer = Writer { json: Vec::new(), parts: 0, purpose: Purpose::Store { blobs, stored } };
    writer.value(&value.0, 0);
    serde_json::from_slice(&writer.json).map_err(unstorable)
}

/// A hash of `labels` and `values`. Stored keys are made with it, so what it gives must never change.
pub fn digest<'a>(labels: &impl Serialize, values: impl IntoIterator<Item = &'a Value>) -> Arc<str> {
    Hashing::Whole.digest(labels, values)
}

impl Hashing {
    /// As [`digest`], which is `Whole`.
    pub fn digest<'a>(self, labels: &impl Serialize, values: impl IntoIterator<Item = &'a Value>) -> Arc<str> {
        self.digest_with(&mut Recent::default(), labels, values)
    }

    /// The same hash. `recent` must be of this way of hashing.
    pub(crate) fn digest_with<'a>(
        self,
        recent: &mut Recent,
        labels: &impl Serialize,
        values: impl IntoIterator<Item = &'a Value>,
    ) -> Arc<str> {
        let mut writer = Writer { json: Vec::with_capacity(256), parts: 0, purpose: Purpose::Hash(self, recent) };
        writer.plain(labels);
        for value in values {
            writer.raw("\n");
            writer.value(&value.0, 0);
        }
        blake3::hash(&writer.json).to_hex().as_str().into()
    }
}

fn unstorable(error: serde_json::Error) -> Error {
    Error::Store(text!("有一个值无法写入运行日志：{error}", "a value does not fit the run log: {error}"))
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
            Some(("$joined", _, pieces)) => self.joined(pieces),
            Some(("$map", _, pairs)) => {
                let pairs: Vec<(String, Value)> = pairs.parse()?;
                pairs.iter().map(|(name, value)| Ok((name, self.unpack(value)?))).collect()
            }
            _ => fields.iter().map(|(name, value)| Ok((name, self.unpack(value)?))).collect(),
        }
    }

    fn joined(&mut self, pieces: &Value) -> Result<Value> {
        let mut joined = List::settled(Vec::new());
        for piece in pieces.items().unwrap_or_default().iter().rev() {
            let Value(piece) = self.unpack(piece)?;
            let of_items = || List::settled(piece.try_iter().into_iter().flatten().collect());
            joined = List::join(&piece.downcast_object().unwrap_or_else(of_items), &joined);
        }
        Ok(Value(minijinja::Value::from_dyn_object(joined)))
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

#[cfg(test)]
mod tests {
    use super::*;

    fn grown(items: &[Value], step: usize) -> Value {
        let piece = |some: &[Value]| List::settled(some.iter().map(|item| item.0.clone()).collect());
        let lists = items.chunks(step).map(piece).reduce(|left, right| {
            // As a loop does, which hashes each list on the way.
            Hashing::Chained.digest(&(), [&Value(minijinja::Value::from_dyn_object(left.clone()))]);
            List::join(&left, &right)
        });
        Value(minijinja::Value::from_dyn_object(lists.unwrap()))
    }

    #[test]
    fn a_value_that_was_hashed_lately_goes_into_a_key_as_it_would_anew() {
        let table =
            |first: i32| (first..first + 300).map(|n| Value::of(serde_json::json!({"n": n}))).collect::<Value>();
        let tables: Vec<Value> = (0..2 * Recent::MOST as i32).map(table).collect();
        let mut random = fastrand::Rng::with_seed(1);
        for way in [Hashing::Whole, Hashing::Chained] {
            let recent = &mut Recent::default();
            for _ in 0..40 {
                let [a, b] = [(); 2].map(|()| &tables[random.usize(..tables.len())]);
                let both: Value = [a.clone(), b.clone()].into_iter().collect();
                let copy: Value = serde_json::from_value(serde_json::json!([a, b])).unwrap();
                assert_eq!(way.digest_with(recent, &(), [&both, b]), way.digest(&(), [&copy, b]));
            }
            assert_eq!(recent.0.len(), Recent::MOST);
        }
    }

    #[test]
    fn a_list_has_one_hash_however_it_was_put_together_and_another_if_any_item_differs() {
        let mut items: Vec<Value> = (0..200).map(|n| Value::from(format!("item {n}"))).collect();
        let hashes = |list: &Value| [Hashing::Whole, Hashing::Chained].map(|way| way.digest(&(), [list]));
        let plain = hashes(&items.iter().cloned().collect());
        let json = format!("null\n{}", serde_json::json!(items));
        assert_eq!(*plain[0], *blake3::hash(json.as_bytes()).to_hex());
        assert!([1, 7, 200].iter().all(|&step| hashes(&grown(&items, step)) == plain));

        let mut blobs = Vec::new();
        let packed = pack(&grown(&items, 1), &mut blobs, &HashSet::new()).unwrap();
        let read = |wanted: &Blob| Ok(blobs.iter().find(|blob| *blob == wanted).unwrap().bytes().unwrap().clone());
        assert_eq!(hashes(&Unpacker::new(&read).unpack(&packed).unwrap()), plain);
        items.swap(3, 4);
        assert_ne!(hashes(&grown(&items, 1))[1], plain[1]);
    }
}
