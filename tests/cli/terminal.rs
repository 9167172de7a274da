//! What a command that carries out a run prints: the result and the way on, and the rest only with `-v`.

use std::path::Path;

use crate::{Desk, first_counties, has, text};

fn with_workflow(more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "").write("workflows/w.yaml", format!("workflow_id: w\n{more}"));
    desk
}

fn latest(desk: &Desk) -> String {
    text(&desk.json("runs")[0]["run_id"]).to_owned()
}

fn files(said: &str) -> Vec<&str> {
    said.lines().map(str::trim).filter(|line| Path::new(line).is_absolute()).collect()
}

#[test]
fn a_plan_fits_one_screen_and_names_its_report_alone() {
    for (question, words) in [
        ("给青岚县做一份一县一策方案", ["结论", "状态 needs_human_review", "文件（旁边还有 .html、.md"]),
        ("Draft a five-year plan for Qinglan", ["Finding", "Status needs_human_review", "File (beside it: .html, .md"]),
    ] {
        let desk = Desk::new();
        let said = desk.call(&format!("run '{question}'"));
        let id = latest(&desk);
        assert_eq!((said.code, said.err.as_str()), (4, ""));
        words.iter().for_each(|part| has(&said.out, part));
        has(&said.out, &format!("lockgate review {id} approve --ticket"));
        has(&said.out, &format!("lockgate show {id} -v"));
        let approved = desk.call(&format!("review {id} approve --by Li")).out;
        for (said, folder) in [(&said.out, "draft"), (&approved, "released")] {
            assert!(said.lines().count() <= 28, "{said}");
            let [file] = files(said)[..] else { panic!("{said}") };
            assert!(Path::new(file).ends_with(format!("{folder}/report/planning_report.docx")), "{file}");
        }
        assert!(Path::new(files(&approved)[0]).is_file());
        let all = desk.json(&format!("show {id}"))["files"].as_array().unwrap().len();
        assert_eq!(files(&desk.call(&format!("show {id} -v")).out).len(), all);
    }
}

#[test]
fn a_run_that_stops_says_why_and_how_to_go_on() {
    let desk = with_workflow(
        "required_inputs: [n]\noutputs: [finding]\nsteps:
  - {id: share, node: set, with: {value: '{{ 10 // input.n }}'}}
  - {id: boss, node: human_review, with: {message: 'Is {{ share }} right?'}}
  - {id: finding, node: set, with: {value: 'It is {{ share }}.'}}",
    );
    let stopped = desk.call("run go");
    let id = latest(&desk);
    let expected = format!(
        "
Status needs_data (the data or the inputs fall short, so there is no conclusion)
  - the input n is missing

Next
  lockgate resume {id} --input n=VALUE
"
    );
    assert_eq!((stopped.code, stopped.out), (3, expected));
    for (words, code, parts) in [
        ("resume RUN --input n=0", 1, &["Status failed", "  - share: ", "resume RUN\n", "trace RUN\n"][..]),
        ("resume RUN --input n=2", 4, &["boss: Is 5 right?", "review RUN approve --step boss", "review RUN reject"]),
        ("review RUN approve --step boss --by Li", 0, &["It is 5.", "Status succeeded", "approved (boss) by Li"]),
    ] {
        let said = desk.call(&words.replace("RUN", &id));
        parts.iter().for_each(|part| has(&said.out, &part.replace("RUN", &id)));
        assert!(said.code == code && !said.out.contains('✓'), "{}", said.out);
    }
}

#[test]
fn a_failure_that_was_caught_and_a_fallback_are_not_hidden() {
    let desk = with_workflow(
        "roles: [clerk]\noutputs: [finding]\nsteps:
  - {id: rate, name: Find the rate, node: set, with: {value: '{{ 1 // question | length * 0 // 0 }}'},
     on_error: [{id: usual, writes: rate, node: set, with: {value: 5}}]}
  - {id: finding, node: role, with: {role: clerk, fallback: 'The rate is {{ rate }}.'}}",
    );
    let said = desk.write("roles/clerk.md", "---\nrole_id: clerk\n---\nBe brief.").call("run go");
    assert_eq!(said.code, 0, "{}{}", said.out, said.err);
    has(&said.out, "Note\n  The step “Find the rate” failed: ");
    has(&said.out, "No language model was used.");
}

#[test]
fn a_warning_of_the_gate_and_the_model_stands_once_beside_the_finding() {
    let words = "run 'Regress fiscal revenue on GDP with random effects' --data t.csv";
    let said = Desk::new().write("t.csv", first_counties(9)).call(words).out;
    has(&said, "Note\n  Only 9 counties, where 30 or more are advised");
    assert_eq!(said.matches("Only 9 counties").count(), 1, "{said}");
}

/// All that the command writes to a terminal of 60 columns.
#[cfg(unix)]
fn at_a_terminal(desk: &Desk, words: &str) -> String {
    let program = desk.command(words);
    let mut python = std::process::Command::new("python3");
    python.args([
        "-c",
        "import pty, sys; pty.spawn(['sh', '-c', 'stty cols 60 rows 24; exec \"$@\"', 'sh', *sys.argv[1:]])",
    ]);
    python.arg(program.get_program()).args(program.get_args()).current_dir(desk.path(""));
    for (name, value) in program.get_envs() {
        match value {
            Some(value) => python.env(name, value),
            None => python.env_remove(name),
        };
    }
    String::from_utf8(python.env("TERM", "xterm").env_remove("NO_COLOR").output().unwrap().stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn at_a_terminal_one_line_shows_progress_and_is_then_cleared() {
    let desk = with_workflow(
        "tools: [wait]\noutputs: [finding]\nsteps:
  - {id: first, name: Count the stock, node: set, with: {value: 1}}
  - {id: slow, node: tool, with: {tool: wait}}
  - {id: finding, node: set, with: {value: All is there.}}",
    );
    desk.write("tools/wait.yaml", "{tool_id: wait, command: [sleep, '0.6'], read_only: true}");
    for (words, counted) in [("run go", "Steps done: 3"), ("run 盘点", "已完成 3 步")] {
        let said = at_a_terminal(&desk, words);
        let (progress, result) = said.rsplit_once("\u{1b}[2K").unwrap_or_else(|| panic!("{said:?}"));
        has(progress, &format!("{counted}  Count the stock"));
        assert!(!progress.contains('\n') && !result.contains("Count the stock"), "{said:?}");
        has(result, "All is there.");
    }
    let listed = at_a_terminal(&desk, "run go -v");
    assert!(listed.contains("Count the stock") && !listed.contains("Steps done"), "{listed:?}");
    assert!(at_a_terminal(&desk, "run go --json").starts_with('{'));
}

#[test]
fn only_its_signer_releases_a_report_and_the_word_file_names_them() {
    let desk = Desk::new();
    assert_eq!(desk.call("run 青岚县2023年经济运行情况 --input signer=李明").code, 4);
    let id = latest(&desk);
    assert_eq!(desk.call(&format!("review {id} approve --by 王芳")).code, 2);
    let said = desk.call(&format!("review {id} approve --by 李明")).out;
    let body = crate::word::part(&std::fs::read(files(&said)[0]).unwrap(), "word/document.xml");
    assert!(body.contains("签发人：李明") && !body.contains("草稿"), "{body}");
}
