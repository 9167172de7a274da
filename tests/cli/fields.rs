//! Reports that keep to a part of the table: one field, such as finance, or the counties of one parent.

use crate::direct::{ask, desk};
use crate::{Desk, has, text};

#[test]
fn monitoring_keeps_to_the_fields_and_metrics_that_are_named() {
    let desk = desk();
    for (question, has_gdp) in [
        ("柳溪县2023年财政运行情况", false),
        ("柳溪县2023年经济和财政运行情况", true),
        ("柳溪县2023年GDP和财政运行情况", true),
    ] {
        let run = ask(&desk, question);
        let finding = text(&run["outputs"]["finding"]);
        assert_eq!((finding.contains("税收收入"), finding.contains("地区生产总值")), (true, has_gdp), "{finding}");
    }
    let on_the_sample = desk.json("run 青岚县2023年财政运行情况");
    assert!(!text(&on_the_sample["outputs"]["finding"]).contains("地区生产总值"));
}

#[test]
fn a_field_that_the_data_cannot_speak_for_stops_the_run() {
    let desk = desk();
    for (question, said) in [
        ("柳溪县2023年金融运行情况", "存款余额"),
        ("柳溪县2023年财政金融运行情况", "存款余额"),
        ("柳溪县2023年房地产市场运行情况", "field: housing"),
        ("柳溪县安全生产风险预警", "field: safety"),
        ("哪些县有债务风险", "政府债务余额"),
    ] {
        let run = ask(&desk, question);
        assert_eq!(run["status"], "needs_data", "{question}");
        has(text(&run["reasons"][0]), said);
    }
    assert_eq!(desk.json("run 制约青岚县农业发展的短板有哪些")["status"], "needs_data");
}

#[test]
fn risks_bottlenecks_and_benchmarks_keep_to_the_field() {
    let desk = Desk::new();
    for (question, told, untold) in [
        ("哪些县存在人口流失风险", "只评估了人口增长率，其黄线为 -1.5%。", "债务"),
        ("青岚县财政方面有哪些短板", "财政自给率", "地区生产总值"),
        ("青岚县财政运行与同类县对标", "一般公共预算收入", "产业"),
    ] {
        let run = desk.json(&format!("run {question}"));
        let finding = text(&run["outputs"]["finding"]);
        assert!(finding.contains(told) && !finding.contains(untold), "{finding}");
    }
}

#[test]
fn a_report_on_a_parent_covers_its_counties_and_a_follow_up_is_not_held_to_them() {
    let desk = desk();
    let run = ask(&desk, "写一份临江市2023年经济运行分析报告");
    has(text(&run["outputs"]["finding"]), "临江市所辖 2 个县的情况如下。\n地区生产总值合计 400 亿元");
    let next = desk.json(&format!("run 望海市呢 --follows {}", text(&run["run_id"])));
    has(text(&next["outputs"]["finding"]), "望海市所辖 1 个县的情况如下。\n地区生产总值合计 200 亿元");
    has(text(&ask(&desk, "临江市各县2023年风险预警")["outputs"]["finding"]), "2 个县中有 1 个受到预警");
    has(
        &desk.call("run --workflow risk_warning --input parent_name=临海市 --data t.csv").err,
        "has no parent “临海市”",
    );
    assert_eq!(ask(&desk, "临江市和望海市2023年经济运行分析报告")["status"], "needs_data");
}

#[test]
fn a_parents_own_row_leads_the_report_on_it() {
    let desk = desk();
    desk.write(
        "t.csv",
        "所属市,地区,年份,地区生产总值(亿元)\n临江市,临江市,2023,480\n临江市,柳溪县,2023,220\n临江市,石桥县,2023,180\n\
         望海市,望海市,2023,550\n望海市,白沙县,2023,200\n望海市,青山县,2023,100\n",
    );
    has(text(&ask(&desk, "临江市2023年经济运行情况")["outputs"]["finding"]), "临江市地区生产总值 480 亿元");
}

#[test]
fn peers_that_are_asked_for_are_never_replaced_by_similar_ones() {
    let desk = desk();
    desk.write(
        "t.csv",
        "county,region,year,GDP\nAsh,Coastal,2023,9\nBirch,Coastal,2023,8\nCedar,Upland,2023,4\nDale,Upland,2023,5\nElm,Upland,2023,6\n",
    );
    for (question, said) in [
        ("Benchmark Ash against the Upland counties", "“Upland”"),
        ("Benchmark Dale against the three largest counties", "name them"),
    ] {
        has(text(&ask(&desk, &format!("'{question}'"))["reasons"][0]), said);
    }
}
