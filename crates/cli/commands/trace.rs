use lockgate_core::Result;

use super::Readable;
use crate::options::Options;
use crate::print;

pub fn trace(Readable { run }: Readable, options: &Options) -> Result<u8> {
    let runs = options.runs()?;
    let trace = runs.trace(&run)?;
    if options.json {
        print::json(&trace);
    } else {
        print::trace(&runs.show(&run)?, &trace, options);
    }
    Ok(0)
}
