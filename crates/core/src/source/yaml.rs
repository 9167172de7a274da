//! What the nodes of a YAML document stand for. It is the one module that calls serde_yaml.

use std::sync::Arc;

use saphyr_parser::Parser;
use schemars::Schema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json};

use super::outline::{Children, Fault, Outline, outline};
use super::{At, SourceFile, Templates, conform, slips};
use crate::check::{SYNTAX, WRONG_VALUE};
use crate::diagnostic::Diagnostics;
use crate::{Text, exact, text};

/// Reads `yaml`, which is `file` or its front matter, reporting every mistake that `schema` reveals.
pub fn read_spec<T: DeserializeOwned>(
    file: &Arc<SourceFile>,
    yaml: &str,
    schema: &Schema,
    found: &mut Diagnostics,
) -> Option<(T, At)> {
    let mut own = Diagnostics::default();
    let spec = parse(file, yaml, &mut own).and_then(|(mut json, at)| {
        let usable = conform(&mut json, &at, schema, Templates::No, &mut own);
        match serde_json::from_value(json) {
            Ok(spec) if usable => return Some((spec, at)),
            Err(error) if own.error_count() == 0 => {
                own.report(&WRONG_VALUE, &at, error.to_string().into(), text!("请改正这个值。", "Correct the value."));
            }
            _ => {}
        }
        None
    });
    found.append(own);
    spec
}

/// Reads a file that is built into the program.
///
/// # Panics
/// If it does not fit `T`, which any test that uses the file shows.
pub fn embedded<T: DeserializeOwned>(yaml: &'static str) -> T {
    serde_yaml::from_str(yaml).unwrap_or_else(|error| panic!("{}: {error}", std::any::type_name::<T>()))
}

/// One top-level key of a file, whatever else is wrong with it.
pub fn peek(bytes: &[u8], key: &str) -> Option<String> {
    let quiet = &mut Diagnostics::default();
    let file = super::decode("", bytes, quiet).filter(|file| file.text().contains(key))?;
    Some(parse(&file, file.text(), quiet)?.0.get(key)?.as_str()?.to_owned())
}

fn parse(file: &Arc<SourceFile>, yaml: &str, found: &mut Diagnostics) -> Option<(Json, At)> {
    match outline(file, yaml, found).and_then(|outline| Ok((to_json(&outline)?, outline))) {
        Ok((json, outline)) => {
            let at = At { file: file.clone(), outline };
            slips::in_valid_yaml(&at, found).then_some((json, at))
        }
        Err(Fault::Syntax { line, column, detail }) => {
            if !slips::behind_syntax_error(file, yaml, line, found) {
                let message = text!("这不是有效的 YAML：{}", "this is not valid YAML: {}", detail);
                let help = text!(
                    "检查这一行和上一行的缩进、引号和括号；同一层的键要左对齐。",
                    "Check the indentation, quotes and brackets on this line and the one above. Keys of one level must line up."
                );
                let line = line.min(yaml.lines().count().max(1));
                found.report(&SYNTAX, &At::line_of(file, line, column, 1), message, help);
            }
            None
        }
        Err(Fault::Reported) => None,
    }
}

/// Whether one line, taken alone, is valid YAML.
pub fn is_valid(line: &str) -> bool {
    line.len() < 2000 && Parser::new_from_str(line).all(|event| event.is_ok())
}

fn to_json(node: &Outline) -> Result<Json, Fault> {
    let fault = |node: &Outline, detail: Text| Fault::Syntax { line: node.span.line, column: node.span.column, detail };
    let entries = match &node.children {
        Children::None => return Ok(Json::Null),
        Children::Scalar(text) => {
            return Ok(typed(text).filter(|_| node.is_typed).unwrap_or_else(|| text.as_str().into()));
        }
        Children::List(items) => return items.iter().map(|item| to_json(item)).collect(),
        Children::Map(entries) => entries,
    };
    let mut map = Map::with_capacity(entries.len());
    for (key, value) in entries.values() {
        let name = match to_json(key)? {
            Json::String(name) => name,
            other => other.to_string(),
        };
        if map.insert(name, to_json(value)?).is_some() {
            return Err(fault(key, text!("这个键与前面的一个相同", "this key is the same as an earlier one")));
        }
    }
    let merged = match map.swap_remove("<<") {
        Some(Json::Array(several)) => several,
        one => one.into_iter().collect(),
    };
    for other in merged {
        let Json::Object(other) = other else {
            return Err(fault(
                &entries["<<"].0,
                text!("`<<` 的值应是映射，或映射的列表", "`<<` takes a map, or a list of maps"),
            ));
        };
        other.into_iter().for_each(|(name, value)| _ = map.entry(name).or_insert(value));
    }
    Ok(map.into())
}

/// What a scalar without quotes stands for, unless that is its text. So is a number that would lose digits.
fn typed(plain: &str) -> Option<Json> {
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => Some(Json::Null),
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ if !plain.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '+' | '-' | '.')) => None,
        _ if exact::is_long_integer(plain) || slips::is_code_or_period(plain) => None,
        _ => serde_json::to_value(plain.parse::<serde_yaml::Number>().ok()?).ok().filter(Json::is_number),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ours(yaml: &str) -> Option<Json> {
        to_json(&*outline(&SourceFile::new("", yaml.into()), yaml, &mut Diagnostics::default()).ok()?).ok()
    }

    fn of_serde_yaml(yaml: &str) -> Option<Json> {
        let mut value: serde_yaml::Value = serde_yaml::from_str(yaml).ok()?;
        value.apply_merge().ok()?;
        serde_json::to_value(value).ok()
    }

    /// Stored runs were started under serde_yaml's reading of their catalogues, and must replay to the same.
    #[test]
    fn a_document_is_read_as_serde_yaml_reads_it() {
        let scalars = "1¦-2¦+3¦0x1F¦0o17¦1.50¦1e3¦.5¦1_000¦007¦~¦null¦True¦no¦¦'1'¦\"a\\tb\"¦!!str 5¦!!int '6'¦a b¦年¦2023-01-02¦\
                       [1, a]¦{b: 2}¦*base¦|\n  x\n   y¦>\n  x\n  y¦|-\n  x¦|+\n  x\n¦>\n  x\n\n  # y¦|\n  x\n# c¦a\n  b¦'a\n  b'";
        let scalars: Vec<&str> = scalars.split('¦').collect();
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut lines = vec!["base: &base {k: 1, m: 2}".to_owned()];
            let mut keys = ["k", "1", "true", "<<", "名"];
            random.shuffle(&mut keys);
            for key in &keys[..random.usize(1..keys.len())] {
                let value = if *key == "<<" { "*base" } else { scalars[random.usize(..scalars.len())] };
                lines.push(format!("{key}: {value}"));
            }
            let yaml = lines.join("\n") + ["", "\n", "\n\n", " ", "\n "][random.usize(..5)];
            let [own, theirs] = [ours(&yaml), of_serde_yaml(&yaml)].map(|json| json.unwrap().to_string());
            assert_eq!(own, theirs, "{yaml:?}");
        }
    }

    #[test]
    fn what_is_no_yaml_is_refused() {
        for yaml in ["a: 1\0\nb: 2", "a: \u{1B}", "<<: 5", "<<: [[a]]", "1: a\n0x1: b", "a:\n\tb: 1", "a: [1"] {
            assert_eq!((ours(yaml), of_serde_yaml(yaml)), (None, None), "{yaml:?}");
        }
    }
}
