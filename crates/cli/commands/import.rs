use std::path::PathBuf;

use clap::Args;
use lockgate_core::Result;

use crate::options::Options;
use crate::print::{self, Origin};

#[derive(Args)]
pub struct Arguments {
    /// A file that `export` wrote
    file: PathBuf,
}

pub fn import(Arguments { file }: Arguments, options: &Options) -> Result<u8> {
    print::run(&options.runs()?.import(&file)?, Origin::Stored, options);
    Ok(0)
}
