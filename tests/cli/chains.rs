//! The business chains on small tables whose answers are known. Routes and gates are in `tests/chains.yaml`.

use serde_json::{Value as Json, json};

use crate::{Desk, artifact, first_counties, has, text};

fn figures(desk: &Desk, words: &str, stem: &str) -> Json {
    serde_json::from_str(&artifact(&desk.json(&format!("run --workflow {words}")), &format!("{stem}_result_path")))
        .unwrap()
}

#[track_caller]
fn near(value: &Json, wanted: f64) {
    assert!((value.as_f64().unwrap_or(f64::NAN) - wanted).abs() < 1e-4, "{value} is not {wanted}");
}

#[test]
fn shift_share_splits_the_change_exactly_whatever_the_units() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "county,year,a (万元),b (亿元)\nx,2020,100,0.01\nx,2023,150,0.011\ny,2020,100,0.02\ny,2023,110,0.034\n",
    );
    let found = figures(
        &desk,
        "industry_diagnosis --data t.csv --input county_code=x --input feature_metrics=a,b",
        "industry_diagnosis",
    );
    near(&found["location_quotient"]["a"], (150.0 / 260.0) / (260.0 / 710.0));
    for (part, wanted) in [("national", 42.0), ("industry_mix", 8.0), ("competitive", -40.0), ("change", 10.0)] {
        near(&found["shift_share"]["b"][part], wanted);
    }
}

#[test]
fn obstacle_degrees_reverse_a_cost_and_are_undefined_for_the_best_county() {
    let desk = Desk::new();
    desk.write("t.csv", "county,a,b,c\nv,10,10,0\nw,0,0,10\nx,5,10,10\ny,1,1,1\nz,2,2,2\n");
    let of = |county| {
        figures(
            &desk,
            &format!(
                "bottleneck_attribution --data t.csv --input county_code={county} --input feature_metrics=a,b,c --input cost_metrics=c"
            ),
            "bottleneck",
        )
    };
    let rows = &of("x")["obstacles"];
    assert_eq!([0, 1, 2].map(|at| text(&rows[at]["metric"])), ["c", "a", "b"]);
    near(&rows[0]["obstacle_degree"], 200.0 / 3.0);
    assert_eq!(of("v")["obstacles"][0]["obstacle_degree"], Json::Null);
}

#[test]
fn only_a_county_that_is_behind_and_faster_catches_up() {
    let desk = Desk::new();
    let peers: String = ["p", "q", "r"].map(|name| format!("{name},2021,200,200\n{name},2023,200,200\n")).concat();
    desk.write("t.csv", format!("county,year,a,b\nx,2021,25,100\nx,2023,100,100\n{peers}"));
    let gaps = &figures(&desk, "peer_benchmarking --data t.csv --input county_code=x", "benchmarking")["gaps"];
    near(&gaps[0]["catch_up"], 1.0);
    near(&gaps[0]["gap"], -50.0);
    assert_eq!((&gaps[1]["catch_up"], text(&gaps[1]["kind"])), (&Json::Null, "trailing"));
}

#[test]
fn missing_data_is_not_assessed_and_never_green() {
    let desk = Desk::new();
    desk.write("t.csv", "county,year,debt (亿元),fiscal_resources (万元),population\nx,2022,1,10000,9\nx,2023,1.2,10000,8\ny,2023,,10000,5\nz,2022,0.1,10000,5\nw,2022,1,10000,5\nw,2023,1.19,10000,5\n");
    let found = figures(&desk, "risk_warning --data t.csv", "risk");
    let of = |metric: &str| -> Vec<&str> {
        found["warnings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|row| row["metric"] == metric)
            .map(|row| text(&row["colour"]))
            .collect()
    };
    assert_eq!(of("debt_ratio"), ["green", "yellow", "not assessed", "not assessed"]);
    assert_eq!(of("population_growth"), ["green", "red", "not assessed", "not assessed"]);
}

#[test]
fn each_fault_of_a_table_is_found_with_its_cell() {
    let mut rows: Vec<Vec<String>> =
        first_counties(6).lines().map(|line| line.split(',').map(str::to_owned).collect()).collect();
    rows[3][6] = String::new();
    rows[5][5] += "e4";
    rows[20][9] = (rows[20][9].parse::<f64>().unwrap() + 9000.0).to_string();
    rows[45][7] = (rows[45][7].parse::<f64>().unwrap() * 3.0).to_string();
    rows.extend([rows[1].clone(), rows[2].clone()]);
    rows[92][15] = "7".into();
    let desk = Desk::new();
    desk.write("t.csv", rows.iter().map(|row| row.join(",") + "\n").collect::<String>());
    let found = figures(&desk, "data_governance --data t.csv", "governance");
    assert_eq!((text(&found["gaps"][0]["cell"]), text(&found["set_aside"][0]["cell"])), ("t.csv!G4", "t.csv!A92"));
    assert_eq!(found["problems"][0]["cells"], json!(["t.csv!P3", "t.csv!P93"]));
    let suspects: Vec<_> =
        found["suspects"].as_array().unwrap().iter().map(|row| (text(&row["kind"]), text(&row["place"]))).collect();
    assert_eq!(suspects[..2], [("Unit slip", "t.csv!F6"), ("Jump", "t.csv!H46")]);
    has(text(&found["sums"][0]["place"]), "t.csv!J21");
}

#[test]
fn a_check_of_one_county_year_or_metric_tells_only_of_that() {
    let mut rows: Vec<Vec<String>> =
        first_counties(6).lines().map(|line| line.split(',').map(str::to_owned).collect()).collect();
    // Qinglan has a gap in 2011 and no number for its GDP of 2012. The next county has a slip and a wrong sum.
    rows[3][6] = String::new();
    rows[4][4] = "12a".into();
    rows[20][5] += "e4";
    rows[22][9] = (rows[22][9].parse::<f64>().unwrap() + 9000.0).to_string();
    let desk = Desk::new();
    desk.write("t.csv", rows.iter().map(|row| row.join(",") + "\n").collect::<String>());
    let counts = |question: &str| {
        let found = figures(&desk, &format!("data_governance '{question}' --data t.csv"), "governance");
        ["row", "gap", "problem", "slip", "sum"].map(|kind| found["counts"][format!("{kind}_count")].as_u64().unwrap())
    };
    assert_eq!(counts("数据有没有问题"), [90, 2, 1, 1, 1]);
    assert_eq!(counts("青岚县数据有没有问题"), [15, 2, 1, 0, 0]);
    assert_eq!(counts("check the data of Qinglan County in 2011"), [1, 1, 0, 0, 0]);
    assert_eq!(counts("检查数据，2013年到2015年的"), [18, 0, 0, 1, 1]);
    assert_eq!(counts("check the data for errors, 2013-2015"), [18, 0, 0, 1, 1]);
    assert_eq!(counts("Does GDP have missing values?"), [90, 1, 1, 0, 1]);

    let finding = |question: &str| desk.json(&format!("run '{question}' --data t.csv"))["outputs"]["finding"].clone();
    has(text(&finding("check the data of Qinglan County in 2011")), "was checked: Qinglan County, 2011.");
    for question in ["data quality check for kunshan", "昆山市的数据质量怎么样", "check the data for 1999"] {
        assert_eq!(desk.json(&format!("run '{question}' --data t.csv"))["status"], "needs_data", "{question}");
    }
}

#[test]
fn projects_are_appraised_and_an_unscreened_one_does_not_pass() {
    let desk = Desk::new();
    desk.write("p.csv", "项目名称,总投资（亿元）,年净现金流,运营年限,行业,用地,年税收,年能耗\n冷链,1,2000,10,物流,40,500,100\n电镀园,1,5000,10,电镀,40,500,100\n酒店,1,2000,10,旅游,,,\n亏损,1,500,10,物流,40,500,100\n");
    let projects = &figures(&desk, "project_investment --data projects=p.csv --lang en", "investment")["projects"];
    assert_eq!([0, 1, 2, 3].map(|at| text(&projects[at]["verdict"])), ["Advance", "Incomplete", "Decline", "Decline"]);
    near(&projects[0]["npv"], 3420.162798);
    near(&projects[0]["irr"], 15.098414);
    near(&projects[0]["payback"], 5.0);
    near(&projects[3]["irr"], -10.956029);
}

#[test]
fn a_plan_holds_a_given_target_against_the_forecast() {
    let found = figures(
        &Desk::new(),
        r#"county_planning --input county_code=990101 --input 'targets={"gdp":4290750}'"#,
        "planning",
    );
    near(&found["targets"][0]["needed_growth"], 14.869835);
    has(text(&found["targets"][0]["verdict"]), "unlikely");
}

#[test]
fn a_risk_report_shows_the_colour_and_the_line_that_was_crossed_and_recommends() {
    let report = artifact(&Desk::new().json("run 哪些县有财政风险"), "risk_report_path");
    has(&report, "霁岫县的债务率为 268.1%，已触及 200% 的橙线");
    has(&report, "| 芷岫县 | 债务率 | 301.8% | 🔴 红色 | 300% |");
    has(&report, "）：逐笔核清到期债务");
}

#[test]
fn a_plan_keeps_to_its_data_and_to_one_unit_and_has_no_word_of_ours() {
    let report = artifact(&Desk::new().json("run 给青岚县做一份一县一策方案"), "planning_report_path");
    has(&report, "| 5.0% | 7.3% | 12.66 亿元 | 不高于近年的增速");
    has(&report, "![地区生产总值 (亿元)]");
    has(&report, "补充分行业的增加值");
    for word in ["第二产业增加值 |", "万元", "fallback", "year_on_year", "主攻方向"] {
        assert!(!report.contains(word), "{word} in {report}");
    }
}

#[test]
fn equal_changes_in_points_share_a_rank() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "county,year,Unemployment rate (%)\nAsh,2019,7.2\nAsh,2020,9.7\nBirch,2019,4.1\nBirch,2020,6.6\nCedar,2019,5\nCedar,2020,9\n",
    );
    for county in ["Ash", "Birch"] {
        let result =
            figures(&desk, &format!("general_monitoring --input county_code={county} --data t.csv"), "monitoring");
        let indicator = &result["indicators"][0];
        assert_eq!([&indicator["focus"]["growth"], &indicator["pace"]["rank"]], [&json!(2.5), &json!(2)]);
    }
}

#[test]
fn a_weak_point_is_not_called_the_weakest_after_a_weaker_one() {
    let desk = Desk::new();
    let mut table = String::from("county,year,GDP,Fiscal revenue,Tax revenue,Investment\n");
    for (county, now) in [("Ash", "80,95,110,110"), ("Birch", "110,110,110,110"), ("Cedar", "111,111,110,110")] {
        table += &format!("{county},2022,100,100,100,100\n{county},2023,{now}\n");
    }
    desk.write("t.csv", &table);
    let run = desk.json("run --workflow general_monitoring --input county_code=Ash --data t.csv");
    has(text(&run["outputs"]["finding"]), "Another weak point: Fiscal revenue fell 5.0%");
}

#[test]
fn a_named_plan_reaches_its_last_year_and_an_index_is_held_against_the_year_that_is_named() {
    let desk = Desk::new();
    let finding = |question: &str| text(&desk.json(&format!("run {question}"))["outputs"]["finding"]).to_owned();
    has(&finding("给青岚县编一个十五五规划"), "2030 年地区生产总值的目标");
    has(&finding("2020年以来各县人均GDP的泰尔指数变化"), "，2020 期为 ");
}

#[test]
fn the_amounts_of_the_three_sectors_are_a_direct_question() {
    let desk = Desk::new();
    let run = desk.json("run 青岚县2023年三次产业增加值分别是多少");
    let rows = run["outputs"]["answer"]["rows"].as_array().unwrap();
    let metrics: Vec<&str> = rows.iter().map(|row| text(&row["metric"])).collect();
    assert_eq!(metrics, ["primary_output", "secondary_output", "tertiary_output"]);
}

#[test]
fn a_forecast_of_a_growth_may_reach_below_zero() {
    let desk = Desk::new();
    let levels = [100.0, 107.0, 107.5, 113.0, 114.0, 121.0, 121.5, 128.0, 129.0];
    let rows: String = (2015..).zip(levels).map(|(year, level)| format!("柳溪县,{year},{level}\n")).collect();
    desk.write("t.csv", format!("县,年份,地区生产总值(亿元)\n{rows}"));
    let run = desk.json("run 预测柳溪县明年的GDP增速 --data t.csv");
    has(text(&run["outputs"]["finding"]), "95% 区间 -");
}

#[test]
fn what_a_county_leads_most_others_in_is_no_shortfall_of_its_plan() {
    let desk = Desk::new();
    let mut table = String::from(
        "county,year,GDP (亿元),Population (万人),Fiscal revenue (亿元),Fiscal expenditure (亿元),Investment (亿元)\n",
    );
    for (size, county) in (1..).zip(["Ash", "Birch", "Cedar", "Elm", "Fir", "Oak"]) {
        for at in 0..10 {
            let gdp = 100 * size + 7 * at + at % 3;
            table += &format!("{county},{},{gdp},{},{},90,{}\n", 2014 + at, 500 + size * at, gdp / 10, gdp / 2);
        }
    }
    desk.write("t.csv", &table);
    let plan = |county: &str| {
        artifact(&desk.json(&format!("run 'Make a five-year plan for {county}' --data t.csv")), "planning_report_path")
    };
    has(&plan("Fir"), "Fir is in the upper half of the counties on every indicator");
    has(&plan("Fir"), "### Main shortfalls\n\nNone,");
    has(&plan("Birch"), "### Relative strengths\n\nNone,");
    let bottlenecks = desk.json("run 'What are the bottlenecks of Fir?' --data t.csv");
    has(text(&bottlenecks["outputs"]["finding"]), "in the upper half of the counties on each of these");
    let of_the_best = artifact(
        &desk.json(
            "run 'What are the bottlenecks of Oak?' --data t.csv --input feature_metrics=gdp,fiscal_revenue,investment",
        ),
        "bottleneck_report_path",
    );
    assert_eq!(of_the_best.matches("is best on every indicator").count(), 2, "{of_the_best}");
}

#[test]
fn a_revision_names_only_the_inputs_that_somebody_changed() {
    let desk = Desk::new();
    let stopped = desk.json("run 青岚县和霁岚县经济运行情况");
    let run = desk.json(&format!("resume {} --input county_code=霁岚县", text(&stopped["run_id"])));
    assert_eq!(run["revisions"][0]["inputs"], json!(["county_code"]));
}

#[test]
fn a_fall_is_worded_as_one_and_a_change_too_small_to_print_is_no_trend() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "县,年份,地区生产总值(亿元),第二产业增加值(亿元),第三产业增加值(亿元),债务率(%)\n\
         柳溪县,2021,100,60,40,150\n柳溪县,2022,90,50,40,150\n柳溪县,2023,85.5,44.5,41,150.01\n\
         石桥县,2021,100,50,50,60\n石桥县,2022,110,55,55,70\n石桥县,2023,120,60,60,80\n",
    );
    let finding = |words: &str| text(&desk.json(&format!("run {words} --data t.csv"))["outputs"]["finding"]).to_owned();
    has(&finding("柳溪县经济运行情况"), "下降 5.0%，降幅比 2022 年收窄 5.0 个百分点");
    has(
        &finding("柳溪县产业诊断 --input feature_metrics=secondary_output,tertiary_output"),
        "第二产业的规模小于 2021 年",
    );
    has(&finding("柳溪县有什么风险"), "较基期持平");
    has(&finding("石桥县对标柳溪县"), "低 46.7%，这项指标越低越好");
}
