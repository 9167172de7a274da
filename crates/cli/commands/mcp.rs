use clap::Args;
use lockgate_core::Result;

use crate::options::Options;

#[derive(Args)]
pub struct Arguments {
    /// The name that its runs are recorded under
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

pub async fn mcp(Arguments { by }: Arguments, options: &Options) -> Result<u8> {
    lockgate_server::serve_mcp(options.live_catalog()?, options.runs()?, &by.unwrap_or_default(), options.language())
        .await
        .map(|()| 0)
}
