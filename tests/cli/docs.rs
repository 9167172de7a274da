//! The manual's examples, run as a reader would run them.

use std::fs;

use crate::{Desk, has, in_repository, text};

/// Saves each block that starts with `# PATH`, and runs each `console` block. Gives how many blocks it used.
fn follow(page: &str, desk: &Desk) -> usize {
    let page = fs::read_to_string(in_repository(page)).unwrap();
    let mut used = 0;
    for (kind, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        // The first line names the file, in a comment that a reader would copy with the rest.
        let opening = block.lines().next().unwrap_or("");
        if let Some(path) = opening.strip_prefix("# ").or_else(|| opening.strip_prefix("<!-- ")?.strip_suffix(" -->")) {
            desk.write(path, block);
            used += 1;
        }
        for (command, shown) in
            block.split("$ lockgate ").filter(|_| kind == "console").filter_map(|part| part.split_once('\n'))
        {
            let said = desk.call(&with_latest_run(command, desk).replace('"', "'"));
            for line in shown.lines() {
                // A page puts `…` where it leaves something out.
                with_latest_run(line, desk).split('…').for_each(|part| has(&said.out, part));
            }
            used += 1;
        }
    }
    used
}

/// Puts the id and the ticket of the latest run in place of `RUN` and `TICKET`.
fn with_latest_run(line: &str, desk: &Desk) -> String {
    if !line.contains("RUN") {
        return line.to_owned();
    }
    let runs = desk.json("runs");
    let id = text(&runs[0]["run_id"]);
    let run = desk.json(&format!("show {id}"));
    line.replace("RUN", id).replace("TICKET", run["ticket"].as_str().unwrap_or(""))
}

#[test]
fn the_examples_on_the_bundled_catalogue_work_as_written() {
    let pages = [
        ("audit", 5),
        ("causal", 1),
        ("chains", 2),
        ("commands", 3),
        ("drafts", 2),
        ("metrics", 9),
        ("models", 2),
        ("queries", 1),
        ("questions", 2),
        ("reports", 5),
        ("review", 2),
        ("sentences", 8),
    ];
    for (page, blocks) in pages {
        assert_eq!(follow(&format!("docs/{page}.md"), &Desk::new()), blocks, "{page}");
    }
}

#[test]
fn the_examples_with_a_catalogue_of_their_own_work_as_written() {
    for (page, blocks) in [
        ("approvals", 4),
        ("effects", 4),
        ("expressions", 2),
        ("messages", 2),
        ("notify", 4),
        ("roles", 5),
        ("runs", 4),
        ("sql", 2),
        ("tools", 9),
    ] {
        let desk = Desk::new();
        desk.write("lockgate.yaml", "");
        assert_eq!(follow(&format!("docs/{page}.md"), &desk), blocks, "{page}");
    }
}

#[test]
fn the_page_on_documents_works_as_written() {
    assert_eq!(follow("docs/documents.md", &Desk::new()), 5);
}

#[test]
fn the_page_on_bulletins_works_as_written() {
    let desk = Desk::new();
    desk.call("init --template county");
    assert_eq!(follow("docs/bulletins.md", &desk), 2);
}

#[test]
fn the_page_on_triggers_works_as_written() {
    assert_eq!(follow("docs/triggers.md", Desk::new().write("lockgate.yaml", "default_workflow: weekly")), 4);
}

#[test]
fn the_page_on_evaluations_works_as_written() {
    assert_eq!(follow("docs/evals.md", &Desk::new()), 8);
}

#[test]
fn the_tutorials_work_as_written() {
    let pages = ["tutorial", "tutorial.zh", "first-workflow", "first-workflow.zh"];
    assert_eq!(pages.map(|page| follow(&format!("docs/{page}.md"), &Desk::new())), [11, 11, 12, 12]);
}

#[test]
fn the_examples_of_the_reference_pages_are_sound() {
    let desk = Desk::new();
    assert_eq!(["docs/catalogue.md", "docs/language.md"].map(|page| follow(page, &desk)), [6, 2]);
    assert_eq!(desk.call("check").out, "No problems found.\n");
    assert_eq!(follow("docs/testing.md", Desk::new().write("lockgate.yaml", "")), 6);
}

#[test]
fn the_readmes_first_command_succeeds() {
    let readme = fs::read_to_string(in_repository("README.md")).unwrap();
    let command =
        readme.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap().split(" #").next().unwrap();
    let question = command.split('"').nth(1).unwrap();
    let output = Desk::new().command("run").arg(question).output().unwrap();
    has(&String::from_utf8_lossy(&output.stdout), "This is where Qinglan County stood in 2023");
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
            lockgate_core::check::RULES.iter().filter(|rule| !rule.example.is_empty()).count()
        );
    }
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let pages = fs::read_dir(in_repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|ending| ending == "md"));
    for page in pages.chain(["README.md", "README.zh.md"].map(in_repository)) {
        let text = fs::read_to_string(&page).unwrap();
        for link in
            text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)).filter(|link| !link.contains(':'))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = fs::read(if file.is_empty() { page.clone() } else { page.with_file_name(file) });
            let target =
                String::from_utf8_lossy(&target.unwrap_or_else(|_| panic!("{link} in {page:?}"))).to_lowercase();
            let slug =
                |line: &str| line.trim_start_matches(['#', ' ']).replace(' ', "-").replace(['`', ':', ',', '.'], "");
            assert!(
                anchor.is_empty() || target.lines().any(|line| line.starts_with('#') && slug(line) == anchor),
                "{link} in {page:?}"
            );
        }
    }
}

#[test]
fn completions_know_the_commands_and_nothing_minds_a_closed_pipe() {
    let desk = Desk::new();
    for shell in ["bash", "zsh", "fish"] {
        has(&desk.call(&format!("completions {shell}")).out, "allow-host");
    }
    for words in
        ["completions bash", "list", "schema", "check --explain all", "run go", "run go --each period --json", "--help"]
    {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = desk.command(words).stdout(writer).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !said.contains(['\u{1b}', '\r']), "{words}: {said}");
    }
}
