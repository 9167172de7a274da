use clap::Args;
use lockgate_core::Result;

use crate::options::Options;
use crate::print::{self, Origin};

#[derive(Args)]
pub struct Arguments {
    /// A run's id, or any part of it that no other has
    pub run: String,
}

pub fn show(Arguments { run }: Arguments, options: &Options) -> Result<u8> {
    Ok(print::run(&options.runs()?.show(&run)?, Origin::Stored, options))
}
