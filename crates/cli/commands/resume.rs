use clap::Args;
use lockgate_core::{Request, Result};

use super::Named;
use crate::drive;
use crate::given::Given;
use crate::options::Options;
use crate::print::Origin;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    named: Named,
    /// Your name, for the record
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    #[command(flatten)]
    given: Given,
}

pub async fn resume(Arguments { named, given, by }: Arguments, options: &Options) -> Result<u8> {
    let drive = options.runs()?.resume(&named.run, given.added_to(Request::default())?, by.as_deref())?;
    drive::one(drive, Origin::Stored, options).await
}
