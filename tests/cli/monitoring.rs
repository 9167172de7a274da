use crate::{Desk, artifact, has, text};

const TABLE: &str = "county_code,county_name,year,gdp (亿元),jobless (%),balance
01,Alder,2021,100,5,-4
01,Alder,2022,160,5,-2
01,Alder,2023,200,6.5,3
02,Birch,2022,250,4,1
02,Birch,2023,200,,2
03,<b>Cedar</b> | *x*,2023,300,2,1
";

fn report(words: &str) -> String {
    artifact(
        &Desk::new().write("t.csv", TABLE).json(&format!("run {words} --data t.csv --workflow general_monitoring")),
        "monitoring_report_path",
    )
}

#[test]
fn a_county_gets_level_growth_and_rank_for_each_metric() {
    let report = report("'How is Alder doing?'");
    has(&report, "GDP was 20 billion yuan, up 25.0% on 2022 in nominal terms, and by size it ranked joint 2 of 3.");
    has(&report, "| jobless | 6.5% | 1.5 points | — | 1 / 1 | 1 / 2 |");
    has(&report, "| balance | 3 | — | — | — | 1 / 3 |");
    has(&report, "No language model was used");
}

#[test]
fn a_total_grows_only_by_the_counties_that_have_both_years() {
    has(&report("overview"), "| GDP | 3 | 70 billion yuan | -2.4% | 20 billion yuan | 2.5% |");
}

#[test]
fn a_base_year_is_read_from_the_question() {
    has(&report("'GDP of Alder from 2021 to 2023'"), "up 100.0% on 2021");
}

#[test]
fn text_from_the_data_and_the_question_stays_text() {
    let report = report("overview");
    has(&report, "| 1 | &lt;b&gt;Cedar&lt;/b&gt; \\| \\*x\\* | 30.00 billion yuan |");
    let model = "--workflow model_analysis --input model_family_id=forecasting --input target_metric=gdp";
    let run = format!("run '# {{{{ 7 * 7 }}}} <img src=x>' {model} --input county_code=990101");
    let report = artifact(&Desk::new().json(&run), "model_analysis_report_path");
    has(&report, "Question: # {{ 7 \\* 7 }} &lt;img src=x&gt;");
}

#[test]
fn a_year_without_data_is_not_answered_with_another() {
    let desk = Desk::new();
    desk.write("t.csv", TABLE);
    for (question, reason) in
        [("Birch in 2021", "Birch (2021) has no value"), ("Birch in 2019", "no data for 2019; it covers 2021–2023")]
    {
        has(text(&desk.json(&format!("run '{question}' --data t.csv"))["reasons"][0]), reason);
    }
}

#[test]
fn an_overview_names_the_fastest_and_gives_a_flag_no_growth() {
    has(
        &report("overview"),
        "Birch (20.00 billion yuan) shared the lowest level. Alder (25.0%) had the highest growth, and Birch (-20.0%) had the lowest",
    );
    let rows: String = (0..6).map(|n| format!("{},{},{},{}\n", n / 3, 2021 + n % 3, 2007 + n / 3, 1 + n)).collect();
    let run = Desk::new()
        .write("t.csv", format!("county,year,cohort,jobs\n{rows}"))
        .json("run --input county_code=0 --data t.csv");
    assert_eq!(
        run["outputs"]["finding"],
        "This is where 0 stood in 2023.\njobs was 3, up 50.0% on 2022, and by size it ranked 2 of 2. Its growth was 50.0 points lower than in 2022. \
         Its growth was 15.0 points ahead of the median county's. By growth it ranked 1 of 2."
    );
}

#[test]
fn the_order_of_the_columns_does_not_change_the_finding() {
    let finding =
        |table: &str| Desk::new().write("t.csv", table).json("run economy --data t.csv")["outputs"]["finding"].clone();
    assert_eq!(text(&finding("county,debt,gdp\na,1,2\n")), text(&finding("gdp,county,debt\n2,a,1\n")));
}

#[test]
fn a_row_that_the_gate_dropped_is_in_no_rank_or_total() {
    let gate = "{dataset: '{{ panel }}', required_metrics: [gdp, jobless]}";
    let steps = format!(
        "[{{id: panel, node: load_dataset}}, {{id: checked, node: quality_gate, with: {gate}}},
          {{id: found, node: monitor, with: {{gate: '{{{{ checked }}}}'}}}}]"
    );
    let desk = Desk::new();
    desk.write("t.csv", TABLE).write("lockgate.yaml", "extends: bundled");
    desk.write("workflows/w.yaml", format!("workflow_id: w\noutputs: [found]\nsteps: {steps}"));
    let gdp = &desk.json("run --workflow w --data t.csv")["outputs"]["found"]["indicators"][0];
    assert_eq!((gdp["ranked"].as_u64(), gdp["total"].as_f64()), (Some(2), Some(500.0)));
    assert_eq!(gdp["ranking"][1]["growth_gap"], 0.0);
}

#[test]
fn the_same_figures_in_two_languages_are_no_difference() {
    let desk = Desk::new();
    let [zh, en] = ["zh", "en"].map(|language| desk.json(&format!("run 'Qinglan in 2023' --lang {language}")));
    let diff = desk.json(&format!("diff {} {}", text(&zh["run_id"]), text(&en["run_id"])));
    assert_eq!(diff["figures"], serde_json::json!([]));
}

#[test]
fn a_period_that_the_data_lacks_brings_no_list_of_models() {
    let said = Desk::new().write("t.csv", TABLE).call("run overview --data t.csv --input period=1999");
    assert_eq!(said.code, 3);
    assert!(!said.out.contains("would support"), "{}", said.out);
}

#[test]
fn what_stands_out_furthest_leads_and_has_its_problem_and_advice() {
    let rates = [("全市", 5.0, 4.0, 6.0), ("甲县", 5.2, -19.9, 8.0), ("乙县", 4.0, 9.0, 5.0), ("丙县", 6.0, 7.0, 4.0)];
    let row = |period: &str, shift: f64, (name, gdp, investment, retail): (&str, f64, f64, f64)| {
        format!(
            "{name},2024年{period},{gdp},{},{retail},{gdp}\n",
            if name == "甲县" { investment + shift } else { investment }
        )
    };
    let rows: String = [("1-6月", 30.0), ("1-9月", 0.0)]
        .iter()
        .flat_map(|(period, shift)| rates.map(|own| row(period, *shift, own)))
        .collect();
    let desk = Desk::new();
    desk.write("t.csv", format!("地区,时间,地区生产总值增速（%）,固定资产投资增速（%）,社会消费品零售总额增速（%）,财政收入增速（%）\n{rows}"));
    let run = desk.json("run 甲县经济运行分析 --data t.csv");
    let finding: Vec<&str> = text(&run["outputs"]["finding"]).lines().collect();
    assert_eq!(
        finding[2],
        "最突出的短板：固定资产投资同比下降 19.9%，低于全市 23.9 个百分点，增速在 3 个县中排第 3 位，比 1—6 月后退 2 位。"
    );
    has(finding[3], "最突出的亮点：社会消费品零售总额");
    let report = artifact(&run, "monitoring_report_path");
    let headings: Vec<&str> =
        report.lines().filter_map(|line| line.strip_prefix("##")).map(|line| line.trim_matches(['#', ' '])).collect();
    assert_eq!(
        headings,
        [
            "一、总体情况",
            "二、分领域运行情况",
            "投资",
            "消费",
            "财政",
            "三、存在问题",
            "四、下一步建议",
            "五、主要指标"
        ]
    );
    has(&report, "1. **固定资产投资下滑**");
    has(&report, "1. 扩大有效投资。");
}

#[test]
fn a_faster_rise_is_no_lead_where_less_is_better() {
    let desk = Desk::new();
    desk.write("t.csv", "county,year,debt (亿元)\nAlder,2022,100\nAlder,2023,130\nBirch,2022,100\nBirch,2023,110\n");
    let report = artifact(&desk.json("run 'How is Alder doing?' --data t.csv"), "monitoring_report_path");
    has(&report, "Its change was 10.0 points above the region's.");
}
