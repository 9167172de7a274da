use schemars::JsonSchema;
use serde::Deserialize;

use super::Names;
use crate::suggest::suggestion;
use crate::{Text, Value, text};

/// The type, label and default of an input or of a model's request field.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Field {
    #[serde(rename = "type")]
    pub kind: FieldType,
    pub label: Text,
    pub default: Option<Value>,
    /// The only values that it takes.
    pub choices: Names,
    /// Whether a name, year or span of the right type in the question fills it.
    pub from_question: bool,
    /// Wordings that claim a mention for this input, with `{}` for the mention and `*` for any words.
    pub cues: Names,
    /// By value, the wordings of a question that choose it. `{NAME}` stands for the words that filled another input.
    pub phrases: indexmap::IndexMap<String, Names>,
    /// A model's method that does not take it stops when it is given. Otherwise it only warns.
    pub must_be_used: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FieldType {
    /// Any JSON value.
    #[default]
    Any,
    Text,
    Number,
    Integer,
    Boolean,
    /// A day, such as 2026-03-31.
    Date,
    List,
    Object,
    /// The path of a file. The run keeps a copy, and steps are given the path of that.
    File,
    /// Several of those.
    Files,
    /// The code or name of one entity in the data.
    Entity,
    /// Several of those.
    Entities,
    /// The name of a parent of the data's entities. A question gives it only if it names no entity.
    Parent,
    /// A request for figures, which is read from a direct question.
    Figures,
    /// A year, a quarter, a month or a numbered period.
    Period,
    /// Several of those.
    Periods,
    /// A number of periods ahead.
    Horizon,
    /// A column of the data that is analysed.
    Metric,
    /// Several of those. `"*"` is all of them.
    Metrics,
    /// A column of the data that describes the design, such as who was treated.
    Column,
    /// Several of those.
    Columns,
    /// A column that sorts rows into groups. It may hold text, or be the entity or the period.
    Grouping,
}

impl FieldType {
    pub fn takes_files(self) -> bool {
        matches!(self, FieldType::File | FieldType::Files)
    }

    pub fn names_columns(self) -> bool {
        matches!(
            self,
            FieldType::Metric | FieldType::Metrics | FieldType::Column | FieldType::Columns | FieldType::Grouping
        )
    }
}

impl Field {
    /// Reads a value that was typed as `NAME=TEXT`.
    pub fn read(&self, typed: &str) -> Result<Value, Text> {
        use FieldType::{Any, Columns, Entities, Figures, List, Metrics, Object, Periods};
        // `2023.10` and `12e45` are codes, though JSON could read them as numbers.
        let is_code = crate::source::is_code_or_period(typed) || typed.contains(['e', 'E']);
        let keeps_spelling = |json: &serde_json::Value| !json.is_number() || !is_code;
        let json = crate::exact::from_json(typed).ok().filter(keeps_spelling);
        match json
            .filter(|_| matches!(self.kind, Any | List | Periods | Metrics | Columns | Entities | Object | Figures))
        {
            _ if typed.trim().is_empty() => Ok(Value::none()),
            // The way to give a path that has a comma.
            _ if self.kind == FieldType::Files
                && let Ok(paths) = crate::exact::from_json::<Vec<String>>(typed) =>
            {
                self.accept(&Value::of(paths))
            }
            Some(json) => self.accept(&Value::of(json)),
            None => self.accept(&typed.into()),
        }
    }

    /// The value in this field's type, or what is wrong with it.
    pub(crate) fn accept(&self, value: &Value) -> Result<Value, Text> {
        use FieldType::*;
        if value.is_none() {
            return Ok(Value::none());
        }
        let word = |value: &Value| {
            let is_scalar = value.as_str().is_some() || value.0.is_number();
            is_scalar.then(|| value.0.to_string().trim().to_owned())
        };
        let digits = || {
            word(value).map(|word| unicode_normalization::UnicodeNormalization::nfkc(word.as_str()).collect::<String>())
        };
        let number = || digits()?.parse::<f64>().ok().filter(|number| number.is_finite());
        let whole = || {
            digits()?
                .parse::<i64>()
                .ok()
                .or_else(|| number().filter(|n| n.fract() == 0.0 && n.abs() < 1e15).map(|n| n as i64))
        };
        let list = || {
            let split = |text: String| {
                text.split([',', '，', '、']).map(str::trim).filter(|item| !item.is_empty()).map(Value::from).collect()
            };
            value.items().or_else(|| word(value).map(split))
        };
        let (accepted, (zh, en)) = match self.kind {
            Any => (Some(value.clone()), ("", "")),
            Text if value.as_str().is_some() => (Some(value.clone()), ("", "")),
            File => (word(value).map(Value::from), ("文件的路径", "the path of a file")),
            Files if list().is_some_and(|paths| paths.is_empty()) => return Ok(Value::none()),
            Files => (
                list().and_then(|items| items.iter().map(|item| word(item).map(Value::from)).collect()),
                ("文件路径的列表，例如 a.pdf,b.pdf", "a list of paths of files, such as a.pdf,b.pdf"),
            ),
            Text | Entity | Parent | Metric | Column | Grouping => {
                (word(value).map(Value::from), ("一个名称或一段文字", "one name or piece of text"))
            }
            // As a number it would lose its last digits.
            Number
                if value.as_str().is_some() && digits().is_some_and(|typed| crate::exact::is_long_integer(&typed)) =>
            {
                (
                    None,
                    (
                        "不超过 18 位的数字（编号请声明为 `type: text`）",
                        "a number of up to 18 digits (declare an identifier as `type: text`)",
                    ),
                )
            }
            Number => (whole().map(Value::from).or_else(|| number().map(Value::from)), ("数字", "a number")),
            Integer => (whole().map(Value::from), ("整数", "a whole number")),
            Period => (
                word(value).and_then(|word| crate::period::Period::parse(&word)).map(Value::of),
                ("时期，例如 2023、2023Q1 或 2023-03", "a period, such as 2023, 2023Q1 or 2023-03"),
            ),
            Periods => (
                list().and_then(|items| {
                    items.iter().map(|item| crate::period::Period::parse(&word(item)?).map(Value::of)).collect()
                }),
                ("时期的列表，例如 2020,2021", "a list of periods, such as 2020,2021"),
            ),
            Horizon => {
                (whole().filter(|periods| *periods > 0).map(Value::from), ("不小于 1 的整数", "a whole number from 1"))
            }
            Boolean => (
                value.0.to_string().trim().to_lowercase().parse::<bool>().ok().map(Value::from),
                ("布尔值 true 或 false", "true or false"),
            ),
            Date => (
                digits().and_then(|word| crate::dates::day(&word)).map(|day| day.to_string().into()),
                ("日期，例如 2026-03-31", "a date, such as 2026-03-31"),
            ),
            List => (list().map(Value::from_iter), ("列表", "a list")),
            Metrics | Columns | Entities => (
                list().and_then(|items| items.iter().map(|item| word(item).map(Value::from)).collect()),
                ("名称的列表，例如 a,b", "a list of names, such as a,b"),
            ),
            Object | Figures => (value.fields().map(|_| value.clone()), ("一个 JSON 对象", "a JSON object")),
        };
        let accepted =
            accepted.ok_or_else(|| text!("必须是{zh}，而不是 `{}`。", "must be {en}, not `{}`.", value.preview(40)))?;
        let choices =
            if self.choices.is_empty() { Vec::new() } else { accepted.items().unwrap_or(vec![accepted.clone()]) };
        match choices.iter().map(|choice| choice.preview(200)).find(|choice| !self.choices.has(choice)) {
            Some(choice) => Err(text!(
                "不能是 `{choice}`。{}",
                "cannot be `{choice}`. {}",
                suggestion(&choice, self.choices.iter())
            )),
            None => Ok(accepted),
        }
    }
}
