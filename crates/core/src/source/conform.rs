//! Holds a spec against the JSON Schema of the type that will load it.
//!
//! serde stops at the first mistake and cannot say where it is. This walk reports them all, and repairs what
//! has one meaning: a list written as a string, a code that YAML took for a number.

use schemars::Schema;
use serde_json::{Map, Value as Json};

use super::At;
use crate::check::{CURLY_QUOTES, LIST_SEPARATOR, MISSING_KEY, UNKNOWN_KEY, WRONG_VALUE};
use crate::diagnostic::Diagnostics;
use crate::spec::WrittenDuration;
use crate::suggest::{nearest, one_of, suggestion};
use crate::{Text, text};

/// Whether strings may be templates, whose type is known only when they run.
#[derive(Clone, Copy, PartialEq)]
pub enum Templates {
    Yes,
    No,
}

/// True if what is left of `value` is whole enough to be checked further.
pub fn conform(value: &mut Json, at: &At, schema: &Schema, templates: Templates, found: &mut Diagnostics) -> bool {
    if value.is_null() {
        *value = Json::Object(Map::new());
    }
    Walk { root: schema.as_value(), templates, found }.value(value, "", at, schema.as_value())
}

/// The part of `root` that a schema's `$ref` names.
pub fn referred_to<'a>(schema: &Json, root: &'a Json) -> Option<&'a Json> {
    let pointer = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
    pointer.split('/').skip(1).try_fold(root, |part, name| part.get(name))
}

struct Walk<'a> {
    root: &'a Json,
    templates: Templates,
    found: &'a mut Diagnostics,
}

const SEPARATORS: [char; 4] = ['，', '、', '；', ','];

impl<'a> Walk<'a> {
    fn resolve(&self, schema: &'a Json) -> &'a Json {
        referred_to(schema, self.root).unwrap_or(schema)
    }

    /// The plain schemas that `schema` allows, with references and alternatives opened.
    fn options(&self, schema: &'a Json) -> Vec<&'a Json> {
        let schema = self.resolve(schema);
        match schema.get("anyOf").or_else(|| schema.get("oneOf")).and_then(Json::as_array) {
            Some(options) => options.iter().flat_map(|option| self.options(option)).collect(),
            None => vec![schema],
        }
    }

    fn value(&mut self, value: &mut Json, name: &str, at: &At, schema: &'a Json) -> bool {
        if self.templates == Templates::Yes && value.as_str().is_some_and(crate::expr::is_template) {
            return true;
        }
        let options = self.options(schema);
        let accepting = |kind: &str| options.iter().copied().find(|option| allows(option, kind));
        if accepting(kind_of(value)).is_none() {
            let is_scalar =
                !value.is_array() && !value.is_object() && (!value.is_null() || at.plain_text() == Some("null"));
            let written =
                at.plain_text().map_or_else(|| value.as_str().map_or(value.to_string(), str::to_owned), str::to_owned);
            if is_scalar && accepting("string").is_some() {
                *value = written.into();
            } else if is_scalar && accepting("array").is_some_and(|list| self.holds_text(list)) {
                *value = written.split(',').map(str::trim).filter(|item| !item.is_empty()).collect();
            } else if let Some(number) =
                written.parse().ok().map(Json::Number).filter(|number| accepting(kind_of(number)).is_some())
            {
                *value = number;
            } else if let Some(flag) = yes_or_no(&written).filter(|_| accepting("boolean").is_some()) {
                *value = flag.into();
            }
        }
        let Some(option) = accepting(kind_of(value)) else {
            let (zh, en) = expected(&options);
            let subject =
                if name.is_empty() { text!("文件的内容", "the file") } else { format!("`{name}`").into() };
            let (zh_subject, en_subject) = (subject.zh(), subject.en());
            let help = match value.as_str().filter(|text| text.contains(['：', ':'])) {
                Some(_) => text!(
                    "键后面要写半角冒号加一个空格，不能用 `：`。",
                    "Follow a key with an ASCII colon and a space, not `：`."
                ),
                None if value.as_str().is_some_and(is_percentage) => {
                    text!("只写数字，不带 `%`。", "Write the number alone, without the `%`.")
                }
                None => text!("请把它写成{zh}。", "Write it as {en}."),
            };
            self.found.report(&WRONG_VALUE, at, text!("{zh_subject}应当是{zh}", "{en_subject} must be {en}"), help);
            return false;
        };
        match value {
            Json::Object(entries) => self.map(entries, name, at, option),
            Json::Array(items) => self.list(items, name, at, option),
            Json::String(written) => self.text(written, name, at, &options),
            Json::Number(number) => self.number(number.as_f64().unwrap_or(0.0), name, at, option),
            _ => true,
        }
    }

    fn holds_text(&self, list: &'a Json) -> bool {
        // Only its author knows where the words of a command part.
        list.get("format").is_none_or(|format| format != "command")
            && list
                .get("items")
                .is_some_and(|items| self.resolve(items).get("type").is_some_and(|kind| kind == "string"))
    }

    fn map(&mut self, entries: &mut Map<String, Json>, owner: &str, at: &At, schema: &'a Json) -> bool {
        let properties = schema.get("properties").and_then(Json::as_object);
        let known = || properties.into_iter().flatten().map(|(name, _)| name.as_str());
        let required =
            || schema.get("required").and_then(Json::as_array).into_iter().flatten().filter_map(Json::as_str);
        let has_unknown = entries.keys().any(|key| properties.is_some_and(|all| !all.contains_key(key)));
        let absent: Vec<&str> = known().filter(|name| has_unknown && !entries.contains_key(*name)).collect();
        let other = schema.get("additionalProperties");
        let mut whole = true;
        for (key, mut value) in std::mem::replace(entries, Map::with_capacity(entries.len())) {
            let mut name = key.as_str();
            let value_at = at.field(&key);
            let mut property = properties.and_then(|properties| properties.get(name)).or(other);
            if property == Some(&Json::Bool(false)) {
                // Carrying on under the likely name keeps one slip from being reported again downstream.
                let meant = nearest(name, absent.iter().copied());
                let help = match meant {
                    None if value.is_number() && absent.contains(&"value") && absent.len() == known().count() => text!(
                        "把它写在 `value` 之下：`{owner}: {{value: {{{name}: {value}}}}}`。",
                        "Put it under `value`: `{owner}: {{value: {{{name}: {value}}}}}`."
                    ),
                    _ => suggestion(name, meant.map_or_else(|| known().collect(), |meant| vec![meant])),
                };
                self.found.report(
                    &UNKNOWN_KEY,
                    &at.key(name),
                    text!("不认识的键 `{name}`", "unknown key `{name}`"),
                    help,
                );
                let Some(meant) = meant else { continue };
                (name, property) = (meant, properties.and_then(|properties| properties.get(meant)));
                let mut quiet = Diagnostics::default();
                let mut trial = Walk { found: &mut quiet, ..*self };
                if !property.is_some_and(|property| trial.value(&mut value, name, &value_at, property)) {
                    whole &= !required().any(|required| required == name);
                    continue;
                }
            } else if value.is_null()
                && other == Some(&Json::Bool(false))
                && !required().any(|required| required == name)
            {
                self.blank(name, &at.key(name), property);
                continue;
            } else if let Some(property) = property {
                if value.is_null()
                    && self
                        .options(property)
                        .iter()
                        .all(|option| option.get("type").is_some_and(|kind| kind == "object"))
                {
                    value = Json::Object(Map::new());
                }
                if !self.value(&mut value, name, &value_at, property) {
                    // A wrong choice can be left out; a broken list or map would take its references with it.
                    whole &= value.is_string() && self.options(property).iter().any(|option| allows(option, "string"));
                    whole &= !required().any(|required| required == name);
                    if whole {
                        continue;
                    }
                }
            }
            entries.insert(name.to_owned(), value);
        }
        for name in required().filter(|name| !entries.contains_key(*name)) {
            let about = properties.and_then(|properties| properties.get(name)?.get("description")?.as_str());
            let about = about.map_or(String::new(), |about| format!(" {}", about.replace('\n', " ")));
            let help = text!("请加上 `{name}:`。", "Add `{name}:`.{about}");
            self.found.report(&MISSING_KEY, &at.heading(owner), text!("缺少 `{name}`", "`{name}` is missing"), help);
            whole = false;
        }
        whole
    }

    /// An empty list or map is harmless. An empty `when` or review policy would silently switch a safeguard off.
    fn blank(&mut self, name: &str, at: &At, property: Option<&'a Json>) {
        let options = property.map(|property| self.options(property)).unwrap_or_default();
        if !options.iter().any(|option| allows(option, "array") || allows(option, "object")) {
            let help = text!("写上它的值，或删去这个键。", "Give it a value, or remove the key.");
            self.found.report(&WRONG_VALUE, at, text!("`{name}` 没有值", "`{name}` has no value"), help);
        }
    }

    fn list(&mut self, items: &mut Vec<Json>, name: &str, at: &At, schema: &'a Json) -> bool {
        let Some(item_schema) = schema.get("items") else { return true };
        let mut whole = true;
        for (index, item) in items.iter_mut().enumerate() {
            whole &= self.value(item, name, &at.item(index), item_schema);
        }
        if whole && schema.get("format").is_some_and(|format| format == "names") {
            *items = items.iter().filter_map(Json::as_str).flat_map(|item| self.names(item, at)).collect();
        }
        whole
    }

    /// One item of a list of names or phrases, which may really be several.
    fn names(&mut self, item: &str, list_at: &At) -> Vec<Json> {
        let at = || list_at.item_named(item);
        // One in brackets is part of a name.
        let separator =
            item.split(['（', '(']).next().and_then(|opening| opening.chars().find(|c| SEPARATORS[..3].contains(c)));
        let parts: Vec<&str> = match separator {
            Some(_) => item.split(SEPARATORS).map(str::trim).filter(|part| !part.is_empty()).collect(),
            None => vec![item],
        };
        if let Some(separator) = separator {
            let (count, fixed) = (parts.len(), parts.join(", "));
            let message = text!(
                "`{separator}` 不是 YAML 的分隔符，已拆成 {count} 项",
                "`{separator}` does not separate items in YAML; this was read as {count} items"
            );
            self.found.report(
                &LIST_SEPARATOR,
                &at(),
                message,
                text!("请用半角逗号：[{fixed}]", "Use ASCII commas: [{fixed}]"),
            );
        }
        parts.into_iter().map(|part| self.without_curly_quotes(part, at).into()).collect()
    }

    fn without_curly_quotes(&mut self, written: &str, at: impl Fn() -> At) -> String {
        const CURLY: [char; 4] = ['“', '”', '‘', '’'];
        if !written.starts_with(CURLY) || !written.ends_with(CURLY) {
            return written.to_owned();
        }
        let bare = written.trim_matches(CURLY);
        let message = text!(
            "{written} 两边是弯引号，YAML 不把它当作引号",
            "{written} is wrapped in curly quotes, which YAML does not take for quotes"
        );
        self.found.report(
            &CURLY_QUOTES,
            &at(),
            message,
            text!("已按 {bare} 读取；请删去弯引号。", "It was read as {bare}. Remove the curly quotes."),
        );
        bare.to_owned()
    }

    fn text(&mut self, written: &mut String, name: &str, at: &At, options: &[&'a Json]) -> bool {
        let choices = |option: &&'a Json| {
            option.get("enum").and_then(Json::as_array).into_iter().flatten().chain(option.get("const"))
        };
        let choices: Vec<&str> = options.iter().flat_map(choices).filter_map(Json::as_str).collect();
        let format = options.iter().find_map(|option| option.get("format")?.as_str());
        if format == Some("name") || !choices.is_empty() {
            *written = self.without_curly_quotes(written, || at.clone());
        }
        let help = match format {
            Some("name") if !is_name(written) => {
                text!(
                    "名称只能包含文字、数字、`_`、`-` 和 `.`，且不能以 `.` 或 `-` 开头。",
                    "A name holds only letters, digits, `_`, `-` and `.`, and starts with neither of the last two."
                )
            }
            Some("time-span") if WrittenDuration::parse(written).is_none() => {
                text!(
                    "写成数字加单位，如 `500ms`、`30s`、`5m`、`1h` 或 `2d`。",
                    "Write a number and a unit, such as `500ms`, `30s`, `5m`, `1h` or `2d`."
                )
            }
            _ if choices.is_empty() || choices.contains(&written.as_str()) => return true,
            _ => one_of(&choices),
        };
        self.found.report(
            &WRONG_VALUE,
            at,
            text!("`{name}` 不能是 `{written}`", "`{name}` cannot be `{written}`"),
            help,
        );
        false
    }

    fn number(&mut self, number: f64, name: &str, at: &At, schema: &Json) -> bool {
        let bound = |key: &str| schema.get(key).and_then(Json::as_f64);
        let help = match (bound("minimum"), bound("maximum")) {
            (Some(least), _) if number < least => text!("最小是 {least}。", "It must be at least {least}."),
            (_, Some(most)) if number > most => text!("上限是 {most}。", "The limit is {most}."),
            _ => return true,
        };
        self.found.report(&WRONG_VALUE, at, text!("`{name}` 不能是 {number}", "`{name}` cannot be {number}"), help);
        false
    }
}

/// Names become parts of file paths, so they hold no separators.
fn is_name(name: &str) -> bool {
    let fits = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    !name.is_empty() && name.len() <= 200 && !name.starts_with(['.', '-']) && name.chars().all(fits)
}

fn is_percentage(written: &str) -> bool {
    written.strip_suffix(['%', '％']).is_some_and(|number| number.trim().parse::<f64>().is_ok())
}

fn yes_or_no(written: &str) -> Option<bool> {
    match written.to_lowercase().as_str() {
        "yes" | "on" | "true" | "是" => Some(true),
        "no" | "off" | "false" | "否" => Some(false),
        _ => None,
    }
}

fn kind_of(value: &Json) -> &'static str {
    match value {
        Json::Null => "null",
        Json::Bool(_) => "boolean",
        Json::Number(number) if number.is_f64() => "number",
        Json::Number(_) => "integer",
        Json::String(_) => "string",
        Json::Array(_) => "array",
        Json::Object(_) => "object",
    }
}

fn allows(schema: &Json, kind: &str) -> bool {
    let fits = |allowed: &Json| allowed == kind || allowed == "number" && kind == "integer";
    match schema.get("type") {
        Some(Json::Array(kinds)) => kinds.iter().any(fits),
        Some(allowed) => fits(allowed),
        None => true,
    }
}

fn expected(options: &[&Json]) -> (String, String) {
    let kinds = [
        ("string", "文字", "text"),
        ("number", "数字", "a number"),
        ("integer", "整数", "a whole number"),
        ("boolean", "true 或 false", "true or false"),
        ("array", "列表（每项一行，以 `- ` 开头）", "a list (one `- item` a line)"),
        ("object", "映射（每行一个 `键: 值`）", "a map (one `key: value` a line)"),
    ];
    let wanted = kinds.iter().filter(|(kind, ..)| options.iter().any(|option| allows(option, kind)));
    let wanted: Vec<Text> = wanted.map(|(_, zh, en)| Text::new(*zh, *en)).collect();
    (
        wanted.iter().map(Text::zh).collect::<Vec<_>>().join("或"),
        wanted.iter().map(Text::en).collect::<Vec<_>>().join(" or "),
    )
}
