//! Checking a draft against its tables, in each of its formats.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};

use crate::word::{docx, part};
use crate::{Desk, artifact, has, in_repository, text};

const TABLE: &str = "county,year,revenue (yuan)\nAsh,2022,800\nAsh,2023,1000\nElm,2022,500\nElm,2023,400\n";

fn check(desk: &Desk, name: &str, content: impl AsRef<[u8]>) -> Json {
    desk.write("t.csv", TABLE)
        .write(name, content)
        .json(&format!("run --workflow report_check --input document={name} --data t.csv"))
}

/// Each as its words, its verdict and any right value.
fn claims(run: &Json) -> Vec<Json> {
    let result: Json = serde_json::from_str(&artifact(run, "check_result_path")).unwrap();
    let letters: Vec<char> = text(&result["text"]).chars().collect();
    let one = |claim: &Json| {
        let words: String = letters[claim["start"].as_u64().unwrap() as usize..claim["end"].as_u64().unwrap() as usize]
            .iter()
            .collect();
        json!([words, claim["verdict"], claim["expected"]])
    };
    result["claims"].as_array().unwrap().iter().map(one).collect()
}

fn pdf(texts: &[(u32, u32, &str)]) -> Vec<u8> {
    crate::documents::pdf(&[texts])
}

#[test]
fn a_mistake_needs_review_and_has_its_right_value_and_cells() {
    let desk = Desk::new();
    let run =
        check(&desk, "d.md", "\u{FEFF}# Ash — 2023\r\n\r\nRevenue was 1,000 yuan, up 20%. It has 43 <b>schools.\r\n");
    assert_eq!(
        claims(&run),
        [
            json!(["1,000 yuan", "supported", null]),
            json!(["20%", "contradicted", 25.0]),
            json!(["43", "unchecked", null])
        ]
    );
    assert_eq!((text(&run["status"]), text(&run["issues"][0]["code"])), ("needs_human_review", "contradicted_claim"));
    let page = artifact(&run, "checked_document_path");
    has(&page, r##"<a class="claim contradicted" href="#claim-1" title="Contradicted">20%</a>"##);
    has(&page, "by the data it is up 25%");
    has(&page, "Source cells: t.csv!C3, t.csv!C2");
    has(&page, "&lt;b&gt;schools");
    assert_eq!(check(&desk, "e.txt", "In 2023 Elm's revenue fell 20%.")["status"], "succeeded");
}

#[test]
fn a_word_file_comes_back_with_a_comment_on_each_mistake_and_nothing_else_changed() {
    let run_of = |look: &str, words: &str| format!(r#"<w:r>{look}<w:t xml:space="preserve">{words}</w:t></w:r>"#);
    let bold = "<w:rPr><w:b/></w:rPr>";
    let cell = |words: &str| format!("<w:tc><w:p>{}</w:p></w:tc>", run_of("", words));
    let body = format!(
        "<w:p>{}<w:del><w:r><w:delText>7</w:delText></w:r></w:del>{}</w:p><w:tbl><w:tr>{}{}</w:tr><w:tr>{}{}</w:tr></w:tbl>",
        run_of("", "In 2023 Ash's revenue rose 2"),
        run_of(bold, "1% &amp; more."),
        cell("County"),
        cell("Revenue (yuan)"),
        cell("Elm"),
        cell("410")
    );
    let desk = Desk::new();
    let run = check(&desk, "d.docx", docx(&body, &[("word/media/seal.png", "seal")]));
    assert_eq!(claims(&run), [json!(["21%", "contradicted", 25.0]), json!(["410", "contradicted", 400.0])]);
    let marked = fs::read(text(&run["outputs"]["checked_document_path"])).unwrap();
    let end = r#"<w:commentRangeEnd w:id="0"/><w:r><w:commentReference w:id="0"/></w:r>"#;
    has(&part(&marked, "word/document.xml"), &format!(r#"<w:commentRangeStart w:id="0"/>{}"#, run_of("", "2")));
    has(&part(&marked, "word/document.xml"), &format!("{}{end}{}", run_of(bold, "1%"), run_of(bold, " &amp; more.")));
    has(&part(&marked, "word/comments.xml"), "by the data it is 400 ");
    assert_eq!(part(&marked, "word/media/seal.png"), "seal");

    // Checked again, it has the same text, and keeps the comments that it has.
    let again = check(&desk, "again.docx", marked);
    assert_eq!(claims(&again), claims(&run));
    let comments = part(&fs::read(text(&again["outputs"]["checked_document_path"])).unwrap(), "word/comments.xml");
    assert_eq!(
        (0..5).map(|id| comments.matches(&format!(r#"w:id="{id}""#)).count()).collect::<Vec<_>>(),
        [1, 1, 1, 1, 0]
    );
}

#[test]
fn a_pdf_has_its_lines_joined_and_its_tables_read() {
    let file = pdf(&[
        (50, 750, "In 2023 the county of Ash collected a revenue that rose by"),
        (50, 738, "25% on the year before."),
        (50, 700, "Revenue \\(yuan\\)"),
        (200, 700, "2022"),
        (300, 700, "2023"),
        (50, 688, "Elm"),
        (200, 688, "500"),
        (300, 688, "450"),
        (290, 30, "- 1 -"),
    ]);
    let desk = Desk::new();
    let run = check(&desk, "d.pdf", file);
    assert_eq!(
        claims(&run),
        [json!(["25%", "supported", null]), json!(["500", "supported", null]), json!(["450", "contradicted", 400.0])]
    );
}

#[test]
fn what_cannot_be_checked_does_not_pass_for_clean() {
    let desk = Desk::new();
    for (name, content, cause) in [
        ("scan.pdf", pdf(&[]), "may be a scan"),
        ("cut.pdf", b"%PDF-1.4\n1 0 obj".to_vec(), "damaged"),
        ("old.doc", vec![0xD0, 0xCF, 0x11, 0xE0, 0], "Save it as .docx"),
        ("words.txt", b"All is well.".to_vec(), "has no figure to check"),
        ("other.txt", b"In 2023 Ash had 43 schools.".to_vec(), "none of the figures"),
        ("whose.txt", b"In 2023 revenue rose 25%.".to_vec(), "does not say which county"),
    ] {
        let run = check(&desk, name, content);
        assert_eq!(run["status"], "needs_data", "{name}");
        has(&run["reasons"].to_string(), cause);
    }
    let named =
        desk.json("run --workflow report_check --input document=whose.txt --input county_code=Ash --data t.csv");
    assert_eq!(named["status"], "succeeded");
}

#[test]
fn every_bundled_report_passes_the_check_against_its_own_data() {
    let county = "--input county_code=990101";
    let (sample, bulletin) = (in_repository("data/counties.csv"), in_repository("data/bulletin.xlsx"));
    let forecast = "model_analysis --input model_family_id=forecasting --input target_metric=gdp";
    let of_one = [
        "general_monitoring",
        "industry_diagnosis",
        "bottleneck_attribution",
        "policy_decision",
        "project_investment",
        "county_planning",
        "peer_benchmarking",
        "risk_warning",
        forecast,
    ];
    let mut jobs: Vec<(String, &Path)> = of_one.iter().map(|chain| (format!("{chain} {county}"), &*sample)).collect();
    jobs.extend(["general_monitoring", "risk_warning", "data_governance"].map(|chain| (chain.to_owned(), &*sample)));
    jobs.extend(
        ["general_monitoring", "general_monitoring --input county_code=青岚县"]
            .map(|chain| (chain.to_owned(), &*bulletin)),
    );
    let mut supported = 0;
    for ((chain, data), language) in jobs.iter().flat_map(|job| [(job, "zh"), (job, "en")]) {
        let (desk, data) = (Desk::new(), data.display());
        let run = desk.json(&format!("run --workflow {chain} --lang {language} --data '{data}'"));
        let report =
            run["outputs"].as_object().unwrap().values().filter_map(Json::as_str).find(|path| path.ends_with(".md"));
        let report = Path::new(report.unwrap_or_else(|| panic!("{run}"))).with_extension("docx");
        let checked =
            desk.json(&format!("run --workflow report_check --input 'document={}' --data '{data}'", report.display()));
        assert_eq!(checked["issues"], json!([]), "{chain}, {language}");
        if checked["status"] == "succeeded" {
            supported += claims(&checked).iter().filter(|claim| claim[1] == "supported").count();
        }
    }
    assert!(supported > 1000, "{supported}");
}

#[test]
fn a_figure_in_a_page_header_is_named_as_unread_and_a_page_number_is_not() {
    let page = r#"<w:r><w:t>Page </w:t></w:r><w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>"#;
    let links = crate::word::links(&[("header", "header1.xml")]);
    for (words, is_named) in [("Ash", false), ("Revenue rose 99%. ", true)] {
        let header = format!(
            r#"<w:hdr xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:p><w:r><w:t>{words}</w:t></w:r>{page}</w:p></w:hdr>"#
        );
        let body = "<w:p><w:r><w:t>In 2023 Ash's revenue was 1,000 yuan.</w:t></w:r></w:p>";
        let file = docx(body, &[("word/header1.xml", &header), ("word/_rels/document.xml.rels", &links)]);
        let run = check(&Desk::new(), "d.docx", file);
        assert_eq!(run["outputs"]["finding"].as_str().unwrap().contains("page headers"), is_named, "{run}");
    }
}

#[test]
fn text_boxes_and_notes_are_checked_and_do_not_change_the_subject_of_the_text() {
    let paragraph = |words: &str| format!("<w:p><w:r><w:t>{words}</w:t></w:r></w:p>");
    let content = format!("<w:txbxContent>{}</w:txbxContent>", paragraph("In 2023 Elm's revenue was 410 yuan."));
    let compatible = r#"xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006""#;
    let boxed = format!(
        "<w:r><mc:AlternateContent {compatible}><mc:Choice>{content}</mc:Choice><mc:Fallback>{content}</mc:Fallback></mc:AlternateContent></w:r>"
    );
    let noted = r#"<w:r><w:footnoteReference w:id="2"/></w:r>"#;
    let body = format!(
        "{}<w:p><w:r><w:t>Revenue was 1,000 yuan.</w:t></w:r>{noted}{boxed}</w:p>{}",
        paragraph("Ash in 2023"),
        paragraph("Revenue rose 25%.")
    );
    let notes = format!(
        r#"<w:footnotes xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:footnote w:id="2">{}</w:footnote></w:footnotes>"#,
        paragraph("In 2022 revenue was 850 yuan.")
    );
    let links = crate::word::links(&[("footnotes", "footnotes.xml")]);
    let desk = Desk::new();
    let run = check(
        &desk,
        "d.docx",
        docx(&body, &[("word/footnotes.xml", &notes), ("word/_rels/document.xml.rels", &links)]),
    );
    assert_eq!(
        claims(&run),
        [
            json!(["1,000 yuan", "supported", null]),
            json!(["850 yuan", "contradicted", 800.0]),
            json!(["410 yuan", "contradicted", 400.0]),
            json!(["25%", "supported", null]),
        ]
    );
    let path = Path::new(text(&run["outputs"]["checked_document_path"]));
    let marked = fs::read(path).unwrap();
    for run in [noted, &boxed] {
        has(&part(&marked, "word/document.xml"), &format!("/>{run}<w:commentRangeEnd"));
    }
    has(&part(&marked, "word/comments.xml"), "“850 yuan” by the data it is 800 ");
    has(&fs::read_to_string(path.with_extension("html")).unwrap(), ">410 yuan</a>");
    assert_eq!(claims(&check(&desk, "again.docx", marked)), claims(&run));
}
