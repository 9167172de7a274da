//! What a question takes over from the run that it follows.

use serde_json::Value as Json;

use crate::direct::{ask, desk, values};
use crate::{Desk, has, text};

fn follow(desk: &Desk, earlier: &Json, question: &str) -> Json {
    desk.json(&format!("run '{question}' --follows {}", text(&earlier["run_id"])))
}

/// The answer to the last question, where each follows the one before.
fn last_values(desk: &Desk, questions: &[&str]) -> Vec<f64> {
    values(&questions[1..].iter().fold(ask(desk, questions[0]), |run, then| follow(desk, &run, then)))
}

/// Each conversation must end in its figures.
#[track_caller]
fn end_in(desk: &Desk, conversations: &[(&[&str], &[f64])]) {
    for (questions, wanted) in conversations {
        assert_eq!(last_values(desk, questions), *wanted, "{questions:?}");
    }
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
        assert_eq!(follow(&desk, &earlier, "有什么风险")["question"], "有什么风险，青岚县，2020年");
        for of_all in ["那各县的风险呢", "检查数据质量"] {
            assert_eq!(follow(&desk, &earlier, of_all)["question"], of_all);
        }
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
fn a_pronoun_stands_for_the_places_that_the_last_answer_picked() {
    let desk = desk();
    let above = "2022年哪些县GDP超过190亿元";
    for (first, then, wanted) in [
        ("2022年GDP最高的县", "它的税收是多少", &[4000.0][..]),
        ("2022年GDP最高的县", "该县人口是多少", &[20.0]),
        ("2023年临江市GDP最高的县", "它的增速呢", &[10.0]),
        ("2023年哪个市GDP最高", "它的人口是多少", &[70.0]),
        ("'Which county had the highest GDP in 2022?'", "what was its population?", &[20.0]),
        (above, "其中哪个税收最低", &[3000.0]),
        (above, "这些县的人口合计", &[70.0]),
        (above, "what is the total population of these counties?", &[70.0]),
        ("2023年哪些县GDP超过190亿元", "其中有几个税收下降", &[1.0]),
        ("2022年各县GDP", "其中哪个税收最低", &[1000.0]),
        // These need no pronoun.
        ("2022年GDP最高的县", "税收是多少", &[4000.0]),
        ("2023年临江市哪个县GDP最高", "增速呢", &[10.0]),
        (above, "哪个税收最低", &[3000.0]),
        (above, "税收呢", &[4000.0, 3000.0]),
        // These pronouns have their own antecedents.
        (above, "2022年各县税收及其人口", &[4000.0, 3000.0, 1000.0, 50.0, 30.0, 20.0]),
        ("2022年GDP最高的县", "2023年哪个县GDP占其所在市比重最低", &[45.0]),
        ("柳溪县2023年GDP", "和石桥县比呢", &[220.0, 180.0]),
        ("柳溪县2023年GDP", "compared with 石桥?", &[220.0, 180.0]),
        ("柳溪县2023年GDP", "前一年呢", &[200.0]),
    ] {
        assert_eq!(values(&follow(&desk, &ask(&desk, first), then)), wanted, "{first} {then}");
    }
    let of_nobody = follow(&desk, &ask(&desk, "2022年哪些县GDP超过900亿元"), "其中哪个税收最低");
    has(text(&of_nobody["reasons"][0]), "上一个回答");
}

#[test]
fn a_follow_up_keeps_the_measure() {
    let desk = desk();
    for (first, then, wanted) in [
        ("石桥县2023年税收占GDP的比重", "GDP呢", &[180.0][..]),
        ("2023年临江市哪个县GDP最高", "人均呢", &[60_000.0]),
        ("柳溪县2023年GDP排第几", "比2022年上升了几位", &[1.0]),
        ("2023年各县GDP合计", "增速呢", &[7.14]),
    ] {
        assert_eq!(values(&follow(&desk, &ask(&desk, first), then)), wanted, "{first} {then}");
    }

    has(text(&ask(&desk, "2023年柳溪县和石桥县GDP合计占临江市的比重")["outputs"]["finding"]), "合计占 100.0%");
    desk.write(
        "t.csv",
        "县,年份,地区生产总值(亿元),第一产业增加值(亿元),第三产业增加值(亿元)\n柳溪县,2023,200,20,60\n",
    );
    assert_eq!(values(&follow(&desk, &ask(&desk, "柳溪县三产占比"), "一产呢")), [10.0]);
}

#[test]
fn a_follow_up_keeps_the_period_and_the_base_unless_it_names_others() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,年份,地区生产总值(亿元),城镇化率(%)\n柳溪县,2021,100,50\n柳溪县,2022,150,51\n柳溪县,2023,160,53\n\
         石桥县,2021,100,60\n石桥县,2022,101,45\n石桥县,2023,130,46\n白沙县,2021,90,40\n白沙县,2022,85,41\n白沙县,2023,50,42\n",
    );
    end_in(
        &desk,
        &[
            (&["2021年到2023年哪些县GDP增加了", "哪个增加最多"], &[60.0]),
            (&["2023年各县GDP", "比2021年增加多少"], &[60.0, 30.0, -40.0]),
            (&["2021年到2023年哪个县GDP变化最大", "and the least?"], &[30.0]),
            (&["柳溪县2023年城镇化率", "比2021年提高了几个百分点"], &[3.0]),
            (&["柳溪县2023年GDP增速", "城镇化率是多少"], &[53.0]),
            (&["柳溪县2023年GDP增速", "比上年回落几个百分点"], &[-43.33]),
            (&["柳溪县2023年GDP", "How does that compare with 2021?"], &[100.0, 160.0]),
            (&["柳溪县2021年GDP", "最新的呢"], &[160.0]),
            (&["2021年GDP前两名", "哪个县城镇化率最高"], &[60.0]),
            (&["2023年GDP前两名", "GDP合计是多少"], &[290.0]),
            (&["2023年GDP前两名", "其中哪个城镇化率最低", "它们的GDP合计"], &[290.0]),
            (&["柳溪县2023年GDP比2022年增加多少，比2021年呢"], &[10.0, 60.0]),
            (&["柳溪县2023年GDP总量及比上年增量"], &[160.0, 10.0]),
        ],
    );
    desk.write(
        "t.csv",
        "县,期间,税收收入(万元)\n柳溪县,2022年1-6月,40\n柳溪县,2022年1-12月,90\n柳溪县,2023年1-6月,50\n",
    );
    assert_eq!(values(&follow(&desk, &ask(&desk, "柳溪县2022年上半年税收"), "全年呢")), [90.0]);
    assert_eq!(follow(&desk, &ask(&desk, "柳溪县2023年上半年税收"), "全年呢")["status"], "needs_data");
}

#[test]
fn a_follow_up_takes_what_its_words_point_to() {
    let desk = desk();
    end_in(
        &desk,
        &[
            (&["2023年哪个市GDP最高", "增速分别是多少"], &[14.29, -4.76]),
            (&["2023年哪个市GDP最高", "最低的呢"], &[200.0]),
            (&["2023年GDP超过190亿元的县有几个", "分别是哪些"], &[220.0, 200.0]),
            (&["'How many counties had GDP above 19 billion yuan in 2023?'", "Which ones?"], &[220.0, 200.0]),
            (
                &["'What was the average GDP of the counties in 2022?'", "Which counties were above that?"],
                &[210.0, 200.0],
            ),
            (&["白沙县2023年GDP", "比它高的县有哪些"], &[220.0]),
            (&["柳溪县2023年GDP排第几", "和2022年比名次有什么变化"], &[1.0]),
            (&["'How has the GDP of 白沙 changed since 2022?'", "When did it peak?"], &[210.0]),
            (&["临江市2023年GDP及增速", "分县看呢"], &[220.0, 180.0, 20.0, 10.0]),
            (&["柳溪县2023年GDP占临江市的比重", "人口占比呢"], &[57.14]),
            (&["石桥县2023年GDP排第几", "Who was first?", "How far behind was 石桥?"], &[-40.0]),
        ],
    );
}

#[test]
fn a_bare_difference_is_between_the_last_two_answers() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,年份,地区生产总值(亿元)\n柳溪县,2021,100\n柳溪县,2022,110\n柳溪县,2023,121\n石桥县,2021,90\n石桥县,2022,95\n石桥县,2023,99\n",
    );
    end_in(
        &desk,
        &[
            (&["柳溪县2021年GDP", "What about 2023?", "How much did it change between those years?"], &[21.0]),
            (&["柳溪县2023年GDP", "2021年呢", "增长了多少"], &[21.0]),
            (&["柳溪县2021年GDP", "2023年呢", "同比增长多少"], &[10.0]),
            (&["柳溪县2023年GDP", "石桥县呢", "两个县相差多少"], &[22.0]),
            (&["柳溪县2023年GDP", "石桥县呢", "比上年多多少"], &[4.0]),
            (&["2023年哪个县GDP最高", "第二名是谁", "两者差多少"], &[22.0]),
            (&["柳溪县历年GDP从2021年到2023年", "年均增速是多少"], &[10.0]),
            (&["柳溪县GDP从2021年到2023年增长了多少", "What is that per year on average?"], &[10.0]),
        ],
    );
}

#[test]
fn another_year_after_a_list_of_months_is_a_list_of_its_months() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,期间,税收收入(万元)\n柳溪县,2022年1-2月,20\n柳溪县,2022年1-3月,35\n柳溪县,2022年1-4月,45\n\
         柳溪县,2023年1-2月,25\n柳溪县,2023年1-3月,40\n",
    );
    assert_eq!(values(&follow(&desk, &ask(&desk, "柳溪县2023年各月累计税收"), "2022年的呢")), [20.0, 35.0, 45.0]);
}

#[test]
fn a_metric_goes_by_the_part_that_tells_it_from_the_last() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,年份,一般公共预算收入(万元),一般公共预算支出(万元),城镇居民人均可支配收入(元),农村居民人均可支配收入(元)\n\
         柳溪县,2023,100,300,40000,16000\n",
    );
    assert_eq!(values(&follow(&desk, &ask(&desk, "柳溪县财政收入"), "支出呢")), [300.0]);
    assert_eq!(values(&follow(&desk, &ask(&desk, "柳溪县农村居民收入"), "城镇的呢")), [40_000.0]);
    assert_eq!(values(&ask(&desk, "柳溪县财政收入和支出各是多少")), [100.0, 300.0]);
    assert_eq!(values(&ask(&desk, "柳溪县城乡收入比是多少")), [2.5]);
    assert_eq!(follow(&desk, &ask(&desk, "柳溪县农村居民收入"), "支出呢")["status"], "needs_data");
}

#[test]
fn what_a_declined_follow_up_moved_away_from_is_not_taken_over() {
    let desk = desk();
    let first = ask(&desk, "柳溪县2023年GDP");
    let after = |declined: &str, then: &str| follow(&desk, &follow(&desk, &first, declined), then);
    assert_eq!(after("旅游的呢", "增长了多少")["status"], "needs_data");
    assert_eq!(values(&after("旅游的呢", "税收是多少")), [2700.0]);
    assert_eq!(values(&after("石桥县旅游的呢", "税收是多少")), [1500.0]);
    assert_eq!(after("那临海县呢", "税收是多少")["status"], "needs_data");
}

#[test]
fn a_comparison_after_a_declined_question_is_no_report_on_all() {
    let desk = desk();
    let declined = ask(&desk, "'Total GDP for the coastal region in 2023'");
    assert_eq!(declined["status"], "needs_data");
    let run = follow(&desk, &declined, "How does that compare with 2022?");
    assert_eq!((text(&run["workflow_id"]), text(&run["status"])), ("data_question", "needs_data"));
}

#[test]
fn a_follow_up_may_ask_about_the_pick_itself() {
    let desk = desk();
    end_in(
        &desk,
        &[
            (&["2023年哪些县GDP超过190亿元", "其中临江市的有几个"], &[1.0]),
            (&["2023年哪些县GDP超过170亿元", "how many of those are in 临江市?"], &[2.0]),
            (&["2023年GDP前两名", "其中哪些是临江市的"], &[220.0]),
            (&["2023年哪个县GDP最高", "by how much?"], &[20.0]),
            (&["2023年哪个县税收增长最快", "by how much?"], &[50.0]),
            (&["白沙县哪年GDP最高", "那年人口是多少"], &[20.0]),
            (&["白沙县哪年GDP最高", "what was its population that year?"], &[20.0]),
            (&["2023年临江市GDP", "各县分别占多少"], &[55.0, 45.0]),
        ],
    );
}

#[test]
fn a_follow_up_may_ask_for_the_same_in_other_terms() {
    let desk = desk();
    assert_eq!(last_values(&desk, &["柳溪县2023年GDP增加多少", "in percent?"]), [10.0]);
    let in_yuan = follow(&desk, &ask(&desk, "柳溪县2023年GDP增速"), "and in yuan?");
    has(text(&in_yuan["outputs"]["finding"]), "was 2,000,000,000 yuan.");

    desk.write(
        "t.csv",
        "县,期间,税收收入(万元)\n柳溪县,2021年1-3月,28\n柳溪县,2022年1-3月,35\n\
         柳溪县,2023年1-2月,25\n柳溪县,2023年1-3月,42\n",
    );
    end_in(
        &desk,
        &[
            (&["柳溪县2023年1-3月税收", "当月呢"], &[17.0]),
            (&["柳溪县2023年1-3月税收增速", "比上年同期快了还是慢了"], &[-5.0]),
            (&["柳溪县2023年1-3月税收增速", "去年同期增速是多少"], &[25.0]),
        ],
    );
}

#[test]
fn a_follow_up_may_move_a_bound_turn_an_order_or_run_on_from_its_period() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,年份,地区生产总值(亿元)\n柳溪县,2021,100\n柳溪县,2022,90\n柳溪县,2023,121\n石桥县,2021,25\n石桥县,2022,30\n石桥县,2023,36\n",
    );
    end_in(
        &desk,
        &[
            (&["柳溪县2021到2023年GDP年均增速", "哪个县最快"], &[20.0]),
            (&["柳溪县2021到2023年GDP年均增速", "一共增长了多少"], &[21.0]),
            (&["2023年有几个县GDP超过100亿", "30亿呢"], &[2.0]),
            (&["柳溪县哪一年GDP最高", "最低呢"], &[90.0]),
            (&["柳溪县2021年GDP", "How much has it changed since then?"], &[21.0]),
            (&["2021年各县GDP合计", "石桥县占多少"], &[20.0]),
            (&["柳溪县“十四五”以来GDP最高是哪年"], &[121.0]),
        ],
    );
}

#[test]
fn a_span_after_a_race_is_one_movement_and_no_list_of_yearly_winners() {
    let desk = desk();
    desk.write(
        "t.csv",
        "县,年份,地区生产总值(亿元)\n柳溪县,2021,100\n柳溪县,2022,150\n柳溪县,2023,153\n石桥县,2021,50\n石桥县,2022,50\n石桥县,2023,60\n",
    );
    for then in ["compared with 2021?", "since 2021?", "from 2021 to 2023?", "over the last two years?"] {
        assert_eq!(last_values(&desk, &["2023年哪个县GDP增长最快", then]), [53.0], "{then}");
    }
    assert_eq!(last_values(&desk, &["2023年哪个县GDP最高", "compared with 2021?"]), [100.0, 153.0]);
    assert_eq!(last_values(&desk, &["柳溪县和石桥县近三年GDP", "which grew faster?"]), [53.0]);
}

#[test]
fn this_month_and_the_one_before_follow_the_bulletin() {
    let desk = desk();
    desk.write("t.csv", "县,期间,税收收入(万元),税收收入增速(%)\n柳溪县,2025年1-8月,80,5\n柳溪县,2025年1-9月,92,7\n");
    end_in(
        &desk,
        &[
            (&["柳溪县本月税收"], &[12.0]),
            (&["柳溪县1-9月税收", "上个月呢"], &[80.0]),
            (&["柳溪县1-9月税收增速", "比上月呢"], &[2.0]),
        ],
    );
    has(text(&ask(&desk, "柳溪县10月税收")["reasons"][0]), "2025-10");
}

#[test]
fn a_report_that_follows_is_about_the_county_that_its_words_point_to() {
    let desk = desk();
    let report = "柳溪县2022年经济运行情况";
    for (first, then, workflow, asked) in [
        (report, "与石桥县对标", "peer_benchmarking", "柳溪县与石桥县对标，2022年"),
        (report, "石桥县对标分析", "peer_benchmarking", "石桥县对标分析"),
        (report, "该县有哪些风险", "risk_warning", "该县有哪些风险，柳溪县，2022年"),
        (report, "哪些县有风险", "risk_warning", "哪些县有风险"),
        ("2022年哪个县GDP最高", "它有哪些风险", "risk_warning", "它有哪些风险，白沙县，2022年"),
        ("柳溪县2022年GDP", "总体情况怎么样", "general_monitoring", "总体情况怎么样，柳溪县，2022年"),
        (
            "柳溪县2022年GDP",
            "Write a monitoring report for 石桥",
            "general_monitoring",
            "Write a monitoring report for 石桥",
        ),
    ] {
        let run = follow(&desk, &ask(&desk, first), then);
        assert_eq!((text(&run["workflow_id"]), text(&run["question"])), (workflow, asked));
    }
}

#[test]
fn them_after_a_report_are_its_parents_counties_or_are_asked_for() {
    let desk = desk();
    assert_eq!(last_values(&desk, &["临江市2022年经济运行情况", "其中哪个县GDP最高"]), [200.0]);
    assert_eq!(last_values(&desk, &["临江市2022年经济运行情况", "GDP是多少"]), [350.0]);
    let at_risk = ask(&desk, "哪些县有风险");
    has(text(&follow(&desk, &at_risk, "其中哪个GDP最低")["reasons"][0]), "上一个回答");
    assert_eq!(values(&follow(&desk, &at_risk, "哪个县GDP最低")), [180.0]);
}
