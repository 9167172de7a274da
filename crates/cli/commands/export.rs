use std::path::PathBuf;

use clap::Args;
use lockgate_core::{Result, text};

use super::Named;
use crate::options::Options;
use crate::print;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    named: Named,
    /// The file to write [default: RUN.lockgate]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn export(Arguments { named, output }: Arguments, options: &Options) -> Result<u8> {
    let exported = options.runs()?.export(&named.run, output.as_deref())?;
    if options.json {
        print::json(&exported);
    } else {
        let (file, head) = (exported.file.display(), &exported.head);
        let said = text!(
            "已写入 {file}，其中含有该运行的数据和目录。\n链首哈希：{head}",
            "Wrote {file}, which holds the run's data and catalogue too.\nHead: {head}"
        );
        print::indented(said.get(options.language()), 0);
    }
    Ok(0)
}
