//! A submission as a browser, or `curl -F`, sends it. A field that is left empty is not given, except
//! that it clears a setting for reading tables.

use axum::body::Bytes;
use axum::extract::Multipart;
use axum::extract::multipart::MultipartError;
use futures_util::TryStreamExt;
use indexmap::IndexMap;
use lockgate_core::data::{Data, Hints};
use lockgate_core::{Text, text};
use serde_json::{Value as Json, json};

use super::{Submission, Upload};
use crate::refusal::{Answer, Refusal};

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    /// With `;` between its items.
    List,
    /// A list of `NAME=VALUE`.
    Pairs,
    /// Each value, with its labels.
    Choice(&'static [[&'static str; 3]]),
    Flag,
}

/// How tables are to be read: each field's name in `reading`, the flag that messages call it by, and its labels.
pub const READING: [(&str, &str, Kind, [&str; 2]); 16] = [
    ("sheets", "sheet", Kind::List, ["只读这些工作表", "Only these sheets"]),
    ("encoding", "encoding", Kind::Text, ["文本的编码", "Encoding of the text"]),
    (
        "decimal",
        "decimal",
        Kind::Choice(&[["point", "点", "point"], ["comma", "逗号", "comma"]]),
        ["小数点", "Decimal mark"],
    ),
    (
        "dates",
        "dates",
        Kind::Choice(&[["day-first", "日在前", "day first"], ["month-first", "月在前", "month first"]]),
        ["日期的顺序", "Order of dates"],
    ),
    (
        "frequency",
        "frequency",
        Kind::Choice(&[
            ["year", "年", "year"],
            ["half", "半年", "half"],
            ["quarter", "季度", "quarter"],
            ["month", "月", "month"],
            ["year_to_date", "年初至今累计", "year to date"],
        ]),
        ["时期的种类", "Kind of period"],
    ),
    ("units", "unit", Kind::Pairs, ["单位（指标=单位）", "Units, as METRIC=UNIT"]),
    ("missing", "missing", Kind::List, ["表示缺失的写法", "What means no value"]),
    ("skip", "skip", Kind::List, ["不计入", "Leave out"]),
    ("keep", "keep", Kind::List, ["照常计入", "Keep as it is"]),
    (
        "prefer",
        "prefer",
        Kind::Choice(&[["first", "先出现的", "the first"], ["last", "后出现的", "the last"]]),
        ["冲突时取哪一个", "Which of two cells counts"],
    ),
    ("table_entity", "table-entity", Kind::Text, ["表未写明的对象", "Entity, if the table names none"]),
    ("table_period", "table-period", Kind::Text, ["表未写明的时期", "Period, if the table names none"]),
    ("table_metric", "table-metric", Kind::Text, ["表未写明的指标", "Metric, if the table names none"]),
    ("entities_across", "entities-across", Kind::Flag, ["表头是对象的名称", "The headers name entities"]),
    ("formulas", "formula", Kind::Pairs, ["公式（名称=公式）", "Formulas, as NAME=FORMULA"]),
    ("filters", "where", Kind::Pairs, ["只用这些行（列=值）", "Only these rows, as COLUMN=VALUES"]),
];

pub async fn read(mut parts: Multipart) -> Answer<Submission> {
    let broken = |error: MultipartError| Refusal::unread(error.body_text());
    let mut all = Submission::default();
    while let Some(part) = parts.next_field().await.map_err(broken)? {
        let field = part.name().unwrap_or_default().to_owned();
        let file_name = part.file_name().map(str::to_owned);
        // The body is in memory whole, so a field comes as one chunk, which `bytes` would copy.
        let mut chunks: Vec<Bytes> = part.try_collect().await.map_err(broken)?;
        let bytes = if chunks.len() == 1 { chunks.remove(0) } else { chunks.concat().into() };
        let is_setting = ["entity", "time", "keep"].contains(&&*field) || field.starts_with("reading.");
        if !is_setting && file_name.as_deref().is_none_or(str::is_empty) && bytes.trim_ascii().is_empty() {
            continue;
        }
        let text = || lockgate_core::encoding::decode(&bytes, None).text.replace("\r\n", "\n");
        let upload = |table: Option<&str>| match &file_name {
            Some(name) => Ok(Upload::new(name, &bytes, table.map(str::to_owned))),
            None => Err(Refusal::bad(text!(
                "`{field}` 需要上传文件。用 curl 时请写 `-F {field}=@FILE`。",
                "`{field}` takes an uploaded file. With curl, write `-F {field}=@FILE`."
            ))),
        };
        match field.split_once('.').map_or((&*field, None), |(group, name)| (group, Some(name))) {
            ("question", None) => all.question = text(),
            ("workflow_id", None) => all.workflow_id = Some(text()),
            ("follows", None) => all.follows = Some(text()),
            ("language", None) => all.language = Some(parsed(&field, text().into())?),
            ("entity", None) => all.entity = Some(text()),
            ("time", None) => all.time = Some(text()),
            ("by", None) => all.by = Some(text()),
            ("key", None) => all.key = Some(text()),
            ("tables", None) => all.tables = Some(text()),
            ("keep", None) => all.keep.get_or_insert_default().extend(Some(text()).filter(|name| !name.is_empty())),
            ("keep_as", None) => all.keep_as = Some(text()),
            ("clear", None) => all.cleared.push(text()),
            ("shown", None) => all.shown = Some(text()),
            ("sure", None) => all.sure = Some(text()),
            ("data", table) => all.data.push(upload(table)?),
            ("input", Some(name)) if file_name.is_some() => {
                all.files.entry(name.to_owned()).or_default().0.push(upload(None)?)
            }
            ("input", Some(name)) => _ = all.typed.insert(name.to_owned(), text()),
            ("reading", Some(name)) => _ = all.typed_reading.insert(name.to_owned(), text()),
            _ => {
                return Err(Refusal::bad(text!(
                    "表单中不能有字段 `{field}`。可用的有 question、workflow_id、follows、language、entity、time、by、tables、keep、clear、data、data.TABLE、input.NAME 和 reading.NAME。",
                    "a form has no field `{field}`. It has question, workflow_id, follows, language, entity, time, by, tables, keep, clear, data, data.TABLE, input.NAME and reading.NAME."
                )));
            }
        }
    }
    Ok(all)
}

/// The hints of `earlier`, with those that a form has `typed` in their place.
pub fn hints(typed: &IndexMap<String, String>, earlier: &Data) -> Answer<Hints> {
    let shown = earlier.settings();
    let mut all = json!(earlier.hints).as_object().cloned().unwrap_or_default();
    // What comes back as it was shown is not read again, which would trim it and split it at any `;`.
    for (name, text) in typed.iter().filter(|(name, text)| shown.get(*name) != Some(text)) {
        match text.trim() {
            "" => all.remove(name),
            text => all.insert(name.clone(), hint(name, text)?),
        };
    }
    parsed("reading", all.into())
}

fn parsed<T: serde::de::DeserializeOwned>(field: &str, value: Json) -> Answer<T> {
    serde_json::from_value(value).map_err(|error| Refusal::malformed(&format!("`{field}`: {error}.")))
}

fn hint(name: &str, text: &str) -> Answer<Json> {
    let items = || text.split([';', '；']).map(str::trim).filter(|item| !item.is_empty());
    let unreadable = |fault: Text| {
        Refusal::bad(text!(
            "{}。请写成 名称=值，每个名称只写一次，多项之间用 `;` 隔开。",
            "{}. Write NAME=VALUE, each name once, with `;` between several.",
            fault
        ))
    };
    Ok(match READING.iter().find(|(known, ..)| *known == name).map_or(Kind::Text, |(_, _, kind, _)| *kind) {
        Kind::Text | Kind::Choice(_) => text.into(),
        Kind::List => items().collect(),
        Kind::Pairs => json!(Hints::pairs(items()).map_err(unreadable)?),
        Kind::Flag => (text != "false").into(),
    })
}
