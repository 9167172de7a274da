//! Inputs read from the question.

use serde_json::{Value as Json, json};

use crate::{Desk, has, text};

/// The inputs of a report that came from the question's own words.
fn read(desk: &Desk, words: &str) -> Json {
    let mut run = desk.json(&format!("run {words}"));
    if run["workflow_id"] == "data_question" {
        run = desk.json(&format!("run {words} --workflow general_monitoring"));
    }
    let entry = desk.step(&run, "input");
    assert_eq!(entry["outcome"], "ok", "{words}: {}", run["reasons"]);
    let inputs =
        entry["decision"].as_object().into_iter().flatten().filter(|(_, origin)| origin["source"] == "question");
    Json::Object(inputs.map(|(name, origin)| (name.clone(), origin["value"].clone())).collect())
}

#[test]
fn names_codes_metrics_and_times_are_looked_up() {
    let desk = Desk::new();
    for (question, inputs) in [
        ("青岚县2023年经济运行情况怎么样？", json!({"county_code": "990101", "period": 2023})),
        (
            "請看青嵐二〇二一年的人均ＧＤＰ和財政收入",
            json!({"county_code": "990101", "period": 2021, "metrics": ["gdp_per_capita", "fiscal_revenue"]}),
        ),
        ("江苏省青岚县的人口", json!({"county_code": "990101", "metrics": ["population"]})),
        ("How did qinglan do in 2020?", json!({"county_code": "990101", "period": 2020})),
        (
            "Government debt of county 990102 last year",
            json!({"county_code": "990102", "period": 2023, "metrics": ["debt"]}),
        ),
        ("青岚县未来三年的税收", json!({"county_code": "990101", "metrics": ["tax_revenue"], "horizon": 3})),
        ("Qinglan in FY2020, for the Mayor", json!({"county_code": "990101", "period": 2020})),
        ("Population over the next three years", json!({"metrics": ["population"], "horizon": 3})),
        ("Population over the next 100 years", json!({"metrics": ["population"], "horizon": 100})),
        ("不看人口，只看GDP超过2000万元的情况", json!({"metrics": ["gdp"]})),
        (
            "用固定效应模型估计固定资产投资对GDP的影响",
            json!({"target_metric": "gdp", "feature_metrics": ["investment"]}),
        ),
        (
            "Regress fiscal revenue on GDP and population in 2022.",
            json!({"period": 2022, "target_metric": "fiscal_revenue", "feature_metrics": ["gdp", "population"]}),
        ),
        ("用双重差分评估补贴对财政收入的影响", json!({"target_metric": "fiscal_revenue"})),
    ] {
        assert_eq!(read(&desk, &format!("'{question}'")), inputs, "{question}");
    }
}

#[test]
fn a_question_about_no_county_in_particular_is_not_stopped() {
    let desk = Desk::new();
    for question in [
        "你好",
        "各县经济怎么样",
        "全市县域经济发展情况",
        "哪个县的人口最多？",
        "帮我看看最新的地区经济情况",
        "How is the economy doing?",
        "Which county is the richest?",
        "Show Nominal GDP For Every County",
    ] {
        assert_eq!(read(&desk, &format!("'{question}'")).get("county_code"), None, "{question}");
    }
}

#[test]
fn a_county_that_the_data_lacks_is_never_taken_for_another_or_for_all() {
    let desk = Desk::new();
    for question in [
        "昆山市2023年经济运行情况",
        "看看义乌的GDP",
        "A 县今年怎么样",
        "青岚市的人口",
        "东青岚县的人口",
        "青岚山县的人口",
        "青岚县和曹县的GDP",
        "320583的经济情况",
        "用因果推断评估安吉县的补贴",
        "How did Atlantis do in 2023?",
        "how is atlantis doing",
        "GDP of Springfield County",
        "Compare Qinglan with Gotham",
        "West Qinglan GDP",
        "HOW HAS DEBT MOVED IN GOTHAM THIS YEAR?",
        "青岚镇人口",
        "昆山工业发展如何",
        "昆山这几年发展得好不好",
        "我想了解昆山",
        "高新区的财政收入",
        "tell me about kunshan",
        "评估昆山的补贴政策效果，用双重差分",
        "青岚县和昆山比怎么样",
        "昆山和青岚县的GDP",
        "Salt Qinglan County GDP",
        "monitoring report atlantis",
        "give me a monitoring report on atlantis please",
        "Kunshan monitoring report",
        "I need the economic overview, kunshan, 2023",
        "write a monitoring report covering kunshan",
        "monitoring report for the coastal belt",
        "run the risk warning on kunshan and tell me",
        "rank the counties of jiangsu by a composite score of gdp and income",
        "做一份运行监测报告，昆山",
        "经济运行情况 西双版纳",
        "帮我看看乌鲁木齐那边的经济运行情况",
    ] {
        let run = desk.json(&format!("run '{question}'"));
        assert_eq!(
            (text(&run["status"]), &run["missing_inputs"], &run["outputs"]),
            ("needs_data", &json!(["county_code"]), &json!({})),
            "{question}"
        );
    }
    has(text(&desk.json("run 青兰县的GDP")["reasons"][0]), "最接近的是 990101 (青岚县)");
}

#[test]
fn words_that_describe_the_report_are_taken_for_no_county() {
    let desk = Desk::new();
    for question in [
        "please write a short monitoring report for the mayor",
        "Give me a brisk, candid summary of the main indicators.",
        "which counties are at risk of debt trouble",
        "写一份经济运行分析给领导汇报",
    ] {
        assert_eq!(desk.json(&format!("run '{question}'"))["status"], "succeeded", "{question}");
    }
}

#[test]
fn an_ambiguous_mention_stops_the_run_with_its_candidates() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "county_code,county_name,year,gdp\n110105,朝阳区,2023,1\n211321,朝阳县,2023,2\n220104,朝阳区,2023,3\n",
    );
    assert_eq!(desk.json("run 朝阳区的GDP --data t.csv")["candidates"], json!({"county_code": ["110105", "220104"]}));
    assert_eq!(
        desk.json("run 朝阳的GDP --data t.csv")["candidates"],
        json!({"county_code": ["110105", "211321", "220104"]})
    );
    assert_eq!(read(&desk, "朝阳县的GDP --data t.csv")["county_code"], "211321");
    assert_eq!(read(&desk, "朝阳区(220104)的GDP --data t.csv")["county_code"], "220104");
    assert_eq!(desk.json("run 2021年还是2023年")["candidates"], json!({"period": ["2021", "2023"]}));
    assert_eq!(desk.json("run 人口和GDP的回归")["candidates"], json!({"target_metric": ["population", "gdp"]}));
}

#[test]
fn a_given_input_wins_over_the_question() {
    let desk = Desk::new();
    for (words, heading) in [
        ("昆山市2023年的GDP --input county_code=霁岚", "霁岚县的地区生产总值"),
        ("昆山市2023年的经济运行情况 --input county_code=霁岚", "霁岚县经济运行"),
        ("昆山市2023年的经济运行情况 --input county_code=", "全部 60 个县"),
    ] {
        has(text(&desk.json(&format!("run {words}"))["outputs"]["finding"]), heading);
    }
}

#[test]
fn a_short_name_inside_a_longer_one_is_not_taken() {
    let desk = Desk::new();
    desk.write("t.csv", "county_code,county_name,year,gdp\n340523,和县,2023,1\n623001,合作市,2023,2\n");
    assert_eq!(desk.json("run 泰和县GDP --data t.csv")["missing_inputs"], json!(["county_code"]));
    assert_eq!(read(&desk, "请看和县的GDP --data t.csv")["county_code"], "340523");
    assert_eq!(desk.json("run 区域合作和GDP --data t.csv --workflow general_monitoring")["missing_inputs"], json!([]));
}

#[test]
fn an_outcome_that_is_no_metric_is_not_replaced_by_the_policys_own() {
    for question in [
        "用双重差分评估补贴对就业的影响",
        "用双重差分评估补贴对收入的影响",
        "Use DID for the effect of the subsidy on unemployment",
    ] {
        assert_eq!(
            Desk::new().json(&format!("run '{question}'"))["missing_inputs"],
            json!(["target_metric"]),
            "{question}"
        );
    }
}

#[test]
fn what_was_asked_and_cannot_be_used_stops_a_report_or_is_said_in_it() {
    let desk = Desk::new();
    for (question, words) in [
        ("青岚县失业率", "“失业率”"),
        ("青岚县人均税收", "“人均”"),
        ("青岚县近五年GDP", "“五年”"),
        ("青岚县十三五期间的GDP", "“十三五”"),
        ("Qinglan population density", "“density”"),
        ("Qinglan GDP in Q3 2023", "“Q3”"),
    ] {
        has(&desk.json(&format!("run '{question}' --workflow general_monitoring"))["reasons"].to_string(), words);
    }
    has(&desk.json("run 'Regress GDP on investment and rainfall'")["reasons"].to_string(), "“rainfall”");
    let run = desk.json("run 'Qinglan economy after the subsidy' --workflow general_monitoring");
    has(&run["notices"].to_string(), "does not estimate the effect of “subsidy”");
    has(text(&desk.json("run 青岚县人均财政收入情况")["outputs"]["finding"]), "人均财政收入 2,190 元/人");
    has(text(&desk.json("run 青岚县土地财政依赖度")["reasons"][0]), "土地出让收入");
    assert_eq!(desk.json("run 青岚县2023年的GDP和人口是多少？")["notices"].as_array().unwrap().len(), 1);
}

#[test]
fn a_question_of_the_greatest_length_is_read_to_its_end() {
    let question = format!("青岚县{}，2021年的人口", "，不要财政收入和债务".repeat(1990));
    assert_eq!(
        read(&Desk::new(), &question),
        json!({"county_code": "990101", "period": 2021, "metrics": ["population"]})
    );
}
