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
        ("哪些县存在人口流失风险", "所评估的指标：人口增长率。", "债务"),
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
    assert_eq!(ask(&desk, "临江市和望海市2023年经济运行分析报告")["status"], "needs_data");
}
