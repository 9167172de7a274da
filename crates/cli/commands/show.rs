use lockgate_core::Result;

use super::Readable;
use crate::options::Options;
use crate::print::{self, Origin};

pub fn show(Readable { run }: Readable, options: &Options) -> Result<u8> {
    let origin = if std::path::Path::new(&run).is_file() { Origin::Exported } else { Origin::Stored };
    Ok(print::run(&options.runs()?.show(&run)?, origin, options))
}
