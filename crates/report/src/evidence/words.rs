//! The words and units that the evidence check knows, as lists with `|` between entries. None of the matching is here.

pub struct Measure {
    /// A fact's measure has this between its underscores, or is this.
    pub ids: &'static str,
    /// A text must say one of its words for such a fact to count.
    pub is_needed: bool,
    /// The first in each language is what readers are shown.
    pub words: &'static str,
}

const fn needed(ids: &'static str, words: &'static str) -> Measure {
    Measure { ids, is_needed: true, words }
}

const fn implied(ids: &'static str, words: &'static str) -> Measure {
    Measure { ids, is_needed: false, words }
}

pub const MEASURES: &[Measure] = &[
    needed("growth", "增速|增长率|增长速度|增幅|涨幅|同比|环比|growth|growth rate|year on year|year-on-year|yoy"),
    needed("change", "变化|变动|增量|增减|change|changed"),
    implied(
        "share",
        "占比|比重|份额|占|比例|share|shares|made up|makes up|make up|accounted for|accounts for|account for|proportion",
    ),
    needed("rank", "位次|排名|名次|排位|位列|位居|名列|rank|ranks|ranked|ranking|placed"),
    needed("gap", "差距|相差|差额|gap|gaps|difference|shortfall"),
    needed("per_head", "人均|per head|per capita|per person|per resident"),
    needed("median", "中位数|中位|居中|median"),
    needed("mean", "平均值|均值|平均水平|mean|average of"),
    implied("total", "合计|总计|总和|total|totalled|totaled|combined|together"),
    implied("count", "个数|count"),
    needed(
        "threshold",
        "阈值|警戒线|预警线|红线|黄线|橙线|门槛|标准线|threshold|thresholds|warning line|line|limit|ceiling|floor|cut-off",
    ),
    needed("forecast", "预测值|预测|预计|forecast|forecasts|projected|projection|predicted|expected|will"),
    needed("std_error", "标准误|标准误差|standard error|std. error|s.e.|se"),
    needed("p_value", "p 值|p值|p|p-value|p value"),
    needed("ci_low|lower", "下限|lower bound|low"),
    needed("ci_high|upper", "上限|upper bound|high"),
];

/// Words that allow a measure, and rule out no other.
pub const HINTS: &[(&str, &str)] = &[
    ("ci_low|ci_high|forecast", "区间|之间|interval|ci|between|range"),
    ("median|mean", "平均|average|typical"),
    ("rank", "排|居|列|place|position|highest|largest|lowest"),
    ("change|growth", "年均|a year|per year|annually"),
    ("threshold", "目标|要求|须|应|标准|must|advised|should|target"),
];

pub const GROWTH_OR_CHANGE: &str = "增速|变化|变动|同比|环比|growth|change|changed";
/// They give the direction of a growth or a change.
pub const RISES: &str = "增长|增加|上升|上涨|提高|提升|增|涨|升|扩大|回升|前移|前进|加快|up|grew|grow|grows|growing|grown|rose|rise|rises|rising|risen|increase|increased|increases|increasing|gain|gained|expanded|expansion|climbed|jumped|surge|surged|soared|advanced|edged up|攀升|跃升|raised|improved";
pub const FALLS: &str = "下降|减少|下跌|下滑|降低|回落|降幅|跌幅|负增长|降|减|跌|收缩|萎缩|缩小|后移|后退|放缓|down|fell|fall|falls|falling|fallen|decline|declined|declines|declining|decrease|decreased|decreases|drop|dropped|shrank|shrunk|contracted|contraction|lost|loss|slipped|plunged|slumped|dipped|eased|edged down|reduced|reduction";
/// They give the direction of a gap.
pub const AHEAD: &str = "高|多|快|高出|领先|快于|higher|ahead|faster|larger|more|outpaced";
pub const BEHIND: &str = "低|少|慢|落后|慢于|lower|behind|slower|smaller|less|short|trails|trailed|lagged";

/// Next to a figure these say how exact it is. `OVER` and `UNDER` also compare, as `AHEAD` and `BEHIND` do.
pub const ABOUT: &str = "约|大约|约为|约有|左右|上下|大概|≈|~|about|around|roughly|approximately|some|circa|close to";
pub const NEARLY: &str = "近|接近|将近|nearly|almost|just under";
pub const OVER: &str = "超过|超|逾|突破|高于|大于|多于|以上|不低于|不少于|至少|>|≥|over|just over|more than|above|exceeded|exceeds|exceeding|topped|at least|or more";
pub const UNDER: &str =
    "不足|不到|低于|小于|少于|以下|以内|不超过|不高于|未超过|<|≤|under|less than|fewer than|below|at most|or less";
/// Between a figure and its unit: "100 多亿元".
pub const AND_MORE: &str = "多余";

/// After one of these, a figure is where something ended up, and not how far it moved.
pub const ARRIVES: &str = "至|到|to|from|reaching|reached|at";
/// What follows one of these is what something is compared with.
pub const COMPARES: &str = "比|较|与|同|相比|自|从|than|compared with|compared to|against|versus|vs|from|on|since|over";
/// What follows one of these is the whole of which a share is taken.
pub const DIVIDES: &str = "占";
/// What follows one of these belongs to the figure before it.
pub const ATTACHES: &str = "in|for|of|during|(";
pub const IN_TURN: &str = "分别|依次|respectively";
pub const NEW_CLAUSE: &str = ",|;|而|但|其中|and|but|while|whereas|which";
/// All that may stand between the figures of a list or a range.
pub const LISTS: &str = "、|和|与|及|,|and|, and|:|至|到|to|-|–|—|~";
pub const EVERYONE: &str = "全市|全省|全国|全州|the region|the province|the prefecture|nationally";
pub const SOME_EARLIER_PERIOD: &str =
    "上年|去年|前年|上一年|上期|基期|last year|a year earlier|the year before|previous year|the previous year";
/// They hold one of the words above, and do not mean it.
pub const IDIOMS: &str = "达到|增加值|附加值|居民|高质量|高新|最高|最低|对比|占用|占地面积|一成不变|减税|减免|多元|约束|节约|最近|附近|近年|近期|同期|超市|in line|high-quality|high-tech|set up|put up|at risk|at current prices";

/// Things that are measured. A figure of one cannot rest on a fact about another.
pub const TOPICS: &str = "收入|支出|投资|人口|就业|债务|税收|利润|出口|进口|消费|零售|工资|面积|产量|存款|贷款|用电|生产总值|工业|农业|服务业|建筑业|制造业|第一产业|第二产业|第三产业|construction|primary sector|secondary sector|tertiary sector|revenue|income|spending|expenditure|investment|population|employment|jobs|debt|profit|profits|exports|imports|sales|wages|deposits|loans|manufacturing|agriculture|services|gdp";
/// They make a metric another one.
pub const QUALIFIERS: &str = "城镇|农村|户籍|规上|规模以上|urban|rural|registered";
/// A metric is also known without these.
pub const METRIC_ENDINGS: &str = "增加值|总额|余额|总量| value added| output| total";
/// Names of one topic, so that a text and its facts need not share a language.
pub const SAME_TOPIC: &[&str] = &[
    "gdp|生产总值",
    "服务业|services|第三产业|tertiary|tertiary sector",
    "农业|agriculture|第一产业|primary|primary sector",
    "第二产业|secondary|secondary sector",
    "制造业|manufacturing",
    "人口|population",
    "收入|revenue|income",
    "支出|spending|expenditure",
    "投资|investment",
    "债务|debt",
    "就业|employment|jobs",
];

pub const SCALES: &[(&str, f64)] = &[
    ("万亿|trillion|tn", 1e12),
    ("千亿", 1e11),
    ("百亿", 1e10),
    ("十亿|billion|bn", 1e9),
    ("亿", 1e8),
    ("千万", 1e7),
    ("百万|million|mn|m", 1e6),
    ("万|ten thousand", 1e4),
    ("千|thousand|k", 1e3),
];
pub const PERCENT: &str = "%";
pub const POINTS: &str = "pp";
/// Each with its size in the first of its kind.
pub const UNITS: &[(&str, &str, f64)] = &[
    (PERCENT, "%|percent|per cent|pct", 1.0),
    (PERCENT, "‰", 0.1),
    (PERCENT, "成", 10.0),
    (POINTS, "pp|个百分点|百分点|percentage points|percentage point|points|point|pts", 1.0),
    ("times", "倍|times|x", 1.0),
    ("元", "元|元人民币|yuan|rmb|cny|¥", 1.0),
    ("美元", "美元|us dollars|dollars|usd|$", 1.0),
    ("欧元", "欧元|euros|euro|eur|€", 1.0),
    ("人", "人|people|persons|residents|inhabitants", 1.0),
    ("years", "年|years|year", 1.0),
];
/// After a unit, these leave it as it is: 元/人 is written 元.
pub const EACH: &str = "/人|/people|/person|per person|per head";

pub const CHINESE_DIGITS: &[(char, f64)] = &[
    ('零', 0.0),
    ('〇', 0.0),
    ('一', 1.0),
    ('二', 2.0),
    ('两', 2.0),
    ('三', 3.0),
    ('四', 4.0),
    ('五', 5.0),
    ('六', 6.0),
    ('七', 7.0),
    ('八', 8.0),
    ('九', 9.0),
];
pub const CHINESE_POWERS: &[(char, f64)] = &[('十', 1e1), ('百', 1e2), ('千', 1e3), ('万', 1e4), ('亿', 1e8)];
pub const CARDINALS: &str = "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen|twenty";
pub const ORDINALS: &str = "zeroth|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth";
pub const ORDINAL_ENDINGS: &str = "st|nd|rd|th";
/// An ordinal in words is a rank only after one of these.
pub const BEFORE_A_RANK: &str = "rank|ranks|ranked|ranking|placed|came|joint|居|列|排|排名|排在|并列";
pub const RANK_SIGNS: &str = "第|no.|no|#";
pub const AFTER_A_RANK: &str = "位|名";
pub const AMONG_THE_FIRST: &str = "前|top";

/// A number after one of these, or before one of the next, names something and measures nothing.
pub const BEFORE_A_NAME: &str = "表|图|附件|附表|附录|问题|措施|方案|table|tables|figure|fig.|chart|section|annex|appendix|chapter|article|step|phase|page|item|option|cluster|group|document no.|order no.|decree no.|] no.|〔|[|january|february|march|april|june|july|august|september|october|november|december";
pub const AFTER_A_NAME: &str = "号|月|日|季度|条|款|章|节|届|批|类|级|january|february|march|april|may|june|july|august|september|october|november|december|-year";
/// A whole number of years or periods after one of these is a span that the writer chose.
pub const BEFORE_A_SPAN: &str = "未来|近|最近|过去|今后|连续|前|后|next|last|past|coming|first|latest";
/// Conventions of statistics, each with what follows or precedes it.
pub const CONVENTIONS: &[(&str, &str)] = &[
    (
        "80|90|95|99",
        "区间|置信|的置信|预测区间|下限|上限|interval|intervals|confidence|ci|prediction|forecast interval|low|high",
    ),
    ("1|5|10", "水平|的水平|显著|的显著|level|significance|significant at|significant at the"),
];

/// How a name that no fact has is told from other words. A vocabulary adds its own endings.
pub const NAME_ENDINGS: &str = "县|市|旗|区|省|county|city|district|province";
pub const NEVER_IN_A_NAME: &str = "的了在于是为对从与和及等全本该我各个每些所有这那此其邻多两几年向把被将使让";
pub const NEVER_ENDS_A_NAME: &str = "大强弱标点范理照困贫地城园社山辖片上都批业个位似类";
pub const NEVER_AFTER_A_NAME: &str = "域级场委政间位内城别份里均区";
pub const AFTER_A_SUBJECT: &str = "had|has|recorded|reported|posted|ranked|ranks|grew|reached|collected|saw";
pub const NOT_NAMES: &str = "it|this|that|they|we|which|who|each|both|all|there|one|year|output|growth|economy|industry|sector|county|city|region|today|table|figure|annex|appendix|chinese|english|january|february|march|april|may|june|july|august|september|october|november|december";

pub const CURRENCY_SIGNS: &str = "¥|$|€|rmb|cny|usd|us$";
/// Beside years, what a span is counted in.
pub const SPANS: &str = "期|periods|个月|months";
/// After 第 and a number, these make it a place in an order, and no rank.
pub const AFTER_AN_ORDER: &str = "产业|期|年|次|步|阶段|个";
pub const AFTER_A_YEAR: &str = "年|年度|期";
pub const AFTER_AN_ORDINAL_RANK: &str = "place|among|largest|-largest|highest|-highest";
/// After a name or a period, these make the next figure its own.
pub const OWNS: &str = "的|'s|(";
pub const RANGE_SIGNS: &str = "to|至|到|-|–|—";
pub const SINCE: &str = "以来";
pub const ARTICLES: &str = "the|its";
pub const BEFORE_A_PLACE: &str = "in|for";
/// An entity whose name ends so is itself the whole that `EVERYONE` speaks of.
pub const REGION_ENDINGS: &str = "市|省|州";

/// A quoted title with one of these words is a citation.
pub const KINDS_OF_DOCUMENT: &str = "act|measures|plan|notice|opinions|policy|regulation|regulations|guidelines|guidance|law|programme|program|rules|circular";

pub fn each(list: &str) -> impl Iterator<Item = &str> {
    list.split('|')
}
