//! A report's formats, and what its words are held to.

use std::io::Read;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::{Desk, has, text};

const QUESTION: &str = "run 青岚县2023年经济运行情况怎么样？";
const TRUE: &str = "2023年青岚县地区生产总值214.54亿元。";
const FALSE: &str = "2023年青岚县地区生产总值214.54亿元，常住人口增长0.1%。";

/// The text of a report in one format. For Word and Excel, that of all its parts.
fn shown(run: &Json, ending: &str) -> String {
    let path = Path::new(text(&run["outputs"]["monitoring_report_path"])).with_extension(ending);
    let Ok(mut archive) = zip::ZipArchive::new(std::fs::File::open(&path).unwrap()) else {
        return std::fs::read_to_string(path).unwrap();
    };
    let mut all = Vec::new();
    (0..archive.len()).for_each(|at| _ = archive.by_index(at).unwrap().read_to_end(&mut all).unwrap());
    String::from_utf8_lossy(&all).into_owned()
}

fn scripted(replies: &[&str]) -> Desk {
    let (desk, replies) = (Desk::new(), replies.iter().map(|reply| json!({"reply": reply})).collect::<Vec<_>>());
    desk.write(".env", "LLM_BASE_URL=script:s.yaml").write("s.yaml", json!({"replies": replies}).to_string());
    desk
}

#[test]
fn a_role_has_one_chance_to_correct_itself() {
    let desk = scripted(&[FALSE, TRUE]);
    let run = desk.json(QUESTION);
    assert_eq!((text(&run["status"]), text(&run["outputs"]["finding"])), ("succeeded", TRUE));
    has(&desk.step(&run, "finding")["exchanges"][1].to_string(), "0.1%: 方向不符");
    assert_eq!(scripted(&[FALSE, FALSE, TRUE]).json(QUESTION)["issues"][0]["code"], "unsupported_figure");
}

#[test]
fn a_draft_marks_itself_and_its_unsupported_figures_in_every_format() {
    let desk = scripted(&[FALSE]);
    let run = desk.json(QUESTION);
    let released = |run: &Json| desk.json(&format!("review {} approve --by Reviewer", text(&run["run_id"])));
    for ending in ["md", "html", "docx", "xlsx"] {
        has(&shown(&run, ending), "草稿（DRAFT）");
        assert_eq!(shown(&run, ending).matches("0.1%〔⚠ 无依据〕").count(), usize::from(ending != "xlsx"), "{ending}");
    }
    let run = released(&run);
    for ending in ["md", "html", "docx", "xlsx"] {
        assert!(!shown(&run, ending).contains(['⚠']) && !shown(&run, ending).contains("DRAFT"), "{ending}");
        has(&shown(&run, ending), "“0.1%”无依据");
    }
}

#[test]
fn a_reviewers_words_are_checked_too() {
    let desk = scripted(&[FALSE]);
    let id = text(&desk.json(QUESTION)["run_id"]).to_owned();
    let issues = |words: &str, revision: u32| {
        let revise = format!("review {id} revise --revision {revision} --text new.txt --by Reviewer");
        desk.write("new.txt", words).json(&revise)["issues"].clone()
    };
    has(text(&issues("霁岚2023年地区生产总值214.54亿元。", 1)[0]["message"]), "主体不符");
    assert_eq!(issues(TRUE, 2), json!([]));
}

#[test]
fn a_figure_leads_to_its_step_and_cells_and_word_has_a_chart() {
    let desk = Desk::new();
    let run = desk.json(QUESTION);
    let page = shown(&run, "html");
    let link = page[..page.find(">214.54 亿元</a>").unwrap()].rsplit("href=\"#").next().unwrap();
    let source =
        page.split(&format!("id=\"{}\"", &link[..link.find('"').unwrap()])).nth(1).unwrap().lines().next().unwrap();
    has(source, "<code>figures</code><br>来源单元格：data/counties.csv!E16<");
    has(&shown(&run, "docx"), "<c:v>地区生产总值 (亿元)</c:v>");
}

#[test]
fn text_from_data_and_models_stays_text() {
    let desk = scripted(&["<script>x()</script> [a](javascript:x) ![b](http://e/b.png) \u{FDD0}9\u{FDD1}"]);
    let run = desk.write("t.csv", "county,gdp\n</w:t><b>&,2\n=HYPERLINK(A1),1\n").json("run economy --data t.csv");
    let page = shown(&run, "html");
    has(&page, "&lt;script&gt;x()&lt;/script&gt; [a](javascript:x) ![b](http://e/b.png)");
    assert!(["<script", "<b>", "<img", "href=\"j"].iter().all(|markup| !page.contains(markup)));
    assert!(!shown(&run, "docx").contains("</w:t><b>") && !shown(&run, "xlsx").contains("<f>"));
}

#[test]
fn a_policy_must_have_been_retrieved_and_each_output_given() {
    let reply = "政策需求：税源单薄。\n行动建议：落实《县级财政管理办法》。";
    let with = |policy: &str, planner: &str| {
        let desk = Desk::new();
        let rules = json!({"rules": [{"role": "policy_planner", "reply": planner.replace("《县级财政管理办法》", policy)}, {"reply": "见下表。"}]});
        let run = desk
            .write(".env", "LLM_BASE_URL=script:s.yaml")
            .write("s.yaml", rules.to_string())
            .json("run 请给青岚县提出政策建议");
        run["issues"]
            .as_array()
            .unwrap()
            .iter()
            .map(|issue| text(&issue["code"]).to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(with("《县级财政管理办法》", reply), "");
    assert_eq!(with("《振兴条例》和青政发〔2023〕5号文件", reply), "unsupported_citation unsupported_citation");
    assert_eq!(with("", "政策需求：税源单薄。"), "missing_output");
}

#[test]
fn a_report_with_an_empty_section_cannot_be_approved_until_it_is_revised() {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "")
        .write("roles/r.md", "---\nrole_id: r\n---\n")
        .write("artifacts/a.md", "---\nartifact_id: a\nformal: false\nrequired_sections: [Advice]\n---\n# T\n## Advice\n{{ words }}\n")
        .write("workflows/w.yaml", "workflow_id: w\nroles: [r]\nsteps:\n  - {id: words, node: role, with: {role: r, fallback: ' '}}\n  - {id: file, node: render, with: {artifact: a}}")
        .write("new.txt", "Wait.");
    let review = format!("review {}", text(&desk.json("run hi")["run_id"]));
    has(&desk.call(&format!("{review} approve --by Reviewer")).err, "an incomplete report cannot be approved");
    desk.call(&format!("{review} revise --text new.txt --by Reviewer"));
    assert_eq!(desk.json(&format!("{review} approve --revision 2 --by Reviewer"))["status"], "succeeded");
}

#[test]
fn struck_out_words_are_struck_out_in_word() {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "")
        .write("artifacts/memo.md", "---\nartifact_id: memo\nformal: false\n---\n~~Yes~~ No");
    desk.write(
        "workflows/w.yaml",
        "workflow_id: w\noutputs: [memo]\nsteps: [{id: m, node: render, with: {artifact: memo}}]",
    );
    let file = std::path::Path::new(crate::text(&desk.json("run")["outputs"]["memo"])).with_extension("docx");
    let mut archive = zip::ZipArchive::new(std::fs::File::open(file).unwrap()).unwrap();
    let body = std::io::read_to_string(archive.by_name("word/document.xml").unwrap()).unwrap();
    let struck: Vec<&str> = body.split("<w:r>").filter(|run| run.contains("<w:strike/>")).collect();
    assert!(matches!(struck[..], [only] if only.contains(">Yes<")), "{body}");
}

#[test]
fn a_causal_report_links_its_estimate_and_no_bound_that_merely_fits_it() {
    for (question, bound) in [
        ("What was the causal effect of the subsidy on log GDP?", "be 0.05 or more"),
        ("补贴对对数GDP的因果效应", "不低于 0.05<"),
    ] {
        let desk = Desk::new();
        let run = desk.json(&format!("run '{question}'"));
        let page = Path::new(text(&run["outputs"]["model_analysis_report_path"])).with_extension("html");
        let page = std::fs::read_to_string(page).unwrap();
        let finding = page.lines().find(|line| line.starts_with("<p>") && line.contains("0.05507")).unwrap();
        has(finding, "= 0.05507\">0.05507</a>");
        has(&page, bound);
    }
}

#[test]
fn a_table_with_no_rows_gets_no_sheet() {
    let desk = Desk::new();
    let run = desk.json("run 'How did Qinglan County do in 2023?'");
    let path = text(&run["outputs"]["monitoring_report_path"]).replace(".md", ".xlsx");
    let mut workbook = zip::ZipArchive::new(std::fs::File::open(path).unwrap()).unwrap();
    let sheets = std::io::read_to_string(workbook.by_name("xl/workbook.xml").unwrap()).unwrap();
    assert!(sheets.contains("Per head") && !sheets.contains("Progress"), "{sheets}");
}
