use clap::Args;
use jiff::{Span, Timestamp, ZonedDateTime};
use lockgate_core::log::RunFilter;
use lockgate_core::{Error, Result, Status, text};
use lockgate_runner::Runs;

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
    /// Also delete the reports and other files that the runs released
    #[arg(long)]
    released: bool,
    /// Say what would be removed, and remove nothing
    #[arg(long)]
    dry_run: bool,
    /// Close the runs' workflows on this Temporal server at once, and do not wait for a worker to notice
    #[arg(long, env = "LOCKGATE_TEMPORAL", value_name = "HOST:PORT")]
    temporal: Option<String>,
}

fn that_long_ago(age: &str) -> Result<Timestamp> {
    let span = age.parse::<Span>().ok().filter(|span| !span.is_negative());
    let then = span.and_then(|span| ZonedDateTime::now().checked_sub(span).ok()).map(|then| then.timestamp());
    then.ok_or_else(|| {
        Error::usage(text!(
            "请写数字加单位，例如 90d、6mo 或 12h",
            "write a number and a unit, such as 90d, 6mo or 12h"
        ))
    })
}

pub async fn prune(arguments: Arguments, options: &Options) -> Result<u8> {
    let Arguments { runs, older_than, filter, released, dry_run, temporal } = arguments;
    let is_filtered = filter.is_given() || older_than.is_some();
    let mut filter = RunFilter::from(filter);
    filter.updated_before = older_than;
    if filter.statuses.is_empty() {
        // Somebody may still be waiting on any other.
        filter.statuses = vec![Status::Succeeded, Status::Failed, Status::Rejected, Status::Cancelled];
    }
    let prune = if released { Runs::prune_with_released } else { Runs::prune };
    let pruned = prune(&options.runs()?, &runs, is_filtered.then_some(&filter), dry_run)?;
    if let Some(temporal) = temporal.filter(|_| !dry_run && !pruned.runs.is_empty()) {
        crate::cluster::close_pruned(&temporal, options).await;
    }
    if options.json {
        print::json(&pruned);
        return Ok(0);
    }
    let language = options.language();
    let runs = pruned.runs.len();
    let blobs = pruned.blobs;
    let size = indicatif::DecimalBytes(pruned.bytes);
    let said = match dry_run {
        true => text!(
            "将删除 {runs} 个运行、{blobs} 个数据块（存储中共 {size}）。",
            "Would remove runs: {runs}; blobs: {blobs}; {size} of the store."
        ),
        false => text!(
            "已删除 {runs} 个运行、{blobs} 个数据块（存储中共 {size}）。",
            "Removed runs: {runs}; blobs: {blobs}; {size} of the store."
        ),
    };
    print::line(said.get(language));
    pruned.runs.iter().filter(|_| dry_run).for_each(|id| print::indented(id, 2));
    if let Some(first) = pruned.released.first() {
        let count = pruned.released.len();
        let first = first.display();
        let said = text!(
            "其中 {count} 个运行已发布的文件保留在原处，如 {first}。加 --released 则连同运行一起删除。",
            "Runs whose released files stay where they are: {count}, as in {first}. With --released they go with their runs."
        );
        print::line(said.get(language));
    }
    print::section(
        text!(
            "未删除：正在运行、属于未完成的批次、是定时任务最近的一次，或其已发布的文件无法写出",
            "Kept: under way, part of an unfinished batch, the latest of a schedule, or with released files that cannot be written out"
        ),
        pruned.kept,
        language,
    );
    if pruned.may_have_scraps {
        print::to_stderr(language.pick(
            "磁盘空间不足或存储正被使用，未能重写存储文件，其中可能残留已删除的文字。请稍后再运行 `lockgate prune`。",
            "The store's file could not be written anew, for lack of room or because it is in use, and may hold scraps of removed text. Run `lockgate prune` again later.",
        ));
    }
    Ok(0)
}
