use std::fs;

use serde_json::json;

use crate::{Desk, artifact, has, text};

const YEARBOOK: &str = "3-1 各县地区生产总值\n单位：亿元\n地 区,2022年,2023年\n全 市,30.5,33\n青岚县,10.5,12\n#开发区,2,3\n云砚县,20,…\n注：当年价格。\n";
const REGISTER: &str = "county_code,county_name,year,gdp (万元),population (万人)\n990101,青岚县,2021,90000,41\n990102,云砚县,2021,180000,60\n";

#[test]
fn data_says_what_it_understood() {
    let desk = Desk::new();
    let said = desk.write("年鉴.csv", YEARBOOK).call("data 年鉴.csv");
    for wanted in [
        "county down, period across, metric 地区生产总值",
        "2 counties, 2 periods (2022–2023)",
        "亿元",
        "gdp: 云砚县 2023",
        "年鉴.csv!A4  a total",
        "part of the row above",
    ] {
        has(&said.out, wanted);
    }
    let found = desk.write("t.csv", crate::first_counties(60)).json("data t.csv");
    assert!(
        found["supported_methods"].as_array().unwrap().iter().any(|method| method["model_method"] == "fixed_effects")
    );
    assert_eq!((said.code, &found["row_count"], &found["metrics"][0]["unit"]), (0, &json!(900), &json!("万元")));
}

#[test]
fn an_export_reads_back_as_the_same_table_and_overwrites_no_input() {
    let desk = Desk::new();
    desk.write("a.csv", REGISTER).write("b.csv", YEARBOOK).call("data a.csv b.csv --export out.csv --with-units");
    let tidy = desk.call("data a.csv b.csv --export - --with-units").out;
    has(
        &tidy,
        "county_code,county_name,period,gdp (万元),population (万人)\n990101,青岚县,2021,90000,41\n990101,青岚县,2022,105000,\n",
    );
    assert_eq!(desk.call("data out.csv --export - --with-units").out, tidy);
    assert_eq!(
        (desk.call("data a.csv --export ./a.csv").code, fs::read_to_string(desk.path("a.csv")).unwrap()),
        (2, REGISTER.into())
    );
}

#[test]
fn a_report_on_merged_files_points_to_the_cell_and_tells_of_the_conversion() {
    let desk = Desk::new();
    let run = desk
        .write("a.csv", REGISTER)
        .write("b.csv", YEARBOOK)
        .json("run 'GDP of 青岚县 in 2022' --data a.csv --data b.csv --workflow general_monitoring");
    has(text(&run["outputs"]["finding"]), "1.05 billion yuan, up 16.7% on 2021");
    has(&artifact(&run, "monitoring_result_path"), "b.csv!B5");
    has(&artifact(&run, "monitoring_report_path"), "values in 亿元 were converted to 万元");
}

#[test]
fn a_bad_cell_blocks_only_a_run_that_uses_its_column() {
    let desk = Desk::new();
    desk.write("t.csv", "county,year,gdp,population,wells\nA,2022,5,约35,1\nA,2023,6,36,many\n");
    assert_eq!(
        ["run GDP --data t.csv", "run 'population overview' --data t.csv", "data t.csv"]
            .map(|words| desk.call(words).code),
        [0, 2, 2]
    );
    let run = desk.json("run economy --data t.csv --missing 约35");
    has(&artifact(&run, "monitoring_report_path"), "The column wells is left out");
    assert_eq!(desk.call(&format!("replay {}", text(&run["run_id"]))).code, 0);
}

#[test]
fn a_workflow_can_list_what_another_would_refuse() {
    let desk = Desk::new();
    desk.write("lockgate.yaml", "vocabulary: {entity: shop}")
        .write("t.csv", "shop,year,x\nA,2020,1\nA,2020,2\nB,spring,3\nB,2021,1,000\n");
    let list = "{id: codes, node: set, with: {value: \"{{ found.problems | map(attribute='code') | list }}\"}}";
    desk.write(
        "workflows/w.yaml",
        format!("{{workflow_id: w, outputs: [codes], steps: [{{id: found, node: inspect_dataset}}, {list}]}}"),
    );
    assert_eq!(desk.json("run go --data t.csv")["outputs"]["codes"], json!(["bad_period", "ragged_row", "conflict"]));
}

#[test]
fn a_quarter_is_compared_with_the_same_one_a_year_earlier() {
    let desk = Desk::new();
    desk.write("t.csv", "地区,时间,地区生产总值\n青岚县,2022年第二季度,50\n青岚县,2023年第一季度,52\n青岚县,2023年第二季度,55\n青岚县,2023年第三季度,57\n");
    has(
        text(&desk.json("run 青岚县2023年二季度的经济运行情况 --data t.csv")["outputs"]["finding"]),
        "地区生产总值 55，同比名义增长 10.0%",
    );
    has(text(&desk.json("run economy --data t.csv --input period=2023")["reasons"][0]), "it covers 2022Q2–2023Q3");
}

#[test]
fn a_large_table_that_is_refused_leaves_nothing_in_the_store() {
    let (desk, rows) = (Desk::new(), (0..5000).map(|n| format!("c{n},2023,{n},{}\n", "x".repeat(1000))));
    desk.write("big.csv", format!("county,year,gdp,note\n{}", rows.collect::<String>()));
    assert_eq!(desk.call("run go --data big.csv --input county_code=absent").code, 2);
    assert_eq!(desk.json("prune")["blobs"], 0);
    assert_eq!([desk.call("run go --data big.csv --input county_code=c7").code, desk.call("verify").code], [0, 0]);
}

#[test]
fn two_columns_of_time_are_read_together_or_else_refused() {
    let read = |header: &str, first: &str, second: &str, flags: &str| {
        let desk = Desk::new();
        desk.write("t.csv", format!("county,{header},gdp\nAsh,{first},80\nAsh,{second},100\n"));
        let found = desk.json(&format!("data t.csv {flags}"));
        (found["problems"][0]["code"].clone(), found["periods"].clone())
    };
    for (header, first, second, periods) in [
        ("year,period", "2023,Q1", "2023,Q2", json!(["2023Q1", "2023Q2"])),
        ("period,year", "2023Q1,2023", "2023Q2,2023", json!(["2023Q1", "2023Q2"])),
        ("年份,时期", "2023,1-9月", "2024,1-9月", json!(["2023M1-9", "2024M1-9"])),
        ("year,date", "2022,2022-12-31", "2023,2023-12-31", json!([2022, 2023])),
        ("year,time", "2022,12.5", "2023,14", json!([2022, 2023])),
    ] {
        assert_eq!(read(header, first, second, ""), (json!(null), periods), "{header}");
    }
    for (first, second) in [("2022,1", "2023,2"), ("2022,2020", "2023,2021")] {
        assert_eq!(read("year,period", first, second, "").0, "two_period_columns");
        assert_eq!(read("year,period", first, second, "--time year"), (json!(null), json!([2022, 2023])));
    }
}

#[test]
fn files_are_said_to_have_no_county_in_common_only_if_they_have_none() {
    for (second, is_said) in [
        ("county,year,gdp\nOak,2023,3\n", true),
        ("county,year,gdp\nAsh,2023,9\n", false),
        ("county,year,gdp\nAsh,2023,1\n", false),
        ("county,year,debt\nElm,2023,5\nOak,2023,6\n", false),
    ] {
        let desk = Desk::new();
        desk.write("a.csv", "county,year,gdp\nAsh,2023,1\nElm,2023,2\n").write("b.csv", second);
        assert_eq!(desk.json("data a.csv b.csv")["notes"].to_string().contains("in common"), is_said, "{second}");
    }
}
