//! The rows that a model used, with scripts that estimate it again in another program.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Write;
use std::sync::Arc;

use indexmap::IndexMap;
use lockgate_core::log::Blob;
use lockgate_core::trace::{Draft, DraftFile};
use lockgate_core::{Error, Node, Result, State, Value, text};
use lockgate_data::guarded;
use lockgate_stats::{Sample, Scale};
use rayon::prelude::*;
use schemars::JsonSchema;

use super::model::{Asked, Labels, ModelCall};
use super::quality_gate;
use crate::store::portable::folder_of_step;
use crate::store::run_folder::RunFolder;

const ROWS_IN_BLOCK: usize = 2048;

/// Its name in the file, the sample's column that it holds, and its values.
type Column<'a> = (String, Option<String>, Cow<'a, [f64]>);

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code, reason = "only its schema is used")]
struct Parameters {
    /// What a `quality_gate` step with a `family` wrote.
    gate: Value,
    /// By the ending of its file, such as `R`, the text of each script.
    scripts: Option<IndexMap<String, String>>,
}

pub fn node() -> Node {
    Node::blocking("export_model", export_model)
        .title("导出数据和复现脚本", "Export the rows, with scripts")
        .parameters::<Parameters>()
        .behind_gate()
        .takes("gate", quality_gate::NAME)
}

fn export_model(mut state: State) -> Result<State> {
    let (gate, catalog) = (state.argument("gate"), state.catalog());
    let scripts: Option<IndexMap<String, String>> = state.argument("scripts").parse()?;
    let (handle, checked) = quality_gate::checked(&gate)?;
    let panel = checked.data.panel(&mut state)?;
    let family = catalog.model_family(checked.model_family_id.as_deref().unwrap_or_default())?;
    let asked = Asked::in_step(&mut state, &catalog, &panel, checked.request.clone(), checked.entity.clone());
    let call = ModelCall::new(&asked, family, checked.model_method.as_deref())?;
    let (selection, request) = (handle.content(|| Ok(call.select()?.0))?, call.typed_request()?);
    let labels =
        Labels { panel: &panel, vocabulary: catalog.vocabulary(), request: &request, language: state.language() };
    let columns = lockgate_stats::panel(&selection.sample, &request);

    let legend = columns.iter().filter_map(|(name, source, _)| {
        let label = labels.column(source.as_ref()?);
        Some([
            name.clone(),
            guarded(&if name == "y" && request.target_scale == Scale::Log { format!("ln({label})") } else { label }),
        ])
    });
    let legend = [["column", "holds"].map(String::from)].into_iter().chain(legend);
    let mut files = vec![
        ("panel.csv".to_owned(), rows(&selection.sample, &columns, &labels)),
        ("columns.csv".into(), csv("\u{FEFF}", legend).into()),
    ];
    for (ending, script) in scripts.into_iter().flatten() {
        if ending.is_empty() || !ending.chars().all(|c| c.is_ascii_alphanumeric()) {
            return Err(Error::step(text!(
                "`{ending}` 不能用作文件的扩展名；请只用字母和数字",
                "`{ending}` cannot end a file's name; use only letters and digits"
            )));
        }
        files.push((format!("estimate.{ending}"), format!("{}\n", script.trim()).into_bytes().into()));
    }
    let (id, folder) = (state.step_id().to_owned(), folder_of_step(&state));
    let file = |(name, bytes): (String, Arc<[u8]>)| {
        let content = Blob::new(bytes);
        DraftFile { name: format!("{folder}/{name}"), marked: content.clone(), unmarked: content }
    };
    let files: Vec<DraftFile> = files.into_iter().map(file).collect();
    let path = state.service::<RunFolder>()?.on_blackboard(&files[0].name);
    state.note(text!("已导出 {} 行", "Rows exported: {}", selection.sample.len().to_string()));
    state.draft(Draft { artifact_id: id, path: path.clone(), files });
    Ok(state.write(path))
}

/// With no byte-order mark, which R and Stata would take for a part of the first name.
fn rows(sample: &Sample, columns: &[Column], labels: &Labels) -> Arc<[u8]> {
    let header = columns.iter().map(|(name, ..)| name.clone()).chain(["code", "period"].map(String::from));
    let period = |index: i64| labels.period(index).map(|period| period.to_string()).unwrap_or_default();
    let periods: BTreeMap<i64, String> = sample.periods().into_iter().map(|index| (index, period(index))).collect();
    // Only a code may need quoting. It is written as the first of two cells, which leaves its comma.
    let code = |entity: usize| csv("", [[guarded(&sample.codes[entity]), String::new()]].into_iter());
    let block = |first: usize| {
        let (mut out, mut latest) = (Vec::with_capacity(ROWS_IN_BLOCK * columns.len() * 10), (usize::MAX, Vec::new()));
        for row in first..sample.len().min(first + ROWS_IN_BLOCK) {
            for (.., values) in columns {
                write_number(values[row], &mut out);
                out.push(b',');
            }
            if latest.0 != sample.entity[row] {
                latest = (sample.entity[row], code(sample.entity[row]));
            }
            out.extend(latest.1.trim_ascii_end());
            out.extend(periods[&sample.period[row]].as_bytes());
            out.push(b'\n');
        }
        out
    };
    let mut blocks: Vec<Vec<u8>> = (0..sample.len()).into_par_iter().step_by(ROWS_IN_BLOCK).map(block).collect();
    blocks.insert(0, csv("", [header].into_iter()));
    // Joined in their final place, since a blob would copy a vector once more.
    let mut all: Arc<[u8]> = std::iter::repeat_n(0, blocks.iter().map(Vec::len).sum()).collect();
    let mut rest = Arc::make_mut(&mut all);
    blocks.into_iter().for_each(|block| _ = rest.write_all(&block));
    all
}

/// The shortest digits that give the value back, with no exponent.
fn write_number(value: f64, out: &mut Vec<u8>) {
    // Published figures have few decimals. If six give the value back, no other digits are shorter.
    let millionths = (value.abs() * 1e6 + 0.5) as i64;
    if (1..1_000_000_000_000_000).contains(&millionths) && millionths as f64 / 1e6 == value.abs() {
        let (mut text, mut start, mut rest) = (*b"-000000000.000000", 17, millionths as u64);
        while rest > 0 || start > 9 {
            start -= if start == 11 { 2 } else { 1 };
            (text[start], rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        let decimals = text[11..].iter().rposition(|digit| *digit != b'0').map_or(0, |last| last + 2);
        out.extend(&text[..usize::from(value < 0.0)]);
        return out.extend(&text[start..10 + decimals]);
    }
    // Outside this range the faster way has an exponent.
    if (1e-4..1e15).contains(&value.abs()) {
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format_finite(value);
        out.extend(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
    } else {
        _ = write!(out, "{value}");
    }
}

fn csv(opening: &str, rows: impl Iterator<Item = impl IntoIterator<Item = String>>) -> Vec<u8> {
    let mut out = csv::Writer::from_writer(Vec::from(opening));
    // Writing to memory cannot fail.
    rows.for_each(|row| _ = out.write_record(row));
    out.into_inner().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_written_in_full_and_without_an_exponent() {
        for number in [
            "0",
            "-3",
            "2023",
            "0.1",
            "-0.000123",
            "0.00000012",
            "1234567.891",
            "999999999.999999",
            "-0.1234567",
            "20000000000000000",
        ] {
            let mut out = Vec::new();
            super::write_number(number.parse().unwrap(), &mut out);
            assert_eq!(out, number.as_bytes());
        }
    }
}
