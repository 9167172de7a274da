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
    let (run, set_aside) = options.runs()?.import(&file)?;
    crate::drive::tell_of_moved(&set_aside, options);
    print::run(&run, Origin::Stored, options);
    Ok(0)
}
