//! Official statistics as they are published: running totals, published growth, parents and targets.

use serde_json::{Value as Json, json};

use crate::{Desk, artifact, has, in_repository, text};

const BULLETIN: &str = "\
2024年1—9月各县主要指标,,,,,
县区,地区生产总值,,,固定资产投资,
,绝对额(亿元),增速(%),位次,增速(%),位次
全市,1010,5.0,—,-2.0,—
柳溪县,400,4.1,3,6.5,1
石桥县,300,6.2,1,-9.0,4
松坪县,200,5.3,2,1.0,2
白沙县,100,3.9,4,-3.5,3
";

/// Running totals of a flow and the balance of a stock.
const MONTHLY: &str = "\
地区,时间,一般公共预算收入(万元),贷款余额(万元)
柳溪县,2023年1-7月,700,5000
柳溪县,2023年1-8月,780,5100
柳溪县,2023年1-12月,1200,5400
柳溪县,2024年1-6月,660,5500
柳溪县,2024年1-7月,760,5600
柳溪县,2024年1-8月,860,5610
";

fn monitored(desk: &Desk, arguments: &str) -> (Json, Json) {
    let run = desk.json(&format!("run {arguments} --workflow general_monitoring"));
    let figures = serde_json::from_str(&artifact(&run, "monitoring_result_path")).unwrap();
    (run, figures)
}

fn with(table: &str) -> Desk {
    let desk = Desk::new();
    desk.write("t.csv", table);
    desk
}

#[track_caller]
fn near(value: &Json, wanted: f64) {
    assert!(value.as_f64().is_some_and(|value| (value - wanted).abs() < 1e-6), "{value} is not {wanted}");
}

#[test]
fn the_published_rate_wins_and_the_parents_own_row_is_the_benchmark() {
    let desk = with(BULLETIN);
    desk.write("before.csv", "县区,时间,地区生产总值(亿元)\n柳溪县,2023年前三季度,410\n");
    let (run, figures) = monitored(&desk, "柳溪县前三季度GDP增速 --data t.csv --data before.csv");
    let gdp = &figures["indicators"][0];
    assert_eq!((&gdp["metric"], &gdp["ranked"], &gdp["nominal"]), (&json!("gdp"), &json!(4), &json!(false)));
    near(&gdp["focus"]["growth"], 4.1);
    near(&gdp["focus"]["growth_gap"], -0.9);
    assert_eq!([&gdp["focus"]["rank"], &gdp["focus"]["growth_rank"]], [1, 3]);
    let growth =
        figures["facts"].as_array().unwrap().iter().find(|one| one["measure"] == "growth" && one["entity"] == "柳溪县");
    assert_eq!(growth.unwrap()["cells"], json!(["t.csv!C5"]));
    has(text(&run["outputs"]["finding"]), "同比增长 4.1%，低于全市 0.9 个百分点");

    let (_, overview) = monitored(&desk, "--data t.csv");
    near(&overview["indicators"][0]["total"], 1010.0);
    near(&overview["indicators"][0]["total_growth"], 5.0);
}

#[test]
fn a_metric_may_have_a_growth_and_no_level_and_a_rank_is_no_amount() {
    let desk = with(BULLETIN);
    let (run, figures) = monitored(&desk, "石桥县经济运行情况 --data t.csv");
    let metrics: Vec<&str> = figures["indicators"].as_array().unwrap().iter().map(|one| text(&one["metric"])).collect();
    assert_eq!(metrics, ["gdp", "investment"]);
    has(text(&run["outputs"]["finding"]), "下降 9.0%，低于全市 7.0 个百分点，增速在 4 个县中排第 4 位");
    let gaps = artifact(&desk.json("run 石桥县对标分析 --data t.csv"), "benchmarking_result_path");
    assert!(gaps.contains("investment") && !gaps.contains("位次"), "{gaps}");
    let ranked =
        desk.json("run --workflow general_monitoring --data t.csv --input 'metrics=地区生产总值 位次' --lang en");
    has(text(&ranked["reasons"][0]), "it is a rank, and no amount");
}

#[test]
fn growth_over_years_is_chained_from_indices() {
    let desk =
        with("县,年份,GDP(亿元),GDP指数(上年=100)\n柳溪县,2021,100,108\n柳溪县,2022,120,110\n柳溪县,2023,150,105\n");
    near(&monitored(&desk, "柳溪县GDP --data t.csv").1["indicators"][0]["focus"]["growth"], 5.0);
    near(
        &monitored(&desk, "柳溪县GDP --data t.csv --input base_period=2021").1["indicators"][0]["focus"]["growth"],
        15.5,
    );
}

#[test]
fn a_running_total_is_compared_with_the_same_months_or_with_nothing() {
    let desk = with(MONTHLY);
    let focus =
        |question: &str| monitored(&desk, &format!("{question} --data t.csv")).1["indicators"][0]["focus"].clone();
    near(&focus("柳溪县2024年1-8月财政收入同比")["growth"], 100.0 * (860.0 / 780.0 - 1.0));
    assert_eq!(focus("柳溪县2024年上半年财政收入同比")["growth"], Json::Null);
    assert_eq!(focus("柳溪县2024年1-8月财政收入环比")["growth"], Json::Null);
    let unequal = desk.json("run 柳溪县财政收入 --data t.csv --input base_period=2024M1-7 --lang en");
    has(text(&unequal["reasons"][0]), "are not equally long");
    let ahead = crate::result(&desk.json("run 预测柳溪县财政收入 --data t.csv"));
    assert!(ahead["forecasts"].as_object().unwrap().keys().all(|period| period.contains("M1-")), "{ahead}");
}

#[test]
fn a_flows_month_is_a_difference_and_a_stocks_is_its_balance() {
    let desk = with(MONTHLY);
    let (_, august) = monitored(&desk, "柳溪县2024年8月经济运行情况 --data t.csv");
    let [revenue, loans] = [0, 1].map(|at| &august["indicators"][at]["focus"]);
    assert_eq!([&revenue["level"], &revenue["base_level"], &revenue["growth"]], [100.0, 80.0, 25.0]);
    assert_eq!(revenue["cell"], "t.csv!C7, t.csv!C6");
    assert_eq!([&loans["level"], &loans["growth"]], [5610.0, 10.0]);
    near(&monitored(&desk, "柳溪县8月财政收入环比 --data t.csv").1["indicators"][0]["focus"]["growth"], 0.0);
    assert_eq!(desk.json("run 柳溪县2024年6月财政收入 --data t.csv")["status"], "needs_data");
}

#[test]
fn a_target_gives_progress_the_gap_to_schedule_and_the_growth_still_needed() {
    let desk = with(MONTHLY);
    desk.write("targets.csv", "地区,年份,一般公共预算收入目标(亿元)\n柳溪县,2024,0.1364\n");
    let (run, figures) = monitored(&desk, "柳溪县财政收入 --data t.csv --data targets.csv");
    assert_eq!(figures["period"], "2024M1-8");
    // 860 of 1,364 after two thirds of the year. The other 504 are a fifth more than the 420 of the year before.
    has(&artifact(&run, "monitoring_report_path"), "| 63.0 | -3.6 | 20 |");
}

#[test]
fn ranks_are_within_the_parent_when_the_data_holds_several() {
    let rows = "甲市,柳溪县,50\n甲市,石桥县,40\n甲市,松坪县,10\n乙市,白沙县,90\n乙市,云岗县,70\n";
    let (run, figures) = monitored(&with(&format!("所属市,县,GDP(亿元)\n{rows}")), "石桥县GDP --data t.csv");
    assert_eq!(figures["indicators"][0]["focus"]["overall"], json!([4, 5]));
    has(text(&run["outputs"]["finding"]), "在甲市的 3 个县中排第 2 位");
}

#[test]
fn the_registered_population_stands_in_only_where_the_report_says_so() {
    let desk = with("县,年份,GDP(亿元),户籍人口(万人)\n柳溪县,2023,200,50\n石桥县,2023,90,30\n");
    let run = desk.json("run 柳溪县经济运行情况 --data t.csv");
    has(&artifact(&run, "monitoring_report_path"), "40,000");
    has(&run["notices"].to_string(), "数据里没有常住人口，因此以户籍人口代替");
    assert!(!desk.json("data t.csv").to_string().contains("\"population\""));
}

#[test]
fn a_stock_is_not_divided_by_a_part_of_a_years_flow_in_a_formula_of_ones_own() {
    let said = with(MONTHLY).call("run --workflow general_monitoring --data t.csv --formula x=loans/fiscal_revenue");
    has(&said.err, "a stock cannot be divided by the flow of a part of a year");
}

#[test]
fn every_chain_reports_on_the_sample_bulletin_or_says_why_not() {
    let desk = Desk::new();
    let bulletin = in_repository("data/bulletin.xlsx");
    let found = desk.json(&format!("data '{}'", bulletin.display()));
    assert_eq!((&found["problems"], &found["periods"]), (&json!([]), &json!(["2024M1-9"])));
    assert_eq!(found["parents"], json!([{"name": "全市", "entity_count": 12, "has_row": true}]));
    for (workflow, status) in [
        ("general_monitoring", "succeeded"),
        ("industry_diagnosis", "succeeded"),
        ("bottleneck_attribution", "succeeded"),
        ("policy_decision", "needs_data"),
        ("project_investment", "needs_human_review"),
        ("county_planning", "needs_data"),
        ("peer_benchmarking", "succeeded"),
        ("risk_warning", "succeeded"),
    ] {
        let run =
            desk.json(&format!("run --workflow {workflow} --data '{}' --input county_code=青岚县", bulletin.display()));
        assert_eq!((text(&run["status"]), &run["issues"]), (status, &json!([])), "{workflow}");
        assert!(status == "needs_data" || run["notices"].to_string().contains("synthetic"), "{workflow}");
    }
}

#[test]
fn totals_from_january_that_no_label_marks_are_read_as_such() {
    let row = |(county, year, month): (u32, u32, u32)| {
        format!(
            "{}县,{year}-{month:02},{}\n",
            ["甲", "乙", "丙"][county as usize],
            (100 + county + year % 10) * month + month * month
        )
    };
    let rows = (0..3).flat_map(|county| [2023, 2024].map(|year| (2..=9).map(move |month| (county, year, month))));
    let desk = Desk::new();
    desk.write("t.csv", format!("县,月份,一般公共预算收入(万元)\n{}", rows.flatten().map(row).collect::<String>()));
    let september = |flag: &str| {
        let run = desk.json(&format!("run 甲县2024年9月当月财政收入是多少 --data t.csv {flag}"));
        run["outputs"]["answer"]["rows"][0]["value"].as_f64()
    };
    assert_eq!([september(""), september("--frequency month")], [Some(121.0), Some(1017.0)]);
    has(&desk.call("data t.csv").out, "read as totals from January");
}
