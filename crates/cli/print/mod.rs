//! What the terminal shows.

mod cautions;
mod data;
pub mod diagnostics;
mod files;
mod live;
mod next;
mod progress;
mod run;
mod tally;
mod terms;
mod trace;
mod triggers;

use std::io::Write;

use anstyle::{AnsiColor, Style};
use jiff::Timestamp;
use lockgate_core::trace::Outcome;
use lockgate_core::{Error, Language, Text, Value, text};
use lockgate_runner::Difference;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

pub use cautions::Cautions;
pub use data::{description, problems};
pub use diagnostics::warnings;
pub use live::Live;
pub use next::verdict_commands;
pub use progress::Progress;
pub use run::{Origin, run, run_with_cautions};
pub use tally::{Tally, bar};
pub use trace::trace;
pub use triggers::triggers;

use crate::options::Options;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const RED: Style = AnsiColor::Red.on_default().bold();

// A reader that has gone, as after `| head`, is no reason to stop a run or to panic.
pub fn line(text: &str) {
    let _ = writeln!(anstream::stdout(), "{text}");
}

pub fn to_stderr(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub fn json(document: &impl Serialize) {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let _ = serde_json::to_writer_pretty(&mut out, document).map(|()| writeln!(out));
}

pub fn error(error: &Error, options: &Options) {
    let language = options.language();
    let message = error.message(language);
    let mut document = serde_json::json!({"error": {"step": null, "message": message}});
    match error {
        Error::Catalog(found) => {
            document["diagnostics"] = diagnostics::as_json(found, language);
            to_stderr(&diagnostics::rendered(found, language));
        }
        _ => to_stderr(&error_line(&message, language)),
    }
    if options.json {
        json(&document);
    }
}

pub fn error_line(message: &str, language: Language) -> String {
    text!("{RED}错误{RED:#}：{}", "{RED}error{RED:#}: {}", plain(message)).into_language(language)
}

/// Text from a user, a file or a tool, with nothing left in it that a terminal would obey.
pub fn plain(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect()
}

/// How the user starts this program.
pub fn program() -> &'static str {
    let under_cargo = std::env::var_os("CARGO").is_some()
        && std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    if under_cargo { "cargo run --" } else { "lockgate" }
}

pub fn time(at: Timestamp) -> String {
    jiff::ZonedDateTime::new(at, jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

pub fn table(headings: &[&str], rows: Vec<Vec<String>>) {
    let rows = [headings.iter().map(|&heading| heading.to_owned()).collect()].into_iter().chain(rows).collect();
    for (row, style) in aligned(rows).iter().zip([BOLD].into_iter().chain(std::iter::repeat(Style::new()))) {
        line(&format!("{style}{row}{style:#}"));
    }
}

/// Rows of equal length, as lines whose columns line up.
fn aligned(rows: Vec<Vec<String>>) -> Vec<String> {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let line = |row: &Vec<String>| {
        row.iter().zip(&widths).map(|(cell, &width)| padded(&plain(cell), width + 2)).collect::<String>()
    };
    rows.iter().map(|row| line(row).trim_end().to_owned()).collect()
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

fn mark(outcome: Outcome) -> String {
    let (style, mark) = match outcome {
        Outcome::Ok => (GREEN, "✓"),
        Outcome::Skipped => (DIM, "-"),
        Outcome::Blocked => (YELLOW, "■"),
        Outcome::Waiting => (YELLOW, "…"),
        Outcome::Failed => (RED, "✗"),
    };
    format!("{style}{mark}{style:#}")
}

/// Each line of `text`, made plain and indented.
pub fn indented(text: &str, spaces: usize) {
    plain(text).lines().for_each(|one| line(format!("{:spaces$}{one}", "").trim_end()));
}

/// Nothing, if there are no lines.
pub fn section(title: Text, lines: Vec<String>, language: Language) {
    if !lines.is_empty() {
        line(&format!("\n{BOLD}{}{BOLD:#}", title.get(language)));
        lines.iter().for_each(|text| indented(text, 2));
    }
}

/// The answer to a question of yes or no.
pub fn verdict(is_good: bool, text: &str) {
    line(&format!("{} {}", mark(if is_good { Outcome::Ok } else { Outcome::Failed }), plain(text)));
}

pub fn difference(Difference { what, before, after, .. }: &Difference) -> String {
    // Two long texts that begin alike would look the same.
    let alike =
        before.as_str().zip(after.as_str()).map(|(a, b)| a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count());
    let skipped = alike.filter(|alike| *alike > 60).map(|alike| alike - 30);
    let shown = |value: &serde_json::Value| match (value.as_str(), skipped) {
        _ if value.is_null() => "–".to_owned(),
        (Some(text), Some(skipped)) => {
            Value::from(format!("…{}", text.chars().skip(skipped).collect::<String>())).preview(100)
        }
        _ => Value::of(value).preview(100),
    };
    format!("{what}: {} → {}", shown(before), shown(after))
}
