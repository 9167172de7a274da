//! Sentences that some invented facts do and do not support. They are model-written and model-labelled.

use lockgate_claims::{Facts, Verdict};
use lockgate_core::{Catalog, Fact};

const WORDING: &str = "
vocabulary:
  wording:
    subjects: [[收入, revenue], [工业], [第三产业, services, tertiary industry]]
    qualifiers: [城镇, 农村]
    metric_endings: [value added]";

const FACTS: &str = "枫渚县 2023 地区生产总值 level 2864120.4 万元; 枫渚县 2022 地区生产总值 level 2701533 万元; 枫渚县 2023 地区生产总值 growth 6.0183 %
枫渚县 2023 地区生产总值 rank 12 -; 枫渚县 2023 地区生产总值 gap -0.42 pp; 枫渚县 2023 常住人口 level 36.27 万人; 枫渚县 2023 常住人口 growth -1.26 %
枫渚县 2023 第二产业 share 41.3 %; 枫渚县 2023 债务率 level 134.2 %; - - 债务率 threshold 120 %; 暄岫县 2023 地区生产总值 growth 8 %; 暄岫县 2023 地区生产总值 level 950000 万元
Alder 2023 GDP level 4312.6 million_yuan; Alder 2022 GDP level 4130 million_yuan; Alder 2023 GDP growth 4.42 %; Alder 2023 GDP rank 3 -; Birch 2023 GDP growth -2.1 %
Alder 2023 exports share 27.8 %; Alder 2023 population level 212400 people; Alder 2023 GDP gap 1.3 pp
枫渚县 2023 农村居民收入 level 21846 元; Birch 2023 GDP gap -9 million_yuan; Alder 2023 tertiary_industry_value_added share 47.2 %";

const SUPPORTED: &str = "The rate fell in seven of the nine reporting areas.
枫渚县2023年地区生产总值286.41亿元，比上年增长6.0%，增速低于全市0.4个百分点。
楓渚縣2023年地區生產總值達２８６．４億元，同比增長6%。
枫渚县地区生产总值从2022年的270.15亿元增至2023年的286.41亿元。
枫渚县2023年地区生产总值超过280亿元，接近290亿元，位居第十二。
枫渚县2023年地区生产总值280多亿元，约二百八十六亿元。
2023年枫渚县常住人口362700人，减少1.3%；第二产业占地区生产总值的41.3%。
枫渚县第二产业占比约四成。常住人口增速为-1.26%。
枫渚县债务率升至134.2%，高于120%的警戒线。
暄岫县2023年地区生产总值增长百分之八，枫渚县增长6.02%。
枫渚县2023年地区生产总值和常住人口分别为286.41亿元、36.27万人。
（1）推进5G基站和G318改造，见表3；（2）2024年3月15日前落实第7条，未来3年见效。
| 县 | 地区生产总值（亿元） | 增速（%） |¶| --- | --- | --- |¶| 枫渚县 | 286.41 | 6.0 |¶| 暄岫县 | 95 | 8.0 |
| 枫渚县地区生产总值 | 286.41亿元 |¶| --- | --- |¶| 枫渚县常住人口 | 36.27万人 |
| 1 | 2023 | 60岁以上 | GDP (10,000 yuan) | 10,000 yuan | 2000万元以上企业 |¶| --- | --- | --- | --- | --- | --- |
| 县 | 2022.12 | 2023.12 | 1,000 people | 3年 | 5 years |¶| --- | --- | --- | --- | --- | --- |
| 枫渚县地区生产总值增速 | 6.0% | 地区生产总值（亿元） |¶| --- | --- | --- |¶| 暄岫县 | | 95 |
## 枫渚县¶- 地区生产总值：**286.41亿元**¶- 常住人口：36.27万人
# 1. 2023年概况¶## 一、枫渚县2023年地区生产总值增长6.0%¶### 2.1 Outlook
枫渚县2023年地区生产总值实现6.0%的较快增长，低于暄岫县的8%。
枫渚县地区生产总值（286.41亿元）明显高于暄岫县（95亿元）。
枫渚县第二产业较强，占地区生产总值的比重为41.3%。
GDP changed by 4.4% and -2.1% in Alder and Birch, respectively.
Compared with 2022, Alder's GDP was 4.4% higher in 2023.
Birch's GDP trailed Alder's by 9 million yuan.
The tertiary industry accounted for 47.2% of Alder's GDP. Services made up 47.2%.
In 2023 Alder's GDP rose to 4.31 billion yuan from 4.13 billion in 2022, an increase of 4.4%.
GDP grew 4.4% in Alder and fell 2.1% in Birch.
Birch saw a 2.1% decline in GDP, while Alder ranked third.
Alder's GDP of about ¥4.3bn was up 4.4% on 2022, 1.3 percentage points above the average.
Alder has over 200,000 people, and exports account for nearly 28% of its GDP.
Alder's GDP ranked 3rd (Figure 4; see Section 2.1), after COVID-19.
Alder's GDP was 4,312.6 million yuan on Dec 24, for 24-30 December, in week 53, on 12/24/2026 and as of 09:00.
2023年枫渚县和暄岫县地区生产总值合计381.41亿元。
2023年枫渚县地区生产总值比暄岫县多191.41亿元，是暄岫县的3.0倍，比上年增加16.26亿元。
2023年枫渚县地区生产总值增速比暄岫县低2.0个百分点。增速最高的是暄岫县。
Alder's GDP rose by 182.6 million yuan in 2023, and its GDP growth was 6.5 points higher than Birch's.
Birch's GDP growth reached a low of -2.1%.";

const UNSUPPORTED: &str = "Exports were 27.8% of Birch's total.
鹭汀县2023年地区生产总值286.41亿元。
暄岫县2023年地区生产总值286.41亿元。
| 枫渚县地区生产总值 | 999亿元 |¶| --- | --- |
| 枫渚县2023年地区生产总值增速 | 6.0% | 2022年 |¶| --- | --- | --- |¶| 枫渚县地区生产总值 | | 286.41亿元 |
| 枫渚县地区生产总值（亿元） | 999.12 |¶| --- | --- |
| Alder GDP growth | **9.9%** |¶| --- | --- |
枫渚县2022年地区生产总值286.41亿元。
枫渚县2023年财政收入286.41亿元。
枫渚县2023年人均地区生产总值286.41亿元。
枫渚县2023年地区生产总值增加286.41亿元。
枫渚县2023年地区生产总值增长6.0个百分点。
枫渚县2023年地区生产总值比2020年增长6.0%。
枫渚县2023年地区生产总值增速高于全市0.4个百分点。
枫渚县2023年地区生产总值超过290亿元。
枫渚县2023年地区生产总值不足280亿元。
枫渚县2023年地区生产总值约320亿元。
枫渚县2023年地区生产总值居第十一位。
枫渚县2023年地区生产总值增速居第12位。
枫渚县第二产业增长41.3%。
枫渚县债务率为120%。
全市2023年地区生产总值286.41亿元。
枫渚县2023年地区生产总值286.41亿美元。
| 县 | 地区生产总值（万元） |¶| --- | --- |¶| 枫渚县 | 286.41 |
| 县 | 地区生产总值增速（%） |¶| --- | --- |¶| 枫渚县 | 8.0 |
## 枫渚县2023年地区生产总值增长9.9%
## 9.9 billion yuan of GDP in Alder
枫渚县城镇居民收入21846元。
枫渚县工业占比达41.3%。
枫渚县第三产业占比达41.3%。
Cedar's GDP grew 4.4% in 2023.
GDP grew 4.4% in Birch.
Birch's GDP grew 2.1%.
Alder's GDP was 4.13 billion yuan in 2023.
Alder's revenue was 4.31 billion yuan.
Alder's GDP ranked second.
Alder's GDP grew eight percent.
Alder's growth was 1.3 percentage points below the average.
Alder had more than 220,000 people.
2023年枫渚县和暄岫县地区生产总值合计391.41亿元。
2023年枫渚县地区生产总值比暄岫县少191.41亿元。
2023年地区生产总值增速最高的是枫渚县。
Alder's GDP doubled between 2022 and 2023.
In 2023 Alder's GDP fell.";

#[test]
fn each_sentence_gets_its_label() {
    let fact = |line: &str| {
        let word =
            |at: usize| line.split_whitespace().nth(at).filter(|word| *word != "-").map(|word| word.replace('_', " "));
        let mut fact = Fact::new(&word(2).unwrap(), &word(3).unwrap(), word(4).unwrap().parse().unwrap());
        (fact.entity, fact.period, fact.unit) = (word(0), lockgate_core::Value::of(word(1)), word(5));
        fact
    };
    let facts: Vec<Fact> = FACTS.split([';', '\n']).map(fact).collect();
    let files = [("lockgate.yaml", WORDING), ("workflows/w.yaml", "workflow_id: w\nsteps: []")];
    let catalog = Catalog::parse(files.into_iter().collect()).unwrap();
    let evidence = Facts::new(&facts, catalog.vocabulary(), &[]);
    let holds = |line: &&str| {
        evidence.check(&line.replace('¶', "\n")).iter().all(|figure| figure.verdict == Verdict::Supported)
    };
    let wrong: Vec<&str> =
        SUPPORTED.lines().filter(|line| !holds(line)).chain(UNSUPPORTED.lines().filter(holds)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");

    // No jumble of their pieces may panic, or give a range that is not in the text.
    let (mut rng, letters) =
        (fastrand::Rng::with_seed(1), SUPPORTED.chars().chain("\\*`<>&[]#".chars()).collect::<Vec<_>>());
    for _ in 0..3000 {
        let piece = |_| letters.iter().skip(rng.usize(..letters.len())).take(rng.usize(1..6)).collect::<String>();
        let text = (0..8).map(piece).collect::<String>().replace('¶', "\n");
        assert!(evidence.check(&text).into_iter().all(|figure| text.get(figure.bytes).is_some()), "{text}");
        assert!(lockgate_claims::unretrieved(&text, &[]).into_iter().all(|range| text.get(range).is_some()));
    }
}

#[test]
fn units_convert_in_whatever_order_they_are_declared() {
    let units = "vocabulary: {units: {gross: {base: dozen, factor: 12}, dozen: {base: egg, factor: 12}, egg: {}}}";
    let files = [("lockgate.yaml", units), ("workflows/w.yaml", "workflow_id: w\nsteps: []")];
    let catalog = Catalog::parse(files.into_iter().collect()).unwrap();
    let mut fact = Fact::new("output", "level", 3.0);
    fact.unit = Some("gross".into());
    let facts = [fact];
    let figures = Facts::new(&facts, catalog.vocabulary(), &[]).check("Output was 36 dozen.");
    assert_eq!(figures[0].verdict, Verdict::Supported);
}

#[test]
fn a_vocabulary_says_how_unknown_names_end() {
    let wording = "vocabulary: {wording: {name_endings: [分店, branch], ordinary_words: [旗舰分店]}}";
    let files = [("lockgate.yaml", wording), ("workflows/w.yaml", "workflow_id: w\nsteps: []")];
    let catalog = Catalog::parse(files.into_iter().collect()).unwrap();
    let facts = [("枫渚分店", "销量"), ("Alder Branch", "orders")].map(|(entity, metric)| {
        let mut fact = Fact::new(metric, "level", 36.0);
        fact.entity = Some(entity.into());
        fact
    });
    let evidence = Facts::new(&facts, catalog.vocabulary(), &[]);
    for (text, holds) in [
        ("枫渚分店销量为36。", true),
        ("旗舰分店销量为36。", true),
        ("鹭汀分店销量为36。", false),
        ("At Alder Branch, orders were 36.", true),
        ("At Birch Branch, orders were 36.", false),
    ] {
        assert_eq!(evidence.check(text)[0].verdict == Verdict::Supported, holds, "{text}");
    }
}

#[test]
fn a_kind_of_town_is_not_taken_for_the_name_of_one() {
    let catalog = Catalog::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let mut fact = Fact::new("常住人口", "level", 36.0);
    fact.entity = Some("枫渚镇".into());
    let facts = [fact];
    let evidence = Facts::new(&facts, catalog.vocabulary(), &[]);
    let holds = |text| evidence.check(text)[0].verdict == Verdict::Supported;
    assert_eq!(["枫渚镇作为中心镇，常住人口为36。", "鹭汀镇作为中心镇，常住人口为36。"].map(holds), [true, false]);
}

#[test]
fn a_figure_links_to_no_fact_that_only_rounds_to_it() {
    let fact = |metric: &str, measure: &str, value: f64, unit: Option<&str>| {
        let mut fact = Fact::new(metric, measure, value);
        (fact.entity, fact.unit) = (Some("Alder".into()), unit.map(str::to_owned));
        fact
    };
    let facts = [
        fact("GDP", "growth", 6.281, Some("%")),
        fact("debt ratio", "level", 60.47, Some("%")),
        fact("GDP", "rank", 2.0, None),
    ];
    let catalog = Catalog::load(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    let text = "Alder's GDP grew 6.3%, ranking 2 of 6. The debt ratio was taken for 60 counties.";
    let links = Facts::new(&facts, catalog.vocabulary(), &[]).links(text);
    assert_eq!(
        links.iter().map(|link| (&text[link.bytes.clone()], link.place)).collect::<Vec<_>>(),
        [("6.3%", Some(0)), ("2", Some(2))]
    );
}
