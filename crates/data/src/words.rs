//! What the words of a table mean. Those of tables in general are here; those of the domain come from the vocabulary.

use std::collections::{HashMap, HashSet};

use lockgate_core::Data;
use lockgate_core::phrases::tokens;
use lockgate_core::spec::Vocabulary;

use crate::units::Units;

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

const ROLES: [(Role, &str); 8] = [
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
const TOTALS: &str = "total|totals|sum|subtotal|grand total|all|average|mean|合计|总计|小计|共计|总和|汇总|累计|本年累计|summe|gesamt|平均|平均值|均值|年均|全年|full year|annual|最大值|最小值|中位数|标准差|median|maximum|minimum";
const TOTAL_ENDINGS: [&str; 7] = ["合计", "小计", "总计", "汇总", "平均", "total", "average"];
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

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{323AF}')
}

/// The Chinese of `地区 Region`, and its translation.
pub fn bilingual(text: &str) -> Option<(&str, &str)> {
    let (at, last) = text.char_indices().rfind(|(_, c)| is_han(*c))?;
    let (chinese, english) = text.split_at(at + last.len_utf8());
    english.contains(|c: char| c.is_ascii_alphabetic()).then_some((chinese, english.trim()))
}

pub fn has_qualifier(text: &str) -> bool {
    let key = key(text);
    QUALIFIERS.split('|').any(|word| key.contains(word))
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

pub struct Lexicon<'a> {
    pub vocabulary: &'a Vocabulary,
    pub data: &'a Data,
    pub units: std::sync::Arc<Units>,
    /// With its place in the order of preference. A column that a flag names has 0.
    roles: HashMap<String, (Role, usize)>,
    /// With 0 for an id, 1 for a label and 2 for an alias.
    metrics: HashMap<String, (&'a str, usize)>,
    totals: HashSet<String>,
    /// Longest first.
    endings: Vec<String>,
}

impl<'a> Lexicon<'a> {
    pub fn new(vocabulary: &'a Vocabulary, data: &'a Data) -> Lexicon<'a> {
        let (columns, mut roles) = (&vocabulary.columns, HashMap::new());
        let mut add = |role: Role, word: String| {
            let rank = roles.len() + 1;
            roles.entry(word).or_insert((role, rank));
        };
        let names: Vec<&str> = columns.name.iter().chain([&*vocabulary.entity]).collect();
        columns.code.iter().for_each(|word| add(Role::Code, key(word)));
        names.iter().for_each(|word| add(Role::Name, key(word)));
        for (role, words) in [
            (Role::EnglishName, &columns.english_name),
            (Role::Period, &columns.period),
            (Role::Parent, &columns.parent),
        ] {
            words.iter().for_each(|word| add(role, key(word)));
        }
        ROLES.iter().for_each(|(role, words)| words.split('|').for_each(|word| add(*role, key(word))));
        for (ending, role) in [
            ("code", Role::Code),
            ("id", Role::Code),
            ("fips", Role::Code),
            ("代码", Role::Code),
            ("编码", Role::Code),
            ("name", Role::Name),
            ("名称", Role::Name),
        ] {
            names.iter().for_each(|word| add(role, key(word) + ending));
            columns.parent.iter().for_each(|word| add(Role::Parent, key(word) + ending));
        }
        if let Some(word) = data.entity_column.as_deref().map(key) {
            let is_name = matches!(roles.get(&word), Some((Role::Name | Role::EnglishName | Role::Parent, _)));
            roles.insert(word, (if is_name { Role::Name } else { Role::Code }, 0));
        }
        roles.extend(data.time_column.iter().map(|word| (key(word), (Role::Period, 0))));

        let mut metrics = HashMap::new();
        for (id, metric) in &vocabulary.metrics {
            let rank = |name: &str| if metric.aliases.has(name) { 2 } else { 1 };
            metrics.extend(metric.names().map(|name| (key(name), (id.as_str(), rank(name)))));
        }
        metrics.extend(vocabulary.metrics.keys().map(|id| (key(id), (id.as_str(), 0))));
        let mut endings: Vec<String> = vocabulary.wording.name_endings.iter().map(str::to_lowercase).collect();
        endings.sort_by_key(|ending| std::cmp::Reverse(ending.len()));
        let totals = vocabulary.totals.iter().chain(TOTALS.split('|')).map(key).collect();
        Lexicon { vocabulary, data, units: Units::of(vocabulary), roles, metrics, totals, endings }
    }

    /// What a header calls its column. One that is cut by a diagonal, as in `place\year`, says two things.
    pub fn roles(&self, header: &str) -> Vec<(Role, usize)> {
        let role = |text: &str| self.roles.get(&key(text)).copied().filter(|_| text.len() < 100);
        if let Some(role) = role(header).or_else(|| role(bilingual(header)?.0)) {
            return vec![role];
        }
        let parts = header
            .split(|c: char| "\\/＼／\n".contains(c) || has_han(header) && c.is_whitespace())
            .filter(|part| !part.trim().is_empty());
        parts.map(role).collect::<Option<_>>().unwrap_or_default()
    }

    /// Whether it heads a column that says what a value is about.
    pub fn is_key_header(&self, header: &str) -> bool {
        self.roles(header).iter().any(|(role, _)| !matches!(role, Role::Unit | Role::Value | Role::Aside))
    }

    /// The id of the metric that has this name.
    pub fn metric(&self, name: &str) -> Option<&'a str> {
        let exactly = |name: &str| self.metrics.get(&key(name)).map(|(id, _)| *id);
        exactly(name).or_else(|| {
            let (chinese, english) = bilingual(name)?;
            let is_translation = english.split_whitespace().count() > 1
                && !has_qualifier(english)
                && !english.contains(char::is_numeric);
            let same = exactly(english.trim_matches(['(', ')', '（', '）']));
            exactly(chinese).filter(|id| same.map_or(is_translation, |same| same == *id))
        })
    }

    /// How surely a name is its metric's, the surest first.
    pub fn metric_rank(&self, name: &str) -> usize {
        self.metrics.get(&key(name)).map_or(3, |(_, rank)| *rank)
    }

    /// Every name of a metric, as its key, with the metric's id.
    pub fn metric_names(&self) -> impl Iterator<Item = (&str, &'a str)> {
        self.metrics.iter().map(|(name, (id, _))| (name.as_str(), *id))
    }

    pub fn is_group(&self, heading: &str) -> bool {
        let wanted = key(heading);
        self.vocabulary.columns.groups.iter().any(|group| key(group) == wanted)
    }

    pub fn is_total(&self, text: &str) -> bool {
        let key = key(bilingual(text).map_or(text, |(chinese, _)| chinese));
        let opens = ["合计(", "总计(", "小计(", "total("].iter().any(|opening| key.starts_with(opening));
        let opens = opens || has_han(text) && key.starts_with('占') && key.contains('比');
        self.totals.contains(&key) || opens || TOTAL_ENDINGS.iter().any(|ending| key.ends_with(ending))
    }

    /// A name without the word that ends entities' names, if it has one.
    pub fn stem(&self, name: &str) -> Option<String> {
        let name = name.to_lowercase();
        let stem =
            |ending: &String| name.strip_suffix(ending.as_str()).filter(|stem| has_han(ending) || stem.ends_with(' '));
        self.endings.iter().find_map(stem).map(key).filter(|stem| !stem.is_empty())
    }

    pub fn endings(&self) -> impl Iterator<Item = &str> {
        self.endings.iter().map(String::as_str)
    }

    pub fn is_skipped(&self, text: &str) -> bool {
        is_listed(&self.data.hints.skip, text)
    }

    pub fn is_kept(&self, text: &str) -> bool {
        is_listed(&self.data.hints.keep, text)
    }
}

fn is_listed(list: &[String], text: &str) -> bool {
    !text.is_empty() && list.iter().any(|listed| key(listed) == key(text))
}
