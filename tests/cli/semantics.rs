//! A metric, a setting and a sentence are each declared once, and changed in one place.

use serde_json::{Value as Json, json};

use crate::{Desk, artifact, has, in_repository, text};

/// 柳溪县 has its own debt ratio, which is not its debt over its expenditure.
const TABLE: &str = "\
县,年份,地区生产总值(亿元),常住人口(万人),一般公共预算收入(亿元),一般公共预算支出(亿元),政府债务余额(亿元),债务率(%)
柳溪县,2023,210,50,10,50,32,187.3
石桥县,2023,200,41,12,40,40,90
松坪县,2023,220,38,15,42,45,110
白沙县,2023,190,47,9,45,38,100
云岗县,2023,230,36,18,44,50,95
沙洲县,2023,205,44,13,41,43,105
";

fn extending(more: &str) -> Desk {
    let desk = Desk::new();
    desk.write("lockgate.yaml", format!("extends: bundled\n{more}\n")).write("t.csv", TABLE);
    desk
}

fn run(desk: &Desk, workflow: &str) -> Json {
    desk.json(&format!("run --workflow {workflow} --data t.csv --input county_code=柳溪县 --lang en"))
}

fn debt_row(run: &Json, output: &str, list: &str) -> Json {
    let result: Json = serde_json::from_str(&artifact(run, output)).unwrap();
    result[list].as_array().unwrap().iter().find(|row| row["metric"] == "debt_ratio").cloned().unwrap_or_default()
}

#[test]
fn every_chain_takes_one_debt_ratio_and_one_threshold() {
    for (change, band, is_advised) in [("", "yellow", true), ("bands: {yellow: 190}", "green", false)] {
        let desk = extending(&format!("vocabulary: {{metrics: {{debt_ratio: {{{change}}}}}}}"));
        let [risk, bottleneck, policy] =
            ["risk_warning", "bottleneck_attribution", "policy_decision"].map(|id| run(&desk, id));
        for row in [
            debt_row(&risk, "risk_result_path", "warnings"),
            debt_row(&bottleneck, "bottleneck_result_path", "obstacles"),
        ] {
            assert_eq!((&row["value"], text(&row["band"])), (&json!(187.3), band));
        }
        assert_eq!(debt_row(&policy, "policy_result_path", "actions").is_object(), is_advised);
        let notice = "The yellow line of Debt ratio is this catalogue's own: 190, in place of 120.";
        for (run, report) in [(&risk, "risk_report_path"), (&policy, "policy_report_path")] {
            assert_eq!(artifact(run, report).contains(notice), !is_advised);
        }
    }
}

#[test]
fn a_changed_formula_is_used_and_told_and_a_second_formula_is_never_silent() {
    let without_ratio =
        TABLE.lines().map(|line| line.rsplit_once(',').unwrap().0.to_owned() + "\n").collect::<String>();
    let desk = extending("");
    let risk = run(desk.write("t.csv", &without_ratio), "risk_warning");
    assert_eq!(debt_row(&risk, "risk_result_path", "warnings")["value"], 64);
    has(text(&risk["notices"][0]), "another definition stands in: Debt ratio = Government debt / Fiscal expenditure");

    let desk = extending("vocabulary: {metrics: {debt_ratio: {formula: debt / fiscal_revenue}}}");
    let risk = run(desk.write("t.csv", &without_ratio), "risk_warning");
    assert_eq!(text(&debt_row(&risk, "risk_result_path", "warnings")["band"]), "red");
    has(text(&risk["notices"][0]), "The formula of Debt ratio is this catalogue's own");
}

#[test]
fn a_setting_and_a_sentence_are_changed_without_a_copy_and_listed_with_their_origins() {
    let desk = extending("settings: {peer_count: 3}");
    desk.write("sentences/en.yaml", "peer_benchmarking: {finding: {peers: 'Like {county}: {peers}.'}}");
    let run = run(&desk, "peer_benchmarking");
    let first = text(&run["outputs"]["finding"]).lines().next().unwrap();
    assert!(first.starts_with("Like 柳溪县: ") && first.matches(", ").count() == 2, "{first}");
    assert_eq!(run["notices"], json!(["The number of peers is this catalogue's own: 3, in place of 5."]));

    let entry = |kind: &str, id: &str| {
        desk.json(&format!("list {kind} --lang en"))
            .as_array()
            .unwrap()
            .iter()
            .find(|one| one["id"] == id)
            .unwrap()
            .clone()
    };
    let changed = json!({"base": "bundled", "changes": [{"part": "value", "value": 3, "before": 5, "base": null}]});
    assert_eq!(entry("settings", "peer_count")["from"], changed);
    assert_eq!(entry("metrics", "debt_ratio")["bands"]["yellow"], 120.0);
    assert_eq!(entry("sentences", "peer_benchmarking.finding.peers")["from"]["base"], Json::Null);
    assert_eq!(entry("sentences", "peer_benchmarking.name")["from"]["base"], "bundled");
}

#[test]
fn a_slip_in_a_threshold_a_setting_or_a_sentence_is_found_by_check() {
    let of_debt = |change: &str| format!("vocabulary: {{metrics: {{debt_ratio: {{{change}}}}}}}");
    for (settings, sentences, said) in [
        (of_debt("bands: {yelow: 60}"), "", "Did you mean `yellow`?"),
        (of_debt("bands: {yellow: 250}"), "", "does not reach yellow (250) before orange (200)"),
        (of_debt("bands: {yellow: high}"), "", "must be a number"),
        (of_debt("bands: {yellow: 90%}"), "", "without the `%`"),
        (
            "vocabulary: {metrics: {own: {formula: debt / gdp, better: lower, bands: {yellow: 20}}}}".into(),
            "",
            "does not say which unit its `bands` are in",
        ),
        ("settings: {obstacle_weights: {income: 2}}".into(), "", "`obstacle_weights: {value: {income: 2}}`"),
        (String::new(), "risk_warning: {report: {title: 'Risks of ｛conty｝'}}", "Did you mean `county`?"),
        (of_debt("otherwise: debt /"), "", "cannot read the formula"),
        ("vocabulary: {metrics: {debt_ration: {bands: {yellow: 60}}}}".into(), "", "Did you mean `debt_ratio`?"),
        ("settings: {peer_cuont: 3}".into(), "", "Did you mean `peer_count`?"),
        ("settings: {peer_count: 2.5}".into(), "", "Write a whole number."),
        ("settings: {peer_count: 1}".into(), "", "It is at least 3."),
        ("settings: {slip_own: 900}".into(), "", "`slip_all` (500) cannot be below `slip_own` (900)"),
        ("settings: {obstacle_weights: {value: {incom: 2}}}".into(), "", "Did you mean `income`?"),
        (String::new(), "risk_warning: {report: {title: 'Risks of {conty}'}}", "Did you mean `county`?"),
        (String::new(), "risk_warning: {report: {titel: Risks}}", "Did you mean `risk_warning.report.title`?"),
    ] {
        let checked = extending(&settings).write("sentences/en.yaml", sentences).call("check --lang en");
        let printed = checked.out + &checked.err;
        assert_ne!(checked.code, 0, "{settings}{sentences}");
        has(&printed, said);
        assert!(!printed.contains("(base)/lockgate.yaml"), "it points at the user's own file: {printed}");
    }
}

#[test]
fn a_rule_needs_only_its_measure_and_a_slip_in_its_metric_is_noticed() {
    let desk = extending("");
    desk.write(
        "tools/rules.yaml",
        "{tool_id: query_expert_rules, override: true, builtin: match_rules, folder: rules}",
    );
    let rule = "rules: [{rule_id: own, metric: debt_ratio, above: 1, then: {topics: debt, measure: Plan it down}}]";
    desk.write("rules/own.yaml", rule);
    has(text(&run(&desk, "policy_decision")["outputs"]["finding"]), "Plan it down.");
    let checked = desk.write("rules/own.yaml", rule.replace("debt_ratio", "debt_raito")).call("check --lang en");
    has(&(checked.out + &checked.err), "Did you mean `debt_ratio`?");
    for (right, slip) in [("measure", "mesure"), ("measure", "measures"), ("topics", "topic")] {
        let checked = desk.write("rules/own.yaml", rule.replace(right, slip)).call("check --lang en");
        assert_eq!(checked.code, 2, "{slip}");
        has(&(checked.out + &checked.err), &format!("Did you mean `{right}`?"));
    }
    // Keys of the author's own are no slips.
    desk.write("rules/own.yaml", rule.replace("topics: debt", "note: ours, source: a circular, owner: us"));
    assert_eq!(desk.call("check --lang en").out, "No problems found.\n");
}

#[test]
fn a_partial_is_checked_at_its_own_lines_and_what_it_prints_stays_text() {
    let desk = Desk::new();
    let workflow =
        "{workflow_id: w, outputs: [memo_path], steps: [{id: m, node: render, with: {artifact: memo_path}}]}";
    desk.write("lockgate.yaml", "").write("workflows/w.yaml", workflow);
    desk.write("sentences/en.yaml", "asked: 'Asked: {what}'\nitems: {one: one item, other: '{count} items'}");
    desk.write("partials/words.md", "{% macro strong(text) %}\n**{{ text }}**\n{%- endmacro %}\n");
    let body = "{% include 'words' %}\n{{ say('asked', what=strong(question)) }}, {{ say('items', count=1) }}, {{ say('items', count=2) }}\n";
    desk.write("artifacts/memo_path.md", format!("---\nartifact_id: memo_path\nformal: false\n---\n{body}"));
    assert_eq!(artifact(&desk.json("run <b>*x*"), "memo_path"), "Asked: **&lt;b&gt;\\*x\\***, one item, 2 items\n");

    for (partial, said) in [("\n{{ qestion }}", "partials/words.md:2"), ("{% include 'words' %}", "includes itself")] {
        let checked = desk
            .write("partials/words.md", format!("{{% macro strong(text) %}}{{% endmacro %}}{partial}"))
            .call("check");
        has(&(checked.out + &checked.err), said);
    }
}

#[test]
fn what_could_not_be_computed_is_said_with_its_reason() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "县,年份,GDP(亿元),第一产业增加值,第二产业增加值(亿元),第三产业增加值(亿元)\n柳溪县,2023,318,41,147,130\n",
    );
    let report = artifact(&run(&desk, "general_monitoring"), "monitoring_report_path");
    has(report.split("Not computed, Sectors").nth(1).unwrap(), "--unit primary_output=UNIT");
    has(&report, "Not computed, Per head: the data has no Population.");
}

#[test]
fn growth_is_by_the_year_and_a_stock_is_not_divided_by_a_quarters_flow() {
    let quarters = |name: &str, start: f64| -> String {
        (0..5).map(|n| format!("{name},{}Q{},{},10,5\n", 2022 + n / 4, n % 4 + 1, start * 1.02f64.powi(n))).collect()
    };
    let rows = [("柳溪县", 50.0), ("b", 47.0), ("c", 55.0), ("d", 60.0)].map(|(name, start)| quarters(name, start));
    let desk = Desk::new();
    desk.write("t.csv", format!("县,季度,GDP(亿元),debt(亿元),fiscal_expenditure(亿元)\n{}", rows.concat()));
    let gaps: Json =
        serde_json::from_str(&artifact(&run(&desk, "peer_benchmarking"), "benchmarking_result_path")).unwrap();
    assert!((gaps["gaps"][0]["annual_growth"].as_f64().unwrap() - 8.243216).abs() < 1e-6);
    has(text(&run(&desk, "risk_warning")["reasons"][0]), "a stock cannot be divided by the flow of a part of a year");
}

#[test]
fn a_high_debt_ratio_is_no_lead() {
    let finding = run(&extending(""), "peer_benchmarking")["outputs"]["finding"].clone();
    has(text(&finding), "Debt ratio in 柳溪县 is 187.3%, or 87.3% above the peer median, and less is better.");
    assert!(!text(&finding).contains("leads most on Debt"));
}

#[test]
fn advice_follows_its_topic_or_says_that_it_has_none_on_it() {
    let desk = extending("");
    let advice =
        |question: &str| text(&desk.json(&format!("run {question} --data t.csv"))["outputs"]["finding"]).to_owned();
    let on_debt = advice("柳溪县化解债务有哪些措施");
    assert!(on_debt.contains("制定化债方案") && !on_debt.contains("技术改造"), "{on_debt}");
    has(&advice("柳溪县发展旅游有哪些措施"), "关于“文化旅游”，本报告没有建议");
}

#[test]
fn few_of_the_samples_counties_get_a_warning() {
    let desk = Desk::new();
    let run = desk.json("run --workflow risk_warning");
    let result: Json = serde_json::from_str(&artifact(&run, "risk_result_path")).unwrap();
    assert_eq!((&result["counties"]["flagged_count"], &result["counties"]["county_count"]), (&json!(7), &json!(60)));
}

#[test]
fn a_comma_in_a_files_name_does_not_split_a_cell() {
    let desk = Desk::new();
    let run = desk.write("north, final.csv", TABLE).json("run 柳溪县经济运行情况 --data 'north, final.csv'");
    let result: Json = serde_json::from_str(&artifact(&run, "monitoring_result_path")).unwrap();
    let level = result["facts"].as_array().unwrap().iter().find(|fact| fact["measure"] == "level").unwrap();
    assert_eq!(level["cells"], json!(["north, final.csv!C2"]));
}

#[test]
fn the_bundled_workflows_are_short_and_hold_no_prose_and_both_languages_have_every_sentence() {
    for file in std::fs::read_dir(in_repository("workflows")).unwrap() {
        let (path, width) =
            (file.unwrap().path(), |line: &str| line.chars().map(|c| 1 + usize::from(!c.is_ascii())).sum::<usize>());
        let written = std::fs::read_to_string(&path).unwrap();
        assert!(written.lines().count() <= 135 && written.lines().all(|line| width(line) <= 120), "{}", path.display());
        assert!(!written.contains("{zh:") && !written.contains(" zh:"), "{}", path.display());
    }
    for language in ["zh", "en"] {
        let listed = Desk::new().json(&format!("list sentences --lang {language}"));
        // English has no numbered headings, and Chinese no plurals.
        let is_shared = |id: &str| {
            !id.starts_with("common.numbers")
                && !id.contains("data_governance.faults")
                && !id.contains("general_monitoring.finding.rank_")
                && !id.contains("model_analysis.method.data")
        };
        for one in listed.as_array().unwrap().iter().filter(|one| is_shared(text(&one["id"]))) {
            assert_eq!(one["from"]["file"], format!("sentences/{language}.yaml"), "{one}");
        }
    }
}
