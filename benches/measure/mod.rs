//! What the benchmarks share.

use std::path::Path;
use std::process::Command;

/// Runs this benchmark again for one workload, so that its peak memory is its own.
pub fn in_own_process(words: &[&str], path: &Path) -> std::io::Result<()> {
    assert!(Command::new(std::env::current_exe()?).args(words).arg(path).status()?.success());
    Ok(())
}

pub fn peak_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kilobytes =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse::<f64>().ok());
    kilobytes.map_or("unknown".into(), |kilobytes| format!("{:.0} MB", kilobytes * 1024.0 / 1e6))
}
