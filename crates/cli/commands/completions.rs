use clap::Args;
use clap_complete::Shell;
use lockgate_core::Result;

#[derive(Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn completions(Arguments { shell }: Arguments) -> Result<u8> {
    // The library would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::program(), "lockgate", &mut script);
    crate::print::line(String::from_utf8_lossy(&script).trim_end());
    Ok(0)
}
