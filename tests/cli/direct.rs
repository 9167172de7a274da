//! Direct questions, with answers worked out by hand from one small table.

use serde_json::{Value as Json, json};

use crate::{Desk, has, text};

const TABLE: &str = "\
地级市,县,年份,地区生产总值(亿元),常住人口(万人),税收收入(万元),床位数(张)
临江市,柳溪县,2022,200,50,3000,1000
临江市,柳溪县,2023,220,40,2700,1200
临江市,石桥县,2022,150,30,1000,600
临江市,石桥县,2023,180,30,1500,900
望海市,白沙县,2022,210,20,4000,500
望海市,白沙县,2023,200,25,5000,500
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("t.csv", TABLE);
    desk
}

fn ask(desk: &Desk, question: &str) -> Json {
    desk.json(&format!("run {question} --data t.csv"))
}

fn values(run: &Json) -> Vec<f64> {
    let rows = run["outputs"]["answer"]["rows"].as_array().unwrap_or_else(|| panic!("{}", run["reasons"]));
    rows.iter().map(|row| (row["value"].as_f64().unwrap() * 100.0).round() / 100.0).collect()
}

#[test]
fn each_kind_of_question_gets_exactly_its_rows() {
    let desk = desk();
    for (question, wanted) in [
        ("柳溪县2023年GDP是多少，同比增长多少", &[220.0, 10.0][..]),
        ("柳溪县2023年GDP，同比增速", &[10.0]),
        ("臨江市2023年人均GDP", &[57_142.86]),
        ("石桥县2023年GDP占全市的比重", &[45.0]),
        ("石桥县2023年税收在GDP里占多大比例", &[0.08]),
        ("白沙县2023年每万人床位数", &[20.0]),
        ("石桥县2023年GDP在全市排第几", &[2.0]),
        ("柳溪县的GDP位次，2023年比2022年前移了几位", &[1.0]),
        ("2023年哪些县税收下降了", &[-10.0]),
        ("GDP过190亿元的县，2023年一共几个", &[2.0]),
        ("石桥县2023年GDP比第一名少多少", &[-40.0]),
        ("2023年哪个市GDP最高", &[400.0]),
        ("想了解下柳溪2023年GDP", &[220.0]),
        ("'How much higher was GDP in 柳溪 than in 石桥 in 2023?'", &[40.0]),
        ("柳溪县2022年和2023年GDP哪年高", &[220.0]),
        ("2023年GDP降幅最大的县", &[-4.76]),
        ("'Sort all the counties by 2023 GDP, biggest to smallest'", &[220.0, 200.0, 180.0]),
    ] {
        assert_eq!(values(&ask(&desk, question)), wanted, "{question}");
    }
    let run = ask(&desk, "柳溪县2023年GDP增速");
    let row = &run["outputs"]["answer"]["rows"][0];
    assert_eq!(
        [&row["formula"], &row["cells"]],
        [&json!("(gdp[2023] / gdp[2022] - 1) * 100"), &json!(["t.csv!D3", "t.csv!D2"])]
    );
}

#[test]
fn what_would_be_the_answer_to_another_question_is_declined_with_what_the_data_has() {
    let desk = desk();
    for (question, named) in [
        ("柳溪县2023年增值税收了多少", "“增值”"),
        ("柳溪县2023年非税收入", "非税收入"),
        ("2023年沿海各县哪个GDP最高", "“沿海”"),
        ("2023年GDP最高的县增速是多少", "按一种口径挑选"),
        ("2023年GDP前两名合计", "“合计”"),
        ("柳溪县上年GDP", "那一期"),
        ("柳溪县GDP比2022年的石桥县多多少", "“石桥县”"),
        ("2023年哪些县GDP和税收都下降", "一个数字"),
        ("2023年全市GDP", "临江市、望海市"),
        ("柳溪县2023年GDP实际增速", "公布的增速"),
        ("'What was the unemployment rate in 2023?'", "no column for “Unemployment rate”"),
        ("'What is the weather like today?'", "you could ask: “What is the GDP of"),
        ("''", "t.csv"),
        ("柳溪县剔除房地产后的经济运行情况", "“剔除房地产”"),
        ("沿海各县有哪些财政风险", "“沿海”"),
        ("制约柳溪县税收的短板", "“税收”"),
    ] {
        let run = ask(&desk, question);
        assert_eq!(run["status"], "needs_data", "{question}");
        has(&run["reasons"].to_string(), named);
    }
    assert!(!ask(&desk, "连续三年人口下降的县")["reasons"].to_string().contains("这个县"));
    has(&ask(&desk, "对GDP位次做异常检测")["reasons"].to_string(), "“位次”");
    has(&ask(&desk, "柳溪县的风险和对策")["reasons"].to_string(), "--workflow risk_warning");
}

#[test]
fn a_follow_up_keeps_the_data_and_changes_one_part() {
    let desk = desk();
    let mut run = ask(&desk, "柳溪县2023年GDP是多少");
    desk.write("t.csv", "gone");
    for (question, wanted) in [("那去年呢？", 200.0), ("'and 石桥?'", 150.0), ("税收呢", 1000.0), ("排第几", 3.0)]
    {
        run = desk.json(&format!("run {question} --follows {}", text(&run["run_id"])));
        assert_eq!(values(&run), [wanted], "{question}");
    }
    assert_eq!(desk.json(&format!("replay {}", text(&run["run_id"])))["same"], true);
}

fn follow(desk: &Desk, earlier: &Json, question: &str) -> Json {
    desk.json(&format!("run '{question}' --follows {}", text(&earlier["run_id"])))
}

#[test]
fn a_follow_up_to_a_report_keeps_its_workflow_place_and_period() {
    let desk = Desk::new();
    for (first, then, asked) in [
        ("'How did Qinglan County do in 2020?'", "and Jilan?", "How did Jilan do in 2020?"),
        ("'How did Qinglan County do in 2020?'", "And last year?", "How did Qinglan County do in 2019?"),
        ("青岚县2022年经济运行情况", "2021年呢", "青岚县2021年经济运行情况"),
        ("青岚县有什么财政隐患？", "那霁岚县2019年呢", "霁岚县有什么财政隐患，2019年？"),
    ] {
        let earlier = desk.json(&format!("run {first}"));
        let (run, anew) = (follow(&desk, &earlier, then), desk.json(&format!("run '{asked}'")));
        assert_eq!((text(&run["question"]), text(&run["status"])), (asked, "succeeded"));
        assert_eq!(run["workflow_id"], earlier["workflow_id"]);
        assert_eq!(run["outputs"]["finding"], anew["outputs"]["finding"]);
    }

    let unknown = follow(&desk, &desk.json("run 各县的财政风险"), "and Atlantis?");
    assert_eq!(follow(&desk, &unknown, "and Jilan?")["status"], "needs_data");

    let given = desk.json("run --workflow risk_warning --input county_code=青岚县 --input period=2020");
    let finding = follow(&desk, &given, "霁岚县呢")["outputs"]["finding"].to_string();
    assert!(finding.contains("霁岚县") && finding.contains("2020") && !finding.contains("青岚县"), "{finding}");
}

#[test]
fn a_figure_after_a_report_is_of_its_place_and_period() {
    let desk = desk();
    let report = ask(&desk, "柳溪县2022年经济运行情况");
    assert_eq!(values(&follow(&desk, &report, "税收呢")), [3000.0]);
    assert_eq!(values(&follow(&desk, &report, "2023年哪个县GDP最高")), [220.0]);
    assert_eq!(follow(&desk, &report, "石桥县2023年怎么样")["workflow_id"], "general_monitoring");
    assert_eq!(follow(&desk, &report, "和石桥县比呢")["status"], "needs_data");
}

#[test]
fn a_total_a_count_or_an_order_is_never_of_the_one_county_before_it() {
    let desk = desk();
    for earlier in ["柳溪县2022年经济运行情况", "柳溪县2022年GDP是多少"].map(|question| ask(&desk, question))
    {
        assert_eq!(values(&follow(&desk, &earlier, "GDP合计")), [560.0]);
        assert_eq!(values(&follow(&desk, &earlier, "那GDP一共多少")), [200.0]);
        assert_eq!(values(&follow(&desk, &earlier, "GDP超过160亿元的有几个")), [2.0]);
        assert_eq!(values(&follow(&desk, &earlier, "Top 2 by GDP")), [210.0, 200.0]);
    }
}

#[test]
fn a_sequel_that_asks_for_another_report_keeps_the_place_and_period() {
    let desk = Desk::new();
    for first in ["青岚县2020年经济运行情况", "青岚县2020年GDP是多少"] {
        let earlier = desk.json(&format!("run {first}"));
        let run = follow(&desk, &earlier, "那风险呢");
        assert_eq!((text(&run["question"]), text(&run["workflow_id"])), ("那风险呢，青岚县，2020年", "risk_warning"));
        has(text(&run["outputs"]["finding"]), "2020 年，青岚县");
        assert_eq!(follow(&desk, &earlier, "那各县的风险呢")["question"], "那各县的风险呢");
    }
}

#[test]
fn a_follow_up_to_a_declined_question_does_not_become_a_report() {
    let desk = desk();
    let declined = ask(&desk, "柳溪县2022年旅游收入是多少");
    let again = follow(&desk, &declined, "那石桥县呢");
    assert_eq!((text(&again["question"]), text(&again["status"])), ("石桥县2022年旅游收入是多少", "needs_data"));
    assert_eq!(values(&follow(&desk, &declined, "GDP呢")), [200.0]);
    assert_eq!(values(&follow(&desk, &ask(&desk, "柳溪县2031年GDP是多少"), "2022年呢")), [200.0]);
}

#[test]
fn shares_of_several_are_also_given_together() {
    let run = ask(&desk(), "'What share of total GDP did the top 2 counties have in 2023?'");
    assert_eq!(values(&run), [36.67, 33.33]);
    has(text(&run["outputs"]["finding"]), "Together they make up 70");
}

#[test]
fn a_balance_changes_from_month_to_month_among_running_totals() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "县,时期,政府债务余额(万元),税收收入(万元)\n柳溪县,2024年1-9月,300,90\n柳溪县,2024年1-10月,330,100\n",
    );
    for question in ["柳溪县10月政府债务余额比上月增加多少", "柳溪县10月末政府债务余额比9月末增加多少"]
    {
        assert_eq!(values(&ask(&desk, question)), [30.0], "{question}");
    }
    assert_eq!(ask(&desk, "柳溪县10月税收比上月增加多少")["status"], "needs_data");
}

#[test]
fn a_model_may_propose_the_request_and_never_a_figure() {
    let proposing = |ask: Json, question: &str| {
        let desk = desk();
        desk.write("lockgate.yaml", "extends: bundled").write(".env", "LLM_BASE_URL=script:script.yaml");
        desk.write("script.yaml", json!({"rules": [{"reply": json!({"asks": [ask]}).to_string()}]}).to_string());
        self::ask(&desk, question)
    };
    let sound = json!({"quantities": [{"metric": "gdp"}], "places": [{"entity": "柳溪县"}], "periods": [2023]});
    let run = proposing(sound.clone(), "柳溪县2023年的经济盘子有多大");
    assert_eq!((values(&run), text(&run["status"])), (vec![220.0], "needs_human_review"));
    has(text(&run["outputs"]["finding"]), "问题由语言模型解读");
    for (key, value, why) in [
        ("places", json!([{"entity": "石桥县"}]), "漏掉了问题里的 柳溪县"),
        ("periods", json!([2022]), "漏掉了问题里的 2023"),
        ("quantities", json!([{"metric": "exports"}]), "出口额"),
        ("value", json!(999), "value"),
        ("conditions", json!([{"test": "above", "bound": {"amount": {"value": 7}}}]), "问题里没有 7"),
    ] {
        let mut wrong = sound.clone();
        wrong[key] = value;
        let run = proposing(wrong, "柳溪县2023年的经济盘子有多大");
        assert_eq!(run["status"], "needs_data", "{key}");
        has(&run["reasons"].to_string(), why);
    }
    assert_eq!(proposing(sound, "柳溪县2023年剔除房地产的GDP")["status"], "needs_data");
}

#[test]
fn peers_are_those_that_are_named_or_those_of_the_same_parent() {
    let desk = desk();
    for (question, said) in [
        ("柳溪县对标白沙县和石桥县", "按问题所指，柳溪县的对标县为"),
        ("对标白沙县，柳溪县表现如何", "柳溪县的对标县为白沙县。"),
        ("柳溪县和周边县比怎么样", "同一上级的其他县：石桥县。"),
    ] {
        has(text(&ask(&desk, question)["outputs"]["finding"]), said);
    }
}
