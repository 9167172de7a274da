//! A Rust struct as a value. MiniJinja's own form of one searches for each field as it lists them, and a result with
//! thousands of facts is listed many times: to be measured, hashed, logged and shown.

use std::sync::Arc;

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectExt, Serde, serializing_for_value};
use serde::ser::{Impossible, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};

/// Marks what is a value already, and so is shared and not copied.
const SHARED: &str = "lockgate::Value";

#[derive(Debug)]
pub struct Record(pub Vec<(&'static str, Value)>);

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, value)| value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        self.mapped_rev_key_value_enumerator(|record| {
            Box::new(record.0.iter().map(|(name, value)| ((*name).into(), value.clone())))
        })
    }

    fn enumerator_len(self: &Arc<Self>) -> Option<usize> {
        Some(self.0.len())
    }
}

/// Those items of a list, or values of a map, that hold others in turn. It also gives how many parts there are in all.
pub fn nested_parts(value: &Value) -> (Vec<Value>, usize) {
    fn sorted(parts: impl Iterator<Item = impl std::borrow::Borrow<Value>>) -> (Vec<Value>, usize) {
        let mut count = 0;
        let nested = parts.inspect(|_| count += 1).filter(|part| part.borrow().as_object().is_some());
        (nested.map(|part| part.borrow().clone()).collect(), count)
    }
    match value.as_object() {
        Some(parts) if let Some(Record(fields)) = parts.downcast_ref() => sorted(fields.iter().map(|(_, field)| field)),
        Some(parts) if let Some(items) = parts.downcast_ref::<Vec<Value>>() => sorted(items.iter()),
        parts => sorted(parts.and_then(|parts| parts.try_iter_pairs()).into_iter().flatten().map(|(_, part)| part)),
    }
}

pub fn serialize<S: Serializer>(value: &Value, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_newtype_struct(SHARED, &Listed(value))
}

struct Listed<'a>(&'a Value);

impl Serialize for Listed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.as_object().filter(|_| !serializing_for_value()) {
            Some(parts) if let Some(Record(fields)) = parts.downcast_ref() => {
                serializer.collect_map(fields.iter().map(|(name, field)| (name, Listed(field))))
            }
            Some(parts) if let Some(items) = parts.downcast_ref::<Vec<Value>>() => {
                serializer.collect_seq(items.iter().map(Listed))
            }
            _ => self.0.serialize(serializer),
        }
    }
}

pub fn value_of<T: Serialize + ?Sized>(source: &T) -> Value {
    source.serialize(Builder).unwrap_or_else(|_| Serde(source).into())
}

/// Builds structs, lists and the usual scalars. Its error leaves any other shape to MiniJinja.
struct Builder;

type Other = std::fmt::Error;
type Built<T = Value> = Result<T, Other>;

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(self, scalar: $type) -> Built {
            Ok(scalar.into())
        }
    )*};
}

macro_rules! left_to_minijinja {
    ($($method:ident($($type:ty),*) -> $built:ty;)*) => {$(
        fn $method(self, $(_: $type),*) -> Built<$built> {
            Err(Other::default())
        }
    )*};
}

type Never = Impossible<Value, Other>;

impl Serializer for Builder {
    type Ok = Value;
    type Error = Other;
    type SerializeSeq = Items;
    type SerializeStruct = Record;
    type SerializeMap = Never;
    type SerializeTuple = Never;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    scalars!(serialize_bool: bool, serialize_char: char, serialize_str: &str, serialize_f32: f32, serialize_f64: f64);
    scalars!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    scalars!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    left_to_minijinja! {
        serialize_bytes(&[u8]) -> Value;
        serialize_unit() -> Value;
        serialize_unit_struct(&'static str) -> Value;
        serialize_map(Option<usize>) -> Never;
        serialize_tuple(usize) -> Never;
        serialize_tuple_struct(&'static str, usize) -> Never;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Never;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Never;
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Built {
        Err(Other::default())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, inner: &T) -> Built {
        Ok(if name == SHARED { Serde(inner).into() } else { value_of(inner) })
    }

    fn serialize_none(self) -> Built {
        Ok(().into())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, inner: &T) -> Built {
        Ok(value_of(inner))
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> Built {
        Ok(variant.into())
    }

    fn serialize_seq(self, length: Option<usize>) -> Built<Items> {
        Ok(Items(Vec::with_capacity(length.unwrap_or(0))))
    }

    fn serialize_struct(self, _: &str, length: usize) -> Built<Record> {
        Ok(Record(Vec::with_capacity(length)))
    }
}

struct Items(Vec<Value>);

impl SerializeSeq for Items {
    type Ok = Value;
    type Error = Other;

    fn serialize_element<T: Serialize + ?Sized>(&mut self, item: &T) -> Built<()> {
        self.0.push(value_of(item));
        Ok(())
    }

    fn end(self) -> Built {
        Ok(Value::from_object(self.0))
    }
}

impl SerializeStruct for Record {
    type Ok = Value;
    type Error = Other;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, name: &'static str, field: &T) -> Built<()> {
        self.0.push((name, value_of(field)));
        Ok(())
    }

    fn end(self) -> Built {
        Ok(Value::from_object(self))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::log::digest;
    use crate::{Fact, Handle};

    #[derive(Serialize)]
    enum Shape {
        Bare,
        Wrapped(u8),
        Pair(i8, char),
        Named { size: f32 },
    }

    #[derive(Serialize)]
    struct Everything {
        #[serde(rename = "$blob")]
        posing_as_a_tag: &'static str,
        facts: Vec<Fact>,
        shapes: Vec<Shape>,
        by_year: BTreeMap<i32, Option<Fact>>,
        tuple: (bool, (), u128),
        handle: Option<crate::Value>,
    }

    fn everything() -> Everything {
        Everything {
            posing_as_a_tag: "长",
            facts: (0..40).map(|n| Fact::new("gdp", "growth", f64::from(n) / 7.0)).collect(),
            shapes: vec![Shape::Bare, Shape::Wrapped(1), Shape::Pair(-1, '县'), Shape::Named { size: 0.5 }],
            by_year: [(2022, None), (2023, Some(Fact::new("tax", "level", 1.0)))].into(),
            tuple: (true, (), 7),
            handle: Some(Handle::new("gate", BTreeMap::from([("rows", 1)])).into()),
        }
    }

    #[test]
    fn it_is_stored_hashed_and_printed_as_minijinjas_own_form_is() {
        let forms = [value_of(&everything()), Serde(everything()).into()].map(crate::Value);
        let template = "{{ v | length }} {{ v | list }} {{ v.facts[3] | items | last }} {{ 'tuple' in v }} {{ v }}";
        let [own, theirs] = forms.each_ref().map(|value| {
            let printed = crate::expr::fill(template, [("v".to_owned(), value.clone())].into()).unwrap();
            (serde_json::to_string(value).unwrap(), digest(&(), [value]), printed, nested_parts(&value.0))
        });
        assert_eq!(own, theirs);
        assert_eq!(forms[0], forms[1]);
    }

    #[test]
    fn a_handle_inside_it_stays_a_handle() {
        let value = crate::Value::of(BTreeMap::from([("inner", crate::Value::of([Some(everything())].as_slice()))]));
        let inner = value.get("inner").unwrap().items().unwrap();
        assert!(inner[0].get("handle").unwrap().as_handle("gate").is_some());
    }
}
