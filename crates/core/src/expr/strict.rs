//! The checks that `rewrite` routes expressions through, and the one environment that runs them.

use std::cmp::Ordering;
use std::fmt;
use std::sync::{Arc, LazyLock};

use minijinja::syntax::SyntaxConfig;
use minijinja::value::{Object, Rest, Value, ValueKind};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, Output, State, UndefinedBehavior};

use super::{Escape, Scope, arithmetic, dates, encodings, number};
use crate::list::{List, Shape};
use crate::suggest::suggestion;
use crate::{Handle, Text, limits, text};

// No spec can call these: their names do not parse.
pub const DEFINED: &str = "!defined";
pub const RESULT_DEFINED: &str = "!result";
pub const FIELD: &str = "!field";
pub const MAYBE_FIELD: &str = "!maybe";
pub const PRINTABLE: &str = "!printable";
pub const ORDERABLE: &str = "!orderable";
pub const HAVE_FIELD: &str = "!have";
pub const FINITE: &str = "!finite";
pub const TRUTH: &str = "!truth";

pub const SENTENCE: &str = "!sentence";
const ESCAPE: &str = "!escape";

const FILTERS: &str = "abs add_days add_months attr b64decode b64encode batch bool capitalize chain count d date \
    days_until default dictsort first float format fromjson groupby indent int items join keyed last length lines \
    list lower map markdown max min number regex_find regex_findall regex_replace reject rejectattr replace rescaled \
    reverse round safe select selectattr slice sort span split start_of string sum title tojson trim unique upper \
    urldecode urlencode zip";
const TESTS: &str = "boolean defined divisibleby endingwith eq equalto even false float ge greaterthan gt in int \
    integer iterable le lessthan lower lt mapping matching ne none number odd sameas sequence startingwith string \
    true undefined upper";
const FUNCTIONS: &str = "amount chart dict figure namespace now range say setting table";

pub static SYNTAX: LazyLock<SyntaxConfig> = LazyLock::new(|| {
    SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .keep_trailing_newline(true)
        .build()
        .unwrap_or_default()
});

pub static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut env = Environment::new();
    env.set_undefined_behavior(UndefinedBehavior::Strict);
    env.set_fuel(Some(limits::EXPRESSION_WORK));
    env.set_formatter(print);
    env.add_filter(DEFINED, |value: &Value, name: &str| defined(value, || subject(name)));
    env.add_filter(RESULT_DEFINED, |value: &Value, filter: &str| {
        defined(value, || text!("`{filter}` 的结果", "the result of `{filter}`"))
    });
    env.add_filter(FIELD, |base: &Value, key: &Value, path: &str| field(base, key, || subject(path)));
    env.add_filter(MAYBE_FIELD, maybe_field);
    env.add_filter(PRINTABLE, printable);
    env.add_filter(ORDERABLE, orderable);
    env.add_filter(FINITE, finite);
    env.add_filter(HAVE_FIELD, have_field);
    env.add_filter("float", |value: &Value| convert(value, |number| number.into()));
    env.add_filter("int", whole);
    env.add_filter(TRUTH, truth);
    env.add_filter("+", arithmetic::add);
    env.add_filter("-", arithmetic::subtract);
    env.add_filter("*", arithmetic::multiply);
    env.add_filter("sum", arithmetic::sum);
    env.add_filter("round", arithmetic::round);
    env.add_function("now", dates::now);
    env.add_filter("date", dates::date);
    env.add_filter("add_days", dates::add_days);
    env.add_filter("add_months", dates::add_months);
    env.add_filter("start_of", dates::start_of);
    env.add_filter("days_until", dates::days_until);
    env.add_filter("regex_find", encodings::regex_find);
    env.add_filter("regex_findall", encodings::regex_findall);
    env.add_filter("regex_replace", encodings::regex_replace);
    env.add_filter("fromjson", encodings::fromjson);
    env.add_filter("urlencode", encodings::urlencode);
    env.add_filter("urldecode", encodings::urldecode);
    env.add_filter("b64encode", encodings::b64encode);
    env.add_filter("b64decode", encodings::b64decode);
    env.add_test("matching", encodings::matching);
    // A copy would share nothing with the list that it grew from.
    env.add_filter("list", |state: &State, value: Value| match value.downcast_object_ref::<List>() {
        Some(_) => Ok(value),
        None => minijinja::filters::list(state, value),
    });
    env.add_filter("default", default);
    env.add_filter("d", default);
    env.add_filter("number", number::filter);
    env.add_filter("format", number::format);
    env.add_function("figure", super::helpers::figure);
    env.add_filter("span", super::helpers::span);
    env.add_filter("keyed", super::helpers::keyed);
    env.add_filter("rescaled", super::rescale::rescaled);
    env.add_function("amount", super::helpers::amount);
    env.add_function("say", super::helpers::say);
    env.add_filter(SENTENCE, super::say::sentence);
    env.add_function("table", super::helpers::table);
    env.add_function("chart", super::chart::chart);
    env.add_filter("markdown", super::markdown::filter);
    let orderings: [(&[&'static str], Holds); 4] = [
        (&["<", "lt", "lessthan"], Ordering::is_lt),
        (&["<=", "le"], Ordering::is_le),
        (&[">", "gt", "greaterthan"], Ordering::is_gt),
        (&[">=", "ge"], Ordering::is_ge),
    ];
    for (names, holds) in orderings {
        let compare = move |left: &Value, right: &Value| order(left, right).map(holds);
        env.add_filter(names[0], compare);
        names.iter().for_each(|&name| env.add_test(name, compare));
    }
    env
});

type Holds = fn(Ordering) -> bool;

/// Whether a spec may use this filter, test or function; if not, what it might have meant.
pub fn known(kind: &str, name: &str) -> Result<(), Text> {
    let (names, noun) = match kind {
        "filter" => (FILTERS, "过滤器"),
        "test" => (TESTS, "测试"),
        _ => (FUNCTIONS, "函数"),
    };
    let is_filter = |name| FILTERS.split(' ').any(|known| known == name);
    match names.split(' ').any(|known| known == name) {
        true => Ok(()),
        false if kind == "function" && name == "len" => {
            Err(text!("没有函数 `len`；请写 `x | length`", "there is no function `len`; write `x | length`"))
        }
        false if kind == "function" && is_filter(name) => {
            Err(text!("`{name}` 是过滤器；请写 `x | {name}`", "`{name}` is a filter; write `x | {name}`"))
        }
        false => {
            Err(text!("没有{noun} `{name}`。{}", "there is no {kind} `{name}`. {}", suggestion(name, names.split(' '))))
        }
    }
}

/// Rides through MiniJinja as the source of its error, which has room for one language only.
#[derive(Debug)]
pub struct Refusal {
    pub message: Text,
    pub ordered_none: bool,
}

impl Refusal {
    pub fn new(message: Text) -> Refusal {
        Refusal { message, ordered_none: false }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.message.en())
    }
}

impl std::error::Error for Refusal {}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Error {
        Error::new(ErrorKind::InvalidOperation, refusal.to_string()).with_source(refusal)
    }
}

pub fn refuse<T>(message: Text) -> Result<T, Error> {
    Err(Refusal::new(message).into())
}

pub fn describe(value: &Value) -> Text {
    let shown = crate::Value(value.clone()).preview(40);
    match value.kind() {
        ValueKind::None => text!("空值", "none"),
        ValueKind::Undefined => text!("未定义的值", "something undefined"),
        ValueKind::String => text!("文字“{shown}”", "the text \"{shown}\""),
        ValueKind::Number => text!("数字 {shown}", "the number {shown}"),
        ValueKind::Bool => text!("布尔值 {shown}", "{shown}"),
        ValueKind::Map => text!("映射", "a map"),
        _ => text!("列表", "a list"),
    }
}

/// What a message calls the value at `path`, which is empty for one that was computed.
fn subject(path: &str) -> Text {
    if path.is_empty() { text!("这个值", "the value") } else { format!("`{path}`").into() }
}

fn defined(value: &Value, label: impl Fn() -> Text) -> Result<Value, Error> {
    if value.is_undefined() { refuse(text!("{} 未定义", "{} is not defined", label())) } else { Ok(value.clone()) }
}

fn maybe_field(base: &Value, key: &Value) -> Value {
    match base.get_item(key).unwrap_or_default() {
        // The keys of a map are text, even where YAML let them be written as numbers.
        found if found.is_undefined() && key.is_number() && base.kind() == ValueKind::Map => {
            base.get_attr(&key.to_string()).unwrap_or_default()
        }
        found => found,
    }
}

fn field(base: &Value, key: &Value, label: impl Fn() -> Text) -> Result<Value, Error> {
    let found = maybe_field(base, key);
    match base.kind() {
        _ if !found.is_undefined() => Ok(found),
        ValueKind::Undefined => defined(base, label),
        ValueKind::Map => {
            let fields: Vec<String> =
                base.try_iter().into_iter().flatten().take(1000).map(|name| name.to_string()).collect();
            let help = suggestion(&key.to_string(), fields.iter().map(String::as_str));
            refuse(text!("{} 没有字段 `{key}`。{}", "{} has no field `{key}`. {}", label(), help))
        }
        ValueKind::Seq if key.is_number() => refuse(text!(
            "{} 没有第 {key} 项：它的长度是 {}",
            "{} has no item {key}: its length is {}",
            label(),
            base.len().unwrap_or(0)
        )),
        _ => refuse(text!("{} 没有字段 `{key}`：它是{}", "{} has no field `{key}`: it is {}", label(), describe(base))),
    }
}

/// Every item has the field that a filter is about to go by. A misspelt one would select nothing, and pass for "none found".
fn have_field(list: &Value, path: &Value) -> Result<Value, Error> {
    let path = path.to_string();
    list.try_iter()?.try_for_each(|item| field_at(item, &path).map(drop))?;
    Ok(list.clone())
}

fn field_at(item: Value, path: &str) -> Result<Value, Error> {
    path.split('.').try_fold(item, |base, part| {
        field(&base, &part.parse::<i64>().map_or(part.into(), Value::from), || text!("其中一项", "an item"))
    })
}

/// MiniJinja's own conversions turn a blank into 0, which passes any ceiling. Here it stays blank.
/// Digits do not pass through a float, which holds only fifteen of them.
fn whole(value: &Value) -> Result<Value, Error> {
    match value.as_str().and_then(|text| text.trim().parse::<i128>().ok()) {
        Some(long) => Ok(i64::try_from(long).map_or(long.into(), Value::from)),
        None if value.is_integer() => Ok(value.clone()),
        None => {
            convert(value, |number| if number.abs() < i64::MAX as f64 { (number as i64).into() } else { number.into() })
        }
    }
}

fn convert(value: &Value, to: fn(f64) -> Value) -> Result<Value, Error> {
    let number = match value.kind() {
        ValueKind::None => return Ok(value.clone()),
        ValueKind::Bool => Some(f64::from(value.is_true())),
        ValueKind::Number | ValueKind::String => value.to_string().trim().parse().ok(),
        _ => None,
    };
    number
        .filter(|number| number.is_finite())
        .map_or_else(|| refuse(text!("{}不是数字", "{} is not a number", describe(value))), |number| Ok(to(number)))
}

/// Unlike MiniJinja's own, this also replaces `none`, which is what an absent input is.
fn default(value: &Value, rest: Rest<Value>) -> Value {
    let if_empty_too = rest.get(1).is_some_and(Value::is_true);
    match value.is_undefined() || value.is_none() || if_empty_too && !value.is_true() {
        true => rest.first().cloned().unwrap_or_else(|| "".into()),
        false => value.clone(),
    }
}

fn prints_none() -> Text {
    text!(
        "不能输出空值；请加上 `default(…)`，或先用 `is none` 判断",
        "cannot print none; give it a `default(…)`, or test `is none` first"
    )
}

fn printable(value: &Value) -> Result<Value, Error> {
    let is_blank = |value: &Value| value.is_none() || value.is_undefined();
    match value.kind() {
        ValueKind::None => refuse(prints_none()),
        ValueKind::Bool => Ok(value.is_true().to_string().into()),
        ValueKind::Seq | ValueKind::Iterable if value.try_iter()?.any(|item| is_blank(&item)) => refuse(prints_none()),
        _ => Ok(value.clone()),
    }
}

/// With a `path`, it is that field of the items that is ordered.
fn orderable(list: &Value, path: Option<&Value>) -> Result<Value, Error> {
    if matches!(list.kind(), ValueKind::Seq | ValueKind::Iterable) {
        let path = path.map(Value::to_string);
        let mut first = None;
        for item in list.try_iter()? {
            let item = path.iter().try_fold(item, |item, path| field_at(item, path))?;
            let first = first.get_or_insert_with(|| item.clone());
            if item.kind() != first.kind() || item.is_none() {
                order(first, &item)?;
            }
        }
    }
    Ok(list.clone())
}

fn finite(value: &Value) -> Result<Value, Error> {
    match value.is_number() && !f64::try_from(value.clone()).is_ok_and(f64::is_finite) && !value.is_integer() {
        true => refuse(text!(
            "结果不是有限的数；是不是除以了零？",
            "the result is not a finite number; was something divided by zero?"
        )),
        false => Ok(value.clone()),
    }
}

fn truth(value: &Value) -> Result<Value, Error> {
    let says_no =
        |text: &str| text.len() < 8 && ["false", "no", "off", "0", "否"].contains(&text.trim().to_lowercase().as_str());
    match value.as_str().is_some_and(says_no) {
        true => refuse(text!(
            "{}不是 true 或 false，会被当作 true；请用 `==` 比较",
            "{} is not true or false, and would count as true; compare it with `==`",
            describe(value)
        )),
        false => Ok(value.clone()),
    }
}

fn order(left: &Value, right: &Value) -> Result<Ordering, Error> {
    if left.kind() == right.kind() && matches!(left.kind(), ValueKind::Number | ValueKind::String | ValueKind::Seq) {
        return Ok(finite(left)?.cmp(&finite(right)?));
    }
    let message = text!("无法比较{}与{}的大小", "cannot order {} against {}", describe(left), describe(right));
    Err(Refusal { message, ordered_none: left.is_none() || right.is_none() }.into())
}

#[derive(Debug)]
struct Escaping(Arc<Scope>, Escape);

impl Object for Escaping {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        if key.as_str() == Some(ESCAPE) { Some(Value::from_dyn_object(self.clone())) } else { self.0.get_value(key) }
    }
}

/// A scope that also carries the way to escape what is printed from it.
pub fn escaping(scope: &Arc<Scope>, escape: Escape) -> Value {
    Value::from_object(Escaping(scope.clone(), escape))
}

pub fn escape_of(state: &State) -> Option<Escape> {
    (*state.auto_escape() != AutoEscape::None)
        .then(|| Some(state.lookup(ESCAPE)?.downcast_object_ref::<Escaping>()?.1))?
}

/// A value as a template prints it, before it is escaped.
pub fn printed(value: &Value) -> Result<String, Error> {
    Ok(match value.kind() {
        ValueKind::Seq | ValueKind::Iterable | ValueKind::Map => {
            serde_json::to_string(&settle(value.clone())?).unwrap_or_default()
        }
        ValueKind::String => value.as_str().unwrap_or_default().to_owned(),
        _ => finite(&printable(&defined(value, || subject(""))?)?)?.to_string(),
    })
}

fn print(out: &mut Output, state: &mut State, value: &Value) -> Result<(), Error> {
    if let Some(text) = value.as_str().filter(|_| value.is_safe()) {
        return Ok(out.write_str(text)?);
    }
    let text = printed(value)?;
    Ok(out.write_str(&escape_of(state).map(|escape| escape(&text)).unwrap_or(text))?)
}

pub fn too_large<T>() -> Result<T, Error> {
    let size = limits::EXPRESSION_WORK;
    let levels = limits::VALUE_DEPTH;
    refuse(text!(
        "值超过了 {size} 个元素或 {levels} 层嵌套的上限",
        "the value is past the limit of {size} parts or {levels} levels"
    ))
}

/// Counts more parts of a value against the limits.
fn spend(parts: u64, depth: usize, budget: &mut u64) -> Result<(), Error> {
    *budget = budget.saturating_sub(parts);
    if *budget == 0 || depth > limits::VALUE_DEPTH { too_large() } else { Ok(()) }
}

pub fn check_size(value: &Value) -> Result<(), Error> {
    fn walk(value: &Value, depth: usize, budget: &mut u64) -> Result<(), Error> {
        spend(1, depth, budget)?;
        if let Some(size) = value.downcast_object_ref::<List>().and_then(|list| list.size) {
            return spend(size.parts, depth + size.levels, budget);
        }
        let (nested, count) = crate::record::nested_parts(value);
        if count > nested.len() {
            spend((count - nested.len()) as u64, depth + 1, budget)?;
        }
        nested.iter().try_for_each(|part| walk(part, depth + 1, budget))
    }
    walk(value, 0, &mut { limits::EXPRESSION_WORK })
}

fn is_past_64_bits(number: &Value) -> bool {
    number.is_integer() && number.as_i64().is_none() && u64::try_from(number.clone()).is_err()
}

/// The value as plain JSON would hold it, so that a stored run and a live one see the same thing.
pub fn settle(value: Value) -> Result<Value, Error> {
    fn walk(value: Value, depth: usize, budget: &mut u64) -> Result<Value, Error> {
        spend(1, depth, budget)?;
        if let Some(list) = value.downcast_object::<List>() {
            return walk_list(&list, depth, budget).map(Value::from_dyn_object);
        }
        let mut inner = |value| walk(value, depth + 1, budget);
        match value.kind() {
            ValueKind::Undefined => refuse(text!(
                "值中含有未定义的内容；请检查字段名",
                "the value holds something undefined; check the field names"
            )),
            ValueKind::Number if is_past_64_bits(&value) => Ok(value.to_string().into()),
            ValueKind::Number => finite(&value),
            ValueKind::String if value.is_safe() => Ok(value.to_string().into()),
            ValueKind::Seq | ValueKind::Iterable => value.try_iter()?.checked().map(|item| inner(item?)).collect(),
            ValueKind::Map if value.downcast_object_ref::<Handle>().is_none() => {
                let pairs = value.as_object().and_then(|map| map.try_iter_pairs()).into_iter().flatten();
                let pairs = pairs.map(|(key, value)| Ok((Value::from(key.to_string()), inner(value)?)));
                Ok(Value::from_pairs(pairs.collect::<Result<Vec<_>, Error>>()?))
            }
            _ => Ok(value),
        }
    }
    /// What an earlier step has settled is only counted.
    fn walk_list(list: &Arc<List>, depth: usize, budget: &mut u64) -> Result<Arc<List>, Error> {
        match (list.size, &list.shape) {
            (Some(size), _) => spend(size.parts, depth + size.levels, budget).map(|()| list.clone()),
            (None, Shape::Leaf(items)) => items
                .iter()
                .map(|item| walk(item.clone(), depth + 1, budget))
                .collect::<Result<_, _>>()
                .map(List::settled),
            (None, Shape::Joined(left, right)) => {
                Ok(List::join(&walk_list(left, depth, budget)?, &walk_list(right, depth, budget)?))
            }
        }
    }
    walk(value, 0, &mut { limits::EXPRESSION_WORK })
}
