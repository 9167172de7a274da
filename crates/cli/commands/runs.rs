use clap::Args;
use lockgate_core::{Result, RunSummary, Value};

use crate::options::Options;
use crate::print;

/// A screenful. A script gets them all.
const SHOWN: usize = 30;

#[derive(Args)]
pub struct Arguments {
    /// How many to list [default: 30, or all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

pub fn runs(Arguments { limit }: Arguments, options: &Options) -> Result<u8> {
    let limit = limit.unwrap_or(if options.json { usize::MAX } else { SHOWN });
    let mut runs = options.runs()?.list(limit.saturating_add(1))?;
    let (has_more, language) = (runs.len() > limit, options.language());
    runs.truncate(limit);
    if options.json {
        print::json(&runs);
    } else if runs.is_empty() && !has_more {
        print::line(language.pick("还没有运行记录。", "No runs yet."));
    } else {
        let headings = language
            .pick(["运行", "开始于", "状态", "工作流", "问题"], ["RUN", "STARTED", "STATUS", "WORKFLOW", "QUESTION"]);
        let row = |run: &RunSummary| {
            let question = Value::from(run.question.as_str()).preview(40);
            vec![
                run.run_id.clone(),
                print::time(run.started_at),
                run.status.to_string(),
                run.workflow_id.clone(),
                question,
            ]
        };
        print::table(&headings, runs.iter().map(row).collect());
        if has_more {
            print::line(
                language
                    .pick("还有更早的运行；用 --limit N 多列一些。", "There are older runs; list more with --limit N."),
            );
        }
    }
    Ok(0)
}
