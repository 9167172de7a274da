//! Sentences about an invented prefecture, each claim marked with its verdict. They are model-written and model-labelled.

use lockgate_claims::{Tables, Verdict};
use lockgate_core::data::{Data, DataFile};
use lockgate_core::{Catalog, Language};
use lockgate_question::Names;
use lockgate_question::direct::Table;

const YEARS: &str = "所属市,县名,english_name,年份,地区生产总值（亿元）,常住人口（万人）,一般公共预算收入（亿元）,税收收入（亿元）,一般公共预算支出（亿元）
云溪市,枫渚县,Alder,2018,100,40,10,7,20
云溪市,枫渚县,Alder,2022,180,41,20,14,44
云溪市,枫渚县,Alder,2023,207,40.5,22,16.5,50
云溪市,暄岫市,Birch,2018,200,50,20,15,30
云溪市,暄岫市,Birch,2022,280,52,30,21,45
云溪市,暄岫市,Birch,2023,294,53,28.5,20,48
云溪市,鹭汀县,Cedar,2018,50,20,4,3,15
云溪市,鹭汀县,Cedar,2022,90,20,8,5,22
云溪市,鹭汀县,Cedar,2023,99,19,9.6,6,24
";

const BULLETIN: &str = "地区,时间,固定资产投资增速（%）,社会消费品零售总额（亿元）,社会消费品零售总额增速（%）
全市,2024年1-6月,3.0,200,4.0
枫渚县,2024年1-6月,-12.0,60,6.0
暄岫市,2024年1-6月,8.0,100,3.0
鹭汀县,2024年1-6月,1.0,40,5.0
全市,2024年1-9月,2.5,310,4.5
枫渚县,2024年1-9月,-9.5,93,3.1
暄岫市,2024年1-9月,6.0,155,5.2
鹭汀县,2024年1-9月,4.0,62,4.0
";

const RUN_OF_YEARS: &str =
    "所属市,县名,english_name,年份,常住人口（万人）,一般公共预算收入（亿元）,一般公共预算支出（亿元）
云溪市,枫渚县,Alder,2018,40,10,20
云溪市,枫渚县,Alder,2019,41,12,24
云溪市,枫渚县,Alder,2020,42,11,28
云溪市,枫渚县,Alder,2021,41,15,32
云溪市,枫渚县,Alder,2022,40.5,18,36
云溪市,枫渚县,Alder,2023,39,22,40
云溪市,暄岫市,Birch,2018,50,20,30
云溪市,暄岫市,Birch,2019,51,22,33
云溪市,暄岫市,Birch,2020,52,24,36
云溪市,暄岫市,Birch,2021,53,23,39
云溪市,暄岫市,Birch,2022,54,25,38
云溪市,暄岫市,Birch,2023,55,21,42
云溪市,鹭汀县,Cedar,2018,20,4,15
云溪市,鹭汀县,Cedar,2019,20,5,16
云溪市,鹭汀县,Cedar,2020,20,6,17
云溪市,鹭汀县,Cedar,2021,20,7,18
云溪市,鹭汀县,Cedar,2022,20,6.5,19
云溪市,鹭汀县,Cedar,2023,19,7,20
";

/// `{+…}` is supported, `{?…}` unchecked, and `{-…=RIGHT}` contradicted. ¶ is a line break.
const ON_YEARS: &str = "2023年，枫渚县一般公共预算收入{+22亿元}，比上年增长{+10%}，总量居全市{+第2位}。
2023年枫渚县一般公共预算收入{-220000元=2200000000}，下降{-10%=10}，比上年多{+2亿元}。
# 枫渚县2023年情况¶¶全县实现地区生产总值{+207亿元}，名义增长{+15.0%}，占全市的{-35.5%=34.5}。人均{+51111元}。
# 枫渚县2023年情况¶¶地区生产总值增长{?6.1%}。民间投资增长{?10%}。接待游客{?22万人次}。明年财政收入力争增长{?8%}。
# 枫渚县2023年情况¶¶财政收入{+22亿元}，其中税收{+16.5亿元}，占比{-76.0%=75}。财政自给率{+44.0%}，比上年下降{+1.5个百分点}。
# 枫渚县2023年情况¶¶与2018年相比，财政收入累计增长{+120%}，年均增长{+17.1%}。地区生产总值五年间{+翻了一番}。
2023年暄岫市财政收入比2018年{-翻了一番=1.43}，是鹭汀县的{+3.0倍}，比枫渚县多{-7.5亿元=6.5}。
# 暄岫市2023年情况¶¶我市财政收入{+28.5亿元}。暄岫市收入{-增长=-5}较快。
2023年暄岫市财政收入下降{+5%}，是全市{+唯一}收入减少的县。
枫渚县财政收入由2018年的{+10亿元}，增加到2023年的{+22亿元}，累计增长{+120%}。
2023年枫渚县财政收入{+22亿元}。2022年为{+20亿元}。与2018年相比，增加了{+12亿元}。
2023年枫渚县财政收入增长{+10%}，与领跑的鹭汀县仅差{+10个百分点}。从总量看，暄岫市{+居首}。
# 2023年枫渚县¶¶| 指标 | 增速位次 | 有数据的县 |¶| --- | --- | --- |¶| 财政收入 | {+2} / {+3} | {?3} |
# 2023年枫渚县¶¶比2018年的变化如下。¶¶| 指标 | 增量（亿元） |¶| --- | --- |¶| 财政收入 | {+12} |
In 2023 Cedar's fiscal revenue was {+0.96 billion yuan}, against a median of {+2.2 billion yuan}.
2023年云溪市财政收入增速{+最高}的是鹭汀县，总量{-最大=2}的是枫渚县。全市有{+两个县}财政收入增长，{-3个县=2}地区生产总值超过200亿元。
2023年枫渚县、鹭汀县财政收入分别增长{+10%}和{-25%=20}，合计{+31.6亿元}。
枫渚县财政收入由2022年的{+20亿元}增至2023年的{+22亿元}。城关镇财政收入{?22亿元}。
2023年枫渚县财政收入增长{-10个百分点=10}。
# 2023年枫渚县¶¶| 指标 | 2022年 | 2023年 | 增速（%） |¶| --- | --- | --- | --- |¶| 财政收入（亿元） | {+20} | {-23=22} | {+10.0} |¶| 民生支出 | {?1} | {?2} | {?3} |
# Alder in 2023¶¶The county collected {+2.2 billion yuan} in fiscal revenue, up {+10%} on the year before. Spending was {-5.2 billion yuan=5}.
In 2023 Birch had the {+highest} GDP of the {+three counties}. Its revenue fell by {+5%}, and covered {+59%} of expenditure.
In 2023 Cedar's population fell by {+10,000} to {-195,000=190000}. Its GDP has nearly {+doubled} since 2018.
Alder's revenue ranked {-third=2} in 2023. Spending on schools was {?5 billion yuan}, as of 09:00 on 12/24/2026.";

const ON_THE_BULLETIN: &str = "# 枫渚县2024年前三季度运行情况¶¶固定资产投资下降{+9.5%}，降幅比上半年收窄{+2.5个百分点}，低于全市{+12个百分点}，居全市{+末位}。
# 枫渚县2024年前三季度运行情况¶¶社会消费品零售总额{+93亿元}，增长{+3.1%}，增速比上半年加快{-2.9个百分点=-2.9}，位次比上半年后退{+2位}。
# 枫渚县2024年前三季度运行情况¶¶上半年投资下降{+12%}。¶¶## 消费¶¶增长{+3.1%}，在{+3个县}中排{-第2位=3}，全市为{+4.5%}。
# 枫渚县2024年运行情况¶¶主要指标累计增速（%）¶¶| 指标 | 1—6月 | 1—9月 |¶| --- | --- | --- |¶| 社零 | {+6.0} | {-3.5=3.1} |
2024年1—9月，全市社零{+310亿元}，暄岫市（{+5.2%}）增速{+最快}。";

const OF_OTHER_YEARS: &str = "2023年枫渚县财政收入{+22亿元}，{+连续三年}增长。
2023年枫渚县财政收入增长{+22.2%}，已{-连续5年=3}增长。
2023年枫渚县财政收入{+连续3年}保持{+两位数}{+增长}。
2023年暄岫市财政支出实现{+两位数}{+增长}，鹭汀县财政支出实现{-两位数=5.26}{+增长}。
2023年全市有{-两个县=1}财政收入实现两位数增长。
2023年枫渚县财政收入{?首次}突破{+20亿元}。
2022年暄岫市财政收入{-首次}突破{+23亿元}。
2023年枫渚县财政收入迈上{+20亿元}台阶，常住人口跌破{+40万人}。暄岫市常住人口跌破{-50万人=55}。
2023年暄岫市财政收入下降{+16%}，为2019年以来{-首次}下降。
2023年暄岫市财政收入2021年以来{+首次}{+下降}。
2023年暄岫市财政收入{+21亿元}，{-创历史新高}。枫渚县财政收入{+22亿元}，{?创历史新高}。
2023年枫渚县财政收入增长{+22.2%}，为2021年以来{+最高}。
2023年枫渚县财政收入增长{+22.2%}，增速{-创新高}。
2023年鹭汀县财政收入{+由负转正}。枫渚县财政收入{-由负转正}。暄岫市财政收入增速{+由正转负}。
2018年以来，枫渚县财政支出{+逐年}{+增长}。2018—2023年，鹭汀县财政收入{-逐年}{+增长}。
2023年暄岫市财政收入下降{+16%}，是全市{+唯一}收入减少的县。
2023年枫渚县常住人口减少{+1.5万人}，是全市{-唯一=2}人口减少的县。
2023年枫渚县财政支出{+40亿元}，是全市{-唯一}支出超过41亿元的县。
2023年枫渚县财政收入{+反超}暄岫市。鹭汀县财政收入{?连续3个月}{+增长}。
2023年鹭汀县财政收入下滑的局面得到{?扭转}。全县首次举办马拉松，建成全市唯一的机场。
2023年暄岫市财政收入{-增=-16}至{+21亿元}。枫渚县财政收入{+增}至{+22亿元}。
2023年枫渚县财政收入占全市的{-一半=44}，暄岫市财政收入占全市的近{-四分之三=42}。一半的县财政收入增长。
2023年枫渚县、鹭汀县财政收入合计{+29亿元}，占全市的{+58%}。
2023年枫渚县财政收入比2018年增加{+12亿元}，增长{+120%}。
In 2023 Alder's population fell by {+15,000}, the {+third consecutive annual} decline.
In 2023 Alder's population {+fell} for the {-second year in a row}. Birch's population has {+grown} for {+five years running}.
In 2023 Alder's fiscal revenue passed {+2 billion yuan} for the {+first time} since 2018.
In 2023, for the {-first time}, Birch's fiscal revenue {+fell}.
In 2023 Birch's fiscal revenue hit {-a record} {+2.1 billion yuan}.
In 2023 Birch's fiscal revenue was {+2.1 billion yuan}, its {+lowest} level since 2018.
In 2023 Alder's fiscal revenue grew {+22.2%}, the {-fastest} in five years.
Alder's population {+peaked} in 2020. Birch's fiscal revenue {-peaked} in 2021.
In 2023 Cedar's fiscal revenue {+returned to growth}. Birch was {+the only} county whose fiscal revenue {+fell}.
In 2023 Alder {+overtook} Birch in fiscal revenue. In 2022 Birch {-overtook} Alder in fiscal revenue.
In 2023 Alder's population fell below {+400,000}. Cedar's population fell below {-150,000=190000}.
In 2023 Birch collected {-two-thirds=42} of the prefecture's fiscal revenue.
2023年枫渚县常住人口{+39万人}。暄岫市占全市财政收入的{+42%}。
In 2023 Alder's fiscal revenue of {+2.2 billion yuan} {+overtook} Birch's. Cedar's fiscal revenue of {+700 million yuan} was below Birch's.
In 2023 Birch's fiscal revenue was {+2.1 billion yuan}, {+100 million} short of Alder's {+2.2 billion}.
In 2023 Cedar's fiscal revenue was {+0.7 billion yuan}, {-1.2 billion yuan=-1.5} below Alder's {+2.2 billion}.
In 2023 Alder's fiscal revenue was {+2.2 billion yuan}, {+400 million} more than the {+1.8 billion} of 2022.
In 2023 Birch's fiscal revenue fell, by {+16%}. Alder's population rose, by {-3.7%=-3.7}.
2023年鹭汀县财政收入增长{+7.7%}，扭转了连续两年下滑的局面。枫渚县财政支出{?连续两年}下滑后转为增长。
In 2023 Cedar's fiscal revenue rose {+7.7%} after {?two years of decline}.
2023年枫渚县民间财政支出增长{?4%}。
In 2023 Alder raised {+2.2 billion yuan} in fiscal revenue. Birch raised fiscal expenditure by {+400 million yuan}.
2023年，云溪市{+三个县}中有{+两个}财政收入增长。{+三个县}中有{-两个=1}财政收入实现两位数增长。
In 2023 fiscal revenue grew by more than 5% in {+two} of the {+three}. In 2023 {-two=1} of the {+three counties} had fiscal revenue above 2.15 billion yuan.
In 2023 Birch's fiscal revenue was {+2.1 billion yuan}. It was {+the only} county where fiscal revenue fell.
In 2023 Alder's spending has {+risen} for {+five straight years}.
In 2023 Alder was {-the only=2} county in the prefecture where the population {+fell}.
In 2023 Alder's fiscal revenue was {-2,200 billion yuan=2.2}. Birch's was {-2,150 billion yuan=2.1}.
# 云溪市2023年情况¶¶暄岫市财政收入下降{+16%}。鹭汀县财政收入{+7亿元}，该县常住人口{+减少}。
# Alder and Birch in 2023¶¶Birch's fiscal revenue was {+2.1 billion yuan}. Its fiscal expenditure rose {?11.1%}.
In 2023 the population fell in {+two} of the {+three}.
In 2023 Birch's fiscal expenditure rose {+10.5%} to {?a record high}.";

fn check(table: &str, cases: &str) {
    let catalog = Catalog::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let (vocabulary, mut data) = (catalog.vocabulary(), Data::default());
    data.files.push(DataFile::new("t.csv", table.as_bytes()));
    let panel = lockgate_data::read(&data, vocabulary);
    let names = Names::new(&panel, vocabulary);
    let table = Table::new(&panel, &names, vocabulary);
    let tables = Tables::new(&table, Language::Zh);
    let marked = |text: &str| {
        let (mut marked, mut from) = (String::new(), 0);
        for finding in tables.check(text, &lockgate_documents::blocks(text), None, None) {
            let sign = match finding.verdict {
                Verdict::Supported => '+',
                Verdict::Contradicted => '-',
                Verdict::Unchecked => '?',
            };
            let right = finding.expected.map_or(String::new(), |value| format!("={value}"));
            marked += &format!("{}{{{sign}{}{right}}}", &text[from..finding.bytes.start], &text[finding.bytes.clone()]);
            from = finding.bytes.end;
        }
        (marked + &text[from..]).replace('\n', "¶")
    };
    let wrong: Vec<String> = cases
        .lines()
        .map(|case| (case, marked(&unmarked(case))))
        .filter(|(case, got)| case != got)
        .map(|(_, got)| got)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");

    // No jumble of their pieces may panic, or give a range that is not in the text.
    let (mut rng, letters) = (fastrand::Rng::with_seed(2), unmarked(cases).chars().collect::<Vec<_>>());
    for _ in 0..1500 {
        let piece = |_| letters.iter().skip(rng.usize(..letters.len())).take(rng.usize(1..9)).collect::<String>();
        let text: String = (0..8).map(piece).collect();
        assert!(
            tables
                .check(&text, &lockgate_documents::blocks(&text), None, None)
                .into_iter()
                .all(|one| text.get(one.bytes).is_some()),
            "{text}"
        );
    }
}

fn unmarked(case: &str) -> String {
    let without_mark = |piece: &str| match piece.split_once('}') {
        Some((mark, after)) => format!("{}{after}", mark[1..].split('=').next().unwrap()),
        None => piece.to_owned(),
    };
    case.split('{').map(without_mark).collect::<String>().replace('¶', "\n")
}

#[test]
fn claims_on_a_table_of_years_get_their_verdicts_and_right_values() {
    check(YEARS, ON_YEARS);
}

#[test]
fn claims_on_a_bulletin_get_their_verdicts_and_right_values() {
    check(BULLETIN, ON_THE_BULLETIN);
}

#[test]
fn a_first_a_record_a_streak_and_an_only_are_held_against_the_other_years_and_places() {
    check(RUN_OF_YEARS, OF_OTHER_YEARS);
}
