//! Names of folders and files that Windows and macOS can hold too, so that a run opens wherever it is taken.

use lockgate_core::State;

/// The folders for a step's files.
pub fn folder_of_step(state: &State) -> String {
    let catalog = state.catalog();
    // Only capitals are ever spelt out.
    let workflows = catalog.workflows().filter(|_| state.path().contains(char::is_uppercase));
    let ids: Vec<&str> = workflows.flat_map(|workflow| workflow.step_ids()).collect();
    folders(state.path(), &ids)
}

/// A path as folders that stay inside the run's own. Those systems take `Memo` and `memo` for one name, so a part that
/// has such a twin among `others` has its capitals spelt out.
pub fn folders(path: &str, others: &[&str]) -> String {
    let folder = |part: &str| {
        let id = part.split('[').next().unwrap_or(part);
        let has_a_twin = others.iter().any(|other| *other != id && other.to_lowercase() == id.to_lowercase());
        let is_kept = |at: usize, c: char| match c {
            '.' => at > 0 && at + 1 < part.len(),
            _ => c.is_alphanumeric() && !(has_a_twin && c.is_uppercase()) || "_-[]".contains(c),
        };
        file_name(
            &part.char_indices().map(|(at, c)| if is_kept(at, c) { c.into() } else { spelt(c) }).collect::<String>(),
        )
    };
    path.split('/').map(folder).collect::<Vec<_>>().join("/")
}

/// The name, unless Windows keeps it for a device, as it does `aux` and `aux.json`.
pub fn file_name(name: &str) -> String {
    let stem = name.split('.').next().unwrap_or(name).to_ascii_lowercase();
    let is_a_device = match stem.split_at_checked(3) {
        Some(("con" | "prn" | "aux" | "nul", "")) => true,
        Some(("com" | "lpt", number)) => number.chars().count() == 1 && number.chars().all(char::is_numeric),
        _ => false,
    };
    name.char_indices().map(|(at, c)| if is_a_device && at == 0 { spelt(c) } else { c.into() }).collect()
}

/// A name that another system chose for a file: its last part, with no sign that a disk may refuse.
pub fn foreign_name(name: &str) -> String {
    const MOST_BYTES: usize = 150;
    let last = name.rsplit(['/', '\\']).next().unwrap_or(name);
    let plain = last.replace(|c: char| c.is_control() || "<>:\"|?*".contains(c), "_");
    // Its end tells its format.
    match plain[plain.ceil_char_boundary(plain.len().saturating_sub(MOST_BYTES))..].trim_matches(['.', ' ']) {
        "" => "download".into(),
        name => file_name(name),
    }
}

fn spelt(c: char) -> String {
    format!("%{:02X}", c as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_some_system_cannot_hold_is_changed() {
        for (path, folder) in [
            ("Report/each[2]/报告.1", "Report/each[2]/报告.1"),
            ("aux/COM1/com10/nul.x", "%61ux/%43OM1/com10/%6Eul.x"),
            ("Memo[1]/memo", "%4Demo[1]/memo"),
            ("../a./b:c", "%2E%2E/a%2E/b%3Ac"),
        ] {
            assert_eq!(folders(path, &["Report", "Memo", "memo"]), folder);
        }
    }
}
