//! The manual's examples, run as a reader would run them.

use std::fs;

use crate::{Desk, has, in_repository, text};

/// Saves each block that starts with `# PATH`, and runs each `console` block. Gives how many blocks it used.
fn follow(page: &str, desk: &Desk) -> usize {
    let page = fs::read_to_string(in_repository(page)).unwrap();
    let mut used = 0;
    for (kind, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        if let Some((path, content)) = block.strip_prefix("# ").and_then(|rest| rest.split_once('\n')) {
            desk.write(path, content);
            used += 1;
        }
        for (command, shown) in
            block.split("$ lockgate ").filter(|_| kind == "console").filter_map(|part| part.split_once('\n'))
        {
            let latest = command.contains("RUN").then(|| text(&desk.json("runs")[0]["run_id"]).to_owned());
            let said = desk.call(&command.replace('"', "'").replace("RUN", &latest.unwrap_or_default()));
            shown.lines().for_each(|line| has(&said.out, line));
            used += 1;
        }
    }
    used
}

#[test]
fn the_tutorials_work_as_written() {
    assert_eq!(["docs/tutorial.md", "docs/tutorial.zh.md"].map(|page| follow(page, &Desk::new())), [12, 12]);
}

#[test]
fn the_examples_of_the_reference_pages_are_sound() {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "").write("tally.py", "");
    assert_eq!(["docs/language.md", "docs/catalogue.md"].map(|page| follow(page, &desk)), [1, 4]);
    assert_eq!(desk.call("check").out, "No problems found.\n");
    assert_eq!(
        desk.json("run refund --input amounts=[400,200]")["outputs"],
        serde_json::json!({"total": 600, "size": "large"})
    );
    assert_eq!(follow("docs/testing.md", Desk::new().write("lockgate.yaml", "")), 6);
}

#[test]
fn the_readmes_first_command_succeeds() {
    let readme = fs::read_to_string(in_repository("README.md")).unwrap();
    let command =
        readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap().split(" #").next().unwrap();
    let question = command.split('"').nth(1).unwrap();
    let output = Desk::new().command("run").arg(question).output().unwrap();
    has(&String::from_utf8_lossy(&output.stdout), "This is where Qinglan County stood in 2023.");
    assert_eq!(output.status.code(), Some(0));
}

#[test]
fn the_pages_of_checks_are_what_explain_prints_and_every_example_shows_its_code() {
    for (page, language) in [("docs/checks.md", "en"), ("docs/checks.zh.md", "zh")] {
        let command = format!("check --explain all --lang {language}");
        let printed = Desk::new().call(&command).out;
        assert!(printed == fs::read_to_string(in_repository(page)).unwrap(), "run `lockgate {command} > {page}`");
        assert_eq!(
            printed.matches("```yaml").count(),
            lockgate_core::RULES.iter().filter(|rule| !rule.example.is_empty()).count()
        );
    }
}
