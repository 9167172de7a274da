//! The fields by which a person gives tables, and says how they are read.

use lockgate_core::Language;
use lockgate_core::data::{Data, DataFile};
use maud::{Markup, html};

use super::fields::{Choice, select, yes_and_no};
use crate::submission::{Kind, READING};

pub const FORMATS: &str = "CSV, xlsx, xls, ods, Stata, Parquet, JSON";

const KEY_COLUMNS: [(&str, [&str; 2]); 2] =
    [("entity", ["对象所在的列", "Column of the entity"]), ("time", ["时期所在的列", "Column of the period"])];

/// What stands on a page for the command line's other flags.
const OTHER_FLAGS: [(&str, [&str; 2]); 5] = [
    ("data", ["表格", "Tables"]),
    ("workflow", ["工作流", "Workflow"]),
    ("input", ["其他输入", "Other inputs"]),
    ("by", ["你的姓名", "Your name"]),
    ("text", ["修改文字", "Edit the words"]),
];

pub fn upload(label: &str) -> Markup {
    html! { label { span { (label) " " span.quiet { (FORMATS) } } input type="file" name="data" multiple; } }
}

/// The files that are there already. Each stays unless it is unticked, and can be downloaded from under `address`.
pub fn present(files: &[DataFile], address: &str, language: Language) -> Markup {
    html! {
        @if !files.is_empty() {
            fieldset.present {
                legend { (language.pick("现有的表格（要替换或去掉哪个，就取消勾选）", "Read so far. Untick a file to replace it or leave it out")) }
                input type="hidden" name="keep";
                @for file in files {
                    div {
                        // Invented figures must not be mixed with real ones by default.
                        label.tick { input type="checkbox" name="keep" value=(file.name) checked[!file.sample]; (file.name) }
                        @if file.sample { " " span.quiet { (language.pick("样例", "the sample")) } }
                        " " a.quiet href={ (address) "/uploads/" (file.content.hash()) } download { (language.pick("下载", "Download")) }
                    }
                }
            }
        }
    }
}

/// What settles a table that can be read in more than one way, filled in as `now` has it.
pub fn reading(now: &Data, language: Language) -> Markup {
    let settings = now.settings();
    let title = match settings.is_empty() {
        true => language.pick("表格读得不对时", "If a table is read wrongly"),
        false => language.pick("读取表格的设置，对新的表格同样适用", "How tables are read, new ones too"),
    };
    html! {
        details id="reading" open[!settings.is_empty()] {
            summary { (title) }
            p.quiet { (language.pick("多个值用分号隔开。", "Put a semicolon between several values.")) }
            div.fields {
                @for (name, [zh, en]) in KEY_COLUMNS { label { span { (language.pick(zh, en)) } input name=(name) value=[settings.get(name)]; } }
                @for (name, _, kind, [zh, en]) in READING {
                    @let (name, value) = (format!("reading.{name}"), settings.get(name).map(String::as_str));
                    label {
                        span { (language.pick(zh, en)) }
                        @match kind {
                            Kind::Choice(_) => (select(&name, "", &choices(kind, language), value)),
                            Kind::Flag => (select(&name, "", &yes_and_no(language)[..1], value)),
                            _ => input name=(name) value=[value];
                        }
                    }
                }
            }
        }
    }
}

fn choices(kind: Kind, language: Language) -> Vec<Choice> {
    let Kind::Choice(all) = kind else { return Vec::new() };
    all.iter().map(|[value, zh, en]| ((*value).to_owned(), (*language.pick(zh, en)).to_owned())).collect()
}

/// The label of the field that stands for a flag, with the value to give it.
pub fn field_for(flag: &str, value: Option<&str>, language: Language) -> Option<String> {
    let plain = KEY_COLUMNS.into_iter().chain(OTHER_FLAGS).map(|(flag, labels)| (flag, Kind::Text, labels));
    let mut all = READING.into_iter().map(|(_, flag, kind, labels)| (flag, kind, labels)).chain(plain);
    let (_, kind, [zh, en]) = all.find(|(own, ..)| *own == flag)?;
    let label = language.pick(zh, en);
    let Some(value) = value else { return Some(label.to_owned()) };
    let said = choices(kind, language).into_iter().find(|(own, _)| *own == value.replace('-', "_") || own == value);
    Some(format!("{label}{}{}", language.pick("：", ": "), said.map_or(value.to_owned(), |(_, said)| said)))
}
