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

pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("t.csv", TABLE);
    desk
}

pub fn ask(desk: &Desk, question: &str) -> Json {
    desk.json(&format!("run {question} --data t.csv"))
}

pub fn values(run: &Json) -> Vec<f64> {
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
        ("石桥县2023年GDP排倒数第几", &[1.0]),
        ("柳溪县的GDP位次，2023年比2022年前移了几位", &[1.0]),
        ("2023年哪些县税收下降了", &[-10.0]),
        ("GDP过190亿元的县，2023年一共几个", &[2.0]),
        ("石桥县2023年GDP比第一名少多少", &[-40.0]),
        ("2023年哪个市GDP最高", &[400.0]),
        ("'Which prefecture had the larger population in 2023?'", &[70.0]),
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

#[test]
fn a_rise_is_called_one_where_the_question_asks_about_a_fall() {
    let desk = desk();
    let finding = |question: &str| text(&ask(&desk, question)["outputs"]["finding"]).to_owned();
    has(&finding("'How much did the GDP of 柳溪县 fall in 2023?'"), "asks about a fall, but this is a rise (GDP)");
    has(&finding("柳溪县2023年GDP下降了多少"), "问题问的是下降，但这是上升（地区生产总值）");
    has(&finding("2023年各县GDP下降了多少"), "其中的正数是上升");
    for question in ["白沙县2023年GDP下降了多少", "柳溪县2023年GDP增长了多少", "2023年哪些县GDP下降了"]
    {
        assert!(!finding(question).contains("上升"), "{question}");
    }
}

#[test]
fn a_share_with_no_whole_is_of_the_metric_that_it_is_a_part_of() {
    let desk = desk();
    desk.write(
        "t.csv",
        "地级市,县,年份,地区生产总值(亿元),第三产业增加值(亿元)\n临江市,柳溪县,2023,200,60\n临江市,石桥县,2023,50,40\n\
         望海市,白沙县,2023,100,90\n",
    );
    for (question, wanted) in [
        ("柳溪县2023年三产占比", &[30.0][..]),
        ("临江市2023年三产比重", &[40.0]),
        ("临江市哪个县三产占比最高", &[80.0]),
        ("柳溪县三产占比在全市排第几", &[2.0]),
        ("'What was the service sector share in 柳溪县 in 2023?'", &[30.0]),
        ("'What was tertiary sector to GDP in 柳溪县?'", &[30.0]),
        // These name another whole.
        ("柳溪县三产在全市的占比", &[60.0]),
        ("柳溪县三产占全市的比重", &[60.0]),
        ("柳溪县在临江市的三产占比", &[60.0]),
    ] {
        assert_eq!(values(&ask(&desk, question)), wanted, "{question}");
    }
    for question in [
        "柳溪县2023年GDP占比",
        "'What share of the service sector did 柳溪县 have?'",
        "'柳溪县 share of service sector'",
    ] {
        assert_eq!(ask(&desk, question)["status"], "needs_data", "{question}");
    }
}

#[test]
fn a_balance_is_held_against_the_end_of_the_year_or_the_start_of_its_period() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,期间,存款余额(亿元),税收收入(万元)\n柳溪县,2022年1-9月,90,700\n柳溪县,2022年1-12月,100,1000\n\
         柳溪县,2023年1-8月,117,650\n柳溪县,2023年1-9月,120,770\n",
    );
    for (question, wanted) in [
        ("柳溪县2023年9月存款比上年末增加多少", 20.0),
        ("柳溪县2023年9月末存款比去年底增加多少", 20.0),
        ("柳溪县2023年9月末存款比2022年底增加多少", 20.0),
        ("柳溪县2023年9月末存款比年初增长多少", 20.0),
        ("'How much did deposits in 柳溪 rise in September 2023 from the end of 2022?'", 20.0),
        ("柳溪县2023年1-9月新增存款", 20.0),
        ("柳溪县2023年9月新增存款", 3.0),
        ("柳溪县2023年9月存款比上年同期增加多少", 30.0),
        ("柳溪县2023年1-9月新增税收", 70.0),
    ] {
        assert_eq!(values(&ask(&desk, question)), [wanted], "{question}");
    }
    has(text(&ask(&desk, "柳溪县2023年1-9月税收比上年末增加多少")["reasons"][0]), "不是余额");
    has(text(&ask(&desk, "柳溪县2023年1-9月新增存款同比多增多少")["reasons"][0]), "新增额不能");
    assert_eq!(values(&ask(&desk, "柳溪县2023年9月存款比上月新增多少")), [3.0]);
    has(text(&ask(&desk, "柳溪县2023年税收")["reasons"][0]), "可以问2023年1—9月");
}

#[test]
fn growth_in_each_year_is_not_that_of_the_whole_span() {
    let desk = desk();
    desk.write(
        "t.csv",
        "county,year,gdp\nAsh,2021,100\nAsh,2022,110\nAsh,2023,99\nElm,2021,50\nElm,2022,55\nElm,2023,66\n",
    );
    for question in [
        "'Growth of GDP in Ash in each of the last two years'",
        "'Annual GDP growth of Ash for the last two years'",
        "'Year-on-year GDP growth of Ash from 2022 to 2023'",
    ] {
        assert_eq!(values(&ask(&desk, question)), [10.0, -10.0], "{question}");
    }
    assert_eq!(values(&ask(&desk, "'How much did the GDP of Ash grow from 2021 to 2023?'")), [-1.0]);
    let finding = |question: &str| text(&ask(&desk, question)["outputs"]["finding"]).to_owned();
    has(&finding("'Which counties grew GDP in each of the last two years?'"), "In every one of these periods: Elm.");
    has(&finding("哪些县2022年和2023年GDP都下降"), "没有各期都符合的");
}

#[test]
fn no_part_of_a_question_is_dropped_or_turned_into_another() {
    let desk = desk();
    for (question, wanted) in [
        ("2023年哪个县税收变化最小", &[-300.0][..]),
        ("2023年哪个县人口变化最大", &[-10.0]),
        ("2023年哪些县人口变化超过10%", &[25.0, -20.0]),
        ("柳溪县2023年GDP及增速，税收及增速", &[220.0, 10.0, 2700.0, -10.0]),
        ("柳溪县历年GDP合计", &[420.0]),
        ("柳溪县2023年GDP及增速、税收", &[220.0, 10.0, 2700.0]),
        ("2023年各县GDP及其增速", &[220.0, 200.0, 180.0, 20.0, 10.0, -4.76]),
        ("石桥县2023年GDP排名及与前一名的差距", &[3.0, -20.0]),
        ("石桥县2023年GDP排名，与第一名的差距", &[3.0, -40.0]),
    ] {
        assert_eq!(values(&ask(&desk, question)), wanted, "{question}");
    }
    has(text(&ask(&desk, "分析一下柳溪县2023年税收为什么下降")["reasons"][0]), "说明不了原因");
    has(text(&ask(&desk, "2023年柳溪县和白沙县GDP占全市比重")["outputs"]["finding"]), "占所属上级的比重");
    has(text(&ask(&desk, "制约临江市发展的短板")["reasons"][0]), "“临江市”是上级");
}

#[test]
fn a_county_that_lacks_a_figure_moves_nobodys_rank() {
    let desk = desk();
    desk.write("t.csv", TABLE.replace("柳溪县,2023,220", "柳溪县,2023,"));
    assert_eq!(values(&ask(&desk, "石桥县2023年GDP排名比上年变化")), [0.0]);
    has(text(&ask(&desk, "石桥县2023年GDP占全市比重")["reasons"][0]), "总体中另一个地方");
}

#[test]
fn the_second_half_of_a_question_is_about_what_the_first_half_picks() {
    let desk = desk();
    for (question, wanted) in [
        ("2022年GDP最高的县及其人口", &[210.0, 20.0][..]),
        ("2023年GDP排名后两位的县及其税收", &[180.0, 200.0, 1500.0, 5000.0]),
        ("2023年哪些县GDP超过190亿元，其中税收最少的是哪个", &[220.0, 200.0, 2700.0]),
        ("'Which county had the highest GDP in 2023, and how fast did it grow?'", &[220.0, 10.0]),
        ("'Which county had the highest GDP in 2023, and what was it?'", &[220.0]),
    ] {
        assert_eq!(values(&ask(&desk, question)), wanted, "{question}");
    }
    for question in ["2023年GDP不足190亿元或超过210亿元的县", "2023年与柳溪县GDP差距最小的县"] {
        assert_eq!(ask(&desk, question)["status"], "needs_data", "{question}");
    }
}

#[test]
fn which_way_a_figure_went_is_told_by_its_metric_and_whatever_its_base() {
    let desk = desk();
    desk.write(
        "t.csv",
        "county,year,profit,unemployment rate (%)\nAsh,2022,-10,5\nAsh,2023,-20,3\nElm,2022,10,4\nElm,2023,5,8\n\
         Oak,2022,10,4\nOak,2023,30,4\n",
    );
    for (question, wanted) in [
        ("'Which counties had profit fall in 2023?'", &[-5.0, -10.0][..]),
        ("'In which county did the unemployment rate improve most in 2023?'", &[-2.0]),
        ("'In which counties did the unemployment rate worsen in 2023?'", &[4.0]),
    ] {
        assert_eq!(values(&ask(&desk, question)), wanted, "{question}");
    }
    let fastest = ask(&desk, "'In which county did profit grow fastest in 2023?'");
    has(text(&fastest["outputs"]["finding"]), "or of a positive base: Ash.");
}

#[test]
fn a_rank_that_a_tie_passes_over_is_nobodys() {
    let desk = desk();
    desk.write("t.csv", "county,region,year,GDP\nAsh,North,2023,9\nBirch,North,2023,9\nCedar,South,2023,4\n");
    let run = ask(&desk, "'Which county had the second highest GDP?'");
    has(text(&run["outputs"]["finding"]), "highest for Ash at 9; Birch at 9.\nBecause of a tie, nobody is number 2.");
    assert_eq!(values(&ask(&desk, "'Which region had the largest GDP?'")), [18.0]);
}

#[test]
fn a_plan_period_a_run_of_years_and_a_fiscal_gap_are_read() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,年份,地区生产总值(亿元),一般公共预算收入(亿元),一般公共预算支出(亿元)\n\
         柳溪县,2020,100,8,20\n柳溪县,2021,110,9,22\n柳溪县,2022,140,10,25\n柳溪县,2023,130,12,30\n",
    );
    for (question, wanted) in [
        ("柳溪县十四五以来GDP增长多少", &[30.0][..]),
        ("柳溪县连续3年GDP", &[110.0, 140.0, 130.0]),
        ("柳溪县2023年财政收支缺口", &[18.0]),
        ("'How much did GDP change in 柳溪 in 2021, in percent?'", &[10.0]),
    ] {
        assert_eq!(values(&ask(&desk, question)), wanted, "{question}");
    }
}
