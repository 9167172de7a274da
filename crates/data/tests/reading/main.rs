//! The reader, with a vocabulary of shops: it knows no other domain's words.

mod bulletins;
mod formats;
mod formulas;
mod layouts;
mod measuring;
mod merging;
mod queries;
mod random;
mod records;
mod refusals;

use std::sync::LazyLock;

use lockgate_core::data::{Data, DataFile};
use lockgate_core::spec::Vocabulary;
use lockgate_core::{Catalog, Language};
use lockgate_data::Panel;
use serde_json::json;

const CLEAN: &str = "code,name,year,sales,staff\n00712,青岚店,2020,1234.5,3\n00712,青岚店,2021,2000,4\n10345,霁渚店,2020,0.25,\n10345,霁渚店,2021,7,5\n";
const CLEAN_ROWS: &str =
    "sales,staff|00712,青岚店,2020,1234.5,3|00712,青岚店,2021,2000,4|10345,霁渚店,2020,0.25,|10345,霁渚店,2021,7,5";

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let settings = "
vocabulary:
  entity: shop
  entity_label: {zh: 店, en: shop}
  columns: {code: [code, 代码], name: [name, 门店], parent: [town], groups: [经营], qualifiers: [线上]}
  totals: [全部门店]
  units: {元: {aliases: yuan}, 万元: {base: 元, factor: 10000}, 人: {}, EUR: {}}
  metrics:
    sales: {label: {zh: 销售额, en: Sales}, aliases: [turnover], additive: true, measured_in: 元}
    staff: {label: {zh: 员工人数, en: Staff}, additive: true, over_time: stock, measured_in: 人}
  wording: {name_endings: [店, shop]}";
    let files = [("lockgate.yaml", settings), ("workflows/w.yaml", "workflow_id: w\nsteps: []")];
    Catalog::parse(files.into_iter().collect()).unwrap().vocabulary().clone()
});

/// The files are called `a`, `b` and so on. `hints` is their JSON.
fn read_all(files: &[&[u8]], hints: serde_json::Value) -> Panel {
    let mut data = Data::default();
    data.files = ('a'..).zip(files).map(|(name, bytes)| DataFile::new(&name.to_string(), *bytes)).collect();
    data.hints = serde_json::from_value(hints).unwrap();
    lockgate_data::read(&data, &VOCABULARY)
}

fn read(bytes: impl AsRef<[u8]>) -> Panel {
    read_all(&[bytes.as_ref()], json!({}))
}

/// The export with its units, on one line and without the headers of its keys; or else the first problem.
fn rows(panel: &Panel) -> String {
    let mut out = Vec::new();
    panel.write_csv(&VOCABULARY, true, &mut out).unwrap();
    let table =
        String::from_utf8(out).unwrap().trim_end().replace("shop_code,shop_name,period,", "").replace('\n', "|");
    panel.problems.first().map_or(table, |problem| problem.message(Language::En))
}

/// Each case is a table, with `|` between its lines, and what it comes to.
#[track_caller]
fn each_reads_as(cases: &[(&str, &str)]) {
    let outcomes = cases.iter().map(|(table, wanted)| (table, rows(&read(table.replace('|', "\n"))), wanted));
    let wrong: Vec<String> = outcomes
        .filter(|(_, got, wanted)| got != **wanted)
        .map(|(table, got, wanted)| format!("{table}\n   gave {got}\n    not {wanted}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
