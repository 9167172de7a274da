//! The time and peak memory of reading a usual table, and one of ten times the size. Only Linux reports the memory.

mod measure;

use std::io::Write;
use std::path::Path;
use std::time::Instant;

use lockgate_core::{Catalog, Data};

const YEARS: std::ops::Range<u32> = 2000..2024;
const METRICS: std::ops::Range<u32> = 0..30;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if let [_, layout, counties, file] = &std::env::args().collect::<Vec<_>>()[..] {
        let (catalog, began, mut data) = (Catalog::load(env!("CARGO_MANIFEST_DIR"))?, Instant::now(), Data::default());
        data.files.push(lockgate_runner::read_data_file(file.as_ref())?);
        let panel = lockgate_data::read(&data, catalog.vocabulary());
        assert_eq!(
            (panel.rows.len(), panel.columns.len(), panel.problems.len()),
            (counties.parse::<usize>()? * YEARS.len(), METRICS.len(), 0)
        );
        let (seconds, size) = (began.elapsed().as_secs_f64(), Path::new(file).metadata()?.len() as f64 / 1e6);
        println!("| {layout} | {counties} | {size:.0} MB | {seconds:.2} s | {} |", measure::peak_memory());
        return Ok(());
    }
    println!("| Layout | Counties | File | Time | Peak memory |");
    for (layout, counties) in
        ["tidy", "years-across", "xlsx"].into_iter().flat_map(|layout| [(layout, 2850), (layout, 28_500)])
    {
        let folder = tempfile::tempdir()?;
        write(layout, counties, &folder.path().join("table"))?;
        measure::in_own_process(&[layout, &counties.to_string()], &folder.path().join("table"))?;
    }
    Ok(())
}

fn write(layout: &str, counties: u32, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
    let (years, metrics): (Vec<_>, Vec<_>) =
        (YEARS.map(|year| year.to_string()).collect(), METRICS.map(|n| format!("指标{n}")).collect());
    let (key, down, across) =
        if layout == "years-across" { ("指标", metrics, years) } else { ("年份", years, metrics) };
    let mut random = fastrand::Rng::with_seed(1);
    let rows = (0..counties).flat_map(|county| down.iter().map(move |label| (county, label))).map(|(county, label)| {
        let values = across.iter().map(|_| (f64::from(random.u32(100..9_000_000)) / 100.0).to_string());
        [(100_001 + 7 * county).to_string(), format!("第{county}县"), label.clone()]
            .into_iter()
            .chain(values)
            .collect::<Vec<_>>()
    });
    let header = ["行政区划代码", "地区", key].map(String::from).into_iter().chain(across.iter().cloned()).collect();
    let mut rows = std::iter::once(header).chain(rows);
    if layout != "xlsx" {
        let mut out = std::io::BufWriter::new(std::fs::File::create(path)?);
        return Ok(rows.try_for_each(|row| writeln!(out, "{}", row.join(",")))?);
    }
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet();
    for (down, row) in (0..).zip(rows) {
        for (across, cell) in (0..).zip(row) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(down, across, number)?,
                Err(_) => sheet.write(down, across, cell)?,
            };
        }
    }
    Ok(book.save(path)?)
}
