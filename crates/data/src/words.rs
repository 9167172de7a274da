//! The words of tables in general. Those of the domain come from the vocabulary.

pub use lockgate_core::phrases::is_han;
use lockgate_core::phrases::tokens;

/// What a column is, if it is no metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Indicator,
    IndicatorCode,
    Code,
    Name,
    EnglishName,
    Parent,
    Period,
    Quarter,
    Month,
    Unit,
    Value,
    /// Whether a row gives a level, a growth rate or the like.
    Qualifier,
    /// Row numbers and remarks.
    Aside,
}

pub const ROLES: [(Role, &str); 8] = [
    (
        Role::Period,
        "period|year|年份|年度|年|时间|时期|统计年度|统计年份|会计年度|报告期|统计时间|年月|fiscal year|time period|time|date|日期|jahr|année|año",
    ),
    (Role::Quarter, "quarter|qtr|季度|季"),
    (Role::Month, "month|月份|月度|月"),
    (
        Role::Indicator,
        "指标名称|指标|指标名|主要指标|项目|变量|indicator name|indicator|series name|metric|variable|measure|description|item|series|indic|na item",
    ),
    (Role::IndicatorCode, "indicator code|series code|indicator id|metric id|指标代码|指标编码|指标id"),
    (Role::Unit, "unit|units|unit of measure|unit measure|单位|计量单位|指标单位"),
    (
        Role::Value,
        "value|obs value|data value|values|amount|level|数值|值|指标值|指标数值|数据|绝对值|绝对数|绝对额|总量|数量|金额|本年|本期|当年",
    ),
    (
        Role::Aside,
        "序号|编号|行号|no|row|unnamed 0|index level 0|备注|说明|note|notes|remark|remarks|comment|comments|footnote|footnotes|flag|flags|obs flag|source|来源|数据来源|频率|更新时间|frequency",
    ),
];
pub const TOTALS: &str = "total|totals|sum|subtotal|grand total|all|average|mean|合计|总计|小计|共计|总和|汇总|累计|本年累计|summe|gesamt|平均|平均值|均值|年均|全年|full year|annual|最大值|最小值|中位数|标准差|median|maximum|minimum";
pub const TOTAL_ENDINGS: [&str; 7] = ["合计", "小计", "总计", "汇总", "平均", "total", "average"];
/// With one of these, a name is about a metric and is not that metric.
const QUALIFIERS: &str = "增长|增速|增幅|增减|同比|环比|比上年|比去年|比重|占比|占|构成|位次|排名|排位|名次|指数|变化|growth|change|share|rank|index|yoy";
const NOTES: &str = "注|注释|附注|备注|说明|资料来源|数据来源|来源|制表|制表人|填表人|note|notes|source|sources|data source|footnote|footnotes|last updated|legend";

/// One spelling for all the ways to write a header.
pub fn key(text: &str) -> String {
    tokens(text).iter().flat_map(|token| token.text.chars()).filter(|c| !"_:.,*\n".contains(*c)).collect()
}

pub fn has_han(text: &str) -> bool {
    text.chars().any(is_han)
}

/// The Chinese of `地区 Region`, and its translation.
pub fn bilingual(text: &str) -> Option<(&str, &str)> {
    let (at, last) = text.char_indices().rfind(|(_, c)| is_han(*c))?;
    let (chinese, english) = text.split_at(at + last.len_utf8());
    english.contains(|c: char| c.is_ascii_alphabetic()).then_some((chinese, english.trim()))
}

pub fn has_qualifier(text: &str) -> bool {
    let (key, own) = (key(text), latin_words(text));
    // `gdpgrowth` has one, and `exchange` has none.
    let is_in = |word: &str, own: &String| own.match_indices(word).any(|(at, _)| at == 0 || at > 2);
    QUALIFIERS
        .split('|')
        .any(|word| if word.is_ascii() { own.iter().any(|own| is_in(word, own)) } else { key.contains(word) })
}

/// In lower case.
pub fn latin_words(text: &str) -> Vec<String> {
    let all = tokens(text);
    all.iter()
        .flat_map(|token| token.text.split(|c: char| !c.is_ascii_alphabetic()))
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// Whether it says only how a metric is shown, as "growth" does, and not which.
pub fn is_qualifier(text: &str) -> bool {
    let key = key(text);
    QUALIFIERS.split('|').any(|word| key.starts_with(word))
}

/// The word at the end of a title that says how all of its metrics are shown.
pub fn closing_qualifier(title: &str) -> Option<&'static str> {
    let key = key(title.split(['(', '（']).next().unwrap_or(title));
    let bare = ["表", "情况", "速度", "率", "rates", "rate"]
        .iter()
        .fold(&*key, |rest, ending| rest.strip_suffix(ending).unwrap_or(rest));
    QUALIFIERS.split('|').find(|word| bare.ends_with(word))
}

/// Whether it opens as a footnote or a source line does.
pub fn is_note(text: &str) -> bool {
    let Some(end) = text.find([':', '：']).filter(|end| *end < 24) else { return false };
    let opening = key(text[..end].trim_end_matches(char::is_numeric));
    NOTES.split('|').any(|word| word.replace(' ', "") == opening)
}

pub fn is_continuation(text: &str) -> bool {
    let key = key(text);
    ["续表", "续上表", "(续", "continued", "contd", "(cont)"].iter().any(|word| key.contains(word))
}

/// The text after `#`, 其中 or "of which", if it opens with one of them.
pub fn of_which(text: &str) -> Option<&str> {
    let squeezed = |word: &str| {
        let mut rest = text.trim_start_matches(['(', '（']);
        word.chars()
            .try_for_each(|c| rest.trim_start().strip_prefix([c, c.to_ascii_uppercase()]).map(|after| rest = after))
            .map(|()| rest)
    };
    ["#", "＃", "其中", "ofwhich"]
        .into_iter()
        .find_map(squeezed)
        .map(|rest| rest.trim_start_matches([':', '：', ',', '，', ' ', '\u{3000}', '#']))
}
