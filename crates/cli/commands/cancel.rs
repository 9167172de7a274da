use clap::Args;
use lockgate_core::Result;

use super::Named;
use crate::options::Options;
use crate::print::{self, Origin};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    named: Named,
    /// Your name, for the record
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Why, for the record
    #[arg(long, value_name = "TEXT")]
    comment: Option<String>,
}

pub fn cancel(Arguments { named, by, comment }: Arguments, options: &Options) -> Result<u8> {
    Ok(print::run(&options.runs()?.cancel(&named.run, by.as_deref(), comment.as_deref())?, Origin::Stored, options))
}
