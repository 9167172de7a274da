//! The runner's modules depend one way: each only on those that `lib.rs` declares before it.

use std::path::{Path, PathBuf};

fn files_of(module: &Path) -> Vec<PathBuf> {
    match std::fs::read_dir(module) {
        Ok(entries) => entries.flat_map(|entry| files_of(&entry.unwrap().path())).collect(),
        Err(_) => vec![module.with_extension("rs")],
    }
}

/// The name after each `crate::`, and after each row of `super::` that climbs as far. `depth` is 1 in a top module.
fn reached(source: &str, depth: usize) -> Vec<&str> {
    let mut names = Vec::new();
    for root in ["crate::".to_owned(), "super::".repeat(depth)] {
        for (at, _) in source.match_indices(&root) {
            names.extend(source[at + root.len()..].split(|c: char| !c.is_alphanumeric() && c != '_').next());
        }
    }
    names
}

#[test]
fn no_module_imports_one_further_along() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let lib = std::fs::read_to_string(src.join("lib.rs")).unwrap();
    let order: Vec<&str> = lib.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    assert_eq!(order, ["clock", "store", "intake", "drive", "nodes", "review", "audit", "upkeep", "cases", "evals"]);

    for (place, module) in order.iter().enumerate() {
        let allowed = &order[..=place];
        for file in files_of(&src.join(module)) {
            let path = file.strip_prefix(&src).unwrap();
            let depth = path.components().count() - usize::from(path.ends_with("mod.rs"));
            let source = std::fs::read_to_string(&file).unwrap();
            let without_tests = source.split("#[cfg(test)]").next().unwrap();
            // A name that `lib.rs` exports is refused too, since it would hide which module it comes from.
            for name in reached(without_tests, depth) {
                assert!(allowed.contains(&name), "{} imports `{name}`, and may use only {allowed:?}", path.display());
            }
        }
    }
}
