use clap::Args;
use jiff::{Span, Timestamp, ZonedDateTime};
use lockgate_core::{Error, Result, RunFilter, Status, text};

use crate::filter::Filter;
use crate::options::Options;
use crate::print;

#[derive(Args)]
pub struct Arguments {
    /// Runs to remove, whatever their status
    #[arg(value_name = "RUN", conflicts_with_all = ["older_than", "status", "workflow"])]
    runs: Vec<String>,
    /// Only runs to which nothing has happened for this long, such as 90d, 6mo or 12h
    #[arg(long, value_name = "AGE", value_parser = that_long_ago)]
    older_than: Option<Timestamp>,
    #[command(flatten)]
    filter: Filter,
    /// Say what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
}

fn that_long_ago(age: &str) -> Result<Timestamp> {
    let span = age.parse::<Span>().ok().filter(|span| !span.is_negative());
    let then = span.and_then(|span| ZonedDateTime::now().checked_sub(span).ok()).map(|then| then.timestamp());
    then.ok_or_else(|| Error::usage("write a number and a unit, such as 90d, 6mo or 12h"))
}

pub fn prune(Arguments { runs, older_than, filter, dry_run }: Arguments, options: &Options) -> Result<u8> {
    let (is_filtered, mut filter) = (filter.is_given() || older_than.is_some(), RunFilter::from(filter));
    filter.updated_before = older_than;
    if filter.statuses.is_empty() {
        // Somebody may still be waiting on any other.
        filter.statuses = vec![Status::Succeeded, Status::Failed, Status::Rejected, Status::Cancelled];
    }
    let pruned = options.runs()?.prune(&runs, is_filtered.then_some(&filter), dry_run)?;
    if options.json {
        print::json(&pruned);
        return Ok(0);
    }
    let (language, runs, blobs) = (options.language(), pruned.runs.len(), pruned.blobs);
    let size = indicatif::DecimalBytes(pruned.bytes);
    let said = match dry_run {
        true => text!(
            "将删除 {runs} 个运行及其文件、{blobs} 个数据块（存储中共 {size}）。",
            "Would remove runs, with their files: {runs}; blobs: {blobs}; {size} of the store."
        ),
        false => text!(
            "已删除 {runs} 个运行及其文件、{blobs} 个数据块（存储中共 {size}）。",
            "Removed runs, with their files: {runs}; blobs: {blobs}; {size} of the store."
        ),
    };
    print::line(said.get(language));
    pruned.runs.iter().filter(|_| dry_run).for_each(|id| print::indented(id, 2));
    print::section(
        text!("正在运行或属于未完成的批次，未删除", "Kept: under way, or part of an unfinished batch"),
        pruned.kept,
        language,
    );
    Ok(0)
}
