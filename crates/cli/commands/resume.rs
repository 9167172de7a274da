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
    #[command(flatten)]
    given: Given,
}

pub async fn resume(Arguments { named, given }: Arguments, options: &Options) -> Result<u8> {
    let changes = given.added_to(Request::default())?;
    let drive = options.runs()?.resume(&named.run, changes.clone(), changes.asker())?;
    drive::one(drive, Origin::Stored, options).await
}
