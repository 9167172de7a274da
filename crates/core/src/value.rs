//! Values on the blackboard.

use std::any::Any;
use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use minijinja::value::{Enumerator, Object, ValueKind};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, record, text};

/// Names with their values, in the order written.
pub type Values = indexmap::IndexMap<String, Value>;

/// A JSON value or a [`Handle`]. Cloning shares it.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(transparent)]
pub struct Value(pub(crate) minijinja::Value);

impl Value {
    pub fn none() -> Value {
        Value(().into())
    }

    /// Converts anything that serde can. Values and handles inside it are shared, not copied.
    pub fn of(value: impl Serialize) -> Value {
        Value(record::value_of(&value))
    }

    /// Reads the value as a Rust type.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(&self.0).map_err(|error| match error.detail() {
            Some(detail) => Error::step(text!("值的形式不对：{detail}", "{detail}")),
            None => Error::step(text!("值的形式不对", "unexpected value")),
        })
    }

    pub fn is_none(&self) -> bool {
        self.0.is_none()
    }

    pub fn as_str(&self) -> Option<&str> {
        self.0.as_str()
    }

    pub fn as_number(&self) -> Option<f64> {
        self.0.is_number().then(|| f64::try_from(self.0.clone()).ok())?
    }

    pub fn as_bool(&self) -> Option<bool> {
        (self.0.kind() == ValueKind::Bool).then(|| self.0.is_true())
    }

    /// The field of a map or handle.
    pub fn get(&self, field: &str) -> Option<Value> {
        self.0.get_attr(field).ok().filter(|value| !value.is_undefined()).map(Value)
    }

    /// The items, if this is a list.
    pub fn items(&self) -> Option<Vec<Value>> {
        let is_list = matches!(self.0.kind(), ValueKind::Seq | ValueKind::Iterable);
        is_list.then(|| self.0.try_iter().into_iter().flatten().map(Value).collect())
    }

    /// The fields, if this is a map or a handle.
    pub fn fields(&self) -> Option<Values> {
        let pairs = self.0.as_object().filter(|_| self.0.kind() == ValueKind::Map)?.try_iter_pairs()?;
        Some(pairs.map(|(name, value)| (name.to_string(), Value(value))).collect())
    }

    /// The items of a list, or the values of a map or a handle.
    pub fn parts(&self) -> impl Iterator<Item = Value> + use<> {
        self.0.as_object().and_then(|parts| parts.try_iter_pairs()).into_iter().flatten().map(|(_, part)| Value(part))
    }

    /// Those of its [parts](Value::parts) that are lists, maps or handles themselves.
    pub fn nested_parts(&self) -> impl Iterator<Item = Value> + use<> {
        record::nested_parts(&self.0).0.into_iter().map(Value)
    }

    /// The handle, if this is one of that kind.
    pub fn as_handle(&self, kind: &str) -> Option<&Handle> {
        self.0.downcast_object_ref::<Handle>().filter(|handle| handle.kind == kind)
    }

    /// The start of the value, at most `width` characters of it, on one line.
    pub fn preview(&self, width: usize) -> String {
        let as_json = || {
            if let Some(whole) = self.0.as_i64().filter(|_| self.0.is_integer()) {
                return whole.to_string().into();
            }
            // Stops the serialiser early, so that previewing a large table costs nothing.
            let mut start = vec![0; width * 4 + 8];
            let mut cursor = std::io::Cursor::new(&mut start[..]);
            let _ = serde_json::to_writer(&mut cursor, self);
            let written = cursor.position() as usize;
            String::from_utf8_lossy(&start[..written]).into_owned().into()
        };
        let text = self.as_str().or(self.is_none().then_some("none")).map_or_else(as_json, Cow::from);
        let mut shown: String = text.chars().take(width).map(|c| if c.is_control() { ' ' } else { c }).collect();
        if text.chars().nth(width).is_some() {
            shown.push('…');
        }
        shown
    }
}

impl Serialize for Value {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        record::serialize(&self.0, serializer)
    }
}

impl Default for Value {
    fn default() -> Value {
        Value::none()
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

macro_rules! plain_values {
    ($($plain:ty),*) => {$(
        impl From<$plain> for Value {
            fn from(value: $plain) -> Value {
                Value(value.into())
            }
        }

        impl PartialEq<$plain> for Value {
            fn eq(&self, other: &$plain) -> bool {
                self.0 == minijinja::Value::from(other.to_owned())
            }
        }
    )*};
}
plain_values!(bool, i32, i64, f64, &str, String);

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Value {
        Value(items.into_iter().map(|item| item.0).collect())
    }
}

impl<K: AsRef<str>> FromIterator<(K, Value)> for Value {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(fields: I) -> Value {
        let pairs = fields.into_iter().map(|(name, value)| (minijinja::Value::from(name.as_ref()), value.0));
        Value(minijinja::Value::from_pairs(pairs))
    }
}

impl JsonSchema for Value {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        Schema::default()
    }
}

/// A value that only a node can make, such as the data that passed a gate.
///
/// Specs read its fields like a map's but cannot forge one. The run log stores the fields alone, so they
/// must be enough to rebuild the content.
pub struct Handle {
    pub(crate) kind: String,
    pub(crate) fields: Value,
    content: OnceLock<Arc<dyn Any + Send + Sync>>,
}

impl Handle {
    pub fn new(kind: &str, fields: impl Serialize) -> Handle {
        Handle { kind: kind.to_owned(), fields: Value::of(fields), content: OnceLock::new() }
    }

    /// Attaches content that would be costly to rebuild.
    pub fn holding<T: Any + Send + Sync>(self, content: T) -> Handle {
        Handle { content: OnceLock::from(Arc::new(content) as Arc<_>), ..self }
    }

    pub fn fields(&self) -> &Value {
        &self.fields
    }

    /// The content. A handle that came back from the run log has none, and calls `rebuild` once.
    pub fn content<T: Any + Send + Sync>(&self, rebuild: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let content = match self.content.get() {
            Some(content) => content,
            None => {
                let rebuilt = Arc::new(rebuild()?);
                self.content.get_or_init(|| rebuilt)
            }
        };
        content.clone().downcast().map_err(|_| {
            Error::step(text!("{} 句柄中存放的是另一种类型", "the {} handle holds another type", self.kind))
        })
    }
}

impl From<Handle> for Value {
    fn from(handle: Handle) -> Value {
        Value(minijinja::Value::from_object(handle))
    }
}

impl fmt::Debug for Handle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple(&self.kind).field(&self.fields).finish()
    }
}

impl Object for Handle {
    fn get_value(self: &Arc<Self>, key: &minijinja::Value) -> Option<minijinja::Value> {
        self.fields.0.as_object()?.get_value(key)
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.fields.0.as_object().map_or(Enumerator::Empty, |fields| fields.enumerate())
    }
}
